//! Syntax errors, in words for somebody who is writing a game.

use regex::Regex;
use rhai::{ParseError, Position};

use super::tree::At;
use crate::script::file::{RuleFile, SEALED};
use crate::support::error::{Error, LineAndColumn};
use crate::support::safe_text::excerpt;

pub const FORBIDDEN_KEYWORDS: [&str; 5] = ["eval", "import", "print", "debug", "curry"];

/// Habits from other languages: a pattern for the code at the error or for its line, and what to write instead.
const HABITS: [(&str, &str); 7] = [
    (r"^(and|or|not)\b|\bif not\b", "write `&&`, `||` and `!`"),
    (r"^(\+\+|--)", "write `+= 1` or `-= 1`"),
    (
        r"^\?",
        "write `if test { a } else { b }`, which has a value",
    ),
    (r"^'|'\w\w+'", "strings take double quotes"),
    (r"^:", "a map is written `#{ key: value }`"),
    (r"\belif\b", "write `else if`"),
    (
        r"\b(var|int)\s+\w+\s*=|\blet\s+mut\b",
        "a variable is made with `let` alone",
    ),
];

pub fn line_and_column(position: Position) -> At {
    Some(LineAndColumn {
        line: position.line()?,
        column: position.position().unwrap_or(1).max(1),
    })
}

pub fn from_syntax(error: &ParseError, file: &RuleFile) -> Error {
    let at = line_and_column(error.position());
    let line = at
        .and_then(|at| file.text.lines().nth(at.line - 1))
        .unwrap_or_default();
    let rest: String = line
        .chars()
        .skip(at.map_or(0, |at| at.column - 1))
        .collect();
    let word = rest
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default();
    let code = line.split("//").next().unwrap_or_default();
    let error = if let Some(quote) = code
        .chars()
        .find(|c| "\u{201C}\u{201D}\u{2018}\u{2019}\u{201E}".contains(*c))
    {
        Error::rules(format!("syntax error: {quote} is a curly quote")).with_help(
            "word processors put in curly quotes; type straight ones (\") in a plain text editor",
        )
    } else if let Some(odd) = rest
        .chars()
        .next()
        .filter(|c| !c.is_ascii() && !c.is_alphanumeric())
    {
        Error::rules(format!("syntax error: the character U+{:04X} cannot be used here", u32::from(odd)))
            .with_help("it may be a dash or a no-break space from a word processor; type it again in a plain text editor")
    } else if FORBIDDEN_KEYWORDS.contains(&word) {
        Error::rules(format!("`{word}` is not allowed in a rule file")).with_help(SEALED)
    } else {
        let error = Error::rules(format!(
            "syntax error: {}",
            excerpt(&error.err_type().to_string())
        ));
        let shows = |pattern: &str| {
            Regex::new(pattern).is_ok_and(|habit| habit.is_match(&rest) || habit.is_match(code))
        };
        match HABITS.iter().find(|habit| shows(habit.0)) {
            Some((_, instead)) => error.with_help(*instead),
            None => error,
        }
    };
    error.at(file.place(at))
}
