//! What `odds`, `best`, `new` and matches print.

use serde_json::json;

use crate::{MUDLARK, command, fed, finish, number, run, run_in};

#[test]
fn odds_as_json_has_the_promised_shape() {
    let odds = run("odds craps --json").json();
    assert_eq!(
        odds["options"],
        json!({"win": 9, "lose": 10, "seven": 1, "winners": [7, 11], "losers": [2, 3, 10, 12]})
    );
    assert_eq!(
        odds["win"],
        json!({"value": 307.0 / 660.0, "exact": "307/660", "error": 0})
    );
    assert_eq!(
        (
            &odds["game"],
            &odds["of"],
            &odds["tail"],
            &odds["distribution"][3][0]
        ),
        (&json!("craps"), &json!("score"), &json!(0), &json!(10))
    );
    let series = run("odds craps --until down=100 --until up=100 --json").json();
    assert!(
        series["win"].is_null()
            && (number(&series["stops"]["up=100"]["value"]) - 0.175043094101).abs() < 1e-11
    );
    let sweep = run("odds mud --sweep dice=1..3 --json").json();
    assert_eq!(
        [0, 1, 2].map(|at| sweep[at]["mean"]["exact"].clone()),
        [json!("7"), json!("14"), json!("21")]
    );
}

#[test]
fn rows_give_each_value_from_both_ends() {
    let csv = run("odds chuck-a-luck --csv").ok();
    assert_eq!(csv.lines().next(), Some("value,chance,at_least,at_most"));
    let row: Vec<f64> = csv
        .lines()
        .nth(2)
        .unwrap()
        .split(',')
        .map(|cell| cell.parse().unwrap())
        .collect();
    assert!(
        row.iter()
            .zip([216.0, 75.0, 91.0, 200.0])
            .all(|(cell, ways)| (cell - ways / 216.0).abs() < 1e-15)
    );
}

#[test]
fn reports_fit_on_one_screen() {
    for question in [
        "mud",
        "craps --until losses=20 --at-least 1",
        "mud-strict --set dice=50",
        "mud --players 4",
    ] {
        let report = run(&format!("odds {question}")).ok();
        assert!(
            report.lines().count() <= 24 && report.lines().all(|line| line.chars().count() <= 80),
            "{report}"
        );
    }
    assert!(
        finish(command(MUDLARK, "odds mud").env("LC_ALL", "C"), "")
            .ok()
            .is_ascii()
    );
}

/// Twenty dice score nothing once in 3²⁰ games.
#[test]
fn only_a_sure_thing_is_shown_as_100_percent() {
    let shown = |least: u32| run(&format!("odds mud --set dice=20 --at-least {least}")).ok();
    assert!(shown(1).contains(" >99.9999% ") && !shown(1).contains("100%"));
    assert!(shown(0).contains(" 100% "));
}

#[test]
fn names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let csv = run_in(
        folder.path(),
        "odds mud --players '=1+1,<b>&\u{1b}[2J' --csv --plot match.svg",
    )
    .ok();
    let svg = std::fs::read_to_string(folder.path().join("match.svg")).unwrap();
    assert!(
        csv.contains("\n'=1+1 wins,")
            && svg.contains("&lt;b&gt;&amp;")
            && !(csv + svg.as_str()).contains('\u{1b}')
    );
    assert!(
        !run("play mud --players 'A\u{1b}[2J\u{9b},B' --seed 1")
            .ok()
            .contains(['\u{1b}', '\u{9b}'])
    );
}

#[test]
fn a_plot_has_a_title_axes_and_a_legend() {
    let folder = tempfile::tempdir().unwrap();
    for (question, legend) in [
        ("odds mud", "Exact"),
        ("sim mud --trials 999", "Simulated"),
        ("odds mud --sweep dice=1..3", "dice=2"),
    ] {
        run_in(folder.path(), &format!("{question} --plot chart.svg")).ok();
        let svg = std::fs::read_to_string(folder.path().join("chart.svg")).unwrap();
        assert!(
            ["Stuck in the Mud", "score", "Chance", legend]
                .iter()
                .all(|text| svg.contains(text)),
            "{question}"
        );
    }
}

#[test]
fn matches_end_as_their_rules_say() {
    let end = |flags: &str| {
        run(&format!(
            "play mud --set dice=1 --players Ann,Ben --json {flags}"
        ))
        .events()
        .pop()
        .unwrap()
    };
    let result = |flags: &str| json!([end(flags)["totals"], end(flags)["winners"]]);
    assert_eq!(result("--first-to 4 --faces 4,2"), json!([[4, 0], [0]]));
    assert_eq!(
        result("--first-to 4 --equal-turns --faces 4,2,6,5"),
        json!([[4, 6], [1]])
    );
    assert_eq!(result("--faces 2,2,3,2,2,2,3,2"), json!([[3, 3], [0, 1]]));
    assert!(
        run("play mud --set dice=1 --players Ann,Ben --rounds 1 --faces 2,5")
            .ok()
            .contains("a tie between Ann and Ben")
    );
}

