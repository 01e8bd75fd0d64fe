//! How often one meaning has held for a slot, and whether the next figure agrees with it.

use std::rc::Rc;

use super::purse::Purse;
use crate::check::meaning::{Meaning, Meaning::*};
use crate::check::replay::{GameModel, ReplayState};
use crate::check::text::templates::Line;

/// A meaning with this many misses has told all that it can.
pub const MAX_MISSES: u64 = 100;
/// An opening bank is a multiple of this.
const ROUND_SUM: i64 = 50;

/// A figure's surroundings.
pub struct Sighting<'a> {
    pub place: &'a Line,
    pub standing: &'a Rc<ReplayState>,
    pub model: &'a GameModel,
    /// Whether the program may have been started again for this game.
    pub may_be_new_run: bool,
}

pub struct Miss {
    pub place: Line,
    pub stated: Vec<i64>,
    pub wanted: Option<i64>,
    /// Whether the meaning had yet to hold for any telling figure.
    pub is_untried: bool,
    /// Whether it is a pot that is too large wherever the turns begin.
    pub is_carried_over: bool,
    pub standing: Rc<ReplayState>,
}

pub struct Tally {
    pub meaning: Meaning,
    pub is_labelled: bool,
    pub hits: u64,
    /// Those that did not just repeat the slot's last value.
    pub fresh_hits: u64,
    pub bits: f64,
    pub misses: u64,
    /// Misses that are as telling as a hit: by just the pot that was lost, or by next to nothing in a large total.
    pub near_misses: u64,
    pub missed: Vec<Miss>,
    /// How many of the hits, and of the misses, came after a win.
    pub hits_on_wins: u64,
    pub misses_on_wins: u64,
    /// What the program counts from, and the error that it has carried since its last slip.
    base: i64,
    slip: i64,
    slip_round: u64,
    /// The last round in which it started again from nothing.
    restart_round: Option<u64>,
}

pub enum Agreement {
    /// With the share of the figure's surprise that the meaning earns.
    Hit(f64),
    Excused,
    /// No fault, but it counts against the meaning.
    Strained,
    Miss(Option<i64>),
}

impl Tally {
    pub fn new(meaning: Meaning, is_labelled: bool) -> Self {
        Self {
            meaning,
            is_labelled,
            hits: 0,
            fresh_hits: 0,
            bits: 0.0,
            misses: 0,
            near_misses: 0,
            missed: Vec::new(),
            hits_on_wins: 0,
            misses_on_wins: 0,
            base: 0,
            slip: 0,
            slip_round: 0,
            restart_round: None,
        }
    }

    /// Whether it is a bank that is wrong after every win and no loss, or the other way round. That is one mistake.
    pub fn is_one_sided(&self) -> bool {
        let on_wins = (self.hits_on_wins, self.misses_on_wins);
        self.meaning == Purse && (on_wins == (self.hits, 0) || on_wins == (0, self.misses))
    }

    /// Giving these up keeps a long file quick.
    pub fn is_hopeless(&self) -> bool {
        let is_mostly_wrong = self.misses > 4 + 2 * (self.hits + self.near_misses);
        is_mostly_wrong && !self.is_labelled && !self.is_one_sided() || self.misses > MAX_MISSES
    }

    /// Whether a labelled total has moved when it should, and by about as much.
    pub fn drifts(&self, moved: i64, should_move: i64) -> bool {
        let is_near = (should_move / 2..=should_move.saturating_mul(2)).contains(&moved);
        self.is_labelled && matches!(self.meaning, Seat { of: 2, .. }) && should_move > 1 && is_near
    }

    pub fn near_miss_bits(&self, off_by: i64, surprise: f64, at: &Sighting<'_>) -> Option<f64> {
        /// The bits that it takes to say "one more" or "one less".
        const OFF_BY_ONE: f64 = 2.5;
        let is_a_total = self.meaning.is_seat() || matches!(self.meaning, Score | Pot);
        match off_by {
            _ if self.meaning.is_seat() && at.standing.has_just_lost(off_by) => Some(surprise),
            -1 | 1 if is_a_total && surprise > OFF_BY_ONE + 1.0 => Some(surprise - OFF_BY_ONE),
            _ => None,
        }
    }

