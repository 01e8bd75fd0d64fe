//! What every step of solving a series needs to know.

use crate::analysis::question::Question;
use crate::chain::Chain;
use crate::play::contest::Until;
use crate::solve::process::Moments;
use crate::support::error::Result;
use crate::support::limits::Budget;

pub struct Series<'a> {
    pub(super) question: &'a Question,
    pub(super) stops: &'a [Until],
    pub(super) chain: &'a Chain,
    pub(super) budget: &'a Budget,
    /// One game's moments, for the quantity asked about.
    pub(super) game: Moments,
}

impl<'a> Series<'a> {
    pub fn new(
        question: &'a Question,
        stops: &'a [Until],
        chain: &'a Chain,
        budget: &'a Budget,
    ) -> Result<Self> {
        question.check_that_it_ends(chain, budget)?;
        let game = chain
            .process(|effect| effect.amount(&question.of))
            .moments(budget, &question.watch)?;
        Ok(Self {
            question,
            stops,
            chain,
            budget,
            game,
        })
    }

    pub(super) fn watches_total(&self) -> bool {
        self.stops.iter().any(|stop| stop.watches_total())
    }
}
