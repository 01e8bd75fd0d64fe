//! A process's exact figures, from one batch of primes after another.

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::exact_process::ExactProcess;
use super::numerators::Numerators;
use super::remainders::Remainders;
use super::residues::{BITS_A_BATCH, PrimeBatch};
use super::scale::Scale;
use crate::prob::Number;
use crate::support::error::{Error, Result};
use crate::support::watch::Meter;

impl ExactProcess<'_> {
    /// About the work that [`Self::figures`] takes, if the cycles stay sparse.
    pub fn least_work(&self) -> u64 {
        let power = self.powers().max().unwrap_or(0);
        let batches = (Scale::least_bits(self) * power).div_ceil(BITS_A_BATCH);
        Numerators::least_work(self).saturating_mul(batches)
    }

    /// By figure, the power of the common denominator that it is over.
    fn powers(&self) -> impl Iterator<Item = u64> {
        let of_moments: &[u64] = if self.wanted.moments { &[1, 2] } else { &[] };
        let of_exits = self.wanted.exits.iter().map(|_| &1);
        of_exits.chain(of_moments).copied()
    }

    /// The figures that are wanted, in order.
    pub fn figures(&self, meter: &mut Meter) -> Result<Vec<Number>> {
        let scale = Scale::new(self, meter)?;
        let room_for = |power: u64| Remainders::for_bits(scale.bits * power);
        let mut denominator = room_for(1);
        let mut numerators: Vec<Remainders> = self.powers().map(room_for).collect();
        for batch in PrimeBatch::all() {
            let before = meter.spent();
            let found = Numerators::new(self, &batch, &scale, meter)?;
            denominator.add(&found.denominator, meter)?;
            for (numerator, residues) in numerators.iter_mut().zip(&found.by_figure) {
                numerator.add(residues, meter)?;
            }
            let lacking = numerators
                .iter()
                .map(Remainders::bits_lacking)
                .fold(denominator.bits_lacking(), u64::max);
            if lacking == 0 {
                return Ok(self.in_lowest_terms(&numerators, &denominator));
            }
            let batch_work = meter.spent() - before;
            meter.expect(batch_work.saturating_mul(lacking.div_ceil(BITS_A_BATCH)))?;
        }
        Err(Error::too_large("the fractions are too long"))
    }

    fn in_lowest_terms(&self, numerators: &[Remainders], denominator: &Remainders) -> Vec<Number> {
        let denominator = denominator.number().unsigned_abs();
        let figure = |(numerator, power): (&Remainders, u64)| {
            Number::Exact(RBig::from_parts(
                numerator.number(),
                denominator.pow(power as usize),
            ))
        };
        numerators.iter().zip(self.powers()).map(figure).collect()
    }
}
