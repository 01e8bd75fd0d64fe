//! The verdict on one file.

use std::fmt;

use super::explain::Explained;
use super::series::SeriesProgress;
use super::text::tokens::plain;
use crate::dice::Generator;
use crate::support::safe_text::excerpt;
use crate::support::words::counted;

/// What a transcript shows. It displays as the word that the command line prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// All that was read follows the rules.
    Ok,
    /// It is legal, but fair dice would hardly give it.
    Suspect,
    /// It is right so far, but stops in the middle of a game.
    Incomplete,
    /// It breaks the rules.
    Wrong,
    /// It could not be understood.
    Unreadable,
}

impl Verdict {
    pub(crate) const ALL: [Self; 5] = [
        Self::Ok,
        Self::Suspect,
        Self::Incomplete,
        Self::Wrong,
        Self::Unreadable,
    ];
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ok => "ok",
            Self::Suspect => "suspect",
            Self::Incomplete => "incomplete",
            Self::Wrong => "wrong",
            Self::Unreadable => "unreadable",
        })
    }
}

/// What a [`Checker`](crate::Checker) made of one transcript.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) verdict: Verdict,
    pub(crate) line: Option<u64>,
    /// The text of that line.
    pub(crate) quote: Option<String>,
    pub(crate) message: String,
    pub(crate) rolls: u64,
    pub(crate) figures: u64,
    /// The built-in games whose rules the file follows.
    pub(crate) fits: Vec<String>,
    pub(crate) generators: Vec<Generator>,
    /// Each independent fault. The first is the report's own.
    pub(crate) faults: Vec<ReportedFault>,
    /// The kinds of figure that the file does not state, and the rules that its dice never called on.
    pub(crate) not_found: Vec<String>,
    pub(crate) untested: Vec<String>,
    pub(crate) explanation: Vec<Explained>,
    pub(crate) tests_a_result: bool,
    /// Of its opening dice, and the seed that it states.
    pub(crate) fingerprint: Option<u64>,
    pub(crate) seed: Option<i64>,
    pub(crate) series: SeriesProgress,
    /// Other files of the same run that open with the same dice.
    pub(crate) same_dice_as: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct ReportedFault {
    pub line: u64,
    pub quote: Option<String>,
    pub message: String,
    pub has_a_cause: bool,
}

impl Report {
    /// `rounds` counts its games or turns.
    pub(crate) fn what_was_compared(&self, rounds: &str) -> String {
        let (rolls, figures) = (
            counted(self.rolls, "roll", "rolls"),
            counted(self.figures, "figure", "figures"),
        );
        let missing = match &self.not_found[..] {
            [] => String::new(),
            missing => format!("; not found: {}", missing.join(", ")),
        };
        format!("{rolls} and {rounds} replayed, {figures} compared{missing}")
    }
    /// Gives each fault the text of its line, where the reader did not keep that.
    pub(super) fn quoting(mut self, text: &str) -> Self {
        for fault in self.faults.iter_mut().filter(|fault| fault.quote.is_none()) {
            let line = fault
                .line
                .checked_sub(1)
                .and_then(|line| text.lines().nth(line as usize));
            fault.quote = line.map(|line| excerpt(plain(line).trim()));
        }
        self.quote = self
            .quote
            .or(self.faults.first().and_then(|first| first.quote.clone()));
        self
    }

    /// What the transcript shows.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The line that the verdict is about, counting from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong and its likely cause, or else how much was compared. The wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Each independent fault, as its line and what is wrong there.
    pub fn faults(&self) -> impl Iterator<Item = (u64, &str)> {
        self.faults
            .iter()
            .map(|fault| (fault.line, fault.message.as_str()))
    }

    /// Whether any result or score was compared with the rules.
    pub fn tests_a_result(&self) -> bool {
        self.tests_a_result
    }
}

/// Tells each report of a few others that open with the same dice, unless both state the same seed.
pub fn point_out_same_dice<'a>(reports: impl IntoIterator<Item = (&'a str, &'a mut Report)>) {
    const MAX_NAMED: usize = 3;
    let mut reports: Vec<_> = reports
        .into_iter()
        .filter(|(_, report)| report.fingerprint.is_some())
        .collect();
    reports.sort_by_key(|(_, report)| report.fingerprint);
    for alike in reports.chunk_by_mut(|a, b| a.1.fingerprint == b.1.fingerprint) {
        let seeds: Vec<(&str, Option<i64>)> = alike
            .iter()
            .map(|(file, report)| (*file, report.seed))
            .collect();
        for (file, report) in alike {
            let others = seeds
                .iter()
                .filter(|(other, seed)| other != file && (seed.is_none() || *seed != report.seed));
            report.same_dice_as = others
                .take(MAX_NAMED)
                .map(|(other, _)| (*other).to_owned())
                .collect();
            if !report.same_dice_as.is_empty() {
                let files = report.same_dice_as.join(", ");
                report.message += &format!(
                    ". It opens with the same dice as {files}, as an unseeded generator or a copy would"
                );
            }
            if let Some(first) = report.faults.first_mut() {
                first.message.clone_from(&report.message);
            }
        }
    }
}

/// The report on a file that could not be read at all.
pub fn unreadable(message: impl Into<String>) -> Report {
    Report {
        verdict: Verdict::Unreadable,
        line: None,
        quote: None,
        message: message.into(),
        rolls: 0,
        figures: 0,
        fits: Vec::new(),
        generators: Vec::new(),
        faults: Vec::new(),
        not_found: Vec::new(),
        untested: Vec::new(),
        explanation: Vec::new(),
        tests_a_result: false,
        fingerprint: None,
        seed: None,
        series: SeriesProgress::default(),
        same_dice_as: Vec::new(),
    }
}

pub fn too_large() -> Report {
    unreadable("the file is larger than the limit of 100 MB; split it into smaller files")
}

pub fn not_text(what: &str) -> Report {
    unreadable(format!(
        "the file is {what}; save the program's output as a .txt file"
    ))
}
