//! Keys, indices and methods after a value, and assignments to them.

use super::builder::{Compiler, Label, Subject, changes_a_constant};
use super::effects::first_method;
use super::expressions::unknown_variable;
use crate::script::code::{Instruction, Operand, Register, Root, StoreTarget, Test, Turn};
use crate::script::syntax::{ChainLink, Kind, LinkKind, Literal, Name, SyntaxNode};
use crate::script::values::operators::Operator;
use crate::support::error::Error;

/// A link whose arguments have been evaluated.
struct Ready<'a> {
    link: &'a ChainLink,
    arguments: Vec<Operand>,
}

impl Compiler<'_> {
    pub(super) fn chain(&mut self, root: &SyntaxNode, links: &[ChainLink], to: Option<Register>) {
        let changing = first_method(links)
            .filter(|(_, name)| self.effects.may_change(name))
            .map(|(place, _)| place);
        let ready = self.ready_links(links, changing.is_some() || self.effects.may_write(root));
        let (to, absent) = (self.or_new(to), self.new_label());
        let (mut subject, done) = match (self.changeable(root), changing) {
            (Some(root), Some(method)) => (
                Subject::Target(self.target(root, &ready[..method], absent)),
                method,
            ),
            (Some(Root::This), None) => (Subject::Target(Root::This.into()), 0),
            _ => (Subject::Value(self.operand(root)), 0),
        };
        for (place, Ready { link, arguments }) in ready.into_iter().enumerate().skip(done) {
            self.draft.at = link.at;
            if link.is_optional {
                let value = self.read(subject.clone());
                self.jump_if(Test::IsUnit(value.kept()), true, absent);
            }
            if let (Subject::Value(value), Some(name)) = (
                &subject,
                if changing == Some(place) {
                    self.constant_named_by(root)
                } else {
                    None
                },
            ) {
                subject = Subject::Constant(*value, name);
            }
            let result = if place + 1 == links.len() {
                to
            } else {
                self.new_register()
            };
            self.follow(subject, link, arguments, result);
            subject = Subject::Value(Operand::Temporary(result));
        }
        if links.iter().any(|link| link.is_optional) {
            let end = self.new_label();
            self.jump(end);
            self.place(absent);
            self.give(Literal::Unit, Some(to));
            self.place(end);
        }
    }

    /// Rhai evaluates all of a chain's arguments before its root: in `roll(3).count(die())` the lone die is first.
    fn ready_links<'a>(&mut self, links: &'a [ChainLink], will_change: bool) -> Vec<Ready<'a>> {
        let mut all = self
            .operands(links.iter().flat_map(ChainLink::arguments), will_change)
            .into_iter();
        let ready = |link: &'a ChainLink| Ready {
            link,
            arguments: all.by_ref().take(link.arguments().len()).collect(),
        };
        links.iter().map(ready).collect()
    }

    fn follow(
        &mut self,
        subject: Subject,
        link: &ChainLink,
        arguments: Vec<Operand>,
        to: Register,
    ) {
        let instruction = match (&link.kind, &subject) {
            (LinkKind::Method(name, nodes), _) => {
                self.method(name, subject, arguments, to);
                return self.note_a_plain_closure(nodes);
            }
            (
                LinkKind::Key(key),
                Subject::Target(StoreTarget {
                    root: Root::This,
                    path,
                }),
            ) if path.is_empty() => Instruction::Field {
                to,
                key: self.key(key),
            },
            (LinkKind::Key(key), _) => Instruction::Property {
                to,
                of: self.read(subject),
                key: self.key(key),
            },
            (LinkKind::Index(_), _) => Instruction::Index {
                to,
                of: self.read(subject),
                index: arguments[0],
            },
        };
        self.emit(instruction);
    }

    fn key(&mut self, key: &Name) -> u32 {
        self.constants.number(Literal::Text(key.clone()))
    }

    /// If the node is `this`, or a variable that is no constant.
    pub(super) fn changeable(&self, node: &SyntaxNode) -> Option<Root> {
        match &node.kind {
            Kind::This => Some(Root::This),
            Kind::Variable(name) => self
                .local(name)
                .filter(|local| !local.is_constant)
                .map(|local| local.root()),
            _ => None,
        }
    }

    fn constant_named_by(&self, node: &SyntaxNode) -> Option<Name> {
        let Kind::Variable(name) = &node.kind else {
            return None;
        };
        let is_constant = self.local(name).map_or_else(
            || self.globals.find(name).is_some(),
            |local| local.is_constant,
        );
        is_constant.then(|| name.clone())
    }

    /// The code jumps to `absent` where an optional link meets `()`.
    fn target(&mut self, root: Root, links: &[Ready<'_>], absent: Label) -> StoreTarget {
        let mut path = Vec::new();
        for Ready { link, arguments } in links {
            if link.is_optional {
                let so_far = self.read(Subject::Target(StoreTarget {
                    root,
                    path: path.clone().into(),
                }));
                self.jump_if(Test::IsUnit(so_far), true, absent);
            }
            let index = match &link.kind {
                LinkKind::Key(key) => Operand::Constant(self.key(key)),
                _ => arguments[0].kept(),
            };
            path.push(Turn { index, at: link.at });
        }
        StoreTarget {
            root,
            path: path.into(),
        }
    }

    pub(super) fn read(&mut self, subject: Subject) -> Operand {
        let target = match subject {
            Subject::Target(target) => target,
            Subject::Value(value) | Subject::Constant(value, _) => return value,
        };
        let mut value = match target.root {
            Root::Register(register) => Operand::Variable(register),
            Root::Cell(cell) => self.in_a_temporary(|to| Instruction::ReadCell { to, cell }),
            Root::This => self.in_a_temporary(|to| Instruction::This { to }),
        };
        let outer = self.draft.at;
        for turn in target.path {
            self.draft.at = turn.at;
            value = self.in_a_temporary(|to| Instruction::Index {
                to,
                of: value,
                index: turn.index,
            });
        }
        self.draft.at = outer;
        value
    }

    pub(super) fn assign(
        &mut self,
        target: &SyntaxNode,
        operator: Option<Operator>,
        value: &SyntaxNode,
    ) {
        let links = if let Kind::Chain { links, .. } = &target.kind {
            &links[..]
        } else {
            &[]
        };
        let (Some(root), None) = (self.changeable(target.root()), first_method(links)) else {
            return self.fail(match &target.root().kind {
                Kind::Variable(name) if self.constant_named_by(target.root()).is_some() => {
                    changes_a_constant(name)
                }
                Kind::Variable(name) if self.local(name).is_none() => unknown_variable(name),
                _ => Error::rules("this cannot be assigned to"),
            });
        };
        let value = self.operands([value], self.effects.may_write(target))[0];
        if links.is_empty() && operator.is_none() {
            return self.set(root, value);
        }
        let (ready, absent) = (self.ready_links(links, false), self.new_label());
        let target = self.target(root, &ready, absent);
        self.emit(Instruction::Store {
            target,
            operator,
            value,
        });
        self.place(absent);
    }
}
