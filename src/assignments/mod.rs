//! The three classroom assignments: which game each is, and what it demands beyond the rules.

mod adoption;
mod demands;
mod slips;

pub use demands::{Demand, Structure};
pub use slips::usual_slips;

use crate::dice::Generator;
use crate::play::contest::Until;
use crate::rules::Game;

pub struct Assignment {
    pub game: &'static str,
    /// What each of that game's options means.
    pub options: &'static [(&'static str, &'static str)],
    pub layout: Prescribed,
    pub demands: &'static [Demand],
    pub structure: &'static [Structure],
    /// Whether each run must have new dice. MATLAB's users need not seed, and craps has `Demand::Seed`.
    pub seeds_from_the_clock: bool,
    /// The seed and the end of the run that is to be handed in.
    pub hand_in: Option<(u64, Until)>,
    /// Whose dice its own language has.
    pub generator: Generator,
    /// Templates, of the part of a handout that sets the task, and of each model answer with its file's name.
    pub task: &'static str,
    pub answers: [(&'static str, &'static str); 2],
}

/// How an assignment lays out a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prescribed {
    Table,
    Log,
    Craps,
}

macro_rules! answer {
    ($file:literal) => {
        ($file, include_str!(concat!("templates/", $file, ".jinja")))
    };
}

const MUD_OPTIONS: &[(&str, &str)] = &[
    ("dice", "How many dice are rolled at first"),
    ("sides", "How many sides each has"),
    ("stuck", "The faces that stick"),
];

pub static ASSIGNMENTS: [Assignment; 3] = [
    Assignment {
        game: "mud",
        options: MUD_OPTIONS,
        layout: Prescribed::Table,
        demands: &[
            Demand::Header,
            Demand::ShowsRows,
            Demand::Score,
            Demand::AllStuckRow,
            Demand::FinalScore,
        ],
        structure: &[
            Structure::FourFunctions,
            Structure::StuckConstant,
            Structure::ShortMain,
        ],
        seeds_from_the_clock: true,
        hand_in: None,
        generator: Generator::Glibc,
        task: include_str!("templates/mud.md.jinja"),
        answers: [answer!("mud.cpp"), answer!("mud.py")],
    },
    Assignment {
        game: "mud-strict",
        options: MUD_OPTIONS,
        layout: Prescribed::Log,
        demands: &[
            Demand::ShowsFaces,
            Demand::Score,
            Demand::RollNumber,
            Demand::StuckDice,
            Demand::StuckCount,
        ],
        structure: &[],
        seeds_from_the_clock: false,
        hand_in: None,
        generator: Generator::Matlab,
        task: include_str!("templates/mud_strict.md.jinja"),
        answers: [answer!("mud_strict.m"), answer!("mud_strict.py")],
    },
    Assignment {
        game: "craps",
        options: &[
            ("win", "What a win pays"),
            ("lose", "What a loss costs"),
            ("seven", "What every 7 pays"),
            ("winners", "The first rolls that win"),
            ("losers", "The first rolls that lose"),
        ],
        layout: Prescribed::Craps,
        demands: &[
            Demand::Seed,
            Demand::Echo,
            Demand::RRollsOnce,
            Demand::QQuits,
            Demand::ShowsRolls,
            Demand::ShowsTarget,
            Demand::Dashes,
            Demand::Scoreboard,
            Demand::Histogram,
        ],
        structure: &[Structure::RollFunction],
        seeds_from_the_clock: false,
        hand_in: Some((614, Until::Losses(20))),
        generator: Generator::Glibc,
        task: include_str!("templates/craps.md.jinja"),
        answers: [answer!("craps.cpp"), answer!("craps.py")],
    },
];

impl Assignment {
    /// A rule file is no assignment, whatever it is called, unless one has adopted it.
    pub fn of(game: &Game) -> Option<&'static Self> {
        let name = match &game.adoption {
            Some(adoption) => adoption.assignment,
            None if game.file.is_none() && game.facts != Default::default() => game.name(),
            None => return None,
        };
        ASSIGNMENTS
            .iter()
            .find(|assignment| assignment.game == name)
    }

    pub fn layout_of(game: &Game) -> Option<Prescribed> {
        Self::of(game).map(|assignment| assignment.layout)
    }
}
