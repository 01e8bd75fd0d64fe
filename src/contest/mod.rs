//! Series and matches. Their stopping rules are here alone, for playing, solving and simulating to share.

mod matches;
mod series;

pub use matches::Match;
pub(crate) use matches::{Finish, Scoreboard, check_players};
pub use series::Until;
pub(crate) use series::{Standing, nearest_totals};

use crate::error::{Error, Result};
use crate::limits;
use crate::rules::{Ending, Game};
use crate::words::{commas, listed};

/// How many games are played, and by whom.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Contest {
    #[default]
    Single,
    Series(Vec<Until>),
    Match(Match),
}

/// How a contest stands.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub standing: Standing,
    pub board: Scoreboard,
}

impl Contest {
    /// Refuses what is wrong on its face. Whether the contest can end takes the game's odds to tell.
    pub fn check(&self, game: &Game) -> Result<()> {
        if game.about.players == 2 && *self != Self::Single {
            return Err(Error::input(format!(
                "series and matches are made of one-player games, and {} has two players",
                game.name()
            )));
        }
        match self {
            Self::Single => Ok(()),
            Self::Series(stops) => stops.iter().enumerate().try_for_each(|(at, stop)| {
                if stops[..at].contains(stop) {
                    return Err(Error::input(format!("the stop {stop} is given twice")));
                }
                stop.check().map(drop)
            }),
            Self::Match(contest) => contest.check(game.about.goal),
        }
    }

    pub fn begin(&self) -> Progress {
        let contest = if let Self::Match(contest) = self { *contest } else { Match::rounds(0, 0) };
        Progress { standing: Standing::default(), board: contest.scoreboard() }
    }

    /// Records a game, and says whether it ended the contest.
    #[inline]
    pub fn record(&self, progress: &mut Progress, ending: Ending, score: i64) -> Result<bool> {
        progress.standing.record(ending, score)?;
        match self {
            Self::Single => Ok(true),
            Self::Series(stops) => Ok(progress.standing.stop(stops).is_some()),
            Self::Match(contest) => contest.record(&mut progress.board, score),
        }
    }

    pub fn in_words(&self) -> Option<String> {
        match self {
            Self::Single => None,
            Self::Series(stops) => {
                let stops: Vec<String> = stops.iter().map(|stop| stop.in_words()).collect();
                Some(format!("a series until {}", listed(&stops, "or")))
            }
            Self::Match(contest) => Some(format!("a match of {}", contest.in_words())),
        }
    }
}

impl Progress {
    /// Stops a series or a match that could not be told in advance to be endless.
    #[inline]
    pub fn check_length(&self) -> Result<()> {
        if self.standing.games < limits::GAMES_IN_A_CONTEST { Ok(()) } else { Err(too_long()) }
    }

    pub fn restart(&mut self) {
        self.standing = Standing::default();
        self.board.totals.fill(0);
        (self.board.seat, self.board.rounds) = (0, 0);
    }
}

pub(crate) fn too_long() -> Error {
    let most = commas(limits::GAMES_IN_A_CONTEST);
    Error::endless(format!("the series or match runs past the limit of {most} games")).help("bring its end nearer")
}
