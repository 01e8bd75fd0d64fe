//! What both front ends ask of the library. A front end parses, calls and prints.
//!
//! A request holds its fields as they were typed, and its errors name them in the front end's [`Wording`]. The command
//! line calls the requests one by one. The page sends them as JSON to an [`Engine`].
//!
//! All this is public only so that they can reach it, and it promises nothing.

mod assignment;
mod best;
mod check;
mod contest;
mod engine;
mod game;
mod play;
mod question;
#[cfg(test)]
mod tests;
mod wording;

pub use best::{BestAnswer, BestRequest};
pub use check::{CheckRequest, Contents, check_all};
pub use contest::{ContestRequest, TypedMatchEnd, game_to_play};
pub use engine::Engine;
pub use question::{Choosers, QuestionRequest, Sampling};
pub use wording::{Control, Wording};

pub use crate::support::error::bad_input;
pub use crate::support::tip::Tip;

/// Exact and simulated answers, and rolls of dice.
pub mod answers {
    pub use crate::analysis::answer::{Answer, Asked, Simulated, solve_all};
    pub use crate::analysis::rolls::Rolls;
    pub use crate::analysis::sim::Method;
}

pub mod catalogue {
    pub use crate::games::{all_games, game_names, is_a_games_name, is_for_two, new_rule_file};
    pub use crate::notation::looks_like_an_expression;
}

/// Assignment files, kits, and course sites' files.
#[cfg(feature = "cli")]
pub mod classroom {
    pub use crate::classroom::*;
}

/// Marking a program that a front end builds and runs.
pub mod grading {
    pub use crate::grade::*;
}

/// The limits that the manual states.
pub mod limits {
    pub use crate::support::limits::*;
}

/// Answers and games as text, JSON, CSV and SVG.
pub mod report {
    pub use crate::report::*;
}

/// A game with people at it.
pub mod session {
    pub use crate::play::contest::Contest;
    pub use crate::session::{Menu, RollSource, Seating, Session, Setup, Update, typed as answers};
}

/// Reading what people type and save, and showing it safely.
pub mod text {
    pub use crate::dice::parse_seed;
    pub use crate::support::encoding::decode;
    pub use crate::support::safe_text::{excerpt, sanitize, width};
    pub use crate::support::typed::{count, items, number};
    pub use crate::support::words::{commas, counted};
}

/// For long loops of a front end's own.
pub mod work {
    pub use crate::support::platform::Workers;
    pub use crate::support::watch::{cancel_flag, carry_on, report_progress};
}
