//! From Rhai's tree, which is shaped for its own evaluator, to ours.

use rhai::{
    AST, ASTFlags, ASTNode, Dynamic, Engine, Expr, FlowControl, FnCallExpr, FnPtr, Module,
    OptimizationLevel, Position, RangeCase, ScriptFuncDef, Shared, Stmt, SwitchCasesCollection,
};
use rustc_hash::FxHashMap;

use super::errors::{FORBIDDEN_KEYWORDS, from_syntax, line_and_column};
use super::tree::{
    Arm, ChainLink, Definition, Kind, LinkKind, Literal, Name, Range, SourceTree, SwitchCase,
    SyntaxNode,
};
use crate::script::file::RuleFile;
use crate::support::error::Result;
use crate::support::limits;
use crate::support::platform::with_a_deep_stack;

pub fn parse(file: &RuleFile) -> Result<SourceTree> {
    // Rhai's parser recurses, with frames that are large in a debug build.
    with_a_deep_stack(&|| {
        let mut engine = Engine::new_raw();
        engine
            .set_optimization_level(OptimizationLevel::None)
            .set_max_expr_depths(limits::NESTED_CODE, limits::NESTED_CODE)
            .set_max_string_size(limits::STRING_BYTES)
            .set_max_array_size(limits::ARRAY_ITEMS)
            .set_max_map_size(limits::MAP_ITEMS);
        for name in FORBIDDEN_KEYWORDS {
            engine.disable_symbol(name);
        }
        let ast = engine
            .compile(&*file.text)
            .map_err(|error| from_syntax(&error, file))?;
        Ok(convert(&ast))
    })
}

fn convert(ast: &AST) -> SourceTree {
    let is_closure = |function: &&Shared<ScriptFuncDef>| function.name.starts_with("anon$");
    let (closures, mut named): (Vec<_>, Vec<_>) = ast.iter_fn_def().partition(is_closure);
    named.sort_by_key(|function| function.body.start_position());
    let converter = Converter {
        closures: closures
            .into_iter()
            .map(|closure| (closure.name.as_str(), closure))
            .collect(),
    };
    SourceTree {
        top_level: converter.block(ast.statements(), Position::NONE),
        functions: named
            .into_iter()
            .map(|function| converter.definition(function, 0))
            .collect(),
    }
}

struct Converter<'a> {
    closures: FxHashMap<&'a str, &'a Shared<ScriptFuncDef>>,
}

fn node(position: Position, kind: Kind) -> SyntaxNode {
    SyntaxNode {
        at: line_and_column(position),
        kind,
    }
}

fn name(text: &str) -> Name {
    text.into()
}

fn literal(value: &Dynamic) -> Literal {
    let range = |start, end, is_inclusive| {
        Literal::Range(Range {
            start,
            end,
            is_inclusive,
            step: None,
        })
    };
    if let Ok(items) = value.as_array_ref() {
        Literal::List(items.iter().map(literal).collect())
    } else if let Ok(map) = value.as_map_ref() {
        Literal::Map(
            map.iter()
                .map(|(key, value)| (name(key), literal(value)))
                .collect(),
        )
    } else if let Some(found) = value.read_lock::<std::ops::Range<i64>>() {
        range(found.start, found.end, false)
    } else if let Some(found) = value.read_lock::<std::ops::RangeInclusive<i64>>() {
        range(*found.start(), *found.end(), true)
    } else {
        (value.as_int().map(Literal::Int))
            .or_else(|_| value.as_bool().map(Literal::Bool))
            .or_else(|_| {
                value
                    .as_float()
                    .map(|float| Literal::Float(float.to_bits()))
            })
            .or_else(|_| value.as_char().map(Literal::Char))
            .or_else(|_| {
                value
                    .as_immutable_string_ref()
                    .map(|text| Literal::Text(name(&text)))
            })
            .unwrap_or(Literal::Unit)
    }
}

