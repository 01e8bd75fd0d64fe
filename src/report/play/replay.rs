//! Plays a session by a list of moves, so that keeping the list keeps the game, and shortening it is an undo.

use serde::Deserialize;

use super::layout::{Layout, Style};
use super::story::turn_heading;
use super::view_model::{Look, SceneDie, ViewModel, Wants};
use crate::dice::Dice;
use crate::report::document::{Block, Document};
use crate::rules::Event;
use crate::session::{Menu, Session, Setup, Update};
use crate::support::error::Result;
use crate::support::watch::Watch;
use crate::support::words::joined;

const LINES_OF_HISTORY: usize = 300;

#[derive(Clone, Deserialize, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Roll,
    /// The faces of real dice, as they were typed.
    Enter(String),
    Choose(usize),
    ComputerChooses,
}

pub struct Replay {
    session: Session,
    layout: Layout,
    /// What has been played, unless a move has failed.
    played: Option<(u64, Vec<Move>)>,
    dice: Vec<SceneDie>,
    is_new_turn: bool,
    menu: Option<Menu>,
    news: Vec<Block>,
    history: Vec<Block>,
}

impl Replay {
    pub fn new(setup: Setup) -> Result<Self> {
        let layout = Layout::new(Some(Style::Pips), &setup.game, &setup.seating, true)?;
        Ok(Self {
            session: Session::new(setup, Dice::new(0)),
            layout,
            played: None,
            dice: Vec::new(),
            is_new_turn: true,
            menu: None,
            news: Vec::new(),
            history: Vec::new(),
        })
    }

    /// Only the new moves are played, if these go on from the last.
    pub fn scene_after(&mut self, seed: u64, moves: &[Move], watch: &Watch) -> Result<ViewModel> {
        let done = match self.played.take() {
            Some((known, played)) if known == seed && moves.starts_with(&played) => played.len(),
            _ => self.start_again(seed).map(|()| 0)?,
        };
        for next in &moves[done..] {
            self.make(next, watch)?;
        }
        self.played = Some((seed, moves.to_vec()));
        Ok(self.scene())
    }

    fn start_again(&mut self, seed: u64) -> Result<()> {
        self.session.start_again(Dice::new(seed));
        self.dice.clear();
        self.history.clear();
        self.run_on()
    }

    fn make(&mut self, next: &Move, watch: &Watch) -> Result<()> {
        match next {
            Move::Roll => self.session.roll()?,
            Move::Enter(faces) => self.session.enter_roll(&faces.trim().to_lowercase())?,
            Move::Choose(option) => self.session.choose(*option)?,
            Move::ComputerChooses => self.session.let_the_computer_choose(watch)?,
        }
        self.run_on()
    }

    /// Until the game wants something, or is over.
    fn run_on(&mut self) -> Result<()> {
        self.news.clear();
        self.menu = None;
        loop {
            let update = self.session.advance()?;
            self.follow(&update);
            match update {
                Update::Choose(menu) => self.menu = Some(menu),
                Update::Over => self.tell(self.layout.close(&self.session), true),
                Update::Roll(_) => {}
                Update::Event(_) | Update::Landed | Update::Hint(_) => continue,
            }
            return Ok(());
        }
    }

    fn follow(&mut self, update: &Update) {
        let (view, mut told) = (self.session.view(), self.layout.show(update, &self.session));
        match update {
            Update::Event(Event::Began) => self.is_new_turn = true,
            Update::Event(Event::Passed) => {
                self.is_new_turn = true;
                self.news.push(Block::Prose("That ends the turn.".into()));
            }
            Update::Event(Event::Rolled(faces)) => {
                _ = told.prose(format!("Rolled {}", joined(faces, " ")))
            }
            Update::Landed => {
                self.dice = view
                    .columns
                    .dice
                    .iter()
                    .map(|die| SceneDie::new(die, view.has_pips))
                    .collect();
                self.is_new_turn = false;
            }
            _ => {}
        }
        // The scene itself shows the dice, whose turn it is, and the scoreboard.
        let is_news = !matches!(
            update,
            Update::Event(Event::Began | Event::Passed | Event::Rolled(_))
        );
        if matches!(update, Update::Event(Event::Ended(_))) {
            told.blocks.truncate(1);
        }
        self.tell(told, is_news);
    }

    fn tell(&mut self, mut told: Document, is_news: bool) {
        told.blocks.retain(|block| match block {
            Block::Line(spans) => !spans.is_empty(),
            block => !matches!(block, Block::Dice { .. }),
        });
        if is_news {
            self.news.extend(told.blocks.iter().cloned());
            self.news
                .drain(..self.news.len().saturating_sub(LINES_OF_HISTORY));
        }
        self.history.append(&mut told.blocks);
        self.history
            .drain(..self.history.len().saturating_sub(LINES_OF_HISTORY));
    }

    fn scene(&self) -> ViewModel {
        let session = &self.session;
        let state = self.menu.as_ref().map_or_else(
            || session.play().state.describe(),
            |menu| menu.state.clone(),
        );
        let look = Look {
            session,
            state,
            dice: &self.dice,
        };
        let wants = self
            .menu
            .as_ref()
            .map_or_else(|| look.roll(), |menu| look.choice(menu));
        ViewModel {
            dice: self.dice.clone(),
            is_new_turn: self.is_new_turn,
            heading: if session.is_over() {
                None
            } else {
                turn_heading(session)
            },
            seats: look.seats(),
            facts: look.facts(),
            racks: look.racks(),
            news: Document {
                blocks: self.news.clone(),
            },
            history: Document {
                blocks: self.history.clone(),
            },
            is_computers_turn: session.is_computers_turn() && !matches!(wants, Wants::Nothing),
            lacks_some_hints: session.setup.lacks_some_hints(),
            wants,
        }
    }
}
