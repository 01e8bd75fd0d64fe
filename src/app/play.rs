//! A game that the page keeps as its seed and its moves.

use serde::Deserialize;

use super::contest::TypedMatchEnd;
use super::game::GameChoice;
use super::wording::Wording;
use crate::dice::{Generator, parse_seed};
use crate::report::play::{Replay, is_craps_dialogue};
use crate::session::{RollSource, Setup, players_named};
use crate::support::error::{Error, Result};
use crate::support::watch::Watch;

#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Arrangement {
    game: GameChoice,
    /// With none, one person plays alone.
    players: Vec<Player>,
    end: TypedMatchEnd,
    hints: bool,
}

#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Player {
    name: String,
    is_computer: bool,
}

impl Arrangement {
    pub fn replay(&self, wording: Wording, watch: &Watch) -> Result<Replay> {
        let game = self.game.game()?;
        let names = players_named(self.players.iter().map(|player| player.name.as_str()))?;
        let mut seating =
            self.end
                .seat((!names.is_empty()).then(|| names.clone()), &game, wording)?;
        for (name, player) in names.iter().zip(&self.players) {
            if player.is_computer {
                seating.seat_computer(name, wording.tips)?;
            }
        }
        let mut setup = Setup::new(game, seating, RollSource::Drawn, self.hints, watch)?;
        setup.is_open_ended = is_craps_dialogue(&setup.game, &setup.seating);
        Replay::new(setup)
    }
}

/// The library has no clock, so a seed that stands for one is refused.
pub fn fixed_seed(text: &str, generator: Generator) -> Result<u64> {
    let negative = || {
        Error::input("a negative seed means the clock, so no two runs are alike")
            .with_help("give a seed of 0 or more")
    };
    parse_seed(text, generator)?.ok_or_else(negative)
}
