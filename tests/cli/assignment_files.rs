//! `NAME.toml`, wherever a game may stand; and the run that is handed in.

use tempfile::TempDir;

use crate::{Run, data, fed, run, run_in};

fn beside(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn with_term(term: &str, rules: &str, arguments: &str) -> Run {
    run_in(
        beside(&[("term.toml", term), ("rules.rhai", rules)]).path(),
        arguments,
    )
}

#[test]
fn a_file_of_format_1_changes_the_game_and_flags_win_over_it() {
    let term = data("term.toml");
    let mean = |result: Run| result.json()["mean"]["exact"].clone();
    let saved_on_windows = format!("\u{feff}{}", term.replace('\n', "\r\n"));
    for (text, flags, same) in [
        (&term, "", "--set win=7"),
        (&saved_on_windows, "--set win=8", "--set win=8"),
    ] {
        let asked = with_term(text, "", &format!("odds term.toml --json {flags}"));
        assert_eq!(
            mean(asked),
            mean(run(&format!("odds craps --set losers=2,12 --json {same}")))
        );
    }
    let play = "--seed 3 --until games=9";
    assert_eq!(
        run(&format!("play term.toml {play}")).ok(),
        run(&format!("play craps --set win=7 --set losers=2,12 {play}")).ok()
    );
    assert!(run("games term.toml").ok().contains("win=7"));
    assert!(
        run("sim term.toml craps --trials 100")
            .ok()
            .contains("term.toml")
    );
}

#[test]
fn each_new_rule_file_has_the_odds_of_its_built_in_game() {
    for (game, flags) in [
        ("mud", ""),
        ("mud", "--set dice=3 --set sides=8 --set stuck=1"),
        ("mud-strict", ""),
        ("craps", ""),
        ("craps", "--set seven=4 --set losers=2,7 --set winners=11"),
        ("pig", "--set target=12"),
    ] {
        let folder = beside(&[]);
        run_in(folder.path(), &format!("new own.rhai --from {game}")).ok();
        let [own, built_in] = ["own.rhai", game]
            .map(|game| run_in(folder.path(), &format!("odds {game} {flags} --json")).json());
        let figures = if game == "pig" {
            &["win"][..]
        } else {
            &["mean", "variance"]
        };
        for figure in figures {
            let [own, built_in] = [&own, &built_in].map(|odds| {
                (
                    crate::number(&odds[figure]["value"]),
                    odds[figure]["exact"].clone(),
                )
            });
            assert!(
                (own.0 - built_in.0).abs() < 1e-9 && own.1 == built_in.1,
                "{game} {flags}: {own:?} {built_in:?}"
            );
        }
    }
}

#[test]
fn a_rule_file_keeps_its_assignments_dialogue_and_layout() {
    for (game, flags) in [
        ("mud", "--set stuck=1,4,6"),
        ("mud-strict", ""),
        ("craps", "--until games=30"),
    ] {
        let folder = beside(&[]);
        run_in(folder.path(), &format!("new my-rules.rhai --from {game}")).ok();
        run_in(folder.path(), &format!("new plain.toml --from {game}")).ok();
        let text = std::fs::read_to_string(folder.path().join("plain.toml")).unwrap();
        std::fs::write(
            folder.path().join("term.toml"),
            text.replace("# rules", "rules"),
        )
        .unwrap();
        for seed in 0..3 {
            let [adopted, plain, built_in] = ["term.toml", "plain.toml", game].map(|game| {
                run_in(folder.path(), &format!("play {game} --seed {seed} {flags}")).ok()
            });
            assert_eq!([&adopted, &plain], [&built_in; 2]);
        }
    }
}

#[test]
fn a_rule_file_in_another_style_is_shown_and_checked_roll_by_roll() {
    let in_one_step = "fn start() { #{} }
        fn pay(dice) { if dice[0] == dice[1] { score(3); } dice.sum() }
        fn step() {
            let point = pay(roll(2));
            if point in [7, 11] { score(9); win(); return; }
            loop {
                let total = pay(roll(2));
                if total == point { win(); score(9); return; }
                if total == 7 { score(-10); lose(); return; }
            }
        }";
    let folder = beside(&[
        ("term.toml", "assignment = 'craps'\nrules = 'rules.rhai'"),
        ("rules.rhai", in_one_step),
    ]);
    let played = run_in(
        folder.path(),
        "play term.toml --faces '4 4 1 2 4 4' --until games=1",
    )
    .ok();
    let shown: Vec<&str> = played
        .lines()
        .filter(|line| !line.starts_with("Enter") && !line.starts_with('-'))
        .take(9)
        .collect();
    let (eight, pays) = ("4 and 4 for a value of 8", "This roll pays $3");
    assert_eq!(
        shown[..8],
        [
            eight,
            pays,
            "The target is 8",
            "1 and 2 for a value of 3",
            eight,
            pays,
            "You win $9",
            "Wins: 1  Losses: 0  Money: $15"
        ]
    );
    for (text, code) in [(played.clone(), 0), (played.replace("$15", "$12"), 1)] {
        std::fs::write(folder.path().join("run.txt"), text).unwrap();
        assert_eq!(run_in(folder.path(), "check term.toml run.txt").code, code);
    }
}

#[test]
fn a_mistake_is_an_error_on_its_line() {
    let with_a_choice = "fn start() { #{} } fn step() { if choose([1, 2]) == roll_total(2) { win(); } else { lose(); } }";
    for (lines, line, words) in [
        ("format = 2\ncolour = 'red'", 2, "format 2"),
        ("titel = 'Craps'", 2, "unknown key `titel`"),
        ("title = \u{201c}Craps\u{201d}", 2, "string"),
        ("[set]\nwin = 7\nwinn = 8", 4, "did you mean `win`"),
        ("[set]\nwin = 7.5", 3, "whole number"),
        (
            "[set]\nwin = 7\nlosers = [2, 13]\nlose = 1",
            4,
            "cannot total 13",
        ),
        ("[set]\nwin = 7\nwin = 8", 4, "duplicate"),
        ("[points]\nhistogarm = 2", 3, "did you mean `histogram`"),
        ("[points]\n\nhistogram = -2", 4, "from 0 to"),
        ("[answers]\n'(' = 'y'", 3, "regular expression"),
        ("[run]\nuntil = 'loses=20'", 3, "did you mean `losses`"),
        ("[answers]\nrules = 'rules.rhai'", 3, "belongs above"),
        ("rules = 'gone.rhai'", 2, "cannot read the rule file"),
        ("rules = 'rules.rhai'", 2, "no place for a choice"),
    ] {
        let result = with_term(
            &format!("assignment = 'craps'\n{lines}\n"),
            with_a_choice,
            "grade term.toml ann.c",
        );
        assert!(
            result.code == 2
                && result.err.contains(&format!("term.toml:{line}:"))
                && result.err.contains(words),
            "{result:?}"
        );
    }
    let pairs_stick =
        "fn start() { #{} } fn step() { let dice = roll(2); if dice[0] == dice[1] { finish(); } }";
    for (term, rules, words) in [
        ("", "", "missing key `assignment`"),
        (
            "assignment = 'pig'",
            "",
            "choose from: mud, mud-strict, craps",
        ),
        (
            "assignment = 'mud'\n[run]\nseed = 1",
            "",
            "no run to hand in",
        ),
        (
            "assignment = 'mud'\nrules = 'rules.rhai'",
            "fn start() {",
            "rules.rhai:1",
        ),
        (
            "assignment = 'mud'\nrules = 'rules.rhai'",
            pairs_stick,
            "do not fit the assignment",
        ),
        (
            "assignment = 'craps'\nrules = 'rules.rhai'",
            &data("drop-dead.rhai"),
            "two dice",
        ),
    ] {
        let result = with_term(term, rules, "odds term.toml");
        assert!(result.code == 2 && result.err.contains(words), "{result:?}");
    }
}

#[test]
fn check_confirms_the_run_that_was_asked_for() {
    let verdict = |flags: &str, text: &str| {
        fed(&format!("check {flags} - --json"), text).json()[0]["verdict"].clone()
    };
    let played = |flags: &str| run(&format!("play craps --rng msvc {flags}")).ok();
    let in_own_words = |text: &str| {
        text.replace("for a value of", "make")
            .replace("Wins", "Games won")
    };
    for (flags, due) in [
        ("--seed 614 --until losses=20", "ok"),
        ("--seed 614 --until losses=19", "incomplete"),
        ("--seed 614 --until losses=21", "wrong"),
        ("--seed 615 --until losses=20", "wrong"),
    ] {
        assert_eq!(verdict("craps --hand-in", &played(flags)), due, "{flags}");
        assert_eq!(
            verdict(
                "craps --seed 614 --until losses=20",
                &in_own_words(&played(flags))
            ),
            due,
            "{flags}"
        );
    }
    let forged = played("--seed 615 --until losses=20").replace("Seed: 615", "Seed: 614");
    assert_eq!(verdict("craps --hand-in", &forged), "suspect");
    assert_eq!(
        verdict(
            "term.toml --hand-in",
            &run("play term.toml --seed 27 --until down=30").ok()
        ),
        "ok"
    );
}
