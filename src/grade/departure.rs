//! Where a run first leaves the rules, and the scenes that may still be believed.

use super::quantities::Role;
use super::run::{Run, Scene};
use super::steps::{Rule, Step};
use crate::support::words::with_likely_cause;

#[derive(Clone)]
pub struct Departure {
    pub run: usize,
    pub scene: usize,
    /// What the figure that is wrong stands for, if that is the matter.
    pub figure: Option<Role>,
    pub message: String,
    pub cause: Option<String>,
    /// Otherwise it is for a person to judge.
    pub is_sure: bool,
}

impl Departure {
    pub fn because(self, cause: impl Into<String>) -> Self {
        Self {
            cause: Some(cause.into()),
            ..self
        }
    }

    pub fn in_full(&self) -> String {
        with_likely_cause(&self.message, self.cause.as_deref())
    }
}

/// A scene from before its run's first departure.
#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub run: &'a Run,
    pub run_number: usize,
    pub at: usize,
}

impl<'a> Observation<'a> {
    pub fn step(&self) -> &'a Step {
        self.run.step(self.at)
    }

    pub fn scene(&self) -> &'a Scene {
        &self.run.scenes[self.at]
    }

    /// Scenes of one kind should read alike. Each seat may have words of its own.
    pub fn kind(&self) -> (Option<Rule>, usize) {
        (self.step().rule, self.step().seat)
    }

    pub fn departs(&self, message: String) -> Departure {
        Departure {
            run: self.run_number,
            scene: self.at,
            figure: None,
            message,
            cause: None,
            is_sure: true,
        }
    }

    pub fn is_doubted(&self, message: String) -> Departure {
        Departure {
            is_sure: false,
            ..self.departs(message)
        }
    }
}

/// The first so many scenes of each run, the earliest scenes first.
pub fn samples<'a>(runs: &'a [Run], lengths: &[usize]) -> Vec<Observation<'a>> {
    let of_run = |(run_number, (run, &length)): (usize, (&'a Run, &usize))| {
        (0..length).map(move |at| Observation {
            run,
            run_number,
            at,
        })
    };
    let mut samples: Vec<Observation<'a>> = runs
        .iter()
        .zip(lengths)
        .enumerate()
        .flat_map(of_run)
        .collect();
    samples.sort_by_key(|sample| (sample.step().game > 0, sample.at));
    samples
}
