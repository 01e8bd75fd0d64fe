//! Rolled dice, and the histogram of their totals.

use std::cell::RefCell;

use serde::{Serialize, Serializer};

use super::document::{Align, Bar, Cell, Document, row};
use super::numbers::decimal;
use crate::analysis::rolls::{Rolls, TotalsRolled};
use crate::dice::{Dice, Generator};
use crate::notation::{Fate, Piece, Rolled, RolledDie};
use crate::support::words::joined;

/// With more totals than this, those that neither came nor were expected to show are left out.
const MAX_ROWS: usize = 100;

/// `3 5 = 8` for plain dice, and otherwise `[6 5 (1 dropped)] + 2 = 13`.
pub fn line(rolled: &Rolled, is_plain: bool) -> String {
    match (&rolled.pieces[..], is_plain) {
        ([Piece::Dice(dice)], true) if dice.len() == 1 => rolled.total.to_string(),
        ([Piece::Dice(dice)], true) => format!(
            "{} = {}",
            joined(dice.iter().map(|die| die.face), " "),
            rolled.total
        ),
        (pieces, _) => format!(
            "{} = {}",
            joined(pieces.iter().map(piece), ""),
            rolled.total
        ),
    }
}

fn piece(piece: &Piece) -> String {
    match piece {
        Piece::Text(text) => text.clone(),
        Piece::Dice(dice) => format!("[{}]", joined(dice.iter().map(story), ", ")),
    }
}

fn story(die: &RolledDie) -> String {
    let mut story = joined(faces_of(die), "!+");
    if die.has_exploded && die.added.is_empty() {
        story += "!";
    }
    if !die.added.is_empty() || die.value != die.face {
        story += &format!(" as {}", die.value);
    }
    story
        + match (die.fate, die.counts) {
            (Fate::Dropped, _) => " dropped",
            (Fate::Rerolled, _) => " rerolled",
            (_, Some(1)) => " success",
            (_, Some(-1)) => " failure",
            _ => "",
        }
}

fn faces_of(die: &RolledDie) -> impl Iterator<Item = i64> {
    [die.face].into_iter().chain(die.added.iter().copied())
}

fn dice_of(rolled: &Rolled) -> impl Iterator<Item = &RolledDie> {
    rolled.pieces.iter().flat_map(|piece| {
        if let Piece::Dice(dice) = piece {
            &dice[..]
        } else {
            &[]
        }
    })
}

/// A list whose items are made as it is written, which can be done once.
struct Streamed<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

/// Each list is rolled afresh from a copy of the dice, so that none need be held.
pub fn json(seed: u64, generator: Generator, rolls: &Rolls, dice: &Dice) -> impl Serialize {
    #[derive(Serialize)]
    struct RollsJson<F, T, S> {
        seed: u64,
        rng: String,
        faces: F,
        #[serde(flatten)]
        expression: Option<ExpressionJson<T, S>>,
    }
    #[derive(Serialize)]
    struct ExpressionJson<T, S> {
        reading: String,
        totals: T,
        rolls: S,
    }
    let each = || rolls.each(dice.clone()).map_while(Result::ok);
    let faces = each().map(|rolled| dice_of(&rolled).flat_map(faces_of).collect::<Vec<_>>());
    let expression = rolls.reading().map(|reading| ExpressionJson {
        reading,
        totals: Streamed(each().map(|rolled| rolled.total).into()),
        rolls: Streamed(each().map(|rolled| line(&rolled, false)).into()),
    });
    RollsJson {
        seed,
        rng: generator.to_string(),
        faces: Streamed(faces.into()),
        expression,
    }
}

pub fn histogram_json(seed: u64, generator: Generator, rolled: &TotalsRolled) -> impl Serialize {
    #[derive(Serialize)]
    struct HistogramJson {
        seed: u64,
        rng: String,
        counts: Vec<(i64, u64)>,
        p_value: Option<f64>,
    }
    let counts = rolled
        .totals
        .iter()
        .map(|(total, observed)| (*total, observed.count))
        .collect();
    HistogramJson {
        seed,
        rng: generator.to_string(),
        counts,
        p_value: rolled.p_value,
    }
}

pub fn histogram(rolled: &TotalsRolled) -> Document {
    let counts = || rolled.totals.iter().map(|(_, observed)| observed.count);
    let (times, largest) = (
        counts().sum::<u64>() as f64,
        counts().max().unwrap_or(1) as f64,
    );
    let mut rows = vec![row(["Total", "Count", "Expected"])];
    for (total, observed) in &rolled.totals {
        let expected = observed.chance * times;
        if rolled.totals.len() <= MAX_ROWS || observed.count > 0 || expected >= 0.05 {
            let mut cells = row([
                total.to_string(),
                observed.count.to_string(),
                format!("{expected:.1}"),
            ]);
            cells.push(Cell::Bar(Bar {
                value: observed.count as f64,
                full: largest,
                longest: 40,
                beside: 32,
            }));
            rows.push(cells);
        }
    }
    let p_value = rolled.p_value.map_or(
        "none, as there are too few rolls or totals to test".to_owned(),
        |p| decimal(p, 3),
    );
    let mut document = Document::default();
    document
        .grid(
            &[Align::Right, Align::Right, Align::Right, Align::Left],
            rows,
        )
        .line(format!("Chi-square p-value: {p_value}"));
    document
}
