//! From a slot's tallies to what it means, and whether it is ever at fault.

use std::cmp::Reverse;

use super::slots::Slot;
use super::tally::{Miss, Tally};
use crate::check::fault::Fault;
use crate::check::kinds::{GameKind, LabelSupport};
use crate::check::meaning::{Meaning, Meaning::*, POT_KEPT};
use crate::check::text::labels::Topic;
use crate::support::words::joined;

// In bits. With these, an unlabelled slot needs three or four good figures before a bad one counts against it.
/// What it costs to suppose a meaning, as one of a few dozen.
const SUPPOSING: f64 = 4.0;
const A_MISS: f64 = 3.5;
/// How far a meaning with misses must lead to accuse.
pub const MARGIN: f64 = 4.0;
/// A meaning that earns this much without a miss outranks any label.
const OUTRANKS_A_LABEL: f64 = 6.0;

/// A total that was never right must have moved with the true one this often.
const DRIFTS_TO_ACCUSE: u64 = 3;
const DRIFTS_WITHOUT_A_LABEL: u64 = 5;

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub meaning: Meaning,
    pub bits: f64,
    pub compared: u64,
    pub trust: Trust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Holds,
    /// It has misses, and is too weak to accuse anyone.
    Doubtful,
    Broken,
}

/// What is known of the whole file, which decides how far a label is believed.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub kind: &'a dyn GameKind,
    /// Whether it is in an assignment's own wording.
    pub is_prescribed: bool,
    /// Whether some figure counts the wins, or the losses, as its label says.
    pub counts_results: bool,
    pub rounds: u64,
}

impl Tally {
    fn score(&self) -> f64 {
        let supposing = match self.meaning {
            OwnOrNextSeat { .. } => SUPPOSING + 3.0,
            Seat { of: 3.., .. } | OwnSeat { of: 3.. } | NextSeat { of: 3.. } => SUPPOSING + 2.0,
            meaning if meaning.slip().is_some() => SUPPOSING,
            _ if self.is_labelled => 0.0,
            _ => SUPPOSING,
        };
        let mistakes = if self.is_one_sided() && self.hits > 1 {
            self.misses.min(1)
        } else {
            self.misses - self.near_misses
        };
        self.bits - A_MISS * mistakes as f64 - supposing
    }

    /// Whether it holds often enough for its misses to be the program's fault. A label counts as one more hit.
    fn mostly_holds(&self) -> bool {
        let (good, bad) = (
            self.fresh_hits + self.near_misses / 2,
            self.misses - self.near_misses,
        );
        let label = u64::from(self.is_labelled);
        match self.meaning {
            // A bank may be wrong after every loss, which is half the games.
            Purse => self.hits + label > 1 && (self.is_one_sided() || 2 * good >= bad),
            // A known slip is itself an accusation, so it must nearly always fit.
            meaning if meaning.slip().is_some() => good > 4 * bad,
            _ => {
                let enough = if self.is_labelled {
                    DRIFTS_TO_ACCUSE
                } else {
                    DRIFTS_WITHOUT_A_LABEL
                };
                (self.hits > 0 || self.near_misses > enough) && good + label > bad
            }
        }
    }

    fn is_clean(&self) -> bool {
        self.misses == 0 && self.meaning.slip().is_none()
    }

    fn reading(&self, trust: Trust) -> Reading {
        Reading {
            meaning: self.meaning,
            bits: self.score().max(0.0),
            compared: self.hits + self.misses,
            trust,
        }
    }
}

/// The first of those with the highest score.
fn best<'a>(tallies: impl Iterator<Item = &'a Tally>) -> Option<&'a Tally> {
    tallies.reduce(|best, next| {
        if next.score() > best.score() {
            next
        } else {
            best
        }
    })
}

