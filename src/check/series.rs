//! How far the last run in a file has got towards the end that was asked for.

use crate::play::contest::{Standing, Until};
use crate::rules::Ending;

#[derive(Clone, Copy, Debug, Default)]
pub struct SeriesProgress {
    pub standing: Standing,
    /// The line on which it reached one of the stops, and the first on which a game ended after that.
    pub stop: Option<u64>,
    pub overrun: Option<u64>,
}

impl SeriesProgress {
    /// `total` is of all its games so far.
    pub fn see_end(&mut self, ending: Ending, total: i64, line: u64, stops: &[Until]) {
        self.overrun = self.overrun.or(self.stop.map(|_| line));
        self.standing
            .record(ending, 0)
            .expect("adding 0 cannot overflow");
        self.standing.total = total;
        self.stop = self.stop.or(self.standing.stop(stops).map(|_| line));
    }
}
