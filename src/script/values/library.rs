//! Rhai's library, which is handed single calls of the functions that are seldom used.

use std::cell::RefCell;
use std::ops::{Range as Exclusive, RangeInclusive};
use std::rc::Rc;

use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicIteratorPackage, BasicMapPackage, BasicMathPackage,
    BasicStringPackage, BitFieldPackage, LogicPackage, MoreStringPackage, Package,
};
use rhai::{
    Caches, Dynamic, Engine, EvalAltResult, EvalContext, GlobalRuntimeState, Module, Scope,
};

use super::halt::{Fuel, ScriptResult, mistake, too_large};
use super::value::Val;
use crate::rules::Value;
use crate::script::syntax::Range;
use crate::support::limits;
use crate::support::safe_text::excerpt;

/// A call takes about as long as this many of our own instructions, and so does moving this many items to it and back.
const OPERATIONS_A_CALL: usize = 20;
/// A value that is shown to people is cut short past this depth, or this many items.
const DEEPEST_SHOWN: usize = 32;

struct Library {
    engine: Engine,
    global: GlobalRuntimeState,
    caches: Caches,
}

thread_local! {
    /// Rhai's core package is left out, since it can sleep.
    static LIBRARY: RefCell<Library> = {
        let mut module = Module::new();
        let packages = [
            ArithmeticPackage::init, BasicStringPackage::init, BasicIteratorPackage::init, BitFieldPackage::init,
            LogicPackage::init, BasicMathPackage::init, BasicArrayPackage::init, BasicMapPackage::init,
            MoreStringPackage::init,
        ];
        packages.iter().for_each(|add| add(&mut module));
        // Left lazy, every call would search the whole library.
        module.register_lazy_functions().build_index();
        let mut engine = Engine::new_raw();
        engine
            .register_global_module(Rc::new(module))
            .set_max_string_size(limits::STRING_BYTES)
            .set_max_array_size(limits::ARRAY_ITEMS)
            .set_max_map_size(limits::MAP_ITEMS);
        RefCell::new(Library { global: engine.new_global_runtime_state(), engine, caches: Caches::new() })
    };
}

/// `None` if the library has no such function for these types.
pub fn call(name: &str, arguments: &[Val], fuel: &mut Fuel) -> ScriptResult<Option<Val>> {
    let mut arguments = handed_over(arguments, fuel)?;
    run(name, &mut arguments)?
        .map(|result| taken_back(result, fuel))
        .transpose()
}

/// The same, for a function that may change its first argument.
pub fn change(
    name: &str,
    target: &mut Val,
    others: &[Val],
    fuel: &mut Fuel,
) -> ScriptResult<Option<Val>> {
    let mut arguments = handed_over(&[std::slice::from_ref(target), others].concat(), fuel)?;
    let Some(result) = run(name, &mut arguments)? else {
        return Ok(None);
    };
    *target = taken_back(arguments.swap_remove(0), fuel)?;
    taken_back(result, fuel).map(Some)
}

fn handed_over(arguments: &[Val], fuel: &mut Fuel) -> ScriptResult<Vec<Dynamic>> {
    let weight = fuel.weigh(arguments)?;
    fuel.operate(OPERATIONS_A_CALL + weight)?;
    Ok(arguments.iter().map(to_rhai).collect())
}

fn run(name: &str, arguments: &mut [Dynamic]) -> ScriptResult<Option<Dynamic>> {
    let mut arguments: Vec<&mut Dynamic> = arguments.iter_mut().collect();
    let result =
        LIBRARY.with_borrow_mut(
            |Library {
                 engine,
                 global,
                 caches,
             }| {
                EvalContext::new(engine, global, caches, &mut Scope::new(), None)
                    .call_native_fn_raw(name, !arguments.is_empty(), &mut arguments)
            },
        );
    result
        .map(Some)
        .or_else(|mut error| match error.unwrap_inner() {
            EvalAltResult::ErrorFunctionNotFound(..) | EvalAltResult::ErrorDotExpr(..) => Ok(None),
            EvalAltResult::ErrorDataTooLarge(..) => Err(too_large()),
            EvalAltResult::ErrorArithmetic(what, _) => Err(mistake(excerpt(what))),
            _ => Err(mistake(excerpt(&error.clear_position().to_string()))),
        })
}

