//! Whether a program follows each rule.

use super::evidence::Evidence;
use crate::check::grading::grade::Mark;
use crate::check::grading::run::Run;
use crate::check::grading::situation::{Detail, Rule, Situation};
use crate::check::grading::slips::{RunRead, Slip};
use crate::check::profile::Kind;
use crate::check::report::Verdict;
use crate::support::words::{counted, joined};

/// The lines just after a fault often show what the program made of the roll.
const LINES_AFTER: usize = 2;
const MOST_ROLLS_QUOTED: usize = 6;

fn covers(wanted: Situation, seen: Situation) -> bool {
    wanted == seen || wanted.rule == seen.rule && wanted.detail == Detail::Any
}

impl Evidence<'_> {
    /// It is not, if faults that are in doubt cut many of its runs short.
    pub fn is_understood(&self) -> bool {
        let slips = || {
            self.reading
                .runs
                .iter()
                .filter_map(|read| read.slip.as_ref())
        };
        let is_rare = |count: usize| 4 * count <= self.runs.len();
        let has_a_known_bug = slips().any(|slip| slip.is_a_bug && slip.fault.cause.is_some());
        let is_accused =
            self.has_a_bug() && is_rare(slips().filter(|slip| slip.fault.is_doubtful).count());
        self.reading.is_understood() && (is_rare(slips().count()) || is_accused || has_a_known_bug)
    }

    pub fn has_a_bug(&self) -> bool {
        self.wanted
            .iter()
            .any(|wanted| self.bug(wanted.rule).is_some())
    }

    /// It cannot be brought about, so it is worth a few more runs and no points.
    pub fn lacks_an_exact_finish(&self) -> bool {
        let exact = self
            .audit
            .asked
            .profile
            .goal()
            .map(|goal| Situation::end_of_a_race(goal, goal));
        exact.is_some_and(|exact| !self.sound_rolls().any(|seen| seen == exact))
    }

    pub fn lacks_a_situation(&self) -> bool {
        self.unreached()
            .any(|wanted| self.bug(wanted.rule).is_none())
    }

    pub(super) fn follows(&self, rule: Rule) -> Mark {
        if let Some((run, read, slip)) = self.bug(rule) {
            return explain(run, read, slip);
        }
        let report = &self.reading.report;
        if report.verdict == Verdict::Wrong && report.rolls == 0 {
            return Mark::fail(&report.message).quoting(report.quote.as_slice());
        }
        let unreached: Vec<String> = self
            .unreached()
            .filter(|wanted| wanted.rule == rule)
            .map(Situation::in_words)
            .collect();
        let times = self.sound_rolls().filter(|seen| seen.rule == rule).count();
        match unreached[..] {
            [] => Mark::pass(format!("right {}", counted(times, "time", "times"))),
            _ => Mark::untested(format!("never reached: {}", unreached.join("; "))),
        }
    }

    fn sound_rolls(&self) -> impl Iterator<Item = Situation> {
        self.reading
            .runs
            .iter()
            .flat_map(RunRead::sound_rolls)
            .map(|roll| roll.situation)
    }

    fn unreached(&self) -> impl Iterator<Item = Situation> {
        let may_tie =
            self.reading.names_a_winner && self.audit.asked.profile.kind == Kind::Sticking;
        let wanted = self
            .wanted
            .iter()
            .copied()
            .chain(may_tie.then_some(Situation::TIE));
        wanted.filter(|&wanted| !self.sound_rolls().any(|seen| covers(wanted, seen)))
    }

    /// The first fault in this rule that is to be believed.
    fn bug(&self, rule: Rule) -> Option<(&Run, &RunRead, &Slip)> {
        let slips = self
            .each_run()
            .filter_map(|(run, read)| Some((run, read, read.slip.as_ref()?)));
        let mut of_the_rule =
            slips.filter(|(_, read, slip)| read.rolls[slip.roll].situation.rule == rule);
        of_the_rule.find(|(.., slip)| slip.is_a_bug)
    }
}

/// The dice of the game, what was wrong, and the lines that show it.
fn explain(run: &Run, read: &RunRead, slip: &Slip) -> Mark {
    let round = read.rolls[slip.roll].standing.round;
    let rolls: Vec<_> = read.rolls[..=slip.roll]
        .iter()
        .filter(|roll| roll.standing.round == round)
        .collect();
    let quoted = &rolls[rolls.len().saturating_sub(MOST_ROLLS_QUOTED)..];
    let dice = quoted.iter().map(|roll| match &roll.standing.roll {
        roll if roll.is_guessed => roll.total.to_string(),
        roll => joined(&roll.faces, " "),
    });
    let lines = quoted[0].line.min(slip.line)..run.lines.len().min(slip.line + 1 + LINES_AFTER);
    let at = slip
        .fault
        .quote
        .as_ref()
        .map_or_else(String::new, |quote| format!(", at `{quote}`"));
    Mark::fail(format!(
        "after rolling {}{at}: {}",
        joined(dice, ", then "),
        slip.fault.in_full()
    ))
    .quoting(&run.lines[lines])
}
