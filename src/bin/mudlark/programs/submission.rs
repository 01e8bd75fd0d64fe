//! One student's work, from its files to its grade.

use std::path::Path;

use mudlark::app::classroom::Submission;
use mudlark::app::grading::{Build, DrawOperator, Grade, GradeVerdict, Grader, Program, RunEnd};
use mudlark::app::report::grade::Graded;
use mudlark::{Error, ErrorKind, Watch};

use super::bundle::Bundle;
use super::confine::{CANNOT_START, Confinement};
use super::download::Download;
use super::languages::{self, Builder, Built, Compilation, NotBuilt};
use super::launch::Launch;
use super::parser;
use super::sandbox::Sandbox;
use super::scratch::Scratch;

/// More than this is a class's folder, and not one student's.
const MAX_PROGRAMS: usize = 6;

/// Where a submission is.
pub enum Work<'a> {
    Path(&'a Path),
    InADownload(&'a Download, &'a Submission),
    Text { name: &'a str, text: &'a str },
}

impl Work<'_> {
    fn copy_to(&self, mut scratch: Scratch) -> std::io::Result<Scratch> {
        match *self {
            Self::Path(path) if path.is_dir() => scratch.copy_all(&Bundle::open(path)?)?,
            Self::Path(path) => scratch.copy_all(&Bundle::of_one_file(path)?)?,
            Self::InADownload(Download { bundle, .. }, submission) => {
                let files = submission.files.iter();
                scratch.copy(
                    bundle,
                    files
                        .map(|(at, path)| (&bundle.entries[*at], path.clone()))
                        .collect(),
                )?
            }
            Self::Text { name, text } => {
                scratch.write(&Path::new(".").join(name), text.as_bytes(), false)?
            }
        }
        Ok(scratch)
    }
}

/// Fails only if it is interrupted. Any other trouble is in the grade.
pub fn grade(
    grader: &Grader,
    work: &Work<'_>,
    command: Option<&str>,
    confinement: &Confinement,
    watch: &Watch,
) -> Result<Graded, Error> {
    let scratch = Scratch::new(confinement.spare_user(), command.is_none());
    let grade = match scratch.and_then(|scratch| work.copy_to(scratch)) {
        Ok(scratch) => grade_copy(grader, scratch, command, confinement, watch)?,
        Err(cause) => grader.not_tried(&format!("it cannot be opened: {cause}")),
    };
    let grade = match work {
        Work::InADownload(_, submission) if submission.has_earlier_attempts && grade.verdict == GradeVerdict::Broken => grader.undecided("its latest attempt does not build by itself; see whether it needs the files of an earlier one"),
        _ => grade,
    };
    let (submission, student) = match *work {
        Work::Path(path) => (path.to_string_lossy().into_owned(), None),
        Work::InADownload(_, submission) => {
            (submission.origin.clone(), Some(submission.student.clone()))
        }
        Work::Text { name, .. } => (name.to_owned(), None),
    };
    Ok(Graded {
        submission,
        student,
        grade,
    })
}

fn grade_copy(
    grader: &Grader,
    scratch: Scratch,
    command: Option<&str>,
    confinement: &Confinement,
    watch: &Watch,
) -> Result<Grade, Error> {
    let sandbox = Sandbox {
        scratch: &scratch,
        confinement,
        watch,
    };
    let builder = Builder { sandbox: &sandbox };
    let builds = command.map_or_else(
        || languages::build_all(&builder),
        |command| vec![Ok(vec![languages::by_command(&builder, command)])],
    );
    if builds.is_empty() {
        return Ok(grader.not_tried("it has no source in C, C++, Java, Python or MATLAB; for another language, say how to start it with --run"));
    }
    let (mut programs, mut unbuilt) = (Vec::new(), None);
    for build in builds {
        match build {
            Ok(built) => programs.extend(built.into_iter().map(|built| Started {
                built,
                sandbox: &sandbox,
                zeroed: None,
            })),
            Err(failed) => unbuilt = Some(grade_for(failed, grader)?),
        }
    }
    if programs.len() > MAX_PROGRAMS {
        return Ok(grader.undecided(&format!(
            "it has {} programs; name the one to grade, or grade a class with --class",
            programs.len()
        )));
    }
    if grader.marks_structure() {
        for Started { built, .. } in &mut programs {
            let about = &mut built.about;
            about.outline = about
                .language
                .and_then(|language| parser::outline(&scratch, Path::new(&about.file), language));
        }
    }
    let mut programs: Vec<&mut dyn Program> = programs
        .iter_mut()
        .map(|program| program as &mut dyn Program)
        .collect();
    grader
        .grade(&mut programs, unbuilt)
        .or_else(|error| grade_for(NotBuilt::Failed(error), grader))
}

fn grade_for(failed: NotBuilt, grader: &Grader) -> Result<Grade, Error> {
    match failed {
        NotBuilt::Broken(reason, compiler_said) => Ok(grader.broken(&reason, &compiler_said)),
        NotBuilt::NotTried(reason) => Ok(grader.not_tried(&reason)),
        NotBuilt::Failed(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        NotBuilt::Failed(error) => Ok(grader.not_tried(error.message())),
    }
}

struct Started<'a> {
    built: Built,
    sandbox: &'a Sandbox<'a>,
    /// The copy whose unset variables hold zero, once it has been built.
    zeroed: Option<Launch>,
}

impl Program for Started<'_> {
    fn build(&self) -> &Build {
        &self.built.about
    }

    fn run(&mut self, operator: &mut dyn DrawOperator, zeroed: bool) -> Result<RunEnd, Error> {
        if let Some((compiler, copy)) = self.built.zeroed.take_if(|_| zeroed) {
            let (_, code) = self.sandbox.run(&compiler, &mut Compilation::default())?;
            self.zeroed = (code == Some(0)).then_some(copy);
        }
        let launch = match &self.zeroed {
            Some(launch) if zeroed => launch,
            _ => &self.built.launch,
        };
        Ok(match self.sandbox.run(launch, operator)? {
            (_, Some(CANNOT_START)) if self.built.about.language.is_none() => RunEnd::Unable(
                "its command could not be started, which is not the student's fault".to_owned(),
            ),
            // A shell gives its command's signal as a code over 128.
            (_, Some(code @ 132..=139)) if self.built.about.language.is_none() => {
                RunEnd::Crashed(format!("signal {}", code - 128))
            }
            (stop, _) => stop,
        })
    }
}
