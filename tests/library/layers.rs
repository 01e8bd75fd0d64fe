//! The modules depend on each other as the page on the architecture says.

use std::path::{Path, PathBuf};

fn files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn each_module_uses_only_the_rows_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Modules")).skip(2);
    let rows: Vec<&str> = rows.map_while(|line| line.split('|').nth(1)).collect();
    let row_of = |module: &str| {
        rows.iter().position(|row| row.contains(&format!("`{module}`"))).unwrap_or_else(|| panic!("`{module}`?"))
    };
    for file in files(&root.join("src")) {
        let name = file.strip_prefix(root.join("src")).unwrap().to_str().unwrap();
        let module = name.split(['/', '\\', '.']).next().unwrap();
        if matches!(module, "lib" | "main") || name.contains("tests") || name.ends_with("fuzz.rs") {
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        for path in code.filter(|line| !line.trim().starts_with("//")).flat_map(|line| line.split("crate::").skip(1)) {
            let used = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(used == module || row_of(used) > row_of(module), "{name} uses `{used}`");
        }
    }
}
