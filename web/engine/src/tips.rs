//! The library's advice, in terms of the page's controls.

use mudlark::front_end::Tip;

pub fn for_the_page(tip: Tip) -> String {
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
