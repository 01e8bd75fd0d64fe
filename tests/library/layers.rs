//! The source depends on itself as the page on the architecture says: in layers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// The path of a module, or of an item in one.
type Name = Vec<String>;

/// One file, less its comments and its tests.
struct Module {
    code: String,
    /// What it names in `use` lines and in full paths, and what it passes on under another module's name.
    imports: Vec<Name>,
    exports: Vec<Name>,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read_folder(folder: &Path, name: &[String], modules: &mut BTreeMap<Name, Module>) {
    for path in std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let name = if ["mod", "lib", "main"].contains(&&*stem) {
            name.to_vec()
        } else {
            [name, std::slice::from_ref(&stem)].concat()
        };
        if path.is_dir() && !["tests", "bin"].contains(&&*stem) {
            read_folder(&path, &name, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && !stem.ends_with("tests")
        {
            modules.insert(name.clone(), read_file(&path, &name));
        }
    }
}

fn read_file(path: &Path, name: &[String]) -> Module {
    static PATHS: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r"(?m)^(pub )?use ([^;]+);|\b((?:crate|super)(?:::\w+)+)").unwrap()
    });
    let text = std::fs::read_to_string(path).unwrap().replace('\r', "");
    let lines = text
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .lines();
    let code = lines
        .filter(|line| !line.trim().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n");
    let (mut imports, mut exports) = (Vec::new(), Vec::new());
    for found in PATHS.captures_iter(&code) {
        let tree = found.get(2).or(found.get(3)).unwrap().as_str();
        let list = if found.get(1).is_some() {
            &mut exports
        } else {
            &mut imports
        };
        list.extend(expand(tree).iter().map(|path| absolute(path, name)));
    }
    Module {
        code,
        imports,
        exports,
    }
}

/// `a::{b, c}` as `a::b` and `a::c`.
fn expand(tree: &str) -> Vec<String> {
    let Some((prefix, list)) = tree.split_once('{') else {
        return vec![tree.to_owned()];
    };
    let items = list
        .trim_end_matches('}')
        .split(',')
        .filter_map(|item| item.split_whitespace().next());
    items.map(|item| format!("{prefix}{item}")).collect()
}

fn absolute(path: &str, within: &[String]) -> Name {
    let mut name = within.to_vec();
    for part in path.split("::") {
        match part {
            "crate" => name.clear(),
            "super" => drop(name.pop()),
            "self" => {}
            _ => name.push(part.to_owned()),
        }
    }
    name
}

/// The module that defines something, through any that only pass it on.
fn home_of(name: &[String], modules: &BTreeMap<Name, Module>) -> Name {
    let depth = (0..=name.len())
        .rev()
        .find(|&depth| modules.contains_key(&name[..depth]))
        .unwrap();
    let passed_on = modules[&name[..depth]]
        .exports
        .iter()
        .find(|export| export.last() == name.get(depth));
    passed_on.map_or_else(|| name[..depth].to_vec(), |export| home_of(export, modules))
}

/// For each file of the crate in a folder, the other files that it imports from.
fn dependencies(folder: &str) -> BTreeMap<Name, BTreeSet<Name>> {
    let mut modules = BTreeMap::new();
    read_folder(&root().join(folder), &[], &mut modules);
    let of_module = |(name, module): (&Name, &Module)| {
        let homes = module
            .imports
            .iter()
            .map(|import| home_of(import, &modules));
        (name.clone(), homes.filter(|home| home != name).collect())
    };
    modules.iter().map(of_module).collect()
}

#[test]
fn each_folder_uses_only_the_rows_below_it() {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| In `src/`"))
        .skip(2);
    let rows: Vec<&str> = rows.map_while(|line| line.split('|').nth(1)).collect();
    let row_of = |name: &Name| {
        let folder = name
            .first()
            .expect("an import goes through the crate's root");
        rows.iter()
            .position(|row| row.contains(&format!("`{folder}`")))
            .unwrap_or_else(|| panic!("`{folder}` has no row"))
    };
    let all = dependencies("src");
    assert!(all.values().flatten().count() > 500);
    for (file, used) in all
        .iter()
        .flat_map(|(file, used)| used.iter().map(move |used| (file, used)))
    {
        assert!(
            used.first() == file.first() || row_of(used) > row_of(file),
            "{file:?} uses {used:?}"
        );
    }
}

#[test]
fn the_library_leaves_the_outside_world_to_its_front_ends() {
    let outside = r#"\b(std::(fs|env|process|net)|std(in|out|err)\()|[^"\w]e?print(ln)?!"#;
    let outside = Regex::new(outside).unwrap();
    let platform = Regex::new(r"\b(std::thread|rayon|Instant|SystemTime|memory_stats)\b").unwrap();
    let flag = Regex::new(r#"[ "`]--[a-z]+"#).unwrap();
    let mut modules = BTreeMap::new();
    read_folder(&root().join("src"), &[], &mut modules);
    for (name, module) in &modules {
        assert!(
            !outside.is_match(&module.code),
            "{name:?} does input or output"
        );
        assert!(!flag.is_match(&module.code), "{name:?} names a flag");
        assert_eq!(
            platform.is_match(&module.code),
            *name == ["support", "platform"],
            "threads and clocks in {name:?}"
        );
    }
}
