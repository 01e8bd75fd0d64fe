//! The files that `grade` writes. None takes the place of an input, or of anything that a teacher may have edited.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mudlark::app::bad_input;
use mudlark::app::classroom::Roster;
use mudlark::app::report::document::Document;
use mudlark::app::report::grade::{self as reports, Graded};

use crate::args;
use crate::failure::{Result, refusal};
use crate::files::{self, cannot_write};

const MAX_ROSTER_BYTES: usize = 20_000_000;
/// File systems allow 255 bytes in a name.
const MAX_NAME_CHARACTERS: usize = 60;

pub struct Outputs<'a> {
    arguments: &'a args::Grade,
    roster: Option<Roster>,
}

impl<'a> Outputs<'a> {
    /// Before the work, so that none is wasted.
    pub fn prepare(arguments: &'a args::Grade, inputs: &[PathBuf]) -> Result<Self> {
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
        if arguments.gradescope.is_some() && inputs.len() > 1 {
            return Err(refusal(
                "--gradescope is for one submission",
                "for a class, use --gradebook or --feedback",
            ));
        }
        if let Some(folder) = &arguments.feedback
            && is_a_students(folder, inputs, arguments.class.is_some())
        {
            return Err(refusal(
                format!(
                    "{} is a submission, and no place for feedback",
                    folder.display()
                ),
                "name a folder after --feedback, as in --feedback notes",
            ));
        }
        if let Some(path) = &arguments.gradebook {
            let is_the_roster = path.canonicalize().is_ok_and(|real| {
                arguments
                    .roster
                    .iter()
                    .flat_map(|roster| roster.canonicalize())
                    .any(|roster| roster == real)
            });
            // Blackboard calls its text export `.xls`.
            let is_text = files::has_extension(path, "csv")
                || arguments
                    .roster
                    .as_ref()
                    .is_some_and(|roster| roster.extension() == path.extension());
            if is_the_roster || path.is_dir() || !is_text {
                return Err(refusal(
                    format!(
                        "{} cannot be the grade book, which is a CSV file of its own",
                        path.display()
                    ),
                    "name a new file after --gradebook, as in --gradebook marks.csv",
                ));
            }
        }
        let roster = arguments
            .roster
            .as_deref()
            .map(|path| roster(path, arguments.column.as_deref()))
            .transpose()?;
        let files = arguments.gradescope.iter().chain(&arguments.gradebook);
        for folder in files
            .map(|path| files::folder_of(path))
            .chain(arguments.feedback.as_deref())
        {
            std::fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
        }
        Ok(Self { arguments, roster })
    }

    pub fn tell_of_a_refusal(&self, error: &mudlark::Error) {
        if let Some(path) = &self.arguments.gradescope {
            // The refusal itself is what the teacher needs to hear of.
            let _ = files::replace(path, &reports::gradescope_refusal(&error.to_string()));
        }
    }

    /// Adds to the `notes` what the teacher should know of it.
    pub fn save(&self, all: &[Graded], game: &str, notes: &mut Document) -> Result {
        if let (Some(path), [only]) = (&self.arguments.gradescope, all) {
            files::replace(path, &reports::gradescope(&only.grade))
                .map_err(|cause| cannot_write(path, &cause))?;
        }
        if let Some(wanted) = &self.arguments.gradebook {
            let filled = self.roster.as_ref().map(|roster| roster.fill(all));
            let text = filled
                .as_ref()
                .map_or_else(|| reports::gradebook(all), |filled| filled.text.clone());
            let path = write_or_beside(wanted, &text, |_| false, notes)?;
            notes
                .blank()
                .prose(format!("The grade book is {}.", path.display()));
            for note in filled.into_iter().flat_map(|filled| filled.notes) {
                notes.prose(note);
            }
        }
        if let Some(folder) = &self.arguments.feedback {
            for (graded, name) in all.iter().zip(feedback_names(all)) {
                write_or_beside(
                    &folder.join(name),
                    &reports::markdown(graded, game),
                    reports::is_unedited,
                    notes,
                )?;
            }
        }
        Ok(())
    }
}

