//! An expression that has been read, and all that can be asked of it.

use std::sync::{Arc, OnceLock};

use dashu_int::UBig;

use super::chances::{Exact, Floats, RawMoments};
use super::read::read;
use super::rolling::{Rolled, Roller};
use super::tree::Node;
use super::words::in_words;
use crate::dice::Dice;
use crate::prob::{Chance, Rounded, SparsePmf, common_multiple};
use crate::rules::enumerate::{Outcome, Outcomes};
use crate::rules::{Die, Stop, Table};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::watch::Watch;

/// In a chain, dice explode until this chance is left. It is far below where endless states are cut.
const MIN_IN_A_CHAIN: f64 = 1e-26;
/// The outcome that stands for all the explosions beyond that.
const BEYOND: i64 = i64::MAX;

pub struct Expression {
    root: Node,
    outcomes: OnceLock<Result<Arc<Outcomes>>>,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self {
            root: read(text)?,
            outcomes: OnceLock::new(),
        })
    }

    pub fn in_words(&self) -> String {
        in_words(&self.root)
    }

    /// Whether its value is 1 for yes and 0 for no.
    pub fn is_a_test(&self) -> bool {
        self.root.is_a_test()
    }

    pub fn explodes(&self) -> bool {
        self.root.explodes()
    }

    /// How many dice of how many sides, if it is just `NdS`.
    pub fn as_plain_dice(&self) -> Option<(usize, u32)> {
        let Node::Pool(pool) = &self.root else {
            return None;
        };
        let is_plain = pool.die.is_plain() && pool.modifiers.is_empty() && !pool.is_counted();
        match pool.count {
            Node::Number(count) if is_plain => {
                Some((count as usize, pool.die.sides().len() as u32))
            }
            _ => None,
        }
    }

    pub fn in_floats(&self, solver: &mut Floats) -> Result<SparsePmf<Rounded>> {
        solver.spread(&self.root)
    }

    /// `None` if it has no end, or would take more than this `work`.
    pub fn in_fractions(&self, work: u64) -> Option<SparsePmf<Chance>> {
        Exact::new(work, 0.0, &Watch::new()).whole(&self.root)
    }

    pub fn moments(&self, work: u64) -> Option<RawMoments> {
        Exact::new(work, 0.0, &Watch::new()).moments(&self.root)
    }

    /// With `tells`, it keeps what each die did.
    pub fn roll(&self, dice: &mut Dice, tells: bool) -> Result<Rolled> {
        let mut throw = |count: usize, die: &Die, faces: &mut Vec<i64>| {
            let sides = die.sides();
            faces.extend((0..count).map(|_| sides[dice.roll(sides.len() as u32) as usize - 1]));
            Ok(())
        };
        let mut roller = Roller::new(&mut throw, tells);
        Ok(Rolled {
            total: roller.value(&self.root)?,
            pieces: roller.pieces.unwrap_or_default(),
        })
    }

    /// As one roll. Exploring may get `None`, for explosions too rare to list: the next step must then fail with
    /// [`beyond_listing`](Self::beyond_listing).
    pub fn roll_at(&self, table: &mut Table) -> Result<Option<i64>, Stop> {
        let listed = || self.outcomes.get_or_init(|| self.list()).clone();
        let rolled = |table: &mut Table| {
            let mut stop = None;
            let mut throw = |count: usize, die: &Die, faces: &mut Vec<i64>| {
                stop = table.roll_in_any_order(count, die, faces).err();
                stop.as_ref()
                    .map_or(Ok(()), |_| Err(Error::rules("the table has stopped")))
            };
            let value = Roller::new(&mut throw, false).value(&self.root);
            value.map_err(|fault| stop.unwrap_or_else(|| table.stop(fault)))
        };
        Ok(Some(table.as_one_roll(listed, rolled)?).filter(|&value| value != BEYOND))
    }

    /// As an overflow, it has exploring cut the game there.
    pub fn beyond_listing() -> Error {
        Error::too_large("overflow: dice that explode have no highest value").into_an_overflow()
    }

    fn list(&self) -> Result<Arc<Outcomes>> {
        let spread = Exact::new(limits::EXPRESSION_WORK, MIN_IN_A_CHAIN, &Watch::new())
            .spread(&self.root)?;
        let all = spread.entries.iter().fold(UBig::ONE, |all, (_, chance)| {
            common_multiple(&all, &chance.all)
        });
        let outcome = |(value, chance): &(i64, Chance)| Outcome {
            value: *value,
            ways: chance.ways_out_of(&all),
        };
        let mut each: Vec<Outcome> = spread.entries.iter().map(outcome).collect();
        let ways = each
            .iter()
            .fold(all.clone(), |left, outcome| left - &outcome.ways);
        if !ways.is_zero() {
            each.push(Outcome {
                value: BEYOND,
                ways,
            });
        }
        Ok(Arc::new(Outcomes { each, all }))
    }
}
