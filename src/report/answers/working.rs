//! The working behind an answer, as it would go on a board; and the value that makes a game fair.

use std::collections::BTreeSet;

use dashu_ratio::RBig;

use crate::analysis::fair::Fair;
use crate::analysis::figure::Figure;
use crate::analysis::working::{LeadsTo, StepBranch, WorkedState, Working};
use crate::prob::Number;
use crate::report::document::{Align, Document, Ink, row};
use crate::report::numbers::PrintedFigure;
use crate::rules::{Ending, Game, Value, show_fields};
use crate::support::safe_text::excerpt;
use crate::support::words::{counted, joined};

const LONGEST_FRACTION: usize = 17;
const LONGEST_NAME: usize = 8;
/// A step with more branches than this has the rest of them left out.
const MAX_TERMS: usize = 14;

fn shown(figure: &Figure) -> String {
    match figure.exact() {
        Some(fraction) if fraction.len() <= LONGEST_FRACTION => fraction.to_owned(),
        _ => PrintedFigure::new(figure, false).for_people(6),
    }
}

fn fraction(fraction: &RBig) -> String {
    shown(&Figure::new(&Number::Exact(fraction.clone())))
}

struct Blackboard<'a> {
    working: &'a Working,
    /// By state: its one value, where that tells it from the others, or else a number.
    names: Vec<String>,
}

impl Blackboard<'_> {
    fn worths<'s>(&self, state: &'s WorkedState) -> impl Iterator<Item = &'s Figure> {
        state.win.iter().chain(&state.mean)
    }

    fn worth_headings(&self) -> impl Iterator<Item = String> {
        let first = &self.working.states[0];
        first
            .win
            .iter()
            .map(|_| "W".to_owned())
            .chain(first.mean.iter().map(|_| "M".to_owned()))
    }

    fn add_opening(&self, document: &mut Document) {
        let Working { states, steps, .. } = self.working;
        let scores = states[0].mean.is_some();
        let headings = ["The first step leads to", "Chance"]
            .into_iter()
            .chain(scores.then_some("Scoring"));
        let mut rows = vec![row(headings
            .map(str::to_owned)
            .chain(self.worth_headings()))];
        for StepBranch { to, chance, gain } in steps[0].iter().take(MAX_TERMS) {
            let mut cells = vec![self.destination(*to), fraction(chance)];
            cells.extend(scores.then(|| fraction(&(gain / chance))));
            if let LeadsTo::State { place, .. } = *to {
                cells.extend(self.worths(&states[place]).map(shown));
            }
            rows.push(row(cells));
        }
        document.grid(&[Align::Left, Align::Right], rows);
        if steps[0].len() > MAX_TERMS {
            document.line(format!(
                "and {}",
                counted(steps[0].len() - MAX_TERMS, "other", "others")
            ));
        }
        document.blank();
    }

    fn destination(&self, to: LeadsTo) -> String {
        match to {
            LeadsTo::End(Ending::Win) => "a win".to_owned(),
            LeadsTo::End(Ending::Lose) => "a loss".to_owned(),
            LeadsTo::End(Ending::Finish) => "the end".to_owned(),
            LeadsTo::Beyond => "a state that was not explored".to_owned(),
            LeadsTo::State { place, passes } => {
                let state = excerpt(&show_fields(&self.working.states[place].fields));
                if passes {
                    format!("{state}, for the other player")
                } else {
                    state
                }
            }
        }
    }

    fn add_states(&self, document: &mut Document) {
        let headings = ["s", "State"]
            .into_iter()
            .chain(self.working.is_whole.then_some("Reached"));
        let mut rows = vec![row(headings
            .map(str::to_owned)
            .chain(self.worth_headings()))];
        let is_named = |place: usize| {
            let mut branches = self
                .working
                .steps
                .iter()
                .flat_map(|step| step.iter().take(MAX_TERMS));
            place < self.working.steps.len()
                || branches.any(
                    |branch| matches!(branch.to, LeadsTo::State { place: to, .. } if to == place),
                )
        };
        for (place, state) in self
            .working
            .states
            .iter()
            .enumerate()
            .filter(|(place, _)| is_named(*place))
        {
            let labels = [
                self.names[place].clone(),
                excerpt(&show_fields(&state.fields)),
            ];
            rows.push(row(labels
                .into_iter()
                .chain(state.reached.iter().chain(self.worths(state)).map(shown))));
        }
        document
            .grid(&[Align::Left, Align::Left, Align::Right], rows)
            .blank();
    }

    /// `constant` is what a branch adds by itself. Each state that it leads to adds its own worth.
    fn add_equations(
        &self,
        letter: char,
        constant: impl Fn(&StepBranch) -> RBig,
        document: &mut Document,
    ) {
        for (from, step) in self.working.steps.iter().enumerate() {
            let sum = step
                .iter()
                .map(&constant)
                .fold(RBig::ZERO, |sum, more| sum + more);
            let mut terms = Vec::from_iter((!sum.is_zero()).then(|| fraction(&sum)));
            for StepBranch { to, chance, .. } in step.iter().take(MAX_TERMS) {
                let times = if chance.is_one() {
                    String::new()
                } else {
                    fraction(chance) + " "
                };
                match *to {
                    LeadsTo::State {
                        place,
                        passes: false,
                    } => terms.push(format!("{times}{letter}({})", self.names[place])),
                    LeadsTo::State { place, .. } => {
                        terms.push(format!("{times}(1 - {letter}({}))", self.names[place]))
                    }
                    LeadsTo::Beyond => terms.push(format!("{times}{letter}(?)")),
                    LeadsTo::End(_) => {}
                }
            }
            terms.extend((step.len() > MAX_TERMS).then(|| "...".to_owned()));
            let sum = if terms.is_empty() {
                "0".to_owned()
            } else {
                joined(terms, " + ")
            };
            document.prose(format!("{letter}({}) = {sum}", self.names[from]));
        }
        document.blank();
    }
}

