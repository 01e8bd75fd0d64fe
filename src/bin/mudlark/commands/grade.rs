//! `mudlark grade`

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use mudlark::front_end::grading::{GradeVerdict, Grader, Group, OwnAnswer};
use mudlark::front_end::report::document::{Document, Ink};
use mudlark::front_end::report::grade::{self as reports, Graded};
use mudlark::front_end::{Workers, bad_input, excerpt, report_progress, sanitize};
use mudlark::{Game, Watch};

use crate::failure::{Exit, Result, refusal};
use crate::programs::{self, Confinement};
use crate::progress::with_bar;
use crate::screen::{self, Screen};
use crate::signals::Interruption;
use crate::{args, files, load, tips};

pub fn run(arguments: &args::Grade, screen: &mut Screen) -> Result<Exit> {
    let game = load::rules_before_files(&arguments.rules, "grade")?;
    let grader = grader(&game, arguments)?;
    let confinement = Confinement::new(&arguments.submissions);
    prepare(arguments, &confinement)?;
    programs::adopt_orphans();
    let (all, interruption) = with_bar(|watch| {
        let interruption = Interruption::cancels(watch);
        (
            grade_all(&grader, arguments, &confinement, watch),
            interruption,
        )
    });
    interruption.die_by_it();
    let all = all?;
    let saved = save(&all, &game, arguments);
    let guards = confinement.in_words();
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
    if !arguments.only.is_empty() {
        let is_wanted = |group: &Group| {
            arguments
                .only
                .iter()
                .any(|name| name.eq_ignore_ascii_case(group.name()))
        };
        grader.keep_only(
            &[Group::Rules, Group::Output, Group::Structure]
                .into_iter()
                .filter(is_wanted)
                .collect::<Vec<_>>(),
        );
    }
    Ok(grader)
}

/// At the last `=`, since a pattern may have one of its own.
fn split<'a>(usage: &str, setting: &'a str) -> Result<(&'a str, &'a str)> {
    let malformed = || bad_input(format!("{usage}, not `{}`", excerpt(setting)), None);
    Ok(setting.rsplit_once('=').ok_or_else(malformed)?)
}

/// Before the work, so that none is wasted.
fn prepare(arguments: &args::Grade, confinement: &Confinement) -> Result {
    if !confinement.is_possible && !arguments.unconfined {
        return Err(refusal(
            "this machine cannot confine programs, so they could read and change your files",
            "grade on Linux 5.13 or later, with Landlock; or, on a machine that holds nothing of value, give --unconfined",
        ));
    }
    if let Some(path) = &arguments.gradescope
        && files::holds_another_kind(path, reports::is_for_gradescope)
    {
        return Err(refusal(
            format!(
                "{} is not Gradescope's results, and would be lost",
                path.display()
            ),
            "name the file to write after --gradescope, as in --gradescope results.json",
        ));
    }
    if let Some(folder) = &arguments.feedback
        && is_a_students(folder, &arguments.submissions)
    {
        return Err(refusal(
            format!(
                "{} is a submission, and no place for feedback",
                folder.display()
            ),
            "name a folder after --feedback, as in --feedback notes",
        ));
    }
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

/// Whether it is a file, lies in a submission, or is a folder of other things beside the submissions.
fn is_a_students(folder: &Path, submissions: &[PathBuf]) -> bool {
    let Ok(real) = folder.canonicalize() else {
        return folder.parent().is_some_and(|parent| {
            submissions
                .iter()
                .any(|path| path == parent && path.is_dir())
        });
    };
    let is_feedback = |found: &files::Found| {
        found
            .path
            .extension()
            .is_none_or(|extension| extension == "md")
    };
    let is_near = |path: PathBuf| {
        real.starts_with(&path) && std::env::current_dir().is_ok_and(|here| here != path)
            || real == path
            || real.parent() == path.parent()
                && !files::gather(std::slice::from_ref(&real))
                    .iter()
                    .all(is_feedback)
    };
    !real.is_dir()
        || submissions
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .any(is_near)
}

fn grade_all(
    grader: &Grader,
    arguments: &args::Grade,
    confinement: &Confinement,
    watch: &Watch,
) -> Result<Vec<Graded>> {
    let (submissions, done) = (&arguments.submissions, AtomicUsize::new(0));
    let grade_one = |at: usize| {
        report_progress(
            watch,
            "Grading",
            done.load(Ordering::Relaxed),
            submissions.len(),
        )?;
        let grade = programs::grade(
            grader,
            &submissions[at],
            arguments.run.as_deref(),
            confinement,
            watch,
        )?;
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
            let (wanted, text) = (folder.join(name), reports::markdown(graded, game.name()));
            let names = [wanted.clone()].into_iter().chain((1..).map(|number| {
                wanted.with_extension(if number == 1 {
                    "new.md".to_owned()
                } else {
                    format!("new-{number}.md")
                })
            }));
            let mut free = names.filter(|path| {
                !files::holds_another_kind(path, |old| old == text || reports::is_unedited(old))
            });
            let path = free.next().unwrap_or_default();
            if path != wanted {
                screen::aside(format!(
                    "{} has edits of your own, so the new feedback is in {}.",
                    sanitize(&wanted.to_string_lossy()),
                    sanitize(&path.to_string_lossy())
                ));
            }
            write(&path, text)?;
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
        GradeVerdict::Ok | GradeVerdict::Review | GradeVerdict::Suspect => Exit::Success,
        GradeVerdict::Wrong | GradeVerdict::Broken => Exit::FoundFault,
        GradeVerdict::Unreadable => Exit::BadInput,
    }
}
