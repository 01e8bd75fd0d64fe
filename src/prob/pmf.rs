//! A probability mass function: chances by whole-number value, which need not add up to one.
//!
//! They are kept as dense runs, so that they are both quick to add and cheap when sparse.

/// Values nearer than this share a run, as adding that many zeros is no slower than starting another.
const GAP: i64 = 24;
/// A run's own size, in cells, and the cost of finding one, in multiplications.
const RUN_CELLS: u64 = 4;
const RUN_WORK: u64 = 40;

#[derive(Clone, Debug, Default)]
pub struct Pmf {
    runs: Vec<DenseRun>,
}

#[derive(Clone, Debug)]
struct DenseRun {
    start: i64,
    chances: Vec<f64>,
}

impl DenseRun {
    fn end(&self) -> i64 {
        self.start + self.chances.len() as i64
    }
}

impl FromIterator<(i64, f64)> for Pmf {
    fn from_iter<I: IntoIterator<Item = (i64, f64)>>(points: I) -> Self {
        let mut pmf = Self::default();
        points
            .into_iter()
            .for_each(|(value, chance)| pmf.cells(value, 1)[0] += chance);
        pmf
    }
}

impl Pmf {
    pub fn point(value: i64) -> Self {
        [(value, 1.0)].into_iter().collect()
    }

    /// The values that have a chance, ascending.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> + '_ {
        let cells = self.runs.iter().flat_map(|run| {
            run.chances
                .iter()
                .enumerate()
                .map(move |(at, &chance)| (run.start + at as i64, chance))
        });
        cells.filter(|&(_, chance)| chance > 0.0)
    }

    /// The memory that it takes, in cells.
    pub fn len(&self) -> u64 {
        self.runs
            .iter()
            .map(|run| run.chances.len() as u64 + RUN_CELLS)
            .sum()
    }

    /// The largest distance of any value from zero.
    pub fn reach(&self) -> u64 {
        let ends = self
            .runs
            .first()
            .map(|run| run.start)
            .into_iter()
            .chain(self.runs.last().map(DenseRun::end));
        ends.map(i64::unsigned_abs).max().unwrap_or(0)
    }

    pub fn total(&self) -> f64 {
        self.runs
            .iter()
            .flat_map(|run| &run.chances)
            .fold(0.0, |sum, chance| sum + chance)
    }

    /// Adds `other`, moved up by `shift` and multiplied by `scale`. Returns the work done.
    #[inline]
    pub fn add(&mut self, other: &Self, shift: i64, scale: f64) -> u64 {
        let (mut work, runs_before) = (0, self.runs.len());
        for run in &other.runs {
            let cells = self.cells(run.start + shift, run.chances.len());
            cells
                .iter_mut()
                .zip(&run.chances)
                .for_each(|(cell, chance)| *cell += scale * chance);
            work += run.chances.len() as u64 + RUN_WORK;
        }
        // Making or joining a run moves all those after it.
        work + (self.runs.len().abs_diff(runs_before) * self.runs.len()) as u64
    }

    /// Adds the sum of two independent quantities. `spend` hears of the work as it goes.
    pub fn add_sum<E>(
        &mut self,
        a: &Self,
        b: &Self,
        mut spend: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        short
            .iter()
            .try_for_each(|(shift, scale)| spend(self.add(long, shift, scale)))
    }

    #[inline]
    pub fn add_at(&mut self, value: i64, chance: f64) {
        match self.runs.last_mut() {
            Some(run) if run.end() == value => run.chances.push(chance),
            _ => self.cells(value, 1)[0] += chance,
        }
    }

    /// Each run's first value, and its chances.
    pub fn runs(&self) -> impl Iterator<Item = (i64, &[f64])> {
        self.runs.iter().map(|run| (run.start, &run.chances[..]))
    }

    /// Only the values in a range.
    pub fn within(&self, values: std::ops::Range<i64>) -> Self {
        let clipped = |run: &DenseRun| {
            let (start, end) = (run.start.max(values.start), run.end().min(values.end));
            let cells =
                || run.chances[(start - run.start) as usize..(end - run.start) as usize].to_vec();
            (start < end).then(|| DenseRun {
                start,
                chances: cells(),
            })
        };
        Self {
            runs: self.runs.iter().filter_map(clipped).collect(),
        }
    }

    pub fn shift(&mut self, by: i64) {
        self.runs.iter_mut().for_each(|run| run.start += by);
    }

    /// Turns each value into its negative.
    pub fn mirror(&mut self) {
        self.runs.reverse();
        for run in &mut self.runs {
            run.start = 1 - run.end();
            run.chances.reverse();
        }
    }

    /// Drops as many of the lowest values as come to no more than `most`, and returns their chance.
    pub fn trim_low(&mut self, most: f64) -> f64 {
        let mut dropped = 0.0;
        let mut emptied = 0;
        for run in &mut self.runs {
            let mut count = 0;
            while let Some(chance) = run
                .chances
                .get(count)
                .filter(|&chance| dropped + chance <= most)
            {
                dropped += chance;
                count += 1;
            }
            run.chances.drain(..count);
            run.start += count as i64;
            if !run.chances.is_empty() {
                break;
            }
            emptied += 1;
        }
        self.runs.drain(..emptied);
        dropped
    }

    pub fn trim_high(&mut self, most: f64) -> f64 {
        let mut dropped = 0.0;
        while let Some(run) = self.runs.last_mut() {
            while let Some(chance) = run.chances.pop_if(|chance| dropped + *chance <= most) {
                dropped += chance;
            }
            if !run.chances.is_empty() {
                break;
            }
            self.runs.pop();
        }
        dropped
    }

    /// The cells for `length` values from `start`, made if need be.
    #[inline]
    fn cells(&mut self, start: i64, length: usize) -> &mut [f64] {
        let end = start + length as i64;
        let at = self.runs.partition_point(|run| run.end() + GAP < start);
        if !self
            .runs
            .get(at)
            .is_some_and(|run| run.start <= start && end <= run.end())
        {
            self.make_room(at, start, end);
        }
        let run = &mut self.runs[at];
        &mut run.chances[(start - run.start) as usize..][..length]
    }

    /// Makes run `at` cover `start..end`, joining up the runs that it then touches.
    fn make_room(&mut self, at: usize, start: i64, end: i64) {
        if self.runs.get(at).is_none_or(|run| run.start > start) {
            self.runs.insert(
                at,
                DenseRun {
                    start,
                    chances: Vec::new(),
                },
            );
        }
        let beyond = at + 1 + self.runs[at + 1..].partition_point(|run| run.start <= end + GAP);
        let (run, joined) = self.runs[at..beyond].split_at_mut(1);
        let run = &mut run[0];
        for next in joined {
            run.chances.resize((next.start - run.start) as usize, 0.0);
            run.chances.append(&mut next.chances);
        }
        run.chances
            .resize((end.max(run.end()) - run.start) as usize, 0.0);
        self.runs.drain(at + 1..beyond);
    }
}
