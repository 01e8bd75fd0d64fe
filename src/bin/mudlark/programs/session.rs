//! One run of a program on a pseudo-terminal.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Result, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use mudlark::Watch;
use mudlark::front_end::grading::Stop;
use mudlark::front_end::{bad_input, carry_on};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::process::Signal;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions};

use super::confine::LAUNCHER;
use super::launch::{LARGEST_FILE, Launch, Limits, MOST_OUTPUT, MOST_PROCESSES};
use super::processes::{Activity, Family};

/// Where it cannot be seen whether a program is reading, it is taken to be after this long without output.
const SEEMS_TO_WAIT: Duration =
    Duration::from_millis(if cfg!(target_os = "linux") { 15 } else { 150 });
/// Before its first output, a runtime may be slow to start.
const SEEMS_TO_WAIT_AT_FIRST: Duration = Duration::from_millis(1500);
const SHORTEST_NAP: Duration = Duration::from_micros(100);
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// The settings that say where toolchains are. Nothing else of the teacher's is passed on.
const KEPT_SETTINGS: [&str; 4] = ["PATH", "JAVA_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];

pub struct Session<'a> {
    pub folder: PathBuf,
    pub settings: Vec<(&'static str, OsString)>,
    pub watch: &'a Watch,
}

struct Terminal {
    ours: File,
    theirs: File,
}

impl Terminal {
    /// It does not echo, so that all that is read from it is the program's own.
    fn open() -> Result<Self> {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        pty::grantpt(&ours)?;
        pty::unlockpt(&ours)?;
        let theirs = rustix::fs::open(
            pty::ptsname(&ours, Vec::new())?,
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        let mut modes = termios::tcgetattr(&theirs)?;
        modes.local_modes.remove(LocalModes::ECHO);
        termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
        Ok(Self {
            ours: ours.into(),
            theirs: theirs.into(),
        })
    }

    /// Adds what has been printed, after waiting a little for some. Returns whether there was any.
    fn listen(&mut self, output: &mut Vec<u8>, patience: Duration) -> bool {
        let mut buffer = [0; 8192];
        let length = if has_bytes(&self.ours, patience) {
            self.ours.read(&mut buffer).unwrap_or(0)
        } else {
            0
        };
        output.extend(&buffer[..length]);
        length > 0
    }
}

fn has_bytes(file: &File, patience: Duration) -> bool {
    let patience = Timespec::try_from(patience).unwrap_or_default();
    rustix::event::poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&patience))
        .is_ok_and(|ready| ready > 0)
}

/// A program that has been started.
struct Running<'a> {
    family: Family,
    terminal: Terminal,
    limits: Limits,
    watch: &'a Watch,
    began: Instant,
    /// Since the last answer, and before it.
    output: Vec<u8>,
    earlier_output: usize,
}

impl Session<'_> {
    pub fn run(
        &self,
        launch: &Launch,
        answer: &mut dyn FnMut(&str) -> Option<String>,
    ) -> std::result::Result<(String, Stop), mudlark::Error> {
        let cannot = |cause| bad_input(format!("cannot start a program: {cause}"), None);
        let mut running = self.start(launch).map_err(cannot)?;
        loop {
            let stop = running.wait()?;
            running.earlier_output += running.output.len();
            let printed =
                String::from_utf8_lossy(&std::mem::take(&mut running.output)).into_owned();
            if let Some(stop) = stop {
                return Ok((printed, stop));
            }
            let Some(line) = answer(&printed) else {
                return Ok((String::new(), Stop::Left));
            };
            // If it has just ended, the next wait says so.
            let _ = running
                .terminal
                .ours
                .write_all(format!("{line}\n").as_bytes());
        }
    }

    fn start(&self, launch: &Launch) -> Result<Running<'_>> {
        let terminal = Terminal::open()?;
        let mut command = Command::new(std::env::current_exe()?);
        let rustup = std::env::home_dir()
            .map(|home| home.join(".rustup"))
            .filter(|folder| folder.is_dir());
        command
            .args([
                LAUNCHER,
                &launch.limits.memory.to_string(),
                &(2 * launch.limits.time.as_secs()).to_string(),
            ])
            .args(&launch.words)
            .current_dir(&self.folder)
            .env_clear()
            .envs(rustup.map(|folder| ("RUSTUP_HOME", folder)))
            .envs(
                KEPT_SETTINGS
                    .into_iter()
                    .filter_map(|name| Some((name, std::env::var_os(name)?))),
            )
            .envs([
                ("HOME", &*self.folder),
                ("TMPDIR", &self.folder),
                ("LANG", Path::new("C.UTF-8")),
                ("TERM", Path::new("dumb")),
            ])
            .envs(self.settings.iter().cloned())
            .stdin(terminal.theirs.try_clone()?)
            .stdout(terminal.theirs.try_clone()?)
            .stderr(terminal.theirs.try_clone()?);
        Ok(Running {
            family: Family::start(&mut command)?,
            terminal,
            limits: launch.limits,
            watch: self.watch,
            began: Instant::now(),
            output: Vec::new(),
            earlier_output: 0,
        })
    }
}

