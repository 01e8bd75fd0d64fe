//! Honest programs get full marks, and each common bug fails the check that it should.

use super::{Row, changed, folder_with, grade};
use crate::{ROOT, command, finish, number, run_in};

const CRAPS: [&str; 4] = ["craps.c", "craps.cpp", "craps.py", "Craps.java"];

fn with_changes(game: &str, file: &str, changes: &[(&str, &str)]) -> Option<Row> {
    grade(game, file, &changed(file, changes))
}

#[test]
fn honest_programs_get_full_marks() {
    let others = [
        ("mud", "mud.c"),
        ("mud --only rules", "duel.c"),
        ("casino-craps", "casino.py"),
        ("pig", "pig.py"),
        ("mud-strict", "strict.m"),
    ];
    for (game, file) in CRAPS.map(|file| ("craps", file)).into_iter().chain(others) {
        with_changes(game, file, &[]).inspect(Row::has_full_marks);
    }
}

#[test]
fn a_program_that_cannot_be_steered_is_read_and_never_accused() {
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
        let row = Row(crate::run(&flags).json()[0].clone());
        let rules = row.0["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["group"] == "rules" || check["group"] == "basics");
        assert!(
            row.0["verdict"] == "review" && rules.clone().all(|check| check["result"] == "pass"),
            "{:#}",
            row.0
        );
    }
}

#[test]
fn an_unfair_die_is_proven_so_in_each_language() {
    let cases = [
        ("craps", "craps.c", ("% 6 + 1", "% 5 + 1"), "never a 6"),
        ("craps", "craps.cpp", ("% 6 + 1", "% 7 + 1"), "can show a 7"),
        (
            "craps",
            "craps.c",
            ("return rand()", "srand(time(NULL)); return rand()"),
            "Seed once",
        ),
        (
            "casino-craps",
            "casino.py",
            (
                "random.randrange(1, 7) + random.randrange(1, 7)",
                "random.randint(2, 12)",
            ),
            "one number from 2 to 12",
        ),
        (
            "craps",
            "Craps.java",
            ("nextInt(6)", "nextInt(5)"),
            "never a 6",
        ),
        (
            "mud-strict",
            "strict.m",
            ("randi([1 6], 1, count)", "round(5 * rand(1, count)) + 1"),
            "half as often",
        ),
    ];
    for (game, file, change, words) in cases {
        with_changes(&format!("{game} --only rules"), file, &[change])
            .inspect(|row| row.fails("wrong", "fair-dice", words));
    }
}

#[test]
fn a_program_that_asks_at_other_times_is_kept_in_step() {
    let choice = "input(\"(r)oll or (h)old? \") == \"r\"";
    let computer = format!("({choice} if seat == 0 else turn == 0 or face > 3)");
    for way in [&computer, "input(\"Will you roll or bank? \") == \"roll\""] {
        with_changes("pig", "pig.py", &[(choice, way)]).inspect(Row::has_full_marks);
    }
    let draws_before_it_asks = [
        (
            "input(\"Press Enter to roll\")\n            total = roll()",
            "total = random.randrange(1, 7) + random.randrange(1, 7)\n            \
             input(\"Press Enter to roll\")\n            print(\"The dice land on\", total)",
        ),
        (
            "    point = total",
            "    if input(\"Press Enter to roll\"):\n        roll()\n    point = total",
        ),
    ];
    with_changes("casino-craps", "casino.py", &draws_before_it_asks).inspect(Row::has_full_marks);
}

#[test]
fn a_point_that_is_missed_only_at_the_first_try_fails_its_own_check() {
    let changes = [
        ("while True:", "for tries in range(1000):"),
        (
            "total in (7, point)",
            "total == 7 or total == point and tries",
        ),
    ];
    with_changes("casino-craps", "casino.py", &changes)
        .inspect(|row| assert_eq!(row.failures(), ["later-roll-wins"]));
}

#[test]
fn a_hidden_first_roll_is_wrong() {
    with_changes("craps", "craps.c", &[("if (1)", "if (target)")])
        .inspect(|row| row.fails("wrong", "shows-rolls", "a first roll"));
}

#[test]
fn one_bug_fails_one_check_and_its_seed_shows_it() {
    let Some(row) = with_changes("craps", "craps.c", &[("sum == 3 || ", "")]) else {
        return;
    };
    row.fails("wrong", "first-roll-loses", "leaves out 3");
    assert_eq!(
        (
            row.failures().len(),
            number(&row.0["out_of"]) - number(&row.0["points"])
        ),
        (1, 1.0)
    );
    let check = row.check("first-roll-loses");
    assert_eq!(
        check["dice"]
            .as_array()
            .unwrap()
            .iter()
            .map(number)
            .collect::<Vec<_>>()
            .iter()
            .sum::<f64>(),
        3.0
    );
    let seed = check["replay"].as_str().unwrap().split(' ').nth(3).unwrap();
    let folder = folder_with(&[("ben.c", &changed("craps.c", &[("sum == 3 || ", "")]))]);
    finish(command("cc", "ben.c -o ben").current_dir(&folder), "").ok();
    let printed = finish(
        &mut command(folder.path().join("ben"), ""),
        format!("{seed}\nr\nq\n"),
    )
    .ok();
    assert!(
        printed.contains("Now aim for 3") || !cfg!(target_env = "gnu"),
        "{printed}"
    );
}

