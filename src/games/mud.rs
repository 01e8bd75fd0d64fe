//! Stuck in the Mud. Roll the dice; those that show a sticking face leave play. Go on until all are stuck.
//!
//! In `mud` the other dice of that roll still score. In `mud-strict` a roll with any sticking face scores nothing.
//!
//! Options: `dice`, `sides`, and `stuck`, the sticking faces.

use crate::rules::{About, Die, Facts, Game, MarkedDie, Options, Rules, Stop, Table, Value};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{counted, listed};

struct Mud {
    dice: usize,
    die: MarkedDie,
    stuck: Vec<i64>,
    strict: bool,
}

impl Rules for Mud {
    /// How many dice are still in play.
    type State = usize;

    fn about(&self) -> About {
        let (title, scoring) = if self.strict {
            ("Stuck in the Mud, strict", "that roll scores nothing")
        } else {
            ("Stuck in the Mud", "the others still score")
        };
        let dice = counted(self.dice, "die", "dice");
        let (sides, stuck) = (self.die.adds.len(), listed(&self.stuck, "or"));
        About::new(title).summary(format!(
            "{dice} of {sides} sides; a {stuck} sticks, and {scoring}."
        ))
    }

    fn start(&self) -> usize {
        self.dice
    }

    #[inline(always)]
    fn step(&self, live: &mut usize, table: &mut Table) -> Result<(), Stop> {
        let throw = table.throw(*live, &self.die)?;
        let stuck = throw.marked();
        table.set_aside(&throw);
        if stuck == 0 || !self.strict {
            table.score_unmarked(throw);
        }
        *live -= stuck;
        if *live == 0 {
            table.finish();
        }
        Ok(())
    }

    fn describe(&self, live: &usize) -> Vec<(String, Value)> {
        vec![("dice".to_owned(), Value::Number(*live as i64))]
    }
}

pub fn game(name: &str, strict: bool) -> Result<Game> {
    let defaults = Options::new([
        ("dice", 5.into()),
        ("sides", 6.into()),
        ("stuck", vec![2, 5].into()),
    ]);
    Game::with_maker(
        name,
        Facts {
            dice_stick: true,
            ..Facts::default()
        },
        defaults,
        move |options| {
            let dice = options.number("dice", 1..=limits::DICE as i64)? as usize;
            let sides = options.number("sides", 1..=limits::SIDES.into())?;
            let stuck = options.set_of("stuck")?;
            if stuck.is_empty() {
                return Err(
                    Error::input("there is no sticking face, so the game would never end")
                        .with_help("name at least one, as in stuck=2,5"),
                );
            }
            if let Some(face) = stuck.iter().find(|face| !(1..=sides).contains(face)) {
                return Err(Error::input(format!(
                    "the sticking face {face} is not on a die with {sides} sides"
                ))
                .with_help(format!("set `stuck` to faces from 1 to {sides}")));
            }
            Ok(Mud {
                dice,
                die: MarkedDie::new(&Die::numbered(sides)?, &stuck)?,
                stuck,
                strict,
            })
        },
    )
}
