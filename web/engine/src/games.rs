//! From the page's choice to a game, and what there is to say of it.

use mudlark::front_end::{
    all_games, is_a_games_name, is_for_two, looks_like_an_expression, new_rule_file, platforms,
    report,
};
use mudlark::{Error, Game, Value};
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Clone, Deserialize, PartialEq)]
pub struct GameChoice {
    /// A name in the catalogue, a dice expression, or the name of the rule file.
    name: String,
    rules: Option<String>,
    pub set: Vec<(String, String)>,
}

impl GameChoice {
    pub fn unchanged(&self) -> Result<Game, Error> {
        match &self.rules {
            Some(rules) => Game::from_rule_file(&self.name, rules),
            None if looks_like_an_expression(&self.name) && !is_a_games_name(&self.name) => {
                Game::from_expression(&self.name)
            }
            None => Game::named(&self.name),
        }
    }

    pub fn game(&self) -> Result<Game, Error> {
        self.unchanged()?.with_options(self.set.iter().cloned())
    }
}

pub fn catalogue() -> Result<Json, Error> {
    let entry = |game: &Game| json!({ "name": game.name(), "title": game.title(), "rules": new_rule_file(Some(game.name())).ok() });
    let games: Vec<Json> = all_games()?.iter().map(entry).collect();
    let platforms: Vec<Json> = platforms()
        .map(|(name, title)| json!({ "name": name, "title": title }))
        .collect();
    Ok(json!({ "games": games, "starter": new_rule_file(None)?, "platforms": platforms }))
}

/// A house rule that makes no game does not stop its form from being shown, so that it can be mended there.
pub fn describe(choice: &GameChoice) -> Result<Json, Error> {
    let usual = choice.unchanged()?;
    let game = choice.game().unwrap_or_else(|_| usual.clone());
    let option = |(name, value): &(String, Value)| {
        let typed = if matches!(value, Value::List(_)) {
            value.to_string().replace(['[', ']'], "")
        } else {
            value.to_string()
        };
        json!({ "name": name, "usual": typed, "is_flag": matches!(value, Value::Flag(_)) })
    };
    Ok(json!({
        "title": game.title(),
        "summary": report::games::paragraphs(&game),
        "is_for_two": is_for_two(&game),
        "options": usual.options().iter().map(option).collect::<Vec<_>>(),
    }))
}
