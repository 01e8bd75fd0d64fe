//! A solved game, and what can be asked of it.

use std::sync::{Arc, OnceLock};

use super::layouts::ThresholdMap;
use super::solution::{Payoff, Solution, most_cut};
use crate::analysis::figure::Figure;
use crate::chain::{Chain, Decision, Explored, explore};
use crate::play::Play;
use crate::rules::source::FindPosition;
use crate::rules::{Game, Goal, Quantity, Request, Value};
use crate::solve::graph::Edge;
use crate::solve::number::Number;
use crate::support::error::{Error, Result};
use crate::support::limits::Budget;
use crate::support::watch::Watch;

/// Best play: the best among strategies that end the game.
///
/// ```
/// let strategy = mudlark::Game::named("shut-the-box")?.best()?;
/// assert_eq!(strategy.value().exact(), Some("466473281/6530347008"));
/// # Ok::<(), mudlark::Error>(())
/// ```
pub struct Strategy {
    pub(crate) game: Game,
    pub(in crate::analysis) explored: Explored,
    solution: Solution,
    value: Figure,
    /// If the game has been cut: the strategy for the same game cut sooner.
    pub(in crate::analysis) shallower: Option<Arc<Strategy>>,
    /// Kept, as it takes a pass over every state, and a report and its chart both need it.
    pub(super) threshold_map: OnceLock<Option<ThresholdMap>>,
}

/// A decision, with what each of its options is worth.
pub struct Advice {
    pub decision: Decision,
    pub worths: Vec<f64>,
    pub best: usize,
}

impl Advice {
    pub fn best_option(&self) -> &Value {
        &self.decision.options[self.best]
    }

    /// The options with their worths, best first.
    pub fn ranked(&self) -> Vec<(&Value, f64)> {
        let shortfall = |option: usize| (self.worths[option] - self.worths[self.best]).abs();
        let mut order: Vec<usize> = (0..self.worths.len())
            .filter(|&option| option != self.best)
            .collect();
        order.sort_by(|&a, &b| shortfall(a).total_cmp(&shortfall(b)));
        [self.best]
            .into_iter()
            .chain(order)
            .map(|option| (&self.decision.options[option], self.worths[option]))
            .collect()
    }
}

impl Game {
    /// Finds the best strategy.
    ///
    /// # Errors
    /// If the rules fail, the game is too large, or best play would never end.
    pub fn best(&self) -> Result<Strategy> {
        self.best_watched_by(&Watch::new())
    }

    /// Finds the best strategy, with a [`Watch`] to follow the work or cancel it.
    ///
    /// # Errors
    /// As [`best`](Self::best), or if it is cancelled.
    pub fn best_watched_by(&self, watch: &Watch) -> Result<Strategy> {
        Strategy::new(
            self,
            explore(self, &Quantity::Score, &Budget::FULL, watch)?,
            &Budget::FULL,
            watch,
        )
    }
}

impl Strategy {
    pub(crate) fn new(
        game: &Game,
        mut explored: Explored,
        budget: &Budget,
        watch: &Watch,
    ) -> Result<Self> {
        if explored.chain.has_choices()
            && game.about.goal != Goal::Win
            && !explored.chain.signs().ever_scores()
        {
            let error =
                Error::rules("the game has choices and its goal is a score, but it never scores");
            return Err(
                game.blame(error.with_help("to play for a win, put `goal: \"win\"` in `setup`"))
            );
        }
        let solution = Solution::find(game, &explored, budget, watch)?;
        let shallower = explored
            .shallower
            .take()
            .map(|shallower| Self::new(game, *shallower, budget, watch))
            .transpose()?;
        let value = Figure::new(&solution.worth);
        let value = match &shallower {
            None => value,
            Some(_) if game.about.goal == Goal::Win => {
                value.widened(most_cut(game, &explored, budget, watch)?)
            }
            Some(shallower) => value
                .if_settled(&shallower.value)
                .ok_or_else(|| game.blame(unsettled()))?,
        };
        Ok(Self {
            game: game.clone(),
            explored,
            solution,
            value,
            shallower: shallower.map(Arc::new),
            threshold_map: OnceLock::new(),
        })
    }

