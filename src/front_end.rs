//! What mudlark's own front ends need, beyond the documented API. It is public only so that they can reach it, and it
//! promises nothing.

pub use crate::analysis::answer::{Answer, Asked, Simulated, simulate_all, solve_all};
pub use crate::analysis::best::Position;
pub use crate::analysis::rolls::Rolls;
pub use crate::analysis::sim::{Kernel, Method};
pub use crate::analysis::sweep::{Variant, variants};

pub use crate::check::{
    CheckOptions, Pattern, Transcript, checker_with, point_out_same_dice, too_large, unreadable,
};
pub use crate::dice::{parse_seed, platforms};
pub use crate::games::{all_games, game_names, is_a_games_name, is_for_two, new_rule_file};
pub use crate::notation::looks_like_an_expression;
pub use crate::play::contest::Contest;

pub use crate::sitting::{
    Menu, RollSource, Seating, Setup, Sitting, Update, parse_players, players_named,
    typed as answers,
};
pub use crate::support::encoding::decode;
pub use crate::support::error::bad_input;
pub use crate::support::platform::Workers;
pub use crate::support::safe_text::{excerpt, sanitize, width};
pub use crate::support::tip::Tip;
pub use crate::support::watch::{cancel_flag, carry_on, report_progress};
pub use crate::support::words::{commas, counted};

/// Marking a program that a front end builds and runs.
pub mod grading {
    pub use crate::grade::*;
}

/// Assignment files, kits, and course sites' files.
#[cfg(feature = "cli")]
pub mod classroom {
    pub use crate::classroom::*;
}

/// The limits that the manual states.
pub mod limits {
    pub use crate::support::limits::*;
}

/// Readers of typed numbers and lists.
pub mod typed {
    pub use crate::support::typed::{count, items, number};
}

/// Answers and games as text, JSON, CSV and SVG.
pub mod report {
    pub use crate::report::*;
}
