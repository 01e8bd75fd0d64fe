//! What becomes of one die, under the modifiers that treat each die alone.

use super::evaluator::{Evaluator, LOOKING_UP, of_a_die};
use crate::notation::tree::{AnyOf, Condition, Modifier, PoolTerm};
use crate::prob::{SparsePmf, Weight};
use crate::support::error::Result;

/// A die that may explode, by what it adds: where that is its last roll, and where another follows.
pub struct Exploding<W> {
    pub stops: SparsePmf<W>,
    pub goes_on: SparsePmf<W>,
}

impl<W: Weight> Evaluator<W> {
    /// The die's value after a modifier that leaves it one die.
    pub(super) fn modified(
        &mut self,
        die: &SparsePmf<W>,
        modifier: &Modifier,
        pool: &PoolTerm,
    ) -> Result<SparsePmf<W>> {
        self.spend(
            (die.entries.len() + pool.die.sides().len()) as u64,
            die.cost() + LOOKING_UP,
        )?;
        let fresh = of_a_die::<W>(&pool.die);
        let rerolled = |on: &AnyOf, into: SparsePmf<W>| {
            let (again, stays) = die.split(|value| on.is_met_by(value));
            stays.or(into.scaled(&again.mass()))
        };
        Ok(match modifier {
            Modifier::Least(least) => die.map(|value| value.max(*least)),
            Modifier::Most(most) => die.map(|value| value.min(*most)),
            Modifier::RerollOnce(on) => rerolled(on, fresh),
            Modifier::RerollUntilClear(on) => {
                let (sides, (_, clear)) = (
                    pool.die.sides().len(),
                    fresh.split(|face| on.is_met_by(face)),
                );
                rerolled(
                    on,
                    clear.scaled(&W::ratio(sides, sides - on.sides_meeting_it(&pool.die))),
                )
            }
            Modifier::Explode(how, on) => {
                self.exploded(&by_value(die, *on, 0), &by_value(&fresh, *on, how.penalty))?
            }
            Modifier::Keep(_) => die.clone(),
        })
    }

    /// What the die, and any that it explodes into, add to the result. None of the modifiers may keep or drop.
    pub(super) fn worth(
        &mut self,
        die: &SparsePmf<W>,
        modifiers: &[Modifier],
        pool: &PoolTerm,
    ) -> Result<SparsePmf<W>> {
        match modifiers {
            [] => Ok(die.map(|value| pool.worth(value))),
            [Modifier::Explode(how, on), rest @ ..] if how.gains_dice => {
                let first = self.by_worth(by_value(die, *on, 0), rest, pool)?;
                let fresh = by_value(&of_a_die(&pool.die), *on, how.penalty);
                let extra = self.by_worth(fresh, rest, pool)?;
                self.exploded(&first, &extra)
            }
            [first, rest @ ..] => {
                let die = self.modified(die, first, pool)?;
                self.worth(&die, rest, pool)
            }
        }
    }

    pub(super) fn by_worth(
        &mut self,
        Exploding { stops, goes_on }: Exploding<W>,
        rest: &[Modifier],
        pool: &PoolTerm,
    ) -> Result<Exploding<W>> {
        self.spend(
            (stops.entries.len() + goes_on.entries.len()) as u64,
            stops.cost() + LOOKING_UP,
        )?;
        Ok(Exploding {
            stops: self.worth(&stops, rest, pool)?,
            goes_on: self.worth(&goes_on, rest, pool)?,
        })
    }

    fn exploded(&mut self, first: &Exploding<W>, extra: &Exploding<W>) -> Result<SparsePmf<W>> {
        let (mut ended, mut going) = (first.stops.clone(), first.goes_on.clone());
        while going.mass().float() > self.least {
            self.spend(ended.entries.len() as u64, going.cost() + LOOKING_UP / 3)?;
            ended = ended.or(self.plus(&going, &extra.stops)?);
            going = self.plus(&going, &extra.goes_on)?;
        }
        ended.lost += going.mass().float();
        Ok(ended)
    }
}

pub fn by_value<W: Weight>(die: &SparsePmf<W>, on: Condition, penalty: i64) -> Exploding<W> {
    let (goes_on, stops) = die.split(|value| on.is_met_by(value));
    Exploding {
        stops: stops.map(|value| value - penalty),
        goes_on: goes_on.map(|value| value - penalty),
    }
}
