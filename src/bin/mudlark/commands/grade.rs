//! `mudlark grade`

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use mudlark::front_end::grading::{GradeVerdict, Grader, OwnAnswer};
use mudlark::front_end::report::document::{Document, Ink};
use mudlark::front_end::report::grade::{self as reports, Graded};
use mudlark::front_end::{Workers, bad_input, excerpt, report_progress};
use mudlark::{Game, Watch};

use crate::failure::{Exit, Result, refusal};
use crate::progress::with_bar;
use crate::screen::{self, Screen};
use crate::{args, files, load, programs, signals, tips};

pub fn run(arguments: &args::Grade, screen: &mut Screen) -> Result<Exit> {
    let game = load::rules_before_files(&arguments.rules, "grade")?;
    let grader = grader(&game, arguments)?;
    prepare(arguments)?;
    programs::adopt_orphans();
    let all = with_bar(|watch| grade_all(&grader, arguments, watch))?;
    let saved = save(&all, &game, arguments);
    let guards = programs::guards_in_words();
    match &all[..] {
        _ if arguments.json => screen.json(&all.iter().map(reports::json).collect::<Vec<_>>())?,
        _ if arguments.csv => screen.text(reports::csv(&all))?,
        [only] => screen.show(&reports::in_full(only))?,
        _ => screen.show(&reports::summary(&all))?,
    }
    if arguments.json || arguments.csv {
        screen::aside(guards);
    } else {
        screen.show(Document::default().blank().prose(Ink::Faint.on(guards)))?;
    }
    saved?;
    Ok(all
        .iter()
        .map(|graded| exit_for(graded.grade.verdict))
        .max()
        .unwrap_or(Exit::Success))
}

fn grader(game: &Game, arguments: &args::Grade) -> Result<Grader> {
    let mut answers = Vec::new();
    for answer in &arguments.answer {
        let (pattern, text) = split("--answer takes REGEX=TEXT, such as 'your name=Ann'", answer)?;
        answers.push(OwnAnswer::new(pattern, text)?);
    }
    let mut grader = Grader::new(game, answers, tips::with_flags)?;
    for points in &arguments.points {
        let (check, worth) = split("--points takes NAME=N, such as builds=2", points)?;
        grader.set_points(check, worth)?;
    }
    Ok(grader)
}

/// At the last `=`, since a pattern may have one of its own.
fn split<'a>(usage: &str, setting: &'a str) -> Result<(&'a str, &'a str)> {
    let malformed = || bad_input(format!("{usage}, not `{}`", excerpt(setting)), None);
    Ok(setting.rsplit_once('=').ok_or_else(malformed)?)
}

/// Before the work, so that none is wasted.
fn prepare(arguments: &args::Grade) -> Result {
    if arguments.submissions.is_empty() {
        return Err(refusal(
            "name a submission to grade",
            "give a source file or a folder for each student, as in class/*",
        ));
    }
    if arguments.gradescope.is_some() && arguments.submissions.len() > 1 {
        return Err(refusal(
            "--gradescope is for one submission",
            "for a class, use --csv or --feedback",
        ));
    }
    let folders = arguments
        .gradescope
        .as_deref()
        .map(files::folder_of)
        .into_iter()
        .chain(arguments.feedback.as_deref());
    for folder in folders {
        std::fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
    }
    Ok(())
}

fn grade_all(grader: &Grader, arguments: &args::Grade, watch: &Watch) -> Result<Vec<Graded>> {
    signals::cancel_and_tidy_up(watch);
    let (submissions, done) = (&arguments.submissions, AtomicUsize::new(0));
    let grade_one = |at: usize| {
        report_progress(
            watch,
            "Grading",
            done.load(Ordering::Relaxed),
            submissions.len(),
        )?;
        let grade = programs::grade(grader, &submissions[at], arguments.run.as_deref(), watch)?;
        report_progress(
            watch,
            "Grading",
            done.fetch_add(1, Ordering::Relaxed) + 1,
            submissions.len(),
        )?;
        Ok(Graded {
            submission: submissions[at].to_string_lossy().into_owned(),
            grade,
        })
    };
    let graded: Vec<std::result::Result<Graded, mudlark::Error>> =
        Workers::all().map(submissions.len(), &grade_one);
    Ok(graded.into_iter().collect::<std::result::Result<_, _>>()?)
}

fn save(all: &[Graded], game: &Game, arguments: &args::Grade) -> Result {
    let write = |path: &Path, text: String| {
        files::replace(path, &text).map_err(|cause| cannot_write(path, &cause))
    };
    if let (Some(path), [only]) = (&arguments.gradescope, all) {
        write(path, reports::gradescope(&only.grade))?;
    }
    if let Some(folder) = &arguments.feedback {
        for (graded, name) in all.iter().zip(feedback_names(&arguments.submissions)) {
            write(&folder.join(name), reports::markdown(graded, game.name()))?;
        }
    }
    Ok(())
}

/// `ann.md` for `class/ann.c`. Where that would be another's too, the whole path is used, and then a number.
fn feedback_names(submissions: &[PathBuf]) -> Vec<String> {
    let short = |path: &PathBuf| {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let name = if path.is_dir() {
            path.file_name()
        } else {
            path.file_stem()
        };
        name.map_or("submission".to_owned(), |name| {
            name.to_string_lossy().into_owned()
        })
    };
    let mut names: Vec<String> = Vec::new();
    for path in submissions {
        let is_shared = submissions
            .iter()
            .filter(|other| short(other).eq_ignore_ascii_case(&short(path)))
            .count()
            > 1;
        let stem = if is_shared {
            path.to_string_lossy()
                .trim_matches(['.', '/'])
                .replace('/', "-")
        } else {
            short(path)
        };
        let mut numbered = [format!("{stem}.md")]
            .into_iter()
            .chain((2..).map(|number| format!("{stem}-{number}.md")));
        let free =
            numbered.find(|name| names.iter().all(|taken| !taken.eq_ignore_ascii_case(name)));
        names.extend(free);
    }
    names
}

fn cannot_write(path: &Path, cause: &std::io::Error) -> mudlark::Error {
    bad_input(format!("cannot write {}: {cause}", path.display()), None)
}

fn exit_for(verdict: GradeVerdict) -> Exit {
    match verdict {
        GradeVerdict::Ok | GradeVerdict::Suspect => Exit::Success,
        GradeVerdict::Wrong | GradeVerdict::Broken => Exit::FoundFault,
        GradeVerdict::Unreadable => Exit::BadInput,
    }
}
