//! What comparing a file with the rules has found so far.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::check::fault::Fault;
use crate::check::text::templates::Line;
use crate::support::words::joined;

const MAX_FAULTS: usize = 20;

pub struct WrongFigure {
    /// What is wrong, and by how much if it is a number. One bug shows many times, with both the same.
    pub figure: String,
    off_by: i64,
    pub fault: Fault,
}

#[derive(Default)]
pub struct FaultLog {
    pub faults: Vec<WrongFigure>,
    /// Counts for the whole file, and the kinds of figure that it has.
    pub rolls: u64,
    pub games: u64,
    pub figures: u64,
    pub found: BTreeSet<&'static str>,
    /// A game that ended with no line to say so. It is the cause of any fault that comes next.
    pub(super) unannounced_end: Option<String>,
}

/// A figure that builds up. Once it is wrong, a later one that is as far off has only carried the error.
#[derive(Clone, Copy)]
pub struct Running {
    pub truth: i64,
    /// `None` after play was lost track of, until the file states it again.
    pub carried: Option<i64>,
}

impl Default for Running {
    fn default() -> Self {
        Self {
            truth: 0,
            carried: Some(0),
        }
    }
}

impl FaultLog {
    /// A fault that repeats an earlier one is left out, and so is the rest of a game that one has upset.
    pub fn add(&mut self, figure: &str, off_by: i64, message: String, place: &Line) {
        let (figure, off_by, message) = match self.unannounced_end.take() {
            Some(end) => (
                end.clone(),
                0,
                format!("{message}; play had gone on, but {end}"),
            ),
            None => (figure.to_owned(), off_by, message),
        };
        let is_new = |known: &WrongFigure| {
            (&known.figure, known.off_by) != (&figure, off_by) && known.fault.round != self.games
        };
        if self.faults.len() < MAX_FAULTS && self.faults.iter().all(is_new) {
            let fault = Fault::new(message).at(place, self.games);
            self.faults.push(WrongFigure {
                figure,
                off_by,
                fault,
            });
        }
    }

    pub fn compare<T: PartialEq + Display>(
        &mut self,
        what: &str,
        stated: T,
        truth: T,
        place: &Line,
    ) {
        self.figures += 1;
        if stated != truth {
            self.add(
                what,
                0,
                format!("{what} is {stated}, but should be {truth}"),
                place,
            );
        }
    }

    /// `roll` is the last one's faces.
    pub fn compare_running(
        &mut self,
        what: &str,
        stated: i64,
        figure: &mut Running,
        roll: &[i64],
        place: &Line,
    ) {
        self.figures += 1;
        let off_by = stated.saturating_sub(figure.truth);
        if let Some(carried) = figure.carried.replace(off_by)
            && off_by != 0
            && off_by != carried
        {
            let (due, roll) = (figure.truth.saturating_add(carried), joined(roll, " "));
            let message = format!("{what} is {stated}, but should be {due} after the roll {roll}");
            self.add(what, stated.saturating_sub(due), message, place);
        }
    }
}
