//! Whether players take their turns in order, and stop once one has reached the goal.

use super::endings::Gap;
use crate::check::fault::{Fault, Recurring};
use crate::check::profile::BUST_FACE;
use crate::check::replay::Standing;
use crate::check::text::templates::Place;

#[derive(Default)]
pub struct Turns {
    pub count: u64,
    /// How many turns have had to be supposed, of which no dice are shown, and the round before the first.
    skipped: u64,
    pub first_skip: Option<u64>,
    pub rolls_after_a_bust: Recurring,
}

impl Turns {
    /// `gap` is what was said since the roll before.
    pub fn see_roll(&mut self, before: &Standing, standing: &Standing, gap: &Gap, place: &Place) {
        if standing.round > before.round + 1 {
            self.see_a_skip(before, gap, place);
        }
        self.count += u64::from(standing.table.rolls == 1);
    }

    /// A player who passes without rolling is at least asked. Where no line comes between, nobody has had a turn.
    fn see_a_skip(&mut self, before: &Standing, gap: &Gap, place: &Place) {
        self.skipped += 1;
        self.first_skip.get_or_insert(before.round);
        let mut lines = gap.said.iter().map(|said| said.place.line);
        let follows_at_once = lines.all(|line| line == gap.said[0].place.line);
        let are_skips_rare = self.count > 2 * self.skipped;
        if before.is_bust() && follows_at_once && !before.roll.is_guessed && are_skips_rare {
            let message = format!("the same player rolls again, but a {BUST_FACE} ends the turn");
            self.rolls_after_a_bust
                .add(|| Fault::new(message).at(place, before.round));
        }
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
    pub(super) fn see_roll(&mut self, goal: i64, standing: &Standing, news: bool, place: &Place) {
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
