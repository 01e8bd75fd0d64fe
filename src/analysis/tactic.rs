//! Ways of choosing, as values: best play, random play, a rule of one line, or a file.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::dice::Dice;
use crate::play::{Next, Play};
use crate::rules::deputy::{AtRandom, Deputy};
use crate::rules::{Game, Options, Tactics};
use crate::script::deputy::{OneLineRule, WrittenTactic};
use crate::support::encoding::decode;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits;

/// How a seat makes its choices. Give it to [`Game::with_tactics`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tactic {
    name: String,
    file: Option<Arc<str>>,
}

/// A tactic, read for one game.
enum ReadTactic {
    Best,
    Random,
    Written(Box<WrittenTactic>),
}

impl Tactic {
    /// `best`, `random`, or a rule such as `hold if turn >= 20`. An `@name` in a rule becomes an option of the game.
    pub fn new(text: &str) -> Self {
        Self {
            name: text.trim().to_owned(),
            file: None,
        }
    }

    /// From the contents of a file with `fn pick(choices)`. `name` appears in errors.
    ///
    /// # Errors
    /// If the file is too large, or is not text.
    pub fn from_file(name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        if contents.as_ref().len() > limits::RULE_FILE_BYTES {
            return Err(Error::input(format!(
                "{name} is larger than the limit of 1 MB for a strategy file"
            )));
        }
        let text =
            decode(contents.as_ref()).map_err(|why| Error::input(format!("{name} is {why}")))?;
        Ok(Self {
            name: name.to_owned(),
            file: Some(text.into()),
        })
    }

    fn read(&self, game: &Game) -> Result<ReadTactic> {
        let written = match (&self.file, self.name.to_lowercase().as_str()) {
            (Some(text), _) => WrittenTactic::file(&self.name, text),
            (_, "best") => return Ok(ReadTactic::Best),
            (_, "random") => return Ok(ReadTactic::Random),
            _ => WrittenTactic::rule(
                &self.name,
                &Vec::from_iter(
                    game.rules
                        .start()
                        .describe()
                        .into_iter()
                        .map(|field| field.0),
                ),
            ),
        };
        let written = written.map_err(|error| error.of_kind(ErrorKind::Rules))?;
        written
            .rule
            .iter()
            .try_for_each(|rule| check_that_it_is_offered(rule, game))?;
        Ok(ReadTactic::Written(written.into()))
    }
}

/// A rule for an option that never comes would quietly take the first one. A rare one is known by its word in the file.
fn check_that_it_is_offered(rule: &OneLineRule, game: &Game) -> Result<()> {
    const UPDATES_TRIED: usize = 50_000;
    const MAX_LISTED: usize = 12;
    let quoted = format!("\"{}\"", rule.option.to_lowercase());
    if game
        .file
        .as_ref()
        .is_some_and(|file| file.text.to_lowercase().contains(&quoted))
    {
        return Ok(());
    }
    let (mut play, mut dice, mut words) = (Play::new(game), Dice::new(0), BTreeSet::new());
    for _ in 0..UPDATES_TRIED {
        match play.advance()? {
            Next::Roll(_) => play.roll(&mut dice)?,
            Next::Choose(options) if options.iter().any(|option| rule.names(option)) => {
                return Ok(());
            }
            Next::Choose(options) => {
                words.extend(
                    options
                        .iter()
                        .take(MAX_LISTED.saturating_sub(words.len()))
                        .map(ToString::to_string),
                );
                play.choose(dice.roll(options.len() as u32) as usize - 1)?;
            }
            Next::Over => play = Play::new(game),
            Next::Event(_) => {}
        }
    }
    let error = Error::unknown("choice", &rule.option, words);
    Err(error.with_note(
        "a strategy is `best`, `random`, a .rhai file, or a rule such as `hold if turn >= 20`",
    ))
}

impl ReadTactic {
    fn deputy(&self, options: &Options) -> Result<Option<Arc<dyn Deputy>>> {
        Ok(match self {
            Self::Best => None,
            Self::Random => Some(Arc::new(AtRandom)),
            Self::Written(written) => Some(written.deputy(options)?),
        })
    }
}

impl Game {
    /// The same game, with the choices of the `first` seat and of the `other` made in these ways. A seat without a
    /// tactic plays best, which beside a fixed one is the best reply to it. Options that are never taken are never explored.
    ///
    /// ```
    /// use mudlark::{Game, Tactic};
    ///
    /// let pig = Game::named("pig")?.with_options([("target", "10")])?;
    /// let timid = pig.with_tactics(Some(&Tactic::new("hold if turn >= 2")), None)?;
    /// assert!(timid.best()?.value().value() < pig.best()?.value().value());
    /// # Ok::<(), mudlark::Error>(())
    /// ```
    ///
    /// Rules in Rust show a tactic the state as the step began. It is for solving and simulating, and not for a [`Play`].
    ///
    /// # Errors
    /// If a tactic cannot be read, or there is an `other` in a game for one.
    pub fn with_tactics(&self, first: Option<&Tactic>, other: Option<&Tactic>) -> Result<Self> {
        if other.is_some() && self.about.players == 1 {
            return Err(Error::input(format!(
                "{} is for one player, so there is nobody to play against",
                self.name()
            )));
        }
        self.with_any_tactics(first, other)
    }

    /// In a match of a game for one, the `other` is the computer's.
    pub(crate) fn with_any_tactics(
        &self,
        first: Option<&Tactic>,
        other: Option<&Tactic>,
    ) -> Result<Self> {
        let (plain, _) = self.without_tactics()?;
        if first.or(other).is_none() {
            return Ok(plain);
        }
        let read = |tactic: Option<&Tactic>| {
            tactic.map_or(Ok(ReadTactic::Best), |tactic| tactic.read(&plain))
        };
        let (readings, are_alike) = ([read(first)?, read(other)?], first == other);
        let mut options = plain.options.clone();
        for reading in &readings {
            let ReadTactic::Written(written) = reading else {
                continue;
            };
            for (name, default) in &written.options.values {
                if written.rule.is_none() && plain.options.get(name).is_ok() {
                    return Err(Error::input(format!(
                        "the game and a strategy both have an option `{name}`"
                    ))
                    .with_help(
                        "rename the strategy's, or take it out of its `setup` to read the game's",
                    ));
                } else if options.get(name).is_err() {
                    options.values.push((name.clone(), default.clone()));
                    options.left_to_strategies.push(name.clone());
                }
            }
        }
        let deputies = Box::new(move |options: &Options| {
            let first = readings[0].deputy(options)?;
            let other = if are_alike {
                first.clone()
            } else {
                readings[1].deputy(options)?
            };
            Ok(Arc::new([first, other]))
        });
        let names = [first, other].map(|tactic| tactic.map(|tactic| tactic.name.clone()));
        plain.under(
            Tactics {
                names,
                deputies,
                plain: plain.clone(),
            },
            options,
        )
    }
}
