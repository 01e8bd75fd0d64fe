//! Auditing what another program printed, in a layout that is inferred from the transcript and the game's rules.
//!
//! A file in a layout that is `known` needs none of that, and has every figure compared. For any other,
//! `text` cuts lines into templates with slots for numbers. `learn` finds which slots hold the dice, `replay` runs those
//! through the rules, and `evidence` finds what every other slot and template means. A fault is a meaning that breaks.

mod audit;
mod candidates;
mod checker;
mod conclusion;
mod coverage;
mod dice_tests;
mod difference;
mod evidence;
mod explain;
mod fairness;
mod fault;

mod hand_in;
mod histogram;
mod hypothesis;
mod kinds;
mod known;
mod layout;
mod learn;
mod lookalikes;
mod meaning;
mod reader;
mod refine;
mod replay;
mod report;
mod sample;
mod scanner;
mod series;
mod sources;
mod stray_dice;
mod streams;
mod summary;
pub mod text;

pub use audit::CheckOptions;
pub use checker::{Checker, checker_with, game_of};
pub use difference::{RunDifference, first_difference};
pub use report::{Report, Verdict, point_out_same_dice, too_large, unreadable};
pub use text::patterns::Pattern;
