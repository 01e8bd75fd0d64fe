//! The probability that is still inside a component, by total and by node.
//!
//! A sweep passes through the totals in order, and nearly every edge leads to a total close by. So those rows are kept
//! side by side in one array, where following all of a node's edges is a few vector additions. The rest wait in a map.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::prob::Pmf;
use crate::support::error::Error;

/// Keeps sums of totals clear of overflow.
pub const LARGEST_TOTAL: u64 = 1 << 61;

pub fn too_wide() -> Error {
    Error::too_large("the distribution spans too many values")
}

/// For each total, a row with the chance at each node.
pub type WindowRows = BTreeMap<i64, Vec<f64>>;

fn add_to_row(rows: &mut WindowRows, total: i64, nodes: usize, node: usize, chance: f64) {
    rows.entry(total).or_insert_with(|| vec![0.0; nodes])[node] += chance;
}

pub fn sum_of<'a>(rows: impl IntoIterator<Item = &'a Vec<f64>>) -> f64 {
    rows.into_iter().flatten().sum()
}

/// A chance that a sweep starts from.
#[derive(Clone, Copy)]
pub struct Start {
    pub total: i64,
    pub node: usize,
    pub chance: f64,
}

/// What one sweep left, turned round for the next.
pub fn mirrored(rows: WindowRows) -> Vec<Start> {
    let starts = rows.into_iter().flat_map(|(total, row)| {
        let cells = row.into_iter().enumerate();
        cells.map(move |(node, chance)| Start {
            total: -total,
            node,
            chance,
        })
    });
    starts.filter(|start| start.chance > 0.0).collect()
}

/// An edge within a component, which adds `amount` to the total.
#[derive(Clone, Copy)]
pub struct Shift {
    pub to: usize,
    pub amount: i64,
    pub chance: f64,
}

/// Short edges of one node that land on neighbouring cells.
struct Landing {
    from: u32,
    /// How many cells on from the start of the current row the first lands.
    offset: i32,
    chances: Range<u32>,
}

pub struct Window {
    nodes: usize,
    near: Vec<Landing>,
    /// The chances that those refer to.
    near_chances: Vec<f64>,
    /// Each with the node that it leaves.
    far: Vec<(usize, Shift)>,
    /// How many rows the short edges reach back and ahead.
    behind: usize,
    ahead: usize,
    cells: Vec<f64>,
    /// The current row's place in `cells`, its total, and the highest total that `cells` may hold a chance for.
    row: usize,
    total: i64,
    filled_to: i64,
    /// Those that have not been reached, highest total first.
    starts: Vec<Start>,
    /// Rows ahead that long edges led to, and rows that were *set aside*: left behind with something in them,
    /// for the next sweep to start from.
    coming: WindowRows,
    passed: WindowRows,
    /// What following every edge costs.
    pub work: u64,
    /// How many cells the last `take_next` looked through, which is many if it skipped totals.
    pub cells_scanned: u64,
}

impl Window {
    /// Edges are short if they span no more rows than this, and no more cells than fit in cache.
    const MAX_ROWS: usize = 1 << 14;
    const MAX_CELLS: usize = 1 << 20;
    /// The cost of starting a vector addition and of a look-up in the map, in multiplications.
    const RUN_WORK: u64 = 4;
    const LOOK_UP_WORK: u64 = 40;

    /// `shifts` are by node, and `direction` is 1 for a sweep upward or -1 for its mirror image.
    pub fn new(shifts: &[Vec<Shift>], direction: i64) -> Self {
        let nodes = shifts.len();
        let longest = (Self::MAX_CELLS / nodes).clamp(1, Self::MAX_ROWS) as i64;
        let (mut near, mut near_chances, mut far) = (Vec::new(), Vec::new(), Vec::new());
        let (mut behind, mut ahead, mut work) = (0, 0, 0);
        for (from, shifts) in shifts.iter().enumerate() {
            let turned = shifts.iter().map(|shift| Shift {
                amount: shift.amount * direction,
                ..*shift
            });
            let (mut short, long): (Vec<Shift>, Vec<Shift>) =
                turned.partition(|shift| shift.amount.abs() <= longest);
            short.sort_by_key(|shift| (shift.amount, shift.to));
            behind = short
                .first()
                .map_or(behind, |shift| behind.max(-shift.amount));
            ahead = short.last().map_or(ahead, |shift| ahead.max(shift.amount));
            let landing =
                |shift: &Shift| (shift.amount * nodes as i64 + shift.to as i64, shift.chance);
            let landings: Pmf = short.iter().map(landing).collect();
            // A `Pmf`'s length already has a charge for each of its runs.
            work += Self::RUN_WORK + landings.len() + Self::LOOK_UP_WORK * long.len() as u64;
            for (offset, chances) in landings.runs() {
                let first = near_chances.len() as u32;
                near_chances.extend_from_slice(chances);
                near.push(Landing {
                    from: from as u32,
                    offset: offset as i32,
                    chances: first..near_chances.len() as u32,
                });
            }
            far.extend(long.into_iter().map(|shift| (from, shift)));
        }
        let (behind, ahead) = (behind as usize, ahead as usize);
        // Twice the room that is needed, so that sliding back to the start is rare.
        let cells = vec![0.0; 2 * (behind + 1 + ahead) * nodes];
        let (coming, passed) = (WindowRows::new(), WindowRows::new());
        Self {
            nodes,
            near,
            near_chances,
            far,
            behind,
            ahead,
            cells,
            row: behind,
            total: 0,
            filled_to: 0,
            starts: Vec::new(),
            coming,
            passed,
            work,
            cells_scanned: 0,
        }
    }

