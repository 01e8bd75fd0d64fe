//! How a command ends.

use std::process::ExitCode;

use mudlark::Error;
use mudlark::app::bad_input;

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// In order of gravity, with the code that each gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    FoundFault = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command stopped early.
pub enum Failure {
    Error(Error),
    /// Nobody is reading any more.
    PipeClosed,
}

pub fn refusal(message: impl Into<String>, help: &str) -> Failure {
    bad_input(message, Some(help)).into()
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Only for writing to standard output. Files are read and written with their names at hand.
impl From<std::io::Error> for Failure {
    fn from(cause: std::io::Error) -> Self {
        match cause.kind() {
            std::io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => bad_input(format!("cannot write the output: {cause}"), None).into(),
        }
    }
}
