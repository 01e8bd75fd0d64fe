//! How a front end speaks of its own controls.

use crate::support::tip::Tips;

#[derive(Clone, Copy)]
pub struct Wording {
    pub tips: Tips,
    pub labels: fn(Control) -> &'static str,
}

/// A field of a request that an error may name.
#[derive(Clone, Copy)]
pub enum Control {
    Until,
    Players,
    Rounds,
    FirstTo,
    Sweep,
    AtLeast,
    AtMost,
    Trials,
    Purses,
    State,
    DicePattern,
    ScorePattern,
}

impl Wording {
    pub(super) fn label(self, field: Control) -> &'static str {
        (self.labels)(field)
    }
}
