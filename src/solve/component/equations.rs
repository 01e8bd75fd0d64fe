//! A component's equations: a chance node is worth the mean of its edges, and a choice the best of them.

use std::ops::Range;

use crate::prob::Scalar;
use crate::solve::elimination::{Elimination, Link, Row};
use crate::solve::graph::{Graph, Policy};

/// Who decides which edge a node takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Chance,
    /// The player who wants a high value.
    Maximiser,
    Minimiser,
}

pub struct ComponentEquations<N> {
    /// A chance node has at most one exit, which stands for all of them.
    pub graph: Graph,
    pub owners: Vec<Owner>,
    /// By edge.
    pub chances: Vec<N>,
    /// By edge, with the value beyond an exit. A chance node's gains are summed, weighted, on its first edge.
    pub gains: Vec<N>,
    /// Bounds on the error in any node's gains, and in its chances.
    pub gain_error: f64,
    pub chance_error: f64,
    /// Kept between solves of a component without choices.
    pub factors: Option<Elimination<N>>,
}

/// What is being solved for. It is usually the game itself, but the error bound also asks how long the game can last.
pub struct Objective<'a, N> {
    /// By edge.
    pub gains: &'a [N],
    /// By edge, the options that may be taken, if not all.
    pub allowed: Option<&'a [bool]>,
    /// Whether both players want a high value.
    pub all_maximise: bool,
}

impl<'a, N> Objective<'a, N> {
    pub fn of_the_game(gains: &'a [N]) -> Self {
        Self {
            gains,
            allowed: None,
            all_maximise: false,
        }
    }
}

/// An option, by the index of its edge, and what it is worth.
pub struct BestOption<N> {
    pub index: usize,
    pub value: N,
}

pub fn largest<N: Scalar>(values: &[N]) -> f64 {
    values.iter().map(N::size).fold(0.0, f64::max)
}

impl<N: Scalar> ComponentEquations<N> {
    pub fn empty() -> Self {
        Self {
            graph: Graph::default(),
            owners: Vec::new(),
            chances: Vec::new(),
            gains: Vec::new(),
            gain_error: 0.0,
            chance_error: 0.0,
            factors: None,
        }
    }

    pub(super) fn has_choices(&self) -> bool {
        self.owners.iter().any(|&owner| owner != Owner::Chance)
    }

    pub(super) fn is_opposed(&self) -> bool {
        self.owners.contains(&Owner::Minimiser) && self.owners.contains(&Owner::Maximiser)
    }

    /// The worth of taking one edge of a choice.
    #[inline]
    pub(super) fn option(&self, gains: &[N], values: &[N], index: usize) -> N {
        match self.graph.edges[index].node() {
            Some(to) => gains[index].plus(&values[to]),
            None => gains[index].clone(),
        }
    }

    #[inline]
    fn mean(&self, gains: &[N], values: &[N], node: usize) -> N {
        let span = self.graph.span(node);
        let edges = self.graph.edges[span.clone()]
            .iter()
            .zip(&self.chances[span.clone()]);
        N::dot(
            gains[span.start].clone(),
            edges.filter_map(|(edge, chance)| Some((chance, &values[edge.node()?]))),
        )
    }

    /// The first of a choice's best allowed options.
    #[inline]
    pub(super) fn best(
        &self,
        objective: &Objective<'_, N>,
        values: &[N],
        node: usize,
    ) -> BestOption<N> {
        let wants_low = self.owners[node] == Owner::Minimiser && !objective.all_maximise;
        let is_better = |a: &N, b: &N| if wants_low { a < b } else { a > b };
        self.graph
            .span(node)
            .filter(|&index| objective.allowed.is_none_or(|allowed| allowed[index]))
            .map(|index| BestOption {
                index,
                value: self.option(objective.gains, values, index),
            })
            .reduce(|best, next| {
                if is_better(&next.value, &best.value) {
                    next
                } else {
                    best
                }
            })
            .unwrap_or_else(|| BestOption {
                index: self.graph.span(node).start,
                value: N::zero(),
            })
    }

    /// What a node's successors imply that it is worth: the right side of its Bellman equation.
    #[inline]
    pub(super) fn implied(&self, objective: &Objective<'_, N>, values: &[N], node: usize) -> N {
        match self.owners[node] {
            Owner::Chance => self.mean(objective.gains, values, node),
            _ => self.best(objective, values, node).value,
        }
    }

    /// The policy that is best if these values are right.
    pub(super) fn greedy(&self, values: &[N]) -> Policy {
        let game = Objective::of_the_game(&self.gains);
        let pick = |node: usize| {
            (self.owners[node] != Owner::Chance)
                .then(|| self.best(&game, values, node).index as u32)
        };
        (0..self.owners.len()).map(pick).collect()
    }

    /// The edges that a node takes under a policy.
    pub(super) fn taken(&self, policy: &Policy, node: usize) -> Range<usize> {
        policy[node].map_or(self.graph.span(node), |index| {
            index as usize..index as usize + 1
        })
    }

    /// A node's linear equation under a policy.
    pub(super) fn row(&self, policy: &Policy, node: usize) -> Row<N> {
        let mut row = Row {
            links: Vec::new(),
            exit_chance: N::zero(),
        };
        for index in self.taken(policy, node) {
            let chance = self.chances[index].clone();
            match self.graph.edges[index].node() {
                Some(to) => row.links.push(Link {
                    node: to as u32,
                    chance,
                }),
                None => row.exit_chance = chance,
            }
        }
        row
    }
}
