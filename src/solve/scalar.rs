//! The three kinds of arithmetic that the solver runs in: floats, pairs of floats, and fractions.

use dashu_int::ops::{BitTest, DivRem, Gcd};
use dashu_int::{IBig, UBig};
use dashu_ratio::{RBig, Relaxed};
use twofloat::TwoFloat;

use super::field::Field;
use super::number::{Number, ROUNDING};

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

pub trait Scalar: Field + PartialOrd {
    /// A bound on the relative error of one sum or product. Zero means exact.
    const ROUNDING: f64;

    /// The nearest value and its error, or `None` if an exact value is needed and there is none.
    fn from_number(number: &Number) -> Option<Bounded<Self>>;
    fn to_number(&self, error: f64) -> Number;
    /// The magnitude, for error bounds. Fractions need none, and give zero.
    fn size(&self) -> f64;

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

macro_rules! sums {
    () => {
        #[inline]
        fn plus(&self, other: &Self) -> Self {
            self + other
        }

        #[inline]
        fn minus(&self, other: &Self) -> Self {
            self - other
        }
    };
}

impl From<&Number> for Bounded<f64> {
    fn from(number: &Number) -> Self {
        let (value, error) = number.as_float();
        Self { value, error }
    }
}

impl Field for f64 {
    const IS_EXACT: bool = false;
    sums!();

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn whole(number: i64) -> Self {
        number as f64
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn cost(&self) -> u64 {
        4
    }
}

impl Scalar for f64 {
    const ROUNDING: f64 = ROUNDING;

    fn from_number(number: &Number) -> Option<Bounded<Self>> {
        Some(number.into())
    }

    fn to_number(&self, error: f64) -> Number {
        Number::Near {
            value: *self,
            error,
        }
    }

    #[inline]
    fn size(&self) -> f64 {
        self.abs()
    }
}

impl Field for TwoFloat {
    const IS_EXACT: bool = false;
    sums!();

    /// Their Algorithm 10. The crate's own product needs a fused multiply-add, which a browser must imitate slowly.
    #[inline]
    fn times(&self, other: &Self) -> Self {
        let high = self.hi() * other.hi();
        let crossed = self.hi() * other.lo() + self.lo() * other.hi();
        TwoFloat::new_add(high, lost_in_product(self.hi(), other.hi()) + crossed)
    }

    fn whole(number: i64) -> Self {
        number.into()
    }

    /// One step of Newton's method, from the quotient by the high half.
    fn over(&self, other: &Self) -> Self {
        let rough = self / other.hi();
        rough + (self - rough.times(other)) / other.hi()
    }

    fn cost(&self) -> u64 {
        20
    }
}

impl Scalar for TwoFloat {
    // Joldes, Muller and Popescu (2017) bound these sums and products by 3 and 7 units of 2⁻¹⁰⁶.
    const ROUNDING: f64 = 2.0 * ROUNDING * ROUNDING;

    fn from_number(number: &Number) -> Option<Bounded<Self>> {
        let Bounded { value: high, error } = Bounded::from(number);
        let Number::Exact(fraction) = number else {
            return Some(Bounded {
                value: high.into(),
                error,
            });
        };
        let low = (fraction.as_relaxed() - Relaxed::try_from(high).ok()?)
            .to_f64()
            .value();
        let error = high.abs() * Self::ROUNDING + error.min(f64::MIN_POSITIVE);
        Some(Bounded {
            value: TwoFloat::new_add(high, low),
            error,
        })
    }

    fn to_number(&self, error: f64) -> Number {
        Number::Near {
            value: self.hi(),
            error: error + self.lo().abs(),
        }
    }

    fn size(&self) -> f64 {
        self.hi().abs()
    }
}

/// Exactly what rounding takes from `a * b`, by Dekker's method: halves of 26 bits multiply without rounding.
#[inline]
fn lost_in_product(a: f64, b: f64) -> f64 {
    const LOW_BITS: u32 = 27;
    let halves = |whole: f64| {
        let rounded = whole.to_bits().wrapping_add(1 << (LOW_BITS - 1));
        let high = f64::from_bits(rounded >> LOW_BITS << LOW_BITS);
        (high, whole - high)
    };
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low
}

impl Field for RBig {
    const IS_EXACT: bool = true;
    sums!();

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn whole(number: i64) -> Self {
        number.into()
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    /// Fitted to timings: a fixed cost, copying, and a greatest common divisor that is quadratic.
    fn cost(&self) -> u64 {
        let words = (self.denominator().bit_len() / 64) as u64;
        100 + 100 * words + words * words / 2
    }

    fn dot<'a>(start: Self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self {
        let product = |(a, b): (&Self, &Self)| {
            (
                a.numerator() * b.numerator(),
                a.denominator() * b.denominator(),
            )
        };
        let pairs: Vec<_> = pairs
            .filter(|(a, b)| !a.is_zero() && !b.is_zero())
            .collect();
        let mut terms: Vec<(IBig, UBig)> = match pairs[..] {
            [] => return start,
            // The crate's own sum of two knows which factors can cancel, and looks only for those.
            [(a, b)] => return start + a * b,
            _ => pairs.into_iter().map(product).collect(),
        };
        terms.push(start.into_parts());
        sum_of_fractions(terms)
    }
}

impl Scalar for RBig {
    const ROUNDING: f64 = 0.0;

    fn from_number(number: &Number) -> Option<Bounded<Self>> {
        if let Number::Exact(fraction) = number {
            Some(Bounded {
                value: fraction.clone(),
                error: 0.0,
            })
        } else {
            None
        }
    }

    fn to_number(&self, _: f64) -> Number {
        Number::Exact(self.clone())
    }

    fn size(&self) -> f64 {
        0.0
    }

    fn sum<'a>(terms: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let terms: Vec<&Self> = terms.collect();
        match terms[..] {
            [] => None,
            [only] => Some(only.clone()),
            _ => Some(sum_of_fractions(
                terms
                    .into_iter()
                    .map(|term| term.clone().into_parts())
                    .collect(),
            )),
        }
    }
}

/// Reduces once, at the end: reducing is most of the cost of a sum of fractions. The terms go smallest denominator
/// first, as each is often a small multiple of the last, and then no two long numbers are multiplied or divided.
fn sum_of_fractions(mut terms: Vec<(IBig, UBig)>) -> RBig {
    terms.sort_by_key(|(_, below)| below.bit_len());
    let (mut above, mut below) = (IBig::ZERO, UBig::ONE);
    for (term, its_below) in terms {
        if its_below == below {
            above += term;
            continue;
        }
        let (multiple, rest) = (&its_below).div_rem(&below);
        if rest.is_zero() {
            (above, below) = (above * multiple + term, its_below);
            continue;
        }
        // The old denominator usually has only a small part that the new one lacks, so these two quotients are quick.
        let shared = (&rest).gcd(&below);
        let lacking = below / &shared;
        let widen = multiple * &lacking + rest / shared;
        above = above * widen + term * &lacking;
        below = its_below * lacking;
    }
    RBig::from_parts(above, below)
}
