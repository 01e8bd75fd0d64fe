//! The best strategy, for a whole game or at one position.

use std::sync::Arc;

use super::wording::{Control, Wording};
use crate::analysis::best::{StateQuery, Strategy};
use crate::report::best;
use crate::report::document::Document;
use crate::rules::Game;
use crate::support::error::Result;
use crate::support::watch::Watch;

pub struct BestRequest<'a> {
    pub game: &'a Game,
    /// Such as `mine=10,theirs=40`.
    pub state: Option<&'a str>,
}

pub struct BestAnswer {
    /// From the game's start.
    pub whole: Arc<Strategy>,
    /// The strategy that has the position, which the whole may never reach, and the position's place in it.
    strategy: Arc<Strategy>,
    state: Option<u32>,
}

impl BestRequest<'_> {
    /// The game is solved unless its strategy is `known`.
    pub fn answer(
        &self,
        known: Option<Arc<Strategy>>,
        wording: Wording,
        watch: &Watch,
    ) -> Result<BestAnswer> {
        let position = self
            .state
            .map(|text| StateQuery::parse(wording.label(Control::State), text, self.game))
            .transpose()?;
        let whole = match known {
            Some(whole) => whole,
            None => Arc::new(self.game.best_watched_by(watch)?),
        };
        let (strategy, state) = match position {
            Some(position) => position
                .find_in(&whole, watch)
                .map(|(strategy, state)| (strategy, Some(state)))?,
            None => (whole.clone(), None),
        };
        Ok(BestAnswer {
            whole,
            strategy,
            state,
        })
    }
}

impl BestAnswer {
    pub fn text(&self, wording: Wording) -> Result<Document> {
        best::text(&self.strategy, self.state, wording.tips)
    }

    pub fn json(&self) -> Result<impl serde::Serialize> {
        best::json(&self.strategy, self.state)
    }

    /// In pieces, as it may be long.
    pub fn csv(&self) -> impl Iterator<Item = Result<String>> {
        best::csv(&self.strategy, self.state)
    }
}
