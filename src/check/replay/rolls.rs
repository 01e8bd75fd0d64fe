//! From the dice that a sentence shows to the rolls that the rules are given.

use super::shown::Shown;
use super::standing::{GameModel, ReplayState};
use crate::check::fault::Fault;
use crate::check::layout::{DiceSource, Form};

use crate::check::text::tokens::ListItem;
use crate::rules::Die;
use crate::support::error::Result;
use crate::support::words::counted;

// What each unseen happening costs a reading, in bits.
const LATER_OPTION: f64 = 2.5;
const HIDDEN_BUST: f64 = 3.0;
const SKIPPED_TURN: f64 = 10.0;
/// Totals stand for dice only where there are this few ways for the dice to fall.
const MAX_FALLS: usize = 1300;

/// One way that a transcript can have gone on.
pub struct Way {
    pub standing: ReplayState,
    pub cost: f64,
    pub has_rolled: bool,
    pub fault: Option<Fault>,
}

impl Way {
    fn without_a_roll(standing: ReplayState, fault: Option<Fault>) -> Self {
        Self {
            standing,
            cost: 0.0,
            has_rolled: false,
            fault,
        }
    }
}

pub struct RollReader<'a> {
    pub model: &'a GameModel,
    pub form: Form,
}

impl RollReader<'_> {
    /// The parts of a sentence's dice that are taken one after another.
    pub fn helpings<'a>(
        &self,
        dice: &'a [ListItem],
        source: &DiceSource,
    ) -> impl Iterator<Item = &'a [ListItem]> {
        dice.chunks(if source.piecemeal {
            1
        } else {
            dice.len().max(1)
        })
    }

    fn shown(&self) -> Shown<'_> {
        Shown {
            model: self.model,
            form: self.form,
        }
    }

    pub fn take(
        &self,
        from: &ReplayState,
        cells: &[ListItem],
        source: &DiceSource,
    ) -> Result<Vec<Way>> {
        let is_all_stuck = cells
            .iter()
            .all(|cell| cell.number().is_none_or(|face| face == 0));
        if from.table.is_over
            && is_all_stuck
            && self.model.kind.dice_stick()
            && from.spare.is_empty()
        {
            return Ok(vec![Way::without_a_roll(from.clone(), None)]);
        }
        let mut ways = Vec::new();
        for (start, cost) in self.starts(from) {
            for ready in start.ready(self.model) {
                let taken = self.give(ready, cells, source)?;
                ways.extend(taken.into_iter().map(|way| Way {
                    cost: way.cost + cost,
                    ..way
                }));
            }
        }
        Ok(ways)
    }

    /// What may have happened unseen since the last roll.
    fn starts(&self, from: &ReplayState) -> Vec<(ReplayState, f64)> {
        let mut starts = vec![(from.clone(), 0.0)];
        let (Some(goal), true) = (self.model.goal(), from.has_begun()) else {
            return starts;
        };
        // A lone bust and then a skipped turn would hide a pot that was kept in spite of that bust.
        let is_lone_bust = from.table.rolls == 1 && from.roll.banked == 0 && !from.roll.is_guessed;
        let hides_busts = self.form == Form::BustHidden;
        if from.ends_round() && !is_lone_bust {
            let mut skipped = from.clone();
            skipped.rounds_begun += 1;
            skipped.has_skipped |= !hides_busts;
            starts.push((
                skipped,
                if hides_busts {
                    HIDDEN_BUST
                } else {
                    SKIPPED_TURN
                },
            ));
        }
        if from.lead(2) >= goal || from.lead(1) >= goal && from.ends_round() {
            let cost = if from.lead(2) >= goal {
                LATER_OPTION
            } else {
                SKIPPED_TURN
            };
            let second_goes_first = ReplayState {
                rounds_begun: 1,
                ..self.model.start()
            };
            starts.extend([
                (self.model.start(), cost),
                (second_goes_first, cost + LATER_OPTION),
            ]);
        }
        starts
    }

    fn give(
        &self,
        mut standing: ReplayState,
        cells: &[ListItem],
        source: &DiceSource,
    ) -> Result<Vec<Way>> {
        let (count, die) = standing
            .table
            .play
            .wanted()
            .map(|(count, die)| (count, die.clone()))?;
        if source.is_total {
            return self.give_total(&standing, cells[0].number().unwrap_or(0), count, &die);
        }
        let mut cells = cells.to_vec();
        if source.piecemeal {
            standing.spare.append(&mut cells);
            let shown = if self.form == Form::StuckShownAgain {
                self.model.dice
            } else {
                count
            };
            if standing.spare.len() < shown {
                let fault = match standing.spare.last() {
                    Some(&ListItem::Number(face))
                        if die.rank_of_side(face).is_none()
                            && self.form != Form::StuckShownAgain =>
                    {
                        Some(no_such_face(face, &die))
                    }
                    _ => None,
                };
                return Ok(vec![Way::without_a_roll(standing, fault)]);
            }
            cells = std::mem::take(&mut standing.spare);
        } else if !std::mem::take(&mut standing.spare).is_empty() {
            let fault = Fault {
                is_doubtful: true,
                ..Fault::new("the roll before this one lacks some dice")
            };
            return self.recover(standing, &cells, Some(fault));
        }
        let faces = self.shown().live_faces(&standing, &cells, count);
        match self
            .shown()
            .misfit(&standing, &cells, source, faces.len(), count)
        {
            None if !standing.is_lost => {
                let mut ways = self.give_faces(standing, faces, false, &die)?;
                if self.form == Form::BustHidden && !source.shows_busts {
                    ways.extend(self.hidden_bust(&ways)?);
                }
                Ok(ways)
            }
            fault => self.recover(standing, &cells, fault),
        }
    }

    /// After a misfit, a full set of dice starts a new game. Until then nothing is compared.
    fn recover(
        &self,
        mut standing: ReplayState,
        cells: &[ListItem],
        fault: Option<Fault>,
    ) -> Result<Vec<Way>> {
        let fault = if standing.is_lost { None } else { fault };
        let faces: Vec<i64> = cells.iter().filter_map(|cell| cell.number()).collect();
        if faces.len() != self.model.dice {
            standing.is_lost = true;
            return Ok(vec![Way::without_a_roll(standing, fault)]);
        }
        standing.bank(standing.table.score);
        standing.table.is_over = true;
        let fresh = standing.ready(self.model).swap_remove(0);
        let ways = self.give_faces(fresh, faces, false, &self.model.die)?;
        Ok(ways
            .into_iter()
            .map(|way| Way {
                fault: fault.clone().or(way.fault),
                ..way
            })
            .collect())
    }

    fn give_faces(
        &self,
        mut standing: ReplayState,
        mut faces: Vec<i64>,
        is_guessed: bool,
        die: &Die,
    ) -> Result<Vec<Way>> {
        let total = faces.iter().copied().fold(0, i64::saturating_add);
        let mut fault = None;
        for face in faces
            .iter_mut()
            .filter(|face| die.rank_of_side(**face).is_none())
        {
            fault = fault.or(Some(no_such_face(*face, die)));
            *face = die.distinct()[if *face < 1 {
                0
            } else {
                die.distinct().len() - 1
            }]
            .value;
        }
        standing.is_lost = false;
        let mut ways = Vec::new();
        for mut standing in standing.rolled(faces, &*self.model.kind)? {
            (standing.roll.total, standing.roll.is_guessed) =
                (total, is_guessed || fault.is_some());
            let cost = LATER_OPTION * standing.roll.later_options as f64;
            ways.push(Way {
                standing,
                cost,
                has_rolled: true,
                fault: fault.clone(),
            });
        }
        Ok(ways)
    }

    /// The player rolled once more, and lost the turn to a face that is not shown.
    fn hidden_bust(&self, ways: &[Way]) -> Result<Option<Way>> {
        let going_on = ways.iter().find(|way| !way.standing.ends_round());
        let Some((way, face)) = going_on.zip(self.model.bust_face()) else {
            return Ok(None);
        };
        let bust = way
            .standing
            .clone()
            .rolled(vec![face], &*self.model.kind)?
            .pop();
        Ok(bust.map(|mut standing| {
            standing.roll.is_guessed = true;
            standing.roll.total = way.standing.roll.total;
            Way {
                standing,
                cost: HIDDEN_BUST,
                has_rolled: true,
                fault: None,
            }
        }))
    }

    /// Follows each fall of the dice that has this total.
    fn give_total(
        &self,
        standing: &ReplayState,
        total: i64,
        count: usize,
        die: &Die,
    ) -> Result<Vec<Way>> {
        let mut falls = vec![Vec::new()];
        for _ in 0..count {
            let longer = falls.iter().flat_map(|fall: &Vec<i64>| {
                let faces = die
                    .distinct()
                    .iter()
                    .filter(|face| fall.last().is_none_or(|&last| last <= face.value));
                faces.map(|face| [&fall[..], &[face.value]].concat())
            });
            falls = longer.take(MAX_FALLS).collect();
        }
        falls.retain(|fall| fall.iter().copied().fold(0, i64::saturating_add) == total);
        if self.model.kind.rolls_a_total() {
            falls.truncate(1);
        }
        let mut ways = Vec::new();
        for fall in falls {
            ways.extend(self.give_faces(standing.clone(), fall, true, die)?);
        }
        if ways.is_empty() {
            let fault = Fault::new(format!(
                "{} cannot total {total}",
                counted(count, "die", "dice")
            ));
            ways.push(Way::without_a_roll(standing.clone(), Some(fault)));
        }
        Ok(ways)
    }
}

fn no_such_face(face: i64, die: &Die) -> Fault {
    let sides = die.sides().len() as i64;
    let fault = Fault::new(format!(
        "a die shows {face}, but its faces are {}",
        die.show_faces()
    ));
    if die.is_plain() && (face == 0 || face == sides + 1) {
        fault.because(format!(
            "the roll is off by one, and should be like rand() % {sides} + 1"
        ))
    } else {
        fault
    }
}
