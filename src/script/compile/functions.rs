//! Whole functions: the file's own, its top level, closures, and those of the prelude that it uses.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::builder::{Compiler, Draft, Local};
use super::effects::{Effects, captured_in};
use crate::rules::Options;
use crate::script::code::{ByFaces, Bytecode, Code, Instruction, Operand, Register};
use crate::script::file::RuleFile;
use crate::script::syntax::{Definition, Kind, Literal, Name, SourceTree, SyntaxNode, parse};
use crate::support::error::{Error, Result};

static PRELUDE: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let file = RuleFile {
        name: "prelude".into(),
        text: include_str!("../prelude.rhai").into(),
    };
    parse(&file).map_or_else(|_| Vec::new(), |source| source.functions)
});

/// Options are known by now, so they are constants.
pub fn compile(
    source: &SourceTree,
    file: &RuleFile,
    options: Option<&Options>,
) -> Result<Bytecode> {
    let effects = Effects::of(source);
    let mut compiler = Compiler {
        source,
        options,
        writes_this: source
            .functions
            .iter()
            .map(|function| effects.writes_this(function))
            .collect(),
        effects,
        functions: source.functions.iter().map(|_| Code::default()).collect(),
        defined: FxHashMap::default(),
        from_prelude: FxHashMap::default(),
        constants: Default::default(),
        key_sets: Default::default(),
        globals: Default::default(),
        literal_globals: FxHashMap::default(),
        instructions: 0,
        draft: Draft::default(),
    };
    compiler.learn_the_names();
    let top_level = compiler.top_level();
    for (number, function) in source.functions.iter().enumerate() {
        let code = compiler.function(function, &[], false);
        compiler.functions[number] = Code {
            name: Some(function.name.clone()),
            ..code
        };
    }
    if compiler.is_too_long() {
        return Err(Error::rules("the file has too much code"));
    }
    Ok(Bytecode {
        file: file.clone(),
        options: options.cloned(),
        functions: compiler.functions,
        top_level,
        constants: compiler.constants.items,
        key_sets: compiler.key_sets.items,
        globals: compiler.globals.items,
    })
}

fn as_a_constant(statement: &SyntaxNode) -> Option<(&Name, &SyntaxNode)> {
    match &statement.kind {
        Kind::Let {
            name,
            value,
            is_constant: true,
        } => Some((name, value)),
        _ => None,
    }
}

impl Compiler<'_> {
    fn learn_the_names(&mut self) {
        for (number, function) in self.source.functions.iter().enumerate() {
            self.defined
                .entry((function.name.clone(), function.parameters.len()))
                .or_default()
                .push(number);
        }
        for (name, value) in self
            .source
            .top_level
            .children()
            .into_iter()
            .filter_map(as_a_constant)
        {
            let is_first = self.globals.find(name).is_none();
            self.globals.number(name.clone());
            match &value.kind {
                Kind::Literal(literal) if is_first => self
                    .literal_globals
                    .insert(name.clone(), self.constants.number(literal.clone())),
                _ => self.literal_globals.remove(name),
            };
        }
    }

    fn top_level(&mut self) -> usize {
        let body = &self.source.top_level;
        self.draft.captured = captured_in(body);
        for statement in body.children() {
            self.statement(statement, None);
            if let Some((name, _)) = as_a_constant(statement)
                && let Some((global, local)) = self.globals.find(name).zip(self.local(name))
            {
                self.emit(Instruction::SetGlobal {
                    global: global as usize,
                    from: Operand::Variable(local.register),
                });
            }
        }
        let nothing = self.constant(Literal::Unit);
        self.emit(Instruction::Return(nothing));
        self.functions
            .push(std::mem::take(&mut self.draft).finish());
        self.functions.len() - 1
    }

    fn function(&mut self, function: &Definition, captures: &[Local], is_prelude: bool) -> Code {
        let code = Code {
            parameters: function.parameters.clone(),
            ..Code::default()
        };
        let mut draft = Draft::default();
        (draft.code, draft.is_prelude, draft.captured, draft.at) = (
            code,
            is_prelude,
            captured_in(&function.body),
            function.body.at,
        );
        let outer = std::mem::replace(&mut self.draft, draft);
        self.scoped(|this| {
            for outer in captures {
                let register = this.new_register();
                this.declare_as(&outer.name, register, outer.is_cell, outer.is_constant);
            }
            for name in &function.parameters {
                let register = this.new_register();
                this.declare(name, register, false);
            }
            let result = if &*function.name == "step" && !this.effects.calls_step {
                this.value(&function.body, None);
                this.constant(Literal::Unit)
            } else {
                this.operand(&function.body)
            };
            this.emit(Instruction::Return(result));
        });
        std::mem::replace(&mut self.draft, outer).finish()
    }

    pub(super) fn closure(&mut self, closure: &Definition, to: Register) {
        let captures: Vec<Local> = closure
            .captures
            .iter()
            .filter_map(|name| self.local(name))
            .collect();
        let code = self.function(closure, &captures, self.draft.is_prelude);
        self.functions.push(code);
        let captured = captures
            .iter()
            .map(|local| Operand::Variable(local.register))
            .collect();
        self.emit(Instruction::Closure {
            to,
            code: self.functions.len() - 1,
            captured,
        });
    }

    /// A function of the prelude is compiled when it is first wanted. With `changes_this`, its first argument is `this`.
    pub(super) fn prelude_function(
        &mut self,
        name: &str,
        arguments: usize,
        changes_this: bool,
    ) -> Option<usize> {
        let is_it = |function: &Definition| {
            &*function.name == name
                && (self.draft.is_prelude || !function.is_private)
                && function.parameters.len() + usize::from(changes_this) == arguments
                && function
                    .body
                    .has(&mut |node| matches!(node.kind, Kind::This))
                    == changes_this
        };
        let place = PRELUDE.iter().position(is_it)?;
        if let Some(&code) = self.from_prelude.get(&place) {
            return Some(code);
        }
        let number = self.functions.len();
        self.from_prelude.insert(place, number);
        self.functions.push(Code::default());
        let by_faces = match name {
            "map" => Some(ByFaces::Map),
            "filter" => Some(ByFaces::Filter),
            "some" => Some(ByFaces::Some),
            "all" => Some(ByFaces::All),
            _ => None,
        };
        self.functions[number] = Code {
            by_faces,
            ..self.function(&PRELUDE[place], &[], true)
        };
        Some(number)
    }
}
