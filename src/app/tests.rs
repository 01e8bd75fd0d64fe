//! The page's types are made from the requests and replies. After changing one, run this test with `UPDATE=1`.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::engine::{AnyReply, EngineProblem, EngineRequest};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/engine/generated.ts");

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_declared = T::output_path().is_some();
        if is_declared
            && self
                .by_name
                .insert(T::ident(&self.config), T::decl(&self.config))
                .is_none()
        {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_page_has_the_types_of_the_engine() {
    let mut all = Declarations {
        config: Config::new().with_large_int("number"),
        by_name: BTreeMap::new(),
    };
    all.visit::<EngineRequest>();

    all.visit::<AnyReply<'static>>();
    all.visit::<EngineProblem>();
    let mut text = "// Made by the test in src/app/tests.rs. Do not edit it.\n".to_owned();
    text.extend(
        all.by_name
            .values()
            .map(|declaration| format!("\nexport {declaration}\n")),
    );
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(FILE).unwrap().replace('\r', "") == text,
        "{FILE} is out of date"
    );
}
