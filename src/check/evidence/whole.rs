//! All the evidence on one file under one model, gathered as the file goes by.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::endings::Endings;
use super::events::{Event, Happenings, Occasions};
use super::figures::{Key, Position, figures, hint_for};
use super::purse::Purse;
use super::slots::Slot;
use super::tally::Sighting;
use crate::check::fault::{Fault, Recurring};
use crate::check::layout::{Form, Source};
use crate::check::profile::{BUST_FACE, Kind};
use crate::check::replay::{GameModel, Standing, Step, surprise_of};
use crate::check::text::labels::Topic;
use crate::check::text::templates::{Place, Sentence, Template, TemplateId, Templates};
use crate::check::text::tokens::{Cell, FRACTION};

/// Memory stays flat, since slots and faults past these many are let go.
const MAX_SLOTS: usize = 1500;
const MAX_FAULTS: usize = 50;
// In bits.
const A_MISFIT: f64 = 6.0;
const RIGHT_NUMBER_OF_DICE: f64 = 1.5;
/// One fair die is no easier to guess than any small number, but it is likelier to be a die.
const A_LONE_DIE: f64 = 0.6;
const A_SUM: f64 = 3.0;
const CALLED_A_DIE: f64 = 2.5;
/// The share of what a guess costs the search that is held against the layout. Most guesses are ordinary holds.
const GUESSWORK: f64 = 0.4;

#[derive(Default)]
pub struct Evidence {
    pub(super) slots: BTreeMap<Key, Slot>,
    /// By template.
    pub(super) occasions: Vec<Occasions>,
    last_dice: BTreeMap<TemplateId, Vec<Cell>>,
    /// The template that last had dice, and their total.
    last_shown: Option<(TemplateId, i64)>,
    pub(super) happenings: Happenings,
    pub(super) endings: Endings,
    purse: Purse,
    pub(super) dice_bits: f64,
    /// For dice that the words call dice. It says where they are, but nothing of which game they belong to.
    pub word_bits: f64,
    pub(super) dice_faults: Vec<Fault>,
    pub misfits: u64,
    pub(super) turns: u64,
    /// How many turns have had to be supposed, of which no dice are shown, and the round before the first.
    skipped_turns: u64,
    pub(super) first_skip: Option<u64>,
    pub(super) hides_busts: bool,
    pub(super) has_choices: bool,
    /// The file's first template, and the round that it last came before.
    first_template: Option<TemplateId>,
    round_of_new_run: u64,
    /// The round in which a player of two reached a race's goal, and the signs that play went on regardless.
    round_of_goal: Option<u64>,
    pub(super) overruns: Recurring,
    pub(super) rolls_after_a_bust: Recurring,
    pub has_turn_after_goal: bool,

    pub rolls: u64,
    pub games: u64,
}

impl Evidence {
    pub(super) fn has_dice(&self, template: TemplateId) -> bool {
        self.last_dice.contains_key(&template)
    }

    /// Whether some figure of a race has grown to the goal, whatever it was read as.
    pub fn shows_the_goal_reached(&self, model: &GameModel) -> bool {
        let reaches = |slot: &Slot, goal| {
            slot.highest >= goal
                && (slot.lowest < goal || slot.sightings == 1 && slot.highest > goal)
        };
        model
            .profile
            .goal()
            .is_some_and(|goal| self.slots.values().any(|slot| reaches(slot, goal)))
    }

    pub fn has_quit(&self) -> bool {
        self.endings.gap.has_quit
    }

