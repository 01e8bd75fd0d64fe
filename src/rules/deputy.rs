//! Fixed strategies, which make a seat's choices within the step, so that to the solver they are no choices at all.

use std::any::Any;
use std::sync::Arc;

use dashu_int::UBig;
use rand_core::Rng;

use super::enumerate::{Outcome, Outcomes};
use super::erased::Interpreted;
use super::source::Source;
use super::{About, Continuation, Rules, StateView, Stop, Table, Value};
use crate::prob::{Chance, Weight, common_multiple};
use crate::support::error::Error;

/// A choice, as a fixed strategy sees it.
pub struct Situation<'a> {
    /// A rule file's own `this`, or else the state's named values.
    pub state: &'a dyn Any,
    pub question: &'a str,
    pub count: usize,
    pub option: &'a dyn Fn(usize) -> Value,
    pub last_roll: &'a [Value],
}

/// A rule file's `this`, in the middle of a step.
pub trait LiveState: Any {
    fn fields(&self) -> Vec<(String, Value)>;
}

/// Options count from 0.
#[derive(Clone)]
pub enum Verdict {
    Takes(usize),
    Mixes(Arc<Outcomes>),
}

pub trait Deputy: Send + Sync {
    fn decide(&self, situation: &Situation<'_>) -> Result<Verdict, Error>;

    fn reads_rolls(&self) -> bool {
        false
    }
}

/// By seat. A seat without a deputy makes its own choices.
pub type Deputies = [Option<Arc<dyn Deputy>>; 2];

pub struct AtRandom;

impl Deputy for AtRandom {
    fn decide(&self, situation: &Situation<'_>) -> Result<Verdict, Error> {
        let each = (0..situation.count as i64).map(|value| Outcome {
            value,
            ways: UBig::ONE,
        });
        Ok(Verdict::Mixes(Arc::new(Outcomes {
            each: each.collect(),
            all: situation.count.into(),
        })))
    }
}

impl Verdict {
    /// From the option that is taken on each way that a strategy's own dice can fall.
    pub fn of(mut ways: Vec<(usize, Chance)>) -> Self {
        ways.sort_by_key(|way| way.0);
        let all = ways
            .iter()
            .fold(UBig::ONE, |all, way| common_multiple(&all, &way.1.all));
        let outcome = |alike: &[(usize, Chance)]| Outcome {
            value: alike[0].0 as i64,
            ways: alike.iter().map(|way| way.1.ways_out_of(&all)).sum(),
        };
        let each: Vec<Outcome> = ways.chunk_by(|a, b| a.0 == b.0).map(outcome).collect();
        match &each[..] {
            [only] => Self::Takes(only.value as usize),
            _ => Self::Mixes(Arc::new(Outcomes { each, all })),
        }
    }

    /// Each option that may be taken, with its chance.
    pub fn chances(&self) -> Vec<(usize, f64)> {
        match self {
            Self::Takes(option) => vec![(*option, 1.0)],
            Self::Mixes(outcomes) => {
                let chance = |outcome: &Outcome| {
                    Chance {
                        ways: outcome.ways.clone(),
                        all: outcomes.all.clone(),
                    }
                    .float()
                };
                outcomes
                    .each
                    .iter()
                    .map(|outcome| (outcome.value as usize, chance(outcome)))
                    .collect()
            }
        }
    }

    /// `word` is uniformly random.
    pub fn drawn_by(&self, word: impl FnOnce() -> u64) -> usize {
        if let Self::Takes(option) = self {
            return *option;
        }
        let (mut left, mut drawn) = ((word() >> 11) as f64 / (1u64 << 53) as f64, 0);
        for (option, chance) in self.chances() {
            if left >= 0.0 {
                (left, drawn) = (left - chance, option);
            }
        }
        drawn
    }
}

/// What a table needs to leave choices to deputies.
pub struct Delegation {
    deputies: Arc<Deputies>,
    /// Who held the dice, and whether the ledger said that they had been passed, when the step began.
    seat: usize,
    had_passed: bool,
    /// For rules in Rust, the state as the step began. The table cannot see it change.
    fields: Vec<(String, Value)>,
    /// While the ways from one state are explored: what was decided after each run of answers.
    decided: Vec<(Vec<i64>, Verdict)>,
    /// Makes a continuation of the inner rules one of the outer.
    wrap: fn(&Continuation, usize) -> Option<Continuation>,
    tells_seats_apart: bool,
}

impl Table {
    fn delegated_seat(&self, delegation: &Delegation) -> usize {
        delegation.seat
            ^ usize::from(
                delegation.tells_seats_apart && self.ledger.passed != delegation.had_passed,
            )
    }

