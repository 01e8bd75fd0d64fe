//! What the targets in `fuzz/` call. Errors are fine; panics and hangs are findings.

use std::sync::LazyLock;

use super::play::typed;
use super::{args, best, load, odds, render, roll, seed, show};
use crate::check::{Audit, Pattern};
use crate::limits::Budget;
use crate::{Dice, Die, Game, Generator, Next, Play, Question, Until, Value};

/// A transcript, read in the seeds' layouts and through patterns.
pub fn transcript(bytes: &[u8]) {
    static AUDITS: LazyLock<Vec<Audit>> = LazyLock::new(|| {
        let audit = |(at, name)| {
            let mut audit = Audit::new(&Game::named(name).ok()?, &[]).ok()?;
            if at == 2 {
                audit.dice_pattern = Pattern::new("", r"\[die \d\] (.*)").ok();
                audit.score_pattern = Pattern::new("", "purse = (.*)").ok();
            }
            audit.seed = (at == 0).then_some(614);
            Some(audit)
        };
        ["mud", "craps", "casino-craps"].into_iter().enumerate().filter_map(audit).collect()
    });
    for audit in AUDITS.iter() {
        let mut transcript = audit.open();
        let _ = bytes.chunks(700).chain([&[][..]]).all(|chunk| transcript.feed(chunk).unwrap_or(false));
        assert!(transcript.finish().is_ok());
    }
}

/// Dice notation, option values, stops, seeds, names, positions, and typed rolls and choices.
pub fn typed(bytes: &[u8]) {
    let text = &*String::from_utf8_lossy(bytes);
    let _ = (roll::notation(text), seed::parse(text, Generator::Java), text.parse::<Until>());
    let _ = best::position(text, &vec![("a".to_owned(), 1.into())]);
    let _ = typed::choice(text, &["roll".into(), vec![1, 2].into()]);
    let _ = show::wrap(&show::tame(text), 12);
    for die in [Die::new(6), Die::with_values(&["hit".into(), Value::Number(2)])].into_iter().flatten() {
        typed::faces(text, &die).iter().for_each(|face| drop(die.rank_of(face)));
    }
    let lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for game in ["mud", "craps"].into_iter().flat_map(Game::named) {
        let _ = odds::sweep(text, &game.options);
        let _ = load::changes(&lines).and_then(|changes| game.with_options(changes)).map_err(|error| render(&error));
        let (players, rounds) = (lines.first().cloned(), lines.get(1).cloned());
        let _ = load::contest(
            &args::Contest { until: Vec::new(), players, rounds, first_to: None, equal_turns: false },
            &game,
        );
    }
}

/// A rule file, loaded, played a little and solved if it is small.
pub fn rule_file(bytes: &[u8]) {
    let attempt = || {
        let game = Game::from_rule_file("fuzz.rhai", bytes)?;
        let (mut play, mut dice) = (Play::new(&game), Dice::new(1));
        for _ in 0..60 {
            match play.advance()? {
                Next::Roll(_) => play.roll(&mut dice)?,
                Next::Choose(options) => play.choose(options.len() - 1)?,
                _ => {}
            }
        }
        let small =
            Budget { steps: 60, steps_with_choices: 60, fractions: 1_000_000, floats: 3_000_000, ..Budget::GLANCE };
        let question = Question::new(&game).at_least(3);
        question.odds_from(&question.model(&small)?, &small).map(drop)
    };
    let _ = attempt().map_err(|error| render(&error));
}
