//! Keeping some of a pool of like dice, without listing its rolls.
//!
//! The faces are taken from one end, and each is given some of the dice that are left. All that matters so far is how
//! many dice have a face, and what the kept ones among them are worth.

use std::ops::Range;

use super::evaluator::{Evaluator, WeightedSum};
use crate::prob::{SparsePmf, Weight};
use crate::support::error::Result;

/// With more dice than this, a term may underflow while its binomial is still huge. Such terms add up to far less than
/// `UNDERFLOW`.
const DICE_WITHOUT_UNDERFLOW: usize = 100;
const UNDERFLOW: f64 = 1e-50;

pub struct Face<W> {
    pub chance: W,
    /// What a kept die that shows it adds to the result.
    pub worth: SparsePmf<W>,
}

struct Dealing<W> {
    dice: usize,
    /// Places in the order that the faces are taken.
    kept: Range<usize>,
    /// By the number of dice that have a face, for as long as there is more to keep: the ways to pick some of the rest.
    binomials: Vec<Vec<W>>,
    /// By that number too.
    so_far: Vec<SparsePmf<W>>,
    finished: SparsePmf<W>,
}

fn powers<W: Weight>(base: &W, most: usize) -> Vec<W> {
    std::iter::successors(Some(W::one()), |power| Some(power.times(base)))
        .take(most + 1)
        .collect()
}

/// So many rows of Pascal's triangle, from row `dice` upwards.
fn binomials<W: Weight>(dice: usize, rows: usize) -> Vec<Vec<W>> {
    let next = |row: &Vec<W>| {
        let mut next = [row, &[W::zero()][..]].concat();
        next[1..]
            .iter_mut()
            .zip(row)
            .for_each(|(ways, more)| ways.add(more));
        Some(next)
    };
    let triangle = std::iter::successors(Some(vec![W::one()]), next);
    let mut wanted: Vec<Vec<W>> = triangle.take(dice + 1).skip(dice + 1 - rows).collect();
    wanted.reverse();
    wanted
}

impl<W: Weight> Evaluator<W> {
    /// `faces` and the places that are `kept` are both in ascending order.
    pub(super) fn kept(
        &mut self,
        dice: usize,
        mut kept: Range<usize>,
        mut faces: Vec<Face<W>>,
    ) -> Result<SparsePmf<W>> {
        if kept.is_empty() {
            return Ok(SparsePmf::certain(0));
        }
        if dice - kept.start < kept.end {
            faces.reverse();
            kept = dice - kept.end..dice - kept.start;
        }
        let (count, places) = (faces.len() as u64, kept.end as u64);
        self.spend((dice * dice) as u64, W::one().cost())?;
        self.foresee(count * places * places / 2, count * kept.len() as u64 / 8)?;
        let mut so_far = vec![SparsePmf::NOTHING; kept.end];
        so_far[0] = SparsePmf::certain(0);
        let mut dealing = Dealing {
            dice,
            binomials: binomials(dice, kept.end),
            kept,
            so_far,
            finished: SparsePmf::NOTHING,
        };
        let mut later = vec![W::zero(); faces.len()];
        for place in (1..faces.len()).rev() {
            later[place - 1] = later[place].clone();
            later[place - 1].add(&faces[place].chance);
        }
        for (face, later) in faces.iter().zip(&later) {
            self.deal(&mut dealing, face, later)?;
        }
        let underflow = if dice > DICE_WITHOUT_UNDERFLOW && !W::IS_EXACT {
            UNDERFLOW
        } else {
            0.0
        };
        let lost =
            dice as f64 * faces.iter().map(|face| face.worth.lost).fold(0.0, f64::max) + underflow;
        Ok(SparsePmf {
            lost,
            ..dealing.finished
        })
    }

    /// `later` is the chance of the faces that are still to come.
    fn deal(&mut self, dealing: &mut Dealing<W>, face: &Face<W>, later: &W) -> Result<()> {
        let Dealing {
            dice,
            kept,
            binomials,
            so_far,
            finished,
        } = dealing;
        let (of_this, of_later) = (powers(&face.chance, *dice), powers(later, *dice));
        self.spend((*dice * (kept.end + 2)) as u64, 2 * of_this[*dice].cost())?;
        let mut worths = vec![SparsePmf::certain(0)];
        for count in 0..kept.len() {
            worths.push(self.plus(&worths[count], &face.worth)?);
        }
        let ways = |from: usize, to: usize| binomials[from][to - from].times(&of_this[to - from]);
        let case = |from: usize, to: usize, weight: W| WeightedSum {
            weight,
            first: &so_far[from],
            second: &worths[to.saturating_sub(from.max(kept.start))],
        };
        let finishing = |from: usize| {
            let mut weight = W::zero();
            (kept.end..=*dice)
                .for_each(|to| weight.add(&ways(from, to).times(&of_later[*dice - to])));
            case(from, kept.end, weight)
        };
        let before = WeightedSum {
            weight: W::one(),
            first: finished,
            second: &worths[0],
        };
        *finished = self.over_cases((0..kept.end).map(finishing).chain([before]).collect())?;
        let reaching = |to: usize| {
            self.over_cases(
                (0..=to)
                    .map(|from| case(from, to, ways(from, to)))
                    .collect(),
            )
        };
        *so_far = (0..kept.end).map(reaching).collect::<Result<_>>()?;
        Ok(())
    }
}
