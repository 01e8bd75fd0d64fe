//! Some games, each under every value of an option, or every pair of values of two.

use crate::rules::{Game, Value};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::safe_text::excerpt;
use crate::support::tip::Tip;
use crate::support::typed::{groups_thousands, items, whole};
use crate::support::words::commas;

const MAX_SWEEPS: usize = 2;

pub struct Sweep {
    option: String,
    values: Vec<Value>,
}

/// One value of a sweep.
#[derive(Clone, PartialEq)]
pub struct Swept {
    pub option: String,
    pub value: Value,
}

pub struct Variant {
    pub game: Game,
    /// That of the game which it was made from.
    pub place: usize,
    pub swept: Vec<Swept>,
}

fn too_many_values() -> Error {
    Error::input(format!(
        "a sweep may have at most {} values",
        commas(limits::SWEPT_VALUES)
    ))
}

impl Sweep {
    /// Reads `dice=1..10`, `dice=4,6,8` or `bet=pass,field`.
    pub fn parse(label: &str, text: &str, game: &Game) -> Result<Self> {
        let bad = || {
            Error::input(format!(
                "{label} takes NAME=1..10 or NAME=4,6,8, not `{}`",
                excerpt(text)
            ))
        };
        let (name, list) = text.split_once('=').ok_or_else(bad)?;
        let option = game.options.spelling_of(name)?.to_owned();
        let values = match game.options.get(name)? {
            Value::Number(_) => numbers(list, &bad)?,
            Value::List(_) => {
                let message = format!("`{option}` is a list, so it cannot be swept");
                return Err(Error::input(message).with_tip(Tip::AskForEachValue));
            }
            like => {
                let words = list
                    .split(',')
                    .map(str::trim)
                    .filter(|word| !word.is_empty());
                words
                    .map(|word| like.parse_like(&option, word))
                    .collect::<Result<_>>()?
            }
        };
        if values.is_empty() {
            Err(bad())
        } else {
            Ok(Self { option, values })
        }
    }
}

fn numbers(list: &str, bad: &dyn Fn() -> Error) -> Result<Vec<Value>> {
    if groups_thousands(list) {
        return Err(
            bad().with_help("in a list a comma comes between values, so write 1000 or 1_000")
        );
    }
    let mut values = Vec::new();
    for item in items(list) {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        let (first, last): (i64, i64) = whole(first)
            .zip(whole(last.trim_start_matches('=')))
            .ok_or_else(bad)?;
        if first > last {
            return Err(Error::input(format!("the range {item} is empty"))
                .with_help("put the smaller end first"));
        }
        values.extend(
            (first..=last)
                .take(limits::SWEPT_VALUES + 1)
                .map(Value::Number),
        );
        if values.len() > limits::SWEPT_VALUES {
            return Err(too_many_values());
        }
    }
    Ok(values)
}

/// The last sweep varies fastest.
fn combinations(sweeps: &[Sweep]) -> Result<Vec<Vec<Swept>>> {
    if sweeps.len() > MAX_SWEEPS
        || matches!(sweeps, [first, second] if first.option == second.option)
    {
        return Err(Error::input(
            "there may be at most two sweeps, of different options",
        ));
    }
    if sweeps
        .iter()
        .map(|sweep| sweep.values.len())
        .product::<usize>()
        > limits::SWEPT_VALUES
    {
        return Err(too_many_values().with_help("with two sweeps, that counts every pair"));
    }
    let extend = |so_far: Vec<Vec<Swept>>, Sweep { option, values }: &Sweep| {
        let swept = |value: &Value| Swept {
            option: option.clone(),
            value: value.clone(),
        };
        let each = |start: &Vec<Swept>| {
            Vec::from_iter(
                values
                    .iter()
                    .map(|value| [start, &[swept(value)][..]].concat()),
            )
        };
        so_far.iter().flat_map(each).collect()
    };
    Ok(sweeps.iter().fold(vec![Vec::new()], extend))
}

/// Each game under those `changes` that it has options for, once for each value of the sweeps.
///
/// All the options change at once, as some of them alone might make no game.
pub fn variants(
    games: &[Game],
    changes: &[(String, String)],
    label: &str,
    sweeps: &[String],
) -> Result<Vec<Variant>> {
    let has = |game: &Game, option: &str| game.options.get(option).is_ok();
    let mut all = Vec::new();
    for (place, game) in games.iter().enumerate() {
        // A change that suits none of the games is left in, to be refused.
        let suits = |(option, _): &&(String, String)| {
            has(game, option) || !games.iter().any(|other| has(other, option))
        };
        let sweeps = sweeps
            .iter()
            .map(|text| Sweep::parse(label, text, game))
            .collect::<Result<Vec<_>>>()?;
        for swept in combinations(&sweeps)? {
            let settings = swept
                .iter()
                .map(|Swept { option, value }| (option.clone(), value.to_string()));
            let game = game.with_options(changes.iter().filter(suits).cloned().chain(settings))?;
            all.push(Variant { game, place, swept });
        }
    }
    Ok(all)
}
