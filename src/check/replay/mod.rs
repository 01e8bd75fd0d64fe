//! Runs a transcript's dice through the rules.

mod cues;
mod expected;
mod rolls;
mod search;
mod shown;
mod standing;

pub use search::{Guide, Replay, Step, surprise_of};
pub use standing::{GameModel, Standing};