pub fn add_working(working: &Working, game: &Game, document: &mut Document) {
    let value_of = |state: &WorkedState| match &state.fields[..] {
        [(_, value @ (Value::Number(_) | Value::Text(_)))] => {
            Some(value.to_string()).filter(|name| name.len() <= LONGEST_NAME)
        }
        _ => None,
    };
    let values: Option<Vec<String>> = working.states.iter().map(value_of).collect();
    let are_distinct = |names: &Vec<String>| BTreeSet::from_iter(names).len() == names.len();
    let names = values.filter(are_distinct).unwrap_or_else(|| {
        (1..=working.states.len())
            .map(|number| format!("s{number}"))
            .collect()
    });
    let (board, first, is_for_two) = (
        Blackboard { working, names },
        &working.states[0],
        game.about.players == 2,
    );

    let mut notes = Vec::new();
    if first.win.is_some() {
        notes.push(match is_for_two {
            true => "W(s) is the chance of winning for whoever holds the dice in the state s, with a draw as half.",
            false => "W(s) is the chance of winning from the state s.",
        });
    }
    notes.extend(
        first
            .mean
            .as_ref()
            .map(|_| "M(s) is the mean of the points still to come from the state s."),
    );
    notes.extend(working.has_choices.then_some(if game.tactics.is_some() {
        "Any choice that no strategy makes is made best."
    } else {
        "Each choice is made best."
    }));
    notes.extend(
        (!working.is_whole)
            .then_some("The game is too large to show whole, so this is only its opening."),
    );
    document
        .blank()
        .line(Ink::Bold.on("The working"))
        .prose(notes.join(" "))
        .blank();
    board.add_opening(document);
    board.add_states(document);
    document.prose("Each state's worth is the sum, over what one step can lead to, of its chance times its worth:").blank();
    if first.win.is_some() {
        let won = |branch: &StepBranch| match branch.to {
            LeadsTo::End(Ending::Win) => branch.chance.clone(),
            LeadsTo::End(Ending::Finish) if is_for_two => &branch.chance / RBig::from(2),
            _ => RBig::ZERO,
        };
        board.add_equations('W', won, document);
    }
    if first.mean.is_some() {
        board.add_equations('M', |branch| branch.gain.clone(), document);
    }
    document.blocks.pop();
}

pub fn add_fair(
    Fair {
        option,
        value,
        between,
    }: &Fair,
    document: &mut Document,
) {
    let [low, high] = between.each_ref().map(|(at, mean)| {
        format!(
            "{} at {option}={at}",
            PrintedFigure::new(mean, false).for_people(6)
        )
    });
    document.blank().prose(match value {
        Some(value) if value.fraction().is_some_and(RBig::is_int) => format!("It is fair at {option} = {}.", shown(value)),
        Some(value) => {
            let (exact, near) = (value.exact().unwrap_or_default(), PrintedFigure::new(value, false).for_people(7));
            format!("It is fair at {option} = {exact}, which is {near}. The mean is {low}, and {high}.")
        }
        None => format!("No whole value is fair, and the mean is not known to be linear in {option}. It is {low}, and {high}."),
    });
}
