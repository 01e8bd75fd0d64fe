//! Which registers each instruction reads and writes.

use crate::script::code::{Instruction, Operand, Receiver, Register, Root, StoreTarget, Test};

impl Instruction {
    /// The register that it overwrites.
    pub fn output(&self) -> Option<Register> {
        use Instruction::*;
        match *self {
            Move { to, .. }
            | Global { to, .. }
            | This { to }
            | Field { to, .. }
            | Property { to, .. }
            | Index { to, .. }
            | NewCell { to, .. }
            | ReadCell { to, .. }
            | Binary { to, .. }
            | List { to, .. }
            | Map { to, .. }
            | Template { to, .. }
            | Closure { to, .. }
            | Read { to, .. }
            | Change { to, .. }
            | Table { to, .. }
            | Call { to, .. }
            | CallValue { to, .. } => Some(to),
            SetGlobal { .. }
            | Store { .. }
            | Jump { .. }
            | Next { .. }
            | Return(_)
            | Throw(_)
            | Fail(_) => None,
        }
    }

    /// Everything that it reads, the first argument first.
    #[inline]
    pub fn inputs(&self, visit: &mut impl FnMut(Root)) {
        use Instruction::*;
        let mut each = |operands: &[Operand]| {
            operands
                .iter()
                .filter_map(|operand| operand.register())
                .for_each(|register| visit(Root::Register(register)));
        };
        match self {
            Global { .. }
            | Fail(_)
            | Jump {
                test: Test::Always | Test::Narrates,
                ..
            } => {}
            Move { from: only, .. }
            | SetGlobal { from: only, .. }
            | Property { of: only, .. }
            | NewCell { from: only, .. }
            | Return(only)
            | Throw(only)
            | Jump {
                test:
                    Test::Value(only)
                    | Test::IsUnit(only)
                    | Test::Matches(only, _)
                    | Test::CanMatch(only, _),
                ..
            } => each(&[*only]),
            Index {
                of: left,
                index: right,
                ..
            }
            | Binary { left, right, .. }
            | Jump {
                test: Test::Compare(_, left, right),
                ..
            } => each(&[*left, *right]),
            List { items: all, .. }
            | Map { values: all, .. }
            | Template { parts: all, .. }
            | Closure { captured: all, .. }
            | Read { arguments: all, .. }
            | Table { arguments: all, .. } => each(all),
            Next { cursor, .. } => {
                each(&[Operand::Variable(*cursor), Operand::Variable(cursor + 1)])
            }
            This { .. } | Field { .. } => visit(Root::This),
            ReadCell { cell, .. } => visit(Root::Cell(*cell)),
            Store { target, value, .. } => target.inputs(&[*value], visit),
            Change {
                target, arguments, ..
            } => target.inputs(arguments, visit),
            Call {
                this, arguments, ..
            } => {
                each(arguments);
                this.inputs(visit);
            }
            CallValue {
                function,
                this,
                arguments,
                ..
            } => {
                each(&[*function]);
                each(arguments);
                this.inputs(visit);
            }
        }
    }
}

impl StoreTarget {
    #[inline(always)]
    fn inputs(&self, arguments: &[Operand], visit: &mut impl FnMut(Root)) {
        visit(self.root);
        let operands = self.path.iter().map(|turn| &turn.index).chain(arguments);
        operands
            .filter_map(|operand| operand.register())
            .for_each(|register| visit(Root::Register(register)));
    }
}

impl Receiver {
    fn inputs(self, visit: &mut impl FnMut(Root)) {
        if let Self::Register(register) = self {
            visit(Root::Register(register));
        }
    }
}
