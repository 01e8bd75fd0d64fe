//! Solving a chain's equations by taking its nodes out one at a time: Gaussian elimination, on sparse rows.
//!
//! A node's chance of moving on is summed from its edges, never taken from one (Grassmann, Taksar and Heyman).
//! No float is subtracted, so they stay accurate however slowly the chain mixes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::growth::Growth;
use crate::prob::Field;
use crate::support::error::Result;
use crate::support::watch::Meter;

/// An edge, by the node at its other end.
#[derive(Clone)]
pub struct Link<N> {
    pub node: u32,
    pub chance: N,
}

/// A node's edges to other nodes, and its chance of leaving them all.
pub struct Row<N> {
    pub links: Vec<Link<N>>,
    pub exit_chance: N,
}

/// The record of an elimination, which solves the same equations for any gains.
pub struct Elimination<N> {
    pivots: Vec<Pivot<N>>,
    /// How many roundings can have compounded in any result.
    pub roundings: u64,
    /// The edges that a solve passes over.
    pub size: u64,
}

/// A node as it was when it was taken out.
struct Pivot<N> {
    node: usize,
    /// Its chance of going anywhere but back to itself.
    moves_on: Divisor<N>,
    /// Edges to and from the nodes that were still there. Those out are divided by `moves_on`.
    onward: Vec<Link<N>>,
    inward: Vec<Link<N>>,
}

/// A number that is divided by often. Dividing can be slow, so it is done once where that adds no rounding.
enum Divisor<N> {
    Itself(N),
    Reciprocal(N),
}

impl<N: Field> Divisor<N> {
    fn new(number: N) -> Self {
        match N::IS_EXACT {
            true => Self::Reciprocal(N::whole(1).over(&number)),
            false => Self::Itself(number),
        }
    }

    fn cost(&self) -> u64 {
        let (Self::Itself(number) | Self::Reciprocal(number)) = self;
        number.cost()
    }

    fn divide(&self, number: &N) -> N {
        match self {
            Self::Itself(divisor) => number.over(divisor),
            Self::Reciprocal(reciprocal) => number.times(reciprocal),
        }
    }
}

/// Past this many updates or new edges, which is some seconds or some hundreds of megabytes, sweeping is better.
const MAX_UPDATES: u64 = 150_000_000;
const MAX_NEW_EDGES: u64 = 12_000_000;
/// What a pivot costs besides its arithmetic, in multiplications.
const PIVOT_WORK: u64 = 500;
/// In sums and products: what an update is counted as, and an edge that a solve passes over.
const OPERATIONS_AN_UPDATE: u64 = 3;
const OPERATIONS_AN_EDGE: u64 = 2;

impl<N: Field> Elimination<N> {
    /// `None` if the rows fill in too densely. Every node must be able to reach an exit.
    pub fn new(rows: Vec<Row<N>>, meter: &mut Meter) -> Result<Option<Self>> {
        let nodes = rows.len();
        let mut left = Remaining::new(rows);
        let first_size = (nodes + left.onward.iter().map(FxHashMap::len).sum::<usize>()) as u64;
        let mut queue = Queue::new(
            (0..nodes)
                .map(|node| left.updates_to_remove(node))
                .collect(),
        );
        let mut this = Self {
            pivots: Vec::with_capacity(nodes),
            roundings: 0,
            size: 0,
        };
        let (mut updates, mut growth) = (0, Growth::over(nodes));
        while let Some(node) = queue.cheapest(|node| left.updates_to_remove(node)) {
            let cost = left.updates_to_remove(node);
            updates += cost;
            // What is left is at least about this dense, so a hopeless case shows early.
            let still_to_come = cost.saturating_mul((nodes - this.pivots.len()) as u64) / 4;
            if updates + still_to_come > MAX_UPDATES || left.new_edges > MAX_NEW_EDGES {
                return Ok(None);
            }
            let pivot = left.remove(node, meter)?;
            if N::IS_EXACT {
                // A solve follows, and its numbers are as long as the last pivot's.
                growth.note(pivot.moves_on.cost());
                let operations = OPERATIONS_AN_UPDATE * still_to_come
                    + OPERATIONS_AN_EDGE * (first_size + left.new_edges);
                meter.expect_by_trend(operations.saturating_mul(growth.last_cost()))?;
            }
            for neighbour in pivot
                .onward
                .iter()
                .chain(&pivot.inward)
                .map(|link| link.node as usize)
            {
                queue.lower(neighbour, left.updates_to_remove(neighbour));
            }
            // Each row that it changes is rounded in the sum for `moves_on`, a division, a product and a sum. A
            // solution is a ratio of two polynomials with one factor from each row, so each rounding counts twice.
            this.roundings += 2 * (pivot.inward.len() as u64 + 1) * (pivot.onward.len() as u64 + 4);
            this.size += (1 + pivot.onward.len() + pivot.inward.len()) as u64;
            this.pivots.push(pivot);
        }
        Ok(Some(this))
    }

