//! All the evidence on one file under one model, gathered as the file goes by.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::dice::ShownDice;
use super::endings::Endings;
use super::events::{Happenings, Occasions, Occurrence};
use super::figures::{Key, PlaceInList, figures, hint_for};
use super::purse::Purse;
use super::slots::Slot;
use super::tally::Sighting;
use super::turns::{GoalWatch, Turns};
use crate::check::layout::DiceSource;

use crate::check::replay::{GameModel, ReplayState, ReplayStep};
use crate::check::text::templates::{Line, Sentence, TemplateId, Templates};

/// Memory stays flat, since slots past this many are let go.
const MAX_SLOTS: usize = 1500;

#[derive(Default)]
pub struct Evidence {
    pub dice: ShownDice,
    pub(super) slots: BTreeMap<Key, Slot>,
    /// By template.
    pub(super) occasions: Vec<Occasions>,
    pub(super) happenings: Happenings,
    pub(super) endings: Endings,
    pub(super) turns: Turns,
    pub goal: GoalWatch,
    purse: Purse,
    /// The file's first template, and the round that it last came before.
    first_template: Option<TemplateId>,
    round_of_new_run: u64,
    pub(super) has_choices: bool,
    pub rolls: u64,
    pub games: u64,
}

impl Evidence {
    /// Whether some figure of a race has grown to the goal, whatever it was read as.
    pub fn shows_the_goal_reached(&self, model: &GameModel) -> bool {
        let reaches = |slot: &Slot, goal| {
            slot.highest >= goal
                && (slot.lowest < goal || slot.sightings == 1 && slot.highest > goal)
        };
        model
            .goal()
            .is_some_and(|goal| self.slots.values().any(|slot| reaches(slot, goal)))
    }

    pub fn has_quit(&self) -> bool {
        self.endings.gap.has_quit
    }

    pub fn see_step(
        &mut self,
        step: &ReplayStep,
        before: &ReplayState,
        place: &Line,
        model: &GameModel,
    ) {
        let standing = &step.standing;
        let fault = step.fault.clone().and_then(|fault| {
            self.endings
                .blame(fault.at(place, before.round), before, standing)
        });
        self.dice.see_step(step, fault);
        if before.has_begun() && !standing.has_begun() {
            self.endings.close_a_run(before);
        }
        if !step.has_rolled {
            return;
        }
        self.rolls += 1;
        self.has_choices |= standing.roll.has_choice;
        self.games += u64::from(standing.table.is_over);
        self.happenings.add(standing);
        let gap = &self.endings.gap;
        self.turns.see_roll(before, standing);
        if let Some(goal) = model.goal() {
            let has_news = gap
                .said
                .iter()
                .any(|said| self.occasions[said.template].count == 1);
            self.goal.see_roll(goal, standing, has_news, place);
        }
        self.endings.next_roll(before, place);
        if standing.table.rolls == 1 {
            self.purse.begin_game();
        }
    }

    pub fn see(
        &mut self,
        sentence: &Sentence,
        templates: &Templates,
        source: Option<&DiceSource>,
        standing: &Rc<ReplayState>,
        model: &GameModel,
    ) {
        if self.occasions.len() < templates.all.len() {
            self.occasions
                .resize_with(templates.all.len(), Occasions::default);
        }
        if standing.is_lost || !standing.spare.is_empty() {
            return;
        }
        let (template, occasions) = (
            &templates.all[sentence.template],
            &mut self.occasions[sentence.template],
        );
        if standing.has_begun() {
            self.endings
                .observe(sentence, template, occasions.is_in_banner, standing);
            if let Some(goal) = model.goal()
                && !occasions.is_in_banner
            {
                self.endings
                    .watch_for_a_winner(sentence, template, standing, goal);
            }
            // After giving up, a program says what it would at the end of a game.
            if !self.endings.gap.has_quit || standing.ends_round() {
                occasions.observe(&sentence.place, standing, &self.happenings);
            }
        } else {
            occasions.is_in_banner = true;
        }
        if *self.first_template.get_or_insert(sentence.template) == sentence.template
            && occasions.is_always(Occurrence::RoundEnds)
        {
            self.round_of_new_run = standing.rounds_begun;
        }
        let may_be_new_run = match model.goal() {
            Some(goal) => standing.lead(2) >= goal,
            None => self.round_of_new_run >= standing.round.max(1) || model.kind.dice_stick(),
        };
        let at = Sighting {
            place: &sentence.place,
            standing,
            model,
            may_be_new_run,
        };
        for (key, cells) in figures(sentence, source) {
            if self.slots.len() == MAX_SLOTS && !self.slots.contains_key(&key) {
                continue;
            }
            let new = || {
                Slot::new(
                    model,
                    key.position == PlaceInList::Whole,
                    hint_for(key, sentence, template, source, model),
                )
            };
            self.slots
                .entry(key)
                .or_insert_with(new)
                .observe(cells, &at, &mut self.purse);
        }
        if source.is_none() && model.kind.is_for_money() {
            let said_since_the_roll = self.endings.gap.said.len();
            self.purse
                .see_sentence(sentence, template, standing, said_since_the_roll);
        }
    }
}
