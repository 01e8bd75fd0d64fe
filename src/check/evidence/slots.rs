//! For one slot, how often each meaning has held.

use super::purse::Purse;
use super::tally::{Agreement, MAX_MISSES, Miss, Sighting, Tally, list_agreement, purse_agreement};
use crate::check::meaning::{Meaning, Meaning::*};
use crate::check::replay::{GameModel, ReplayState, surprise_of};
use crate::check::text::labels::Label;
use crate::check::text::tokens::ListItem;
use crate::rules::Ending;

/// How many misses of one meaning are kept to be told, and how many lines of one slot.
const MISSES_KEPT: usize = 20;
const LINES_KEPT: usize = 50;

/// In bits.
const A_STRAIN: f64 = 1.5;
const A_DRIFT: f64 = 2.0;

pub struct Slot {
    pub hint: Option<Label>,
    pub tallies: Vec<Tally>,
    /// Sightings since the first roll, and the lines of the first few.
    pub sightings: u64,
    pub lines: Vec<u64>,
    pub lowest: i64,
    pub highest: i64,

    /// Its value before the first roll.
    pub opening: Option<i64>,
    last: Vec<i64>,
    last_roll: i64,
    last_was_a_bust: bool,
    /// How often it has been seen after two rolls in a row.
    rolls_in_a_row: u64,
    is_list: bool,
    /// Whether every meaning has been given up.
    is_spent: bool,
}

impl Slot {
    pub fn new(model: &GameModel, is_list: bool, hint: Option<Label>) -> Self {
        let tally = |&meaning: &Meaning| {
            let honest = meaning.slip().map_or(meaning, |slip| slip.0);
            let is_labelled = hint.is_some_and(|hint| model.kind.label_allows(hint, honest));
            Tally::new(meaning, is_labelled)
        };
        let tallies: Vec<Tally> = model
            .possible_meanings
            .iter()
            .filter(|q| q.is_list() == is_list)
            .map(tally)
            .collect();
        let is_hint_of_use = tallies.iter().any(|tally| tally.is_labelled);
        Self {
            hint: if is_hint_of_use { hint } else { None },
            tallies,
            sightings: 0,
            lines: Vec::new(),
            lowest: i64::MAX,
            highest: i64::MIN,

            opening: None,
            last: Vec::new(),
            last_roll: -1,
            last_was_a_bust: false,
            rolls_in_a_row: 0,
            is_list,
            is_spent: false,
        }
    }

    /// How often it has been this meaning, and how often not.
    pub fn record(&self, meaning: Meaning) -> (u64, u64) {
        let tally = self.tallies.iter().find(|tally| tally.meaning == meaning);
        tally.map_or((0, 0), |tally| (tally.hits, tally.misses))
    }

    pub fn comes_roll_after_roll(&self) -> bool {
        3 * self.rolls_in_a_row > self.sightings
    }

    /// The slot's latest number.
    pub fn last(&self) -> Option<i64> {
        self.last.first().copied()
    }

