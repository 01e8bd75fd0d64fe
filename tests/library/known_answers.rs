//! Answers that were published, or computed by separate programs.

use mudlark::{ErrorKind, Match, Question, Until};

use crate::{close, exactly, game};

fn ask(name: &str) -> Question {
    Question::new(&game(name, &[]))
}

#[test]
fn mud_has_mean_7n_and_variance_80n() {
    for dice in [1, 2, 5, 20, 50] {
        let odds = Question::new(&game("mud", &[("dice", &dice.to_string())]))
            .at_most(0)
            .odds()
            .unwrap();
        exactly(odds.mean(), &(7 * dice).to_string());
        exactly(odds.variance(), &(80 * dice).to_string());
        exactly(odds.chance(), &format!("1/{}", 3u128.pow(dice)));
        assert!((odds.distribution()[0].1 * 3f64.powi(dice as i32) - 1.0).abs() < 1e-12);
        assert!(odds.win().is_none());
    }
    close(
        ask("mud").at_least(72).odds().unwrap().chance(),
        0.052859748327,
        1e-12,
    );
    for name in ["mud", "mud-strict"] {
        exactly(ask(name).of("rolls").odds().unwrap().mean(), "319551/52117");
    }
}

/// The means for 1 to 6 dice are from perplexus.info, puzzle 14435.
#[test]
fn mud_strict() {
    let with = |dice: i32| {
        game("drop-dead", &[("DICE", &dice.to_string())])
            .odds()
            .unwrap()
    };
    for (dice, mean) in (1..).zip([
        "7",
        "56/5",
        "1302/95",
        "3752/247",
        "837242/52117",
        "4319412/260585",
    ]) {
        exactly(with(dice).mean(), mean);
    }
    exactly(with(5).variance(), "3465869831586/13580908445");
    exactly(
        ask("mud-strict").at_most(0).odds().unwrap().chance(),
        "978853/4782969",
    );
    close(with(20).mean(), 17.2639887306, 1e-10);
    close(with(50).mean(), 17.2641241545, 1e-10);
}

#[test]
fn matches() {
    let race = ask("mud-strict")
        .as_match(Match::first_to(2, 500))
        .odds()
        .unwrap();
    close(race.seats().first(), 0.525456411610, 1e-12);
    exactly(race.tie(), "0");
    close(
        ask("mud-strict")
            .as_match(Match::rounds(2, 3))
            .odds()
            .unwrap()
            .tie(),
        0.010892195797,
        1e-12,
    );
}

#[test]
fn craps() {
    let odds = ask("craps").at_least(-9).at_most(9).odds().unwrap();
    exactly(odds.win(), "307/660");
    exactly(odds.mean(), "-1297/1980");
    exactly(odds.variance(), "342768491/3920400");
    exactly(odds.chance(), "23/36");
    assert_eq!(
        odds.distribution()
            .iter()
            .map(|cell| cell.0)
            .collect::<Vec<_>>(),
        [-10, -9, 9, 10]
    );
    assert_eq!(odds.tail(), 0.0);
    exactly(ask("craps").of("rolls").odds().unwrap().mean(), "502/165");
    exactly(ask("casino-craps").odds().unwrap().win(), "244/495");
    exactly(
        ask("casino-craps").of("rolls").odds().unwrap().mean(),
        "557/165",
    );
}

#[test]
fn craps_series() {
    let odds = ask("craps")
        .until(Until::Losses(20))
        .at_least(1)
        .odds()
        .unwrap();
    exactly(odds.mean(), "-25940/1059");
    close(odds.variance(), 2856.7410415, 1e-7);
    close(odds.chance(), 0.2974792340, 1e-10);
    close(
        ask("craps")
            .until(Until::Down(100))
            .until(Until::Up(100))
            .odds()
            .unwrap()
            .stops()
            .first(),
        0.824956905899,
        1e-12,
    );
    // By Wald: 10 down, at a mean loss of 7/495 a game, and 557/165 rolls a game.
    close(
        ask("casino-craps")
            .until(Until::Down(10))
            .odds()
            .unwrap()
            .mean(),
        -10.0,
        1e-9,
    );
    let hundred = ask("mud").until(Until::Games(100)).odds().unwrap();
    exactly(hundred.mean(), "3500");
    exactly(hundred.variance(), "40000");
}

/// The game has a few edges, and hundreds of scores below the stop. The figure is from convolving ten games in Python.
#[test]
fn a_long_series_of_a_small_game_is_exact() {
    let odds = Question::new(&game("mud", &[("dice", "1")]))
        .until(Until::Up(300))
        .until(Until::Games(10))
        .odds()
        .unwrap();
    assert!(odds.stops()[0].exact().is_some());
    close(odds.stops().first(), 1.34267749874713e-07, 1e-20);
}

