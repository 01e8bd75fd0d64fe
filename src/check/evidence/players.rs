//! Two players: their scoreboard and the winner.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::endings::Gap;
use super::events::{Occasions, Occurrence};
use super::figures::Key;
use super::reading::{MARGIN, Reading, Trust};
use super::slots::Slot;
use super::tally::Tally;
use crate::check::fault::Fault;
use crate::check::meaning::Meaning;
use crate::check::replay::ReplayState;
use crate::check::text::templates::Templates;
use crate::check::text::wording::ClaimedResult;

/// The most that one roll of a race adds.
const ONE_ROLL: i64 = 6;

pub struct Players<'a> {
    pub templates: &'a Templates,
    pub occasions: &'a [Occasions],
    pub readings: &'a BTreeMap<Key, Reading>,
    /// How many times the program was run.
    pub runs: u64,
    /// Whether some figure has reached the goal, perhaps by a last roll that is not shown.
    pub shows_the_goal: bool,
    pub names: OnceCell<Vec<[&'a str; 2]>>,
}

/// How many players the figure shows there to be.
fn seats_in(reading: &Reading) -> Option<usize> {
    match reading.meaning {
        Meaning::Seat { of, .. }
        | Meaning::OwnSeat { of }
        | Meaning::NextSeat { of }
        | Meaning::OwnOrNextSeat { of } => (reading.bits >= MARGIN).then_some(of),
        _ => None,
    }
}

/// Whether the scores fit different numbers of players, so that the turns have been misread.
pub fn seats_disagree(readings: &BTreeMap<Key, Reading>) -> bool {
    let mut counts = readings
        .values()
        .filter(|reading| reading.trust != Trust::Doubtful)
        .filter_map(seats_in);
    counts
        .next()
        .is_some_and(|first| counts.any(|other| other != first))
}

impl<'a> Players<'a> {
    pub(super) fn seat_of(reading: &Reading) -> Option<usize> {
        match reading.meaning {
            Meaning::Seat { of: 2, seat }
                if reading.bits >= MARGIN && reading.trust != Trust::Doubtful =>
            {
                Some(seat)
            }
            _ => None,
        }
    }

    /// Whether the figures show that two players take turns.
    pub fn are_two(&self) -> bool {
        let counts: Vec<usize> = self.readings.values().filter_map(seats_in).collect();
        // One player's total alone does not show that the other's turns were all seen.
        let is_one_sided = |seat| {
            let mut totals = self
                .readings
                .values()
                .filter(|reading| seats_in(reading).is_some());
            totals.all(|reading| reading.meaning == Meaning::Seat { of: 2, seat })
        };
        !is_one_sided(0) && !is_one_sided(1) && counts.iter().all(|&of| of == 2)
    }

    /// A figure that is no total, by one player's name, where the same figure by the other's is that player's total.
    pub fn scoreboard_faults(&self, slots: &BTreeMap<Key, Slot>) -> Vec<Fault> {
        let totals = self
            .readings
            .iter()
            .filter_map(|(key, reading)| Some((key, Self::seat_of(reading)?)));
        let mut faults = Vec::new();
        for (known, seat) in totals {
            let is_no_total = |key: &Key| {
                let is_a_sound_total =
                    |tally: &Tally| tally.meaning.is_seat() && tally.hits > 0 && tally.misses == 0;
                let reading = self.readings.get(key);
                reading.is_none_or(|reading| !reading.meaning.is_seat())
                    && !slots[key].tallies.iter().any(is_a_sound_total)
            };
            let may_be_a_twin = |key: &Key| {
                (key.slot, key.position) == (known.slot, known.position) && is_no_total(key)
            };
            let closes_turns_of = |key: &Key, seat| {
                let when = &self.occasions[key.template];
                when.count > 2
                    && when.is_always(Occurrence::RolledBy(seat))
                    && when.is_always(Occurrence::RoundEnds)
            };
            for (key, slot) in slots.iter().filter(|(key, _)| may_be_a_twin(key)) {
                let Some(mut words) = self.templates.all[known.template]
                    .twin_words(&self.templates.all[key.template])
                else {
                    continue;
                };
                words.rotate_left(seat);
                let is_named = !self.readings.contains_key(key) && self.names().contains(&words);
                if is_named || closes_turns_of(known, seat) && closes_turns_of(key, 1 - seat) {
                    faults.extend(slot.faults(
                        Meaning::Seat {
                            of: 2,
                            seat: 1 - seat,
                        },
                        false,
                    ));
                }
            }
        }
        faults
    }

    /// Judges the last lines of a file, where they name a winner or call a tie. Returns whether any did.
    pub fn judge_winner(
        &self,
        gap: &Gap,
        last: &ReplayState,
        goal: Option<i64>,
        faults: &mut Vec<Fault>,
    ) -> bool {
        let mut totals = [0, 1].map(|seat| last.totals.seats[1][seat]);
        totals[last.seat(2)] += last.in_hand();
        let is_level = goal.is_some() || last.table.is_over && last.seat(2) == 1;
        let mut is_judged = false;
        if !is_level || gap.has_quit && goal.is_some_and(|goal| last.lead(2) < goal) {
            return false;
        }
        for said in &gap.said {
            let (template, when) = (
                &self.templates.all[said.template],
                &self.occasions[said.template],
            );
            let is_final = !when.is_in_banner
                && when.count <= self.runs
                && !template.words().any(|word| word == "round");
            let (Some(claim), true) = (template.claim, is_final) else {
                continue;
            };
            let named = self.seat_named_by(template);
            // A player who is said to lose makes the other the winner, unless it is only the turn that is lost.
            let is_of_a_turn = |goal| {
                last.is_bust() && last.lead(2) < goal || template.words().any(|word| word == "turn")
            };
            let (result, winner) = match (claim.result, named) {
                (ClaimedResult::Loss, _) if goal.is_none_or(is_of_a_turn) => continue,
                (ClaimedResult::Loss, loser) => (ClaimedResult::Win, loser.map(|seat| 1 - seat)),
                other => other,
            };
            let [first, second] = totals;
            let is_known = self.are_two()
                || goal.is_none() && last.rounds_begun == 2 && !self.names().is_empty();
            let message = match (result, winner, goal) {
                _ if !is_known => continue,
                (_, _, Some(goal))
                    if self.shows_the_goal
                        && (goal - ONE_ROLL..goal).contains(&first.max(second)) =>
                {
                    continue;
                }
                (ClaimedResult::Win, _, Some(goal)) if first.max(second) < goal => {
                    format!("a winner is named, but nobody has {goal}")
                }
                (ClaimedResult::Win, Some(seat), Some(goal)) if totals[seat] < goal => {
                    "the wrong player is named the winner".to_owned()
                }
                (ClaimedResult::Win, Some(_), None) if first == second => {
                    "a tie is called a win".to_owned()
                }
                (ClaimedResult::Win, Some(seat), None) if totals[seat] < totals[1 - seat] => {
                    "the wrong player is named the winner".to_owned()
                }
                (ClaimedResult::Tie, _, None) if first != second => "a tie is called".to_owned(),
                _ => String::new(),
            };
            is_judged = true;
            if !message.is_empty() {
                faults.push(
                    Fault::new(format!(
                        "{message}, with the totals at {first} and {second}"
                    ))
                    .at(&said.place, last.round),
                );
            }
        }
        is_judged
    }
}
