//! Runs the examples in the README and the manual.
//!
//! In a `console` block, `$ mudlark ...` is run and must print the lines below it; `...` stands for any lines.
//! A `rhai` block that opens with `// NAME.rhai:` is saved under that name first, and so is a `toml` one.

use std::path::Path;

use crate::{ROOT, can_build, data, run_in};

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match expected {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

/// The exit code that goes with what an example prints.
fn exit_code_shown(output: &[&str]) -> i32 {
    let shows = |words: &[&str]| {
        output
            .iter()
            .any(|line| words.iter().any(|word| line.contains(word)))
    };
    if output.first().is_some_and(|line| line.starts_with("error")) || shows(&[" unreadable"]) {
        2
    } else {
        shows(&[" wrong", " incomplete"]).into()
    }
}

/// Returns how many there were, and adds those that print something else to the `faults`.
fn run_examples(page: &Path, faults: &mut String) -> usize {
    let (text, folder, mut examples) = (
        std::fs::read_to_string(page).unwrap().replace('\r', ""),
        tempfile::tempdir().unwrap(),
        0,
    );
    std::fs::create_dir(folder.path().join("class")).unwrap();
    for (student, file) in [
        ("ann", "underscores"),
        ("ben", "stuck-dice-score"),
        ("cy", "reseeded"),
    ] {
        std::fs::copy(
            format!("{ROOT}/tests/data/transcripts/{file}.txt"),
            folder.path().join(format!("class/{student}.txt")),
        )
        .unwrap();
    }
    for (name, file) in [("dee", "transcripts/own-layout"), ("eve", "layouts/craps")] {
        std::fs::copy(
            format!("{ROOT}/tests/data/{file}.txt"),
            folder.path().join(format!("{name}.txt")),
        )
        .unwrap();
    }
    let buggy = data("programs/craps.c").replace("sum == 3 || ", "");
    std::fs::write(folder.path().join("ben.c"), buggy).unwrap();
    for block in text.split("```").skip(1).step_by(2) {
        if let Some(rules) = block
            .strip_prefix("rhai\n")
            .or(block.strip_prefix("toml\n"))
        {
            let name = rules
                .strip_prefix("// ")
                .or(rules.strip_prefix("# "))
                .and_then(|rest| rest.split_once(':'))
                .expect("a rule file names itself")
                .0;
            std::fs::write(folder.path().join(name), rules).unwrap();
        }
        for example in block
            .strip_prefix("console")
            .into_iter()
            .flat_map(|block| block.split("\n$ mudlark").skip(1))
        {
            let lines: Vec<&str> = example.lines().collect();
            if lines[0].starts_with(" grade") && !can_build("ben.c")
                || lines[0].starts_with(" kit") && !["kit.cpp", "kit.py"].into_iter().all(can_build)
            {
                continue;
            }
            let result = run_in(folder.path(), lines[0]);
            let printed = if result.out.is_empty() {
                &result.err
            } else {
                &result.out
            };
            let same = matches(&lines[1..], &printed.lines().collect::<Vec<_>>());
            if !same || result.code != exit_code_shown(&lines[1..]) {
                *faults += &format!("{}:{} printed\n{printed}\n", page.display(), lines[0]);
            }
            examples += 1;
        }
    }
    examples
}

#[test]
fn every_example_prints_what_is_shown() {
    let pages = std::fs::read_dir(format!("{ROOT}/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let (pages, mut faults) = (
        pages.chain([Path::new(ROOT).join("README.md")]),
        String::new(),
    );
    let examples: usize = pages.map(|page| run_examples(&page, &mut faults)).sum();
    assert!(examples > 20 && faults.is_empty(), "{faults}");
}
