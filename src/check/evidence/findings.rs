//! What the evidence comes to: a meaning for each slot and template that has one, and the faults.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::events::{EventReading, Occurrence};
use super::figures::{Key, PlaceInList};
use super::guide::Meanings;
use super::players::{Players, seats_disagree};
use super::reading::{MARGIN, Reading, Setting, Trust};
use super::slots::Slot;
use super::whole::Evidence;
use crate::check::fault::Fault;

use crate::check::replay::{GameModel, ReplayState};
use crate::check::text::labels::Topic;
use crate::check::text::templates::{TemplateId, Templates};

// In bits.
const A_RESULT_TOLD: f64 = 3.0;
/// In a game with choices, a broken figure that earns less than this may be our own wrong guess.
const SURVIVES_GUESSING: f64 = 30.0;

pub struct Interpretation {
    pub slots: BTreeMap<Key, Reading>,
    pub templates: BTreeMap<TemplateId, EventReading>,
    pub faults: Vec<Fault>,
    /// How much of the file is explained.
    pub bits: f64,
    /// How many lines told of a result, and were compared.
    pub results: u64,
    /// Whether the file is in an assignment's own wording.
    pub is_prescribed: bool,
    pub has_final_score: bool,
}

impl Evidence {
    pub fn findings(
        &self,
        templates: &Templates,
        model: &GameModel,
        last: &ReplayState,
    ) -> Interpretation {
        // No assignment is a race, though "game score" is a common label in one.
        let is_prescribed = model.goal().is_none()
            && self.slots.values().any(|slot| {
                slot.hint
                    .is_some_and(|hint| hint.is_prescribed && hint.topic != Topic::RollNumber)
            });
        let mut slots = self.slot_readings(Setting {
            kind: &*model.kind,
            is_prescribed,
            counts_results: self.slots.values().any(Slot::counts_results)
                || self.counts_every_game(last),
            rounds: last.rounds_begun,
        });
        let knows_the_turns = model.goal().is_some() && self.knows_the_turns(&slots);
        if knows_the_turns || model.kind.dice_stick() && self.dice.misfits == 0 {
            self.insist_on_totals(&mut slots, templates);
        }
        let by_template = self.occasions.iter().enumerate();
        let events: BTreeMap<_, _> = by_template
            .filter_map(|(id, when)| Some((id, when.reading(&self.happenings)?)))
            .collect();

        let mut faults = self.dice_faults(is_prescribed);
        faults.extend(self.figure_faults(&slots, model, knows_the_turns));
        // Where the dice do not settle when a turn ends, an event out of place may be our own mistake.
        if !self.has_choices {
            faults.extend(self.event_faults(&events));
            faults.extend(self.endings.early_end(model, last, &self.occasions));
        }
        let (mut bits, results);
        if model.kind.is_for_money()
            || model.game.about.players == 1 && last.totals.wins + last.totals.losses > 0
        {
            let (right, wrong) = self.endings.results();
            bits = A_RESULT_TOLD * (right as f64 - wrong as f64);
            results = right + wrong + self.unworded_results(&events);
            let found = self
                .endings
                .result_faults(templates, &self.occasions, |template| {
                    self.dice.are_in(template)
                });
            faults.extend(found.into_iter().map(|fault| Fault {
                is_doubtful: self.has_choices,
                ..fault
            }));
        } else {
            let players = Players {
                templates,
                occasions: &self.occasions,
                readings: &slots,
                runs: self.endings.closings.len() as u64 + 1,
                shows_the_goal: self.shows_the_goal_reached(model),
                names: OnceCell::new(),
            };
            (bits, results) = (0.0, self.judge_players(&players, model, last, &mut faults));
        }
        bits += self.dice.bits;
        bits += slots.values().map(|reading| reading.bits).sum::<f64>()
            + bits_of_events(&events, model);
        let is_final_score = |(key, reading): (&Key, &Reading)| {
            reading.meaning.is_result()
                && self.occasions[key.template].is_always(Occurrence::RoundEnds)
        };
        let has_final_score = slots.iter().any(is_final_score);
        Interpretation {
            has_final_score,
            slots,
            templates: events,
            faults,
            bits,
            results,
            is_prescribed,
        }
    }

