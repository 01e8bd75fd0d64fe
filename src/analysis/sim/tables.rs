//! A chain as flat tables, in which one look-up with random bits takes a step with exactly its chance.
//!
//! A node's jumps share a block of 2ᵏ slots in proportion to their ways. Slots left over send the game back to draw
//! again. Where the ways outgrow a block, the slots that do not divide evenly lead to a further block, which takes more
//! bits. Nothing is rounded.

use std::collections::BTreeMap;
use std::ops::Range;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use crate::chain::{Chain, Effect, NodeKind};
use crate::prob::{Chance, common_multiple, common_unit};
use crate::solve::graph::EXIT;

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
/// 256 MB.
const MAX_SLOTS: usize = 1 << 26;
/// Small tables stay in cache; a larger chain draws again more often, to stay small.
const ROOMY_NODES: usize = 2_000;
/// A node with more ways than 2 to this power would take a dozen look-ups for some steps.
const MAX_WAYS_BITS: usize = 160;
/// A block takes at most sixteen random bits, which is too few to share among more jumps than this.
const MAX_JUMPS: usize = 1 << 14;

/// Where a slot leads, and what it adds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Jump {
    /// A block, or an exit. A node's first block has the node's number.
    to: u32,
    amount: i64,
}

impl Jump {
    /// A slot that only leads to another draw.
    fn to_block(block: usize) -> Self {
        Self {
            to: block as u32,
            amount: 0,
        }
    }

    fn step(self) -> i32 {
        4 * self.amount as i32 + self.to.checked_sub(EXIT).map_or(0, |exit| exit as i32 + 1)
    }
}

struct Weighted {
    jump: Jump,
    ways: UBig,
}

/// Some slots of a block that are all the same.
struct Share {
    jump: Jump,
    slots: u32,
}

#[derive(Clone, Default)]
struct SlotBlock {
    /// It has 2 to this power slots, or none if this is zero.
    bits: u32,
    shares: Range<usize>,
}

/// The blocks, before they are given their places.
struct Plan {
    blocks: Vec<SlotBlock>,
    shares: Vec<Share>,
    slots: usize,
    is_roomy: bool,
}

impl Tables {
    /// `None` if the chain does not fit.
    pub fn new(chain: &Chain, amount: impl Fn(Effect) -> i64) -> Option<Self> {
        let amounts = || chain.effects().map(|effect| amount(effect).unsigned_abs());
        let unit = i64::try_from(common_unit(amounts())).ok()?;
        // Half, as a small roll and its total are drawn together.
        if amounts().any(|amount| amount / unit as u64 > LARGEST_AMOUNT as u64 / 2) {
            return None;
        }
        let mut plan = Plan::new(chain.graph.len(), chain.graph.len() <= ROOMY_NODES);
        let (mut is_reached, mut open) = (vec![false; chain.graph.len()], vec![0]);
        is_reached[0] = true;
        while let Some(node) = open.pop() {
            let jumps = jumps_from(chain, node, &|effect| amount(effect) / unit)?;
            for to in jumps.iter().map(|weighted| weighted.jump.to as usize) {
                if is_reached
                    .get_mut(to)
                    .is_some_and(|is_reached| !std::mem::replace(is_reached, true))
                {
                    open.push(to);
                }
            }
            plan.add_node(node, jumps)?;
        }
        Some(Self::lay_out(&plan, unit))
    }

