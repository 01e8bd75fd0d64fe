//! Finds the layout under which the rules explain most of a transcript's opening, by hill climbing.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{Candidate, candidates};
use super::hypothesis::Hypothesis;
use super::layout::{DiceLayout, DiceSource, Form};

use super::meaning::POT_KEPT;
use super::replay::GameModel;

use super::text::templates::{Sentence, Templates};

use crate::support::error::Result;

/// The layout is sought in the first of these openings, and then touched up in the second. Each counts sentences with
/// numbers.
const OPENINGS: [usize; 2] = [80, 500];
/// A climb stops after this many sentences and steps, so that no file is slow.
const MAX_WORK: usize = 150_000;
/// Another game is believed only if it fits plainly, so its climb may read the sample only so many times.
const READINGS_FOR_ANOTHER_GAME: usize = 40;
pub(super) const MAX_CANDIDATES: usize = 60;

// In bits.
const A_SOURCE: f64 = 0.5;
const A_WORDING: f64 = 3.5;
/// Doubt goes to the student: a layout that finds fault must explain this much more.
const FINDING_FAULT: f64 = 2.0;
/// A number that is left unread, though it varies as dice do; and one that is called a roll, just as the dice are.
const A_STRAY: f64 = 1.0;
const A_ROLL_LEFT_OUT: f64 = 25.0;
pub(super) const A_RARER_FORM: f64 = 4.0;

pub struct Learnt {
    pub layout: DiceLayout,
    pub bits: f64,
    /// How many of the sentences it was learnt from.
    pub sentences: usize,
    /// Whether the rules explain much of them, with no fault.
    pub is_complete: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Full,
    Brief,
}

pub fn learn(
    model: &Arc<GameModel>,
    effort: Effort,
    sentences: &[Sentence],
    templates: &Templates,
) -> Result<Option<Learnt>> {
    let [short, long] = OPENINGS.map(|length| {
        let mut with_numbers = (0..sentences.len()).filter(|&at| !sentences[at].slots.is_empty());
        &sentences[..with_numbers.nth(length).unwrap_or(sentences.len())]
    });
    let climb_in = |sample| Climb {
        most_work: if effort == Effort::Full {
            MAX_WORK
        } else {
            MAX_WORK.min(READINGS_FOR_ANOTHER_GAME * <[Sentence]>::len(sample))
        },
        model,
        sample,
        templates,
        scores: FxHashMap::default(),
        work: 0,
    };
    let mut best: Option<(DiceLayout, Score)> = None;
    for &form in model.kind.forms(model.dice, &model.die) {
        if best.as_ref().is_some_and(|(_, score)| score.is_complete) {
            break;
        }
        let mut found = climb_in(short).best(form, None)?;
        if long.len() > short.len() {
            found = climb_in(long).best(form, found.map(|found| found.0))?;
        }
        let found = found
            .map(|found| climb_in(long).with_closers(found))
            .transpose()?;
        // A bust may be taken for hidden only where some dice never show one.
        let hides_busts =
            |layout: &DiceLayout| layout.sources.values().any(|source| !source.shows_busts);
        let Some((layout, mut score)) =
            found.filter(|(layout, _)| form != Form::BustHidden || hides_busts(layout))
        else {
            continue;
        };
        score.bits -= if form == Form::Faces {
            0.0
        } else {
            A_RARER_FORM.min(score.bits / 4.0)
        };
        let (layout, score) = match form {
            Form::BustHidden => climb_in(long).with_worded_busts((layout, score))?,
            _ => (layout, score),
        };
        best = best
            .filter(|best| best.1.bits >= score.bits)
            .or(Some((layout, score)));
    }
    Ok(best.map(|(layout, score)| Learnt {
        layout,
        bits: score.bits - score.word_bits,
        sentences: long.len(),
        is_complete: score.is_complete,
    }))
}

/// Whether a reading has about one good figure for every roll, which chance would not give.
pub fn explains_much(bits: f64, hypothesis: &Hypothesis) -> bool {
    bits > 4.0 * hypothesis.evidence.rolls as f64 + 20.0
}

#[derive(Clone, Copy)]
pub(super) struct Score {
    pub bits: f64,
    /// The part of those that is owed to words.
    word_bits: f64,
    /// Whether it compares results, and finds no fault.
    pub is_clean: bool,
    /// Whether it explains so much, and so cleanly, that no other form need be tried.
    is_complete: bool,

    pub has_kept_pots: bool,
}

pub(super) struct Climb<'a> {
    pub model: &'a Arc<GameModel>,
    pub sample: &'a [Sentence],
    pub templates: &'a Templates,
    scores: FxHashMap<DiceLayout, Score>,
    work: usize,
    most_work: usize,
}