    /// Takes a sentence's dice. Numbers are better evidence of being dice if they change.
    pub fn see_dice(
        &mut self,
        sentence: &Sentence,
        template: &Template,
        source: &Source,
        form: Form,
        model: &GameModel,
    ) {
        let dice = source.dice(sentence);
        self.hides_busts = form == Form::BadFaceHidden;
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
        // Stuck dice that are shown again repeat for a reason, and so does the line that tells of a bust.
        let is_bust = model.profile.goal().is_some() && dice == [Cell::Number(BUST_FACE)];
        self.dice_bits += if form == Form::StuckShownAgain || is_bust {
            bits.max(0.0)
        } else {
            bits.max(-1.2 * dice.len() as f64)
        };
        // Two dice and then a mark are a sum, even where it is wrong.
        let is_a_sum = model.profile.is_staked() && template.is_after_a_mark(source.last + 1);
        if !source.piecemeal && (is_a_sum || model.profile.kind == Kind::Sticking) {
            self.dice_bits += if is_a_sum {
                A_SUM
            } else {
                RIGHT_NUMBER_OF_DICE
            };
        }
        if model.profile.goal().is_some() && !is_repeat {
            self.dice_bits += A_LONE_DIE;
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

    pub fn see_step(&mut self, step: &Step, before: &Standing, place: &Place, model: &GameModel) {
        let standing = &step.standing;
        self.dice_bits -= GUESSWORK * step.cost
            + if standing.is_lost {
                2.0 * RIGHT_NUMBER_OF_DICE
            } else {
                0.0
            };
        let fault = step
            .fault
            .clone()
            .map(|fault| fault.at(place, before.round));
        if let Some(fault) = fault.and_then(|fault| self.endings.blame(fault, before, standing)) {
            (self.misfits, self.dice_bits) = (self.misfits + 1, self.dice_bits - A_MISFIT);
            if self.dice_faults.len() < MAX_FAULTS {
                self.dice_faults.push(fault);
            }
        }
        if before.has_begun() && !standing.has_begun() {
            self.endings.close_a_run(before);
        }
        if !step.has_rolled {
            return;
        }
        self.rolls += 1;
        self.has_choices |= standing.roll.has_choice;
        if standing.round > before.round + 1 {
            self.see_a_skipped_turn(before, place);
        }
        self.games += u64::from(standing.table.is_over);
        self.happenings.add(standing);
        if let Some(goal) = model.profile.goal() {
            self.watch_the_goal(goal, standing, place);
        }
        self.endings.next_roll(before, place);
        if standing.table.rolls == 1 {
            self.turns += 1;
            self.purse.begin_game();
        }
    }

    /// A player who passes without rolling is at least asked. Where no line comes between, nobody has had a turn.
    fn see_a_skipped_turn(&mut self, before: &Standing, place: &Place) {
        self.skipped_turns += 1;
        self.first_skip.get_or_insert(before.round);
        let said = &self.endings.gap.said;
        let follows_at_once = said
            .iter()
            .all(|line| line.place.line == said[0].place.line);
        if before.is_bust()
            && follows_at_once
            && !before.roll.is_guessed
            && self.turns > 2 * self.skipped_turns
        {
            let fault = Fault::new(format!(
                "the same player rolls again, but a {BUST_FACE} ends the turn"
            ));
            self.rolls_after_a_bust
                .add(|| fault.at(place, before.round));
        }
    }

    /// The other player may be given a last turn, to even the turns or with a word to say so. The winner gets no more.
    fn watch_the_goal(&mut self, goal: i64, standing: &Standing, place: &Place) {
        let is_banked = standing.totals.seats[1].iter().any(|&total| total >= goal);
        self.round_of_goal = self
            .round_of_goal
            .or(Some(standing.round))
            .filter(|_| is_banked);
        self.has_turn_after_goal |= self
            .round_of_goal
            .is_some_and(|round| standing.round > round);
        let mut said = self.endings.gap.said.iter();
        let is_announced = said.any(|said| self.occasions[said.template].count == 1);
        let is_a_turn_too_many = |round: &u64| {
            let is_uneven = standing.round == round + 1 && standing.seat(2) == 0 && !is_announced;
            (is_uneven || standing.round == round + 2) && standing.table.rolls == 1
        };
        if let Some(round) = self.round_of_goal.filter(is_a_turn_too_many) {
            let message = format!("play goes on, but a player has already reached {goal}");
            let is_exact = standing.totals.seats[1].contains(&goal);
            let cause = is_exact
                .then(|| format!("it tests for more than {goal}, where {goal} itself wins"));
            self.overruns.add(|| Fault {
                cause,
                ..Fault::new(message).at(place, round)
            });
        }
    }

    pub fn see(
        &mut self,
        sentence: &Sentence,
        templates: &Templates,
        source: Option<&Source>,
        standing: &Rc<Standing>,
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
            if let Some(goal) = model.profile.goal()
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
            && occasions.is_always(Event::RoundEnds)
        {
            self.round_of_new_run = standing.rounds_begun;
        }
        let may_be_new_run = match model.profile.kind {
            Kind::Race { goal } => standing.lead(2) >= goal,
            _ => {
                self.round_of_new_run >= standing.round.max(1)
                    || model.profile.kind == Kind::Sticking
            }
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
                    key.position == Position::Whole,
                    hint_for(key, sentence, template, source, model),
                )
            };
            self.slots
                .entry(key)
                .or_insert_with(new)
                .observe(cells, &at, &mut self.purse);
        }
        if source.is_none() && model.profile.is_staked() {
            if template.words().any(|word| word == FRACTION) && !sentence.place.text.contains('%') {
                self.purse.see_cents();
            }
            let amounts = sentence
                .slots
                .iter()
                .flatten()
                .filter_map(|cell| cell.number());
            let is_of_the_roll = |amount: i64| {
                let is_near = !standing.table.is_over || self.endings.gap.said.len() <= 3;
                is_near
                    && !template.is_bare()
                    && (amount == standing.roll.total
                        || standing.roll.faces.contains(&amount)
                        || standing.table.target == Some(amount)
                        || !standing.table.is_over
                            && (0..=1).contains(&amount.saturating_sub(standing.table.rolls)))
            };
            for amount in amounts.filter(|&amount| !is_of_the_roll(amount)) {
                self.purse.see(amount, standing);
            }
        }
    }
}
