//! One game, a series or a match, and who plays it.

use serde::Deserialize;

use super::wording::{Control, Wording};
use crate::games::is_for_two;
use crate::play::contest::{Contest, Match, Until};
use crate::rules::Game;
use crate::session::{Seating, parse_players};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::tip::Tip;
use crate::support::typed::count;

#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ContestRequest {
    pub until: Vec<String>,
    /// Their number, or their names with commas between.
    pub players: Option<String>,
    /// It counts only where players take turns at a game for one.
    pub end: TypedMatchEnd,
}

#[derive(Clone, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "number", rename_all = "kebab-case")]
pub enum TypedMatchEnd {
    Rounds(String),
    FirstTo(String),
    EqualTurns(String),
}

pub(super) fn stops(until: &[String]) -> Result<Vec<Until>> {
    until.iter().map(|stop| stop.parse()).collect()
}

impl ContestRequest {
    pub fn seating(&self, game: &Game, wording: Wording) -> Result<Seating> {
        let label = wording.label(Control::Players);
        match &self.players {
            Some(players) if self.until.is_empty() => {
                self.end
                    .seat(Some(parse_players(label, players)?), game, wording)
            }
            Some(_) => Err(Error::input(format!(
                "{} cannot be used with {label}",
                wording.label(Control::Until)
            ))
            .with_tip(Tip::SeriesOrMatch)),
            None if self.until.is_empty() => Seating::new(game, Contest::Single, None),
            None => Seating::new(game, Contest::Series(stops(&self.until)?), None),
        }
    }
}

impl TypedMatchEnd {
    /// Named players play a match, unless the game is itself for two.
    pub(super) fn seat(
        &self,
        names: Option<Vec<String>>,
        game: &Game,
        wording: Wording,
    ) -> Result<Seating> {
        let players = match &names {
            Some(names) if !is_for_two(game) => names.len(),
            _ => return Seating::new(game, Contest::Single, names),
        };
        let number = |field, text| count(wording.label(field), text, limits::TARGET);
        let rules = match self {
            Self::Rounds(rounds) => Match::rounds(players, number(Control::Rounds, rounds)?),
            Self::FirstTo(score) => Match::first_to(players, number(Control::FirstTo, score)?),
            Self::EqualTurns(score) => {
                Match::first_to_with_equal_turns(players, number(Control::FirstTo, score)?)
            }
        };
        Seating::new(game, Contest::Match(rules), names)
    }
}
