//! Honest programs get full marks, and each common bug fails the check that it should.

use super::{Row, changed, folder_with, grade};
use crate::{ROOT, number, run_in};

const CRAPS: [&str; 4] = ["craps.c", "craps.cpp", "craps.py", "Craps.java"];

/// Grades each language's craps, with the change that is given for that language.
fn craps_with(changes: [(&'static str, &'static str); 4]) -> impl Iterator<Item = Row> {
    CRAPS
        .into_iter()
        .zip(changes)
        .filter_map(|(file, change)| grade("craps", file, &changed(file, &[change])))
}

fn with_changes(game: &str, file: &str, changes: &[(&str, &str)]) -> Option<Row> {
    grade(game, file, &changed(file, changes))
}

#[test]
fn honest_programs_get_full_marks() {
    let others = [
        ("mud", "duel.c"),
        ("casino-craps", "casino.py"),
        ("pig", "pig.py"),
    ];
    for (game, file) in CRAPS.map(|file| ("craps", file)).into_iter().chain(others) {
        with_changes(game, file, &[]).inspect(Row::has_full_marks);
    }
}

#[test]
fn the_model_answers_get_full_marks() {
    for (game, example) in [
        ("mud", "mud"),
        ("mud-strict", "mud_strict"),
        ("craps", "craps"),
    ] {
        let program = crate::assignments::example(example);
        let flags = format!(
            "grade {game} {ROOT}/examples/{example}.rs --run '{}' --json",
            program.display()
        );
        Row(crate::run(&flags).json()[0].clone()).has_full_marks();
    }
}

#[test]
fn a_die_with_no_six_is_unfair() {
    let changes = [
        ("% 6 + 1", "% 5 + 1"),
        ("% 6 + 1", "% 5 + 1"),
        ("randint(1, 6)", "randrange(1, 6)"),
        ("nextInt(6)", "nextInt(5)"),
    ];
    for row in craps_with(changes) {
        let check = row.check("fair-dice");
        assert!(
            row.0["verdict"] != "ok" && check["result"] == "fail",
            "{:#}",
            row.0
        );
        assert!(check["message"].as_str().unwrap().contains('6'), "{check}");
    }
}

#[test]
fn a_hidden_first_roll_is_wrong() {
    let changes = [
        ("if (1)", "if (target)"),
        ("if (true)", "if (target)"),
        ("if True:", "if target:"),
        ("if (true)", "if (target > 0)"),
    ];
    for row in craps_with(changes) {
        assert_eq!(row.0["verdict"], "wrong", "{:#}", row.0);
    }
}

#[test]
fn a_first_three_that_becomes_the_point_is_wrong() {
    let in_c = ("sum == 3 || ", "");
    for row in craps_with([in_c, in_c, ("(2, 3, 10, 12)", "(2, 10, 12)"), in_c]) {
        row.fails("wrong", "first-roll-loses", "3");
        assert_eq!(
            row.0["points"],
            number(&row.0["out_of"]) as u64 - 1,
            "{:#}",
            row.0
        );
    }
}

#[test]
fn a_q_that_rolls_is_wrong() {
    let in_c = [
        ("if (key == 'q') break;", ""),
        ("key != 'r'", "key != 'r' && key != 'q'"),
        ("/* after the roll */", "if (key == 'q') break;"),
    ];
    let in_python = [
        ("    if key == \"q\":\n        break\n", ""),
        ("[\"r\"]", "[\"r\", \"q\"]"),
        ("# after the roll", "if key == \"q\":\n        break"),
    ];
    for (file, changes) in CRAPS.into_iter().zip([in_c, in_c, in_python, in_c]) {
        with_changes("craps", file, &changes)
            .inspect(|row| row.fails("wrong", "q-quits", "`q` rolled the dice"));
    }
}

#[test]
fn a_tie_that_is_called_a_win_is_wrong() {
    let change = (
        "if (first == second) puts(\"It is a tie\");\n    else if",
        "if",
    );
    with_changes("mud", "duel.c", &[change]).inspect(|row| row.fails("wrong", "game-ends", "tie"));
}

