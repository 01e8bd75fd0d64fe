//! A game of which only the rules are known.

use super::{DICE_AND_COUNTERS, GameKind, SCORES, Sought, faces_or_totals, seat_totals};
use crate::check::coverage::Circumstance;
use crate::check::layout::Form;
use crate::check::meaning::{Meaning, Meaning::*};
use crate::rules::{Die, Game};

/// Figures are compared with only so many fields of the state.
const MAX_FIELDS: usize = 6;
/// The faces of a larger die are not listed as untested.
const MAX_SIDES_LISTED: usize = 20;

pub struct Plain {
    fields: usize,
}

impl Plain {
    pub fn new(game: &Game) -> Self {
        Self {
            fields: game.rules.start().describe().len().min(MAX_FIELDS),
        }
    }
}

impl GameKind for Plain {
    fn possible_meanings(&self) -> Vec<Meaning> {
        let mut all = vec![
            Score,
            Points,
            Paid,
            DiceTotal,
            ScoreBefore,
            Takings,
            Wins,
            Losses,
            Target,
            DiceInPlay,
            StuckCount,
            DiceRolled,
            RollNumber,
        ];
        all.extend((0..self.fields).map(Field));
        all.extend(seat_totals().chain(DICE_AND_COUNTERS));
        all
    }

    fn sought(&self) -> &'static [Sought] {
        &[SCORES]
    }

    fn situations(&self, die: &Die) -> Vec<Circumstance> {
        let mut all = Vec::new();
        if die.is_plain() && die.sides().len() <= MAX_SIDES_LISTED {
            all.extend(die.sides().iter().copied().map(Circumstance::RollWith));
        }
        all.push(Circumstance::GameEnds);
        all
    }

    fn forms(&self, dice: usize, die: &Die) -> &'static [Form] {
        faces_or_totals(dice, die)
    }
}
