//! All that the rules say about a transcript so far.

use crate::check::kinds::{GameKind, kind_of};
use crate::check::meaning::{MAX_SEATS, Meaning};
use crate::check::text::tokens::ListItem;
use crate::play::columns::Columns;
use crate::play::{Next, Play};
use crate::rules::{Die, Ending, Event, Game, Value};
use crate::support::error::{Error, Result};

/// How many ways of choosing are followed between one roll and the next.
const MAX_WAYS: usize = 200;

/// Rules that a transcript may be following.
pub struct GameModel {
    pub game: Game,
    pub kind: Box<dyn GameKind>,
    pub possible_meanings: Vec<Meaning>,
    /// The game's first roll.
    pub dice: usize,
    pub die: Die,

    /// Each way that a game can stand before that roll.
    openings: Vec<GameSoFar>,
}

impl GameModel {
    pub fn highest_face(&self) -> i64 {
        self.die.distinct().last().map_or(0, |face| face.value)
    }

    /// Of a race.
    pub fn goal(&self) -> Option<i64> {
        Some(self.kind.race()?.goal)
    }

    pub fn bust_face(&self) -> Option<i64> {
        Some(self.kind.race()?.facts.bust_face)
    }

    pub fn new(game: &Game) -> Result<Self> {
        let kind = kind_of(game);
        let played = kind
            .race()
            .map_or_else(|| game.clone(), |race| race.without_end(game));
        let table = GameSoFar {
            play: Play::new(&played),
            columns: Columns::default(),
            score: 0,
            score_with_stuck: 0,
            target: None,
            rolls: 0,
            pot: 0,
            is_over: false,
        };
        let ways = ReplayState::at(table).settle(&*kind)?;
        let openings: Vec<GameSoFar> = ways
            .into_iter()
            .map(|way| way.table)
            .filter(|table| !table.is_over)
            .collect();
        let no_dice = || Error::input(format!("{} rolls no dice to check", game.name()));
        let (dice, die) = openings.first().ok_or_else(no_dice)?.play.wanted()?;
        Ok(Self {
            game: game.clone(),
            possible_meanings: kind.possible_meanings(),
            kind,
            dice,
            die: die.clone(),
            openings,
        })
    }

    pub fn start(&self) -> ReplayState {
        let mut start = ReplayState::at(self.openings[0].clone());
        start.table.is_over = true;
        start
    }
}

/// One game.
#[derive(Clone)]
pub struct GameSoFar {
    pub play: Play,
    pub columns: Columns,
    pub score: i64,
    pub score_with_stuck: i64,
    pub target: Option<i64>,
    /// In this game, or in this turn of it.
    pub rolls: i64,
    pub pot: i64,
    pub is_over: bool,
}

/// What came of the last roll, and of any choices after it.
#[derive(Clone, Default)]
pub struct Roll {
    pub die: Option<Die>,
    pub faces: Vec<i64>,
    /// Whether some of the faces are guesses.
    pub is_guessed: bool,
    pub total: i64,
    pub points: i64,
    pub bonus: i64,
    pub newly_stuck: Vec<usize>,
    pub score_before: i64,
    pub pot_before: i64,
    pub banked: i64,
    pub sets_target: bool,
    pub ending: Option<Ending>,
    pub passes: bool,
    /// How many times an option other than the first was chosen.
    pub later_options: usize,
    pub has_choice: bool,
    /// The state's numbers before the first choice, and after the last.
    pub fields: [Vec<Option<i64>>; 2],
}

/// Sums over all the games.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct AllGames {
    pub rolls: i64,
    pub wins: i64,
    pub losses: i64,
    pub won: i64,
    pub lost: i64,
    /// The pots that each of two players has lost.
    pub pots_lost: [i64; 2],
    /// `seats[n - 1][i]` is what player i has from finished rounds, if n players take turns.
    pub seats: [[i64; MAX_SEATS]; MAX_SEATS],
}

#[derive(Clone)]
pub struct ReplayState {
    pub table: GameSoFar,

    pub roll: Roll,
    /// The last roll's *round*, counting from 0: its game, or its turn in a race.
    pub round: u64,
    pub rounds_begun: u64,
    pub totals: AllGames,
    pub totals_before_round: AllGames,
    /// Dice that do not yet make up a roll.
    pub spare: Vec<ListItem>,
    /// Whether the dice have stopped making sense, until the next game.
    pub is_lost: bool,
    /// Whether a turn of this race has had to be supposed, of which nothing is shown.
    pub has_skipped: bool,
}

