//! Which of the dice on show were just rolled, and whether they are as many as the rules roll.

use super::standing::{GameModel, ReplayState};
use crate::check::fault::Fault;
use crate::check::layout::{DiceSource, Form};

use crate::check::text::tokens::ListItem;
use crate::support::words::counted;

pub struct Shown<'a> {
    pub model: &'a GameModel,
    pub form: Form,
}

impl Shown<'_> {
    /// The dice that were just rolled.
    pub(super) fn live_faces(
        &self,
        standing: &ReplayState,
        cells: &[ListItem],
        count: usize,
    ) -> Vec<i64> {
        let mut faces: Vec<i64> = cells.iter().filter_map(|cell| cell.number()).collect();
        if let ([run_together], true) = (&faces[..], count > 1 && self.model.die.sides().len() < 10)
        {
            faces = run_together
                .to_string()
                .bytes()
                .map(|digit| i64::from(digit) - i64::from(b'0'))
                .collect();
        }
        let columns = &standing.table.columns.dice;
        let was_stuck = |place: usize| columns.get(place).is_some_and(|die| die.stuck);
        if self.form == Form::StuckShownAgain && faces.len() == self.model.dice {
            let mut places: Vec<usize> = (0..columns.len())
                .filter(|&place| was_stuck(place))
                .collect();
            let shows =
                |face: i64, place: usize| face == 0 || columns[place].face.number() == Some(face);
            if places.iter().all(|&place| shows(faces[place], place)) {
                places
                    .drain(..)
                    .rev()
                    .for_each(|place| _ = faces.remove(place));
            }
            for place in places {
                if let Some(found) = faces.iter().position(|&face| shows(face, place)) {
                    faces.remove(found);
                }
            }
        }
        faces
    }

    /// What is wrong with the number of dice, or with which of them are shown as stuck.
    pub(super) fn misfit(
        &self,
        standing: &ReplayState,
        cells: &[ListItem],
        source: &DiceSource,
        rolled: usize,
        count: usize,
    ) -> Option<Fault> {
        let columns = &standing.table.columns.dice;
        let is_a_row = cells.len() == self.model.dice && source.has_blanks;
        let misplaced = cells.iter().enumerate().find_map(|(place, cell)| {
            let number = place + 1;
            match (cell, columns.get(place).filter(|die| die.stuck)) {
                _ if !is_a_row => None,
                (ListItem::Number(face), Some(die)) => Some(format!(
                    "die {number} shows {face}, but should say Stuck: it stuck on a {}",
                    die.face
                )),
                (ListItem::Blank, None) => Some(format!(
                    "die {number} says Stuck, but should show a face: it is still in play"
                )),
                _ => None,
            }
        });
        // Some programs move the stuck dice to one end.
        let is_sorted = cells
            .chunk_by(|a, b| a.number().is_some() == b.number().is_some())
            .count()
            <= 2;
        if rolled == count && (misplaced.is_none() || is_sorted) {
            return None;
        }
        let message = misplaced.unwrap_or_else(|| {
            let why = match standing.table.rolls {
                0 if standing.has_begun() => {
                    "the last game was over, so this starts a new one".to_owned()
                }
                _ => format!("{} still in play", counted(count, "die is", "dice are")),
            };
            format!("the number of dice rolled is {rolled}, but should be {count}: {why}")
        });
        Some(Fault {
            is_doubtful: cells.contains(&ListItem::Unclear),
            ..Fault::new(message)
        })
    }
}
