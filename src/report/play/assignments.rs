//! The layouts that the three assignments prescribe. They are promised to stay as they are.

use crate::dice::HISTOGRAM_ROLLS;
use crate::play::Play;
use crate::play::columns::Column;
use crate::report::document::Document;
use crate::rules::{Ending, Event, Game};
use crate::session::{Seating, Session};
use crate::support::words::{dollars, joined};

pub const SEED_PROMPT: &str = "Enter a seed (negative for the clock): ";
pub const CRAPS_PROMPT: &str = "Enter r to roll or q to quit: ";
const DASHES: usize = 38;
const LONGEST_BAR: u64 = 40;

/// Whether this is craps as the assignment has it: one player, who is asked before each roll.
pub fn is_craps_dialogue(game: &Game, seating: &Seating) -> bool {
    game.facts.is_for_money && seating.names.is_empty()
}

/// Stuck in the Mud, with a column for each die.
pub fn table(event: &Event, session: &Session, document: &mut Document) {
    let (view, score) = (session.view(), session.play().score());
    let heading = |column: usize| format!("Die#{}", column + 1);
    let row = |cell: &dyn Fn(usize, &Column) -> String, last: &dyn std::fmt::Display| {
        let padded = |(column, die)| format!("{:<1$} ", cell(column, die), heading(column).len());
        format!(
            "{}{last}",
            view.columns
                .dice
                .iter()
                .enumerate()
                .map(padded)
                .collect::<String>()
        )
    };
    match event {
        Event::Stepped => {
            if view.rolls == 1 {
                document.line(row(&|column, _| heading(column), &"SUM"));
            }
            document.line(row(
                &|_, die| {
                    if die.rolled {
                        die.face.to_string()
                    } else {
                        "Stuck".to_owned()
                    }
                },
                &score,
            ));
        }
        Event::Ended(_) => {
            document
                .line(row(&|_, _| "Stuck".to_owned(), &score))
                .line(format!("Your final score: {score}"));
        }
        _ => {}
    }
}

/// Stuck in the Mud, with five lines for each roll.
pub fn log(event: &Event, session: &Session, document: &mut Document) {
    let view = session.view();
    match event {
        Event::Rolled(faces) => {
            document
                .line(format!("ROLL {}", view.rolls))
                .line(format!("Rolling: {}", joined(faces, " ")));
        }
        Event::Stepped => {
            let count = view.columns.stuck().count();
            let stuck = if count == 0 {
                "none".to_owned()
            } else {
                joined(view.columns.stuck(), " ")
            };
            document.line(format!("Stuck in the mud: {stuck}"));
            document.line(format!("Game score: {}", session.play().score()));
            document.line(format!("Number of dice stuck: {count}"));
        }
        _ => {}
    }
}

fn faces_on_the_table(session: &Session) -> Vec<i64> {
    let dice = session.view().columns.dice.iter();
    dice.filter_map(|die| die.face.number()).collect()
}

pub fn craps_roll(session: &Session, document: &mut Document) {
    let faces = faces_on_the_table(session);
    let total: i64 = faces.iter().sum();
    document.line(format!("{} for a value of {total}", joined(faces, " and ")));
}

pub fn craps(event: &Event, session: &Session, document: &mut Document) {
    match event {
        Event::Target(target) => _ = document.line(format!("The target is {target}")),
        Event::Bonus(amount) => {
            let total: i64 = faces_on_the_table(session).iter().sum();
            // A rule file may pay for something other than the total.
            let roll = if total == 7 { "A 7" } else { "This roll" };
            document.line(format!("{roll} pays {}", dollars(*amount)));
        }
        Event::Ended(ending) => {
            let result = if *ending == Ending::Win {
                "win"
            } else {
                "lose"
            };
            document.line(format!(
                "You {result} {}",
                dollars(session.view().points.abs())
            ));
            if is_craps_dialogue(&session.setup.game, &session.setup.seating) {
                document
                    .line("-".repeat(DASHES))
                    .line(craps_score(session.play()));
            }
        }
        _ => {}
    }
}

/// What follows the `q`.
pub fn craps_farewell(session: &Session, document: &mut Document) {
    document
        .line(craps_score(session.play()))
        .blank()
        .line(format!("{HISTOGRAM_ROLLS} rolls of one die"));
    let counts = session.histogram();
    let largest = counts.into_iter().fold(1, u64::max);
    for (face, count) in (1..).zip(counts) {
        document.line(format!(
            "{face}: {count} {}",
            "#".repeat((LONGEST_BAR * count / largest) as usize)
        ));
    }
}

fn craps_score(play: &Play) -> String {
    let standing = play.contest_state.standing;
    format!(
        "Wins: {}  Losses: {}  Money: {}",
        standing.wins,
        standing.losses,
        dollars(play.total())
    )
}
