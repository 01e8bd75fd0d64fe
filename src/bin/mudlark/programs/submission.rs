//! One student's work, from its files to its grade.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use mudlark::front_end::bad_input;
use mudlark::front_end::grading::{Grade, Grader, Program, Setup, Stop};
use mudlark::{Error, ErrorKind, Watch};

use super::build::{Builder, Built, NotBuilt};
use super::confine::CANNOT_START;
use super::scratch::Scratch;
use super::session::Session;
use crate::files;

/// No new run is begun after this long.
const TIME_FOR_RUNS: Duration = Duration::from_secs(25);
/// How long a person takes to answer, on the program's clock.
const SECONDS_AN_ANSWER: u64 = 3;

/// Fails only if it is interrupted. Any other trouble is in the grade.
pub fn grade(
    grader: &Grader,
    submission: &Path,
    command: Option<&str>,
    watch: &Watch,
) -> Result<Grade, Error> {
    let failed = match build_and_grade(grader, submission, command, watch) {
        Ok(grade) => return Ok(grade),
        Err(failed) => failed,
    };
    match failed {
        NotBuilt::Broken(reason, compiler_said) => Ok(grader.broken(&reason, &compiler_said)),
        NotBuilt::NotTried(reason) => Ok(grader.not_tried(&reason)),
        NotBuilt::Failed(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        NotBuilt::Failed(error) => Ok(grader.not_tried(error.message())),
    }
}

fn build_and_grade(
    grader: &Grader,
    submission: &Path,
    command: Option<&str>,
    watch: &Watch,
) -> Result<Grade, NotBuilt> {
    let scratch = Scratch::copy_of(submission)
        .map_err(|cause| NotBuilt::NotTried(format!("it cannot be opened: {cause}")))?;
    let home = std::path::absolute(if submission.is_dir() {
        submission
    } else {
        files::folder_of(submission)
    })?;
    let mut session = Session {
        folder: scratch.work(),
        settings: Vec::new(),
        watch,
    };
    let builder = Builder {
        scratch: &scratch,
        session: &session,
        home: &home,
    };
    let built = command.map_or_else(
        || builder.by_language(),
        |command| Ok(builder.by_command(command)),
    )?;
    if built.can_be_steered {
        session.settings = vec![
            ("MUDLARK_DRAWS", scratch.tool("draws").into()),
            ("MUDLARK_CLOCK", scratch.tool("clock").into()),
            ("MUDLARK_HOME", home.into()),
        ];
    }
    let mut program = Started {
        built,
        scratch: &scratch,
        session,
        began: Instant::now(),
        runs: 0,
    };
    grader.grade(&mut program).map_err(NotBuilt::Failed)
}

struct Started<'a> {
    built: Built,
    scratch: &'a Scratch,
    session: Session<'a>,
    began: Instant,
    runs: usize,
}

impl Program for Started<'_> {
    fn run(
        &mut self,
        setup: &Setup,
        answer: &mut dyn FnMut(&str) -> Option<String>,
    ) -> Result<(String, Stop), Error> {
        if setup.needs_new_second {
            wait_for_a_new_second();
        }
        let cannot =
            |cause| bad_input(format!("cannot write to the scratch folder: {cause}"), None);
        let draws: String = setup.draws.iter().map(|draw| format!("{draw}\n")).collect();
        std::fs::write(self.scratch.tool("draws"), draws).map_err(cannot)?;
        let (clock, mut now) = (self.scratch.tool("clock"), setup.clock);
        std::fs::write(&clock, now.to_string()).map_err(cannot)?;
        self.session
            .settings
            .retain(|setting| setting.0 != "MUDLARK_SIDES");
        self.session
            .settings
            .push(("MUDLARK_SIDES", setup.sides.to_string().into()));
        let (last, stop) = self.session.run(&self.built.launch, &mut |printed| {
            now += SECONDS_AN_ANSWER;
            std::fs::write(&clock, now.to_string()).ok()?;
            answer(printed)
        })?;
        self.runs += 1;
        match lacking(&last, &stop).filter(|_| self.runs == 1) {
            Some(line) => Err(bad_input(
                format!(
                    "it needs something that this machine lacks, which may not be the student's fault: {line}"
                ),
                None,
            )),
            None => Ok((last, stop)),
        }
    }

    fn can_be_steered(&self) -> bool {
        self.built.can_be_steered
    }

    fn has_time(&self) -> bool {
        self.began.elapsed() < TIME_FOR_RUNS
    }
}

/// The line that tells of a missing command, or of a missing Python module.
fn lacking<'a>(output: &'a str, stop: &Stop) -> Option<&'a str> {
    let line = output.trim_end().lines().last()?;
    (*stop == Stop::Exited(CANNOT_START) || line.starts_with("ModuleNotFoundError")).then_some(line)
}

fn wait_for_a_new_second() {
    let since_the_last = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .subsec_millis();
    // `time` may lag the fine clock by a tick.
    std::thread::sleep(Duration::from_millis(1020 - u64::from(since_the_last)));
}
