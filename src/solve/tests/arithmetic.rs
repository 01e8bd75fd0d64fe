//! Numbers and spreads.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::RBig;
use twofloat::TwoFloat;

use super::{Luck, covers, exactly, float, fraction};
use crate::prob::{Bounded, Chance, Number, Pmf, ROUNDING, Scalar, Semiring, Weight, common_unit};

#[test]
fn chances_add_and_keep_their_digits_at_any_size() {
    let chance = |ways: u32, all: u32| Chance {
        ways: ways.into(),
        all: all.into(),
    };
    for (mut sum, more, expected) in [
        (chance(1, 6), chance(2, 6), chance(3, 6)),
        (chance(5, 6), chance(1, 10), chance(28, 30)),
    ] {
        sum.add(&more);
        assert_eq!(sum, expected);
    }
    for (fives, sixes) in [(0, 1), (2, 30), (40, 41), (900, 1000), (10, 400), (1, 394)] {
        let chance = Chance {
            ways: UBig::from(5u8).pow(fives),
            all: UBig::from(6u8).pow(sixes),
        };
        assert!(
            (chance.float() / float(&chance.fraction()) - 1.0).abs() <= 2.0 * ROUNDING,
            "{fives} {sixes}"
        );
    }
    assert_eq!(
        Chance {
            ways: UBig::ONE << 799,
            all: UBig::ONE << 1599
        }
        .bytes(),
        300
    );
    assert_eq!(
        [&[][..], &[0], &[0, 12, 18, 0]].map(|amounts| common_unit(amounts.iter().copied())),
        [1, 1, 6]
    );
}

/// A result's bound must reach the corners of its inputs' bounds, and hardly further.
#[test]
fn a_bound_survives_sums_and_products() {
    type Pair = (fn(&Number, &Number) -> Number, fn(&RBig, &RBig) -> RBig);
    let operations: [Pair; 3] = [
        (Number::plus, |a, b| a + b),
        (Number::minus, |a, b| a - b),
        (Number::times, |a, b| a * b),
    ];
    for mut luck in Luck::cases(200) {
        let mut number = || {
            let middle = fraction(luck.from(-99, 99), 7);
            match [0.0, 0.0, 0.001, 3.0][luck.below(4)] {
                _ if luck.below(4) == 0 => {
                    (Number::Exact(middle.clone()), [middle.clone(), middle])
                }
                error => {
                    let value = float(&middle);
                    (
                        Number::Near { value, error },
                        [-error, error].map(|off| exactly(value) + exactly(off)),
                    )
                }
            }
        };
        let ((a, a_ends), (b, b_ends)) = (number(), number());
        for (bounded, plain) in operations {
            let result = bounded(&a, &b);
            let corners = a_ends
                .iter()
                .flat_map(|a| b_ends.iter().map(move |b| plain(a, b)));
            let worst = corners
                .map(|truth| covers(&result, &truth))
                .fold(0.0, f64::max);
            assert!(
                result.error() <= worst + 1e-12,
                "{a:?} and {b:?} gave {result:?}"
            );
        }
    }
}

#[test]
fn a_number_knows_how_exact_it_is() {
    let third = Number::Exact(fraction(1, 3));
    assert_eq!(
        (third.widened(0.0), third.halved()),
        (third.clone(), Number::Exact(fraction(1, 6)))
    );
    assert!(Number::ZERO.is_zero() && !third.is_zero() && Number::ZERO.error_as_float() == 0.0);
    assert_eq!(
        Number::Near {
            value: 1.0,
            error: 0.5
        }
        .widened(0.25)
        .error(),
        0.75
    );
    let tiny = RBig::ONE / RBig::from(UBig::ONE << 2000);
    assert!(Number::Exact(tiny).error_as_float() > 0.0);
    let sharp = [1e-7, 1e-6].map(|error| {
        Number::Near {
            value: -1000.0,
            error,
        }
        .meets_the_tolerance()
    });
    assert_eq!(sharp, [true, false]);
}

