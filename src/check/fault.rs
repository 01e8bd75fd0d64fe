//! What is wrong with a line.

use super::text::templates::Line;
use crate::support::words::with_likely_cause;

#[derive(Clone, Debug)]
pub struct Fault {
    pub line: u64,
    pub quote: Option<String>,
    pub message: String,
    pub cause: Option<String>,
    /// Which game, or turn of a game, it is in. One slip upsets the rest of that.
    pub round: u64,
    /// How far a figure is from the truth. A later one that is as far off has only carried the error.
    pub off_by: Option<i64>,
    /// Whether the line may as well have been misread.
    pub is_doubtful: bool,
    /// Whether it only shows again what an earlier one did.
    pub is_a_repeat: bool,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            line: 0,
            quote: None,
            message: message.into(),
            cause: None,
            round: 0,
            off_by: None,
            is_doubtful: false,
            is_a_repeat: false,
        }
    }

    pub fn at(self, place: &Line, round: u64) -> Self {
        Self {
            line: place.line,
            quote: Some(place.text.to_string()),
            round,
            ..self
        }
    }

    pub fn because(self, cause: impl Into<String>) -> Self {
        Self {
            cause: Some(cause.into()),
            ..self
        }
    }

    pub fn in_full(&self) -> String {
        with_likely_cause(&self.message, self.cause.as_deref())
    }
}

/// The first few times that one thing went wrong. Memory stays flat, since the rest are let go.
#[derive(Clone, Default)]
pub struct Recurring(Vec<Fault>);

impl Recurring {
    const MAX_KEPT: usize = 20;

    pub fn add(&mut self, fault: impl FnOnce() -> Fault) {
        let kept = self.0.len();
        if kept < Self::MAX_KEPT {
            self.0.push(Fault {
                is_a_repeat: kept > 0,
                ..fault()
            });
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Fault> {
        self.0.iter().cloned()
    }
}
