//! What nodes are worth under best play, and the bounds on that.

use dashu_ratio::RBig;
use twofloat::TwoFloat;

use super::puzzle::{Puzzle, Way};
use super::{Luck, covers, float, fraction, meter};
use crate::prob::{Bounded, Fraction, Scalar};
use crate::solve::graph::EXIT;
use crate::solve::values::{Solver, Values};
use crate::support::error::ErrorKind;
use crate::support::watch::{Meter, Watch};

#[test]
fn games_that_must_end_are_solved_exactly_and_within_bounds() {
    for (case, mut luck) in Luck::cases(54).enumerate() {
        let (nodes, stays) = ([2, 6, 14][case % 3], [3, 40, 20_000][case / 3 % 3]);
        let mut puzzle =
            Puzzle::that_ends(&mut luck, nodes, stays, case / 9 % 3 > 0, case / 9 % 3 > 1);
        if case >= 27 {
            puzzle = puzzle.with_any_hint(&mut luck);
        }
        let Values {
            is_proven: _,
            of: truth,
            errors,
            may_stall,
        } = puzzle.solve_exactly().unwrap();
        assert!(
            puzzle.is_solved_by(&truth) && errors.iter().all(|&error| error == 0.0) && !may_stall,
            "case {case}"
        );
        let scale = stays as f64
            * truth
                .iter()
                .map(|value| float(value).abs())
                .fold(9.0, f64::max);
        assert!(
            puzzle.bounds::<f64>(&truth, [0.0; 2]).1 < 1e-13 * scale,
            "case {case}"
        );
        assert!(
            puzzle.bounds::<TwoFloat>(&truth, [0.0; 2]).1 < 1e-28 * scale,
            "case {case}"
        );
        for blur in [[1e-12, 0.0], [0.0, 1e-7]] {
            assert!(
                puzzle.bounds::<f64>(&truth, blur).1 < 50.0 * (blur[0] + blur[1]) * scale,
                "case {case}"
            );
        }
    }
}

/// Here options can go round for ever: for nothing, at a cost, or for a gain, which must be refused.
#[test]
fn best_play_is_the_best_of_the_strategies_that_end() {
    let mut met = [0; 3];
    for mut luck in Luck::cases(260) {
        let nodes = 1 + luck.below(5);
        let node = |_| {
            let ways = luck.below(3).saturating_sub(1) as i64;
            let way = |_| match luck.below(nodes + 1) {
                0 => (EXIT, ways, luck.from(-9, 9), false),
                to => (
                    to as u32 - 1,
                    ways,
                    [0, 0, 0, 0, -2, -1, 1][luck.below(7)],
                    false,
                ),
            };
            (0..2).map(way).collect()
        };
        let mut puzzle = Puzzle::new(&(0..nodes).map(node).collect::<Vec<_>>());
        let Some(truth) = puzzle.by_trying_every_strategy() else {
            continue;
        };
        if luck.below(2) == 0 {
            puzzle = puzzle.with_any_hint(&mut luck);
        }
        if !puzzle.is_solved_by(&truth) {
            let errors = [
                puzzle.solve_exactly().err().unwrap(),
                puzzle.solve::<f64>().err().unwrap(),
            ];
            assert!(
                errors
                    .iter()
                    .all(|error| error.to_string().contains("without bound"))
            );
            met[0] += 1;
            continue;
        }
        let exact = puzzle.solve_exactly().unwrap();
        assert_eq!(
            (&exact.of, exact.may_stall),
            (&truth, puzzle.solve::<f64>().unwrap().may_stall)
        );
        assert!(puzzle.bounds::<f64>(&truth, [0.0; 2]).1 < 1e-10);
        assert!(puzzle.bounds::<f64>(&truth, [0.0, 1e-13]).1 < 1e-9);
        met[1 + usize::from(exact.may_stall)] += 1;
    }
    assert!(met.iter().all(|&count| count > 20), "{met:?}");
}

/// Where every error pulls the same way, a bound has little to spare, so one that is too small shows.
#[test]
fn a_bound_is_nearly_reached_when_the_inputs_are_as_wrong_as_they_may_be() {
    for (nodes, stays, choices) in [
        (1, 50, false),
        (4, 50, true),
        (12, 2, false),
        (12, 2, true),
        (12, 9_000, true),
    ] {
        // Three rings in a row, and a step into the first.
        let ring = |ring: u32| {
            (0..nodes).map(
                move |at| match (ring * nodes + (at + 1) % nodes, (ring + 1) * nodes) {
                    (next, _) if choices && at % 2 == 0 => {
                        vec![(next, 0, 4, false), (next, 0, 5, false)]
                    }
                    (next, beyond) => vec![(next, stays, 5, false), (beyond, 1, 5, false)],
                },
            )
        };
        let ends = [
            vec![(EXIT, 1, 700, false), (EXIT, 2, 800, false)],
            vec![(0, 1, 5, false), (0, 2, 6, false)],
        ];
        let puzzle = Puzzle::new(&(0..3).flat_map(ring).chain(ends).collect::<Vec<_>>());
        let truth = puzzle.solve_exactly().unwrap().of;
        assert!(puzzle.is_solved_by(&truth));
        // Elimination makes each node's chances add up again, which the bound does not count on.
        for (blur, slack) in [([1e-11, 0.0], 20.0 * stays as f64), ([0.0, 1e-9], 3.0)] {
            let (off, bound) = puzzle.bounds::<f64>(&truth, blur);
            assert!(
                bound < slack * off,
                "{nodes} {stays} {blur:?}: {bound:e} for {off:e}"
            );
        }
    }
}

