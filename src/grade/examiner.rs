//! Playing every case with a program whose dice are ours, and marking its rules by what departs from them.

use std::collections::BTreeMap;

use super::calibration::can_deal;
use super::departure::{Departure, Observation, samples};
use super::figures::{Due, Figures};
use super::lab::Lab;
use super::layout::DieMap;
use super::marks::Mark;
use super::program::RunEnd;
use super::quantities::Role;
use super::replay::shown_by;
use super::run::{Run, RunEvent, last_answer};
use super::steps::{Case, Rule, Step, chain, follow};
use super::winners;
use super::wording::Phrasing;
use crate::rules::Game;
use crate::support::error::Result;
use crate::support::words::counted;

const TRIES_TO_SHRINK: usize = 10;

pub struct Examiner {
    pub runs: Vec<Run>,
    /// How many scenes of each run come before its first departure.
    pub lengths: Vec<usize>,
    pub departures: Vec<Departure>,
    pub due: Due,
    /// The seat that never asks before it rolls on. Its turns are not judged.
    pub computer: Option<usize>,
    pays_as_ruled: bool,
}

impl Examiner {
    pub fn play(lab: &mut Lab<'_>, pays_as_ruled: bool) -> Result<Self> {
        if let Some(examiner) = Self::play_in_chains(lab, pays_as_ruled)? {
            return Ok(examiner);
        }
        let (cases, mut runs) = (lab.cases, Vec::<Run>::new());
        for case in cases.games.iter().chain(&cases.chains) {
            let dealable: Case = case
                .iter()
                .take_while(|step| can_deal(lab.layout.map, step))
                .cloned()
                .collect();
            let is_a_chain = case.last().is_some_and(|step| step.game > 0);
            if !dealable.is_empty() && (!is_a_chain || runs.iter().any(|run| run.wanted_a_die)) {
                runs.push(lab.run(&dealable)?);
            }
        }
        Ok(Self::judge(runs, lab, pays_as_ruled))
    }

    /// Starting a program is what takes time, so one that plays game after game is first given them all in a few runs.
    /// That settles it only if nothing is amiss, since a fault puts the games after it out of step.
    fn play_in_chains(lab: &mut Lab<'_>, pays_as_ruled: bool) -> Result<Option<Self>> {
        let (cases, mut runs) = (lab.cases, Vec::new());
        if !cases.is_won_or_lost() || lab.layout.map != DieMap::FAIR {
            return Ok(None);
        }
        let share = cases.games.len().div_ceil(cases.chains.len().max(1));
        for (opening, games) in cases
            .chains
            .iter()
            .zip(cases.games.chunks(share).chain(std::iter::repeat(&[][..])))
        {
            let run = lab.run(&chain([opening].into_iter().chain(games)))?;
            if !run.wanted_a_die || run.unasked.is_some() {
                return Ok(None);
            }
            runs.push(run);
        }
        let examiner = Self::judge(runs, lab, pays_as_ruled);
        let samples = examiner.samples();
        let wording = Phrasing::learn(&samples);
        let is_clear = examiner.departures.is_empty()
            && samples.iter().all(|sample| wording.tells_apart(sample));
        Ok(is_clear.then_some(examiner))
    }

