//! The chances of a process's exits and the moments of its total, in the best arithmetic that can be afforded.

use twofloat::TwoFloat;

use super::graph::Edge;
use super::modular::ExactProcess;
use super::process::{EDGES_FOR_FRACTIONS, Moments, Reward, RewardProcess, WantedFigures};
use super::values::{Solver, Values};
use crate::prob::{Bounded, Fraction, Number, Scalar};
use crate::support::error::{Error, Result, if_affordable};
use crate::support::limits::Budget;
use crate::support::watch::{Meter, Watch};

/// Less than this, about a millisecond, is not worth finding primes for.
const MIN_WORK_FOR_PRIMES: u64 = 1_000_000;
/// Before primes, fractions are tried for this part of the work that primes would take.
const TRIAL_SHARE: u64 = 4;

impl RewardProcess {
    pub fn exit_chances(&self, budget: &Budget, watch: &Watch) -> Result<Vec<Number>> {
        Ok(self.figures(self.exits, false, budget, watch)?.0)
    }

    pub fn moments(&self, budget: &Budget, watch: &Watch) -> Result<Moments> {
        self.moments_with(self.exits, budget, watch)
    }

    /// The moments, and the chances of only the first `exits`, as if there were no others.
    pub fn moments_with(&self, exits: usize, budget: &Budget, watch: &Watch) -> Result<Moments> {
        let (exits, moments) = self.figures(exits, true, budget, watch)?;
        let [mean, variance] = moments.try_into().expect("both moments were asked for");
        Ok(Moments {
            exits,
            mean,
            variance,
        })
    }

    /// A bound on the mean total from whichever node it is largest.
    pub fn largest_mean(&self, budget: &Budget, watch: &Watch) -> Result<f64> {
        let chances = self
            .column::<TwoFloat>(|reward| &reward.chance)
            .ok_or_else(Error::no_bound)?;
        let firsts = self
            .column(|reward| &reward.first)
            .ok_or_else(Error::no_bound)?;
        let meter = &mut Meter::new("Solving", budget.floats, watch);
        let mut solver = Solver::new(&self.graph, &self.components, chances);
        let means = solver.solve(&|edge| firsts[edge.label as usize].clone(), meter)?;
        Ok(means
            .of
            .iter()
            .zip(&means.errors)
            .map(|(mean, error)| mean.size() + error)
            .fold(0.0, f64::max))
    }

    fn figures(
        &self,
        exits: usize,
        moments: bool,
        budget: &Budget,
        watch: &Watch,
    ) -> Result<(Vec<Number>, Vec<Number>)> {
        let reached: Vec<usize> = (0..exits).filter(|&exit| self.reaches(exit)).collect();
        let is_certain = reached.len() == 1;
        let wanted = WantedFigures {
            exits: if is_certain { &[] } else { &reached },
            moments,
        };
        let mut found = self
            .as_precise_as_affordable(wanted, budget, watch)?
            .into_iter();
        let mut next = || {
            found
                .next()
                .expect("each exit that was asked for has a chance")
        };
        let mut exits = vec![Number::ZERO; exits];
        for &exit in &reached {
            exits[exit] = if is_certain { Number::ONE } else { next() };
        }
        Ok((exits, found.collect()))
    }

    /// Exactly while that is affordable, then in floats, then in wider floats if the bound is too loose.
    fn as_precise_as_affordable(
        &self,
        wanted: WantedFigures<'_>,
        budget: &Budget,
        watch: &Watch,
    ) -> Result<Vec<Number>> {
        let mut found = self.exactly(wanted, budget.fractions, watch)?;
        if found.len() < wanted.exits.len() + 2 * usize::from(wanted.moments) {
            let meter = &mut Meter::new("Solving", budget.floats, watch);
            let mut floats = Vec::new();
            self.solve::<f64>(wanted, &mut floats, meter)?;
            if !floats.iter().all(Number::meets_the_tolerance) {
                let mut wide = Vec::new();
                if_affordable(self.solve::<TwoFloat>(wanted, &mut wide, meter))?;
                floats.splice(..wide.len(), wide);
            }
            found.extend(floats.drain(found.len()..));
        }
        if found
            .iter()
            .any(|figure| !(figure.error() + figure.value()).is_finite())
        {
            return Err(Error::no_bound());
        }
        Ok(found)
    }

