//! Dice leave play as they stick, and the rest are rolled again.

use super::{
    DICE_AND_COUNTERS, GameKind, LabelSupport, SCORES, Sought, is_never_dice, seat_totals,
};
use crate::assignments::{Assignment, Prescribed};
use crate::check::coverage::Circumstance;
use crate::check::layout::Form;
use crate::check::meaning::{Meaning, Meaning::*};
use crate::check::text::labels::{Label, Topic};
use crate::rules::{Die, Game};

pub struct Sticking {
    faces: Vec<i64>,
    /// The log ends with its last roll.
    is_a_log: bool,
}

impl Sticking {
    pub fn new(game: &Game) -> Self {
        Self {
            faces: game.options.set_of("stuck").unwrap_or_default(),
            is_a_log: Assignment::layout_of(game) == Some(Prescribed::Log),
        }
    }
}

impl GameKind for Sticking {
    fn possible_meanings(&self) -> Vec<Meaning> {
        let mut all = vec![
            Score,
            Points,
            StuckCount,
            DiceInPlay,
            NewlyStuck,
            ScoreBefore,
            Takings,
            StuckFaces,
            StuckPlaces,
            NewlyStuckFaces,
            NewlyStuckPlaces,
            FreeFaces,
            FreePlaces,
            FacesWithStuck,
            DiceTotal,
            DiceRolled,
            RollNumber,
            ScoreWithStuckDice,
            PointsWithStuckDice,
        ];
        all.extend(seat_totals().chain([OtherSeat, OtherThanNext]));
        all.extend(DICE_AND_COUNTERS);
        all
    }

    fn sought(&self) -> &'static [Sought] {
        &[SCORES]
    }

    fn situations(&self, _: &Die) -> Vec<Circumstance> {
        let faces = self.faces.iter().copied().map(Circumstance::RollWith);
        faces
            .chain([
                Circumstance::NoneStick,
                Circumstance::SomeStick,
                Circumstance::GameEnds,
            ])
            .collect()
    }

    fn forms(&self, _: usize, _: &Die) -> &'static [Form] {
        &[Form::Faces, Form::StuckShownAgain]
    }

    fn is_label_sure(&self, hint: Label, support: LabelSupport) -> bool {
        match hint.topic {
            Topic::RollNumber => hint.is_prescribed && support.mostly_holds,
            Topic::Score | Topic::FinalScore => hint.is_prescribed || support.is_of_one_game,
            _ => hint.is_prescribed,
        }
    }

    fn label_rules_out_dice(&self, hint: Label, _: Form) -> bool {
        match hint.topic {
            Topic::RollNumber => hint.is_prescribed,
            Topic::Score | Topic::FinalScore => true,
            topic => is_never_dice(topic),
        }
    }

    fn could_be_rolls(&self, lengths: &[usize], dice: usize) -> bool {
        4 * lengths.iter().filter(|&&length| length <= dice).count() > 3 * lengths.len()
    }

    fn dice_stick(&self) -> bool {
        true
    }

    fn has_final_scores(&self) -> bool {
        !self.is_a_log
    }
}
