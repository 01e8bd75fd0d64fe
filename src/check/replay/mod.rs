//! Runs a transcript's dice through the rules.

mod cues;
mod expected;
mod rolls;
mod search;
mod shown;
mod standing;

pub use search::{BeamSearch, Guide, ReplayStep, surprise_of};
pub use standing::{GameModel, ReplayState};
