//! An assignment's whole output at once, to the letter.

use super::assignments::{CRAPS_PROMPT, is_craps_dialogue};
use super::layout::Layout;
use crate::dice::{Dice, Generator};
use crate::play::contest::{Contest, Until};
use crate::report::document::Document;
use crate::report::terminal::Terminal;
use crate::rules::Game;
use crate::session::{RollSource, Seating, Session, Setup, Update};
use crate::support::error::{Error, Result};
use crate::support::watch::Watch;

/// The craps assignment's own run.
const LOSSES: u64 = 20;

/// The keys of craps: so many `r`s, and then perhaps a `q`.
#[derive(Clone, Copy, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KeysPressed {
    pub rolls: u32,
    pub has_quit: bool,
}

/// Without keys, craps is played to the assignment's 20 losses.
pub fn expected_output(
    game: &Game,
    generator: Generator,
    seed: u64,
    keys: Option<KeysPressed>,
) -> Result<String> {
    let is_craps = game.facts.is_for_money;
    let contest = if is_craps && keys.is_none() {
        Contest::Series(vec![Until::Losses(LOSSES)])
    } else {
        Contest::Single
    };
    let seating = Seating::new(game, contest, None)?;
    let layout = Layout::new(None, game, &seating, false)?;
    let mut document = Document::default();
    if is_craps_dialogue(game, &seating) {
        document.line(format!("Seed: {seed}"));
    }
    let mut setup = Setup::new(
        game.clone(),
        seating,
        RollSource::Drawn,
        false,
        &Watch::new(),
    )?;
    setup.is_open_ended = is_craps && keys.is_some();
    let mut session = Session::new(setup, Dice::with_generator(generator, seed)?);
    let mut rolls_left = if is_craps {
        keys.map(|keys| keys.rolls)
    } else {
        None
    };
    loop {
        match session.advance()? {
            Update::Roll(_) if rolls_left != Some(0) => {
                if is_craps {
                    document.line(format!("{CRAPS_PROMPT}r"));
                }
                rolls_left = rolls_left.map(|left| left - 1);
                session.roll()?;
            }
            Update::Roll(_) if keys.is_some_and(|keys| !keys.has_quit) => {
                return Ok(format!("{}{CRAPS_PROMPT}", plain(&document)));
            }
            Update::Roll(_) | Update::Over => break,
            Update::Choose(_) => {
                return Err(Error::input(format!(
                    "{} has choices, so its output is not settled by a seed",
                    game.name()
                )));
            }
            update => document
                .blocks
                .extend(layout.show(&update, &session).blocks),
        }
    }
    if is_craps {
        document.line(format!("{CRAPS_PROMPT}q"));
    }
    document.blocks.extend(layout.close(&session).blocks);
    Ok(plain(&document))
}

fn plain(document: &Document) -> String {
    Terminal {
        columns: 80,
        unicode: false,
        colour: false,
        is_screen: false,
    }
    .render(document)
}
