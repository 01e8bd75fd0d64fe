//! Who wins a match. The players' totals are independent, so each is followed alone, from one turn's distribution.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::shares::{Finisher, Shares};
use crate::analysis::question::Question;
use crate::chain::Chain;
use crate::play::contest::{Match, MatchEnd, Scoreboard};

use crate::prob::{Number, Pmf, ROUNDING};
use crate::solve::distribution::distribution;
use crate::support::error::{Error, Result};
use crate::support::limits::Budget;
use crate::support::watch::{Meter, Watch};

/// Chances this small are dropped, and counted into the error.
const NEGLIGIBLE: f64 = 1e-19;
/// Keeps sums of totals clear of overflow.
const LARGEST_TOTAL: u64 = 1 << 61;
/// What a turn costs besides its convolution, in multiplications.
const TURN_WORK: u64 = 2_000;

/// The chances in one match, from any scoreboard.
#[derive(Clone)]
pub struct MatchOdds {
    contest: Match,
    /// The score of one turn, in units, and turned over if low is best.
    scores: Pmf,
    unit: i64,
    /// What its chances can be wrong by, in all.
    error: f64,
    /// What no turns gain, what one does, and so on: as many as have been needed and there is room for.
    gains: Vec<Arc<Pmf>>,
    room: u64,
}

/// Each seat's chance of winning outright, and the chance of a tie.
pub struct MatchChances {
    pub seats: Vec<Number>,
    pub tie: Number,
}

/// A player in a race, or several who stand alike.
struct Racer {
    /// The total that they had on the scoreboard, and the turns that they have taken since.
    start: i64,
    turns: usize,
    /// What those turns gained. Only the part short of the target counts.
    gains: Arc<Pmf>,
    /// The chance of reaching the target in this round, with the totals if they matter; and of being still short.
    arrives: f64,
    arrivals: Pmf,
    is_short: f64,
}

struct MatchWork<'a> {
    odds: &'a mut MatchOdds,
    meter: Meter,
    most_cells: u64,
}

impl MatchOdds {
    pub fn new(
        question: &Question,
        contest: Match,
        chain: &Chain,
        budget: &Budget,
    ) -> Result<Self> {
        question.check_that_it_ends(chain, budget)?;
        let pmf = distribution(
            &chain.process(|effect| effect.points),
            NEGLIGIBLE,
            budget,
            &question.watch,
        )?;
        let (mut scores, mut unit) = (pmf.merged(), pmf.unit);
        if question.game.about.low_totals_win {
            scores.mirror();
            unit = -unit;
        }
        let dropped = scores.trim_low(NEGLIGIBLE) + scores.trim_high(NEGLIGIBLE);
        let error = pmf.lost
            + pmf.rounding(1.0)
            + dropped
            + 2.0 * NEGLIGIBLE
            + scores.len() as f64 * ROUNDING;
        Ok(Self {
            contest,
            scores,
            unit,
            error,
            gains: vec![Pmf::point(0).into()],
            room: 0,
        })
    }

    /// Keeps up to this many cells of work between calls, for a match that is asked about after every turn.
    pub fn remembering(self, room: u64) -> Self {
        Self { room, ..self }
    }

    /// Whether these rules could have given the totals, which they may not if the rules changed during the match.
    pub fn can_go_on_from(&self, board: &Scoreboard) -> bool {
        board.totals.iter().all(|total| total % self.unit == 0)
    }

