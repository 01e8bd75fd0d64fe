//! Putting a game to the solver, in the cheapest arithmetic that gives a sharp answer.

use twofloat::TwoFloat;

use crate::chain::{Chain, Explored, NodeKind, TRUNCATED};
use crate::prob::{Bounded, Fraction, Number, Scalar};
use crate::rules::faults::show_state;
use crate::rules::{Ending, Game, Goal};
use crate::solve::graph::{Components, Edge, Policy};
use crate::solve::process::EDGES_FOR_FRACTIONS;
use crate::solve::values::Solver;
use crate::support::error::{Error, ErrorKind, Result, if_affordable};
use crate::support::limits::Budget;
use crate::support::watch::{Meter, Watch};

const NODES_WITH_FRACTIONS: usize = 500;

/// What a game is played for. The solver always wants a high value, from the side of whoever holds the dice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Payoff {
    Score,
    MinusScore,
    /// The chance of winning.
    Win,
    /// That, less the chance of losing, so that one player's gain is the other's loss.
    WinOverOpponent,
    /// The chance of reaching the truncation, with both players trying to.
    Truncation,
}

impl Payoff {
    pub fn of(game: &Game) -> Self {
        match (game.about.goal, game.about.players) {
            (Goal::High, _) => Self::Score,
            (Goal::Low, _) => Self::MinusScore,
            (Goal::Win, 1) => Self::Win,
            (Goal::Win, _) => Self::WinOverOpponent,
        }
    }

    pub fn for_a_point(self) -> i64 {
        match self {
            Self::Score => 1,
            Self::MinusScore => -1,
            Self::Win | Self::WinOverOpponent | Self::Truncation => 0,
        }
    }

    pub fn for_exit(self, exit: usize) -> i64 {
        match (self, Ending::ALL.get(exit)) {
            (Self::Truncation, None) => 1,
            (Self::Win | Self::WinOverOpponent, Some(Ending::Win)) => 1,
            (Self::WinOverOpponent, Some(Ending::Lose)) => -1,
            _ => 0,
        }
    }

    /// The solver's value as a player thinks of it: points, or a chance with a draw as half.
    pub fn worth(self, value: f64) -> f64 {
        match self {
            // Adding zero, or taking from it, leaves no negative zero.
            Self::Score => value + 0.0,
            Self::MinusScore => 0.0 - value,
            Self::Win | Self::Truncation => value.clamp(0.0, 1.0),
            Self::WinOverOpponent => f64::midpoint(1.0, value).clamp(0.0, 1.0),
        }
    }

    fn exact_worth(self, value: Number) -> Number {
        match self {
            Self::Score | Self::Win | Self::Truncation => value,
            Self::MinusScore => Number::ZERO.minus(&value),
            Self::WinOverOpponent => value.plus(&Number::ONE).halved(),
        }
    }
}

pub struct Solution {
    /// What the game is worth to the first player.
    pub worth: Number,
    /// By node, the solver's values; and the largest error in any.
    pub values: Vec<f64>,
    pub worst_error: f64,
    /// For a small chain that was solved in fractions: by node, what it is worth to whoever holds the dice.
    pub fractions: Vec<Number>,
    pub policy: Policy,
    /// False if the errors are only estimates.
    pub is_proven: bool,
}

impl Solution {
    /// Floats go first, as their policy saves fractions most of the search.
    pub fn find(game: &Game, explored: &Explored, budget: &Budget, watch: &Watch) -> Result<Self> {
        let payoff = Payoff::of(game);
        let meter = &mut Meter::new("Finding the best strategy", budget.floats, watch);
        let floats = solve::<f64>(game, payoff, explored, None, meter)?;
        let mut better = None;
        if explored.chain.graph.edges.len() <= EDGES_FOR_FRACTIONS && !explored.chain.is_truncated()
        {
            let meter = &mut Meter::new("Solving in fractions", budget.fractions, watch);
            better = if_affordable(solve::<Fraction>(
                game,
                payoff,
                explored,
                Some(&floats.policy),
                meter,
            ))?;
        }
        if better.is_none() && !floats.worth.meets_the_tolerance() {
            better = if_affordable(solve::<TwoFloat>(
                game,
                payoff,
                explored,
                Some(&floats.policy),
                meter,
            ))?;
        }
        Some(better.unwrap_or(floats))
            .filter(|solution| solution.worth.error().is_finite())
            .ok_or_else(Error::no_bound)
    }
}

