//! Probability flowing through a process's components, first to last.
//!
//! A browser optimises WebAssembly only between calls, so the busy functions are never inlined into the one long one.

use std::cmp::Reverse;

use super::cycle::Cycle;
use super::totals::Distribution;
use super::window::{LARGEST_TOTAL, Start, Window, WindowRows, mirrored, sum_of, too_wide};
use crate::prob::{Pmf, ROUNDING};
use crate::solve::process::RewardProcess;
use crate::support::error::Result;
use crate::support::watch::Meter;

/// A node drops no more than this many allowances: two in trimming, one as its component empties, and under four
/// between sweeps, as the sum of 2/n².
const ALLOWANCES_A_NODE: f64 = 8.0;
/// Roundings at a node besides one for each term that arrives: in its chances, and in multiplying by them.
const ROUNDINGS_A_NODE: f64 = 8.0;
/// A pmf with fewer cells than this keeps even its least likely values, so that a small game has no tail.
const WIDE_SPREAD: u64 = 4096;
/// Smaller chances than this would soon underflow.
const MIN_CHANCE: f64 = 1e-300;
/// A sweep is charged two cells a total for each node, up to this many, which keeps a list to a few million values.
const NODES_CHARGED: usize = 16;

pub struct Flow<'a> {
    process: &'a RewardProcess,
    /// By label, the chance of each amount.
    amounts: Vec<Pmf>,
    /// What may be dropped at any one place.
    allowance: f64,
    ceiling: Option<i64>,
    /// By node, the chance of entering its component there with each total.
    arriving: Vec<Pmf>,
    cells: u64,
    most_cells: u64,
    result: Distribution,
    meter: Meter,
}

/// The mean number of visits to one node of a component.
#[derive(Default)]
struct Visits {
    /// By total. It is kept only for a node with a way out.
    by_total: Option<Pmf>,
    in_all: f64,
}

impl<'a> Flow<'a> {
    pub fn new(
        process: &'a RewardProcess,
        amounts: Vec<Pmf>,
        most_lost: f64,
        most_cells: u64,
        meter: Meter,
    ) -> Self {
        let mut arriving = vec![Pmf::default(); process.graph.len()];
        arriving[0] = Pmf::point(0);
        Self {
            process,
            amounts,
            allowance: most_lost / (ALLOWANCES_A_NODE * process.graph.len() as f64),
            ceiling: None,
            cells: arriving[0].len(),
            arriving,
            most_cells,
            result: Distribution {
                by_exit: vec![Pmf::default(); process.exits],
                unit: 1,
                ..Distribution::default()
            },
            meter,
        }
    }

    /// Only for a total that never falls.
    pub fn stop_above(&mut self, ceiling: Option<i64>) {
        self.ceiling = ceiling;
    }

    /// Each rounding changes a chance by at most `ROUNDING` of itself. So the relative error of a result is bounded by
    /// the roundings on any path to it, and the total error by the roundings at each node times its visits.
    pub fn run(mut self) -> Result<Distribution> {
        let RewardProcess {
            graph,
            components,
            rounding: given,
            ..
        } = self.process;
        let terms = self.terms_arriving();
        for members in components.iter().rev() {
            let arrivals = members
                .iter()
                .map(|&node| std::mem::take(&mut self.arriving[node as usize]));
            let arrivals: Vec<Pmf> = arrivals.collect();
            self.cells -= arrivals.iter().map(Pmf::len).sum::<u64>();
            let first = members[0] as usize;
            let (visits, levels, roundings) = if graph
                .from(first)
                .iter()
                .any(|&edge| components.holds_both(first, edge))
            {
                let cycle = Cycle::new(self.process, members, &self.amounts, &mut self.meter)?;
                let (visits, levels) = self.circulate(members, &cycle, arrivals)?;
                (visits, levels as f64, cycle.roundings())
            } else {
                let once = |pmf: Pmf| Visits {
                    in_all: pmf.total(),
                    by_total: Some(pmf),
                };
                (arrivals.into_iter().map(once).collect(), 1.0, 0.0)
            };
            self.result.error.relative += levels * roundings * ROUNDING;
            for (&node, visits) in members.iter().zip(visits) {
                let summing = terms[node as usize] * ROUNDING;
                self.result.error.relative += levels * (summing + 2.0 * given.relative);
                self.result.error.total +=
                    visits.in_all * (summing + roundings * ROUNDING + given.total);
                if let Some(by_total) = visits.by_total {
                    self.leave(node as usize, by_total)?;
                }
            }
        }
        // The caller may still add up the exits, and then all the cells.
        let last_sums = (terms[graph.len()..].iter().sum::<f64>() + self.cells as f64) * ROUNDING;
        self.result.error.relative += last_sums;
        self.result.error.total += last_sums;
        Ok(self.result)
    }

