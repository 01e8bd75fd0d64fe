//! Code that runs, but is unlikely to do what its author meant. Each test errs towards silence.

use rustc_hash::FxHashSet;

use super::effects::{Effects, captured_in, first_method};
use crate::script::builtins;
use crate::script::file::RuleFile;
use crate::script::syntax::{Definition, Kind, LinkKind, Name, SourceTree, SyntaxNode};
use crate::support::error::Error;

const MAX_WARNINGS: usize = 10;

/// In the order of their lines.
pub fn warnings(source: &SourceTree, file: &RuleFile) -> Vec<Error> {
    let (effects, mut found) = (Effects::of(source), Vec::new());
    let shares_variables = source.functions.iter().any(|function| {
        function.body.has(&mut |node| {
            matches!(
                node.kind,
                Kind::Call {
                    shares_scope: true,
                    ..
                }
            )
        })
    });
    for function in &source.functions {
        found.extend(hides_a_built_in(function, file));
        if !shares_variables {
            let mut search = DeadCode {
                effects: &effects,
                file,
                read_later: captured_in(&function.body),
                found: &mut found,
            };
            search.visit(
                &function.body,
                &*function.name != "step" || effects.calls_step,
            );
        }
    }
    found.sort_by_key(|warning| warning.place().and_then(|place| place.line()));
    found.truncate(MAX_WARNINGS);
    found
}

fn hides_a_built_in(function: &Definition, file: &RuleFile) -> Option<Error> {
    let name = &function.name;
    builtins::find(name, function.parameters.len(), false)?;
    let warning = Error::rules(format!(
        "this function hides the built-in `{name}`, so calls of that come here"
    ));
    Some(
        warning
            .with_help("give it another name")
            .at(file.place_of_function(name)),
    )
}

/// A liveness analysis by name, which goes through a function backwards.
struct DeadCode<'a> {
    effects: &'a Effects,
    file: &'a RuleFile,
    read_later: FxHashSet<Name>,
    found: &'a mut Vec<Error>,
}

impl DeadCode<'_> {
    /// `is_used` is whether anything takes the node's value.
    fn visit(&mut self, node: &SyntaxNode, is_used: bool) {
        if let Some((variable, operands)) = self.write(node, is_used) {
            if !self.read_later.contains(variable) {
                self.warn(
                    node,
                    format!("nothing reads `{variable}` after this change"),
                    "a helper's argument and a loop's item are copies; return the new value, or store it in `this`",
                );
            }
            return operands
                .into_iter()
                .for_each(|operand| self.read_all(operand));
        }
        match &node.kind {
            Kind::Block(statements) => {
                for (place, statement) in statements.iter().enumerate().rev() {
                    self.visit(statement, is_used && place + 1 == statements.len());
                }
            }
            Kind::If {
                test,
                then,
                otherwise,
            } => {
                self.visit(otherwise, is_used);
                self.visit(then, is_used);
                self.read_all(test);
            }
            Kind::For { item, body, .. } => {
                // The next round reads all that this one does, but for its item, which is new.
                self.read_all(node);
                let is_captured = captured_in(body).contains(item);
                self.read_later.retain(|name| name != item || is_captured);
                self.visit(body, false);
                self.read_later.insert(item.clone());
            }
            Kind::While { body, .. } | Kind::Do { body, .. } => {
                self.read_all(node);
                self.visit(body, false);
            }
            Kind::Call { .. } | Kind::Chain { .. }
                if !is_used && self.effects.is_harmless(node) =>
            {
                self.warn(
                    node,
                    "this works a value out, changes nothing, and is not used".to_owned(),
                    "assign the result, as in `a = a.without([3]);`",
                );
                self.read_all(node);
            }
            _ => self.read_all(node),
        }
    }

    /// The variable that a statement only changes, and the rest of the statement.
    fn write<'n>(
        &self,
        node: &'n SyntaxNode,
        is_used: bool,
    ) -> Option<(&'n Name, Vec<&'n SyntaxNode>)> {
        let (target, mut operands) = match &node.kind {
            Kind::Assign { target, value, .. } => (&**target, vec![&**value]),
            Kind::Chain { links, .. } => {
                let (place, method) = first_method(links)?;
                let gives_nothing =
                    ["push", "append", "insert", "sort", "clear", "reverse"].contains(&&**method);
                let is_a_change = builtins::is_changing(method) && !self.effects.is_defined(method);
                if !is_a_change || place + 1 < links.len() || is_used && !gives_nothing {
                    return None;
                }
                (node, Vec::new())
            }
            _ => return None,
        };
        if let Kind::Chain { links, .. } = &target.kind {
            let takes_a_closure = |kind: &LinkKind| matches!(kind, LinkKind::Method(name, _) if &**name == "for_each");
            if links.iter().any(|link| takes_a_closure(&link.kind)) {
                return None;
            }
            operands.extend(links.iter().flat_map(|link| link.arguments()));
        }
        match &target.root().kind {
            Kind::Variable(name) => Some((name, operands)),
            _ => None,
        }
    }

    fn read_all(&mut self, node: &SyntaxNode) {
        node.visit_all(&mut |node| {
            if let Kind::Variable(name) = &node.kind {
                self.read_later.insert(name.clone());
            }
        });
    }

    fn warn(&mut self, node: &SyntaxNode, message: String, help: &str) {
        let place = self.file.place(node.root().at);
        self.found
            .push(Error::rules(message).with_help(help).at(place));
    }
}
