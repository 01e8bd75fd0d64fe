//! What `odds` and `sim` share: they ask the same questions, and report them alike.

use mudlark::front_end::report::answers::{self, View};
use mudlark::front_end::{Answer, Asked, Variant, typed, variants};
use mudlark::{Question, Watch};

use crate::failure::Result;
use crate::screen::Screen;
use crate::{args, load, plot, tips};

/// One question, or one for each game and each value of a sweep.
pub fn from_flags(
    ask: &args::Ask,
    contest: &args::Contest,
    tail: Option<f64>,
    watch: &Watch,
) -> Result<Vec<Asked>> {
    ask.plot.as_deref().map(plot::check_path).transpose()?;
    let others = ask.others.iter().map(|other| load::game(other));
    let games = [load::game(load::path_in(&ask.rules)?)]
        .into_iter()
        .chain(others)
        .collect::<Result<Vec<_>>>()?;
    let changes = load::changes(&ask.rules.set)?;
    let asked = |Variant { game, swept }| {
        let seating = load::seating(contest, &game)?;
        let mut question = Question::new(&game).of(&ask.of).watched_by(watch);
        if let Some(least) = &ask.at_least {
            question = question.at_least(typed::number("--at-least", least)?);
        }
        if let Some(most) = &ask.at_most {
            question = question.at_most(typed::number("--at-most", most)?);
        }
        if let Some(tail) = tail {
            question = question.tail(tail);
        }
        Ok(Asked::new(
            question,
            seating.contest,
            seating.names,
            swept,
            games.len() > 1,
        ))
    };
    variants(&games, &changes, "--sweep", &ask.sweep)?
        .into_iter()
        .map(asked)
        .collect()
}

pub fn present(all: &[Answer], ask: &args::Ask, screen: &mut Screen) -> Result {
    if ask.csv || ask.table || ask.plot.is_some() {
        answers::check_that_values_are_listed(all)?;
    }
    let view = ask.view.map(|view| match view {
        args::View::Exactly => View::Exactly,
        args::View::AtLeast => View::AtLeast,
        args::View::AtMost => View::AtMost,
    });
    if let Some(path) = &ask.plot {
        plot::save(path, &answers::svg(all, view)?)?;
    }
    if ask.json {
        screen.json(&answers::json(all))
    } else if ask.csv {
        screen.text(answers::csv(all))
    } else if ask.table {
        screen.show(&answers::table(all, view))
    } else {
        screen.show(&answers::text(all, view, tips::with_flags))
    }
}