#[test]
fn a_series_without_a_finite_mean_length_is_refused() {
    let fair = Question::new(&game("casino-craps", &[("win", "251"), ("lose", "244")]));
    for question in [
        ask("craps").until(Until::Up(10)),
        ask("mud").until(Until::Wins(1)),
        ask("mud").until(Until::Down(1)),
        fair.until(Until::Down(5)),
    ] {
        assert!(
            question
                .odds()
                .unwrap_err()
                .to_string()
                .contains("not finite")
        );
        assert!(
            question
                .simulate(10, 1)
                .unwrap_err()
                .to_string()
                .contains("not finite")
        );
    }
}

/// With one die, n or more rolls has the chance (2/3)ⁿ⁻¹.
#[test]
fn far_tails_keep_their_digits() {
    let rolls = Question::new(&game("mud", &[("dice", "1")])).of("rolls");
    let odds = rolls.clone().tail(1e-25).odds().unwrap();
    let last = odds.distribution().last().unwrap().0 as i32;
    assert!(odds.tail() <= 1e-25 && (odds.tail() / (2f64 / 3.0).powi(last) - 1.0).abs() < 1e-9);
    for &(value, chance) in odds.distribution() {
        assert!((chance / ((2f64 / 3.0).powi(value as i32 - 1) / 3.0) - 1.0).abs() < 1e-9);
    }
    // As a series of one game there is no fraction, so this is the float's own accuracy.
    for at_least in [87, 400] {
        let odds = rolls
            .clone()
            .until(Until::Games(1))
            .at_least(at_least)
            .odds()
            .unwrap();
        assert!(
            (odds.chance().unwrap().value() / (2f64 / 3.0).powi(at_least as i32 - 1) - 1.0).abs()
                < 1e-9
        );
    }
}

#[test]
fn a_question_too_large_is_refused() {
    assert_eq!(
        game("mud", &[("dice", "100"), ("sides", "1000")])
            .odds()
            .unwrap_err()
            .kind(),
        ErrorKind::TooLarge
    );
}

/// The hand's tail is in arXiv 0906.1545, Shut the Box at durangobill.com, and the board in Althoen, King and Schilling.
#[test]
fn bundled_games() {
    let dont_pass = ask("dont-pass").odds().unwrap();
    exactly(dont_pass.win(), "949/1980");
    exactly(dont_pass.mean(), "-3/220");
    let hand = ask("shooters-hand")
        .of("rolls")
        .at_least(154)
        .odds()
        .unwrap();
    exactly(hand.mean(), "1671/196");
    assert_eq!(
        (1.0 / hand.chance().unwrap().value()).round(),
        5_590_264_072.0
    );
    exactly(ask("chuck-a-luck").odds().unwrap().mean(), "-17/216");
    exactly(
        ask("ship-captain-crew").odds().unwrap().win(),
        "42314697971/78364164096",
    );
    exactly(
        ask("chutes-and-ladders").odds().unwrap().mean(),
        "225837582538403273407117496273279920181931269186581786048583/5757472998140039232950575874628786131130999406013041613400",
    );
}

#[test]
fn slow_farkle() {
    close(
        Some(&game("farkle", &[]).best().unwrap().value()),
        446.571440,
        1e-6,
    );
}

/// Neller and Presser give 0.5306.
#[test]
fn slow_pig() {
    close(ask("pig").odds().unwrap().win(), 0.5305927253, 1e-10);
}

/// From nifty.stanford.edu/2010/neller-pig.
#[test]
fn a_turn_of_pig_that_holds_at_20() {
    let turn = "fn start() { #{ turn: 0 } }
        fn step() {
            let face = die();
            this.turn += face;
            if face == 1 { finish(); } else if this.turn >= 20 { score(this.turn); finish(); }
        }";
    let odds = Question::new(&crate::script(turn))
        .at_most(0)
        .odds()
        .unwrap();
    close(odds.chance(), 0.624541, 1e-6);
    close(odds.mean(), 8.141795, 1e-6);
}

#[test]
fn slow_shut_the_box() {
    exactly(
        ask("shut-the-box").odds().unwrap().win(),
        "466473281/6530347008",
    );
    exactly(
        game("shut-the-box", &[("one_die", "true")])
            .odds()
            .unwrap()
            .win(),
        "956177159/9795520512",
    );
}
