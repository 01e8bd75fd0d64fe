//! Changing the players, the ending or the house rules of a game in progress, and keeping all that can be kept.

use std::sync::Arc;

use super::{Lane, Play};
use crate::play::contest::{Contest, Scoreboard};
use crate::rules::Event;

impl Play {
    /// Goes on as `like`, a new play of the same game with other options or none. `former` gives each of its seats' old number.
    pub(crate) fn rearrange(&mut self, like: &Self, former: &[Option<usize>]) {
        let opening = |play: &Self| play.game.rules.start().describe();
        let keeps_its_states = opening(self) == opening(like);
        let board = self.board_for(like, former);
        let holder_stays = former.contains(&Some(self.seat));
        let is_over = match &like.contest {
            Contest::Match(contest) => contest.is_over(&board),
            _ => self.over && self.contest == like.contest && holder_stays,
        };
        let keeps_the_turn = holder_stays && keeps_its_states && !self.over;
        self.has_new_rules |= like.game.options != self.game.options;
        (self.game, self.contest) = (Arc::clone(&like.game), like.contest.clone());
        self.lanes = (former.iter().zip(&like.lanes))
            .map(
                |(former, new)| match former.and_then(|seat| self.lanes.get(seat)) {
                    Some(old) if keeps_its_states => Lane {
                        state: self.game.rules.starting_at(old.state.as_any()).start(),
                        ..*old
                    },
                    _ => new.clone(),
                },
            )
            .collect();
        if self.game.about.players == 1 {
            self.seat = match former.iter().position(|&seat| seat == Some(self.seat)) {
                Some(holder) if is_over => holder,
                _ => board.seat,
            };
            self.contest_state.board = board;
        }
        self.over = is_over;
        if keeps_the_turn && !is_over {
            if self.replies.is_empty() {
                self.request = None;
                self.take_up_new_rules();
            }
            return;
        }
        (self.request, self.events_queued, self.has_new_rules) = (None, 0, false);
        self.replies.clear();
        if is_over {
            return;
        }
        if !keeps_its_states && self.has_rolled {
            self.queue.push_back(Event::Said(
                "The rules have changed, so this game starts again.".to_owned(),
            ));
        }
        if self.lanes.is_empty() {
            self.begin();
        } else {
            self.ending = None;
            self.go_to_lane(self.seat);
        }
    }

    /// Totals stay with their players. If whoever is up has left, the next one is up.
    fn board_for(&self, like: &Self, former: &[Option<usize>]) -> Scoreboard {
        let (old, mut board) = (&self.contest_state.board, like.contest_state.board.clone());
        let was_alone = !self.contest.is_match() && self.lanes.is_empty();
        for (total, former) in board.totals.iter_mut().zip(former) {
            *total = match *former {
                Some(_) if was_alone => self.contest_state.standing.total,
                Some(seat) => old.totals.get(seat).copied().unwrap_or(0),
                None => 0,
            };
        }
        let up = if was_alone {
            usize::from(self.over)
        } else {
            old.seat
        };
        let before = former.iter().flatten().filter(|&&seat| seat < up).count();
        (board.seat, board.rounds) = (
            before % former.len(),
            old.rounds + u64::from(before == former.len()),
        );
        board
    }

    /// Between steps, moves the state over to rules that have changed.
    pub(super) fn take_up_new_rules(&mut self) {
        if std::mem::take(&mut self.has_new_rules) {
            self.state = self.game.rules.starting_at(self.state.as_any()).start();
        }
    }
}
