//! Best play, and the bounds on answers that are too large for fractions.

use mudlark::{About, Dice, Die, ErrorKind, Game, Goal, Next, Play, Question, Rules, Stop, Table};
use proptest::prelude::*;

use crate::{bounded, close, data, exactly, game, script, seeded};

/// A fair walk from `start` until 0 or `top`. With `dawdling`, the player may also stand still, for nothing.
struct Walk {
    start: i64,
    top: i64,
    dawdling: bool,
}

impl Rules for Walk {
    type State = i64;

    fn about(&self) -> About {
        About::new("Walk").goal(Goal::Win)
    }

    fn start(&self) -> i64 {
        self.start
    }

    fn step(&self, at: &mut i64, table: &mut Table) -> Result<(), Stop> {
        if self.dawdling && table.choose("", &["wait", "walk"])? == "wait" {
            return Ok(());
        }
        let step = table.die(&Die::with_faces(&[-1, 1]).unwrap())?;
        table.score(step);
        *at += step;
        if *at == 0 {
            table.lose();
        } else if *at == self.top {
            table.win();
        }
        Ok(())
    }
}

/// The walk takes five billion steps on average, so sweeps would seem to settle long before they had.
#[test]
fn slow_mixing_gets_a_true_bound() {
    let odds = Game::new(Walk {
        start: 50_001,
        top: 160_000,
        dawdling: false,
    })
    .odds()
    .unwrap();
    bounded(odds.win(), 50_001.0 / 160_000.0);
    bounded(odds.variance(), 50_001.0 * 109_999.0);
    assert!(
        odds.mean().unwrap().value().abs() <= odds.mean().unwrap().error()
            && odds.mean().unwrap().error() < 1e-9
    );
    assert_eq!((odds.distribution().len(), odds.tail()), (2, 0.0));
}

#[test]
fn slow_mixing_with_a_choice_that_stalls() {
    bounded(
        Some(
            &Game::new(Walk {
                start: 30_001,
                top: 80_000,
                dawdling: true,
            })
            .best()
            .unwrap()
            .value(),
        ),
        30_001.0 / 80_000.0,
    );
}

#[test]
fn a_choice_that_stalls_spoils_nothing() {
    let small = Game::new(Walk {
        start: 3,
        top: 10,
        dawdling: true,
    });
    exactly(small.odds().unwrap().win(), "3/10");
    exactly(
        Question::new(&small).of("rolls").odds().unwrap().mean(),
        "21",
    );
}

#[test]
fn a_player_must_end_a_game_that_costs() {
    let rules = r#"fn start() { #{} } fn step() { if choose(["wait", "pay"]) == "pay" { score(-die()); finish(); } }"#;
    exactly(script(rules).odds().unwrap().mean(), "-7/2");
    let free_rerolls = r#"fn setup() { #{ goal: "low" } } fn start() { #{} }
        fn step() { let face = die(); if choose(["again", "keep"]) == "keep" { score(face); finish(); } }"#;
    exactly(Some(&script(free_rerolls).best().unwrap().value()), "1");
    let endless = r#"fn start() { #{} } fn step() { if choose([1, 2]) == 1 { finish(); } else { score(die() - 3); } }"#;
    assert_eq!(
        script(endless).best().unwrap_err().kind(),
        ErrorKind::Endless
    );
}

#[test]
fn two_players_with_draws() {
    // In turn: a 6 wins, and a 1 draws. The first wins 1/6 ÷ (1 − 4/9).
    let rules = "fn setup() { #{ players: 2 } } fn start() { #{} }
        fn step() { switch die() { 6 => win(), 1 => finish(), _ => pass() } }";
    let odds = script(rules).odds().unwrap();
    exactly(odds.win(), "3/10");
    exactly(odds.draw(), "1/2");
    exactly(Some(&script(rules).best().unwrap().value()), "11/20");
    // After a pass, the choice and the loss are the other player's: they take the die that loses least.
    let theirs = "fn setup() { #{ players: 2 } } fn start() { #{} }
        fn step() { pass(); if die(choose([2, 4, 3])) == 1 { lose(); } else { win(); } }";
    exactly(script(theirs).odds().unwrap().win(), "1/4");
}

#[test]
fn the_rule_files_agree_with_the_built_in_games() {
    let (file, built_in) = (
        script(&data("drop-dead.rhai")).odds().unwrap(),
        game("mud-strict", &[]).odds().unwrap(),
    );
    assert_eq!(
        (file.mean(), file.variance()),
        (built_in.mean(), built_in.variance())
    );
    for (a, b) in file.distribution().iter().zip(built_in.distribution()) {
        assert!(a.0 == b.0 && (a.1 - b.1).abs() < 1e-15);
    }
    let value = |rules: &str| {
        script(rules)
            .with_options([("target", "14")])
            .unwrap()
            .best()
            .unwrap()
            .value()
    };
    let expected = game("pig", &[("target", "14")]).best().unwrap().value();
    assert_eq!(value(&data("../../src/games/pig.rhai")), expected);
    // Holding with nothing is allowed here, and changes nothing.
    assert_eq!(
        value(&data("../../src/games/pig.rhai").replace("this.turn > 0 && ", "")),
        expected
    );
}

