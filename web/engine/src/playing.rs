//! Games at the table, and the assignments' output.

use mudlark::front_end::report::play::{Keys, Move, Stage, expected_output, is_craps_dialogue};
use mudlark::front_end::{
    Contest, RollSource, Seating, Setup, bad_input, is_for_two, limits, parse_seed, players_named,
    typed,
};
use mudlark::{Error, Generator, Match};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::games::GameChoice;
use crate::{host, tips};

#[derive(Deserialize)]
pub struct Game {
    #[serde(flatten)]
    arrangement: Arrangement,
    seed: String,
    moves: Vec<Move>,
}

#[derive(Deserialize, PartialEq)]
struct Arrangement {
    game: GameChoice,
    /// With none, one person plays alone.
    players: Vec<Player>,
    end: MatchEnd,
    hints: bool,
}

#[derive(Deserialize, PartialEq)]
struct Player {
    name: String,
    is_computer: bool,
}

#[derive(Clone, Deserialize, PartialEq)]
#[serde(tag = "kind", content = "number", rename_all = "kebab-case")]
pub enum MatchEnd {
    Rounds(String),
    FirstTo(String),
    EqualTurns(String),
}

impl MatchEnd {
    pub fn among(&self, players: usize) -> Result<Match, Error> {
        let target = |text| typed::count("the score to reach", text, limits::TARGET);
        Ok(match self {
            Self::Rounds(rounds) => Match::rounds(
                players,
                typed::count("the number of rounds", rounds, limits::TARGET)?,
            ),
            Self::FirstTo(score) => Match::first_to(players, target(score)?),
            Self::EqualTurns(score) => Match::first_to_with_equal_turns(players, target(score)?),
        })
    }
}

/// The last game, which the next request most likely goes on with.
#[derive(Default)]
pub struct Table(Option<(Arrangement, Stage)>);

impl Table {
    pub fn scene(
        &mut self,
        Game {
            arrangement,
            seed,
            moves,
        }: Game,
    ) -> Result<Json, Error> {
        let stage = match self.0.take() {
            Some((last, stage)) if last == arrangement => stage,
            _ => arrangement.stage()?,
        };
        let (_, stage) = self.0.insert((arrangement, stage));
        Ok(json!(stage.scene_after(
            seed_in(&seed, Generator::default())?,
            &moves,
            &host::watch()
        )?))
    }
}

impl Arrangement {
    fn stage(&self) -> Result<Stage, Error> {
        let game = self.game.game()?;
        let names = players_named(self.players.iter().map(|player| player.name.as_str()))?;
        let contest = if names.is_empty() || is_for_two(&game) {
            Contest::Single
        } else {
            Contest::Match(self.end.among(names.len())?)
        };
        let mut seating = Seating::new(
            &game,
            contest,
            Some(names.clone()).filter(|names| !names.is_empty()),
        )?;
        for (name, _) in names
            .iter()
            .zip(&self.players)
            .filter(|(_, player)| player.is_computer)
        {
            seating.seat_computer(name, tips::for_the_page)?;
        }
        let mut setup = Setup::new(game, seating, RollSource::Drawn, self.hints, &host::watch())?;
        setup.is_open_ended = is_craps_dialogue(&setup.game, &setup.seating);
        Stage::new(setup)
    }
}

pub fn seed_in(text: &str, generator: Generator) -> Result<u64, Error> {
    let negative = || {
        bad_input(
            "a negative seed means the clock, so no two runs are alike",
            Some("give a seed of 0 or more"),
        )
    };
    parse_seed(text, generator)?.ok_or_else(negative)
}

#[derive(Deserialize)]
pub struct Assignment {
    game: GameChoice,
    platform: String,
    seed: String,
    keys: Option<Keys>,
}

impl Assignment {
    pub fn output(&self) -> Result<Json, Error> {
        let generator = self.platform.parse()?;
        Ok(expected_output(
            &self.game.game()?,
            generator,
            seed_in(&self.seed, generator)?,
            self.keys,
        )?
        .into())
    }
}
