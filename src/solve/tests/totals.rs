//! The moments and the distribution of a process's total.

use super::route::Route;
use super::{Luck, covers, exactly, float, fraction};
use crate::prob::Number;
use crate::solve::distribution::{Distribution, distribution};
use crate::solve::graph::{EXIT, Edge, Graph};
use crate::solve::process::{Moments, RewardProcess};
use crate::support::error::ErrorKind;
use crate::support::limits::Budget;
use crate::support::watch::Watch;

fn figures(process: &RewardProcess, fractions: u64) -> Vec<Number> {
    let Moments {
        exits,
        mean,
        variance,
    } = process
        .moments(
            &Budget {
                fractions,
                ..Budget::GLANCE
            },
            &Watch::new(),
        )
        .unwrap();
    exits.into_iter().chain([mean, variance]).collect()
}

fn open_ends(found: &Distribution) -> [bool; 2] {
    [found.open_below, found.open_above]
}

/// One exit, after so many steps that each add `amount`, with a chance of 1 in `one_in` of stopping at each.
fn geometric(one_in: i64, amount: i64) -> Route {
    Route(vec![vec![(0, one_in - 1, amount), (EXIT, 1, 0)]])
}

#[test]
fn moments_are_exact_or_within_their_bounds() {
    for mut luck in Luck::cases(60) {
        let mut route = Route::random(&mut luck, &[-3, 0, 1, 2, 7]);
        let (process, truth) = (route.process(), route.by_equations());
        assert_eq!(figures(&process, 1 << 30), truth.clone().map(Number::Exact));
        assert_eq!(
            process
                .exit_chances(&Budget::GLANCE, &Watch::new())
                .unwrap(),
            figures(&process, 1 << 30)[..3]
        );
        // Fractions may run out part of the way through.
        for fractions in [0, 4_000, 10_000, 20_000] {
            for (figure, truth) in figures(&process, fractions).iter().zip(&truth) {
                covers(figure, truth);
                assert!(
                    figure.error() <= 1e-11 * figure.value().abs().max(1.0),
                    "{figure:?}"
                );
            }
        }
        route
            .0
            .iter_mut()
            .flatten()
            .for_each(|edge| edge.2 += i64::from(edge.0 == EXIT + 1));
        assert_eq!(
            figures(&process.with_one_more_at(1), 1 << 30),
            route.by_equations().map(Number::Exact)[3..]
        );
    }
}

#[test]
fn an_error_in_any_input_is_carried_into_the_moments() {
    let route = Route(vec![
        vec![(0, 5, 3), (1, 2, 4), (EXIT, 1, 9)],
        vec![(1, 3, 7), (EXIT + 1, 1, 2)],
    ]);
    for wrong in 0..3 {
        let process = route.process_with(|part, exact| match float(&exact) {
            value if part == wrong => Number::Near {
                value: value * (1.0 + 1e-7),
                error: value * 1.001e-7,
            },
            _ => Number::Exact(exact),
        });
        for (figure, truth) in figures(&process, 1 << 30).iter().zip(&route.by_equations()) {
            covers(figure, truth);
            assert!(
                figure.error() <= 1e-5 * figure.value(),
                "{wrong}: {figure:?}"
            );
        }
    }
}

/// A variance of 2/9 is lost in plain floats beside a mean of 10⁹.
#[test]
fn wider_floats_are_used_when_the_bound_is_loose() {
    let route = Route(vec![vec![
        (EXIT, 1, 1_000_000_000),
        (EXIT, 2, 1_000_000_001),
    ]]);
    let variance = &figures(&route.process(), 0)[4];
    covers(variance, &fraction(2, 9));
    assert!(variance.error() < 1e-10);
}

#[test]
fn the_distribution_accounts_for_every_chance() {
    let amounts: [&[i64]; 6] = [
        &[0, 1, 3],
        &[-2, -1, 0],
        &[-1, 0, 0, 2],
        &[-60, 30, 90],
        &[0, 0, 0, 0, 5],
        &[-1, 1],
    ];
    for (case, mut luck) in Luck::cases(48).enumerate() {
        let route = Route::random(&mut luck, amounts[case % 6]);
        let (expected, most_lost) = (route.by_steps(), [1e-3, 1e-9][case / 6 % 2]);
        let found = route.pmf(most_lost);
        let mut missing = expected.clone();
        for (exit, pmf) in found.by_exit.iter().enumerate() {
            pmf.iter().for_each(|(value, chance)| {
                *missing.entry((exit, value * found.unit)).or_default() -= chance
            });
        }
        assert!(
            missing.values().all(|&chance| chance > -1e-14),
            "case {case}"
        );
        assert!(
            found.lost <= most_lost && (missing.values().sum::<f64>() - found.lost).abs() < 1e-14,
            "case {case}"
        );
        assert!(
            (found.merged().total() + found.lost - 1.0).abs() <= found.rounding(1.0)
                && found.rounding(1.0) < 1e-12
        );
        let listed: Vec<i64> = found
            .merged()
            .iter()
            .map(|cell| cell.0 * found.unit)
            .collect();
        assert!(
            found.open_below || expected.keys().all(|key| key.1 >= listed[0]),
            "case {case}"
        );
        assert!(
            found.open_above || expected.keys().all(|key| key.1 <= listed[listed.len() - 1]),
            "case {case}"
        );
    }
}

