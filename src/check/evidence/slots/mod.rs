//! For one slot, how often each meaning has held.

use std::rc::Rc;

use super::purse::Purse;
use crate::check::quantity::{Quantity, Quantity::*};
use crate::check::replay::{Standing, Theory, surprise_of};
use crate::check::text::shapes::Place;
use crate::check::text::tokens::Cell;
use crate::check::text::wording::Hint;
use crate::rules::Ending;

/// How many misses of one meaning are kept to be told, and how many lines of one slot.
const MISSES_KEPT: usize = 20;
const LINES_KEPT: usize = 50;
/// A meaning with this many misses has told all that it can.
const MOST_MISSES: u64 = 100;
/// An opening bank is a multiple of this.
const ROUND_SUM: i64 = 50;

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

enum Agreement {
    /// With the share of the figure's surprise that the meaning earns.
    Hit(f64),
    Excused,
    /// No fault, but it counts against the meaning.
    Strained,
    Miss(Option<i64>),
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

    fn agreement(&mut self, stated: i64, opening: Option<i64>, at: &Sighting<'_>) -> Agreement {
        let (quantity, standing) = (self.quantity, &**at.standing);
        if quantity == AnyFace {
            return if standing.roll.faces.contains(&stated) {
                Agreement::Hit(0.4)
            } else {
                Agreement::Miss(None)
            };
        }
        if !quantity.spans_games() && self.slip_round != standing.round {
            self.slip = 0;
        }
        let expected = standing.expected(quantity, at.theory);
        if expected.allows(stated - self.base)
            || self.slip != 0 && expected.allows(stated - self.base - self.slip)
        {
            return Agreement::Hit(1.0);
        }
        let is_fresh = !quantity.spans_games() || at.may_be_new_run;
        let opens_next_round = standing.ends_round() && is_fresh && opening == Some(stated);
        let has_no_target = quantity == Target
            && stated <= 0
            && (expected.value.is_none() || standing.table.is_over);
        let is_a_pot = |pot| standing.expected(pot, at.theory).allows(stated);
        let pots = [Pot, PotAsItWas, PotWithBust];
        let race_has_ended = at.may_be_new_run && at.theory.profile.goal().is_some();
        let opens_next_race = stated == 0 && quantity.is_seat() && race_has_ended;
        // The closing lines of a race give the players in any order.
        let is_a_final_total = race_has_ended
            && quantity.is_seat()
            && self.hits > self.misses
            && standing.totals.seats[1][..2].contains(&stated);
        if opens_next_round || opens_next_race || has_no_target || is_a_final_total {
            return Agreement::Excused;
        }
        if pots.contains(&quantity) && pots.into_iter().any(is_a_pot) {
            return Agreement::Strained;
        }
        let Some(value) = expected.value else {
            return Agreement::Miss(None);
        };
        let off_by = stated.saturating_sub(value);
        let is_first = self.hits + self.misses == 0 && self.base == 0;
        if quantity == Takings
            && is_first
            && at.theory.profile.is_staked()
            && off_by > 0
            && off_by % ROUND_SUM == 0
        {
            self.base = off_by;
            return Agreement::Hit(0.5);
        }
        let before = standing.before_round(quantity);
        // A total that starts again with every game is just the score.
        let is_just_the_score = !at.theory.profile.is_staked()
            && self
                .restart_round
                .is_some_and(|round| round + 1 == standing.round);
        if at.may_be_new_run
            && !is_just_the_score
            && before != 0
            && expected.allows((stated - self.base).saturating_add(before))
        {
            (self.slip, self.restart_round) = (-before, Some(standing.round));
            return Agreement::Hit(0.5);
        }
        let wanted = value.saturating_add(self.base + self.slip);
        if quantity.is_running() {
            (self.slip, self.slip_round) =
                (off_by.clamp(-1 << 58, 1 << 58) - self.base, standing.round);
        }
        Agreement::Miss(Some(wanted))
    }
}

fn list_agreement(tally: &Tally, stated: &[i64], standing: &Standing) -> Agreement {
    let quantity = tally.quantity;
    let wanted = standing.expected_list(quantity);
    let are_digits_of = |number: i64| {
        let mut digits: Vec<i64> = number
            .to_string()
            .bytes()
            .map(|digit| i64::from(digit) - 48)
            .collect();
        digits.sort_unstable();
        digits == wanted
    };
    // A row of fixed length has a 0 for each die that is left out.
    let without_zeros = &stated[stated.partition_point(|&number| number <= 0)..];
    match *stated {
        _ if without_zeros == wanted => Agreement::Hit(if wanted.is_empty() { 0.1 } else { 1.0 }),
        // A program may give each die a sentence of its own.
        [number] if !tally.is_labelled && wanted.contains(&number) => Agreement::Excused,
        [number] if number > 10 && quantity != Faces && are_digits_of(number) => {
            Agreement::Hit(1.0)
        }
        _ => Agreement::Miss(None),
    }
}

fn purse_agreement(
    tally: &Tally,
    stated: i64,
    standing: &Standing,
    purse: &mut Purse,
) -> Agreement {
    let quantity = tally.quantity;
    if quantity == Bet {
        return if purse.was_shown(stated.abs()) {
            Agreement::Hit(0.3)
        } else {
            Agreement::Miss(None)
        };
    }
    if !standing.table.is_over {
        return if purse.was_shown(stated) {
            Agreement::Excused
        } else {
            Agreement::Miss(None)
        };
    }
    if let Some(settled) = purse
        .settled
        .filter(|&settled| quantity == Purse && settled != stated)
    {
        // Some programs take the next bet out of the bank as soon as it is placed.
        return match purse.is_a_new_bet(settled.saturating_sub(stated)) {
            true => Agreement::Excused,
            false => Agreement::Miss(Some(settled)),
        };
    }
    match purse.bet_for(stated, standing, quantity == PurseBackwards) {
        // Small numbers are often a sum of two others by chance.
        Some(_) if stated < 13 => Agreement::Hit(0.2),
        Some(bet) => {
            if quantity == Purse {
                purse.remember(bet);
                purse.settled = Some(stated).filter(|_| tally.misses == 0);
            }
            Agreement::Hit(1.0)
        }
        None if purse.has_side_bets => Agreement::Excused,
        None if standing.round == 0 && !purse.knows_a_bank_like(stated) => Agreement::Excused,
        None => Agreement::Miss(purse.likely(standing).filter(|&likely| likely != stated)),
    }
}