    /// Turns what each node gains on a visit into what is gained in all, starting from it.
    pub fn totals(&self, gains: &mut [N], meter: &mut Meter) -> Result<()> {
        for pivot in &self.pivots {
            let gain = pivot.moves_on.divide(&gains[pivot.node]);
            scatter(&gain, &pivot.inward, gains);
            gains[pivot.node] = gain;
        }
        let mut work = 0;
        for pivot in self.pivots.iter().rev() {
            gains[pivot.node] = gather(pivot.node, &pivot.onward, gains);
            // It is charged by its longest total, so the first long one shows that it cannot be afforded.
            work = work.max(OPERATIONS_AN_EDGE * self.size * gains[pivot.node].cost());
            meter.expect(work)?;
        }
        meter.spend(work)
    }

    /// Turns the chance of entering at each node into the mean number of visits to it.
    pub fn visits(&self, chances: &mut [N]) {
        for pivot in &self.pivots {
            scatter(&chances[pivot.node].clone(), &pivot.onward, chances);
        }
        for pivot in self.pivots.iter().rev() {
            chances[pivot.node] =
                pivot
                    .moves_on
                    .divide(&gather(pivot.node, &pivot.inward, chances));
        }
    }

    /// Divides by the determinant of the equations, which is the product of the chances of moving on.
    pub fn over_determinant(&self, number: N) -> N {
        let divide = |number: N, pivot: &Pivot<N>| pivot.moves_on.divide(&number);
        self.pivots.iter().fold(number, divide)
    }
}

fn scatter<N: Field>(amount: &N, links: &[Link<N>], over: &mut [N]) {
    for Link { node, chance } in links {
        over[*node as usize].add_product(chance, amount);
    }
}

fn gather<N: Field>(node: usize, links: &[Link<N>], from: &[N]) -> N {
    N::dot(
        from[node].clone(),
        links
            .iter()
            .map(|link| (&link.chance, &from[link.node as usize])),
    )
}

/// The chain among the nodes that are still there, without edges from a node to itself.
struct Remaining<N> {
    onward: Vec<FxHashMap<u32, N>>,
    inward: Vec<FxHashSet<u32>>,
    exit_chances: Vec<N>,
    new_edges: u64,
}

impl<N: Field> Remaining<N> {
    fn new(rows: Vec<Row<N>>) -> Self {
        let mut this = Self {
            onward: vec![FxHashMap::default(); rows.len()],
            inward: vec![FxHashSet::default(); rows.len()],
            exit_chances: Vec::with_capacity(rows.len()),
            new_edges: 0,
        };
        for (from, row) in (0..).zip(rows) {
            for link in row.links.into_iter().filter(|link| link.node != from) {
                this.add_edge(from, link.node, link.chance);
            }
            this.exit_chances.push(row.exit_chance);
        }
        Self {
            new_edges: 0,
            ..this
        }
    }

