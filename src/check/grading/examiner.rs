//! Decides which runs to make of a program, and when it has seen enough.

use super::checks::{Evidence, SeedTrial};
use super::grade::{Grade, GradeVerdict, Mark};
use super::player::{OwnAnswer, Plan, Player};
use super::reading::Reading;
use super::rubric::{Check, Rubric};
use super::run::{Exchange, Program, Purpose, Run, Setup, Stop};
use super::scenarios::Scenarios;
use crate::check::audit::{Audit, CheckOptions};
use crate::rules::Game;
use crate::support::error::Result;
use crate::support::tip::Tips;

/// A first roll of 2 is missing from this many games once in about 80,000 times.
const MOST_RUNS: usize = 400;
/// A program that is at fault, or not understood, may never reach some situations.
const RUNS_WITHOUT_HOPE: usize = 30;
/// About one race in six ends just on its goal.
const RUNS_FOR_AN_EXACT_FINISH: usize = 16;
/// Reading takes time in proportion.
const MOST_LINES: usize = 20_000;
/// Enough to tell one draw from 2 to 12 from two dice.
const ROLLS_FOR_FAIRNESS: usize = 300;
/// In answers.
const STEERED_LENGTH: usize = 14;
const FREE_LENGTH: usize = 40;
/// How often a run is made again because it may have been our answer that upset it.
const MOST_RETRIES: usize = 8;
const SPELLINGS: usize = 3;
/// A run that must be stopped takes seconds.
const MOST_STOPPED: usize = 2;
const FIRST_CLOCK: u64 = 1_700_000_000;
const SECONDS_BETWEEN_RUNS: u64 = 86_413;
/// How programs say that what was typed is not the number that they wanted.
const MISREAD_INPUT: [&str; 6] = [
    "invalid literal for int",
    "could not convert string",
    "InputMismatchException",
    "NumberFormatException",
    "StringIndexOutOfBounds",
    "std::invalid_argument",
];

/// Grades any number of programs for one game.
pub struct Grader {
    audit: Audit,
    scenarios: Scenarios,
    rubric: Rubric,
    own_answers: Vec<OwnAnswer>,
}

impl Grader {
    pub fn new(game: &Game, own_answers: Vec<OwnAnswer>, tips: Tips) -> Result<Self> {
        let options = CheckOptions {
            seed: None,
            generator: None,
            dice_pattern: None,
            score_pattern: None,
            explain: false,
            tips,
        };
        let audit = Audit::new(game, options)?;
        let scenarios = Scenarios::of(&audit.asked)?;
        let rubric = Rubric::of(&audit.asked, &scenarios);
        Ok(Self {
            audit,
            scenarios,
            rubric,
            own_answers,
        })
    }

    pub fn set_points(&mut self, check: &str, points: &str) -> Result<()> {
        self.rubric.set_points(check, points)
    }

    pub fn grade(&self, program: &mut dyn Program) -> Result<Grade> {
        let mut exam = Exam {
            grader: self,
            player: Player::new(&self.audit.asked, &self.own_answers),
            program,
            runs: Vec::new(),
            started: 0,
            retries: 0,
            is_paced: false,
        };
        let evidence = exam.conduct()?;
        Ok(evidence.grade(&self.rubric))
    }

    /// The grade of a submission that its compiler refuses.
    pub fn broken(&self, reason: &str, compiler_said: &[String]) -> Grade {
        self.unplayed(
            GradeVerdict::Broken,
            Mark::fail(reason).quoting(compiler_said),
        )
    }

    /// The grade of one that could not be tried, through no fault of its own.
    pub fn not_tried(&self, reason: &str) -> Grade {
        self.unplayed(GradeVerdict::Unreadable, Mark::untested(reason))
    }

    fn unplayed(&self, verdict: GradeVerdict, builds: Mark) -> Grade {
        let mark = |&(check, worth): &(Check, f64)| {
            let mark = if check == Check::Builds {
                builds.clone()
            } else {
                Mark::untested("it was not run")
            };
            Mark {
                name: check.name(),
                worth,
                ..mark
            }
        };
        Grade {
            verdict,
            marks: self.rubric.0.iter().map(mark).collect(),
            summary: builds.message.clone(),
        }
    }
}

