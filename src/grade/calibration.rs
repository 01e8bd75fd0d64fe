//! Finding how a program takes its dice and its choices. Nothing is held against a program until this has succeeded.

use super::dealer::Manner;
use super::lab::Lab;
use super::layout::{DieMap, DrawLayout, DrawMethod, Handful, Spare};
use super::printed::{Printed, without};
use super::run::{Run, RunEvent, text_of};
use super::steps::{Action, Case, Intent, Step, chain};
use crate::support::error::Result;
use crate::support::words::counted;

const PROBES: usize = 5;
const LONGEST_LEAD: usize = 6;

pub enum Calibration {
    /// Its dice follow ours. If they are not fair, this says how.
    Fits {
        unfairness: Option<String>,
    },
    /// Its first roll has the wrong number of dice.
    Miscounts(String),
    /// Nothing that it prints could be matched with the dice.
    Unclear,
    NeverDraws,
}

/// Also returns a run that shows what was found.
pub fn calibrate(lab: &mut Lab<'_>) -> Result<(Calibration, Run)> {
    let openings = openings(lab);
    let scattered = |number: usize| Manner {
        scatters: true,
        clock: Manner::default().clock + 1000 * number as u64,
        ..Manner::default()
    };
    let mut first = lab.run_with(&openings[0], &scattered(0))?;
    let roll = openings[0].iter().find(|step| step.is_a_roll()).cloned();
    let (count, sides) = roll.map_or((1, 6), |step| (step.faces().len(), step.sides));
    // A die whose stated range is wrong has been taken for a coin.
    let ranges: Vec<u64> = first
        .events
        .iter()
        .filter_map(|event| {
            if let RunEvent::Coin(range) = event {
                Some(*range)
            } else {
                None
            }
        })
        .collect();
    if first.dice() == 0
        && let Some(&range) = ranges
            .iter()
            .max_by_key(|&range| ranges.iter().filter(|&other| other == range).count())
    {
        lab.layout.map.surplus = range.min(1 << 20) as i64 - sides;
        first = lab.run_with(&openings[0], &scattered(0))?;
    }
    if first.dice() == 0 {
        return Ok((Calibration::NeverDraws, first));
    }
    let mut probes = vec![Probe::of(&first)];
    for (number, case) in openings.iter().enumerate().skip(1) {
        if !fits(&probes, DieMap::FAIR, sides, 0, count) || probes.len() < PROBES - 1 && count == 1
        {
            probes.push(Probe::of(&lab.run_with(case, &scattered(number))?));
        }
    }
    let found = maps(count, sides, lab.layout.map.surplus)
        .into_iter()
        .find_map(|map| {
            let dice = if map.is_summed { 1 } else { count };
            (0..=LONGEST_LEAD)
                .find(|&lead| fits(&probes, map, sides, lead, dice))
                .map(|lead| (map, lead))
        });
    let (map, lead) = found.unwrap_or((lab.layout.map, 0));
    lab.layout = DrawLayout {
        map,
        lead: descending(lead, sides),
        ..DrawLayout::PLAIN
    };
    let fit = settle_layout(lab, count, sides)?;
    if fit.figures < 2
        && let Some(dice) = probes[0]
            .burst_from(0)
            .filter(|&dice| dice % count != 0 && dice > 1)
        && probes.iter().all(|probe| probe.burst_from(0) == Some(dice))
        && fits(&probes, map, sides, 0, dice)
        && count > 2
        && (dice > count
            || dice > 2 && probes.iter().all(|probe| probe.longest_burst() == dice)
            || fit.framed < 2
                && probes.iter().any(|probe| {
                    probe.burst_from(dice) == Some(dice) && !probe.opens_with_a_tie(sides)
                }))
    {
        let (rolled, due) = (counted(dice, "die", "dice"), counted(count, "die", "dice"));
        return Ok((
            Calibration::Miscounts(format!(
                "its first roll has {rolled}, where the rules roll {due}"
            )),
            first,
        ));
    }
    // A die with other sides cannot follow the long case, and is a fault in itself.
    let is_out_of_step = count > 2 && (fit.rolls == 0 || fit.framed == 0) && map.surplus == 0;
    if fit.figures < 2 && (found.is_none() || is_out_of_step) {
        return Ok((Calibration::Unclear, first));
    }
    let unfairness = unfairness(lab, &openings[0], count, sides)?;
    Ok((Calibration::Fits { unfairness }, first))
}

