//! From what a program's runs showed to a mark for each check.

mod assignment;
mod conduct;
mod demand;
mod evidence;
mod marking;
mod rules;

pub use demand::Demand;
pub use evidence::{Evidence, SeedTrial};
