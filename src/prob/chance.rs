//! Exact chances, counted as ways.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};
use dashu_ratio::RBig;

use super::arithmetic::{Semiring, Weight};

/// A chance, as so many ways out of all. It is not reduced: the outcomes of one roll share a denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chance {
    pub ways: UBig,
    pub all: UBig,
}

impl Chance {
    pub const CERTAIN: Self = Self {
        ways: UBig::ONE,
        all: UBig::ONE,
    };

    /// The ways out of a multiple of its own denominator.
    pub fn ways_out_of(&self, all: &UBig) -> UBig {
        if self.all == *all {
            self.ways.clone()
        } else {
            &self.ways * (all / &self.all)
        }
    }

    pub fn fraction(&self) -> RBig {
        RBig::from_parts(self.ways.clone().into(), self.all.clone())
    }

    pub fn bytes(&self) -> u64 {
        (self.ways.bit_len() + self.all.bit_len()) as u64 / 8
    }
}

impl Semiring for Chance {
    const IS_EXACT: bool = true;

    fn zero() -> Self {
        Self::ratio(0, 1)
    }

    fn plus(&self, other: &Self) -> Self {
        let all = common_multiple(&self.all, &other.all);
        Self {
            ways: self.ways_out_of(&all) + other.ways_out_of(&all),
            all,
        }
    }

    fn times(&self, other: &Self) -> Self {
        Self {
            ways: &self.ways * &other.ways,
            all: &self.all * &other.all,
        }
    }

    fn cost(&self) -> u64 {
        let words = self.bytes() / 16;
        30 + 20 * words + words * words
    }
}

impl Weight for Chance {
    fn ratio(ways: usize, all: usize) -> Self {
        Self {
            ways: UBig::from(ways),
            all: UBig::from(all),
        }
    }

    fn is_zero(&self) -> bool {
        self.ways.is_zero()
    }

    /// Within two roundings of the truth.
    fn float(&self) -> f64 {
        quotient(&self.ways, &self.all)
    }

    /// In place where it can be, as the outcomes of one roll are added up millions of times.
    fn add(&mut self, other: &Self) {
        if self.all == other.all {
            self.ways += &other.ways;
        } else if self.is_zero() {
            self.clone_from(other);
        } else if !other.is_zero() {
            *self = self.plus(other);
        }
    }
}

pub fn common_multiple(a: &UBig, b: &UBig) -> UBig {
    if a == b {
        a.clone()
    } else {
        a * (b / a.gcd(b))
    }
}

/// The largest number that divides them all, or 1 if they are all zero.
pub fn common_unit(amounts: impl Iterator<Item = u64>) -> u64 {
    amounts
        .filter(|&amount| amount > 0)
        .reduce(Gcd::gcd)
        .unwrap_or(1)
}

/// Divides the top 64 bits of each. The power of two is put back in halves, so that neither half overflows.
fn quotient(numerator: &UBig, denominator: &UBig) -> f64 {
    let top_bits = |number: &UBig| {
        let dropped = number.bit_len().saturating_sub(64);
        (
            u64::try_from(number >> dropped).unwrap_or(u64::MAX) as f64,
            dropped as i32,
        )
    };
    let ((numerator, up), (denominator, down)) = (top_bits(numerator), top_bits(denominator));
    let half = (up - down) / 2;
    numerator / denominator * 2f64.powi(half) * 2f64.powi(up - down - half)
}
