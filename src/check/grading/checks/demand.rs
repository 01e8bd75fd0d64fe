//! What each assignment demands of a program's output, beyond the rules.

use crate::check::quantity::Quantity::{self, *};
use crate::check::replay::Theory;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    Seed,
    Echo,
    OneRollAtATime,
    QuitsAnyTime,
    ShowsRolls,
    Dashes,
    Scoreboard,
    Histogram,
    /// Its name, the figure in words, and the meanings that count as one.
    Figure(&'static str, &'static str, &'static [Quantity]),
    FinalScore,
}

const SCORE: Demand = Demand::Figure(
    "score",
    "the score so far",
    &[Score, Takings, OwnSeat { of: 2 }, Seat { of: 2, seat: 0 }],
);
const CRAPS: &[Demand] = &[
    Demand::Seed,
    Demand::Echo,
    Demand::OneRollAtATime,
    Demand::QuitsAnyTime,
    Demand::ShowsRolls,
    Demand::Dashes,
    Demand::Scoreboard,
    Demand::Histogram,
];
const MUD: &[Demand] = &[SCORE, Demand::FinalScore];
const MUD_STRICT: &[Demand] = &[
    SCORE,
    Demand::Figure(
        "roll-number",
        "each roll's number",
        &[RollNumber, NextRollNumber, RollsInAll, NextRollInAll],
    ),
    Demand::Figure("stuck-dice", "the list of stuck dice", &[StuckFaces]),
    Demand::Figure("stuck-count", "the number of dice stuck", &[StuckCount]),
];

impl Demand {
    pub fn of(theory: &Theory) -> &'static [Self] {
        match theory.game.name() {
            _ if theory.profile.has_histogram() => CRAPS,
            _ if theory.game.file.is_some() => &[],
            "mud" => MUD,
            "mud-strict" => MUD_STRICT,
            _ => &[],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Seed => "seed",
            Self::Echo => "echo",
            Self::OneRollAtATime => "r-rolls-once",
            Self::QuitsAnyTime => "q-quits",
            Self::ShowsRolls => "shows-rolls",
            Self::Dashes => "dashes",
            Self::Scoreboard => "score",
            Self::Histogram => "histogram",
            Self::Figure(name, ..) => name,
            Self::FinalScore => "final-score",
        }
    }
}
