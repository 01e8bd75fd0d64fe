//! A program whose dice cannot be dealt plays with its own, and the transcript reader judges what it prints.

use super::dealer::Manner;
use super::lab::Lab;
use super::marks::Mark;
use super::program::RunEnd;
use super::run::{Run, exchange, text_of};
use crate::check::{Checker, Report, Verdict};
use crate::rules::Game;
use crate::support::error::Result;
use crate::support::words::counted;

const MAX_RUNS: u64 = 40;
const ENOUGH_ROLLS: u64 = 400;

pub struct Unsteered {
    pub runs: Vec<Run>,
    pub rules: Mark,
    pub fairness: Mark,
    /// Whether it printed just the same each time, and drew no number of ours.
    pub is_a_recital: bool,
}

pub fn examine(lab: &mut Lab<'_>, game: &Game) -> Result<Unsteered> {
    let checker = Checker::new(game).ok();
    let (mut runs, mut reports, mut rolls) =
        (Vec::<Run>::new(), Vec::<(Report, Vec<String>)>::new(), 0);
    for number in 0..MAX_RUNS {
        let manner = Manner {
            seed: 614 + number as i64,
            clock: Manner::default().clock + number * 86_461_337,
            plays_blind: true,
            ..Manner::default()
        };
        let run = lab.run_once(&Vec::new(), manner)?;
        let lines = exchange(&run.events);
        let is_a_repeat = runs
            .iter()
            .any(|other| text_of(&other.events) == text_of(&run.events));
        if let Some(checker) = checker.as_ref()
            && !is_a_repeat
        {
            let report = checker.check(lines.join("\n"))?;
            rolls += report.rolls;
            reports.push((report, lines));
        }
        runs.push(run);
        let is_hopeless = number >= 2
            && (rolls == 0 || lab.program.build().language.is_some() && reports.len() == 1);
        if rolls >= ENOUGH_ROLLS || is_hopeless || matches!(runs[0].stop, RunEnd::Unable(_)) {
            break;
        }
    }
    let with = |verdict: Verdict| {
        reports
            .iter()
            .filter(move |(report, _)| report.verdict == verdict)
    };
    let quoting = |mark: Mark, report: &Report, lines: &[String]| {
        mark.quoting(&lines[..lines.len().min(report.line.unwrap_or(0) as usize + 1)])
    };
    let is_understood = with(Verdict::Unreadable).count() * 4 <= reports.len()
        && rolls >= ENOUGH_ROLLS / 4
        && reports.iter().any(|(report, _)| report.tests_a_result);
    let never_tested = reports.first().and_then(|(first, _)| {
        first.untested.iter().find(|rule| {
            reports
                .iter()
                .all(|(report, _)| report.untested.contains(rule))
        })
    });
    let compared = format!(
        "its dice could not be dealt, so {} of its own were replayed",
        counted(rolls, "roll", "rolls")
    );
    // One fault alone is more likely to be a misreading.
    let rules = match (
        with(Verdict::Wrong).min_by_key(|(report, _)| report.line),
        never_tested,
    ) {
        (Some((report, lines)), _) if with(Verdict::Wrong).count() > 1 => {
            quoting(Mark::fail(&report.message), report, lines)
        }
        (Some((report, lines)), _) => quoting(
            Mark::untested(format!(
                "one run seemed to break the rules: {}",
                report.message
            )),
            report,
            lines,
        ),
        (None, None) if is_understood => Mark::pass(&compared),
        (None, Some(rule)) if is_understood => {
            Mark::untested(format!("{compared}, which never tested this: {rule}"))
        }
        (None, _) => Mark::untested(
            "its dice could not be dealt, and too little of its output was understood; play it, and see",
        ),
    };
    let fairness = match with(Verdict::Suspect).next() {
        Some((report, _)) if with(Verdict::Suspect).count() * 2 > reports.len() => {
            Mark::fail(&report.message)
        }
        None if is_understood => Mark::pass(format!("{compared}, and they look fair")),
        _ => Mark::untested("its dice could not be dealt; see how it rolls them"),
    };
    let is_a_recital = runs.len() > 1
        && reports.len() == 1
        && rolls > 0
        && lab.program.build().language.is_some()
        && runs[0].stop == RunEnd::Exited;
    Ok(Unsteered {
        runs,
        rules,
        fairness,
        is_a_recital,
    })
}
