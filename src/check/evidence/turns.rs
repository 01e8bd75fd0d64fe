//! Whether players take their turns in order, and stop once one has reached the goal.

use crate::check::fault::{Fault, Recurring};

use crate::check::replay::ReplayState;
use crate::check::text::templates::Line;

#[derive(Default)]
pub struct Turns {
    pub count: u64,
    /// Whether a turn has had to be supposed, of which no dice are shown.
    pub has_skipped: bool,
}

impl Turns {
    pub fn see_roll(&mut self, before: &ReplayState, standing: &ReplayState) {
        self.has_skipped |= standing.round > before.round + 1;
        self.count += u64::from(standing.table.rolls == 1);
    }
}

/// The signs that a race of two went on after it was won.
#[derive(Default)]
pub struct GoalWatch {
    round_reached: Option<u64>,
    pub(super) overruns: Recurring,
    pub has_a_later_turn: bool,
}

impl GoalWatch {
    /// The other player may be given a last turn, to even the turns or with `news` to say so. The winner gets no more.
    pub(super) fn see_roll(&mut self, goal: i64, standing: &ReplayState, news: bool, place: &Line) {
        let totals = &standing.totals.seats[1];
        if totals.iter().all(|&total| total < goal) {
            self.round_reached = None;
            return;
        }
        let round = *self.round_reached.get_or_insert(standing.round);
        self.has_a_later_turn |= standing.round > round;
        let is_uneven = standing.round == round + 1 && standing.seat(2) == 0 && !news;
        if (is_uneven || standing.round == round + 2) && standing.table.rolls == 1 {
            let message = format!("play goes on, but a player has already reached {goal}");
            let cause = totals
                .contains(&goal)
                .then(|| format!("it tests for more than {goal}, where {goal} itself wins"));
            self.overruns.add(|| Fault {
                cause,
                ..Fault::new(message).at(place, round)
            });
        }
    }
}
