//! Which of a program's sums of money is the player's bank. Round sums often add up to one another by chance.

use super::figures::Key;
use super::reading::{Reading, Trust};
use super::whole::Evidence;
use crate::check::meaning::Meaning;

impl Evidence {
    /// Drops the readings that would accuse something other than the player's bank.
    pub(super) fn keep_true_banks(&self, readings: &mut Vec<(Key, Reading)>) {
        let holds = |found: &&(Key, Reading)| {
            found.1.meaning == Meaning::Purse && found.1.trust == Trust::Holds
        };
        let has_a_sound_bank = readings
            .iter()
            .filter(holds)
            .any(|found| found.1.compared > 1);
        readings.retain(|(key, reading)| match (reading.meaning, reading.trust) {
            // Beside a player's own bank, one that moves the other way is the house's.
            (Meaning::PurseBackwards, _) => {
                !has_a_sound_bank && reading.compared >= self.games.min(2)
            }
            (Meaning::Purse, Trust::Doubtful | Trust::Broken) => {
                let slot = &self.slots[key];
                let (hits, misses) = slot.record(Meaning::Purse);
                let restates_an_amount = slot.record(Meaning::Bet).1 == 0;
                !restates_an_amount && (hits >= misses || !has_a_sound_bank)
            }
            _ => true,
        });
    }
}
