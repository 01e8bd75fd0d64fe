//! What a submission earned.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradeVerdict {
    Ok,
    Suspect,
    Wrong,
    /// It does not build.
    Broken,
    Unreadable,
}

impl GradeVerdict {
    pub const ALL: [Self; 5] = [
        Self::Ok,
        Self::Suspect,
        Self::Wrong,
        Self::Broken,
        Self::Unreadable,
    ];
}

impl fmt::Display for GradeVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ok => "ok",
            Self::Suspect => "suspect",
            Self::Wrong => "wrong",
            Self::Broken => "broken",
            Self::Unreadable => "unreadable",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Pass,
    Fail,
    Untested,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Untested => "untested",
        })
    }
}

/// The result of one check.
#[derive(Clone, Debug)]
pub struct Mark {
    pub name: &'static str,
    pub worth: f64,
    pub outcome: Outcome,
    pub message: String,
    /// What the program, or its compiler, printed.
    pub lines: Vec<String>,
}

impl Mark {
    fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        Self {
            name: "",
            worth: 0.0,
            outcome,
            message: message.into(),
            lines: Vec::new(),
        }
    }

    pub(super) fn pass(message: impl Into<String>) -> Self {
        Self::new(Outcome::Pass, message)
    }

    pub(super) fn fail(message: impl Into<String>) -> Self {
        Self::new(Outcome::Fail, message)
    }

    pub(super) fn untested(message: impl Into<String>) -> Self {
        Self::new(Outcome::Untested, message)
    }

    /// Quotes the last of these lines that have anything on them.
    pub(super) fn quoting(self, lines: &[String]) -> Self {
        const MOST_QUOTED: usize = 14;
        let filled = lines
            .iter()
            .rev()
            .filter(|line| !line.trim().is_empty())
            .take(MOST_QUOTED);
        let mut lines: Vec<String> = filled
            .map(|line| crate::support::safe_text::excerpt(line.trim_end()))
            .collect();
        lines.reverse();
        Self { lines, ..self }
    }

    pub fn points(&self) -> f64 {
        if self.outcome == Outcome::Pass {
            self.worth
        } else {
            0.0
        }
    }
}

#[derive(Clone, Debug)]
pub struct Grade {
    pub verdict: GradeVerdict,
    pub marks: Vec<Mark>,
    /// The chief reason for the verdict.
    pub summary: String,
}

impl Grade {
    pub fn points(&self) -> f64 {
        self.marks.iter().fold(0.0, |sum, mark| sum + mark.points())
    }

    pub fn out_of(&self) -> f64 {
        self.marks.iter().map(|mark| mark.worth).sum()
    }
}
