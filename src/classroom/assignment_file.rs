//! `NAME.toml`: one of the three assignments, with a teacher's changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use crate::assignments::{ASSIGNMENTS, Assignment};
use crate::grade::{Criterion, Grader, OwnAnswer};
use crate::play::contest::Until;
use crate::rules::{Game, Value};
use crate::support::encoding::decode;
use crate::support::error::{Error, LineAndColumn, Place, Result};
use crate::support::limits;
use crate::support::tip::Tips;
use crate::support::words::joined;

const FORMAT: i64 = 1;

pub struct AssignmentFile {
    pub(crate) assignment: &'static Assignment,
    pub game: Game,
    pub(crate) title: String,
    /// Every check that the assignment may have. One that is worth 0 is left out.
    pub(crate) rubric: Vec<Criterion>,
    answers: Vec<(String, String)>,
    /// The seed and the end of the run that is to be handed in.
    pub hand_in: Option<(u64, Until)>,
}

/// A later format may have keys that this one lacks, so the format is read first.
#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<i64>>,
}

type Section<T> = BTreeMap<Spanned<String>, Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "format")]
    _format: Option<i64>,
    assignment: Spanned<String>,
    rules: Option<Spanned<String>>,
    title: Option<String>,
    #[serde(default)]
    set: Section<toml::Value>,
    #[serde(default)]
    points: Section<f64>,
    #[serde(default)]
    answers: Section<String>,
    run: Option<Spanned<SampleKeys>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SampleKeys {
    seed: Option<u32>,
    until: Option<Spanned<String>>,
}

/// The text of the file, for errors to point into.
struct FileText {
    name: Arc<str>,
    text: Arc<str>,
}

impl FileText {
    fn blame(&self, span: Option<Range<usize>>, error: Error) -> Error {
        let before =
            span.and_then(|span| self.text.get(..span.start.min(self.text.trim_end().len())));
        let at = before.map(|before| LineAndColumn {
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(|&c| c != '\n').count() + 1,
        });
        error.at(Some(Place {
            file: self.name.clone(),
            text: self.text.clone(),
            at,
        }))
    }

    /// For the result of using what is written at one place.
    fn at<T, U>(&self, place: &Spanned<T>, result: Result<U>) -> Result<U> {
        result.map_err(|error| self.blame(Some(place.span()), error))
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|slip| {
            self.blame(
                slip.span(),
                Error::input(slip.message().replace("field", "key")),
            )
        })
    }
}

fn in_order<T>(section: &Section<T>) -> Vec<(&Spanned<String>, &Spanned<T>)> {
    let mut entries: Vec<_> = section.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

/// A value as a flag would give it.
fn as_typed(value: &toml::Value) -> Result<String> {
    Ok(match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Boolean(flag) => flag.to_string(),
        toml::Value::Array(items) => {
            joined(items.iter().map(as_typed).collect::<Result<Vec<_>>>()?, " ")
        }
        other => {
            return Err(Error::input(format!(
                "an option is a whole number, a list of them, a string, true or false, and not a {}",
                other.type_str()
            )));
        }
    })
}

/// JSON's strings are TOML's too.
fn quoted(text: &str) -> String {
    serde_json::json!(text).to_string()
}

/// Options are changed all at once, since one may be valid only beside another.
fn with_options(game: &Game, set: &Section<toml::Value>, source: &FileText) -> Result<Game> {
    let (entries, mut changes) = (in_order(set), Vec::new());
    for (name, value) in &entries {
        let whose = |error: Error| match game.file {
            Some(_) => error.with_note("beside `rules`, these are the options of the rule file"),
            None => error,
        };
        source.at(name, game.options.get(name.get_ref()).map_err(whose))?;
        let text = source.at(value, as_typed(value.get_ref()))?;
        source.at(value, game.options.clone().set(name.get_ref(), &text))?;
        changes.push((name.get_ref().as_str(), text));
    }
    game.with_options(changes.clone()).map_err(|error| {
        let fails_alike = |&count: &usize| {
            game.with_options(changes[..=count].to_vec())
                .is_err_and(|other| other.message() == error.message())
        };
        let culprit = (0..changes.len())
            .find(fails_alike)
            .map(|at| entries[at].1.span());
        source.blame(culprit, error)
    })
}

impl AssignmentFile {
    /// If the game is one of the three.
    pub fn of(game: &Game) -> Option<Self> {
        let assignment = Assignment::of(game)?;
        Some(Self {
            assignment,
            game: game.clone(),
            title: game
                .title()
                .split(',')
                .next()
                .unwrap_or_default()
                .to_owned(),
            rubric: Grader::rubric_of(assignment),
            answers: Vec::new(),
            hand_in: assignment.hand_in,
        })
    }

    pub fn named(name: &str) -> Result<Self> {
        let file = Game::named(name).ok().and_then(|game| Self::of(&game));
        file.ok_or_else(|| {
            Error::unknown(
                "assignment",
                name,
                ASSIGNMENTS.iter().map(|assignment| assignment.game),
            )
        })
    }

