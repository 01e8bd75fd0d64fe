//! Numbers that are exact, or that know how far from exact they are.

use dashu_ratio::RBig;

/// The most that rounding one result can change it, relative to its size.
pub const ROUNDING: f64 = f64::EPSILON;

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Exact(RBig),
    /// The truth is within `error` of `value`.
    Near {
        value: f64,
        error: f64,
    },
}

impl Number {
    pub const ZERO: Self = Self::Exact(RBig::ZERO);
    pub const ONE: Self = Self::Exact(RBig::ONE);

    pub fn whole(number: i64) -> Self {
        Self::Exact(number.into())
    }

    pub fn exact(&self) -> Option<&RBig> {
        match self {
            Self::Exact(fraction) => Some(fraction),
            Self::Near { .. } => None,
        }
    }

    /// The nearest float.
    pub fn value(&self) -> f64 {
        match self {
            Self::Exact(fraction) => fraction.to_f64().value(),
            Self::Near { value, .. } => *value,
        }
    }

    /// A bound on the distance from [`Self::value`] to the truth. Even a fraction has one, as it must be rounded.
    pub fn error_as_float(&self) -> f64 {
        self.as_float().1
    }

    /// [`Self::value`] and [`Self::error_as_float`], for the cost of one.
    pub fn as_float(&self) -> (f64, f64) {
        let value = self.value();
        let error = match self {
            Self::Exact(fraction) if fraction.is_zero() => 0.0,
            Self::Exact(_) => value.abs() * ROUNDING + f64::MIN_POSITIVE,
            Self::Near { error, .. } => *error,
        };
        (value, error)
    }

    pub fn error(&self) -> f64 {
        if let Self::Near { error, .. } = self {
            *error
        } else {
            0.0
        }
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    /// The same value, with more room for error.
    pub fn widened(&self, by: f64) -> Self {
        if by == 0.0 {
            return self.clone();
        }
        Self::Near {
            value: self.value(),
            error: self.error_as_float() + by,
        }
    }

    /// The result of one operation. The error was itself worked out in floats, in at most four.
    fn rounded(value: f64, error: f64) -> Self {
        Self::Near {
            value,
            error: error * (1.0 + 4.0 * ROUNDING) + value.abs() * ROUNDING,
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        if let (Self::Exact(a), Self::Exact(b)) = (self, other) {
            return Self::Exact(a + b);
        }
        Self::rounded(
            self.value() + other.value(),
            self.error_as_float() + other.error_as_float(),
        )
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Self::whole(-1)))
    }

    pub fn times(&self, other: &Self) -> Self {
        if let (Self::Exact(a), Self::Exact(b)) = (self, other) {
            return Self::Exact(a * b);
        }
        let (a, a_error) = self.as_float();
        let (b, b_error) = other.as_float();
        Self::rounded(
            a * b,
            a.abs() * b_error + b.abs() * a_error + a_error * b_error,
        )
    }

    pub fn halved(&self) -> Self {
        self.times(&Self::Exact(RBig::from_parts(1.into(), 2u8.into())))
    }

    /// Whether the error is small enough not to try wider floats: half the manual's aim of 1e-9.
    pub fn meets_the_tolerance(&self) -> bool {
        self.error() <= 5e-10 * self.value().abs()
    }
}