    pub fn observe(&mut self, cells: &[ListItem], at: &Sighting<'_>, purse: &mut Purse) {
        if self.is_spent {
            return;
        }
        let mut stated: Vec<i64> = cells.iter().filter_map(|cell| cell.number()).collect();
        if stated.is_empty() {
            return;
        }
        stated.sort_unstable();
        let (rolls, has_begun) = (at.standing.totals.rolls, at.standing.has_begun());
        let is_carried_over = self.is_a_carried_pot(stated[0], at.standing);
        self.rolls_in_a_row += u64::from(self.last_roll + 1 == rolls);
        // Nothing new can be predicted until there has been another roll.
        let is_again = std::mem::replace(&mut self.last_roll, rolls) == rolls;
        let surprise = if is_again {
            0.2
        } else {
            self.surprise(&stated)
        };
        if has_begun {
            self.sightings += 1;

            if self.lines.len() < LINES_KEPT {
                self.lines.push(at.place.line);
            }
            self.lowest = self.lowest.min(stated[0]);
            self.highest = self.highest.max(stated[stated.len() - 1]);
        }
        for tally in self.tallies.iter_mut().filter(|tally| !tally.is_hopeless()) {
            let agreement = match tally.meaning {
                meaning if !has_begun && !matches!(meaning, NextRollNumber | NextRollInAll) => {
                    continue;
                }
                _ if self.is_list => list_agreement(tally, &stated, at.standing),
                Purse | PurseBackwards | Bet => {
                    purse_agreement(tally, stated[0], at.standing, purse)
                }
                _ => tally.agreement(stated[0], self.opening, at),
            };
            let is_won = at.standing.roll.ending == Some(Ending::Win);
            tally.fresh_hits +=
                u64::from(surprise >= 1.0 && matches!(agreement, Agreement::Hit(_)));
            tally.hits_on_wins += u64::from(is_won && matches!(agreement, Agreement::Hit(_)));
            tally.misses_on_wins += u64::from(is_won && matches!(agreement, Agreement::Miss(_)));
            match agreement {
                Agreement::Hit(share) => {
                    (tally.hits, tally.bits) = (tally.hits + 1, tally.bits + share * surprise)
                }
                Agreement::Excused => {}
                Agreement::Strained => tally.bits -= A_STRAIN,
                Agreement::Miss(wanted) => {
                    tally.misses += 1;
                    let last = self.last.first().copied().unwrap_or(0);
                    if let Some(bits) = wanted.and_then(|wanted| {
                        let off_by = stated[0].saturating_sub(wanted);
                        let drifts = tally.drifts(stated[0] - last, wanted.saturating_sub(last));
                        tally
                            .near_miss_bits(off_by, surprise, at)
                            .or(drifts.then_some(A_DRIFT))
                    }) {
                        (tally.near_misses, tally.bits) =
                            (tally.near_misses + 1, tally.bits + bits);
                    }
                    if tally.missed.len() < MISSES_KEPT.min(1 + tally.hits as usize) {
                        let (place, standing) = (at.place.clone(), at.standing.clone());
                        tally.missed.push(Miss {
                            place,
                            stated: stated.clone(),
                            wanted,
                            is_untried: tally.fresh_hits == 0,
                            is_carried_over: is_carried_over
                                && matches!(tally.meaning, Pot | PotAsItWas | PotWithBust),
                            standing,
                        });
                    }
                }
            }
        }
        if !has_begun {
            self.opening = Some(stated[0]);
        }
        (self.last, self.last_was_a_bust) = (stated, at.standing.is_bust());
        self.is_spent = self.sightings.is_multiple_of(MAX_MISSES)
            && self.sightings > 0
            && self.tallies.iter().all(Tally::is_hopeless);
    }

    /// A pot that is shown after every roll is that roll, or else its last value and that roll.
    fn is_a_carried_pot(&self, stated: i64, standing: &ReplayState) -> bool {
        let (face, rolls) = (standing.roll.total, standing.totals.rolls);
        let may_go_on = self.last_roll + 1 == rolls && !self.last_was_a_bust;
        let goes_on = may_go_on
            && self
                .last
                .first()
                .is_some_and(|last| stated.saturating_sub(*last) == face);
        let is_regular = self.rolls_in_a_row > 2;
        is_regular && self.last_roll != rolls && !standing.is_bust() && stated > face && !goes_on
    }

    /// A number that repeats the slot's last, or counts on from it, is easy to guess.
    fn surprise(&self, stated: &[i64]) -> f64 {
        match (stated, &self.last[..]) {
            (now, last) if now == last && self.lowest >= self.highest => 0.1,
            (now, last) if now == last => 0.7,
            ([now], [last]) if *now == last + 1 => 1.5,
            _ => stated.iter().map(|&number| surprise_of(number)).sum(),
        }
    }
}
