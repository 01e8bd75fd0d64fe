//! What to start, and the limits that it runs under.

use std::ffi::OsString;
use std::time::Duration;

const MEGABYTE: u64 = 1 << 20;

#[derive(Clone)]
pub struct Launch {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    pub limits: Limits,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// For how long it may neither print nor ask, and for how long it may run in all.
    pub silence: Duration,
    pub time: Duration,
    pub memory: u64,
}

pub const MOST_OUTPUT: usize = 2 * MEGABYTE as usize;
pub const LARGEST_FILE: u64 = 64 * MEGABYTE;
pub const MOST_PROCESSES: usize = 32;

impl Limits {
    /// For a program whose pauses we skip.
    pub const STEERED: Self = Self {
        silence: Duration::from_secs(3),
        time: Duration::from_secs(10),
        memory: 1024 * MEGABYTE,
    };
    pub const UNSTEERED: Self = Self {
        silence: Duration::from_secs(8),
        time: Duration::from_secs(30),
        memory: 2048 * MEGABYTE,
    };
    pub const COMPILER: Self = Self {
        silence: Duration::from_secs(60),
        time: Duration::from_secs(60),
        memory: 2048 * MEGABYTE,
    };
}

impl Launch {
    pub fn new(program: impl Into<OsString>, limits: Limits) -> Self {
        Self {
            words: vec![program.into()],
            limits,
        }
    }

    pub fn with<T: Into<OsString>>(mut self, arguments: impl IntoIterator<Item = T>) -> Self {
        self.words.extend(arguments.into_iter().map(Into::into));
        self
    }
}