    fn judge(runs: Vec<Run>, lab: &Lab<'_>, pays_as_ruled: bool) -> Self {
        // A computer is not asked even at its first choice. A person who is not asked later may have been told of a win.
        let first_choice = |run: &Run| {
            let seat = run.unasked?;
            let steps = &run.case[..=run.scenes.last()?.step];
            steps
                .iter()
                .all(|step| step.seat != seat || step.is_a_roll())
                .then_some(seat)
        };
        let computer = if lab.cases.players == 2 {
            runs.iter().find_map(first_choice)
        } else {
            None
        };
        let believable = |run: &Run| {
            let is_cut_off = run
                .unasked
                .is_some_and(|seat| lab.cases.players == 1 || Some(seat) == computer)
                || !matches!(run.stop, RunEnd::Exited | RunEnd::Left)
                    && run.last_answer().is_none();
            // Once a computer has a choice, it is not known who rolls next.
            let is_known = |&at: &usize| {
                Some(run.step(at).seat) != computer
                    || run.step(at).passes && run.step(at).is_a_roll()
            };
            (0..run.scenes.len().saturating_sub(usize::from(is_cut_off)))
                .take_while(is_known)
                .count()
        };
        let (lengths, due) = (
            runs.iter().map(believable).collect(),
            Due::of(&runs, lab.cases, pays_as_ruled),
        );
        let mut examiner = Self {
            runs,
            lengths,
            departures: Vec::new(),
            due,
            computer,
            pays_as_ruled,
        };
        // What follows a departure is out of step, and would teach us the wrong words. So the earliest are settled first.
        loop {
            // A game that is won or lost stays in step whatever its figures say, so those are kept for last.
            let is_aside =
                |departure: &Departure| departure.figure.is_some() && lab.cases.is_won_or_lost();
            let (aside, mut found): (Vec<_>, Vec<_>) = examiner
                .departures_now(lab.cases.players)
                .into_iter()
                .partition(is_aside);
            let depth = |departure: &Departure| {
                (
                    examiner.runs[departure.run].step(departure.scene).game > 0,
                    departure.scene,
                )
            };
            let Some(earliest) = found.iter().map(depth).min() else {
                examiner.departures.extend(aside);
                return examiner;
            };
            found.retain(|departure| depth(departure) == earliest);
            found.sort_by_key(|departure| !departure.is_sure);
            for departure in found {
                if std::mem::replace(&mut examiner.lengths[departure.run], departure.scene)
                    > departure.scene
                {
                    examiner.departures.push(departure);
                }
            }
        }
    }