fn roster(path: &Path, column: Option<&str>) -> Result<Roster> {
    let unusable = |why: &str, help| {
        bad_input(
            format!("cannot use the roster {}: {why}", path.display()),
            help,
        )
    };
    let contents = files::read_at_most(path, MAX_ROSTER_BYTES + 1)
        .map_err(|cause| unusable(&cause.to_string(), None))?;
    if contents.len() > MAX_ROSTER_BYTES {
        return Err(unusable("it is larger than the limit of 20 MB", None).into());
    }
    match Roster::read(&contents, column, "--column") {
        Ok(roster) => Ok(roster),
        Err(error) => Err(unusable(error.message(), error.help()).into()),
    }
}

/// Writes `NAME.new.EXTENSION` if the file has other contents that are not known to be our own.
fn write_or_beside(
    wanted: &Path,
    text: &str,
    is_unedited: fn(&str) -> bool,
    notes: &mut Document,
) -> Result<PathBuf> {
    let extension = wanted.extension().unwrap_or_default().to_string_lossy();
    let beside = (1..).map(|number| match number {
        1 => wanted.with_extension(format!("new.{extension}")),
        _ => wanted.with_extension(format!("new-{number}.{extension}")),
    });
    let mut paths = std::iter::once(wanted.to_owned()).chain(beside);
    let path = paths
        .find(|path| !files::holds_another_kind(path, |old| old == text || is_unedited(old)))
        .expect("the numbers have no end");
    if path != wanted {
        notes.blank().prose(format!(
            "{} may have edits of your own, so it is kept, and the new one is {}.",
            wanted.display(),
            path.display()
        ));
    }
    files::replace(&path, text).map_err(|cause| cannot_write(&path, &cause))?;
    Ok(path)
}

/// Whether it is a file, lies in a submission, or is a folder of other things beside the submissions.
fn is_a_students(folder: &Path, inputs: &[PathBuf], is_a_class: bool) -> bool {
    let Ok(real) = folder.canonicalize() else {
        return folder
            .parent()
            .is_some_and(|parent| inputs.iter().any(|path| path == parent && path.is_dir()));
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
            || !is_a_class
                && real.parent() == path.parent()
                && !files::gather(std::slice::from_ref(&real))
                    .iter()
                    .all(is_feedback)
    };
    !real.is_dir()
        || inputs
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .any(is_near)
}

/// `ann.md` for `class/ann.c`. Where that would be another's too, the student's number or the whole path is used, and
/// then a count.
fn feedback_names(all: &[Graded]) -> Vec<String> {
    let short = |graded: &Graded| {
        let path = std::path::absolute(&graded.submission).unwrap_or_default();
        let name = if path.is_dir() {
            path.file_name()
        } else {
            path.file_stem()
        };
        let name = name.map_or("submission".into(), |name| name.to_string_lossy());
        graded
            .student
            .as_ref()
            .map_or(name.into_owned(), |student| student.name.clone())
    };
    let (shorts, mut taken): (Vec<String>, _) = (all.iter().map(short).collect(), BTreeSet::new());
    let name = |(graded, short): (&Graded, &String)| {
        let stem = match &graded.student {
            _ if shorts
                .iter()
                .filter(|other| other.eq_ignore_ascii_case(short))
                .count()
                == 1 =>
            {
                short.clone()
            }
            Some(student) => student.in_words(),
            None => graded.submission.clone(),
        };
        let stem: String = stem
            .trim_matches(['.', '/'])
            .replace('/', "-")
            .chars()
            .take(MAX_NAME_CHARACTERS)
            .collect();
        let mut numbered = std::iter::once(format!("{stem}.md"))
            .chain((2..).map(|number| format!("{stem}-{number}.md")));
        numbered
            .find(|name| taken.insert(name.to_lowercase()))
            .expect("the numbers have no end")
    };
    all.iter().zip(&shorts).map(name).collect()
}