    /// As many of the figures as can be afforded. Primes and fractions each get the budget, so that trying one never
    /// costs an answer that the other would give.
    fn exactly(
        &self,
        wanted: WantedFigures<'_>,
        budget: u64,
        watch: &Watch,
    ) -> Result<Vec<Number>> {
        if self.graph.edges.len() > EDGES_FOR_FRACTIONS {
            return Ok(Vec::new());
        }
        let meter =
            |budget| Meter::new("Solving in fractions", budget, watch).uniform_if(self.is_uniform);
        // Primes are far quicker for a long chain with few kinds of edge. Fractions are quicker for a small one, and
        // where they cancel, which shows only by trying.
        if let Some(exact) = ExactProcess::new(self, wanted)
            && let work = exact.least_work()
            && (MIN_WORK_FOR_PRIMES..=budget).contains(&work)
        {
            let (mut found, trial) = (Vec::new(), &mut meter(work / TRIAL_SHARE));
            if if_affordable(self.solve::<Fraction>(wanted, &mut found, trial))?.is_some() {
                return Ok(found);
            }
            if let Some(found) = if_affordable(exact.figures(&mut meter(budget)))? {
                return Ok(found);
            }
        }
        let mut found = Vec::new();
        if_affordable(self.solve::<Fraction>(wanted, &mut found, &mut meter(budget)))?;
        Ok(found)
    }

    /// One part of every reward, if this kind of number can hold them all.
    fn column<N: Scalar>(&self, part: fn(&Reward) -> &Number) -> Option<Vec<Bounded<N>>> {
        self.rewards
            .iter()
            .map(|reward| N::from_number(part(reward)))
            .collect()
    }

    /// Adds the wanted figures to `found`, in order, for as long as this kind of number can give them.
    fn solve<N: Scalar>(
        &self,
        wanted: WantedFigures<'_>,
        found: &mut Vec<Number>,
        meter: &mut Meter,
    ) -> Result<()> {
        let at_start = |values: &Values<N>| values.of[0].to_number(values.errors[0]);
        let Some(chances) = self.column(|reward| &reward.chance) else {
            return Ok(());
        };
        let mut solver = Solver::new(&self.graph, &self.components, chances.clone());
        for &exit in wanted.exits {
            let gain = |edge: Edge| match edge.exit() == Some(exit) {
                true => chances[edge.label as usize].clone(),
                false => Bounded::zero(),
            };
            found.push(at_start(&solver.solve(&gain, meter)?));
        }
        if !wanted.moments {
            return Ok(());
        }
        let Some(firsts) = self.column(|reward| &reward.first) else {
            return Ok(());
        };
        let means = solver.solve(&|edge| firsts[edge.label as usize].clone(), meter)?;
        found.push(at_start(&means));

        let Some(seconds) = self.column(|reward| &reward.second) else {
            return Ok(());
        };
        let gain = |edge: Edge| {
            square_gain(
                &firsts[edge.label as usize],
                &seconds[edge.label as usize],
                edge,
                &means,
            )
        };
        found.push(variance(&means, &solver.solve(&gain, meter)?));
        Ok(())
    }
}

/// If an edge adds X and the rest of the process adds Y, then (X + Y)² = X² + 2XY + Y². So mean squares are the values of
/// the same chain, with E X² + 2 E X E Y as the gain.
fn square_gain<N: Scalar>(
    first: &Bounded<N>,
    second: &Bounded<N>,
    edge: Edge,
    means: &Values<N>,
) -> Bounded<N> {
    let may_add = first.value != N::zero() || first.error > 0.0;
    let (Some(to), true) = (edge.node(), may_add) else {
        return second.clone();
    };
    let cross = first.value.plus(&first.value).times(&means.of[to]);
    let carried = first.error_of_product(means.of[to].size(), means.errors[to]);
    let rounding = 2.0 * N::ROUNDING * (cross.size() + second.value.size());
    Bounded {
        value: second.value.plus(&cross),
        error: second.error + 2.0 * carried + rounding,
    }
}

fn variance<N: Scalar>(means: &Values<N>, squares: &Values<N>) -> Number {
    let (mean, mean_error) = (&means.of[0], means.errors[0]);
    let error_of_square = (2.0 * mean.size() + mean_error) * mean_error;
    let error = squares.errors[0] + error_of_square + 2.0 * N::ROUNDING * squares.of[0].size();
    let variance = squares.of[0].minus(&mean.times(mean));
    if variance < N::zero() {
        N::zero()
    } else {
        variance
    }
    .to_number(error)
}
