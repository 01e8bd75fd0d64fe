//! What the solver asks of a kind of number, and the two kinds that round: floats, and pairs of floats.

use dashu_ratio::Relaxed;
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
