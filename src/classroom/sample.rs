//! A short sample run that shows every rule.

use std::collections::BTreeSet;

use crate::dice::{Dice, Generator};
use crate::play::{Next, Play};
use crate::report::play::{CrapsRun, KeysPressed, expected_output};
use crate::rules::{Ending, Event, Game};
use crate::support::error::{Error, Result};

const SEEDS: u64 = 3000;
/// The search stops early once it has rolled so many dice.
const MAX_DICE: usize = 400_000;
/// A run of several games stops at the first end after so many rolls. A game that is longer still is passed over.
const LONG_RUN: u32 = 25;
const MAX_ROLLS: u32 = 2000;

/// Something that a reader of the sample can learn of the rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lesson {
    FirstRollEnds(i64),
    LaterRoll { wins: bool, loses: bool },
    Bonus(i64),
    Sticks(i64),
    Roll { some_stick: bool, some_stay: bool },
}

pub struct SampleRun {
    pub seed: u64,
    pub text: String,
}

impl SampleRun {
    /// Of the seeds that show the most, the one with the fewest rolls.
    pub fn find(game: &Game, generator: Generator) -> Result<Self> {
        let (mut best, mut dice) = (None, 0);
        for seed in 1..=SEEDS {
            if let Some((lessons, rolls)) =
                try_seed(game, Dice::with_generator(generator, seed)?, &mut dice)?
            {
                best = best.max(Some((lessons, std::cmp::Reverse((rolls, seed)))));
            }
            if dice > MAX_DICE {
                break;
            }
        }
        let (_, std::cmp::Reverse((rolls, seed))) =
            best.ok_or_else(|| Error::input("its games are too long for a sample run"))?;
        let text = expected_output(
            game,
            generator,
            seed,
            Some(CrapsRun::ByHand(KeysPressed {
                rolls,
                has_quit: true,
            })),
        )?;
        Ok(Self { seed, text })
    }
}

/// How many lessons a seed has, and in how many rolls of whole games.
fn try_seed(game: &Game, mut dice: Dice, dice_rolled: &mut usize) -> Result<Option<(usize, u32)>> {
    let (mut play, mut lessons, mut best) = (Play::without_end(game), BTreeSet::new(), None);
    let (mut faces, mut rolls, mut rolls_in_game) = (Vec::new(), 0, 0);
    while rolls < MAX_ROLLS {
        match play.advance()? {
            Next::Roll(count) => {
                if rolls_in_game > 1 {
                    lessons.insert(Lesson::LaterRoll {
                        wins: false,
                        loses: false,
                    });
                }
                play.roll(&mut dice)?;
                (rolls, rolls_in_game, *dice_rolled) =
                    (rolls + 1, rolls_in_game + 1, *dice_rolled + count);
            }
            Next::Event(Event::Rolled(rolled)) => {
                faces = rolled.iter().filter_map(|face| face.number()).collect()
            }
            Next::Event(Event::Bonus(points)) => _ = lessons.insert(Lesson::Bonus(points)),
            Next::Event(Event::Stuck(places)) => {
                lessons.insert(Lesson::Roll {
                    some_stick: !places.is_empty(),
                    some_stay: places.len() < faces.len(),
                });
                lessons.extend(places.iter().map(|&place| Lesson::Sticks(faces[place])));
            }
            Next::Event(Event::Ended(ending)) => {
                lessons.insert(match std::mem::take(&mut rolls_in_game) {
                    1 => Lesson::FirstRollEnds(faces.iter().sum()),
                    _ => Lesson::LaterRoll {
                        wins: ending == Ending::Win,
                        loses: ending != Ending::Win,
                    },
                });
                if best.is_none_or(|(known, _)| lessons.len() > known) {
                    best = Some((lessons.len(), rolls));
                }
                if !game.facts.is_for_money || rolls >= LONG_RUN {
                    break;
                }
            }
            _ => {}
        }
    }
    Ok(best)
}
