//! What the evidence comes to: a meaning for each slot and template that has one, and the faults.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::events::{Event, EventReading};
use super::figures::{Key, PlaceInList};
use super::guide::Meanings;
use super::players::{Players, seats_disagree};
use super::reading::{MARGIN, Reading, Setting, Trust};
use super::slots::Slot;
use super::whole::Evidence;
use crate::check::fault::Fault;
use crate::check::profile::Kind;
use crate::check::quantity::Quantity;
use crate::check::replay::{GameModel, Standing};
use crate::check::text::labels::Topic;
use crate::check::text::templates::{TemplateId, Templates};

// In bits.
const A_RESULT_TOLD: f64 = 3.0;
/// A score that holds this well shows that the dice are dice, however badly their number fits.
const VOUCHES_FOR_THE_DICE: f64 = 15.0;

/// How many turns it may take for a wrong guess to call for a skipped one.
const ROUNDS_TO_SHOW: u64 = 4;

pub struct Findings {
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
    pub fn findings(&self, templates: &Templates, model: &GameModel, last: &Standing) -> Findings {
        // No assignment is a race, though "game score" is a common label in one.
        let is_prescribed = model.profile.goal().is_none()
            && self.slots.values().any(|slot| {
                slot.hint
                    .is_some_and(|hint| hint.is_prescribed && hint.topic != Topic::RollNumber)
            });
        let mut slots = self.slot_readings(
            templates,
            Setting {
                profile: &model.profile,
                is_prescribed,
                counts_results: self.slots.values().any(Slot::counts_results)
                    || self.counts_every_game(last),
                rounds: last.rounds_begun,
            },
        );
        let knows_the_turns = model.profile.goal().is_some() && self.knows_the_turns(&slots);
        if knows_the_turns || model.profile.kind == Kind::Sticking && self.dice.misfits == 0 {
            self.insist_on_totals(&mut slots, templates);
        }
        let by_template = self.occasions.iter().enumerate();
        let events: BTreeMap<_, _> = by_template
            .filter_map(|(id, when)| Some((id, when.reading(&self.happenings)?)))
            .collect();

        let vouches = |reading: &Reading| {
            reading.trust == Trust::Holds
                && reading.bits > VOUCHES_FOR_THE_DICE
                && matches!(
                    reading.quantity,
                    Quantity::Score | Quantity::Takings | Quantity::DiceTotal
                )
        };
        let is_chaotic = self.dice.misfits > 1 + self.rolls / 4
            && !is_prescribed
            && !slots.values().any(vouches);
        let doubted = |fault: &Fault| Fault {
            is_doubtful: fault.is_doubtful || is_chaotic,
            ..fault.clone()
        };
        let has_unknown_seats = model.profile.goal().is_some() && seats_disagree(&slots);
        let mut faults: Vec<Fault> = self.dice.faults.iter().map(doubted).collect();
        for (key, reading) in slots
            .iter()
            .filter(|(_, reading)| reading.trust == Trust::Broken)
        {
            // Choices other than a race's holds are easily misguessed.
            let is_doubtful = |round| match model.profile.goal() {
                Some(_) => self.has_lost_track_by(round) && reading.quantity.is_seat(),
                None => self.has_choices && reading.bits < 2.0 * VOUCHES_FOR_THE_DICE,
            };
            let found = self.slots[key]
                .faults(reading.quantity, knows_the_turns)
                .into_iter();
            faults.extend(found.map(|fault| Fault {
                is_doubtful: fault.is_doubtful
                    || is_doubtful(fault.round) && fault.cause.is_none()
                    || reading.quantity.is_seat() && has_unknown_seats,
                ..fault
            }));
        }
        // A program that is leaving may say what it would at the end of a game, whether or not a key is shown to quit.
        let gaps = self
            .endings
            .closings
            .iter()
            .map(|closing| &closing.0)
            .chain([&self.endings.gap]);
        let last_words: Vec<u64> = gaps
            .flat_map(|gap| &gap.said)
            .map(|said| said.place.line)
            .collect();
        // Where the dice do not settle when a turn ends, an event out of place may be our own mistake.
        for (&id, reading) in events
            .iter()
            .filter(|(_, reading)| reading.is_broken && !self.has_choices)
        {
            let is_a_farewell = |fault: &Fault| {
                reading.event == Event::RoundEnds && last_words.contains(&fault.line)
            };
            faults.extend(
                self.occasions[id]
                    .faults(reading.event)
                    .into_iter()
                    .filter(|fault| !is_a_farewell(fault)),
            );
        }
        faults.extend(
            self.endings
                .early_end(model, last, &self.occasions)
                .filter(|_| !self.has_choices),
        );

        let (mut bits, mut results) = (self.dice.bits, 0);
        if model.profile.is_staked()
            || model.game.about.players == 1 && last.totals.wins + last.totals.losses > 0
        {
            let (right, wrong) = self.endings.results();
            bits += A_RESULT_TOLD * (right as f64 - wrong as f64);
            let is_unworded_result = |(id, reading): &(&TemplateId, &EventReading)| {
                matches!(reading.event, Event::Win | Event::Loss)
                    && reading.is_clean
                    && !self.endings.has_claims(**id)
            };
            results = right
                + wrong
                + events
                    .iter()
                    .filter(is_unworded_result)
                    .map(|(_, reading)| reading.hits)
                    .sum::<u64>();
            let found = self
                .endings
                .result_faults(templates, &self.occasions, |template| {
                    self.dice.are_in(template)
                })
                .into_iter();
            faults.extend(found.map(|fault| Fault {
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
            results += self.judge_players(&players, model, last, &mut faults);
        }
        bits += slots.values().map(|reading| reading.bits).sum::<f64>()
            + bits_of_events(&events, model);
        let is_final_score = |(key, reading): (&Key, &Reading)| {
            reading.quantity.is_result() && self.occasions[key.template].is_always(Event::RoundEnds)
        };
        let has_final_score = slots.iter().any(is_final_score);
        Findings {
            has_final_score,
            slots,
            templates: events,
            faults,
            bits,
            results,
            is_prescribed,
        }
    }

    /// Whether there are figures called wins and losses that add up to the number of games, or at the end to fewer.
    fn counts_every_game(&self, last: &Standing) -> bool {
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

    /// A race that fits only with turns skipped has been misread, though hardly long before the first of them.
    fn has_lost_track_by(&self, round: u64) -> bool {
        let is_near = |skip: u64| skip <= round.saturating_add(ROUNDS_TO_SHOW);
        self.turns.first_skip.is_some_and(is_near) && !self.dice.hides_busts
    }

    /// Adds the faults in a scoreboard and in who wins, and returns how many winners were judged.
    fn judge_players(
        &self,
        players: &Players<'_>,
        model: &GameModel,
        last: &Standing,
        faults: &mut Vec<Fault>,
    ) -> u64 {
        let mut found = players.scoreboard_faults(&self.slots);
        let early_winner = self
            .endings
            .early_winner
            .as_ref()
            .filter(|winner| {
                !winner.may_be_unseen || players.are_two() || self.has_dice_of_both_players()
            })
            .filter(|_| !players.shows_the_goal);
        found.extend(early_winner.map(|winner| winner.fault.clone()));
        let is_sound =
            |reading: &Reading| !reading.quantity.is_seat() || reading.trust != Trust::Broken;
        let knows_the_totals = players.are_two() && players.readings.values().all(is_sound);
        found.extend(self.goal.overruns.all().filter(|_| knows_the_totals));
        faults.extend(self.turns.rolls_after_a_bust.all());
        let closings = self.endings.closings.iter().map(|(gap, last)| (gap, last));
        let mut judged = 0;
        for (gap, last) in closings.chain([(&self.endings.gap, last)]) {
            judged += u64::from(players.judge_winner(gap, last, model.profile.goal(), &mut found));
        }
        // Totals that are shown often, and hold, keep the replay right in spite of a skipped turn.
        let is_vouched_for = |reading: &Reading| {
            reading.quantity.is_seat()
                && reading.trust == Trust::Holds
                && 4 * reading.compared > self.turns.count
        };
        let is_unsure =
            self.has_lost_track_by(u64::MAX) && !players.readings.values().any(is_vouched_for);
        faults.extend(found.into_iter().map(|fault| Fault {
            is_doubtful: fault.is_doubtful || is_unsure,
            ..fault
        }));
        judged
    }

    /// A slot is read as one list or as separate numbers, whichever explains more.
    fn slot_readings(&self, templates: &Templates, setting: Setting<'_>) -> BTreeMap<Key, Reading> {
        let mut all: Vec<(Key, Reading)> = self
            .slots
            .iter()
            .filter_map(|(key, slot)| Some((*key, slot.reading(setting)?)))
            .collect();
        let mut readings = BTreeMap::new();
        self.keep_true_banks(&mut all);
        self.add_other_half_of_bank(&mut all, templates);
        all.sort_by_key(|found| found.0);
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
    pub fn faults_by(&self, own: &Findings, better: &Findings) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (key, reading) in better
            .slots
            .iter()
            .filter(|(_, reading)| !reading.quantity.is_loose())
        {
            if reading.bits > own.slots.get(key).map_or(0.0, |own| own.bits) + MARGIN / 2.0 {
                faults.extend(
                    self.slots
                        .get(key)
                        .map_or_else(Vec::new, |slot| slot.faults(reading.quantity, false)),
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

impl Findings {
    pub fn meanings(&self) -> Meanings {
        let slots = self.slots.iter().filter(|(_, reading)| reading.bits > 0.0);
        Meanings {
            slots: slots
                .map(|(key, reading)| (*key, reading.quantity))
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
        self.results > 0 || self.compared().any(|reading| reading.quantity.is_result())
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
    if model.profile.goal().is_some() {
        bits / 3.0
    } else {
        bits
    }
}
