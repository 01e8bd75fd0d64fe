//! A series as a walk over its standings, in which one game is one edge.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use crate::chain::{Chain, Effect};
use crate::contest::{Standing, Until, nearest_totals};
use crate::error::{Error, Result};
use crate::limits::{self, Budget};
use crate::numbered::Numbered;
use crate::question::Question;
use crate::rules::{Ending, Quantity};
use crate::solve::distribution::{Distribution, distribution};
use crate::solve::graph::{EXIT, Edge, Graph};
use crate::solve::number::{Number, ROUNDING};
use crate::solve::walk::{Moments, Stride, Walk};

pub struct Series<'a> {
    question: &'a Question,
    stops: &'a [Until],
    chain: &'a Chain,
    budget: &'a Budget,
    /// One game's walk and moments, for the quantity asked about.
    walk: Walk,
    game: Moments,
    /// How far up and down the total may go, where the series watches it.
    up: Option<i64>,
    down: Option<i64>,
}

/// One game's outcomes, as far as the stops tell them apart.
struct Outcomes {
    /// Each one's ending and score. The stride with the same index is its edge.
    kinds: Vec<(Ending, i64)>,
    strides: Vec<Stride>,
    spread: Distribution,
    /// The largest score in either direction, and whether all the chances are fractions.
    reach: i64,
    exact: bool,
}

/// A score and a tally travel as one number, with the tally in the low half.
const TALLY_BITS: u32 = 32;

/// The chance below which leaving something out cannot show in a mean or a variance.
const NEGLIGIBLE: f64 = 1e-40;

impl<'a> Series<'a> {
    pub fn new(question: &'a Question, stops: &'a [Until], chain: &'a Chain, budget: &'a Budget) -> Result<Self> {
        question.check_that_it_ends(chain, budget)?;
        let walk = chain.walk(|effect| effect.amount(&question.of));
        let game = walk.moments(budget, &question.watch)?;
        let (up, down) = nearest_totals(stops);
        let [up, down] = [up, down].map(|total| total.map(|total| total as i64));
        Ok(Self { question, stops, chain, budget, walk, game, up, down })
    }

    fn watches_total(&self) -> bool {
        self.up.or(self.down).is_some()
    }

    /// The distribution, and the chances of the stops with the moments of the quantity.
    pub fn solve(&self, most_lost: f64) -> Result<(Distribution, Moments)> {
        let (spread, walk, unsure) = self.distribution(most_lost)?;
        let fractions = if unsure.is_some() { 0 } else { self.budget.fractions };
        let mut moments = walk.moments(&Budget { fractions, ..*self.budget }, &self.question.watch)?;
        moments.exits.truncate(self.stops.len());
        if let Some(Unsure { chance, square }) = unsure {
            // By Cauchy and Schwarz, what was left out moves a mean by no more than this.
            let shift = (chance * square).sqrt();
            let size = moments.mean.value().abs() + moments.variance.value().sqrt() + moments.variance.error().sqrt();
            moments.mean = moments.mean.blurred(chance.sqrt() * shift);
            moments.variance = moments.variance.blurred(4.0 * size * shift + 2.0 * shift * shift);
            moments.exits.iter_mut().for_each(|exit| *exit = exit.blurred(chance));
        }
        if let [only] = &mut moments.exits[..] {
            *only = Number::ONE;
        }
        Ok((spread, moments))
    }

    pub fn distribution(&self, most_lost: f64) -> Result<(Distribution, Walk, Option<Unsure>)> {
        let most_lost = if self.watches_total() { most_lost.min(NEGLIGIBLE) } else { most_lost };
        // Where the total can wander off on a side with no stop, it is followed until it has all but surely turned.
        let mut leeway = 0;
        loop {
            let outcomes = self.outcomes(most_lost * 1e-12)?;
            leeway = (4 * leeway).max(outcomes.reach.saturating_mul(256)).min(1 << 58);
            let (reach, exact, game_lost) = (outcomes.reach, outcomes.exact, outcomes.spread.lost);
            let Distribution { open, relative_error, total_error, .. } = outcomes.spread;
            let walk = self.walk_of(&outcomes.kinds, outcomes.strides, leeway)?;
            let mut spread = distribution(&walk, most_lost / 2.0, self.budget, &self.question.watch)?;
            let strayed = spread.by_exit.pop().map_or(0.0, |beyond| beyond.total());
            if strayed > most_lost / 4.0 {
                continue;
            }
            let cut = walk
                .graph
                .edges
                .iter()
                .any(|edge| edge.exit() == Some(self.stops.len()) && edge.label + 1 < walk.strides.len() as u32);
            let (games, games_squared) = self.length_bounds(leeway, reach)?;
            spread.lost += strayed + game_lost * games;
            spread.open = [spread.open[0] || open[0] || cut, spread.open[1] || open[1] || cut];
            spread.relative_error += relative_error * games * 100.0;
            spread.total_error += total_error * games;
            let square = self.game.variance.value() + self.game.mean.value().powi(2) + 1.0;
            let unsure = (cut || !exact).then_some(Unsure {
                chance: spread.lost + f64::MIN_POSITIVE,
                square: 2.0 * square * (games + games_squared),
            });
            return Ok((spread, walk, unsure));
        }
    }

