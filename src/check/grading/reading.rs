//! All of one program's runs, read as one transcript.

use super::run::{Intent, Purpose, Run};
use super::situation::Situation;
use super::slips::{RollRead, RunRead, find_bugs};
use crate::check::audit::Audit;
use crate::check::fault::Fault;
use crate::check::profile::Kind;
use crate::check::quantity::Quantity;
use crate::check::reader::Reader;
use crate::check::replay::Theory;
use crate::check::report::{Report, Verdict};
use crate::support::error::Result;

/// The rest of a longer run, or of a longer reply to one answer, is not read.
const MOST_LINES: usize = 3000;
/// Of the opening that every run shares, only the end is read again. It may state a bank or a score.
const OPENING_KEPT: usize = 6;

pub struct Reading {
    pub report: Report,
    pub runs: Vec<RunRead>,
    /// The meanings that were found for figures.
    pub quantities: Vec<Quantity>,
    pub has_histogram: bool,
    pub histogram_fault: Option<Fault>,
    /// What fair dice would not have given.
    pub unfairness: Option<String>,
    pub repeats_dice: bool,
    /// In the runs that count towards that.
    pub free_rolls: usize,
    pub names_a_winner: bool,
}

/// Judges how a run ended that nobody asked to end.
fn close(read: &mut RunRead, run: &Run, theory: &Theory) {
    let is_whole = run.has_exited() && run.lines.len() < MOST_LINES;
    let Some(last) = read.rolls.last_mut().filter(|_| is_whole) else {
        return;
    };
    let standing = last.standing.clone();
    let [first, second, ..] = standing.totals.seats[1];
    let may_stop = standing.ends_round()
        || standing.roll.has_choice
        || standing.is_lost
        || run.was_asked_to_quit();
    match theory.profile.kind {
        Kind::Race { goal } if standing.lead(1) >= goal => {
            last.situation = Situation::end_of_a_race(standing.lead(2), goal)
        }
        Kind::Sticking if standing.table.is_over && standing.seat(2) == 1 && first == second => {
            last.situation = Situation::TIE
        }
        _ if may_stop => {}
        _ => {
            let fault = Fault::new(format!("the program ends here, but {}", standing.outcome()));
            read.blame(
                run.lines.len() - 1,
                &Fault {
                    round: standing.round,
                    ..fault
                },
            );
        }
    }
}

impl Reading {
    pub fn of(runs: &[Run], audit: &Audit) -> Result<Self> {
        let (reader, starts) = read(runs, audit)?;
        let place = |line: u64| {
            let run = starts
                .partition_point(|&start| start < line as usize)
                .saturating_sub(1);
            (run, (line as usize).saturating_sub(starts[run] + 1))
        };
        let mut read: Vec<RunRead> = runs.iter().map(|_| RunRead::default()).collect();
        for (line, standing) in reader.rolls.iter().flatten() {
            let (run, line) = place(*line);
            read[run].rolls.push(RollRead {
                line,
                standing: standing.clone(),
                situation: Situation::of(standing, &audit.asked),
            });
        }
        let (report, findings) = (reader.report(), reader.findings());
        let (mut faults, better_rules) = reader.all_faults();
        faults.retain(|_| report.verdict != Verdict::Unreadable);
        for fault in &faults {
            let (run, line) = place(fault.line);
            // A roll in reply to quitting is a check of its own, and upsets what follows it.
            let last = runs[run]
                .exchanges
                .last()
                .filter(|last| last.intent == Intent::Quit);
            if last.is_none_or(|quit| {
                read[run]
                    .rolls_in(&(quit.first_line..line + 1))
                    .next()
                    .is_none()
            }) {
                read[run].blame(line, fault);
            }
        }
        let better_rules = better_rules.filter(|_| !faults.is_empty());
        for (read, run) in read.iter_mut().zip(runs) {
            close(read, run, &audit.asked);
            better_rules.map_or(Ok(()), |rival| read.blame_on(rival))?;
        }
        let last_listed = faults
            .iter()
            .find(|fault| fault.has_unlisted_repeats && better_rules.is_none());
        find_bugs(
            &mut read,
            last_listed.map_or(runs.len(), |fault| place(fault.line).0 + 1),
        );
        let free = read
            .iter()
            .zip(runs)
            .filter(|(_, run)| run.purpose == Purpose::Free);
        Ok(Self {
            free_rolls: free.map(|(read, _)| read.rolls.len()).sum(),
            runs: read,
            quantities: findings
                .iter()
                .flat_map(|found| found.compared())
                .map(|reading| reading.quantity)
                .collect(),
            has_histogram: reader.dice.streams.compared > 0,
            histogram_fault: reader.dice.faults.first().cloned(),
            unfairness: reader
                .dice
                .fairness
                .evidence()
                .or(reader.dice.streams.evidence.clone()),
            repeats_dice: reader.dice.fairness.has_a_repeat(),
            names_a_winner: findings.is_some_and(|found| found.results > 0),
            report,
        })
    }

    pub fn is_understood(&self) -> bool {
        self.report.verdict != Verdict::Unreadable
    }
}

/// Also returns how many lines came before each run.
fn read<'a>(runs: &[Run], audit: &'a Audit) -> Result<(Reader<'a>, Vec<usize>)> {
    let mut reader = Reader::keeping_rolls(audit);
    let banner = shared_opening(runs).saturating_sub(OPENING_KEPT);
    let (mut starts, mut count) = (Vec::new(), 0);
    for run in runs {
        reader
            .scanner
            .start_a_run(run.purpose != Purpose::Free, audit);
        let end = run
            .crash_report()
            .unwrap_or(run.lines.len())
            .min(MOST_LINES);
        for (at, line) in run.lines[..end].iter().enumerate() {
            reader.read(if at < banner && !starts.is_empty() {
                ""
            } else {
                line
            })?;
        }
        starts.push(count);
        count += end;
    }
    reader.finish()?;
    Ok((reader, starts))
}

/// How many lines all the runs begin with, if they ever differ.
fn shared_opening(runs: &[Run]) -> usize {
    let Some((first, others)) = runs.split_first() else {
        return 0;
    };
    let differs = |&at: &usize| {
        others.iter().any(|run| {
            run.lines
                .get(at)
                .is_some_and(|line| *line != first.lines[at])
        })
    };
    (0..first.lines.len()).find(differs).unwrap_or(0)
}
