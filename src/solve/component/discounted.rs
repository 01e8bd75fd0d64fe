//! A first strategy for two players who may both stall.
//!
//! Such a game's equations can have many solutions, and policy iteration stops at whichever it meets first. The right
//! one counts endless stalling as a draw. So the search starts from a nearby game in which every choice has a tiny
//! chance of ending in a draw, and whose solution is unique. That proves nothing: `policy` checks the result.

use dashu_ratio::RBig;

use super::equations::{ComponentEquations, Objective, Owner};
use crate::prob::{Number, Scalar};
use crate::solve::graph::{EXIT, Edge, EdgeAt, Graph, Policy};
use crate::support::error::Result;
use crate::support::watch::Meter;

/// One choice in this many ends in a draw: often enough for floats to notice, and too seldom to reorder options.
const DRAW_ONE_IN: u32 = 100_000_000;
/// Options this close in the nearby game are taken to be equal in the real one.
const TIE: f64 = 1e-5;

impl<N: Scalar> ComponentEquations<N> {
    pub(super) fn discounted_policy(&self, meter: &mut Meter) -> Result<Policy> {
        let mut nearby = self.discounted(&self.stalls_of_one_player(meter)?);
        let mut values = vec![N::zero(); nearby.owners.len()];
        let mut policy = nearby.greedy(&values);
        nearby.graph.free_trapped(&mut policy, |_| true);
        let gains = nearby.gains.clone();
        nearby.iterate_policy(
            &Objective::of_the_game(&gains),
            &mut policy,
            &mut values,
            meter,
        )?;

        // The player who is behind now stalls where they can, and in the real game must get on with it.
        policy.truncate(self.owners.len());
        let is_tie = |edge: EdgeAt| {
            self.option(&self.gains, &values, edge.index)
                .is_near(&values[edge.from], TIE)
        };
        self.graph.free_trapped(&mut policy, is_tie);
        Ok(policy)
    }

    /// By edge, whether one player can keep taking it while the other never has a say. That is not allowed to last
    /// for ever, so it earns no draw.
    fn stalls_of_one_player(&self, meter: &mut Meter) -> Result<Vec<bool>> {
        let mut stalls = vec![false; self.graph.edges.len()];
        for other in [Owner::Maximiser, Owner::Minimiser] {
            let open = self
                .graph
                .all_edges()
                .map(|edge| self.owners[edge.from] != other)
                .collect();
            let kept = self
                .graph
                .end_components(open, |node| self.owners[node] == Owner::Chance, meter)?
                .kept;
            stalls
                .iter_mut()
                .zip(kept)
                .for_each(|(stall, kept)| *stall |= kept);
        }
        Ok(stalls)
    }

    /// The same nodes and edges, with each option that is not `exempt` led through a new node that may draw.
    fn discounted(&self, exempt: &[bool]) -> Self {
        let (mut graph, mut onward) = (Graph::default(), Vec::new());
        for node in 0..self.graph.len() {
            for at in self.graph.span(node) {
                let mut edge = self.graph.edges[at];
                if self.owners[node] != Owner::Chance && edge.to < EXIT && !exempt[at] {
                    onward.push(edge);
                    edge.to = (self.graph.len() + onward.len() - 1) as u32;
                }
                graph.edges.push(edge);
            }
            graph.close_node();
        }
        let draw = Number::Exact(RBig::from_parts(1.into(), DRAW_ONE_IN.into()));
        let draw = N::from_number(&draw).map_or_else(N::zero, |draw| draw.value);
        let (mut owners, mut chances, mut gains) = (
            self.owners.clone(),
            self.chances.clone(),
            self.gains.clone(),
        );
        for edge in onward {
            graph.edges.extend([edge, Edge { to: EXIT, label: 0 }]);
            graph.close_node();
            owners.push(Owner::Chance);
            chances.extend([N::whole(1).minus(&draw), draw.clone()]);
            gains.extend([N::zero(), N::zero()]);
        }
        Self {
            graph,
            owners,
            chances,
            gains,
            ..Self::empty()
        }
    }
}
