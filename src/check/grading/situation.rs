//! The kinds of roll that a game's rules tell apart.

use crate::check::profile::Kind;
use crate::check::replay::{Standing, Theory};
use crate::rules::Ending;

/// A roll of so few dice is known by its total.
const FEW_DICE: usize = 2;

/// What the rules make of a roll. Each is a check of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    FirstRollWins,
    FirstRollLoses,
    TargetSet,
    GoesOn,
    Scores,
    LaterRollWins,
    LaterRollLoses,
    NoneStick,
    SomeStick,
    Bust,
    Hold,
    GameEnds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Any,
    Total(i64),
    Sticks(i64),
    Pays(i64),
    /// Two players end level.
    Tie,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Situation {
    pub rule: Rule,
    pub detail: Detail,
}

impl Rule {
    fn of(standing: &Standing, theory: &Theory) -> Self {
        let (roll, is_first) = (&standing.roll, standing.table.rolls == 1);
        match (roll.ending, theory.profile.kind) {
            (Some(Ending::Win), _) if is_first => Self::FirstRollWins,
            (Some(Ending::Lose), _) if is_first => Self::FirstRollLoses,
            (Some(Ending::Win), _) => Self::LaterRollWins,
            (Some(Ending::Lose), _) => Self::LaterRollLoses,
            (Some(Ending::Finish), _) => Self::GameEnds,
            (None, Kind::Sticking) if roll.newly_stuck.is_empty() => Self::NoneStick,
            (None, Kind::Sticking) => Self::SomeStick,
            _ if roll.sets_target => Self::TargetSet,
            _ if roll.banked > 0 => Self::Hold,
            _ if roll.passes => Self::Bust,
            _ if roll.points != 0 => Self::Scores,
            _ => Self::GoesOn,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::FirstRollWins => "first-roll-wins",
            Self::FirstRollLoses => "first-roll-loses",
            Self::TargetSet => "target-set",
            Self::GoesOn => "play-goes-on",
            Self::Scores => "roll-scores",
            Self::LaterRollWins => "later-roll-wins",
            Self::LaterRollLoses => "later-roll-loses",
            Self::NoneStick => "none-stick",
            Self::SomeStick => "some-stick",
            Self::Bust => "turn-lost",
            Self::Hold => "hold",
            Self::GameEnds => "game-ends",
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::FirstRollWins => "a first roll that wins",
            Self::FirstRollLoses => "a first roll that loses",
            Self::TargetSet => "a roll that sets the target",
            Self::GoesOn => "a roll after which play goes on",
            Self::Scores => "a roll that scores",
            Self::LaterRollWins => "a later roll that wins",
            Self::LaterRollLoses => "a later roll that loses",
            Self::NoneStick => "a roll where nothing sticks",
            Self::SomeStick => "a roll where some dice stick",
            Self::Bust => "a roll that loses the turn",
            Self::Hold => "a hold",
            Self::GameEnds => "the end of a game",
        }
    }
}

impl Situation {
    pub const GAME_ENDS: Self = Self {
        rule: Rule::GameEnds,
        detail: Detail::Any,
    };
    pub const TIE: Self = Self {
        rule: Rule::GameEnds,
        detail: Detail::Tie,
    };

    /// Programs often mistake "at least" for "over".
    pub fn end_of_a_race(total: i64, goal: i64) -> Self {
        let detail = if total == goal {
            Detail::Total(goal)
        } else {
            Detail::Any
        };
        Self {
            detail,
            ..Self::GAME_ENDS
        }
    }

    pub fn of(standing: &Standing, theory: &Theory) -> Self {
        let (rule, roll) = (Rule::of(standing, theory), &standing.roll);
        let total = standing.totals.seats[1][standing.seat(2)];
        if let Some(goal) = theory
            .profile
            .goal()
            .filter(|&goal| total >= goal && total - roll.banked < goal)
        {
            return Self::end_of_a_race(total, goal);
        }
        let sticking: Vec<i64> = theory
            .sticking
            .iter()
            .copied()
            .filter(|face| roll.faces.contains(face))
            .collect();
        let detail = match (theory.profile.kind, &sticking[..]) {
            (Kind::Sticking, &[face]) => Detail::Sticks(face),
            (Kind::Sticking, _) => Detail::Any,
            _ if rule == Rule::Hold => Detail::Any,
            _ if roll.faces.len() <= FEW_DICE && !theory.die.has_words() => {
                Detail::Total(roll.total)
            }
            _ => Detail::Pays(roll.points.saturating_add(roll.bonus)),
        };
        Self { rule, detail }
    }

    pub fn in_words(self) -> String {
        let rule = self.rule.in_words();
        match self.detail {
            Detail::Any => rule.to_owned(),
            Detail::Total(total) => format!("{rule} ({total})"),
            Detail::Sticks(face) => format!("{rule} (on a {face})"),
            Detail::Pays(points) => format!("{rule} (worth {points})"),
            Detail::Tie => "a tie".to_owned(),
        }
    }
}
