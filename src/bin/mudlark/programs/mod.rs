//! Building and running other people's programs, each in a scratch folder and confined to it.

mod bundle;
mod confine;
mod download;
mod kernel;
mod languages;
mod launch;
mod marks;
mod parser;
mod processes;
mod sandbox;
mod scratch;
mod submission;
mod terminal;
mod toolchains;

pub use confine::{Confinement, LAUNCHER, become_the_program};
pub use download::Download;
pub use processes::adopt_orphans;
pub use submission::{Work, grade};
