//! Dice games. Write a game's rules once, then play it, get its exact odds and best strategy, or simulate it.
//!
//! ```
//! use mudlark::{Game, Question};
//!
//! let game = Game::named("mud-strict")?.with_options([("dice", "3")])?;
//! let odds = game.odds()?;
//! assert_eq!(odds.mean().and_then(|mean| mean.exact()), Some("1302/95"));
//!
//! let sample = Question::new(&game).at_least(50).simulate(10_000, 614)?;
//! println!("50 or more: {:?}", sample.chance());
//! # Ok::<(), mudlark::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Get a game | [`Game::named`], [`Game::from_rule_file`], or [`Game::new`] with your own [`Rules`] |
//! | Play it | [`Play`], with [`Dice`] |
//! | Solve it | [`Game::odds`], [`Game::best`], or [`Question::odds`] for series, matches and ranges |
//! | Simulate it | [`Question::simulate`] |
//!
//! Rules are a `step` over a small state, which asks a [`Table`] to roll, choose, score and end the game. Each use is
//! another table under the same rules:
//!
//! ```text
//!                       ┌─ play     dice from a generator, choices from a person ─▶ events
//! built-in (Rust) ─┐    ├─ check    dice from a transcript                       ─▶ verdict
//!                  ├─ Rules
//! rule file (Rhai) ┘    └─ explore  every roll and choice in turn ─▶ chain ─▶ best, odds, sim
//! ```
//!
//! The library does no input or output. Turn off the default `cli` feature to leave out the command line.

#![warn(missing_docs)]
#![deny(unsafe_code)]
// Much of the crate's inside is reached only from the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod best;
mod chain;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod columns;
mod contest;
mod dice;
mod error;
mod figure;
mod games;
mod limits;
mod numbered;
mod odds;
mod play;
mod question;
mod rules;
mod script;
mod sim;
mod solve;
mod stats;
mod text;
mod watch;
mod words;

pub use best::Strategy;
pub use contest::{Match, Until};
pub use dice::{Dice, Generator};
pub use error::{Error, ErrorKind};
pub use figure::{Estimate, Figure, Findings};
pub use odds::Odds;
pub use play::{Next, Play};
pub use question::Question;
pub use rules::{About, Die, Ending, Event, Game, Goal, MarkedDie, Rules, Stop, Table, Throw, Value};
pub use sim::Simulation;
