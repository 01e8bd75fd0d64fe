//! Pushing probability forward through a chain without choices, exactly, one component at a time.

use rustc_hash::FxHashMap;

use super::elimination::{Elimination, Link, Row};
use super::graph::{Components, Edge, Graph};
use crate::prob::Field;
use crate::support::error::{Error, Result};
use crate::support::watch::Meter;

/// A chain whose cycles are solved, ready for any probability to be put into it.
pub struct ExpectedVisits<'a, N> {
    graph: &'a Graph,
    components: &'a Components,
    /// By label.
    chances: &'a [N],
    /// By component, for those that are cycles.
    cycles: FxHashMap<usize, Elimination<N>>,
}

impl<'a, N: Field> ExpectedVisits<'a, N> {
    pub fn new(
        graph: &'a Graph,
        components: &'a Components,
        chances: &'a [N],
        meter: &mut Meter,
    ) -> Result<Self> {
        let mut cycles = FxHashMap::default();
        for (number, members) in components.iter().enumerate() {
            if !graph.is_cycle(members) {
                continue;
            }
            let places: FxHashMap<u32, u32> = members.iter().copied().zip(0..).collect();
            let row_of = |&node: &u32| row(graph.from(node as usize), &places, chances);
            let factors = Elimination::new(members.iter().map(row_of).collect(), meter)?;
            let too_dense = || Error::too_large("a cycle is too dense to solve exactly");
            cycles.insert(number, factors.ok_or_else(too_dense)?);
        }
        Ok(Self {
            graph,
            components,
            chances,
            cycles,
        })
    }

    /// Turns what enters at each node into the mean number of visits to it. The exits come after the nodes, and get
    /// what leaves by them.
    pub fn visits(&self, entering: &mut [N], meter: &mut Meter) -> Result<()> {
        for (number, members) in self.components.iter().enumerate().rev() {
            if let Some(factors) = self.cycles.get(&number) {
                let entering_at = |&node: &u32| entering[node as usize].clone();
                let mut visits: Vec<N> = members.iter().map(entering_at).collect();
                factors.visits(&mut visits);
                meter.spend(3 * factors.size * visits[0].cost())?;
                for (&node, visits) in members.iter().zip(visits) {
                    entering[node as usize] = visits;
                }
            }
            for &node in members {
                self.pass_on(node as usize, entering, meter)?;
            }
        }
        Ok(())
    }

    /// Sends a node's visits along those of its edges that leave its component.
    fn pass_on(&self, node: usize, visits: &mut [N], meter: &mut Meter) -> Result<()> {
        let leaving = visits[node].clone();
        for &edge in self.graph.from(node) {
            if !self.components.holds_both(node, edge) {
                let to = self.graph.place_after(edge);
                visits[to].add_product(&leaving, &self.chances[edge.label as usize]);
                meter.spend(4 * visits[to].cost())?;
            }
        }
        Ok(())
    }

    /// Multiplies by the determinant of the whole chain's equations.
    pub fn times_determinant(&self, number: &N) -> N {
        let divide = |number: N, factors: &Elimination<N>| factors.over_determinant(number);
        number.over(&self.cycles.values().fold(N::whole(1), divide))
    }
}

fn row<N: Field>(edges: &[Edge], places: &FxHashMap<u32, u32>, chances: &[N]) -> Row<N> {
    let mut row = Row {
        links: Vec::new(),
        exit_chance: N::zero(),
    };
    for edge in edges {
        let chance = &chances[edge.label as usize];
        match places.get(&edge.to) {
            Some(&node) => row.links.push(Link {
                node,
                chance: chance.clone(),
            }),
            None => row.exit_chance = row.exit_chance.plus(chance),
        }
    }
    row
}
