//! Two players who may stall, against trying every strategy and every way to stray from it.

use dashu_ratio::RBig;

use super::puzzle::{Puzzle, Way};
use super::{Luck, by_gauss};
use crate::solve::graph::EXIT;

/// The edges that each node takes, for every way to pick one at each choice.
fn strategies(puzzle: &Puzzle) -> Vec<Vec<Vec<usize>>> {
    (0..puzzle.graph.len()).fold(vec![Vec::new()], |so_far, node| {
        let edges: Vec<usize> = puzzle.graph.span(node).collect();
        let ways: Vec<&[usize]> = edges
            .chunks(if puzzle.chooses[node] { 1 } else { edges.len() })
            .collect();
        so_far
            .iter()
            .flat_map(|start| {
                ways.iter()
                    .map(move |way| [start, &[way.to_vec()][..]].concat())
            })
            .collect()
    })
}

/// The values when both players follow a strategy, if the game then ends.
fn values(puzzle: &Puzzle, strategy: &[Vec<usize>]) -> Option<Vec<RBig>> {
    let links = |chance: &dyn Fn(usize) -> RBig| -> Vec<Vec<_>> {
        let link = |&at: &usize| Some((puzzle.graph.edges[at].node()?, chance(at)));
        strategy
            .iter()
            .map(|edges| edges.iter().filter_map(link).collect())
            .collect()
    };
    let gain = |edges: &Vec<usize>| {
        edges
            .iter()
            .fold(RBig::ZERO, |sum, &at| sum + &puzzle.gains[at])
    };
    let gains: Vec<RBig> = strategy.iter().map(gain).collect();
    by_gauss(&links(&|at| puzzle.chances[at].clone()), &gains)?;
    by_gauss(&links(&|at| puzzle.signed_chance(at)), &gains)
}

/// Whether a player who is behind can, by `straying`, keep the game going for ever with both players choosing.
fn gains_by_stalling(
    puzzle: &Puzzle,
    strategy: &[Vec<usize>],
    straying: &[Vec<usize>],
    values: &[RBig],
) -> bool {
    let reach = |from: (usize, bool)| {
        let (mut reached, mut done) = (vec![from], 0);
        while let Some(&(node, strays)) = reached.get(done) {
            for &at in if strays {
                &straying[node]
            } else {
                &strategy[node]
            } {
                let next = (puzzle.graph.edges[at].node()?, strays != puzzle.passes[at]);
                if !reached.contains(&next) {
                    reached.push(next);
                }
            }
            done += 1;
        }
        Some(reached)
    };
    (0..values.len())
        .filter(|&node| puzzle.chooses[node] && values[node] > RBig::ZERO)
        .any(|ahead| {
            let comes_back = |&place: &(usize, bool)| {
                reach(place).is_some_and(|reached| reached.contains(&(ahead, false)))
            };
            reach((ahead, false)).is_some_and(|reached| reached.iter().all(comes_back))
        })
}

#[test]
fn a_game_is_answered_exactly_when_it_has_an_equilibrium_that_ends() {
    let (mut answered, mut refused) = (0, 0);
    for (case, mut luck) in Luck::cases(1_500).enumerate() {
        let nodes = 2 + luck.below(4);
        let node = |_| {
            let ways = i64::from(luck.below(4) == 0);
            let way = |_| match luck.below(3) {
                0 => (EXIT, ways, luck.from(-4, 3), false),
                _ => (luck.below(nodes) as u32, ways, 0, luck.below(3) > 0),
            };
            (0..2).map(way).collect::<Vec<Way>>()
        };
        let puzzle = Puzzle::new(&(0..nodes).map(node).collect::<Vec<_>>());
        let all = strategies(&puzzle);
        let ending: Vec<_> = all
            .iter()
            .filter_map(|strategy| Some((strategy, values(&puzzle, strategy)?)))
            .collect();
        if ending.is_empty() {
            continue;
        }
        let equilibrium = ending.iter().find(|(strategy, values)| {
            puzzle.is_solved_by(values)
                && !all
                    .iter()
                    .any(|straying| gains_by_stalling(&puzzle, strategy, straying, values))
        });
        let found = puzzle.solve_exactly().ok().map(|values| values.of);
        assert_eq!(
            found.as_ref(),
            equilibrium.map(|(_, values)| values),
            "case {case}"
        );
        match found {
            Some(truth) => {
                assert!(
                    puzzle.bounds::<f64>(&truth, [0.0; 2]).1 < 1e-10,
                    "case {case}"
                );
                answered += 1;
            }
            None => {
                assert!(puzzle.solve::<f64>().is_err(), "case {case}");
                refused += 1;
            }
        }
    }
    assert!(answered > 300 && refused > 100, "{answered}, {refused}");
}
