//! What each node of a graph is worth, component by component, last first.
//!
//! A value is from the side of whoever holds the dice at that node, so an edge that hands over negates what follows.

use rustc_hash::FxHashMap;

use super::component::{ComponentEquations, Owner, Solved, standoff};
use super::elimination::Elimination;
use super::graph::{Components, EXIT, Edge, Graph, Policy};
use crate::prob::{Bounded, Scalar};
use crate::support::error::{Error, Result};
use crate::support::watch::Meter;

/// A graph with its chances and choices. Its gains are given to each solve.
pub struct Solver<'a, N> {
    pub(super) graph: &'a Graph,
    components: &'a Components,
    /// By label.
    chances: Vec<Bounded<N>>,
    /// By node; empty if there are no choices. The chooser wants a high value.
    pub chooses: &'a [bool],
    /// By label, whether the edge hands over to an opponent, whose gain is our loss. Empty if none does.
    pub passes: Vec<bool>,
    /// By node, an edge to try first.
    pub hint: Option<&'a [Option<u32>]>,
    /// A node of the component that the last solve failed in.
    pub failed_at: Option<usize>,
    /// By component.
    factors: FxHashMap<usize, Elimination<N>>,
    /// By node and then by side, its place in the component being built.
    places: Vec<[u32; 2]>,
}

/// By node.
pub struct Values<N> {
    pub of: Vec<N>,
    pub errors: Vec<f64>,
    pub may_stall: bool,
    /// False if some of the errors are only estimates.
    pub is_proven: bool,
}

/// What taking an edge gains, weighted by its chance.
pub type Gain<'g, N> = &'g dyn Fn(Edge) -> Bounded<N>;

/// A node of a component. A component's values are all from one player's side, so it must know who holds the dice.
#[derive(Clone, Copy)]
struct Member {
    node: usize,
    is_opponents: bool,
}

const NOWHERE: u32 = u32::MAX;
/// How often a solve in fractions asks whether it can finish.
const LOOKS_AHEAD: usize = 16;

impl<'a, N: Scalar> Solver<'a, N> {
    pub fn new(graph: &'a Graph, components: &'a Components, chances: Vec<Bounded<N>>) -> Self {
        Self {
            graph,
            components,
            chances,
            chooses: &[],
            passes: Vec::new(),
            hint: None,
            failed_at: None,
            factors: FxHashMap::default(),
            places: vec![[NOWHERE; 2]; graph.len()],
        }
    }

    pub(super) fn is_choice(&self, node: usize) -> bool {
        self.chooses.get(node) == Some(&true)
    }

    fn hands_over(&self, edge: Edge) -> bool {
        self.passes.get(edge.label as usize) == Some(&true)
    }

    pub fn solve(&mut self, gain: Gain<'_, N>, meter: &mut Meter) -> Result<Values<N>> {
        let nodes = self.graph.len();
        let mut values = Values {
            of: vec![N::zero(); nodes],
            errors: vec![0.0; nodes],
            may_stall: false,
            is_proven: true,
        };
        let between_looks = (self.components.iter().count() / LOOKS_AHEAD).max(1);
        for (number, component) in self.components.iter().enumerate() {
            if N::IS_EXACT && number % between_looks == between_looks - 1 {
                meter.expect(self.least_work_from(number, &values))?;
            }
            let node = component[0] as usize;
            let edges = self.graph.from(node);
            if self.graph.is_cycle(component) {
                self.failed_at = component.iter().map(|&node| node as usize).min();
                self.solve_cycle(number, component, gain, &mut values, meter)?;
                continue;
            }
            let Bounded { value, error } = if self.is_choice(node) {
                self.best_of(edges, gain, &values)
            } else {
                self.worth(edges, gain, &values)
            };
            meter.spend(value.cost() * (edges.len() as u64 + 2))?;
            values.of[node] = value;
            values.errors[node] = error;
        }
        self.failed_at = None;
        Ok(values)
    }

    /// Fractions seldom cancel, so each node still to be solved will be as long as the longest that it leads to
    /// or, at a choice, the shortest.
    fn least_work_from(&self, first_unsolved: usize, values: &Values<N>) -> u64 {
        let mut costs: Vec<u64> = values.of.iter().map(N::cost).collect();
        let mut work = 0u64;
        for &node in self.components.iter().skip(first_unsolved).flatten() {
            let edges = self.graph.from(node as usize);
            let beyond = edges
                .iter()
                .map(|edge| edge.node().map_or(0, |to| costs[to]));
            let cost = match self.is_choice(node as usize) {
                true => beyond.min(),
                false => beyond.max(),
            };
            costs[node as usize] = cost.unwrap_or(0);
            work = work.saturating_add(costs[node as usize] * edges.len() as u64);
        }
        work
    }