    /// For each node and then each exit, how many roundings one of its cells can go through.
    fn terms_arriving(&self) -> Vec<f64> {
        let graph = &self.process.graph;
        let mut terms = vec![ROUNDINGS_A_NODE; graph.len() + self.process.exits];
        for edge in &graph.edges {
            let to = edge
                .exit()
                .map_or(edge.to as usize, |exit| graph.len() + exit);
            terms[to] += self.amounts[edge.label as usize].len() as f64;
        }
        terms
    }

    /// Sends a node's visits along the edges that leave its component.
    #[inline(never)]
    fn leave(&mut self, node: usize, mut visits: Pmf) -> Result<()> {
        let RewardProcess {
            graph, components, ..
        } = self.process;
        self.trim(&mut visits);
        if visits.reach() > LARGEST_TOTAL {
            return Err(too_wide());
        }
        for &edge in graph
            .from(node)
            .iter()
            .filter(|&&edge| !components.holds_both(node, edge))
        {
            let target = match edge.exit() {
                Some(exit) => &mut self.result.by_exit[exit],
                None => &mut self.arriving[edge.to as usize],
            };
            let before = target.len();
            self.meter.spend(before / 64)?;
            target.add_sum(&visits, &self.amounts[edge.label as usize], |work| {
                self.meter.spend(work)
            })?;
            self.cells = self.cells + target.len() - before;
            if self.cells > self.most_cells {
                return Err(too_wide());
            }
        }
        Ok(())
    }

    /// Drops the far ends of a wide pmf, and chances so small that they would soon underflow.
    fn trim(&mut self, pmf: &mut Pmf) {
        let most = if pmf.len() > WIDE_SPREAD {
            self.allowance
        } else {
            self.allowance.min(MIN_CHANCE)
        };
        let (below, above) = (pmf.trim_low(most), pmf.trim_high(most));
        self.result.open_below |= below > 0.0;
        self.result.open_above |= above > 0.0;
        self.result.lost += below + above;
    }

    /// Turns what arrives at a component's nodes into their visits. Also returns how many totals were passed over.
    ///
    /// It sweeps upward through the totals, so that one sweep does if the total only rises. Then it mirrors
    /// everything and sweeps again, for as long as anything is left.
    #[inline(never)]
    fn circulate(
        &mut self,
        members: &[u32],
        cycle: &Cycle,
        arrivals: Vec<Pmf>,
    ) -> Result<(Vec<Visits>, u64)> {
        self.result.open_below |= cycle.amounts().any(|amount| amount < 0);
        self.result.open_above |= cycle.amounts().any(|amount| amount > 0);
        // From here on a total is less its node's height, which is put back at the end.
        let mut starts = self.starts_of(arrivals, &cycle.heights)?;
        let mut visits: Vec<Visits> = members
            .iter()
            .map(|&node| self.no_visits_yet(node as usize))
            .collect();
        let mut windows = Vec::new();
        let mut levels = 0;
        for sweep in 0.. {
            let is_mirrored = sweep % 2 == 1;
            if sweep < 2 {
                windows.push(Window::new(&cycle.shifts, if is_mirrored { -1 } else { 1 }));
            }
            let window = &mut windows[sweep % 2];
            window.begin(starts);
            levels += self.sweep(cycle, window, &mut visits)?;
            let mut rows = window.end();
            let is_last = self.drop_what_is_left(&mut rows, members.len(), sweep + 1);
            // Visits are kept the way round that the sweep goes, and must end unmirrored.
            if is_mirrored || !is_last {
                for by_total in visits
                    .iter_mut()
                    .filter_map(|visits| visits.by_total.as_mut())
                {
                    by_total.mirror();
                    self.meter.spend(4 * by_total.len() + 100)?;
                }
            }
            if is_last {
                break;
            }
            self.meter
                .spend((rows.len() * (100 + 4 * members.len())) as u64)?;
            starts = mirrored(rows);
        }
        for (visits, &height) in visits.iter_mut().zip(&cycle.heights) {
            visits
                .by_total
                .iter_mut()
                .for_each(|by_total| by_total.shift(height));
        }
        Ok((visits, levels))
    }

