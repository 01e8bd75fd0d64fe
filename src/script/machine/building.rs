//! Making arrays, maps and strings out of their parts.

use std::fmt::Write;
use std::rc::Rc;

use super::core::Machine;
use crate::script::code::Operand;
use crate::script::values::halt::ScriptResult;
use crate::script::values::library;
use crate::script::values::value::{List, Map, Val};

impl Machine {
    #[inline]
    pub(super) fn gather(&mut self, operands: &[Operand]) -> ScriptResult<List> {
        let mut list = List::default();
        self.gather_into(&mut list, operands)?;
        Ok(list)
    }

    #[inline(always)]
    fn gather_into(&mut self, list: &mut List, operands: &[Operand]) -> ScriptResult<()> {
        self.fuel.new_list(operands.len())?;
        for &operand in operands {
            list.push(self.memory.take(operand));
        }
        Ok(())
    }

    /// The map is filled where it lies, which saves moving it there.
    pub(super) fn new_map(&mut self, keys: usize, values: &[Operand]) -> ScriptResult<Val> {
        let keys = &self.key_sets[keys];
        let spare = self
            .spare_map
            .take_if(|spare| Rc::ptr_eq(&spare.keys, keys));
        let mut map = spare.unwrap_or_else(|| {
            Rc::new(Map {
                values: List::default(),
                keys: keys.clone(),
            })
        });
        if let Some(map) = Rc::get_mut(&mut map) {
            map.values.drain(..).for_each(Val::discard);
            self.gather_into(&mut map.values, values)?;
        }
        Ok(Val::Map(map))
    }

    /// A spare that held an array would make the next change to that array copy it, so only integers are kept.
    #[inline]
    pub(super) fn keep_as_the_spare(&mut self, old: Val) {
        if let Val::Map(map) = old
            && Rc::strong_count(&map) == 1
            && map.values.iter().all(|value| value.int().is_some())
        {
            self.spare_map = Some(map);
        }
    }

    pub(super) fn template(&mut self, parts: &[Operand]) -> ScriptResult<Val> {
        let mut text = String::new();
        for &part in parts {
            let _ = match self.memory.take(part) {
                Val::Text(words) => text.write_str(&words),
                Val::Int(number) => write!(text, "{number}"),
                other => {
                    match library::call("to_string", std::slice::from_ref(&other), &mut self.fuel)?
                    {
                        Some(Val::Text(words)) if !matches!(other, Val::Function(_)) => {
                            text.write_str(&words)
                        }
                        _ => text.write_str(&library::shown(&other)),
                    }
                }
            };
            self.fuel.new_text(text.len())?;
        }
        Ok(Val::text(text))
    }
}