    /// The mean score under best play, or the chance of winning if that is the goal.
    /// With two players it is the first one's, and a draw counts half.
    pub fn value(&self) -> Figure {
        self.value.clone()
    }

    /// The best option for the choice that a play of this game is waiting on, counting from 0.
    pub fn choose(&self, play: &Play) -> Option<usize> {
        self.pick_at(self.node_of(play)?)
    }

    /// What each of that choice's options is worth to the player: the points still to come, or the chance of winning.
    pub fn values(&self, play: &Play) -> Option<Vec<f64>> {
        Some(self.option_worths(self.node_of(play)?))
    }

    /// The first is 0.
    pub(crate) fn states(&self) -> impl Iterator<Item = u32> {
        self.explored.whole_states()
    }

    pub(crate) fn describe(&self, state: u32) -> Vec<(String, Value)> {
        self.explored.describe(state)
    }

    /// The state in which a play's current step began.
    pub(crate) fn state_of(&self, play: &Play) -> Option<u32> {
        self.explored
            .place_of(self.explored.states.number_of(&*play.state)?)
    }

    /// What a state is worth to the player who holds the dice.
    pub(crate) fn state_worth(&self, state: u32) -> f64 {
        Payoff::of(&self.game).worth(self.solution.values[self.explored.nodes_of(state).start])
    }

    /// Only the first state's value is kept as a fraction.
    pub(crate) fn state_figure(&self, state: u32) -> Figure {
        if state == 0 {
            return self.value();
        }
        let value = self.state_worth(state);
        let rounding = 2.0 * f64::EPSILON * value.abs().max(1.0);
        let figure = Figure::new(&Number::Near {
            value,
            error: self.solution.worst_error + rounding,
        });
        // From a later state the cut is nearer, and the first state's bound says nothing of it.
        if self.shallower.is_some() {
            figure.unproven()
        } else {
            figure
        }
    }

    /// For each choice that can come up in the step from a state.
    pub(crate) fn advice(&self, state: u32) -> Result<Vec<Advice>> {
        let decisions = self.explored.decisions(&self.game, state)?;
        Ok(decisions
            .into_iter()
            .map(|decision| self.advise(decision))
            .collect())
    }

    pub(super) fn advise(&self, decision: Decision) -> Advice {
        Advice {
            worths: self.option_worths(decision.node),
            best: self.pick_at(decision.node).unwrap_or(0),
            decision,
        }
    }

    /// The best option at the choice that comes after the answers `seen` in the step from the state with this number.
    pub(crate) fn pick_after(
        &self,
        number: u32,
        seen: &[i64],
        position: FindPosition<'_>,
    ) -> Option<usize> {
        self.pick_at(
            self.explored
                .choice_at(self.explored.place_of(number), seen, position)?,
        )
    }

    pub(super) fn pick_at(&self, node: usize) -> Option<usize> {
        Some(self.solution.policy[node]? as usize - self.explored.chain.graph.span(node).start)
    }

    /// The chain of the game under this strategy.
    pub(crate) fn follow(&self) -> Result<Chain> {
        self.explored.chain.follow(&self.solution.policy)
    }

    fn node_of(&self, play: &Play) -> Option<usize> {
        let Some(Request::Choice { seen, position, .. }) = &play.request else {
            return None;
        };
        self.explored
            .choice_at(self.state_of(play), seen, &|| position.clone())
    }

    fn option_worths(&self, node: usize) -> Vec<f64> {
        let (chain, payoff) = (&self.explored.chain, Payoff::of(&self.game));
        let worth = |&edge: &Edge| {
            let effect = chain.along(edge).effect;
            let beyond = match edge.exit() {
                Some(exit) => payoff.for_exit(exit) as f64,
                None => self.solution.values[edge.to as usize],
            };
            payoff.worth(
                effect.points as f64 * payoff.for_a_point() as f64
                    + if effect.passes { -beyond } else { beyond },
            )
        };
        chain.graph.from(node).iter().map(worth).collect()
    }
}

fn unsettled() -> Error {
    Error::endless("the mean score under best play does not settle as more states are explored")
        .with_help("it may be infinite; give the game a limit")
}

impl std::fmt::Debug for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Strategy")
            .field("game", &self.game)
            .field("value", &self.value())
            .finish_non_exhaustive()
    }
}
