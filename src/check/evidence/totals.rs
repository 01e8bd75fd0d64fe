//! A race whose totals are wrong every time.
//!
//! No figure then agrees with the rules often enough to show what it means. But a race is not played without totals, so if
//! none is right, and it is clear where the turns end, the figure that is labelled as one is at fault.

use std::collections::BTreeMap;

use super::events::Occurrence;
use super::figures::Key;
use super::reading::{MARGIN, Reading, Trust};
use super::whole::Evidence;
use crate::check::meaning::Meaning;
use crate::check::text::labels::names_a_grand_total;
use crate::check::text::templates::{TemplateId, Templates};

/// Fewer turns than this do not show where turns end.
const ENOUGH_TURNS: u64 = 3;

type Readings = BTreeMap<Key, Reading>;

fn is_a_sound_total(reading: &Reading) -> bool {
    let meaning = reading.meaning;
    let is_a_total = meaning.is_total() || meaning.slip().is_some();
    is_a_total && reading.trust != Trust::Doubtful && reading.bits >= MARGIN
}

impl Evidence {
    /// Whether the holds are shown by more than the totals: by the turn's score, or by a line that closes each turn.
    pub(super) fn knows_the_turns(&self, readings: &Readings) -> bool {
        let of_the_pot = readings.values().filter(|reading| {
            reading.meaning.is_of_the_pot()
                && reading.trust == Trust::Holds
                && reading.bits > MARGIN
        });
        let pots: u64 = of_the_pot.map(|reading| reading.compared).sum();
        let closes_each_turn = self.occasions.iter().any(|when| {
            when.is_always(Occurrence::RoundEnds) && when.count + 1 >= self.turns.count
        });
        !self.turns.has_skipped
            && self.turns.count >= ENOUGH_TURNS
            && (2 * pots >= self.turns.count || closes_each_turn)
    }

    /// Reads the figures that are called totals as such, where their player's total has not been found.
    pub(super) fn insist_on_totals(&self, readings: &mut Readings, templates: &Templates) {
        let lacks_a_total = |seat: usize| {
            let mut found = readings
                .iter()
                .filter(|(_, reading)| is_a_sound_total(reading));
            found.all(|(key, reading)| self.seat_of_total(key, reading) == Some(1 - seat))
        };
        let mut broken = Vec::new();
        for (key, slot) in &self.slots {
            let may_be_of = |seat: &usize| {
                self.seat_of_template(key.template)
                    .is_none_or(|own| own == *seat)
            };
            let seats: Vec<usize> = (0..2)
                .filter(may_be_of)
                .filter(|&seat| lacks_a_total(seat))
                .collect();
            if !seats.is_empty() && self.could_be_a_total(key, readings, templates) {
                broken.extend(
                    slot.as_a_broken_total(&seats)
                        .map(|reading| (*key, reading)),
                );
            }
        }
        readings.extend(broken);
    }

    /// The figure must mean nothing else that matters. A grand total may be no more than a turn's score, if another figure is that.
    fn could_be_a_total(&self, key: &Key, readings: &Readings, templates: &Templates) -> bool {
        let is_read =
            |reading: &&Reading| reading.trust == Trust::Holds && reading.meaning.is_result();
        let words: Vec<&str> = templates.all[key.template].words().collect();
        let is_grand = names_a_grand_total(&words)
            && self.occasions[key.template].is_always(Occurrence::RoundEnds);
        let slot = &self.slots[key];
        match readings.get(key).filter(is_read) {
            Some(reading) => {
                let pots = readings
                    .values()
                    .filter(is_read)
                    .filter(|reading| reading.meaning.is_of_the_pot());
                is_grand && reading.meaning.is_of_the_pot() && pots.count() > 1
            }
            None => is_grand || slot.highest > slot.lowest,
        }
    }

    /// Whether each of two players has words of their own for a roll.
    pub(super) fn has_dice_of_both_players(&self) -> bool {
        let with_dice = || (0..self.occasions.len()).filter(|&template| self.dice.are_in(template));
        (0..2).all(|seat| with_dice().any(|template| self.seat_of_template(template) == Some(seat)))
    }

    /// The one of two players whose rolls the template always follows.
    fn seat_of_template(&self, template: TemplateId) -> Option<usize> {
        let when = &self.occasions[template];
        (0..2).find(|&seat| when.count > 1 && when.is_always(Occurrence::RolledBy(seat)))
    }

    fn seat_of_total(&self, key: &Key, reading: &Reading) -> Option<usize> {
        match reading.meaning {
            Meaning::Seat { of: 2, seat } => Some(seat),
            Meaning::OwnSeat { of: 2 } | Meaning::Score => self.seat_of_template(key.template),
            _ => None,
        }
    }
}
