//! A teacher's term: the assignment file, the kit that is made from it, a course site's download, and its grade book.

mod assignment_file;
mod download;
mod kit;
mod roster;
mod sample;
mod templates;

pub use assignment_file::AssignmentFile;
pub use download::{Class, Submission};
pub use kit::{Kit, KitFile};
pub use roster::{Filled, Roster};
