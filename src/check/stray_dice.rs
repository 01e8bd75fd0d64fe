//! Why a program's dice leave the stream that its seed should give.
//!
//! Each usual mistake predicts the dice that follow. It is named only if they bear it out by more than luck could.

use crate::dice::{Dice, Generator};
use crate::play::draw;
use crate::rules::Die;
use crate::support::words::counted;

/// Luck gives this much evidence about once in 2,000 tries.
const CONVINCING_BITS: f64 = 11.0;
/// So many rolls are kept from the start of a run, and from where it strays.
const ROLLS_KEPT: usize = 24;
const MAX_UNSHOWN_DICE: usize = 8;

#[derive(Clone)]
pub struct ShownRoll {
    pub die: Die,
    pub count: usize,
    /// Each die's side, or only their total.
    pub sides: Vec<i64>,
}

impl ShownRoll {
    fn draw(&self, dice: &mut Dice, count: usize) -> Vec<i64> {
        (0..count).map(|_| draw(dice, &self.die)).collect()
    }

    fn is_next_in(&self, dice: &mut Dice) -> bool {
        let drawn = self.draw(dice, self.count);
        match self.sides[..] {
            [total] => drawn.iter().sum::<i64>() == total,
            _ => drawn == self.sides || drawn.iter().rev().eq(&self.sides),
        }
    }

    /// How surprising it is that a guess at it comes right, in either order.
    fn bits(&self) -> f64 {
        self.sides.len() as f64 * (self.die.distinct().len() as f64).log2()
            - f64::from(self.sides.len() > 1)
    }
}

/// The opening of a run, and what it showed from the roll at which it strayed.
pub struct StrayDice {
    generator: Generator,
    seed: u64,
    opening: Vec<ShownRoll>,
    /// The stream as it was before that roll.
    stream: Dice,
    since: Vec<ShownRoll>,
}

/// Whether the rolls bear out a mistake. `explain` takes a roll from the stream, and says how many bits of freedom that took.
fn is_borne_out(
    rolls: &[ShownRoll],
    mut dice: Dice,
    mut explain: impl FnMut(&ShownRoll, &mut Dice) -> Option<f64>,
) -> bool {
    let mut bits = 0.0;
    rolls
        .iter()
        .map_while(|roll| explain(roll, &mut dice).map(|freedom| roll.bits() - freedom))
        .any(|more| {
            bits += more;
            bits >= CONVINCING_BITS
        })
}

fn in_order(roll: &ShownRoll, dice: &mut Dice) -> Option<f64> {
    roll.is_next_in(dice).then_some(0.0)
}

impl StrayDice {
    pub fn new(generator: Generator, seed: u64) -> Option<Self> {
        let stream = Dice::with_generator(generator, seed).ok()?;
        Some(Self {
            generator,
            seed,
            opening: Vec::new(),
            stream,
            since: Vec::new(),
        })
    }

    pub fn see(&mut self, roll: ShownRoll, has_strayed: bool) {
        if self.opening.len() < ROLLS_KEPT {
            self.opening.push(roll.clone());
        }
        if !has_strayed {
            roll.draw(&mut self.stream, roll.count);
        } else if self.since.len() < ROLLS_KEPT {
            self.since.push(roll);
        }
    }

    /// `stated_seed` is the one that the run itself shows.
    pub fn cause(&self, stated_seed: Option<u64>) -> Option<String> {
        let first = self.since.first()?;
        let opens_as = |generator, seed| {
            Dice::with_generator(generator, seed)
                .is_ok_and(|dice| is_borne_out(&self.opening, dice, in_order))
        };
        let others = || {
            Generator::ALL
                .into_iter()
                .filter(|&other| other != self.generator)
        };
        if let Some(other) = others().find(|&other| opens_as(other, self.seed)) {
            return Some(format!(
                "these are the dice of {} ({other}), so that is the platform to choose",
                other.platform()
            ));
        }
        let is_unseeded = |generator: Generator| {
            generator
                .seed_when_unseeded()
                .is_some_and(|seed| seed != self.seed && opens_as(generator, seed))
        };
        if stated_seed != Some(1) && Generator::ALL.into_iter().any(is_unseeded) {
            return Some(
                "the generator is never seeded, as when `srand(seed)` is missing".to_owned(),
            );
        }
        if let Some(stated) = stated_seed.filter(|&stated| stated != self.seed) {
            return Some(format!("the run was made with the seed {stated}"));
        }
        let afresh = Dice::with_generator(self.generator, self.seed).ok()?;
        let is_seeded_again = |roll: &ShownRoll, dice: &mut Dice| {
            if !roll.is_next_in(dice) {
                *dice = afresh.clone();
                return roll.is_next_in(dice).then_some(1.0);
            }
            Some(1.0)
        };
        if first.is_next_in(&mut afresh.clone())
            && is_borne_out(&self.since, self.stream.clone(), is_seeded_again)
        {
            return Some("the generator is seeded again here, as when `srand` is inside a loop or the function that rolls".to_owned());
        }
        if self.rolls_stuck_dice() {
            return Some("the stuck dice are rolled too, though they are not shown".to_owned());
        }
        if let Some(unshown) = self.unshown_dice() {
            return Some(format!(
                "an extra roll: {} rolled just before this, and not shown",
                counted(unshown, "die was", "dice were")
            ));
        }
        let cause = "the seed does not reach the generator, as with `srand(time(0))`, or a face is made in another way";
        (self.opening.len() <= self.since.len() + 1).then(|| cause.to_owned())
    }

    /// Whether each roll is some of as many dice as the first roll had.
    fn rolls_stuck_dice(&self) -> bool {
        let all = self.opening[0].count;
        let is_among_all = |roll: &ShownRoll, dice: &mut Dice| {
            let mut drawn = roll.draw(dice, all).into_iter();
            let ways: f64 = (0..roll.count.min(all))
                .map(|taken| (all - taken) as f64 / (taken + 1) as f64)
                .product();
            // They keep their order, which wins back the bit that `bits` allows for that.
            let freedom = ways.log2() - f64::from(roll.count > 1);
            roll.sides
                .iter()
                .all(|side| drawn.any(|other| other == *side))
                .then_some(freedom)
        };
        let mut stream = self.stream.clone();
        let all_fit = self
            .since
            .iter()
            .all(|roll| is_among_all(roll, &mut stream).is_some());
        // A short game has little evidence to give, so here every roll must fit instead.
        self.since[0].count < all
            && all_fit
            && (self.since.len() > 2
                || is_borne_out(&self.since, self.stream.clone(), is_among_all))
    }

    /// How many dice were drawn in vain before the first roll that strayed. Later rolls may have as many before them, or none.
    fn unshown_dice(&self) -> Option<usize> {
        (1..=MAX_UNSHOWN_DICE).find(|&unshown| {
            let skips = |roll: &ShownRoll, dice: &mut Dice| {
                let mut skipping = dice.clone();
                if roll.is_next_in(dice) {
                    return Some(0.5);
                }
                roll.draw(&mut skipping, unshown);
                *dice = skipping;
                roll.is_next_in(dice).then_some(1.0)
            };
            // Where there always are, a roll that fits without them does so by luck.
            let always_skips = |roll: &ShownRoll, dice: &mut Dice| {
                roll.draw(dice, unshown);
                in_order(roll, dice)
            };
            is_borne_out(&self.since, self.stream.clone(), always_skips)
                || is_borne_out(&self.since, self.stream.clone(), skips)
        })
    }
}