struct Exam<'a, 'p> {
    grader: &'a Grader,
    player: Player<'a>,
    program: &'p mut dyn Program,
    runs: Vec<Run>,
    /// Runs that were thrown away count too.
    started: u64,
    retries: usize,
    /// Whether it seeds from a clock that we cannot move, so that runs must be a second apart.
    is_paced: bool,
}

impl<'a> Exam<'a, '_> {
    fn conduct(&mut self) -> Result<Evidence<'a>> {
        let mut first_try = None;
        for spelling in 0..SPELLINGS {
            self.player.spelling = spelling;
            let evidence = self.open()?;
            // With keys that it does not take, a program shows no dice.
            if evidence.reading.is_understood() || evidence.has_dice() && spelling == 0 {
                return self.go_on(evidence);
            }
            let has_asked = evidence.runs.iter().any(|run| !run.exchanges.is_empty());
            let may_retry =
                has_asked && self.program.has_time() && !evidence.runs.iter().any(Run::has_failed);
            first_try.get_or_insert(evidence);
            if !may_retry {
                break;
            }
        }
        first_try.map_or_else(|| self.open(), Ok)
    }

    /// The runs that are the same for every program.
    fn open(&mut self) -> Result<Evidence<'a>> {
        let theory = &self.grader.audit.asked;
        // The layout is learnt from the first lines, which should have ordinary dice and then rare ones.
        let plan = self.plan(STEERED_LENGTH);
        self.play(Purpose::Probe, plan, &[])?;
        if !self.program.can_be_steered() {
            self.is_paced = self.repeats_itself()?;
        } else if theory.profile.goal().is_none() {
            for script in &self.grader.scenarios.scripts {
                let plan = self.plan(STEERED_LENGTH);
                self.play(Purpose::Steered, plan, script)?;
            }
        }
        let seeds = if theory.profile.has_histogram() {
            Some(self.probe_the_assignment()?)
        } else {
            None
        };
        self.play_freely(if theory.profile.goal().is_some() {
            2
        } else {
            4
        })?;
        self.weigh(seeds)
    }

    /// Plays more and more, until nothing is left to see or a limit is met.
    fn go_on(&mut self, mut evidence: Evidence<'a>) -> Result<Evidence<'a>> {
        loop {
            let reading = &evidence.reading;
            let knows_the_dice =
                reading.free_rolls >= ROLLS_FOR_FAIRNESS || reading.unfairness.is_some();
            let is_at_fault = evidence.has_a_bug() || reading.unfairness.is_some();
            let is_hopeless = (!reading.is_understood() || is_at_fault)
                && evidence.runs.len() > RUNS_WITHOUT_HOPE
                || reading.repeats_dice;
            let wants_more = evidence.lacks_a_situation()
                || evidence.lacks_an_exact_finish()
                    && evidence.runs.len() < RUNS_FOR_AN_EXACT_FINISH
                    && !evidence.has_a_bug();
            if knows_the_dice && !wants_more || is_hopeless {
                return Ok(evidence);
            }
            let count = evidence
                .runs
                .iter()
                .filter(|run| run.purpose == Purpose::Free)
                .count();
            self.runs = std::mem::take(&mut evidence.runs);
            let before = self.runs.len();
            self.play_freely(count)?;
            if self.runs.len() == before {
                evidence.runs = std::mem::take(&mut self.runs);
                return Ok(evidence);
            }
            evidence = self.weigh(evidence.seeds)?;
        }
    }

    fn weigh(&mut self, seeds: Option<SeedTrial>) -> Result<Evidence<'a>> {
        let (audit, runs) = (&self.grader.audit, std::mem::take(&mut self.runs));
        let reading = Reading::of(&runs, audit)?;
        Ok(Evidence {
            audit,
            wanted: &self.grader.scenarios.wanted,
            runs,
            reading,
            seeds,
        })
    }

    /// Whether quick runs with the same answers print the same.
    fn repeats_itself(&mut self) -> Result<bool> {
        const TRIES: usize = 3;
        let (before, mut repeats) = (self.runs.len(), 0);
        while self.runs.len() - before < TRIES && self.may_go_on() {
            let plan = self.plan(STEERED_LENGTH);
            self.play(Purpose::Probe, plan, &[])?;
            let [.., earlier, later] = &self.runs[..] else {
                break;
            };
            let shared = earlier
                .lines
                .iter()
                .zip(&later.lines)
                .take_while(|(a, b)| a == b)
                .count();
            repeats += usize::from(shared == later.lines.len());
            if self.runs.len() - before > repeats + 1 {
                break;
            }
        }
        Ok(repeats >= TRIES - 1)
    }

    /// Tries its seeds, a key that means nothing, and quitting early.
    fn probe_the_assignment(&mut self) -> Result<SeedTrial> {
        let mut with_seed = |seed| -> Result<Option<usize>> {
            let (was_paced, before) = (self.is_paced, self.runs.len());
            self.is_paced = self.is_paced || !self.program.can_be_steered() && seed != 615;
            self.play(
                Purpose::Probe,
                Plan {
                    seed,
                    length: STEERED_LENGTH,
                    tries_a_stray_key: false,
                },
                &[],
            )?;
            self.is_paced = was_paced;
            Ok((self.runs.len() > before).then_some(before))
        };
        let trial = SeedTrial {
            same: [with_seed(614)?, with_seed(614)?],
            other: with_seed(615)?,
            negative: [with_seed(-1)?, with_seed(-1)?],
        };
        for length in 0..=6 {
            let plan = Plan {
                tries_a_stray_key: length == 6,
                ..self.plan(length)
            };
            self.play(Purpose::Probe, plan, &[])?;
        }
        Ok(trial)
    }

    fn play_freely(&mut self, runs: usize) -> Result<()> {
        (0..runs).try_for_each(|_| {
            let plan = self.plan(FREE_LENGTH);
            self.play(Purpose::Free, plan, &[])
        })
    }

    fn plan(&self, length: usize) -> Plan {
        Plan {
            seed: 1000 + 37 * self.started as i64,
            length,
            tries_a_stray_key: false,
        }
    }

    fn may_go_on(&self) -> bool {
        let stopped = self
            .runs
            .iter()
            .filter(|run| matches!(run.stop, Stop::Stopped(_)))
            .count();
        let free = self.runs.iter().filter(|run| run.purpose == Purpose::Free);
        let lines: usize = free.map(|run| run.lines.len()).sum();
        self.runs.is_empty()
            || self.runs.len() < MOST_RUNS
                && stopped < MOST_STOPPED
                && lines < MOST_LINES
                && self.program.has_time()
    }

    fn play(&mut self, purpose: Purpose, plan: Plan, draws: &[u32]) -> Result<()> {
        while self.may_go_on() {
            let run = self.run_once(purpose, plan, draws)?;
            let misread = || {
                run.lines
                    .iter()
                    .rev()
                    .take(20)
                    .any(|line| MISREAD_INPUT.iter().any(|words| line.contains(words)))
            };
            let may_be_our_doing = run.has_failed()
                && self
                    .player
                    .last_answer()
                    .is_some_and(|last| last.is_a_guess || misread());
            if !may_be_our_doing || self.retries == MOST_RETRIES || !self.program.has_time() {
                self.runs.push(run);
                break;
            }
            self.retries += 1;
            self.player.think_again();
        }
        Ok(())
    }

    fn run_once(&mut self, purpose: Purpose, plan: Plan, draws: &[u32]) -> Result<Run> {
        self.started += 1;
        let setup = Setup {
            draws: draws.to_vec(),
            sides: self.grader.audit.asked.die.sides().len() as u32,
            clock: FIRST_CLOCK + SECONDS_BETWEEN_RUNS * self.started,
            needs_new_second: self.is_paced,
        };
        self.player.begin(plan);
        let (mut printed, mut answers) = (Vec::new(), Vec::new());
        let (last, stop) = self.program.run(&setup, &mut |output| {
            let output = as_shown(output);
            let answer = self.player.answer(&output);
            printed.push(output);
            answers.extend(answer.clone());
            answer.map(|answer| answer.text)
        })?;
        printed.push(as_shown(&last));
        let exchanges = answers
            .into_iter()
            .zip(printed.drain(1..))
            .map(|(answer, reply)| Exchange {
                typed: answer.text,
                intent: answer.intent,
                reply,
                first_line: 0,
            });
        let exchanges = exchanges.collect();
        Ok(Run::new(purpose, &printed[0], exchanges, stop))
    }
}

/// Without colours, and with only the last of what was written over one line.
fn as_shown(output: &str) -> String {
    let shown = |line: &str| {
        let last = line
            .trim_end_matches('\r')
            .rsplit('\r')
            .next()
            .unwrap_or_default();
        crate::check::text::tokens::plain(last).into_owned()
    };
    output.split('\n').map(shown).collect::<Vec<_>>().join("\n")
}
