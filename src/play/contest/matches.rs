//! A match: players take turns at a one-player game.

use crate::rules::About;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{commas, counted};

/// Players taking turns, in seat order, at a one-player game that has a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub(crate) players: usize,
    pub(crate) end: MatchEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchEnd {
    Rounds(u64),
    FirstTo { target: u64, equal_turns: bool },
}

/// How a match stands between turns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scoreboard {
    pub totals: Vec<i64>,
    /// Whose turn is next.
    pub seat: usize,
    /// Whole rounds played.
    pub rounds: u64,
}

impl Match {
    /// The best total after this many turns each wins.
    pub fn rounds(players: usize, rounds: u64) -> Self {
        Self {
            players,
            end: MatchEnd::Rounds(rounds),
        }
    }

    /// The first player to end a turn on `target` or more wins.
    pub fn first_to(players: usize, target: u64) -> Self {
        Self {
            players,
            end: MatchEnd::FirstTo {
                target,
                equal_turns: false,
            },
        }
    }

    /// The round in which `target` is reached is played out, and then the best total wins.
    pub fn first_to_with_equal_turns(players: usize, target: u64) -> Self {
        Self {
            players,
            end: MatchEnd::FirstTo {
                target,
                equal_turns: true,
            },
        }
    }

    pub(crate) fn check(self, about: &About) -> Result<()> {
        check_players(self.players)?;
        let (what, amount) = match self.end {
            MatchEnd::Rounds(rounds) => ("the number of rounds", rounds),
            MatchEnd::FirstTo { .. } if about.low_totals_win => {
                return Err(Error::input(
                    "a race to a target makes no sense in a game where low is best",
                )
                .with_help("play a number of rounds instead"));
            }
            MatchEnd::FirstTo { target, .. } => ("the target", target),
        };
        if (1..=limits::TARGET).contains(&amount) {
            return Ok(());
        }
        Err(Error::input(format!(
            "{what} must be from 1 to {}, not {amount}",
            commas(limits::TARGET)
        )))
    }

    pub(crate) fn scoreboard(self) -> Scoreboard {
        Scoreboard {
            totals: vec![0; self.players],
            seat: 0,
            rounds: 0,
        }
    }

    /// Records a turn, and says whether it ended the match.
    #[inline]
    pub(crate) fn record(self, board: &mut Scoreboard, score: i64) -> Result<bool> {
        let total = board.totals[board.seat]
            .checked_add(score)
            .ok_or_else(Error::overflow)?;
        board.totals[board.seat] = total;
        board.seat += 1;
        if board.seat == self.players {
            board.seat = 0;
            board.rounds += 1;
        }
        Ok(match self.end {
            // Only this total has changed.
            MatchEnd::FirstTo {
                target,
                equal_turns: false,
            } => total >= target as i64,
            _ => self.is_over(board),
        })
    }

    #[inline]
    pub(crate) fn is_over(self, board: &Scoreboard) -> bool {
        match self.end {
            MatchEnd::Rounds(rounds) => board.seat == 0 && board.rounds >= rounds,
            MatchEnd::FirstTo {
                target,
                equal_turns,
            } => {
                (board.seat == 0 || !equal_turns)
                    && board.totals.iter().any(|&total| total >= target as i64)
            }
        }
    }

    /// `2 players, first to 500`.
    pub(crate) fn in_words(self) -> String {
        let end = match self.end {
            MatchEnd::Rounds(rounds) => counted(rounds, "round", "rounds"),
            MatchEnd::FirstTo {
                target,
                equal_turns,
            } => {
                format!(
                    "first to {}{}",
                    commas(target),
                    if equal_turns { " with equal turns" } else { "" }
                )
            }
        };
        format!("{}, {end}", counted(self.players, "player", "players"))
    }
}

pub fn check_players(players: usize) -> Result<()> {
    if (1..=limits::PLAYERS).contains(&players) {
        return Ok(());
    }
    let fault = if players == 0 {
        "no players"
    } else {
        "too many players"
    };
    Err(Error::input(format!(
        "{fault}: a match has from 1 to the limit of {}",
        limits::PLAYERS
    )))
}

impl Scoreboard {
    /// The seats with the best total.
    pub fn leaders(&self, about: &About) -> impl Iterator<Item = usize> {
        let totals = self.totals.iter();
        let best = if about.low_totals_win {
            totals.min()
        } else {
            totals.max()
        };
        (0..self.totals.len()).filter(move |&seat| Some(&self.totals[seat]) == best)
    }
}
