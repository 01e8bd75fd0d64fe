//! How a table leaves a choice to a deputy.

use std::any::Any;
use std::sync::Arc;

use rand_core::Rng;

use super::{Deputies, Ruling, Situation};
use crate::rules::source::Source;
use crate::rules::{Continuation, Stop, Table, Value};

/// What a table needs to leave choices to deputies.
pub struct Delegation {
    pub(super) deputies: Arc<Deputies>,
    /// Who held the dice, and whether the ledger said that they had been passed, when the step began.
    pub(super) seat: usize,
    pub(super) had_passed: bool,
    /// For rules in Rust, the state as the step began. The table cannot see it change.
    pub(super) fields: Vec<(String, Value)>,
    /// While the ways from one state are explored: what was decided after each run of answers.
    pub(super) decided: Vec<(Vec<i64>, Ruling)>,
    /// Makes a continuation of the inner rules one of the outer.
    pub(super) wrap: fn(&Continuation, usize) -> Option<Continuation>,
    pub(super) tells_seats_apart: bool,
}

impl Table {
    pub(super) fn delegated_seat(&self, delegation: &Delegation) -> usize {
        delegation.seat
            ^ usize::from(
                delegation.tells_seats_apart && self.ledger.passed != delegation.had_passed,
            )
    }

    /// The option that a deputy takes, if the seat that holds the dice has one. `state` is a rule file's own.
    #[inline(never)]
    pub(in crate::rules) fn ask_the_deputy(
        &mut self,
        state: Option<&dyn Any>,
        question: &str,
        count: usize,
        option: &dyn Fn(usize) -> Value,
    ) -> Result<Option<usize>, Stop> {
        let Some(delegation) = &self.delegation else {
            return Ok(None);
        };
        let Some(deputy) = &delegation.deputies[self.delegated_seat(delegation)] else {
            return Ok(None);
        };
        let seen = self.seen.as_deref().unwrap_or_default();
        let known = delegation
            .decided
            .iter()
            .find(|known| known.0 == seen)
            .map(|known| known.1.clone());
        // A rule file goes back only to its last fork, but rules in Rust come to each choice again and again.
        let is_worth_keeping =
            known.is_none() && state.is_none() && self.is_exploring() && self.last_roll.is_none();
        let situation = Situation {
            state: state.unwrap_or(&delegation.fields),
            question,
            count,
            option,
            last_roll: self.last_roll.as_deref().unwrap_or_default(),
        };
        let ruling = match known.map_or_else(|| deputy.decide(&situation), Ok) {
            Ok(ruling) => ruling,
            Err(fault) => return Err(self.stop(fault)),
        };
        if is_worth_keeping && let Some(delegation) = &mut self.delegation {
            delegation.decided.truncate(1);
            delegation
                .decided
                .push((self.seen.clone().unwrap_or_default(), ruling.clone()));
        }
        Ok(Some(match (&ruling, &mut self.source) {
            (_, Source::Random(random)) => ruling.drawn_by(|| random.words.next_u64()),
            // In play there are no dice to mix with, so the choice is put to whoever is playing.
            (Ruling::Mixes(_), Source::Log(_)) => return Ok(None),
            (Ruling::Takes(option), _) => *option,
            (Ruling::Mixes(outcomes), _) => {
                let taken = self.outcome(outcomes, &|taken| {
                    format!("chose {}", option(taken as usize))
                })?;
                outcomes.each[taken].value as usize
            }
        }))
    }

    /// How a continuation at this point becomes a state of the game that is being solved.
    pub(in crate::rules) fn continuation_wrapper(
        &self,
    ) -> impl Fn(Continuation) -> Option<Continuation> + use<> {
        let outer = self
            .delegation
            .as_ref()
            .map(|delegation| (delegation.wrap, self.delegated_seat(delegation)));
        move |inner| match outer {
            Some((wrap, seat)) => wrap(&inner, seat),
            None => Some(inner),
        }
    }
}
