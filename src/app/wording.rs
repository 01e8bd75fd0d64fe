//! How a front end speaks of its own controls.

use crate::support::tip::Tips;

#[derive(Clone, Copy)]
pub struct Wording {
    pub tips: Tips,
    pub labels: fn(Field) -> &'static str,
}

/// A field of a request that an error may name.
#[derive(Clone, Copy)]
pub enum Field {
    Until,
    Players,
    Rounds,
    FirstTo,
    Sweep,
    AtLeast,
    AtMost,
    Trials,
    State,
    DicePattern,
    ScorePattern,
}

impl Wording {
    pub(super) fn label(self, field: Field) -> &'static str {
        (self.labels)(field)
    }
}
