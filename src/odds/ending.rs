//! Whether a series or a match is sure to end, and soon enough to have a mean length.

use crate::chain::Chain;
use crate::contest::{Contest, Finish, Until, nearest_totals, too_long};
use crate::error::{Error, Result, if_affordable};
use crate::limits::{self, Budget};
use crate::question::Question;
use crate::rules::Ending;
use crate::solve::distribution::distribution;
use crate::solve::walk::Moments;
use crate::words::joined;

impl Question {
    pub(crate) fn check_that_it_ends(&self, chain: &Chain, budget: &Budget) -> Result<()> {
        let signs = chain.signs();
        // Which way the total drifts (if it can be told from zero), and whether it moves at all.
        let drift = || -> Result<(f64, bool)> {
            if !(signs.0 && signs.1) {
                return Ok((f64::from(signs.1) - f64::from(signs.0), signs.0 || signs.1));
            }
            let walk = chain.walk(|effect| effect.points);
            let moments = walk.moments(budget, &self.watch)?;
            let mean = moments.mean.value();
            let mean = if mean.abs() > moments.mean.error() { mean } else { 0.0 };
            let sure_to_move = mean != 0.0 || moments.variance.value() > moments.variance.error();
            Ok((
                mean,
                sure_to_move
                    || distribution(&walk, 1e-20, budget, &self.watch)?.merged().iter().any(|cell| cell.0 != 0),
            ))
        };
        match &self.contest {
            Contest::Single => Ok(()),
            Contest::Series(stops) => {
                let sure = |stop: &Until| match stop {
                    Until::Games(_) => true,
                    Until::Wins(_) => chain.can_end_in(Ending::Win),
                    Until::Losses(_) => chain.can_end_in(Ending::Lose),
                    Until::Up(_) | Until::Down(_) => false,
                };
                if stops.iter().any(sure) {
                    return Ok(());
                }
                let (mean, moves) = drift()?;
                let (up, down) = nearest_totals(stops);
                let (up, down) = (up.is_some(), down.is_some());
                if up && mean > 0.0 || down && mean < 0.0 || up && down && moves {
                    return Ok(());
                }
                let reason = |stop: &Until| match stop {
                    Until::Wins(_) => "the game is never won".to_owned(),
                    Until::Losses(_) => "the game is never lost".to_owned(),
                    _ if !moves => "the game's score is always zero".to_owned(),
                    _ if mean == 0.0 => format!("in a fair game the wait for {stop} has no mean"),
                    _ => format!(
                        "the game {} on average, so {stop} may never come",
                        if mean < 0.0 { "loses" } else { "gains" }
                    ),
                };
                let mut reasons: Vec<String> = stops.iter().map(reason).collect();
                reasons.dedup();
                Err(Error::input(format!("the series' mean length is not finite: {}", joined(reasons, ", and ")))
                    .help("add a stop that is sure to come, such as games=1000"))
            }
            Contest::Match(_) if signs == (false, false) => {
                Err(Error::input(format!("{} has no score, so a match could have no winner", self.game.name())))
            }
            Contest::Match(contest) => match contest.finish {
                Finish::FirstTo { target, .. } if drift()?.0 <= 0.0 => Err(Error::input(format!(
                    "the target of {target} might never be reached: a turn gains nothing on average"
                ))
                .help("play a number of rounds instead")),
                _ => Ok(()),
            },
        }
    }

    /// Refuses at once what a simulation would otherwise give up on only at the limit.
    pub(crate) fn check_that_it_ends_soon(&self, chain: Option<&Chain>) -> Result<()> {
        let moments = |chain: &Chain| chain.walk(|effect| effect.points).moments(&Budget::GLANCE, &self.watch);
        let game = chain.map(|chain| if_affordable(moments(chain))).transpose()?.flatten();
        // The games needed to gain an amount at a rate. Without the odds, only counted games can be told.
        let games_for = |amount: u64, rate: fn(&Moments) -> f64| {
            game.as_ref().map_or(0.0, |game| amount as f64 / rate(game).max(f64::MIN_POSITIVE))
        };
        let games = match &self.contest {
            Contest::Single => 1.0,
            Contest::Series(stops) => {
                let alone = stops.iter().map(|stop| match *stop {
                    Until::Games(games) => games as f64,
                    Until::Wins(wins) => games_for(wins, |game| game.exits[Ending::Win as usize].value()),
                    Until::Losses(losses) => games_for(losses, |game| game.exits[Ending::Lose as usize].value()),
                    Until::Up(up) => games_for(up, |game| game.mean.value()),
                    Until::Down(down) => games_for(down, |game| -game.mean.value()),
                });
                // With little drift, it is the variance that carries the total to one stop or the other.
                let (up, down) = nearest_totals(stops);
                let between = up.zip(down).map(|(up, down)| up as f64 * games_for(down, |game| game.variance.value()));
                alone.chain(between).fold(f64::INFINITY, f64::min)
            }
            Contest::Match(contest) => {
                contest.players as f64
                    * match contest.finish {
                        Finish::Rounds(rounds) => rounds as f64,
                        Finish::FirstTo { target, .. } => games_for(target, |game| game.mean.value()),
                    }
            }
        };
        if games > limits::GAMES_IN_A_CONTEST as f64 { Err(too_long()) } else { Ok(()) }
    }
}
