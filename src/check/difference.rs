//! The first place where a student's run departs from the right one.

use serde::Serialize;

use super::report::{Report, Verdict};
use super::text::tokens::plain;
use crate::support::safe_text::excerpt;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunDifference {
    /// Whether the dice and the figures are all as they should be. The wording may still differ.
    is_right: bool,
    message: String,
    theirs: Option<NumberedLine>,
    /// The line of the right run that stands in the same place, if the two are in the same layout so far.
    expected: Option<NumberedLine>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct NumberedLine {
    number: u64,
    text: String,
}

impl NumberedLine {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split_whitespace()
    }

    fn shortened(&self) -> Self {
        Self {
            number: self.number,
            text: excerpt(&self.text),
        }
    }
}

fn lines_of(text: &str) -> Vec<NumberedLine> {
    let lines = (1..).zip(text.lines()).map(|(number, line)| NumberedLine {
        number,
        text: plain(line).trim_end().to_owned(),
    });
    lines.filter(|line| !line.text.is_empty()).collect()
}

/// `report` is of the `transcript`, checked against the seed and the generator that gave what is `expected`.
pub fn first_difference(transcript: &str, expected: &str, report: &Report) -> RunDifference {
    let (theirs, expected) = (lines_of(transcript), lines_of(expected));
    // What comes before the first line that the two share is a title, a prompt or the command that was typed.
    let shared = |at: usize| {
        theirs
            .iter()
            .position(|line| line.words().eq(expected[at].words()))
    };
    let (start, own_start) = (0..expected.len().min(2))
        .find_map(|at| Some((at, shared(at)?)))
        .unwrap_or((0, 0));
    let (rest, own_rest) = (&expected[start..], &theirs[own_start..]);
    let alike = rest
        .iter()
        .zip(own_rest)
        .take_while(|(right, own)| right.words().eq(own.words()))
        .count();
    let (mut own, mut right) = (own_rest.get(alike).cloned(), rest.get(alike));
    let message = match report.verdict {
        Verdict::Wrong => {
            if own.as_ref().map(|own| own.number) != report.line {
                (own, right) = (
                    theirs
                        .iter()
                        .find(|line| Some(line.number) == report.line)
                        .cloned(),
                    None,
                );
            }
            report.message.clone()
        }
        _ if right.is_none() => {
            return RunDifference {
                is_right: true,
                message: "it is the same, line for line".to_owned(),
                theirs: None,
                expected: None,
            };
        }
        _ if own.is_none() && alike > 0 => "it is the same so far, but stops short".to_owned(),
        Verdict::Ok => {
            "its dice and its figures are right, and it differs only in its wording or its layout"
                .to_owned()
        }
        Verdict::Unreadable if alike > 0 => "this is the first line that differs".to_owned(),
        _ => report.message.clone(),
    };
    RunDifference {
        is_right: report.verdict == Verdict::Ok && own.is_some(),
        message,
        theirs: own.as_ref().map(NumberedLine::shortened),
        expected: right.map(NumberedLine::shortened),
    }
}