/// What one transition gains, weighted by its chance: on the way to a node, and to each exit.
struct Gains<N> {
    to_node: Bounded<N>,
    to_exit: [Bounded<N>; TRUNCATED + 1],
}

fn solve<N: Scalar>(
    game: &Game,
    payoff: Payoff,
    explored: &Explored,
    hint: Option<&Policy>,
    meter: &mut Meter,
) -> Result<Solution> {
    let blame = |error: Error, node: usize| {
        let state = show_state(&explored.describe_node(node));
        game.blame(error.with_note(format!("from the state {state}")))
    };
    solve_chain::<N>(
        payoff,
        &explored.chain,
        &explored.components,
        hint,
        &blame,
        meter,
    )
}

/// `blame` adds to an error the node from which play does not end.
pub fn solve_chain<N: Scalar>(
    payoff: Payoff,
    chain: &Chain,
    components: &Components,
    hint: Option<&Policy>,
    blame: &dyn Fn(Error, usize) -> Error,
    meter: &mut Meter,
) -> Result<Solution> {
    let (mut chances, mut gains) = (Vec::new(), Vec::new());
    for transition in &chain.transitions {
        let chance = N::from_number(&Number::Exact(transition.chance.fraction()))
            .ok_or_else(|| Error::too_large("the scores are too large to solve"))?;
        meter.spend(8 * chance.value.cost())?;
        let weighted = |for_ending: i64| {
            let gain = N::whole(transition.effect.points)
                .times(&N::whole(payoff.for_a_point()))
                .plus(&N::whole(for_ending));
            let error = (chance.error + 2.0 * N::ROUNDING * chance.value.size()) * gain.size();
            Bounded {
                value: chance.value.times(&gain),
                error,
            }
        };
        gains.push(Gains {
            to_node: weighted(0),
            to_exit: std::array::from_fn(|exit| weighted(payoff.for_exit(exit))),
        });
        chances.push(chance);
    }
    let gain = |edge: Edge| {
        let gains = &gains[edge.label as usize];
        edge.exit()
            .map_or(&gains.to_node, |exit| &gains.to_exit[exit])
            .clone()
    };

    let chooses: Vec<bool> = chain
        .kinds
        .iter()
        .map(|&kind| kind == NodeKind::Choice)
        .collect();
    let mut solver = Solver::new(&chain.graph, components, chances);
    solver.chooses = &chooses;
    solver.hint = hint.map(Vec::as_slice);
    if payoff == Payoff::WinOverOpponent {
        solver.passes = chain.effects().map(|effect| effect.passes).collect();
    }
    let blame = |error: Error, node: Option<usize>| match node {
        Some(node) if error.kind() == ErrorKind::Endless => blame(error, node),
        _ => error,
    };
    let values = solver
        .solve(&gain, meter)
        .map_err(|error| blame(error, solver.failed_at))?;
    let policy = solver
        .best_policy(&gain, &values, meter)
        .map_err(|error| blame(error, solver.failed_at))?;
    let as_a_fraction = |node: usize| {
        Some(payoff.exact_worth(values.of[node].to_number(values.errors[node])))
            .filter(|worth| worth.exact().is_some())
    };
    let fractions: Option<Vec<Number>> = if values.of.len() <= NODES_WITH_FRACTIONS {
        (0..values.of.len()).map(as_a_fraction).collect()
    } else {
        None
    };
    Ok(Solution {
        fractions: fractions.unwrap_or_default(),
        worth: payoff.exact_worth(values.of[0].to_number(values.errors[0])),
        values: values.of.iter().map(N::nearest_float).collect(),
        worst_error: values.errors.iter().copied().fold(0.0, f64::max),
        policy,
        is_proven: values.is_proven,
    })
}