impl ReplayState {
    fn at(table: GameSoFar) -> Self {
        Self {
            table,

            roll: Roll::default(),
            round: 0,
            rounds_begun: 0,
            totals: AllGames::default(),
            totals_before_round: AllGames::default(),
            spare: Vec::new(),
            is_lost: false,
            has_skipped: false,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.totals.rolls > 0
    }

    pub fn ends_round(&self) -> bool {
        self.table.is_over || self.roll.passes
    }

    pub fn is_bust(&self) -> bool {
        self.roll.passes && self.roll.banked == 0
    }

    pub fn has_just_lost(&self, pot: i64) -> bool {
        let roll = &self.roll;
        self.is_bust()
            && roll.pot_before > 0
            && [roll.pot_before, roll.pot_before + roll.total].contains(&pot)
    }

    pub fn seat(&self, of: usize) -> usize {
        (self.round % of as u64) as usize
    }

    /// What the round has made that is not yet in its player's total.
    pub fn in_hand(&self) -> i64 {
        if self.ends_round() {
            0
        } else {
            self.table.score.saturating_add(self.table.pot)
        }
    }

    /// The highest total among so many players, with what is in hand.
    pub fn lead(&self, of: usize) -> i64 {
        let seats = &self.totals.seats[of - 1];
        seats.iter().copied().fold(
            seats[self.seat(of)].saturating_add(self.in_hand()),
            i64::max,
        )
    }

    /// Each way that it can stand when the next dice are due.
    pub fn ready(mut self, model: &GameModel) -> Vec<Self> {
        if !self.ends_round() {
            return vec![self];
        }
        self.round = self.rounds_begun;
        self.rounds_begun += 1;
        self.totals_before_round = self.totals;
        self.table.rolls = 0;
        self.roll.passes = false;
        // Each turn of a race starts afresh, as the seats' totals are kept here.
        self.table = model.openings[0].clone();
        let others = model.openings[1..].iter().map(|table| Self {
            table: table.clone(),
            ..self.clone()
        });
        let mut ways: Vec<Self> = others.collect();
        ways.insert(0, self);
        ways
    }

    /// Gives the rules a roll, and returns each way of choosing that could follow it.
    pub fn rolled(mut self, faces: Vec<i64>, kind: &dyn GameKind) -> Result<Vec<Self>> {
        let die = self.table.play.wanted()?.1.clone();
        self.table
            .play
            .give(&faces.iter().map(|&side| die.face(side)).collect::<Vec<_>>())?;
        let total = faces.iter().copied().fold(0, i64::saturating_add);
        let (score_before, pot_before) = (self.table.score, self.table.pot);
        self.roll = Roll {
            die: Some(die),
            faces,
            total,
            score_before,
            pot_before,
            ..Roll::default()
        };
        self.table.score_with_stuck = self.table.score_with_stuck.saturating_add(total);
        self.table.rolls += 1;
        self.totals.rolls += 1;
        self.settle(kind)
    }

    /// Runs the rules until they want dice or the game ends, in every way that the player could choose.
    fn settle(self, kind: &dyn GameKind) -> Result<Vec<Self>> {
        let (mut open, mut settled) = (vec![self], Vec::new());
        let mut ways = 0;
        while let Some(mut way) = open.pop() {
            let options = way.run(kind)?;
            ways += options;
            if options > 0
                && ways
                    > if settled.is_empty() {
                        100 * MAX_WAYS
                    } else {
                        MAX_WAYS
                    }
            {
                continue;
            }
            for option in (0..options).rev() {
                let mut chosen = way.clone();
                chosen.table.play.choose(option)?;
                chosen.roll.has_choice = true;
                chosen.roll.later_options += usize::from(option > 0);
                open.push(chosen);
            }
            if options == 0 {
                settled.push(way);
            }
        }
        Ok(settled)
    }

    /// Follows the rules to their next request. Returns how many options that has, if it is a choice.
    fn run(&mut self, kind: &dyn GameKind) -> Result<usize> {
        let options = loop {
            match self.table.play.advance()? {
                Next::Event(event) => self.follow(&event, kind),
                Next::Choose(options) => break options.len(),
                _ => break 0,
            }
        };
        // The state of the other kinds is all in their events.
        if !kind.dice_stick() && !kind.is_for_money() {
            let state = self.table.play.state.describe();
            if let Some(race) = kind.race()
                && let Some((_, Value::Number(pot))) =
                    state.iter().find(|field| field.0 == race.facts.pot_key)
            {
                self.table.pot = *pot;
            }
            self.roll.fields[1] = state.iter().map(|field| field.1.number()).collect();
            if self.roll.fields[0].is_empty() {
                self.roll.fields[0] = self.roll.fields[1].clone();
            }
        }
        Ok(options)
    }

    fn follow(&mut self, event: &Event, kind: &dyn GameKind) {
        if kind.dice_stick() {
            self.table.columns.follow(event);
        }
        match *event {
            Event::Stuck(ref places) => self.roll.newly_stuck.clone_from(places),
            Event::Target(target) => {
                (self.table.target, self.roll.sets_target) = (Some(target), true)
            }
            Event::Bonus(points) => {
                self.roll.bonus = self.roll.bonus.saturating_add(points);
                self.table.score = self.table.play.score;
            }
            Event::Scored(points) => {
                self.roll.points = self.roll.points.saturating_add(points);
                self.table.score = self.table.play.score;
                let sum = if points < 0 {
                    &mut self.totals.lost
                } else {
                    &mut self.totals.won
                };
                *sum = sum.saturating_add(points.saturating_abs());
            }
            Event::Passed if kind.race().is_some() => {
                self.roll.passes = true;
                self.roll.banked = if self.roll.later_options > 0 {
                    self.table.pot
                } else {
                    0
                };
                self.bank(self.roll.banked);
                self.totals.pots_lost[self.seat(2)] += self.table.pot - self.roll.banked;
            }
            Event::Ended(ending) => {
                (self.roll.ending, self.table.is_over) = (Some(ending), true);
                self.totals.wins += i64::from(ending == Ending::Win);
                self.totals.losses += i64::from(ending == Ending::Lose);
                self.bank(self.table.score);
            }
            _ => {}
        }
    }

    pub fn bank(&mut self, points: i64) {
        for of in 1..=MAX_SEATS {
            let seat = self.seat(of);
            let total = &mut self.totals.seats[of - 1][seat];
            *total = total.saturating_add(points);
        }
    }
}
