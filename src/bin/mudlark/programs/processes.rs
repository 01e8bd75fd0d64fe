//! What a program's processes are doing, as far as `/proc` tells, and how to be rid of them all.

use std::fs;
use std::io::Result;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions};

use super::launch::MAX_PROCESSES;

/// The programs that are being run now. Any other child of ours in a session of its own has been left behind by one.
static STARTED: Mutex<Vec<u32>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    /// On a timer, or on another thread.
    Asleep,
    Working,
    /// It may be waiting for the terminal, among other things.
    Polling,
    Reading,
}

pub struct Usage {
    pub processes: usize,
    /// In bytes, and in time on a processor.
    pub memory: u64,
    pub work: Duration,
}

/// A program and all that it has started. They are killed when this is dropped.
pub struct ProcessTree(pub Child);

fn started() -> MutexGuard<'static, Vec<u32>> {
    STARTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes us the parent of any process whose own has ended, so that it can be found.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

pub fn tasks_on_the_machine() -> Option<usize> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    load.split_once('/')?.1.split(' ').next()?.parse().ok()
}

fn threads_of(process: u32) -> Vec<PathBuf> {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten();
    threads.map(|thread| thread.path()).collect()
}

fn children_of(threads: &[PathBuf]) -> Vec<u32> {
    let lists: String = threads
        .iter()
        .filter_map(|thread| fs::read_to_string(thread.join("children")).ok())
        .collect();
    lists
        .split_whitespace()
        .filter_map(|child| child.parse().ok())
        .collect()
}

impl ProcessTree {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut started = started();
        let child = command.spawn()?;
        started.push(child.id());
        Ok(Self(child))
    }

    /// These processes and all that they have started, up to one over the limit, each with its threads.
    fn descendants(mut waiting: Vec<u32>, most: usize) -> Vec<(u32, Vec<PathBuf>)> {
        let mut found = Vec::new();
        while let Some(process) = waiting.pop()
            && found.len() <= most
        {
            let threads = threads_of(process);
            waiting.extend(children_of(&threads));
            found.push((process, threads));
        }
        found
    }

    /// The most telling thing that any of its threads is doing.
    pub fn activity(&self) -> Activity {
        // Most programs read on their first thread, or as a JVM does, on their second.
        let first_threads = threads_of(self.0.id()).into_iter().take(2);
        if first_threads
            .map(|thread| activity_of(&thread))
            .any(|activity| activity == Activity::Reading)
        {
            return Activity::Reading;
        }
        let threads = Self::descendants(vec![self.0.id()], MAX_PROCESSES)
            .into_iter()
            .flat_map(|(_, threads)| threads);
        let unseen = if cfg!(target_os = "linux") {
            Activity::Asleep
        } else {
            Activity::Polling
        };
        threads
            .map(|thread| activity_of(&thread))
            .max()
            .unwrap_or(unseen)
    }

    /// Counts those too whose parents have ended, and which are now our own children.
    pub fn usage(&self, most: usize) -> Usage {
        let is_its_own =
            |child: &u32| status_of(*child).is_some_and(|status| status.session == self.0.id());
        let roots = children_of(&threads_of(std::process::id()))
            .into_iter()
            .filter(is_its_own)
            .collect();
        let all = Self::descendants(roots, most);
        let statuses = || all.iter().filter_map(|(process, _)| status_of(*process));
        Usage {
            processes: all.len(),
            memory: statuses()
                .map(|status| status.pages * rustix::param::page_size() as u64)
                .sum(),
            work: Duration::from_millis(
                statuses()
                    .map(|status| status.ticks * 1000 / rustix::param::clock_ticks_per_second())
                    .sum(),
            ),
        }
    }
}

#[cfg(target_os = "linux")]
fn activity_of(thread: &Path) -> Activity {
    let Ok(call) = fs::read_to_string(thread.join("syscall")) else {
        // Either it is ending, when it has no files left, or this kernel does not tell.
        let is_alive = fs::read_link(thread.join("fd/0")).is_ok();
        return if is_alive {
            Activity::Polling
        } else {
            Activity::Asleep
        };
    };
    let mut words = call.split(' ');
    let is_a_terminal = |descriptor: &str| {
        let number = u64::from_str_radix(descriptor.trim_start_matches("0x"), 16).ok()?;
        let file = fs::read_link(thread.join(format!("fd/{number}"))).ok()?;
        Some(file.starts_with("/dev/pts") || file.starts_with("/dev/tty"))
    };
    match words.next().and_then(|number| number.parse().ok()) {
        None => Activity::Working,
        Some(libc::SYS_read | libc::SYS_readv)
            if words.next().and_then(is_a_terminal) == Some(true) =>
        {
            Activity::Reading
        }
        Some(libc::SYS_ppoll | libc::SYS_pselect6 | libc::SYS_epoll_pwait) => Activity::Polling,
        #[cfg(target_arch = "x86_64")]
        Some(libc::SYS_poll | libc::SYS_select | libc::SYS_epoll_wait) => Activity::Polling,
        Some(_) => Activity::Asleep,
    }
}

#[cfg(not(target_os = "linux"))]
fn activity_of(_: &Path) -> Activity {
    Activity::Polling
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.kill();
        let _ = self.0.wait();
        let mut started = started();
        started.retain(|&program| program != self.0.id());
        while kill_orphans(&started) > 0 {}
    }
}

struct Status {
    group: i32,
    session: u32,
    ticks: u64,
    pages: u64,
}

/// In a container, the group or the session may be 0, for a leader outside it. rustix's `getsid` and `getpgid` cannot return that.
fn status_of(process: u32) -> Option<Status> {
    let status = fs::read(format!("/proc/{process}/stat")).ok()?;
    let status = String::from_utf8_lossy(&status);
    // The name, which is the second field in proc_pid_stat(5), may hold anything.
    let fields: Vec<&str> = status.rsplit_once(')')?.1.split_whitespace().collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Status {
        group: field(5)? as i32,
        session: field(6)? as u32,
        ticks: field(14)? + field(15)?,
        pages: field(24)?,
    })
}

/// The orphans of a program that is still running are left to it. Returns how many were killed.
fn kill_orphans(running: &[u32]) -> usize {
    let Some(ours) = status_of(std::process::id()) else {
        return 0;
    };
    let kill_if_an_orphan = |child: u32| {
        let Status { group, session, .. } = status_of(child)?;
        if session == ours.session || running.contains(&session) {
            return None;
        }
        let _ = rustix::process::kill_process_group(Pid::from_raw(group)?, Signal::KILL);
        Pid::from_raw(child as i32)
    };
    let children = children_of(&threads_of(std::process::id()));
    let killed: Vec<Pid> = children.into_iter().filter_map(kill_if_an_orphan).collect();
    killed
        .iter()
        .filter(|&&orphan| rustix::process::waitpid(Some(orphan), WaitOptions::empty()).is_ok())
        .count()
}
