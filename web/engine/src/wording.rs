//! The library's messages, in terms of the page's controls.

use mudlark::app::{Field, Tip, Wording};

pub const PAGE: Wording = Wording { tips, labels };

fn labels(field: Field) -> &'static str {
    match field {
        Field::Until => "a series",
        Field::Players => "the number of players",
        Field::Rounds => "the number of rounds",
        Field::FirstTo => "the score to reach",
        Field::Sweep => "a sweep",
        Field::AtLeast => "At least",
        Field::AtMost => "At most",
        Field::Trials => "the number of trials",
        Field::State => "the position",
        Field::DicePattern => "the pattern for dice",
        Field::ScorePattern => "the pattern for the score",
    }
}

fn tips(tip: Tip) -> String {
    match tip {
        Tip::SimulateInstead => {
            "this is too large to solve exactly; the Simulation tab can usually estimate it"
        }
        Tip::SimulateForTheShape => "The Simulation tab can estimate them.",
        Tip::CountRolls => "For the length of the series, set Count to rolls.",
        Tip::WholeFraction => "exact, as a long fraction in the JSON",
        Tip::AllDecisions => "The CSV lists them all.",
        Tip::StartFromAWorkingFile => {
            "a rule file needs `start` and `step`; each of the examples has both"
        }
        Tip::OtherNumberOfDice(dice) => {
            return format!("if that was the assignment, set dice to {dice} under House rules");
        }
        other => return other.plain(),
    }
    .to_owned()
}