    /// The option that a deputy takes, if the seat that holds the dice has one. `state` is a rule file's own.
    #[inline(never)]
    pub(super) fn ask_the_deputy(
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
        let verdict = match known.map_or_else(|| deputy.decide(&situation), Ok) {
            Ok(verdict) => verdict,
            Err(fault) => return Err(self.stop(fault)),
        };
        if is_worth_keeping && let Some(delegation) = &mut self.delegation {
            delegation.decided.truncate(1);
            delegation
                .decided
                .push((self.seen.clone().unwrap_or_default(), verdict.clone()));
        }
        Ok(Some(match (&verdict, &mut self.source) {
            (_, Source::Random(random)) => verdict.drawn_by(|| random.words.next_u64()),
            // In play there are no dice to mix with, so the choice is put to whoever is playing.
            (Verdict::Mixes(_), Source::Log(_)) => return Ok(None),
            (Verdict::Takes(option), _) => *option,
            (Verdict::Mixes(outcomes), _) => {
                let taken = self.outcome(outcomes, &|taken| {
                    format!("chose {}", option(taken as usize))
                })?;
                outcomes.each[taken].value as usize
            }
        }))
    }

    /// How a continuation at this point becomes a state of the game that is being solved.
    pub(super) fn continuation_wrapper(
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

/// Rules, with deputies for some seats.
pub struct Delegated<R: Rules> {
    pub(super) rules: Arc<R>,
    pub(super) start: R::State,
    pub(super) interpreted: Option<Arc<dyn Interpreted>>,
    pub(super) deputies: Arc<Deputies>,
}

/// The seat and the roll stay as they begin unless a deputy needs them, so that they split no state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DelegatedState<S> {
    inner: S,
    seat: u8,
    last_roll: Option<Arc<Vec<Value>>>,
}

impl<R: Rules> Delegated<R> {
    fn reads_rolls(&self) -> bool {
        self.deputies
            .iter()
            .flatten()
            .any(|deputy| deputy.reads_rolls())
    }

    fn delegation(&self) -> Delegation {
        let are_alike =
            matches!(&*self.deputies, [Some(first), Some(other)] if Arc::ptr_eq(first, other));
        Delegation {
            deputies: self.deputies.clone(),
            seat: 0,
            had_passed: false,
            fields: Vec::new(),
            decided: Vec::new(),
            wrap: |inner, seat| {
                let inner = inner.downcast_ref::<R::State>()?.clone();
                Some(Arc::new(DelegatedState {
                    inner,
                    seat: seat as u8,
                    last_roll: None,
                }))
            },
            tells_seats_apart: !are_alike,
        }
    }
}

impl<R: Rules> Rules for Delegated<R> {
    type State = DelegatedState<R::State>;

    fn about(&self) -> About {
        self.rules.about()
    }

    fn start(&self) -> Self::State {
        DelegatedState {
            inner: self.start.clone(),
            seat: 0,
            last_roll: self.reads_rolls().then(Arc::default),
        }
    }

    fn step(&self, state: &mut Self::State, table: &mut Table) -> Result<(), Stop> {
        let is_a_new_state = table.depth_to_go_back_to().is_none();
        let delegation = table
            .delegation
            .get_or_insert_with(|| self.delegation().into());
        (delegation.seat, delegation.had_passed) = (state.seat.into(), table.ledger.passed);
        if is_a_new_state && self.interpreted.is_none() {
            delegation.decided.clear();
            delegation.fields = self.rules.describe(&state.inner);
        }
        table.last_roll = state.last_roll.as_deref().cloned();
        self.rules.step(&mut state.inner, table)?;
        state.seat = table
            .delegation
            .as_ref()
            .map_or(0, |delegation| table.delegated_seat(delegation)) as u8;
        state.last_roll = table.last_roll.take().map(Arc::new);
        Ok(())
    }

    fn describe(&self, state: &Self::State) -> Vec<(String, Value)> {
        self.rules.describe(&state.inner)
    }
}

/// It is used only where the inner rules are interpreted.
impl<R: Rules> Interpreted for Delegated<R> {
    fn has_choices(&self) -> bool {
        self.interpreted
            .as_ref()
            .is_some_and(|rules| rules.has_choices())
    }

    fn calls_given(&self) -> bool {
        self.interpreted
            .as_ref()
            .is_some_and(|rules| rules.calls_given())
    }

    fn names_the_tally(&self, name: &str) -> bool {
        self.interpreted
            .as_ref()
            .is_some_and(|rules| rules.names_the_tally(name))
    }

    fn has_lookalike_states(&self) -> bool {
        self.interpreted
            .as_ref()
            .is_some_and(|rules| rules.has_lookalike_states())
    }

    /// Merging leaves dice lazy, and then there are no faces to show a deputy.
    fn can_merge(&self) -> bool {
        !self.reads_rolls()
    }

    /// If the deputies never take the options that go on for ever, exploring finds that nothing is left out.
    fn seems_endless(&self) -> bool {
        self.interpreted
            .as_ref()
            .is_some_and(|rules| rules.seems_endless())
    }

    fn has_a_view(&self) -> bool {
        false
    }

    fn view(&self, _: &dyn Any) -> Option<Result<StateView, Error>> {
        None
    }
}
