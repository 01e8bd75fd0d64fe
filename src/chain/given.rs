//! Conditioning a chain on no `given` failing, by Doob's h-transform.
//!
//! Let h be a node's chance that the game will count. Each edge's chance is multiplied by h at its end and divided by h
//! at its start. The result is an ordinary chain, whose games are those that count, in their true proportions.

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::explored::Explored;
use super::transitions::{Chain, Effect, LEFT_OUT, NodeKind, Transition};
use crate::prob::{Bounded, Chance, Field, Fraction};
use crate::rules::faults::show_state;
use crate::solve::graph::{EXIT, Edge, Graph};
use crate::solve::values::Solver;
use crate::support::error::{Error, Result};
use crate::support::interner::Interner;
use crate::support::limits::Budget;
use crate::support::watch::{Meter, Watch};

/// There is no way round these fractions, so they get this many times the usual budget.
const PATIENCE: u64 = 10;

impl Explored {
    pub(super) fn condition(&mut self, budget: &Budget, watch: &Watch) -> Result<()> {
        let meter = &mut Meter::new("Allowing for `given`", PATIENCE * budget.fractions, watch);
        let counts = self.chances_of_counting(meter)?;
        if counts[0].is_zero() {
            return Err(Error::rules("`given` leaves out every game")
                .with_help("its conditions can never all hold"));
        }
        self.check_that_choices_leave_it_alone(&counts)?;
        self.chain = self.chain.weighted_by(&counts);
        self.components = self.chain.graph.components();
        self.given = counts.into_iter().next();
        Ok(())
    }

    /// By node. The truncation is taken to count, so that a bound on reaching it still holds.
    fn chances_of_counting(&self, meter: &mut Meter) -> Result<Vec<RBig>> {
        let Chain {
            graph,
            kinds,
            transitions,
        } = &self.chain;
        let mut is_at_risk = vec![false; graph.len()];
        for component in self.components.iter() {
            let mut edges = component.iter().flat_map(|&node| graph.from(node as usize));
            let risk = edges.any(|edge| {
                edge.node()
                    .map_or(edge.exit() == Some(LEFT_OUT), |to| is_at_risk[to])
            });
            component
                .iter()
                .for_each(|&node| is_at_risk[node as usize] = risk);
        }
        // Most of a game may come after its last `given`, and need not be solved.
        let (mut risky, certain) = (Graph::default(), transitions.len() as u32);
        for (node, &is_at_risk) in is_at_risk.iter().enumerate() {
            match is_at_risk {
                true => risky.edges.extend(graph.from(node)),
                false => risky.edges.push(Edge {
                    to: EXIT,
                    label: certain,
                }),
            }
            risky.close_node();
        }
        let chances = transitions
            .iter()
            .map(|transition| Fraction::from(&transition.chance.fraction()));
        let chances: Vec<_> = chances
            .chain([Fraction::whole(1)])
            .map(|value| Bounded { value, error: 0.0 })
            .collect();
        let gain = |edge: Edge| match edge.exit() {
            Some(exit) if exit != LEFT_OUT => chances[edge.label as usize].clone(),
            _ => Bounded::zero(),
        };
        let chooses: Vec<bool> = kinds.iter().map(|&kind| kind == NodeKind::Choice).collect();
        let components = risky.components();
        let mut solver = Solver::new(&risky, &components, chances.clone());
        solver.chooses = &chooses;
        Ok(solver
            .solve(&gain, meter)?
            .of
            .iter()
            .map(RBig::from)
            .collect())
    }

    /// A player who could have a game left out would do best to be rid of the bad ones, which nobody means to ask.
    fn check_that_choices_leave_it_alone(&self, counts: &[RBig]) -> Result<()> {
        let matters = |&node: &usize| {
            self.chain.kinds[node] == NodeKind::Choice
                && self
                    .chain
                    .graph
                    .from(node)
                    .iter()
                    .any(|&edge| beyond(edge, counts) != counts[node])
        };
        let Some(node) = (0..counts.len()).find(matters) else {
            return Ok(());
        };
        Err(Error::rules(
            "a choice changes the chance that `given` holds, so best play has no clear meaning",
        )
        .with_note(format!(
            "in the state {}",
            show_state(&self.describe_node(node))
        ))
        .with_help("call `given` before the choice, or write the choice into the rules"))
    }
}

fn beyond(edge: Edge, counts: &[RBig]) -> RBig {
    edge.node().map_or_else(
        || u8::from(edge.exit() != Some(LEFT_OUT)).into(),
        |to| counts[to].clone(),
    )
}

impl Chain {
    fn weighted_by(&self, counts: &[RBig]) -> Self {
        let (mut graph, mut transitions) = (Graph::default(), Interner::default());
        let counting_exit = |node: usize| {
            let mut edges = self.graph.from(node).iter();
            edges.find(|edge| edge.exit().is_some_and(|exit| exit != LEFT_OUT))
        };
        let some_exit = (0..counts.len())
            .find_map(counting_exit)
            .expect("some game counts")
            .to;
        for (node, own) in counts.iter().enumerate() {
            for &edge in self.graph.from(node) {
                let Transition { chance, effect } = self.along(edge);
                let (to, chance, effect) = match beyond(edge, counts) {
                    // A node that no game now comes to keeps its number and its options, and does nothing.
                    _ if own.is_zero() => (some_exit, chance.clone(), Effect::default()),
                    next if next.is_zero() => continue,
                    next => {
                        let (ways, all) = (chance.fraction() * next / own).into_parts();
                        (
                            edge.to,
                            Chance {
                                ways: ways.unsigned_abs(),
                                all,
                            },
                            *effect,
                        )
                    }
                };
                let label = transitions.number(Transition { chance, effect });
                graph.edges.push(Edge { to, label });
            }
            graph.close_node();
        }
        Self {
            graph,
            kinds: self.kinds.clone(),
            transitions: transitions.items,
        }
    }
}
