//! What makes a process's figures whole numbers, and how large those can be.
//!
//! Each node's chances sum to one, and each node can reach an exit. By Cramer's rule, the visits to a node are a minor
//! of the process's equations over their determinant. Both are the chance that one edge drawn from each node makes a forest
//! of a certain kind (the Markov chain tree theorem), so both lie between 0 and 1.
//!
//! Both are also sums of products of chances. A product has at most one chance from each node that can be come back to,
//! and one from each of the other nodes along a single path. So they are whole once multiplied by the chances' common
//! denominator that many times.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use super::exact_process::ExactProcess;
use super::residues::{PrimeBatch, Residues};
use crate::prob::{Semiring, common_multiple};
use crate::support::error::Result;
use crate::support::watch::Meter;

/// The length of this power of a number gives its logarithm, from above, to within one part in this many of a bit.
const SAMPLE_POWER: usize = 8;

/// The whole number `of_chances ^ chances_in_a_product × of_amounts`. Times the determinant, it is a common denominator
/// of the mean and the exits' chances. The square of that is one of the variance.
pub struct Scale {
    of_chances: UBig,
    chances_in_a_product: usize,
    of_amounts: UBig,
    /// That denominator and the numerators have at most this many bits, and the variance's twice as many.
    pub bits: u64,
}

impl Scale {
    pub fn new(process: &ExactProcess<'_>, meter: &mut Meter) -> Result<Self> {
        let of_chances = common_denominator(process.chances.iter().copied(), meter)?;
        let of_amounts = common_denominator(process.amounts(), meter)?;
        let chances_in_a_product = chances_in_a_product(process);
        let sample_bits = of_chances.pow(SAMPLE_POWER).bit_len() as u64;
        let power_bits = (sample_bits * chances_in_a_product as u64).div_ceil(SAMPLE_POWER as u64);

        // The mean is at most S, the sum of the amounts over all edges. The variance is at most 4S²: the edges' own
        // squares, their products with earlier edges twice over, and the square of the mean. So 2S serves for both.
        let largest = process
            .amounts()
            .map(|amount| amount.numerator().bit_len())
            .max();
        let twice_the_sum = 1 + process.graph.edges.len().bit_len() + largest.unwrap_or(0);
        Ok(Self {
            bits: power_bits + (of_amounts.bit_len() + twice_the_sum) as u64,
            of_chances,
            chances_in_a_product,
            of_amounts,
        })
    }

    /// A bound on `bits` from below, that needs no long arithmetic.
    pub fn least_bits(process: &ExactProcess<'_>) -> u64 {
        let longest = process
            .chances
            .iter()
            .map(|chance| chance.denominator().bit_len() - 1)
            .max();
        1 + chances_in_a_product(process) as u64 * longest.unwrap_or(0) as u64
    }

    pub fn residues<'b>(&self, batch: &'b PrimeBatch) -> Residues<'b> {
        let of_chances = batch.natural(&self.of_chances);
        let scale_up = |product: Residues<'b>, _| product.times(&of_chances);
        (0..self.chances_in_a_product).fold(batch.natural(&self.of_amounts), scale_up)
    }
}

fn chances_in_a_product(process: &ExactProcess<'_>) -> usize {
    process.nodes_in_cycles() + process.depth()
}

fn common_denominator<'a>(
    fractions: impl Iterator<Item = &'a RBig>,
    meter: &mut Meter,
) -> Result<UBig> {
    let mut common = UBig::ONE;
    for fraction in fractions {
        common = common_multiple(&common, fraction.denominator());
        meter.spend(common.bit_len() as u64)?;
    }
    Ok(common)
}
