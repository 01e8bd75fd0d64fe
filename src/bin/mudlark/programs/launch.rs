//! What to start, and the limits that it runs under.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::toolchains::Tool;

const MEGABYTE: u64 = 1 << 20;
pub const MAX_OUTPUT: usize = 2 * MEGABYTE as usize;
pub const LARGEST_FILE: u64 = 64 * MEGABYTE;
pub const MAX_PROCESSES: usize = 32;

#[derive(Clone)]
pub struct Launch {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    pub settings: Vec<(&'static str, OsString)>,
    /// The folders of its toolchain.
    pub toolchain: Vec<PathBuf>,
    pub limits: Limits,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// For how long it may neither print nor ask, and for how long it may run in all.
    pub silence: Duration,
    pub time: Duration,
    pub memory: u64,
    /// A linker must mark what it makes as a program.
    pub may_make_programs: bool,
}

impl Limits {
    /// For a program whose pauses we skip.
    pub const STEERED: Self = Self {
        silence: Duration::from_secs(3),
        time: Duration::from_secs(10),
        memory: 1024 * MEGABYTE,
        may_make_programs: false,
    };
    pub const UNSTEERED: Self = Self {
        silence: Duration::from_secs(8),
        time: Duration::from_secs(30),
        memory: 2048 * MEGABYTE,
        may_make_programs: true,
    };
    pub const COMPILER: Self = Self {
        silence: Duration::from_secs(60),
        time: Duration::from_secs(60),
        ..Self::UNSTEERED
    };
}

impl Launch {
    pub fn new(program: impl Into<OsString>, limits: Limits) -> Self {
        Self {
            words: vec![program.into()],
            settings: Vec::new(),
            toolchain: Vec::new(),
            limits,
        }
    }

    pub fn of(tool: &Tool, limits: Limits) -> Self {
        Self {
            toolchain: tool.folders.clone(),
            ..Self::new(&tool.program, limits)
        }
    }

    pub fn with<T: Into<OsString>>(mut self, arguments: impl IntoIterator<Item = T>) -> Self {
        self.words.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn setting(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.settings.push((name, value.into()));
        self
    }
}
