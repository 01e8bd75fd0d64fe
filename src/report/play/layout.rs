//! Which layout a game gets, and what each shows for each update.

use super::assignments::{craps, craps_roll, log, table};
use super::closing::closing;
use super::story::{announce_turn, hint, scoreboard, story};
use super::views::add_views;
use crate::assignments::{Assignment, Prescribed};
use crate::report::document::{Block, Document};
use crate::rules::{Event, Game};
use crate::session::{Seating, Session, Update};
use crate::support::error::{Error, Result};
use crate::support::tip::Tip;
use crate::support::words::joined;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Table,
    Log,
    Plain,
    Pips,
}

#[derive(Clone, Copy)]
pub struct Layout {
    style: Style,
}

impl Layout {
    /// The style that is `wanted`, or else the game's own. Players who are `at_the_screen` together get pips.
    pub fn new(
        wanted: Option<Style>,
        game: &Game,
        seating: &Seating,
        at_the_screen: bool,
    ) -> Result<Self> {
        let style = match (wanted, Assignment::layout_of(game)) {
            (Some(Style::Table | Style::Log), _) if !game.facts.dice_stick => {
                let message = format!(
                    "the table and log layouts are for Stuck in the Mud, not {}",
                    game.name()
                );
                return Err(Error::input(message).with_tip(Tip::LayoutsForAnyGame));
            }
            (Some(style), _) => style,
            (None, _) if at_the_screen && !seating.names.is_empty() => Style::Pips,
            (None, Some(Prescribed::Table)) => Style::Table,
            (None, Some(Prescribed::Log)) => Style::Log,
            (None, _) => Style::Plain,
        };
        Ok(Self { style })
    }

    /// What an update shows. One that asks for something shows nothing here, as asking is the front end's job.
    pub fn show(self, update: &Update, session: &Session) -> Document {
        let mut document = Document::default();
        match update {
            Update::Event(event) => self.event(event, session, &mut document),
            Update::Landed => self.dice(session, &mut document),
            Update::Hint(given) => _ = document.add(Block::Hint(hint(given, session))),
            // An assignment's layout has no room for a view.
            Update::View(_) if session.setup.game.adoption.is_some() => {}
            Update::View(views) => {
                let (up, names) = (session.play().seat(), &session.setup.seating.names);
                add_views(views, up, names, self.style == Style::Pips, &mut document);
            }
            Update::Roll(_) | Update::Choose(_) | Update::Over => {}
        }
        document
    }

    pub fn close(self, session: &Session) -> Document {
        closing(session)
    }

    fn dice(self, session: &Session, document: &mut Document) {
        if self.style == Style::Pips {
            let view = session.view();
            document.add(Block::Dice {
                dice: view.columns.dice.clone(),
                have_pips: view.has_pips,
            });
        }
        if session.setup.game.facts.is_for_money {
            craps_roll(session, document);
        }
    }

    fn event(self, event: &Event, session: &Session, document: &mut Document) {
        if matches!(event, Event::Began | Event::Passed) {
            announce_turn(session, document);
        }
        match (self.style, event) {
            (Style::Table, _) => table(event, session, document),
            (Style::Log, _) => log(event, session, document),
            _ if session.setup.game.facts.is_for_money => craps(event, session, document),
            (Style::Plain, Event::Rolled(faces)) => {
                _ = document.prose(format!("Rolled {}", joined(faces, " ")))
            }
            _ => _ = story(event, session).map(|text| document.prose(text)),
        }
        if matches!(event, Event::Ended(_)) && session.setup.seating.contest.is_match() {
            scoreboard(session, document);
        }
    }
}
