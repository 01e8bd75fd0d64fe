//! Where a table's answers come from.

use std::sync::Arc;

use rand_core::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::branches::Branches;
use super::{Die, Value};

pub(crate) enum Source {
    /// Fresh dice, for simulation.
    Random(Random),
    /// The answers given so far in a game that is being played or checked.
    Log(Log),
    /// Every answer in turn, for exploring.
    Branches(Branches),
}

/// Picks an option, given the state's number and the mark of what was seen in this step.
pub(crate) type Picker = Arc<dyn Fn(u32, u64) -> Option<usize> + Send + Sync>;

pub(crate) struct Random {
    pub words: Xoshiro256PlusPlus,
    pub picker: Option<Picker>,
    /// Set when the rules asked for a choice that nobody could make.
    pub lacked_a_strategy: bool,
}

impl Random {
    /// A side of a die, from 0, without bias.
    #[inline]
    pub fn side(&mut self, sides: usize) -> usize {
        crate::dice::below(sides as u32, || (self.words.next_u64() >> 32) as u32) as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Answer {
    /// The sides that came up, in the order they fell.
    Sides(Vec<i64>),
    Pick(usize),
}

/// What the rules need before they can go on.
#[derive(Clone, Debug)]
pub(crate) enum Ask {
    Roll { count: usize, die: Die },
    Choice { question: String, options: Vec<Value>, seen: u64 },
}

#[derive(Default)]
pub(crate) struct Log {
    pub answers: Vec<Answer>,
    pub used: usize,
    /// The question that the answers did not reach.
    pub ask: Option<Ask>,
}

impl Log {
    /// The next answer, or else the question is kept.
    pub fn answer(&mut self, ask: impl FnOnce() -> Ask) -> Option<&Answer> {
        let answer = self.answers.get(self.used);
        match answer {
            Some(_) => self.used += 1,
            None => drop(self.ask.get_or_insert_with(ask)),
        }
        answer
    }
}