    fn no_visits_yet(&self, node: usize) -> Visits {
        let has_way_out = self
            .process
            .graph
            .from(node)
            .iter()
            .any(|&edge| !self.process.components.holds_both(node, edge));
        Visits {
            by_total: has_way_out.then(Pmf::default),
            in_all: 0.0,
        }
    }

    /// Highest total first.
    fn starts_of(&self, arrivals: Vec<Pmf>, heights: &[i64]) -> Result<Vec<Start>> {
        let (mut starts, nodes) = (Vec::new(), arrivals.len());
        for (node, pmf) in arrivals.into_iter().enumerate() {
            starts.extend(pmf.iter().rev().map(|(total, chance)| Start {
                total: total - heights[node],
                node,
                chance,
            }));
            if starts.len() as u64 > self.most_cells / 2 {
                return Err(too_wide());
            }
        }
        starts.sort_by_key(|start| Reverse(start.total));
        // Each total may come to need a row.
        let totals = starts.chunk_by(|a, b| a.total == b.total).count();
        if totals as u64 * nodes as u64 > self.most_cells / 2 {
            return Err(too_wide());
        }
        Ok(starts)
    }

    /// Drops all the rows if they are within the allowance, and says so. Otherwise drops only their far ends.
    fn drop_what_is_left(&mut self, rows: &mut WindowRows, nodes: usize, sweeps: usize) -> bool {
        if let Some(ceiling) = self.ceiling {
            self.result.above_ceiling +=
                sum_of(rows.split_off(&ceiling.saturating_add(1)).values());
        }
        let left = sum_of(rows.values());
        if left <= self.allowance {
            self.result.lost += left;
            return true;
        }
        let most = self.allowance * nodes as f64 / (sweeps as f64).powi(2);
        for pop in [WindowRows::pop_first, WindowRows::pop_last] {
            let mut dropped = 0.0;
            while let Some((total, row)) = pop(rows) {
                if dropped + sum_of([&row]) > most {
                    rows.insert(total, row);
                    break;
                }
                dropped += sum_of([&row]);
            }
            self.result.lost += dropped;
        }
        false
    }

    /// One pass up through the totals. Returns how many it took.
    #[inline(never)]
    fn sweep(&mut self, cycle: &Cycle, window: &mut Window, visits: &mut [Visits]) -> Result<u64> {
        let has_shifts = cycle.amounts().next().is_some();
        let kept = visits
            .iter()
            .filter(|visits| visits.by_total.is_some())
            .count();
        let most_levels = self.most_cells / (2 * kept.max(visits.len().min(NODES_CHARGED))) as u64;
        let work = 30
            + window.work
            + 20 * kept as u64
            + cycle.level.as_ref().map_or(0, |level| 10 * level.size);
        let mut here = vec![0.0; visits.len()];
        let (mut levels, mut next_look) = (0, 0);
        while let Some(total) = window.take_next(&mut here) {
            levels += 1;
            let arrived: f64 = here.iter().sum();
            if arrived > 0.0 {
                if let Some(level) = &cycle.level {
                    level.visits(&mut here);
                }
                for (visits, &chance) in visits.iter_mut().zip(&here) {
                    visits.add(total, chance);
                }
                window.follow_edges(&here);
            }
            let work_here = if arrived > 0.0 {
                work
            } else {
                30 + here.len() as u64
            };
            self.meter.spend(work_here + window.cells_scanned)?;
            let is_too_wide = levels > most_levels || window.cells_in_maps() > self.most_cells / 2;
            if is_too_wide || total.unsigned_abs() > LARGEST_TOTAL {
                return Err(too_wide());
            }
            // With a ceiling no mirrored total is positive, so only an upward sweep stops here.
            if has_shifts && self.ceiling.is_some_and(|ceiling| total >= ceiling) {
                break;
            }
            // Adding up what lies ahead is slow, so it is done ever more rarely.
            if has_shifts && arrived <= self.allowance && levels >= next_look {
                if window.chance_ahead() <= self.allowance / 4.0 {
                    break;
                }
                next_look = levels + 8 + levels / 16;
            }
        }
        Ok(levels)
    }
}

impl Visits {
    #[inline]
    fn add(&mut self, total: i64, chance: f64) {
        self.in_all += chance;
        if let (Some(by_total), true) = (&mut self.by_total, chance > 0.0) {
            by_total.add_at(total, chance);
        }
    }
}
