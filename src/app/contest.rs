//! One game, a series or a match, and who plays it.

use serde::Deserialize;

use super::question::Choosers;
use super::wording::{Control, Wording};
use crate::games::is_for_two;
use crate::play::contest::{Contest, Match, Until};
use crate::rules::Game;
use crate::session::{Seating, parse_players};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::tip::Tip;
use crate::support::typed::count;

const USUAL_ROUNDS: u64 = 3;

#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ContestRequest {
    pub until: Vec<String>,
    /// Their number, or their names with commas between.
    pub players: Option<String>,
    pub end: Option<TypedMatchEnd>,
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
    /// If they `may_race`, players race through a game that allows it, unless they have set an end.
    pub fn seating(&self, game: &Game, may_race: bool, wording: Wording) -> Result<Seating> {
        let label = wording.label(Control::Players);
        match &self.players {
            Some(_) if self.end.is_some() && is_for_two(game) => Err(Error::input(format!(
                "{} has an ending of its own, so a match's cannot be used",
                game.name()
            ))),
            Some(players) if self.until.is_empty() => seat(
                parse_players(label, players)?,
                self.end.as_ref(),
                game,
                may_race,
                wording,
            ),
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

/// For `play`, where the `against` of a game for one is the computer's strategy in a match.
pub fn game_to_play(
    game: &Game,
    choosers: &Choosers,
    changes: &[(String, String)],
) -> Result<Game> {
    game.with_any_tactics(choosers.strategies.first(), choosers.against.as_ref())?
        .with_options(changes.iter().cloned())
}

/// Named players play a match, unless they race or the game is itself for two.
pub(super) fn seat(
    names: Vec<String>,
    end: Option<&TypedMatchEnd>,
    game: &Game,
    may_race: bool,
    wording: Wording,
) -> Result<Seating> {
    if is_for_two(game) || may_race && game.about.can_be_raced && end.is_none() {
        return Seating::new(game, Contest::Single, Some(names));
    }
    let number = |field, text| count(wording.label(field), text, limits::TARGET);
    let players = names.len();
    let rules = match end {
        None => Match::rounds(players, USUAL_ROUNDS),
        Some(TypedMatchEnd::Rounds(rounds)) => {
            Match::rounds(players, number(Control::Rounds, rounds)?)
        }
        Some(TypedMatchEnd::FirstTo(score)) => {
            Match::first_to(players, number(Control::FirstTo, score)?)
        }
        Some(TypedMatchEnd::EqualTurns(score)) => {
            Match::first_to_with_equal_turns(players, number(Control::FirstTo, score)?)
        }
    };
    Seating::new(game, Contest::Match(rules), Some(names))
}