    pub fn agreement(&mut self, stated: i64, opening: Option<i64>, at: &Sighting<'_>) -> Agreement {
        let (meaning, standing) = (self.meaning, &**at.standing);
        if !meaning.spans_games() && self.slip_round != standing.round {
            self.slip = 0;
        }
        let expected = standing.expected(meaning, at.model);
        if expected.allows(stated - self.base)
            || self.slip != 0 && expected.allows(stated - self.base - self.slip)
        {
            return Agreement::Hit(1.0);
        }
        let is_fresh = !meaning.spans_games() || at.may_be_new_run;
        let opens_next_round = standing.ends_round() && is_fresh && opening == Some(stated);
        let has_no_target = meaning == Target
            && stated <= 0
            && (expected.value.is_none() || standing.table.is_over);
        let is_a_pot = |pot| standing.expected(pot, at.model).allows(stated);
        let pots = [Pot, PotAsItWas, PotWithBust];
        let race_has_ended = at.may_be_new_run && at.model.goal().is_some();
        let opens_next_race = stated == 0 && meaning.is_seat() && race_has_ended;
        // The closing lines of a race give the players in any order.
        let is_a_final_total = race_has_ended
            && meaning.is_seat()
            && self.hits > self.misses
            && standing.totals.seats[1][..2].contains(&stated);
        // The roll that wins a race is not always shown.
        let is_one_roll_on = |goal| {
            let from = standing.lead(2);
            stated >= goal
                && from < goal
                && expected.allows(from)
                && at.model.die.rank_of_side(stated - from).is_some()
        };
        let has_just_won =
            meaning.is_seat() && !standing.is_bust() && at.model.goal().is_some_and(is_one_roll_on);
        if opens_next_round || opens_next_race || has_no_target || is_a_final_total || has_just_won
        {
            return Agreement::Excused;
        }
        if pots.contains(&meaning) && pots.into_iter().any(is_a_pot) {
            return Agreement::Strained;
        }
        let Some(value) = expected.value else {
            return Agreement::Miss(None);
        };
        let off_by = stated.saturating_sub(value);
        let is_first = self.hits + self.misses == 0 && self.base == 0;
        if meaning == Takings
            && is_first
            && at.model.kind.is_for_money()
            && off_by > 0
            && off_by % ROUND_SUM == 0
        {
            self.base = off_by;
            return Agreement::Hit(0.5);
        }
        let before = standing.before_round(meaning);
        // A total that starts again with every game is just the score.
        let is_just_the_score = !at.model.kind.is_for_money()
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
        if meaning.is_running() {
            (self.slip, self.slip_round) =
                (off_by.clamp(-1 << 58, 1 << 58) - self.base, standing.round);
        }
        Agreement::Miss(Some(wanted))
    }
}

pub fn list_agreement(tally: &Tally, stated: &[i64], standing: &ReplayState) -> Agreement {
    let meaning = tally.meaning;
    let wanted = standing.expected_list(meaning);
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
        [number] if number > 10 && meaning != Faces && are_digits_of(number) => Agreement::Hit(1.0),
        _ => Agreement::Miss(None),
    }
}

pub fn purse_agreement(
    tally: &Tally,
    stated: i64,
    standing: &ReplayState,
    purse: &mut Purse,
) -> Agreement {
    let meaning = tally.meaning;
    if meaning == Bet {
        return if purse.was_shown(stated.abs()) {
            Agreement::Hit(0.3)
        } else {
            Agreement::Miss(None)
        };
    }
    if !standing.table.is_over {
        return if purse.was_shown(stated) || purse.takes_the_stake(stated) {
            Agreement::Excused
        } else {
            Agreement::Miss(None)
        };
    }
    if let Some(settled) = purse
        .settled
        .filter(|&settled| meaning == Purse && settled != stated)
    {
        // Some programs take the next bet out of the bank as soon as it is placed.
        return match purse.is_a_new_bet(settled.saturating_sub(stated)) {
            true => Agreement::Excused,
            false => Agreement::Miss(Some(settled)),
        };
    }
    match purse.bet_for(stated, standing, meaning == PurseBackwards) {
        // Small numbers are often a sum of two others by chance.
        Some(_) if stated < 13 => Agreement::Hit(0.2),
        Some(bet) => {
            if meaning == Purse {
                purse.remember(bet);
                // A bet that is told again may be the sum of two other amounts by chance.
                let is_news = !purse.was_shown(stated);
                purse.settled = (tally.misses == 0 && is_news).then_some(stated);
            }
            Agreement::Hit(1.0)
        }
        None if purse.is_unknowable() => Agreement::Excused,
        None if standing.round == 0 && !purse.knows_a_bank_like(stated) => Agreement::Excused,
        None => Agreement::Miss(purse.likely(standing).filter(|&likely| likely != stated)),
    }
}