impl Slot {
    pub fn reading(&self, setting: Setting<'_>) -> Option<Reading> {
        // The assignment has no bets of a program's own, and its labels are not those of a table of many players.
        let is_own_idea = |meaning| match meaning {
            Seat { of: 3.., .. }
            | OwnSeat { of: 3.. }
            | NextSeat { of: 3.. }
            | OwnOrNextSeat { of: 3.. } => self.hint.is_some_and(|hint| hint.is_prescribed),
            _ => matches!(meaning, Purse | PurseBackwards | Bet),
        };
        let is_possible = |tally: &&Tally| {
            let is_a_menu_answer =
                tally.meaning.is_seat() && tally.misses > 0 && self.may_be_a_menu_answer();
            // A bet can pass for a player's total, or for takings that were wrong from the first.
            let passes_for = |first: &Miss| {
                tally.meaning.is_seat() || tally.meaning == Takings && first.is_untried
            };
            let may_be_a_bet = setting.kind.is_for_money()
                && !tally.is_labelled
                && tally.missed.first().is_some_and(passes_for);
            !(setting.is_prescribed && is_own_idea(tally.meaning)
                || is_a_menu_answer
                || may_be_a_bet)
        };
        let possible = || self.tallies.iter().filter(is_possible);
        let tried = || possible().filter(|tally| tally.hits + tally.misses > 0);
        let clean = best(tried().filter(|tally| tally.is_clean()));
        let clean_bits = clean.map_or(0.0, Tally::score).max(0.0);
        let is_sure = self.is_label_sure(setting);
        let labelled_and_clean =
            best(tried().filter(|tally| tally.is_labelled && tally.is_clean()));
        let suits_its_label = possible().any(|tally| tally.is_labelled && tally.is_clean());
        if is_sure
            && !suits_its_label
            && (self.has_binding_label() || clean_bits < OUTRANKS_A_LABEL)
        {
            let labelled = || tried().filter(|tally| tally.is_labelled);
            // Of meanings that miss equally often, the one that held the longest is the likeliest.
            let failing = |tally: &Tally| {
                (
                    tally.misses,
                    Reverse(tally.missed.first().map(|miss| miss.place.line)),
                )
            };
            let least = labelled().map(failing).min();
            return best(labelled().filter(|tally| Some(failing(tally)) == least))
                .map(|tally| tally.reading(Trust::Broken));
        }
        let holds = if clean_bits > 0.0 {
            clean
        } else {
            labelled_and_clean
        };
        let may_lead =
            |tally: &&Tally| tally.meaning.slip().is_none() || self.is_broken(tally, clean_bits);
        let leader = best(
            tried()
                .filter(|tally| !tally.is_clean() && tally.score() > clean_bits)
                .filter(may_lead),
        );
        match leader {
            Some(tally) if self.is_broken(tally, clean_bits) => Some(tally.reading(Trust::Broken)),
            Some(tally) if holds.is_none() => Some(tally.reading(Trust::Doubtful)),
            _ => holds.map(|tally| tally.reading(Trust::Holds)),
        }
    }

    /// Whether a meaning with misses accuses the slot. `clean_bits` are those of the best meaning with none.
    fn is_broken(&self, tally: &Tally, clean_bits: f64) -> bool {
        let margin = if tally.is_labelled || tally.near_misses > 0 {
            MARGIN / 2.0
        } else {
            MARGIN
        };
        let is_attested = tally.score() >= clean_bits + margin && tally.mostly_holds();
        // Small numbers match a player's total by chance.
        let is_small = tally.meaning.is_seat() && self.highest <= 6 && tally.near_misses == 0;
        let is_another_total = tally.near_misses == 0 && self.is_always_a_total(tally.hits);
        // A total that is right as each turn opens may have the turn so far added to it.
        let has_the_pot = tally.meaning.is_seat()
            && self.comes_roll_after_roll()
            && tally
                .missed
                .iter()
                .all(|miss| miss.standing.roll.has_choice && miss.standing.table.rolls > 1);
        is_attested && !has_the_pot && !is_small && !is_another_total && !tally.meaning.is_loose()
    }

    /// The total of one of these players that it keeps to the longest, if its label allows one and it is none of them.
    pub fn as_a_broken_total(&self, seats: &[usize]) -> Option<Reading> {
        let totals = || {
            self.tallies.iter().filter(|tally| {
                tally.is_labelled
                    && match tally.meaning {
                        Seat { of: 2, seat } => seats.contains(&seat),
                        Takings | OwnSeat { of: 2 } | NextSeat { of: 2 } => seats.len() == 2,
                        other => other == Score,
                    }
            })
        };
        let held_longest =
            |tally: &&Tally| Reverse(tally.missed.first().map(|miss| miss.place.line));
        let closest = totals().min_by_key(|tally| (held_longest(tally), tally.misses))?;
        (closest.misses > 0 && !self.is_always_a_total(0)).then(|| closest.reading(Trust::Broken))
    }

    /// Whether it has been some player's total without a miss, more than so many times.
    fn is_always_a_total(&self, times: u64) -> bool {
        let mut totals = self.tallies.iter().filter(|tally| tally.meaning.is_total());
        totals.any(|tally| tally.is_clean() && tally.hits > times)
    }

    /// Whether it has no label, and is never more than an answer to a menu could be.
    fn may_be_a_menu_answer(&self) -> bool {
        self.hint.is_none() && self.highest <= 6
    }

