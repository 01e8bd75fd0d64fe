//! Whether a series or a match is sure to end, and soon enough to have a mean length.

use super::question::Question;
use crate::chain::Chain;
use crate::play::contest::{Contest, Match, MatchEnd, TotalStops, Until, too_long};
use crate::rules::Ending;
use crate::solve::distribution::distribution;
use crate::solve::process::Moments;
use crate::support::error::{Error, Result, if_affordable};
use crate::support::limits::{self, Budget};
use crate::support::words::joined;

/// A score that is zero but for a chance this small is taken to be always zero.
const NEVER: f64 = 1e-20;

/// Which way the total goes in the long run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Drift {
    Up,
    Down,
    /// It moves, but its mean cannot be told from zero.
    Fair,
    Still,
}

impl Question {
    pub(crate) fn check_that_it_ends(&self, chain: &Chain, budget: &Budget) -> Result<()> {
        match &self.contest {
            Contest::Single => Ok(()),
            Contest::Series(stops) => self.check_series(stops, chain, budget),
            Contest::Match(contest) => self.check_match(*contest, chain, budget),
        }
    }

    fn check_series(&self, stops: &[Until], chain: &Chain, budget: &Budget) -> Result<()> {
        let is_sure = |stop: &Until| match stop {
            Until::Games(_) => true,
            Until::Wins(_) => chain.can_end_in(Ending::Win),
            Until::Losses(_) => chain.can_end_in(Ending::Lose),
            Until::Up(_) | Until::Down(_) => false,
        };
        if stops.iter().any(is_sure) {
            return Ok(());
        }
        let drift = self.drift(chain, budget)?;
        let TotalStops { up, down } = TotalStops::among(stops);
        let ends = match drift {
            Drift::Up => up.is_some(),
            Drift::Down => down.is_some(),
            Drift::Fair => up.is_some() && down.is_some(),
            Drift::Still => false,
        };
        if ends {
            return Ok(());
        }
        let reason = |stop: &Until| match (stop, drift) {
            (Until::Wins(_), _) => "the game is never won".to_owned(),
            (Until::Losses(_), _) => "the game is never lost".to_owned(),
            (_, Drift::Still) => "the game's score is always zero".to_owned(),
            (_, Drift::Fair) => format!("in a fair game the wait for {stop} has no mean"),
            (_, Drift::Up) => format!("the game gains on average, so {stop} may never come"),
            (_, Drift::Down) => format!("the game loses on average, so {stop} may never come"),
        };
        let mut reasons: Vec<String> = stops.iter().map(reason).collect();
        reasons.dedup();
        Err(Error::input(format!(
            "the series' mean length is not finite: {}",
            joined(reasons, ", and ")
        ))
        .with_help("add a stop that is sure to come, such as games=1000"))
    }

    fn check_match(&self, contest: Match, chain: &Chain, budget: &Budget) -> Result<()> {
        if !chain.signs().ever_scores() {
            return Err(Error::input(format!(
                "{} has no score, so a match could have no winner",
                self.game.name()
            )));
        }
        match contest.end {
            MatchEnd::FirstTo { target, .. } if self.drift(chain, budget)? != Drift::Up => {
                let message = format!(
                    "the target of {target} might never be reached: a turn gains nothing on average"
                );
                Err(Error::input(message).with_help("play a number of rounds instead"))
            }
            _ => Ok(()),
        }
    }

    fn drift(&self, chain: &Chain, budget: &Budget) -> Result<Drift> {
        let signs = chain.signs();
        match (signs.loses, signs.gains) {
            (false, false) => return Ok(Drift::Still),
            (false, true) => return Ok(Drift::Up),
            (true, false) => return Ok(Drift::Down),
            (true, true) => {}
        }
        let process = chain.process(|effect| effect.points);
        let Moments { mean, variance, .. } = process.moments(budget, &self.watch)?;
        if mean.value().abs() > mean.error() {
            return Ok(if mean.value() > 0.0 {
                Drift::Up
            } else {
                Drift::Down
            });
        }
        let moves = variance.value() > variance.error()
            || distribution(&process, NEVER, budget, &self.watch)?
                .merged()
                .iter()
                .any(|(score, _)| score != 0);
        Ok(if moves { Drift::Fair } else { Drift::Still })
    }

    /// Refuses at once what a simulation would otherwise give up on only at the limit.
    pub(crate) fn check_that_it_ends_soon(&self, chain: Option<&Chain>) -> Result<()> {
        let moments = |chain: &Chain| {
            chain
                .process(|effect| effect.points)
                .moments(&Budget::GLANCE, &self.watch)
        };
        let game = chain
            .map(|chain| if_affordable(moments(chain)))
            .transpose()?
            .flatten();
        if likely_games(&self.contest, game.as_ref()) > limits::GAMES_IN_A_CONTEST as f64 {
            Err(too_long())
        } else {
            Ok(())
        }
    }
}

/// About how many games a contest takes. Without one game's moments, only games that are counted can be told.
fn likely_games(contest: &Contest, game: Option<&Moments>) -> f64 {
    let to_gain = |amount: u64, rate: fn(&Moments) -> f64| {
        game.map_or(0.0, |game| {
            amount as f64 / rate(game).max(f64::MIN_POSITIVE)
        })
    };
    match contest {
        Contest::Single => 1.0,
        Contest::Series(stops) => {
            let by_each = stops.iter().map(|stop| match *stop {
                Until::Games(games) => games as f64,
                Until::Wins(wins) => to_gain(wins, |game| game.exits[Ending::Win as usize].value()),
                Until::Losses(losses) => {
                    to_gain(losses, |game| game.exits[Ending::Lose as usize].value())
                }
                Until::Up(up) => to_gain(up, |game| game.mean.value()),
                Until::Down(down) => to_gain(down, |game| -game.mean.value()),
            });
            // With little drift, it is the variance that carries the total to one stop or the other.
            let TotalStops { up, down } = TotalStops::among(stops);
            let by_both = up
                .zip(down)
                .map(|(up, down)| up as f64 * to_gain(down, |game| game.variance.value()));
            by_each.chain(by_both).fold(f64::INFINITY, f64::min)
        }
        Contest::Match(contest) => {
            let rounds = match contest.end {
                MatchEnd::Rounds(rounds) => rounds as f64,
                MatchEnd::FirstTo { target, .. } => to_gain(target, |game| game.mean.value()),
            };
            contest.players as f64 * rounds
        }
    }
}
