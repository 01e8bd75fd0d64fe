//! Which function a call means: the file's own, a built-in one, the prelude's, or else one of Rhai's library.

use super::builder::{Compiler, LoopExit, Subject, changes_a_constant};
use crate::script::builtins::{self, Action, ArrayUse, AtTable, Changing};
use crate::script::code::{Instruction, Operand, Receiver, Register, Root, Test};
use crate::script::syntax::{Kind, Literal, Name, SyntaxNode};
use crate::script::values::operators::Operator;
use crate::support::error::Error;

/// How deeply `name!()` calls are written out inside each other.
const MAX_INLINED: usize = 3;

impl Compiler<'_> {
    pub(super) fn own_functions(&self, name: &Name, parameters: usize) -> Vec<usize> {
        let own = if self.draft.is_prelude {
            None
        } else {
            self.defined.get(&(name.clone(), parameters))
        };
        own.cloned().unwrap_or_default()
    }

    /// Rhai reads a first argument that is a variable after it has evaluated the others.
    pub(super) fn arguments(&mut self, nodes: &[SyntaxNode]) -> Vec<Operand> {
        match nodes.split_first() {
            Some((first, others)) if matches!(first.kind, Kind::Variable(_) | Kind::This) => {
                let others = self.operands(others, false);
                [vec![self.operand(first)], others].concat()
            }
            _ => self.operands(nodes, false),
        }
    }

    /// `name(a, b)`.
    pub(super) fn call(
        &mut self,
        name: &Name,
        nodes: &[SyntaxNode],
        shares_scope: bool,
        to: Option<Register>,
    ) {
        let to = self.or_new(to);
        let is_plain = |&code: &usize| self.source.functions[code].this_type.is_none();
        if let Some(code) = self
            .own_functions(name, nodes.len())
            .into_iter()
            .find(is_plain)
        {
            if shares_scope {
                return self.inline(code, nodes, to);
            }
            let arguments = self.arguments(nodes).into();
            return self.emit(Instruction::Call {
                to,
                code,
                this: Receiver::Nothing,
                arguments,
                ignores_order: false,
            });
        }
        if let Some((first, others)) = nodes.split_first()
            && builtins::is_changing(name)
            && let Some(root) = self.changeable(first)
        {
            let others = self.operands(others, true);
            return self.call_builtin(name, Subject::Target(root.into()), others, to);
        }
        match (&**name, nodes) {
            (
                "is_def_var",
                [
                    SyntaxNode {
                        kind: Kind::Literal(Literal::Text(variable)),
                        ..
                    },
                ],
            ) => self.give(Literal::Bool(self.local(variable).is_some()), Some(to)),
            ("say", [text]) if self.effects.is_harmless(text) => self.narrate(name, text, to),
            _ => {
                let arguments = self.arguments(nodes);
                self.call_with(name, arguments, to);
                self.note_a_plain_closure(nodes);
            }
        }
    }

    fn call_with(&mut self, name: &Name, arguments: Vec<Operand>, to: Register) {
        let least = match &**name {
            "offer_one" if self.draft.is_prelude => Some(1),
            "offer_two" if self.draft.is_prelude => Some(2),
            _ => None,
        };
        let instruction = match (Operator::with_sign(name), &arguments[..]) {
            (Some(operator), &[left, right]) => Instruction::Binary {
                to,
                operator,
                left,
                right,
            },
            (_, &[function, ref others @ ..]) if &**name == "call" || least.is_some() => {
                Instruction::CallValue {
                    to,
                    function,
                    this: Receiver::Nothing,
                    arguments: others.into(),
                    least,
                }
            }
            (_, &[first, ref others @ ..]) => {
                return self.call_builtin(name, first.into(), others.to_vec(), to);
            }
            (_, []) => plain_call(name, builtins::find(name, 0, false), Box::default(), to),
        };
        self.emit(instruction);
    }

    /// Words that nobody hears are not worked out, so that they keep no dice or variables alive.
    fn narrate(&mut self, name: &Name, text: &SyntaxNode, to: Register) {
        let end = self.new_label();
        self.jump_if(Test::Narrates, false, end);
        let arguments = [self.operand(text)].into();
        self.emit(Instruction::Table {
            to,
            call: AtTable::Say,
            name: name.clone(),
            arguments,
        });
        self.place(end);
        self.give(Literal::Unit, Some(to));
    }

    /// `name!()` runs among the caller's variables, so its body is written out here.
    fn inline(&mut self, code: usize, nodes: &[SyntaxNode], to: Register) {
        if self.draft.inlined.len() == MAX_INLINED {
            return self.fail(Error::rules(
                "functions that are called with `!` call each other too deeply",
            ));
        }
        let function = &self.source.functions[code];
        let registers: Vec<Register> = nodes.iter().map(|_| self.new_register()).collect();
        nodes
            .iter()
            .zip(&registers)
            .for_each(|(node, &register)| self.value(node, Some(register)));
        function
            .parameters
            .iter()
            .zip(registers)
            .for_each(|(name, register)| self.declare(name, register, false));
        let exit = LoopExit {
            label: self.new_label(),
            to: Some(to),
        };
        self.draft.inlined.push(exit);
        self.value(&function.body, exit.to);
        self.draft.inlined.pop();
        self.place(exit.label);
    }

    /// Marks the call just emitted, if it takes each item by itself to a closure that does nothing else.
    pub(super) fn note_a_plain_closure(&mut self, arguments: &[SyntaxNode]) {
        let is_plain = |node: &SyntaxNode| {
            // Rhai puts a closure that captures in a block of its own.
            let inner = match &node.kind {
                Kind::Block(only) if only.len() == 1 => &only[0],
                _ => node,
            };
            matches!(&inner.kind, Kind::Closure(closure)
                if closure.parameters.len() < 2 && self.effects.is_harmless(&closure.body) && !self.effects.may_fail_tellingly(&closure.body))
        };
        if arguments.last().is_some_and(is_plain)
            && let Some(Instruction::Call {
                code,
                ignores_order,
                ..
            }) = self.draft.code.instructions.last_mut()
        {
            *ignores_order = self.functions[*code].by_faces.is_some();
        }
    }

    pub(super) fn call_builtin(
        &mut self,
        name: &Name,
        subject: Subject,
        others: Vec<Operand>,
        to: Register,
    ) {
        let (count, is_prelude) = (others.len() + 1, self.draft.is_prelude);
        let in_library = if is_prelude {
            name.strip_prefix("library_").map(Name::from)
        } else {
            None
        };
        let name = in_library.as_ref().unwrap_or(name);
        let action = builtins::find(name, count, is_prelude);
        let may_be_in_prelude = action.is_none() && in_library.is_none();
        if let (Subject::Constant(_, constant), true) =
            (&subject, builtins::is_changing(name) && &**name != "split")
        {
            return self.fail(changes_a_constant(constant));
        }
        if may_be_in_prelude && let Some(code) = self.prelude_function(name, count, true) {
            return self.with_receiver(subject, true, |this| Instruction::Call {
                to,
                code,
                this,
                arguments: others.into(),
                ignores_order: false,
            });
        }
        if builtins::is_changing(name) {
            let how = if let Some(Action::Change(how)) = action {
                how
            } else {
                Changing::Library
            };
            let target = if let Subject::Target(target) = subject {
                target
            } else {
                Root::Register(self.copied_out(subject)).into()
            };
            return self.emit(Instruction::Change {
                to,
                how,
                name: name.clone(),
                target,
                arguments: others.into(),
            });
        }
        let arguments = [vec![self.read(subject)], others].concat().into();
        let instruction = match may_be_in_prelude
            .then(|| self.prelude_function(name, count, false))
            .flatten()
        {
            Some(code) => Instruction::Call {
                to,
                code,
                this: Receiver::Nothing,
                arguments,
                ignores_order: false,
            },
            None => plain_call(name, action, arguments, to),
        };
        self.emit(instruction);
    }
}

fn plain_call(
    name: &Name,
    action: Option<Action>,
    arguments: Box<[Operand]>,
    to: Register,
) -> Instruction {
    let name = name.clone();
    match action {
        Some(Action::Table(call)) => Instruction::Table {
            to,
            call,
            name,
            arguments,
        },
        Some(Action::Read(how)) => Instruction::Read {
            to,
            how,
            name,
            arguments,
        },
        _ => Instruction::Read {
            to,
            how: ArrayUse::Library,
            name,
            arguments,
        },
    }
}
