//! No view claims more than is known, and best play is followed to wherever it goes.

use serde_json::Value as Json;

use crate::{data, fed, number, run, with_rules};

#[track_caller]
fn is_within_its_bound(figure: &Json, truth: f64) {
    let (value, error) = (number(&figure["value"]), number(&figure["error"]));
    assert!(
        (value - truth).abs() <= error + 1e-15 * truth,
        "{figure} misses {truth}"
    );
    assert!(error <= 1e-9 * truth, "{figure} is loose");
}

#[test]
fn patient_games_get_their_true_answers() {
    for game in ["patient-solo", "patient-duel"] {
        let win = &run(&format!("odds faults/{game}.rhai --json")).json()["win"];
        is_within_its_bound(win, 0.99f64.powi(100));
        assert!(win["proven"].is_null());
        let sample = run(&format!("sim faults/{game}.rhai --seed 1 --trials 20000")).ok();
        assert!(
            sample.contains("36.6032%") && !sample.contains("25%"),
            "{sample}"
        );
    }
    for (question, best) in [
        ("patient.rhai --state total=237", "roll"),
        ("patient-duel.rhai --state n=100", "stop"),
    ] {
        let answer = run(&format!("best faults/{question} --json")).json();
        is_within_its_bound(&answer["value"], 1.0);
        assert_eq!(answer["best"], best);
    }
    assert_eq!(
        run("play faults/patient-duel.rhai --json --seed 3")
            .events()
            .last()
            .unwrap()["event"],
        "end"
    );
}

#[test]
fn two_patient_players_are_both_followed() {
    // Whoever holds the dice may wait for a sure win, or else hand over. So the first waits.
    let rules = r#"fn setup() { #{ players: 2 } } fn start() { #{ n: 0, first: true } }
        fn step() {
            if this.first { this.first = false; pass(); return; }
            if choose(["stop", "roll"]) == "roll" { if die(200) == 1 { lose(); } this.n += 1; return; }
            if this.n >= 150 || die(4) == 1 { win(); } else { lose(); }
        }"#;
    is_within_its_bound(
        &with_rules(rules, "odds game.rhai --json").json()["win"],
        1.0 - 0.995f64.powi(150),
    );
}

#[test]
fn the_computer_plays_on_where_best_play_would_never_go() {
    let rules = r#"fn setup() { #{ players: 2 } } fn start() { #{ n: 0 } }
        fn step() {
            let pick = choose(["end", "wait", "hand over"]);
            if pick == "wait" { this.n += 1; } else if pick == "end" { win(); } else { this.n += 1; pass(); }
        }"#;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.rhai");
    std::fs::write(&file, rules).unwrap();
    let played = fed(
        &format!("play {} --computer", file.display()),
        "2\n".repeat(900) + "3\n",
    );
    assert!(played.ok().ends_with("Player 2 wins!\n"));
}

#[test]
fn a_strategy_that_is_not_proven_gives_no_exact_figure() {
    let odds = run("odds faults/exact-under-cut.rhai --at-least 1 --json").json();
    assert!(
        odds["chance"]["exact"].is_null() && odds["chance"]["proven"] == false,
        "{odds}"
    );
    assert!(
        (number(&odds["chance"]["value"]) * 6f64.powi(24) - 1.0).abs() < 1e-9,
        "{odds}"
    );
}

#[test]
fn a_bound_that_is_an_estimate_is_marked_in_every_view() {
    let rules = data("faults/rare-prize.rhai");
    let sweep = with_rules(&rules, "odds game.rhai --sweep k=24..25 --json").json();
    for (answer, k) in sweep.as_array().unwrap().iter().zip([24, 25]) {
        assert!((number(&answer["mean"]["value"]) * 6f64.powi(k) / 1e18 - 1.0).abs() < 1e-9);
    }
    // With k=200 the prize is past any cut, so the mean seems to be 0.
    for question in [
        "odds game.rhai --set k=200",
        "odds game.rhai --sweep k=200..201",
        "odds game.rhai --sweep k=200..201 --table",
        "odds game.rhai d6 --set k=200",
        "sim game.rhai --set k=200 --seed 1 --trials 100",
        "best game.rhai --set k=200",
        "best game.rhai --set k=200 --state n=3",
    ] {
        assert!(
            with_rules(&rules, question).ok().contains("not proven"),
            "{question}"
        );
    }
    let csv = with_rules(&rules, "odds game.rhai --sweep k=200..201 --csv").ok();
    assert!(
        csv.starts_with("k,mean,variance,mean_error,variance_error,proven\n")
            && csv.ends_with(",false\n"),
        "{csv}"
    );
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("plot.svg");
    with_rules(
        &rules,
        &format!(
            "odds game.rhai --sweep k=200..201 --plot {}",
            plot.display()
        ),
    )
    .ok();
    assert!(
        std::fs::read_to_string(plot)
            .unwrap()
            .contains("not proven")
    );
}

#[test]
fn a_wide_bound_shows_as_a_range() {
    // Waiting is free, and nothing shows that it never pays.
    let rules = r#"fn setup() { #{ goal: "win" } } fn start() { #{ n: 0 } }
        fn step() { if choose(["stop", "wait"]) == "wait" { this.n += die(50); } else if die(4) == 1 { win(); } else { lose(); } }"#;
    let text = with_rules(rules, "best game.rhai --state n=0").ok();
    assert!(
        text.contains("0% to 100%") && !text.contains("is 25"),
        "{text}"
    );
}

#[test]
fn rare_events_keep_their_digits_or_a_true_bound() {
    let odds = run("odds faults/rare-run.rhai --at-least 40 --json").json();
    is_within_its_bound(&odds["chance"], 6f64.powi(-40));
    is_within_its_bound(&odds["outcomes"]["jackpot"], 6f64.powi(-60));
    is_within_its_bound(
        &run("odds faults/rare-run.rhai --at-least 150 --json").json()["chance"],
        6f64.powi(-150),
    );
    let underflow = "odds chuck-a-luck --set single=-1 --set double=0 --set triple=1 --until up=157 --until down=45 --at-least 1";
    assert!(number(&run(&format!("{underflow} --json")).json()["chance"]["error"]) > 0.0);
}

#[test]
fn a_circle_of_gains_and_losses_in_floats_is_not_proven() {
    // Stepping round the ring gains and then loses a point. The pool makes it too large for fractions.
    let rules = r#"fn start() { #{ at: 0, left: 400 } }
        fn step() {
            if choose(["on", "round"]) == "round" { score(1 - 2 * this.at); this.at = 1 - this.at; return; }
            let total = roll_total(40);
            score(total - this.at);
            this.left -= total % 7 + 1;
            this.at = 0;
            if this.left <= 0 { finish(); } else if die(997) == 1 { this.left = 400; }
        }"#;
    let value = &with_rules(rules, "best game.rhai --json").json()["value"];
    assert!(
        value["exact"].is_null() && value["proven"] == false,
        "{value}"
    );
}
