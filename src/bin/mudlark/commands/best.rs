//! `mudlark best`

use std::sync::Arc;

use mudlark::front_end::{Position, report};

use crate::failure::Result;
use crate::progress::with_bar;
use crate::screen::Screen;
use crate::{args, load, plot, tips};

pub fn run(arguments: &args::Best, screen: &mut Screen) -> Result {
    arguments
        .plot
        .as_deref()
        .map(plot::check_path)
        .transpose()?;
    let game = load::rules(&arguments.rules)?;
    let position = arguments
        .state
        .as_deref()
        .map(|text| Position::parse("--state", text, &game))
        .transpose()?;
    let whole = Arc::new(with_bar(|watch| game.best_watched_by(watch))?);
    let found = position
        .map(|position| with_bar(|watch| position.find_in(&whole, watch)))
        .transpose()?;
    if let Some(path) = &arguments.plot {
        plot::save(path, &report::best::svg(&whole)?)?;
    }
    let (strategy, state) =
        found.map_or((whole, None), |(strategy, state)| (strategy, Some(state)));
    if arguments.csv {
        report::best::csv(&strategy, state).try_for_each(|records| screen.text(records?))
    } else if arguments.json {
        screen.json(&report::best::json(&strategy, state)?)
    } else {
        screen.show(&report::best::text(&strategy, state, tips::with_flags)?)
    }
}