impl Running<'_> {
    /// Gathers output until the program stops, or else waits for input.
    fn wait(&mut self) -> std::result::Result<Option<Stop>, mudlark::Error> {
        let (mut last_output, mut nap) = (Instant::now(), SHORTEST_NAP);
        loop {
            carry_on(self.watch)?;
            let has_printed = self.terminal.listen(&mut self.output, nap);
            (last_output, nap) = if has_printed {
                (Instant::now(), SHORTEST_NAP)
            } else {
                (last_output, LONGEST_NAP.min(nap * 3 / 2))
            };
            if self.earlier_output + self.output.len() > MOST_OUTPUT {
                return Ok(Some(Stop::Stopped(format!(
                    "it had printed over {} MB",
                    MOST_OUTPUT >> 20
                ))));
            }
            if has_printed && self.began.elapsed() < self.limits.time {
                continue;
            }
            if let Ok(Some(status)) = self.family.0.try_wait() {
                while self.output.len() < MOST_OUTPUT
                    && self.terminal.listen(&mut self.output, Duration::ZERO)
                {}
                return Ok(Some(stop_for(status)));
            }
            // The order matters: input that is gone, and then a read, mean that it wants more.
            let has_taken_input = !has_bytes(&self.terminal.theirs, Duration::ZERO);
            let (activity, processes) = self.family.look(MOST_PROCESSES);
            if let Some(stop) = self.past_a_limit(last_output.elapsed(), processes, activity) {
                return Ok(Some(stop));
            }
            let patience = if self.earlier_output + self.output.len() == 0 {
                SEEMS_TO_WAIT_AT_FIRST
            } else {
                SEEMS_TO_WAIT
            };
            let is_waiting = activity == Activity::Reading
                || activity == Activity::Polling && last_output.elapsed() > patience;
            if has_taken_input
                && is_waiting
                && !self.terminal.listen(&mut self.output, Duration::ZERO)
            {
                return Ok(None);
            }
        }
    }

    fn past_a_limit(
        &self,
        silence: Duration,
        processes: usize,
        activity: Activity,
    ) -> Option<Stop> {
        let limit = if processes > MOST_PROCESSES {
            format!("it had started over {MOST_PROCESSES} processes")
        } else if silence > self.limits.silence {
            format!(
                "it had neither printed nor asked for anything in {} seconds",
                self.limits.silence.as_secs()
            )
        } else if self.began.elapsed() <= self.limits.time {
            return None;
        } else if activity == Activity::Working && self.output.len() > self.earlier_output {
            format!("it had run for {} seconds", self.limits.time.as_secs())
        } else {
            // A program that pauses between its lines is slow, and not at fault.
            return Some(Stop::Left);
        };
        Some(Stop::Stopped(limit))
    }
}

fn stop_for(status: ExitStatus) -> Stop {
    // A shell reports its command's signal as a code over 128.
    let signal = status.signal().or(status
        .code()
        .map(|code| code - 128)
        .filter(|signal| (4..=11).contains(signal)));
    let cause = match signal.and_then(Signal::from_named_raw) {
        None => return Stop::Exited(status.code().unwrap_or(1)),
        Some(Signal::SEGV | Signal::BUS) => "a segmentation fault. Likely cause: an index past the end of an array, a bad pointer, or endless recursion".to_owned(),
        Some(Signal::FPE) => "a division by zero".to_owned(),
        Some(Signal::ABORT) => "an abort. Likely cause: an exception that it did not catch, or a failed assertion".to_owned(),
        Some(Signal::ILL | Signal::TRAP) => "an illegal instruction. Likely cause: a function that ends without returning its value".to_owned(),
        Some(Signal::XFSZ) => format!("a file of over {} MB", LARGEST_FILE >> 20),
        Some(other) => format!("signal {}", other.as_raw()),
    };
    Stop::Crashed(cause)
}
