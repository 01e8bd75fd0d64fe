//! Grading by experiment. The grader deals a program its dice, so it always knows what the rules make of them.
//!
//! A front end builds and starts the [`Program`]. `cases` plans games from the rules, and the `dealer` plays one of
//! them with it. `calibration` first finds how the program takes its dice. Then `wording` and `figures` each look for
//! the first place where a run departs from the rules, and the `examiner` turns what they find into marks.

mod calibration;
mod cases;
mod conduct;
mod dealer;
mod demands;
mod departure;
mod examiner;
mod figures;
mod grader;
mod lab;
mod layout;
mod marks;
mod outline;
mod printed;
mod program;
mod prompts;
mod quantities;
mod replay;
mod run;
mod steps;
mod structure;
#[cfg(test)]
mod tests;
mod typist;
mod unsteered;
mod winners;
mod wording;

pub use grader::Grader;
pub use marks::{CheckGroup, Criterion, Grade, GradeVerdict, Mark, MarkResult};
pub use outline::{FunctionOutline, Mentions, Outline, VariableOutline};
pub use program::{Build, DrawOperator, Input, Language, Program, RunEnd};
pub use typist::OwnAnswer;
