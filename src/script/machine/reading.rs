//! The built-in functions that only work a value out.

use std::rc::Rc;

use super::core::{Context, Machine, value_of};
use crate::script::builtins::{ArrayUse, unknown_function};
use crate::script::code::{Bytecode, Operand};
use crate::script::syntax::Range;
use crate::script::values::arrays;
use crate::script::values::halt::{Fuel, Halt, ScriptResult, mistake};
use crate::script::values::library;
use crate::script::values::value::{Function, Val};
use crate::support::error::Error;

impl Machine {
    #[inline(never)]
    pub(super) fn read(
        &mut self,
        how: ArrayUse,
        name: &str,
        arguments: &[Operand],
        context: &Context<'_>,
    ) -> ScriptResult<Val> {
        let (memory, fuel, program) = (&self.memory, &mut self.fuel, context.program());
        let found = match *arguments {
            [first] => read(how, memory.get(first), &[], program, fuel),
            [first, second] => read(how, memory.get(first), &[memory.get(second)], program, fuel),
            [first, second, third] => read(
                how,
                memory.get(first),
                &[memory.get(second), memory.get(third)],
                program,
                fuel,
            ),
            _ => Ok(None),
        };
        let result = match found? {
            Some(result) => result,
            None => self.ask_the_library(name, arguments, program)?,
        };
        self.memory.release(arguments);
        Ok(result)
    }

    #[inline(never)]
    pub(super) fn ask_the_library(
        &mut self,
        name: &str,
        arguments: &[Operand],
        program: &Bytecode,
    ) -> ScriptResult<Val> {
        let values = self.memory.copies_of(arguments);
        library::call(name, &values, &mut self.fuel)?
            .ok_or_else(|| Halt::mistake(unknown_function(name, &values, &program.signatures())))
    }
}

/// `None` for types that it does not know.
#[inline(always)]
fn read(
    how: ArrayUse,
    first: &Val,
    others: &[&Val],
    program: &Bytecode,
    fuel: &mut Fuel,
) -> ScriptResult<Option<Val>> {
    use ArrayUse::*;
    Ok(Some(match (how, first, others) {
        (IsMap, ..) => Val::bool(matches!(first, Val::Map(_))),
        (IsFunction, ..) => Val::bool(matches!(first, Val::Function(_))),
        (HasFunction, Val::Map(map), [Val::Text(key)]) => {
            Val::bool(matches!(map.get(key), Some(Val::Function(_))))
        }
        (HasFunction, ..) => Val::False,
        (TypeOf, ..) => {
            fuel.new_text(0)?;
            Val::text(first.type_name())
        }
        (_, Val::List(items), _) => return arrays::read(how, items, others, fuel),
        (Not, ..) => return Ok(first.flag().map(|flag| Val::bool(!flag))),
        (Negate, Val::Int(number), _) => return Ok(number.checked_neg().map(Val::Int)),
        (Abs, Val::Int(number), _) => return Ok(number.checked_abs().map(Val::Int)),
        (DivFloor, &Val::Int(a), &[&Val::Int(b)]) => {
            let quotient = a
                .checked_div(b)
                .ok_or_else(|| mistake(format!("cannot divide {a} by {b}")))?;
            Val::Int(quotient - i64::from(a % b != 0 && (a < 0) != (b < 0)))
        }
        (Min, Val::Int(a), [Val::Int(b)]) => Val::Int(*a.min(b)),
        (Max, Val::Int(a), [Val::Int(b)]) => Val::Int(*a.max(b)),
        (Len, Val::Map(map), _) => Val::Int(map.keys.len() as i64),
        (Contains, Val::Map(map), [Val::Text(key)]) => Val::bool(map.get(key).is_some()),
        (Contains, Val::Range(range), [Val::Int(number)]) => Val::bool(range.has(*number)),
        (Option, Val::Text(name), _) => option(name, program)?,
        (NameFunction, Val::Text(name), _) => Val::Function(Rc::new(Function::Named(name.clone()))),
        (Arity, ..) => Val::Int(
            Machine::code_of(first, program, 0, 2)
                .map_or(0, |code| program.functions[code].parameters.len() as i64),
        ),
        (ArrayUse::Range, ..) => return range(first, others, fuel),
        _ => return Ok(None),
    }))
}

fn option(name: &str, program: &Bytecode) -> ScriptResult<Val> {
    let Some(options) = &program.options else {
        let error = Error::rules("`option` cannot be used in `setup` or outside a function");
        return Err(error
            .with_help("read the option where it is needed, in `start` or `step`")
            .into());
    };
    Ok(value_of(&options.get(name)?.into()))
}

fn range(first: &Val, others: &[&Val], fuel: &mut Fuel) -> ScriptResult<Option<Val>> {
    let (start, end, step) = match (first, others) {
        (&Val::Int(start), &[&Val::Int(end)]) => (start, end, None),
        (&Val::Int(start), &[&Val::Int(end), &Val::Int(step)]) => (start, end, Some(step)),
        (Val::Range(range), &[&Val::Int(step)]) if !range.is_inclusive => {
            (range.start, range.end, Some(step))
        }
        (&Val::Float(start), &[&Val::Float(end), &Val::Float(step)]) => {
            return floats(start.get(), end.get(), step.get(), fuel).map(Some);
        }
        _ => return Ok(None),
    };
    if step == Some(0) {
        return Err(mistake("the step of a range cannot be zero"));
    }
    Ok(Some(Val::Range(Rc::new(Range {
        start,
        end,
        is_inclusive: false,
        step,
    }))))
}

fn floats(start: f64, end: f64, step: f64, fuel: &mut Fuel) -> ScriptResult<Val> {
    let mut all = Vec::new();
    let values = std::iter::successors(Some(start), |value| Some(value + step));
    for value in values.take_while(|&value| if step > 0.0 { value < end } else { value > end }) {
        fuel.grow(1, all.len() + 1)?;
        all.push(Val::float(value));
    }
    Ok(Val::list(all))
}
