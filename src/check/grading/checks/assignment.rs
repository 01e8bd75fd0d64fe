//! What the craps assignment demands of the dialogue and the output.

use std::ops::Range;

use super::evidence::Evidence;
use crate::check::grading::grade::Mark;
use crate::check::grading::run::{Intent, Run};
use crate::check::grading::slips::{RollRead, RunRead};
use crate::check::replay::Standing;
use crate::check::text::tokens::{self, Token};
use crate::dice::HISTOGRAM_ROLLS;

/// The assignment's line has 38, but nobody is marked down for miscounting.
const DASHES: &str = "-----";
/// A histogram with bars fits in far fewer lines and numbers.
const LONGEST_HISTOGRAM: usize = 500;
/// A program may start the player with a round sum.
const ROUND_SUM: i64 = 50;

/// One answer, and what came of it.
struct Reply<'a> {
    run: &'a Run,
    intent: Intent,
    typed: &'a str,
    lines: Range<usize>,
    rolls: Vec<&'a RollRead>,
    /// How the game stood before it, if no fault had yet upset the count.
    before: Option<&'a Standing>,
    is_last: bool,
}

impl Reply<'_> {
    fn printed(&self) -> &[String] {
        &self.run.lines[self.lines.clone()]
    }

    /// After the echo of an odd key, a roll may be in a shape that the reader has not met.
    fn shows_a_roll(&self) -> bool {
        let is_a_roll = |three: &[i64]| {
            three[..2].iter().all(|face| (1..=6).contains(face)) && three[0] + three[1] == three[2]
        };
        !self.rolls.is_empty()
            || self.intent == Intent::Stray && numbers_in(self.printed()).windows(3).any(is_a_roll)
    }

    fn failing(&self, message: impl Into<String>) -> Mark {
        let shown = self.lines.start - 1..self.lines.end.min(self.lines.start + 10);
        Mark::fail(message).quoting(&self.run.lines[shown])
    }
}

fn numbers_in(lines: &[String]) -> Vec<i64> {
    let number = |token: &Token<'_>| match token {
        Token::Cell { cell, .. } => cell.number(),
        _ => None,
    };
    lines
        .iter()
        .flat_map(|line| {
            tokens::tokens(&line.to_lowercase(), &[])
                .iter()
                .filter_map(number)
                .collect::<Vec<_>>()
        })
        .collect()
}

/// Takes one number that passes the test out of the list.
fn take(numbers: &mut Vec<i64>, test: impl Fn(i64) -> bool) -> bool {
    numbers
        .iter()
        .position(|&number| test(number))
        .map(|at| numbers.swap_remove(at))
        .is_some()
}

/// Which of the wins, the losses and the money these lines lack.
fn missing_from_score(lines: &[String], standing: &Standing) -> Option<String> {
    let (mut numbers, totals) = (numbers_in(lines), &standing.totals);
    let money = totals.seats[0][0];
    let is_the_money =
        |number: i64| number.abs() == money.abs() || (number - money) % ROUND_SUM == 0;
    let (what, wanted) = match () {
        () if !take(&mut numbers, |number| number == totals.wins) => {
            ("number of wins", totals.wins)
        }
        () if !take(&mut numbers, |number| number == totals.losses) => {
            ("number of losses", totals.losses)
        }
        () if !take(&mut numbers, is_the_money) => ("money", money),
        () => return None,
    };
    Some(format!("the {what}, {wanted}, is not shown"))
}

