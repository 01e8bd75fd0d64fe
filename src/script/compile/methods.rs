//! Calls after a dot, which may change what they are called on.

use super::builder::{Compiler, Subject};
use crate::script::builtins::ArrayUse;
use crate::script::code::{Instruction, Operand, Receiver, Register, Root, StoreTarget, Test};
use crate::script::syntax::{Literal, Name};
use crate::script::values::operators::Relation;

impl Compiler<'_> {
    /// `subject.name(a, b)`. Each way that it could be meant is tested in turn, and the last is the built-in one.
    pub(super) fn method(
        &mut self,
        name: &Name,
        subject: Subject,
        arguments: Vec<Operand>,
        to: Register,
    ) {
        let end = self.new_label();
        let mut own = self.own_functions(name, arguments.len());
        own.sort_by_key(|&code| self.source.functions[code].this_type.is_none());
        if &**name == "call" {
            return self.call_method(subject, &arguments, to);
        }
        if self.effects.keys.contains(name) && !self.draft.is_prelude {
            let (key, otherwise) = (self.constant(Literal::Text(name.clone())), self.new_label());
            let has_it = self.ask(ArrayUse::HasFunction, &subject, &[key]);
            self.jump_if(Test::Value(has_it), false, otherwise);
            let of = self.read(subject.clone()).kept();
            let function = self.in_a_temporary(|to| Instruction::Index { to, of, index: key });
            self.with_receiver(subject.clone(), true, |this| Instruction::CallValue {
                to,
                function,
                this,
                arguments: arguments.clone().into(),
                least: None,
            });
            self.jump(end);
            self.place(otherwise);
        }
        for code in own {
            let (wanted, otherwise) = (
                self.source.functions[code].this_type.clone(),
                self.new_label(),
            );
            if let Some(wanted) = &wanted {
                let (actual, wanted) = (
                    self.ask(ArrayUse::TypeOf, &subject, &[]),
                    self.constant(Literal::Text(wanted.clone())),
                );
                self.jump_if(
                    Test::Compare(Relation::Equal, actual, wanted),
                    false,
                    otherwise,
                );
            }
            self.with_receiver(subject.clone(), self.writes_this[code], |this| {
                Instruction::Call {
                    to,
                    code,
                    this,
                    arguments: arguments.clone().into(),
                    ignores_order: false,
                }
            });
            if wanted.is_none() {
                return self.place(end);
            }
            self.jump(end);
            self.place(otherwise);
        }
        self.call_builtin(name, subject, arguments, to);
        self.place(end);
    }

    /// `function.call(a)`, or `subject.call(function, a)`.
    fn call_method(&mut self, subject: Subject, arguments: &[Operand], to: Register) {
        let (on_itself, end) = (self.new_label(), self.new_label());
        if let Some((&function, others)) = arguments.split_first() {
            let is_function = self.ask(ArrayUse::IsFunction, &subject, &[]);
            self.jump_if(Test::Value(is_function), true, on_itself);
            self.with_receiver(subject.clone(), true, |this| Instruction::CallValue {
                to,
                function,
                this,
                arguments: others.into(),
                least: None,
            });
            self.jump(end);
        }
        self.place(on_itself);
        let function = self.read(subject);
        self.emit(Instruction::CallValue {
            to,
            function,
            this: Receiver::Nothing,
            arguments: arguments.into(),
            least: None,
        });
        self.place(end);
    }

    fn ask(&mut self, how: ArrayUse, subject: &Subject, others: &[Operand]) -> Operand {
        let arguments = [&[self.read(subject.clone()).kept()], others]
            .concat()
            .into();
        self.in_a_temporary(|to| Instruction::Read {
            to,
            how,
            name: "".into(),
            arguments,
        })
    }

    /// Anything but a whole variable is copied out for the call and, if that `writes`, copied back.
    pub(super) fn with_receiver(
        &mut self,
        subject: Subject,
        writes: bool,
        call: impl FnOnce(Receiver) -> Instruction,
    ) {
        match &subject {
            Subject::Target(StoreTarget {
                root: Root::This,
                path,
            }) if path.is_empty() => return self.emit(call(Receiver::Same)),
            Subject::Target(StoreTarget {
                root: Root::Register(register),
                path,
            }) if path.is_empty() => return self.emit(call(Receiver::Register(*register))),
            _ => {}
        }
        let register = self.copied_out(subject.clone());
        self.emit(call(Receiver::Register(register)));
        if let (Subject::Target(target), true) = (subject, writes) {
            self.emit(Instruction::Store {
                target,
                operator: None,
                value: Operand::Temporary(register),
            });
        }
    }

    pub(super) fn copied_out(&mut self, subject: Subject) -> Register {
        match self.read(subject) {
            Operand::Temporary(register) => register,
            value => {
                let register = self.new_register();
                self.copy(value, Some(register));
                register
            }
        }
    }
}
