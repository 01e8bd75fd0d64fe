//! One reading of a file: a model of the rules, a layout, and the evidence for them so far.

use std::rc::Rc;
use std::sync::Arc;

use super::evidence::{Evidence, Interpretation, Meanings};
use super::layout::DiceLayout;
use super::replay::{BeamSearch, GameModel, ReplayState, ReplayStep};
use super::text::templates::{Sentence, Templates};
use crate::support::error::Result;

/// How many courses of play are followed in trying a layout, and in judging by it.
const NARROW: usize = 8;
const WIDE: usize = 40;
const REHEARSALS: usize = 3;
/// Doubt goes to the student: a reading that finds fault counts for this share of what it explains.
const WITH_FAULTS: f64 = 0.9;

pub struct Hypothesis {
    pub model: Arc<GameModel>,
    pub layout: DiceLayout,
    pub evidence: Evidence,
    pub standing: Rc<ReplayState>,
    /// Whether anything that the file does not show had to be guessed.
    pub has_guessed: bool,
    /// Sentences read and steps tried.
    pub work: usize,
    meanings: Meanings,
    width: usize,
}

impl Hypothesis {
    pub fn new(model: &Arc<GameModel>, layout: &DiceLayout) -> Self {
        Self {
            model: model.clone(),
            layout: layout.clone(),
            evidence: Evidence::default(),
            standing: Rc::new(model.start()),
            has_guessed: false,
            work: 0,
            meanings: Meanings::default(),
            width: NARROW,
        }
    }

    /// A hypothesis that is ready to judge a file. Each reading of the opening guesses by the meanings that the one before it
    /// found, which usually helps and can mislead, so the best of them is the one that is kept.
    pub fn rehearsed(
        model: &Arc<GameModel>,
        layout: &DiceLayout,
        opening: &[Sentence],
        templates: &Templates,
    ) -> Result<Self> {
        let guided_by = |meanings: &Meanings| Self {
            meanings: meanings.clone(),
            width: WIDE,
            ..Self::new(model, layout)
        };
        let (mut meanings, mut best) = (
            Meanings::default(),
            (f64::NEG_INFINITY, Meanings::default()),
        );
        for _ in 0..REHEARSALS {
            let mut hypothesis = guided_by(&meanings);
            hypothesis.follow(opening, opening.len(), templates)?;
            let findings = hypothesis.findings(templates);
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
            if !hypothesis.has_guessed {
                break;
            }
        }
        Ok(guided_by(&best.1))
    }

    pub fn findings(&self, templates: &Templates) -> Interpretation {
        self.evidence
            .findings(templates, &self.model, &self.standing)
    }

    /// Reads the first `count` sentences, and returns their steps. The rest only help with guesses.
    pub fn follow(
        &mut self,
        sentences: &[Sentence],
        count: usize,
        templates: &Templates,
    ) -> Result<Vec<ReplayStep>> {
        let (model, layout) = (&*self.model, &self.layout);
        let guide = self.meanings.guide(model, layout);
        let (mut steps, tried) = BeamSearch {
            model,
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
            let source = layout.sources.get(&sentence.template);
            if let Some(source) = source
                && !self.standing.is_lost
            {
                self.evidence.dice.see(
                    sentence,
                    &templates.all[sentence.template],
                    source,
                    layout.form,
                    model,
                );
            }
            while let Some(step) = ahead.next_if(|step| step.sentence == index) {
                self.evidence
                    .see_step(step, &self.standing, &sentence.place, model);
                self.standing = step.standing.clone();
            }
            self.evidence
                .see(sentence, templates, source, &self.standing, model);
        }
        Ok(steps)
    }
}
