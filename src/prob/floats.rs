//! The kinds of number that round: floats, pairs of floats, and floats that count their roundings.

use dashu_ratio::Relaxed;
use twofloat::TwoFloat;

use super::arithmetic::{Bounded, Field, Scalar, Semiring, Weight};
use super::number::{Number, ROUNDING};

impl From<&Number> for Bounded<f64> {
    fn from(number: &Number) -> Self {
        let (value, error) = number.as_float();
        Self { value, error }
    }
}

impl Semiring for f64 {
    const IS_EXACT: bool = false;

    fn zero() -> Self {
        Self::whole(0)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn cost(&self) -> u64 {
        4
    }
}

impl Field for f64 {
    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn whole(number: i64) -> Self {
        number as f64
    }

    fn over(&self, other: &Self) -> Self {
        self / other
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

impl Semiring for TwoFloat {
    const IS_EXACT: bool = false;

    fn zero() -> Self {
        Self::whole(0)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    /// Joldes, Muller and Popescu's Algorithm 10. The crate's own product needs a fused multiply-add, which a browser must imitate slowly.
    #[inline]
    fn times(&self, other: &Self) -> Self {
        let high = self.hi() * other.hi();
        let crossed = self.hi() * other.lo() + self.lo() * other.hi();
        TwoFloat::new_add(high, lost_in_product(self.hi(), other.hi()) + crossed)
    }

    fn cost(&self) -> u64 {
        20
    }
}

impl Field for TwoFloat {
    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn whole(number: i64) -> Self {
        number.into()
    }

    /// One step of Newton's method, from the quotient by the high half.
    fn over(&self, other: &Self) -> Self {
        let rough = self / other.hi();
        rough + (self - rough.times(other)) / other.hi()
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

/// A float that counts the roundings behind it. As nothing is negative, each moves it by a share of itself at most.
#[derive(Clone, Copy)]
pub struct Rounded {
    value: f64,
    roundings: u64,
}

impl Rounded {
    pub fn relative_error(&self) -> f64 {
        (self.roundings + 1) as f64 * ROUNDING
    }
}

impl Semiring for Rounded {
    const IS_EXACT: bool = false;

    fn zero() -> Self {
        Self::ratio(0, 1)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        Self {
            value: self.value + other.value,
            roundings: self.roundings.max(other.roundings) + 1,
        }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self {
            value: self.value * other.value,
            roundings: self.roundings + other.roundings + 1,
        }
    }

    fn cost(&self) -> u64 {
        1
    }
}

impl Weight for Rounded {
    fn ratio(ways: usize, all: usize) -> Self {
        Self {
            value: ways as f64 / all as f64,
            roundings: 1,
        }
    }

    fn is_zero(&self) -> bool {
        self.value == 0.0
    }

    fn float(&self) -> f64 {
        self.value
    }
}
