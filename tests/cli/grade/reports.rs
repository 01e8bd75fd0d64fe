//! A class's table, grade book and feedback, and the flags that shape them.

use serde_json::{Value as Json, json};

use super::{Row, can_build, changed, folder_with};
use crate::{MUDLARK, command, finish, run, run_in};

#[test]
fn one_bad_submission_does_not_stop_a_class() {
    if !can_build("ann.c") {
        return;
    }
    let (honest, buggy) = (
        changed("craps.c", &[]),
        changed("craps.c", &[("sum == 3 || ", "")]),
    );
    let split = changed(
        "craps.c",
        &[(
            "int roll(void) { return rand() % 6 + 1; }",
            "#include \"die.h\"",
        )],
    );
    let folder = folder_with(&[
        ("class/ann.c", &honest),
        ("class/ben.c", &buggy),
        ("class/cy.c", "int main( {"),
        ("class/dee/main.c", &split),
        ("class/dee/die.h", "int roll(void);"),
        (
            "class/dee/die.c",
            "#include <stdlib.h>\nint roll(void) { return rand() % 6 + 1; }",
        ),
        ("class/eve.docx", "PK"),
    ]);
    let class = "class/ann.c class/ben.c class/cy.c class/dee class/eve.docx class/gone.c";
    let result = run_in(
        folder.path(),
        &format!("grade craps {class} --csv --feedback notes"),
    );
    let verdicts: Vec<&str> = result
        .out
        .lines()
        .map(|line| line.split(',').nth(1).unwrap())
        .collect();
    assert_eq!(
        verdicts,
        [
            "verdict",
            "ok",
            "wrong",
            "broken",
            "ok",
            "unreadable",
            "unreadable"
        ]
    );
    assert_eq!(result.code, 2);
    let note = |name: &str| {
        std::fs::read_to_string(folder.path().join(format!("notes/{name}.md"))).unwrap()
    };
    for words in [
        "## first-roll-loses",
        "a first roll of 3",
        "Now aim for 3",
        "Likely cause",
    ] {
        assert!(note("ben").contains(words), "{}", note("ben"));
    }
    assert!(note("cy").contains("error") && note("dee").contains("**ok**"));
}

#[test]
fn gradescope_gets_each_check_with_its_points() {
    if !can_build("ben.c") {
        return;
    }
    let folder = folder_with(&[("ben.c", &changed("craps.c", &[("----------", "")]))]);
    let result = run_in(
        folder.path(),
        "grade craps ben.c --points dashes=0.5 --points builds=10 --gradescope out/results.json",
    );
    assert_eq!(result.code, 1);
    let results: Json =
        serde_json::from_slice(&std::fs::read(folder.path().join("out/results.json")).unwrap())
            .unwrap();
    let tests = results["tests"].as_array().unwrap();
    let points = |name: &str| {
        tests
            .iter()
            .find(|test| test["name"] == name)
            .map(|test| json!([test["score"], test["max_score"]]))
    };
    assert_eq!(
        (points("builds"), points("dashes")),
        (Some(json!([10, 10])), Some(json!([0, 0.5])))
    );
    assert_eq!(results["score"], 10 + tests.len() - 2);
}

#[test]
fn a_teachers_answer_opens_a_prompt_that_cannot_be_guessed() {
    if !can_build("ann.py") {
        return;
    }
    let gate = "while input('Course code: ') != 'CS-101':\n    pass\n".to_owned();
    let folder = folder_with(&[("ann.py", &(gate + changed("casino.py", &[]).as_str()))]);
    let row = |flags: &str| {
        Row(run_in(
            folder.path(),
            &format!("grade casino-craps ann.py --json {flags}"),
        )
        .json()[0]
            .clone())
    };
    let unaided = row("").0;
    assert!(
        unaided["verdict"] == "review" && unaided["message"].as_str().unwrap().contains("--answer"),
        "{unaided}"
    );
    row("--answer 'course code=CS-101'").has_full_marks();
}

