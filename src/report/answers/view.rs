//! Which chance a chart gives for each value.

use crate::analysis::odds::Cumulative;

#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum View {
    #[default]
    Exactly,
    AtLeast,
    AtMost,
}

impl View {
    pub(super) fn of(self, row: &Cumulative) -> f64 {
        match self {
            Self::Exactly => row.chance,
            Self::AtLeast => row.at_least,
            Self::AtMost => row.at_most,
        }
    }

    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Exactly => "Chance",
            Self::AtLeast => "Chance of this or more",
            Self::AtMost => "Chance of this or less",
        }
    }
}
