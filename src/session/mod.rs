//! A game with people at it: seats, undo, the computer and hints. It says what it needs, and never waits for it.

mod best_play;
mod hints;
mod machine;
mod seats;
mod setup;
pub mod typed;
mod view;

pub use hints::{Hint, Mistakes, Worths};
pub use machine::{Menu, Session, Update};
pub use seats::{Seating, parse_players, players_named};
pub use setup::{RollSource, Setup};
