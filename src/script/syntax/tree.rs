//! The tree. Statements and expressions are all nodes, as each has a value.

use std::sync::Arc;

use crate::rules::Value;
use crate::support::error::LineAndColumn;

pub type Name = Arc<str>;
pub type At = Option<LineAndColumn>;

pub struct SourceTree {
    /// The code outside the functions.
    pub top_level: SyntaxNode,
    pub functions: Vec<Definition>,
}

/// A function or a closure.
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    /// For a closure, the names that it uses and does not define.
    pub captures: Vec<Name>,
    /// For `fn int.double()`, the type that `this` must have.
    pub this_type: Option<Name>,
    pub is_private: bool,
    pub body: SyntaxNode,
}

pub struct SyntaxNode {
    pub at: At,
    pub kind: Kind,
}

pub enum Kind {
    Literal(Literal),
    Variable(Name),
    This,
    List(Vec<SyntaxNode>),
    Map(Vec<(Name, SyntaxNode)>),
    /// A string with `${...}` in it.
    Template(Vec<SyntaxNode>),
    /// `root.key[index].method()`.
    Chain {
        root: Box<SyntaxNode>,
        links: Vec<ChainLink>,
    },
    /// Operators are calls too. `name!()` sees the caller's variables.
    Call {
        name: Name,
        arguments: Vec<SyntaxNode>,
        shares_scope: bool,
    },
    And(Vec<SyntaxNode>),
    Or(Vec<SyntaxNode>),
    /// `a ?? b`.
    FirstPresent(Vec<SyntaxNode>),
    Closure(Box<Definition>),
    Block(Vec<SyntaxNode>),
    Let {
        name: Name,
        value: Box<SyntaxNode>,
        is_constant: bool,
    },
    /// `target = value`, or with an operator, `target += value`.
    Assign {
        target: Box<SyntaxNode>,
        operator: Option<Name>,
        value: Box<SyntaxNode>,
    },
    If {
        test: Box<SyntaxNode>,
        then: Box<SyntaxNode>,
        otherwise: Box<SyntaxNode>,
    },
    Switch {
        value: Box<SyntaxNode>,
        cases: Vec<SwitchCase>,
        arms: Vec<Arm>,
        default: Option<usize>,
    },
    While {
        test: Box<SyntaxNode>,
        body: Box<SyntaxNode>,
    },
    Do {
        body: Box<SyntaxNode>,
        test: Box<SyntaxNode>,
        is_until: bool,
    },
    For {
        item: Name,
        counter: Option<Name>,
        items: Box<SyntaxNode>,
        body: Box<SyntaxNode>,
    },
    Break(Box<SyntaxNode>),
    Continue,
    Return(Box<SyntaxNode>),
    Throw(Box<SyntaxNode>),
    Try {
        body: Box<SyntaxNode>,
        name: Option<Name>,
        handler: Box<SyntaxNode>,
    },
}

pub struct ChainLink {
    pub at: At,
    /// `?.` and `?[` give up on `()`.
    pub is_optional: bool,
    pub kind: LinkKind,
}

pub enum LinkKind {
    Key(Name),
    Index(SyntaxNode),
    Method(Name, Vec<SyntaxNode>),
}

/// One value or range of a `switch`, and the arm that it leads to. Cases are in the order they are tried.
pub struct SwitchCase {
    pub pattern: Literal,
    pub arm: usize,
}

pub struct Arm {
    pub guard: SyntaxNode,
    pub body: SyntaxNode,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Literal {
    Unit,
    Bool(bool),
    Int(i64),
    /// By its bits.
    Float(u64),
    Char(char),
    Text(Name),
    List(Vec<Literal>),
    /// In the order of its keys.
    Map(Vec<(Name, Literal)>),
    Range(Range),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Range {
    pub start: i64,
    pub end: i64,
    pub is_inclusive: bool,
    /// Only for `range(start, end, step)`, and never zero.
    pub step: Option<i64>,
}

impl Range {
    pub fn count(&self) -> u64 {
        let step = i128::from(self.step.unwrap_or(1));
        let span = (i128::from(self.end) - i128::from(self.start)) * step.signum()
            + i128::from(self.is_inclusive);
        u64::try_from((span.max(0) + step.abs() - 1) / step.abs()).unwrap_or(u64::MAX)
    }

    pub fn has(&self, number: i64) -> bool {
        if self.step.is_none() {
            return number >= self.start
                && (number < self.end || self.is_inclusive && number == self.end);
        }
        let (distance, step) = (
            i128::from(number) - i128::from(self.start),
            i128::from(self.step.unwrap_or(1)),
        );
        distance % step == 0 && (0..i128::from(self.count())).contains(&(distance / step))
    }

    #[inline]
    pub fn nth(&self, place: i64) -> Option<i64> {
        let step = self.step.unwrap_or(1);
        let value = self.start.checked_add(place.checked_mul(step)?)?;
        let is_short = if step > 0 {
            value < self.end
        } else {
            value > self.end
        };
        (is_short || self.is_inclusive && value == self.end).then_some(value)
    }
}

impl From<&Value> for Literal {
    fn from(value: &Value) -> Self {
        match value {
            Value::Number(number) => Self::Int(*number),
            Value::Text(text) => Self::Text(text.as_str().into()),
            Value::Flag(flag) => Self::Bool(*flag),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Map(fields) => Self::Map(
                fields
                    .iter()
                    .map(|(key, value)| (key.as_str().into(), value.into()))
                    .collect(),
            ),
        }
    }
}

impl ChainLink {
    pub fn arguments(&self) -> &[SyntaxNode] {
        match &self.kind {
            LinkKind::Key(_) => &[],
            LinkKind::Index(index) => std::slice::from_ref(index),
            LinkKind::Method(_, arguments) => arguments,
        }
    }
}

impl SyntaxNode {
    pub fn children(&self) -> Vec<&Self> {
        use Kind::*;
        match &self.kind {
            Literal(_) | Variable(_) | This | Continue => Vec::new(),
            List(nodes)
            | Template(nodes)
            | And(nodes)
            | Or(nodes)
            | FirstPresent(nodes)
            | Block(nodes)
            | Call {
                arguments: nodes, ..
            } => nodes.iter().collect(),
            Map(fields) => fields.iter().map(|(_, value)| value).collect(),
            Chain { root, links } => links
                .iter()
                .flat_map(ChainLink::arguments)
                .chain([&**root])
                .collect(),
            Closure(closure) => vec![&closure.body],
            Let { value, .. } | Break(value) | Return(value) | Throw(value) => vec![value],
            If {
                test,
                then,
                otherwise,
            } => vec![test, then, otherwise],
            Switch { value, arms, .. } => arms
                .iter()
                .flat_map(|arm| [&arm.guard, &arm.body])
                .chain([&**value])
                .collect(),
            Assign {
                target: first,
                value: second,
                ..
            }
            | While {
                test: first,
                body: second,
            }
            | Do {
                body: first,
                test: second,
                ..
            }
            | For {
                items: first,
                body: second,
                ..
            }
            | Try {
                body: first,
                handler: second,
                ..
            } => vec![first, second],
        }
    }

    /// Whether this node, or any inside it, passes a test.
    pub fn has(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.has(test))
    }

    pub fn visit_all(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.children()
            .into_iter()
            .for_each(|child| child.visit_all(visit));
    }

    /// Where a chain starts, or else the node itself.
    pub fn root(&self) -> &Self {
        match &self.kind {
            Kind::Chain { root, .. } => root,
            _ => self,
        }
    }
}
