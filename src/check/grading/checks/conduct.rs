//! Whether a program ends as it should, and rolls fair dice.

use super::evidence::Evidence;
use crate::check::grading::grade::Mark;
use crate::check::grading::run::{Purpose, Run, Stop};
use crate::support::words::counted;

/// With fewer, a die that never shows a 6 could pass.
const FEWEST_DICE: usize = 120;

impl Evidence<'_> {
    pub(super) fn ends(&self) -> Mark {
        let is_mute = |run: &Run| {
            run.stop == Stop::Left
                && run
                    .exchanges
                    .iter()
                    .all(|exchange| exchange.reply.trim().is_empty())
        };
        match self.runs.iter().find(|run| run.has_failed()) {
            Some(run) => {
                let message = match &run.stop {
                    Stop::Crashed(cause) => format!("it crashed, with {cause}"),
                    Stop::Stopped(limit) => format!(
                        "it was stopped, as {limit}. Likely cause: a loop whose condition never changes"
                    ),
                    Stop::Exited(_) | Stop::Left => String::new(),
                };
                Mark::fail(message).quoting(&run.lines)
            }
            None if self.runs.iter().all(is_mute) => {
                Mark::fail("it waits for input for ever, and prints nothing whatever is typed")
            }
            None if self.runs.iter().any(Run::has_exited) => Mark::pass(format!(
                "no crash in {}",
                counted(self.runs.len(), "run", "runs")
            )),
            None => Mark::untested("it never crashed, but no way was found to make it end"),
        }
    }

    pub(super) fn has_fair_dice(&self) -> Mark {
        let free = || {
            self.each_run()
                .filter(|(run, _)| run.purpose == Purpose::Free)
        };
        let dice: usize = free()
            .flat_map(|(_, read)| &read.rolls)
            .map(|roll| roll.standing.roll.faces.len())
            .sum();
        let mut first_rolls =
            free().filter_map(|(_, read)| Some(&read.rolls.first()?.standing.roll.faces));
        let opening = first_rolls.next();
        let evidence = match &self.reading.unfairness {
            Some(_)
                if self.reading.repeats_dice && first_rolls.all(|faces| Some(faces) == opening) =>
            {
                "every run has the same dice. Likely cause: the generator is never seeded, or always with the same number"
            }
            Some(_) if self.reading.repeats_dice => {
                "its dice repeat themselves. Likely cause: the generator is seeded more than once, where once at the start is right"
            }
            Some(evidence) => evidence,
            None if dice < FEWEST_DICE => {
                return Mark::untested(format!(
                    "only {} came up, which is too few to judge",
                    counted(dice, "die", "dice")
                ));
            }
            None => return Mark::pass(format!("{} show no bias", counted(dice, "die", "dice"))),
        };
        Mark::fail(format!(
            "{evidence}. Fair dice fail this check less than 1 time in 10,000"
        ))
    }
}