    /// Generous bounds on the mean number of games left from any standing, and on the mean of its square.
    fn length_bounds(&self, leeway: i64, reach: i64) -> Result<(f64, f64)> {
        let chance_of = |ending: Ending| self.game.exits[ending as usize].value();
        let counted = self.stops.iter().map(|stop| match *stop {
            Until::Games(games) => games as f64,
            Until::Wins(wins) => wins as f64 / chance_of(Ending::Win),
            Until::Losses(losses) => losses as f64 / chance_of(Ending::Lose),
            Until::Up(_) | Until::Down(_) => f64::INFINITY,
        });
        let games = counted.fold(f64::INFINITY, f64::min);
        if games.is_finite() {
            return Ok((games, 2.0 * games * games));
        }
        let score = self.chain.walk(|effect| effect.points).moments(self.budget, &self.question.watch)?;
        let (drift, variance) = (score.mean.value().abs(), score.variance.value());
        let room = (self.up.unwrap_or(leeway) + self.down.unwrap_or(leeway)) as f64 + 2.0 * reach as f64;
        // Wald's identities, by the drift or, between two stops, by the variance.
        let (by_drift, by_variance) =
            (room / drift, if self.up.and(self.down).is_some() { 4.0 * room * room / variance } else { f64::INFINITY });
        let games = by_drift.min(by_variance);
        Ok((games, (2.0 * (room * room + variance * games) / (drift * drift)).min(2.0 * by_variance * by_variance)))
    }

    fn outcomes(&self, most_lost: f64) -> Result<Outcomes> {
        let Self { question: Question { of, watch, .. }, chain, budget, .. } = *self;
        let most_lost = most_lost.max(1e-290);
        let packed = self.watches_total() && *of != Quantity::Score;
        let spread = if packed {
            let fits =
                |step: &crate::chain::Move| step.effect.points.abs() < 1 << 24 && step.effect.tally.abs() < 1 << 12;
            if !chain.moves.iter().all(fits) {
                return Err(Error::too_large("the scores and tallies are too large to follow together"));
            }
            let both = |effect: Effect| (effect.points << TALLY_BITS) + effect.tally;
            distribution(&chain.walk(both), most_lost, budget, watch)?
        } else {
            distribution(&self.walk, most_lost, budget, watch)?
        };
        // Past the gap between the stops, any score ends the series alike.
        let cap = self.up.filter(|_| !chain.signs().0);
        let mut amounts: BTreeMap<(Ending, i64), Vec<(i64, f64)>> = BTreeMap::new();
        let mut reach = 1;
        for (&ending, cells) in Ending::ALL.iter().zip(&spread.by_exit) {
            for (value, chance) in cells.iter().map(|(value, chance)| (value * spread.unit, chance)) {
                let amount = if packed { i64::from(value as i32) } else { value };
                let score =
                    if packed { (value - amount) >> TALLY_BITS } else { value * i64::from(self.watches_total()) };
                reach = score.abs().max(reach);
                amounts.entry((ending, score.min(cap.unwrap_or(i64::MAX)))).or_default().push((amount, chance));
            }
        }
        let joint = if !self.watches_total() {
            None
        } else if cap.is_some() || spread.lost == 0.0 || packed {
            chain.joint(|effect| effect.points, cap, budget, watch)?
        } else {
            None
        };
        for &kind in joint.iter().flat_map(|joint| joint.keys()) {
            amounts.entry(kind).or_default();
        }
        let by_ending = if self.watches_total() { Vec::new() } else { self.means_by_ending()? };
        let square = self.game.variance.value() + self.game.mean.value().powi(2);
        let kinds = amounts.keys().copied().collect();
        let stride = |((ending, score), amounts): ((Ending, i64), Vec<(i64, f64)>)| {
            let (sum, moment, size) = amounts.iter().fold((0.0, 0.0, 0.0), |(sum, moment, size), &(amount, chance)| {
                (sum + chance, moment + amount as f64 * chance, size + (amount as f64 * chance).abs())
            });
            let rounding = spread.relative_error + amounts.len() as f64 * ROUNDING;
            let chance = match &joint {
                Some(joint) => Number::Exact(joint.get(&(ending, score)).cloned().unwrap_or(RBig::ZERO)),
                None if self.watches_total() => Number::Near { value: sum, error: sum * rounding + spread.lost },
                None => self.game.exits[ending as usize].clone(),
            };
            let cross = match by_ending.get(ending as usize) {
                Some(mean) => mean.clone(),
                None if packed => {
                    Number::Near { value: moment, error: size * rounding + (spread.lost * square).sqrt() }
                }
                None => chance.times(&Number::whole(score)),
            };
            Stride { chance, first: Number::ZERO, second: Number::ZERO, cross, amounts }
        };
        let strides = amounts.into_iter().map(stride).collect();
        Ok(Outcomes { kinds, strides, spread, reach, exact: joint.is_some() || !self.watches_total() })
    }

