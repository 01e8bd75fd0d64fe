//! Grading a program: playing it until every rule has come up, and reading all that it printed as one transcript.
//!
//! A front end builds and starts the program, as a [`Program`]. `player` answers its prompts, `scenarios` chooses its
//! dice, and `examiner` decides which runs to make. `reading` hands them to the reader, and `checks` gives the marks.

mod checks;
mod examiner;
mod grade;
mod player;
mod prompts;
mod reading;
mod rubric;
mod run;
mod scenarios;
mod situation;
mod slips;

pub use examiner::Grader;
pub use grade::{Grade, GradeVerdict, Mark, Outcome};
pub use player::OwnAnswer;
pub use run::{Program, Setup, Stop};
