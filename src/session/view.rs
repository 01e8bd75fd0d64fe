//! What is on the table in the current game, followed from its events.

use crate::play::columns::Columns;
use crate::rules::Event;

#[derive(Clone, Default)]
pub struct Tabletop {
    pub columns: Columns,
    /// Whether the die last rolled is one that has pips.
    pub has_pips: bool,
    pub rolls: u64,
    /// What the last roll scored, bonuses aside.
    pub points: i64,
    pub has_scored: bool,
}

impl Tabletop {
    pub fn follow(&mut self, event: &Event) {
        self.columns.follow(event);
        match *event {
            Event::Began => {
                self.rolls = 0;
                self.has_scored = false;
            }
            Event::Rolled(_) => {
                self.rolls += 1;
                self.points = 0;
            }
            Event::Scored(points) => {
                self.points = points;
                self.has_scored = true;
            }
            _ => {}
        }
    }
}
