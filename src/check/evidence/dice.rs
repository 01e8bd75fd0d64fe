//! How well the numbers that a layout takes for dice behave as dice.

use std::collections::BTreeMap;

use crate::check::fault::Fault;
use crate::check::layout::{DiceSource, Form};

use crate::check::replay::{GameModel, ReplayStep, surprise_of};
use crate::check::text::labels::Topic;
use crate::check::text::templates::{Sentence, Template, TemplateId};
use crate::check::text::tokens::ListItem;

/// Memory stays flat, since faults past this many are let go.
const MAX_FAULTS: usize = 50;
// In bits.
const A_MISFIT: f64 = 6.0;
const RIGHT_NUMBER_OF_DICE: f64 = 1.5;

const A_SUM: f64 = 3.0;
const CALLED_A_DIE: f64 = 2.5;
/// The share of what a guess costs the search that is held against the layout. Most guesses are ordinary holds.
const GUESSWORK: f64 = 0.4;

#[derive(Default)]
pub struct ShownDice {
    last_dice: BTreeMap<TemplateId, Vec<ListItem>>,
    /// The template that last had dice, and their total.
    last_shown: Option<(TemplateId, i64)>,

    pub(super) bits: f64,
    /// For dice that the words call dice. It says where they are, but nothing of which game they belong to.
    pub word_bits: f64,
    /// How many rolls the rules could not have made, and the first few as faults.
    pub misfits: u64,
    pub(super) faults: Vec<Fault>,
}

impl ShownDice {
    pub(super) fn are_in(&self, template: TemplateId) -> bool {
        self.last_dice.contains_key(&template)
    }

    /// Takes a sentence's dice. Numbers are better evidence of being dice if they change.
    pub fn see(
        &mut self,
        sentence: &Sentence,
        template: &Template,
        source: &DiceSource,
        form: Form,
        model: &GameModel,
    ) {
        let dice = source.dice(sentence);

        let is_repeat = self.last_dice.get(&sentence.template) == Some(&dice);
        let per_number =
            (model.die.sides().len() as f64).log2() + if source.is_total { 0.7 } else { 0.0 };
        let surprise = |face: i64| {
            if is_repeat {
                0.3
            } else {
                surprise_of(face).min(per_number + 1.5)
            }
        };
        let bits: f64 = dice
            .iter()
            .filter_map(|cell| cell.number())
            .map(|face| surprise(face) - per_number)
            .sum();
        // Stuck dice that are shown again repeat for a reason.
        self.bits += if form == Form::StuckShownAgain {
            bits.max(0.0)
        } else {
            bits.max(-1.2 * dice.len() as f64)
        };
        // Two dice and then a mark are a sum, even where it is wrong.
        let is_a_sum = model.kind.rolls_a_total() && template.is_after_a_mark(source.last + 1);
        if !source.piecemeal && (is_a_sum || model.kind.dice_stick()) {
            self.bits += if is_a_sum {
                A_SUM
            } else {
                RIGHT_NUMBER_OF_DICE
            };
        }

        let total = dice.iter().filter_map(|cell| cell.number()).sum();
        let before = self.last_shown.replace((sentence.template, total));
        let may_restate =
            before.is_some_and(|before| before.0 != sentence.template && before.1 == total);
        let is_called_a_total =
            source.is_total && template.is_labelled(source.first, Topic::DiceTotal);
        if (template.calls_dice(source.first) || is_called_a_total) && !may_restate && !is_repeat {
            self.word_bits += CALLED_A_DIE * dice.len() as f64;
        }
        self.last_dice.insert(sentence.template, dice);
    }

    /// Takes what replaying them cost, and the fault if they did not fit.
    pub(super) fn see_step(&mut self, step: &ReplayStep, misfit: Option<Fault>) {
        self.bits -= GUESSWORK * step.cost;
        if let Some(fault) = misfit {
            self.misfits += 1;
            self.bits -= A_MISFIT;
            if self.faults.len() < MAX_FAULTS {
                self.faults.push(fault);
            }
        }
    }
}
