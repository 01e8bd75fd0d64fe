//! From the lines of a file to sentences, histograms, and the places where a program was run again.

use std::rc::Rc;

use super::audit::Audit;
use super::histogram::{HistogramFinder, HistogramRow};

use super::text::SourceListing;
use super::text::pictures::Picture;
use super::text::templates::{
    DICE_PATTERN, DRAWN_DICE, Line, SCORE_PATTERN, Sentence, TemplateId, Templates,
};
use super::text::tokens::{self, ListItem, Token};
use super::text::wording::{self, TypedAnswer};
use crate::support::safe_text::excerpt;
use crate::support::words::joined;

/// Of seeds, and of histograms that wait to be judged.
const MAX_KEPT: usize = 1000;

#[derive(Default)]
pub struct Scanner {
    pub templates: Templates,
    /// What has been scanned and not yet followed.
    pub sentences: Vec<Sentence>,
    pub histograms: Vec<Vec<HistogramRow>>,
    pub seeds: Vec<i64>,
    pub has_score_match: bool,
    /// The first line where the pattern for the score matched, but caught no number.
    pub garbled: Option<Line>,
    line: u64,
    /// In lower case. It may be the prompt that the next line answers.
    last_line: String,
    listing: SourceListing,
    histogram: HistogramFinder,
    picture: Picture,
    /// Whether the program has quit, or shown its histogram, in the last few sentences.
    sentences_since_end: Option<usize>,
    starts_a_run: bool,
    is_rerun: bool,
}

/// How far apart the end of one run and the seed of the next can be.
const BETWEEN_RUNS: usize = 25;

impl Scanner {
    pub fn scan(&mut self, line: &str, audit: &Audit) {
        self.line += 1;
        let line = tokens::plain(line);
        let line = line.trim();
        if self.picture.takes(self.line, line) {
            return;
        }
        self.add_picture();
        if line.is_empty() || self.listing.holds(line) {
            return;
        }
        let place = Line {
            line: self.line,
            text: Rc::from(excerpt(line)),
        };
        let (lower, options) = (line.to_lowercase(), &audit.options);
        let faces = options
            .dice_pattern
            .as_ref()
            .map_or_else(Vec::new, |pattern| pattern.faces(line, &audit.face_words));
        if !faces.is_empty() {
            self.add(&place, DICE_PATTERN, vec![faces], None);
        }
        let line_before = std::mem::replace(&mut self.last_line, lower.clone());
        let is_a_letter = lower.trim_start_matches(['>', ' ']).len() == 1;
        let prompt = if is_a_letter { &line_before } else { &lower };
        let mut all_tokens = Vec::new();
        for text in tokens::sentences(&lower) {
            let tokens = tokens::tokens(text, &audit.face_words);
            if !tokens.is_empty() && !self.states_a_seed(&tokens) {
                let (template, slots) = self.templates.sort(&tokens, text.ends_with(['?', '？']));
                if !self.restates_a_bust(&place, template, &slots, audit) {
                    self.add(&place, template, slots, wording::answer(text, prompt));
                }
                all_tokens.extend(tokens);
            }
        }
        if audit.asked.kind.is_for_money() {
            let rows = self.histogram.read(self.line, &all_tokens);
            self.add_histogram(rows, audit);
        }
        for score in options
            .score_pattern
            .iter()
            .flat_map(|pattern| pattern.scores(line))
        {
            self.has_score_match = true;
            self.garbled = self
                .garbled
                .take()
                .or((score == ListItem::Unclear).then(|| place.clone()));
            self.add(&place, SCORE_PATTERN, vec![vec![score]], None);
        }
    }

    /// `You rolled a 1`, and then on the next line `You rolled a 1! Your turn is over`, tell of one roll.
    fn restates_a_bust(
        &self,
        place: &Line,
        template: TemplateId,
        slots: &[Vec<ListItem>],
        audit: &Audit,
    ) -> bool {
        let with_numbers = |sentence: &&Sentence| !sentence.slots.is_empty();
        let is_the_same = |last: &Sentence| {
            last.template == template
                && last.slots == slots
                && last.place.line + 2 >= place.line
                && last.place.text.len() < place.text.len()
        };
        audit
            .asked
            .bust_face()
            .is_some_and(|face| slots == [[ListItem::Number(face)]])
            && self
                .sentences
                .iter()
                .rev()
                .take(3)
                .find(with_numbers)
                .is_some_and(is_the_same)
    }

    fn add_picture(&mut self) {
        if let Some(drawn) = self.picture.finish() {
            let text = Rc::from(format!("(a picture of {})", joined(&drawn.faces, " ")));
            let faces = drawn.faces.into_iter().map(ListItem::Number).collect();
            self.add(
                &Line {
                    line: drawn.line,
                    text,
                },
                DRAWN_DICE,
                vec![faces],
                None,
            );
        }
    }

    pub fn finish(&mut self, audit: &Audit) {
        self.add_picture();
        let rows = self.histogram.finish();
        self.add_histogram(rows, audit);
    }

    /// A histogram's faces are no rolls. Only the assignment says what it must add up to.
    fn add_histogram(&mut self, rows: Option<Vec<HistogramRow>>, audit: &Audit) {
        let Some(rows) = rows else { return };
        self.sentences
            .retain(|sentence| rows.iter().all(|row| row.line != sentence.place.line));
        if audit.asked.kind.has_histogram() && self.histograms.len() < MAX_KEPT {
            self.histograms.push(rows);
        }
    }

    fn add(
        &mut self,
        place: &Line,
        template: TemplateId,
        slots: Vec<Vec<ListItem>>,
        answer: Option<TypedAnswer>,
    ) {
        let is_large = |cell: &ListItem| {
            cell.number()
                .is_some_and(|count| (5000..=50_000).contains(&count))
        };
        let may_end = matches!(answer, Some(TypedAnswer::Quit | TypedAnswer::No))
            || slots.iter().flatten().any(is_large);
        self.sentences_since_end = if may_end {
            Some(0)
        } else {
            self.sentences_since_end.map(|count| count + 1)
        };
        let starts_a_run = std::mem::take(&mut self.starts_a_run);
        self.sentences.push(Sentence {
            place: place.clone(),
            template,
            slots,
            answer,
            starts_a_run,
            is_rerun: self.is_rerun,
        });
    }

    /// A seed that is stated soon after the end of a run starts another.
    fn states_a_seed(&mut self, tokens: &[Token<'_>]) -> bool {
        let is_seed = |token: &Token<'_>| matches!(token, Token::Word { text: "seed", .. });
        let Some(at) = tokens.iter().position(is_seed) else {
            return false;
        };
        let seed = tokens[at..].iter().rev().find_map(|token| match token {
            Token::Cell { cell, .. } => cell.number(),
            _ => None,
        });
        let Some(seed) = seed else { return false };
        let is_new_run = self
            .sentences_since_end
            .take()
            .is_some_and(|count| count < BETWEEN_RUNS);
        self.starts_a_run |= is_new_run;
        self.is_rerun |= is_new_run && seed >= 0 && self.seeds.contains(&seed);
        if self.seeds.len() < MAX_KEPT {
            self.seeds.push(seed);
        }
        // With other numbers it may have been run together with the first roll.
        tokens
            .iter()
            .filter(|token| matches!(token, Token::Cell { .. }))
            .count()
            == 1
    }
}
