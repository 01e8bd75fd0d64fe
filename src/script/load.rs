//! From the bytes of a rule file to a game.

use std::sync::Arc;

use super::compile::{compile, warnings};
use super::compiled::{Script, required};
use super::file::RuleFile;
use super::machine::Loaded;
use super::setup;
use super::syntax::parse;
use crate::rules::erased::erase_interpreted;
use crate::rules::{Facts, Game};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits;

impl Game {
    /// A game from the contents of a rule file, in UTF-8, UTF-16 or Windows-1252. `name` appears in errors.
    ///
    /// Its work and memory are limited, and it can reach nothing outside itself, so it may be a stranger's.
    ///
    /// ```
    /// let rules = "fn start() { #{} }  fn step() { score(roll(4).highest(3).sum()); finish(); }";
    /// let odds = mudlark::Game::from_rule_file("ability.rhai", rules)?.odds()?;
    /// assert_eq!(odds.mean().and_then(|mean| mean.exact()), Some("15869/1296"));
    /// # Ok::<(), mudlark::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file is too large, does not compile, or fails in `setup` or `start`.
    pub fn from_rule_file(name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        let contents = contents.as_ref();
        if contents.len() > limits::RULE_FILE_BYTES {
            return Err(Error::input(format!(
                "{name} is larger than the limit of 1 MB for a rule file"
            )));
        }
        let text = crate::support::encoding::decode(contents)
            .map_err(|why| Error::input(format!("{name} is {why}")))?;
        let file = RuleFile {
            name: name.into(),
            text: text.into(),
        };
        let mut game = load(&file).map_err(|error| {
            fence(&file)
                .unwrap_or(error)
                .of_kind(ErrorKind::Rules)
                .at(file.place(None))
        })?;
        game.file = file.place_of_function("step");
        Ok(game)
    }
}

/// A file that was copied from a chat or a web page may have come with its Markdown.
fn fence(file: &RuleFile) -> Option<Error> {
    let place = file
        .place_of(&[r"^\s*(```|~~~)".to_owned()])
        .filter(|place| place.line().is_some())?;
    let error = Error::rules("this line is a Markdown fence, which is no part of a rule file");
    Some(
        error
            .with_help("keep only the lines between the fences")
            .at(Some(place)),
    )
}

fn load(file: &RuleFile) -> Result<Game> {
    let source = parse(file)?;
    let warnings = warnings(&source, file);
    let without_options = Loaded::new(compile(&source, file, None)?);
    required("start", &without_options)?;
    required("step", &without_options)?;
    let (about, options) = setup::read(&without_options)?;
    let same_file = file.clone();
    let make = move |options: &_| {
        Ok(erase_interpreted(Script::new(
            &source, &same_file, &about, options,
        )?))
    };
    let mut game = Game::made_by(&file.name, Facts::default(), options, Arc::new(make))?;
    game.warnings = warnings;
    let first_view = game
        .rules
        .interpreted()
        .and_then(|rules| rules.view(game.rules.start().as_any()));
    game.warnings.extend(first_view.and_then(Result::err));
    Ok(game)
}