/// Games with first rolls as unlike as can be, each followed by enough dice for any spare draws.
fn openings(lab: &Lab<'_>) -> Vec<Case> {
    let first_roll = |case: &Case| case.iter().find(|step| step.is_a_roll()).cloned();
    let mut games: Vec<&Case> = lab.cases.games.iter().collect();
    games.sort_by_key(|case| {
        first_roll(case).map(|step| (step.passes, step.ending.is_some(), usize::MAX - case.len()))
    });
    let mut totals = Vec::new();
    let (unlike, alike): (Vec<&Case>, Vec<&Case>) = games.iter().partition(|case| {
        let roll = first_roll(case)
            .filter(|step| !step.passes)
            .map(|step| step.total());
        roll.is_some() && !totals.contains(&roll) && {
            totals.push(roll);
            true
        }
    });
    let opening = |case: &&Case| {
        let mut steps = chain(
            [*case, games[0], games[0]]
                .into_iter()
                .cycle()
                .take(LONGEST_LEAD + 2),
        );
        steps.truncate(LONGEST_LEAD + 2);
        steps
    };
    unlike
        .iter()
        .chain(&alike)
        .cycle()
        .take(PROBES)
        .map(opening)
        .collect()
}

/// Each draw of a run, with what was printed between it and the next.
struct Probe(Vec<(u32, Option<u64>, String)>);

impl Probe {
    fn of(run: &Run) -> Self {
        let mut draws = Vec::new();
        for event in &run.events {
            match (event, draws.last_mut()) {
                (RunEvent::Die { raw, range, .. }, _) => draws.push((*raw, *range, String::new())),
                (_, Some((_, _, text))) => *text += &text_of(std::slice::from_ref(event)),
                _ => {}
            }
        }
        Self(draws)
    }

    /// Dice that settle who starts are then rolled again.
    fn opens_with_a_tie(&self, sides: i64) -> bool {
        matches!(&self.0[..], [a, b, ..] if DieMap::FAIR.face(a.0, sides) == DieMap::FAIR.face(b.0, sides))
    }

    fn longest_burst(&self) -> usize {
        let bursts = (0..self.0.len()).filter_map(|start| self.burst_from(start));
        bursts.max().unwrap_or(0)
    }

    /// How many dice were drawn from here, before anything more was printed.
    fn burst_from(&self, start: usize) -> Option<usize> {
        self.0
            .iter()
            .skip(start)
            .position(|draw| !draw.2.is_empty())
            .map(|at| at + 1)
    }
}

/// Whether every probe shows the faces that this map makes of those draws, or their total.
fn fits(probes: &[Probe], map: DieMap, sides: i64, lead: usize, dice: usize) -> bool {
    let rolls: Vec<_> = probes
        .iter()
        .filter_map(|probe| probe.0.get(lead..lead + dice))
        .collect();
    let shown: Vec<Vec<i64>> = rolls
        .iter()
        .map(|roll| {
            Printed::of(&roll.iter().map(|draw| draw.2.as_str()).collect::<String>()).values()
        })
        .collect();
    // Numbers that every probe prints, such as those of the rules, prove nothing.
    let common = shown.iter().skip(1).fold(
        shown.first().cloned().unwrap_or_default(),
        |common, values| without(&common, &without(&common, values)),
    );
    // There are many unfair maps, so one may fit by chance if few probes count, or if a handful's total may be any number shown.
    let is_fair = map.surplus == 0 && map.lowest == 1 && map.method != DrawMethod::Rounded;
    let (mut telling, mut totals) = (0, Vec::new());
    for (roll, shown) in rolls.iter().zip(&shown) {
        let is_stated = |range| range == map.range(sides) && map.method == DrawMethod::Remainder;
        let faces: Vec<i64> = roll.iter().map(|draw| map.face(draw.0, sides)).collect();
        let total = faces.iter().sum();
        let is_among = |values: &[i64]| {
            without(&faces, values).is_empty() || values.contains(&total) && (is_fair || dice <= 2)
        };
        if !roll.iter().all(|draw| draw.1.is_none_or(is_stated)) || !is_among(shown) {
            return false;
        }
        telling += usize::from(is_among(&without(shown, &common)));
        totals.push(total);
    }

    (is_fair || rolls.len() == probes.len())
        && telling >= 3
        && totals.iter().any(|&total| total != totals[0])
}

