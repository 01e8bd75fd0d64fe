//! Whether a transcript is the run that was asked for: from a certain seed, and to a certain end.

use super::audit::CheckOptions;
use super::conclusion::accusing;
use super::fault::Fault;
use super::report::{Report, Verdict};
use super::series::SeriesProgress;
use crate::play::contest::Standing;
use crate::support::words::{counted, dollars, joined};

/// A report that has found nothing amiss is changed if this is another run than the one asked for.
pub fn confirm(report: Report, options: &CheckOptions) -> Report {
    if options.until.is_empty() || report.verdict != Verdict::Ok {
        return report;
    }
    let SeriesProgress {
        standing,
        stop,
        overrun,
    } = report.series;
    let (
        Standing {
            games,
            wins,
            losses,
            total,
        },
        stops,
    ) = (standing, joined(&options.until, " or "));
    let standing = format!(
        "{} ({wins} won, {losses} lost, {})",
        counted(games, "game", "games"),
        dollars(total)
    );
    let wrong = |report, line, message| {
        accusing(
            report,
            &[Fault {
                line,
                ..Fault::new(message)
            }],
        )
    };
    match (options.seed, report.seed, stop, overrun) {
        (Some(asked), Some(stated), ..)
            if i64::try_from(asked) != Ok(stated) && report.generators.is_empty() =>
        {
            wrong(
                report,
                1,
                format!("this run has the seed {stated}, where {asked} was asked for"),
            )
        }
        (.., Some(stop), Some(line)) => wrong(
            report,
            line,
            format!(
                "the run should have ended at {stops}, on line {stop}, but it goes on to {standing}"
            ),
        ),
        (.., None, _) => Report {
            verdict: Verdict::Incomplete,
            message: format!("right so far, but it stops after {standing}, short of {stops}"),
            ..report
        },
        (Some(seed), ..) if report.generators.is_empty() => Report {
            verdict: Verdict::Suspect,
            message: format!(
                "it follows the rules to {stops}, but no known generator gives these dice from seed {seed}; run the program with that seed, and see"
            ),
            ..report
        },
        _ => Report {
            message: format!("{}. It ends as asked, at {stops}", report.message),
            ..report
        },
    }
}
