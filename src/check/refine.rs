//! Once the dice are found, lines without any may say where games and turns end.

use std::collections::BTreeMap;

use super::candidates::Candidate;
use super::layout::{DiceLayout, DiceSource, Form};
use super::learn::{A_RARER_FORM, Climb, MAX_CANDIDATES, Score, with};

use super::text::templates::{Sentence, TemplateId};
use crate::support::error::Result;

impl Climb<'_> {
    /// One wrong result puts every later game out of step, unless each game is taken to end where the program says.
    pub fn with_closers(
        &mut self,
        (layout, score): (DiceLayout, Score),
    ) -> Result<(DiceLayout, Score)> {
        if !self.model.kind.allows_a_bank() {
            return Ok((layout, score));
        }
        let tells_of_a_result = |&template: &TemplateId| {
            let claim = self.templates.all[template].claim;
            claim.is_some_and(|claim| !claim.may_remind && !claim.names_a_dollar)
        };
        let seen = self.sample.iter().map(|sentence| sentence.template);
        let closed = DiceLayout {
            closers: seen.filter(tells_of_a_result).collect(),
            ..layout.clone()
        };
        let tried = self.score(&closed)?;
        let margin = if score.is_clean { A_RARER_FORM } else { 0.0 };
        let is_better = tried.bits > score.bits + margin && !tried.is_clean;
        Ok(if is_better {
            (closed, tried)
        } else {
            (layout, score)
        })
    }

    /// Where no die shows a bust, a line of words may stand for it, or one for each player. Busts need then not be guessed.
    pub fn with_worded_busts(
        &mut self,
        hidden: (DiceLayout, Score),
    ) -> Result<(DiceLayout, Score)> {
        let shows_busts = hidden.0.sources.values().any(|source| source.shows_busts);
        if shows_busts {
            return Ok(hidden);
        }
        let mut counts: BTreeMap<TemplateId, usize> = BTreeMap::new();
        let is_told = |sentence: &&Sentence| sentence.slots.is_empty() && sentence.answer.is_none();
        for sentence in self.sample.iter().filter(is_told) {
            *counts.entry(sentence.template).or_default() += 1;
        }
        let has_dice = |sentence: &&Sentence| hidden.0.sources.contains_key(&sentence.template);
        let rolls = self.sample.iter().filter(has_dice).count();
        let source = DiceSource {
            worded_face: self.model.bust_face(),
            ..DiceSource::PATTERN
        };
        let groups: Vec<Vec<Candidate>> = (counts.into_iter())
            .filter(|&(_, busts)| busts > 1 && 2 * busts < rolls)
            .map(|(template, dice)| {
                vec![Candidate {
                    template,
                    source,
                    dice,
                    is_constant: true,
                }]
            })
            .collect();
        let shown = DiceLayout {
            form: Form::Faces,
            ..hidden.0.clone()
        };
        let (mut layout, mut score) = (shown.clone(), self.score(&shown)?);
        for _player in 0..2 {
            let so_far = layout.clone();
            for group in groups.iter().take(MAX_CANDIDATES) {
                let changed = with(&so_far, group);
                let tried = self.score(&changed)?;
                // A hold looks just like a bust whose pot is kept.
                if tried.bits > score.bits && !tried.has_kept_pots {
                    (layout, score) = (changed, tried);
                }
            }
        }
        Ok(if score.bits > hidden.1.bits {
            (layout, score)
        } else {
            hidden
        })
    }
}
