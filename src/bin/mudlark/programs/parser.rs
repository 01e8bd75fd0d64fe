//! From sources in C, C++, Java or Python to their outline, by tree-sitter. The three grammars name most things alike.

use std::path::Path;

use mudlark::app::grading::{FunctionOutline, Language, Mentions, Outline, VariableOutline};
use tree_sitter::{Node, Parser};

use super::scratch::Scratch;

/// No answer to these assignments comes near these sizes, and past them a person is asked.
const MAX_SOURCE_BYTES: usize = 200_000;
const MAX_DEPTH: usize = 200;
const MAX_FUNCTIONS: usize = 100;
const FUNCTIONS: [&str; 3] = [
    "function_definition",
    "method_declaration",
    "constructor_declaration",
];
const CALLS: [&str; 3] = ["call_expression", "call", "method_invocation"];
/// Library calls that store their arguments.
const FILLS: [&str; 8] = [
    "fill",
    "fill_n",
    "memset",
    "assign",
    "append",
    "push_back",
    "replace",
    "replace_if",
];

/// Of the file that is started, and of the others in its language. The first definition of a name is the one that counts.
pub fn outline(scratch: &Scratch, started: &Path, language: Language) -> Option<Outline> {
    let (grammar, extensions): (_, &[&str]) = match language {
        Language::C => (
            tree_sitter_cpp::LANGUAGE,
            &["c", "C", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp"],
        ),
        Language::Java => (tree_sitter_java::LANGUAGE, &["java"]),
        Language::Python => (tree_sitter_python::LANGUAGE, &["py"]),
        Language::Matlab => return None,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let mut sources: Vec<_> = scratch
        .files
        .iter()
        .filter(|file| {
            extensions
                .iter()
                .any(|wanted| file.extension().is_some_and(|own| own == *wanted))
        })
        .collect();
    sources.sort_by_key(|file| !file.ends_with(started));
    let (mut outline, mut bytes) = (Outline::default(), 0);
    for source in sources {
        let text = std::fs::read_to_string(scratch.work().join(source)).ok()?;
        bytes += text.len();
        if bytes > MAX_SOURCE_BYTES {
            return None;
        }
        let tree = parser.parse(&text, None)?;
        let mut reader = Outliner {
            text: &text,
            found: Outline::default(),
        };
        let mut script = FunctionOutline::default();
        reader.read(tree.root_node(), &mut script, 0)?;
        let mut functions = reader.found.functions;
        if language == Language::Python {
            functions.push(script);
        }
        functions.retain(|new| outline.functions.iter().all(|known| known.name != new.name));
        outline.functions.extend(functions);
        outline.variables.extend(reader.found.variables);
        outline.has_gaps |= tree.root_node().has_error();
    }
    (outline.functions.len() <= MAX_FUNCTIONS).then_some(outline)
}

struct Outliner<'a> {
    text: &'a str,
    found: Outline,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect()
}

fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// The node that ends a chain such as `dice.roll`, `Game::roll` or `*roll(void)`.
fn name_in<'t>(node: Node<'t>) -> Node<'t> {
    let inner = |node: &Node<'t>| match node.kind() {
        "reference_declarator" => node.named_child(0),
        _ => field(*node, &["declarator", "name", "field", "attribute"]),
    };
    std::iter::successors(Some(node), inner)
        .last()
        .unwrap_or(node)
}

