//! The whole distribution of a walk's total, by pushing probability forward.
//!
//! Only sums and products of non-negative numbers occur, so even the smallest chance keeps its digits. Whatever is
//! dropped is added up, not found by subtracting from one.

use rustc_hash::FxHashMap;

use super::elimination::{Elimination, Row};
use super::number::{ROUNDING, common_unit};
use super::spread::Spread;
use super::walk::Walk;
use crate::error::{Error, Result};
use crate::limits::Budget;
use crate::watch::{Meter, Watch};

pub struct Distribution {
    /// For each exit, the chance of leaving by it with each total, in units.
    pub by_exit: Vec<Spread>,
    pub unit: i64,
    /// The chance that was dropped.
    pub lost: f64,
    /// Whether values are missing below, and above.
    pub open: [bool; 2],
    /// Rounding can have changed each chance by this fraction of itself, and all together by this much.
    pub relative_error: f64,
    pub total_error: f64,
}

impl Distribution {
    /// All exits together.
    pub fn merged(&self) -> Spread {
        let mut all = Spread::default();
        for spread in &self.by_exit {
            all.add(spread, 0, 1.0);
        }
        all
    }

    /// How far rounding can have moved a sum of these chances.
    pub fn rounding(&self, chance: f64) -> f64 {
        (chance * self.relative_error).min(self.total_error)
    }
}

/// Keeps sums of values clear of overflow.
const REACH: u64 = 1 << 61;
/// Once a component outgrows the cache, laying out each further edge takes as long as this many multiplications.
const LAYING_OUT: u64 = 3_000;
const EDGES_IN_CACHE: u64 = 1_000_000;

struct Flow<'a> {
    walk: &'a Walk,
    /// By label.
    kernels: Vec<Spread>,
    /// What may be dropped at any one place.
    allowance: f64,
    result: Distribution,
    roundings: f64,
    most_cells: u64,
    meter: Meter<'a>,
}

/// The distribution, with no more than `most_lost` left out.
pub fn distribution(walk: &Walk, most_lost: f64, budget: &Budget, watch: &Watch) -> Result<Distribution> {
    let amounts = || walk.strides.iter().flat_map(|stride| &stride.amounts).map(|amount| amount.0.unsigned_abs());
    if amounts().any(|amount| amount > REACH) {
        return Err(too_wide());
    }
    let unit = common_unit(amounts()) as i64;
    let kernel = |amounts: &[(i64, f64)]| amounts.iter().map(|&(amount, chance)| (amount / unit, chance)).collect();
    let by_exit = vec![Spread::default(); walk.exits];
    let mut flow = Flow {
        walk,
        kernels: walk.strides.iter().map(|stride| kernel(&stride.amounts)).collect(),
        allowance: most_lost / (8.0 * walk.graph.len() as f64),
        result: Distribution { by_exit, unit, lost: 0.0, open: [false; 2], relative_error: 0.0, total_error: 0.0 },
        roundings: 0.0,
        most_cells: budget.cells,
        meter: Meter::new("Finding the distribution", budget.floats, watch),
    };
    flow.run()?;
    if flow.result.by_exit.iter().any(|spread| spread.reach().saturating_mul(unit as u64) > i64::MAX as u64) {
        return Err(too_wide());
    }
    Ok(Distribution { relative_error: flow.roundings * ROUNDING, ..flow.result })
}

fn too_wide() -> Error {
    Error::too_large("the distribution spans too many values")
}

