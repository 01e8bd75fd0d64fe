//! What a rule file can call.

use mudlark::{Game, Question};

use crate::{data, exactly, script};

fn mean_of(expression: &str) -> String {
    let odds = script(&format!(
        "const TEN = 10; fn start() {{ #{{}} }} fn step() {{ score({expression}); finish(); }}"
    ))
    .odds();
    odds.unwrap_or_else(|error| panic!("{expression}: {error}"))
        .mean()
        .unwrap()
        .exact()
        .unwrap()
        .to_owned()
}

#[test]
fn the_calls_roll_what_they_say() {
    for (expression, mean) in [
        ("die()", "7/2"),
        ("die(20)", "21/2"),
        ("die([1, 1, 1, 5])", "2"),
        ("roll(2)[1]", "161/36"),
        ("roll(2, 20).lowest()", "287/40"),
        ("roll(4).highest(3).sum()", "15869/1296"),
        ("roll(0).len() + roll_total(0)", "0"),
        ("roll_total(100)", "350"),
        ("roll_total(3, [-1, 0, 1000000])", "999999"),
        (
            r#"roll(3, ["hit", "miss", "miss", 2]).count(["hit", 2])"#,
            "3/2",
        ),
        (r#"if "hit" in roll(2, ["hit", 0]) { 1 } else { 0 }"#, "3/4"),
        (
            "choose(1..=4) + choose(\"Which?\", 1..4) + choose([5])",
            "12",
        ),
        ("TEN", "10"),
    ] {
        assert_eq!(mean_of(expression), mean, "{expression}");
    }
}

/// Every function that the manual promises.
#[test]
fn the_promised_functions_work() {
    let facts = [
        "[3, 1, 2].highest(5) == [1, 2, 3] && [3, 1, 2].lowest(2) == [1, 2] && [3, 1].highest() == 3",
        "[1, 1, 2].without([1, 2]) == [1] && [1, 1, 2].count(1) == 2",
        "[1, 1, 2].subsets() == [[], [1], [1, 1], [2], [1, 2], [1, 1, 2]]",
        "abs(-2) == 2 && min(1, 2) == 1 && max(1, 2) == 2 && sign(-5) == -1 && 3.is_odd() && 4.is_even() && 2 ** 5 == 32",
        r#"-7 / 2 == -3 && -7 % 2 == -1 && 12.to_string() == "12" && parse_int("12") == 12 && type_of(1) == "i64""#,
        r#""mud".len() == 3 && "mud".contains("u") && "mud".starts_with("m") && "mud".ends_with("d") && `a${1}` == "a" + 1"#,
        r#""Mud".to_upper() == "MUD" && "Mud".to_lower() == "mud" && "a b".split(" ") == ["a", "b"] && "mud".sub_string(1, 1) == "u""#,
        "[1, 2].len() == 2 && [].is_empty() && [1, 2].contains(2) && [1, 2].index_of(2) == 1 && [1] + [2] == [1, 2]",
        "[1, 2].map(|x| x * TEN) == [10, 20] && [1, 2].filter(|x| x > 1) == [2] && [1, 2].reduce(|s, x| s + x, 0) == 3",
        "[1, 2].some(|x| x == 2) && ![1, 2].all(|x| x == 2) && [1, 2].find(|x| x == 3) == () && [1, 2, 3].extract(1, 1) == [2]",
        "{ let a = [3, 1]; a.push(3); a.insert(0, 9); a.append([4]); a.sort(); a.dedup(); a.reverse(); a == [9, 4, 3, 1] }",
        "{ let a = [5, 6, 7, 8]; a.pop() == 8 && a.shift() == 5 && a.remove(1) == 7 && { a.pad(2, 0); a == [6, 0] } && { a.clear(); a == [] } }",
        r#"{ let m = #{ a: 1, b: 2 }; m.keys() == ["a", "b"] && m.values() == [1, 2] && "a" in m && m.remove("a") == 1 && m.len() == 1 }"#,
        "{ let sum = 0; for n in range(6, 0, -2) { sum += n; } sum == 12 }",
    ];
    for fact in facts {
        assert_eq!(
            mean_of(&format!("if ({fact}) {{ 1 }} else {{ 0 }}")),
            "1",
            "{fact}"
        );
    }
}

#[test]
fn a_state_keeps_values_of_every_type() {
    let rules = r#"
        fn first() { #{ n: [-1, 247, 248, -9223372036854775807], yes: true, text: "é", inner: #{ a: [[]] }, seen: #{}, steps: 0 } }
        fn start() { first() }
        fn step() {
            if this.steps == 0 { this.steps = 1; this.seen["six"] = 6; return; }
            let same = this.n == first().n && this.yes && this.text == "é" && this.inner.a == [[]];
            if same { score(this.seen.six); }
            finish();
        }"#;
    exactly(script(rules).odds().unwrap().mean(), "6");
}

#[test]
fn options_and_tallies() {
    let rules = r#"fn setup() { #{ options: #{ dice: 1, twice: false, name: "sixes", faces: [6] } } } fn start() { #{} }
        fn step() { tally(option("name"), roll(option("dice")).count(option("faces")) * if option("twice") { 2 } else { 1 }); finish(); }"#;
    let game = script(rules)
        .with_options([
            ("dice", "3"),
            ("twice", "true"),
            ("name", "high"),
            ("faces", "5,6"),
        ])
        .unwrap();
    exactly(Question::new(&game).of("high").odds().unwrap().mean(), "2");
    assert!(
        Question::new(&game)
            .of("hihg")
            .odds()
            .unwrap_err()
            .to_string()
            .contains("did you mean `high`")
    );
    assert!(game.with_options([("twice", "7")]).is_err());
}

#[test]
fn any_common_encoding_loads() {
    let text = format!("// Dés à la française\n{}", data("drop-dead.rhai"));
    let utf16 = |to_bytes: fn(u16) -> [u8; 2], mark: &str| {
        format!("{mark}{text}")
            .encode_utf16()
            .flat_map(to_bytes)
            .collect::<Vec<u8>>()
    };
    let files = [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.chars().map(|c| c as u8).collect(),
        utf16(u16::to_le_bytes, "\u{feff}"),
        utf16(u16::to_be_bytes, "\u{feff}"),
    ];
    let unmarked = Game::from_rule_file("dés.rhai", utf16(u16::to_le_bytes, ""));
    assert!(unmarked.unwrap_err().message().contains("byte-order mark"));
    for file in files {
        exactly(
            Game::from_rule_file("dés.rhai", file)
                .unwrap()
                .odds()
                .unwrap()
                .mean(),
            "837242/52117",
        );
    }
}

#[test]
fn slow_a_file_cannot_hoard_memory_in_closures() {
    let rules = "fn start() { #{} } fn step() { let all = []; loop { let big = []; all.push(|| big); big.pad(99999, 0); } }";
    let error = script(rules).odds().unwrap_err().to_string();
    assert!(error.contains("too much memory"), "{error}");
}

/// The answers are from a separate calculation in Python, with fractions over ordered rolls.
#[test]
fn slow_games_written_from_the_manual() {
    let game = |name: &str| script(&data(&format!("games/{name}.rhai")));
    let battle = game("risk-battle")
        .with_options([("attackers", "3"), ("defenders", "2")])
        .unwrap();
    exactly(battle.odds().unwrap().win(), "6610505/10077696");
    exactly(game("yacht").odds().unwrap().win(), "347897/7558272");
    exactly(
        game("beachcomber").odds().unwrap().mean(),
        "36321397800832747160475244555168/7609583501588058567047119140625",
    );
}

#[test]
fn constants_of_different_types_are_not_compared_either() {
    for comparison in [r#"1 == "1""#, "[3, 4] >= 7", "true != 1"] {
        let rules = format!(
            "fn start() {{ #{{}} }} fn step() {{ if {comparison} {{ score(1); }} finish(); }}"
        );
        assert!(
            script(&rules)
                .odds()
                .unwrap_err()
                .to_string()
                .contains("cannot compare"),
            "{comparison}"
        );
    }
}
