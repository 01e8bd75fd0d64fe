//! Which of a program's sums of money is the player's bank. Round sums often add up to one another by chance.

use super::events::Event;
use super::figures::{Key, PlaceInList};
use super::purse::SURELY_MONEY;
use super::reading::{Reading, Trust};
use super::slots::Slot;
use super::whole::Evidence;
use crate::check::quantity::Quantity;
use crate::check::text::templates::Templates;

/// A sum that is on average less than this share of another is a bet or a gain.
const SHARE_OF_A_BANK: f64 = 0.7;

impl Evidence {
    /// Drops the readings that would accuse something other than the player's bank.
    pub(super) fn keep_true_banks(&self, readings: &mut Vec<(Key, Reading)>) {
        let holds = |found: &&(Key, Reading)| {
            found.1.quantity == Quantity::Purse && found.1.trust == Trust::Holds
        };
        let has_a_sound_bank = readings
            .iter()
            .filter(holds)
            .any(|found| found.1.compared > 1);
        let read: Vec<Key> = readings.iter().map(|found| found.0).collect();
        readings.retain(|(key, reading)| {
            let slot = &self.slots[key];
            let is_smaller = || {
                self.sums()
                    .any(|(_, other)| slot.mean() < SHARE_OF_A_BANK * other.mean())
            };
            match (reading.quantity, reading.trust) {
                // Beside a player's own bank, one that moves the other way is the house's.
                (Quantity::PurseBackwards, _) => {
                    let is_a_sum_beside = |(other, slot): (&Key, &Slot)| {
                        other.template == key.template
                            && other.slot != key.slot
                            && slot.lowest >= SURELY_MONEY
                            && !read.contains(other)
                            && other.position != PlaceInList::Whole
                    };
                    let is_by_chance = reading.compared < self.games.min(2);
                    !(has_a_sound_bank
                        || is_by_chance
                        || is_smaller()
                        || self.slots.iter().any(is_a_sum_beside))
                }
                (Quantity::Purse, Trust::Holds) => true,
                (Quantity::Purse, _) => {
                    let (hits, misses) = slot.record(Quantity::Purse);
                    let restates_an_amount = slot.record(Quantity::Bet).1 == 0;
                    let may_be_the_bank = !is_smaller() && (hits == misses || !has_a_sound_bank);
                    !restates_an_amount && (hits > misses || may_be_the_bank)
                }
                _ => true,
            }
        });
    }

    /// A bank that is sound after every win has the same label after a loss, and the other way round.
    pub(super) fn add_other_half_of_bank(
        &self,
        readings: &mut Vec<(Key, Reading)>,
        templates: &Templates,
    ) {
        let result_of = |key: &Key| {
            [Event::Win, Event::Loss].map(|event| self.occasions[key.template].is_always(event))
        };
        let context = |key: &Key| templates.all[key.template].context(key.slot, key.slot);
        let sound = readings.iter().filter(|(_, reading)| {
            reading.quantity == Quantity::Purse && reading.trust == Trust::Holds
        });
        let sound: Vec<Key> = sound.map(|found| found.0).collect();
        for (key, slot) in &self.slots {
            let is_its_half = |other: &Key| {
                let [own, others] = [key, other].map(result_of);
                own[0] != own[1]
                    && own == [others[1], others[0]]
                    && key.position == other.position
                    && context(key).len() > 2
                    && context(key) == context(other)
            };
            let is_read = readings
                .iter()
                .any(|(read, reading)| read == key && reading.quantity.is_result());
            if !is_read && sound.iter().any(is_its_half) {
                readings.extend(
                    slot.as_broken(Quantity::Purse)
                        .map(|reading| (*key, reading)),
                );
            }
        }
    }

    /// The figures that may be money, and change.
    fn sums(&self) -> impl Iterator<Item = (&Key, &Slot)> {
        self.slots.iter().filter(|(key, slot)| {
            key.position != PlaceInList::Whole
                && slot.highest >= SURELY_MONEY
                && slot.highest > slot.lowest
        })
    }
}
