//! What a player sees of a state, as a rule file's `fn view()` gives it.

use serde::Serialize;

use super::Value;
use crate::support::error::{Error, Result};
use crate::support::safe_text::excerpt;

const MAX_PARTS: usize = 100;
const MAX_TILES: usize = 200;
const MAX_SQUARES: i64 = 400;
const MAX_COLUMNS: i64 = 20;

#[derive(Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StateView {
    pub lines: Vec<String>,
    pub facts: Vec<Fact>,
    pub racks: Vec<Rack>,
    pub board: Option<Board>,
}

#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fact {
    pub label: String,
    pub value: String,
}

#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rack {
    pub label: String,
    pub tiles: Vec<Tile>,
}

#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tile {
    pub face: String,
    pub is_gone: bool,
}

#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Board {
    pub squares: i64,
    /// The squares' numbers, top row first. They wind upwards from the bottom left, and the top row may have gaps.
    pub rows: Vec<Vec<Option<i64>>>,
    /// 0 is before the first square.
    pub at: i64,
    /// From one square to another.
    pub jumps: Vec<(i64, i64)>,
}

impl Rack {
    /// The tiles that are `left`, each in its place among `all` that there were.
    pub fn new(label: String, mut left: Vec<String>, all: Vec<String>) -> Self {
        let mut tiles = Vec::new();
        for face in all {
            let place = left.iter().position(|other| *other == face);
            let is_gone = place.map(|place| left.remove(place)).is_none();
            tiles.push(Tile { face, is_gone });
        }
        tiles.extend(left.into_iter().map(|face| Tile {
            face,
            is_gone: false,
        }));
        Self { label, tiles }
    }
}

/// One map in the array that `view` returns.
struct ViewPart<'a>(&'a [(String, Value)]);

fn misshapen(message: impl Into<String>) -> Error {
    Error::rules(message)
        .with_help("each part is a string, or a map with `value`, `tiles` or `squares`")
}

impl ViewPart<'_> {
    fn get(&self, key: &str) -> Option<&Value> {
        self.0
            .iter()
            .find(|field| field.0 == key)
            .map(|field| &field.1)
    }

    fn check_keys(&self, known: &[&str]) -> Result<()> {
        match self
            .0
            .iter()
            .find(|field| !known.contains(&field.0.as_str()))
        {
            Some((key, _)) => Err(Error::unknown("key", key, known)),
            None => Ok(()),
        }
    }

    fn label(&self) -> String {
        self.get("label").map(Value::to_string).unwrap_or_default()
    }

    fn list(&self, key: &str, most: usize) -> Result<&[Value]> {
        match self.get(key) {
            None => Ok(&[]),
            Some(Value::List(items)) if items.len() <= most => Ok(items),
            Some(_) => Err(Error::rules(format!(
                "`{key}` must be an array of at most {most} items"
            ))),
        }
    }

    fn rack(&self) -> Result<Rack> {
        self.check_keys(&["label", "tiles", "of"])?;
        let faces = |key| {
            self.list(key, MAX_TILES)
                .map(|items| items.iter().map(Value::to_string).collect())
        };
        Ok(Rack::new(self.label(), faces("tiles")?, faces("of")?))
    }

    fn board(&self) -> Result<Board> {
        self.check_keys(&["squares", "columns", "at", "jumps"])?;
        let number = |key: &str, value: Option<&Value>, least: i64, most: i64| {
            let fitting = value
                .and_then(Value::number)
                .filter(|number| (least..=most).contains(number));
            fitting.ok_or_else(|| {
                Error::rules(format!(
                    "`{key}` takes whole numbers from {least} to {most}"
                ))
            })
        };
        let squares = number("squares", self.get("squares"), 1, MAX_SQUARES)?;
        let columns = number(
            "columns",
            self.get("columns").or(Some(&10.into())),
            1,
            MAX_COLUMNS,
        )?;
        let jump = |jump: &Value| match jump {
            Value::List(ends) if ends.len() == 2 => Ok((
                number("jumps", ends.first(), 1, squares)?,
                number("jumps", ends.last(), 1, squares)?,
            )),
            _ => Err(Error::rules(
                "each of the `jumps` is two squares, such as [4, 14]",
            )),
        };
        let square = |row: i64, column: i64| {
            let number = row * columns
                + if row % 2 == 0 {
                    column + 1
                } else {
                    columns - column
                };
            (number <= squares).then_some(number)
        };
        let rows = (0..=(squares - 1) / columns).rev();
        Ok(Board {
            squares,
            rows: rows
                .map(|row| (0..columns).map(|column| square(row, column)).collect())
                .collect(),
            at: number("at", self.get("at"), 0, squares)?,
            jumps: self
                .list("jumps", MAX_SQUARES as usize)?
                .iter()
                .map(jump)
                .collect::<Result<_>>()?,
        })
    }
}

impl StateView {
    /// From one part, or an array of them.
    pub fn read(returned: &Value) -> Result<Self> {
        let parts = match returned {
            Value::List(parts) if parts.len() > MAX_PARTS => {
                return Err(Error::rules(format!(
                    "a view has at most {MAX_PARTS} parts"
                )));
            }
            Value::List(parts) => parts,
            only => std::slice::from_ref(only),
        };
        let mut view = Self::default();
        for part in parts {
            match part {
                Value::Text(line) if line.is_empty() => {}
                Value::Text(line) => view.lines.push(line.clone()),
                Value::Map(fields) => view.add(&ViewPart(fields))?,
                other => {
                    return Err(misshapen(format!(
                        "`{}` is no part of a view",
                        excerpt(&other.to_string())
                    )));
                }
            }
        }
        Ok(view)
    }

    fn add(&mut self, part: &ViewPart<'_>) -> Result<()> {
        if let Some(value) = part.get("value") {
            part.check_keys(&["label", "value"])?;
            self.facts.push(Fact {
                label: part.label(),
                value: value.as_typed(),
            });
        } else if part.get("tiles").is_some() {
            self.racks.push(part.rack()?);
        } else if part.get("squares").is_none() {
            return Err(misshapen("this map is no part of a view"));
        } else if self.board.replace(part.board()?).is_some() {
            return Err(Error::rules("a view has only one board"));
        }
        Ok(())
    }
}
