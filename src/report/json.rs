//! The pieces that JSON reports are made of. A report is a value that implements [`Serialize`].

use std::io::Write;

use serde::{Serialize, Serializer};

use crate::analysis::figure::Figure;
use crate::rules::{Game, Value};
use crate::support::safe_text::is_control_code;

/// Compact JSON. It also escapes the characters that JSON allows and a terminal would obey.
pub struct SafeFormatter;

impl serde_json::ser::Formatter for SafeFormatter {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        mut text: &str,
    ) -> std::io::Result<()> {
        while let Some((at, code)) = text.char_indices().find(|&(_, c)| is_control_code(c)) {
            write!(writer, "{}\\u{:04x}", &text[..at], u32::from(code))?;
            text = &text[at + code.len_utf8()..];
        }
        writer.write_all(text.as_bytes())
    }
}

/// A game's value as the JSON of the same shape.
pub struct ValueJson(pub Value);

impl Serialize for ValueJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::Number(number) => number.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::Flag(flag) => flag.serialize(serializer),
            Value::List(items) => serializer.collect_seq(items.iter().cloned().map(Self)),
            Value::Map(fields) => serializer.collect_map(
                fields
                    .iter()
                    .map(|(name, field)| (name, Self(field.clone()))),
            ),
        }
    }
}

pub fn fields(fields: &[(String, Value)]) -> ValueJson {
    ValueJson(Value::Map(fields.to_vec()))
}

/// An object with these keys, in their order.
pub struct Object<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for Object<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A float whose zero is `0`, not `0.0`.
pub struct PlainValue(pub f64);

impl Serialize for PlainValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 == 0.0 {
            serializer.serialize_u8(0)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// The keys that every answer about a game starts with.
#[derive(Serialize)]
pub struct GameJson {
    game: String,
    options: ValueJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<String>,
}

impl From<&Game> for GameJson {
    fn from(game: &Game) -> Self {
        let [strategy, against] = game.tactic_names().map(|name| name.map(str::to_owned));
        Self {
            strategy,
            against,
            game: game.name().to_owned(),
            options: fields(&Vec::from_iter(game.options.settled().cloned())),
        }
    }
}

#[derive(Serialize)]
pub struct FigureJson {
    value: f64,
    exact: Option<String>,
    error: PlainValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    proven: Option<bool>,
}

impl From<&Figure> for FigureJson {
    fn from(figure: &Figure) -> Self {
        Self {
            value: figure.value(),
            exact: figure.exact().map(str::to_owned),
            error: PlainValue(figure.error()),
            proven: (!figure.is_proven()).then_some(false),
        }
    }
}
