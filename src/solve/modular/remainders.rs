//! A whole number from its remainders, by the Chinese remainder theorem, in Garner's way.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::residues::Residues;
use crate::support::error::Result;
use crate::support::watch::Meter;

/// Taking in a prime costs one unit of work for about this many bits so far.
const BITS_A_UNIT_OF_WORK: u64 = 12;

pub struct Remainders {
    /// The product of the primes so far, and the number modulo that.
    modulus: UBig,
    residue: UBig,
    /// A modulus of this many bits leaves only one number that it can be.
    enough_bits: u64,
}

impl Remainders {
    /// For a number of either sign, whose size has at most this many bits.
    pub fn for_bits(bits: u64) -> Self {
        Self {
            modulus: UBig::ONE,
            residue: UBig::ZERO,
            enough_bits: bits + 2,
        }
    }

    pub fn bits_lacking(&self) -> u64 {
        self.enough_bits
            .saturating_sub(self.modulus.bit_len() as u64)
    }

    pub fn add(&mut self, residues: &Residues<'_>, meter: &mut Meter) -> Result<()> {
        for (prime, residue) in residues.known() {
            if self.bits_lacking() == 0 {
                break;
            }
            meter.spend(self.modulus.bit_len() as u64 / BITS_A_UNIT_OF_WORK)?;
            let ring = ConstDivisor::new(prime.into());
            let gap = ring.reduce(residue) - ring.reduce(&self.residue % prime);
            let steps = gap / ring.reduce(&self.modulus % prime);
            self.residue += &self.modulus * steps.residue();
            self.modulus *= prime;
        }
        Ok(())
    }

    /// The one nearest to zero that has these remainders.
    pub fn number(&self) -> IBig {
        let above = IBig::from(self.residue.clone());
        match self.residue > &self.modulus >> 1 {
            true => above - &self.modulus,
            false => above,
        }
    }
}
