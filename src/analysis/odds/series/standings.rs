//! Pairs each node of a game with each standing that the series can have there.

use std::ops::RangeInclusive;

use super::game::{DROPPED, GameGraph};
use crate::chain::Signs;
use crate::play::contest::{Standing, TotalStops, Until};
use crate::rules::Ending;
use crate::solve::graph::{EXIT, Edge, Graph};
use crate::solve::process::RewardProcess;
use crate::support::error::{Error, Result};
use crate::support::interner::Interner;
use crate::support::limits;

/// A game of more nodes than this may have long stretches of its own, which are not alike.
const SMALL_GAME: usize = 16;

/// How far the total is followed past the stop on each side, or past zero where there is none.
#[derive(Clone, Copy)]
pub struct Leeway {
    pub below: i64,
    pub above: i64,
}

/// The chances of the ways to be cut short: by straying past the leeway, or in a game's dropped tail.
pub struct Truncations {
    pub below: f64,
    pub above: f64,
    pub dropped: f64,
}

impl Leeway {
    const WIDEST: i64 = 1 << 58;
    pub const ENDLESS: Self = Self {
        below: Self::WIDEST,
        above: Self::WIDEST,
    };

    /// Small enough to be cheap, and a few steps wide so that it shows how fast the chance of straying falls.
    pub fn first(largest_points: u64) -> Self {
        let width = largest_points
            .saturating_mul(4)
            .clamp(1, Self::WIDEST as u64) as i64;
        Self {
            below: width,
            above: width,
        }
    }

    /// `None` if each side is already within `allowed`. The chance of straying falls about exponentially with the
    /// leeway, which gives a guess at the width needed. A poor guess only costs another try.
    pub fn widened(self, truncations: &Truncations, allowed: f64) -> Option<Self> {
        let widen = |width: i64, chance: f64| {
            if chance <= allowed {
                return width;
            }
            let times = (1.1 * libm::log(allowed) / libm::log(chance.min(0.5))).clamp(1.25, 8.0);
            ((width as f64 * times).ceil() as i64).min(Self::WIDEST)
        };
        let wider = Self {
            below: widen(self.below, truncations.below),
            above: widen(self.above, truncations.above),
        };
        (wider.below > self.below || wider.above > self.above).then_some(wider)
    }
}

/// A node of the series' process. Its total includes the points of the game in progress.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct SeriesNode {
    node: u32,
    standing: Standing,
}

pub struct Standings<'a> {
    stops: &'a [Until],
    game: &'a GameGraph,
    /// The totals between the stops, with zero for a stop that is not there.
    between: RangeInclusive<i64>,
    /// The totals that need telling apart. One that only rises may as well stay at `up` once it is there.
    distinct: RangeInclusive<i64>,
}

impl<'a> Standings<'a> {
    pub fn new(stops: &'a [Until], game: &'a GameGraph, Signs { loses, gains }: Signs) -> Self {
        let TotalStops { up, down } = TotalStops::among(stops);
        let (lowest, highest) = (-(down.unwrap_or(0) as i64), up.unwrap_or(0) as i64);
        let distinct =
            if gains { i64::MIN } else { lowest }..=if loses { i64::MAX } else { highest };
        Self {
            stops,
            game,
            between: lowest..=highest,
            distinct,
        }
    }

    /// The process's exits are the stops, and then these three.
    fn truncation_exits(&self) -> [usize; 3] {
        [0, 1, 2].map(|truncation| self.stops.len() + truncation)
    }

    pub fn truncations(&self, exit_chances: &[f64]) -> Truncations {
        let [below, above, dropped] = self.truncation_exits().map(|exit| exit_chances[exit]);
        Truncations {
            below,
            above,
            dropped,
        }
    }

    /// Whether the process's moments leave anything out.
    pub fn is_truncated(&self, process: &RewardProcess) -> bool {
        self.truncation_exits()
            .into_iter()
            .any(|exit| process.reaches(exit))
    }

    pub fn process(&self, leeway: Leeway, most_edges: usize) -> Result<RewardProcess> {
        let [below, above, dropped] = self.truncation_exits().map(|exit| EXIT + exit as u32);
        let (lowest, highest) = (
            self.between.start() - leeway.below,
            self.between.end() + leeway.above,
        );
        let (mut places, mut graph) = (Interner::default(), Graph::default());
        places.number(SeriesNode::default());
        while let Some(&from) = places.items.get(graph.len()) {
            for edge in self.game.graph.from(from.node as usize) {
                let (place, stop) = self.follow(from.standing, *edge)?;
                let to = match stop {
                    _ if edge.exit() == Some(DROPPED) => dropped,
                    Some(stop) => EXIT + stop as u32,
                    None if place.standing.total < lowest => below,
                    None if place.standing.total > highest => above,
                    None => places.number(place),
                };
                graph.edges.push(Edge {
                    to,
                    label: edge.label,
                });
            }
            graph.close_node();
            if graph.len() > limits::STATES || graph.edges.len() > most_edges {
                return Err(Error::too_large(
                    "the series has too many possible standings",
                ));
            }
        }
        let process = RewardProcess::new(
            graph,
            self.game.rewards.clone(),
            self.stops.len() + self.truncation_exits().len(),
        );
        Ok(RewardProcess {
            rounding: self.game.rounding,
            is_uniform: self.game.graph.len() <= SMALL_GAME,
            ..process
        })
    }

    /// Where an edge of the game leads, and the stop that it reaches, if any.
    fn follow(&self, mut standing: Standing, edge: Edge) -> Result<(SeriesNode, Option<usize>)> {
        let total = standing
            .total
            .checked_add(self.game.points[edge.label as usize])
            .ok_or_else(Error::overflow)?;
        standing.total = total.clamp(*self.distinct.start(), *self.distinct.end());
        let Some(&ending) = edge.exit().and_then(|exit| Ending::ALL.get(exit)) else {
            return Ok((
                SeriesNode {
                    node: edge.to,
                    standing,
                },
                None,
            ));
        };
        standing.record(ending, 0)?;
        Ok((
            SeriesNode {
                node: 0,
                standing: standing.as_seen_by(self.stops),
            },
            standing.stop(self.stops),
        ))
    }
}