    /// From a scoreboard between turns.
    pub fn chances(
        &mut self,
        board: &Scoreboard,
        budget: &Budget,
        watch: &Watch,
    ) -> Result<MatchChances> {
        let (end, unit, turn_error) = (self.contest.end, self.unit, self.error);
        let meter = Meter::new("Solving the match", budget.floats, watch);
        let mut work = MatchWork {
            odds: self,
            meter,
            most_cells: budget.cells / 8,
        };
        let totals: Vec<i64> = board.totals.iter().map(|total| total / unit).collect();
        let mut shares = Shares {
            seats: vec![0.0; totals.len()],
            tie: 0.0,
        };
        let rounds = match end {
            MatchEnd::Rounds(rounds) => work.rounds(
                &totals,
                board.seat,
                rounds.saturating_sub(board.rounds).max(1),
                &mut shares,
            )?,
            MatchEnd::FirstTo {
                target,
                equal_turns,
            } => {
                let target = target.div_ceil(unit.unsigned_abs()) as i64;
                work.race(&totals, board.seat, target, equal_turns, &mut shares)?
            }
        };
        // Each turn of each player can misplace no more than one turn's error.
        let error = (rounds + 1) as f64 * totals.len() as f64 * turn_error;
        let near = |value: f64| Number::Near { value, error };
        let can_tie = totals.len() > 1
            && !matches!(
                end,
                MatchEnd::FirstTo {
                    equal_turns: false,
                    ..
                }
            );
        let seats = if totals.len() == 1 {
            vec![Number::ONE]
        } else {
            shares.seats.into_iter().map(near).collect()
        };
        Ok(MatchChances {
            seats,
            tie: if can_tie {
                near(shares.tie)
            } else {
                Number::ZERO
            },
        })
    }

    /// The chance that one more turn takes gains that are short of `distance` to it or beyond.
    fn chance_of_arriving(&self, short: &Pmf, distance: i64) -> f64 {
        let mut scores = self.scores.iter().rev().peekable();
        let (mut enough, mut arrives) = (0.0, 0.0);
        for (gain, chance) in short.iter() {
            while let Some((_, more)) = scores.next_if(|&(score, _)| gain + score >= distance) {
                enough += more;
            }
            arrives += chance * enough;
        }
        arrives
    }
}

