//! Who wins a match. The players' totals are independent, so each is followed alone, from one turn's distribution.

use std::collections::BTreeMap;

use crate::chain::Chain;
use crate::contest::{Finish, Match, Scoreboard};
use crate::error::{Error, Result};
use crate::limits::Budget;
use crate::question::Question;
use crate::rules::Goal;
use crate::solve::distribution::distribution;
use crate::solve::number::{Number, ROUNDING};
use crate::solve::spread::Spread;
use crate::watch::{Meter, Watch};

/// The score of one turn, in units, and turned over if low is best.
pub struct Turn {
    scores: Spread,
    unit: i64,
    /// What its chances can be wrong by, in all.
    error: f64,
}

/// Chances this small are dropped, and counted into the error.
const NEGLIGIBLE: f64 = 1e-19;

/// Each seat's chance of winning outright, and the chance of a tie.
struct Shares {
    seats: Vec<f64>,
    tie: f64,
}

struct Work<'a> {
    turn: &'a Turn,
    meter: Meter<'a>,
    most_cells: u64,
}

impl Turn {
    pub fn new(question: &Question, chain: &Chain, budget: &Budget) -> Result<Self> {
        question.check_that_it_ends(chain, budget)?;
        let spread = distribution(&chain.walk(|effect| effect.points), NEGLIGIBLE, budget, &question.watch)?;
        let (mut scores, mut unit) = (spread.merged(), spread.unit);
        if question.game.about.goal == Goal::Low {
            scores.mirror();
            unit = -unit;
        }
        let dropped = scores.trim_low(NEGLIGIBLE) + scores.trim_high(NEGLIGIBLE);
        let error = spread.lost + spread.rounding(1.0) + dropped + 2.0 * NEGLIGIBLE + scores.len() as f64 * ROUNDING;
        Ok(Self { scores, unit, error })
    }

    /// From a scoreboard between turns: each seat's chance of winning outright, and the chance of a tie.
    pub fn chances(
        &self,
        contest: Match,
        board: &Scoreboard,
        budget: &Budget,
        watch: &Watch,
    ) -> Result<(Vec<Number>, Number)> {
        let meter = Meter::new("Solving the match", budget.floats, watch);
        let mut work = Work { turn: self, meter, most_cells: budget.cells / 8 };
        let totals: Vec<i64> = board.totals.iter().map(|total| total / self.unit).collect();
        let mut shares = Shares { seats: vec![0.0; totals.len()], tie: 0.0 };
        let rounds = match contest.finish {
            Finish::Rounds(rounds) => work.rounds(&totals, board.seat, rounds - board.rounds, &mut shares)?,
            Finish::FirstTo { target, equal_turns } => {
                let target = target.div_ceil(self.unit.unsigned_abs()) as i64;
                work.race(&totals, board.seat, target, equal_turns, &mut shares)?
            }
        };
        let error = (rounds + 1) as f64 * totals.len() as f64 * self.error;
        let near = |value: f64| Number::Near { value, error };
        let can_tie = totals.len() > 1 && !matches!(contest.finish, Finish::FirstTo { equal_turns: false, .. });
        let seats = if totals.len() == 1 { vec![Number::ONE] } else { shares.seats.into_iter().map(near).collect() };
        Ok((seats, if can_tie { near(shares.tie) } else { Number::ZERO }))
    }
}