#[test]
fn each_demand_of_the_craps_assignment_is_a_check() {
    let cases = [
        (
            "seed",
            ("seed < 0 ? time(NULL) : seed", "time(NULL)"),
            "different dice",
        ),
        (
            "echo",
            ("printf(\"You typed %c\\n\", key);", ""),
            "did not print it back",
        ),
        (
            "r-rolls-once",
            ("if (key != 'r') continue;", ""),
            "only `r` should roll",
        ),
        ("dashes", ("----------", ""), "dashes"),
        ("histogram", ("50000", "5000"), "50"),
    ];
    for (check, change, words) in cases {
        with_changes("craps", "craps.c", &[change]).inspect(|row| row.fails("wrong", check, words));
    }
}

#[test]
fn a_bank_that_moves_the_wrong_way_and_a_turn_that_is_kept_are_wrong() {
    let bank = with_changes(
        "casino-craps",
        "casino.py",
        &[("bet if won else -bet", "bet")],
    );
    let kept = with_changes("pig", "pig.py", &[("            turn = 0\n", "")]);
    let carried = with_changes(
        "pig",
        "pig.py",
        &[
            ("\n    turn = 0\n", "\n"),
            ("seat = [0, 0], 0", "seat, turn = [0, 0], 0, 0"),
        ],
    );
    for row in [bank, kept, carried].into_iter().flatten() {
        assert_eq!(row.0["verdict"], "wrong", "{:#}", row.0);
    }
}

#[test]
fn a_program_that_is_seeded_by_the_system_gets_the_same_marks_twice() {
    for change in [
        ("import random", "import random"),
        ("import random", "import random\nrandom.seed()"),
        ("random.randint", "random.Random().randint"),
    ] {
        let graded = || with_changes("pig", "pig.py", &[change]);
        if let (Some(first), Some(second)) = (graded(), graded()) {
            first.has_full_marks();
            assert_eq!(first.0, second.0);
        }
    }
}

#[test]
fn a_race_must_end_on_its_goal_and_name_its_winner() {
    with_changes("pig", "pig.py", &[("names[1 - seat]", "names[seat]")])
        .inspect(|row| row.fails("wrong", "game-ends", "the wrong player"));
    let over_the_goal = [
        ("< 100", "<= 100"),
        (
            "import random",
            "import random\nrandom.seed(int(__import__('time').time()))",
        ),
    ];
    with_changes("pig", "pig.py", &over_the_goal)
        .inspect(|row| row.fails("wrong", "game-ends", "100 itself wins"));
}

#[test]
fn the_rules_that_are_asked_for_decide() {
    let source = changed(
        "duel.c",
        &[("face == 2 || face == 5", "face == 1 || face == 6")],
    );
    grade("mud --set stuck=1,6", "duel.c", &source).inspect(Row::has_full_marks);
    grade("mud", "duel.c", &source).inspect(|row| assert_ne!(row.0["verdict"], "ok"));
    with_changes("mud-strict", "duel.c", &[])
        .inspect(|row| row.fails("wrong", "some-stick", "the rules of mud"));
}

#[test]
fn a_teachers_own_game_is_graded() {
    let rules = "fn start() { #{} }\n\
        fn step() { let face = die(8); if face == 8 { finish(); } else { score(if face == 3 { 0 } else { face }); } }";
    let program = |nothing: u32| {
        format!(
            "import random\nscore = 0\nwhile True:\n    face = random.randint(1, 8)\n    print('You rolled', face)\n    \
             if face == 8:\n        break\n    score += 0 if face == {nothing} else face\n    print('Score:', score)\n\
             print('Final score:', score)\n"
        )
    };
    if !super::can_build("ann.py") {
        return;
    }
    let folder = folder_with(&[
        ("own.rhai", rules),
        ("ann.py", &program(3)),
        ("ben.py", &program(0)),
    ]);
    let rows = run_in(folder.path(), "grade own.rhai ann.py ben.py --json").json();
    Row(rows[0].clone()).has_full_marks();
    assert_eq!(rows[1]["verdict"], "wrong", "{rows:#}");
}

#[test]
fn a_case_that_never_comes_up_is_untested() {
    // Its dice are its own, so it cannot be steered, and they never total 12.
    let change = (
        "return rand() % 6 + 1;",
        "static int last; int face; do face = random() % 6 + 1; while (face + last == 12); return last = face;",
    );
    with_changes("craps", "craps.c", &[change, ("srand(", "srandom(")]).inspect(|row| {
        let check = row.check("first-roll-loses");
        assert!(
            check["result"] == "untested" && check["points"] == 0,
            "{check}"
        );
    });
}
