//! The guards on a program. mudlark starts a copy of itself, which takes them on and then becomes the program.

use std::ffi::OsString;
use std::io::{Error, Result};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use rustix::process::{Resource, Rlimit};

use super::kernel::{self, Abilities};
use super::launch::{LARGEST_FILE, Launch, MAX_PROCESSES};
use super::processes;

/// The first argument of that copy. Then come its guards, `--`, and the program's own words.
pub const LAUNCHER: &str = "confine-and-start";
/// What a shell gives for a command that it cannot start.
pub const CANNOT_START: i32 = 127;
/// A JVM has about twenty.
const THREADS_A_PROCESS: usize = 16;
/// What any program needs to read. Of `/etc`, only those entries whose names begin in these ways.
const SYSTEM: &str =
    "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /proc /sys /dev/zero /dev/random /dev/urandom";
const SETTINGS: &str = "ld.so alternatives java octave python locale timezone localtime passwd group nsswitch fonts crypto-policies os-release";
/// The user numbers that systemd sets aside for short-lived users, so that no person has one.
const SPARE_USERS: std::ops::Range<u32> = 61184..65520;

/// What keeps a program from the teacher's files.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Means {
    Landlock,
    /// It runs as another user, to whom the teacher's folders are closed.
    AnotherUser,
    Nothing,
}

/// How this machine confines programs.
pub struct Confinement {
    means: Means,
    /// Folders that must stay hidden, even if they lie within a toolchain's.
    private: Vec<PathBuf>,
    system: Vec<PathBuf>,
}

impl Confinement {
    pub fn new(submissions: &[PathBuf]) -> Self {
        let around = submissions
            .iter()
            .filter_map(|path| Some(path.canonicalize().ok()?.parent()?.to_owned()));
        let mut private: Vec<PathBuf> = around.chain(std::env::current_dir()).collect();
        let means = match kernel::abilities() {
            Abilities {
                denies_calls: false,
                ..
            } => Means::Nothing,
            Abilities {
                denies_files: true, ..
            } => Means::Landlock,
            Abilities {
                changes_user: true, ..
            } if private.iter().all(|folder| is_closed(folder)) => Means::AnotherUser,
            _ => Means::Nothing,
        };
        private.push(std::env::temp_dir());
        private.dedup();
        let is_a_setting = |entry: &PathBuf| {
            SETTINGS.split(' ').any(|start| {
                entry
                    .to_string_lossy()
                    .starts_with(&format!("/etc/{start}"))
            })
        };
        let system = SYSTEM
            .split(' ')
            .map(PathBuf::from)
            .chain(entries(Path::new("/etc")).filter(is_a_setting))
            .collect();
        Self {
            means,
            private,
            system,
        }
    }

    pub fn is_possible(&self) -> bool {
        self.means != Means::Nothing
    }

    /// Where we are root, a user that nobody else is.
    pub fn spare_user(&self) -> Option<u32> {
        static TAKEN: AtomicU32 = AtomicU32::new(0);
        let number = std::process::id()
            .wrapping_mul(61)
            .wrapping_add(TAKEN.fetch_add(1, Ordering::Relaxed));
        (cfg!(target_os = "linux") && rustix::process::geteuid().is_root())
            .then(|| SPARE_USERS.start + number % SPARE_USERS.len() as u32)
    }

    /// The launcher's arguments. The program may also read `own`.
    pub fn arguments(&self, launch: &Launch, user: Option<u32>, own: &Path) -> Vec<OsString> {
        let guards = [
            launch.limits.time.as_secs() * 2,
            user.unwrap_or(0).into(),
            launch.limits.may_make_programs.into(),
            (self.means != Means::AnotherUser).into(),
        ];
        let mut words: Vec<OsString> = vec![LAUNCHER.into()];
        words.extend(guards.map(|guard| guard.to_string().into()));
        let mut readable = vec![own.to_owned()];
        self.system
            .iter()
            .chain(&launch.toolchain)
            .for_each(|folder| self.allow(folder, &mut readable));
        words.extend(readable.into_iter().map(OsString::from));
        words.push("--".into());
        words.extend(launch.words.iter().cloned());
        words
    }

    /// A folder that holds a private one is allowed entry by entry, leaving that out.
    fn allow(&self, path: &Path, readable: &mut Vec<PathBuf>) {
        if self
            .private
            .iter()
            .any(|private| private.starts_with(path) && private != path)
        {
            let inside =
                entries(path).filter(|entry| !self.private.contains(entry) && !entry.is_symlink());
            inside.for_each(|entry| self.allow(&entry, readable));
        } else {
            readable.push(path.to_owned());
        }
    }

    pub fn in_words(&self) -> &'static str {
        match self.means {
            Means::AnotherUser => {
                "Each program ran under limits, with no network, as a user to whom this folder and the submissions are closed. It could read what any user can. This is no defence against a determined attacker."
            }
            Means::Landlock => {
                "Each program ran under limits, with no network, where it could read only itself and this machine's toolchains. This is no defence against a determined attacker."
            }
            Means::Nothing => {
                "Programs ran UNCONFINED, with limits on time and output alone: they could read and change your files."
            }
        }
    }
}

/// Whether other users may not enter it, or a folder that it is in.
fn is_closed(folder: &Path) -> bool {
    let mut modes = folder
        .ancestors()
        .filter_map(|folder| folder.metadata().ok());
    modes.any(|about| about.permissions().mode() & 0o001 == 0)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Returns only if it fails.
pub fn become_the_program(arguments: &[OsString]) -> i32 {
    let (guards, words) =
        arguments.split_at(arguments.iter().position(|word| word == "--").unwrap_or(0));
    let cause = match (guards, words) {
        (
            [
                seconds,
                user,
                may_make_programs,
                reads_as_root,
                readable @ ..,
            ],
            [_, program, arguments @ ..],
        ) => {
            match confine(
                seconds,
                user,
                may_make_programs == "1",
                reads_as_root == "1",
                readable,
            ) {
                Ok(()) => Command::new(program).args(arguments).exec(),
                Err(cause) => cause,
            }
        }
        _ => Error::other("there is no program to start"),
    };
    crate::screen::aside(cause);
    CANNOT_START
}

fn confine(
    seconds: &OsString,
    user: &OsString,
    may_make_programs: bool,
    reads_as_root: bool,
    readable: &[OsString],
) -> Result<()> {
    let number = |text: &OsString| text.to_string_lossy().parse::<u32>().map_err(Error::other);
    rustix::process::setsid()?;
    rustix::process::ioctl_tiocsctty(std::io::stdin())?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    limit(Resource::Cpu, number(seconds)?.into());
    limit(Resource::Fsize, LARGEST_FILE);
    limit(Resource::Core, 0);
    // The kernel counts all of a user's tasks, so where the user is ours the limit is over those of the whole machine.
    let others = if number(user)? == 0 {
        processes::tasks_on_the_machine()
    } else {
        Some(0)
    };
    if let Some(others) = others {
        limit(
            Resource::Nproc,
            (others + MAX_PROCESSES * THREADS_A_PROCESS) as u64,
        );
    }
    kernel::confine(readable, number(user)?, may_make_programs, reads_as_root)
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
