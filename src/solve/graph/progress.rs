//! Whether a policy gets out of the graph, and mending one that does not.

use std::collections::VecDeque;

use super::adjacency::{EdgeAt, Graph, Predecessors};

/// By node, the index of the one edge that a choice takes. A chance node has none, and takes them all.
pub type Policy = Vec<Option<u32>>;

impl Graph {
    /// Which nodes cannot reach an exit under the policy.
    pub fn trapped(&self, policy: &Policy) -> Vec<bool> {
        self.free_trapped(&mut policy.clone(), |_| false)
    }

    /// Switches each trapped choice to the first edge that frees it, of those that `may_switch` allows. Returns which
    /// nodes are still trapped.
    ///
    /// It searches back from the exits, and changes a choice only once all that work as they are have been followed.
    pub fn free_trapped(
        &self,
        policy: &mut [Option<u32>],
        may_switch: impl Fn(EdgeAt) -> bool,
    ) -> Vec<bool> {
        let Predecessors {
            of_node: mut into,
            of_exits: mut ways_out,
        } = self.predecessors();
        let mut trapped = vec![true; self.len()];
        let mut could_switch = VecDeque::new();
        loop {
            let freed = if let Some(edge) = ways_out.pop() {
                if policy[edge.from].is_some_and(|pick| pick as usize != edge.index) {
                    if may_switch(edge) {
                        could_switch.push_back(edge.from);
                    }
                    continue;
                }
                edge.from
            } else if let Some(from) = could_switch.pop_front() {
                if trapped[from] {
                    let leads_out =
                        |index: usize| self.edges[index].node().is_none_or(|to| !trapped[to]);
                    let frees =
                        |&index: &usize| may_switch(EdgeAt { from, index }) && leads_out(index);
                    policy[from] = self.span(from).find(frees).map(|index| index as u32);
                }
                from
            } else {
                return trapped;
            };
            trapped[freed] = false;
            ways_out.append(&mut into[freed]);
        }
    }
}