impl Flow<'_> {
    fn run(&mut self) -> Result<()> {
        let Walk { graph, parts, .. } = self.walk;
        let mut arriving = vec![Spread::default(); graph.len()];
        arriving[0] = Spread::point(0);
        // How many sums each node's cells can have been through, for the bound on rounding.
        let mut fan_in = vec![8.0; graph.len() + self.walk.exits];
        for edge in &graph.edges {
            let to = edge.exit().map_or(edge.to as usize, |exit| graph.len() + exit);
            fan_in[to] += self.kernels[edge.label as usize].len() as f64;
        }
        let mut cells = arriving[0].len();
        for part in parts.iter().rev() {
            let mut visits: Vec<Spread> =
                part.iter().map(|&node| std::mem::take(&mut arriving[node as usize])).collect();
            cells -= visits.iter().map(Spread::len).sum::<u64>();
            let sums: f64 = part.iter().map(|&node| fan_in[node as usize]).sum();
            let first = part[0] as usize;
            let (levels, roundings) = if graph.from(first).iter().any(|&edge| parts.holds_both(first, edge)) {
                self.circulate(part, &mut visits)?
            } else {
                (1.0, 0.0)
            };
            self.roundings += levels * (sums + roundings);
            for (&node, mut visits) in part.iter().zip(visits) {
                let node = node as usize;
                self.trim(&mut visits);
                self.result.total_error += visits.total() * (fan_in[node] + roundings) * ROUNDING;
                if visits.reach() > REACH {
                    return Err(too_wide());
                }
                for &edge in graph.from(node).iter().filter(|&&edge| !parts.holds_both(node, edge)) {
                    let target = match edge.exit() {
                        Some(exit) => &mut self.result.by_exit[exit],
                        None => &mut arriving[edge.to as usize],
                    };
                    let before = target.len();
                    self.meter.spend(before / 64)?;
                    target.add_sum(&visits, &self.kernels[edge.label as usize], |work| self.meter.spend(work))?;
                    cells = cells + target.len() - before;
                    if cells > self.most_cells {
                        return Err(too_wide());
                    }
                }
            }
        }
        let last_sums: f64 = fan_in[graph.len()..].iter().sum::<f64>() + cells as f64;
        self.roundings += last_sums;
        self.result.total_error += last_sums * ROUNDING;
        Ok(())
    }

    /// Drops the far ends of a wide spread, and chances so small that they would soon underflow.
    fn trim(&mut self, spread: &mut Spread) {
        let most = if spread.len() > 4096 { self.allowance } else { self.allowance.min(1e-300) };
        for (side, dropped) in [spread.trim_low(most), spread.trim_high(most)].into_iter().enumerate() {
            self.result.open[side] |= dropped > 0.0;
            self.result.lost += dropped;
        }
    }

    /// If every cycle of the component adds up to nothing, how much higher each node is than the first.
    fn heights(&self, links: &[Vec<(usize, usize)>]) -> Option<Vec<i64>> {
        let (mut heights, mut open) = (vec![None; links.len()], vec![0]);
        heights[0] = Some(0i64);
        while let Some(node) = open.pop() {
            for &(to, label) in &links[node] {
                for (amount, _) in self.kernels[label].iter() {
                    let height = Some(heights[node]? + amount).filter(|height| height.unsigned_abs() < REACH)?;
                    match heights[to].replace(height) {
                        None => open.push(to),
                        Some(known) if known != height => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        heights.into_iter().collect()
    }

    /// Turns what arrives at a component's nodes into their visits. Returns how many values were passed over, and
    /// the roundings of solving each.
    ///
    /// It sweeps upward through the values, so that one pass does if the total only rises. Then it mirrors
    /// everything and sweeps again, for as long as anything is left.
    fn circulate(&mut self, part: &[u32], spreads: &mut Vec<Spread>) -> Result<(f64, f64)> {
        let mut cycle = self.cycle(part)?;
        let mut waiting = std::mem::replace(spreads, vec![Spread::default(); part.len()]);
        waiting.iter_mut().zip(&cycle.heights).for_each(|(spread, height)| spread.shift(-height));
        let (mut levels, mut mirrored) = (0, false);
        for pass in 1u64.. {
            levels += self.sweep(&cycle, &mut waiting, spreads)?;
            let left: f64 = waiting.iter().map(Spread::total).sum();
            if left <= self.allowance {
                self.result.lost += left;
                break;
            }
            let most = self.allowance / (pass * pass) as f64;
            for spread in &mut waiting {
                self.result.lost += spread.trim_low(most) + spread.trim_high(most);
            }
            let kernels = cycle.moves.iter_mut().flatten().map(|link| &mut link.1);
            waiting.iter_mut().chain(spreads.iter_mut()).chain(kernels).for_each(Spread::mirror);
            self.meter.spend(waiting.iter().chain(spreads.iter()).map(|spread| 4 * spread.len() + 100).sum())?;
            mirrored = !mirrored;
        }
        for (spread, &height) in spreads.iter_mut().zip(&cycle.heights) {
            if mirrored {
                spread.mirror();
            }
            spread.shift(height);
        }
        Ok((levels as f64, cycle.level.map_or(0.0, |level| (level.roundings + 2 * level.size) as f64)))
    }

    fn cycle(&mut self, part: &[u32]) -> Result<Cycle> {
        let Walk { graph, parts, .. } = self.walk;
        // Paid first, so that a component too large to solve is refused before it is laid out.
        let size: u64 = part.iter().map(|&node| graph.from(node as usize).len() as u64).sum();
        self.meter.spend(LAYING_OUT * size.saturating_sub(EDGES_IN_CACHE))?;
        let places: FxHashMap<u32, usize> = part.iter().enumerate().map(|(place, &node)| (node, place)).collect();
        let edges = |node: u32, inside: bool| {
            graph.from(node as usize).iter().filter(move |&&edge| parts.holds_both(node as usize, edge) == inside)
        };
        let link = |&node: &u32| edges(node, true).map(|edge| (places[&edge.to], edge.label as usize)).collect();
        let links: Vec<Vec<(usize, usize)>> = part.iter().map(link).collect();
        let heights = self.heights(&links);
        let (mut rows, mut moves) = (Vec::new(), Vec::new());
        for (&node, links) in part.iter().zip(&links) {
            let leak = edges(node, false).map(|edge| self.kernels[edge.label as usize].total()).sum();
            let (mut row, mut moving) = (Row { links: Vec::new(), leak }, Vec::new());
            for &(to, label) in links {
                let mut kernel = self.kernels[label].clone();
                let flat = if heights.is_some() { std::mem::take(&mut kernel).total() } else { kernel.take(0) };
                row.links.extend((flat > 0.0).then_some((to as u32, flat)));
                row.leak += kernel.total();
                if let (Some(lowest), Some(highest)) = (kernel.iter().next(), kernel.iter().next_back()) {
                    self.result.open[0] |= lowest.0 < 0;
                    self.result.open[1] |= highest.0 > 0;
                    moving.push((to, kernel.iter().collect()));
                }
            }
            rows.push(row);
            moves.push(moving);
        }
        let flat: Vec<Vec<(u32, f64)>> = rows.iter().map(|row| row.links.clone()).collect();
        let level = if flat.iter().all(Vec::is_empty) { None } else { Elimination::new(rows, &mut self.meter)? };
        if level.is_none() {
            // Too dense to solve outright, so edges that add nothing are pushed along like the rest.
            for (moving, links) in moves.iter_mut().zip(flat) {
                moving.extend(links.into_iter().map(|(to, chance)| (to as usize, [(0, chance)].into_iter().collect())));
            }
        }
        Ok(Cycle { heights: heights.unwrap_or_else(|| vec![0; part.len()]), level, moves })
    }

    /// One pass up through the values. Returns how many it took.
    fn sweep(&mut self, cycle: &Cycle, waiting: &mut [Spread], visits: &mut [Spread]) -> Result<u64> {
        let endless = cycle.moves.iter().any(|moves| !moves.is_empty());
        let (mut from, mut levels, mut here) = (i64::MIN, 0u64, vec![0.0; waiting.len()]);
        let (point, mut next_check) = (Spread::point(0), 0);
        while let Some(value) = waiting.iter().filter_map(|spread| spread.next_from(from)).min() {
            from = value + 1;
            levels += 1;
            here.iter_mut().zip(waiting.iter_mut()).for_each(|(chance, spread)| *chance = spread.take(value));
            let (arrived, mut work) = (here.iter().sum::<f64>(), 30 * here.len() as u64);
            if arrived > 0.0 {
                if let Some(level) = &cycle.level {
                    level.visits(&mut here);
                    work += 10 * level.size;
                }
                for (node, &chance) in here.iter().enumerate().filter(|visit| *visit.1 > 0.0) {
                    work += visits[node].add(&point, value, chance);
                    for (to, kernel) in &cycle.moves[node] {
                        work += waiting[*to].add(kernel, value, chance);
                    }
                }
            }
            self.meter.spend(work)?;
            if value.unsigned_abs() > REACH || 2 * levels * here.len() as u64 > self.most_cells {
                return Err(too_wide());
            }
            if endless && arrived <= self.allowance && levels >= next_check {
                if waiting.iter().map(|spread| spread.total_from(from)).sum::<f64>() <= self.allowance / 4.0 {
                    break;
                }
                next_check = levels + 8 + levels / 16;
            }
        }
        Ok(levels)
    }
}

/// A component's own edges, by place in the component.
struct Cycle {
    heights: Vec<i64>,
    /// The edges that add nothing, solved.
    level: Option<Elimination<f64>>,
    moves: Vec<Vec<(usize, Spread)>>,
}
