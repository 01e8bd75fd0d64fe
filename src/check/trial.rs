//! One reading of a file: a theory of the rules, a layout, and the evidence for them so far.

use std::rc::Rc;
use std::sync::Arc;

use super::evidence::{Evidence, Findings, Meanings};
use super::layout::Layout;
use super::replay::{Replay, Standing, Step, Theory};
use super::text::shapes::{Sentence, Shapes};
use crate::support::error::Result;

/// How many courses of play are followed in trying a layout, and in judging by it.
const NARROW: usize = 8;
const WIDE: usize = 40;
const REHEARSALS: usize = 3;
/// Doubt goes to the student: a reading that finds fault counts for this share of what it explains.
const WITH_FAULTS: f64 = 0.9;

pub struct Trial {
    pub theory: Arc<Theory>,
    pub layout: Layout,
    pub evidence: Evidence,
    pub standing: Rc<Standing>,
    /// Whether anything that the file does not show had to be guessed.
    pub has_guessed: bool,
    /// Sentences read and steps tried.
    pub work: usize,
    meanings: Meanings,
    width: usize,
}

impl Trial {
    pub fn new(theory: &Arc<Theory>, layout: &Layout) -> Self {
        Self {
            theory: theory.clone(),
            layout: layout.clone(),
            evidence: Evidence::default(),
            standing: Rc::new(theory.start()),
            has_guessed: false,
            work: 0,
            meanings: Meanings::default(),
            width: NARROW,
        }
    }

    /// A trial that is ready to judge a file. Each reading of the opening guesses by the meanings that the one before it
    /// found, which usually helps and can mislead, so the best of them is the one that is kept.
    pub fn rehearsed(
        theory: &Arc<Theory>,
        layout: &Layout,
        opening: &[Sentence],
        shapes: &Shapes,
    ) -> Result<Self> {
        let guided_by = |meanings: &Meanings| Self {
            meanings: meanings.clone(),
            width: WIDE,
            ..Self::new(theory, layout)
        };
        let (mut meanings, mut best) = (
            Meanings::default(),
            (f64::NEG_INFINITY, Meanings::default()),
        );
        for _ in 0..REHEARSALS {
            let mut trial = guided_by(&meanings);
            trial.follow(opening, opening.len(), shapes)?;
            let findings = trial.findings(shapes);
            let bits = findings.bits
                * if findings.faults.is_empty() {
                    1.0
                } else {
                    WITH_FAULTS
                };
            if bits >= best.0 {
                best = (bits, meanings);
            }
            meanings = findings.meanings();
            if !trial.has_guessed {
                break;
            }
        }
        Ok(guided_by(&best.1))
    }

    pub fn findings(&self, shapes: &Shapes) -> Findings {
        self.evidence.findings(shapes, &self.theory, &self.standing)
    }

    /// Reads the first `count` sentences, and returns their steps. The rest only help with guesses.
    pub fn follow(
        &mut self,
        sentences: &[Sentence],
        count: usize,
        shapes: &Shapes,
    ) -> Result<Vec<Step>> {
        let (theory, layout) = (&*self.theory, &self.layout);
        let guide = self.meanings.guide(theory, layout);
        let (mut steps, tried) = Replay {
            theory,
            layout,
            guide: &guide,
            width: self.width,
        }
        .run(sentences, &self.standing)?;
        self.has_guessed |= tried > steps.len();
        self.work += count + tried;
        steps.retain(|step| step.sentence < count);
        let mut ahead = steps.iter().peekable();
        for (index, sentence) in sentences[..count].iter().enumerate() {
            let source = layout.sources.get(&sentence.shape);
            if let Some(source) = source.filter(|_| !self.standing.is_lost) {
                self.evidence.see_dice(
                    sentence,
                    &shapes.all[sentence.shape],
                    source,
                    layout.form,
                    theory,
                );
            }
            while let Some(step) = ahead.next_if(|step| step.sentence == index) {
                self.evidence
                    .see_step(step, &self.standing, &sentence.place, theory);
                self.standing = step.standing.clone();
            }
            self.evidence
                .see(sentence, shapes, source, &self.standing, theory);
        }
        Ok(steps)
    }
}
