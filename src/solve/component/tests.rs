//! The bound must not trust the method, so here it is given values that are known to be wrong.

use super::bound::Bound;
use super::{ComponentEquations, Owner};
use crate::solve::graph::EXIT;
use crate::solve::tests::{graph, meter};

/// A choice between ending for `prize` and a gamble, which gains 1 and leaves once in `one_in`.
/// With `may_wait`, the choice can also come straight back.
fn gamble(prize: f64, one_in: f64, owner: Owner, may_wait: bool) -> ComponentEquations<f64> {
    let waits = usize::from(may_wait);
    ComponentEquations {
        graph: graph([[EXIT, 1, 0][..2 + waits].to_vec(), vec![0, EXIT]]),
        owners: vec![owner, Owner::Chance],
        chances: [&[1.0; 3][..2 + waits], &[1.0 - 1.0 / one_in, 1.0 / one_in]].concat(),
        gains: [&[prize, 0.0, 0.0][..2 + waits], &[1.0, 0.0]].concat(),
        gain_error: 0.0,
        chance_error: 0.0,
        factors: None,
    }
}

/// Gambling for ever is worth `one_in`. Each lap closes only that share of a gap, so the residual hides most of it.
#[test]
fn values_that_seem_settled_are_bounded_by_their_real_error() {
    for (one_in, may_wait) in [
        (4.0, false),
        (64.0, false),
        (64.0, true),
        (4096.0, false),
        (4096.0, true),
    ] {
        for (owner, prize, off) in [
            (Owner::Maximiser, -3.0, 0.001),
            (Owner::Maximiser, -3.0, -0.001),
            (Owner::Minimiser, 9e3, 0.001),
        ] {
            let (mut equations, values) =
                (gamble(prize, one_in, owner, may_wait), [one_in + off; 2]);
            let Bound {
                is_proven: _,
                error: full,
                may_stall,
            } = equations
                .full_bound(&values, &vec![Some(1), None], &mut meter())
                .unwrap();
            let quick = equations.quick_bound(&values, &mut meter()).unwrap();
            assert_eq!(
                (may_stall, quick.is_some()),
                (may_wait, one_in < 100.0 && !may_wait)
            );
            for bound in quick.into_iter().chain([full]) {
                // A lap is two steps, and only one of them has the residual.
                assert!(
                    (0.002..0.0042).contains(&bound),
                    "{one_in} {may_wait} {off}: {bound}"
                );
            }
        }
    }
}

/// Ending at once seems best by a little, but the gamble is better by a lot, a little at a time.
#[test]
fn an_option_that_is_nearly_best_counts_toward_the_bound() {
    for (one_in, prize, seems) in [
        (1024.0, 1000.0, 999.9),
        (1048576.0, 1e6, 999_990.0),
        (1048576.0, 1e6, 999_000.0),
    ] {
        let (mut equations, values) = (
            gamble(prize, one_in, Owner::Maximiser, false),
            [prize, seems],
        );
        let Bound { error: full, .. } = equations
            .full_bound(&values, &vec![Some(0), None], &mut meter())
            .unwrap();
        let quick = equations.quick_bound(&values, &mut meter()).unwrap();
        assert!(
            quick
                .into_iter()
                .chain([full])
                .all(|bound| bound >= one_in - seems),
            "{full} {quick:?}"
        );
    }
}

#[test]
fn an_option_that_is_far_from_best_does_not() {
    let (mut equations, values) = (
        gamble(2e6, 1048576.0, Owner::Maximiser, false),
        [2e6, 2e6 - 2e6 / 1048576.0 + 1.0],
    );
    assert!(
        equations
            .full_bound(&values, &vec![Some(0), None], &mut meter())
            .unwrap()
            .error
            < 1e-7
    );
    assert!(
        equations
            .quick_bound(&values, &mut meter())
            .unwrap()
            .unwrap()
            < 1e-7
    );
}

/// The values are as settled as floats can be, but a gamble this long multiplies what rounding hides.
#[test]
fn values_with_no_residual_still_have_a_bound() {
    let (mut equations, values) = (
        gamble(0.0, 1048576.0, Owner::Maximiser, false),
        [1048576.0; 2],
    );
    let Bound { error: bound, .. } = equations
        .full_bound(&values, &vec![Some(1), None], &mut meter())
        .unwrap();
    assert!((1e-3..1e-2).contains(&bound), "{bound}");
}

/// The chances are too uncertain to tell that the gamble ever ends.
#[test]
fn no_bound_is_claimed_where_none_can_be_shown() {
    let mut equations = ComponentEquations {
        chance_error: 0.01,
        ..gamble(0.0, 64.0, Owner::Maximiser, false)
    };
    assert_eq!(
        equations
            .full_bound(&[64.0; 2], &vec![Some(1), None], &mut meter())
            .unwrap()
            .error,
        f64::INFINITY
    );
}
