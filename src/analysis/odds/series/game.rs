//! One game as a series sees it: either its whole chain, or a summary with one edge for each way that it can end.

use std::collections::BTreeMap;

use super::setting::Series;
use crate::chain::{Joint, exit_for};
use crate::play::contest::TotalStops;
use crate::prob::{Number, ROUNDING};
use crate::rules::{Ending, Quantity};
use crate::solve::distribution::{Distribution, distribution};
use crate::solve::graph::{EXIT, Edge, Graph};
use crate::solve::process::{Reward, RewardProcess, Rounding};
use crate::support::error::{Error, Result, if_affordable};

/// A summary of a game whose score has no limit has at least a few hundred edges, so no smaller chain is worth one.
const SMALL_CHAIN: usize = 1_000;

/// The exit for what a summary leaves out. The others are the endings.
pub const DROPPED: usize = Ending::ALL.len();

pub struct GameGraph {
    pub graph: Graph,
    /// By label: what the edge does to the quantity, and to the total that the stops watch.
    pub rewards: Vec<Reward>,
    pub points: Vec<i64>,
    pub rounding: Rounding,
    /// Whether the rewards lack amounts at either end, or all of them.
    pub open_below: bool,
    pub open_above: bool,
    has_amounts: bool,
}

struct SummaryEdge {
    ending: Ending,
    points: i64,
    reward: Reward,
}

impl GameGraph {
    /// Without a `distribution` it gives moments only.
    fn summary(
        outcomes: Vec<SummaryEdge>,
        dropped: Number,
        distribution: Option<&Distribution>,
    ) -> Self {
        let (mut graph, mut rewards, mut points) = (Graph::default(), Vec::new(), Vec::new());
        let mut add = |to: u32, its_points: i64, reward: Reward| {
            graph.edges.push(Edge {
                to,
                label: rewards.len() as u32,
            });
            rewards.push(reward);
            points.push(its_points);
        };
        for outcome in outcomes {
            add(exit_for(outcome.ending), outcome.points, outcome.reward);
        }
        if let Some(distribution) = distribution.filter(|distribution| distribution.lost > 0.0) {
            let amounts = vec![(0, distribution.lost)];
            add(
                EXIT + DROPPED as u32,
                0,
                Reward {
                    chance: dropped,
                    first: Number::ZERO,
                    second: Number::ZERO,
                    amounts,
                },
            );
        }
        graph.close_node();
        Self {
            graph,
            rewards,
            points,
            rounding: distribution
                .map(|distribution| distribution.error)
                .unwrap_or_default(),
            open_below: distribution.is_some_and(|distribution| distribution.open_below),
            open_above: distribution.is_some_and(|distribution| distribution.open_above),
            has_amounts: distribution.is_some(),
        }
    }

    pub fn check_amounts(&self) -> Result<()> {
        if self.has_amounts {
            Ok(())
        } else {
            Err(Error::too_large(
                "one game's distribution spans too many values",
            ))
        }
    }

    pub fn largest_points(&self) -> u64 {
        self.points
            .iter()
            .map(|points| points.unsigned_abs())
            .max()
            .unwrap_or(0)
    }
}

