//! Transcripts in a layout that is known: the assignments' own, and the others that `play` prints.
//!
//! Here every line has a fixed meaning, so nothing is inferred and every figure is compared. At the first line that
//! could be part of the game and is not in such a layout, the file is left to the reader that infers one.

mod fault_log;
mod picture;
mod reader;
mod referee;
mod statement;

pub use reader::KnownReader;

pub use referee::Refusal;
