//! How far a component's values can be from the truth.
//!
//! The bound does not trust the method. Call a node's *residual* the distance from its value to what its successors
//! imply. Each node that play visits, a *step* here, can add one residual to the error. So if none is more than ε, and
//! no policy lasts longer than T steps on average, no value is off by more than εT.
//!
//! Only nearly best policies need be counted. A *margin* is guessed, and T is found for the smaller game that has only
//! the options within it. That game's true values are within εT of ours. If the margin is at least 2εT, no option left
//! out can improve on them, so they are the whole game's values too.
//!
//! T is itself a float, and is bounded the same way: if lengths L have residuals of at most r < 1, the true lengths
//! are at most L + rT, which gives T ≤ max L / (1 − r).

use super::equations::{ComponentEquations, Objective, Owner, largest};
use super::iteration::QUICK_SWEEPS;
use crate::prob::Scalar;
use crate::solve::graph::{EdgeAt, EndComponents, Policy};
use crate::support::error::Result;
use crate::support::watch::Meter;

/// The 1 in 1 − r, less a little for the rounding of the bound itself.
const NEARLY_ONE: f64 = 0.999;
/// Lengths with larger residuals than this are too rough to use.
const ROUGHEST: f64 = 0.5;
/// The first margin's share of the square root of the rounding: about 1e-10 of the largest value, for a float.
const SHARE_OF_ROOT: f64 = 0.01;
/// The first margin allows for a game this many steps long.
const LIKELY_STEPS: f64 = 1e4;

pub struct Bound {
    pub error: f64,
    pub may_stall: bool,
    pub is_proven: bool,
}

/// Where nearly best play can go round for ever.
struct Stalls {
    /// By edge.
    edges: Vec<bool>,
    /// How unequal the values within any one stall are. Where going round gains nothing, the one who
    /// chooses can get from any of its nodes to any other, so in truth they are all the same.
    unevenness: f64,
    /// Whether any has gains and losses that cancel, so that its unevenness is only an estimate.
    have_gains: bool,
}

impl<N: Scalar> ComponentEquations<N> {
    /// The bound, if sweeps soon show that every nearly best policy leaves.
    pub(super) fn quick_bound(&self, values: &[N], meter: &mut Meter) -> Result<Option<f64>> {
        let residual =
            self.residual(&Objective::of_the_game(&self.gains), values) + self.gain_error;
        let margin = self.first_margin(values, residual);
        let nearly_best = self.nearly_best(values, margin);
        // A chance node reads only its first edge's gain, so a 1 on every edge counts each node once.
        let one_a_step = vec![N::whole(1); nearly_best.len()];
        let longest = Objective {
            gains: &one_a_step,
            allowed: Some(&nearly_best),
            all_maximise: true,
        };
        let mut lengths = vec![N::zero(); values.len()];
        for _ in 0..QUICK_SWEEPS {
            meter.spend(nearly_best.len() as u64 * N::zero().cost())?;
            // After a sweep, no residual is more than the largest change that it made.
            let mut change = 0f64;
            for node in 0..lengths.len() {
                let next = self.implied(&longest, &lengths, node);
                change = change.max(next.minus(&lengths[node]).size());
                lengths[node] = next;
            }
            if change < ROUGHEST {
                let error = residual * largest(&lengths) / (NEARLY_ONE - change);
                return Ok((2.0 * error <= margin || !self.has_choices()).then_some(error));
            }
        }
        Ok(None)
    }

    /// The bound for any component. It is infinite if none can be shown.
    pub(super) fn full_bound(
        &mut self,
        values: &[N],
        policy: &Policy,
        meter: &mut Meter,
    ) -> Result<Bound> {
        let residual =
            self.residual(&Objective::of_the_game(&self.gains), values) + self.gain_error;
        let mut margin = self.first_margin(values, residual);
        loop {
            let nearly_best = self.nearly_best(values, margin);
            let stalls = self.stalls(values, &nearly_best, meter)?;
            let may_stall = stalls.edges.contains(&true);
            let is_proven = N::IS_EXACT || !stalls.have_gains;
            if N::IS_EXACT {
                return Ok(Bound {
                    error: 0.0,
                    may_stall,
                    is_proven,
                });
            }
            // A stall counts as one node, so going round it takes no steps. Its unevenness is then paid on the way in
            // and on the way out of each step, and once more for the node asked about.
            let steps: Vec<N> = stalls
                .edges
                .iter()
                .map(|&stalls| N::whole((!stalls).into()))
                .collect();
            let longest = Objective {
                gains: &steps,
                allowed: Some(&nearly_best),
                all_maximise: true,
            };
            let mut lengths = vec![N::zero(); values.len()];
            let is_finite =
                self.iterate_policy(&longest, &mut policy.clone(), &mut lengths, meter)?;
            let roughness = self.residual(&longest, &lengths);
            if !is_finite || roughness > ROUGHEST {
                return Ok(Bound {
                    error: f64::INFINITY,
                    may_stall,
                    is_proven,
                });
            }
            let each_step = residual + 2.0 * stalls.unevenness;
            let error =
                each_step * largest(&lengths) / (NEARLY_ONE - roughness) + stalls.unevenness;
            if 2.0 * error <= margin || !nearly_best.contains(&false) || !error.is_finite() {
                return Ok(Bound {
                    error,
                    may_stall,
                    is_proven,
                });
            }
            // Four times what would have done, as a wider margin may admit longer policies.
            margin = 8.0 * error;
        }
    }

