//! Exact odds.

pub(crate) mod ending;
#[cfg(test)]
mod float_tests;
pub(crate) mod matches;
mod series;

use std::ops::{Deref, RangeInclusive};

use dashu_ratio::RBig;

use crate::chain::Chain;
use crate::contest::Contest;
use crate::error::{Result, if_affordable};
use crate::figure::{Figure, Findings};
use crate::limits::Budget;
use crate::question::{Model, Question};
use crate::rules::{Ending, Game, Goal};
use crate::solve::distribution::{Distribution, distribution};
use crate::solve::number::Number;

/// The exact answer to a [`Question`]. It dereferences to its [`Findings`].
#[derive(Clone, Debug)]
pub struct Odds {
    findings: Findings<Figure>,
    distribution: Vec<(i64, f64)>,
    /// What the distribution leaves out: below its first value, above its last, and in all.
    pub(crate) beyond: [f64; 2],
    tail: f64,
}

impl Odds {
    /// Each possible value with its chance, ascending.
    pub fn distribution(&self) -> &[(i64, f64)] {
        &self.distribution
    }

    /// All the probability that the distribution leaves out.
    pub fn tail(&self) -> f64 {
        self.tail
    }
}

impl Deref for Odds {
    type Target = Findings<Figure>;

    fn deref(&self) -> &Self::Target {
        &self.findings
    }
}

impl Game {
    /// The exact odds of one game. For more, ask a [`Question`].
    ///
    /// ```
    /// let odds = mudlark::Game::named("craps")?.odds()?;
    /// assert_eq!(odds.win().and_then(|win| win.exact()), Some("307/660"));
    /// # Ok::<(), mudlark::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rules fail, or the game is too large.
    pub fn odds(&self) -> Result<Odds> {
        Question::new(self).odds()
    }
}

/// The distribution is worked out this much further than the tail asks, so that its last values are right too.
const MARGIN: f64 = 1e-8;
const LEAST_LOST: f64 = 1e-280;

impl Question {
    /// Answers exactly. Choices are made by the best strategy for each game's own goal.
    ///
    /// # Errors
    /// If the question is bad or too large, the rules fail, or a series or match might not end.
    pub fn odds(&self) -> Result<Odds> {
        self.check()?;
        self.odds_from(&self.model(&Budget::FULL)?, &Budget::FULL)
    }

    pub(crate) fn odds_from(&self, model: &Model, budget: &Budget) -> Result<Odds> {
        let findings = Findings::new(model.strategy.is_some());
        let mut odds = Odds { findings, distribution: Vec::new(), beyond: [0.0; 2], tail: 0.0 };
        match &self.contest {
            Contest::Single => self.single(model, budget, &mut odds)?,
            Contest::Series(stops) => {
                let series = series::Series::new(self, stops, model.chain()?, budget)?;
                let (spread, moments) = series.solve(self.most_lost())?;
                odds.findings.stops = moments.exits.iter().map(Figure::chance).collect();
                (odds.findings.mean, odds.findings.variance) =
                    (Some(Figure::new(&moments.mean)), Some(Figure::new(&moments.variance)));
                self.describe(&spread, None, |most_lost| Ok(series.distribution(most_lost)?.0), &mut odds)?;
            }
            Contest::Match(contest) => {
                let turn = matches::Turn::new(self, model.chain()?, budget)?;
                let (seats, tie) = turn.chances(*contest, &contest.scoreboard(), budget, &self.watch)?;
                (odds.findings.seats, odds.findings.tie) =
                    (seats.iter().map(Figure::chance).collect(), Some(Figure::chance(&tie)));
            }
        }
        Ok(odds)
    }

    fn most_lost(&self) -> f64 {
        self.tail.min(1e-12) * MARGIN
    }

