//! A game in progress; series and matches.

mod adopted;
pub mod columns;
pub mod contest;
mod game_in_play;

pub use game_in_play::{Next, Play, draw};
