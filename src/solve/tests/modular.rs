//! Exact figures from residues, against Gauss's method and the gambler's ruin.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::route::Route;
use super::{Luck, fraction, meter};
use crate::prob::Number;
use crate::solve::graph::EXIT;
use crate::solve::modular::ExactProcess;
use crate::solve::process::{RewardProcess, WantedFigures};
use crate::support::error::ErrorKind;
use crate::support::limits::Budget;
use crate::support::watch::{Meter, Watch};

/// The largest prime below 2²⁷, which is the first that the solver uses.
const FIRST_PRIME: i64 = (1 << 27) - 39;

fn by_residues(route: &Route) -> Vec<Number> {
    let process = route.process();
    let reached: Vec<usize> = (0..3).filter(|&exit| process.reaches(exit)).collect();
    let wanted = WantedFigures {
        exits: &reached,
        moments: true,
    };
    let exact = ExactProcess::new(&process, wanted).unwrap();
    let mut figures = exact.figures(&mut meter()).unwrap();
    for unreached in (0..3).filter(|exit| !reached.contains(exit)) {
        figures.insert(unreached, Number::ZERO);
    }
    figures
}

/// Mostly forward edges, so that it has cycles of all sizes among nodes that are in none.
fn mixed_route(luck: &mut Luck, most_ways: i64, most_amount: i64) -> Route {
    let nodes = 1 + luck.below(10);
    let edges_of = |node: usize| {
        let place = |to: usize| {
            if to < nodes {
                to as u32
            } else {
                EXIT + to as u32 % 3
            }
        };
        let mut targets = vec![place(node + 1), place(node + 1 + luck.below(4))];
        if luck.below(3) == 0 {
            targets.push(luck.below(node + 1) as u32);
        }
        let edge = |to| {
            (
                to,
                luck.from(1, most_ways),
                luck.from(-most_amount, most_amount),
            )
        };
        targets.into_iter().map(edge).collect()
    };
    Route((0..nodes).map(edges_of).collect())
}

#[test]
fn residues_give_the_fractions_that_gauss_does() {
    for (most_ways, most_amount) in [(1, 1), (5, 9), (2, 1 << 60), (1 << 20, 1_000)] {
        for mut luck in Luck::cases(30) {
            let route = mixed_route(&mut luck, most_ways, most_amount);
            assert_eq!(by_residues(&route), route.by_equations().map(Number::Exact));
        }
    }
}

#[test]
fn a_prime_that_divides_a_chance_or_a_pivot_is_passed_over() {
    for [stays, leaves] in [[1, FIRST_PRIME - 1], [1, FIRST_PRIME], [FIRST_PRIME, 1]] {
        let route = Route(vec![
            vec![(1, 1, 2), (EXIT, 2, -1)],
            vec![(1, stays, 3), (EXIT + 1, leaves, 5)],
        ]);
        assert_eq!(by_residues(&route), route.by_equations().map(Number::Exact));
    }
}

/// A gambler who wins 244 times in 495, as at craps, plays until `reach` up or `reach` down. Each game adds one.
fn ruin(reach: i64) -> Route {
    let node_at = |total: i64| match total {
        _ if total == reach => EXIT,
        _ if total == -reach => EXIT + 1,
        _ => total.rem_euclid(2 * reach - 1) as u32,
    };
    let edges_at = |total: i64| vec![(node_at(total + 1), 244, 1), (node_at(total - 1), 251, 1)];
    Route((0..reach).chain(1 - reach..0).map(edges_at).collect())
}

/// With odds of r against each game, they end up with a chance of 1 / (1 + rⁿ). Wald's identity gives the mean length.
#[test]
fn a_ruin_too_long_for_fractions_is_still_exact() {
    let reach = 200;
    let budget = Budget {
        fractions: 60_000_000,
        ..Budget::GLANCE
    };
    let found = ruin(reach)
        .process()
        .moments(&budget, &Watch::new())
        .unwrap();
    let [up, down] = [244u32, 251].map(|ways| UBig::from(ways).pow(reach as usize));
    let wins = RBig::from(up.clone()) / RBig::from(up + down);
    let final_total = RBig::from(reach) * (RBig::from(2) * &wins - RBig::ONE);
    assert_eq!(found.mean, Number::Exact(final_total / fraction(-7, 495)));
    assert_eq!(found.exits[0], Number::Exact(wins));
    assert!(found.variance.exact().is_some());
}

#[test]
fn too_many_primes_are_foreseen_from_the_first_batch() {
    let process = ruin(300).process();
    let wanted = WantedFigures {
        exits: &[0],
        moments: true,
    };
    let exact = ExactProcess::new(&process, wanted).unwrap();
    let mut enough = meter();
    exact.figures(&mut enough).unwrap();
    assert!((enough.spent() / 2..=enough.spent()).contains(&exact.least_work()));

    let mut short = Meter::new("Solving", enough.spent() / 2, &Watch::new());
    let refusal = exact.figures(&mut short).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::TooLarge);
    // Fuel as it went, it would have stopped just past the budget.
    assert!(short.spent() > enough.spent() * 3 / 4);
}

/// A fair walk along a line, but for short unfair stretches at its ends, where elimination begins.
#[test]
fn a_trend_in_the_length_of_fractions_is_trusted_only_in_a_uniform_process() {
    let (nodes, unfair) = (2_000, 120);
    let edges_at = |node: u32| {
        let onward = if node + 1 < nodes { node + 1 } else { EXIT };
        let back = node.checked_sub(1).unwrap_or(EXIT + 1);
        let is_unfair = node < unfair || node >= nodes - unfair;
        vec![
            (onward, if is_unfair { 1_001 } else { 1_000 }, 0),
            (back, 1_000, 0),
        ]
    };
    let process = Route((0..nodes).map(edges_at).collect()).process();
    let budget = Budget {
        fractions: 200_000_000,
        ..Budget::GLANCE
    };
    // The gambler's ruin with odds that vary: one over the sum of the running products of the odds against.
    let odds_against = |node: u32| fraction(1_000, edges_at(node)[0].1);
    let (mut product, mut sum) = (RBig::ONE, RBig::ONE);
    for node in 0..nodes {
        product *= odds_against(node);
        sum += &product;
    }
    let found = process.exit_chances(&budget, &Watch::new()).unwrap();
    assert_eq!(found[0], Number::Exact(RBig::ONE / sum));

    // Had it gone on as it began, they could not have been afforded.
    let misjudged = RewardProcess {
        is_uniform: true,
        ..process
    };
    assert!(
        misjudged.exit_chances(&budget, &Watch::new()).unwrap()[0]
            .exact()
            .is_none()
    );
}
