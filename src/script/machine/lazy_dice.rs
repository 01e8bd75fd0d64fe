//! Instructions that meet lazy dice. Each finds out only what it needs, or else settles them into an ordinary array.
//!
//! Nothing else in the machine looks inside lazy dice.

use std::rc::Rc;

use super::core::{Context, Machine};
use super::memory::Location;
use super::probing::Meeting;
use super::table::{Asking, table_of};
use crate::script::builtins::{ArrayUse, Changing};
use crate::script::code::{Address, Instruction, Operand, Register, Test};
use crate::script::rolls::faces::FaceSet;
use crate::script::rolls::lazy_roll::{Known, LazyRoll, Narrowing, RollPart, Unknown};
use crate::script::rolls::narrowing::in_words;
use crate::script::values::arrays::{kept_count, place_at};
use crate::script::values::halt::{Cause, ScriptResult};
use crate::script::values::order::same;
use crate::script::values::value::{Kept, LazyDice, Val};
use crate::support::limits;

impl Machine {
    /// Returns whether it has dealt with the instruction, or made some way towards that.
    #[inline]
    pub(super) fn meet_lazy_dice(
        &mut self,
        instruction: &Instruction,
        context: &mut Context<'_>,
    ) -> ScriptResult<bool> {
        if self.memory.summing.is_some() && !self.is_probing {
            return self.go_on_summing(instruction, context).map(|()| true);
        }
        let mut found = None;
        instruction.inputs(&mut |root| {
            if found.is_none()
                && let Ok(slot) = self.memory.slot(root)
                && let Val::Lazy(dice) = self.memory.at(slot)
            {
                found = Some((slot, dice.clone()));
            }
        });
        found.map_or(Ok(false), |(slot, dice)| {
            self.meet(instruction, slot, &dice, context)
        })
    }

    fn meet(
        &mut self,
        instruction: &Instruction,
        slot: Location,
        dice: &LazyDice,
        context: &mut Context<'_>,
    ) -> ScriptResult<bool> {
        use Instruction::*;
        let is_first = |operand: &Operand| matches!(self.memory.get(*operand), Val::Lazy(_));
        let meeting = match instruction {
            Move { .. }
            | This { .. }
            | NewCell { .. }
            | ReadCell { .. }
            | Closure { .. }
            | Return(_)
            | Jump {
                test: Test::IsUnit(_),
                ..
            } => Meeting::Passes,
            Read {
                how:
                    ArrayUse::TypeOf | ArrayUse::IsMap | ArrayUse::IsFunction | ArrayUse::HasFunction,
                ..
            } => Meeting::Passes,
            CallValue { function, .. }
                if Self::code_of(self.memory.get(*function), context.program(), 0, 8).is_some() =>
            {
                Meeting::Passes
            }
            Call { .. } if self.is_probing => Meeting::Passes,
            _ if self.is_probing => return Err(Cause::Paused.into()),
            Call {
                code, arguments, ..
            } => match (context.program().functions[*code].by_faces, &arguments[..]) {
                (Some(how), [first, function]) if is_first(first) => {
                    self.by_faces(how, dice, &self.memory.get(*function).clone(), context)
                }
                _ => Meeting::Passes,
            },
            Read {
                how: ArrayUse::Sum,
                arguments,
                ..
            } if self.can_sum(dice) => {
                return self
                    .begin_summing(dice, arguments[0], context)
                    .map(|()| true);
            }
            Read { how, arguments, .. } if is_first(&arguments[0]) => self.read_open(
                *how,
                dice,
                arguments.get(1).map(|&other| self.memory.get(other)),
            ),
            Property { key, .. } if matches!(&self.memory.constants[*key as usize], Val::Text(key) if **key == "len") => {
                self.read_open(ArrayUse::Len, dice, None)
            }
            Index { of, index, .. } if is_first(of) => {
                self.index_open(dice, self.memory.get(*index))
            }
            Next {
                item,
                cursor,
                when_done,
            } if dice.kept.is_none() => {
                return self
                    .next_open(dice, *item, *cursor, *when_done, context)
                    .map(|()| true);
            }
            Change {
                how: Changing::Sort,
                target,
                ..
            } if target.path.is_empty() && dice.mapped.is_none() => Meeting::Gives(Ok(Val::Unit)),
            _ => Meeting::NeedsThemSettled,
        };
        match meeting {
            Meeting::Passes => return Ok(false),
            Meeting::Gives(Ok(value)) => self.finish(instruction, value),
            Meeting::Gives(Err(unknown)) => {
                self.narrow(dice.roll, unknown, Asking::Roll, context)?
            }
            Meeting::NeedsThemSettled => match self.roll_of(dice).settled(dice) {
                Ok(array) => *self.memory.at(slot) = array,
                Err(unknown) => self.narrow(dice.roll, unknown, Asking::RestOfARoll, context)?,
            },
        }
        Ok(true)
    }

