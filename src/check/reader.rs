//! Reads one file a stretch at a time: the first to learn its layout, and then all of them against the rules.

use std::sync::Arc;

use super::audit::{Alternative, Audit};
use super::coverage::Untested;
use super::dice_tests::DiceTests;
use super::explain::Notes;
use super::hypothesis::Hypothesis;
use super::layout::{DiceLayout, DiceSource};
use super::learn::{Effort, Learnt, explains_much, learn};

use super::replay::GameModel;
use super::scanner::Scanner;
use super::series::SeriesProgress;
use super::text::templates::{DICE_PATTERN, Sentence, TemplateId};
use crate::support::error::Result;

/// In sentences. The end of each stretch is read again with the next, since it may settle a guess.
const STRETCH: usize = 4000;
const OVERLAP: usize = 100;
/// A layout is sought in no more than this many stretches.
const MAX_SEARCHES: usize = 3;
/// By how many bits other rules must explain a file better, to be believed.
pub const BETTER_RULES: f64 = 6.0;

/// An unlike game that explains this many times as much is believed, though it finds faults of its own.
const FAR_BETTER: f64 = 1.5;

pub struct Reader<'a> {
    pub audit: &'a Audit,
    pub scanner: Scanner,
    /// Under the rules asked for, once dice have been found.
    pub hypothesis: Option<Hypothesis>,
    /// Under other rules, in the same layout.
    pub alternatives: Vec<(&'a Alternative, Hypothesis)>,
    /// Under another game, or another number of dice, in a layout of its own.
    pub other_game: Option<OtherGame>,
    pub dice: DiceTests,
    pub untested: Untested,
    pub series: SeriesProgress,
    pub notes: Notes,
    pub last_line_of_play: u64,
    searches: usize,
    templates_known: TemplateId,
}

pub struct OtherGame {
    pub model: Arc<GameModel>,
    /// The line that first shows how many dice it has, and the text of that.
    pub line: u64,
    pub quote: String,
}

