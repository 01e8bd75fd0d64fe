//! What makes a walk's figures whole numbers, and how large those can be.
//!
//! By Cramer's rule, the visits to a node are a minor of the equations over their determinant. For chances, both lie
//! between 0 and 1. Each is a sum of products, with at most one chance from each node in a cycle and from each other node
//! on one path. So they are whole once multiplied by the chances' common denominator, once for each of those nodes.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use super::exact_walk::ExactWalk;
use crate::solve::number::common_multiple;

pub struct Scale {
    /// This times the determinant is a common denominator of the mean and the exits' chances, and its square is one of
    /// the variance.
    pub factor: UBig,
    /// It and their numerators have at most this many bits, and the variance's twice as many.
    pub bits: u64,
}

impl Scale {
    pub fn new(walk: &ExactWalk<'_>) -> Self {
        let of_chances = common_denominator(walk.chances.iter().copied());
        let factor =
            of_chances.pow(chances_in_a_product(walk)) * common_denominator(walk.amounts());
        let largest = walk
            .amounts()
            .map(|amount| amount.numerator().bit_len())
            .max();
        let sum_over_edges = walk.graph.edges.len().bit_len() + largest.unwrap_or(0);
        // The variance is made of four sums, none over more than all pairs of edges. That takes it two bits more.
        let bits = (factor.bit_len() + sum_over_edges + 1) as u64;
        Self { factor, bits }
    }

    /// A bound on `bits` from below, that needs no long arithmetic.
    pub fn least_bits(walk: &ExactWalk<'_>) -> u64 {
        let longest = walk
            .chances
            .iter()
            .map(|chance| chance.denominator().bit_len() - 1)
            .max();
        1 + chances_in_a_product(walk) as u64 * longest.unwrap_or(0) as u64
    }
}

fn chances_in_a_product(walk: &ExactWalk<'_>) -> usize {
    walk.nodes_in_cycles() + walk.depth()
}

fn common_denominator<'a>(fractions: impl Iterator<Item = &'a RBig>) -> UBig {
    fractions.fold(UBig::ONE, |common, fraction| {
        common_multiple(&common, fraction.denominator())
    })
}
