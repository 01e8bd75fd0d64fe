//! The numbers of a sentence that are not its dice.

use crate::check::layout::DiceSource;
use crate::check::replay::GameModel;
use crate::check::text::labels::{Label, Topic, names_a_result};
use crate::check::text::templates::{Sentence, Template, TemplateId};
use crate::check::text::tokens::ListItem;

/// Numbers further along a list than this are not read one by one.
const MAX_PLACES: usize = 6;

/// Where in a template a figure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub template: TemplateId,
    pub slot: usize,
    pub position: PlaceInList,
    /// The length of its list, since the first of two numbers need not mean what a lone one does.
    pub length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PlaceInList {
    /// The slot as one list.
    Whole,
    Nth(usize),
    /// After the dice, counting back.
    FromEnd(usize),
}

/// Each figure, with its cells. A list is given both whole and number by number, as either may be what it means.
pub fn figures<'a>(
    sentence: &'a Sentence,
    source: Option<&DiceSource>,
) -> Vec<(Key, &'a [ListItem])> {
    let mut found = Vec::new();
    for (slot, cells) in sentence.slots.iter().enumerate() {
        let is_dice = source.is_some_and(|source| source.has_slot(slot));
        let key = |position| {
            let length = if is_dice || position == PlaceInList::Whole {
                0
            } else {
                cells.len().min(MAX_PLACES)
            };
            Key {
                template: sentence.template,
                slot,
                position,
                length,
            }
        };
        let nth = |at: usize| Some((key(PlaceInList::Nth(at)), cells.get(at..=at)?));
        let from_end = |back: usize| {
            let at = cells.len().checked_sub(back + 1)?;
            Some((key(PlaceInList::FromEnd(back)), &cells[at..=at]))
        };
        match source.filter(|source| source.has_slot(slot)) {
            Some(source) => {
                if slot == source.first {
                    found.extend((0..source.skip_first).filter_map(nth));
                }
                if slot == source.last {
                    found.extend((0..source.skip_last).filter_map(from_end));
                }
            }
            None => {
                found.push((key(PlaceInList::Whole), &cells[..]));
                found.extend((0..MAX_PLACES).map_while(nth));
            }
        }
    }
    found
}

/// What its label, or its place, says that a figure is.
pub fn hint_for(
    key: Key,
    sentence: &Sentence,
    template: &Template,
    source: Option<&DiceSource>,
    model: &GameModel,
) -> Option<Label> {
    let hints = template.hints.get(key.slot).map_or(&[][..], Vec::as_slice);
    let follows_the_dice = source.is_some_and(|source| key.slot == source.last + 1);
    match key.position {
        PlaceInList::Whole => hints
            .first()
            .copied()
            .filter(|hint| hint.topic == Topic::StuckDice),
        // The last column of the assignment's table.
        PlaceInList::FromEnd(0) => hints
            .first()
            .copied()
            .filter(|hint| hint.is_prescribed && hint.topic == Topic::Score),
        PlaceInList::Nth(0)
            if follows_the_dice
                && hints.iter().all(|hint| hint.topic == Topic::SomeScore)
                && model.kind.rolls_a_total()
                && (template.is_after_a_mark(key.slot)
                    || names_a_result(&template.label(key.slot))) =>
        {
            Some(Label {
                topic: Topic::DiceTotal,
                is_prescribed: false,
            })
        }
        PlaceInList::Nth(at) if hints.len() == sentence.slots[key.slot].len() => {
            hints.get(at).copied()
        }
        _ => None,
    }
}
