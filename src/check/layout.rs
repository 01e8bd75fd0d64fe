//! Where a program prints its dice, and in what form.

use std::collections::{BTreeMap, BTreeSet};

use super::text::templates::{Sentence, TemplateId, Templates};
use super::text::tokens::ListItem;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DiceLayout {
    pub sources: BTreeMap<TemplateId, DiceSource>,
    pub form: Form,
    /// Templates after which the next dice begin a new game, whatever the rules say. One bug then spoils only one game.
    pub closers: BTreeSet<TemplateId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    /// Just the dice that were rolled.
    #[default]
    Faces,
    Totals,
    /// The stuck dice too, by their faces or as zeros.
    StuckShownAgain,
    /// The face that loses a turn is not shown at all.
    BustHidden,
}

/// The numbers of a template that are dice: of every `stride`th slot from `first` to `last`, all but those at the ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DiceSource {
    pub first: usize,
    pub last: usize,
    pub stride: usize,
    pub skip_first: usize,
    pub skip_last: usize,

    /// Whether its dice go to whichever rolls come next. Otherwise each sentence has one whole roll.
    pub piecemeal: bool,
    /// Whether it keeps a place for each stuck die.
    pub has_blanks: bool,
    /// Whether it ever shows the face that loses a turn.
    pub shows_busts: bool,
    /// Whether it has a roll's total, and not its faces.
    pub is_total: bool,
    /// The face that it tells of in words, if it has no numbers.
    pub worded_face: Option<i64>,
}

impl DiceSource {
    pub const PATTERN: Self = Self {
        first: 0,
        last: 0,
        stride: 1,
        skip_first: 0,
        skip_last: 0,

        piecemeal: true,
        has_blanks: false,
        shows_busts: true,
        is_total: false,
        worded_face: None,
    };

    pub fn is_one_whole_slot(&self) -> bool {
        self.first == self.last && self.skip_first + self.skip_last == 0
    }

    pub fn has_slot(&self, slot: usize) -> bool {
        (self.first..=self.last).contains(&slot) && (slot - self.first).is_multiple_of(self.stride)
    }

    pub fn dice(&self, sentence: &Sentence) -> Vec<ListItem> {
        if let Some(face) = self.worded_face {
            return vec![ListItem::Number(face)];
        }
        let slots = sentence.slots[self.first..=self.last]
            .iter()
            .step_by(self.stride);
        let mut cells: Vec<ListItem> = slots.flatten().skip(self.skip_first).copied().collect();
        cells.truncate(cells.len().saturating_sub(self.skip_last));

        cells
    }
}

impl DiceLayout {
    pub fn form_of(&self, template: TemplateId) -> Form {
        match self.sources.get(&template) {
            Some(source) if source.is_total => Form::Totals,
            _ => self.form,
        }
    }

    /// Takes the templates from `first_new` on for dice too, if they have the words that lead up to dice in another.
    pub fn adopt(&mut self, templates: &Templates, first_new: TemplateId) {
        for (id, template) in templates.all.iter().enumerate().skip(first_new) {
            let is_alike = |&(&known, source): &(&TemplateId, &DiceSource)| {
                let [own, other] = [template, &templates.all[known]]
                    .map(|template| template.context(source.first, source.last));
                own.len() > 1 && own == other
            };
            if let Some((_, &source)) = self.sources.iter().find(is_alike) {
                self.sources.insert(id, source);
            }
        }
    }
}
