//! Arithmetic on the state and counting dice are most of what rules do, so they have a short way to their register.
//!
//! Each gives `None` for a case that needs the long way.

use std::rc::Rc;

use super::core::Machine;
use crate::script::builtins::ArrayUse;
use crate::script::code::{Constant, Operand, Root, StoreTarget};
use crate::script::values::arrays;
use crate::script::values::halt::ScriptResult;
use crate::script::values::operators::Operator;
use crate::script::values::value::Val;

impl Machine {
    #[inline(always)]
    pub(super) fn integer_arithmetic(
        &self,
        operator: Operator,
        left: Operand,
        right: Operand,
    ) -> Option<i64> {
        operator.on_integers(self.memory.get(left).int()?, self.memory.get(right).int()?)
    }

    #[inline(always)]
    pub(super) fn integer_field(&self, key: Constant) -> Option<i64> {
        match &self.memory.registers[self.memory.frame.this?] {
            Val::Map(map) if Rc::ptr_eq(&map.keys, &self.state_keys) => {
                map.values[self.state_places[key as usize]? as usize].int()
            }
            _ => None,
        }
    }

    /// `this.key = 1` or `this.key += 1`, where `this` is like the state and is not shared.
    #[inline(always)]
    pub(super) fn store_integer(
        &mut self,
        target: &StoreTarget,
        operator: Option<Operator>,
        value: Operand,
    ) -> Option<()> {
        let (Root::This, [turn]) = (target.root, &*target.path) else {
            return None;
        };
        let (Operand::Constant(key), value) = (turn.index, self.memory.get(value).int()?) else {
            return None;
        };
        let Val::Map(map) = &mut self.memory.registers[self.memory.frame.this?] else {
            return None;
        };
        let map = Rc::get_mut(map).filter(|map| Rc::ptr_eq(&map.keys, &self.state_keys))?;
        let Val::Int(own) = &mut map.values[self.state_places[key as usize]? as usize] else {
            return None;
        };
        *own = operator.map_or(Some(value), |operator| operator.on_integers(*own, value))?;
        Some(())
    }

    #[inline(always)]
    pub(super) fn count_or_sum(
        &mut self,
        how: ArrayUse,
        arguments: &[Operand],
    ) -> ScriptResult<Option<i64>> {
        let (memory, fuel) = (&self.memory, &mut self.fuel);
        let [items @ Operand::Variable(_), others @ ..] = arguments else {
            return Ok(None);
        };
        let other = others.first().map(|&other| memory.get(other));
        Ok(match (how, memory.get(*items), other) {
            (ArrayUse::Count, Val::List(items), Some(wanted @ Val::Int(_))) => {
                Some(arrays::count_one(items, wanted, fuel)? as i64)
            }
            (ArrayUse::Sum, Val::List(items), None) => Some(arrays::sum(items, fuel)?),
            _ => None,
        })
    }
}
