//! The user's regular expressions, which say outright where the dice or the score are.

use regex::{Regex, RegexBuilder};

use super::tokens::{ListItem, Token, tokens};
use crate::support::error::{Error, Result};
use crate::support::safe_text::excerpt;

#[derive(Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(flag: &str, pattern: &str) -> Result<Self> {
        let built = RegexBuilder::new(pattern)
            .case_insensitive(true)
            .size_limit(1 << 20)
            .build();
        built.map(Self).map_err(|cause| {
            let cause = cause.to_string();
            let why = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::input(format!("{flag} `{}` is a bad pattern: {why}", excerpt(pattern)))
                .with_help(r"a pattern is a regular expression with the figures in groups, such as 'rolled (\d+)'")
        })
    }

    /// For each match, the text of its outermost groups, or all of it if the pattern has none.
    fn captured<'a>(&'a self, line: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
        self.0.captures_iter(line).map(|groups| {
            let mut end = 0;
            let groups = groups.iter().skip(usize::from(groups.len() > 1)).flatten();
            let outermost = groups.filter(|group| {
                group.start() >= end && {
                    end = group.end();
                    true
                }
            });
            outermost.map(|group| group.as_str()).collect()
        })
    }

    /// Every face that the pattern captures in a line.
    pub fn faces(&self, line: &str, words: &[(String, i64)]) -> Vec<ListItem> {
        self.captured(line)
            .flatten()
            .flat_map(|text| numbers(text, words))
            .collect()
    }

    /// The score in each match. It is unclear if the match has no number.
    pub fn scores(&self, line: &str) -> Vec<ListItem> {
        let score = |groups: Vec<&str>| numbers(&groups.concat(), &[]).first().copied();
        self.captured(line)
            .map(|groups| score(groups).unwrap_or(ListItem::Unclear))
            .collect()
    }
}

fn numbers(text: &str, words: &[(String, i64)]) -> Vec<ListItem> {
    let number = |token| match token {
        Token::Cell {
            cell: cell @ ListItem::Number(_),
            ..
        } => Some(cell),
        _ => None,
    };
    tokens(text, words).into_iter().filter_map(number).collect()
}
