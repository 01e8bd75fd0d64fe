//! Which rules a transcript never put to the test.

use super::replay::{GameModel, ReplayState};
use crate::rules::Ending;

#[derive(Clone, Copy)]
pub enum Circumstance {
    FirstRollOf(i64),
    TargetMade,
    TargetMissed,
    RollWith(i64),
    NoneStick,
    SomeStick,
    Bust,
    Hold,
    GoalReached(i64),
    GameEnds,
}

/// What one roll came to.
#[derive(Default)]
pub struct Seen {
    pub faces: Vec<i64>,
    pub total: i64,
    pub is_first: bool,
    pub ending: Option<Ending>,
    pub newly_stuck: usize,
    pub busts: bool,
    pub holds: bool,
    /// The highest total of any player in a race.
    pub lead: i64,
    pub is_over: bool,
}

impl From<&ReplayState> for Seen {
    fn from(standing: &ReplayState) -> Self {
        let roll = &standing.roll;
        Self {
            faces: roll.faces.to_vec(),
            total: roll.total,
            is_first: standing.table.rolls == 1,
            ending: roll.ending,
            newly_stuck: roll.newly_stuck.len(),
            busts: roll.passes && roll.banked == 0,
            holds: roll.banked > 0,
            lead: standing.lead(2),
            is_over: standing.table.is_over,
        }
    }
}

/// The cases that have not yet come up.
pub struct Untested(Vec<Circumstance>);

impl Untested {
    pub fn new(model: &GameModel) -> Self {
        Self(model.kind.situations(&model.die))
    }

    pub fn see(&mut self, roll: &Seen) {
        self.0.retain(|case| !case.holds(roll));
    }

    pub fn in_words(&self) -> Vec<String> {
        self.0.iter().map(|case| case.in_words()).collect()
    }
}

impl Circumstance {
    fn holds(self, roll: &Seen) -> bool {
        match self {
            Self::FirstRollOf(total) => roll.is_first && roll.total == total,
            Self::TargetMade => !roll.is_first && roll.ending == Some(Ending::Win),
            Self::TargetMissed => !roll.is_first && roll.ending == Some(Ending::Lose),
            Self::RollWith(face) => roll.faces.contains(&face),
            Self::NoneStick => roll.newly_stuck == 0,
            Self::SomeStick => (1..roll.faces.len()).contains(&roll.newly_stuck),
            Self::Bust => roll.busts,
            Self::Hold => roll.holds,
            Self::GoalReached(goal) => roll.lead >= goal,
            Self::GameEnds => roll.is_over,
        }
    }

    fn in_words(self) -> String {
        match self {
            Self::FirstRollOf(total) => format!("a first roll of {total}"),
            Self::TargetMade => "making the target".to_owned(),
            Self::TargetMissed => "a 7 before the target".to_owned(),
            Self::RollWith(face) => format!("a roll with a {face}"),
            Self::NoneStick => "a roll where nothing sticks".to_owned(),
            Self::SomeStick => "a roll where only some dice stick".to_owned(),
            Self::Bust => "losing a turn".to_owned(),
            Self::Hold => "holding".to_owned(),
            Self::GoalReached(goal) => format!("reaching {goal}"),
            Self::GameEnds => "the end of a game".to_owned(),
        }
    }
}
