//! Faults in rules that more than one kind of table can find.

use super::{Event, Quantity, Value, show_fields};
use crate::support::error::Error;
use crate::support::limits;
use crate::support::safe_text::excerpt;
use crate::support::words::{commas, joined};

#[cold]
pub fn endless_step(most: usize) -> Error {
    let most = commas(most);
    Error::endless(format!(
        "one step can roll or choose without end (more than {most} times)"
    ))
    .with_help("return from `step`, and let the next step roll")
}

#[cold]
pub fn idle_game() -> Error {
    Error::endless(format!(
        "the game cannot end: it took {} steps without a roll",
        commas(limits::IDLE_STEPS)
    ))
}

#[cold]
pub fn too_many_dice(count: usize) -> Error {
    Error::rules(format!(
        "a roll may have at most {} dice, not {}",
        commas(limits::DICE),
        commas(count)
    ))
}

#[cold]
pub fn too_many_rolls() -> Error {
    Error::endless(format!(
        "a game ran past the limit of {} rolls",
        commas(limits::ROLLS_IN_A_GAME)
    ))
    .with_help("check that the game can end, or make it shorter")
}

#[cold]
pub fn too_many_outcomes() -> Error {
    let most = commas(limits::OUTCOMES_OF_A_STEP);
    Error::too_large(format!(
        "one step has too many outcomes to work through (the limit is {most}, or fewer slow ones)"
    ))
    .with_help("a large roll is cheap if it is only counted, filtered, summed or kept from; or roll fewer dice")
}

/// Refuses too many different tallies, or too many different named outcomes.
pub fn check_names(named: &[Quantity]) -> Result<(), Error> {
    let outcomes = named.iter().filter_map(Quantity::outcome).count();
    let (what, help) = if outcomes > limits::TALLIES {
        ("outcomes", "for a number, use `score` or `tally`")
    } else if named.len() - outcomes > limits::TALLIES {
        (
            "tallies",
            "put the number in the tally's amount, and not in its name",
        )
    } else {
        return Ok(());
    };
    let most = limits::TALLIES;
    Err(Error::rules(format!(
        "the game keeps more than the limit of {most} different {what}"
    ))
    .with_help(help))
}

#[cold]
pub fn always_left_out() -> Error {
    Error::endless(format!(
        "`given` left out {} games in a row",
        commas(limits::GAMES_LEFT_OUT)
    ))
    .with_help("its conditions are impossible, or too rare to be met by playing")
}

#[cold]
pub fn impure() -> Error {
    Error::rules("the step did something else when it was run again")
        .with_help("a step may depend only on its state")
}

/// The rolls and choices among some events: `rolled 3 4, chose hold`.
pub fn history(events: &[Event]) -> Vec<String> {
    let tell = |event: &Event| match event {
        Event::Rolled(faces) => Some(format!("rolled {}", joined(faces, " "))),
        Event::Chose(option) => Some(format!("chose {option}")),
        _ => None,
    };
    events.iter().filter_map(tell).collect()
}

/// Adds the state that a step began in, and the rolls and choices that it had made.
pub fn during_step(fault: Error, state: &[(String, Value)], history: &[String]) -> Error {
    let fault = fault.with_note(format!("in the state {}", show_state(state)));
    if history.is_empty() {
        fault
    } else {
        fault.with_note(format!("after: {}", excerpt(&history.join(", "))))
    }
}

pub fn show_state(state: &[(String, Value)]) -> String {
    if state.is_empty() {
        "{}".to_owned()
    } else {
        excerpt(&show_fields(state))
    }
}
