//! Putting a rule file under an assignment's dialogue. Its rules are played, to see that the layout can show them truly.

use super::Assignment;
use crate::dice::Dice;
use crate::play::{Next, Play};
use crate::rules::{Adoption, Ending, Event, Game, Value};
use crate::support::error::{Error, Result};
use crate::support::words::joined;

/// So many rolls are played at random.
const TRIAL_ROLLS: usize = 2000;
const MAX_EVENTS_A_ROLL: usize = 300;
/// Each face is tried by itself.
const MAX_SIDES: usize = 100;

/// A game that is waiting for dice, or is over.
#[derive(Clone)]
struct Trial {
    play: Play,
    /// How many dice it wants next, and of how many sides.
    dice: usize,
    sides: usize,
    ending: Option<Ending>,
}

fn unfit(why: impl std::fmt::Display) -> Error {
    Error::input(format!("these rules do not fit the assignment: {why}"))
        .with_help("change the rule file, or use it by itself, without an assignment file")
}

impl Trial {
    fn of(mut play: Play) -> Result<Self> {
        for _ in 0..MAX_EVENTS_A_ROLL {
            let (dice, sides, ending) = match play.advance()? {
                Next::Event(Event::Ended(ending)) => (0, 0, Some(ending)),
                Next::Roll(count) => match play.wanted()?.1 {
                    die if die.is_plain() && die.sides().len() <= MAX_SIDES => {
                        (count, die.sides().len(), None)
                    }
                    _ => return Err(unfit("its dice must be numbered from 1 to at most 100")),
                },
                Next::Choose(_) => return Err(unfit("its dialogue has no place for a choice")),
                _ => continue,
            };
            return Ok(Self {
                play,
                dice,
                sides,
                ending,
            });
        }
        Err(unfit("they go on and on without a roll"))
    }

    fn after(&self, faces: &[i64]) -> Result<Self> {
        let mut play = self.play.clone();
        play.give(&Vec::from_iter(
            faces.iter().map(|&face| Value::Number(face)),
        ))?;
        Self::of(play)
    }

    /// Shows each of many random rolls to `check`: the game before it, its faces, and the game after it.
    fn try_rolls(&self, check: impl Fn(&Self, &[i64], &Self) -> Result<()>) -> Result<()> {
        let (mut dice, mut now) = (Dice::new(614), self.clone());
        for _ in 0..TRIAL_ROLLS.div_ceil(self.dice.div_ceil(5)) {
            let faces: Vec<i64> = (0..now.dice)
                .map(|_| dice.roll(now.sides as u32).into())
                .collect();
            let next = now.after(&faces)?;
            check(&now, &faces, &next)?;
            now = if next.ending.is_some() {
                self.clone()
            } else {
                next
            };
        }
        Ok(())
    }
}

impl Assignment {
    /// The rules of `game`, with this assignment's dialogue, layout and checks.
    pub fn adopt(&self, game: &Game) -> Result<Game> {
        let (mut game, facts) = (game.clone(), Game::named(self.game)?.facts);
        game.adoption = None;
        if game.about.players != 1 || game.calls_given() {
            return Err(unfit("it is for one player, and every game counts"));
        }
        let start = Trial::of(Play::new(&game))?;
        if start.ending.is_some() {
            return Err(unfit("they roll no dice"));
        }
        let sticking_faces = if facts.dice_stick {
            sticking_faces(&start)?
        } else {
            check_that_it_is_craps(&start)?;
            Vec::new()
        };
        game.facts = facts;
        game.adoption = Some(Adoption {
            assignment: self.game,
            sticking_faces,
        });
        Ok(game)
    }
}

/// A face sticks if a first roll of nothing else leaves fewer dice.
fn sticking_faces(start: &Trial) -> Result<Vec<Value>> {
    let mut sticking = Vec::new();
    for face in 1..=start.sides as i64 {
        if start.after(&vec![face; start.dice])?.dice < start.dice {
            sticking.push(face);
        }
    }
    start.try_rolls(|_, faces, next| {
        let free = faces.iter().filter(|face| !sticking.contains(face)).count();
        if next.dice != free || sticking.is_empty() {
            let faces = joined(faces, " ");
            return Err(unfit(format!("in its layout, dice with certain faces leave play until none is left, which is not so after {faces}")));
        }
        match next.ending {
            None | Some(Ending::Finish) => Ok(()),
            Some(_) => Err(unfit("its games are not won or lost, and end with `finish`")),
        }
    })?;
    Ok(sticking.into_iter().map(Value::Number).collect())
}

fn check_that_it_is_craps(start: &Trial) -> Result<()> {
    let is_two_dice = |turn: &Trial| match turn.ending {
        None if (turn.dice, turn.sides) != (2, 6) => Err(unfit(
            "each `r` rolls two dice of six sides together, as `roll(2)` does",
        )),
        Some(Ending::Finish) => Err(unfit("each of its games is won or lost")),
        _ => Ok(()),
    };
    is_two_dice(start)?;
    start.try_rolls(|_, _, next| is_two_dice(next))?;
    let rolls = || (1..=6).flat_map(|first| (1..=first).map(move |second| [first, second]));
    for first in rolls() {
        let (next, total) = (start.after(&first)?, first[0] + first[1]);
        let wins = |again: [i64; 2]| {
            next.after(&again)
                .is_ok_and(|end| end.ending == Some(Ending::Win))
        };
        if next.ending.is_none()
            && !rolls()
                .filter(|again| again[0] + again[1] == total)
                .any(wins)
        {
            return Err(unfit(format!(
                "a first roll that decides nothing is the target, but rolling {total} again does not win"
            )));
        }
    }
    Ok(())
}
