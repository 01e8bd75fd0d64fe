//! The value of each meaning, as a game stands.

use super::standing::{GameModel, ReplayState};
use crate::check::meaning::{Meaning, Meaning::*};
use crate::rules::Ending;
use crate::support::words::{counted, joined};

/// What a number may be. Where fair programs differ, as in showing a total before or after a hold, it may be any.
#[derive(Clone, Copy)]
pub struct Expected {
    pub value: Option<i64>,
    pub also: [Option<i64>; 3],
}

impl Expected {
    const NOTHING: Self = Self {
        value: None,
        also: [None; 3],
    };

    pub fn of(value: i64) -> Self {
        Self {
            value: Some(value),
            also: [None; 3],
        }
    }

    fn or(mut self, applies: bool, value: i64) -> Self {
        if let Some(free) = self.also.iter_mut().find(|also| also.is_none())
            && applies
        {
            *free = Some(value);
        }
        self
    }

    fn plus(self, more: i64) -> Self {
        let add = |value: Option<i64>| value.map(|value| value.saturating_add(more));
        Self {
            value: add(self.value),
            also: self.also.map(add),
        }
    }

    pub fn allows(&self, stated: i64) -> bool {
        self.value == Some(stated) || self.also.contains(&Some(stated))
    }
}

impl ReplayState {
    pub fn expected(&self, meaning: Meaning, model: &GameModel) -> Expected {
        let (table, roll, totals, of) = (&self.table, &self.roll, &self.totals, Expected::of);
        let (is_over, next_is_new) = (table.is_over, self.ends_round());
        let is_bust = self.is_bust();
        let in_play = if is_over {
            0
        } else {
            table.play.wanted().map_or(0, |wanted| wanted.0 as i64)
        };
        let paid = roll.points.saturating_add(roll.bonus);
        let known = |value: Option<i64>| Expected {
            value,
            ..Expected::NOTHING
        };
        match meaning {
            Face(at) => known(roll.faces.get(at).copied()),
            DiceTotal => of(roll.total),
            DiceRolled => of(roll.faces.len() as i64),
            Points => of(roll.points).or(true, roll.points.saturating_abs()),
            Bonus => known(Some(roll.bonus).filter(|&bonus| bonus != 0)),
            Paid => of(paid),
            PaidUnsigned => of(paid.saturating_abs()),
            NewlyStuck => of(roll.newly_stuck.len() as i64),
            Score => of(table.score),
            ScoreBefore => of(roll.score_before),
            ScoreWithStuckDice => of(table.score_with_stuck),
            PointsWithStuckDice => of(roll.total),
            Target => known(table.target),
            RollNumber => of(table.rolls),
            NextRollNumber => of(if next_is_new { 1 } else { table.rolls + 1 }),
            NextRollInAll => of(totals.rolls + 1),
            DiceInPlay => of(in_play).or(is_over, model.dice as i64),
            StuckCount => of(model.dice as i64 - in_play),
            Field(at) => {
                let [before, after] =
                    [0, 1].map(|when| roll.fields[when].get(at).copied().flatten());
                Expected {
                    value: after,
                    also: [before, None, None],
                }
            }
            PotAsItWas if is_bust => of(roll.pot_before),
            PotWithBust if is_bust => of(roll.pot_before + roll.total),
            Pot | PotAsItWas | PotWithBust => of(table.pot + roll.banked).or(roll.banked > 0, 0),
            PotLost => of(roll.pot_before),
            Banked => known(next_is_new.then_some(roll.banked)),
            Takings if model.kind.is_for_money() => {
                of(totals.seats[0][0].saturating_add(self.in_hand())).or(true, totals.seats[0][0])
            }
            Takings => self.seat_total(1, 0, model),
            Debt => of(totals.seats[0][0].saturating_neg()),
            AllWon => of(totals.won),
            AllLost => of(totals.lost),
            Wins => of(totals.wins),
            Losses => of(totals.losses),
            GameNumber => of(self.round as i64 + 1).or(next_is_new, self.round as i64 + 2),
            RollsInAll => of(totals.rolls),
            Seat { of, seat } => self.seat_total(of, seat, model),
            OwnSeat { of } => self.seat_total(of, self.seat(of), model),
            NextSeat { of } => {
                self.seat_total(of, (self.seat(of) + usize::from(next_is_new)) % of, model)
            }
            OwnOrNextSeat { of } => self
                .expected(OwnSeat { of }, model)
                .or(next_is_new, totals.seats[of - 1][(self.seat(of) + 1) % of]),
            SeatWithLostPots(seat) => self.seat_total(2, seat, model).plus(totals.pots_lost[seat]),
            OwnSeatWithLostPots => self.expected(SeatWithLostPots(self.seat(2)), model),
            OtherSeat => self.seat_total(2, 1 - self.seat(2), model),
            OtherThanNext => {
                self.seat_total(2, (self.seat(2) + usize::from(!next_is_new)) % 2, model)
            }
            _ => Expected::NOTHING,
        }
    }

