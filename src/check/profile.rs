//! All that the checker knows of a game beyond its rules: the figures worth looking for, and the usual mistakes.

use super::quantity::{MAX_SEATS, Quantity, Quantity::*};
use super::text::labels::{Hint, Topic};
use crate::rules::Game;
use crate::support::words::joined;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Dice leave play as they stick.
    Sticking,
    /// Each game is won or lost for a stake. At `even_money`, a program may keep its own bank and bets.
    Staked {
        even_money: bool,
    },
    /// Each turn builds a pot that is banked or lost, in a race to the `goal`.
    Race {
        goal: i64,
    },
    Other,
}

/// The field of a race's state that holds the pot, and the face that loses it.
pub const POT_FIELD: &str = "turn";
pub const BUST_FACE: i64 = 1;
/// The fields of a rule file's state that figures are compared with.
const MAX_FIELDS: usize = 6;

pub struct Profile {
    pub kind: Kind,
    /// Simpler meanings come first, and win a tie.
    pub quantities: Vec<Quantity>,
}

/// Other rules that a program may be following.
pub struct Mistake {
    pub option: &'static str,
    pub value: String,
    pub cause: String,
}

/// A kind of figure that a full transcript has, and the quantities that count as one.
pub type Sought = (&'static str, &'static [Quantity]);

pub fn number_option(game: &Game, name: &str) -> Option<i64> {
    game.options.get(name).ok()?.number()
}

impl Profile {
    pub fn of(game: &Game) -> Self {
        let state = game.rules.start().describe();
        let has_field = |name| state.iter().any(|field| field.0 == name);
        let option = |name| number_option(game, name);
        let kind = match option("target") {
            _ if game.facts.dice_stick => Kind::Sticking,
            _ if game.facts.is_for_money => Kind::Staked {
                even_money: option("win") == option("lose") && option("seven") == Some(0),
            },
            Some(goal) if ["mine", "theirs", POT_FIELD].into_iter().all(has_field) => {
                Kind::Race { goal }
            }
            _ => Kind::Other,
        };
        let seats = (2..=MAX_SEATS).flat_map(|of| {
            (0..of).map(move |seat| Seat { of, seat }).chain([
                OwnSeat { of },
                NextSeat { of },
                OwnOrNextSeat { of },
            ])
        });
        let mut quantities = match kind {
            Kind::Sticking => vec![
                Score,
                Points,
                StuckCount,
                DiceInPlay,
                NewlyStuck,
                ScoreBefore,
                Takings,
                StuckFaces,
                StuckPlaces,
                NewlyStuckFaces,
                NewlyStuckPlaces,
                FreeFaces,
                FreePlaces,
                FacesWithStuck,
                DiceTotal,
                DiceRolled,
                RollNumber,
                ScoreWithStuckDice,
                PointsWithStuckDice,
            ],
            Kind::Staked { .. } => vec![
                Target,
                DiceTotal,
                Wins,
                Losses,
                Takings,
                Points,
                Bonus,
                Paid,
                PaidUnsigned,
                AllWon,
                AllLost,
                Debt,
                RollNumber,
            ],
            Kind::Race { .. } => vec![
                Pot,
                PotAsItWas,
                PotWithBust,
                Banked,
                PotLost,
                Takings,
                RollNumber,
                SeatWithLostPots(0),
                SeatWithLostPots(1),
                OwnSeatWithLostPots,
            ],
            Kind::Other => vec![
                Score,
                Points,
                Paid,
                DiceTotal,
                ScoreBefore,
                Takings,
                Wins,
                Losses,
                Target,
                DiceInPlay,
                StuckCount,
                DiceRolled,
                RollNumber,
            ],
        };
        match kind {
            Kind::Staked { even_money: true } => {
                quantities.extend([Purse, Bet, PurseBackwards].into_iter().chain(seats))
            }
            Kind::Staked { .. } => quantities.extend(seats),
            Kind::Other => {
                quantities.extend((0..state.len().min(MAX_FIELDS)).map(Field).chain(seats))
            }
            _ => quantities.extend(seats.chain([OtherSeat, OtherThanNext])),
        }
        quantities.extend([
            Face(0),
            Face(1),
            Faces,
            AnyFace,
            GameNumber,
            NextRollNumber,
            RollsInAll,
            NextRollInAll,
        ]);
        Self { kind, quantities }
    }

    pub fn goal(&self) -> Option<i64> {
        match self.kind {
            Kind::Race { goal } => Some(goal),
            _ => None,
        }
    }

    pub fn is_staked(&self) -> bool {
        matches!(self.kind, Kind::Staked { .. })
    }

