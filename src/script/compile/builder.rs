//! The program and the function that are being built: their registers, names and labels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Effects;
use crate::rules::Options;
use crate::script::code::{
    Address, Code, Constant, Instruction, Operand, Register, Root, StoreTarget, Test, Variable,
};
use crate::script::syntax::{At, Literal, Name, SourceTree};
use crate::support::error::Error;
use crate::support::interner::Interner;
use crate::support::limits;

pub struct Compiler<'a> {
    pub source: &'a SourceTree,
    pub options: Option<&'a Options>,
    pub effects: Effects,
    /// The file's own come first, in their order.
    pub functions: Vec<Code>,
    /// The file's own, by name and number of parameters.
    pub defined: FxHashMap<(Name, usize), Vec<usize>>,
    /// Those of the file's own that may change `this`.
    pub writes_this: Vec<bool>,
    /// From a place in the prelude to a place in `functions`.
    pub from_prelude: FxHashMap<usize, usize>,
    pub constants: Interner<Literal>,
    pub key_sets: Interner<Vec<Name>>,
    pub globals: Interner<Name>,
    /// The globals that are written as plain values.
    pub literal_globals: FxHashMap<Name, Constant>,
    pub instructions: usize,
    pub draft: Draft,
}

#[derive(Default)]
pub struct Draft {
    pub code: Code,
    pub is_prelude: bool,
    pub captured: FxHashSet<Name>,
    pub locals: Vec<Local>,
    pub next_register: Register,
    /// The place of the instructions that are emitted next.
    pub at: At,
    /// By label.
    pub addresses: Vec<Address>,
    /// Innermost last: loops, `name!()` calls, and the registers of `catch` blocks.
    pub loops: Vec<Loop>,
    pub inlined: Vec<LoopExit>,
    pub caught: Vec<Register>,
}

#[derive(Clone)]
pub struct Local {
    pub name: Name,
    pub register: Register,
    /// Whether a closure shares it, and it can change. Its register then names a cell.
    pub is_cell: bool,
    pub is_constant: bool,
    since: Address,
}

#[derive(Clone, Copy)]
pub struct Label(Address);

/// Where `break` or `return` goes, and where its value does.
#[derive(Clone, Copy)]
pub struct LoopExit {
    pub label: Label,
    pub to: Option<Register>,
}

#[derive(Clone, Copy)]
pub struct Loop {
    pub again: Label,
    pub exit: LoopExit,
}

impl Local {
    pub fn root(&self) -> Root {
        if self.is_cell {
            Root::Cell(self.register)
        } else {
            Root::Register(self.register)
        }
    }
}

impl From<Root> for StoreTarget {
    fn from(root: Root) -> Self {
        Self {
            root,
            path: Box::default(),
        }
    }
}

impl Compiler<'_> {
    pub fn is_too_long(&self) -> bool {
        self.instructions > limits::INSTRUCTIONS
    }

    pub fn here(&self) -> Address {
        self.draft.code.instructions.len() as Address
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.instructions += 1;
        self.draft.code.instructions.push(instruction);
        self.draft.code.places.push(if self.draft.is_prelude {
            None
        } else {
            self.draft.at
        });
    }

    pub fn fail(&mut self, error: Error) {
        self.emit(Instruction::Fail(error));
    }

    pub fn copy(&mut self, from: Operand, to: Option<Register>) {
        if let Some(to) = to {
            self.emit(Instruction::Move { to, from });
        }
    }

    pub fn constant(&mut self, literal: Literal) -> Operand {
        Operand::Constant(self.constants.number(literal))
    }

    pub fn give(&mut self, literal: Literal, to: Option<Register>) {
        let value = self.constant(literal);
        self.copy(value, to);
    }

    pub fn new_register(&mut self) -> Register {
        let draft = &mut self.draft;
        draft.next_register += 1;
        draft.code.registers = draft.code.registers.max(draft.next_register as usize);
        draft.next_register - 1
    }

    /// A register for a result, even if nobody wants it.
    pub fn or_new(&mut self, to: Option<Register>) -> Register {
        to.unwrap_or_else(|| self.new_register())
    }

    pub fn in_a_temporary(&mut self, make: impl FnOnce(Register) -> Instruction) -> Operand {
        let to = self.new_register();
        self.emit(make(to));
        Operand::Temporary(to)
    }

    pub fn new_label(&mut self) -> Label {
        self.draft.addresses.push(0);
        Label(self.draft.addresses.len() as Address - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.draft.addresses[label.0 as usize] = self.here();
    }

    pub fn jump_if(&mut self, test: Test, when: bool, label: Label) {
        self.emit(Instruction::Jump {
            test,
            when,
            to: label.0,
        });
    }

    pub fn jump(&mut self, label: Label) {
        self.jump_if(Test::Always, true, label);
    }

    pub fn next_item(&mut self, item: Register, cursor: Register, when_done: Label) {
        self.emit(Instruction::Next {
            item,
            cursor,
            when_done: when_done.0,
        });
    }

    pub fn local(&self, name: &str) -> Option<Local> {
        self.draft
            .locals
            .iter()
            .rfind(|local| &*local.name == name)
            .cloned()
    }

    /// Names a register whose value is there already.
    pub fn declare(&mut self, name: &Name, register: Register, is_constant: bool) {
        let is_cell = !is_constant
            && self.draft.captured.contains(name)
            && self.effects.written.contains(name);
        if is_cell {
            self.emit(Instruction::NewCell {
                to: register,
                from: Operand::Temporary(register),
            });
        }
        self.declare_as(name, register, is_cell, is_constant);
    }

    pub fn declare_as(
        &mut self,
        name: &Name,
        register: Register,
        is_cell: bool,
        is_constant: bool,
    ) {
        let since = self.here();
        self.draft.locals.push(Local {
            name: name.clone(),
            register,
            is_cell,
            is_constant,
            since,
        });
    }

    /// The variables and registers that `work` takes are free again afterwards.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, next_register) = (self.draft.locals.len(), self.draft.next_register);
        let result = work(self);
        let end = self.here();
        let Draft {
            locals: all,
            code,
            is_prelude,
            ..
        } = &mut self.draft;
        let ended = all.split_off(locals);
        if !*is_prelude {
            code.variables
                .extend(ended.into_iter().map(|local| Variable {
                    name: local.name,
                    register: local.register,
                    scope: local.since..end,
                }));
        }
        self.draft.next_register = next_register;
        result
    }
}

impl Draft {
    /// Turns its labels into addresses.
    pub fn finish(mut self) -> Code {
        for instruction in &mut self.code.instructions {
            if let Instruction::Jump { to, .. } | Instruction::Next { when_done: to, .. } =
                instruction
            {
                *to = self.addresses[*to as usize];
            }
        }
        self.code
    }
}

/// What a function is called on.
#[derive(Clone)]
pub enum Subject {
    /// Something that it may change.
    Target(StoreTarget),
    Value(Operand),
    /// Part of this constant.
    Constant(Operand, Name),
}

impl From<Operand> for Subject {
    fn from(value: Operand) -> Self {
        Self::Value(value)
    }
}

pub fn changes_a_constant(name: &str) -> Error {
    Error::rules(format!("`{name}` is a constant, and cannot be changed"))
        .with_help(format!("copy it first: `let copy = {name};`"))
}
