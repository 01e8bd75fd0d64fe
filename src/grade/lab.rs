//! Running experiments on one program.

use super::cases::Cases;
use super::dealer::{Dealer, Manner};
use super::layout::DrawLayout;
use super::program::{Program, RunEnd};
use super::run::{Run, Typed};
use super::steps::{Case, Intent};
use super::typist::Typist;
use crate::support::error::Result;

/// How many runs may go to finding answers: before the first roll or after a crash, and otherwise.
const TRIES_TO_GET_IN: usize = 14;
const TRIES_AT_A_PROMPT: usize = 4;
/// Each run that hangs takes seconds.
const MAX_HANGS: usize = 2;

pub struct Lab<'a> {
    pub program: &'a mut dyn Program,
    pub cases: &'a Cases,
    pub typist: Typist<'a>,
    pub layout: DrawLayout,
    pub zeroed: bool,
    idle_roll: Vec<i64>,
    /// Prompts after which the program ends, whatever the answer.
    dead_ends: Vec<String>,
    hangs: usize,
}

impl<'a> Lab<'a> {
    pub fn new(program: &'a mut dyn Program, cases: &'a Cases, typist: Typist<'a>) -> Self {
        let passing = cases.steps().find(|step| step.passes && step.is_a_roll());
        let idle_roll = passing.map_or(Vec::new(), |step| step.faces().to_vec());
        Self {
            program,
            cases,
            typist,
            layout: DrawLayout::PLAIN,
            zeroed: false,
            idle_roll,
            dead_ends: Vec::new(),
            hangs: 0,
        }
    }

    pub fn idle_roll(&self) -> &[i64] {
        &self.idle_roll
    }

    /// Whether it has hung so often that it is no longer run.
    pub fn has_given_up(&self) -> bool {
        self.hangs >= MAX_HANGS
    }

    pub fn run_once(&mut self, case: &Case, manner: Manner) -> Result<Run> {
        let zeroed = manner.zeroed || self.zeroed;
        let mut dealer = Dealer::new(
            case.clone(),
            &self.layout,
            &self.typist,
            manner,
            &self.idle_roll,
        );
        let stop = if self.has_given_up() {
            RunEnd::Left
        } else {
            self.program.run(&mut dealer, zeroed)?
        };
        self.hangs +=
            usize::from(matches!(&stop, RunEnd::Stopped(limit) if limit.contains("seconds")));
        Ok(dealer.finish(stop))
    }

    pub fn run(&mut self, case: &Case) -> Result<Run> {
        self.run_with(case, &Manner::default())
    }

    /// Where an answer of ours ends the run early, others are tried, and one that gets further is kept.
    pub fn run_with(&mut self, case: &Case, manner: &Manner) -> Result<Run> {
        let mut best = self.run_once(case, manner.clone())?;
        while let Some(answer) = self.fatal_answer(&best, manner) {
            let (typist, mut blamed, mut found) = (self.typist.clone(), answer.clone(), None);
            let is_open = best.dice() == 0 || matches!(best.stop, RunEnd::Crashed(_));
            for _ in 0..if is_open {
                TRIES_TO_GET_IN
            } else {
                TRIES_AT_A_PROMPT
            } {
                self.typist.pass_over(&blamed);
                let run = self.run_once(case, manner.clone())?;
                if run.dice() > best.dice()
                    || run.wanted_a_die
                    || run.stop == RunEnd::Exited
                        && (manner.quits || best.stop != RunEnd::Exited && run.dice() > 0)
                {
                    found = Some(run);
                    break;
                }
                blamed = run.last_answer().cloned().unwrap_or(blamed);
            }
            match found {
                Some(run) => best = run,
                None => {
                    self.typist = typist;
                    self.dead_ends.push(answer.prompt);
                }
            }
        }
        Ok(best)
    }

    fn fatal_answer(&self, run: &Run, manner: &Manner) -> Option<Typed> {
        let has_ended = matches!(run.stop, RunEnd::Crashed(_) | RunEnd::Stopped(_))
            || run.stop == RunEnd::Exited && !manner.quits;
        // After a hold, an end may well be the rules' doing.
        let is_ours = |typed: &&Typed| {
            typed.intent != Intent::Hold && !self.dead_ends.contains(&typed.prompt)
        };
        if !has_ended || run.wanted_a_die {
            return None;
        }
        run.last_answer().filter(is_ours).cloned()
    }
}
