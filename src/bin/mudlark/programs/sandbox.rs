//! One run of a program, confined to its scratch folder.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use mudlark::app::bad_input;
use mudlark::app::grading::{DrawOperator, Input, RunEnd};
use mudlark::app::work::carry_on;
use mudlark::{Error, Watch};
use rustix::fs::{Mode, OFlags};
use rustix::process::Signal;

use super::confine::Confinement;
use super::launch::{LARGEST_FILE, Launch, Limits, MAX_OUTPUT, MAX_PROCESSES};
use super::marks::Marks;
use super::processes::{Activity, ProcessTree};
use super::scratch::Scratch;
use super::terminal::{PseudoTerminal, has_bytes};

/// Where it cannot be seen whether a program is reading, it is taken to be after this long without output.
const SEEMS_TO_WAIT: Duration = Duration::from_millis(150);
/// Before its first output, a runtime may be slow to start.
const SEEMS_TO_WAIT_AT_FIRST: Duration = Duration::from_millis(1500);
const SHORTEST_NAP: Duration = Duration::from_micros(150);
const LONGEST_NAP: Duration = Duration::from_millis(4);
/// How often a program's processes and memory are counted.
const AUDITS: Duration = Duration::from_millis(20);
/// The settings that say where toolchains are. Nothing else of the teacher's is passed on.
const KEPT_SETTINGS: [&str; 4] = ["PATH", "JAVA_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];
const END_OF_INPUT: &[u8] = b"\x04";

pub struct Sandbox<'a> {
    pub scratch: &'a Scratch,
    pub confinement: &'a Confinement,
    pub watch: &'a Watch,
}

/// A program that has been started.
struct Running {
    tree: ProcessTree,
    terminal: PseudoTerminal,
    marks: Marks,
    limits: Limits,
    began: Instant,
    last_audit: Instant,
    output: usize,
}

enum Pause {
    Reading,
    Over(RunEnd, Option<i32>),
}

impl Sandbox<'_> {
    /// Also gives the exit code, if there is one.
    pub fn run(
        &self,
        launch: &Launch,
        operator: &mut dyn DrawOperator,
    ) -> Result<(RunEnd, Option<i32>), Error> {
        let cannot = |cause| bad_input(format!("cannot start a program: {cause}"), None);
        let mut running = self.start(launch).map_err(cannot)?;
        loop {
            let pause = running.wait(operator, self.watch)?;
            if !matches!(pause, Pause::Over(RunEnd::Left, _)) {
                running.marks.flush(operator);
            }
            let typed = match pause {
                Pause::Over(stop, code) => {
                    return Ok((running.marks.ending.take().unwrap_or(stop), code));
                }
                Pause::Reading => match operator.read() {
                    Some(Input::Line(line)) => format!("{line}\n").into_bytes(),
                    Some(Input::End) => END_OF_INPUT.to_vec(),
                    None => return Ok((RunEnd::Left, None)),
                },
            };
            // If it has just ended, the next wait says so.
            let _ = running.terminal.ours.write_all(&typed);
        }
    }

    fn start(&self, launch: &Launch) -> std::io::Result<Running> {
        let (terminal, work, pipe) = (
            PseudoTerminal::open()?,
            self.scratch.work(),
            self.scratch.replies(),
        );
        let replies = rustix::fs::open(
            &pipe,
            OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC,
            Mode::empty(),
        )?
        .into();
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(
                self.confinement
                    .arguments(launch, self.scratch.user, self.scratch.root()),
            )
            .current_dir(&work)
            .env_clear()
            .envs(
                KEPT_SETTINGS
                    .into_iter()
                    .filter_map(|name| Some((name, std::env::var_os(name)?))),
            )
            .envs([
                ("HOME", &*work),
                ("TMPDIR", &work),
                ("MUDLARK_REPLIES", &pipe),
                ("LANG", Path::new("C.UTF-8")),
                ("TERM", Path::new("dumb")),
            ])
            .envs(launch.settings.iter().cloned())
            .stdin(terminal.theirs.try_clone()?)
            .stdout(terminal.theirs.try_clone()?)
            .stderr(terminal.theirs.try_clone()?);
        let (tree, now) = (ProcessTree::start(&mut command)?, Instant::now());
        let marks = Marks {
            replies,
            pending: Vec::new(),
            ending: None,
        };
        Ok(Running {
            tree,
            terminal,
            marks,
            limits: launch.limits,
            began: now,
            last_audit: now,
            output: 0,
        })
    }
}

