//! Following a series far enough, and what comes of its process.

use super::game::GameGraph;
use super::setting::Series;
use super::standings::{Leeway, Standings};
use super::truncation;
use crate::prob::Number;
use crate::rules::Quantity;
use crate::solve::distribution::{Distribution, Extent, distribution_to, exit_bounds};
use crate::solve::process::{EDGES_FOR_FRACTIONS, Moments, RewardProcess};
use crate::support::error::{Error, Result, if_affordable};
use crate::support::limits::Budget;

/// The chance of a truncation that is allowed in finding moments. They move with its square root; see [`truncation`].
const NEGLIGIBLE: f64 = 1e-40;
/// One game may drop this share of what the series may, which is enough for a series of any length that is solved.
const SHARE_OF_A_GAME: f64 = 1e-12;
/// A total that wanders can make a distribution arbitrarily slow to list, so the moments wait only for this much work,
/// about a second's worth, and this much more for each edge.
const LISTING_WORK: u64 = 1_500_000_000;
const LISTING_WORK_AN_EDGE: u64 = 2_000;
/// Listing a count of rolls takes at least this much for each edge and each standard deviation: a distribution is
/// more than eight of those wide, and each value is one sweep, at eight or more an edge.
const MIN_WORK_A_DEVIATION: f64 = 64.0;

/// The series' process, followed until all but a given chance of it has stopped.
pub struct Unrolled {
    process: RewardProcess,
    most_lost: f64,
    leeway: Leeway,
    /// A bound on the chance that it is cut short. Zero means that its moments are the series' own.
    truncation: f64,
    game: GameGraph,
}

impl Series<'_> {
    /// Far enough for the moments, and for a distribution that leaves out `most_lost`.
    pub fn unroll(&self, most_lost: f64) -> Result<Unrolled> {
        self.unroll_to(if self.watches_total() {
            most_lost.min(NEGLIGIBLE)
        } else {
            most_lost
        })
    }

    /// The chances of the stops, with the moments of the quantity.
    pub fn moments(&self, unrolled: &Unrolled) -> Result<Moments> {
        let Unrolled {
            process,
            truncation,
            leeway,
            ..
        } = unrolled;
        let fractions = if *truncation > 0.0 {
            0
        } else {
            self.budget.fractions
        };
        let budget = Budget {
            fractions,
            ..*self.budget
        };
        let mut moments = process.moments_with(self.stops.len(), &budget, &self.question.watch)?;
        if *truncation > 0.0 {
            truncation::widen(&mut moments, *truncation, self.bound_on_the_rest(*leeway)?)?;
        }
        if let [only] = &mut moments.exits[..] {
            *only = Number::ONE;
        }
        Ok(moments)
    }

    pub fn distribution(
        &self,
        unrolled: &Unrolled,
        moments: &Moments,
        extent: Extent,
    ) -> Result<Distribution> {
        // A count is listed by one sweep of the whole process for each value, so there a narrower process pays for itself.
        let is_wasteful = unrolled.truncation > 0.0 && self.question.of != Quantity::Score;
        let afresh = extent.most_lost < unrolled.most_lost || is_wasteful;
        let other = afresh
            .then(|| self.unroll_to(extent.most_lost))
            .transpose()?;
        let Unrolled {
            process,
            game,
            truncation,
            ..
        } = other.as_ref().unwrap_or(unrolled);
        game.check_amounts()?;

        let mut budget = *self.budget;
        if self.watches_total() {
            budget.floats = budget
                .floats
                .min(LISTING_WORK + LISTING_WORK_AN_EDGE * process.graph.edges.len() as u64);
        }
        let least_work = MIN_WORK_A_DEVIATION
            * moments.variance.value().sqrt()
            * process.graph.edges.len() as f64;
        if self.question.of == Quantity::Rolls
            && *truncation > 0.0
            && extent.ceiling.is_none()
            && least_work > budget.floats as f64
        {
            return Err(Error::too_large("the distribution spans too many values"));
        }
        let extent = Extent {
            most_lost: extent.most_lost / 2.0,
            ..extent
        };
        let mut found = distribution_to(process, extent, &budget, &self.question.watch)?;
        found.lost += found
            .by_exit
            .drain(self.stops.len()..)
            .map(|truncation| truncation.total())
            .sum::<f64>();
        found.open_below |= game.open_below || *truncation > 0.0;
        found.open_above |= game.open_above || *truncation > 0.0;
        Ok(found)
    }

    /// Where the total can wander off, the leeway is widened until straying past it is unlikely enough.
    fn unroll_to(&self, most_lost: f64) -> Result<Unrolled> {
        let game = self.game_graph((most_lost * SHARE_OF_A_GAME).max(truncation::MIN_CHANCE))?;
        let standings = Standings::new(self.stops, &game, self.chain.signs());
        // A process small enough for fractions is taken whole, however unlikely its far ends.
        let mut whole = if_affordable(standings.process(Leeway::ENDLESS, EDGES_FOR_FRACTIONS))?;
        let mut leeway = Leeway::first(game.largest_points());
        loop {
            let process = whole.take().map_or_else(
                || standings.process(leeway, self.budget.standing_edges()),
                Ok,
            )?;
            if !standings.is_truncated(&process) {
                return Ok(Unrolled {
                    process,
                    most_lost,
                    leeway,
                    truncation: 0.0,
                    game,
                });
            }
            let exits = exit_bounds(
                &process,
                most_lost / 100.0,
                self.budget,
                &self.question.watch,
            )?;
            let truncations = standings.truncations(&exits);
            match leeway.widened(&truncations, most_lost / 8.0) {
                Some(wider) => leeway = wider,
                None => {
                    let truncation = (truncations.below + truncations.above + truncations.dropped)
                        .max(truncation::MIN_CHANCE);
                    return Ok(Unrolled {
                        process,
                        most_lost,
                        leeway,
                        truncation,
                        game,
                    });
                }
            }
        }
    }
}
