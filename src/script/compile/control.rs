//! Blocks, decisions, loops and errors.

use super::builder::{Compiler, Label, Loop, LoopExit};
use crate::script::code::{Handler, Instruction, Operand, Register, Root, Test};
use crate::script::syntax::{Arm, Kind, Literal, Name, SwitchCase, SyntaxNode};
use crate::script::values::operators::Operator;

impl Compiler<'_> {
    /// A `let` keeps its register until the block ends.
    pub(super) fn statement(&mut self, node: &SyntaxNode, to: Option<Register>) {
        let Kind::Let {
            name,
            value,
            is_constant,
        } = &node.kind
        else {
            return self.value(node, to);
        };
        let register = self.new_register();
        self.value(value, Some(register));
        self.declare(name, register, *is_constant);
        self.give(Literal::Unit, to);
    }

    pub(super) fn control(&mut self, node: &SyntaxNode, to: Option<Register>) {
        match &node.kind {
            Kind::Block(statements) => self.block(statements, to),
            Kind::If {
                test,
                then,
                otherwise,
            } if to.is_none() && otherwise.children().is_empty() => {
                let end = self.new_label();
                self.branch(test, false, end);
                self.value(then, None);
                self.place(end);
            }
            Kind::If {
                test,
                then,
                otherwise,
            } => self.either(
                test,
                |this| this.value(then, to),
                |this| this.value(otherwise, to),
            ),
            Kind::Switch {
                value,
                cases,
                arms,
                default,
            } => self.switch(value, cases, arms, *default, to),
            Kind::While { test, body } => self.repeat(to, |this, labels, done| {
                this.branch(test, false, done);
                this.value(body, None);
                this.jump(labels.again);
            }),
            // As in Rhai, `continue` here skips the test.
            Kind::Do {
                body,
                test,
                is_until,
            } => self.repeat(to, |this, labels, _| {
                this.value(body, None);
                this.branch(test, !is_until, labels.again);
            }),
            Kind::For {
                item,
                counter,
                items,
                body,
            } => self.for_each(item, counter.as_ref(), items, body, to),
            Kind::Break(value) => {
                self.leave(self.draft.loops.last().map(|inner| inner.exit), value)
            }
            Kind::Continue => self
                .draft
                .loops
                .last()
                .map(|inner| inner.again)
                .into_iter()
                .for_each(|again| self.jump(again)),
            Kind::Return(value) => self.leave(self.draft.inlined.last().copied(), value),
            Kind::Throw(value) => self.throw(value),
            Kind::Try {
                body,
                name,
                handler,
            } => self.attempt(body, name.as_ref(), handler, to),
            _ => self.block(std::slice::from_ref(node), to),
        }
    }

    fn block(&mut self, statements: &[SyntaxNode], to: Option<Register>) {
        let Some((last, others)) = statements.split_last() else {
            return self.give(Literal::Unit, to);
        };
        others
            .iter()
            .for_each(|statement| self.statement(statement, None));
        self.statement(last, to);
    }

    /// With no exit, it leaves the function.
    fn leave(&mut self, exit: Option<LoopExit>, value: &SyntaxNode) {
        match exit {
            Some(exit) => {
                self.value(value, exit.to);
                self.jump(exit.label);
            }
            None => {
                let value = self.operand(value);
                self.emit(Instruction::Return(value));
            }
        }
    }

    fn switch(
        &mut self,
        value: &SyntaxNode,
        cases: &[SwitchCase],
        arms: &[Arm],
        default: Option<usize>,
        to: Option<Register>,
    ) {
        let value = self.operands([value], true)[0].kept();
        let starts: Vec<_> = arms.iter().map(|_| self.new_label()).collect();
        let patterns: Vec<_> = cases
            .iter()
            .map(|case| self.constants.number(case.pattern.clone()))
            .collect();
        for (case, &pattern) in cases.iter().zip(&patterns) {
            let guard = &arms[case.arm].guard;
            if matches!(guard.kind, Kind::Literal(Literal::Bool(true))) {
                self.jump_if(Test::Matches(value, pattern), true, starts[case.arm]);
                continue;
            }
            let next = self.new_label();
            self.jump_if(Test::Matches(value, pattern), false, next);
            self.branch(guard, true, starts[case.arm]);
            self.place(next);
        }
        let (unmatched, end) = (self.new_label(), self.new_label());
        self.jump_if(
            Test::CanMatch(value, patterns.into()),
            true,
            default.map_or(unmatched, |arm| starts[arm]),
        );
        self.place(unmatched);
        self.give(Literal::Unit, to);
        for (arm, start) in arms.iter().zip(starts) {
            self.jump(end);
            self.place(start);
            self.value(&arm.body, to);
        }
        self.place(end);
    }

    /// `round` is given the label for ending without a `break`, which it may also run into.
    fn repeat(&mut self, to: Option<Register>, round: impl FnOnce(&mut Self, Loop, Label)) {
        let (again, done, label) = (self.new_label(), self.new_label(), self.new_label());
        let labels = Loop {
            again,
            exit: LoopExit { label, to },
        };
        self.draft.loops.push(labels);
        self.place(again);
        round(self, labels, done);
        self.draft.loops.pop();
        self.place(done);
        self.give(Literal::Unit, to);
        self.place(label);
    }

    fn for_each(
        &mut self,
        item: &Name,
        counter: Option<&Name>,
        items: &SyntaxNode,
        body: &SyntaxNode,
        to: Option<Register>,
    ) {
        let [cursor, taken, rounds, next] = [(); 4].map(|()| self.new_register());
        self.value(items, Some(cursor));
        self.give(Literal::Int(0), Some(taken));
        self.give(Literal::Int(0), counter.map(|_| rounds));
        let (counter, item) = (
            counter.map(|name| self.loop_variable(name)),
            self.loop_variable(item),
        );
        self.draft.at = items.at;
        self.repeat(to, |this, labels, done| {
            if let Root::Register(register) = item {
                this.next_item(register, cursor, done);
            } else {
                this.next_item(next, cursor, done);
                this.set(item, Operand::Temporary(next));
            }
            if let Some(counter) = counter {
                this.set(counter, Operand::Variable(rounds));
                let (left, right) = (Operand::Variable(rounds), this.constant(Literal::Int(1)));
                this.emit(Instruction::Binary {
                    to: rounds,
                    operator: Operator::Add,
                    left,
                    right,
                });
            }
            this.value(body, None);
            this.jump(labels.again);
        });
    }

    /// As in Rhai, all the closures of a loop share one variable.
    fn loop_variable(&mut self, name: &Name) -> Root {
        let (register, is_cell) = (self.new_register(), self.draft.captured.contains(name));
        self.declare_as(name, register, is_cell, false);
        if !is_cell {
            return Root::Register(register);
        }
        let from = self.constant(Literal::Unit);
        self.emit(Instruction::NewCell { to: register, from });
        Root::Cell(register)
    }

    pub(super) fn set(&mut self, root: Root, value: Operand) {
        match root {
            Root::Register(register) => self.copy(value, Some(register)),
            _ => self.emit(Instruction::Store {
                target: root.into(),
                operator: None,
                value,
            }),
        }
    }

    /// A bare `throw` in a `catch` throws the same again.
    fn throw(&mut self, value: &SyntaxNode) {
        let value = match (&value.kind, self.draft.caught.last()) {
            (Kind::Literal(Literal::Unit), Some(&caught)) => Operand::Variable(caught),
            _ => self.operand(value),
        };
        self.emit(Instruction::Throw(value));
    }

    fn attempt(
        &mut self,
        body: &SyntaxNode,
        name: Option<&Name>,
        handler: &SyntaxNode,
        to: Option<Register>,
    ) {
        let (caught, first, end) = (self.new_register(), self.here(), self.new_label());
        self.value(body, to);
        self.jump(end);
        let start = self.here();
        self.draft.code.handlers.push(Handler {
            covers: first..start,
            caught,
            start,
        });
        if let Some(name) = name {
            let register = self.new_register();
            self.copy(Operand::Variable(caught), Some(register));
            self.declare(name, register, false);
        }
        self.draft.caught.push(caught);
        self.value(handler, None);
        self.draft.caught.pop();
        self.give(Literal::Unit, to);
        self.place(end);
    }
}