    fn finish(&mut self, instruction: &Instruction, result: Val) {
        if let Some(to) = instruction.output() {
            self.memory.set(to, result);
        }
        self.memory.frame.address += 1;
    }

    /// Asks the table which way one part turned out.
    fn narrow(
        &mut self,
        roll: usize,
        Unknown { part, narrowing }: Unknown,
        asking: Asking,
        context: &mut Context<'_>,
    ) -> ScriptResult<()> {
        let table = table_of(context, "roll")?;
        self.before(asking, table)?;
        let LazyRoll { die, parts } = &mut self.memory.rolls[roll];
        let old = parts.remove(part);
        self.fuel.scan(die.faces.len())?;
        if narrowing == Narrowing::EveryFace {
            let ranks: Vec<usize> = old.faces.ranks().collect();
            let handful = table.handful(old.count, || die.restricted_to(&old.faces), &die.die)?;
            parts.extend(
                handful
                    .chunk_by(|a, b| a == b)
                    .map(|alike| RollPart::new(FaceSet::only(ranks[alike[0]]), alike.len(), None)),
            );
        } else {
            let ways = self.narrowings.of(die, old, narrowing.clone())?;
            let taken = table.outcome(&ways.outcomes, &|outcome| {
                in_words(die, &narrowing, outcome)
            })?;
            parts.extend(ways.parts[taken].iter().cloned());
        }
        parts.sort_unstable_by_key(|part| part.faces.lowest());
        self.widen(table);
        Ok(())
    }

    /// A player who chooses has seen the dice, so all that are still of any use are settled first.
    pub(super) fn show_the_player_every_die(
        &mut self,
        context: &mut Context<'_>,
    ) -> ScriptResult<()> {
        while !self.memory.rolls.is_empty()
            && let Some((roll, unknown)) = self.first_unsettled(context.loaded)?
        {
            self.narrow(roll, unknown, Asking::RestOfARoll, context)?;
        }
        Ok(())
    }

    fn read_open(&self, how: ArrayUse, dice: &LazyDice, other: Option<&Val>) -> Meeting {
        use ArrayUse::*;
        let roll = self.roll_of(dice);
        let count_any = |wanted: &[Val]| {
            roll.count(&roll.faces_where(dice, |value| wanted.iter().any(|each| same(each, value))))
        };
        let number = |count: usize| Val::Int(count as i64);
        let kept = |count| Kept {
            count,
            are_highest: how == Highest,
        };
        Meeting::Gives(match (how, other) {
            (Len, None) => roll.length(dice).map(number),
            (IsEmpty, None) => roll.length(dice).map(|length| Val::bool(length == 0)),
            _ if dice.kept.is_some() => return Meeting::NeedsThemSettled,
            (Count, Some(Val::List(wanted))) if wanted.iter().all(Val::is_a_face) => {
                count_any(wanted).map(number)
            }
            (Count, Some(wanted)) if wanted.is_a_face() => {
                count_any(std::slice::from_ref(wanted)).map(number)
            }
            (Contains, Some(wanted)) if wanted.is_a_face() => {
                count_any(std::slice::from_ref(wanted)).map(|count| Val::bool(count > 0))
            }
            (Highest | Lowest, None) => return one_of(roll.ends(dice, kept(1))),
            (Highest | Lowest, Some(&Val::Int(count))) => match kept_count(count) {
                Ok(count) => Ok(Val::Lazy(Rc::new(LazyDice {
                    kept: Some(kept(count)),
                    ..dice.clone()
                }))),
                Err(_) => return Meeting::NeedsThemSettled,
            },
            _ => return Meeting::NeedsThemSettled,
        })
    }

