//! Signs that part of a file was not understood, so that what looks like a fault may be our own.

use super::figures::{Key, PlaceInList};
use super::findings::Interpretation;
use super::slots::Slot;
use super::whole::Evidence;
use crate::check::replay::GameModel;
use crate::check::text::labels::Topic;
use crate::check::text::templates::{Line, Template, Templates};

/// How many lines back one stray number casts doubt. A race's totals are shown only when a turn is over.
const NEARBY: u64 = 6;
const NEARBY_IN_A_RACE: u64 = 12;

/// The largest number that could stand for a roll: a face, or in craps a total.
fn highest_roll(model: &GameModel) -> i64 {
    let highest_face = model.highest_face();
    highest_face.saturating_mul(if model.kind.rolls_a_total() { 2 } else { 1 })
}

impl Evidence {
    /// A line before this one whose numbers could be dice, but were not read as anything.
    pub fn stray_dice(
        &self,
        findings: &Interpretation,
        templates: &Templates,
        model: &GameModel,
        line: u64,
    ) -> Option<u64> {
        let highest_face = model.highest_face();
        let highest = highest_roll(model);
        let nearby = model.goal().map_or(NEARBY, |_| NEARBY_IN_A_RACE);
        let stray_line = |(key, slot): (&Key, &Slot)| {
            let template = &templates.all[key.template];
            let has_dice = self.dice.are_in(key.template);
            let mut read_here = findings
                .slots
                .keys()
                .filter(|read| read.template == key.template);
            let is_read = read_here.any(|read| read.slot == key.slot);
            let is_beside_named_dice =
                has_dice && template.slot_of_dice.is_some() && slot.highest > highest_face;
            let numbers_a_die = has_dice
                && (model.dice > 2 || slot.sightings > 1)
                && slot.highest <= model.dice as i64;
            // No two dice add up to 1.
            let is_no_roll = model.kind.rolls_a_total() && slot.highest == 1;
            if key.position == PlaceInList::Whole
                || is_no_roll
                || template.states_a_rule()
                || is_beside_named_dice
                || numbers_a_die
                || is_read
                || !slot.could_be_dice(highest)
            {
                return None;
            }
            let is_just_before = |stray: &u64| (line.saturating_sub(nearby)..line).contains(stray);
            slot.lines.iter().copied().find(is_just_before)
        };
        self.slots.iter().filter_map(stray_line).min()
    }

    /// How many numbers are left unread that vary as dice do, in a template of their own.
    pub fn strays(&self, findings: &Interpretation, model: &GameModel) -> u64 {
        let is_a_stray = |(key, slot): &(&Key, &Slot)| {
            key.position != PlaceInList::Whole
                && slot.varies_like_dice()
                && slot.could_be_dice(highest_roll(model))
                && !self.dice.are_in(key.template)
                && findings
                    .slots
                    .keys()
                    .all(|read| read.template != key.template)
        };
        self.slots
            .iter()
            .filter(is_a_stray)
            .map(|(_, slot)| slot.sightings)
            .sum()
    }

    /// A line of a template that keeps showing handfuls of faces, which the replay never had. No fault can then be trusted.
    pub fn unread_handful(&self, findings: &Interpretation, model: &GameModel) -> Option<u64> {
        let highest_face = model.highest_face();
        let is_a_handful = |(key, slot): &(&Key, &Slot)| {
            let is_here = |other: &&Key| (other.template, other.slot) == (key.template, key.slot);
            let shows_faces =
                slot.varies_like_dice() && slot.lowest > 0 && slot.highest <= highest_face;
            key.position == PlaceInList::Whole
                && shows_faces
                && !self.dice.are_in(key.template)
                && findings.slots.keys().find(is_here).is_none()
                && self
                    .slots
                    .keys()
                    .filter(is_here)
                    .any(|other| other.length > 2)
        };
        self.slots
            .iter()
            .filter(is_a_handful)
            .map(|(_, slot)| slot.lines[0])
            .min()
    }

    /// A line that is part of the game, but lacks the number that the replay needs.
    pub fn garbled(&self, findings: &Interpretation, templates: &Templates) -> Option<Line> {
        self.score_without_a_number(findings, templates)
            .or_else(|| self.endings.unshown_roll())
    }

    fn score_without_a_number(
        &self,
        findings: &Interpretation,
        templates: &Templates,
    ) -> Option<Line> {
        let is_prescribed = |key: &&Key| {
            self.slots[key]
                .hint
                .is_some_and(|hint| hint.is_prescribed && hint.topic == Topic::Score)
        };
        let scores: Vec<&Template> = findings
            .slots
            .keys()
            .filter(is_prescribed)
            .map(|key| &templates.all[key.template])
            .collect();
        let lacks_its_number = |template: &Template| {
            let has_same_words = scores
                .iter()
                .any(|score| !score.is_bare() && score.words().eq(template.words()));
            has_same_words
                && template.words().count() == template.parts.len()
                && !template.labels_others
        };
        templates
            .all
            .iter()
            .zip(&self.occasions)
            .find(|(template, _)| lacks_its_number(template))?
            .1
            .first
            .clone()
    }
}

impl Slot {
    fn varies_like_dice(&self) -> bool {
        self.sightings > 2 && self.highest - self.lowest > 3
    }

    fn could_be_dice(&self, highest: i64) -> bool {
        let is_fixed = self.lowest == self.highest && self.sightings > 1;
        let may_mean_something = self
            .tallies
            .iter()
            .any(|tally| tally.hits > 0 && tally.misses == 0);
        (1..=highest).contains(&self.lowest)
            && self.highest <= highest
            && (self.opening.is_none() || self.varies_like_dice())
            && !is_fixed
            && !may_mean_something
    }
}
