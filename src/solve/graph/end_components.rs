//! End components: sets of nodes in which play can stay for ever, with the right choices.
//!
//! The usual method finds them by cutting every edge that leaves its strongly connected component, and repeating.

use super::adjacency::{EdgeAt, Graph};
use super::components::Components;
use crate::support::error::Result;
use crate::support::watch::Meter;

pub struct EndComponents {
    /// By edge, whether it can be taken for ever.
    pub kept: Vec<bool>,
    /// The components of those edges. A node with none of them is alone in its own.
    pub components: Components,
}

/// One round costs about this many multiplications an edge.
const ROUND_WORK: u64 = 100;
/// A pocket is looked for only among this many nodes, of this many edges each, so that looking stays cheap.
const POCKET_NODES: usize = 16;
const POCKET_EDGES: usize = 64;

impl Graph {
    /// Only the `kept` edges may be used. A chance node, which `needs_all` its edges, stays only if all of them do.
    pub fn end_components(
        &self,
        mut kept: Vec<bool>,
        needs_all: impl Fn(usize) -> bool,
        meter: &mut Meter,
    ) -> Result<EndComponents> {
        let predecessors = self.predecessors().of_node;
        loop {
            meter.spend(ROUND_WORK * kept.len() as u64)?;
            let components = self.keeping(&kept).components();
            let leaves = |edge: &EdgeAt| {
                kept[edge.index] && !components.holds_both(edge.from, self.edges[edge.index])
            };
            let mut truncations: Vec<EdgeAt> = self.all_edges().filter(leaves).collect();
            if truncations.is_empty() {
                return Ok(EndComponents { kept, components });
            }
            while let Some(EdgeAt { from, index }) = truncations.pop() {
                if !kept[index] {
                    continue;
                }
                kept[if needs_all(from) {
                    self.span(from)
                } else {
                    index..index + 1
                }]
                .fill(false);
                // An edge into a pocket can never come back. Without this, a long chain would lose one node a round.
                if let Some(pocket) = self.pocket_from(from, &kept) {
                    let inward = pocket.iter().flat_map(|&node| &predecessors[node]);
                    truncations.extend(
                        inward.filter(|edge| kept[edge.index] && !pocket.contains(&edge.from)),
                    );
                }
            }
        }
    }

    /// All the nodes that the kept edges reach from `start`, if they are few.
    fn pocket_from(&self, start: usize, kept: &[bool]) -> Option<Vec<usize>> {
        let (mut pocket, mut looked_at) = (vec![start], 0);
        while let Some(&node) = pocket.get(looked_at) {
            if pocket.len() >= POCKET_NODES || self.span(node).len() > POCKET_EDGES {
                return None;
            }
            for to in self
                .span(node)
                .filter(|&at| kept[at])
                .filter_map(|at| self.edges[at].node())
            {
                if !pocket.contains(&to) {
                    pocket.push(to);
                }
            }
            looked_at += 1;
        }
        Some(pocket)
    }
}
