//! Which method solves a component: value iteration if it settles quickly, and otherwise policy iteration.

use super::equations::{ComponentEquations, Objective};
use super::iteration::SweepLimit;
use crate::prob::Scalar;
use crate::solve::graph::Policy;
use crate::support::error::{Error, Result};
use crate::support::watch::Meter;

pub struct Solved<N> {
    pub values: Vec<N>,
    pub error: f64,
    /// Whether equally good options can go round for ever.
    pub may_stall: bool,
    pub is_proven: bool,
}

/// Up to this many nodes, elimination is quicker than even a few sweeps.
const TINY: usize = 8;

impl<N: Scalar> ComponentEquations<N> {
    /// `hint` is a policy to start from.
    pub fn solve(&mut self, hint: Option<Policy>, meter: &mut Meter) -> Result<Solved<N>> {
        let mut values = vec![N::zero(); self.owners.len()];
        if !N::IS_EXACT && hint.is_none() && values.len() > TINY && self.factors.is_none() {
            let settled = self.sweep(
                &Objective::of_the_game(&self.gains),
                &mut values,
                SweepLimit::Brief,
                meter,
            )?;
            if settled && let Some(error) = self.quick_bound(&values, meter)? {
                return Ok(Solved {
                    values,
                    error,
                    may_stall: false,
                    is_proven: true,
                });
            }
        }

        let mut policy = match hint {
            Some(hint) => hint,
            None if self.is_opposed() => self.discounted_policy(meter)?,
            None => self.greedy(&values),
        };
        if self.has_choices() {
            self.graph.free_trapped(&mut policy, |_| true);
        }
        let gains = self.gains.clone();
        if !self.iterate_policy(
            &Objective::of_the_game(&gains),
            &mut policy,
            &mut values,
            meter,
        )? {
            return Err(if self.is_opposed() {
                standoff()
            } else {
                unbounded()
            });
        }
        if N::IS_EXACT && !self.has_choices() {
            return Ok(Solved {
                values,
                error: 0.0,
                may_stall: false,
                is_proven: true,
            });
        }
        let bound = self.full_bound(&values, &policy, meter)?;
        Ok(Solved {
            values,
            error: bound.error,
            may_stall: bound.may_stall,
            is_proven: bound.is_proven,
        })
    }
}

impl<N> ComponentEquations<N> {
    /// Whether its elimination is worth keeping for another solve.
    pub fn is_worth_keeping(&self) -> bool {
        self.owners.len() > TINY
    }
}

pub fn standoff() -> Error {
    Error::endless("both players do best to stall for ever")
        .with_help("give stalling a cost, or limit how often it is allowed")
}

fn unbounded() -> Error {
    Error::endless("best play can improve the score without bound").with_help(
        "some choice gains points and can be repeated for ever; give it a risk or a limit",
    )
}
