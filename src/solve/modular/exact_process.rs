//! A process whose rewards are all fractions, with what is asked of it.

use dashu_ratio::RBig;

use crate::prob::Number;
use crate::solve::graph::{Components, Graph};
use crate::solve::process::{Reward, RewardProcess, WantedFigures};

pub struct ExactProcess<'a> {
    pub(super) graph: &'a Graph,
    pub(super) components: &'a Components,
    pub(super) wanted: WantedFigures<'a>,
    /// The parts of the rewards, by label. The last two are empty unless the moments are wanted.
    pub(super) chances: Vec<&'a RBig>,
    pub(super) firsts: Vec<&'a RBig>,
    pub(super) seconds: Vec<&'a RBig>,
}

impl<'a> ExactProcess<'a> {
    /// `None` if some part of a reward that is needed is not exact.
    pub fn new(process: &'a RewardProcess, wanted: WantedFigures<'a>) -> Option<Self> {
        let column = |part: fn(&Reward) -> &Number, is_needed: bool| -> Option<Vec<&RBig>> {
            let rewards = (if is_needed { &process.rewards[..] } else { &[] }).iter();
            rewards.map(|reward| part(reward).exact()).collect()
        };
        Some(Self {
            graph: &process.graph,
            components: &process.components,
            wanted,
            chances: column(|reward| &reward.chance, true)?,
            firsts: column(|reward| &reward.first, wanted.moments)?,
            seconds: column(|reward| &reward.second, wanted.moments)?,
        })
    }

    /// What edges add on average, and then its mean square.
    pub(super) fn amounts(&self) -> impl Iterator<Item = &RBig> {
        self.firsts.iter().chain(&self.seconds).copied()
    }

    pub(super) fn nodes_in_cycles(&self) -> usize {
        let cycles = self
            .components
            .iter()
            .filter(|members| self.graph.is_cycle(members));
        cycles.map(<[u32]>::len).sum()
    }

    /// The most nodes that are in no cycle on any one path from the start.
    pub(super) fn depth(&self) -> usize {
        let Self {
            graph, components, ..
        } = self;
        let mut depths: Vec<usize> = Vec::new();
        for members in components.iter() {
            let edges = members.iter().flat_map(|&node| graph.from(node as usize));
            let beyond = edges.filter_map(|edge| depths.get(components.of[edge.node()?] as usize));
            depths.push(beyond.max().unwrap_or(&0) + usize::from(!graph.is_cycle(members)));
        }
        depths[components.of[0] as usize]
    }
}
