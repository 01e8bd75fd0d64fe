//! A report for people, before it is fitted to a terminal or a page. Its text is never markup: any may be a user's.

use serde::Serialize;

use crate::play::columns::Column;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Document {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Block {
    /// Kept on one line, with its spacing.
    Line(Vec<Span>),
    /// Broken between words to fit.
    Prose(Span),
    Hint(String),
    /// Prose that is set in under the line before it.
    Detail(String),
    Grid(Grid),
    /// Faces are drawn as pips where the die has them, and otherwise written.
    Dice {
        #[serde(skip)]
        dice: Vec<Column>,
        have_pips: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Ink {
    Plain,
    Bold,
    Faint,
    Red,
    Green,
    Yellow,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Span {
    pub ink: Ink,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Align {
    Left,
    Right,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Grid {
    /// By column. The last goes for any further ones.
    pub align: Vec<Align>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    Text(Span),
    Bar(Bar),
    /// Items that may go on over several rows. Only a row's last cell can be one.
    List(Vec<String>),
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bar {
    pub value: f64,
    /// The value of a bar of full length.
    pub full: f64,
    /// In columns of a terminal: a full bar's greatest length, and the room that the rest of its row needs.
    pub longest: usize,
    pub beside: usize,
}

impl Ink {
    pub fn on(self, text: impl Into<String>) -> Span {
        Span {
            ink: self,
            text: text.into(),
        }
    }
}

impl<T: Into<String>> From<T> for Span {
    fn from(text: T) -> Self {
        Ink::Plain.on(text)
    }
}

impl<T: Into<Span>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

pub fn row<T: Into<Cell>>(cells: impl IntoIterator<Item = T>) -> Vec<Cell> {
    cells.into_iter().map(Into::into).collect()
}

impl Document {
    pub fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    pub fn line(&mut self, text: impl Into<Span>) -> &mut Self {
        self.add(Block::Line(vec![text.into()]))
    }

    pub fn blank(&mut self) -> &mut Self {
        self.add(Block::Line(Vec::new()))
    }

    pub fn prose(&mut self, text: impl Into<Span>) -> &mut Self {
        self.add(Block::Prose(text.into()))
    }

    /// Cuts each grid to so many rows. Returns whether any was longer.
    pub fn keep_rows(&mut self, most: usize) -> bool {
        let mut was_longer = false;
        for block in &mut self.blocks {
            if let Block::Grid(grid) = block {
                was_longer |= grid.rows.len() > most;
                grid.rows.truncate(most);
            }
        }
        was_longer
    }

    /// For a front end that draws a plot beside it.
    pub fn without_charts(mut self) -> Self {
        let has_bars = |grid: &Grid| {
            grid.rows
                .iter()
                .flatten()
                .any(|cell| matches!(cell, Cell::Bar(_)))
        };
        self.blocks
            .retain(|block| !matches!(block, Block::Grid(grid) if has_bars(grid)));
        self
    }

    pub fn grid(&mut self, align: &[Align], rows: Vec<Vec<Cell>>) -> &mut Self {
        self.add(Block::Grid(Grid {
            align: align.to_vec(),
            rows,
        }))
    }
}
