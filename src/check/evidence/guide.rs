//! Scores a course of play by what is known of the slots and templates, so that unseen choices can be found.

use std::collections::BTreeMap;

use super::events::Occurrence;
use super::figures::{Key, PlaceInList, figures};
use crate::check::layout::DiceLayout;
use crate::check::meaning::{Meaning, Meaning::*};
use crate::check::replay::{GameModel, Guide, ReplayState, surprise_of};
use crate::check::text::templates::{Sentence, TemplateId};
use crate::check::text::wording::TypedAnswer;

// In bits. A miss costs more than any lawful guess, so that a course with a fault is the last resort.
const A_MISS: f64 = 8.0;
const AN_EVENT_OUT_OF_PLACE: f64 = 2.0;
const UNBANKED: f64 = 2.4;
/// An answer to go on counts for less against a hold, since it may be the next player's.
const A_TYPED_HOLD: f64 = 6.0;

/// What an earlier reading found. At first nothing is known, and any likely meaning will do for any figure.
#[derive(Clone, Default)]
pub struct Meanings {
    pub slots: BTreeMap<Key, Meaning>,
    pub templates: BTreeMap<TemplateId, Occurrence>,
}

struct Guided<'a> {
    meanings: &'a Meanings,
    model: &'a GameModel,
    layout: &'a DiceLayout,
}

impl Meanings {
    pub fn guide<'a>(&'a self, model: &'a GameModel, layout: &'a DiceLayout) -> impl Guide {
        Guided {
            meanings: self,
            model,
            layout,
        }
    }
}

fn is_likely(meaning: Meaning) -> bool {
    matches!(
        meaning,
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
    fn agreement(&self, sentence: &Sentence, standing: &ReplayState, slips: &mut [i64; 2]) -> f64 {
        let event = self.meanings.templates.get(&sentence.template);
        let mut bits = if event.is_some_and(|event| !event.holds(standing)) {
            -AN_EVENT_OUT_OF_PLACE
        } else {
            0.0
        };
        bits += match sentence.answer {
            Some(TypedAnswer::Hold) if standing.roll.banked > 0 => 3.0 * A_TYPED_HOLD,
            Some(TypedAnswer::No) if standing.roll.banked > 0 => A_TYPED_HOLD,
            Some(TypedAnswer::GoOn) if standing.roll.banked > 0 => -A_TYPED_HOLD / 2.0,
            _ => 0.0,
        };
        for (key, cells) in figures(sentence, self.layout.sources.get(&sentence.template)) {
            let (Some(stated), false) = (cells[0].number(), key.position == PlaceInList::Whole)
            else {
                continue;
            };
            bits += match self.meanings.slots.get(&key) {
                Some(&meaning) if meaning.slip().map_or(meaning, |slip| slip.0).is_result() => {
                    self.known(meaning, stated, standing, slips)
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
    fn unknown(&self, stated: i64, standing: &ReplayState) -> f64 {
        let fits = |meaning: Meaning| standing.expected(meaning, self.model).allows(stated);
        let likely = self
            .model
            .possible_meanings
            .iter()
            .copied()
            .filter(|&meaning| is_likely(meaning));
        let bits = |meaning: Meaning| match meaning {
            Pot | Score | Points | Field(_) if stated > 3 || self.meanings.slots.is_empty() => {
                surprise_of(stated)
            }
            _ if stated <= 3 => 0.0,
            OwnSeat { of: 3 } | SeatWithLostPots(_) => surprise_of(stated) - UNBANKED,
            _ => surprise_of(stated) - self.discount(meaning, stated, standing).max(0.5),
        };
        likely
            .filter(|&meaning| fits(meaning))
            .map(bits)
            .fold(0.0, f64::max)
    }

    /// A total that counts a pot not yet banked is more often a sign that it has been.
    fn discount(&self, meaning: Meaning, stated: i64, standing: &ReplayState) -> f64 {
        let is_total = meaning.is_seat() || matches!(meaning, Takings | SeatWithLostPots(_));
        if is_total && standing.expected(meaning, self.model).value != Some(stated) {
            UNBANKED
        } else {
            0.0
        }
    }

    fn known(
        &self,
        meaning: Meaning,
        stated: i64,
        standing: &ReplayState,
        slips: &mut [i64; 2],
    ) -> f64 {
        let expected = standing.expected(meaning, self.model);
        if expected.allows(stated) {
            return surprise_of(stated) - self.discount(meaning, stated, standing);
        }
        if meaning.is_running()
            && slips
                .iter()
                .any(|slip| expected.allows(stated.saturating_sub(*slip)))
        {
            return surprise_of(stated) - 0.7;
        }
        if let Some(value) = expected.value
            && meaning.is_running()
        {
            *slips = [stated.saturating_sub(value), slips[0]];
        }
        -A_MISS
    }
}
