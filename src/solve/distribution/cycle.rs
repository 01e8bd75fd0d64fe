//! The edges within one component, sorted into those that change the total and those that do not.

use rustc_hash::FxHashMap;

use super::window::{LARGEST_TOTAL, Shift};
use crate::prob::Pmf;
use crate::solve::elimination::{Elimination, Link, Row};
use crate::solve::process::RewardProcess;
use crate::support::error::Result;
use crate::support::watch::Meter;

/// Once a component outgrows the cache, laying out each further edge takes as long as this many multiplications.
const LAYING_OUT: u64 = 3_000;
const EDGES_IN_CACHE: u64 = 1_000_000;

/// Nodes are numbered by their place in the component.
pub struct Cycle {
    /// How much is taken off each node's total, so that as few edges as possible change it.
    pub heights: Vec<i64>,
    /// The edges that add nothing, solved once for all totals.
    pub level: Option<Elimination<f64>>,
    /// By node, the other edges.
    pub shifts: Vec<Vec<Shift>>,
}

/// An edge within the component, with the chance of each amount that it adds.
struct InnerEdge<'a> {
    to: usize,
    amounts: &'a Pmf,
}

impl Cycle {
    /// `amounts` are by label.
    pub fn new(
        process: &RewardProcess,
        members: &[u32],
        amounts: &[Pmf],
        meter: &mut Meter,
    ) -> Result<Self> {
        // Paid first, so that a component too large to solve is refused before it is laid out.
        let size: u64 = members
            .iter()
            .map(|&node| process.graph.from(node as usize).len() as u64)
            .sum();
        meter.spend(LAYING_OUT * size.saturating_sub(EDGES_IN_CACHE))?;

        let places: FxHashMap<u32, usize> = members.iter().copied().zip(0..).collect();
        let (mut links, mut exit_chances) = (Vec::new(), Vec::new());
        for &node in members {
            let (mut inside, mut exit_chance) = (Vec::new(), 0.0);
            for edge in process.graph.from(node as usize) {
                let amounts = &amounts[edge.label as usize];
                match places.get(&edge.to) {
                    Some(&to) => inside.push(InnerEdge { to, amounts }),
                    None => exit_chance += amounts.total(),
                }
            }
            links.push(inside);
            exit_chances.push(exit_chance);
        }
        let heights = heights(&links);
        let is_level = |amount: i64| heights.is_some() || amount == 0;
        let (rows, mut shifts): (Vec<_>, Vec<_>) = links
            .iter()
            .zip(exit_chances)
            .map(|(links, exit_chance)| sort_links(links, exit_chance, is_level))
            .unzip();

        let level_links: Vec<Vec<Link<f64>>> = rows.iter().map(|row| row.links.clone()).collect();
        let level = if level_links.iter().all(Vec::is_empty) {
            None
        } else {
            Elimination::new(rows, meter)?
        };
        if level.is_none() {
            // Too dense to solve outright, so edges that add nothing are pushed along like the rest.
            for (shifts, links) in shifts.iter_mut().zip(level_links) {
                shifts.extend(links.into_iter().map(|link| Shift {
                    to: link.node as usize,
                    amount: 0,
                    chance: link.chance,
                }));
            }
        }
        Ok(Self {
            heights: heights.unwrap_or_else(|| vec![0; members.len()]),
            level,
            shifts,
        })
    }

    pub fn amounts(&self) -> impl Iterator<Item = i64> {
        self.shifts.iter().flatten().map(|shift| shift.amount)
    }

    /// How many roundings solving one total adds.
    pub fn roundings(&self) -> f64 {
        self.level
            .as_ref()
            .map_or(0.0, |level| (level.roundings + 2 * level.size) as f64)
    }
}

/// A node's level edges as a row of equations, from which its other edges are exits; and those others.
fn sort_links(
    links: &[InnerEdge<'_>],
    exit_chance: f64,
    is_level: impl Fn(i64) -> bool,
) -> (Row<f64>, Vec<Shift>) {
    let (mut row, mut shifts) = (
        Row {
            links: Vec::new(),
            exit_chance,
        },
        Vec::new(),
    );
    for &InnerEdge { to, amounts } in links {
        for (amount, chance) in amounts.iter() {
            if is_level(amount) {
                row.links.push(Link {
                    node: to as u32,
                    chance,
                });
            } else {
                row.exit_chance += chance;
                shifts.push(Shift { to, amount, chance });
            }
        }
    }
    (row, shifts)
}

/// If every way round the component adds up to nothing, how much higher each node is than the first.
fn heights(links: &[Vec<InnerEdge<'_>>]) -> Option<Vec<i64>> {
    let (mut heights, mut open) = (vec![None; links.len()], vec![0]);
    heights[0] = Some(0i64);
    while let Some(node) = open.pop() {
        for link in &links[node] {
            for (amount, _) in link.amounts.iter() {
                let height = Some(heights[node]? + amount)
                    .filter(|height| height.unsigned_abs() < LARGEST_TOTAL)?;
                match heights[link.to].replace(height) {
                    None => open.push(link.to),
                    Some(known) if known != height => return None,
                    Some(_) => {}
                }
            }
        }
    }
    heights.into_iter().collect()
}
