//! What a front end provides: a program that can be run again and again.

use super::outline::Outline;
use crate::support::error::Result;

pub trait Program {
    fn build(&self) -> &Build;

    /// Runs it once from the start. Variables that it never sets hold zero if `zeroed`, and otherwise garbage.
    fn run(&mut self, operator: &mut dyn DrawOperator, zeroed: bool) -> Result<RunEnd>;
}

/// What came of building a program.
#[derive(Clone)]
pub struct Build {
    /// The file that is started.
    pub file: String,
    /// `None` if its dice cannot be dealt.
    pub language: Option<Language>,
    pub warnings: Vec<String>,
    /// Whether it can have variables that are never set.
    pub can_be_zeroed: bool,
    /// `None` if its source could not be parsed.
    pub outline: Option<Outline>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// And C++.
    C,
    Java,
    Matlab,
    Python,
}

/// All of the world that a running program sees. `None` from any method stops the program.
pub trait DrawOperator {
    fn print(&mut self, text: &str);
    fn read(&mut self) -> Option<Input>;
    /// A random number below 2³¹. A program that states its `range` takes the remainder. Several numbers are to be
    /// used in a cycle from now on, with no more asking.
    fn draw(&mut self, range: Option<u64>) -> Option<Vec<u32>>;
    fn seed(&mut self, seed: &str);
    /// Milliseconds since 1970.
    fn clock(&mut self) -> u64;
    fn sleep(&mut self, milliseconds: u64);
    /// A sanitiser has found a misuse of memory.
    fn misuse(&mut self, what: &str);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Line(String),
    End,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunEnd {
    Exited,
    Crashed(String),
    /// It passed this limit.
    Stopped(String),
    /// This machine cannot run it, for a reason that may not be the student's.
    Unable(String),
    /// The operator stopped it.
    Left,
}