/// The fair ones first. A program may have `stated` a surplus of sides, or have the usual six where the rules do not.
fn maps(count: usize, sides: i64, stated: i64) -> Vec<DieMap> {
    let all = count as i64 * sides;
    let single = [
        (0, 1),
        (-1, 1),
        (0, 0),
        (1, 0),
        (1, 1),
        (-1, 0),
        (-1, 2),
        (0, 2),
        (stated, 1),
        (6 - sides, 1),
    ]
    .map(|(surplus, lowest)| (surplus, lowest, false));
    let summed = (all - count as i64..=all + 1)
        .flat_map(|range| (0..=count as i64).map(move |lowest| (range - sides, lowest, true)));
    let mut shapes = Vec::from_iter(single);
    if count == 2 {
        shapes.extend(summed);
    }
    let shapes = shapes.into_iter();
    shapes
        .flat_map(|(surplus, lowest, is_summed)| {
            [
                DrawMethod::Remainder,
                DrawMethod::Scaled,
                DrawMethod::Rounded,
            ]
            .map(|method| DieMap {
                surplus,
                lowest,
                method,
                is_summed,
            })
        })
        .collect()
}

/// Faces for draws that may settle who starts: the first player's are higher.
fn descending(count: usize, sides: i64) -> Vec<i64> {
    [0, 3, 2, 5]
        .iter()
        .cycle()
        .take(count)
        .map(|less| (sides - less).max(1))
        .collect()
}

/// How well a run follows a case.
#[derive(Clone, Copy, Default)]
struct Fit {
    /// Sums that are shown, and that only this reading of the dice gives.
    figures: usize,
    /// Rolls that are shown, up to the first that is not.
    rolls: usize,
    /// Rolls after whose last die it prints more than after any other, as it does once a roll is complete.
    framed: usize,
}

impl Fit {
    /// Also says whether no other reading could do better.
    fn of(run: &Run) -> (Self, bool) {
        let (mut fit, mut score, mut in_step, mut sums) = (Self::default(), 0, true, Vec::new());
        let mut is_framed = true;
        for (at, scene) in run
            .scenes
            .iter()
            .enumerate()
            .filter(|(_, scene)| scene.is_whole)
        {
            let step = run.step(at);
            score = if step.rolls_before == 0 {
                step.points
            } else {
                score + step.points
            };
            in_step &= run.shows_dice(at) || step.passes;
            fit.rolls += usize::from(in_step);
            let gaps = run
                .events_of(at)
                .split(|event| event.face().is_some())
                .map(|gap| text_of(gap).len());
            let gaps: Vec<usize> = gaps.collect();
            is_framed &=
                !step.is_a_roll() || gaps.last() == gaps.iter().max() && gaps.last() > Some(&0);
            fit.framed += usize::from(is_framed);
            let is_a_sum = |value: &&i64| {
                **value > step.sides
                    && **value != step.total()
                    && step.game == 0
                    && (step.points != 0 || step.after.len() > 1)
            };
            for &value in step.after.iter().chain([&score]).filter(is_a_sum) {
                if !sums.iter().any(|&(known, shown)| known == value && shown) {
                    sums.push((value, scene.printed.has(value)));
                }
            }
        }
        fit.figures = sums.iter().filter(|sum| sum.1).count();
        let is_whole = run.unasked.is_none()
            && (run.wanted_a_die
                || run
                    .scenes
                    .last()
                    .is_some_and(|scene| run.case[scene.step].ending.is_some()));
        let last_sum_is_shown =
            sums.len() < 3 || fit.figures >= 3 && sums.iter().rev().take(2).any(|sum| sum.1);
        (fit, in_step && is_whole && last_sum_is_shown)
    }
}