#[test]
fn only_a_side_that_goes_on_is_open() {
    assert_eq!(
        [3, 0, -3].map(|amount| open_ends(&geometric(3, amount).pmf(1e-9))),
        [[false, true], [false; 2], [true, false]]
    );
    // Every way round adds nothing, although each step adds something.
    let round_trip = Route(vec![
        vec![(1, 999, 5), (EXIT, 1, 1)],
        vec![(2, 1, 2)],
        vec![(0, 999, -7), (EXIT, 1, 0)],
    ])
    .pmf(1e-9);
    assert_eq!((open_ends(&round_trip), round_trip.lost), ([false; 2], 0.0));
    assert_eq!(
        round_trip
            .merged()
            .iter()
            .map(|cell| cell.0)
            .collect::<Vec<_>>(),
        [1, 7]
    );
}

#[test]
fn each_chance_keeps_its_digits_however_small() {
    let (found, mut truth) = (geometric(3, 1).pmf(1e-60), fraction(1, 3));
    for (_, chance) in found.merged().iter() {
        assert!(
            float(&(exactly(chance) - &truth)).abs() <= found.rounding(chance)
                && found.rounding(chance) < 1e-11 * chance
        );
        truth *= fraction(2, 3);
    }
    assert!(
        (1e-68..1e-60).contains(&found.lost)
            && (found.lost / float(&truth) / 3.0 - 1.0).abs() < 1e-12
    );
}

/// Thirteen fair bits, where the top one comes with a chance of 10⁻¹⁰ and the lowest value with less.
#[test]
fn a_wide_spread_loses_only_its_far_ends() {
    let bits = (0..13).map(|bit| vec![(bit + 1, 1, 0), (bit + 1, 1, 1 << bit)]);
    let rare = vec![(14, 1, -10_000), (14, 10_000_000_000, 0), (14, 2, 10_000)];
    let route = Route(bits.chain([rare, vec![(EXIT, 1, 0)]]).collect());
    let (trimmed, whole) = (route.pmf(1e-6), route.pmf(1e-20));
    assert_eq!(
        (open_ends(&whole), whole.lost, whole.merged().iter().count()),
        ([false; 2], 0.0, 3 << 13)
    );
    assert_eq!(
        (open_ends(&trimmed), trimmed.merged().iter().count()),
        ([true; 2], 1 << 13)
    );
    assert!((trimmed.lost / 3e-10 - 1.0).abs() < 1e-6);
}

#[test]
fn a_distribution_too_wide_or_too_slow_is_refused() {
    let bits = |unit: i64, count: u32| {
        let next = |bit: u32| if bit + 1 < count { bit + 1 } else { EXIT };
        Route(
            (0..count)
                .map(|bit| vec![(next(bit), 1, 0), (next(bit), 1, unit << bit)])
                .collect(),
        )
    };
    let (few_cells, little_work) = (
        Budget {
            cells: 3_000,
            ..Budget::GLANCE
        },
        Budget {
            floats: 9_000,
            ..Budget::GLANCE
        },
    );
    let far = |amount: i64, steps: u32| {
        Route(
            (1..=steps)
                .map(|next| {
                    vec![
                        (if next < steps { next } else { EXIT }, 1, amount),
                        (EXIT, 1, 1),
                    ]
                })
                .collect(),
        )
    };
    for (route, budget) in [
        (bits(1, 12), few_cells),
        (geometric(900, 1), few_cells),
        (bits(1, 14), little_work),
        (geometric(900, 1), little_work),
        (far(i64::MAX, 1), Budget::GLANCE),
        (far(1 << 61, 9), Budget::GLANCE),
        (geometric(9, 1 << 60), Budget::GLANCE),
        (
            Route(vec![vec![(0, 9, 1 << 60), (EXIT, 1, 1)]]),
            Budget::GLANCE,
        ),
    ] {
        assert_eq!(
            distribution(&route.process(), 1e-9, &budget, &Watch::new())
                .err()
                .unwrap()
                .kind(),
            ErrorKind::TooLarge
        );
    }
    assert!(
        distribution(
            &bits(1 << 40, 11).process(),
            1e-9,
            &few_cells,
            &Watch::new()
        )
        .is_ok()
    );
}

/// Every node leads to every other, which is too dense to eliminate. As all are alike, the total is geometric.
#[test]
fn slow_a_dense_component_is_solved_by_sweeps() {
    const NODES: u32 = 860;
    let RewardProcess { rewards, .. } = Route(vec![vec![
        (0, 1, 0),
        (0, NODES.into(), 1),
        (EXIT, 998 * 860, 0),
        (0, 859, 0),
    ]])
    .process();
    let mut graph = Graph::default();
    for node in 0..NODES {
        graph
            .edges
            .extend((0..NODES).map(|to| Edge { to, label: 0 }));
        graph
            .edges
            .extend([Edge { to: node, label: 1 }, Edge { to: EXIT, label: 2 }]);
        graph.close_node();
    }
    let process = RewardProcess::new(graph, rewards, 1);
    let moments = process.moments(&Budget::FULL, &Watch::new()).unwrap();
    covers(&moments.mean, &fraction(1, 998));
    covers(&moments.variance, &fraction(999, 998 * 998));
    assert!(moments.variance.error() < 1e-12);
    let found = distribution(&process, 1e-7, &Budget::FULL, &Watch::new()).unwrap();
    assert!(found.lost <= 1e-7 && found.merged().total() + found.lost > 1.0 - 1e-12);
    for (total, chance) in found.merged().iter() {
        assert!(
            (chance - 998.0 / 999f64.powi(total as i32 + 1)).abs() <= found.lost + 1e-12,
            "{total}: {chance}"
        );
    }
}
