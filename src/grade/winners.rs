//! Whether the right player is said to win.

use super::dealer::Manner;
use super::departure::{Departure, Observation};
use super::lab::Lab;
use super::printed::{PrintedSentence, is_a_name};
use super::run::Run;
use super::steps::{Case, chain};
use crate::check::text::wording::{ClaimedResult, is_in, subject_of_result};
use crate::support::error::Result;

const LONGEST_MATCH: usize = 24;

/// The last sentence of a run that says who won, and the word for who that was.
fn announcement(run: &Run) -> Option<(&PrintedSentence, &str)> {
    let sentences = run
        .scenes
        .last()?
        .printed
        .sentences
        .iter()
        .filter(|sentence| {
            run.intro
                .sentences
                .iter()
                .all(|other| other.words != sentence.words)
        });
    let mut wins = sentences.filter(|sentence| {
        sentence.claim.is_some_and(|claim| {
            claim.result == ClaimedResult::Win && (!claim.may_remind || claim.names_the_house)
        })
    });
    let sentence = wins.next_back()?;
    let mut names = sentence
        .words
        .iter()
        .map(String::as_str)
        .filter(|word| is_a_name(word));
    let subject = subject_of_result(sentence.words.iter().map(String::as_str));
    Some((
        sentence,
        subject
            .filter(|word| is_a_name(word))
            .or(names.next())
            .or(subject)?,
    ))
}

/// A player's name, as `player number 2` and `player 2` are the same.
fn tag(name: &str) -> &str {
    if name.ends_with(|c: char| c.is_ascii_digit()) {
        &name[name.len() - 1..]
    } else {
        name
    }
}

/// In a race, judges the scene in which it is won.
pub fn judge(
    sample: &Observation<'_>,
    endings: &[&Observation<'_>],
    has_a_computer: bool,
) -> Option<Departure> {
    let (run, seat) = (sample.run, sample.step().seat);
    let (sentence, winner) = announcement(run)?;
    let wrong = |why: &str| {
        Some(sample.departs(format!("“{}” names the wrong player: {why}", sentence.text)))
    };
    if has_a_computer {
        return is_in("computer cpu robot bot", winner)
            .then(|| wrong("the person at the keyboard reached the goal"))?;
    }
    let earlier = || {
        run.intro.sentences.iter().chain(
            run.scenes[..sample.at]
                .iter()
                .flat_map(|scene| &scene.printed.sentences),
        )
    };
    let names: Vec<&str> = earlier()
        .flat_map(|sentence| &sentence.words)
        .filter(|word| is_a_name(word))
        .map(|name| tag(name))
        .collect();
    if !is_a_name(winner) || names.is_empty() {
        return None;
    }
    if !names.contains(&tag(winner))
        && winner.ends_with(|c: char| c.is_ascii_digit())
        && names.iter().any(|name| name.len() == 1)
    {
        return Some(
            wrong("no player has had that number")?.because("seats are counted from 0 there"),
        );
    }
    let other_winner = endings
        .iter()
        .find(|other| other.step().seat != seat)
        .and_then(|other| announcement(other.run))?
        .1;
    // Whoever is named last before the first roll, and alone in that sentence, has the dice.
    let mut named = run
        .intro
        .sentences
        .iter()
        .map(|sentence| {
            sentence
                .words
                .iter()
                .filter(|word| is_a_name(word))
                .collect::<Vec<_>>()
        })
        .filter(|names| !names.is_empty());
    let starter = named
        .next_back()
        .filter(|names| names.len() == 1)
        .map(|names| tag(names[0]));
    let is_first = |name: &str| starter == Some(tag(name)) && is_in("1 ann", tag(name));
    match seat {
        _ if other_winner == winner && is_first(winner) == (seat == 1) => {
            wrong("it says the same whoever reaches the goal")
        }
        0 if is_first(other_winner) && other_winner != winner => {
            wrong("the player who rolled first reached the goal")
        }
        _ => None,
    }
}

/// Where two players take turns at a game of one, finds a tie that is called a win.
pub fn miscalled_tie(lab: &mut Lab<'_>) -> Result<Option<(Run, String)>> {
    let score = |case: &&Case| case.iter().map(|step| step.points).sum::<i64>();
    let games = &lab.cases.games;
    let (Some(low), Some(high)) = (
        games.iter().min_by_key(score),
        games
            .iter()
            .filter(|game| score(game) > 0)
            .min_by_key(|game| game.len()),
    ) else {
        return Ok(None);
    };
    let mut games_in_a_match = None;
    let mut result = |pair: [&Case; 2]| {
        let run = lab.run_with(
            &chain(pair.into_iter().cycle().take(LONGEST_MATCH)),
            &Manner {
                quits: true,
                ..Manner::default()
            },
        )?;
        let games = run
            .scenes
            .last()
            .map(|scene| &run.case[scene.step])
            .filter(|step| step.ending.is_some())
            .map_or(1, |step| step.game + 1);
        // A race to some total has no ties, and its length depends on the scores.
        let is_a_match = games % 2 == 0 && *games_in_a_match.get_or_insert(games) == games;
        if !is_a_match {
            return Ok(None);
        }
        let words =
            announcement(&run).map(|(sentence, _)| (sentence.words.clone(), sentence.text.clone()));
        Ok(words.map(|words| (words, run)))
    };
    let Some((tie, run)) = result([high, high])? else {
        return Ok(None);
    };
    let (Some((first, _)), Some((second, _))) = (result([high, low])?, result([low, high])?) else {
        return Ok(None);
    };
    let is_miscalled = first.0 != second.0 && (tie.0 == first.0 || tie.0 == second.0);
    Ok(is_miscalled.then(|| {
        (
            run,
            format!(
                "both players had the same dice, which is a tie, but it printed “{}”",
                tie.1
            ),
        )
    }))
}
