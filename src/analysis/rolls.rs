//! Dice rolled again and again, and how their totals compare with what is expected.

use std::collections::BTreeMap;

use crate::dice::Dice;
use crate::notation::{Expression, Floats, Rolled};
use crate::prob::Weight;
use crate::prob::stats::{Observed, fit};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::typed;
use crate::support::watch::Watch;
use crate::support::words::commas;

const ROLLS_BETWEEN_REPORTS: u64 = 1 << 16;
/// A total that is rarer than this is not expected to show.
const RARE: f64 = 1e-20;

/// An expression, to be rolled some number of times.
pub struct Rolls {
    expression: Expression,
    times: u64,
}

pub struct TotalsRolled {
    /// Ascending.
    pub totals: Vec<(i64, Observed)>,
    pub p_value: Option<f64>,
}

impl Rolls {
    /// To be rolled once.
    pub fn parse(notation: &str) -> Result<Self> {
        let expression = Expression::parse(notation)?;
        if let Some((count, _)) = expression.as_plain_dice() {
            typed::count(
                "the number of dice",
                &count.to_string(),
                limits::DICE as u64,
            )?;
        }
        Ok(Self {
            expression,
            times: 1,
        })
    }

    pub fn repeated(self, label: &str, times: &str) -> Result<Self> {
        let dice = self
            .expression
            .as_plain_dice()
            .map_or(1, |(count, _)| count);
        Ok(Self {
            times: typed::count(label, times, limits::DICE_ROLLED / dice as u64)?,
            ..self
        })
    }

    /// How it was read, unless it is just `NdS`.
    pub fn reading(&self) -> Option<String> {
        self.expression
            .as_plain_dice()
            .is_none()
            .then(|| self.expression.in_words())
    }

    /// Each roll is made when it is asked for, so that memory does not grow with their number.
    pub fn each(&self, mut dice: Dice) -> impl Iterator<Item = Result<Rolled>> {
        (0..self.times).map(move |_| self.expression.roll(&mut dice, true))
    }

    pub fn check_histogram(&self) -> Result<()> {
        let (count, sides) = self.expression.as_plain_dice().unwrap_or((1, 1));
        if count * sides as usize > limits::HISTOGRAM_TOTALS {
            let most = commas(limits::HISTOGRAM_TOTALS);
            return Err(Error::too_large(format!(
                "a histogram may have at most {most} totals"
            )));
        }
        Ok(())
    }

    pub fn totals(&self, dice: Dice, watch: &Watch) -> Result<TotalsRolled> {
        self.check_histogram()?;
        let totals = match self.expression.as_plain_dice() {
            Some((count, sides)) => self.plain_totals(count, sides, dice, watch)?,
            None => self.any_totals(dice, watch)?,
        };
        Ok(TotalsRolled {
            p_value: fit(totals.iter().map(|(_, observed)| *observed), self.times),
            totals,
        })
    }

    fn repeat(&self, watch: &Watch, mut roll: impl FnMut() -> Result<()>) -> Result<()> {
        for done in 0..self.times {
            roll()?;
            if done % ROLLS_BETWEEN_REPORTS == 0 {
                watch.report("Rolling", done, Some(self.times))?;
            }
        }
        Ok(())
    }

    /// Several times quicker than any expression, and for wider dice than those can be solved for.
    fn plain_totals(
        &self,
        count: usize,
        sides: u32,
        mut dice: Dice,
        watch: &Watch,
    ) -> Result<Vec<(i64, Observed)>> {
        let mut counts = vec![0u64; count * (sides as usize - 1) + 1];
        self.repeat(watch, || {
            counts[(0..count)
                .map(|_| dice.roll(sides) as usize - 1)
                .sum::<usize>()] += 1;
            Ok(())
        })?;
        let chances = (0..count).fold(vec![1.0], |chances, _| {
            with_another_die(&chances, sides as usize)
        });
        let observed = counts
            .into_iter()
            .zip(chances)
            .map(|(count, chance)| Observed { count, chance });
        Ok((count as i64..).zip(observed).collect())
    }

    fn any_totals(&self, mut dice: Dice, watch: &Watch) -> Result<Vec<(i64, Observed)>> {
        let spread =
            self.expression
                .in_floats(&mut Floats::new(limits::EXPRESSION_WORK, RARE, watch))?;
        let expected = |(total, chance): &(i64, _)| {
            (
                *total,
                Observed {
                    count: 0,
                    chance: Weight::float(chance),
                },
            )
        };
        let mut totals: BTreeMap<i64, Observed> = spread.entries.iter().map(expected).collect();
        self.repeat(watch, || {
            totals
                .entry(self.expression.roll(&mut dice, false)?.total)
                .or_default()
                .count += 1;
            Ok(())
        })?;
        let is_worth_a_row = |(_, observed): &(i64, Observed)| {
            !self.expression.explodes()
                || observed.count > 0
                || observed.chance * self.times as f64 >= 0.05
        };
        Ok(totals.into_iter().filter(is_worth_a_row).collect())
    }
}

/// The chances of totals, from the lowest. In floats, by running sums: whole numbers of ways would be thousands of bits
/// long. Only the rising half is summed, where subtracting loses nothing, and the rest mirrors it.
fn with_another_die(chances: &[f64], sides: usize) -> Vec<f64> {
    let length = chances.len() + sides - 1;
    let mut window = 0.0;
    let slide = |at: usize| {
        window += chances.get(at).unwrap_or(&0.0)
            - at.checked_sub(sides).map_or(0.0, |left| chances[left]);
        window / sides as f64
    };
    let mut next: Vec<f64> = (0..length.div_ceil(2)).map(slide).collect();
    next.extend_from_within(..length / 2);
    next[length.div_ceil(2)..].reverse();
    next
}