    /// Any option might be the best in truth, so the error is the largest of theirs.
    fn best_of(&self, options: &[Edge], gain: Gain<'_, N>, values: &Values<N>) -> Bounded<N> {
        let better = |a: Bounded<N>, b: Bounded<N>| Bounded {
            error: a.error.max(b.error),
            value: if b.value > a.value { b.value } else { a.value },
        };
        options
            .iter()
            .map(|&edge| self.worth(&[edge], gain, values))
            .reduce(better)
            .unwrap_or_else(Bounded::zero)
    }

    /// The sum over some edges of the gain and the weighted value beyond. Unsolved nodes count as zero.
    pub(super) fn worth(
        &self,
        edges: &[Edge],
        gain: Gain<'_, N>,
        values: &Values<N>,
    ) -> Bounded<N> {
        // Rounding is in proportion to the size of the terms, however much they cancel.
        let (mut gains, mut error, mut size) = (N::zero(), 0.0, 0.0);
        let mut exact_gains = Vec::new();
        for &edge in edges {
            let gained = gain(edge);
            error += gained.error;
            size += gained.value.size();
            // Fractions are summed all at once, so as to be reduced once.
            match gained.value {
                nothing if nothing == N::zero() => {}
                fraction if N::IS_EXACT => exact_gains.push(fraction),
                float => gains = gains.plus(&float),
            }
            if let Some(to) = edge.node() {
                let chance = &self.chances[edge.label as usize];
                error += chance.error_of_product(values.of[to].size(), values.errors[to]);
                size += chance.value.size() * values.of[to].size();
            }
        }
        let beyond = |handing_over: bool| {
            let edges = edges
                .iter()
                .filter(move |&&edge| self.hands_over(edge) == handing_over);
            edges.filter_map(|edge| {
                Some((
                    &self.chances[edge.label as usize].value,
                    &values.of[edge.node()?],
                ))
            })
        };
        let gains = N::sum(exact_gains.iter()).unwrap_or(gains);
        let mut value = N::dot(gains, beyond(false));
        if !self.passes.is_empty() {
            value = value.minus(&N::dot(N::zero(), beyond(true)));
        }
        Bounded {
            value,
            error: error + (edges.len() + 2) as f64 * N::ROUNDING * size,
        }
    }

    fn solve_cycle(
        &mut self,
        number: usize,
        component: &[u32],
        gain: Gain<'_, N>,
        values: &mut Values<N>,
        meter: &mut Meter,
    ) -> Result<()> {
        let members = self.place_members(component);
        let mut equations = ComponentEquations::empty();
        let mut inherited_error = 0f64;
        for &member in &members {
            inherited_error =
                inherited_error.max(self.add_member(member, gain, values, &mut equations));
        }
        let edges: u64 = component
            .iter()
            .map(|&node| self.graph.span(node as usize).len() as u64)
            .sum();
        meter.spend(edges * equations.gains.iter().map(N::cost).max().unwrap_or(0))?;

        equations.factors = self.factors.remove(&number);
        let solved = equations.solve(self.hint_for(&members, &equations.graph), meter)?;
        // Plain floats may have no bound, as wider ones are still to be tried.
        let is_wider_than_f64 = N::ROUNDING < f64::EPSILON;
        if !solved.error.is_finite() && is_wider_than_f64 {
            return Err(Error::no_bound());
        }
        if self.chooses.is_empty() && equations.is_worth_keeping() {
            self.factors
                .extend(equations.factors.map(|factors| (number, factors)));
        }
        let error = solved.error + inherited_error;
        self.check_both_sides_agree(component, &solved, error)?;

        values.may_stall |= solved.may_stall;
        values.is_proven &= solved.is_proven;
        for (member, value) in members.into_iter().zip(solved.values) {
            values.of[member.node] = value.negated_if(member.is_opponents);
            values.errors[member.node] = error;
            self.places[member.node] = [NOWHERE; 2];
        }
        Ok(())
    }

    /// A position is worth the same to whichever player is in it, unless one of them was made to give way.
    fn check_both_sides_agree(
        &self,
        component: &[u32],
        solved: &Solved<N>,
        error: f64,
    ) -> Result<()> {
        let disagree = |&node: &u32| match self.places[node as usize] {
            [NOWHERE, _] | [_, NOWHERE] => false,
            [ours, theirs] => {
                let to_them = solved.values[theirs as usize].clone().negated_if(true);
                !solved.values[ours as usize].is_near(&to_them, 2.0 * error)
            }
        };
        if component.iter().any(disagree) {
            Err(standoff())
        } else {
            Ok(())
        }
    }

