//! The solver's fractions. They are always in lowest terms, and mostly get there without a long greatest common divisor.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem, Gcd};
use dashu_int::{IBig, UBig};
use dashu_ratio::{RBig, Relaxed};

use super::arithmetic::{Bounded, Field, Scalar, Semiring};
use super::number::Number;

#[derive(Clone, Debug)]
pub struct Fraction {
    numerator: IBig,
    denominator: UBig,
    /// Those of `denominator`.
    primes: Primes,
}

/// A small multiple of every prime that a number can hold, or `None` if none is known.
///
/// A denominator of thousands of digits is often made of the few primes in a game's chances. Only those can cancel.
#[derive(Clone, Copy, Debug)]
struct Primes(Option<u64>);

impl Primes {
    fn of(number: &UBig) -> Self {
        Self(u64::try_from(number).ok())
    }

    fn and(self, other: Self) -> Self {
        let (Some(known), Some(mut new)) = (self.0, other.0) else {
            return Self(None);
        };
        if known.is_multiple_of(new) {
            return self;
        }
        while let shared @ 2.. = known.gcd(new) {
            new /= shared;
        }
        Self(known.checked_mul(new))
    }

    /// Divides both by all that they share. These are the primes of `denominator`.
    fn cancel(self, numerator: IBig, denominator: UBig) -> (IBig, UBig) {
        match self.0 {
            Some(primes) if !numerator.is_zero() && denominator.bit_len() > SHORT_BITS => {
                cancel_only(primes.into(), numerator, denominator)
            }
            _ => {
                let shared = (&numerator).gcd(&denominator);
                match shared.is_one() {
                    true => (numerator, denominator),
                    false => (numerator / &shared, denominator / shared),
                }
            }
        }
    }
}

/// Up to this length, a number is quick to work with in any way.
const SHORT_BITS: usize = 128;

/// Divides out the primes of `suspects`. What was found is squared for the next try, so a high power takes few.
fn cancel_only(mut suspects: UBig, mut numerator: IBig, mut denominator: UBig) -> (IBig, UBig) {
    loop {
        let shared = (&numerator).gcd(&suspects).gcd(&denominator);
        if shared.is_one() {
            return (numerator, denominator);
        }
        numerator /= &shared;
        denominator /= &shared;
        suspects = shared.sqr();
    }
}

/// Where there is no remainder, a short quotient shows in the leading bits, and the rest need not be divided.
fn exact_quotient(multiple: &UBig, divisor: &UBig) -> UBig {
    const GUARD_BITS: usize = 8;
    let enough = multiple.bit_len() - divisor.bit_len() + GUARD_BITS;
    match divisor.bit_len().saturating_sub(enough) {
        ..=SHORT_BITS => multiple / divisor,
        // This raises the quotient by less than one, and never lowers it.
        dropped => (multiple >> dropped) / (divisor >> dropped),
    }
}

impl Fraction {
    fn in_lowest_terms(numerator: IBig, denominator: UBig, primes: Primes) -> Self {
        let primes = Primes(primes.0.or(Primes::of(&denominator).0));
        Self {
            numerator,
            denominator,
            primes,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }
}

impl From<&RBig> for Fraction {
    fn from(fraction: &RBig) -> Self {
        let (numerator, denominator) = fraction.clone().into_parts();
        Self::in_lowest_terms(numerator, denominator, Primes(None))
    }
}

impl From<&Fraction> for RBig {
    fn from(fraction: &Fraction) -> Self {
        Self::from_parts(fraction.numerator.clone(), fraction.denominator.clone())
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.numerator == other.numerator && self.denominator == other.denominator
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (&self.numerator * &other.denominator).partial_cmp(&(&other.numerator * &self.denominator))
    }
}

impl Semiring for Fraction {
    const IS_EXACT: bool = true;

    fn zero() -> Self {
        Self::whole(0)
    }

    /// Only what the two denominators share can cancel (Knuth, Seminumerical Algorithms, 4.5.1).
    fn plus(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self }.clone();
        }
        let shared = (&self.denominator).gcd(&other.denominator);
        let (ours, theirs) = (
            exact_quotient(&self.denominator, &shared),
            exact_quotient(&other.denominator, &shared),
        );
        let primes = self.primes.and(other.primes);
        let (numerator, shared) =
            primes.cancel(&self.numerator * &theirs + &other.numerator * &ours, shared);
        Self::in_lowest_terms(numerator, ours * theirs * shared, primes)
    }

    fn times(&self, other: &Self) -> Self {
        let crossed =
            |a: &Self, b: &Self| b.primes.cancel(a.numerator.clone(), b.denominator.clone());
        let ((our_numerator, their_denominator), (their_numerator, our_denominator)) =
            (crossed(self, other), crossed(other, self));
        Self::in_lowest_terms(
            our_numerator * their_numerator,
            our_denominator * their_denominator,
            self.primes.and(other.primes),
        )
    }

    /// Fitted to timings: a fixed cost, copying, and a greatest common divisor that is quadratic.
    fn cost(&self) -> u64 {
        let words = (self.denominator.bit_len() / 64) as u64;
        100 + 100 * words + words * words / 2
    }
}

