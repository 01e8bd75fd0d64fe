//! `mudlark games`

use mudlark::app::catalogue::all_games;
use mudlark::app::report;

use crate::failure::Result;
use crate::screen::Screen;
use crate::{args, load, wording};

pub fn run(arguments: &args::Games, screen: &mut Screen) -> Result {
    let Some(path) = &arguments.game else {
        return list(arguments.json, screen);
    };
    let game = load::game(path)?.with_options(load::changes(&arguments.set)?)?;
    if arguments.json {
        screen.json(&report::games::json(&game))
    } else {
        screen.show(&report::games::explain(&game, wording::with_flags))
    }
}

fn list(as_json: bool, screen: &mut Screen) -> Result {
    let games = all_games()?;
    if as_json {
        return screen.json(&games.iter().map(report::games::json).collect::<Vec<_>>());
    }
    screen.show(&report::games::list(&games, wording::with_flags))
}
