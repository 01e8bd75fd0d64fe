//! The totals of pools of dice, each worked out from the largest smaller pool known.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;

use super::outcomes::{Outcome, Outcomes, multisets};
use crate::prob::common_unit;
use crate::rules::Die;
use crate::rules::faults::too_many_outcomes;
use crate::support::error::Result;
use crate::support::limits;

#[derive(Default)]
pub struct Totals {
    /// By die, and then by how many are rolled.
    known: FxHashMap<Die, BTreeMap<usize, Arc<Outcomes>>>,
    bytes: u64,
}

/// Upper bounds on how many totals a pool has, and on the memory that their ways take.
pub struct Size {
    pub totals: u64,
    pub bytes: u64,
}

impl Totals {
    /// Additions of 16 bytes each: about a second.
    const MAX_WORK: u64 = 400_000_000;
    const MAX_BYTES_KEPT: u64 = 128 << 20;

    pub fn size(count: usize, die: &Die) -> Size {
        let faces = die.distinct();
        let spacing = common_unit(faces.iter().map(|face| face.value.abs_diff(faces[0].value)));
        let span = faces[faces.len() - 1].value.abs_diff(faces[0].value) / spacing;
        let in_range = span.saturating_mul(count as u64).saturating_add(1);
        let totals = in_range.min(multisets(count, faces.len()).unwrap_or(u64::MAX));
        let bits_of_ways = count as u64 * u64::from(die.sides().len().ilog2() + 1);
        Size {
            totals,
            bytes: totals.saturating_mul(32 + bits_of_ways / 8),
        }
    }

    pub fn of(&mut self, count: usize, die: &Die) -> Result<Arc<Outcomes>> {
        if self.bytes > Self::MAX_BYTES_KEPT {
            *self = Self::default();
        }
        let known = self.known.entry(die.clone()).or_default();
        let (have, mut outcomes) = match known.range(..=count).next_back() {
            Some((&have, outcomes)) => (have, outcomes.clone()),
            None => (
                0,
                Arc::new(Outcomes {
                    each: vec![Outcome {
                        value: 0,
                        ways: UBig::ONE,
                    }],
                    all: UBig::ONE,
                }),
            ),
        };
        if have == count {
            return Ok(outcomes);
        }
        let (size, differences) = (Self::size(count, die), differences(die));
        // The pool is on average half its final size while it grows.
        let work =
            (size.bytes / 16).saturating_mul(((count - have) * differences.len()) as u64) / 2;
        if size.totals > limits::OUTCOMES_OF_A_STEP || work > Self::MAX_WORK {
            return Err(
                too_many_outcomes().with_help("roll fewer dice a step, or dice with fewer sides")
            );
        }
        for _ in have..count {
            let each = add_a_die(&outcomes.each, &differences);
            outcomes = Arc::new(Outcomes {
                each,
                all: &outcomes.all * die.sides().len(),
            });
        }
        known.insert(count, outcomes.clone());
        self.bytes += size.bytes;
        Ok(outcomes)
    }
}

/// How many more sides show this face than the face below.
struct Difference {
    face: i128,
    sides: i64,
}

/// An ordinary die has only two differences that are not zero: at 1, and just past its highest face.
fn differences(die: &Die) -> Vec<Difference> {
    let mut all = BTreeMap::<i128, i64>::new();
    for face in die.distinct() {
        *all.entry(face.value.into()).or_default() += i64::from(face.sides);
        *all.entry(i128::from(face.value) + 1).or_default() -= i64::from(face.sides);
    }
    all.into_iter()
        .filter(|&(_, sides)| sides != 0)
        .map(|(face, sides)| Difference { face, sides })
        .collect()
}

/// Convolving with a die is convolving with its differences, and then taking running sums.
fn add_a_die(before: &[Outcome], differences: &[Difference]) -> Vec<Outcome> {
    // One cursor into `before` for each difference. Together they sweep the new totals in ascending order.
    let mut cursors = vec![0; differences.len()];
    let total_at = |cursor: usize, difference: &Difference| {
        Some(i128::from(before.get(cursor)?.value) + difference.face)
    };
    let (mut after, mut running, mut last_total) = (Vec::new(), IBig::ZERO, 0);
    while let Some(total) = cursors
        .iter()
        .zip(differences)
        .filter_map(|(&at, difference)| total_at(at, difference))
        .min()
    {
        if let Some(ways) = running.as_ubig().filter(|ways| !ways.is_zero()) {
            after.extend((last_total..total).map(|total| Outcome {
                value: total as i64,
                ways: ways.clone(),
            }));
        }
        for (cursor, difference) in cursors.iter_mut().zip(differences) {
            if total_at(*cursor, difference) == Some(total) {
                let ways = &before[*cursor].ways;
                match difference.sides {
                    1 => running += ways,
                    -1 => running -= ways,
                    times => running += ways.as_ibig() * times,
                }
                *cursor += 1;
            }
        }
        last_total = total;
    }
    after
}
