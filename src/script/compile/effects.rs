//! What a piece of code could do, as far as can be told without running it.

use rustc_hash::FxHashSet;

use crate::script::builtins::{self, Action};
use crate::script::syntax::{
    ChainLink, Definition, Kind, LinkKind, Literal, Name, SourceTree, SyntaxNode,
};
use crate::script::values::operators::Operator;

/// These go by name alone, over the whole file, and so can only err on the safe side.
#[derive(Default)]
pub struct Effects {
    defined: FxHashSet<Name>,
    /// A map may hold a function under one of these.
    pub keys: FxHashSet<Name>,
    /// Variables that are changed after they are made.
    pub written: FxHashSet<Name>,
    /// If not, nothing can see what `step` returns.
    pub calls_step: bool,
    has_try: bool,
}

impl Effects {
    pub fn of(source: &SourceTree) -> Self {
        let bodies = || {
            source
                .functions
                .iter()
                .map(|function| &function.body)
                .chain([&source.top_level])
        };
        let mut effects = Self {
            defined: source
                .functions
                .iter()
                .map(|function| function.name.clone())
                .collect(),
            ..Self::default()
        };
        for body in bodies() {
            body.visit_all(&mut |node| effects.keys.extend(keys_in(node)));
        }
        let mut written = FxHashSet::default();
        for body in bodies() {
            body.visit_all(&mut |node| {
                if let Some(Kind::Variable(name)) =
                    effects.changed_by(node).map(|changed| &changed.kind)
                {
                    written.insert(name.clone());
                }
            });
        }
        Self {
            written,
            has_try: bodies()
                .any(|body| body.has(&mut |node| matches!(node.kind, Kind::Try { .. }))),
            calls_step: bodies().any(|body| body.has(&mut names_step)),
            ..effects
        }
    }

    pub fn is_defined(&self, function: &str) -> bool {
        self.defined.contains(function)
    }

    /// Whether a method of this name may change what it is called on.
    pub fn may_change(&self, method: &str) -> bool {
        builtins::is_changing(method)
            || method == "call"
            || self.defined.contains(method)
            || self.keys.contains(method)
    }

    /// The variable, or `this`, that a node itself may change.
    fn changed_by<'a>(&self, node: &'a SyntaxNode) -> Option<&'a SyntaxNode> {
        match &node.kind {
            Kind::Assign { target, .. } => Some(target.root()),
            Kind::Chain { root, links } => first_method(links)
                .filter(|(_, name)| self.may_change(name))
                .map(|_| &**root),
            Kind::Call {
                name, arguments, ..
            } if builtins::is_changing(name) => arguments.first(),
            _ => None,
        }
    }

    pub fn may_write(&self, node: &SyntaxNode) -> bool {
        node.has(&mut |node| {
            self.changed_by(node).is_some()
                || matches!(
                    node.kind,
                    Kind::Call {
                        shares_scope: true,
                        ..
                    }
                )
        })
    }

    pub fn writes_this(&self, function: &Definition) -> bool {
        function.body.has(&mut |node| {
            self.changed_by(node)
                .is_some_and(|changed| matches!(changed.kind, Kind::This))
        })
    }

    /// Whether failing on one item could be told from failing on another, or from stopping short of that item.
    pub fn may_fail_tellingly(&self, closure: &SyntaxNode) -> bool {
        self.has_try
            || closure.has(&mut |node| match &node.kind {
                Kind::Call {
                    name, arguments, ..
                } if ["/", "%", "**", "div_floor"].contains(&&**name) => !matches!(
                    arguments.last().map(|last| &last.kind),
                    Some(Kind::Literal(_))
                ),
                Kind::Chain { links, .. } => links
                    .iter()
                    .any(|link| matches!(link.kind, LinkKind::Index(_))),
                _ => false,
            })
    }

    /// Whether it only works a value out, and so can be left out or moved.
    pub fn is_harmless(&self, node: &SyntaxNode) -> bool {
        let only_reads = |name: &str, arguments: usize| {
            let is_read = matches!(
                builtins::find(name, arguments, false),
                Some(Action::Read(_))
            );
            (is_read || name == "to_string" || Operator::with_sign(name).is_some())
                && !self.may_change(name)
        };
        !node.has(&mut |node| match &node.kind {
            Kind::Call { name, arguments, .. } => !only_reads(name, arguments.len()),
            Kind::Chain { links, .. } => links.iter().any(|link| matches!(&link.kind, LinkKind::Method(name, others) if !only_reads(name, others.len() + 1))),
            Kind::Literal(_) | Kind::Variable(_) | Kind::This | Kind::List(_) | Kind::Map(_) | Kind::Template(_) => false,
            Kind::And(_) | Kind::Or(_) | Kind::Block(_) | Kind::If { .. } | Kind::Switch { .. } => false,
            _ => true,
        })
    }
}

fn names_step(node: &SyntaxNode) -> bool {
    match &node.kind {
        Kind::Call { name, .. } | Kind::Variable(name) | Kind::Literal(Literal::Text(name)) => {
            &**name == "step"
        }
        Kind::Chain { links, .. } => links
            .iter()
            .any(|link| matches!(&link.kind, LinkKind::Method(name, _) if &**name == "step")),
        _ => false,
    }
}

fn keys_in(node: &SyntaxNode) -> Vec<Name> {
    match &node.kind {
        Kind::Map(fields) => fields.iter().map(|(key, _)| key.clone()).collect(),
        Kind::Assign { target, .. } => match &target.kind {
            Kind::Chain { links, .. } => match links.last().map(|link| &link.kind) {
                Some(LinkKind::Key(key)) => vec![key.clone()],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// With its place in the chain.
pub fn first_method(links: &[ChainLink]) -> Option<(usize, &Name)> {
    links
        .iter()
        .enumerate()
        .find_map(|(place, link)| match &link.kind {
            LinkKind::Method(name, _) => Some((place, name)),
            _ => None,
        })
}

/// The names that closures inside it use from outside themselves.
pub fn captured_in(body: &SyntaxNode) -> FxHashSet<Name> {
    let mut captured = FxHashSet::default();
    body.visit_all(&mut |node| {
        if let Kind::Closure(closure) = &node.kind {
            captured.extend(closure.captures.iter().cloned());
        }
    });
    captured
}