impl Work<'_> {
    fn after_a_turn(&mut self, totals: &Spread) -> Result<Spread> {
        if totals.len() > self.most_cells || totals.reach() > 1 << 61 {
            return Err(Error::too_large("the totals span too many values"));
        }
        let mut next = Spread::default();
        next.add_sum(totals, &self.turn.scores, |work| self.meter.spend(work))?;
        self.meter.spend(2_000)?;
        next.trim_low(NEGLIGIBLE);
        next.trim_high(NEGLIGIBLE);
        Ok(next)
    }

    /// Seats before `next` have had one of the `left` rounds already.
    fn rounds(&mut self, totals: &[i64], next: usize, left: u64, shares: &mut Shares) -> Result<u64> {
        // Each round costs at least this, so an absurd number is refused at once.
        self.meter.spend(left.saturating_mul(self.turn.scores.len().pow(2) / 4))?;
        let mut gains = [Spread::point(0), Spread::point(0)];
        for _ in 0..left {
            gains = [self.after_a_turn(&gains[0])?, std::mem::take(&mut gains[0])];
        }
        let finals: Vec<Spread> = (0..totals.len())
            .map(|seat| {
                gains[usize::from(seat < next)].iter().map(|(gain, chance)| (totals[seat] + gain, chance)).collect()
            })
            .collect();
        self.share_out(&finals.iter().map(|totals| (totals, 0.0)).collect::<Vec<_>>(), shares)?;
        Ok(left)
    }

    fn race(
        &mut self,
        totals: &[i64],
        next: usize,
        target: i64,
        equal_turns: bool,
        shares: &mut Shares,
    ) -> Result<u64> {
        // Seats that stand alike share their work: a runner is a total, and whether it has had this round's turn.
        let runner = |seat: usize| (totals[seat], seat < next);
        let mut short: BTreeMap<_, Spread> =
            (0..totals.len()).map(|seat| (runner(seat), Spread::point(totals[seat]))).collect();
        let mut still_short = vec![1.0; totals.len()];
        for round in 1.. {
            let mut home = BTreeMap::new();
            for (&key, spread) in &mut short {
                let moved = if round == 1 && key.1 { spread.clone() } else { self.after_a_turn(spread)? };
                *spread = moved.iter().take_while(|cell| cell.0 < target).collect();
                self.meter.spend(40 * moved.len())?;
                home.insert(key, (moved.iter().filter(|cell| cell.0 >= target).collect::<Spread>(), spread.total()));
            }
            let seats: Vec<_> = (0..totals.len()).map(|seat| (&home[&runner(seat)].0, home[&runner(seat)].1)).collect();
            if equal_turns {
                self.share_out(&seats, shares)?;
            }
            for (seat, (arrived, short)) in seats.into_iter().enumerate() {
                if !equal_turns {
                    still_short[seat] = 1.0;
                    shares.seats[seat] += arrived.total() * still_short.iter().product::<f64>();
                }
                still_short[seat] = short;
            }
            if still_short.iter().product::<f64>() <= NEGLIGIBLE {
                return Ok(round);
            }
        }
        Ok(0)
    }

    /// Adds the chances that each seat has the highest total, or that it is shared. Each seat comes with its totals,
    /// and its chance of being lower than any of them.
    fn share_out(&mut self, seats: &[(&Spread, f64)], shares: &mut Shares) -> Result<()> {
        let mut cells: Vec<(i64, usize, f64)> = seats
            .iter()
            .enumerate()
            .flat_map(|(seat, totals)| totals.0.iter().map(move |(total, p)| (total, seat, p)))
            .collect();
        self.meter.spend(cells.len() as u64 * 100)?;
        cells.sort_by_key(|cell| cell.0);
        let mut below: Vec<f64> = seats.iter().map(|seat| seat.1).collect();
        let (mut here, mut later) = (vec![0.0; seats.len()], vec![1.0; seats.len() + 1]);
        for level in cells.chunk_by(|a, b| a.0 == b.0) {
            here.fill(0.0);
            level.iter().for_each(|&(_, seat, chance)| here[seat] = chance);
            (0..seats.len()).rev().for_each(|seat| later[seat] = later[seat + 1] * below[seat]);
            // The chances that none, one or more of the seats so far are on this total, with the rest lower.
            let (mut none, mut one, mut more) = (1.0, 0.0, 0.0);
            for seat in 0..seats.len() {
                shares.seats[seat] += none * here[seat] * later[seat + 1];
                let (on, under) = (here[seat], below[seat]);
                (none, one, more) = (none * under, one * under + none * on, more * (under + on) + one * on);
                below[seat] += on;
            }
            shares.tie += more;
        }
        Ok(())
    }
}