#[test]
fn names_in_any_script_line_up() {
    let out =
        run("play mud --set dice=1 --players 花子,Zoë,Maximilian --rounds 1 --faces 2,2,2").ok();
    assert!(
        out.contains("  花子        0\n  Zoë         0\n  Maximilian  0\n"),
        "{out}"
    );
}

#[test]
fn hints_give_the_exact_outlook() {
    let out =
        run("play mud --set dice=2 --players Ann,Ben --rounds 1 --hints --faces 1,2,2,5,5").ok();
    // One die is worth 7. Against 1, two dice score 0 with chance 1/9, and 1 with chance 2 × 1/18 × 1/3.
    assert!(
        out.contains("7.0 more points") && out.contains("Ann 11.1%, Ben 85.2%, a tie 3.7%"),
        "{out}"
    );
    assert!(
        fed("play craps --hints --faces 2,2", "r")
            .ok()
            .contains("33.3% chance of making the target")
    );
}

#[test]
fn mistakes_are_reckoned() {
    let folder = tempfile::tempdir().unwrap();
    let rules = r#"fn start() { #{} } fn step() { score(if choose(["three", "die"]) == "die" { die() } else { 3 }); finish(); }"#;
    std::fs::write(folder.path().join("game.rhai"), rules).unwrap();
    let out = finish(
        command(MUDLARK, "play game.rhai --hints --seed 1").current_dir(folder.path()),
        "9\nthree\n",
    )
    .ok();
    assert!(
        out.contains("3.50 points on average (best)")
            && out.contains("Type a number")
            && out.contains("1 mistake, which cost 0.50"),
        "{out}"
    );
    assert!(
        run_in(folder.path(), "play game.rhai --computer --seed 1")
            .ok()
            .contains("Chose die")
    );
}

#[test]
fn a_position_gets_its_best_choice() {
    let position = run("best pig --set target=9 --state mine=0,theirs=8,turn=8 --json").json();
    assert_eq!(
        (&position["best"], &position["choices"][1]["choice"]),
        (&json!("roll"), &json!("hold"))
    );
    // Both then need one roll that is not a 1, so whoever rolls first wins 6/7.
    assert!((number(&position["choices"][1]["value"]) - 1.0 / 7.0).abs() < 1e-12);
    assert!(
        run("best shut-the-box --set tiles=3 --csv")
            .ok()
            .contains("\"[1, 2, 3]\",rolled 3,Shut which tiles?,")
    );
}

#[test]
fn results_do_not_depend_on_the_threads_that_explore() {
    let csv = |threads| {
        finish(
            command(
                MUDLARK,
                "best ../../src/games/pig.rhai --set target=16 --csv",
            )
            .env("RAYON_NUM_THREADS", threads),
            "",
        )
        .ok()
    };
    assert_eq!(csv("1"), csv("5"));
}

#[test]
fn new_files_work() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "new mine.rhai").ok();
    // The starter is a turn of Pig, at which holding at 20 is best.
    assert!(
        (number(&run_in(folder.path(), "odds mine.rhai --json").json()["mean"]["value"])
            - 8.141795)
            .abs()
            < 1e-6
    );
    run_in(folder.path(), "new copy.rhai --from Chuck-a-luck").ok();
    assert_eq!(
        run_in(folder.path(), "odds copy.rhai --json").json()["mean"]["exact"],
        "-17/216"
    );
    assert!(
        run("man").ok().contains("MUDLARK CHECK")
            && run("completions zsh").ok().contains("--first-to")
            && run("").ok().contains("mudlark play mud")
    );
}

#[test]
fn built_in_games_state_their_rules_and_name_their_states() {
    for command in ["games", "odds"] {
        let (class, casino) = (
            run(&format!("{command} craps")).ok(),
            run(&format!("{command} casino-craps")).ok(),
        );
        assert!(
            class.starts_with("Craps, classroom rules")
                && class.replace('\n', " ").contains("every 7 pays $1")
        );
        assert!(casino.starts_with("Craps, casino rules") && !casino.contains("7 pays"));
    }
    // A target of 4 is made one time in three, for $9; otherwise the 7 nets -$9.
    for (position, worth) in [
        ("craps --state target=4", -3.0),
        ("mud --state dice=2", 14.0),
    ] {
        assert!(
            (number(&run(&format!("best {position} --json")).json()["value"]["value"]) - worth)
                .abs()
                < 1e-12
        );
    }
}