    /// E[X; ending] for each ending.
    fn means_by_ending(&self) -> Result<Vec<Number>> {
        let reached: Vec<Ending> = Ending::ALL.into_iter().filter(|&ending| self.chain.can_end_in(ending)).collect();
        let mean_with = |ending: Ending| match reached[..] {
            _ if !reached.contains(&ending) => Ok(Number::ZERO),
            [_] => Ok(self.game.mean.clone()),
            _ => {
                // Var(X + I) = Var X + Var I + 2 (E[X·I] − E[X] E[I]), with I the indicator of the ending.
                let marked = self.walk.with_one_more_at(ending as usize).moments(self.budget, &self.question.watch)?;
                let chance = &self.game.exits[ending as usize];
                let covariance =
                    marked.variance.minus(&self.game.variance).minus(&chance.times(&Number::ONE.minus(chance)));
                Ok(covariance.halved().plus(&self.game.mean.times(chance)))
            }
        };
        Ending::ALL.into_iter().map(mean_with).collect()
    }

    /// Its exits are the stops, and one more for a total that strays past the leeway.
    fn walk_of(&self, kinds: &[(Ending, i64)], mut strides: Vec<Stride>, leeway: i64) -> Result<Walk> {
        let counts = |kind: fn(u64) -> Until| {
            self.stops.iter().any(|stop| std::mem::discriminant(stop) == std::mem::discriminant(&kind(0))) as u64
        };
        let (games, wins, losses) = (counts(Until::Games), counts(Until::Wins), counts(Until::Losses));
        let within = -self.down.unwrap_or(leeway)..=self.up.unwrap_or(leeway);
        let beyond = EXIT + self.stops.len() as u32;
        // Every game adds the same on average whatever follows, so an edge that is never taken carries its moments.
        let Moments { mean, variance, .. } = &self.game;
        let (first, second) = (mean.clone(), variance.plus(&mean.times(mean)));
        strides.push(Stride { chance: Number::ZERO, first, second, cross: Number::ZERO, amounts: Vec::new() });
        let (mut standings, mut graph) = (Numbered::default(), Graph::new());
        standings.number(Standing::default());
        while let Some(&from) = standings.items.get(graph.len()) {
            for (label, &(ending, score)) in (0..).zip(kinds) {
                let mut next = from;
                next.record(ending, score)?;
                let to = match next.stop(self.stops) {
                    Some(stop) => EXIT + stop as u32,
                    None if !within.contains(&next.total) => beyond,
                    None => standings.number(Standing {
                        games: next.games * games,
                        wins: next.wins * wins,
                        losses: next.losses * losses,
                        total: next.total,
                    }),
                };
                graph.edges.push(Edge { to, label });
            }
            graph.edges.push(Edge { to: beyond, label: kinds.len() as u32 });
            graph.close_node();
            if graph.len() > limits::STATES || 64 * graph.edges.len() as u64 > self.budget.memory {
                return Err(Error::too_large("the series has too many possible standings"));
            }
        }
        Ok(Walk::new(graph, strides, self.stops.len() + 1))
    }
}

/// What a series' walk leaves out: its chance, and a bound on the mean square of what it would have added.
pub struct Unsure {
    chance: f64,
    square: f64,
}
