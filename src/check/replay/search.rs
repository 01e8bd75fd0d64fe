//! Finds the course of play that best explains a stretch of a transcript.
//!
//! Dice settle most games. Where choices or faces are not shown, the few best courses are followed side by side (a beam
//! search), and each is scored by how well it agrees with the numbers that are printed after it.

use std::rc::Rc;

use super::cues::{AN_UNMARKED_PASS, turn_cues};
use super::rolls::RollReader;
use super::standing::{GameModel, ReplayState};
use crate::check::fault::Fault;
use crate::check::layout::DiceLayout;
use crate::check::text::templates::Sentence;
use crate::support::error::Result;

/// A course that trails the best by this many bits is given up.
const MAX_BEHIND: f64 = 20.0;

/// Scores a sentence against a standing, in bits. `slips` are the errors that the course has lately accepted.
pub trait Guide {
    fn agreement(&self, sentence: &Sentence, standing: &ReplayState, slips: &mut [i64; 2]) -> f64;
}

/// Roughly how many bits it takes to guess a number of this size.
pub fn surprise_of(number: i64) -> f64 {
    match number.unsigned_abs() {
        0 => 1.0,
        size => 1.5 + (size as f64).log2(),
    }
}

/// How the game stands after some dice, or after a fresh start.
#[derive(Clone)]
pub struct ReplayStep {
    /// The index of the sentence.
    pub sentence: usize,
    pub standing: Rc<ReplayState>,
    pub has_rolled: bool,
    pub fault: Option<Fault>,
    pub cost: f64,
    parent: Option<usize>,
}

#[derive(Clone)]
struct Course {
    last_step: Option<usize>,
    standing: Rc<ReplayState>,
    bits: f64,
    slips: [i64; 2],
}

impl Course {
    fn close_the_game(&mut self) {
        if !self.standing.table.is_over && self.standing.spare.is_empty() {
            Rc::make_mut(&mut self.standing).table.is_over = true;
        }
    }
}

pub struct BeamSearch<'a> {
    pub model: &'a GameModel,
    pub layout: &'a DiceLayout,
    pub guide: &'a dyn Guide,
    /// How many courses are followed.
    pub width: usize,
}

impl BeamSearch<'_> {
    /// The steps of the best course, and how many steps were tried in all.
    pub fn run(
        &self,
        sentences: &[Sentence],
        from: &Rc<ReplayState>,
    ) -> Result<(Vec<ReplayStep>, usize)> {
        let mut steps = Vec::new();
        let mut courses = vec![Course {
            last_step: None,
            standing: from.clone(),
            bits: 0.0,
            slips: [0; 2],
        }];
        let roller = RollReader {
            model: self.model,
            form: self.layout.form,
        };
        let cues = turn_cues(sentences, self.layout, self.model);
        let mut is_closed = false;
        for (index, sentence) in sentences.iter().enumerate() {
            if sentence.starts_a_run {
                keep_best(&mut courses, 1);
                let standing = Rc::new(self.model.start());
                let parent = courses[0].last_step.replace(steps.len());
                courses[0].standing = standing.clone();
                steps.push(ReplayStep {
                    sentence: index,
                    standing,
                    has_rolled: false,
                    fault: None,
                    cost: 0.0,
                    parent,
                });
            }
            if let Some(source) = self.layout.sources.get(&sentence.template) {
                if std::mem::take(&mut is_closed) {
                    courses.iter_mut().for_each(Course::close_the_game);
                }
                let dice = source.dice(sentence);
                for (helping, cells) in roller.helpings(&dice, source).enumerate() {
                    // Within one sentence nothing has yet told the courses apart.
                    keep_best(
                        &mut courses,
                        if helping == 0 {
                            self.width
                        } else {
                            self.width.max(30)
                        },
                    );
                    let mut next = Vec::new();
                    for course in &courses {
                        for way in roller.take(&course.standing, cells, source)? {
                            let last = &course.standing.roll;
                            let cost = way.cost
                                + match (last.passes, helping) {
                                    (true, 1..) => AN_UNMARKED_PASS,
                                    (true, 0) if last.banked > 0 => cues[index].against_a_hold,
                                    (false, 0) if course.standing.has_begun() => {
                                        cues[index].against_going_on
                                    }
                                    _ => 0.0,
                                };
                            let standing = Rc::new(way.standing);
                            let (last_step, bits) = (Some(steps.len()), course.bits - cost);
                            next.push(Course {
                                last_step,
                                standing: standing.clone(),
                                bits,
                                slips: course.slips,
                            });
                            let (has_rolled, fault) = (way.has_rolled, way.fault);
                            steps.push(ReplayStep {
                                sentence: index,
                                standing,
                                has_rolled,
                                fault,
                                cost,
                                parent: course.last_step,
                            });
                        }
                    }
                    if !next.is_empty() {
                        courses = next;
                    }
                }
            }
            is_closed |= self.layout.closers.contains(&sentence.template);
            if courses.len() > 1 {
                for course in &mut courses {
                    course.bits +=
                        self.guide
                            .agreement(sentence, &course.standing, &mut course.slips);
                }
            }
        }
        keep_best(&mut courses, 1);
        let back = std::iter::successors(courses[0].last_step, |&step| steps[step].parent);
        let mut best: Vec<ReplayStep> = back.map(|step| steps[step].clone()).collect();
        best.reverse();
        Ok((best, steps.len()))
    }
}

/// Of courses that have come to the same thing, only the best is kept.
fn keep_best(courses: &mut Vec<Course>, most: usize) {
    if courses.len() == 1 {
        return;
    }
    courses.sort_by(|a, b| b.bits.total_cmp(&a.bits));
    let floor = courses[0].bits - MAX_BEHIND;
    let mut kept: Vec<Course> = Vec::new();
    for course in courses.drain(..).take_while(|course| course.bits >= floor) {
        if kept.len() < most
            && !kept
                .iter()
                .any(|other| is_alike(&other.standing, &course.standing))
        {
            kept.push(course);
        }
    }
    *courses = kept;
}

fn is_alike(a: &ReplayState, b: &ReplayState) -> bool {
    let key = |s: &ReplayState| {
        (
            s.totals.seats[1],
            s.rounds_begun % 2,
            s.ends_round(),
            s.table.score,
            s.table.pot,
        )
    };
    let is_all_numbers = !a.roll.fields[1].contains(&None);
    let has_same_state =
        || is_all_numbers || a.table.play.state.describe() == b.table.play.state.describe();
    key(a) == key(b) && (a.ends_round() || a.roll.fields[1] == b.roll.fields[1] && has_same_state())
}