fn to_rhai(value: &Val) -> Dynamic {
    match value {
        Val::Unit => Dynamic::UNIT,
        Val::False => false.into(),
        Val::True => true.into(),
        Val::Int(number) => (*number).into(),
        Val::Float(number) => number.get().into(),
        Val::Char(letter) => letter.get().into(),
        Val::Text(text) => text.as_str().into(),
        Val::List(items) => Dynamic::from_array(items.iter().map(to_rhai).collect()),
        Val::Map(map) => Dynamic::from_map(
            map.entries()
                .map(|(key, value)| (key.as_str().into(), to_rhai(value)))
                .collect(),
        ),
        Val::Range(range) if range.step.is_none() && range.is_inclusive => {
            (range.start..=range.end).into()
        }
        Val::Range(range) if range.step.is_none() => (range.start..range.end).into(),
        // The library can carry these about, but not look inside.
        _ => Dynamic::from(value.clone()),
    }
}

fn taken_back(value: Dynamic, fuel: &mut Fuel) -> ScriptResult<Val> {
    let range = |start, end, is_inclusive| {
        Val::Range(Rc::new(Range {
            start,
            end,
            is_inclusive,
            step: None,
        }))
    };
    if let Ok(items) = value.as_array_ref() {
        fuel.new_list(items.len())?;
        let items = items.iter().map(|item| taken_back(item.clone(), fuel));
        return Ok(Val::list(items.collect::<ScriptResult<Vec<_>>>()?));
    }
    if let Ok(map) = value.as_map_ref() {
        fuel.new_list(4 * map.len())?;
        let entries = map
            .iter()
            .map(|(key, item)| Ok((Rc::new(key.to_string()), taken_back(item.clone(), fuel)?)));
        return Ok(Val::map(entries.collect::<ScriptResult<Vec<_>>>()?));
    }
    if let Ok(text) = value.as_immutable_string_ref() {
        fuel.new_text(text.len())?;
        return Ok(Val::text(text.as_str()));
    }
    (value.as_int().map(Val::Int))
        .or_else(|_| value.as_bool().map(Val::bool))
        .or_else(|_| value.as_float().map(Val::float))
        .or_else(|_| value.as_char().map(Val::char))
        .or_else(|_| value.as_unit().map(|()| Val::Unit))
        .ok()
        .or_else(|| {
            value
                .read_lock::<Exclusive<i64>>()
                .map(|found| range(found.start, found.end, false))
        })
        .or_else(|| {
            value
                .read_lock::<RangeInclusive<i64>>()
                .map(|found| range(*found.start(), *found.end(), true))
        })
        .or_else(|| value.read_lock::<Val>().map(|own| own.clone()))
        .ok_or_else(|| {
            mistake(format!(
                "a rule file cannot use a value of the type `{}`",
                value.type_name()
            ))
        })
}

/// As `say` shows it. It must have been weighed.
pub fn shown(value: &Val) -> String {
    match value {
        Val::Function(_) => "a function".to_owned(),
        Val::Range(range) if range.step.is_some() => format!(
            "range({}, {}, {})",
            range.start,
            range.end,
            range.step.unwrap_or(1)
        ),
        _ => to_rhai(value).to_string(),
    }
}

/// Any value, for people to read.
pub fn to_value(value: &Val) -> Value {
    value_below(value, 0, &mut { limits::ARRAY_ITEMS })
}

fn value_below(value: &Val, depth: usize, items_left: &mut usize) -> Value {
    let (Some(fewer), ..=DEEPEST_SHOWN) = (items_left.checked_sub(value.contents().len()), depth)
    else {
        return "...".into();
    };
    *items_left = fewer;
    let mut inner = |item| value_below(item, depth + 1, items_left);
    match value {
        Val::Int(number) => (*number).into(),
        Val::False => false.into(),
        Val::True => true.into(),
        Val::Text(text) => text.as_str().into(),
        Val::List(items) => Value::List(items.iter().map(inner).collect()),
        Val::Map(map) => Value::Map(
            map.entries()
                .map(|(key, item)| (key.to_string(), inner(item)))
                .collect(),
        ),
        Val::Lazy(_) => "dice".into(),
        _ => shown(value).into(),
    }
}
