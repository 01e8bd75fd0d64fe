//! Plain data that a person can read: an option, a face, a choice or part of a state.

use std::fmt;

use crate::support::error::{Error, Result};
use crate::support::safe_text::excerpt;
use crate::support::typed::{groups_thousands, items, whole};
use crate::support::words::joined;

/// An option's value, a die's face, a choice, or part of a state.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Number(i64),
    /// A word or phrase.
    Text(String),
    /// True or false.
    Flag(bool),
    /// Values in order.
    List(Vec<Value>),
    /// Named values.
    Map(Vec<(String, Value)>),
}

impl Value {
    /// As a person would type it for an option: a list has commas, and no brackets.
    pub(crate) fn as_typed(&self) -> String {
        match self {
            Self::List(items) => joined(items, ", "),
            other => other.to_string(),
        }
    }

    pub(crate) fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// A number if the text is one, and otherwise the text.
    pub(crate) fn from_word(word: &str) -> Self {
        word.parse().map_or_else(|_| word.into(), Self::Number)
    }

    /// Reads `text` as a value of the same type as this one.
    pub(crate) fn parse_like(&self, name: &str, text: &str) -> Result<Self> {
        let text = text.trim();
        let bad = |wanted: &str| {
            Error::input(format!(
                "`{name}` must be {wanted}, not `{}`",
                excerpt(text)
            ))
        };
        match self {
            Self::Number(_) => whole(text)
                .map(Self::Number)
                .ok_or_else(|| bad("a whole number that fits in 64 bits")),
            Self::Flag(_) => match text.to_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Ok(true.into()),
                "false" | "no" | "off" | "0" => Ok(false.into()),
                _ => Err(bad("true or false")),
            },
            Self::List(_) if groups_thousands(text) => {
                Err(bad("a list with commas only between its numbers"))
            }
            Self::List(_) => items(text.trim_start_matches('[').trim_end_matches(']'))
                .map(|item| whole(item).map(Self::Number))
                .collect::<Option<_>>()
                .map(Self::List)
                .ok_or_else(|| bad("a list of whole numbers such as 2,5")),
            Self::Text(_) | Self::Map(_) => Ok(text.into()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::List(values) => write!(f, "[{}]", joined(values, ", ")),
            Self::Map(fields) => write!(f, "{{{}}}", show_fields(fields)),
        }
    }
}

/// `mine=10, theirs=40`.
pub fn show_fields(fields: &[(String, Value)]) -> String {
    joined(
        fields.iter().map(|(name, value)| format!("{name}={value}")),
        ", ",
    )
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(values: Vec<T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}
