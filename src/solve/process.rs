//! A Markov reward process: a chain without choices that adds up one quantity as it goes.

use super::graph::{Components, Edge, Graph};
use crate::prob::Number;

/// What an edge does. X is the amount that it adds if it is taken, and otherwise zero.
#[derive(Clone)]
pub struct Reward {
    pub chance: Number,
    /// E X and E X².
    pub first: Number,
    pub second: Number,
    /// Each amount, with the chance of taking the edge and adding it.
    pub amounts: Vec<(i64, f64)>,
}

/// It starts at node 0.
pub struct RewardProcess {
    pub graph: Graph,
    pub components: Components,
    /// By label.
    pub rewards: Vec<Reward>,
    pub exits: usize,
    /// The error in the chances of the amounts at any one node, if they came from another distribution.
    pub rounding: Rounding,
    /// Whether it is one small game over and over, so that any stretch of it is like the rest.
    pub is_uniform: bool,
}

/// How far rounding can have moved the chances of a distribution.
#[derive(Clone, Copy, Default)]
pub struct Rounding {
    /// Each one, as a share of itself.
    pub relative: f64,
    /// All of them together.
    pub total: f64,
}

pub struct Moments {
    /// The chance of each exit that was asked for.
    pub exits: Vec<Number>,
    pub mean: Number,
    pub variance: Number,
}

impl Moments {
    pub fn mean_square(&self) -> Number {
        self.variance.plus(&self.mean.times(&self.mean))
    }
}

/// The figures to find, in this order: the chances of some exits, and perhaps the mean and the variance.
#[derive(Clone, Copy)]
pub struct WantedFigures<'a> {
    pub exits: &'a [usize],
    pub moments: bool,
}

/// With more edges than this, fractions never fit in their budget, so they are not tried.
pub const EDGES_FOR_FRACTIONS: usize = 300_000;

impl RewardProcess {
    pub fn new(graph: Graph, rewards: Vec<Reward>, exits: usize) -> Self {
        Self {
            components: graph.components(),
            graph,
            rewards,
            exits,
            rounding: Rounding::default(),
            is_uniform: false,
        }
    }

    /// The same process, for its moments only, adding one more on leaving by `exit`.
    pub fn with_one_more_at(&self, exit: usize) -> Self {
        let raised = |reward: &Reward, by: i64| {
            let (chance, by) = (reward.chance.clone(), Number::whole(by));
            let first = reward.first.plus(&chance.times(&by));
            let second = reward.second.plus(&first.plus(&reward.first).times(&by));
            Reward {
                chance,
                first,
                second,
                amounts: Vec::new(),
            }
        };
        let raised_by = |by: i64| self.rewards.iter().map(move |reward| raised(reward, by));
        let mut graph = self.graph.clone();
        for edge in graph
            .edges
            .iter_mut()
            .filter(|edge| edge.exit() == Some(exit))
        {
            edge.label += self.rewards.len() as u32;
        }
        Self::new(graph, raised_by(0).chain(raised_by(1)).collect(), 0)
    }

    pub fn reaches(&self, exit: usize) -> bool {
        let is_possible = |edge: &Edge| !self.rewards[edge.label as usize].chance.is_zero();
        self.graph
            .edges
            .iter()
            .any(|edge| edge.exit() == Some(exit) && is_possible(edge))
    }
}