#[test]
fn the_lines_to_paste_deal_the_dice_that_show_a_bug() {
    let source = changed(
        "casino.py",
        &[("won = total == point", "won = total == point or point == 9")],
    );
    let Some(row) = grade("casino-craps", "ann.py", &source) else {
        return;
    };
    assert_eq!(row.failures(), ["later-roll-loses"]);
    let replay = row.check("later-roll-loses")["replay"].as_str().unwrap();
    let (lines, _) = replay
        .split_once('\n')
        .unwrap()
        .1
        .split_once("Then type")
        .unwrap();
    let folder = folder_with(&[("ann.py", &format!("{lines}{source}"))]);
    let printed = finish(
        command("python3", "ann.py").current_dir(&folder),
        "500\n15\n\n0\n",
    )
    .ok();
    assert!(
        printed.contains("The point is 9") && printed.contains("land on 7\nYou win"),
        "{printed}"
    );
}

#[test]
fn a_q_that_rolls_is_wrong() {
    let changes = [
        ("if (key == 'q') break;", ""),
        ("key != 'r'", "key != 'r' && key != 'q'"),
        ("/* after the roll */", "if (key == 'q') break;"),
    ];
    with_changes("craps", "craps.c", &changes)
        .inspect(|row| row.fails("wrong", "q-quits", "`q` rolled the dice"));
}

#[test]
fn a_rule_file_is_graded_on_its_own_money() {
    let game = format!("{ROOT}/tests/data/games/doubles.rhai");
    let this_year = ("if (sum == 7) money += 1;", "if (a == b) money += 3;");
    with_changes(&game, "craps.c", &[this_year]).inspect(Row::has_full_marks);
    with_changes(&game, "craps.c", &[]).inspect(|row| assert_eq!(row.failures(), ["score"]));
    let unshown = [
        this_year,
        (", purse $%d", "%.0s"),
        ("losses, money)", "losses, \"\")"),
    ];
    with_changes(&game, "craps.c", &unshown).inspect(|row| {
        assert!(
            row.0["verdict"] == "review" && row.check("score")["result"] == "untested",
            "{:#}",
            row.0
        )
    });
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
        (
            "shows-target",
            (
                "printf(\"Now aim for %d\\n\", target = sum);",
                "target = sum;",
            ),
            "never shown",
        ),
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
        .inspect(|row| row.fails("wrong", "game-ends", "reaching it is enough"));
}

#[test]
fn the_rules_that_are_asked_for_decide() {
    let source = changed(
        "duel.c",
        &[("face == 2 || face == 5", "face == 1 || face == 6")],
    );
    grade("mud --set stuck=1,6 --only rules", "duel.c", &source).inspect(Row::has_full_marks);
    grade("mud", "duel.c", &source).inspect(|row| assert_ne!(row.0["verdict"], "ok"));
    with_changes("mud-strict", "duel.c", &[])
        .inspect(|row| row.fails("wrong", "some-stick", "the other dice were scored"));
}

#[test]
fn last_years_dice_fail_under_other_numbers() {
    for (set, check, words) in [
        ("sides=4 --set stuck=1", "fair-dice", "gives 1 to 6"),
        ("sides=12", "fair-dice", "a die of 12 sides"),
        ("dice=8 --set stuck=4", "none-stick", "has 5 dice"),
        ("dice=4 --set sides=8", "none-stick", "has 5 dice"),
    ] {
        with_changes(&format!("mud --set {set}"), "mud.c", &[])
            .inspect(|row| row.fails("wrong", check, words));
    }
}

#[test]
fn of_two_first_rolls_that_win_the_wrong_one_is_blamed() {
    let game = "craps --set winners=7,12 --set losers=2,3,11 --only rules";
    for file in ["craps.py", "craps.c"] {
        with_changes(game, file, &[]).inspect(|row| {
            row.fails("wrong", "first-roll-wins", "a first roll of 12");
            row.fails("wrong", "first-roll-loses", "a first roll of 11");
        });
    }
}

#[test]
fn a_list_of_the_wrong_stuck_dice_is_not_called_missing() {
    with_changes("mud-strict --set stuck=3,4", "strict.m", &[]).inspect(|row| {
        row.fails("wrong", "some-stick", "which faces stick");
        assert_ne!(row.check("stuck-dice")["result"], "fail");
    });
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
fn what_cannot_be_decided_is_left_to_a_person() {
    let silent = [
        ("print(\"The dice land on\", total)", "pass"),
        ("print(\"The point is\", point)", "pass"),
    ];
    let Some(row) = with_changes("casino-craps", "casino.py", &silent) else {
        return;
    };
    assert!(
        row.0["verdict"] == "review" && row.0["points"] == 2 && row.0["to_mark"] == 7,
        "{:#}",
        row.0
    );
}
