//! The solver's own fractions, against a library's.

use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use super::{Luck, float, fraction};
use crate::prob::{Field, Fraction, Scalar, Semiring};

/// One number, worked out both ways.
type Both = (Fraction, RBig);

/// A product of many fractions. With few `sides` its primes are few, and with many they outgrow a word.
fn long_product(luck: &mut Luck, sides: i64) -> Both {
    let mut both = (Fraction::whole(1), RBig::ONE);
    for _ in 0..luck.below(150) {
        let sign = [1, -1][luck.below(2)];
        let factor = fraction(sign * luck.from(1, 3), luck.from(1, sides));
        both = (both.0.times(&Fraction::from(&factor)), both.1 * factor);
    }
    both
}

fn any_operation(luck: &mut Luck, numbers: &[Both]) -> Both {
    let [(a, x), (b, y), (c, z), (d, w)] = [(); 4].map(|()| &numbers[luck.below(numbers.len())]);
    assert_eq!(a.partial_cmp(b), x.partial_cmp(y));
    assert_eq!(a == b, x == y);
    let minus_b = b.clone().negated_if(true);
    match luck.below(8) {
        0 => (a.plus(b), x + y),
        1 => (a.minus(b), x - y),
        2 => (a.times(b), x * y),
        3 if !y.is_zero() => (a.over(b), x / y),
        4 => (
            Fraction::sum([a, b, c, d].into_iter()).unwrap(),
            x + y + z + w,
        ),
        // In these two, all of one long denominator must cancel.
        5 => (a.plus(b).minus(b), x.clone()),
        6 => (
            Fraction::sum([b, a, &minus_b].into_iter()).unwrap(),
            x.clone(),
        ),
        _ => (
            Fraction::dot(a.clone(), [(b, c), (c, d), (a, d)].into_iter()),
            x + y * z + z * w + x * w,
        ),
    }
}

#[test]
fn every_result_is_right_and_in_lowest_terms() {
    for mut luck in Luck::cases(60) {
        let sides = [6, 12, 100][luck.below(3)];
        let mut numbers = vec![(Fraction::zero(), RBig::ZERO)];
        numbers.extend([(); 5].map(|()| long_product(&mut luck, sides)));
        for _ in 0..40 {
            let (ours, theirs) = any_operation(&mut luck, &numbers);
            // This compares the two numerators and the two denominators.
            assert_eq!(ours, Fraction::from(&theirs));
            assert_eq!(ours.nearest_float(), float(&theirs));
            if theirs.denominator().bit_len() < 2000 {
                numbers.push((ours, theirs));
            }
        }
    }
}
