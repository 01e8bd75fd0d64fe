//! A program's own bank: after a game, some amount shown before it must have moved by the bet.

use crate::check::replay::ReplayState;
use crate::check::text::templates::{Sentence, Template};
use crate::check::text::tokens::FRACTION;
use crate::rules::Ending;

/// Only so many of the latest amounts are kept.
const MAX_AMOUNTS: usize = 12;
/// Smaller numbers may as well be rolls, or the items of a menu.
const SURELY_MONEY: i64 = 13;

#[derive(Default)]
pub struct Purse {
    /// The amounts shown from the end of the game before to the end of this one, and those shown since.
    before: Vec<i64>,
    since: Vec<i64>,
    /// A bet may be asked for only once.
    last_bet: Option<i64>,
    /// The bank since this game ended, once it has been shown, and the amounts that have come after it.
    pub settled: Option<i64>,
    after_settling: Vec<i64>,

    /// The bank with this game's stake taken out, if it has been shown so.
    staked: Option<i64>,
    /// For how many more games a sum with cents, which is not read, may play a part.
    cents_for: u8,
    /// How many new sums have been shown in the course of this game.
    new_in_play: usize,
    /// Whether more has been staked after a first roll.
    has_side_bets: bool,
}

impl Purse {
    pub fn begin_game(&mut self) {
        (self.settled, self.new_in_play) = (None, 0);
        self.cents_for = self.cents_for.saturating_sub(1);
        self.after_settling.clear();
        self.staked = None;
        // A program may show the bank only now and then.
        if !self.since.is_empty() {
            self.before = std::mem::take(&mut self.since);
        }
    }

    /// Takes any number that does not restate the roll for an amount. `said` counts the sentences since that roll.
    pub fn see_sentence(
        &mut self,
        sentence: &Sentence,
        template: &Template,
        standing: &ReplayState,
        said: usize,
    ) {
        if template.words().any(|word| word == FRACTION) && !sentence.place.text.contains('%') {
            self.cents_for = 2;
        }
        let (roll, table) = (&standing.roll, &standing.table);
        let may_restate = (!table.is_over || said <= 3) && !template.is_bare();
        let is_of_the_roll = |number: i64| {
            number == roll.total
                || roll.faces.contains(&number)
                || table.target == Some(number)
                || !table.is_over && (0..=1).contains(&number.saturating_sub(table.rolls))
        };
        for number in sentence.numbers() {
            if !(may_restate && is_of_the_roll(number)) {
                self.see(number, standing);
            }
        }
    }

    fn see(&mut self, amount: i64, standing: &ReplayState) {
        if self.settled.is_some() && self.after_settling.len() < MAX_AMOUNTS {
            self.after_settling.push(amount);
        }
        let amounts = if standing.table.is_over {
            &mut self.since
        } else {
            &mut self.before
        };
        if !amounts.contains(&amount) {
            self.new_in_play += usize::from(!standing.table.is_over && amount >= SURELY_MONEY);
            self.has_side_bets |= self.new_in_play > 1;
            amounts.push(amount);
            amounts.drain(..amounts.len().saturating_sub(MAX_AMOUNTS));
        }
    }

    /// Whether the bank may have moved by a sum that was not read, or that every house pays in its own way.
    pub fn is_unknowable(&self) -> bool {
        self.has_side_bets || self.cents_for > 0
    }

    pub fn was_shown(&self, amount: i64) -> bool {
        self.before.contains(&amount)
    }

    /// Whether a bank that is shown in the course of a game is an earlier one, less the bet.
    pub fn takes_the_stake(&mut self, stated: i64) -> bool {
        let is_staked = self
            .bets()
            .any(|bet| self.was_shown(stated.saturating_add(bet)));
        if is_staked {
            self.staked = Some(stated);
        }
        is_staked
    }

    pub fn is_a_new_bet(&self, amount: i64) -> bool {
        self.after_settling.contains(&amount)
    }

    fn bets(&self) -> impl Iterator<Item = i64> {
        // With no amount on show but the bank, the bet has not changed.
        let amounts = self.before.iter().filter(|&&amount| amount >= SURELY_MONEY);
        let standing_bet = if amounts.count() < 2 {
            self.last_bet
        } else {
            None
        };
        self.before
            .iter()
            .chain(&self.since)
            .copied()
            .chain(standing_bet)
            .filter(|&bet| bet > 0)
    }

    /// The bet that takes some earlier bank to this one, the right way or `backwards`.
    pub fn bet_for(&self, stated: i64, standing: &ReplayState, backwards: bool) -> Option<i64> {
        let sign = if (standing.roll.ending == Some(Ending::Win)) != backwards {
            1
        } else {
            -1
        };
        // A standing bet may have come to be more than the bank.
        let is_affordable = |bet| stated - sign * bet >= bet || self.last_bet == Some(bet);
        self.bets().find(|&bet| {
            is_affordable(bet)
                && self.staked != Some(stated - sign * bet)
                && self.was_shown(stated - sign * bet)
        })
    }

    pub fn remember(&mut self, bet: i64) {
        self.last_bet = Some(bet);
    }

    /// Whether a bank of about this size was on show. An opening bank often is not.
    pub fn knows_a_bank_like(&self, stated: i64) -> bool {
        self.before.len() > 1
            && self
                .before
                .iter()
                .any(|&bank| (bank - stated).abs() <= bank / 2)
    }

    /// What the bank should be, supposing that the largest amount was the bank and the last other one the bet.
    pub fn likely(&self, standing: &ReplayState) -> Option<i64> {
        let bank = self.before.iter().copied().max()?;
        let bet = self
            .before
            .iter()
            .rev()
            .copied()
            .find(|&bet| bet != bank)
            .or(self.last_bet)?;
        Some(if standing.roll.ending == Some(Ending::Win) {
            bank + bet
        } else {
            bank - bet
        })
    }
}