impl Series<'_> {
    /// A summary is used where it has no more edges. It cannot follow the total and count something else at once.
    pub(super) fn game_graph(&self, most_lost: f64) -> Result<GameGraph> {
        let watch = &self.question.watch;
        let process = self
            .chain
            .process(|effect| effect.amount(&self.question.of));
        let find_distribution =
            || if_affordable(distribution(&process, most_lost, self.budget, watch));
        if !self.watches_total() {
            return self.by_ending(&process, find_distribution()?.as_ref());
        }
        if self.question.of != Quantity::Score {
            return Ok(self.whole_chain());
        }
        // If points are never lost, every score from `up` on ends the series alike.
        let cap = match TotalStops::among(self.stops).up {
            Some(up) if !self.chain.signs().loses => Some(up as i64),
            _ => None,
        };
        let edges = self.chain.graph.edges.len();
        let joint = self
            .chain
            .joint(|effect| effect.points, cap, edges, self.budget, watch)?;
        let scores = if joint.is_some() || edges > SMALL_CHAIN {
            find_distribution()?
        } else {
            None
        };
        let summary = scores.map(|scores| match &joint {
            Some(joint) => self.exact_by_score(joint, cap, &scores),
            None => rounded_by_score(cap, &scores),
        });
        Ok(summary
            .filter(|summary| summary.graph.edges.len() <= edges)
            .unwrap_or_else(|| self.whole_chain()))
    }

    fn whole_chain(&self) -> GameGraph {
        let merged = self
            .chain
            .merge_edges(&|effect| effect.amount(&self.question.of), &|effect| {
                effect.points
            });
        GameGraph {
            graph: merged.graph,
            rewards: merged.rewards,
            points: merged.keys,
            rounding: Rounding::default(),
            open_below: false,
            open_above: false,
            has_amounts: true,
        }
    }

    /// For stops that count games, wins or losses.
    fn by_ending(
        &self,
        process: &RewardProcess,
        distribution: Option<&Distribution>,
    ) -> Result<GameGraph> {
        let endings: Vec<Ending> = Ending::ALL
            .into_iter()
            .filter(|&ending| self.chain.can_end_in(ending))
            .collect();
        // Only the sum of the second moments over a node's edges matters, so the first edge carries them all.
        let mut second = self.game.mean_square();
        let mut outcomes = Vec::new();
        for &ending in &endings {
            let first = if endings.len() == 1 {
                self.game.mean.clone()
            } else {
                self.mean_with(process, ending)?
            };
            let reward = Reward {
                chance: self.game.exits[ending as usize].clone(),
                first,
                second: std::mem::replace(&mut second, Number::ZERO),
                amounts: distribution
                    .into_iter()
                    .flat_map(|distribution| amounts(distribution, ending))
                    .collect(),
            };
            outcomes.push(SummaryEdge {
                ending,
                points: 0,
                reward,
            });
        }
        Ok(GameGraph::summary(outcomes, Number::ZERO, distribution))
    }

    /// E[X·I], where I is 1 on this ending, from Var(X + I) = Var X + Var I + 2 (E[X·I] − E[X] E[I]).
    fn mean_with(&self, process: &RewardProcess, ending: Ending) -> Result<Number> {
        let marked = process
            .with_one_more_at(ending as usize)
            .moments(self.budget, &self.question.watch)?;
        let chance = &self.game.exits[ending as usize];
        let twice = marked
            .variance
            .minus(&self.game.variance)
            .minus(&chance.times(&Number::ONE.minus(chance)));
        Ok(twice.halved().plus(&self.game.mean.times(chance)))
    }

    fn exact_by_score(&self, joint: &Joint, cap: Option<i64>, scores: &Distribution) -> GameGraph {
        let mut amounts = amounts_by_outcome(cap, scores);
        let (mut first_left, mut second_left) = (self.game.mean.clone(), self.game.mean_square());
        let mut outcomes = Vec::new();
        for (&(ending, points), chance) in joint {
            let chance = Number::Exact(chance.clone());
            let first = chance.times(&Number::whole(points));
            let second = first.times(&Number::whole(points));
            (first_left, second_left) = (first_left.minus(&first), second_left.minus(&second));
            let amounts = amounts.remove(&(ending, points)).unwrap_or_default();
            outcomes.push(SummaryEdge {
                ending,
                points,
                reward: Reward {
                    chance,
                    first,
                    second,
                    amounts,
                },
            });
        }
        // What is scored beyond the cap goes on any one capped edge. They all end the series, so it is all the same.
        if let Some(SummaryEdge { reward, .. }) = outcomes
            .iter_mut()
            .find(|outcome| Some(outcome.points) == cap)
        {
            (reward.first, reward.second) = (
                reward.first.plus(&first_left),
                reward.second.plus(&second_left),
            );
        }
        GameGraph::summary(outcomes, Number::ZERO, Some(scores))
    }
}

fn rounded_by_score(cap: Option<i64>, scores: &Distribution) -> GameGraph {
    let outcome = |((ending, points), amounts): ((Ending, i64), Vec<(i64, f64)>)| {
        // The amounts of one outcome all have the same sign, so each sum is as accurate as its terms.
        let error = scores.error.relative + (amounts.len() + 4) as f64 * ROUNDING;
        let [chance, first, second] = [0, 1, 2].map(|power| {
            let value: f64 = amounts
                .iter()
                .map(|&(amount, chance)| (amount as f64).powi(power) * chance)
                .sum();
            Number::Near {
                value,
                error: value.abs() * error,
            }
        });
        SummaryEdge {
            ending,
            points,
            reward: Reward {
                chance,
                first,
                second,
                amounts,
            },
        }
    };
    let outcomes = amounts_by_outcome(cap, scores)
        .into_iter()
        .map(outcome)
        .collect();
    let dropped = Number::Near {
        value: scores.lost,
        error: scores.lost,
    };
    GameGraph::summary(outcomes, dropped, Some(scores))
}

fn amounts(distribution: &Distribution, ending: Ending) -> impl Iterator<Item = (i64, f64)> {
    distribution.by_exit[ending as usize]
        .iter()
        .map(|(units, chance)| (units * distribution.unit, chance))
}

fn amounts_by_outcome(
    cap: Option<i64>,
    scores: &Distribution,
) -> BTreeMap<(Ending, i64), Vec<(i64, f64)>> {
    let mut outcomes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for ending in Ending::ALL {
        for (score, chance) in amounts(scores, ending) {
            outcomes
                .entry((ending, score.min(cap.unwrap_or(i64::MAX))))
                .or_default()
                .push((score, chance));
        }
    }
    outcomes
}
