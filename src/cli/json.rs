//! The pieces that JSON output is made of.

use serde_json::{Value as Json, json};

use super::Outcome;
use super::screen::Screen;
use super::show::is_unruly;
use crate::figure::Figure;
use crate::rules::{Game, Value};

pub fn value(value: &Value) -> Json {
    match value {
        Value::Number(number) => json!(number),
        Value::Text(text) => json!(text),
        Value::Flag(flag) => json!(flag),
        Value::List(items) => items.iter().map(self::value).collect(),
        Value::Map(entries) => fields(entries),
    }
}

pub fn fields(fields: &[(String, Value)]) -> Json {
    fields.iter().map(|(name, field)| (name.clone(), value(field))).collect()
}

/// The keys that every answer about a game starts with.
pub fn about(game: &Game) -> Json {
    json!({"game": game.name(), "options": fields(&game.options.0)})
}

/// Zero as `0`, not `0.0`.
pub fn amount(amount: f64) -> Json {
    if amount == 0.0 { json!(0) } else { json!(amount) }
}

pub fn figure(figure: &Figure) -> Json {
    json!({"value": figure.value(), "exact": figure.exact(), "error": amount(figure.error())})
}

/// JSON escapes only some of the characters that a terminal obeys, so the rest are escaped here.
pub fn text(json: &Json) -> String {
    let text = json.to_string();
    let escape = |c: char| if is_unruly(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    if text.contains(is_unruly) { text.chars().map(escape).collect() } else { text }
}

pub fn print(json: &Json, screen: &mut Screen) -> Outcome {
    screen.line(text(json))
}
