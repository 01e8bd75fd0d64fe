//! A compiled rule file: instructions for a register machine. It can be shared between threads.

use std::ops::Range;

use super::builtins::{ArrayUse, AtTable, Changing, Signature};
use super::file::RuleFile;
use super::syntax::{At, Literal, Name};
use super::values::operators::{Operator, Relation};
use crate::rules::Options;
use crate::support::error::Error;

/// Counts from the start of a function's frame. Its captured variables come first, and then its parameters.
pub type Register = u32;
/// An index into [`Program::constants`].
pub type Constant = u32;
/// An index into [`Code::instructions`].
pub type Address = u32;

pub struct Bytecode {
    pub file: RuleFile,
    /// `None` while only `setup` can be run.
    pub options: Option<Options>,
    pub functions: Vec<Code>,
    pub top_level: usize,
    pub constants: Vec<Literal>,
    /// The keys of each map literal.
    pub key_sets: Vec<Vec<Name>>,
    /// The names of the top-level constants.
    pub globals: Vec<Name>,
}

/// One function.
#[derive(Default)]
pub struct Code {
    /// Only for those that the file defines.
    pub name: Option<Name>,
    pub parameters: Vec<Name>,
    pub registers: usize,
    pub instructions: Vec<Instruction>,
    /// By instruction. The prelude's have none.
    pub places: Vec<At>,
    /// Innermost first.
    pub handlers: Vec<Handler>,
    pub variables: Vec<Variable>,
    /// For the prelude's functions that can work on lazy dice a face at a time.
    pub by_faces: Option<ByFaces>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ByFaces {
    Map,
    Filter,
    Some,
    All,
}

/// A `catch`.
pub struct Handler {
    pub covers: Range<Address>,
    pub caught: Register,
    pub start: Address,
}

/// For showing a continuation to people.
pub struct Variable {
    pub name: Name,
    pub register: Register,
    pub scope: Range<Address>,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Operand {
    Variable(Register),
    /// It is read only once, so its value can be moved out.
    Temporary(Register),
    Constant(Constant),
}

/// Something that can be assigned to: `this.hands[seat]`.
#[derive(Clone)]
pub struct StoreTarget {
    pub root: Root,
    pub path: Box<[Turn]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Root {
    Register(Register),
    /// The cell that this register names.
    Cell(Register),
    This,
}

/// A key or an index.
#[derive(Clone, Copy)]
pub struct Turn {
    pub index: Operand,
    pub at: At,
}

/// What `this` is in the function that is called.
#[derive(Clone, Copy)]
pub enum Receiver {
    Nothing,
    Same,
    Register(Register),
}

#[repr(u8)]
pub enum Instruction {
    Move {
        to: Register,
        from: Operand,
    },
    Global {
        to: Register,
        global: usize,
    },
    SetGlobal {
        global: usize,
        from: Operand,
    },
    This {
        to: Register,
    },
    /// `this.key`.
    Field {
        to: Register,
        key: Constant,
    },
    Property {
        to: Register,
        of: Operand,
        key: Constant,
    },
    Index {
        to: Register,
        of: Operand,
        index: Operand,
    },
    Store {
        target: StoreTarget,
        operator: Option<Operator>,
        value: Operand,
    },
    NewCell {
        to: Register,
        from: Operand,
    },
    ReadCell {
        to: Register,
        cell: Register,
    },
    Binary {
        to: Register,
        operator: Operator,
        left: Operand,
        right: Operand,
    },
    List {
        to: Register,
        items: Box<[Operand]>,
    },
    Map {
        to: Register,
        keys: usize,
        values: Box<[Operand]>,
    },
    Template {
        to: Register,
        parts: Box<[Operand]>,
    },
    Closure {
        to: Register,
        code: usize,
        captured: Box<[Operand]>,
    },
    Read {
        to: Register,
        how: ArrayUse,
        name: Name,
        arguments: Box<[Operand]>,
    },
    Change {
        to: Register,
        how: Changing,
        name: Name,
        target: StoreTarget,
        arguments: Box<[Operand]>,
    },
    Table {
        to: Register,
        call: AtTable,
        name: Name,
        arguments: Box<[Operand]>,
    },
    /// With `ignores_order`, shuffling the first argument can only shuffle the result.
    Call {
        to: Register,
        code: usize,
        this: Receiver,
        arguments: Box<[Operand]>,
        ignores_order: bool,
    },
    /// With `least`, the arguments are an offer: see `prelude.rhai`.
    CallValue {
        to: Register,
        function: Operand,
        this: Receiver,
        arguments: Box<[Operand]>,
        least: Option<usize>,
    },
    /// Goes to `to` if the test gives `when`.
    Jump {
        test: Test,
        when: bool,
        to: Address,
    },
    /// The register after `cursor` counts the items taken.
    Next {
        item: Register,
        cursor: Register,
        when_done: Address,
    },
    Return(Operand),
    Throw(Operand),
    /// A mistake that the compiler found. It counts only if it is reached.
    Fail(Error),
}

#[repr(u8)]
pub enum Test {
    Always,
    Value(Operand),
    Compare(Relation, Operand, Operand),
    IsUnit(Operand),
    /// A case of a `switch`.
    Matches(Operand, Constant),
    /// Whether the value could ever match one of these cases. It is a fault if not.
    CanMatch(Operand, Box<[Constant]>),
    /// Whether anybody can hear `say`.
    Narrates,
}

impl Bytecode {
    pub fn find(&self, name: &str, parameters: usize) -> Option<usize> {
        self.functions.iter().position(|code| {
            code.name.as_deref() == Some(name) && code.parameters.len() == parameters
        })
    }

    pub fn signatures(&self) -> Vec<Signature<'_>> {
        let named = self.functions.iter().filter_map(|code| {
            Some(Signature {
                name: code.name.as_deref()?,
                parameters: code.parameters.join(", "),
            })
        });
        named.collect()
    }

    /// The arguments of each call of one of the table's functions.
    pub fn calls_of(&self, function: AtTable) -> impl Iterator<Item = &[Operand]> {
        let all = self.functions.iter().flat_map(|code| &code.instructions);
        all.filter_map(move |instruction| match instruction {
            Instruction::Table {
                call, arguments, ..
            } if *call == function => Some(&arguments[..]),
            _ => None,
        })
    }

    pub fn has_choices(&self) -> bool {
        self.calls_of(AtTable::Choose).next().is_some()
    }
}

impl Operand {
    #[inline]
    pub fn register(self) -> Option<Register> {
        match self {
            Self::Variable(register) | Self::Temporary(register) => Some(register),
            Self::Constant(_) => None,
        }
    }

    /// The same value, to be read more than once.
    pub fn kept(self) -> Self {
        self.register().map_or(self, Self::Variable)
    }
}
