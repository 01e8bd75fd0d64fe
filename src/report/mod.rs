//! Answers and games as text, JSON, CSV and SVG. Everything here returns a value, and writes nothing.

pub mod answers;
pub mod best;
pub mod check;
pub mod csv;
pub mod document;
pub mod error;
pub mod games;
pub mod grade;
pub mod json;
mod numbers;
mod pips;
pub mod play;
pub mod plot;
pub mod rolls;
pub mod terminal;