    /// `starts` go highest total first.
    pub fn begin(&mut self, starts: Vec<Start>) {
        (self.starts, self.total, self.filled_to) = (starts, i64::MIN, i64::MIN);
    }

    /// The lowest total outside `cells` that has a chance.
    fn next_waiting(&self) -> Option<i64> {
        let start = self.starts.last().map(|start| start.total);
        let coming = self.coming.first_key_value().map(|(&total, _)| total);
        start.into_iter().chain(coming).min()
    }

    /// Moves on to the next total that may have a chance, and empties its row into `chances`.
    #[inline]
    pub fn take_next(&mut self, chances: &mut [f64]) -> Option<i64> {
        self.cells_scanned = 0;
        if self.total < self.filled_to || self.next_waiting() == Some(self.total + 1) {
            self.step();
        } else {
            self.cells_scanned = (self.behind * self.nodes) as u64;
            self.set_aside_all();
            self.total = self.next_waiting()?;
        }
        let row = &mut self.cells[self.row * self.nodes..][..self.nodes];
        chances.copy_from_slice(row);
        row.fill(0.0);
        while let Some(start) = self.starts.pop_if(|start| start.total == self.total) {
            chances[start.node] += start.chance;
        }
        if let Some(entry) = self
            .coming
            .first_entry()
            .filter(|entry| *entry.key() == self.total)
        {
            chances
                .iter_mut()
                .zip(entry.remove())
                .for_each(|(chance, more)| *chance += more);
        }
        Some(self.total)
    }

    /// Sends each node's visits at the current total along its edges. An edge of amount 0 lands in the row just
    /// emptied, and waits for the next sweep.
    #[inline]
    pub fn follow_edges(&mut self, visits: &[f64]) {
        let start = self.row * self.nodes;
        for landing in &self.near {
            let chances =
                &self.near_chances[landing.chances.start as usize..landing.chances.end as usize];
            let cells = &mut self.cells[start.wrapping_add_signed(landing.offset as isize)..]
                [..chances.len()];
            let visits = visits[landing.from as usize];
            match (cells, chances) {
                ([cell], [chance]) => *cell += visits * chance,
                (cells, _) => cells
                    .iter_mut()
                    .zip(chances)
                    .for_each(|(cell, chance)| *cell += visits * chance),
            }
        }
        for (from, shift) in self.far.iter().filter(|(from, _)| visits[*from] > 0.0) {
            let rows = if shift.amount > 0 {
                &mut self.coming
            } else {
                &mut self.passed
            };
            add_to_row(
                rows,
                self.total + shift.amount,
                self.nodes,
                shift.to,
                visits[*from] * shift.chance,
            );
        }
        self.filled_to = self.total + self.ahead as i64;
    }

    /// The chance of all higher totals than the current one.
    pub fn chance_ahead(&self) -> f64 {
        self.cells[(self.row + 1) * self.nodes..]
            .iter()
            .sum::<f64>()
            + sum_of(self.coming.values())
            + self.starts.iter().map(|start| start.chance).sum::<f64>()
    }

    pub fn cells_in_maps(&self) -> u64 {
        ((self.coming.len() + self.passed.len()) * self.nodes) as u64
    }

    /// Ends the sweep, and returns all that is left.
    pub fn end(&mut self) -> WindowRows {
        self.set_aside_all();
        for Start {
            total,
            node,
            chance,
        } in std::mem::take(&mut self.starts)
        {
            add_to_row(&mut self.passed, total, self.nodes, node, chance);
        }
        for (total, row) in std::mem::take(&mut self.coming) {
            row.into_iter().enumerate().for_each(|(node, chance)| {
                add_to_row(&mut self.passed, total, self.nodes, node, chance);
            });
        }
        std::mem::take(&mut self.passed)
    }

    #[inline]
    fn step(&mut self) {
        self.set_aside(self.row - self.behind);
        (self.row, self.total) = (self.row + 1, self.total + 1);
        if (self.row + 1 + self.ahead) * self.nodes > self.cells.len() {
            let first = (self.row - self.behind) * self.nodes;
            let kept = self.cells.len() - first;
            self.cells.copy_within(first.., 0);
            self.cells[kept..].fill(0.0);
            self.row = self.behind;
        }
    }

    fn set_aside_all(&mut self) {
        let filled = self.filled_to.saturating_sub(self.total).max(0) as usize;
        (self.row - self.behind..=self.row + filled).for_each(|row| self.set_aside(row));
    }

    #[inline]
    fn set_aside(&mut self, row: usize) {
        let cells = &mut self.cells[row * self.nodes..][..self.nodes];
        if cells
            .iter()
            .fold(false, |any, &chance| any | (chance > 0.0))
        {
            let total = self.total + row as i64 - self.row as i64;
            let kept = self
                .passed
                .entry(total)
                .or_insert_with(|| vec![0.0; self.nodes]);
            kept.iter_mut()
                .zip(cells)
                .for_each(|(kept, chance)| *kept += std::mem::take(chance));
        }
    }
}
