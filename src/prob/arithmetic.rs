//! What the algorithms ask of a kind of number. Each is written once, and runs in fractions or in floats.
//!
//! | Trait | Adds | For | Kinds |
//! |---|---|---|---|
//! | [`Semiring`] | Sums and products | | All |
//! | [`Weight`] | Never being negative | Convolution | `Chance`, `Rounded` |
//! | [`Field`] | Differences and quotients | Linear equations | Those below, and residues |
//! | [`Scalar`] | Order, and a bound on rounding | Best play | `Fraction`, `f64`, `TwoFloat` |

use super::number::Number;

pub trait Semiring: Clone {
    const IS_EXACT: bool;

    fn zero() -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// About how many nanoseconds one sum or product of this size takes, with the bookkeeping around it.
    fn cost(&self) -> u64;
}

/// A chance. As none is subtracted from another, small ones keep their digits.
pub trait Weight: Semiring {
    fn ratio(ways: usize, all: usize) -> Self;
    fn is_zero(&self) -> bool;
    fn float(&self) -> f64;

    fn one() -> Self {
        Self::ratio(1, 1)
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self = self.plus(other);
    }
}

pub trait Field: Semiring {
    fn whole(number: i64) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self = self.plus(&a.times(b));
    }

    /// `start` plus the sum of the products.
    #[inline]
    fn dot<'a>(start: Self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self
    where
        Self: 'a,
    {
        let mut sum = start;
        pairs.for_each(|(a, b)| sum.add_product(a, b));
        sum
    }
}

pub trait Scalar: Field + PartialOrd {
    /// A bound on the relative error of one sum or product. Zero means exact.
    const ROUNDING: f64;

    /// The nearest value and its error, or `None` if an exact value is needed and there is none.
    fn from_number(number: &Number) -> Option<Bounded<Self>>;
    fn to_number(&self, error: f64) -> Number;
    /// The magnitude, for error bounds. Fractions need none, and give zero.
    fn size(&self) -> f64;

    fn nearest_float(&self) -> f64 {
        self.to_number(0.0).value()
    }

    /// `None` if there are no terms.
    fn sum<'a>(terms: impl Iterator<Item = &'a Self>) -> Option<Self>
    where
        Self: 'a,
    {
        terms.cloned().reduce(|sum, term| sum.plus(&term))
    }

    /// Whether the two could be equal in truth, if floats can be off by `error`.
    #[inline]
    fn is_near(&self, other: &Self, error: f64) -> bool {
        self == other || !Self::IS_EXACT && self.minus(other).size() <= error
    }

    fn negated_if(self, negate: bool) -> Self {
        if negate {
            Self::zero().minus(&self)
        } else {
            self
        }
    }
}

/// A number, and a bound on its distance from the truth.
#[derive(Clone)]
pub struct Bounded<N> {
    pub value: N,
    pub error: f64,
}

impl<N: Scalar> Bounded<N> {
    pub fn zero() -> Self {
        Self {
            value: N::zero(),
            error: 0.0,
        }
    }

    /// The error that a product with another number takes from its factors, before its own rounding.
    #[inline]
    pub fn error_of_product(&self, other_size: f64, other_error: f64) -> f64 {
        (self.value.size() + self.error) * other_error + self.error * other_size
    }
}