    /// `rule_file` is given the name after `rules`, if there is one.
    pub fn read(
        name: &str,
        contents: &[u8],
        rule_file: impl FnOnce(&str) -> Result<Game>,
    ) -> Result<Self> {
        if contents.len() > limits::RULE_FILE_BYTES {
            return Err(Error::input(format!(
                "{name} is larger than the limit of 1 MB for an assignment file"
            )));
        }
        let text = decode(contents).map_err(|why| Error::input(format!("{name} is {why}")))?;
        let source = FileText {
            name: name.into(),
            text: text.into(),
        };
        if let Some(format) = source
            .parse::<Version>()?
            .format
            .filter(|format| *format.get_ref() != FORMAT)
        {
            let error = Error::input(format!(
                "this file is in format {}, and this mudlark reads format {FORMAT}",
                format.get_ref()
            ));
            return source.at(
                &format,
                Err(error.with_help("a later format needs a later mudlark")),
            );
        }
        let written: Written = source.parse()?;
        let mut file = source.at(
            &written.assignment,
            Self::named(written.assignment.get_ref()),
        )?;
        file.game = match &written.rules {
            Some(rules) => {
                let game = with_options(
                    &source.at(rules, rule_file(rules.get_ref()))?,
                    &written.set,
                    &source,
                )?;
                source.at(rules, file.assignment.adopt(&game))?
            }
            None => with_options(&file.game, &written.set, &source)?,
        };
        file.title = written.title.unwrap_or(file.title);
        for (name, points) in in_order(&written.points) {
            let names: Vec<&str> = file.rubric.iter().map(|check| check.name).collect();
            let check = file
                .rubric
                .iter_mut()
                .find(|check| check.name.eq_ignore_ascii_case(name.get_ref()));
            let check = source.at(
                name,
                check.ok_or_else(|| Error::unknown("check", name.get_ref(), names)),
            )?;
            check.worth = source.at(points, Grader::points_in(&points.get_ref().to_string()))?;
        }
        for (pattern, text) in in_order(&written.answers) {
            if ["format", "assignment", "rules", "title"].contains(&pattern.get_ref().as_str()) {
                let error = Error::input(format!(
                    "`{}` belongs above the first heading in brackets",
                    pattern.get_ref()
                ));
                return source.at(
                    pattern,
                    Err(error.with_help(
                        "to answer a prompt with that word in it, put the word in round brackets",
                    )),
                );
            }
            source.at(pattern, OwnAnswer::new(pattern.get_ref(), text.get_ref()))?;
            file.answers
                .push((pattern.get_ref().clone(), text.get_ref().clone()));
        }
        if let Some(run) = &written.run {
            let no_seed =
                || Error::input("this assignment asks for no seed, so it has no run to hand in");
            let (seed, until) = source.at(run, file.hand_in.ok_or_else(no_seed))?;
            let stop = run
                .get_ref()
                .until
                .as_ref()
                .map(|stop| source.at(stop, stop.get_ref().parse()));
            file.hand_in = Some((
                run.get_ref().seed.map_or(seed, u64::from),
                stop.unwrap_or(Ok(until))?,
            ));
        }
        Ok(file)
    }

    /// With more changes to its options, which win over the file's.
    pub fn with_options(mut self, changes: Vec<(String, String)>) -> Result<Self> {
        let is_adopted_anew = self.game.adoption.is_some() && !changes.is_empty();
        self.game = self.game.with_options(changes)?;
        if is_adopted_anew {
            self.game = self.assignment.adopt(&self.game)?;
        }
        Ok(self)
    }

    /// The file's game under another name, to tell it from the assignment's own in a comparison.
    pub fn game_called(self, name: &str) -> Game {
        self.game.called(name)
    }

    /// These `answers` win over the file's. A check that it leaves out is `kept` if it is named there.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn grader(&self, mut answers: Vec<OwnAnswer>, kept: &[&str], tips: Tips) -> Result<Grader> {
        for (pattern, text) in &self.answers {
            answers.push(OwnAnswer::new(pattern, text)?);
        }
        let mut grader = Grader::new(&self.game, answers, tips)?;
        for Criterion { name, .. } in grader.rubric() {
            let is_kept = kept
                .iter()
                .any(|kept| kept.trim().eq_ignore_ascii_case(name));
            match self.rubric.iter().find(|check| check.name == name) {
                Some(check) if check.worth == 0.0 && !is_kept => grader.leave_out(name),
                Some(check) => grader.set_points(name, &check.worth.to_string())?,
                None => {}
            }
        }
        Ok(grader)
    }

    /// As a file with every key, and none of the teacher's own comments. Its rule file is called `rules.rhai`.
    pub fn text(&self) -> String {
        let option = |(name, value): &(String, Value)| {
            let is_bare = name
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
                && !name.is_empty();
            let key = if is_bare { name.clone() } else { quoted(name) };
            let value = if let Value::Text(text) = value {
                quoted(text)
            } else {
                value.to_string()
            };
            match self
                .assignment
                .options
                .iter()
                .find(|option| option.0 == name)
            {
                Some((_, about)) if self.game.file.is_none() => {
                    format!("{key} = {value}  # {about}\n")
                }
                _ => format!("{key} = {value}\n"),
            }
        };
        let points =
            |Criterion { name, about, worth }: &Criterion| format!("{name} = {worth}  # {about}\n");
        let run = |(seed, until): (u64, Until)| {
            format!(
                "\n# The run that students hand in.\n[run]\nseed = {seed}  # What they type as the seed\n\
                 until = \"{until}\"  # When they quit: at so many games, wins or losses, or so far up or down\n"
            )
        };
        let answers = self
            .answers
            .iter()
            .map(|(pattern, text)| format!("{} = {}", quoted(pattern), quoted(text)));
        format!(
            include_str!("templates/assignment.toml"),
            assignment = quoted(self.assignment.game),
            rules = if self.game.file.is_some() {
                r#"rules = "rules.rhai""#
            } else {
                r#"# rules = "my-rules.rhai""#
            },
            title = quoted(&self.title),
            options = joined(self.game.options().iter().map(option), ""),
            points = joined(self.rubric.iter().map(points), ""),
            run = self.hand_in.map(run).unwrap_or_default(),
            answers = if self.answers.is_empty() {
                r#"# "student number" = "12345""#.to_owned()
            } else {
                joined(answers, "\n")
            },
        )
    }
}
