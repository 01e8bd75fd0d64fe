//! The stopping rules of series and matches, which simulation follows game by game and the solver does not.

use mudlark::{Game, Match, Question, Until};

use crate::game;

#[test]
fn simulated_contests_agree_with_solved_ones() {
    let (mud, craps) = (Question::new(&game("mud-strict", &[("dice", "1")])), Question::new(&game("craps", &[])));
    for question in [
        mud.clone().as_match(Match::rounds(3, 2)),
        mud.clone().as_match(Match::first_to(3, 7)),
        mud.as_match(Match::first_to_with_equal_turns(3, 7)),
        craps.until(Until::Wins(2)).until(Until::Down(19)).until(Until::Games(3)),
    ] {
        let (odds, sample) = (question.odds().unwrap(), question.simulate(40_000, 614).unwrap());
        let estimates = sample.seats().iter().chain(sample.tie()).chain(sample.stops());
        for (exact, estimate) in odds.seats().iter().chain(odds.tie()).chain(odds.stops()).zip(estimates) {
            assert!((exact.value() - estimate.value()).abs() < 0.01, "{question:?}: {exact:?}, {estimate:?}");
        }
    }
}

#[test]
fn contests_that_make_no_sense_are_refused() {
    let ask = |name| Question::new(&game(name, &[]));
    for (question, cause) in [
        (ask("mud").as_match(Match::rounds(0, 1)), "no players"),
        (ask("mud").as_match(Match::rounds(2, 0)), "rounds must be"),
        (ask("chutes-and-ladders").as_match(Match::first_to(2, 9)), "low is best"),
        (ask("mud").until(Until::Games(0)), "from 1"),
        (ask("mud").until(Until::Games(2)).until(Until::Games(2)), "twice"),
        (ask("pig").until(Until::Games(2)), "two players"),
    ] {
        assert!(question.odds().unwrap_err().to_string().contains(cause), "{question:?}");
    }
}

#[test]
fn house_rules_that_make_no_game_are_refused() {
    for (name, option, value) in [
        ("mud", "stuck", ""),
        ("mud", "stuck", "7"),
        ("craps", "winners", "7,13"),
        ("craps", "winners", "7,10"),
        ("craps", "winners", "11"),
        ("pig", "target", "0"),
    ] {
        assert!(Game::named(name).unwrap().with_options([(option, value)]).is_err(), "{name} {option}={value}");
    }
}
