//! A stretch of a program's output, as words and labelled numbers.

use std::collections::BTreeSet;

use crate::check::text::tokens::{Token, plain, sentences, tokens};
use crate::check::text::wording::{Claim, claim};

/// The names that players are given.
pub const NAMES: [&str; 4] = ["Ann", "Ben", "Cleo", "Dev"];
const LABEL_WORDS: usize = 4;
/// The rest of a flood of output is not read.
const MAX_LINES: usize = 400;

#[derive(Clone, Default)]
pub struct Printed {
    pub sentences: Vec<PrintedSentence>,
    pub numbers: Vec<PrintedNumber>,
}

#[derive(Clone)]
pub struct PrintedSentence {
    pub text: String,
    pub words: Vec<String>,
    pub claim: Option<Claim>,
}

#[derive(Clone)]
pub struct PrintedNumber {
    pub value: i64,
    pub slot: NumberSlot,
    pub is_money: bool,
    /// Its place among the sentences.
    pub sentence: usize,
}

/// The place of a number in what a program prints: the words around its list, and how many numbers follow it there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NumberSlot {
    pub before: Vec<String>,
    pub after: Option<String>,
    pub from_the_end: usize,
}

/// Whether a word is a player's name, such as `player 2`.
pub fn is_a_name(word: &str) -> bool {
    word.ends_with(|c: char| c.is_ascii_digit())
        || NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
}

impl Printed {
    pub fn of(text: &str) -> Self {
        let mut printed = Self::default();
        for line in text.lines().take(MAX_LINES) {
            sentences(&plain(line)).for_each(|sentence| printed.add(sentence));
        }
        printed
    }

    fn add(&mut self, text: &str) {
        let lower = text.to_lowercase();
        let tokens = tokens(&lower, &[]);
        let word = |token: &Token<'_>| match token {
            Token::Word { text, .. } => Some((*text).to_owned()),
            _ => None,
        };
        let unnamed = |word: String| {
            if is_a_name(&word) {
                "player".to_owned()
            } else {
                word
            }
        };
        let groups: Vec<&[Token<'_>]> = tokens
            .chunk_by(|a, b| word(a).is_some() == word(b).is_some())
            .collect();
        for (at, group) in groups.iter().enumerate() {
            let label = at.checked_sub(1).map_or(&[][..], |before| groups[before]);
            let label = &label[label.len().saturating_sub(LABEL_WORDS)..];
            for (place, token) in group.iter().enumerate() {
                if let Token::Cell { cell, money } = token
                    && let Some(value) = cell.number()
                {
                    let slot = NumberSlot {
                        before: label.iter().filter_map(word).map(unnamed).collect(),
                        after: groups
                            .get(at + 1)
                            .and_then(|after| word(&after[0]))
                            .map(unnamed),
                        from_the_end: group.len() - 1 - place,
                    };
                    self.numbers.push(PrintedNumber {
                        value,
                        slot,
                        is_money: *money,
                        sentence: self.sentences.len(),
                    });
                }
            }
        }
        if !tokens.is_empty() {
            self.sentences.push(PrintedSentence {
                text: text.trim().to_owned(),
                words: tokens.iter().filter_map(word).collect(),
                claim: claim(&tokens),
            });
        }
    }

    pub fn words(&self) -> BTreeSet<&str> {
        self.sentences
            .iter()
            .flat_map(|sentence| &sentence.words)
            .map(String::as_str)
            .collect()
    }

    pub fn values(&self) -> Vec<i64> {
        self.numbers.iter().map(|number| number.value).collect()
    }

    pub fn has(&self, value: i64) -> bool {
        self.numbers.iter().any(|number| number.value == value)
    }

    /// Whether each of the values is there, as many times as it is listed.
    pub fn has_all(&self, values: &[i64]) -> bool {
        without(values, &self.values()).is_empty()
    }
}

/// The values that are left when each of the others has cancelled one of them.
pub fn without(values: &[i64], others: &[i64]) -> Vec<i64> {
    let mut left = values.to_vec();
    for other in others {
        if let Some(at) = left.iter().position(|value| value == other) {
            left.remove(at);
        }
    }
    left
}
