//! A game as the page chooses it, and what there is to say of it.

use serde::{Deserialize, Serialize};

use crate::dice::platforms;
use crate::games::{all_games, is_a_games_name, is_for_two, new_rule_file};
use crate::notation::looks_like_an_expression;
use crate::report::games::paragraphs;
use crate::rules::{Game, Value};
use crate::support::error::Result;

#[derive(Clone, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct GameChoice {
    /// A name in the catalogue, a dice expression, or the name of the rule file.
    name: String,
    rules: Option<String>,
    pub set: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Catalogue {
    games: Vec<CatalogueEntry>,
    starter: &'static str,
    platforms: Vec<Platform>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct CatalogueEntry {
    name: String,
    title: String,
    /// A rule file that plays it.
    rules: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Platform {
    name: String,
    title: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Description {
    title: String,
    summary: Vec<String>,
    is_for_two: bool,
    options: Vec<HouseRule>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct HouseRule {
    name: String,
    /// As it would be typed.
    usual: String,
    is_flag: bool,
}

impl GameChoice {
    pub fn unchanged(&self) -> Result<Game> {
        match &self.rules {
            Some(rules) => Game::from_rule_file(&self.name, rules),
            None if looks_like_an_expression(&self.name) && !is_a_games_name(&self.name) => {
                Game::from_expression(&self.name)
            }
            None => Game::named(&self.name),
        }
    }

    pub fn game(&self) -> Result<Game> {
        self.unchanged()?.with_options(self.set.iter().cloned())
    }

    /// A house rule that makes no game does not stop its form from being shown, so that it can be mended there.
    pub fn describe(&self) -> Result<Description> {
        let usual = self.unchanged()?;
        let game = self.game().unwrap_or_else(|_| usual.clone());
        let house_rule = |(name, value): &(String, Value)| HouseRule {
            name: name.clone(),
            usual: value.as_typed(),
            is_flag: matches!(value, Value::Flag(_)),
        };
        Ok(Description {
            title: game.title().to_owned(),
            summary: paragraphs(&game),
            is_for_two: is_for_two(&game),
            options: usual.options().iter().map(house_rule).collect(),
        })
    }
}

pub fn catalogue() -> Result<Catalogue> {
    let entry = |game: &Game| CatalogueEntry {
        name: game.name().to_owned(),
        title: game.title().to_owned(),
        rules: new_rule_file(Some(game.name())).ok(),
    };
    Ok(Catalogue {
        games: all_games()?.iter().map(entry).collect(),
        starter: new_rule_file(None)?,
        platforms: platforms()
            .map(|(name, title)| Platform {
                name: name.to_string(),
                title: title.to_string(),
            })
            .collect(),
    })
}
