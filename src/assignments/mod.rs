//! The three classroom assignments: which game each is, and what it demands beyond the rules.

use crate::rules::Game;

pub struct Assignment {
    game: &'static str,
    pub layout: Prescribed,
    pub demands: &'static [Demand],
    /// Whether each run must have new dice. MATLAB's users need not seed, and craps has `Demand::Seed`.
    pub seeds_from_the_clock: bool,
}

/// How an assignment lays out a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prescribed {
    Table,
    Log,
    Craps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// A typed seed decides the dice, and a negative one stands for the clock.
    Seed,
    /// All that is typed is printed back.
    Echo,
    /// `r` rolls once, and no other key does.
    RRollsOnce,
    /// `q` quits at any time.
    QQuits,
    /// Both dice and their total are shown.
    ShowsRolls,
    /// A line of dashes follows each game.
    Dashes,
    /// Wins, losses and money are shown after each game, and at the end.
    Scoreboard,
    Histogram,
    /// The score is shown after each roll.
    Score,
    FinalScore,
    RollNumber,
    StuckDice,
    StuckCount,
}

const ASSIGNMENTS: [Assignment; 3] = [
    Assignment {
        game: "mud",
        layout: Prescribed::Table,
        demands: &[Demand::Score, Demand::FinalScore],
        seeds_from_the_clock: true,
    },
    Assignment {
        game: "mud-strict",
        layout: Prescribed::Log,
        demands: &[
            Demand::Score,
            Demand::RollNumber,
            Demand::StuckDice,
            Demand::StuckCount,
        ],
        seeds_from_the_clock: false,
    },
    Assignment {
        game: "craps",
        layout: Prescribed::Craps,
        demands: &[
            Demand::Seed,
            Demand::Echo,
            Demand::RRollsOnce,
            Demand::QQuits,
            Demand::ShowsRolls,
            Demand::Dashes,
            Demand::Scoreboard,
            Demand::Histogram,
        ],
        seeds_from_the_clock: false,
    },
];

impl Assignment {
    /// A rule file is no assignment, whatever it is called.
    pub fn of(game: &Game) -> Option<&'static Self> {
        let is_built_in = game.file.is_none() && game.facts != Default::default();
        ASSIGNMENTS
            .iter()
            .find(|assignment| is_built_in && assignment.game == game.name())
    }

    pub fn layout_of(game: &Game) -> Option<Prescribed> {
        Self::of(game).map(|assignment| assignment.layout)
    }
}

impl Demand {
    /// The name of its check.
    pub fn name(self) -> &'static str {
        match self {
            Self::Seed => "seed",
            Self::Echo => "echo",
            Self::RRollsOnce => "r-rolls-once",
            Self::QQuits => "q-quits",
            Self::ShowsRolls => "shows-rolls",
            Self::Dashes => "dashes",
            Self::Scoreboard | Self::Score => "score",
            Self::Histogram => "histogram",
            Self::FinalScore => "final-score",
            Self::RollNumber => "roll-number",
            Self::StuckDice => "stuck-dice",
            Self::StuckCount => "stuck-count",
        }
    }
}
