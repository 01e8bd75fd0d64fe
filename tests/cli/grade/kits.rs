//! A kit, used as a teacher, a student and Gradescope would.

use std::path::Path;

use serde_json::Value as Json;

use super::{can_build, changed, folder_with};
use crate::{command, data, finish, run_in};

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn unzip(archive: &Path, folder: &Path) {
    let archive = std::fs::File::open(archive).unwrap();
    zip::ZipArchive::new(archive)
        .unwrap()
        .extract(folder)
        .unwrap();
}

#[test]
fn a_variation_of_each_assignment_has_a_sound_kit() {
    for (assignment, answer, set, words) in [
        (
            "craps",
            "craps.cpp",
            "win = 7\nseven = 0\nwinners = [7, 12]\nlosers = [2, 11]",
            "7 or 12 wins",
        ),
        (
            "mud",
            "mud.cpp",
            "dice = 4\nsides = 8\nstuck = [1, 6, 8]",
            "1, 6 or 8",
        ),
        (
            "mud-strict",
            "mud_strict.m",
            "dice = 6\nstuck = [3]",
            "6 dice of 6 sides",
        ),
    ] {
        if !can_build(answer) || !can_build("answer.py") {
            continue;
        }
        let term = format!(
            "# The answer is in my drawer.\nassignment = \"{assignment}\"\n[set]\n{set}\n[points]\nfair-dice = 2.5\n"
        );
        let folder = folder_with(&[("term.toml", &term)]);
        let said = run_in(folder.path(), "kit term.toml kit").ok();
        assert!(
            said.matches(" gets ").count() == 2 && said.contains("assignment fails this one"),
            "{said}"
        );

        let students = folder.path().join("kit/students");
        let mut names: Vec<_> = students
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect();
        names.sort();
        assert_eq!(names, ["assignment.toml", "handout.md", "sample.txt"]);
        let handout = read(students.join("handout.md"));
        assert!(
            handout.contains(words)
                && handout.contains("| 2.5 |")
                && handout.contains(&read(students.join("sample.txt"))),
            "{handout}"
        );
        assert!(!read(students.join("assignment.toml")).contains("drawer"));

        let sample = run_in(&students, "check assignment.toml sample.txt").ok();
        assert!(
            sample.contains(": ok") && !sample.contains("Never tested"),
            "{sample}"
        );
        assert_eq!(
            run_in(&students, &format!("check {assignment} sample.txt"))
                .code
                .min(1),
            1
        );
        assert_eq!(run_in(folder.path(), "kit term.toml kit").code, 2);
    }
}

#[test]
#[cfg(target_env = "gnu")]
fn the_model_answer_prints_the_run_that_was_asked_for() {
    if !can_build("craps.cpp") {
        return;
    }
    let folder = folder_with(&[("kit/notes.txt", "Mine")]);
    assert!(
        run_in(folder.path(), "kit craps kit")
            .ok()
            .contains("The rules are unchanged")
    );
    assert_eq!(read(folder.path().join("kit/notes.txt")), "Mine");
    finish(
        command("c++", "kit/teacher/answers/craps.cpp -o answer").current_dir(&folder),
        "",
    )
    .ok();
    let printed = finish(
        &mut command(folder.path().join("answer"), ""),
        format!("614\n{}q\n", "r\n".repeat(85)),
    )
    .ok();
    assert_eq!(
        printed.split_once('\n').unwrap().1,
        data("layouts/craps.txt").split_once('\n').unwrap().1
    );
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_gradescope_zip_grades_a_rule_file_and_always_leaves_results() {
    if !can_build("craps.cpp") || !can_build("craps.py") {
        return;
    }
    let this_year = changed(
        "craps.c",
        &[("if (sum == 7) money += 1;", "if (a == b) money += 3;")],
    );
    let folder = folder_with(&[
        (
            "term/term.toml",
            "assignment = 'craps'\nrules = 'doubles.rhai'\n[points]\nhistogram = 0\nscore = 3",
        ),
        ("term/doubles.rhai", &data("games/doubles.rhai")),
        ("autograder/submission/ann.c", &this_year),
    ]);
    let said = run_in(folder.path(), "kit term/term.toml kit").ok();
    assert!(
        said.contains("no model answer") && said.contains("fails this one, at score"),
        "{said}"
    );
    assert!(!folder.path().join("kit/teacher/answers").exists());
    assert!(read(folder.path().join("kit/students/handout.md")).contains("any double pays"));

    let root = folder.path().join("autograder");
    unzip(
        &folder.path().join("kit/teacher/gradescope.zip"),
        &root.join("source"),
    );
    let script = |name: &str| {
        finish(
            command(root.join("source").join(name), "").env("AUTOGRADER", &root),
            "",
        )
        .ok()
    };
    let results = || {
        script("run_autograder");
        serde_json::from_str::<Json>(&read(root.join("results/results.json"))).unwrap()
    };
    script("setup.sh");
    // Nineteen checks, less the histogram, and two more points for the score.
    assert_eq!(results()["score"], 20);
    std::fs::write(root.join("submission/ann.c"), changed("craps.c", &[])).unwrap();
    assert_eq!(results()["score"], 17);
    std::fs::write(root.join("source/assignment.toml"), "assignment = 'poker'").unwrap();
    assert!(
        results()["tests"][0]["output"]
            .as_str()
            .unwrap()
            .contains("poker")
    );
    std::fs::write(root.join("source/mudlark"), "#!/bin/sh\nkill -KILL $$").unwrap();
    assert!(
        results()["output"]
            .as_str()
            .unwrap()
            .contains("a person will mark")
    );
}
