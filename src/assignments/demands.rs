//! What an assignment may ask of a program beyond the rules. Each is a check.

/// What it must read and print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Seed,
    Echo,
    RRollsOnce,
    QQuits,
    ShowsRolls,
    ShowsTarget,
    Dashes,
    Scoreboard,
    Histogram,
    Header,
    ShowsRows,
    Score,
    AllStuckRow,
    FinalScore,
    ShowsFaces,
    RollNumber,
    StuckDice,
    StuckCount,
}

/// How it must be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    FourFunctions,
    StuckConstant,
    ShortMain,
    RollFunction,
}

impl Demand {
    /// The name of its check, and what passes it.
    pub fn name_and_words(self) -> (&'static str, &'static str) {
        match self {
            Self::Seed => (
                "seed",
                "A typed seed decides the dice, and a negative one stands for the clock",
            ),
            Self::Echo => ("echo", "All that is typed is printed back"),
            Self::RRollsOnce => ("r-rolls-once", "r rolls once, and no other key does"),
            Self::QQuits => ("q-quits", "q quits at any time"),
            Self::ShowsRolls => ("shows-rolls", "Both dice and their total are shown"),
            Self::ShowsTarget => ("shows-target", "The target is shown when it is set"),
            Self::Dashes => ("dashes", "A line of dashes follows each game"),
            Self::Scoreboard => (
                "score",
                "Wins, losses and money are shown after each game, and at the end",
            ),
            Self::Histogram => ("histogram", "A histogram of one die follows q"),
            Self::Header => ("header", "The table opens with a heading for each die"),
            Self::ShowsRows => (
                "shows-rolls",
                "Each row shows every die, as its face or as Stuck",
            ),
            Self::Score => ("score", "The score is shown after each roll"),
            Self::AllStuckRow => ("all-stuck-row", "In the last row every die is Stuck"),
            Self::FinalScore => ("final-score", "The final score is shown"),
            Self::ShowsFaces => ("shows-rolls", "The faces of each roll are shown"),
            Self::RollNumber => ("roll-number", "Each roll is numbered"),
            Self::StuckDice => ("stuck-dice", "The stuck dice are listed after each roll"),
            Self::StuckCount => ("stuck-count", "The stuck dice are counted after each roll"),
        }
    }
}

impl Structure {
    /// The name of its check, and what passes it.
    pub fn name_and_words(self) -> (&'static str, &'static str) {
        match self {
            Self::FourFunctions => (
                "four-functions",
                "Four functions clear, roll and display the dice, and tell when the game is over",
            ),
            Self::StuckConstant => (
                "stuck-constant",
                "A global constant STUCK is -1, and is used",
            ),
            Self::ShortMain => ("short-main", "main is about 15 lines or fewer"),
            Self::RollFunction => (
                "roll-function",
                "A function such as int roll(void) gives each die",
            ),
        }
    }
}
