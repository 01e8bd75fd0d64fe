//! What is asked of the dice themselves: that they are fair, follow the seed, and are the student's own.

use super::audit::CheckOptions;
use super::fairness::Fairness;
use super::fault::Fault;
use super::histogram::HistogramRow;
use super::layout::Form;
use super::replay::ReplayStep;
use super::streams::Streams;
use super::text::templates::{Line, Sentence, hash_of};
use crate::rules::Die;

/// Two files share this many opening dice by chance about once in 10¹² pairs.
const TELLING_DICE: usize = 16;

pub struct DiceTests {
    pub fairness: Fairness,
    pub streams: Streams,
    pub faults: Vec<Fault>,
    opening: Vec<i64>,
}

impl DiceTests {
    pub fn new(options: &CheckOptions) -> Self {
        Self {
            fairness: Fairness::default(),
            streams: Streams::new(options.seed, options.generator),
            faults: Vec::new(),
            opening: Vec::new(),
        }
    }

    pub fn see(&mut self, step: &ReplayStep, sentence: &Sentence, form: Form) {
        let roll = &step.standing.roll;
        if !step.standing.has_begun() && step.standing.spare.is_empty() && sentence.starts_a_run {
            self.streams.start_again();
        }
        let (Some(die), true) = (&roll.die, step.has_rolled) else {
            return;
        };
        let faces: Vec<_> = roll.faces.iter().map(|&side| die.face(side)).collect();
        let shown = if form == Form::Totals {
            std::slice::from_ref(&roll.total)
        } else {
            &roll.faces
        };
        self.opening
            .extend(shown.iter().take(TELLING_DICE - self.opening.len()));
        match form {
            _ if sentence.is_rerun => {}
            Form::Totals => self.fairness.add_total(die, faces.len(), roll.total),
            Form::BustHidden => {}
            _ => self.fairness.add(sentence.place.line, die, &faces),
        }
        let fault = match form {
            Form::Totals => self.streams.add_total(die, faces.len(), roll.total),
            _ if roll.is_guessed => return self.streams.lose_track(),
            _ => self.streams.add(die, &roll.faces),
        };
        self.faults
            .extend(fault.map(|fault| fault.at(&sentence.place, step.standing.round)));
    }

    /// For dice that are all shown.
    pub fn see_faces(&mut self, die: &Die, sides: &[i64], place: &Line, is_rerun: bool) {
        let faces: Vec<_> = sides.iter().map(|&side| die.face(side)).collect();
        self.opening
            .extend(sides.iter().take(TELLING_DICE - self.opening.len()));
        if !is_rerun {
            self.fairness.add(place.line, die, &faces);
        }
        self.faults
            .extend(self.streams.add(die, sides).map(|fault| fault.at(place, 0)));
    }

    pub fn see_histogram(&mut self, rows: &[HistogramRow]) {
        let mut faults = rows
            .iter()
            .filter_map(|row| self.streams.histogram_row(row.line, row.face, row.count));
        let fault = faults.next().or_else(|| self.streams.close_histogram());
        self.streams.forget_rows();
        if let Some(fault) = fault
            && self.faults.len() < 10
        {
            self.faults.push(Fault {
                round: u64::MAX,
                ..fault
            });
        }
    }

    /// The same for any two files that open with the same dice.
    pub fn fingerprint(&self) -> Option<u64> {
        (self.opening.len() == TELLING_DICE).then(|| hash_of(&self.opening))
    }
}