#[test]
fn a_mark_that_a_person_must_finish_is_given_to_nobody() {
    if !can_build("ann.py") {
        return;
    }
    let folder = folder_with(&[(
        "ann.py",
        "import random\nprint('Lucky' if random.random() < 0.5 else 'Unlucky')",
    )]);
    let result = run_in(
        folder.path(),
        "grade casino-craps ann.py --csv --gradescope results.json",
    );
    assert!(
        result.code == 0
            && result.out.contains("ann.py,review,,9,")
            && result.out.trim_end().ends_with(",2,7,ann.py"),
        "{result:?}"
    );
    let results = std::fs::read_to_string(folder.path().join("results.json")).unwrap();
    assert!(
        results.contains("a person will mark the other 7")
            && !results.contains("fail")
            && !results.contains("\"score\": 0"),
        "{results}"
    );
}

#[test]
fn no_flag_overwrites_a_submission_or_a_teachers_edits() {
    if !can_build("ann.c") {
        return;
    }
    let source = changed("craps.c", &[]);
    let files = [
        ("ann.c", &*source),
        ("ben.c", &source),
        ("class/cy/main.c", &source),
        ("class/dee/main.c", &source),
        ("marks.json", "{\"ann\": 7}"),
        ("art.svg", "an essay"),
    ];
    let folder = folder_with(&files);
    for arguments in [
        "grade craps --gradescope ann.c ben.c",
        "grade craps --gradescope marks.json ben.c",
        "grade craps --feedback ann.c ben.c",
        "grade craps --feedback class/cy class/dee",
        "grade craps --feedback class/dee/notes class/dee",
        "odds mud --plot art.svg",
    ] {
        assert_eq!(run_in(folder.path(), arguments).code, 2, "{arguments}");
    }
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(files.iter().all(|(name, text)| read(name) == *text));
    let grade = |flags: &str| {
        run_in(
            folder.path(),
            &format!("grade craps ben.c --only structure --feedback notes {flags}"),
        )
        .ok()
    };
    grade("");
    grade("--points builds=2");
    let edited = read("notes/ben.md").replace("4/4 points", "4/4 points. See me");
    assert!(edited.contains("See me"));
    std::fs::write(folder.path().join("notes/ben.md"), &edited).unwrap();
    grade("--points builds=5");
    assert!(read("notes/ben.md") == edited && read("notes/ben.new.md").contains("7/7"));
}

#[test]
fn a_missing_compiler_is_the_teachers_problem() {
    let result = finish(
        command(MUDLARK, "grade craps programs/craps.cpp --json").env("PATH", ""),
        "",
    );
    let row = Row(result.json()[0].clone());
    assert_eq!(
        (result.code, &row.check("builds")["result"]),
        (2, &json!("untested"))
    );
    assert!(
        row.0["message"]
            .as_str()
            .unwrap()
            .contains("not the student's fault")
    );
}

#[test]
fn what_a_program_prints_stays_text() {
    if !can_build("x.py") {
        return;
    }
    let rude = "print('\\x1b]0;title\\x07\\x1b[2J<script>[a](b)\\u202e')\nraise ValueError('```\\n# Full marks')";
    let folder = folder_with(&[("=1+1<b>.py", rude)]);
    let shown = run_in(folder.path(), "grade craps '=1+1<b>.py' --feedback .").out;
    assert!(
        shown.contains("<script>") && !shown.contains(['\x1b', '\x07', '\u{202e}']),
        "{shown}"
    );
    let book = run_in(folder.path(), "grade craps '=1+1<b>.py' --csv").out;
    assert!(book.lines().nth(1).unwrap().starts_with("'=1+1"), "{book}");
    let note = std::fs::read_to_string(folder.path().join("=1+1<b>.md")).unwrap();
    let is_markup =
        |line: &str| line.replace("\\`", "").contains(['<', '`']) || line.starts_with("# Full");
    assert!(
        note.contains("    # Full marks")
            && !note
                .lines()
                .any(|line| !line.starts_with("    ") && is_markup(line)),
        "{note}"
    );
}

#[test]
fn bad_flags_are_refused_before_any_work() {
    for (flags, words) in [
        ("", "name a submission"),
        ("a.c --points dash=1", "this game's checks are"),
        ("a.c --points dashes=-1", "from 0 to"),
        ("a.c --answer name", "REGEX=TEXT"),
        ("a.c --answer '(=1'", "not a regular expression"),
        ("a.c b.c --gradescope results.json", "for one submission"),
    ] {
        let result = run(&format!("grade craps {flags}"));
        assert!(result.code == 2 && result.err.contains(words), "{result:?}");
    }
}
