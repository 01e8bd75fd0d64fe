//! A process solved modulo one batch of primes.

use dashu_ratio::RBig;

use super::exact_process::ExactProcess;
use super::residues::{DIVISION_WORK, PRODUCT_WORK, PrimeBatch, Residues};
use super::scale::Scale;
use crate::prob::{Field, Semiring};
use crate::solve::expected_visits::ExpectedVisits;
use crate::support::error::Result;
use crate::support::watch::Meter;

/// The work along an edge: pushing probability once, and the sums for the moments.
const PUSHING_WORK: u64 = 4 * PRODUCT_WORK;
const MOMENTS_WORK: u64 = 4 * PRODUCT_WORK;

/// The figures as whole numbers, over a common denominator. The variance is over its square.
pub struct Numerators<'b> {
    pub denominator: Residues<'b>,
    pub by_figure: Vec<Residues<'b>>,
}

impl<'b> Numerators<'b> {
    pub fn least_work(process: &ExactProcess<'_>) -> u64 {
        let edge_work = match process.wanted.moments {
            true => 2 * PUSHING_WORK + MOMENTS_WORK,
            false => PUSHING_WORK,
        };
        dividing_work(process) + edge_work * process.graph.edges.len() as u64
    }

    /// The denominator is `scale` times the determinant.
    pub fn new(
        process: &ExactProcess<'_>,
        batch: &'b PrimeBatch,
        scale: &Scale,
        meter: &mut Meter,
    ) -> Result<Self> {
        let graph = process.graph;
        meter.spend(dividing_work(process))?;
        let chances = reduced(&process.chances, batch);
        let expected_visits = ExpectedVisits::new(graph, process.components, &chances, meter)?;
        let denominator = expected_visits.times_determinant(&scale.residues(batch));

        let places = graph.edges.iter().map(|&edge| graph.place_after(edge) + 1);
        let mut visits = vec![Residues::zero(); places.fold(graph.len(), usize::max)];
        visits[0] = Residues::whole(1);
        expected_visits.visits(&mut visits, meter)?;

        let exits = process
            .wanted
            .exits
            .iter()
            .map(|exit| &visits[graph.len() + exit]);
        let mut by_figure: Vec<_> = exits.map(|chance| chance.times(&denominator)).collect();
        if process.wanted.moments {
            let [mean, variance] = moments(process, batch, &expected_visits, &visits, meter)?;
            by_figure.push(mean.times(&denominator));
            by_figure.push(variance.times(&denominator).times(&denominator));
        }
        Ok(Self {
            denominator,
            by_figure,
        })
    }
}

/// The mean and the variance. An edge that adds X to a total of T adds X² + 2XT to its square.
fn moments<'b>(
    process: &ExactProcess<'_>,
    batch: &'b PrimeBatch,
    expected_visits: &ExpectedVisits<'_, Residues<'b>>,
    visits: &[Residues<'b>],
    meter: &mut Meter,
) -> Result<[Residues<'b>; 2]> {
    let graph = process.graph;
    meter.spend(MOMENTS_WORK * graph.edges.len() as u64)?;
    let (firsts, seconds) = (
        reduced(&process.firsts, batch),
        reduced(&process.seconds, batch),
    );
    let edges = || graph.all_edges().map(|at| (at.from, graph.edges[at.index]));

    // By node, the total so far, summed over its visits. What an edge adds is carried along like probability.
    let mut totals = vec![Residues::zero(); visits.len()];
    for (from, edge) in edges() {
        totals[graph.place_after(edge)].add_product(&visits[from], &firsts[edge.label as usize]);
    }
    expected_visits.visits(&mut totals, meter)?;

    let over_edges = |by_node: &[Residues<'b>], by_label: &[Residues<'b>]| {
        let pairs = edges().map(|(from, edge)| (&by_node[from], &by_label[edge.label as usize]));
        Residues::dot(Residues::zero(), pairs)
    };
    let (mean, cross) = (over_edges(visits, &firsts), over_edges(&totals, &firsts));
    let mean_square = over_edges(visits, &seconds).plus(&cross).plus(&cross);
    let variance = mean_square.minus(&mean.times(&mean));
    Ok([mean, variance])
}

fn reduced<'b>(fractions: &[&RBig], batch: &'b PrimeBatch) -> Vec<Residues<'b>> {
    fractions
        .iter()
        .map(|fraction| batch.fraction(fraction))
        .collect()
}

/// A batch divides once for each fraction that it is given, and for each node in a cycle.
fn dividing_work(process: &ExactProcess<'_>) -> u64 {
    let given = process.chances.iter().copied().chain(process.amounts());
    given.map(PrimeBatch::work_for).sum::<u64>() + DIVISION_WORK * process.nodes_in_cycles() as u64
}
