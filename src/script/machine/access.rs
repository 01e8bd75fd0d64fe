//! Reading and changing the parts of a value, by key and by index.

use std::rc::Rc;

use smallvec::SmallVec;

use super::core::Machine;
use super::memory::Location;
use crate::script::builtins::{Changing, unknown_function};
use crate::script::code::{Bytecode, Constant, Operand, Root, StoreTarget, Turn};
use crate::script::values::arrays::{self, place_at};
use crate::script::values::halt::{Fuel, Halt, ScriptResult, mistake, too_large};
use crate::script::values::library;
use crate::script::values::operators::{Operator, unshared};
use crate::script::values::value::{Map, Text, Val};
use crate::support::error::{Error, nearest};
use crate::support::limits;
use crate::support::safe_text::excerpt;
use crate::support::words::counted;

impl Machine {
    #[inline(always)]
    pub(super) fn field(&mut self, key: Constant) -> ScriptResult<Val> {
        part_of(
            self.memory.this()?,
            &self.memory.constants[key as usize],
            true,
            &mut self.fuel,
        )
    }

    pub(super) fn property(&mut self, of: Operand, key: Constant) -> ScriptResult<Val> {
        let value = part_of(
            self.memory.get(of),
            &self.memory.constants[key as usize],
            true,
            &mut self.fuel,
        )?;
        self.memory.release(&[of]);
        Ok(value)
    }

    pub(super) fn index(&mut self, of: Operand, index: Operand) -> ScriptResult<Val> {
        let value = part_of(
            self.memory.get(of),
            self.memory.get(index),
            false,
            &mut self.fuel,
        )?;
        self.memory.release(&[of]);
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn store(
        &mut self,
        target: &StoreTarget,
        operator: Option<Operator>,
        value: Operand,
    ) -> ScriptResult<()> {
        let (value, slot) = (self.memory.take(value), self.writable(target.root)?);
        match (&*target.path, slot) {
            ([], _) if target.root == Root::This && operator.is_none() => {
                let old = std::mem::replace(self.memory.at(slot), value);
                self.keep_as_the_spare(old);
                Ok(())
            }
            ([], _) => assign(self.memory.at(slot), operator, value, &mut self.fuel),
            ([path @ .., last], _) => self.store_deeply(slot, path, last, operator, value),
        }
    }

    #[inline(never)]
    fn store_deeply(
        &mut self,
        slot: Location,
        path: &[Turn],
        last: &Turn,
        operator: Option<Operator>,
        value: Val,
    ) -> ScriptResult<()> {
        let index = self.memory.get(last.index).clone();
        self.with_target(slot, path, |whole, fuel| match whole {
            Val::Text(_) | Val::Int(_) => store_in_a_scalar(whole, &index, operator, value, fuel),
            _ => assign(
                part_to_change(whole, &index, operator.is_none(), fuel)?,
                operator,
                value,
                fuel,
            ),
        })
    }

    pub(super) fn change(
        &mut self,
        how: Changing,
        name: &str,
        target: &StoreTarget,
        arguments: &[Operand],
        program: &Bytecode,
    ) -> ScriptResult<Val> {
        let mut others = SmallVec::<[Val; 2]>::new();
        arguments
            .iter()
            .for_each(|&argument| others.push(self.memory.take(argument)));
        let slot = self.writable(target.root)?;
        self.with_target(slot, &target.path, |subject, fuel| {
            if let Val::List(items) = subject
                && let Some(result) =
                    arrays::change(how, unshared(items, fuel)?, &mut others, fuel)?
            {
                return Ok(result);
            }
            let unknown = |subject: &Val| {
                unknown_function(
                    name,
                    &[std::slice::from_ref(subject), &others].concat(),
                    &program.signatures(),
                )
            };
            library::change(name, subject, &others, fuel)?
                .ok_or_else(|| Halt::mistake(unknown(subject)))
        })
    }

    #[inline(always)]
    fn with_target<T>(
        &mut self,
        slot: Location,
        path: &[Turn],
        work: impl FnOnce(&mut Val, &mut Fuel) -> ScriptResult<T>,
    ) -> ScriptResult<T> {
        if path.is_empty() {
            return work(self.memory.at(slot), &mut self.fuel);
        }
        let path: SmallVec<[Val; 2]> = path
            .iter()
            .map(|turn| self.memory.get(turn.index).copy())
            .collect();
        let mut subject = self.memory.at(slot);
        for index in &path {
            subject = part_to_change(subject, index, false, &mut self.fuel)?;
        }
        work(subject, &mut self.fuel)
    }

    #[inline(always)]
    fn writable(&mut self, root: Root) -> ScriptResult<Location> {
        let slot = self.memory.slot(root)?;
        match slot {
            Location::Cell(cell) if cell < self.frozen_cells => return Err(changes_the_top_level()),
            _ if root == Root::This => {
                self.stores[self.stores_made % self.stores.len()] =
                    Some((self.memory.frame.code, self.memory.frame.address));
                self.stores_made += 1;
            }
            _ => {}
        }
        Ok(slot)
    }
}

#[cold]
fn changes_the_top_level() -> Halt {
    let help = "a step may depend only on its state, so keep it in `this`";
    Error::rules("a closure changes a variable that was made outside the functions")
        .with_help(help)
        .into()
}

#[inline(always)]
fn assign(
    target: &mut Val,
    operator: Option<Operator>,
    value: Val,
    fuel: &mut Fuel,
) -> ScriptResult<()> {
    let Some(operator) = operator else {
        target.replace(value);
        return Ok(());
    };
    if let (Val::Int(own), Val::Int(other)) = (&mut *target, &value)
        && let Some(result) = operator.on_integers(*own, *other)
    {
        *own = result;
        return Ok(());
    }
    operator.update(target, value, fuel)
}

/// With `is_after_a_dot`, a key can also name a getter, as in `dice.len`.
#[inline(always)]
fn part_of(whole: &Val, index: &Val, is_after_a_dot: bool, fuel: &mut Fuel) -> ScriptResult<Val> {
    let found = match (whole, index) {
        (Val::Map(map), Val::Text(key)) => map.get(key),
        (Val::List(items), Val::Int(index)) => {
            place_at(*index, items.len()).map(|place| &items[place])
        }
        _ => None,
    };
    match found {
        Some(Val::Int(number)) => Ok(Val::Int(*number)),
        Some(part) => Ok(part.clone()),
        None => unusual_part(whole, index, is_after_a_dot, fuel),
    }
}

#[inline(never)]
fn unusual_part(
    whole: &Val,
    index: &Val,
    is_after_a_dot: bool,
    fuel: &mut Fuel,
) -> ScriptResult<Val> {
    let both = [whole.clone(), index.clone()];
    let found = match (whole, index) {
        (Val::Map(_), _) => None,
        (Val::List(items), Val::Text(key)) if is_after_a_dot && **key == "len" => {
            Some(Val::Int(items.len() as i64))
        }
        (_, Val::Text(key)) => library::call(&format!("get${key}"), &both[..1], fuel)?,
        (Val::Text(_), Val::Int(_)) => {
            library::call("get", &both, fuel)?.filter(|letter| !matches!(letter, Val::Unit))
        }
        (Val::Text(_), Val::Range(_)) => library::call("sub_string", &both, fuel)?,
        (Val::Int(_), Val::Int(_)) => library::call("get_bit", &both, fuel)?,
        (Val::Int(_), Val::Range(_)) => library::call("get_bits", &both, fuel)?,
        _ => None,
    };
    found.ok_or_else(|| no_such_part(whole, index))
}

/// A letter of a string, or some bits of an integer.
fn store_in_a_scalar(
    whole: &mut Val,
    index: &Val,
    operator: Option<Operator>,
    value: Val,
    fuel: &mut Fuel,
) -> ScriptResult<()> {
    let mut part = unusual_part(whole, index, false, fuel)?;
    assign(&mut part, operator, value, fuel)?;
    let setter = match (&*whole, index) {
        (Val::Text(_), _) => "set",
        (_, Val::Range(_)) => "set_bits",
        _ => "set_bit",
    };
    let message = format!("cannot put {} into {} here", part.a_type(), whole.a_type());
    library::change(setter, whole, &[index.clone(), part], fuel)?
        .map(drop)
        .ok_or_else(|| mistake(message))
}

#[inline(always)]
fn part_to_change<'a>(
    whole: &'a mut Val,
    index: &Val,
    may_add: bool,
    fuel: &mut Fuel,
) -> ScriptResult<&'a mut Val> {
    let place = match (&*whole, index) {
        (Val::Map(map), Val::Text(key)) => {
            Some(map.place_of(key)).filter(|place| may_add || place.is_ok())
        }
        (Val::List(items), Val::Int(index)) => place_at(*index, items.len()).map(Ok),
        _ => None,
    };
    match (whole, place, index) {
        (Val::List(items), Some(Ok(place)), _) => Ok(&mut unshared(items, fuel)?[place]),
        (Val::Map(map), Some(place), Val::Text(key)) => {
            if Rc::strong_count(map) > 1 {
                fuel.new_list(map.values.len())?;
            }
            let map = Rc::make_mut(map);
            let place = place.or_else(|place| add_key(map, place, key, fuel).map(|()| place))?;
            Ok(&mut map.values[place])
        }
        (whole, ..) => Err(no_such_part(whole, index)),
    }
}

