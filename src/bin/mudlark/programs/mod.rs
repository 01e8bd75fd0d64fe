//! Building and running other people's programs, each in a scratch folder and under limits.

mod build;
mod confine;
mod launch;
mod processes;
mod scratch;
mod session;
mod sources;
mod submission;

pub use confine::{LAUNCHER, become_the_program, guards_in_words};
pub use processes::adopt_orphans;
pub use submission::grade;
