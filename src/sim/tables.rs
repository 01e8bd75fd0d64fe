//! A chain as flat tables, in which one look-up with random bits takes a step with exactly its chance.
//!
//! A node's outcomes share a block of 2ᵏ slots in proportion to their ways. Slots left over send the game back to draw
//! again. Where the ways outgrow a block, the slots that do not divide evenly lead to a further block, which takes more
//! bits. Nothing is rounded.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use crate::chain::{Chain, Effect, Kind};
use crate::solve::graph::EXIT;
use crate::solve::number::{Chance, common_multiple, common_unit};

/// A slot holds the code of the next block, and a step: 4 × the amount, plus 1, 2 or 3 for an ending.
///
/// A block starts at a multiple of its size, and its code is that start plus half the size. So the code's lowest set
/// bit tells how many random bits the block takes.
pub struct Tables {
    /// Codes. Unless the tables are wide, each has its step in the bits above `code_bits`.
    slots: Vec<u32>,
    /// The steps of wide tables, and otherwise empty.
    steps: Vec<i32>,
    code_bits: u32,
    start: u32,
    /// Amounts are in multiples of this.
    pub unit: i64,
}

/// So that a lane's sum cannot overflow between two looks at it.
pub const LARGEST_AMOUNT: i64 = 1 << 15;
const MOST_SLOTS: usize = 1 << 26;
/// Small tables stay in cache; a larger chain draws again more often, to stay small.
const ROOMY_NODES: usize = 2_000;
const MOST_WAYS_BITS: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Outcome {
    /// A block, or an exit. A node's first block has the node's number.
    to: u32,
    amount: i64,
}

#[derive(Default)]
struct Block {
    bits: u32,
    /// Where its outcomes and their numbers of slots lie in the list of all.
    shares: std::ops::Range<usize>,
}

impl Tables {
    /// `None` if the chain does not fit.
    pub fn new(chain: &Chain, amount: impl Fn(Effect) -> i64) -> Option<Self> {
        let amounts = || chain.moves.iter().map(|step| amount(step.effect).unsigned_abs());
        let unit = i64::try_from(common_unit(amounts())).ok()?;
        if amounts().any(|amount| amount / unit as u64 > LARGEST_AMOUNT as u64 / 2) {
            return None;
        }
        let mut blocks: Vec<Block> = (0..chain.graph.len()).map(|_| Block::default()).collect();
        let (mut shares, mut slots) = (Vec::new(), 0);
        let (mut wanted, mut open) = (vec![false; blocks.len()], vec![0]);
        wanted[0] = true;
        while let Some(node) = open.pop() {
            let ways = outcomes(chain, node, &|effect| amount(effect) / unit)?;
            for to in ways.iter().map(|way| way.0.to as usize) {
                if wanted.get_mut(to).is_some_and(|wanted| !std::mem::replace(wanted, true)) {
                    open.push(to);
                }
            }
            slots += share_out(node, ways, chain.graph.len() <= ROOMY_NODES, &mut blocks, &mut shares)?;
            if slots > MOST_SLOTS {
                return None;
            }
        }
        Some(Self::lay_out(&blocks, &shares, unit))
    }

