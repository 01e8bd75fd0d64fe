//! What a submission earned.

use std::fmt;

use crate::support::safe_text::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradeVerdict {
    Ok,
    /// Nothing failed, but some checks are left to a person.
    Review,
    /// Only its dice are in doubt, and they could not be dealt.
    Suspect,
    Wrong,
    /// It does not build.
    Broken,
    /// It could not be tried.
    Unreadable,
}

impl GradeVerdict {
    pub const ALL: [Self; 6] = [
        Self::Ok,
        Self::Review,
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
            Self::Review => "review",
            Self::Suspect => "suspect",
            Self::Wrong => "wrong",
            Self::Broken => "broken",
            Self::Unreadable => "unreadable",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkResult {
    Pass,
    Fail,
    /// It is left to a person.
    Untested,
}

impl fmt::Display for MarkResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Untested => "untested",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckGroup {
    /// It builds and ends. These checks always count.
    Basics,
    Rules,
    Output,
    Structure,
}

impl CheckGroup {
    pub fn name(self) -> &'static str {
        match self {
            Self::Basics => "basics",
            Self::Rules => "rules",
            Self::Output => "output",
            Self::Structure => "structure",
        }
    }
}

/// A check, as a handout tells of it.
#[derive(Clone, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Criterion {
    pub name: &'static str,
    pub about: &'static str,
    pub worth: f64,
}

/// The result of one check.
#[derive(Clone, Debug)]
pub struct Mark {
    pub name: &'static str,
    pub group: CheckGroup,
    pub worth: f64,
    pub outcome: MarkResult,
    pub message: String,
    /// What the program, or its compiler, printed.
    pub lines: Vec<String>,
    /// The faces that show a failure, and how the student can see it too.
    pub dice: Vec<i64>,
    pub replay: Option<String>,
    /// Whether it fails only because something was never seen, which another fault may explain.
    pub(super) is_for_want_of_evidence: bool,
}

impl Mark {
    fn new(outcome: MarkResult, message: impl Into<String>) -> Self {
        Self {
            name: "",
            group: CheckGroup::Basics,
            worth: 0.0,
            outcome,
            message: message.into(),
            lines: Vec::new(),
            dice: Vec::new(),
            replay: None,
            is_for_want_of_evidence: false,
        }
    }

    pub(super) fn pass(message: impl Into<String>) -> Self {
        Self::new(MarkResult::Pass, message)
    }

    pub(super) fn fail(message: impl Into<String>) -> Self {
        Self::new(MarkResult::Fail, message)
    }

    pub(super) fn untested(message: impl Into<String>) -> Self {
        Self::new(MarkResult::Untested, message)
    }

    /// Quotes the last of these lines that have anything on them.
    pub(super) fn quoting(self, lines: &[String]) -> Self {
        const MAX_QUOTED: usize = 16;
        let filled: Vec<&String> = lines
            .iter()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let lines = filled[filled.len().saturating_sub(MAX_QUOTED)..]
            .iter()
            .map(|line| excerpt(line.trim_end()))
            .collect();
        Self { lines, ..self }
    }

    pub fn has_passed(&self) -> bool {
        self.outcome == MarkResult::Pass
    }

    pub fn points(&self) -> f64 {
        if self.has_passed() { self.worth } else { 0.0 }
    }
}

#[derive(Clone, Debug)]
pub struct Grade {
    pub verdict: GradeVerdict,
    pub marks: Vec<Mark>,
    /// The chief reason for the verdict.
    pub summary: String,
    /// The file that was started.
    pub ran: Option<String>,
}

impl Grade {
    pub fn with(&self, outcome: MarkResult) -> impl Iterator<Item = &Mark> {
        self.marks
            .iter()
            .filter(move |mark| mark.outcome == outcome)
    }

    fn worth_of(&self, outcome: MarkResult) -> f64 {
        self.with(outcome).fold(0.0, |sum, mark| sum + mark.worth)
    }

    pub fn points(&self) -> f64 {
        self.worth_of(MarkResult::Pass)
    }

    /// The worth of the checks that are left to a person.
    pub fn to_mark(&self) -> f64 {
        self.worth_of(MarkResult::Untested)
    }

    /// `None` while any of the mark is left to a person.
    pub fn final_points(&self) -> Option<f64> {
        let is_final = self.to_mark() == 0.0
            && self.verdict != GradeVerdict::Unreadable
            && self.out_of() > 0.0;
        is_final.then(|| self.points())
    }

    pub fn out_of(&self) -> f64 {
        self.marks.iter().map(|mark| mark.worth).sum()
    }
}