    pub fn samples(&self) -> Vec<Observation<'_>> {
        samples(&self.runs, &self.lengths)
    }

    fn departures_now(&self, players: usize) -> Vec<Departure> {
        let all = self.samples();
        let whole: Vec<Observation<'_>> = all
            .iter()
            .copied()
            .filter(|sample| sample.scene().is_whole)
            .collect();
        let typed_for: Vec<Observation<'_>> = whole
            .iter()
            .copied()
            .filter(|sample| Some(sample.step().seat) != self.computer)
            .collect();
        let wording = Phrasing::learn(&whole);
        let mut found: Vec<Departure> = all
            .iter()
            .filter_map(|sample| miscounted(sample, &all))
            .collect();
        found.extend(typed_for.iter().filter_map(|sample| wording.judge(sample)));
        found.extend(Figures::read(&whole, &self.due).departures);
        let endings: Vec<&Observation<'_>> = typed_for
            .iter()
            .filter(|sample| players == 2 && sample.step().ending.is_some())
            .collect();
        found.extend(
            endings
                .iter()
                .filter_map(|sample| winners::judge(sample, &endings, self.computer.is_some())),
        );
        // A roll that is not shown, where such rolls are, means that we may have lost step.
        let mut shown: BTreeMap<_, (usize, usize)> = BTreeMap::new();
        let rolls = || whole.iter().filter(|sample| sample.step().is_a_roll());
        for sample in rolls() {
            let counts = shown.entry(sample.kind()).or_default();
            *counts = (
                counts.0 + usize::from(sample.run.shows_dice(sample.at)),
                counts.1 + 1,
            );
        }
        let is_usually_shown =
            |sample: &Observation<'_>| 4 * shown[&sample.kind()].0 >= 3 * shown[&sample.kind()].1;
        let lost: Vec<&Observation<'_>> = rolls()
            .filter(|sample| !sample.run.shows_dice(sample.at) && is_usually_shown(sample))
            .collect();
        for departure in &mut found {
            let run = &self.runs[departure.run];
            departure.is_sure &= !run.case[..=run.scenes[departure.scene].step]
                .iter()
                .any(Step::is_ambiguous);
            departure.is_sure &= !lost
                .iter()
                .any(|sample| sample.run_number == departure.run && sample.at <= departure.scene);
        }
        let is_twice_lost = |sample: &&&Observation<'_>| {
            lost.iter()
                .any(|next| (next.run_number, next.at) == (sample.run_number, sample.at + 1))
        };
        found.extend(lost.iter().filter(is_twice_lost).map(|sample| {
            sample.is_doubted(format!(
                "it was dealt {}, and did not show it",
                sample.step().in_words()
            ))
        }));
        found
    }

    /// The rule that is to blame. A lost turn may show only later, when its points turn up.
    pub fn rule_of(&self, departure: &Departure) -> Option<Rule> {
        let run = &self.runs[departure.run];
        let steps = &run.case[..=run.scenes[departure.scene].step];
        let loses_points = |pair: &[Step]| pair[1].rule == Some(Rule::TurnLost) && !pair[0].passes;
        if departure.figure == Some(Role::State) && steps.windows(2).any(loses_points) {
            return Some(Rule::TurnLost);
        }
        if departure.figure.is_some() && !run.step(departure.scene).stuck.is_empty() {
            return Some(Rule::SomeStick);
        }
        steps
            .iter()
            .rev()
            .filter(|step| Some(step.seat) != self.computer)
            .find_map(|step| step.rule)
    }

    /// Leaves out a game, or a move or two, for as long as the last step still departs in the same way.
    pub fn shrink(mut self, lab: &mut Lab<'_>, game: &Game) -> Result<Self> {
        let mut spans: Vec<(usize, usize)> = Vec::new();
        for _ in 0..TRIES_TO_SHRINK {
            let Some(departure) = self
                .departures
                .iter()
                .filter(|departure| departure.is_sure)
                .min_by_key(|departure| departure.scene)
            else {
                break;
            };
            let run = &self.runs[departure.run];
            let (steps, last) = (
                &run.case[..run.scenes[departure.scene].step],
                run.step(departure.scene),
            );
            let without = |&(from, to): &(usize, usize)| {
                let kept = steps[..from].iter().chain(&steps[to..]).chain([last]);
                follow(game, kept.map(|step| &step.action)).filter(|case| {
                    case.last()
                        .is_some_and(|end| (end.rule, end.seat) == (last.rule, last.seat))
                })
            };
            let all_spans = (1..=steps.len().min(40)).rev().flat_map(|length| {
                (0..=steps.len() - length).map(move |from| (from, from + length))
            });
            let Some((span, case)) = all_spans
                .filter(|span| !spans.contains(span))
                .find_map(|span| Some((span, without(&span)?)))
            else {
                break;
            };
            let (trial, mut runs) = (lab.run(&case)?, self.runs);
            runs.push(trial);
            self = Self::judge(runs, lab, self.pays_as_ruled);
            if self
                .departures
                .iter()
                .any(|departure| departure.is_sure && departure.run + 1 == self.runs.len())
            {
                spans.clear();
            } else {
                spans.push(span);
            }
        }
        Ok(self)
    }

    /// The mark for a departure, with the dice that show it.
    pub fn failure(&self, departure: &Departure, lab: &Lab<'_>) -> Mark {
        let run = &self.runs[departure.run];
        let is_stale = run.step(departure.scene).game > 0 && departure.figure.is_none();
        let mut told = departure.clone();
        if departure.is_sure && is_stale {
            told.message = format!("in a later game, {}", told.message);
            told = told.because("something from the game before is not reset");
        } else if departure.is_sure
            && departure.figure.is_some()
            && departure.cause.is_none()
            && self.rule_of(departure) == Some(Rule::TurnLost)
        {
            told = told.because("the points of a lost turn are kept");
        }
        let mark = if departure.is_sure {
            Mark::fail(told.in_full())
        } else {
            Mark::untested(format!("{}; see whether that is a fault", told.in_full()))
        };
        shown_by(mark, run, run.through(departure.scene), lab.program.build())
    }

    /// The mark for a rule from which nothing departed. It passes only if a game that tried it was seen to come out right.
    pub fn evidence_for(&self, rule: Rule, needs_figures: bool, figures: &Figures) -> Mark {
        let samples = self.samples();
        let wording = Phrasing::learn(&samples);
        let keeps_count = [Role::Score, Role::Money, Role::Points]
            .iter()
            .any(|role| figures.kept.contains_key(role));
        let seen_to_end = |sample: &&Observation<'_>| {
            sample.step().ending.is_some() && (wording.tells_apart(sample) || keeps_count)
        };
        let endings: Vec<&Observation<'_>> = samples.iter().filter(seen_to_end).collect();
        let tried = || {
            samples.iter().filter(|sample| {
                sample.step().rule == Some(rule) && Some(sample.step().seat) != self.computer
            })
        };
        let is_borne_out = |sample: &&Observation<'_>| {
            endings
                .iter()
                .any(|end| end.run_number == sample.run_number && end.at >= sample.at)
                || needs_figures && keeps_count
                || sample.step().before.len() > 1 && figures.kept.contains_key(&Role::State)
        };
        let times = tried().filter(is_borne_out).count();
        match times {
            _ if needs_figures && !keeps_count => {
                Mark::untested("no figure that it prints follows the score, so see how it scores")
            }
            0 if tried().next().is_some() => Mark::untested(
                "nothing that it prints shows how those games came out; play it, and see",
            ),
            0 => Mark::untested("no run got as far as this; play it, and see"),
            _ if self.computer.is_some() => Mark::pass(format!(
                "right {}, in the seat that a person plays",
                counted(times, "time", "times")
            )),
            _ => Mark::pass(format!("right {}", counted(times, "time", "times"))),
        }
    }
}

