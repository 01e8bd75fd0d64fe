//! Whether a program ends soundly, and seeds its dice as it should.

use super::dealer::Manner;
use super::lab::Lab;
use super::marks::Mark;
use super::program::RunEnd;
use super::replay::shown_by;
use super::run::{Run, RunEvent, exchange, last_answer};
use super::steps::{Case, Intent, chain};
use crate::support::error::Result;

/// Enough for most programs to go broke, or to play all the games that they mean to.
const STEPS_TO_TIRE: usize = 300;
/// Errors that no answer can be to blame for.
const NOT_FROM_INPUT: [&str; 4] = [
    "NameError",
    "UnboundLocalError",
    "AttributeError",
    "TypeError",
];

/// A crash or a hang, unless it came straight after an answer that we guessed.
pub fn breakdown(run: &Run) -> Option<String> {
    let misuse = run
        .events
        .iter()
        .enumerate()
        .find_map(|(at, event)| match event {
            RunEvent::Misuse(what) if last_answer(&run.events[..at]).is_none() => Some(what),
            _ => None,
        });
    let answer = run.last_answer();
    match &run.stop {
        _ if misuse.is_some() => misuse.map(|what| {
            format!("it misuses memory, so it may work on one machine and fail on another: {what}")
        }),
        RunEnd::Crashed(cause)
            if answer.is_none_or(|typed| {
                typed.was_offered && NOT_FROM_INPUT.iter().any(|name| cause.starts_with(name))
            }) =>
        {
            Some(format!("it crashed with {cause}"))
        }
        RunEnd::Stopped(limit)
            if answer.is_none_or(|typed| typed.was_offered && typed.intent != Intent::Quit) =>
        {
            Some(format!("it was stopped, as {limit}"))
        }
        _ => None,
    }
}

pub fn ends(lab: &mut Lab<'_>, runs: &[Run]) -> Result<Mark> {
    let failure = |lab: &Lab<'_>, run: &Run| {
        Some(shown_by(
            Mark::fail(breakdown(run)?),
            run,
            &run.events,
            lab.program.build(),
        ))
    };
    let broken = runs
        .iter()
        .filter(|run| breakdown(run).is_some())
        .min_by_key(|run| run.dice());
    if let Some(mark) = broken.and_then(|run| failure(lab, run)) {
        return Ok(mark);
    }
    let passed = Mark::pass("it ends, and never crashed");
    let has_played_out = |run: &Run| {
        run.stop == RunEnd::Exited
            && run
                .scenes
                .iter()
                .any(|scene| run.case[scene.step].ending.is_some())
    };
    if runs
        .iter()
        .any(|run| has_played_out(run) && run.last_answer().is_none())
    {
        return Ok(passed);
    }
    let score =
        |case: &&Case| case.iter().map(|step| step.points).sum::<i64>() * 100 / case.len() as i64;
    let games = &lab.cases.games;
    let mut last_lines = Vec::new();
    let faces: Vec<i64> = games
        .iter()
        .flatten()
        .flat_map(|step| step.faces())
        .copied()
        .collect();
    for game in [
        games.iter().min_by_key(score),
        games.iter().max_by_key(score),
    ]
    .into_iter()
    .flatten()
    {
        let case = chain(std::iter::repeat_n(
            game,
            STEPS_TO_TIRE.div_ceil(game.len()),
        ));
        let run = lab.run_with(
            &case,
            &Manner {
                quits: true,
                cycle: faces.clone(),
                ..Manner::default()
            },
        )?;
        if let Some(mark) = failure(lab, &run)
            && !matches!(run.stop, RunEnd::Stopped(_))
        {
            return Ok(mark);
        }
        if run.stop == RunEnd::Exited {
            return Ok(passed);
        }
        last_lines = exchange(&run.events);
    }
    Ok(match runs.iter().any(has_played_out) {
        true => passed,
        false => Mark::untested(
            "it never crashed, but no answer of ours made it end; see whether a player can quit",
        )
        .quoting(&last_lines),
    })
}

/// The same seed, given again between two dice, makes them the same die.
pub fn reseeding(runs: &[Run]) -> Option<String> {
    let is_reseeded = |run: &Run| {
        let (mut used, mut pending) = (Vec::new(), None);
        run.events.iter().any(|event| match event {
            RunEvent::Seed(seed) => {
                pending = Some(seed);
                false
            }
            RunEvent::Die { .. } => pending.take().is_some_and(|seed| {
                used.contains(&seed) || {
                    used.push(seed);
                    false
                }
            }),
            _ => false,
        })
    };
    let message = "it gives its generator the same seed more than once, so it rolls the same dice again. Likely cause: it seeds inside \
                   the function that rolls, or in a loop. Seed once, at the start";
    runs.iter().any(is_reseeded).then(|| message.to_owned())
}

/// Whether a run at another time has the same seed, which nobody typed.
pub fn always_has_the_same_dice(lab: &mut Lab<'_>, run: &Run) -> Result<bool> {
    if run.seeds().is_empty()
        || run.typed().any(|typed| {
            run.seeds().contains(&typed.text.as_str()) || typed.prompt.contains("seed")
        })
    {
        return Ok(false);
    }
    let later = lab.run_once(
        &run.case,
        Manner {
            clock: Manner::default().clock + 86_461_337,
            ..Manner::default()
        },
    )?;
    Ok(later.seeds() == run.seeds())
}