    fn lay_out(blocks: &[Block], shares: &[(Outcome, u32)], unit: i64) -> Self {
        // Largest first keeps every block at a multiple of its size.
        let mut order: Vec<usize> = (0..blocks.len()).filter(|&block| blocks[block].bits > 0).collect();
        order.sort_by_key(|&block| std::cmp::Reverse(blocks[block].bits));
        let (mut codes, mut length) = (vec![0; blocks.len()], 0u32);
        for &block in &order {
            codes[block] = length + (1 << (blocks[block].bits - 1));
            length += 1 << blocks[block].bits;
        }
        let code_bits = length.next_power_of_two().ilog2();
        let step = |outcome: Outcome| {
            4 * outcome.amount as i32 + outcome.to.checked_sub(EXIT).map_or(0, |exit| exit as i32 + 1)
        };
        let wide = shares.iter().map(|share| step(share.0)).any(|step| (step << code_bits) >> code_bits != step);
        let (mut slots, mut steps) = (Vec::with_capacity(length as usize), Vec::new());
        for &(outcome, count) in order.iter().flat_map(|&block| &shares[blocks[block].shares.clone()]) {
            let code = codes[if outcome.to < EXIT { outcome.to as usize } else { 0 }];
            let slot = if wide { code } else { code | (step(outcome) << code_bits) as u32 };
            slots.extend(std::iter::repeat_n(slot, count as usize));
            steps.extend(std::iter::repeat_n(step(outcome), if wide { count as usize } else { 0 }));
        }
        // The kernels' unchecked look-ups rest on this: every block is full, so every code names slots that exist.
        assert_eq!(slots.len(), length as usize);
        Self { slots, steps, code_bits, start: codes[0], unit }
    }

    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    pub fn steps(&self) -> &[i32] {
        &self.steps
    }

    pub fn code_bits(&self) -> u32 {
        self.code_bits
    }

    pub fn start(&self) -> u32 {
        self.start
    }
}

/// A node's different outcomes, with their ways in lowest terms.
fn outcomes(chain: &Chain, node: usize, amount: &dyn Fn(Effect) -> i64) -> Option<Vec<(Outcome, UBig)>> {
    let edges = |node: usize| {
        chain.graph.from(node).iter().map(|edge| {
            let step = &chain.moves[edge.label as usize];
            (Outcome { to: edge.to, amount: amount(step.effect) }, step.chance.clone())
        })
    };
    let is_total = |outcome: &Outcome| chain.kinds.get(outcome.to as usize) == Some(&Kind::Total);
    let mut chances: Vec<(Outcome, Chance)> = edges(node).collect();
    if chances.iter().any(|edge| edge.1.all.bit_len() > MOST_WAYS_BITS) {
        return None;
    }
    // A small roll and its total are drawn together.
    if chances.iter().all(|edge| edge.1.all.bit_len() <= 16) && chances.iter().any(|edge| is_total(&edge.0)) {
        let mut together = Vec::new();
        for (first, chance) in chances {
            if !is_total(&first) {
                together.push((first, chance));
                continue;
            }
            together.extend(edges(first.to as usize).map(|(then, further)| {
                let chance = Chance { ways: &chance.ways * further.ways, all: &chance.all * further.all };
                (Outcome { to: then.to, amount: first.amount + then.amount }, chance)
            }));
        }
        chances = together;
    }
    chances.sort_by_key(|edge| edge.0);
    let all = chances.iter().fold(UBig::ONE, |all, edge| common_multiple(&all, &edge.1.all));
    let merge = |alike: &[(Outcome, Chance)]| (alike[0].0, alike.iter().map(|edge| edge.1.ways_out_of(&all)).sum());
    let ways: Vec<(Outcome, UBig)> = chances.chunk_by(|a, b| a.0 == b.0).map(merge).collect();
    let shared = ways.iter().fold(all.clone(), |shared, way| shared.gcd(&way.1));
    Some(ways.into_iter().map(|(outcome, ways)| (outcome, ways / &shared)).collect())
}

