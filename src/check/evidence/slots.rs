//! For one slot, how often each meaning has held.

mod agreement;

use std::rc::Rc;

use super::purse::Purse;
use crate::check::quantity::{Quantity, Quantity::*};
use crate::check::replay::{Standing, Theory, surprise_of};
use crate::check::text::shapes::Place;
use crate::check::text::tokens::Cell;
use crate::check::text::wording::Hint;
use crate::rules::Ending;
use agreement::{Agreement, list_agreement, purse_agreement};

/// How many misses of one meaning are kept to be told, and how many lines of one slot.
const MISSES_KEPT: usize = 20;
const LINES_KEPT: usize = 50;
/// A meaning with this many misses has told all that it can.
const MOST_MISSES: u64 = 100;

/// In bits.
const A_STRAIN: f64 = 1.5;
const A_DRIFT: f64 = 2.0;

/// A figure's surroundings.
pub struct Sighting<'a> {
    pub place: &'a Place,
    pub standing: &'a Rc<Standing>,
    pub theory: &'a Theory,
    /// Whether the program may have been started again for this game.
    pub may_be_new_run: bool,
}

pub struct Miss {
    pub place: Place,
    pub stated: Vec<i64>,
    pub wanted: Option<i64>,
    /// Whether the meaning had yet to hold for any telling figure.
    pub is_untried: bool,
    /// Whether it is a pot that is too large wherever the turns begin.
    pub is_carried_over: bool,
    pub standing: Rc<Standing>,
}

pub struct Tally {
    pub quantity: Quantity,
    pub is_labelled: bool,
    pub hits: u64,
    /// Those that did not just repeat the slot's last value.
    pub fresh_hits: u64,
    pub bits: f64,
    pub misses: u64,
    /// Misses that are as telling as a hit: by just the pot that was lost, or by next to nothing in a large total.
    pub telling: u64,
    pub missed: Vec<Miss>,
    /// How many of the hits, and of the misses, came after a win.
    hits_on_wins: u64,
    misses_on_wins: u64,
    /// What the program counts from, and the error that it has carried since its last slip.
    base: i64,
    slip: i64,
    slip_round: u64,
    /// The last round in which it started again from nothing.
    restart_round: Option<u64>,
}

pub struct Slot {
    pub hint: Option<Hint>,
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
    pub fn new(theory: &Theory, is_list: bool, hint: Option<Hint>) -> Self {
        let profile = &theory.profile;
        let tally = |&quantity: &Quantity| {
            let honest = quantity.slip().map_or(quantity, |slip| slip.0);
            let is_labelled = hint.is_some_and(|hint| profile.allows(hint, honest));
            Tally {
                quantity,
                is_labelled,
                hits: 0,
                fresh_hits: 0,
                bits: 0.0,
                misses: 0,
                telling: 0,
                missed: Vec::new(),
                hits_on_wins: 0,
                misses_on_wins: 0,
                base: 0,
                slip: 0,
                slip_round: 0,
                restart_round: None,
            }
        };
        let tallies: Vec<Tally> = profile
            .quantities
            .iter()
            .filter(|q| q.is_list() == is_list)
            .map(tally)
            .collect();
        Self {
            hint: hint.filter(|_| tallies.iter().any(|tally| tally.is_labelled)),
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

    pub fn observe(&mut self, cells: &[Cell], at: &Sighting<'_>, purse: &mut Purse) {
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
            self.lines
                .extend((self.lines.len() < LINES_KEPT).then_some(at.place.line));
            self.lowest = self.lowest.min(stated[0]);
            self.highest = self.highest.max(stated[stated.len() - 1]);
        }
        for tally in self.tallies.iter_mut().filter(|tally| !tally.is_hopeless()) {
            let agreement = match tally.quantity {
                quantity if !has_begun && !matches!(quantity, NextRollNumber | NextRollInAll) => {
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
                            .telling_bits(off_by, surprise, at)
                            .or(drifts.then_some(A_DRIFT))
                    }) {
                        (tally.telling, tally.bits) = (tally.telling + 1, tally.bits + bits);
                    }
                    if tally.missed.len() < MISSES_KEPT.min(1 + tally.hits as usize) {
                        let (place, standing) = (at.place.clone(), at.standing.clone());
                        tally.missed.push(Miss {
                            place,
                            stated: stated.clone(),
                            wanted,
                            is_untried: tally.fresh_hits == 0,
                            is_carried_over: is_carried_over
                                && matches!(tally.quantity, Pot | PotAsItWas | PotWithBust),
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
        self.is_spent = self.sightings.is_multiple_of(MOST_MISSES)
            && self.sightings > 0
            && self.tallies.iter().all(Tally::is_hopeless);
    }

    /// A pot that is shown after every roll is that roll, or else its last value and that roll.
    fn is_a_carried_pot(&self, stated: i64, standing: &Standing) -> bool {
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

impl Tally {
    /// Whether it is a bank that is wrong after every win and no loss, or the other way round. That is one mistake.
    pub fn is_one_sided(&self) -> bool {
        let on_wins = (self.hits_on_wins, self.misses_on_wins);
        self.quantity == Purse && (on_wins == (self.hits, 0) || on_wins == (0, self.misses))
    }

    /// Giving these up keeps a long file quick.
    fn is_hopeless(&self) -> bool {
        let is_mostly_wrong = self.misses > 4 + 2 * (self.hits + self.telling);
        is_mostly_wrong && !self.is_labelled && !self.is_one_sided() || self.misses > MOST_MISSES
    }

    /// Whether a labelled total has moved when it should, and by about as much.
    fn drifts(&self, moved: i64, should_move: i64) -> bool {
        let is_near = (should_move / 2..=should_move.saturating_mul(2)).contains(&moved);
        self.is_labelled
            && matches!(self.quantity, Seat { of: 2, .. })
            && should_move > 1
            && is_near
    }

    fn telling_bits(&self, off_by: i64, surprise: f64, at: &Sighting<'_>) -> Option<f64> {
        /// The bits that it takes to say "one more" or "one less".
        const OFF_BY_ONE: f64 = 2.5;
        let is_a_total = self.quantity.is_seat() || matches!(self.quantity, Score | Pot);
        match off_by {
            _ if self.quantity.is_seat() && at.standing.has_just_lost(off_by) => Some(surprise),
            -1 | 1 if is_a_total && surprise > OFF_BY_ONE + 1.0 => Some(surprise - OFF_BY_ONE),
            _ => None,
        }
    }
}