/// Tries other layouts and keys on a long case, until one fits it. Of those that fit equally, the plainest is kept.
fn settle_layout(lab: &mut Lab<'_>, count: usize, sides: i64) -> Result<Fit> {
    let is_quiet = |case: &&Case| {
        case.iter()
            .all(|step| step.seat == 0 || step.passes && step.is_a_roll())
    };
    let variety = |case: &&Case| {
        let count = |is_wanted: fn(&&Step) -> bool| case.iter().filter(is_wanted).count();
        (
            count(|step| step.points != 0).min(5),
            count(|step| !step.stuck.is_empty()).min(3),
            case.len(),
        )
    };
    let Some(longest) = lab
        .cases
        .games
        .iter()
        .filter(is_quiet)
        .max_by_key(variety)
        .or(lab.cases.games.last())
    else {
        return Ok(Fit::default());
    };
    let mut case = chain([longest, longest]);
    case.truncate(if lab.cases.players == 2 {
        longest.len().min(24)
    } else {
        longest.len() + 3
    });
    while case.last().is_some_and(|step| step.rule.is_none()) {
        case.pop();
    }
    let run = lab.run(&case)?;
    let (fit, is_perfect) = Fit::of(&run);
    let mut best = (fit, lab.layout.clone(), None);
    let is_asked = run.typed().any(|typed| typed.intent == Intent::Hold);
    // If every roll that was dealt is shown, none was a spare.
    let shows_all = fit.rolls == run.scenes.len();

    let layouts = other_layouts(lab, &case, count, sides)
        .into_iter()
        .filter(|layout| !shows_all || layout.spare.is_none())
        .map(|layout| (layout, None));
    let keys = if is_asked {
        other_keys(&run)
    } else {
        Vec::new()
    };
    let keys = keys
        .into_iter()
        .map(|keys| (lab.layout.clone(), Some(keys)));
    let others: Vec<_> = if is_perfect {
        Vec::new()
    } else {
        keys.chain(layouts).collect()
    };
    for (layout, keys) in others {
        (lab.layout, lab.typist.choice_keys) = (layout.clone(), keys.clone());
        let (fit, is_perfect) = Fit::of(&lab.run_once(&case, Manner::default())?);
        // A figure or two may be shown by chance.
        let is_better = fit.figures > best.0.figures + 2
            || fit.figures >= best.0.figures
                && fit.rolls + fit.framed > best.0.rolls + best.0.framed + 1;
        if is_better || is_perfect {
            best = (fit, layout, keys);
        }
        if is_perfect {
            break;
        }
    }
    (lab.layout, lab.typist.choice_keys) = (best.1, best.2);
    Ok(best.0)
}

fn other_layouts(lab: &Lab<'_>, case: &[Step], count: usize, sides: i64) -> Vec<DrawLayout> {
    let plain = || lab.layout.clone();
    let mut layouts = Vec::new();
    if case
        .iter()
        .any(|step| step.is_a_roll() && step.faces().len() < count)
    {
        layouts.extend(
            [Handful::InPlace, Handful::FromTheLeft]
                .map(|handful| DrawLayout { handful, ..plain() }),
        );
    }
    if !lab.layout.lead.is_empty() {
        layouts.push(DrawLayout {
            leads_each_game: true,
            ..plain()
        });
    }
    let mut leads = vec![
        descending(count, sides),
        descending(2, sides),
        descending(4, sides),
    ];
    if lab.cases.players == 2 {
        // The other seat may start, or a coin or a roll may say who does.
        let idle = lab.idle_roll().to_vec();
        layouts.push(DrawLayout { coin: 1, ..plain() });
        leads.splice(
            0..0,
            [
                [plain().lead, idle.clone()].concat(),
                idle,
                vec![2],
                vec![1, sides],
            ],
        );
    }
    leads.dedup();
    // Where any roll is shown like any other, only the probes can tell that there is a lead.
    leads.retain(|_| !lab.cases.is_won_or_lost());
    layouts.extend(leads.into_iter().map(|lead| DrawLayout { lead, ..plain() }));
    layouts.extend([Spare::Before, Spare::After].map(|spare| DrawLayout {
        spare: Some(spare),
        lead: Vec::new(),
        ..plain()
    }));
    layouts
}

