//! The catalogue of games.

mod craps;
mod mud;
mod pig;

use crate::error::{Error, Result};
use crate::rules::Game;

pub(crate) struct Entry {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    pub origin: Origin,
}

pub(crate) enum Origin {
    BuiltIn(fn(&str) -> Result<Game>),
    RuleFile(&'static str),
}

const fn built_in(name: &'static str, alias: Option<&'static str>, make: fn(&str) -> Result<Game>) -> Entry {
    Entry { name, alias, origin: Origin::BuiltIn(make) }
}

macro_rules! bundled {
    ($name:literal) => {
        Entry {
            name: $name,
            alias: None,
            origin: Origin::RuleFile(include_str!(concat!("../../rules/", $name, ".rhai"))),
        }
    };
}

pub(crate) const CATALOGUE: &[Entry] = &[
    built_in("mud", None, |name| mud::game(name, false)),
    built_in("mud-strict", Some("drop-dead"), |name| mud::game(name, true)),
    built_in("craps", None, craps::classroom),
    built_in("casino-craps", None, craps::casino),
    built_in("pig", None, pig::game),
    bundled!("shut-the-box"),
    bundled!("ship-captain-crew"),
    bundled!("chuck-a-luck"),
    bundled!("farkle"),
    bundled!("chutes-and-ladders"),
    bundled!("dont-pass"),
    bundled!("shooters-hand"),
];

impl Entry {
    pub fn find(name: &str) -> Result<&'static Self> {
        let names = |entry: &'static Self| [entry.name].into_iter().chain(entry.alias);
        let found = CATALOGUE.iter().find(|entry| names(entry).any(|known| known.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| Error::unknown("game", name, CATALOGUE.iter().flat_map(names)))
    }

    pub fn game(&self) -> Result<Game> {
        match self.origin {
            Origin::BuiltIn(make) => make(self.name),
            Origin::RuleFile(text) => Game::from_rule_file(self.name, text),
        }
    }
}

impl Game {
    /// A game that `mudlark games` lists, in any letter case.
    ///
    /// # Errors
    /// If there is no such game.
    pub fn named(name: &str) -> Result<Self> {
        Entry::find(name)?.game()
    }
}