/// Each kind of number rounds no more than it admits to.
#[test]
fn floats_and_pairs_round_within_their_unit() {
    fn check<N: Scalar>(truth: fn(&N) -> RBig, unit: f64) {
        assert!(N::ROUNDING > unit && N::ROUNDING <= 16.0 * unit);
        for mut luck in Luck::cases(100) {
            let [a, b] = [7, 13].map(|below| {
                let wanted = fraction(luck.from(1, 1 << 40), below);
                let Bounded { value: near, error } =
                    N::from_number(&Number::Exact(wanted.clone())).unwrap();
                assert!(
                    float(&(truth(&near) - &wanted)).abs() <= error
                        && error <= 2.0 * N::ROUNDING * near.size()
                );
                assert!(covers(&near.to_number(error), &wanted) <= ROUNDING * near.size());
                near
            });
            let (x, y) = (truth(&a), truth(&b));
            for (result, wanted) in [
                (a.plus(&b), &x + &y),
                (a.minus(&b), &x - &y),
                (a.times(&b), &x * &y),
                (a.over(&b), &x / &y),
            ] {
                assert!(float(&(truth(&result) / wanted - RBig::ONE)).abs() <= N::ROUNDING);
            }
        }
    }
    check::<f64>(|&value| exactly(value), 0.5f64.powi(53));
    check::<TwoFloat>(
        |pair| exactly(pair.hi()) + exactly(pair.lo()),
        0.5f64.powi(106),
    );
}

#[test]
fn a_pair_holds_the_product_of_two_floats_exactly() {
    for mut luck in Luck::cases(2000) {
        let [a, b] = [(); 2].map(|()| {
            let digits = luck.from(1 << 25, 1 << 26) << 27 | luck.from(0, (1 << 27) - 1);
            let sign = [1.0, -1.0][luck.below(2)];
            sign * digits as f64 * 2f64.powi(luck.from(-400, 400) as i32)
        });
        let product = TwoFloat::from(a).times(&b.into());
        assert_eq!(
            exactly(product.hi()) + exactly(product.lo()),
            exactly(a) * exactly(b)
        );
    }
}

#[test]
fn a_spread_does_what_a_map_would() {
    for mut luck in Luck::cases(150) {
        let width = [5, 60, 400][luck.below(3)];
        // Whole-number weights keep every sum exact.
        let mut points = || {
            (0..1 + luck.below(9))
                .map(|_| (luck.from(-width, width), luck.from(1, 4) as f64))
                .collect()
        };
        let (a, b): (Vec<_>, Vec<_>) = (points(), points());
        let (mut pmf, mut map) = (Pmf::default(), BTreeMap::<i64, f64>::new());
        pmf.add_sum(
            &a.iter().copied().collect(),
            &b.iter().copied().collect(),
            |_| Ok::<_, ()>(()),
        )
        .unwrap();
        let (by, truncation, most) = (
            luck.from(-30, 30),
            luck.from(-width, width),
            luck.from(0, 9) as f64,
        );
        pmf.mirror();
        pmf.shift(by);
        for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
            *map.entry(by - a.0 - b.0).or_default() += a.1 * b.1;
        }
        assert!(
            map.keys()
                .map(|value| value.unsigned_abs())
                .max()
                .unwrap()
                .abs_diff(pmf.reach())
                <= 1
        );
        assert!((map.len() as u64..=30 * map.len() as u64).contains(&pmf.len()));
        let within: Vec<(i64, f64)> = map
            .range(truncation..truncation + 50)
            .map(|(&value, &chance)| (value, chance))
            .collect();
        assert_eq!(
            pmf.within(truncation..truncation + 50)
                .iter()
                .collect::<Vec<_>>(),
            within
        );
        for value in [truncation, map.keys().max().unwrap() + 1] {
            pmf.add_at(value, 2.0);
            *map.entry(value).or_default() += 2.0;
        }
        let mut cells: Vec<(i64, f64)> = map.into_iter().collect();
        for trimmed in [pmf.trim_high(most), pmf.trim_low(most)] {
            let mut dropped = 0.0;
            while let Some(cell) = cells.pop_if(|cell| dropped + cell.1 <= most) {
                dropped += cell.1;
            }
            assert_eq!(trimmed, dropped);
            cells.reverse();
        }
        assert_eq!(pmf.iter().collect::<Vec<_>>(), cells);
        assert_eq!(pmf.total(), cells.iter().map(|cell| cell.1).sum::<f64>());
    }
}
