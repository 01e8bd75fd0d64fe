//! One run of a program, and what a front end must do to make it.

use crate::support::error::Result;

/// A program that has been built, and can be run any number of times.
pub trait Program {
    /// Runs it once. Whenever it waits for input, `answer` gets what it has printed since it last did, and returns the
    /// line to type, or `None` to end the run. Returns what it printed after that, and how it stopped.
    fn run(
        &mut self,
        setup: &Setup,
        answer: &mut dyn FnMut(&str) -> Option<String>,
    ) -> Result<(String, Stop)>;

    /// Whether it takes its dice and its clock from the [`Setup`].
    fn can_be_steered(&self) -> bool;

    /// Whether any of the time that one program may take is left.
    fn has_time(&self) -> bool;
}

#[derive(Clone, Default)]
pub struct Setup {
    /// What C's `rand()` should return first. Each gives the chosen face whether it is divided or scaled.
    pub draws: Vec<u32>,
    /// How many sides the dice have. Other draws, as for who starts, are best left alone.
    pub sides: u32,
    /// The time, in seconds, at which the run starts.
    pub clock: u64,
    /// Whether the real clock must have moved on to another second.
    pub needs_new_second: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Exited(i32),
    /// In words, such as "a segmentation fault".
    Crashed(String),
    /// It passed a limit, which this names.
    Stopped(String),
    /// It was still asking for input when we had seen enough.
    Left,
}

/// What an answer was meant to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intent {
    GoOn,
    Hold,
    Quit,
    Seed,
    /// A key that means nothing, to see that it does nothing.
    Stray,
    /// A name, a bet, or anything else that is asked for.
    Value,
    /// Help, statistics, and the like.
    Aside,
}

pub struct Exchange {
    pub typed: String,
    pub intent: Intent,
    /// What the program printed next, and the index of that text's first line in the run.
    pub reply: String,
    pub first_line: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Its dice are its own, so they count towards fairness.
    Free,
    Steered,
    /// It tries out one thing, with dice that may repeat those of another run.
    Probe,
}

pub struct Run {
    pub purpose: Purpose,
    /// As a terminal would show them, with the typed answers.
    pub lines: Vec<String>,
    pub exchanges: Vec<Exchange>,
    pub stop: Stop,
}

/// How interpreters and runtimes announce a crash.
const CRASH_REPORTS: [&str; 3] = [
    "Traceback (most recent call last)",
    "Exception in thread ",
    "' panicked at ",
];

impl Run {
    pub fn new(purpose: Purpose, opening: &str, mut exchanges: Vec<Exchange>, stop: Stop) -> Self {
        // A program that is slow to end can seem to be waiting for another answer.
        if let ([.., quit, last], Stop::Exited(_)) = (&exchanges[..], &stop)
            && quit.intent == Intent::Quit
            && last.reply.is_empty()
        {
            exchanges.pop();
        }
        let mut lines: Vec<String> = opening.split('\n').map(str::to_owned).collect();
        for exchange in &mut exchanges {
            if let Some(prompt) = lines.last_mut() {
                let gap = if prompt.is_empty() || prompt.ends_with(' ') {
                    ""
                } else {
                    " "
                };
                *prompt += &format!("{gap}{}", exchange.typed);
            }
            exchange.first_line = lines.len();
            lines.extend(exchange.reply.split('\n').map(str::to_owned));
        }
        let mut run = Self {
            purpose,
            lines,
            exchanges,
            stop,
        };
        if matches!(run.stop, Stop::Exited(1..)) && run.crash_report().is_some() {
            run.stop = Stop::Crashed("an error that it did not catch".to_owned());
        }
        run
    }

    /// The line at which the report of a crash starts.
    pub fn crash_report(&self) -> Option<usize> {
        self.lines
            .iter()
            .position(|line| CRASH_REPORTS.iter().any(|words| line.contains(words)))
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.stop, Stop::Crashed(_) | Stop::Stopped(_))
    }

    pub fn has_exited(&self) -> bool {
        matches!(self.stop, Stop::Exited(_))
    }

    pub fn was_asked_to_quit(&self) -> bool {
        self.exchanges
            .iter()
            .any(|exchange| exchange.intent == Intent::Quit)
    }

    /// The lines that were printed in reply to one answer.
    pub fn lines_after(&self, exchange: usize) -> std::ops::Range<usize> {
        let end = self
            .exchanges
            .get(exchange + 1)
            .map_or(self.lines.len(), |next| next.first_line);
        self.exchanges[exchange].first_line..end
    }
}
