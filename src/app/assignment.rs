//! An assignment as the page shows it, a teacher's changes to it, and a student's run beside the right one.

use serde::{Deserialize, Serialize};

use super::check::CheckRequest;
use super::game::GameChoice;
use super::play::fixed_seed;
use super::wording::Wording;
use crate::check::{RunDifference, first_difference};
use crate::classroom::AssignmentFile;
use crate::dice::Generator;
use crate::grade::{Criterion, Grader};
use crate::report::play::{CrapsRun, KeysPressed, expected_output};
use crate::rules::{Game, Value};
use crate::support::error::{Error, Result};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AssignmentSheet {
    /// Which of the three it is.
    base: &'static str,
    title: String,
    /// How its rules differ from that one's.
    changes: Vec<String>,
    checks: Vec<Criterion>,
    hand_in: Option<HandIn>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct HandIn {
    seed: String,
    /// As it is typed, and in words.
    until: String,
    in_words: String,
}

impl AssignmentSheet {
    pub fn of(file: &AssignmentFile) -> Result<Self> {
        let usual = Game::named(file.assignment.game)?;
        let changed = |(name, about): &(&str, &str)| {
            let [now, usually] =
                [&file.game, &usual].map(|game| game.options.get(name).ok().map(Value::as_typed));
            let listed = |typed: Option<String>| {
                typed
                    .filter(|typed| !typed.is_empty())
                    .unwrap_or("none".to_owned())
            };
            (now != usually)
                .then(|| format!("{about}: {} (usually {})", listed(now), listed(usually)))
        };
        let changes = match &file.game.file {
            Some(place) => [format!("The rules are those of {}", place.file())]
                .into_iter()
                .chain(file.game.options.settings())
                .collect(),
            None => file.assignment.options.iter().filter_map(changed).collect(),
        };
        Ok(Self {
            base: file.assignment.game,
            title: file.title.clone(),
            changes,
            checks: file.rubric.clone(),
            hand_in: file.hand_in.map(|(seed, until)| HandIn {
                seed: seed.to_string(),
                until: until.to_string(),
                in_words: until.in_words(),
            }),
        })
    }
}

/// What a teacher has typed over an assignment. What is missing or empty stays as it is.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct AssignmentForm {
    game: GameChoice,
    title: Option<String>,
    points: Vec<(String, String)>,
    seed: Option<String>,
    until: Option<String>,
}

fn assignment_in(game: &GameChoice) -> Result<AssignmentFile> {
    game.assignment()?
        .ok_or_else(|| Error::input("this game is not one of the three assignments"))
}

impl AssignmentForm {
    /// The text of its assignment file.
    pub fn write(self) -> Result<String> {
        let mut file = assignment_in(&self.game)?;
        file.title = self.title.unwrap_or(file.title);
        for check in &mut file.rubric {
            if let Some((_, typed)) = self
                .points
                .iter()
                .find(|(name, typed)| name == check.name && !typed.trim().is_empty())
            {
                check.worth = Grader::points_in(typed)?;
            }
        }
        if let Some((seed, until)) = &mut file.hand_in {
            if let Some(typed) = &self.seed {
                *seed = fixed_seed(typed, file.assignment.generator)?;
            }
            if let Some(typed) = &self.until {
                *until = typed.parse()?;
            }
        }
        Ok(file.text())
    }
}

/// One run of an assignment. Its own seed and platform stand where none is given.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RunRequest {
    game: GameChoice,
    platform: Option<String>,
    seed: Option<String>,
    keys: Option<KeysPressed>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExpectedRun {
    text: String,
    platform: String,
    seed: String,
}

impl RunRequest {
    pub fn expected(&self) -> Result<ExpectedRun> {
        /// For the assignments that ask for no seed.
        const USUAL_SEED: u64 = 614;
        let (game, file) = (self.game.game()?, self.game.assignment()?);
        let hand_in = file.as_ref().and_then(|file| file.hand_in);
        let generator = match &self.platform {
            Some(name) => name.parse()?,
            None => file.map_or(Generator::Glibc, |file| file.assignment.generator),
        };
        let seed = match &self.seed {
            Some(typed) => fixed_seed(typed, generator)?,
            None => hand_in.map_or(USUAL_SEED, |run| run.0),
        };
        let run = self
            .keys
            .map(CrapsRun::ByHand)
            .or(hand_in.map(|run| CrapsRun::Until(run.1)));
        Ok(ExpectedRun {
            text: expected_output(&game, generator, seed, run)?,
            platform: generator.to_string(),
            seed: seed.to_string(),
        })
    }

    pub fn compare(&self, transcript: &str, wording: Wording) -> Result<RunDifference> {
        let ExpectedRun {
            text,
            platform,
            seed,
        } = self.expected()?;
        let request = CheckRequest {
            seed: Some(seed),
            rng: Some(platform),
            until: None,
            dice_pattern: None,
            score_pattern: None,
            explain: false,
        };
        let hand_in = self
            .game
            .assignment()?
            .and_then(|file| file.hand_in)
            .filter(|_| self.keys.is_none());
        let report = request
            .checker(&self.game.game()?, hand_in, wording)?
            .check(transcript)?;
        Ok(first_difference(transcript, &text, &report))
    }
}
