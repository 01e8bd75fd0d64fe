//! From the values of nodes to a policy that attains them.
//!
//! Taking a best option everywhere is not enough, since best options can go round for ever. The policy must end the
//! game. With two players it must also leave whoever is behind no way to drag it out, which would be a draw, unless
//! that player stalls alone, which best play forbids. A policy that passes both tests is an equilibrium, so it proves
//! the values, however those were found. If there is none, the players are in a standoff.

use std::collections::VecDeque;

use super::component::standoff;
use super::graph::{EdgeAt, Graph, Policy, Predecessors};
use super::values::{Gain, Solver, Values};
use crate::prob::{Bounded, Scalar};
use crate::support::error::{Error, Result};
use crate::support::watch::Meter;

/// The options that are best, or too near it to tell.
struct BestOptions {
    /// By edge. A chance node's edges all count.
    is_best: Vec<bool>,
    /// The first at each choice.
    first: Policy,
    /// Whether any of those is only too near to tell.
    has_near_ties: bool,
}

impl<N: Scalar> Solver<'_, N> {
    /// At each choice, the first of the best options that makes progress.
    pub fn best_policy(
        &mut self,
        gain: Gain<'_, N>,
        values: &Values<N>,
        meter: &mut Meter,
    ) -> Result<Policy> {
        let BestOptions {
            is_best,
            first: mut policy,
            has_near_ties,
        } = self.best_options(gain, values, meter)?;
        if !values.may_stall && !has_near_ties {
            return Ok(policy);
        }
        let has_opponent = !self.passes.is_empty();
        let mut stuck = self
            .graph
            .free_trapped(&mut policy, |edge| is_best[edge.index]);
        if has_opponent && !stuck.contains(&true) {
            let is_behind = |node: usize| {
                let value = &values.of[node];
                self.is_choice(node)
                    && *value < N::zero()
                    && !value.is_near(&N::zero(), values.errors[node])
            };
            let behind: Vec<bool> = (0..self.graph.len()).map(is_behind).collect();
            stuck = outlast_stalling(self.graph, &is_best, &behind, &mut policy, meter)?;
        }
        self.failed_at = stuck.iter().position(|&stuck| stuck);
        match self.failed_at {
            None => Ok(policy),
            Some(_) if has_opponent => Err(standoff()),
            Some(_) => Err(Error::no_bound()),
        }
    }

    fn best_options(
        &self,
        gain: Gain<'_, N>,
        values: &Values<N>,
        meter: &mut Meter,
    ) -> Result<BestOptions> {
        let graph = self.graph;
        let mut found = BestOptions {
            is_best: vec![true; graph.edges.len()],
            first: vec![None; graph.len()],
            has_near_ties: false,
        };
        let mut options: Vec<Bounded<N>> = Vec::new();
        for node in (0..graph.len()).filter(|&node| self.is_choice(node)) {
            options.clear();
            options.extend(
                graph
                    .from(node)
                    .iter()
                    .map(|&edge| self.worth(&[edge], gain, values)),
            );
            meter.spend(options.len() as u64 * values.of[node].cost())?;
            let Some(top) = options
                .iter()
                .reduce(|a, b| if b.value > a.value { b } else { a })
            else {
                continue;
            };
            for (index, option) in graph.span(node).zip(&options) {
                found.is_best[index] = option.value.is_near(&top.value, option.error + top.error);
                if found.is_best[index] && found.first[node].is_none() {
                    found.first[node] = Some(index as u32);
                    found.has_near_ties |= option.value != top.value;
                }
            }
        }
        Ok(found)
    }
}

/// Changes the choices of a player who is not behind, so that the game moves on whichever best options the player who
/// is `behind` takes. Returns the nodes for which that cannot be done.
///
/// This is an attractor computation. Working back from the exits, a chance node is safe once any of its edges is, and
/// so is a choice that can pick such an edge. A choice of the player who is behind is safe only once all its best
/// edges are. Nodes among which that player can stall alone count as one group, since they must be left in the end.
fn outlast_stalling(
    graph: &Graph,
    is_best: &[bool],
    behind: &[bool],
    policy: &mut Policy,
    meter: &mut Meter,
) -> Result<Vec<bool>> {
    let is_chance = |node: usize| policy[node].is_none();
    let without_the_leader =
        |edge: EdgeAt| is_best[edge.index] && (behind[edge.from] || is_chance(edge.from));
    let alone = graph.end_components(
        graph.all_edges().map(without_the_leader).collect(),
        is_chance,
        meter,
    )?;
    let group_of = |node: usize| alone.components.of[node] as usize;
    let groups: Vec<&[u32]> = alone.components.iter().collect();
    let mut unsafe_edges = vec![0u32; groups.len()];
    for EdgeAt { from, index } in graph.all_edges() {
        unsafe_edges[group_of(from)] +=
            u32::from(behind[from] && is_best[index] && !alone.kept[index]);
    }

    let Predecessors {
        of_node: mut into,
        of_exits: mut safe_edges,
    } = graph.predecessors();
    let mut stuck = vec![true; graph.len()];
    let mut could_switch = VecDeque::new();
    loop {
        // Choices that work as they are get followed to the end before any is changed.
        let safe_node = if let Some(EdgeAt { from, index }) = safe_edges.pop() {
            if !stuck[from] || !is_best[index] {
                continue;
            } else if behind[from] {
                unsafe_edges[group_of(from)] -= 1;
                if unsafe_edges[group_of(from)] > 0 {
                    continue;
                }
            } else if policy[from].is_some_and(|pick| pick as usize != index) {
                could_switch.push_back(from);
                continue;
            }
            from
        } else if let Some(node) = could_switch.pop_front() {
            if stuck[node] {
                let is_safe = |&index: &usize| {
                    is_best[index] && graph.edges[index].node().is_none_or(|to| !stuck[to])
                };
                policy[node] = graph.span(node).find(is_safe).map(|index| index as u32);
            }
            node
        } else {
            break;
        };
        for &node in groups[group_of(safe_node)] {
            stuck[node as usize] = false;
            safe_edges.append(&mut into[node as usize]);
        }
    }
    if stuck.contains(&true) {
        return Ok(stuck);
    }
    Ok(graph.free_trapped(policy, |edge| behind[edge.from] && is_best[edge.index]))
}