#[cold]
fn add_key(map: &mut Map, place: usize, key: &Text, fuel: &mut Fuel) -> ScriptResult<()> {
    let length = map.keys.len() + 1;
    if length > limits::MAP_ITEMS {
        return Err(too_large());
    }
    fuel.grow(
        if Rc::strong_count(&map.keys) > 1 {
            length
        } else {
            2
        },
        length,
    )?;
    fuel.scan(length / 4)?;
    Rc::make_mut(&mut map.keys).insert(place, key.clone());
    map.values.insert(place, Val::Unit);
    Ok(())
}

#[cold]
fn no_such_part(whole: &Val, index: &Val) -> Halt {
    Halt::mistake(match (whole, index) {
        (Val::Map(map), Val::Text(key)) => {
            let known: Vec<&str> = map.keys.iter().map(|key| key.as_str()).collect();
            let help = nearest(key, &known).map_or_else(
                || "check the spelling; a key of the state must be defined in `start`".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            Error::rules(format!("there is no key `{}`", excerpt(key))).with_help(help)
        }
        (Val::List(items), Val::Int(index)) => Error::rules(format!(
            "there is no item {index} in an array of {}",
            counted(items.len(), "item", "items")
        ))
        .with_help("items count from 0, and -1 is the last"),
        (Val::Unit, _) => Error::rules("there is no array or map here to take an item from")
            .with_help("`sort`, `push` and `reverse` change an array in place, and return nothing"),
        (Val::Text(_), Val::Int(index)) => {
            Error::rules(format!("there is no letter {index} in this string"))
        }
        (_, Val::Text(key)) => {
            Error::rules(format!("{} has no key `{}`", whole.a_type(), excerpt(key)))
        }
        (Val::Map(_), _) => Error::rules(format!("a key must be a string, not {}", index.a_type()))
            .with_help("make one with `to_string()`"),
        _ => Error::rules(format!(
            "cannot take an item of {} by {}",
            whole.a_type(),
            index.a_type()
        )),
    })
}
