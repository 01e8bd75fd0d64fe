//! The outcomes of a roll, each with the whole number of ways that it can come up.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;

use super::Die;
use super::faults::too_many_outcomes;
use crate::error::Result;
use crate::limits;
use crate::solve::number::common_unit;

/// Outcomes in ascending order. The ways add up to `all`.
#[derive(Debug)]
pub struct Outcomes {
    pub ways: Vec<(i64, UBig)>,
    pub all: UBig,
}

/// How many of `count` dice show one of `marked` sides and not one of the `rest`.
pub fn marked_counts(count: usize, marked: usize, rest: usize) -> Outcomes {
    let all = UBig::from(marked + rest).pow(count);
    if rest == 0 || marked == 0 {
        return Outcomes { ways: vec![(if rest == 0 { count as i64 } else { 0 }, all.clone())], all };
    }
    let mut ways = vec![(0, UBig::from(rest).pow(count))];
    for shown in 1..=count {
        let next = &ways[shown - 1].1 * ((count - shown + 1) * marked) / (shown * rest);
        ways.push((shown as i64, next));
    }
    Outcomes { ways, all }
}

/// The number of multisets of `count` items of `kinds` kinds, if it is within the limit.
fn multisets(count: usize, kinds: usize) -> Option<u64> {
    (1..=count.min(kinds - 1) as u64).try_fold(1, |so_far, taken| {
        let next = so_far * ((count + kinds) as u64 - taken) / taken;
        (next <= limits::OUTCOMES_OF_A_STEP).then_some(next)
    })
}

/// Steps through the different handfuls that `count` dice can show.
#[derive(Debug)]
pub struct Handful {
    die: Die,
    /// Each die's place among the distinct faces, ascending.
    ranks: Vec<usize>,
    pub all: UBig,
}

impl Handful {
    pub fn first(count: usize, die: &Die) -> Result<Self> {
        multisets(count, die.distinct().len()).ok_or_else(too_many_outcomes)?;
        Ok(Self { die: die.clone(), ranks: vec![0; count], all: UBig::from(die.sides().len()).pow(count) })
    }

    pub fn advance(&mut self) -> bool {
        let last = self.die.distinct().len() - 1;
        let Some(at) = self.ranks.iter().rposition(|&rank| rank < last) else { return false };
        let next = self.ranks[at] + 1;
        self.ranks[at..].fill(next);
        true
    }

    pub fn faces(&self) -> Vec<i64> {
        self.ranks.iter().map(|&rank| self.die.distinct()[rank].0).collect()
    }

    pub fn ways(&self) -> UBig {
        let (mut ways, mut dice) = (UBig::ONE, 0u32);
        for same in self.ranks.chunk_by(|a, b| a == b) {
            for alike in 1..=same.len() as u32 {
                dice += 1;
                ways = ways * (dice * self.die.distinct()[same[0]].1) / alike;
            }
        }
        ways
    }
}

/// Totals of pools of dice, each worked out from the largest smaller pool known.
#[derive(Default)]
pub struct Totals {
    known: FxHashMap<Die, Vec<(usize, Arc<Outcomes>)>>,
    bytes: u64,
}

impl Totals {
    const WORK: u64 = 400_000_000;
    const KEEP_BYTES: u64 = 128 << 20;

    /// An upper bound on how many totals there are, and on the bytes that their ways take.
    pub fn size(count: usize, die: &Die) -> (u64, u64) {
        let faces = die.distinct();
        let spacing = common_unit(faces.iter().map(|face| face.0.abs_diff(faces[0].0)));
        let span = faces[faces.len() - 1].0.abs_diff(faces[0].0) / spacing;
        let totals = span.saturating_mul(count as u64).saturating_add(1);
        let totals = totals.min(multisets(count, faces.len()).unwrap_or(u64::MAX));
        (totals, totals.saturating_mul(32 + count as u64 * u64::from(die.sides().len().ilog2() + 1) / 8))
    }

    pub fn of(&mut self, count: usize, die: &Die) -> Result<Arc<Outcomes>> {
        if self.bytes > Self::KEEP_BYTES {
            *self = Self::default();
        }
        let known = self.known.entry(die.clone()).or_default();
        let at = known.partition_point(|&(dice, _)| dice <= count);
        let none = (0, Arc::new(Outcomes { ways: vec![(0, UBig::ONE)], all: UBig::ONE }));
        let (have, mut outcomes) = at.checked_sub(1).map_or(none, |at| known[at].clone());
        if have == count {
            return Ok(outcomes);
        }
        let (totals, bytes) = Self::size(count, die);
        let changes = changes(die);
        let work = (bytes / 16).saturating_mul(((count - have) * changes.len()) as u64) / 2;
        if totals > limits::OUTCOMES_OF_A_STEP || work > Self::WORK {
            return Err(too_many_outcomes().help("roll fewer dice a step, or dice with fewer sides"));
        }
        for _ in have..count {
            let ways = add_a_die(&outcomes.ways, &changes);
            outcomes = Arc::new(Outcomes { ways, all: &outcomes.all * die.sides().len() });
        }
        known.insert(at, (count, outcomes.clone()));
        self.bytes += bytes;
        Ok(outcomes)
    }
}

/// Where the number of sides showing a face differs from the face below. An ordinary die has only two such places,
/// which makes adding one as cheap as a running sum.
fn changes(die: &Die) -> Vec<(i128, i64)> {
    let edges = |&(face, sides): &(i64, u32)| [(face.into(), sides.into()), (i128::from(face) + 1, -i64::from(sides))];
    let all: Vec<(i128, i64)> = die.distinct().iter().flat_map(edges).collect();
    let merged = all.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|edge| edge.1).sum()));
    merged.filter(|&(_, change)| change != 0).collect()
}

fn add_a_die(ways: &[(i64, UBig)], changes: &[(i128, i64)]) -> Vec<(i64, UBig)> {
    // One cursor into `ways` for each change; together they sweep the new totals in ascending order.
    let mut cursors = vec![0; changes.len()];
    let reach = |cursor: usize, change: &(i128, i64)| ways.get(cursor).map(|old| i128::from(old.0) + change.0);
    let (mut totals, mut running, mut last) = (Vec::new(), IBig::ZERO, 0);
    while let Some(total) = cursors.iter().zip(changes).filter_map(|(&cursor, change)| reach(cursor, change)).min() {
        if let Some(level) = running.as_ubig().filter(|level| !level.is_zero()) {
            totals.extend((last..total).map(|total| (total as i64, level.clone())));
        }
        for (cursor, change) in cursors.iter_mut().zip(changes) {
            if reach(*cursor, change) == Some(total) {
                match change.1 {
                    1 => running += &ways[*cursor].1,
                    -1 => running -= &ways[*cursor].1,
                    times => running += ways[*cursor].1.as_ibig() * times,
                }
                *cursor += 1;
            }
        }
        last = total;
    }
    totals
}
