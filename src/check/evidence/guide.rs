//! Scores a course of play by what is known of the slots and templates, so that unseen choices can be found.

use std::collections::BTreeMap;

use super::events::Event;
use super::figures::{Key, PlaceInList, figures};
use crate::check::layout::Layout;
use crate::check::quantity::{Quantity, Quantity::*};
use crate::check::replay::{GameModel, Guide, Standing, surprise_of};
use crate::check::text::templates::{Sentence, TemplateId};
use crate::check::text::wording::Answer;

// In bits. A miss costs more than any lawful guess, so that a course with a fault is the last resort.
const A_MISS: f64 = 8.0;
const AN_EVENT_OUT_OF_PLACE: f64 = 2.0;
const UNBANKED: f64 = 2.4;
/// An answer to go on counts for less against a hold, since it may be the next player's.
const A_TYPED_HOLD: f64 = 6.0;

/// What an earlier reading found. At first nothing is known, and any likely meaning will do for any figure.
#[derive(Clone, Default)]
pub struct Meanings {
    pub slots: BTreeMap<Key, Quantity>,
    pub templates: BTreeMap<TemplateId, Event>,
}

struct Guided<'a> {
    meanings: &'a Meanings,
    model: &'a GameModel,
    layout: &'a Layout,
}

impl Meanings {
    pub fn guide<'a>(&'a self, model: &'a GameModel, layout: &'a Layout) -> impl Guide {
        Guided {
            meanings: self,
            model,
            layout,
        }
    }
}

fn is_likely(quantity: Quantity) -> bool {
    matches!(
        quantity,
        Pot | Banked
            | Score
            | Points
            | Takings
            | Field(_)
            | Seat { of: 2, .. }
            | OwnSeat { of: 2 | 3 }
            | NextSeat { of: 2 }
            | SeatWithLostPots(_)
    )
}

impl Guide for Guided<'_> {
    fn agreement(&self, sentence: &Sentence, standing: &Standing, slips: &mut [i64; 2]) -> f64 {
        let event = self.meanings.templates.get(&sentence.template);
        let mut bits = if event.is_some_and(|event| !event.holds(standing)) {
            -AN_EVENT_OUT_OF_PLACE
        } else {
            0.0
        };
        bits += match sentence.answer {
            Some(Answer::Hold) if standing.roll.banked > 0 => 3.0 * A_TYPED_HOLD,
            Some(Answer::No) if standing.roll.banked > 0 => A_TYPED_HOLD,
            Some(Answer::GoOn) if standing.roll.banked > 0 => -A_TYPED_HOLD / 2.0,
            _ => 0.0,
        };
        for (key, cells) in figures(sentence, self.layout.sources.get(&sentence.template)) {
            let (Some(stated), false) = (cells[0].number(), key.position == PlaceInList::Whole)
            else {
                continue;
            };
            bits += match self.meanings.slots.get(&key) {
                Some(&quantity) if quantity.slip().map_or(quantity, |slip| slip.0).is_result() => {
                    self.known(quantity, stated, standing, slips)
                }
                Some(_) => 0.0,
                None => self.unknown(stated, standing),
            };
        }
        bits
    }
}

impl Guided<'_> {
    /// A small number may be a menu's, so it is not taken for a total.
    fn unknown(&self, stated: i64, standing: &Standing) -> f64 {
        let fits = |quantity: Quantity| standing.expected(quantity, self.model).allows(stated);
        let likely = self
            .model
            .quantities
            .iter()
            .copied()
            .filter(|&quantity| is_likely(quantity));
        let bits = |quantity: Quantity| match quantity {
            Pot | Score | Points | Field(_) if stated > 3 || self.meanings.slots.is_empty() => {
                surprise_of(stated)
            }
            _ if stated <= 3 => 0.0,
            OwnSeat { of: 3 } | SeatWithLostPots(_) => surprise_of(stated) - UNBANKED,
            _ => surprise_of(stated) - self.discount(quantity, stated, standing).max(0.5),
        };
        likely
            .filter(|&quantity| fits(quantity))
            .map(bits)
            .fold(0.0, f64::max)
    }

    /// A total that counts a pot not yet banked is more often a sign that it has been.
    fn discount(&self, quantity: Quantity, stated: i64, standing: &Standing) -> f64 {
        let is_total = quantity.is_seat() || matches!(quantity, Takings | SeatWithLostPots(_));
        if is_total && standing.expected(quantity, self.model).value != Some(stated) {
            UNBANKED
        } else {
            0.0
        }
    }

    fn known(
        &self,
        quantity: Quantity,
        stated: i64,
        standing: &Standing,
        slips: &mut [i64; 2],
    ) -> f64 {
        let expected = standing.expected(quantity, self.model);
        if expected.allows(stated) {
            return surprise_of(stated) - self.discount(quantity, stated, standing);
        }
        if quantity.is_running()
            && slips
                .iter()
                .any(|slip| expected.allows(stated.saturating_sub(*slip)))
        {
            return surprise_of(stated) - 0.7;
        }
        if let Some(value) = expected.value
            && quantity.is_running()
        {
            *slips = [stated.saturating_sub(value), slips[0]];
        }
        -A_MISS
    }
}
