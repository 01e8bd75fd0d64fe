//! What each slot and each template means, by how well each meaning agrees with the rules.
//!
//! Evidence is counted in bits: a meaning earns what it would have taken to guess each number that it predicts, and
//! pays for each that it does not. A line is at fault only where a meaning with misses beats every one without.

mod banks;
mod dice;
mod doubts;
mod endings;
mod events;
mod figures;
mod findings;
mod guide;
mod names;
mod players;
mod purse;
mod reading;
mod slots;
mod tally;
mod totals;
mod turns;
mod whole;

pub use figures::{Key, PlaceInList, figures};
pub use findings::Interpretation;
pub use guide::Meanings;
pub use whole::Evidence;