impl OtherGame {
    fn new(model: Arc<GameModel>, layout: &DiceLayout, sentences: &[Sentence]) -> Self {
        let first = sentences
            .iter()
            .position(|sentence| layout.sources.contains_key(&sentence.template))
            .unwrap_or(0);
        let has_heading = first > 0
            && sentences[first - 1]
                .slots
                .iter()
                .any(|slot| slot.len() == model.dice);
        let place = &sentences[first - usize::from(has_heading)].place;
        Self {
            model,
            line: place.line,
            quote: place.text.to_string(),
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(audit: &'a Audit) -> Self {
        Self {
            audit,
            scanner: Scanner::default(),
            hypothesis: None,
            alternatives: Vec::new(),
            other_game: None,
            dice: DiceTests::new(&audit.options),
            untested: Untested::new(&audit.asked),
            series: SeriesProgress::default(),
            notes: Notes::default(),
            last_line_of_play: 0,

            searches: 0,
            templates_known: 0,
        }
    }

    pub fn read(&mut self, line: &str) -> Result<()> {
        self.scanner.scan(line, self.audit);
        match self.scanner.sentences.len() {
            count @ STRETCH.. => self.follow(count - OVERLAP),
            _ => Ok(()),
        }
    }

    pub fn finish(&mut self) -> Result<()> {
        self.scanner.finish(self.audit);
        self.follow(self.scanner.sentences.len())?;
        self.scanner
            .histograms
            .iter()
            .for_each(|rows| self.dice.see_histogram(rows));
        Ok(())
    }

    /// Follows the first `count` of the sentences that are waiting.
    fn follow(&mut self, count: usize) -> Result<()> {
        let is_opening = self.hypothesis.is_none();
        if is_opening && (self.searches < MAX_SEARCHES || self.audit.options.dice_pattern.is_some())
        {
            self.searches += 1;
            self.open()?;
        }
        if let Some(mut hypothesis) = self.hypothesis.take() {
            if self.audit.options.dice_pattern.is_none() {
                hypothesis
                    .layout
                    .adopt(&self.scanner.templates, self.templates_known);
                self.templates_known = self.scanner.templates.all.len();
            }
            self.follow_asked(&mut hypothesis, count)?;
            self.follow_alternatives(&hypothesis, count, is_opening)?;
            self.hypothesis = Some(hypothesis);
        }
        self.scanner.sentences.drain(..count);
        Ok(())
    }

    fn open(&mut self) -> Result<()> {
        let (asked, sentences, templates) = (
            &self.audit.asked,
            &self.scanner.sentences,
            &self.scanner.templates,
        );
        let (layout, learnt_from) = if self.audit.options.dice_pattern.is_some() {
            (
                DiceLayout {
                    sources: [(DICE_PATTERN, DiceSource::PATTERN)].into(),
                    ..DiceLayout::default()
                },
                sentences.len(),
            )
        } else {
            let mut learnt = learn(asked, Effort::Full, sentences, templates)?;
            match self.better_game(learnt.as_ref())? {
                Some((model, better)) if model.dice == asked.dice => learnt = Some(better),
                Some((model, better)) => {
                    self.other_game = Some(OtherGame::new(model, &better.layout, sentences))
                }
                None => {}
            }
            let Some(learnt) = learnt else { return Ok(()) };
            (learnt.layout, learnt.sentences)
        };
        self.templates_known = sentences[..learnt_from]
            .iter()
            .map(|sentence| sentence.template + 1)
            .max()
            .unwrap_or(0);
        let hypothesis = Hypothesis::rehearsed(asked, &layout, sentences, templates)?;
        self.alternatives = self
            .alternatives_with_the_same_dice()
            .map(|alternative| (alternative, Hypothesis::new(&alternative.model, &layout)))
            .collect();
        self.hypothesis = Some(hypothesis);
        Ok(())
    }

    /// A race is like no other game.
    fn alternatives_with_the_same_dice(&self) -> impl Iterator<Item = &'a Alternative> + use<'a> {
        let Audit {
            asked,
            alternatives,
            ..
        } = self.audit;
        alternatives
            .iter()
            .filter(|alternative| alternative.model.dice == asked.dice && asked.goal().is_none())
    }

    /// If the rules asked for explain little, looks for a game that explains much more.
    fn better_game(&self, own: Option<&Learnt>) -> Result<Option<(Arc<GameModel>, Learnt)>> {
        let (asked, sentences, templates) = (
            &self.audit.asked,
            &self.scanner.sentences,
            &self.scanner.templates,
        );
        if let Some(Learnt {
            layout,
            bits,
            sentences: count,
            ..
        }) = own
        {
            let mut hypothesis = Hypothesis::new(asked, layout);
            hypothesis.follow(sentences, *count, templates)?;
            let findings = hypothesis.findings(templates);
            if findings.tests_a_result()
                && (findings.faults.is_empty()
                    || !asked.kind.dice_stick() && explains_much(*bits, &hypothesis))
            {
                return Ok(None);
            }
            // Other rules that fit this very layout need no search for one of their own.
            for alternative in self.alternatives_with_the_same_dice() {
                let mut hypothesis = Hypothesis::new(&alternative.model, layout);
                hypothesis.follow(sentences, *count, templates)?;
                let findings = hypothesis.findings(templates);
                if findings.faults.is_empty() && explains_much(findings.bits, &hypothesis) {
                    return Ok(None);
                }
            }
        }
        if asked.goal().is_some() {
            return Ok(None);
        }
        // A mistake in sticking changes how many dice there are.
        let others = self
            .audit
            .alternatives
            .iter()
            .filter(|alternative| alternative.mistake.is_none() || asked.kind.dice_stick());
        let mut models: Vec<Arc<GameModel>> = others
            .map(|alternative| alternative.model.clone())
            .collect();
        if asked.kind.dice_stick() {
            let longest = sentences
                .iter()
                .flat_map(|sentence| &sentence.slots)
                .map(Vec::len)
                .max()
                .unwrap_or(0);
            for dice in
                (longest.saturating_sub(1).max(2)..=longest).filter(|&dice| dice != asked.dice)
            {
                if let Ok(game) = asked.game.with_options([("dice", dice.to_string())]) {
                    models.push(Arc::new(GameModel::new(&game)?));
                }
            }
        }
        let (mut best, mut bar) = (
            None,
            own.map_or(BETTER_RULES, |own| 1.1 * own.bits) + 2.0 * BETTER_RULES,
        );
        for model in models {
            // A program with a bad bug can fit its own rules worse than it fits an unlike game by chance.
            let is_unlike = own.is_some() && model.kind.is_for_money() != asked.kind.is_for_money();
            let is_better = |learnt: &Learnt| {
                learnt.bits > bar
                    && (learnt.is_complete || !is_unlike || learnt.bits > FAR_BETTER * bar)
            };
            let Some(learnt) =
                learn(&model, Effort::Brief, sentences, templates)?.filter(is_better)
            else {
                continue;
            };
            bar = learnt.bits;
            best = Some((model, learnt));
        }
        Ok(best)
    }

    fn follow_asked(&mut self, hypothesis: &mut Hypothesis, count: usize) -> Result<()> {
        let Scanner {
            sentences,
            histograms,
            templates,
            ..
        } = &mut self.scanner;
        let steps = hypothesis.follow(sentences, count, templates)?;
        let mut rest = &steps[..];
        for (index, sentence) in sentences[..count].iter().enumerate() {
            // A histogram goes on from the dice before it, so it is taken in its place.
            while histograms
                .first()
                .is_some_and(|rows| rows[0].line <= sentence.place.line)
            {
                self.dice.see_histogram(&histograms.remove(0));
            }
            let own;
            (own, rest) = rest.split_at(
                rest.iter()
                    .take_while(|step| step.sentence == index)
                    .count(),
            );
            for step in own {
                self.dice
                    .see(step, sentence, hypothesis.layout.form_of(sentence.template));
                if step.has_rolled {
                    self.untested.see(&(&*step.standing).into());
                    if let Some(ending) = step.standing.roll.ending {
                        let total = step
                            .standing
                            .totals
                            .won
                            .saturating_sub(step.standing.totals.lost);
                        self.series.see_end(
                            ending,
                            total,
                            sentence.place.line,
                            &self.audit.options.until,
                        );
                    }
                }
            }
            if !own.is_empty() || !sentence.slots.is_empty() {
                self.last_line_of_play = sentence.place.line;
            }
            if self.audit.options.explain {
                self.notes.add(sentence, own, &hypothesis.layout);
            }
        }
        Ok(())
    }

    /// Past the opening, a long file keeps only the alternatives that still have something to tell.
    fn follow_alternatives(
        &mut self,
        asked: &Hypothesis,
        count: usize,
        is_opening: bool,
    ) -> Result<()> {
        let Scanner {
            sentences,
            templates,
            ..
        } = &self.scanner;
        for (_, hypothesis) in &mut self.alternatives {
            hypothesis.layout.clone_from(&asked.layout);
            hypothesis.follow(sentences, count, templates)?;
        }
        if is_opening && count < sentences.len() {
            let bits = asked.findings(templates).bits;
            self.alternatives.retain(|(alternative, hypothesis)| {
                let findings = hypothesis.findings(templates);
                let lead = if alternative.mistake.is_some() {
                    BETTER_RULES
                } else {
                    -BETTER_RULES
                };
                findings.faults.is_empty() && findings.bits > bits + lead
            });
        }
        Ok(())
    }
}
