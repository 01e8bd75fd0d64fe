//! Whether one figure agrees with one meaning.

use super::{Sighting, Tally};
use crate::check::evidence::purse::Purse;
use crate::check::quantity::Quantity::*;
use crate::check::replay::Standing;

/// An opening bank is a multiple of this.
const ROUND_SUM: i64 = 50;

pub enum Agreement {
    /// With the share of the figure's surprise that the meaning earns.
    Hit(f64),
    Excused,
    /// No fault, but it counts against the meaning.
    Strained,
    Miss(Option<i64>),
}

impl Tally {
    pub fn agreement(&mut self, stated: i64, opening: Option<i64>, at: &Sighting<'_>) -> Agreement {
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

pub fn list_agreement(tally: &Tally, stated: &[i64], standing: &Standing) -> Agreement {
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

pub fn purse_agreement(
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
