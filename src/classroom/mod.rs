//! A teacher's term: the assignment file, the kit that is made from it, a course site's download, and its grade book.

mod assignment_file;
#[cfg(feature = "cli")]
mod download;
#[cfg(feature = "cli")]
mod kit;
#[cfg(feature = "cli")]
mod roster;
#[cfg(feature = "cli")]
mod sample;
#[cfg(feature = "cli")]
mod templates;

pub use assignment_file::AssignmentFile;
#[cfg(feature = "cli")]
pub use {
    download::{Class, Submission},
    kit::{Kit, KitFile},
    roster::{Filled, Roster},
};
