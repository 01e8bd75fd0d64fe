//! Fixed strategies. Pig's figures were computed by a separate value iteration.

use mudlark::{Dice, ErrorKind, Game, Question, Tactic};

fn win(game: &Game, first: &Tactic, other: &Tactic) -> f64 {
    let odds = game
        .with_tactics(Some(first), Some(other))
        .unwrap()
        .odds()
        .unwrap();
    odds.win().unwrap().value()
}

fn file(text: &str) -> Tactic {
    Tactic::from_file("own.rhai", text).unwrap()
}

fn rules(text: &str) -> Game {
    Game::from_rule_file("game.rhai", text).unwrap()
}

fn mean(game: &Game, tactic: &Tactic) -> String {
    let odds = game
        .with_tactics(Some(tactic), None)
        .unwrap()
        .odds()
        .unwrap();
    odds.mean().unwrap().exact().unwrap().to_owned()
}

#[test]
fn slow_pig_under_rules_of_thumb() {
    let [best, random, twenty, more] =
        ["best", "random", "hold if turn >= 20", "hold if turn >= 25"].map(Tactic::new);
    for (first, other, chance) in [
        (&twenty, &best, 0.477618027609),
        (&twenty, &twenty, 0.534698326165),
        (&best, &twenty, 0.587367621237),
        (&more, &twenty, 0.543482422085),
        (&random, &best, 0.085761156853),
    ] {
        let found = win(&Game::named("pig").unwrap(), first, other);
        assert!(
            (found - chance).abs() < 1e-10,
            "{first:?} against {other:?}: {found}"
        );
    }
}

#[test]
fn a_file_a_rule_and_both_kinds_of_pig_agree() {
    let pigs = [
        Game::named("pig").unwrap(),
        rules(include_str!("../../src/games/pig.rhai")),
    ];
    let pigs = pigs.map(|pig| pig.with_options([("target", "15")]).unwrap());
    let alike = [
        (
            Tactic::new("hold if turn >= 7"),
            file(
                r#"fn pick(choices) { let was = this.turn; this.turn = 0; if was >= 7 { "hold" } else { choices[0] } }"#,
            ),
        ),
        (
            Tactic::new("random"),
            file("fn pick(choices) { choices[(die() + die()) % 2] }"),
        ),
    ];
    for (plain, written) in &alike {
        for other in ["best", "hold if mine > theirs"].map(Tactic::new) {
            let expected = win(&pigs[0], plain, &other);
            for (pig, tactic) in [(&pigs[0], written), (&pigs[1], plain), (&pigs[1], written)] {
                assert!(
                    (win(pig, tactic, &other) - expected).abs() < 1e-10,
                    "{tactic:?}"
                );
            }
        }
    }
}

#[test]
fn a_file_sees_the_question_and_the_last_roll_and_its_dice_are_not_counted() {
    // The roll is a step old, and only its total is in the state. Doubles score their total, and the rest 7.
    let game = rules(
        r#"fn start() { #{ total: 0 } }
           fn step() { if this.total == 0 { this.total = roll_total(2); return; }
                       score(if choose("Keep?", ["keep", "swap"]) == "keep" { this.total } else { 7 }); finish(); }"#,
    );
    let high_doubles = file(
        r#"fn pick(choices) { let r = rolled(); if question() == "Keep?" && r[0] == r[1] && r[0] > 3 { "keep" } else { "swap" } }"#,
    );
    // 7, and 1 + 3 + 5 more in 36 rolls.
    assert_eq!(mean(&game, &high_doubles), "29/4");
    let mixed = game
        .with_tactics(
            Some(&file("fn pick(choices) { choices[die(2) - 1] }")),
            None,
        )
        .unwrap();
    assert_eq!(
        Question::new(&mixed)
            .of("rolls")
            .odds()
            .unwrap()
            .mean()
            .unwrap()
            .exact(),
        Some("1")
    );
}

#[test]
fn options_that_are_never_taken_are_never_explored() {
    let game = rules(
        r#"fn start() { #{} } fn step() { if choose(["vast", "small"]) == "vast" { throw "explored"; } score(die()); finish(); }"#,
    );
    assert_eq!(mean(&game, &Tactic::new("small")), "7/2");
    let endless = rules(
        r#"fn start() { #{} } fn step() { score(die()); if choose(["again", "stop"]) == "stop" { finish(); } }"#,
    );
    let error = endless
        .with_tactics(Some(&Tactic::new("again")), None)
        .unwrap()
        .odds()
        .unwrap_err();
    assert!(
        error.kind() == ErrorKind::Endless && error.to_string().contains("strategy `again`"),
        "{error}"
    );
}

