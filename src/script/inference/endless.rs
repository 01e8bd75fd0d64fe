//! A guess at whether a rule file has states without end, which saves finding millions of them first.
//!
//! It climbs towards the states with the largest numbers, moves one such number to just short of the file's largest
//! constants and then far beyond them, and looks whether it keeps growing each time. It climbs likewise towards the
//! longest arrays. A wrong guess costs time or exactness, and never truth.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::rules::enumerate::Branches;
use crate::rules::erased::{Interpreted, step};
use crate::rules::source::Source;
use crate::rules::{Ledger, Quantity, Rules, Table};

use crate::script::compiled::Script;
use crate::script::syntax::Literal;
use crate::script::values::packing::Packed;
use crate::support::interner::Interner;

const FAR: u64 = 1 << 30;
const RUN_UP: u64 = 12;
/// Runs of `step` in one climb, and states in a row that may get no higher.
const MAX_RUNS: usize = 40_000;
const MAX_IN_VAIN: usize = 300;
/// So many of the largest numbers are tried.
const NUMBERS_TRIED: usize = 4;
/// A number that grows this often, and into the last quarter of a climb, has no limit.
const RISES: usize = 8;

struct Growth {
    top: Packed,
    was_still_rising: bool,
}

impl Script {
    pub fn keeps_growing(&self) -> bool {
        let first = self.climb(self.start(), &|size| size);
        let sizes = self.sizes(&first.top);
        let mut places: Vec<usize> = (0..sizes.len()).collect();
        places.sort_by_key(|&place| Reverse(sizes[place]));
        let keeps_growing = |place: usize| {
            self.leaps_from(sizes[place])
                .all(|to| self.grows_from(&first.top, place, to))
        };
        let keeps_lengthening =
            || self.has_lookalike_states() && self.climb(self.start(), &|_| 1).was_still_rising;
        first.was_still_rising && places.into_iter().take(NUMBERS_TRIED).any(keeps_growing)
            || keeps_lengthening()
    }
    /// A limit that is tested with `==` is met only from just below.
    fn leaps_from(&self, size: u64) -> impl Iterator<Item = u64> {
        let constants = self.loaded.program.constants.iter();
        let mut limits: Vec<u64> = constants
            .filter_map(|constant| {
                if let Literal::Int(number) = constant {
                    Some(number.unsigned_abs())
                } else {
                    None
                }
            })
            .collect();
        limits.retain(|limit| (size.saturating_add(RUN_UP)..FAR).contains(limit));
        limits.sort_unstable();
        [FAR].into_iter().chain(
            limits
                .into_iter()
                .rev()
                .take(NUMBERS_TRIED)
                .map(|limit| limit - RUN_UP),
        )
    }

    /// Whether one of a state's numbers keeps growing, once it is given this size.
    fn grows_from(&self, state: &Packed, place: usize, size: u64) -> bool {
        let mut places = 0..;
        let moved = self.with_numbers(state, &mut |number| {
            if places.next() == Some(place) {
                *number = number.signum() * size as i64;
            }
        });
        moved.is_some_and(|moved| {
            self.climb(moved, &|own| if own >= size { own } else { 0 })
                .was_still_rising
        })
    }

    fn sizes(&self, state: &Packed) -> Vec<u64> {
        let mut sizes = Vec::new();
        self.with_numbers(state, &mut |number| sizes.push(number.unsigned_abs()));
        sizes
    }

    /// Highest first, where a state's height is the sum of what `counts` of its numbers. Of equals, the newest goes first.
    fn climb(&self, from: Packed, counts: &dyn Fn(u64) -> u64) -> Growth {
        let height = |state: &Packed| {
            self.sizes(state)
                .into_iter()
                .map(counts)
                .fold(0, u64::saturating_add)
        };
        let mut table = Table::new(
            Source::Branches(Branches::new(true)),
            self.about().players,
            Quantity::Score,
        );
        let (mut highest, mut states) = ((height(&from), 0), Interner::default());
        let mut open = BinaryHeap::from([(highest.0, states.number(from))]);
        let (mut runs, mut runs_at_last_rise, mut rises, mut in_vain) = (0, 0, 0, 0);
        while let Some((own, number)) = open.pop()
            && runs < MAX_RUNS
            && in_vain < MAX_IN_VAIN
        {
            in_vain += 1;
            if own > highest.0 {
                (highest, runs_at_last_rise, rises, in_vain) = ((own, number), runs, rises + 1, 0);
            }
            for next in self.successors(&states.items[number as usize], &mut table, &mut runs) {
                if states.find(&next).is_none() {
                    open.push((height(&next), states.number(next)));
                }
            }
        }
        Growth {
            top: states.items.swap_remove(highest.1 as usize),
            was_still_rising: runs >= MAX_RUNS
                && rises >= RISES
                && 4 * runs_at_last_rise >= 3 * MAX_RUNS,
        }
    }

    /// Runs that fail or end the game have none.
    fn successors(&self, state: &Packed, table: &mut Table, runs: &mut usize) -> Vec<Packed> {
        let mut found = Vec::new();
        while *runs < MAX_RUNS {
            let mut next = state.clone();
            (table.ledger, table.work) = (Ledger::default(), 0);
            let is_whole = step(self, &mut next, table).is_ok();
            if is_whole && table.ledger.ending.is_none() {
                found.push(next);
            }
            *runs += 1 + table.work as usize / 1_000;
            let Source::Branches(branches) = &mut table.source else {
                break;
            };
            let has_more = branches.advance();
            branches.rewind();
            if !has_more {
                break;
            }
        }
        found
    }
}
