//! A rule file's text, and places in it.

use std::sync::Arc;

use crate::support::error::{LineAndColumn, Place};

pub const SEALED: &str =
    "a rule file cannot read or write files, import, print, sleep or see the clock; `say` narrates";

/// A rule file's name and text.
#[derive(Clone)]
pub struct RuleFile {
    pub name: Arc<str>,
    pub text: Arc<str>,
}

impl RuleFile {
    pub fn place(&self, at: Option<LineAndColumn>) -> Option<Place> {
        Some(Place {
            file: self.name.clone(),
            text: self.text.clone(),
            at,
        })
    }

    /// The place of the first of these patterns to match outside a comment, or else the file alone.
    pub fn place_of(&self, patterns: &[String]) -> Option<Place> {
        self.place(patterns.iter().find_map(|pattern| {
            let pattern = regex::Regex::new(pattern).ok()?;
            self.text.lines().enumerate().find_map(|(number, line)| {
                let found = pattern.find(line.split("//").next()?)?;
                Some(LineAndColumn {
                    line: number + 1,
                    column: line[..found.start()].chars().count() + 1,
                })
            })
        }))
    }

    pub fn place_of_function(&self, name: &str) -> Option<Place> {
        self.place_of(&[format!(r"\bfn\s+{name}\b")])
    }
}
