//! The guards on a program. mudlark starts a copy of itself, which takes them on and then becomes the program.

use std::ffi::OsString;
use std::io::{Error, Result};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit};

use super::launch::{LARGEST_FILE, MOST_PROCESSES};
use super::processes;

/// The first argument of that copy. Then come the limits on memory and on seconds, and the program's own words.
pub const LAUNCHER: &str = "confine-and-start";
/// What a shell gives for a command that it cannot start.
pub const CANNOT_START: i32 = 127;
/// A JVM has about twenty.
const THREADS_A_PROCESS: usize = 16;

/// Returns only if it fails.
pub fn become_the_program(arguments: &[OsString]) -> i32 {
    let cause = match arguments {
        [memory, seconds, program, arguments @ ..] => match confine(memory, seconds) {
            Ok(()) => Command::new(program).args(arguments).exec(),
            Err(cause) => cause,
        },
        _ => Error::other("there is no program to start"),
    };
    crate::screen::aside(cause);
    CANNOT_START
}

fn confine(memory: &OsString, seconds: &OsString) -> Result<()> {
    let number = |text: &OsString| text.to_string_lossy().parse::<u64>().map_err(Error::other);
    rustix::process::setsid()?;
    rustix::process::ioctl_tiocsctty(std::io::stdin())?;
    limit(Resource::Data, number(memory)?);
    limit(Resource::Cpu, number(seconds)?);
    limit(Resource::Fsize, LARGEST_FILE);
    limit(Resource::Core, 0);
    // The kernel counts all of the user's tasks, so the limit is over those of the whole machine.
    if let Some(tasks) = processes::tasks_on_the_machine() {
        limit(
            Resource::Nproc,
            (tasks + MOST_PROCESSES * THREADS_A_PROCESS) as u64,
        );
    }
    kernel::confine()
}

/// This fails only where the limit is lower already, or the platform has none.
fn limit(resource: Resource, most: u64) {
    let _ = rustix::process::setrlimit(
        resource,
        Rlimit {
            current: Some(most),
            maximum: Some(most),
        },
    );
}

/// What is enforced on this machine.
pub fn guards_in_words() -> String {
    let limits = match cfg!(target_os = "linux") {
        true => "time, memory, output and processes",
        false => "time and output; memory and processes are not limited on this platform",
    };
    let denied = |is_denied| {
        if is_denied {
            "is denied"
        } else {
            "is NOT denied on this machine"
        }
    };
    let (files, network) = kernel::guards();
    format!(
        "Programs ran in a scratch copy, with a clean environment and limits on {limits}. Writing outside that copy {}, and the network {}. \
         They can read your files, and this is no defence against a determined attacker.",
        denied(files),
        denied(network)
    )
}

#[cfg(target_os = "linux")]
mod kernel {
    use std::io::{Error, Result};

    use landlock::{
        ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
        RulesetStatus, Scope, path_beneath_rules,
    };
    use rustix::process::Signal;

    pub fn confine() -> Result<()> {
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        deny_writing(&[".", "/dev/null", "/dev/tty", "/dev/stdout"]).map_err(Error::other)?;
        deny_sockets();
        Ok(())
    }

    /// Whether writing, and the network, can be denied. Both guards bind only the thread that tries them.
    pub fn guards() -> (bool, bool) {
        std::thread::spawn(|| (deny_writing(&[]).unwrap_or(false), deny_sockets()))
            .join()
            .unwrap_or_default()
    }

    /// Newer kernels also deny TCP, and signals to processes outside.
    fn deny_writing(except: &[&str]) -> std::result::Result<bool, RulesetError> {
        let writing = AccessFs::from_write(ABI::V3);
        let rules = Ruleset::default()
            .handle_access(writing)?
            .handle_access(AccessNet::from_all(ABI::V4))?
            .scope(Scope::from_all(ABI::V6))?;
        let allowed = path_beneath_rules(except, writing);
        Ok(rules.create()?.add_rules(allowed)?.restrict_self()?.ruleset
            != RulesetStatus::NotEnforced)
    }

    /// Landlock alone would let UDP and local sockets through.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    fn deny_sockets() -> bool {
        use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
        let denied = [libc::SYS_socket, libc::SYS_io_uring_setup].map(|call| (call, Vec::new()));
        let refusal = SeccompAction::Errno(libc::EACCES as u32);
        let filter = std::env::consts::ARCH.try_into().and_then(|machine| {
            SeccompFilter::new(denied.into(), SeccompAction::Allow, refusal, machine)
        });
        filter
            .and_then(BpfProgram::try_from)
            .is_ok_and(|program| seccompiler::apply_filter(&program).is_ok())
    }

    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    fn deny_sockets() -> bool {
        false
    }
}

#[cfg(not(target_os = "linux"))]
mod kernel {
    pub fn confine() -> std::io::Result<()> {
        Ok(())
    }

    pub fn guards() -> (bool, bool) {
        (false, false)
    }
}