    fn single(&self, model: &Model, budget: &Budget, odds: &mut Odds) -> Result<()> {
        let two_players = self.game.about.players == 2;
        let solved = model.strategy.as_ref().filter(|_| self.game.about.goal == Goal::Win);
        let known_win = solved.filter(|solved| !two_players || !solved.explored.chain.can_end_in(Ending::Finish));
        let known_win = known_win.map(|solved| Figure::chance(&solved.number()));
        if known_win.is_some() && !self.has_quantity() {
            (odds.findings.win, odds.findings.draw) = (known_win, Some(Figure::new(&Number::ZERO)));
            return Ok(());
        }
        let chain = model.chain()?;
        let walk = chain.walk(|effect| effect.amount(&self.of));
        let endings = if self.has_quantity() {
            // The distribution goes first, as it is the likelier to be refused.
            let find = |most_lost| distribution(&walk, most_lost, budget, &self.watch);
            let spread = find(self.most_lost())?;
            self.describe(&spread, self.exact_chance(chain, &spread, budget)?, find, odds)?;
            let moments = walk.moments(budget, &self.watch)?;
            (odds.findings.mean, odds.findings.variance) =
                (Some(Figure::new(&moments.mean)), Some(Figure::new(&moments.variance)));
            moments.exits
        } else {
            walk.exit_chances(budget, &self.watch)?
        };
        let chance_of = |ending: Ending| Figure::chance(&endings[ending as usize]);
        if self.can_be_won(chain) {
            odds.findings.win = known_win.filter(|win| win.exact().is_some()).or_else(|| Some(chance_of(Ending::Win)));
        }
        odds.findings.draw = two_players.then(|| chance_of(Ending::Finish));
        Ok(())
    }

    pub(crate) fn can_be_won(&self, chain: &Chain) -> bool {
        // A game that is always lost was meant to be won, so its chance of 0 is shown.
        self.game.about.goal == Goal::Win || chain.can_end_in(Ending::Win) || !chain.can_end_in(Ending::Finish)
    }

    /// The chance of the range as a fraction, if few enough totals have to be told apart.
    fn exact_chance(&self, chain: &Chain, spread: &Distribution, budget: &Budget) -> Result<Option<Number>> {
        let Some(range) = self.range() else { return Ok(None) };
        let only_rises = chain.moves.iter().all(|step| step.effect.amount(&self.of) >= 0);
        let cap = only_rises.then(|| self.at_most.map_or(*range.start(), |most| most.saturating_add(1)).max(0));
        if cap.is_none() && spread.lost > 0.0 {
            return Ok(None);
        }
        let joint = chain.joint(|effect| effect.amount(&self.of), cap, budget, &self.watch)?;
        Ok(joint.map(|joint| {
            let inside = joint.iter().filter(|((_, total), _)| range.contains(total));
            Number::Exact(inside.fold(RBig::ZERO, |sum, (_, chance)| sum + chance))
        }))
    }

    /// Fills in the distribution, and the chance of the range.
    fn describe(
        &self,
        spread: &Distribution,
        exact_chance: Option<Number>,
        find: impl Fn(f64) -> Result<Distribution>,
        odds: &mut Odds,
    ) -> Result<()> {
        let mut all = spread.merged();
        let share = (self.tail - spread.lost) * 0.999 / spread.open.iter().filter(|&&open| open).count().max(1) as f64;
        let [low, high] = spread.open.map(|open| if open { share } else { 0.0 });
        odds.beyond = [all.trim_low(low), all.trim_high(high)];
        odds.tail = spread.lost + odds.beyond[0] + odds.beyond[1];
        odds.distribution = all.iter().map(|(value, chance)| (value * spread.unit, chance.min(1.0))).collect();

        let Some(range) = self.range() else { return Ok(()) };
        let (mut chance, mut lost) = (exact_chance.unwrap_or_else(|| chance_within(spread, &range)), spread.lost);
        // A rare event may lie in what was left out, so go further until that cannot matter.
        let mut most_lost = self.most_lost();
        while chance.error() > 0.0 && lost > 1e-10 * chance.value() && most_lost > LEAST_LOST {
            most_lost =
                if chance.value() > 0.0 { chance.value().min(most_lost) * 1e-11 } else { most_lost * most_lost }
                    .max(LEAST_LOST);
            let Some(further) = if_affordable(find(most_lost))? else { break };
            (chance, lost) = (chance_within(&further, &range), further.lost);
        }
        odds.findings.chance = Some(Figure::chance(&chance));
        Ok(())
    }
}

fn chance_within(spread: &Distribution, range: &RangeInclusive<i64>) -> Number {
    let inside = spread
        .merged()
        .iter()
        .filter(|cell| range.contains(&(cell.0 * spread.unit)))
        .fold(0.0, |sum, cell| sum + cell.1);
    Number::Near { value: inside, error: spread.lost + spread.rounding(inside) }
}