    /// A player's total, with what is in hand or without it.
    fn seat_total(&self, of: usize, seat: usize, model: &GameModel) -> Expected {
        let banked = self.totals.seats[of - 1][seat];
        if seat != self.seat(of) {
            return Expected::of(banked);
        }
        let is_race = model.goal().is_some();
        Expected::of(banked)
            .or(self.in_hand() != 0, banked.saturating_add(self.in_hand()))
            .or(is_race && self.roll.banked > 0, banked - self.roll.banked)
    }

    /// What a meaning that spans games had come to when this round began.
    pub fn before_round(&self, meaning: Meaning) -> i64 {
        let totals = &self.totals_before_round;
        match meaning {
            Takings => totals.seats[0][0],
            AllWon => totals.won,
            AllLost => totals.lost,
            Wins => totals.wins,
            Losses => totals.losses,
            Seat { of, seat } => totals.seats[of - 1][seat],
            OwnSeat { of } => totals.seats[of - 1][self.seat(of)],
            _ => 0,
        }
    }

    /// A list, in rising order.
    pub fn expected_list(&self, meaning: Meaning) -> Vec<i64> {
        let dice = self.table.columns.dice.iter().zip(1..);
        let wanted = dice.filter(|(die, _)| match meaning {
            StuckFaces | StuckPlaces => die.stuck,
            NewlyStuckFaces | NewlyStuckPlaces => die.stuck && die.rolled,
            FacesWithStuck => true,
            _ => !die.stuck,
        });
        let mut list: Vec<i64> = match meaning {
            Faces => self.roll.faces.clone(),
            StuckPlaces | NewlyStuckPlaces | FreePlaces => wanted.map(|(_, place)| place).collect(),
            _ => wanted.filter_map(|(die, _)| die.face.number()).collect(),
        };
        list.sort_unstable();
        list
    }

    /// What the rules made of the last roll, to follow "but".
    pub fn outcome(&self) -> String {
        let (total, dice) = (
            self.roll.total,
            self.table.play.wanted().map_or(0, |wanted| wanted.0),
        );
        let roll = match self.table.target {
            Some(target) if !self.roll.sets_target => {
                format!("a roll of {total} with a target of {target}")
            }
            _ if self.table.rolls == 1 => format!("a first roll of {total}"),
            _ => format!("a roll of {total}"),
        };
        match self.roll.ending {
            Some(Ending::Win) => format!("{roll} should be a win"),
            Some(Ending::Lose) => format!("{roll} should be a loss"),
            Some(Ending::Finish) => "the game is over".to_owned(),
            None if self.roll.sets_target => format!("{roll} should become the target"),
            None if self.table.columns.dice.is_empty() => format!("{roll} does not end the game"),
            None => format!(
                "{} stuck and {} still in play",
                self.roll.newly_stuck.len(),
                counted(dice, "die is", "dice are")
            ),
        }
    }

    /// Why a meaning has the value that it does, where that takes a step to see.
    pub fn reason(&self, meaning: Meaning) -> Option<String> {
        let faces = joined(&self.roll.faces, " ");
        let roll = &self.roll;
        match meaning {
            Score => Some(format!(
                "it was {}, and the roll {faces} scores {}",
                roll.score_before,
                roll.points + roll.bonus
            )),
            Points | DiceTotal if !roll.is_guessed => Some(format!("the roll is {faces}")),
            Pot if self.is_bust() => Some(format!("a {faces} loses the turn")),
            Pot => Some(format!(
                "it was {}, and the roll is {faces}",
                roll.pot_before
            )),
            _ => None,
        }
    }
}