/// Where a program shows each roll whole, a roll that is cut short or runs on has the wrong number of dice.
fn miscounted(sample: &Observation<'_>, all: &[Observation<'_>]) -> Option<Departure> {
    let is_shown_whole = |sample: &Observation<'_>| {
        sample.scene().is_whole
            && !sample.scene().is_split
            && !sample.scene().printed.sentences.is_empty()
    };
    let mut openings = all.iter().take_while(|other| other.at == 0);
    let step = sample.step();
    if sample.at == 0
        || !step.is_a_roll()
        || step.rolls_before == 0
        || is_shown_whole(sample)
        || !openings.all(|first| is_shown_whole(first) && first.step().faces().len() > 2)
    {
        return None;
    }
    let before = Observation {
        at: sample.at - 1,
        ..*sample
    };
    let events = sample.run.events_of(sample.at);
    let has_run_on = sample.scene().is_whole && !sample.scene().is_split;
    let is_cut_by_us = !sample.scene().is_whole && last_answer(events).is_some()
        || has_run_on
            && step.faces().len() == before.step().faces().len()
            && before.step().stuck.is_empty();
    let from_here = &sample.run.events[sample.scene().events.start..];
    let burst = from_here
        .iter()
        .position(|event| matches!(event, RunEvent::Text(_)))
        .map(|end| from_here[..end].iter().filter_map(RunEvent::face).count());
    let (due, more) = (
        counted(step.faces().len(), "die", "dice"),
        burst.map_or("more".to_owned(), |dice| dice.to_string()),
    );
    if is_cut_by_us || burst == Some(step.faces().len()) {
        return None;
    }
    let message = format!(
        "{} should leave {due} to roll, but it rolled {more}",
        before.step().in_words()
    );
    Some(
        before
            .departs(message)
            .because("the test of which faces stick"),
    )
}