impl Running {
    /// `None` if the operator has had enough.
    fn listen(&mut self, operator: &mut dyn DrawOperator, patience: Duration) -> Option<bool> {
        let known = self.marks.pending.len();
        let has_printed = self.terminal.listen(&mut self.marks.pending, patience);
        let news = &self.marks.pending[known..];
        self.output += news.len();
        (!news.contains(&super::marks::CLOSES) || self.marks.take(operator)).then_some(has_printed)
    }

    /// Passes on output until the program stops, or else waits for input.
    fn wait(&mut self, operator: &mut dyn DrawOperator, watch: &Watch) -> Result<Pause, Error> {
        let (mut last_output, mut nap) = (Instant::now(), SHORTEST_NAP);
        let left = Pause::Over(RunEnd::Left, None);
        loop {
            carry_on(watch)?;
            let Some(has_printed) = self.listen(operator, nap) else {
                return Ok(left);
            };
            (last_output, nap) = if has_printed {
                (Instant::now(), SHORTEST_NAP)
            } else {
                (last_output, LONGEST_NAP.min(nap * 5 / 4))
            };
            if let Some(stop) = self.past_a_limit(last_output.elapsed()) {
                return Ok(Pause::Over(stop, None));
            }
            if has_printed {
                continue;
            }
            if let Ok(Some(status)) = self.tree.0.try_wait() {
                while self.output < MAX_OUTPUT
                    && self.listen(operator, Duration::ZERO) == Some(true)
                {}
                return Ok(Pause::Over(stop_for(status), status.code()));
            }
            // The order matters: input that is gone, and then a read, mean that it wants more.
            let has_taken_input = !has_bytes(&self.terminal.theirs, Duration::ZERO);
            let patience = if self.output == 0 {
                SEEMS_TO_WAIT_AT_FIRST
            } else {
                SEEMS_TO_WAIT
            };
            let activity = self.tree.activity();
            let is_waiting = activity == Activity::Reading
                || activity == Activity::Polling && last_output.elapsed() > patience;
            if has_taken_input && is_waiting && !has_bytes(&self.terminal.ours, Duration::ZERO) {
                return Ok(Pause::Reading);
            }
        }
    }

    fn past_a_limit(&mut self, silence: Duration) -> Option<RunEnd> {
        if self.output > MAX_OUTPUT {
            return Some(RunEnd::Stopped(format!(
                "it had printed over {} MB",
                MAX_OUTPUT >> 20
            )));
        }
        if self.last_audit.elapsed() < AUDITS {
            return None;
        }
        self.last_audit = Instant::now();
        let usage = self.tree.usage(MAX_PROCESSES);
        // On a busy machine, a program may only be waiting for its turn.
        let is_starved = usage.work < self.limits.silence * 2 / 3
            && silence < self.limits.time
            && self.tree.activity() == Activity::Working;
        Some(RunEnd::Stopped(if usage.processes > MAX_PROCESSES {
            format!("it had started over {MAX_PROCESSES} processes")
        } else if usage.memory > self.limits.memory {
            format!(
                "it was using over {} MB of memory",
                self.limits.memory >> 20
            )
        } else if silence > self.limits.silence && !is_starved {
            format!(
                "it had neither printed nor asked for anything in {} seconds",
                self.limits.silence.as_secs()
            )
        } else if self.began.elapsed() <= self.limits.time {
            return None;
        } else if usage.work > self.limits.time / 2 {
            format!("it had run for {} seconds", self.limits.time.as_secs())
        } else {
            // A program that pauses between its lines is slow, and not at fault.
            return Some(RunEnd::Left);
        }))
    }
}

fn stop_for(status: ExitStatus) -> RunEnd {
    let cause = match status.signal().and_then(Signal::from_named_raw) {
        None => return RunEnd::Exited,
        Some(Signal::SEGV | Signal::BUS) => "a segmentation fault. Likely cause: an index past the end of an array, a bad pointer, or endless recursion".to_owned(),
        Some(Signal::FPE) => "a division by zero".to_owned(),
        Some(Signal::ABORT) => "an abort. Likely cause: an exception that it did not catch, or a failed assertion".to_owned(),
        Some(Signal::ILL | Signal::TRAP) => "an illegal instruction. Likely cause: a function that ends without returning its value".to_owned(),
        Some(Signal::XFSZ) => format!("a file of over {} MB", LARGEST_FILE >> 20),
        Some(other) => format!("signal {}", other.as_raw()),
    };
    RunEnd::Crashed(cause)
}
