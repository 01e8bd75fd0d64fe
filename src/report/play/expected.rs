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

/// How craps is played.
#[derive(Clone, Copy)]
pub enum CrapsRun {
    Until(Until),
    ByHand(KeysPressed),
}

/// The keys of craps: so many `r`s, and then perhaps a `q`.
#[derive(Clone, Copy, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KeysPressed {
    pub rolls: u32,
    pub has_quit: bool,
}

/// Any other game is played once.
pub fn expected_output(
    game: &Game,
    generator: Generator,
    seed: u64,
    run: Option<CrapsRun>,
) -> Result<String> {
    let is_craps = game.facts.is_for_money;
    let (contest, keys) = match run {
        Some(CrapsRun::Until(stop)) if is_craps => (Contest::Series(vec![stop]), None),
        Some(CrapsRun::ByHand(keys)) if is_craps => (Contest::Single, Some(keys)),
        _ => (Contest::Single, None),
    };
    let seating = Seating::new(game, contest, None)?;
    let layout = Layout::new(None, game, &seating, false)?;
    let mut document = Document::default();
    if is_craps_dialogue(game, &seating) {
        document.line(format!("Seed: {seed}"));
    }
    let mut setup = Setup::new(game.clone(), seating, RollSource::Drawn)?;
    setup.is_open_ended = keys.is_some();
    let mut session = Session::new(setup, Dice::with_generator(generator, seed)?);
    let mut rolls_left = keys.map(|keys| keys.rolls);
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