impl Converter<'_> {
    /// Rhai makes what a closure captures its first parameters.
    fn definition(&self, function: &Shared<ScriptFuncDef>, captured: usize) -> Definition {
        // A function's body can be reached only by walking a tree that holds it.
        let (mut module, mut statements) = (Module::new(), Vec::new());
        module.set_script_fn(function.clone());
        AST::new([], module).walk(&mut |path| {
            if let [ASTNode::Stmt(statement)] = path {
                statements.push(self.statement(statement));
            }
            true
        });
        let mut captures: Vec<Name> = function.params.iter().map(|each| name(each)).collect();
        Definition {
            name: name(&function.name),
            parameters: captures.split_off(captured.min(captures.len())),
            captures,
            this_type: function.this_type.as_deref().map(name),
            is_private: function.access.is_private(),
            body: node(function.body.start_position(), Kind::Block(statements)),
        }
    }

    fn closure(&self, pointer: &Expr, captured: usize) -> Option<Kind> {
        let Expr::DynamicConstant(value, _) = pointer else {
            return None;
        };
        let function = self.closures.get(value.read_lock::<FnPtr>()?.fn_name())?;
        Some(Kind::Closure(self.definition(function, captured).into()))
    }

    fn block(&self, statements: &[Stmt], position: Position) -> SyntaxNode {
        let statements = statements
            .iter()
            .filter(|each| !matches!(each, Stmt::Share(_)));
        node(
            position,
            Kind::Block(statements.map(|each| self.statement(each)).collect()),
        )
    }

    fn boxed(&self, expression: &Expr) -> Box<SyntaxNode> {
        self.expression(expression).into()
    }

    fn each(&self, expressions: &[Expr]) -> Vec<SyntaxNode> {
        expressions
            .iter()
            .map(|each| self.expression(each))
            .collect()
    }

    fn statement(&self, statement: &Stmt) -> SyntaxNode {
        let position = statement.position();
        let body = |flow: &FlowControl| self.block(flow.body.statements(), position).into();
        let branch = |flow: &FlowControl| self.block(flow.branch.statements(), position).into();
        let or_unit = |value: &Option<Box<Expr>>| {
            self.boxed(value.as_deref().unwrap_or(&Expr::Unit(position)))
        };
        let kind = match statement {
            Stmt::Expr(expression) => return self.expression(expression),
            Stmt::Block(block) => return self.block(block.statements(), position),
            Stmt::FnCall(call, _) => self.call(call),
            Stmt::If(flow, _) => Kind::If {
                test: self.boxed(&flow.expr),
                then: body(flow),
                otherwise: branch(flow),
            },
            Stmt::Switch(switch, _) => self.switch(&switch.0, &switch.1),
            Stmt::While(flow, _) if flow.expr.is_unit() => Kind::While {
                test: self.boxed(&Expr::BoolConstant(true, position)),
                body: body(flow),
            },
            Stmt::While(flow, _) => Kind::While {
                test: self.boxed(&flow.expr),
                body: body(flow),
            },
            Stmt::Do(flow, flags, _) => Kind::Do {
                body: body(flow),
                test: self.boxed(&flow.expr),
                is_until: flags.contains(ASTFlags::NEGATED),
            },
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &**parts;
                Kind::For {
                    item: name(&item.name),
                    counter: counter.as_ref().map(|counter| name(&counter.name)),
                    items: self.boxed(&flow.expr),
                    body: body(flow),
                }
            }
            Stmt::Var(parts, flags, _) => Kind::Let {
                name: name(&parts.0.name),
                value: self.boxed(&parts.1),
                is_constant: flags.contains(ASTFlags::CONSTANT),
            },
            Stmt::Assignment(parts) => {
                let (how, sides) = &**parts;
                let operator = how.get_op_assignment_info().map(|(.., sign)| name(sign));
                return node(
                    how.position(),
                    Kind::Assign {
                        target: self.boxed(&sides.lhs),
                        operator,
                        value: self.boxed(&sides.rhs),
                    },
                );
            }
            Stmt::TryCatch(flow, _) => {
                let caught = if let Expr::Variable(variable, ..) = &flow.expr {
                    Some(name(&variable.1))
                } else {
                    None
                };
                Kind::Try {
                    body: body(flow),
                    name: caught,
                    handler: branch(flow),
                }
            }
            Stmt::BreakLoop(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
                Kind::Break(or_unit(value))
            }
            Stmt::BreakLoop(..) => Kind::Continue,
            Stmt::Return(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
                Kind::Throw(or_unit(value))
            }
            Stmt::Return(value, ..) => Kind::Return(or_unit(value)),
            _ => Kind::Literal(Literal::Unit),
        };
        node(position, kind)
    }

    /// Single values are tried before ranges.
    fn switch(&self, value: &Expr, all: &SwitchCasesCollection) -> Kind {
        let mut cases = Vec::new();
        for case in all.cases.values() {
            cases.extend(case.blocks.iter().map(|&arm| SwitchCase {
                pattern: literal(&case.value),
                arm,
            }));
        }
        cases.retain(|case| !matches!(case.pattern, Literal::Range(_)));
        cases.sort_by(|a, b| (a.arm, &a.pattern).cmp(&(b.arm, &b.pattern)));
        cases.extend(all.ranges.iter().map(|range| match range.clone() {
            RangeCase::ExclusiveInt(range, arm) => SwitchCase {
                pattern: literal(&range.into()),
                arm,
            },
            RangeCase::InclusiveInt(range, arm) => SwitchCase {
                pattern: literal(&range.into()),
                arm,
            },
        }));
        let arms = all.expressions.iter().map(|arm| Arm {
            guard: self.expression(&arm.lhs),
            body: self.expression(&arm.rhs),
        });
        Kind::Switch {
            value: self.boxed(value),
            cases,
            arms: arms.collect(),
            default: all.def_case,
        }
    }

    fn call(&self, call: &FnCallExpr) -> Kind {
        let closure = if call.name == "curry" {
            call.args.split_first()
        } else {
            None
        };
        closure
            .and_then(|(pointer, captured)| self.closure(pointer, captured.len()))
            .unwrap_or_else(|| Kind::Call {
                name: name(&call.name),
                arguments: self.each(&call.args),
                shares_scope: call.capture_parent_scope,
            })
    }

    fn expression(&self, expression: &Expr) -> SyntaxNode {
        let kind = match expression {
            Expr::Variable(variable, ..) => Kind::Variable(name(&variable.1)),
            Expr::ThisPtr(_) => Kind::This,
            Expr::InterpolatedString(parts, _) => Kind::Template(self.each(parts)),
            Expr::Array(items, _) => list(self.each(items)),
            Expr::Map(map, _) => Kind::Map(
                map.0
                    .iter()
                    .map(|(key, value)| (name(&key.name), self.expression(value)))
                    .collect(),
            ),
            Expr::Stmt(block) => return self.block(block.statements(), expression.position()),
            Expr::FnCall(call, _) => self.call(call),
            Expr::And(tests, _) => Kind::And(self.each(tests)),
            Expr::Or(tests, _) => Kind::Or(self.each(tests)),
            Expr::Coalesce(values, _) => Kind::FirstPresent(self.each(values)),
            Expr::Dot(sides, ..) | Expr::Index(sides, ..) => Kind::Chain {
                root: self.boxed(&sides.lhs),
                links: self.links(expression),
            },
            _ => self.closure(expression, 0).unwrap_or_else(|| {
                Kind::Literal(literal(
                    &expression.get_literal_value(None).unwrap_or_default(),
                ))
            }),
        };
        node(expression.position(), kind)
    }

    /// Rhai nests a chain to the right, and flags the bracket whose contents are a chain of their own.
    fn links(&self, mut joint: &Expr) -> Vec<ChainLink> {
        let mut links = Vec::new();
        while let Expr::Dot(sides, flags, _) | Expr::Index(sides, flags, _) = joint {
            let (part, is_last) = match &sides.rhs {
                Expr::Dot(rest, ..) | Expr::Index(rest, ..) if !flags.contains(ASTFlags::BREAK) => {
                    (&rest.lhs, false)
                }
                last => (last, true),
            };
            let kind = match (joint, part) {
                (Expr::Dot(..), Expr::Property(property, _)) => LinkKind::Key(name(&property.2)),
                (Expr::Dot(..), Expr::MethodCall(call, _)) => {
                    LinkKind::Method(name(&call.name), self.each(&call.args))
                }
                _ => LinkKind::Index(self.expression(part)),
            };
            links.push(ChainLink {
                at: line_and_column(part.start_position()),
                is_optional: flags.contains(ASTFlags::NEGATED),
                kind,
            });
            if is_last {
                break;
            }
            joint = &sides.rhs;
        }
        links
    }
}

/// A list of literals is made once, and not each time that it is met.
fn list(items: Vec<SyntaxNode>) -> Kind {
    let as_literal = |item: &SyntaxNode| {
        if let Kind::Literal(literal) = &item.kind {
            Some(literal.clone())
        } else {
            None
        }
    };
    match items.iter().map(as_literal).collect() {
        Some(literals) => Kind::Literal(Literal::List(literals)),
        None => Kind::List(items),
    }
}
