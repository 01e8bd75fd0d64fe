//! `mudlark grade`

mod outputs;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use mudlark::app::bad_input;
use mudlark::app::grading::{CheckGroup, GradeVerdict, Grader, OwnAnswer};
use mudlark::app::report::document::{Document, Ink};
use mudlark::app::report::grade::{self as reports, Graded};
use mudlark::app::text::excerpt;
use mudlark::app::work::{Workers, report_progress};

use crate::failure::{Exit, Failure, Result, refusal};
use crate::load::{self, LoadedGame};
use crate::programs::{self, Confinement, Download, Work};
use crate::progress::with_bar;
use crate::screen::{self, Screen};
use crate::signals::Interruption;
use crate::{args, wording};
use outputs::Outputs;

pub fn run(arguments: &args::Grade, screen: &mut Screen) -> Result<Exit> {
    let inputs: Vec<PathBuf> = arguments
        .submissions
        .iter()
        .chain(&arguments.class)
        .cloned()
        .collect();
    let outputs = Outputs::prepare(arguments, &inputs)?;
    let graded = grade(arguments, &inputs).inspect_err(|failure| {
        if let Failure::Error(error) = failure {
            outputs.tell_of_a_refusal(error);
        }
    });
    let (game, all, mut notes) = graded?;
    let saved = outputs.save(&all, &game, &mut notes);
    match &all[..] {
        _ if arguments.json => screen.json(&all.iter().map(reports::json).collect::<Vec<_>>())?,
        _ if arguments.csv => screen.text(reports::csv(&all))?,
        [only] if arguments.class.is_none() => screen.show(&reports::in_full(only))?,
        _ => screen.show(&reports::summary(&all))?,
    }
    if arguments.json || arguments.csv {
        screen::aside(screen.terminal.render(&notes).trim());
    } else {
        screen.show(&notes)?;
    }
    saved?;
    Ok(all
        .iter()
        .map(|graded| exit_for(graded.grade.verdict))
        .max()
        .unwrap_or(Exit::Success))
}

/// The game's name, the grades, and what else the teacher should know.
fn grade(arguments: &args::Grade, inputs: &[PathBuf]) -> Result<(String, Vec<Graded>, Document)> {
    let loaded = load::rules_before_files(&arguments.rules, "grade")?;
    let (grader, confinement) = (grader(&loaded, arguments)?, Confinement::new(inputs));
    if inputs.is_empty() {
        return Err(refusal(
            "name a submission to grade",
            "give a source file or a folder for each student, or a whole download with --class",
        ));
    }
    if !confinement.is_possible() && !arguments.unconfined {
        return Err(refusal(
            "this machine cannot confine programs, so they could read and change your files",
            "grade on Linux 5.13 or later, with Landlock; or as root, in a folder that is closed to other users \
             (chmod 700); or, on a machine that holds nothing of value, give --unconfined",
        ));
    }
    let download = arguments
        .class
        .as_deref()
        .map(|path| Download::open(path, arguments.run.is_some()))
        .transpose()?;
    let work: Vec<Work<'_>> = match &download {
        Some(download) => download
            .class
            .submissions
            .iter()
            .map(|submission| Work::InADownload(download, submission))
            .collect(),
        None => inputs.iter().map(|path| Work::Path(path)).collect(),
    };
    let all = grade_all(&grader, &work, arguments.run.as_deref(), &confinement)?;
    let mut notes = reports::passed_over(
        download
            .as_ref()
            .map_or(&[], |download| &download.class.passed_over),
    );
    notes.blank().prose(Ink::Faint.on(confinement.in_words()));
    Ok((loaded.game().name().to_owned(), all, notes))
}

fn grader(loaded: &LoadedGame, arguments: &args::Grade) -> Result<Grader> {
    let mut answers = Vec::new();
    for answer in &arguments.answer {
        let (pattern, text) = split("--answer takes REGEX=TEXT, such as 'your name=Ann'", answer)?;
        answers.push(OwnAnswer::new(pattern, text)?);
    }
    let points = arguments
        .points
        .iter()
        .map(|points| split("--points takes NAME=N, such as builds=2", points));
    let (checks, worths): (Vec<&str>, Vec<&str>) = points.collect::<Result<_>>()?;
    let mut grader = match loaded {
        LoadedGame::Game(game) => Grader::new(game, answers, wording::with_flags)?,
        LoadedGame::Assignment(file) => file.grader(answers, &checks, wording::with_flags)?,
    };
    for (check, worth) in checks.iter().zip(worths) {
        grader.set_points(check, worth)?;
    }
    if !arguments.only.is_empty() {
        let mut groups = vec![CheckGroup::Rules, CheckGroup::Output, CheckGroup::Structure];
        groups.retain(|group| {
            arguments
                .only
                .iter()
                .any(|name| name.eq_ignore_ascii_case(group.name()))
        });
        grader.keep_only(&groups);
    }
    Ok(grader)
}

/// At the last `=`, since a pattern may have one of its own.
fn split<'a>(usage: &str, setting: &'a str) -> Result<(&'a str, &'a str)> {
    let malformed = || bad_input(format!("{usage}, not `{}`", excerpt(setting)), None);
    Ok(setting.rsplit_once('=').ok_or_else(malformed)?)
}

/// A signal ends the program here, once all that was started has been cleared away.
pub fn grade_all(
    grader: &Grader,
    work: &[Work<'_>],
    command: Option<&str>,
    confinement: &Confinement,
) -> Result<Vec<Graded>> {
    programs::adopt_orphans();
    let done = AtomicUsize::new(0);
    let (all, interruption) = with_bar(|watch| {
        let interruption = Interruption::cancels(watch);
        let grade_one = |at: usize| {
            report_progress(watch, "Grading", done.load(Ordering::Relaxed), work.len())?;
            let graded = programs::grade(grader, &work[at], command, confinement, watch)?;
            report_progress(
                watch,
                "Grading",
                done.fetch_add(1, Ordering::Relaxed) + 1,
                work.len(),
            )?;
            Ok(graded)
        };
        (Workers::all().map(work.len(), &grade_one), interruption)
    });
    interruption.die_by_it();
    Ok(all
        .into_iter()
        .collect::<std::result::Result<_, mudlark::Error>>()?)
}

fn exit_for(verdict: GradeVerdict) -> Exit {
    match verdict {
        GradeVerdict::Ok | GradeVerdict::Review | GradeVerdict::Suspect => Exit::Success,
        GradeVerdict::Wrong | GradeVerdict::Broken => Exit::FoundFault,
        GradeVerdict::Unreadable => Exit::BadInput,
    }
}