    /// The craps assignment ends with one.
    pub fn has_histogram(&self) -> bool {
        self.kind == Kind::Staked { even_money: false }
    }

    /// Whether a label can fairly be put on a number with this meaning.
    pub fn allows(
        &self,
        Hint {
            topic,
            is_prescribed,
        }: Hint,
        quantity: Quantity,
    ) -> bool {
        let is_score = matches!(
            quantity,
            Score | ScoreBefore | Points | Takings | Pot | PotAsItWas | PotWithBust | Banked
        ) || quantity.is_seat();
        match topic {
            Topic::Captured => matches!(quantity, Score | Takings | Purse) || quantity.is_seat(),
            Topic::Score | Topic::FinalScore if is_prescribed => {
                !self.is_staked()
                    && (matches!(quantity, Score | Field(_))
                        || topic == Topic::FinalScore
                            && matches!(quantity, Takings | OwnSeat { .. }))
            }
            Topic::Score | Topic::FinalScore | Topic::DiceTotal if !self.is_staked() => {
                is_score || matches!(quantity, DiceTotal | Field(_)) && topic == Topic::DiceTotal
            }
            Topic::Score | Topic::DiceTotal => quantity == DiceTotal,
            Topic::FinalScore => false,
            Topic::TurnScore if self.goal().is_some() => quantity.is_of_the_pot(),
            Topic::TurnScore => is_score && !self.is_staked(),
            Topic::SomeScore => is_score && !self.is_staked(),
            Topic::Target => matches!(quantity, Target | DiceTotal) && self.is_staked(),
            Topic::Wins => quantity == Wins,
            Topic::Losses => quantity == Losses,
            Topic::Money => matches!(quantity, Takings | Bonus | Paid | Purse),
            Topic::Stake => matches!(quantity, Points | PaidUnsigned | Bonus | Bet),
            Topic::Payment => {
                matches!(
                    quantity,
                    Points | PaidUnsigned | Bonus | Takings | Debt | AllWon | AllLost | Bet | Purse
                )
            }
            Topic::RollNumber => matches!(
                quantity,
                RollNumber | RollsInAll | NextRollNumber | NextRollInAll
            ),
            Topic::StuckCount => matches!(quantity, StuckCount | NewlyStuck),
            Topic::StuckDice => matches!(
                quantity,
                StuckFaces | StuckPlaces | NewlyStuckFaces | NewlyStuckPlaces
            ),
        }
    }

    pub fn sought(&self) -> &'static [Sought] {
        match self.kind {
            Kind::Sticking | Kind::Other => {
                &[("scores", &[Score, ScoreBefore, Points, Paid, Takings])]
            }
            Kind::Staked { .. } => &[
                ("totals", &[DiceTotal]),
                ("targets", &[Target]),
                ("counts of wins", &[Wins]),
                ("counts of losses", &[Losses]),
                ("amounts of money", &[Takings, Debt, Purse]),
            ],
            Kind::Race { .. } => &[("turn scores", &[Pot, PotAsItWas, PotWithBust, Banked])],
        }
    }

    pub fn mistakes(&self, game: &Game) -> Vec<Mistake> {
        match self.kind {
            Kind::Sticking => Self::mistakes_in_sticking(game),
            Kind::Staked { .. } => Self::mistakes_in_craps(game),
            _ => Vec::new(),
        }
    }

    fn mistakes_in_sticking(game: &Game) -> Vec<Mistake> {
        let faces = game.options.set_of("stuck").unwrap_or_default();
        let without = |&face: &i64| Mistake {
            option: "stuck",
            value: joined(faces.iter().filter(|&&other| other != face), ","),
            cause: format!("a {face} does not stick"),
        };
        faces
            .iter()
            .filter(|_| faces.len() > 1)
            .map(without)
            .collect()
    }

    fn mistakes_in_craps(game: &Game) -> Vec<Mistake> {
        let cause = "a 7 went unpaid: no 7 in the file pays anything".to_owned();
        let mut mistakes = vec![Mistake {
            option: "seven",
            value: "0".to_owned(),
            cause,
        }];
        for (option, verb) in [("losers", "loses"), ("winners", "wins")] {
            let totals = game.options.set_of(option).unwrap_or_default();
            for &total in &totals {
                let others = totals.iter().filter(|&&other| other != total);
                let as_in = if (option, total) == ("losers", 10) {
                    ", as in casino craps"
                } else {
                    ""
                };
                mistakes.push(Mistake {
                    option,
                    value: joined(others, ","),
                    cause: format!(
                        "a first roll of {total} becomes the target{as_in}, where here it {verb}"
                    ),
                });
            }
        }
        mistakes
    }
}