/// Pairs of keys to go on and to hold, unless the prompts were plain about both.
fn other_keys(run: &Run) -> Vec<[String; 2]> {
    let answers: Vec<_> = run.typed().collect();
    let Some(hold) = answers.iter().find(|typed| typed.intent == Intent::Hold) else {
        return Vec::new();
    };
    let Some(go) = answers
        .iter()
        .find(|typed| typed.intent == Intent::GoOn && typed.prompt == hold.prompt)
        .filter(|go| !go.was_offered || !hold.was_offered)
    else {
        return Vec::new();
    };
    let (go, hold) = (go.text.as_str(), hold.text.as_str());
    let pairs = [
        [hold, go],
        [go, "h"],
        [go, "n"],
        ["y", "n"],
        ["r", "h"],
        ["roll", "hold"],
        ["yes", "no"],
        ["1", "2"],
        ["1", "0"],
        ["", "h"],
    ];
    pairs
        .iter()
        .filter(|pair| **pair != [go, hold] && pair[0] != pair[1])
        .map(|pair| pair.map(str::to_owned))
        .collect()
}

/// The map from draws to faces proves a die unfair, with no need of statistics.
fn unfairness(
    lab: &mut Lab<'_>,
    opening: &Case,
    count: usize,
    sides: i64,
) -> Result<Option<String>> {
    let map = lab.layout.map;
    let (lowest, highest) = (map.lowest, map.lowest + map.range(sides) as i64 - 1);
    if map.is_summed {
        return Ok(Some(format!(
            "it draws one number from {lowest} to {highest} for a whole roll, so every total is as likely as any other. Roll {count} dice, and add them"
        )));
    }
    if map.surplus.abs() > 1 {
        return Ok(Some(format!(
            "its die gives {lowest} to {highest}, where the rules have a die of {sides} sides"
        )));
    }
    if let Some(face) = (1..=sides).find(|&face| !map.has(face, sides)) {
        return Ok(Some(format!(
            "its die gives {lowest} to {highest}, and never a {face}. Likely cause: a range that is one too short, or a missing + 1"
        )));
    }
    if map.method == DrawMethod::Rounded {
        return Ok(Some(format!(
            "its die gives 1 and {sides} half as often as the other faces. Likely cause: it rounds to the nearest number, where it should round down"
        )));
    }
    for face in [lowest, highest]
        .into_iter()
        .filter(|face| !(1..=sides).contains(face))
    {
        // A program may throw such a face away, and draw again.
        let plain = lab.run_once(opening, Manner::default())?;
        lab.layout.lead.push(face);
        let led = lab.run_once(opening, Manner::default())?;
        lab.layout.lead.pop();
        if text_of(&plain.events) != text_of(&led.events) {
            return Ok(Some(format!(
                "its die gives {lowest} to {highest}, so it can show a {face}. Likely cause: a range that is one too long"
            )));
        }
    }
    Ok(None)
}

/// Whether a program with this map can be dealt every roll of a case.
pub fn can_deal(map: DieMap, step: &Step) -> bool {
    match &step.action {
        Action::Roll(_) if map.is_summed => map.has(step.total(), step.sides),
        _ => step.faces().iter().all(|&face| map.has(face, step.sides)),
    }
}