    /// From whichever end is nearer.
    fn index_open(&self, dice: &LazyDice, index: &Val) -> Meeting {
        let roll = self.roll_of(dice);
        let (Val::Int(index), None, None) = (index, &dice.mapped, dice.kept) else {
            return Meeting::NeedsThemSettled;
        };
        let length = match roll.length(dice) {
            Ok(length) => length,
            Err(unknown) => return Meeting::Gives(Err(unknown)),
        };
        let Some(place) = place_at(*index, length) else {
            return Meeting::NeedsThemSettled;
        };
        let are_highest = 2 * place >= length;
        one_of(roll.ends(
            dice,
            Kept {
                count: if are_highest {
                    length - place
                } else {
                    place + 1
                },
                are_highest,
            },
        ))
    }

    /// The register after the cursor counts the dice of the lowest face that the loop has had.
    fn next_open(
        &mut self,
        dice: &LazyDice,
        item: Register,
        cursor: Register,
        when_done: Address,
        context: &mut Context<'_>,
    ) -> ScriptResult<()> {
        let roll = self.roll_of(dice);
        let Some(rank) = roll.possible(&dice.faces).lowest() else {
            self.memory.frame.address = when_done;
            return Ok(());
        };
        let (face, value) = (FaceSet::only(rank), roll.value(dice, rank).clone());
        let count = match roll.count(&face) {
            Ok(count) => count as i64,
            Err(unknown) => return self.narrow(dice.roll, unknown, Asking::Roll, context),
        };
        let taken = self.memory.register(cursor + 1).int().unwrap_or(0) + 1;
        if taken == count {
            self.memory.set(
                cursor,
                Val::Lazy(Rc::new(LazyDice {
                    faces: dice.faces.without(&face),
                    ..dice.clone()
                })),
            );
        }
        self.memory.set(cursor + 1, Val::Int(taken % count));
        self.memory.set(item, value);
        self.memory.frame.address += 1;
        Ok(())
    }

    fn can_sum(&self, dice: &LazyDice) -> bool {
        let is_small = |value: &Val| {
            value.int().is_some_and(|number| {
                number.unsigned_abs() <= i64::MAX as u64 / limits::DICE as u64
            })
        };
        let roll = self.roll_of(dice);
        match &dice.mapped {
            Some(_) => dice
                .faces
                .ranks()
                .all(|rank| is_small(roll.value(dice, rank))),
            None => !roll.die.die.has_words() && roll.die.die.can_total(limits::DICE),
        }
    }

    /// The dice are moved out of their register if nothing else needs them, so that those summed can be forgotten.
    fn begin_summing(
        &mut self,
        dice: &LazyDice,
        from: Operand,
        context: &Context<'_>,
    ) -> ScriptResult<()> {
        let frame = self.memory.frame;
        let still_live = context
            .loaded
            .demands(frame.code)?
            .during(&context.program().functions[frame.code], frame.address);
        if let Some(register) = from.register()
            && still_live.iter().all(|(live, _)| *live != register)
        {
            self.memory.set(register, Val::Unit);
        }
        self.memory.summing = Some(dice.clone());
        Ok(())
    }

    /// With no lazy rolls, instructions need not be looked at for lazy dice.
    fn forget_spent_rolls(&mut self) {
        let may_hold_dice = |value: &Val| matches!(value, Val::Lazy(_) | Val::Function(_));
        let memory = &mut self.memory;
        if memory.cells.len() == self.frozen_cells && !memory.registers.iter().any(may_hold_dice) {
            memory.rolls.clear();
        }
    }

    fn go_on_summing(
        &mut self,
        instruction: &Instruction,
        context: &mut Context<'_>,
    ) -> ScriptResult<()> {
        let Some(dice) = &mut self.memory.summing else {
            return Ok(());
        };
        let roll = dice.roll;
        match self.memory.rolls[roll].sum(dice) {
            Ok(sum) => {
                self.memory.summing = None;
                self.finish(instruction, Val::Int(sum));
                self.forget_spent_rolls();
                Ok(())
            }
            Err(unknown) => self.narrow(roll, unknown, Asking::Roll, context),
        }
    }
}

/// The innermost of the values at one end. With none there, the ordinary instruction has an error to report.
fn one_of(values: Known<Vec<Val>>) -> Meeting {
    values
        .map(|mut values| values.pop())
        .transpose()
        .map_or(Meeting::NeedsThemSettled, Meeting::Gives)
}
