//! Arithmetic on the distributions of an expression's parts, within a budget.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use crate::notation::tree::DiceOperator;
use crate::prob::{Chance, Rounded, SparsePmf, Weight};
use crate::rules::Die;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::watch::{Meter, Watch};

/// What finding a value in a map costs, beside an array.
pub const LOOKING_UP: u64 = 30;

/// The sum of two independent values, in a case that has this weight.
pub struct WeightedSum<'a, W> {
    pub weight: W,
    pub first: &'a SparsePmf<W>,
    pub second: &'a SparsePmf<W>,
}

pub struct Evaluator<W> {
    pub meter: Meter,
    /// Dice explode until less than this chance is left.
    pub(super) least: f64,
    weight: PhantomData<W>,
}

pub type Floats = Evaluator<Rounded>;
pub type Exact = Evaluator<Chance>;

pub fn too_large() -> Error {
    Error::too_large("the expression is too large to work out exactly")
        .with_help("use fewer dice, or fewer sides")
}

pub fn of_a_die<W: Weight>(die: &Die) -> SparsePmf<W> {
    let entry = |value, sides| (value, W::ratio(sides, die.sides().len()));
    let faces = die.distinct().iter();
    SparsePmf {
        entries: faces
            .map(|face| entry(face.value, face.sides as usize))
            .collect(),
        lost: 0.0,
    }
}

impl<W: Weight> WeightedSum<'_, W> {
    fn terms(&self) -> u64 {
        self.first.entries.len() as u64 * self.second.entries.len() as u64
    }

    #[inline]
    fn each_term(&self, mut take: impl FnMut(i64, W)) {
        for (second, weight) in &self.second.entries {
            let factor = weight.times(&self.weight);
            self.first
                .entries
                .iter()
                .for_each(|(first, weight)| take(first + second, weight.times(&factor)));
        }
    }
}

impl<W: Weight> Evaluator<W> {
    pub fn new(work: u64, least: f64, watch: &Watch) -> Self {
        Self {
            meter: Meter::new("Working out the expression", work, watch),
            least,
            weight: PhantomData,
        }
    }

    /// Refuses at once what will take so many steps, and spends nothing.
    pub(super) fn foresee(&self, steps: u64, each: u64) -> Result<()> {
        if !self.meter.can_afford(steps.saturating_mul(each)) {
            return Err(too_large());
        }
        Ok(())
    }

    pub(super) fn spend(&mut self, steps: u64, each: u64) -> Result<()> {
        self.foresee(steps, each)?;
        self.meter.spend(steps * each)
    }

    /// What was lost is for the caller to say.
    pub(super) fn over_cases(
        &mut self,
        mut cases: Vec<WeightedSum<'_, W>>,
    ) -> Result<SparsePmf<W>> {
        cases.retain(|case| case.terms() > 0 && !case.weight.is_zero());
        let (mut low, mut high, mut terms, mut cost) = (i64::MAX, i64::MIN, 0, 1);
        for case in &cases {
            let (first, second) = (case.first.ends(), case.second.ends());
            low = low.min(DiceOperator::Add.apply(first.0, second.0)?);
            high = high.max(DiceOperator::Add.apply(first.1, second.1)?);
            terms += case.terms();
            cost = cost.max(case.first.cost().max(case.second.cost()));
        }
        self.spend(cases.len() as u64 + 1, LOOKING_UP)?;
        let width = high.abs_diff(low).saturating_add(1);
        if width > (8 * terms).min(limits::EXPRESSION_VALUES as u64) {
            self.spend(terms, cost + LOOKING_UP)?;
            let mut sums = FxHashMap::default();
            for case in &cases {
                case.each_term(|value, weight| add_to_a_map(&mut sums, value, &weight));
            }
            return from_a_map(sums, 0.0);
        }
        self.spend(terms + width, cost)?;
        let mut sums = vec![W::zero(); width as usize];
        for case in &cases {
            case.each_term(|value, weight| sums[(value - low) as usize].add(&weight));
        }
        let entries = (low..=high)
            .zip(sums)
            .filter(|(_, weight)| !weight.is_zero());
        Ok(SparsePmf {
            entries: entries.collect(),
            lost: 0.0,
        })
    }

    pub(super) fn plus(
        &mut self,
        first: &SparsePmf<W>,
        second: &SparsePmf<W>,
    ) -> Result<SparsePmf<W>> {
        let mut sum = self.over_cases(vec![WeightedSum {
            weight: W::one(),
            first,
            second,
        }])?;
        sum.lost = first.lost + second.lost;
        if sum.lost > 0.0 {
            sum.trim(self.least);
        }
        Ok(sum)
    }

    /// The total of so many, by squaring.
    pub(super) fn repeated(&mut self, each: &SparsePmf<W>, count: usize) -> Result<SparsePmf<W>> {
        if count == 0 {
            return Ok(SparsePmf::certain(0));
        }
        let half = self.repeated(each, count / 2)?;
        let even = self.plus(&half, &half)?;
        if count.is_multiple_of(2) {
            Ok(even)
        } else {
            self.plus(&even, each)
        }
    }

    pub(super) fn combined(
        &mut self,
        left: &SparsePmf<W>,
        operator: DiceOperator,
        right: &SparsePmf<W>,
    ) -> Result<SparsePmf<W>> {
        self.spend(
            left.entries.len() as u64 * right.entries.len() as u64,
            left.cost().max(right.cost()) + LOOKING_UP / 3,
        )?;
        let mut sums = FxHashMap::default();
        for (a, first) in &left.entries {
            for (b, second) in &right.entries {
                add_to_a_map(&mut sums, operator.apply(*a, *b)?, &first.times(second));
            }
        }
        from_a_map(sums, left.lost + right.lost)
    }
}

/// A map that is past the limit grows no more, and is refused afterwards.
fn add_to_a_map<W: Weight>(sums: &mut FxHashMap<i64, W>, value: i64, weight: &W) {
    if sums.len() <= limits::EXPRESSION_VALUES {
        sums.entry(value).or_insert_with(W::zero).add(weight);
    }
}

fn from_a_map<W: Weight>(sums: FxHashMap<i64, W>, lost: f64) -> Result<SparsePmf<W>> {
    if sums.len() > limits::EXPRESSION_VALUES {
        return Err(too_large());
    }
    Ok(SparsePmf::gathered(sums.into_iter().collect(), lost))
}