/// Fills a node's blocks, and returns how many slots they take.
fn share_out(
    node: usize,
    mut ways: Vec<(Outcome, UBig)>,
    roomy: bool,
    blocks: &mut Vec<Block>,
    shares: &mut Vec<(Outcome, u32)>,
) -> Option<usize> {
    let all: UBig = ways.iter().map(|way| &way.1).sum();
    let spare = |bits: usize| (UBig::ONE << bits) % &all;
    // The fewest bits that waste no more than a sixteenth of the draws, or a quarter in a large chain.
    let wasteful = |bits: usize| (spare(bits) << if roomy { 4 } else { 2 }) > (UBig::ONE << bits);
    let mut bits_left = ((&all - UBig::ONE).bit_len().max(1)..).find(|&bits| !wasteful(bits))?;
    let times = (UBig::ONE << bits_left) / &all;
    ways.iter_mut().for_each(|way| way.1 *= &times);
    ways.push((Outcome { to: node as u32, amount: 0 }, spare(bits_left)));

    // From here each outcome has `ways` in `total`, a power of two.
    let (mut block, mut slots) = (node, 0);
    let mut total = UBig::ONE << bits_left;
    loop {
        ways.retain(|way| !way.1.is_zero());
        let whole = total.bit_len() - 1;
        let roomiest = (ways.len().ilog2() as usize + if roomy { 6 } else { 4 }).min(16);
        let bits = if whole <= if roomy { 13 } else { roomiest } { whole } else { roomiest.min(whole) };
        if ways.len() > 1 << 14 {
            return None;
        }
        bits_left = whole - bits;
        let first = shares.len();
        let mut given = 0;
        for (outcome, ways) in &mut ways {
            let count = u32::try_from(&*ways >> bits_left).ok()?;
            *ways -= UBig::from(count) << bits_left;
            shares.extend((count > 0).then_some((*outcome, count)));
            given += count;
        }
        let (left, further) = ((1 << bits) - given, blocks.len());
        shares.extend((left > 0).then_some((Outcome { to: further as u32, amount: 0 }, left)));
        blocks[block] = Block { bits: bits as u32, shares: first..shares.len() };
        slots += 1 << bits;
        if left == 0 {
            return Some(slots);
        }
        // The further block shares out what is left, and draws again within itself on any slots over.
        blocks.push(Block::default());
        block = further;
        let padded = left.next_power_of_two();
        ways.push((Outcome { to: further as u32, amount: 0 }, UBig::from(padded - left) << bits_left));
        total = UBig::from(padded) << bits_left;
    }
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;

    use super::*;

    /// Follows the blocks with fractions, taking each "draw again" into account.
    fn chance_of(amount: i64, block: usize, blocks: &[Block], shares: &[(Outcome, u32)]) -> (RBig, RBig) {
        let (mut hits, mut restarts, mut slots) = (RBig::ZERO, RBig::ZERO, 1u32 << blocks[block].bits);
        assert_eq!(shares[blocks[block].shares.clone()].iter().map(|share| share.1).sum::<u32>(), slots);
        for &(outcome, count) in &shares[blocks[block].shares.clone()] {
            let (hit, restart) = match outcome.to {
                EXIT => (RBig::from(u8::from(outcome.amount == amount)), RBig::ZERO),
                0 => (RBig::ZERO, RBig::ONE),
                to if to as usize == block => {
                    slots -= count;
                    continue;
                }
                to => chance_of(amount, to as usize, blocks, shares),
            };
            (hits, restarts) = (hits + hit * RBig::from(count), restarts + restart * RBig::from(count));
        }
        (hits / RBig::from(slots), restarts / RBig::from(slots))
    }

    #[test]
    fn every_outcome_gets_exactly_its_chance() {
        let cases: [&[u128]; 5] = [&[1], &[1, 2, 3], &[1, 7775], &[1, 6u128.pow(40), 5u128.pow(41), 12345], &[7; 300]];
        for (ways, roomy) in cases.into_iter().flat_map(|ways| [(ways, true), (ways, false)]) {
            let (mut blocks, mut shares) = (vec![Block::default()], Vec::new());
            let outcomes = (0..).zip(ways).map(|(amount, &ways)| (Outcome { to: EXIT, amount }, ways.into())).collect();
            share_out(0, outcomes, roomy, &mut blocks, &mut shares).unwrap();
            for (amount, &own) in (0..).zip(ways) {
                let (hits, restarts) = chance_of(amount, 0, &blocks, &shares);
                assert_eq!(hits / (RBig::ONE - restarts), RBig::from(own) / RBig::from(ways.iter().sum::<u128>()));
            }
        }
    }
}
