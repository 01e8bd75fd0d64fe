//! The exact chance of each ending with each total, where there are few enough totals to make each a state.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::processes::Amount;
use super::transitions::{Chain, Effect};
use crate::prob::{Field, Fraction, Semiring};
use crate::rules::Ending;
use crate::solve::expected_visits::ExpectedVisits;
use crate::solve::graph::{EXIT, Edge, Graph};
use crate::support::error::{Result, if_affordable};
use crate::support::interner::Interner;
use crate::support::limits::Budget;
use crate::support::watch::{Meter, Watch};

pub type Joint = BTreeMap<(Ending, i64), RBig>;

/// An edge costs at least about this much of the budget for fractions, so more edges than that allows are not laid out.
const WORK_AN_EDGE: u64 = 10_000;

/// The chain with the total so far as part of each node. It keeps the chain's labels.
struct WithTotals {
    graph: Graph,
    /// By exit.
    ends: Vec<(Ending, i64)>,
}

impl Chain {
    /// `None` unless it is cheap, and has at most `most_ends` pairs of ending and total. With a `cap`, which needs
    /// amounts that are never negative, all higher totals count as that one.
    pub fn joint(
        &self,
        amount: impl Fn(Effect) -> i64,
        cap: Option<i64>,
        most_ends: usize,
        budget: &Budget,
        watch: &Watch,
    ) -> Result<Option<Joint>> {
        let laid_out = self.with_totals(&amount, cap, budget.fractions / WORK_AN_EDGE);
        let Some(WithTotals { graph, ends }) = laid_out.filter(|it| it.ends.len() <= most_ends)
        else {
            return Ok(None);
        };
        // This is never the whole answer, so it gets only part of the budget.
        let meter = &mut Meter::new("Solving in fractions", budget.fractions / 4, watch);
        let chances = if_affordable(self.exit_chances(&graph, ends.len(), meter))?;
        Ok(chances.map(|chances| ends.into_iter().zip(chances).collect()))
    }

    fn with_totals(
        &self,
        amount: Amount<'_>,
        cap: Option<i64>,
        most_edges: u64,
    ) -> Option<WithTotals> {
        let (mut graph, mut nodes, mut ends) =
            (Graph::default(), Interner::default(), Interner::default());
        nodes.number((0, 0i64));
        while let Some(&(node, total)) = nodes.items.get(graph.len()) {
            for &edge in self.graph.from(node) {
                let total = total
                    .checked_add(amount(self.along(edge).effect))?
                    .min(cap.unwrap_or(i64::MAX));
                let to = match edge.exit() {
                    Some(exit) => EXIT + ends.number((*Ending::ALL.get(exit)?, total)),
                    None => nodes.number((edge.to as usize, total)),
                };
                graph.edges.push(Edge {
                    to,
                    label: edge.label,
                });
            }
            graph.close_node();
            if graph.edges.len() as u64 > most_edges {
                return None;
            }
        }
        Some(WithTotals {
            graph,
            ends: ends.items,
        })
    }

    fn exit_chances(&self, graph: &Graph, exits: usize, meter: &mut Meter) -> Result<Vec<RBig>> {
        let labels = graph.edges.iter().map(|edge| edge.label as usize + 1).max();
        let mut chances = vec![Fraction::zero(); labels.unwrap_or(0)];
        for &edge in &graph.edges {
            let chance = &mut chances[edge.label as usize];
            if chance.is_zero() {
                *chance = Fraction::from(&self.along(edge).chance.fraction());
            }
        }
        let mut visits = vec![Fraction::zero(); graph.len() + exits];
        visits[0] = Fraction::whole(1);
        ExpectedVisits::new(graph, &graph.components(), &chances, meter)?
            .visits(&mut visits, meter)?;
        Ok(visits[graph.len()..].iter().map(RBig::from).collect())
    }
}