    fn lay_out(Plan { blocks, shares, .. }: &Plan, unit: i64) -> Self {
        // Largest first keeps every block at a multiple of its size.
        let mut order: Vec<usize> = (0..blocks.len())
            .filter(|&block| blocks[block].bits > 0)
            .collect();
        order.sort_by_key(|&block| std::cmp::Reverse(blocks[block].bits));
        let (mut codes, mut length) = (vec![0; blocks.len()], 0u32);
        for &block in &order {
            codes[block] = length + (1 << (blocks[block].bits - 1));
            length += 1 << blocks[block].bits;
        }
        let code_bits = length.next_power_of_two().ilog2();
        let is_wide = shares
            .iter()
            .map(|share| share.jump.step())
            .any(|step| (step << code_bits) >> code_bits != step);
        let (mut slots, mut steps) = (Vec::with_capacity(length as usize), Vec::new());
        for share in order
            .iter()
            .flat_map(|&block| &shares[blocks[block].shares.clone()])
        {
            // A game that ends goes straight on to the start of the next.
            let code = codes[if share.jump.to < EXIT {
                share.jump.to as usize
            } else {
                0
            }];
            let slot = if is_wide {
                code
            } else {
                code | (share.jump.step() << code_bits) as u32
            };
            slots.extend(std::iter::repeat_n(slot, share.slots as usize));
            steps.extend(std::iter::repeat_n(
                share.jump.step(),
                if is_wide { share.slots as usize } else { 0 },
            ));
        }
        // The kernels' unchecked look-ups rest on this: every block is full, so every code names slots that exist.
        assert_eq!(slots.len(), length as usize);
        Self {
            slots,
            steps,
            code_bits,
            start: codes[0],
            unit,
        }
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

/// A node's different jumps, with their ways in lowest terms.
fn jumps_from(chain: &Chain, node: usize, amount: &dyn Fn(Effect) -> i64) -> Option<Vec<Weighted>> {
    let edges_from = |node: usize| {
        chain.graph.from(node).iter().map(|&edge| {
            let transition = chain.along(edge);
            (
                Jump {
                    to: edge.to,
                    amount: amount(transition.effect),
                },
                &transition.chance,
            )
        })
    };
    let ways_bits = edges_from(node)
        .map(|(_, chance)| chance.all.bit_len())
        .max()
        .filter(|&bits| bits <= MAX_WAYS_BITS)?;
    let mut edges: Vec<(Jump, Chance)> = Vec::new();
    for (jump, chance) in edges_from(node) {
        // A roll small enough for one block is drawn together with its total.
        if ways_bits <= 16 && chain.kinds.get(jump.to as usize) == Some(&NodeKind::Total) {
            edges.extend(edges_from(jump.to as usize).map(|(then, further)| {
                let chance = Chance {
                    ways: &chance.ways * &further.ways,
                    all: &chance.all * &further.all,
                };
                (
                    Jump {
                        to: then.to,
                        amount: jump.amount + then.amount,
                    },
                    chance,
                )
            }));
        } else {
            edges.push((jump, chance.clone()));
        }
    }
    let all = edges.iter().fold(UBig::ONE, |all, (_, chance)| {
        common_multiple(&all, &chance.all)
    });
    let mut merged = BTreeMap::<Jump, UBig>::new();
    for (jump, chance) in edges {
        *merged.entry(jump).or_default() += chance.ways_out_of(&all);
    }
    let shared = merged.values().fold(all, |shared, ways| shared.gcd(ways));
    Some(
        merged
            .into_iter()
            .map(|(jump, ways)| Weighted {
                jump,
                ways: ways / &shared,
            })
            .collect(),
    )
}

impl Plan {
    fn new(nodes: usize, is_roomy: bool) -> Self {
        Self {
            blocks: vec![SlotBlock::default(); nodes],
            shares: Vec::new(),
            slots: 0,
            is_roomy,
        }
    }

    /// Fills a node's block, and any further ones that it needs. `None` if they do not fit.
    fn add_node(&mut self, node: usize, mut jumps: Vec<Weighted>) -> Option<()> {
        let (mut block, mut bits_in_all) = (node, self.pad_to_a_power_of_two(node, &mut jumps)?);
        loop {
            jumps.retain(|weighted| !weighted.ways.is_zero());
            let bits = self.bits_of_a_block(jumps.len(), bits_in_all);
            self.slots += 1 << bits;
            if jumps.len() > MAX_JUMPS || self.slots > MAX_SLOTS {
                return None;
            }
            // Each slot of this block stands for 2 to this power of the ways.
            let bits_a_slot = bits_in_all - bits;
            let spare_slots = self.fill(block, bits, bits_a_slot, &mut jumps)?;
            if spare_slots == 0 {
                return Some(());
            }
            // The further block shares out the ways that are left, and draws again within itself on any slots over.
            block = self.blocks.len();
            self.blocks.push(SlotBlock::default());
            let padded = spare_slots.next_power_of_two();
            jumps.push(Weighted {
                jump: Jump::to_block(block),
                ways: UBig::from(padded - spare_slots) << bits_a_slot,
            });
            bits_in_all = padded.ilog2() as usize + bits_a_slot;
        }
    }

    /// Scales the ways up, and adds some that draw again, so that they come to a power of two. Returns that power: the
    /// least that wastes no more than a sixteenth of the draws, or a quarter in a large chain.
    fn pad_to_a_power_of_two(&self, node: usize, jumps: &mut Vec<Weighted>) -> Option<usize> {
        let all: UBig = jumps.iter().map(|weighted| &weighted.ways).sum();
        let spare = |bits: usize| (UBig::ONE << bits) % &all;
        let wastes_little =
            |&bits: &usize| spare(bits) * if self.is_roomy { 16u8 } else { 4 } <= UBig::ONE << bits;
        let bits = ((&all - UBig::ONE).bit_len().max(1)..).find(wastes_little)?;
        let scale = (UBig::ONE << bits) / &all;
        jumps
            .iter_mut()
            .for_each(|weighted| weighted.ways *= &scale);
        jumps.push(Weighted {
            jump: Jump::to_block(node),
            ways: spare(bits),
        });
        Some(bits)
    }

    /// Each jump leaves less than one slot over, so with 64 slots a jump, or 16 in a large chain, few draws go on to a
    /// further block. A small chain can afford to settle up to 13 bits in one.
    fn bits_of_a_block(&self, jumps: usize, bits_in_all: usize) -> usize {
        let enough = (jumps.ilog2() as usize + if self.is_roomy { 6 } else { 4 }).min(16);
        if self.is_roomy && bits_in_all <= 13 {
            bits_in_all
        } else {
            enough.min(bits_in_all)
        }
    }

    /// Gives each jump as many whole slots as its ways come to, and takes those ways from it. Returns the number of
    /// slots left over, which lead to the next block to be made.
    fn fill(
        &mut self,
        block: usize,
        bits: usize,
        bits_a_slot: usize,
        jumps: &mut [Weighted],
    ) -> Option<u32> {
        let first = self.shares.len();
        let mut spare_slots = 1 << bits;
        for Weighted { jump, ways } in jumps {
            let slots = u32::try_from(&*ways >> bits_a_slot).ok()?;
            *ways -= UBig::from(slots) << bits_a_slot;
            if slots > 0 {
                self.shares.push(Share { jump: *jump, slots });
            }
            spare_slots -= slots;
        }
        if spare_slots > 0 {
            self.shares.push(Share {
                jump: Jump::to_block(self.blocks.len()),
                slots: spare_slots,
            });
        }
        self.blocks[block] = SlotBlock {
            bits: bits as u32,
            shares: first..self.shares.len(),
        };
        Some(spare_slots)
    }
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;

    use super::*;

    /// Follows the blocks with fractions, to the chances of this amount and of starting again.
    fn chance_of(amount: i64, block: usize, plan: &Plan) -> (RBig, RBig) {
        let (mut hits, mut restarts, mut all) =
            (RBig::ZERO, RBig::ZERO, 1u32 << plan.blocks[block].bits);
        let shares = &plan.shares[plan.blocks[block].shares.clone()];
        assert_eq!(shares.iter().map(|share| share.slots).sum::<u32>(), all);
        for &Share { jump, slots } in shares {
            let (hit, restart) = match jump.to {
                EXIT => (RBig::from(u8::from(jump.amount == amount)), RBig::ZERO),
                0 => (RBig::ZERO, RBig::ONE),
                to if to as usize == block => {
                    all -= slots;
                    continue;
                }
                to => chance_of(amount, to as usize, plan),
            };
            hits += hit * RBig::from(slots);
            restarts += restart * RBig::from(slots);
        }
        (hits / RBig::from(all), restarts / RBig::from(all))
    }

    #[test]
    fn every_outcome_gets_exactly_its_chance() {
        let cases: [&[u128]; 5] = [
            &[1],
            &[1, 2, 3],
            &[1, 7775],
            &[1, 6u128.pow(40), 5u128.pow(41), 12345],
            &[7; 300],
        ];
        for (ways, is_roomy) in cases
            .into_iter()
            .flat_map(|ways| [(ways, true), (ways, false)])
        {
            let mut plan = Plan::new(1, is_roomy);
            let weighted = |(amount, &ways): (i64, &u128)| Weighted {
                jump: Jump { to: EXIT, amount },
                ways: ways.into(),
            };
            plan.add_node(0, (0..).zip(ways).map(weighted).collect())
                .unwrap();
            for (amount, &own) in (0..).zip(ways) {
                let (hits, restarts) = chance_of(amount, 0, &plan);
                assert_eq!(
                    hits / (RBig::ONE - restarts),
                    RBig::from(own) / RBig::from(ways.iter().sum::<u128>())
                );
            }
        }
    }
}
