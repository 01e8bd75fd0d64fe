//! A directed graph in flat arrays.

use std::ops::Range;

/// An edge whose `to` is at least this leaves the graph, by the exit `to - EXIT`.
pub const EXIT: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: u32,
    /// An index into a table that the graph's owner keeps.
    pub label: u32,
}

impl Edge {
    pub fn exit(self) -> Option<usize> {
        self.to.checked_sub(EXIT).map(|exit| exit as usize)
    }

    #[inline]
    pub fn node(self) -> Option<usize> {
        (self.to < EXIT).then_some(self.to as usize)
    }
}

/// Names an edge by the node that it leaves, and its index among all the graph's edges.
#[derive(Clone, Copy)]
pub struct EdgeAt {
    pub from: usize,
    pub index: usize,
}

/// The graph's edges, turned round.
pub struct Predecessors {
    pub of_node: Vec<Vec<EdgeAt>>,
    pub of_exits: Vec<EdgeAt>,
}

/// Each node's edges lie together, in the order of the nodes.
#[derive(Clone, Debug)]
pub struct Graph {
    first_edge: Vec<u32>,
    pub edges: Vec<Edge>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            first_edge: vec![0],
            edges: Vec::new(),
        }
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.first_edge.len() - 1
    }

    /// Makes a node of the edges pushed since the last one.
    pub fn close_node(&mut self) {
        self.first_edge.push(self.edges.len() as u32);
    }

    /// Keeps only the first nodes.
    pub fn truncate(&mut self, nodes: usize) {
        self.first_edge.truncate(nodes + 1);
        self.edges.truncate(self.first_edge[nodes] as usize);
    }

    /// The indices of a node's edges.
    #[inline]
    pub fn span(&self, node: usize) -> Range<usize> {
        self.first_edge[node] as usize..self.first_edge[node + 1] as usize
    }

    #[inline]
    pub fn from(&self, node: usize) -> &[Edge] {
        &self.edges[self.span(node)]
    }

    /// Where an edge leads, in a list of the nodes and then the exits.
    #[inline]
    pub fn place_after(&self, edge: Edge) -> usize {
        edge.exit()
            .map_or(edge.to as usize, |exit| self.len() + exit)
    }

    /// Whether a component's nodes can be come back to.
    #[inline]
    pub fn is_cycle(&self, component: &[u32]) -> bool {
        match *component {
            [only] => self.from(only as usize).iter().any(|edge| edge.to == only),
            _ => true,
        }
    }

    pub fn all_edges(&self) -> impl Iterator<Item = EdgeAt> {
        (0..self.len()).flat_map(|from| self.span(from).map(move |index| EdgeAt { from, index }))
    }

    /// The same nodes, with only the edges whose indices are `kept`.
    pub fn keeping(&self, kept: &[bool]) -> Self {
        let mut graph = Self::default();
        for node in 0..self.len() {
            graph.edges.extend(
                self.span(node)
                    .filter(|&at| kept[at])
                    .map(|at| self.edges[at]),
            );
            graph.close_node();
        }
        graph
    }

    pub fn predecessors(&self) -> Predecessors {
        let mut found = Predecessors {
            of_node: vec![Vec::new(); self.len()],
            of_exits: Vec::new(),
        };
        for edge in self.all_edges() {
            match self.edges[edge.index].node() {
                Some(to) => found.of_node[to].push(edge),
                None => found.of_exits.push(edge),
            }
        }
        found
    }
}