/// Plain value iteration, which settles at once for Pig.
fn pig_by_sweeps(target: usize) -> Vec<Vec<Vec<f64>>> {
    let mut wins = vec![vec![vec![1.0; target + 6]; target]; target];
    for _ in 0..150 {
        for (mine, theirs) in
            (0..target).flat_map(|mine| (0..target).map(move |theirs| (mine, theirs)))
        {
            for turn in (0..target - mine).rev() {
                let roll = (1.0 - wins[theirs][mine][0]
                    + wins[mine][theirs][turn + 2..=turn + 6].iter().sum::<f64>())
                    / 6.0;
                wins[mine][theirs][turn] = if turn > 0 {
                    f64::max(roll, 1.0 - wins[theirs][mine + turn][0])
                } else {
                    roll
                };
            }
        }
    }
    wins
}

#[test]
fn slow_pig_in_floats_is_within_its_bound() {
    let figure = game("pig", &[("target", "50")]).best().unwrap().value();
    assert!((figure.value() - pig_by_sweeps(50)[0][0][0]).abs() <= figure.error() + 1e-15);
    assert!(figure.exact().is_none() && figure.error() < 1e-10);
}

#[test]
fn a_strategy_advises_a_play() {
    let pig = game("pig", &[("target", "30")]);
    let (strategy, wins, mut play) = (pig.best().unwrap(), pig_by_sweeps(30), Play::new(&pig));
    for turn in [6, 12, 18, 24] {
        while !matches!(play.advance().unwrap(), Next::Roll(_)) {}
        assert_eq!(strategy.choose(&play), None);
        play.give(&[6.into()]).unwrap();
        while !matches!(play.advance().unwrap(), Next::Choose(_)) {}
        let (values, best) = (
            strategy.values(&play).unwrap(),
            strategy.choose(&play).unwrap(),
        );
        assert!(
            (values[best] - wins[0][0][turn]).abs() < 1e-12
                && (values[1] - (1.0 - wins[0][turn][0])).abs() < 1e-12
        );
        play.choose(0).unwrap();
    }
    assert!(play.clone().advance().is_ok() && play.roll(&mut Dice::new(1)).is_err());
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Each of 12 states offers two moves. A move scores, then goes to one of two states or ends the game.
    #[test]
    fn random_games_agree_with_value_iteration(moves in prop::collection::vec((-4..5i64, 0..12usize, 0..12usize), 24), low: bool) {
        let mut values = [0.0; 12];
        for _ in 0..200 {
            values = std::array::from_fn(|at| {
                let worth = |&(points, a, b): &(i64, usize, usize)| points as f64 + (values[a] + values[b]) / 3.0;
                moves[2 * at..2 * at + 2].iter().map(worth).reduce(if low { f64::min } else { f64::max }).unwrap()
            });
        }
        let table: Vec<[i64; 3]> = moves.iter().map(|&(points, a, b)| [points, a as i64, b as i64]).collect();
        let game = script(&format!(
            "const MOVES = {table:?}; fn setup() {{ #{{ goal: {:?} }} }} fn start() {{ #{{ at: 0 }} }}
             fn step() {{ let m = MOVES[2 * this.at + choose(0..2)]; score(m[0]); let face = die(3); if face == 3 {{ finish(); }} else {{ this.at = m[face]; }} }}",
            if low { "low" } else { "high" }
        ));
        close(Some(&game.best().unwrap().value()), values[0], 1e-12);
        close(game.odds().unwrap().mean(), values[0], 1e-12);
    }
}

#[test]
fn pig_in_fractions_agrees_with_sweeps() {
    let figure = game("pig", &[("target", "24")]).best().unwrap().value();
    assert!(
        figure.exact().is_some() && (figure.value() - pig_by_sweeps(24)[0][0][0]).abs() < 1e-13
    );
}

/// A standoff needs both players: where one can end it on good terms, that one does.
#[test]
fn two_players_who_may_wait() {
    let with_chance = |wins_on: &str| {
        script(&format!(
            r#"fn setup() {{ #{{ players: 2 }} }} fn start() {{ #{{}} }}
               fn step() {{ if choose(["wait", "roll"]) == "wait" {{ pass(); }} else if die() {wins_on} {{ win(); }} else {{ lose(); }} }}"#
        ))
    };
    exactly(with_chance("> 2").odds().unwrap().win(), "2/3");
    assert_eq!(
        with_chance("> 4").best().unwrap_err().kind(),
        ErrorKind::Endless
    );
}
