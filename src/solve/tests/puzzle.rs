//! A small game written out by hand, and its answers by plain methods.

use dashu_ratio::RBig;

use super::{Luck, by_gauss, covers, exactly, float, fraction, graph, meter};
use crate::prob::{Bounded, Fraction, Number, Scalar};
use crate::solve::graph::{EXIT, Edge, Graph};
use crate::solve::values::{Solver, Values};
use crate::support::error::Result;
use crate::support::watch::Meter;

/// An edge: where it leads, its ways (none for an option of a choice), its points, and whether it hands over.
pub type Way = (u32, i64, i64, bool);

pub struct Puzzle {
    pub graph: Graph,
    pub chooses: Vec<bool>,
    /// By edge.
    pub chances: Vec<RBig>,
    pub gains: Vec<RBig>,
    pub passes: Vec<bool>,
    pub hint: Option<Vec<Option<u32>>>,
}

impl Puzzle {
    pub fn new(nodes: &[Vec<Way>]) -> Self {
        let (mut chances, mut gains) = (Vec::new(), Vec::new());
        for ways in nodes {
            let all: i64 = ways.iter().map(|way| way.1).sum();
            for &(_, own, points, _) in ways {
                chances.push(if all == 0 {
                    RBig::ONE
                } else {
                    fraction(own, all)
                });
                gains.push(&chances[gains.len()] * RBig::from(points));
            }
        }
        Self {
            graph: graph(
                nodes
                    .iter()
                    .map(|ways| ways.iter().map(|way| way.0).collect()),
            ),
            chooses: nodes.iter().map(|ways| ways[0].1 == 0).collect(),
            chances,
            gains,
            passes: nodes.iter().flatten().map(|way| way.3).collect(),
            hint: None,
        }
    }

    /// The odd nodes are chances, which leave once in about `stays`. Options lead to them, so every strategy ends.
    pub fn that_ends(
        luck: &mut Luck,
        nodes: usize,
        stays: i64,
        choices: bool,
        opposed: bool,
    ) -> Self {
        let node = |node: usize| {
            let is_choice = choices && node.is_multiple_of(2);
            let way = |_| {
                let to = luck.below(nodes) as u32 | u32::from(is_choice);
                (
                    to,
                    if is_choice {
                        0
                    } else {
                        stays * luck.from(1, 3)
                    },
                    luck.from(-9, 9),
                    opposed && luck.below(2) == 0,
                )
            };
            let mut ways: Vec<Way> = (0..3).map(way).collect();
            ways.extend((!is_choice).then(|| (EXIT, 6, luck.from(-9, 9), false)));
            ways
        };
        Self::new(&(0..nodes).map(node).collect::<Vec<_>>())
    }

    pub fn with_any_hint(self, luck: &mut Luck) -> Self {
        let pick = |node: usize| {
            (self.graph.span(node).start + luck.below(self.graph.span(node).len())) as u32
        };
        let policy = (0..self.graph.len())
            .map(pick)
            .zip(&self.chooses)
            .map(|(at, &chooses)| chooses.then_some(at));
        Self {
            hint: Some(policy.collect()),
            ..self
        }
    }

    /// With `blur`, the chances and the gains are too high by those fractions of themselves, and say so.
    pub fn solve_within<N: Scalar>(&self, blur: [f64; 2], meter: &mut Meter) -> Result<Values<N>> {
        let given = |truth: &RBig, blur: f64| {
            let Bounded { value, error } =
                N::from_number(&Number::Exact(truth * (RBig::ONE + exactly(blur)))).unwrap();
            Bounded {
                value,
                error: error + float(truth).abs() * blur * (1.0 + 1e-12),
            }
        };
        let chance = |chance: &RBig| given(chance, if chance.is_one() { 0.0 } else { blur[0] });
        let gains: Vec<_> = self.gains.iter().map(|gain| given(gain, blur[1])).collect();
        let components = self.graph.components();
        let mut solver = Solver::new(
            &self.graph,
            &components,
            self.chances.iter().map(chance).collect(),
        );
        solver.hint = self.hint.as_deref();
        solver.chooses = if self.chooses.contains(&true) {
            &self.chooses
        } else {
            &[]
        };
        solver.passes = if self.passes.contains(&true) {
            self.passes.clone()
        } else {
            Vec::new()
        };
        let gain = |edge: Edge| gains[edge.label as usize].clone();
        let values = solver.solve(&gain, meter)?;
        solver.best_policy(&gain, &values, meter)?;
        Ok(values)
    }

    pub fn solve<N: Scalar>(&self) -> Result<Values<N>> {
        self.solve_within([0.0; 2], &mut meter())
    }

    pub fn solve_exactly(&self) -> Result<Values<RBig>> {
        let values = self.solve::<Fraction>()?;
        Ok(Values {
            of: values.of.iter().map(RBig::from).collect(),
            errors: values.errors,
            may_stall: values.may_stall,
            is_proven: values.is_proven,
        })
    }

    pub fn signed_chance(&self, at: usize) -> RBig {
        &self.chances[at] * RBig::from(if self.passes[at] { -1 } else { 1 })
    }

    /// Whether each value is the mean, or the best, of what its edges lead to.
    pub fn is_solved_by(&self, values: &[RBig]) -> bool {
        let beyond = |at: usize| {
            self.graph.edges[at]
                .node()
                .map_or(RBig::ZERO, |to| values[to].clone())
        };
        (0..values.len()).all(|node| {
            let terms = self
                .graph
                .span(node)
                .map(|at| &self.gains[at] + self.signed_chance(at) * beyond(at));
            terms
                .reduce(|a, b| if self.chooses[node] { a.max(b) } else { a + b })
                .unwrap()
                == values[node]
        })
    }

    /// The best values over every one-player strategy that ends the game, if there is one.
    pub fn by_trying_every_strategy(&self) -> Option<Vec<RBig>> {
        let options = |node: usize| {
            if self.chooses[node] {
                self.graph.span(node).len()
            } else {
                1
            }
        };
        let values = |mut code: usize| {
            let (mut links, mut gains) = (Vec::new(), Vec::new());
            for node in 0..self.graph.len() {
                let count = if self.chooses[node] { 1 } else { usize::MAX };
                let taken = self.graph.span(node).skip(code % options(node)).take(count);
                code /= options(node);
                gains.push(
                    taken
                        .clone()
                        .fold(RBig::ZERO, |sum, at| sum + &self.gains[at]),
                );
                links.push(
                    taken
                        .filter_map(|at| {
                            Some((self.graph.edges[at].node()?, self.signed_chance(at)))
                        })
                        .collect(),
                );
            }
            by_gauss(&links, &gains)
        };
        let strategies = (0..(0..self.graph.len()).map(options).product()).filter_map(values);
        strategies.reduce(|best, next| best.into_iter().zip(next).map(|(a, b)| a.max(b)).collect())
    }

    /// Checks every node's bound, and returns the largest real error and the largest bound.
    #[track_caller]
    pub fn bounds<N: Scalar>(&self, truth: &[RBig], blur: [f64; 2]) -> (f64, f64) {
        let values = self.solve_within::<N>(blur, &mut meter()).unwrap();
        let off = |node: usize| {
            covers(
                &values.of[node].to_number(values.errors[node]),
                &truth[node],
            )
        };
        (
            (0..truth.len()).map(off).fold(0.0, f64::max),
            values.errors.iter().copied().fold(0.0, f64::max),
        )
    }
}