impl MatchWork<'_> {
    fn after_a_turn(&mut self, gains: &Pmf) -> Result<Pmf> {
        if gains.len() > self.most_cells || gains.reach() > LARGEST_TOTAL {
            return Err(Error::too_large("the totals span too many values"));
        }
        let mut next = Pmf::default();
        next.add_sum(gains, &self.odds.scores, |work| self.meter.spend(work))?;
        self.meter.spend(TURN_WORK)?;
        next.trim_low(NEGLIGIBLE);
        next.trim_high(NEGLIGIBLE);
        Ok(next)
    }

    /// The gains below `limit` of so many `turns`, given those of one fewer. They are the same for every player.
    fn shared_gains(&mut self, turns: usize, one_fewer: &Pmf, limit: i64) -> Result<Arc<Pmf>> {
        if let Some(known) = self.odds.gains.get(turns) {
            return Ok(known.clone());
        }
        let gains = Arc::new(self.after_a_turn(one_fewer)?.within(i64::MIN..limit));
        if turns == self.odds.gains.len() && gains.len() < self.odds.room {
            self.odds.room -= gains.len() + 1;
            self.odds.gains.push(gains.clone());
        }
        Ok(gains)
    }

    /// Seats before `next` have had one of the `left` rounds already.
    fn rounds(
        &mut self,
        totals: &[i64],
        next: usize,
        left: u64,
        shares: &mut Shares,
    ) -> Result<u64> {
        // Each new round costs at least this, so an absurd number is refused at once.
        let new_rounds = left.saturating_sub(self.odds.gains.len() as u64);
        self.meter
            .spend(new_rounds.saturating_mul(self.odds.scores.len().pow(2) / 4))?;
        let (mut all_rounds, mut one_fewer) =
            (self.odds.gains[0].clone(), self.odds.gains[0].clone());
        for turns in 1..=left as usize {
            one_fewer = all_rounds;
            all_rounds = self.shared_gains(turns, &one_fewer, i64::MAX)?;
        }
        let final_totals = |seat: usize| {
            let mut gains = Pmf::clone(if seat < next { &one_fewer } else { &all_rounds });
            gains.shift(totals[seat]);
            gains
        };
        let finals: Vec<Pmf> = (0..totals.len()).map(final_totals).collect();
        shares.add_best_totals(
            &finals
                .iter()
                .map(|totals| Finisher {
                    totals,
                    trails: 0.0,
                })
                .collect::<Vec<_>>(),
            &mut self.meter,
        )?;
        Ok(left)
    }

    /// Seats before `next` have had their turn in the first round. Returns how many rounds were followed.
    fn race(
        &mut self,
        totals: &[i64],
        next: usize,
        target: i64,
        equal_turns: bool,
        shares: &mut Shares,
    ) -> Result<u64> {
        // Seats that stand alike share their work.
        let key = |seat: usize| (totals[seat], seat < next);
        let at_the_start =
            |seat: usize| Racer::new(totals[seat], target, self.odds.gains[0].clone());
        let mut runners: BTreeMap<_, Racer> = (0..totals.len())
            .map(|seat| (key(seat), at_the_start(seat)))
            .collect();
        let mut still_short = vec![1.0; totals.len()];
        let mut round = 0;
        while still_short.iter().product::<f64>() > NEGLIGIBLE {
            round += 1;
            for (&(_, has_had_a_turn), runner) in &mut runners {
                if round > 1 || !has_had_a_turn {
                    self.take_a_turn(runner, target, equal_turns)?;
                }
            }
            let seats: Vec<&Racer> = (0..totals.len()).map(|seat| &runners[&key(seat)]).collect();
            if equal_turns {
                let finals: Vec<_> = seats
                    .iter()
                    .map(|runner| Finisher {
                        totals: &runner.arrivals,
                        trails: runner.is_short,
                    })
                    .collect();
                shares.add_best_totals(&finals, &mut self.meter)?;
            }
            for (seat, runner) in seats.into_iter().enumerate() {
                if !equal_turns {
                    still_short[seat] = 1.0;
                    shares.seats[seat] += runner.arrives * still_short.iter().product::<f64>();
                }
                still_short[seat] = runner.is_short;
            }
        }
        Ok(round)
    }

    fn take_a_turn(&mut self, runner: &mut Racer, target: i64, totals_matter: bool) -> Result<()> {
        let distance = target - runner.start;
        let [lowest, highest] = [
            self.odds.scores.iter().next(),
            self.odds.scores.iter().next_back(),
        ]
        .map(|cell| cell.map_or(0, |(score, _)| score));
        let in_reach = runner.gains.within(distance - highest..distance);
        if totals_matter {
            runner.arrivals = Pmf::default();
            runner
                .arrivals
                .add_sum(&in_reach, &self.odds.scores, |work| self.meter.spend(work))?;
            runner.arrivals = runner.arrivals.within(distance..i64::MAX);
            runner.arrivals.shift(runner.start);
        } else {
            runner.arrives = self.odds.chance_of_arriving(&in_reach, distance);
        }
        runner.turns += 1;
        runner.gains = if lowest >= 0 {
            // A total that never falls is short now only if it always was, so the target need not be watched.
            self.shared_gains(runner.turns, &runner.gains, target)?
        } else {
            self.after_a_turn(&runner.gains)?
                .within(i64::MIN..distance)
                .into()
        };
        runner.is_short = runner.gains.within(i64::MIN..distance).total();
        self.meter
            .spend(4 * (runner.gains.len() + self.odds.scores.len()))
    }
}

impl Racer {
    /// Someone who is past the target already is waiting for the round to be played out.
    fn new(start: i64, target: i64, no_gains: Arc<Pmf>) -> Self {
        let is_home = start >= target;
        let arrivals = if is_home {
            Pmf::point(start)
        } else {
            Pmf::default()
        };
        Self {
            start,
            turns: 0,
            gains: no_gains,
            arrives: arrivals.total(),
            arrivals,
            is_short: f64::from(!is_home),
        }
    }
}