    #[inline]
    fn add_edge(&mut self, from: u32, to: u32, chance: N) {
        self.onward[from as usize]
            .entry(to)
            .and_modify(|sum| *sum = sum.plus(&chance))
            .or_insert_with(|| {
                self.inward[to as usize].insert(from);
                self.new_edges += 1;
                chance
            });
    }

    fn updates_to_remove(&self, node: usize) -> u64 {
        self.onward[node].len() as u64 * self.inward[node].len() as u64
    }

    /// Replaces each path through the node by an edge. Neighbours are taken in order, so that rounding repeats.
    fn remove(&mut self, node: usize, meter: &mut Meter) -> Result<Pivot<N>> {
        let updates = self.updates_to_remove(node);
        let onward = std::mem::take(&mut self.onward[node]).into_iter();
        let mut onward: Vec<Link<N>> = onward.map(|(node, chance)| Link { node, chance }).collect();
        onward.sort_unstable_by_key(|link| link.node);
        let moves_on = onward
            .iter()
            .fold(self.exit_chances[node].clone(), |sum, link| {
                sum.plus(&link.chance)
            });
        let update_work = OPERATIONS_AN_UPDATE * moves_on.cost();
        meter.spend(PIVOT_WORK + update_work * (updates + onward.len() as u64 + 1))?;
        let moves_on = Divisor::new(moves_on);
        for link in &mut onward {
            link.chance = moves_on.divide(&link.chance);
            self.inward[link.node as usize].remove(&(node as u32));
        }
        // Exact numbers lose nothing by subtracting, and it spares fractions the reducing of a long quotient.
        let exit_chance = match &onward[..] {
            [only] if N::IS_EXACT => N::whole(1).minus(&only.chance),
            _ => moves_on.divide(&self.exit_chances[node]),
        };

        let mut sources: Vec<u32> = std::mem::take(&mut self.inward[node]).into_iter().collect();
        sources.sort_unstable();
        let mut inward = Vec::with_capacity(sources.len());
        for from in sources {
            let Some(chance) = self.onward[from as usize].remove(&(node as u32)) else {
                continue;
            };
            // A row that has been through many pivots can hold far longer fractions than this one.
            meter.spend(chance.cost().saturating_sub(update_work) * onward.len() as u64)?;
            for link in onward.iter().filter(|link| link.node != from) {
                self.add_edge(from, link.node, chance.times(&link.chance));
            }
            self.exit_chances[from as usize].add_product(&chance, &exit_chance);
            inward.push(Link { node: from, chance });
        }
        Ok(Pivot {
            node,
            moves_on,
            onward,
            inward,
        })
    }
}

/// Gives the node whose removal takes the fewest updates (Markowitz's rule), which keeps the rows sparse.
///
/// A node is queued afresh when its cost falls, but when it rises only once its turn has come.
struct Queue {
    heap: BinaryHeap<Reverse<(u64, usize)>>,
    /// By node, the cost of its entry that counts, or `None` once it has been given out.
    queued_at: Vec<Option<u64>>,
}

impl Queue {
    fn new(costs: Vec<u64>) -> Self {
        let heap = costs
            .iter()
            .enumerate()
            .map(|(node, &cost)| Reverse((cost, node)))
            .collect();
        Self {
            heap,
            queued_at: costs.into_iter().map(Some).collect(),
        }
    }

    fn cheapest(&mut self, cost_now: impl Fn(usize) -> u64) -> Option<usize> {
        loop {
            let Reverse((cost, node)) = self.heap.pop()?;
            if self.queued_at[node] != Some(cost) {
                continue;
            }
            if cost_now(node) <= cost {
                self.queued_at[node] = None;
                return Some(node);
            }
            self.push(node, cost_now(node));
        }
    }

    fn lower(&mut self, node: usize, cost: u64) {
        if self.queued_at[node].is_some_and(|queued| cost < queued) {
            self.push(node, cost);
        }
    }

    fn push(&mut self, node: usize, cost: u64) {
        self.queued_at[node] = Some(cost);
        self.heap.push(Reverse((cost, node)));
    }
}
