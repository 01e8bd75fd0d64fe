//! The record of one run.

use super::printed::Printed;
use super::program::RunEnd;
use super::steps::{Case, Intent, Step};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunEvent {
    Text(String),
    Typed(Typed),
    /// A draw that was dealt as a die.
    Die {
        face: i64,
        raw: u32,
        range: Option<u64>,
    },
    /// A draw whose range is not the die's.
    Coin(u64),
    Seed(String),
    Misuse(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typed {
    pub text: String,
    /// The words of the prompt.
    pub prompt: String,
    pub intent: Intent,
    /// Whether the prompt plainly asked for this.
    pub was_offered: bool,
}

pub struct Run {
    pub case: Case,
    pub events: Vec<RunEvent>,
    /// What was printed before the first scene.
    pub intro: Printed,
    pub scenes: Vec<Scene>,
    pub stop: RunEnd,
    /// Whether it was stopped as it drew a die, and not at a prompt.
    pub wanted_a_die: bool,
    /// The seat that rolled on where the rules give a choice, as a computer does.
    pub unasked: Option<usize>,
    /// Whether a race went on for another roll after it was won.
    pub had_overtime: bool,
}

/// A step, with all that happened from its start to the next one's.
pub struct Scene {
    /// Its place in the case.
    pub step: usize,
    pub events: std::ops::Range<usize>,
    pub printed: Printed,
    /// Whether the program drew all the dice of the step.
    pub is_whole: bool,
    /// Whether it printed or asked anything between two of them.
    pub is_split: bool,
}

pub fn text_of(events: &[RunEvent]) -> String {
    let mut text = String::new();
    for event in events {
        match event {
            RunEvent::Text(printed) => text += printed,
            RunEvent::Typed(_) => text.push('\n'),
            _ => {}
        }
    }
    text
}

/// The lines of a terminal on which this happened.
pub fn exchange(events: &[RunEvent]) -> Vec<String> {
    let mut text = String::new();
    for event in events {
        match event {
            RunEvent::Text(printed) => text += printed,
            RunEvent::Typed(typed) => text += &format!("{}\n", typed.text),
            _ => {}
        }
    }
    text.lines().map(str::to_owned).collect()
}

impl RunEvent {
    pub fn typed(&self) -> Option<&Typed> {
        match self {
            Self::Typed(typed) => Some(typed),
            _ => None,
        }
    }

    pub fn face(&self) -> Option<i64> {
        match self {
            Self::Die { face, .. } => Some(*face),
            _ => None,
        }
    }
}

impl Run {
    pub fn step(&self, scene: usize) -> &Step {
        &self.case[self.scenes[scene].step]
    }

    pub fn events_of(&self, scene: usize) -> &[RunEvent] {
        &self.events[self.scenes[scene].events.clone()]
    }

    /// All that happened, up to the end of a scene.
    pub fn through(&self, scene: usize) -> &[RunEvent] {
        &self.events[..self.scenes[scene].events.end]
    }

    pub fn typed(&self) -> impl DoubleEndedIterator<Item = &Typed> {
        self.events.iter().filter_map(RunEvent::typed)
    }

    pub fn seeds(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|event| {
                if let RunEvent::Seed(seed) = event {
                    Some(seed.as_str())
                } else {
                    None
                }
            })
            .collect()
    }

    pub fn dice(&self) -> usize {
        self.events.iter().filter_map(RunEvent::face).count()
    }

    /// The last answer, if no die has been drawn since.
    pub fn last_answer(&self) -> Option<&Typed> {
        last_answer(&self.events)
    }

    /// Whether a scene shows its dice, or at least their total.
    pub fn shows_dice(&self, scene: usize) -> bool {
        let (printed, step) = (&self.scenes[scene].printed, self.step(scene));
        self.scenes[scene].is_whole && (printed.has_all(step.faces()) || printed.has(step.total()))
    }

    /// Whether the program ended by itself in this scene.
    pub fn exits_in(&self, scene: usize) -> bool {
        scene + 1 == self.scenes.len() && self.stop == RunEnd::Exited
    }
}

pub fn last_answer(events: &[RunEvent]) -> Option<&Typed> {
    events
        .iter()
        .rev()
        .take_while(|event| event.face().is_none())
        .find_map(RunEvent::typed)
}
