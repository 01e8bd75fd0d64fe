//! A game's house rules.

use std::ops::RangeInclusive;

use super::Value;
use crate::error::{Error, Result};
use crate::words::{commas, joined};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options(pub Vec<(String, Value)>);

impl Options {
    pub fn new<const N: usize>(defaults: [(&str, Value); N]) -> Self {
        Self(defaults.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    fn position(&self, name: &str) -> Result<usize> {
        let names = || self.0.iter().map(|(name, _)| name);
        names()
            .position(|known| known == name)
            .or_else(|| names().position(|known| known.to_lowercase() == name.trim().to_lowercase()))
            .ok_or_else(|| Error::unknown("option", name, names()))
    }

    pub fn get(&self, name: &str) -> Result<&(String, Value)> {
        Ok(&self.0[self.position(name)?])
    }

    /// Changes an option to `text`, read as the type of its default.
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let at = self.position(name)?;
        let (name, value) = &mut self.0[at];
        *value = value.parse_like(name, text).map_err(|error| {
            if text.contains('=') {
                error.help("change one option at a time, as in --set a=1 --set b=2")
            } else {
                error
            }
        })?;
        Ok(())
    }

    pub fn number(&self, name: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let (_, value) = self.get(name)?;
        value.number().filter(|number| range.contains(number)).ok_or_else(|| {
            let (low, high) = (commas(*range.start()), commas(*range.end()));
            Error::input(format!("`{name}` must be from {low} to {high}, not {value}"))
        })
    }

    /// A list option, ascending and without repeats.
    pub fn set_of(&self, name: &str) -> Result<Vec<i64>> {
        let mut numbers: Vec<i64> = match &self.get(name)?.1 {
            Value::List(values) => values.iter().filter_map(Value::number).collect(),
            _ => Vec::new(),
        };
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }

    /// Each option as `--set` takes it.
    pub fn settings(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, value)| match value {
            Value::List(values) => format!("{name}={}", joined(values, ",")),
            _ => format!("{name}={value}"),
        })
    }
}
