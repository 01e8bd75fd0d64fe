//! Values, variables and tests.

use super::builder::{Compiler, Label};
use crate::script::code::{Instruction, Operand, Register, Test};
use crate::script::syntax::{Kind, Literal, Name, SyntaxNode};
use crate::script::values::operators::Operator;
use crate::support::error::Error;

pub fn unknown_variable(name: &str) -> Error {
    Error::rules(format!("unknown variable `{name}`")).with_help(format!(
        "a function sees its own variables, top-level `const`s (not `let`s), and the state as `this.{name}`"
    ))
}

impl Compiler<'_> {
    /// Puts a node's value in a register, or with `None` evaluates it for its effects.
    pub(super) fn value(&mut self, node: &SyntaxNode, to: Option<Register>) {
        if self.is_too_long() {
            return;
        }
        let outer = self.draft.at;
        self.draft.at = node.at.or(outer);
        self.scoped(|this| match this.ready(node) {
            Some(value) => this.copy(value, to),
            None => this.evaluate(node, to),
        });
        self.draft.at = outer;
    }

    /// A variable is read only when the operand is used.
    pub(super) fn operand(&mut self, node: &SyntaxNode) -> Operand {
        self.ready(node).unwrap_or_else(|| self.copied(node))
    }

    fn copied(&mut self, node: &SyntaxNode) -> Operand {
        let to = self.new_register();
        self.value(node, Some(to));
        Operand::Temporary(to)
    }

    /// Each as it is when its turn comes, whatever later ones do. With `will_change`, variables may change after that too.
    pub(super) fn operands<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n SyntaxNode>,
        will_change: bool,
    ) -> Vec<Operand> {
        let nodes: Vec<&SyntaxNode> = nodes.into_iter().collect();
        let last_writer = nodes.iter().rposition(|node| self.effects.may_write(node));
        let operand = |(place, node): (usize, &SyntaxNode)| match self.ready(node) {
            Some(Operand::Variable(_)) if will_change || last_writer > Some(place) => {
                self.copied(node)
            }
            _ => self.operand(node),
        };
        nodes.into_iter().enumerate().map(operand).collect()
    }

    /// The operand for a node that needs no instructions.
    fn ready(&mut self, node: &SyntaxNode) -> Option<Operand> {
        match &node.kind {
            Kind::Literal(literal) => Some(self.constant(literal.clone())),
            Kind::Variable(name) => match self.local(name) {
                Some(local) => (!local.is_cell).then_some(Operand::Variable(local.register)),
                None => self
                    .literal_globals
                    .get(name)
                    .copied()
                    .map(Operand::Constant),
            },
            Kind::Call {
                name, arguments, ..
            } if &**name == "option" && self.own_functions(name, 1).is_empty() => {
                let [
                    SyntaxNode {
                        kind: Kind::Literal(Literal::Text(option)),
                        ..
                    },
                ] = &arguments[..]
                else {
                    return None;
                };
                let value = self.options?.get(option).ok()?;
                Some(self.constant(value.into()))
            }
            _ => None,
        }
    }

    fn evaluate(&mut self, node: &SyntaxNode, to: Option<Register>) {
        match &node.kind {
            Kind::Variable(name) => self.variable(name, to),
            Kind::Chain { root, links } => self.chain(root, links, to),
            Kind::Call {
                name,
                arguments,
                shares_scope,
            } => self.call(name, arguments, *shares_scope, to),
            Kind::Assign {
                target,
                operator,
                value,
            } => {
                self.assign(
                    target,
                    operator.as_deref().and_then(Operator::with_sign),
                    value,
                );
                self.give(Literal::Unit, to);
            }
            Kind::And(_) | Kind::Or(_) => self.either(
                node,
                |this| this.give(Literal::Bool(true), to),
                |this| this.give(Literal::Bool(false), to),
            ),
            Kind::FirstPresent(values) => self.first_present(values, to),
            Kind::This | Kind::List(_) | Kind::Map(_) | Kind::Template(_) | Kind::Closure(_) => {
                let to = self.or_new(to);
                self.make(node, to);
            }
            _ => self.control(node, to),
        }
    }

    fn make(&mut self, node: &SyntaxNode, to: Register) {
        let instruction = match &node.kind {
            Kind::Closure(closure) => return self.closure(closure, to),
            Kind::List(items) => Instruction::List {
                to,
                items: self.operands(items, false).into(),
            },
            Kind::Template(parts) => Instruction::Template {
                to,
                parts: self.operands(parts, false).into(),
            },
            Kind::Map(fields) => {
                let values = self.operands(fields.iter().map(|(_, value)| value), false);
                let mut entries: Vec<(Name, Operand)> = fields
                    .iter()
                    .map(|(key, _)| key.clone())
                    .zip(values)
                    .collect();
                entries.sort_by(|a, b| a.0.cmp(&b.0));
                let (keys, values): (Vec<Name>, Vec<Operand>) = entries.into_iter().unzip();
                Instruction::Map {
                    to,
                    keys: self.key_sets.number(keys) as usize,
                    values: values.into(),
                }
            }
            _ => Instruction::This { to },
        };
        self.emit(instruction);
    }

    /// One that is in a cell, is a top-level constant, or names a function.
    fn variable(&mut self, name: &Name, to: Option<Register>) {
        let to = self.or_new(to);
        if let Some(local) = self.local(name) {
            self.emit(Instruction::ReadCell {
                to,
                cell: local.register,
            });
        } else if let Some(global) = self.globals.find(name) {
            self.emit(Instruction::Global {
                to,
                global: global as usize,
            });
        } else if self.effects.is_defined(name) {
            let text = self.constant(Literal::Text(name.clone()));
            self.call_builtin(&"Fn".into(), text.into(), Vec::new(), to);
        } else {
            self.fail(unknown_variable(name));
        }
    }

    fn first_present(&mut self, values: &[SyntaxNode], to: Option<Register>) {
        let (found, end) = (self.new_register(), self.new_label());
        for value in values {
            self.value(value, Some(found));
            self.jump_if(Test::IsUnit(Operand::Variable(found)), false, end);
        }
        self.place(end);
        self.copy(Operand::Temporary(found), to);
    }

    pub(super) fn either(
        &mut self,
        test: &SyntaxNode,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (second, end) = (self.new_label(), self.new_label());
        self.branch(test, false, second);
        then(self);
        self.jump(end);
        self.place(second);
        otherwise(self);
        self.place(end);
    }

    /// Goes to a label if a test gives `when`.
    pub(super) fn branch(&mut self, test: &SyntaxNode, when: bool, label: Label) {
        let outer = self.draft.at;
        self.draft.at = test.at.or(outer);
        self.scoped(|this| match &test.kind {
            Kind::Literal(Literal::Bool(answer)) if *answer == when => this.jump(label),
            Kind::Literal(Literal::Bool(_)) => {}
            Kind::And(tests) => this.branch_on_any(tests, false, when, label),
            Kind::Or(tests) => this.branch_on_any(tests, true, when, label),
            Kind::Call {
                name, arguments, ..
            } if &**name == "!" && arguments.len() == 1 => this.branch(&arguments[0], !when, label),
            _ => {
                let test = this.simple_test(test);
                this.jump_if(test, when, label);
            }
        });
        self.draft.at = outer;
    }

    fn simple_test(&mut self, test: &SyntaxNode) -> Test {
        if let Kind::Call {
            name, arguments, ..
        } = &test.kind
            && let Some(Operator::Compare(comparison)) = Operator::with_sign(name)
            && let [left, right] = self.arguments(arguments)[..]
        {
            return Test::Compare(comparison, left, right);
        }
        Test::Value(self.operand(test))
    }

    /// The whole is `decisive` as soon as any one test is.
    fn branch_on_any(&mut self, tests: &[SyntaxNode], decisive: bool, when: bool, label: Label) {
        let Some((last, others)) = tests.split_last() else {
            return;
        };
        let past = self.new_label();
        for test in others {
            self.branch(test, decisive, if when == decisive { label } else { past });
        }
        self.branch(last, when, label);
        self.place(past);
    }
}