impl Evidence<'_> {
    fn replies(&self) -> impl Iterator<Item = Reply<'_>> {
        self.each_run()
            .filter(|(run, _)| !run.has_failed())
            .flat_map(|(run, read)| {
                run.exchanges.iter().enumerate().map(move |(at, exchange)| {
                    let lines = run.lines_after(at);
                    let rolls_before = read.rolls.partition_point(|roll| roll.line < lines.start);
                    let before = read
                        .sound_rolls()
                        .get(rolls_before.wrapping_sub(1))
                        .map(|roll| &*roll.standing);
                    Reply {
                        run,
                        intent: exchange.intent,
                        typed: &exchange.typed,
                        rolls: read.rolls_in(&lines).collect(),
                        lines,
                        before,
                        is_last: at + 1 == run.exchanges.len(),
                    }
                })
            })
    }

    /// Each sound roll, with the lines from it to the next.
    fn passages(&self) -> impl Iterator<Item = (&Standing, &[String])> {
        self.each_run()
            .filter(|(run, _)| !run.has_failed())
            .flat_map(|(run, read)| {
                read.sound_rolls()
                    .iter()
                    .enumerate()
                    .map(move |(at, roll)| {
                        let quit = run.exchanges.iter().find(|exchange| {
                            exchange.intent == Intent::Quit && exchange.first_line > roll.line
                        });
                        let end = read
                            .rolls
                            .get(at + 1)
                            .map_or(run.lines.len(), |next| next.line)
                            .min(quit.map_or(usize::MAX, |quit| quit.first_line));
                        (
                            &*roll.standing,
                            &run.lines[roll.line..end.max(roll.line + 1)],
                        )
                    })
            })
    }

    fn ends_of_games(&self) -> impl Iterator<Item = (&Standing, &[String])> {
        self.passages()
            .filter(|(standing, _)| standing.table.is_over)
    }

    pub(super) fn takes_a_seed(&self) -> Mark {
        if !self.replies().any(|reply| reply.intent == Intent::Seed) {
            return Mark::fail("it never asks for a seed");
        }
        let dice = |run: Option<usize>| {
            let faces = |read: &RunRead| {
                read.rolls
                    .iter()
                    .map(|roll| roll.standing.roll.faces.clone())
                    .collect::<Vec<_>>()
            };
            run.map(|run| faces(&self.reading.runs[run]))
                .filter(|rolls| rolls.len() > 5)
        };
        let tried = self.seeds.and_then(|seeds| {
            Some([
                dice(seeds.same[0])?,
                dice(seeds.same[1])?,
                dice(seeds.other)?,
                dice(seeds.negative[0])?,
                dice(seeds.negative[1])?,
            ])
        });
        let is_ours = self
            .replies()
            .any(|reply| reply.intent == Intent::Seed && reply.typed == "615");
        match tried.filter(|_| is_ours) {
            None => Mark::untested("it could not be tried with several seeds"),
            Some([first, again, ..]) if first != again => Mark::fail(
                "two runs with the seed 614 had different dice. Likely cause: the generator is seeded from the clock whatever is typed",
            ),
            Some([first, _, other, ..]) if first == other => Mark::fail(
                "the seeds 614 and 615 gave the same dice. Likely cause: the seed is read, but never given to the generator",
            ),
            Some([.., first, again]) if first == again => Mark::fail(
                "two runs with the seed -1 had the same dice, but a negative seed should mean the system time",
            ),
            Some(_) => Mark::pass("a seed repeats its dice, and a negative one does not"),
        }
    }

    pub(super) fn echoes(&self) -> Mark {
        let has_echo = |reply: &Reply<'_>| {
            let mut lines = reply
                .printed()
                .iter()
                .filter(|line| !line.trim().is_empty());
            let is_a_prompt = |line: &str| {
                reply.run.lines[reply.lines.start - 1].starts_with(line.trim_end())
                    && line.len() > 12
            };
            match reply.intent {
                // A negative seed may be shown as the time that it stands for.
                Intent::Seed => {
                    reply.typed.starts_with('-')
                        || lines.take(3).any(|line| line.contains(reply.typed))
                }
                _ => lines.next().is_some_and(|line| {
                    let is_a_word = line
                        .split(|c: char| !c.is_alphabetic())
                        .any(|word| word.eq_ignore_ascii_case(reply.typed));
                    let runs_on = line
                        .strip_prefix(reply.typed)
                        .is_some_and(|rest| !rest.starts_with(char::is_lowercase));
                    runs_on || is_a_word && !is_a_prompt(line)
                }),
            }
        };
        let is_assigned =
            |reply: &Reply<'_>| reply.intent == Intent::Seed || ["r", "q"].contains(&reply.typed);
        match self
            .replies()
            .filter(is_assigned)
            .find(|reply| !has_echo(reply))
        {
            Some(reply) => reply.failing(format!(
                "`{}` was typed, but the program did not print it back",
                reply.typed
            )),
            None if self.replies().next().is_none() => Mark::fail("it never reads any input"),
            None => Mark::pass("all that is typed is printed back"),
        }
    }

    pub(super) fn rolls_once_for_each_r(&self) -> Mark {
        let unasked = self.each_run().find(|(run, read)| {
            read.rolls.first().is_some_and(|roll| {
                run.exchanges
                    .first()
                    .is_none_or(|first| roll.line < first.first_line)
            })
        });
        if let Some((run, read)) = unasked {
            return Mark::fail("it rolls before anything has been typed")
                .quoting(&run.lines[..=read.rolls[0].line]);
        }
        let (with_r, others): (Vec<_>, Vec<_>) =
            self.replies().partition(|reply| reply.typed == "r");
        if let Some(reply) = others
            .iter()
            .find(|reply| reply.intent != Intent::Quit && reply.shows_a_roll())
        {
            return reply.failing(format!(
                "it rolls after `{}`, but only `r` should roll",
                reply.typed
            ));
        }
        if let Some(reply) = with_r.iter().find(|reply| reply.rolls.len() > 1) {
            return reply.failing(format!(
                "one `r` gave {} rolls. Likely cause: the loop for the target does not ask again",
                reply.rolls.len()
            ));
        }
        // An `r` may also be asked for to start each game, which is about one answer in four.
        let idle: Vec<_> = with_r
            .iter()
            .filter(|reply| reply.rolls.is_empty())
            .collect();
        match idle.first() {
            Some(reply) if 5 * idle.len() > 2 * with_r.len() => {
                reply.failing("an `r` showed no roll")
            }
            _ => Mark::pass("each `r` rolls once, and nothing else does"),
        }
    }

    pub(super) fn quits_at_any_moment(&self) -> Mark {
        let mut is_tried = [false; 2];
        for reply in self.replies().filter(|reply| reply.typed == "q") {
            let is_mid_game = reply.before.is_some_and(|standing| !standing.table.is_over);
            let when = if is_mid_game {
                "in the middle of a game, "
            } else {
                ""
            };
            if !reply.rolls.is_empty() {
                return reply.failing(format!(
                    "{when}`q` rolled the dice. Likely cause: the key is tested only after the roll"
                ));
            }
            let mut later = reply
                .run
                .exchanges
                .iter()
                .filter(|later| later.first_line > reply.lines.start);
            if !reply.is_last && later.any(|later| later.typed == "q") {
                return reply.failing(format!("{when}`q` did not end the program"));
            }
            if let Some(missing) = reply.before.and_then(|standing| {
                missing_from_score(&reply.run.lines[reply.lines.start..], standing)
            }) {
                return reply.failing(format!("{when}`q` should show the score, but {missing}"));
            }
            is_tried[usize::from(is_mid_game)] = true;
        }
        match is_tried {
            [true, true] => Mark::pass("`q` shows the score and ends it, in a game or between two"),
            _ => Mark::untested("`q` could not be tried both in a game and between two"),
        }
    }

    pub(super) fn shows_each_roll(&self) -> Mark {
        for reply in self.replies() {
            let [roll] = reply.rolls[..] else { continue };
            let (roll, mut numbers) = (&roll.standing.roll, numbers_in(reply.printed()));
            if roll.is_guessed {
                return reply.failing("each die should be shown, as in `3 and 5 for a value of 8`");
            }
            roll.faces
                .iter()
                .for_each(|&face| _ = take(&mut numbers, |number| number == face));
            if !take(&mut numbers, |number| number == roll.total) {
                return reply.failing(format!(
                    "the total of the dice, {}, is not shown",
                    roll.total
                ));
            }
            let is_sound = reply.before.is_some();
            if roll.sets_target && is_sound && !take(&mut numbers, |number| number == roll.total) {
                return reply.failing(format!("the target, {}, is not shown", roll.total));
            }
        }
        Mark::pass("it shows each die, their total and the target")
    }

    pub(super) fn prints_dashes(&self) -> Mark {
        match self
            .ends_of_games()
            .find(|(_, lines)| !lines.iter().any(|line| line.contains(DASHES)))
        {
            Some((_, lines)) => {
                Mark::fail("a line of dashes should follow each game, but none follows this one")
                    .quoting(lines)
            }
            None => self.if_a_game_ended("a line of dashes follows each game"),
        }
    }

    pub(super) fn shows_the_score(&self) -> Mark {
        match self
            .ends_of_games()
            .find_map(|(standing, lines)| Some((missing_from_score(lines, standing)?, lines)))
        {
            Some((missing, lines)) => {
                Mark::fail(format!("the score should follow each game, but {missing}"))
                    .quoting(lines)
            }
            None => self.if_a_game_ended("the wins, losses and money follow each game"),
        }
    }

    fn if_a_game_ended(&self, message: &str) -> Mark {
        match self.ends_of_games().next() {
            Some(_) => Mark::pass(message),
            None => Mark::untested("no game was played rightly to its end"),
        }
    }

    pub(super) fn shows_the_histogram(&self) -> Mark {
        let Some(reply) = self
            .replies()
            .find(|reply| reply.typed == "q" && reply.run.has_exited())
        else {
            return Mark::untested("`q` never ended the program");
        };
        let closing = &reply.run.lines[reply.lines.start..];
        let numbers = numbers_in(closing);
        let counts: Vec<i64> = numbers
            .iter()
            .copied()
            .filter(|count| (1000..HISTOGRAM_ROLLS as i64).contains(count))
            .collect();
        let adds_up = counts
            .windows(6)
            .any(|six| six.iter().sum::<i64>() == HISTOGRAM_ROLLS as i64);
        match &self.reading.histogram_fault {
            _ if numbers.len() > LONGEST_HISTOGRAM => {
                reply.failing("the histogram's rolls are printed, but only their counts should be")
            }
            Some(fault) => Mark::fail(fault.in_full()).quoting(closing),
            None if self.reading.has_histogram || adds_up => {
                Mark::pass("it counts each face of 50,000 rolls")
            }
            None => Mark::fail(
                "after `q`, there should be a count for each face of 50,000 rolls of one die",
            )
            .quoting(closing),
        }
    }
}
