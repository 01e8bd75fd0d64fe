//! States that differ only in what the rules cannot observe are one state, and no others are.

use mudlark::{Dice, Game};

use super::Grammar;
use crate::{close, exactly, script};

fn keeping_rolls(step: &str) -> Game {
    script(&format!(
        "fn start() {{ #{{ rolls: [] }} }} fn step() {{ {step} }}"
    ))
}

/// Collecting all twelve faces takes 12 (1 + 1/2 + ... + 1/12) rolls. There are 12! orders to see them in.
#[test]
fn the_order_of_a_set_is_forgotten() {
    let game = keeping_rolls(
        "let face = die(12); score(1);
         if !(face in this.rolls) { this.rolls.push(face); say(`${this.rolls}`); }
         if this.rolls.len() == 12 { finish(); }",
    );
    exactly(game.odds().unwrap().mean(), "86021/2310");
}

/// A run of n rolls has no face three times in as many ways as n! times the coefficient of xⁿ in (1 + x + x²/2)⁶.
#[test]
fn a_closure_that_captures_sees_no_order() {
    let mut series = vec![1.0];
    for _ in 0..6 {
        let mut product = vec![0.0; series.len() + 2];
        for (power, coefficient) in series.into_iter().enumerate() {
            for (more, factor) in [1.0, 1.0, 0.5].into_iter().enumerate() {
                product[power + more] += coefficient * factor;
            }
        }
        series = product;
    }
    let orders = |rolls: u32| {
        (1..=rolls)
            .map(|roll| f64::from(roll) / 6.0)
            .product::<f64>()
    };
    let mean = (0..)
        .zip(series)
        .map(|(rolls, ways)| ways * orders(rolls))
        .sum();
    let game = keeping_rolls(
        "let face = die(); score(1); this.rolls.push(face);
         if this.rolls.filter(|each| each == face).len() == 3 { finish(); }",
    );
    close(game.odds().unwrap().mean(), mean, 1e-12);
}

/// A six takes six rolls on average, of 3.5 each.
#[test]
fn a_list_without_end_is_cut() {
    for (figure, mean) in [("len", 6.0), ("sum", 21.0)] {
        let game = keeping_rolls(&format!(
            "let face = die(); this.rolls.push(face);
             if face == 6 {{ score(this.rolls.{figure}()); finish(); }}"
        ));
        close(game.odds().unwrap().mean(), mean, 1e-9);
    }
}

#[rustfmt::skip]
const GRAMMAR: Grammar = Grammar(&[
    ("key", 2, &["this.a", "this.b"]),
    ("int", 6, &[
        "x", "$key.sum()", "$key.len()", "$key.count(x)", "$key.count(2)", "$key.highest(2).sum()", "$key.lowest(1).sum()",
        "($key + [1])[0]", "($key + [1]).sum()", "$key.filter(|f| f != x).sum()", "$key.map(|f| f * x).highest(1).sum()",
        "$key.filter(|f, i| i > 0).sum()", "$key.reduce(|s, f| 2 * s + f, 0)", "this.first()", "this.size()", "$key.total()",
        "(this[\"a\"] + [0])[0]", "(if x in $key { 3 } else { 0 })", "(if this.a == this.b { 3 } else { 0 })",
        "(if `${$key}`.contains(\"1, 2\") { 3 } else { 0 })", "(if (\"\" + $key).contains(\"1, 2\") { 3 } else { 0 })",
    ]),
    ("do", 3, &[
        "score($int);", "$key.push($int % 3);", "$key += [x];", "$key.sort();", "$key.reverse();", "$key.pop();", "$key.dedup();",
        "if x == 1 { $key.clear(); }", "if x == 2 { $do }", "this.b = this.a;", "$key = $key.highest(2);", "say(`${$key}`);",
        "for f in $key { x = (2 * x + f) % 5; }", "try { $key[0] = 1; } catch { score(1); }", "this = #{ a: this.b, b: this.a, rounds: this.rounds };",
    ]),
]);

const PROGRAM: &str = "
    fn start() { #{ a: [], b: [], rounds: 4 } }
    fn first() { (this.a + [0])[0] }
    fn size() { this.b.len() }
    fn total() { this.sum() }
    fn step() {
        MANNER
        let x = die(3);
        this.a.push(x); this.b.push(die(2));
        $do $do
        this.rounds -= 1;
        if this.rounds == 0 { score($int); finish(); }
    }";

/// A file with a choice forgets nothing, and one with a roll too large to list is merged at once.
#[test]
fn random_games_have_the_same_odds_whatever_is_forgotten() {
    for seed in 0..std::env::var("CASES").map_or(150, |cases| cases.parse().unwrap()) {
        let program = GRAMMAR.expand(PROGRAM, 3, &mut Dice::new(seed));
        let [whole, forgetful] = ["choose([1]);", "roll(200);"].map(|manner| {
            let odds = script(&program.replace("MANNER", manner))
                .odds()
                .expect(&program);
            [odds.mean(), odds.variance()].map(|figure| figure.unwrap().exact().unwrap().to_owned())
        });
        assert_eq!(whole, forgetful, "seed {seed}: {program}");
    }
}
