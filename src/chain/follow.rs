//! A chain with its choices made.

use rustc_hash::FxHashMap;

use super::{Chain, Effect, Kind, Move, exit_for};
use crate::error::{Error, Result};
use crate::numbered::Numbered;
use crate::rules::Ending;
use crate::solve::graph::{Edge, Graph};

impl Chain {
    /// The chain that results when each choice takes its picked edge. Endings become the first player's.
    pub fn follow(&self, picks: &[Option<u32>]) -> Result<Self> {
        const UNSEEN: u32 = u32::MAX;
        let pick = |node: usize| picks.get(node).copied().flatten().map(|at| at as usize);
        let mut numbers = vec![[UNSEEN; 2]; self.graph.len()];
        let mut order = vec![(0, false)];
        numbers[0][0] = 0;
        let (mut graph, mut kinds, mut moves) = (Graph::new(), Vec::new(), Numbered::default());
        let mut labels: FxHashMap<(u32, Effect), u32> = FxHashMap::default();
        while let Some(&(node, opponent)) = order.get(graph.len()) {
            for at in pick(node).map_or(self.graph.span(node), |at| at..at + 1) {
                let (mut edge, mut effect, mut opponent) = (self.graph.edges[at], Effect::default(), opponent);
                let label = edge.label;
                // A choice that is made is no step at all, so edges go straight through it.
                loop {
                    let more = self.moves[edge.label as usize].effect;
                    effect.points = effect.points.checked_add(more.points).ok_or_else(Error::overflow)?;
                    effect.tally = effect.tally.checked_add(more.tally).ok_or_else(Error::overflow)?;
                    opponent ^= more.passes;
                    let Some(next) = edge.node().and_then(pick) else { break };
                    edge = self.graph.edges[next];
                }
                let to = if let Some(exit) = edge.exit() {
                    exit_for(Ending::ALL[exit].seen_by(opponent))
                } else {
                    let number = &mut numbers[edge.to as usize][usize::from(opponent)];
                    if *number == UNSEEN {
                        *number = order.len() as u32;
                        order.push((edge.to as usize, opponent));
                    }
                    *number
                };
                let step = || Move { chance: self.moves[label as usize].chance.clone(), effect };
                let label = *labels.entry((label, effect)).or_insert_with(|| moves.number(step()));
                graph.edges.push(Edge { to, label });
            }
            graph.close_node();
            kinds.push(if self.kinds[node] == Kind::Total { Kind::Total } else { Kind::Chance });
        }
        Ok(Self { graph, kinds, moves: moves.items })
    }
}
