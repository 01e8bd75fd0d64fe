//! The reasons behind an answer: the working, fair values, what a rule of thumb loses, and purses.

use crate::{run, run_in, with_rules};

/// Taking the face is best from 4 up, which is worth 17/4. Bribing costs more than it can bring.
const TWICE: &str = r#"fn start() { #{ face: 0 } }
    fn step() {
        if this.face == 0 { this.face = die(); return; }
        score(switch choose(["take", "again", "bribe"]) { "take" => this.face, "again" => die(), _ => die() - 1 });
        finish();
    }"#;

#[test]
fn the_working_for_craps_and_mud_is_the_textbooks() {
    let craps = run("odds casino-craps --explain").ok();
    for line in [
        "W(none) = 2/9 + 1/12 W(4) + 1/9 W(5)",
        "W(4) = 1/12 + 3/4 W(4)",
        "244/495",
        "5/11",
    ] {
        assert!(craps.contains(line), "{line}: {craps}");
    }
    // With two dice, one is left with a chance of 4/9 out of the 5/9 that anything changes.
    let mud = run("odds mud --set dice=2 --explain").ok();
    assert!(
        mud.contains("M(1) = 7/3 + 2/3 M(1)") && mud.contains("4/5"),
        "{mud}"
    );
    assert!(
        run("odds chutes-and-ladders --explain")
            .ok()
            .contains("only its opening")
    );
}

#[test]
fn a_fair_value_is_exact_where_the_mean_is_linear_and_otherwise_bracketed() {
    assert_eq!(
        run("odds craps --fair win --json").json()["fair"]["exact"],
        "9586/921"
    );
    let squared = r#"fn setup() { #{ options: #{ n: 1 } } } fn start() { #{} } fn step() { score(option("n") ** 2 - 10 * die()); finish(); }"#;
    let answer = with_rules(squared, "odds game.rhai --fair n --json").json();
    assert!(
        answer["fair"].is_null() && answer["fair_between"] == serde_json::json!([5, 6]),
        "{answer}"
    );
    assert!(
        run("odds mud --fair dice")
            .err
            .contains("no value of `dice`")
    );
}

#[test]
fn best_says_what_a_rule_loses_and_what_is_never_right() {
    // Keeping only a six rolls again on a 5, which costs 3/2, and on a 4, which costs 1/2.
    let rule = "best game.rhai --strategy 'take if face == 6'";
    assert_eq!(
        with_rules(TWICE, &format!("{rule} --json")).json()["loss"]["exact"],
        "1/3"
    );
    let report = with_rules(TWICE, rule).ok();
    let lapses: Vec<Vec<&str>> = report
        .lines()
        .filter(|line| line.starts_with("face="))
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!(
        lapses,
        [
            ["face=5", "again", "take", "1.5", "16.7"],
            ["face=4", "again", "take", "0.5", "16.7"]
        ]
    );
    assert!(
        with_rules(TWICE, "best game.rhai")
            .ok()
            .contains("never right to choose `bribe`, in")
    );
    assert!(!run("best pig --set target=40").ok().contains("never right"));
}

#[test]
fn strategies_are_compared_and_swept_in_order() {
    let compared = with_rules(
        TWICE,
        "odds game.rhai --strategy take --strategy best --strategy random --json",
    )
    .json();
    let means = compared
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {}", row["strategy"], row["mean"]["exact"]));
    assert_eq!(
        Vec::from_iter(means),
        [r#""take" "7/2""#, r#""best" "17/4""#, r#""random" "19/6""#]
    );
    let swept = with_rules(
        TWICE,
        "odds game.rhai --strategy 'take if face >= @at' --sweep at=4,6 --json",
    )
    .json();
    assert_eq!(
        [&swept[0]["mean"]["exact"], &swept[1]["mean"]["exact"]],
        ["17/4", "47/12"]
    );
}

#[test]
fn a_game_too_large_to_solve_is_simulated_and_played_against() {
    let huge = "pig --set target=3000 --strategy 'hold if turn >= 20' --against 'hold if turn >= 2' --seed 1";
    assert_eq!(
        run(&format!("sim {huge} --trials 20 --json")).json()["win"]["value"],
        1.0
    );
    assert!(
        run(&format!("play {huge} --computer 2"))
            .ok()
            .ends_with("Player 1 wins!\n")
    );
}

#[test]
fn purses_are_drawn_inside_a_band() {
    let folder = tempfile::tempdir().unwrap();
    run_in(
        folder.path(),
        "sim craps --until losses=5 --trials 10 --seed 1 --plot luck.svg --purses 3",
    )
    .ok();
    let svg = std::fs::read_to_string(folder.path().join("luck.svg")).unwrap();
    assert!(svg.contains("<polygon") && svg.contains("Purse 3") && !svg.contains("Purse 4"));
}