    /// The largest residual, with the rounding in finding it and the errors in the chances.
    fn residual(&self, objective: &Objective<'_, N>, values: &[N]) -> f64 {
        let scale = largest(values);
        let of_node = |node: usize| {
            let span = self.graph.span(node);
            let rounding =
                (span.len() + 2) as f64 * N::ROUNDING * (scale + largest(&objective.gains[span]));
            let residual = self
                .implied(objective, values, node)
                .minus(&values[node])
                .size()
                + rounding;
            if residual.is_nan() {
                f64::INFINITY
            } else {
                residual
            }
        };
        (0..values.len()).map(of_node).fold(0.0, f64::max) + self.chance_error * scale
    }

    /// Any guess is sound. This one lies between rounding errors and real gaps, so it seldom needs a second try.
    fn first_margin(&self, values: &[N], residual: f64) -> f64 {
        let between = N::ROUNDING.sqrt() * SHARE_OF_ROOT * (largest(values) + largest(&self.gains));
        between.max(LIKELY_STEPS * residual)
    }

    /// By edge, whether it is a chance or an option within `margin` of the best.
    fn nearly_best(&self, values: &[N], margin: f64) -> Vec<bool> {
        let is_near = |EdgeAt { from, index }| {
            self.owners[from] == Owner::Chance
                || self
                    .option(&self.gains, values, index)
                    .is_near(&values[from], margin)
        };
        self.graph.all_edges().map(is_near).collect()
    }

    fn stalls(&self, values: &[N], nearly_best: &[bool], meter: &mut Meter) -> Result<Stalls> {
        if !self.has_choices() {
            return Ok(Stalls {
                edges: vec![false; nearly_best.len()],
                unevenness: 0.0,
                have_gains: false,
            });
        }
        let is_chance = |node: usize| self.owners[node] == Owner::Chance;
        let EndComponents { kept, components } =
            self.graph
                .end_components(nearly_best.to_vec(), is_chance, meter)?;
        let unevenness = components
            .iter()
            .map(|stall| self.unevenness(stall, &kept, values))
            .fold(0.0, f64::max);
        Ok(Stalls {
            have_gains: kept
                .iter()
                .zip(&self.gains)
                .any(|(&is_kept, gain)| is_kept && *gain != N::zero()),
            edges: kept,
            unevenness,
        })
    }

    fn unevenness(&self, stall: &[u32], kept: &[bool], values: &[N]) -> f64 {
        let nodes = || stall.iter().map(|&node| node as usize);
        let edges_of = |node: usize| self.graph.span(node).filter(|&index| kept[index]);
        // The components include lone nodes that are in no stall.
        if nodes().flat_map(edges_of).next().is_none() {
            return 0.0;
        }
        if nodes()
            .flat_map(edges_of)
            .all(|index| self.gains[index] == N::zero())
        {
            // No two values differ by more than twice the furthest distance from the first.
            let first = &values[stall[0] as usize];
            return 2.0
                * nodes()
                    .map(|node| values[node].minus(first).size())
                    .fold(0.0, f64::max);
        }
        // With gains and losses that cancel, values differ by design. This share of the bound is then an estimate:
        // every node's worst residual, once for each node that a lap may pass.
        let worst_residual = |node: usize| {
            let gap = |value: N| value.minus(&values[node]).size();
            let worst = match self.owners[node] {
                Owner::Chance => {
                    gap(self.implied(&Objective::of_the_game(&self.gains), values, node))
                }
                _ => edges_of(node)
                    .map(|index| gap(self.option(&self.gains, values, index)))
                    .fold(0.0, f64::max),
            };
            worst + N::ROUNDING * values[node].size()
        };
        nodes().map(worst_residual).sum::<f64>() * stall.len() as f64
    }
}
