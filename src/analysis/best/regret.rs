//! What a fixed strategy loses, and at which decisions it loses most.

use std::collections::BTreeMap;

use super::strategy::Strategy;
use crate::analysis::figure::Figure;
use crate::dice::Dice;
use crate::play::{Next, Play};
use crate::rules::{Game, Goal, Value};
use crate::support::error::Result;
use crate::support::watch::Watch;

/// The strategy is played for about so many updates of a `Play`, to see how often each decision comes up.
const UPDATES: u64 = 1_500_000;
const MAX_LAPSES: usize = 10;

pub struct Regret {
    /// What the game is worth under the fixed strategy, and how much worse that is than under best play.
    pub value: Figure,
    pub loss: Figure,
    /// The costliest first.
    pub lapses: Vec<Lapse>,
    pub games: u64,
}

/// A decision at which the strategy does not take the best option.
pub struct Lapse {
    pub state: Vec<(String, Value)>,
    pub taken: Value,
    pub best: Value,
    /// What it costs each time, if play is perfect afterwards.
    pub cost: f64,
    pub times: u64,
}

impl Regret {
    /// `best` is for the same game as `fixed`, with the first seat's choices left open.
    pub fn of(fixed: &Game, best: &Strategy, watch: &Watch) -> Result<Self> {
        let value = fixed.best_watched_by(watch)?.value();
        let loss = if fixed.about.goal == Goal::Low {
            value.minus(&best.value())
        } else {
            best.value().minus(&value)
        };
        let mut regret = Self {
            value,
            loss,
            lapses: Vec::new(),
            games: 0,
        };
        regret.find_lapses(fixed, best, watch)?;
        Ok(regret)
    }

    fn find_lapses(&mut self, fixed: &Game, best: &Strategy, watch: &Watch) -> Result<()> {
        let (_, deputies) = fixed.without_tactics()?;
        let Some(deputy) = &deputies[0] else {
            return Ok(());
        };
        let (mut play, mut dice, mut lapses) =
            (Play::new(&best.game), Dice::new(0), BTreeMap::new());
        for update in 0..UPDATES {
            match play.advance()? {
                Next::Roll(_) => play.roll(&mut dice)?,
                Next::Over => (play, self.games) = (Play::new(&best.game), self.games + 1),
                Next::Event(_) => {}
                // The other seat's deputy, if it has one, has a choice too when it mixes its options.
                Next::Choose(options) => {
                    let (seat, right) = (play.seat(), best.choose(&play));
                    let taken = match (seat, &deputies[1]) {
                        (0, _) => play.verdict_of(&**deputy)?.drawn_by(|| dice.word()),
                        (_, Some(other)) => play.verdict_of(&**other)?.drawn_by(|| dice.word()),
                        (_, None) => right.unwrap_or(0),
                    };
                    if let (0, Some(right)) = (seat, right)
                        && right != taken
                        && let Some(worths) = best.worths(&play)
                    {
                        let cost = (worths[right].value() - worths[taken].value()).abs();
                        if cost > worths[right].error() + worths[taken].error() {
                            let (state, taken, best) = (
                                play.state_in_sight().describe(),
                                options[taken].clone(),
                                options[right].clone(),
                            );
                            let key = (state.clone(), options, taken.clone());
                            lapses
                                .entry(key)
                                .or_insert(Lapse {
                                    state,
                                    taken,
                                    best,
                                    cost,
                                    times: 0,
                                })
                                .times += 1;
                        }
                    }
                    play.choose(taken)?;
                }
            }
            if update % 10_000 == 0 {
                watch.report("Playing the strategy", update, Some(UPDATES))?;
            }
        }
        self.lapses = lapses.into_values().collect();
        self.lapses
            .sort_by(|a, b| (b.cost * b.times as f64).total_cmp(&(a.cost * a.times as f64)));
        self.lapses.truncate(MAX_LAPSES);
        Ok(())
    }
}