    pub fn counts_results(&self) -> bool {
        let mut counts = self
            .tallies
            .iter()
            .filter(|tally| matches!(tally.meaning, Wins | Losses));
        counts.any(|tally| tally.is_labelled && tally.is_clean() && tally.bits > 1.0)
    }

    /// The usual mistakes with a turn's score make it another honest figure: the last die, or the player's total.
    /// Between turns the words may mean something else, as in "Ann's turn, score 20".
    pub fn has_binding_label(&self) -> bool {
        self.hint.is_some_and(|hint| hint.topic == Topic::TurnScore) && self.comes_roll_after_roll()
    }

    /// Whether the label alone is enough to accuse.
    fn is_label_sure(&self, setting: Setting<'_>) -> bool {
        let Some(hint) = self.hint else { return false };
        let support = LabelSupport {
            is_prescribed: setting.is_prescribed,
            counts_results: setting.counts_results,
            is_of_one_game: setting.rounds == 1 && self.sightings > 0,
            mostly_holds: self
                .tallies
                .iter()
                .any(|tally| tally.is_labelled && tally.hits > tally.misses),
            comes_roll_after_roll: self.comes_roll_after_roll(),
            is_always_a_total: self.is_always_a_total(0),
            highest: self.highest,
        };
        hint.topic == Topic::Captured || setting.kind.is_label_sure(hint, support)
    }

    /// Each time that the slot was not this meaning.
    pub fn faults(&self, meaning: Meaning, knows_the_turns: bool) -> Vec<Fault> {
        let (honest, cause) = meaning
            .slip()
            .map_or((meaning, None), |(honest, cause)| (honest, Some(cause)));
        let tally = self.tallies.iter().find(|tally| tally.meaning == honest);
        let missed = tally.into_iter().flat_map(|tally| &tally.missed);
        let follows_the_total = tally.is_some_and(|tally| tally.near_misses >= DRIFTS_TO_ACCUSE);
        let fault = |miss: &Miss| {
            let fault = Fault::new(describe(honest, miss)).at(&miss.place, miss.standing.round);
            let off_by = match miss.wanted {
                Some(wanted) if honest != Target => Some(miss.stated[0].saturating_sub(wanted)),
                _ => None,
            };
            let is_pot_kept = off_by
                .is_some_and(|off_by| honest.is_seat() && miss.standing.has_just_lost(off_by));
            let roll = &miss.standing.roll;
            let is_unpaid = roll.bonus != 0
                && off_by == Some(-roll.bonus)
                && matches!(honest, Takings | Score | Paid);
            let cause = cause.or(is_pot_kept.then_some(POT_KEPT)).map(str::to_owned);
            let is_carried = miss.is_carried_over
                && tally.is_some_and(|tally| tally.fresh_hits > 2 + tally.misses);
            let cause = cause.or(is_carried
                .then(|| "the turn's score is not set back to 0 for each turn".to_owned()));
            let cause = cause.or(is_unpaid.then(|| format!("a {} went unpaid", roll.total)));
            // Holds are guessed, so a player's total must have been right once before it can be called wrong.
            let is_slight =
                cause.is_some() || off_by.is_some_and(|off_by| off_by.unsigned_abs() == 1);
            let is_misguessed = miss.is_untried
                && !knows_the_turns
                && !follows_the_total
                && honest.is_seat()
                && miss.standing.roll.has_choice
                && !is_slight;
            // A race that fits only with a turn skipped has been misread somewhere.
            let is_off_track = miss.standing.has_skipped && cause.is_none();
            Fault {
                is_doubtful: is_misguessed || is_off_track,
                cause,
                off_by,

                ..fault
            }
        };
        missed.map(fault).collect()
    }
}

fn describe(meaning: Meaning, miss: &Miss) -> String {
    let (name, stated, standing) = (meaning.name(), joined(&miss.stated, " "), &miss.standing);
    let wanted = match (miss.wanted, meaning) {
        (Some(wanted), _) => wanted.to_string(),
        (_, list) if list.is_list() => match &standing.expected_list(list)[..] {
            [] => "empty".to_owned(),
            list => joined(list, " "),
        },
        (_, Target) => {
            return format!(
                "{stated} is called the target, but a first roll of {} ends the game",
                standing.roll.total
            );
        }
        (_, Purse) => {
            return format!("{name} is {stated}, but that is not what it was, moved by the bet");
        }
        _ => return format!("{name} is {stated}, but this roll has none"),
    };
    let reason = standing
        .reason(meaning)
        .map_or_else(String::new, |reason| format!(": {reason}"));
    format!("{name} is {stated}, but should be {wanted}{reason}")
}
