//! Questions for exact odds or a simulation.

use serde::Deserialize;

use super::contest::ContestRequest;
use super::wording::{Control, Wording};
use crate::analysis::answer::{Asked, Simulated, simulate_all};
use crate::analysis::question::Question;
use crate::analysis::sim::Method;
use crate::analysis::sweep::{Variant, variants};
use crate::rules::Game;
use crate::support::error::Result;
use crate::support::watch::Watch;
use crate::support::{limits, typed};

#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct QuestionRequest {
    pub sweeps: Vec<String>,
    #[serde(flatten)]
    pub contest: ContestRequest,
    pub of: Option<String>,
    pub at_least: Option<String>,
    pub at_most: Option<String>,
    pub tail: Option<f64>,
}

impl QuestionRequest {
    /// A question for each game and each value of a sweep. The `changes` go for all the games that have those options.
    pub fn ask(
        &self,
        games: &[Game],
        changes: &[(String, String)],
        wording: Wording,
        watch: &Watch,
    ) -> Result<Vec<Asked>> {
        let ask = |Variant { game, swept }| {
            let seating = self.contest.seating(&game, false, wording)?;
            let mut question = Question::new(&game)
                .of(self.of.as_deref().unwrap_or("score"))
                .watched_by(watch);
            if let Some(least) = &self.at_least {
                question =
                    question.at_least(typed::number(wording.label(Control::AtLeast), least)?);
            }
            if let Some(most) = &self.at_most {
                question = question.at_most(typed::number(wording.label(Control::AtMost), most)?);
            }
            if let Some(tail) = self.tail {
                question = question.tail(tail);
            }
            question.contest = seating.contest;
            Ok(Asked {
                question,
                names: seating.names,
                swept,
                is_compared: games.len() > 1,
            })
        };
        let variants = variants(games, changes, wording.label(Control::Sweep), &self.sweeps)?;
        variants.into_iter().map(ask).collect()
    }
}

/// How many trials to simulate, and how.
pub struct Sampling {
    trials: u64,
    method: Method,
}

impl Sampling {
    pub fn new(trials: &str, method: Method, wording: Wording) -> Result<Self> {
        let trials = typed::count(wording.label(Control::Trials), trials, limits::TRIALS)?;
        Ok(Self { trials, method })
    }

    pub fn simulate(self, asked: Vec<Asked>, seed: u64) -> Result<Simulated> {
        simulate_all(asked, self.method, self.trials, seed)
    }
}