#[test]
fn a_mistake_is_shown_on_its_line_with_the_state() {
    for (tactic, line, words) in [
        (file("fn pick(choices) {\n this.trun }"), 2, "turn=2"),
        (file("\nfn pick(choices) { 7 }"), 2, "not on offer"),
        (
            file("fn pick(choices) {\n\n win(); }"),
            3,
            "cannot call `win`",
        ),
        (file("fn pick(choices) {\n loop {} }"), 2, "does not return"),
        (Tactic::new("hold if trun > 2"), 1, "mine, theirs, turn"),
        (Tactic::new("hold if turn >"), 1, "stops short"),
    ] {
        let error = Game::named("pig")
            .unwrap()
            .with_tactics(Some(&tactic), None)
            .and_then(|game| game.odds())
            .unwrap_err();
        assert!(
            error.place().unwrap().line() == Some(line) && error.to_string().contains(words),
            "{error}"
        );
    }
}

#[test]
fn each_strategy_keeps_its_own_default_until_the_option_is_set() {
    let pig = Game::named("pig")
        .unwrap()
        .with_options([("target", "12")])
        .unwrap();
    let [two, five] = [2, 5].map(|k| {
        file(&format!(r#"fn setup() {{ #{{ options: #{{ k: {k} }} }} }} fn pick(choices) {{ if this.turn >= option("k") {{ "hold" }} else {{ "roll" }} }}"#))
    });
    let [at_two, at_five] = ["hold if turn >= 2", "hold if(turn ≥ 5)"].map(Tactic::new);
    assert_eq!(win(&pig, &two, &five), win(&pig, &at_two, &at_five));
    let set = pig
        .with_tactics(Some(&two), Some(&five))
        .unwrap()
        .with_options([("k", "2")])
        .unwrap();
    assert!(
        (set.odds().unwrap().win().unwrap().value() - win(&pig, &at_two, &at_two)).abs() < 1e-10
    );
}

#[test]
fn a_list_is_named_in_any_order_and_one_that_never_comes_is_refused() {
    let game =
        rules("fn start() { #{} } fn step() { score(choose([[], [2, 3]]).sum()); finish(); }");
    assert_eq!(mean(&game, &Tactic::new("[3,2]")), "5");
    assert!(game.with_tactics(Some(&Tactic::new("9")), None).is_err());
}

/// Each of three options moves on by its own amounts, and may pass the dice.
fn generated(dice: &mut Dice, players: u32) -> Game {
    let mut option = |name: &str| {
        let (more, sides, passes) = (
            dice.roll(3),
            1 + dice.roll(3),
            players == 2 && dice.roll(2) == 1,
        );
        let effect = if players == 1 {
            format!("score(face * {} - this.at);", dice.roll(4))
        } else {
            format!("if {passes} || face == 1 {{ pass(); }}")
        };
        format!(
            r#""{name}" => {{ let face = die({sides}); this.at += face % {more} + 1; {effect} }}"#
        )
    };
    let (arms, end) = (
        ["a", "b", "c"].map(&mut option).join(", "),
        if players == 1 { "finish" } else { "win" },
    );
    rules(&format!(
        r#"fn setup() {{ #{{ players: {players} }} }} fn start() {{ #{{ at: 0 }} }}
           fn step() {{ this.at += die(2) - 1; switch choose(["a", "b", "c"]) {{ {arms} }} if this.at > 9 {{ {end}(); }} }}"#
    ))
}

#[test]
fn no_strategy_beats_best_and_each_fits_its_simulation() {
    let mut dice = Dice::new(27);
    for round in 0..12 {
        let game = generated(&mut dice, 1 + round % 2);
        let by_roll = file("fn pick(choices) { choices[(rolled()[0] + this.at + die(2)) % 3] }");
        let other = (round % 4 == 1).then(|| Tactic::new("random"));
        let best = game
            .with_tactics(None, other.as_ref())
            .unwrap()
            .best()
            .unwrap()
            .value()
            .value();
        for tactic in [
            Tactic::new("random"),
            Tactic::new(&format!("b if at > {}", dice.roll(8))),
            by_roll,
        ] {
            let fixed = game.with_tactics(Some(&tactic), other.as_ref()).unwrap();
            let (odds, sample) = (
                fixed.odds().unwrap(),
                Question::new(&fixed).simulate(20_000, 1).unwrap(),
            );
            let (exact, estimate) = odds
                .win()
                .zip(sample.win())
                .or(odds.mean().zip(sample.mean()))
                .unwrap();
            assert!(exact.value() <= best + 1e-9, "{round}: {tactic:?}");
            let (low, high) = estimate.ci95();
            assert!(
                (exact.value() - estimate.value()).abs() <= high - low + 1e-9,
                "{round}: {tactic:?}"
            );
        }
    }
}
