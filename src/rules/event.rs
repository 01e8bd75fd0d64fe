//! The facts of a game in progress.

use super::Value;

/// How a game ended. With two players, it is told from the first player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Ending {
    /// Won.
    Win,
    /// Lost.
    Lose,
    /// Neither: with two players, a draw.
    Finish,
}

impl Ending {
    pub(crate) const ALL: [Self; 3] = [Self::Win, Self::Lose, Self::Finish];

    /// The same ending, from the other player's side if `other`.
    pub(crate) fn seen_by(self, other: bool) -> Self {
        match (self, other) {
            (Self::Win, true) => Self::Lose,
            (Self::Lose, true) => Self::Win,
            _ => self,
        }
    }
}

/// Something that happened in a [`Play`](crate::Play).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A game begins: the only one, the next of a series, or a turn in a match.
    Began,
    /// Dice were rolled. The faces are in the order they fell.
    Rolled(Vec<Value>),
    /// The dice at these places in the last roll leave play.
    Stuck(Vec<usize>),
    /// This total must be rolled again.
    Target(i64),
    /// Points were scored as a bonus.
    Bonus(i64),
    /// Points were scored.
    Scored(i64),
    /// The rules narrated.
    Said(String),
    /// The player picked this.
    Chose(Value),
    /// This was the only option, so it was taken without asking.
    Forced(Value),
    /// The other player now holds the dice.
    Passed,
    /// One step of the rules is complete.
    Stepped,
    /// The game is over.
    Ended(Ending),
}