    fn hint_for(&self, members: &[Member], equations: &Graph) -> Option<Policy> {
        let hint = self.hint?;
        let moved = |(place, member): (usize, &Member)| {
            let option = hint[member.node]? - self.graph.span(member.node).start as u32;
            Some(equations.span(place).start as u32 + option)
        };
        Some(members.iter().enumerate().map(moved).collect())
    }

    fn across(&self, from: Member, edge: Edge) -> Member {
        Member {
            node: edge.to as usize,
            is_opponents: from.is_opponents != self.hands_over(edge),
        }
    }

    fn place_of(&mut self, member: Member) -> &mut u32 {
        &mut self.places[member.node][usize::from(member.is_opponents)]
    }

    /// Lists the component's nodes on each side that they can be reached on, from the first, and notes their places.
    fn place_members(&mut self, component: &[u32]) -> Vec<Member> {
        let first = Member {
            node: component[0] as usize,
            is_opponents: false,
        };
        // A place of 0 marks a member as reached. The true places are given below.
        let mut open = vec![first];
        *self.place_of(first) = 0;
        while let Some(from) = open.pop() {
            for &edge in self
                .graph
                .from(from.node)
                .iter()
                .filter(|&&edge| self.components.holds_both(from.node, edge))
            {
                let next = self.across(from, edge);
                if std::mem::replace(self.place_of(next), 0) == NOWHERE {
                    open.push(next);
                }
            }
        }
        // The component lists successors first, which makes sweeps converge fastest.
        let both_sides = |&node: &u32| {
            [false, true].map(|is_opponents| Member {
                node: node as usize,
                is_opponents,
            })
        };
        let mut members: Vec<Member> = component
            .iter()
            .flat_map(both_sides)
            .filter(|&member| *self.place_of(member) != NOWHERE)
            .collect();
        if members.len() > component.len() {
            members.sort_by_key(|member| member.is_opponents);
        }
        for (place, &member) in (0..).zip(&members) {
            *self.place_of(member) = place;
        }
        members
    }

    /// Adds a node to the component. Returns the largest error among the values that it leads out to.
    fn add_member(
        &self,
        member: Member,
        gain: Gain<'_, N>,
        values: &Values<N>,
        equations: &mut ComponentEquations<N>,
    ) -> f64 {
        let edges = self.graph.from(member.node);
        let owner = match (self.is_choice(member.node), member.is_opponents) {
            (false, _) => Owner::Chance,
            (true, false) => Owner::Maximiser,
            (true, true) => Owner::Minimiser,
        };
        let taken_together = edges.chunks(if owner == Owner::Chance {
            edges.len()
        } else {
            1
        });
        let inherited_error = taken_together
            .map(|edges| self.add_edges(member, edges, gain, values, equations))
            .fold(0.0, f64::max);
        equations.graph.close_node();
        equations.owners.push(owner);
        inherited_error
    }

    /// Adds one option of a choice, or all the edges of a chance node. Those that leave the component become one exit.
    fn add_edges(
        &self,
        from: Member,
        edges: &[Edge],
        gain: Gain<'_, N>,
        values: &Values<N>,
        equations: &mut ComponentEquations<N>,
    ) -> f64 {
        let (mut inherited_error, mut passed_on, mut chance_error) = (0f64, 0.0, 0.0);
        for &edge in edges {
            let chance = &self.chances[edge.label as usize];
            if self.components.holds_both(from.node, edge) {
                let to = self.across(from, edge);
                equations.graph.edges.push(Edge {
                    to: self.places[to.node][usize::from(to.is_opponents)],
                    label: 0,
                });
                equations.chances.push(chance.value.clone());
                chance_error += chance.error;
            } else {
                let beyond = edge.node().map_or(0.0, |to| values.errors[to]);
                inherited_error = inherited_error.max(beyond);
                passed_on += chance.value.size() * beyond;
            }
        }
        let leaving = edges
            .iter()
            .filter(|&&edge| !self.components.holds_both(from.node, edge));
        if let Some(exit_chance) =
            N::sum(leaving.map(|edge| &self.chances[edge.label as usize].value))
        {
            equations.graph.edges.push(Edge { to: EXIT, label: 0 });
            equations.chances.push(exit_chance);
        }
        let worth = self.worth(edges, gain, values);
        equations
            .gains
            .push(worth.value.negated_if(from.is_opponents));
        equations.gains.resize(equations.chances.len(), N::zero());
        // Errors beyond the component are only averaged by it, and not added up at each step, so they are kept out of its
        // own bound. A hair is left in, for the rounding of this subtraction.
        equations.gain_error = equations
            .gain_error
            .max(worth.error - passed_on * (1.0 - 1e-9));
        equations.chance_error = equations.chance_error.max(chance_error);
        inherited_error
    }
}