impl Climb<'_> {
    fn best(
        &mut self,
        form: Form,
        so_far: Option<DiceLayout>,
    ) -> Result<Option<(DiceLayout, Score)>> {
        let mut candidates = candidates(self.sample, self.templates, self.model, form);
        candidates.truncate(MAX_CANDIDATES);
        let groups = self.groups(&candidates);
        if let Some(mut layout) = so_far {
            // More of the file may show that some of them are no dice.
            layout
                .sources
                .retain(|&template, _| candidates.iter().any(|found| found.template == template));
            let score = self.score(&layout)?;
            return self.climb(layout, score, &groups).map(Some);
        }
        let empty = DiceLayout {
            form,
            ..DiceLayout::default()
        };
        // Dice that are spread over several templates make sense only together, so a second climb starts from them all.
        let varying = candidates.iter().rev().filter(|found| !found.is_constant);
        let everything = with(&empty, &Vec::from_iter(varying.copied()));
        let mut best: Option<(DiceLayout, Score)> = None;
        for layout in [empty, everything] {
            let score = self.score(&layout)?;
            let top = self.climb(layout, score, &groups)?;
            let is_complete = top.1.is_complete;
            best = best.filter(|best| best.1.bits >= top.1.bits).or(Some(top));
            if is_complete {
                break;
            }
        }
        Ok(best.filter(|(layout, score)| !layout.sources.is_empty() && score.bits > 0.0))
    }

    /// Each candidate alone, and with those of other templates that have the same words before them.
    fn groups(&self, candidates: &[Candidate]) -> Vec<Vec<Candidate>> {
        let context = |found: &Candidate| {
            self.templates.all[found.template].context(found.source.first, found.source.last)
        };
        let mut groups = Vec::new();
        for (at, candidate) in candidates.iter().enumerate() {
            let is_alike = |other: &&Candidate| {
                context(other) == context(candidate)
                    && other.source.skip_last == candidate.source.skip_last
                    && other.source.skip_first == candidate.source.skip_first
            };
            let alike: Vec<Candidate> = candidates.iter().filter(is_alike).copied().collect();
            if alike.len() > 1 && !candidates[..at].iter().any(|other| is_alike(&other)) {
                groups.push(alike);
            }
            groups.push(vec![*candidate]);
        }
        groups
    }

    /// Drops and adds sources for as long as any one change helps.
    fn climb(
        &mut self,
        mut layout: DiceLayout,
        mut score: Score,
        groups: &[Vec<Candidate>],
    ) -> Result<(DiceLayout, Score)> {
        loop {
            let before = score.bits;
            // Each change is tried on the same layout, and the best is taken. A race is too slow to replay for that.
            let unchanged = layout.clone();
            for group in groups {
                let from = if self.model.goal().is_some() {
                    &layout
                } else {
                    &unchanged
                };
                let mut changed = with(from, group);
                if changed == *from {
                    changed.sources.retain(|template, _| {
                        group.iter().all(|found| found.template != *template)
                    });
                }
                let tried = self.score(&changed)?;
                if tried.bits > score.bits {
                    (layout, score) = (changed, tried);
                }
            }
            if score.bits <= before {
                return Ok((layout, score));
            }
        }
    }

    /// How many sentences bring in new dice with the same words as the layout's do, and are not in it.
    fn rolls_left_out(&self, layout: &DiceLayout) -> usize {
        let mut adopted = layout.clone();
        adopted.adopt(self.templates, 0);
        let (mut last, mut count) = (Vec::new(), 0);
        // Dice that settle who starts are no part of the game.
        let is_before_play =
            |sentence: &&Sentence| !layout.sources.contains_key(&sentence.template);
        for sentence in self.sample.iter().skip_while(is_before_play) {
            let (template, id) = (&self.templates.all[sentence.template], &sentence.template);
            if let Some(source) = layout.sources.get(id) {
                last = source.dice(sentence);
            } else if let Some(source) = adopted.sources.get(id) {
                let is_called = self.model.dice == 1 && template.calls_dice(source.first);
                count += usize::from(is_called && source.dice(sentence) != last);
            }
        }
        count
    }

    pub fn score(&mut self, layout: &DiceLayout) -> Result<Score> {
        if let Some(&score) = self.scores.get(layout) {
            return Ok(score);
        }
        let is_in_form = |source: &DiceSource| source.is_total == (layout.form == Form::Totals);
        if self.work > self.most_work || !layout.sources.values().any(is_in_form) {
            return Ok(Score {
                bits: f64::NEG_INFINITY,
                word_bits: 0.0,
                is_clean: false,
                is_complete: false,

                has_kept_pots: false,
            });
        }
        let mut hypothesis = Hypothesis::new(self.model, layout);
        hypothesis.follow(self.sample, self.sample.len(), self.templates)?;
        let findings = hypothesis.findings(self.templates);
        self.work += hypothesis.work;
        let wordings = layout
            .sources
            .iter()
            .filter(|(_, source)| layout.form == Form::Totals || !source.is_total)
            .map(|(&template, source)| {
                self.templates.all[template].context(source.first, source.last)
            });
        let costs = A_SOURCE * layout.sources.len() as f64
            + A_WORDING * wordings.collect::<FxHashSet<_>>().len().saturating_sub(1) as f64;
        let costs = costs
            + if hypothesis.evidence.rolls == 0 {
                A_RARER_FORM
            } else {
                0.0
            };
        let word_bits = hypothesis.evidence.dice.word_bits;
        let left_out = A_STRAY * hypothesis.evidence.strays(&findings, self.model) as f64
            + A_ROLL_LEFT_OUT * self.rolls_left_out(layout) as f64;
        let bits = findings.bits + word_bits
            - costs
            - left_out
            - if findings.faults.is_empty() {
                0.0
            } else {
                FINDING_FAULT.min(findings.bits.abs() / 4.0)
            };
        let is_clean =
            findings.faults.is_empty() && findings.tests_a_result() && !hypothesis.has_guessed;
        let score = Score {
            bits,

            has_kept_pots: (findings.faults.iter())
                .any(|fault| fault.cause.as_deref() == Some(POT_KEPT)),
            word_bits,
            is_clean,
            is_complete: is_clean && explains_much(bits - word_bits, &hypothesis),
        };
        self.scores.insert(layout.clone(), score);
        Ok(score)
    }
}

pub(super) fn with(layout: &DiceLayout, more: &[Candidate]) -> DiceLayout {
    let mut layout = layout.clone();
    layout
        .sources
        .extend(more.iter().map(|found| (found.template, found.source)));
    layout
}