impl Field for Fraction {
    fn whole(number: i64) -> Self {
        Self::in_lowest_terms(number.into(), UBig::ONE, Primes(None))
    }

    fn minus(&self, other: &Self) -> Self {
        let mut negated = other.clone();
        negated.numerator = -negated.numerator;
        self.plus(&negated)
    }

    fn over(&self, other: &Self) -> Self {
        debug_assert!(!other.is_zero());
        let (sign, size) = other.numerator.clone().into_parts();
        let numerator = IBig::from_parts(sign, other.denominator.clone());
        self.times(&Self::in_lowest_terms(numerator, size, Primes(None)))
    }

    fn dot<'a>(start: Self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self {
        let product = |(a, b): (&Self, &Self)| Term {
            numerator: &a.numerator * &b.numerator,
            denominator: &a.denominator * &b.denominator,
            primes: a.primes.and(b.primes),
        };
        let pairs: Vec<_> = pairs
            .filter(|(a, b)| !a.is_zero() && !b.is_zero())
            .collect();
        match pairs[..] {
            [] => start,
            // A sum of two knows which factors can cancel, and looks only for those.
            [(a, b)] => start.plus(&a.times(b)),
            _ => sum_of(pairs.into_iter().map(product).chain([start.into()])),
        }
    }
}

impl Scalar for Fraction {
    const ROUNDING: f64 = 0.0;

    fn from_number(number: &Number) -> Option<Bounded<Self>> {
        number.exact().map(|fraction| Bounded {
            value: fraction.into(),
            error: 0.0,
        })
    }

    fn to_number(&self, _: f64) -> Number {
        Number::Exact(self.into())
    }

    fn size(&self) -> f64 {
        0.0
    }

    fn nearest_float(&self) -> f64 {
        let unchecked = Relaxed::from_parts(self.numerator.clone(), self.denominator.clone());
        unchecked.to_f64().value()
    }

    fn sum<'a>(terms: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let terms: Vec<&Self> = terms.collect();
        match terms[..] {
            [] => None,
            [only] => Some(only.clone()),
            _ => Some(sum_of(terms.into_iter().map(|term| term.clone().into()))),
        }
    }
}

/// A fraction on its way into a sum, which need not be in lowest terms.
struct Term {
    numerator: IBig,
    denominator: UBig,
    primes: Primes,
}

impl From<Fraction> for Term {
    fn from(fraction: Fraction) -> Self {
        Self {
            numerator: fraction.numerator,
            denominator: fraction.denominator,
            primes: fraction.primes,
        }
    }
}

/// Reduces once, at the end: reducing is most of the cost of a sum of fractions. The terms go smallest denominator
/// first, as each is often a small multiple of the last, and then no two long numbers are multiplied or divided.
fn sum_of(terms: impl Iterator<Item = Term>) -> Fraction {
    let mut terms: Vec<Term> = terms.collect();
    terms.sort_by_key(|term| term.denominator.bit_len());
    let (mut numerator, mut denominator, mut primes) = (IBig::ZERO, UBig::ONE, Primes(Some(1)));
    for term in terms {
        primes = primes.and(term.primes);
        if term.denominator == denominator {
            numerator += term.numerator;
            continue;
        }
        let (multiple, rest) = (&term.denominator).div_rem(&denominator);
        if rest.is_zero() {
            (numerator, denominator) = (numerator * multiple + term.numerator, term.denominator);
            continue;
        }
        // The old denominator usually has only a small part that the new one lacks, so these steps are quick.
        let shared = (&rest).gcd(&denominator);
        let lacking = exact_quotient(&denominator, &shared);
        let widen = multiple * &lacking + exact_quotient(&rest, &shared);
        numerator = numerator * widen + term.numerator * &lacking;
        denominator = term.denominator * lacking;
    }
    let (numerator, denominator) = primes.cancel(numerator, denominator);
    Fraction::in_lowest_terms(numerator, denominator, primes)
}
