//! The text of an expression, taken a word at a time.

use std::sync::Arc;

use crate::notation::tree::{Comparison, Condition};
use crate::support::error::{Error, LineAndColumn, Place, Result};

/// Signs that a word processor or a web page puts in place of the typed ones.
const SIGNS: [(char, &str); 6] = [
    ('≥', ">="),
    ('≤', "<="),
    ('×', "*"),
    ('÷', "/"),
    ('−', "-"),
    ('–', "-"),
];

pub struct Cursor {
    text: Arc<str>,
    /// In lower case and without spaces, each with its column in the text.
    letters: Vec<(char, usize)>,
    next: usize,
}

impl Cursor {
    pub fn new(text: &str) -> Self {
        let mut letters = Vec::new();
        for (letter, column) in text
            .chars()
            .zip(1..)
            .filter(|(letter, _)| !letter.is_whitespace())
        {
            match SIGNS.iter().find(|(sign, _)| *sign == letter) {
                Some((_, typed)) => letters.extend(typed.chars().map(|typed| (typed, column))),
                None => letters.push((letter.to_ascii_lowercase(), column)),
            }
        }
        Self {
            text: text.replace(char::is_whitespace, " ").into(),
            letters,
            next: 0,
        }
    }

    pub fn peek(&self) -> Option<char> {
        self.letters.get(self.next).map(|&(letter, _)| letter)
    }

    pub fn column(&self) -> usize {
        self.letters
            .get(self.next)
            .map_or(self.text.chars().count() + 1, |&(_, column)| column)
    }

    pub fn sees(&self, word: &str) -> bool {
        let ahead = self.letters[self.next..].iter().map(|&(letter, _)| letter);
        ahead.take(word.len()).eq(word.chars())
    }

    pub fn sees_a_digit(&self) -> bool {
        self.peek().is_some_and(|letter| letter.is_ascii_digit())
    }

    pub fn is_after_a_space(&self) -> bool {
        let before = self.next.checked_sub(1).map(|last| self.letters[last].1);
        before.is_some_and(|column| column + 1 < self.column())
    }

    /// What has been read since this column, in lower case and without spaces.
    pub fn since(&self, column: usize) -> String {
        let read = self.letters[..self.next].iter();
        read.filter(|letter| letter.1 >= column)
            .map(|letter| letter.0)
            .collect()
    }

    pub fn takes(&mut self, word: &str) -> bool {
        let is_there = self.sees(word);
        self.next += if is_there { word.len() } else { 0 };
        is_there
    }

    pub fn mistake(&self, message: impl Into<String>) -> Error {
        self.placed(Error::input(message), self.column())
    }

    pub fn placed(&self, error: Error, column: usize) -> Error {
        let at = Some(LineAndColumn { line: 1, column });
        error.at(Some(Place {
            file: "dice".into(),
            text: self.text.clone(),
            at,
        }))
    }

    /// A space ends a number, so that `d6 1` is not taken for `d61`.
    pub fn number(&mut self) -> Result<Option<i64>> {
        let (start, mut digits) = (self.column(), String::new());
        while self.sees_a_digit() && self.column() == start + digits.len() {
            digits.extend(self.peek());
            self.next += 1;
        }
        if digits.is_empty() {
            return Ok(None);
        }
        let too_large = |_| self.placed(Error::input("this number does not fit in 64 bits"), start);
        digits.parse().map(Some).map_err(too_large)
    }

    pub fn signed_number(&mut self) -> Result<Option<i64>> {
        let sign = if self.takes("-") { -1 } else { 1 };
        Ok(self.number()?.map(|number| sign * number))
    }

    pub fn comparison(&mut self) -> Result<Option<Comparison>> {
        let spellings = [
            (">=", Comparison::AtLeast),
            ("<=", Comparison::AtMost),
            ("==", Comparison::Equal),
            ("=", Comparison::Equal),
        ];
        if self.sees("=>") || self.sees("=<") {
            return Err(self
                .mistake("this comparison is back to front")
                .with_help("write `>=` or `<=`"));
        }
        match spellings
            .into_iter()
            .find(|(spelling, _)| self.takes(spelling))
        {
            None if self.sees(">") || self.sees("<") => Err(self.bare_comparison()),
            found => Ok(found.map(|(_, comparison)| comparison)),
        }
    }

    fn bare_comparison(&mut self) -> Error {
        let (sign, step, side) = if self.sees(">") {
            ('>', 1, "more")
        } else {
            ('<', -1, "less")
        };
        let error = self.mistake(format!(
            "a bare `{sign}` includes the number in some rollers, and not in others"
        ));
        self.next += 1;
        let number = i128::from(self.signed_number().ok().flatten().unwrap_or(4));
        error.with_help(format!(
            "write `{sign}={number}` for {number} or {side}, or `{sign}={}` for {side} than {number}",
            number + step
        ))
    }

    /// `>=5`, `=1`, or just `1`.
    pub fn condition(&mut self) -> Result<Option<Condition>> {
        let Some(comparison) = self.comparison()? else {
            return Ok(self.number()?.map(|number| Condition {
                comparison: Comparison::Equal,
                number,
            }));
        };
        let missing = self.mistake("each die is compared with a number, and there is none here");
        let help = "to compare the total, put the dice in brackets, as in `(2d6)>=d12`";
        let number = self
            .signed_number()?
            .ok_or_else(|| missing.with_help(help))?;
        Ok(Some(Condition { comparison, number }))
    }
}
