//! A rule file's view, and races.

use crate::{fed, with_rules};

const WALK: &str =
    "fn start() { #{ at: 0 } } fn step() { this.at += die(2); if this.at > 2 { finish(); } }";

fn played(more: &str) -> crate::Run {
    with_rules(
        &format!("{WALK} {more}"),
        "play game.rhai --faces 1,2 --layout pips",
    )
}

#[test]
fn each_part_of_a_view_is_shown() {
    let shown = played(
        r#"fn view() { ["Go!", #{ label: "At", value: this.at }, #{ label: "Left", tiles: [1, 3], of: [1, 2, 3] },
                        #{ squares: 5, columns: 3, at: this.at, jumps: [[2, 4]] }] }"#,
    );
    let expected = "| Go!\n| At: 1\n| Left: 1 . 3\n|          5      4\n| (A)      2^4    3\n| Square 1 of 5\n";
    assert!(shown.out.contains(expected), "{}", shown.out);
}

#[test]
fn a_view_cannot_change_or_stop_the_game() {
    for (view, words) in [
        ("this.at = 9; \"moved\"", "| moved"),
        ("die()", "only during `step`"),
        ("#{ squares: 1000000000, at: 0 }", "from 1 to 400"),
        ("#{ value: 1, lable: \"x\" }", "did you mean `label`"),
    ] {
        let shown = played(&format!("fn view() {{ {view} }}"));
        assert!(
            shown.out.contains(words) && shown.out.contains("Game over"),
            "{}",
            shown.out
        );
    }
    let helper =
        "fn start() { #{} } fn view() { 7 } fn step() { score(view() + die()); finish(); }";
    assert_eq!(
        with_rules(helper, "play game.rhai --faces 1").out,
        "Rolled 1\n+8. Score: 8\nGame over. Your final score: 8\n"
    );
}

#[test]
fn a_racer_who_loses_starts_again_on_their_next_turn() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("race.rhai");
    let step = "let face = die(); this.at += face; if face == 1 { lose(); } else if this.at > 7 { finish(); }";
    std::fs::write(&rules, format!("fn setup() {{ #{{ race: true }} }} fn start() {{ #{{ at: 0 }} }} fn step() {{ {step} }}")).unwrap();
    let race = fed(
        &format!("play '{}' --players Ann,Ben --real-dice", rules.display()),
        "6\n2\n1\n2\n6\n4\n",
    )
    .out;
    assert!(
        race.matches("Ann's turn").count() == 3 && race.ends_with("Ben wins!\n"),
        "{race}"
    );
}

#[test]
fn racers_take_a_step_each_and_the_first_home_wins() {
    // Ben climbs to 38, 44, 50, 67, 91, 97 and 100, while Ann is still near the start.
    let rolls = "2 1 1 6 2 6 1 1 1 4 1 6 2 3".replace(' ', "\n");
    let race = fed(
        "play chutes-and-ladders --players Ann,Ben --real-dice",
        &rolls,
    )
    .out;
    assert!(
        race.contains("(A) Ann on 10   (B) Ben on 100") && race.ends_with("Ben wins!\n"),
        "{race}"
    );
    let turns = fed(
        "play chutes-and-ladders --players Ann,Ben --real-dice --rounds 1",
        &rolls,
    )
    .out;
    assert!(!turns.contains("Ben's turn"), "{turns}");
}
