//! The solver on seeded random graphs, against plain methods that share nothing with it.

mod arithmetic;
mod fractions;
mod modular;
mod puzzle;
mod route;
mod shapes;
mod stalling;
mod totals;
mod worths;

use dashu_ratio::RBig;
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::graph::{Edge, Graph};
use crate::prob::Number;
use crate::support::watch::{Meter, Watch};

pub(super) fn meter() -> Meter {
    Meter::new("Solving", 1 << 31, &Watch::new())
}

struct Luck(Xoshiro256PlusPlus);

impl Luck {
    fn cases(count: u64) -> impl Iterator<Item = Self> {
        (0..count).map(|seed| Self(Xoshiro256PlusPlus::seed_from_u64(seed)))
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    fn from(&mut self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1) as usize) as i64
    }
}

fn fraction(above: i64, below: i64) -> RBig {
    RBig::from(above) / RBig::from(below)
}

fn float(fraction: &RBig) -> f64 {
    fraction.to_f64().value()
}

fn exactly(float: f64) -> RBig {
    RBig::try_from(float).unwrap()
}

/// Checks that the number's bound covers the truth, and returns its real error.
#[track_caller]
fn covers(number: &Number, truth: &RBig) -> f64 {
    let value = if let Number::Exact(fraction) = number {
        fraction.clone()
    } else {
        exactly(number.value())
    };
    let off = float(&(value - truth)).abs();
    assert!(off <= number.error(), "{number:?} is {off:e} from {truth}");
    off
}

/// Each edge's label is its index.
pub(super) fn graph(targets: impl IntoIterator<Item = Vec<u32>>) -> Graph {
    let mut graph = Graph::default();
    for targets in targets {
        targets.into_iter().for_each(|to| {
            graph.edges.push(Edge {
                to,
                label: graph.edges.len() as u32,
            })
        });
        graph.close_node();
    }
    graph
}

/// Solves x = links × x + gains by Gauss and Jordan's method. `None` if some node cannot leave.
fn by_gauss(links: &[Vec<(usize, RBig)>], gains: &[RBig]) -> Option<Vec<RBig>> {
    let nodes = gains.len();
    let mut rows = vec![vec![RBig::ZERO; nodes + 1]; nodes];
    for (node, row) in rows.iter_mut().enumerate() {
        (row[node], row[nodes]) = (RBig::ONE, gains[node].clone());
        links[node]
            .iter()
            .for_each(|(to, chance)| row[*to] -= chance);
    }
    for column in 0..nodes {
        let found = (column..nodes).find(|&row| !rows[row][column].is_zero())?;
        rows.swap(column, found);
        let pivot: Vec<RBig> = rows[column]
            .iter()
            .map(|cell| cell / &rows[column][column])
            .collect();
        for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
            let times = row[column].clone();
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(cell, pivot)| *cell -= pivot * &times);
        }
        rows[column] = pivot;
    }
    Some(rows.into_iter().map(|row| row[nodes].clone()).collect())
}