    /// Dice that so often do not fit are more likely to have been misread.
    fn dice_faults(&self, is_prescribed: bool) -> Vec<Fault> {
        let is_chaotic = self.dice.misfits > 1 + self.rolls / 4 && !is_prescribed;
        let doubted = |fault: &Fault| Fault {
            is_doubtful: fault.is_doubtful || is_chaotic,
            ..fault.clone()
        };
        self.dice.faults.iter().map(doubted).collect()
    }

    fn figure_faults(
        &self,
        readings: &BTreeMap<Key, Reading>,
        model: &GameModel,
        knows_the_turns: bool,
    ) -> Vec<Fault> {
        let is_a_race = model.goal().is_some();
        let has_unknown_seats = is_a_race && seats_disagree(readings);
        let mut faults = Vec::new();
        for (key, reading) in readings
            .iter()
            .filter(|(_, reading)| reading.trust == Trust::Broken)
        {
            // Choices other than a race's holds are easily misguessed.
            let may_be_misguessed =
                !is_a_race && self.has_choices && reading.bits < SURVIVES_GUESSING;
            for mut fault in self.slots[key].faults(reading.meaning, knows_the_turns) {
                fault.is_doubtful |= may_be_misguessed && fault.cause.is_none()
                    || has_unknown_seats && reading.meaning.is_seat();
                faults.push(fault);
            }
        }
        faults
    }

    /// A program that is leaving may say what it would at the end of a game, whether or not a key is shown to quit.
    fn event_faults(&self, events: &BTreeMap<TemplateId, EventReading>) -> Vec<Fault> {
        let gaps = self.endings.closings.iter().map(|closing| &closing.0);
        let last_words = gaps.chain([&self.endings.gap]).flat_map(|gap| &gap.said);
        let last_lines: Vec<u64> = last_words.map(|said| said.place.line).collect();
        let mut faults = Vec::new();
        for (&id, reading) in events.iter().filter(|(_, reading)| reading.is_broken) {
            let is_a_farewell = |fault: &Fault| {
                reading.event == Occurrence::RoundEnds && last_lines.contains(&fault.line)
            };
            let found = self.occasions[id].faults(reading.event).into_iter();
            faults.extend(found.filter(|fault| !is_a_farewell(fault)));
        }
        faults
    }

    /// How many lines told of a win or a loss in words that are not known.
    fn unworded_results(&self, events: &BTreeMap<TemplateId, EventReading>) -> u64 {
        let is_one = |(id, reading): &(&TemplateId, &EventReading)| {
            matches!(reading.event, Occurrence::Win | Occurrence::Loss)
                && reading.is_clean
                && !self.endings.has_claims(**id)
        };
        events
            .iter()
            .filter(is_one)
            .map(|(_, reading)| reading.hits)
            .sum()
    }

    /// Whether there are figures called wins and losses that add up to the number of games, or at the end to fewer.
    fn counts_every_game(&self, last: &ReplayState) -> bool {
        let count_of = |topic| {
            let mut slots = self.slots.values();
            let slot = slots.rfind(|slot| slot.hint.is_some_and(|hint| hint.topic == topic))?;
            Some((slot.last()?, slot.sightings))
        };
        let games = last.totals.wins + last.totals.losses;
        let counts = count_of(Topic::Wins).zip(count_of(Topic::Losses));
        counts.is_some_and(|((wins, times), (losses, _))| {
            wins + losses == games || times == 1 && wins + losses < games
        })
    }

    /// Adds the faults in a scoreboard and in who wins, and returns how many winners were judged.
    fn judge_players(
        &self,
        players: &Players<'_>,
        model: &GameModel,
        last: &ReplayState,
        faults: &mut Vec<Fault>,
    ) -> u64 {
        let mut found = players.scoreboard_faults(&self.slots);
        if let Some(winner) = &self.endings.early_winner
            && !players.shows_the_goal
            && (!winner.may_be_unseen || players.are_two() || self.has_dice_of_both_players())
        {
            found.push(winner.fault.clone());
        }
        let is_sound =
            |reading: &Reading| !reading.meaning.is_seat() || reading.trust != Trust::Broken;
        if players.are_two() && players.readings.values().all(is_sound) {
            found.extend(self.goal.overruns.all());
        }
        let closings = self.endings.closings.iter().map(|(gap, last)| (gap, last));
        let mut judged = 0;
        for (gap, last) in closings.chain([(&self.endings.gap, last)]) {
            judged += u64::from(players.judge_winner(gap, last, model.goal(), &mut found));
        }
        // A race that fits only with a turn skipped may have been misread, unless totals that are shown often hold.
        let vouches = |reading: &Reading| {
            reading.meaning.is_seat()
                && reading.trust == Trust::Holds
                && 4 * reading.compared > self.turns.count
        };
        let is_unsure = last.has_skipped && !players.readings.values().any(vouches);
        faults.extend(found.into_iter().map(|fault| Fault {
            is_doubtful: fault.is_doubtful || is_unsure,
            ..fault
        }));
        judged
    }