#[test]
fn two_players_stand_off_only_if_each_would_lose_by_ending_it() {
    // Each may wait, which hands over, or end the game for these points.
    let waiting = |first: i64, second: i64| {
        Puzzle::new(&[
            vec![(1, 0, 0, true), (EXIT, 0, first, false)],
            vec![(0, 0, 0, true), (EXIT, 0, second, false)],
        ])
    };
    for (first, second, expected) in [
        (3, -5, [3, -3]),
        (-5, 3, [-3, 3]),
        (0, 0, [0, 0]),
        (2, 1, [2, 1]),
        (3, -3, [3, -3]),
    ] {
        assert_eq!(
            waiting(first, second).solve_exactly().unwrap().of,
            expected.map(RBig::from)
        );
        assert!(
            waiting(first, second)
                .bounds::<f64>(&expected.map(RBig::from), [0.0; 2])
                .1
                < 1e-12
        );
    }
    for (first, second) in [(-1, -1), (-2, -7)] {
        for error in [
            waiting(first, second).solve_exactly().err(),
            waiting(first, second).solve::<f64>().err(),
        ] {
            assert!(
                error
                    .unwrap()
                    .to_string()
                    .contains("both players do best to stall")
            );
        }
    }
}

#[test]
fn solving_stops_at_its_budget() {
    let mut luck = Luck::cases(1).next().unwrap();
    let line: Vec<Vec<Way>> = (1..=60)
        .map(|next| vec![(if next < 60 { next } else { EXIT }, 1, 1, false)])
        .collect();
    for puzzle in [
        Puzzle::new(&line),
        Puzzle::that_ends(&mut luck, 14, 3, true, true),
    ] {
        let meter = |work: u64| {
            Meter::new(
                "Solving",
                work * puzzle.graph.edges.len() as u64,
                &Watch::new(),
            )
        };
        let refusals = [
            puzzle.solve_within::<f64>([0.0; 2], &mut meter(4)).err(),
            puzzle
                .solve_within::<Fraction>([0.0; 2], &mut meter(100))
                .err(),
        ];
        assert!(
            refusals
                .into_iter()
                .all(|refusal| refusal.unwrap().kind() == ErrorKind::TooLarge)
        );
    }
}

/// Every input is an exact float, so all the error is the solver's own, and large terms cancel to hide it.
#[test]
fn rounding_is_counted_where_large_terms_cancel() {
    const LARGE: i64 = 1 << 60;
    let as_given = |fraction: &RBig| Bounded {
        value: float(fraction),
        error: 0.0,
    };
    let ends = |points: i64| vec![(EXIT, 1, points, false)];
    for first in [
        vec![
            (EXIT, 1, LARGE, false),
            (EXIT, 2, 1, false),
            (EXIT, 1, -LARGE, false),
        ],
        vec![(1, 1, 0, false), (2, 2, 0, false), (3, 1, 0, false)],
        vec![
            (1, 1, 0, false),
            (2, 1, 0, false),
            (3, 1, 0, false),
            (0, 1, 0, false),
        ],
    ] {
        let puzzle = Puzzle::new(&[first, ends(LARGE), ends(1), ends(-LARGE)]);
        let components = puzzle.graph.components();
        let mut solver = Solver::new(
            &puzzle.graph,
            &components,
            puzzle.chances.iter().map(as_given).collect(),
        );
        let found = solver
            .solve(
                &|edge| as_given(&puzzle.gains[edge.label as usize]),
                &mut meter(),
            )
            .unwrap();
        let off = covers(
            &found.of[0].to_number(found.errors[0]),
            &puzzle.solve_exactly().unwrap().of[0],
        );
        assert!(
            off > 0.3 && found.errors[0] < 1e4,
            "{off} {}",
            found.errors[0]
        );
    }
}

/// Every chance leads to every choice, between going on and stopping for 1. Going on is worth 3 + 1/4 of itself.
#[test]
fn slow_a_component_too_dense_to_eliminate_is_solved_in_floats() {
    const PLACES: u32 = 860;
    let chance = (0..PLACES).map(|to| (2 * to, 1, 3, false)).chain([(
        EXIT,
        3 * i64::from(PLACES),
        3,
        false,
    )]);
    let place = |at: u32| {
        [
            vec![(EXIT, 0, 1, false), (2 * at + 1, 0, 0, false)],
            chance.clone().collect(),
        ]
    };
    let mut puzzle = Puzzle::new(&(0..PLACES).flat_map(place).collect::<Vec<_>>());
    let going_on =
        |node: usize| puzzle.chooses[node].then_some(puzzle.graph.span(node).start as u32 + 1);
    puzzle.hint = Some((0..puzzle.graph.len()).map(going_on).collect());
    let found = puzzle.solve::<f64>().unwrap();
    covers(&found.of[0].to_number(found.errors[0]), &fraction(4, 1));
    assert!(found.errors[0] < 1e-9);
    assert_eq!(
        puzzle.solve_exactly().err().unwrap().kind(),
        ErrorKind::TooLarge
    );
}
