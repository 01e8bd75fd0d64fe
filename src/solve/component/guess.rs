//! A short cut to exact values that are simple fractions.
//!
//! Elimination in a long cycle passes through huge fractions even where every answer is a small whole number. So the
//! equations are first solved in floats, and each value is rounded to the simplest fraction near it. They have only one
//! solution, so fractions that satisfy them exactly are that solution.

use dashu_ratio::RBig;

use super::equations::ComponentEquations;
use crate::prob::{Number, Scalar};
use crate::solve::elimination::{Elimination, Link, Row};
use crate::solve::graph::Policy;
use crate::support::error::Result;
use crate::support::watch::Meter;

/// A smaller component is quick to solve outright.
const MIN_NODES: usize = 200;
/// How far a float may be from its fraction, as a share of the largest value.
const NEARNESS: f64 = 1e-11;

impl<N: Scalar> ComponentEquations<N> {
    /// The exact values under a policy, if they can be guessed.
    pub(super) fn guess_fractions(
        &self,
        gains: &[N],
        policy: &Policy,
        meter: &mut Meter,
    ) -> Result<Option<Vec<N>>> {
        let nodes = 0..self.graph.len();
        if !N::IS_EXACT || nodes.len() < MIN_NODES {
            return Ok(None);
        }
        let float = |number: &N| number.to_number(0.0).value();
        let in_floats = |row: Row<N>| Row {
            links: row
                .links
                .iter()
                .map(|link| Link {
                    node: link.node,
                    chance: float(&link.chance),
                })
                .collect(),
            exit_chance: float(&row.exit_chance),
        };
        let rows = nodes
            .clone()
            .map(|node| in_floats(self.row(policy, node)))
            .collect();
        let Some(factors) = Elimination::new(rows, meter)? else {
            return Ok(None);
        };
        let mut floats: Vec<f64> = nodes
            .clone()
            .map(|node| float(&gains[self.taken(policy, node).start]))
            .collect();
        factors.totals(&mut floats, meter)?;

        let slack = NEARNESS
            * floats
                .iter()
                .fold(0.0, |largest, value| value.abs().max(largest));
        let guess = |node: usize| {
            let [low, high] =
                [floats[node] - slack, floats[node] + slack].map(|end| RBig::try_from(end).ok());
            Some(N::from_number(&Number::Exact(RBig::simplest_in(low?, high?)))?.value)
        };
        let holds_at = |node: usize, value_of: &dyn Fn(usize) -> Option<N>| {
            let mut implied = gains[self.taken(policy, node).start].clone();
            for Link { node: to, chance } in self.row(policy, node).links {
                implied = implied.plus(&chance.times(&value_of(to as usize)?));
            }
            (implied == value_of(node)?).then_some(())
        };
        // A wrong guess nearly always shows at once, so a few nodes are tried before all are rounded.
        if nodes
            .clone()
            .step_by(nodes.len() / 8)
            .any(|node| holds_at(node, &guess).is_none())
        {
            return Ok(None);
        }
        let Some(values) = nodes.clone().map(guess).collect::<Option<Vec<N>>>() else {
            return Ok(None);
        };
        let all_hold = nodes
            .clone()
            .all(|node| holds_at(node, &|node| Some(values[node].clone())).is_some());
        Ok(all_hold.then_some(values))
    }
}
