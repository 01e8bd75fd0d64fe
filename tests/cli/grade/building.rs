//! What students really hand in is built, and the right program in it is started.

use super::{Row, changed, folder_with, grade};
use crate::{can_build, run_in};

fn grade_folder(game: &str, files: &[(&str, &[u8])]) -> Option<Row> {
    let folder = folder_with(&[]);
    for (name, bytes) in files {
        let path = folder.path().join("ann").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let is_possible = files
        .iter()
        .all(|(name, _)| can_build(&name.to_lowercase()));
    is_possible.then(|| {
        Row(run_in(
            folder.path(),
            &format!("grade {game} ann --only rules --json"),
        )
        .json()[0]
            .clone())
    })
}

#[test]
fn a_project_from_windows_is_built() {
    let source = changed(
        "craps.cpp",
        &[
            (
                "#include <cstdlib>",
                "#include \"stdafx.h\"\n#include <Windows.h>\n#include \"DIE.H\"\n/*\n#include \"gone.cpp\"\n*/",
            ),
            ("int roll() { return rand() % 6 + 1; }", ""),
            (
                "long seed;",
                "long seed; Sleep(9000); system(\"cls\"); ios::sync_with_stdio(false);",
            ),
        ],
    );
    let utf16: Vec<u8> = format!("\u{feff}{}", source.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [(&str, &[u8]); 5] = [
        ("Craps.Cpp.txt", &utf16),
        (
            "Craps (1).cpp",
            source.replace('\n', "\r\n").leak().as_bytes(),
        ),
        ("include/die.h", b"extern \"C\" int roll(void);"),
        (
            "die.c",
            b"#include <stdlib.h>\nint roll(void) { return rand() % 6 + 1; }",
        ),
        ("hello.c", b"main() { puts(\"Hello\"); }"),
    ];
    grade_folder("craps", &files).inspect(Row::has_full_marks);
}

#[test]
fn each_source_of_random_numbers_is_steered() {
    let engine = "#include <random>\nint roll() { static random_device device; static mt19937 engine(device()); return uniform_int_distribution<>(1, 6)(engine); }";
    let in_cpp = changed(
        "craps.cpp",
        &[("int roll() { return rand() % 6 + 1; }", engine)],
    );
    grade("craps --only rules", "ann.cpp", &in_cpp).inspect(Row::has_full_marks);
    let in_java = changed(
        "Craps.java",
        &[("random.nextInt(6)", "(int) (Math.random() * 6)")],
    );
    let files: [(&str, &[u8]); 2] = [
        (
            "Final.JAVA",
            format!("\u{feff}/*\nclass notes */\n{in_java}")
                .leak()
                .as_bytes(),
        ),
        (
            "CrapsTest.java",
            b"import org.junit.Test;\nclass CrapsTest {}",
        ),
    ];
    grade_folder("craps", &files).inspect(|row| {
        row.has_full_marks();
        assert_eq!(row.0["ran"], "Final.java");
    });
}

#[test]
fn numpy_is_steered() {
    let has_numpy = crate::command("python3", "-c 'import numpy'").output();
    if !has_numpy.is_ok_and(|output| output.status.success()) {
        return crate::skip("there is no numpy");
    }
    for die in [
        "numpy.random.randint(1, 7)",
        "numpy.random.default_rng().integers(1, 7)",
    ] {
        let changes = [
            ("import random", "import numpy"),
            ("random.randrange(1, 7)", die),
        ];
        grade("casino-craps", "ann.py", &changed("casino.py", &changes))
            .inspect(Row::has_full_marks);
    }
}

#[test]
fn several_programs_are_a_question_for_the_teacher() {
    let (right, wrong) = (
        changed("casino.py", &[]),
        changed("casino.py", &[("(2, 3, 7,", "(2, 7,")]),
    );
    let Some(row) = grade_folder(
        "casino-craps",
        &[
            ("germaine.py", right.as_bytes()),
            ("ben.py", wrong.as_bytes()),
        ],
    ) else {
        return;
    };
    assert!(
        row.0["verdict"] == "review"
            && row.0["points"] == 0
            && row.0["message"]
                .as_str()
                .unwrap()
                .contains("ben.py and germaine.py"),
        "{:#}",
        row.0
    );
}

#[test]
fn warnings_and_misuses_of_memory_are_shown() {
    let with = |game, file, change| grade(game, file, &changed(file, &[change]));
    with("craps", "craps.c", ("counts[7]", "counts[6]")).inspect(|row| {
        row.fails("wrong", "ends", "Index 6 out of bounds");
        assert_eq!(row.failures(), ["ends"]);
    });
    with("mud", "duel.c", ("score = 0;", "score;"))
        .inspect(|row| row.fails("wrong", "ends", "a variable that it never sets"));
    with(
        "mud",
        "duel.c",
        ("if (first == second)", "if (first = second)"),
    )
    .inspect(|row| {
        assert!(
            row.check("builds")["lines"][0]
                .as_str()
                .unwrap()
                .contains("assignment")
        )
    });
}
