//! One game, a series or a match, behind one interface.

use super::matches::{Match, Scoreboard};
use super::series::{Standing, Until};
use crate::rules::{Ending, Game};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{commas, listed};

/// How many games are played, and by whom.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Contest {
    #[default]
    Single,
    Series(Vec<Until>),
    Match(Match),
}

/// How a contest stands.
#[derive(Clone, Debug)]
pub struct ContestState {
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
            Self::Match(contest) => contest.check(&game.about),
        }
    }

    pub fn is_match(&self) -> bool {
        matches!(self, Self::Match(_))
    }

    pub fn begin(&self) -> ContestState {
        let contest = if let Self::Match(contest) = self {
            *contest
        } else {
            Match::rounds(0, 0)
        };
        ContestState {
            standing: Standing::default(),
            board: contest.scoreboard(),
        }
    }

    /// Records a game, and says whether it ended the contest.
    #[inline]
    pub fn record(&self, state: &mut ContestState, ending: Ending, score: i64) -> Result<bool> {
        state.standing.record(ending, score)?;
        match self {
            Self::Single => Ok(true),
            Self::Series(stops) => Ok(state.standing.stop(stops).is_some()),
            Self::Match(contest) => contest.record(&mut state.board, score),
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

impl ContestState {
    /// Stops a series or a match that could not be told in advance to be endless.
    #[inline]
    pub fn check_length(&self) -> Result<()> {
        if self.standing.games < limits::GAMES_IN_A_CONTEST {
            Ok(())
        } else {
            Err(too_long())
        }
    }

    pub fn restart(&mut self) {
        self.standing = Standing::default();
        self.board.totals.fill(0);
        self.board.seat = 0;
        self.board.rounds = 0;
    }
}

pub fn too_long() -> Error {
    let most = commas(limits::GAMES_IN_A_CONTEST);
    Error::endless(format!(
        "the series or match runs past the limit of {most} games"
    ))
    .with_help("bring its end nearer")
}