impl<'a> Outliner<'a> {
    fn text_of(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Adds what is under a node to the function that it is in. `None` if it is nested too deep.
    fn read(&mut self, node: Node<'_>, within: &mut FunctionOutline, depth: usize) -> Option<()> {
        let kind = node.kind();
        if depth > MAX_DEPTH {
            return None;
        }
        let is_a_docstring = kind == "expression_statement"
            && node
                .named_child(0)
                .is_some_and(|child| child.kind() == "string");
        if is_a_docstring {
            return Some(());
        }
        if FUNCTIONS.contains(&kind) {
            return self.read_function(node, depth);
        }
        let is_in_a_loops_head = node.parent().is_some_and(|parent| {
            parent.kind() == "for_statement"
                && field(parent, &["initializer", "init"]) == Some(node)
        });
        let is_a_definition = within.name.is_empty() && self.is_a_definition(node);
        let is_a_statement = kind.ends_with("_statement") && kind != "compound_statement"
            || kind.ends_with("variable_declaration")
            || kind == "declaration";
        within.statements += usize::from(is_a_statement && !is_in_a_loops_head && !is_a_definition);
        within.returns_a_value |= kind == "return_statement" && !children(node).is_empty();
        let callee = match field(node, &["function", "name"]) {
            Some(callee) if CALLS.contains(&kind) => Some(self.text_of(name_in(callee))),
            _ => None,
        };
        within.calls.extend(callee.map(str::to_owned));
        let stored = match kind {
            "assignment_expression" | "assignment" if !is_in_a_loops_head => {
                field(node, &["right"])
            }
            // A function may build the dice and return them.
            "initializer_list" if !within.is_main() => Some(node),
            "return_statement"
                if self.text_of(node).contains(['[', '{', ','])
                    && !self.text_of(node).contains("==") =>
            {
                Some(node)
            }
            _ if callee.is_some_and(|name| FILLS.contains(&name)) => field(node, &["arguments"]),
            _ => None,
        };
        if let Some(stored) = stored {
            within.stores.add(&self.mentions(stored));
        }
        self.read_variables(node, within.name.is_empty());
        if !self.note(node, &mut within.mentions) {
            for child in children(node) {
                self.read(child, within, depth + 1)?;
            }
        }
        Some(())
    }

    /// In a script, whether it is an import or a constant, which are no part of its main.
    fn is_a_definition(&self, node: Node<'_>) -> bool {
        let first_word = self
            .text_of(node)
            .split([' ', '=', ':'])
            .next()
            .unwrap_or_default();
        node.kind().starts_with("import") || !first_word.contains(char::is_lowercase)
    }

    fn read_function(&mut self, node: Node<'_>, depth: usize) -> Option<()> {
        let mut declarators =
            std::iter::successors(Some(node), |node| field(*node, &["declarator"]));
        let parameters = declarators
            .find_map(|node| field(node, &["parameters"]))
            .map_or(Vec::new(), children);
        let mut function = FunctionOutline {
            name: self.text_of(name_in(node)).to_owned(),
            parameters: parameters
                .iter()
                .filter(|&&parameter| !["void", "self"].contains(&self.text_of(parameter)))
                .count(),
            ..FunctionOutline::default()
        };
        for part in parameters.into_iter().chain(field(node, &["body"])) {
            self.read(part, &mut function, depth + 1)?;
        }
        // Making an object of a Python class calls its `__init__`.
        if function.name == "__init__"
            && let Some(class) = node.parent().and_then(|body| body.parent())
        {
            function.name = self.text_of(name_in(class)).to_owned();
        }
        self.found.functions.push(function);
        Some(())
    }

    fn read_variables(&mut self, node: Node<'_>, is_global: bool) {
        let (parts, is_constant) = match node.kind() {
            "preproc_def" | "enumerator" => (vec![node], true),
            "assignment" => (vec![node], is_global),
            kind if kind.ends_with("declaration") => {
                let parts: Vec<_> = node
                    .children_by_field_name("declarator", &mut node.walk())
                    .collect();
                let head = self
                    .text
                    .get(node.start_byte()..parts.first().map_or(0, Node::start_byte))
                    .unwrap_or_default();
                (
                    parts,
                    head.split_whitespace()
                        .any(|word| ["const", "constexpr", "final"].contains(&word)),
                )
            }
            _ => return,
        };
        for part in parts {
            let mut mentions = self.mentions(part);
            if let Some(kind) = field(node, &["type"]) {
                mentions.add(&self.mentions(kind));
            }
            let name = self
                .text_of(name_in(field(part, &["left"]).unwrap_or(part)))
                .to_owned();
            self.found.variables.push(VariableOutline {
                name,
                is_global,
                is_constant,
                mentions,
            });
        }
    }

    fn mentions(&self, node: Node<'_>) -> Mentions {
        let (mut mentions, mut waiting) = (Mentions::default(), vec![node]);
        while let Some(node) = waiting.pop() {
            if !self.note(node, &mut mentions) {
                waiting.extend(children(node));
            }
        }
        mentions
    }

    /// Returns whether the node is a number, whose parts mean nothing apart from its sign.
    fn note(&self, node: Node<'_>, mentions: &mut Mentions) -> bool {
        let (kind, text) = (node.kind(), self.text_of(node));
        if kind.ends_with("identifier") {
            mentions.names.insert(text.to_owned());
        } else if kind == "string_literal" || kind == "string" {
            mentions.strings.insert(text.to_owned());
        } else if kind.ends_with("literal")
            || kind.starts_with("unary")
            || kind == "integer"
            || kind == "preproc_arg"
        {
            // A macro's value has the rest of its line in it.
            let value = text.split("//").next().unwrap_or_default();
            if let Ok(number) = value.replace([' ', '\t', '(', ')'], "").parse() {
                mentions.numbers.insert(number);
                return true;
            }
        }
        false
    }
}
