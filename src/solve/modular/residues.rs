//! Arithmetic modulo a batch of primes at once. It is done in floats, for which every machine has vector instructions.

use std::array::from_fn;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{Sign, UBig};
use dashu_ratio::RBig;

use super::primes::{PRIME_BITS, primes};
use crate::prob::{Field, Semiring};

/// How many primes are in a batch.
const LANES: usize = 32;
pub const BITS_A_BATCH: u64 = LANES as u64 * PRIME_BITS as u64;
/// What [`Field::cost`] gives, and what a division takes besides: two products for each bit of an exponent.
pub const PRODUCT_WORK: u64 = 30;
pub const DIVISION_WORK: u64 = 2 * PRIME_BITS as u64 * PRODUCT_WORK;

type PerPrime = [f64; LANES];

pub struct PrimeBatch {
    primes: PerPrime,
    reciprocals: PerPrime,
}

/// A number modulo each prime, as a residue of at most half that prime and one, of either sign. It is NaN for a prime
/// that divided one of its divisors.
#[derive(Clone)]
pub struct Residues<'b> {
    of: PerPrime,
    /// `None` for a small whole number, which is the same in any batch.
    batch: Option<&'b PrimeBatch>,
}

impl PrimeBatch {
    /// No prime is in two of them.
    pub fn all() -> impl Iterator<Item = Self> {
        let mut unused = primes().map(f64::from);
        std::iter::from_fn(move || {
            let taken: Vec<f64> = unused.by_ref().take(LANES).collect();
            let primes: PerPrime = taken.try_into().ok()?;
            Some(Self {
                primes,
                reciprocals: primes.map(f64::recip),
            })
        })
    }

    /// Exact for whole numbers as large as a product of two residues plus a third, which is about 2⁵².
    #[inline]
    fn reduce(&self, number: impl Fn(usize) -> f64) -> Residues<'_> {
        // A float this large has no room for a fraction, so adding it rounds. `f64::round` is slow on some machines.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let mut of = [0.0; LANES];
        for (lane, residue) in of.iter_mut().enumerate() {
            let quotient = number(lane) * self.reciprocals[lane] + ROUNDER - ROUNDER;
            *residue = number(lane) - quotient * self.primes[lane];
        }
        Residues {
            of,
            batch: Some(self),
        }
    }

    pub fn natural(&self, number: &UBig) -> Residues<'_> {
        let mut residues = self.reduce(|_| 0.0);
        for &byte in &number.to_be_bytes() {
            residues = self.reduce(|lane| residues.of[lane] * 256.0 + f64::from(byte));
        }
        residues
    }

    pub fn fraction(&self, fraction: &RBig) -> Residues<'_> {
        let above = self.natural(&fraction.numerator().unsigned_abs());
        let size = above.over(&self.natural(fraction.denominator()));
        match fraction.sign() {
            Sign::Positive => size,
            Sign::Negative => Residues::zero().minus(&size),
        }
    }

    /// What [`Self::fraction`] costs.
    pub fn work_for(fraction: &RBig) -> u64 {
        let bits = fraction.numerator().bit_len() + fraction.denominator().bit_len();
        DIVISION_WORK + PRODUCT_WORK * bits.div_ceil(8) as u64
    }

    /// By Fermat's little theorem, it is the power p − 2.
    fn reciprocal(&self, number: &PerPrime) -> Residues<'_> {
        let exponents = self.primes.map(|prime| prime as u32 - 2);
        let mut power = self.reduce(|lane| if number[lane] == 0.0 { f64::NAN } else { 1.0 });
        for bit in (0..PRIME_BITS).rev() {
            let factor = |lane: usize| match exponents[lane] & (1 << bit) {
                0 => 1.0,
                _ => number[lane],
            };
            let square = self.reduce(|lane| power.of[lane] * power.of[lane]);
            power = self.reduce(|lane| square.of[lane] * factor(lane));
        }
        power
    }
}

impl Residues<'_> {
    /// Each prime for which there is a residue, with that residue.
    pub fn known(&self) -> impl Iterator<Item = (u32, i32)> {
        let primes = self.batch.iter().flat_map(|batch| batch.primes);
        let known = primes.zip(self.of).filter(|(_, residue)| !residue.is_nan());
        known.map(|(prime, residue)| (prime as u32, residue as i32))
    }

    #[inline]
    fn combine(&self, other: &Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        let result = |lane: usize| operation(self.of[lane], other.of[lane]);
        match self.batch.or(other.batch) {
            Some(batch) => batch.reduce(result),
            None => Self {
                of: from_fn(result),
                batch: None,
            },
        }
    }
}

impl Semiring for Residues<'_> {
    const IS_EXACT: bool = true;

    fn zero() -> Self {
        Self::whole(0)
    }

    fn plus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a + b)
    }

    fn times(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a * b)
    }

    fn cost(&self) -> u64 {
        PRODUCT_WORK
    }
}

impl Field for Residues<'_> {
    fn whole(number: i64) -> Self {
        debug_assert!(
            number.abs() < 1 << (PRIME_BITS - 2),
            "too large to be a residue"
        );
        Self {
            of: [number as f64; LANES],
            batch: None,
        }
    }

    fn minus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a - b)
    }

    /// One of the two must belong to a batch.
    fn over(&self, other: &Self) -> Self {
        match self.batch.or(other.batch) {
            Some(batch) => self.times(&batch.reciprocal(&other.of)),
            None => self.combine(other, |_, _| f64::NAN),
        }
    }

    fn add_product(&mut self, a: &Self, b: &Self) {
        *self = match self.batch.or(a.batch).or(b.batch) {
            Some(batch) => batch.reduce(|lane| self.of[lane] + a.of[lane] * b.of[lane]),
            None => self.plus(&a.times(b)),
        };
    }
}