    /// A slot is read as one list or as separate numbers, whichever explains more.
    fn slot_readings(&self, setting: Setting<'_>) -> BTreeMap<Key, Reading> {
        let mut all: Vec<(Key, Reading)> = self
            .slots
            .iter()
            .filter_map(|(key, slot)| Some((*key, slot.reading(setting)?)))
            .collect();
        let mut readings = BTreeMap::new();
        self.keep_true_banks(&mut all);

        for slot in all.chunk_by(|a, b| (a.0.template, a.0.slot) == (b.0.template, b.0.slot)) {
            let (whole, apart) =
                slot.split_at(usize::from(slot[0].0.position == PlaceInList::Whole));
            let bits = |part: &[(Key, Reading)]| part.iter().map(|found| found.1.bits).sum::<f64>();
            let is_labelled = whole
                .iter()
                .any(|found| self.slots[&found.0].hint.is_some());
            let is_binding = |found: &(Key, Reading)| self.slots[&found.0].has_binding_label();
            let is_whole_better =
                bits(whole) > bits(apart) + MARGIN / 4.0 && !apart.iter().any(is_binding);
            readings.extend(
                if apart.is_empty() || is_labelled || is_whole_better {
                    whole
                } else {
                    apart
                }
                .iter()
                .copied(),
            );
        }
        readings
    }

    /// The faults that show once the figures are given the meanings that they have under better rules.
    pub fn faults_by(&self, own: &Interpretation, better: &Interpretation) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (key, reading) in better
            .slots
            .iter()
            .filter(|(_, reading)| !reading.meaning.is_loose())
        {
            if reading.bits > own.slots.get(key).map_or(0.0, |own| own.bits) + MARGIN / 2.0 {
                faults.extend(
                    self.slots
                        .get(key)
                        .map_or_else(Vec::new, |slot| slot.faults(reading.meaning, false)),
                );
            }
        }
        for (&id, reading) in better
            .templates
            .iter()
            .filter(|(_, reading)| reading.is_clean && reading.bits > MARGIN)
        {
            faults.extend(self.occasions[id].faults(reading.event));
        }
        faults
    }
}

impl Interpretation {
    pub fn meanings(&self) -> Meanings {
        let slots = self.slots.iter().filter(|(_, reading)| reading.bits > 0.0);
        Meanings {
            slots: slots
                .map(|(key, reading)| (*key, reading.meaning))
                .collect(),
            templates: self
                .templates
                .iter()
                .filter(|(_, reading)| reading.is_clean || reading.is_broken)
                .map(|(id, reading)| (*id, reading.event))
                .collect(),
        }
    }

    /// The readings that were put to the test.
    pub fn compared(&self) -> impl Iterator<Item = &Reading> {
        self.slots
            .values()
            .filter(|reading| reading.trust != Trust::Doubtful)
    }

    pub fn tests_a_result(&self) -> bool {
        self.results > 0 || self.compared().any(|reading| reading.meaning.is_result())
    }
}

/// Many lines may tell of one event, but it is news only once. A guessed event is partly our own doing.
fn bits_of_events(events: &BTreeMap<TemplateId, EventReading>, model: &GameModel) -> f64 {
    let mut readings: Vec<&EventReading> = events.values().collect();
    readings.sort_by(|a, b| b.bits.total_cmp(&a.bits));
    let is_news = |&at: &usize| {
        readings[..at]
            .iter()
            .all(|better| better.event != readings[at].event)
    };
    let bits: f64 = (0..readings.len())
        .filter(is_news)
        .map(|at| readings[at].bits)
        .sum();
    if model.goal().is_some() {
        bits / 3.0
    } else {
        bits
    }
}
