//! The numbers that the rules give after each step, any of which a program may print.

use super::cases::Cases;
use super::steps::{Rule, Step};
use crate::rules::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    DiceTotal,
    /// Of this step, and of this game so far.
    Points,
    Score,
    /// Over all the games of a run.
    Money,
    Wins,
    Losses,
    /// A number in the game's state, such as a target or a player's total.
    State,
    RollNumber,
    StuckCount,
    /// It explains a figure, and no rule demands it.
    Other,
}

impl Role {
    /// Whether a slot may hold it even though its numbers are always faces of the game's dice.
    pub fn may_look_like_dice(self) -> bool {
        !matches!(
            self,
            Self::DiceTotal | Self::Points | Self::Score | Self::Money
        )
    }
    pub fn in_words(self) -> &'static str {
        match self {
            Self::DiceTotal => "the total of the dice",
            Self::Points => "what this roll scores",
            Self::Score => "the score",
            Self::Money => "the money",
            Self::Wins => "the number of wins",
            Self::Losses => "the number of losses",
            Self::State | Self::Other => "the figure",
            Self::RollNumber => "the roll's number",
            Self::StuckCount => "the number of dice stuck",
        }
    }
}

/// A program's own bank: what it starts with, and what it stakes on each point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bank {
    pub start: i64,
    pub stake: i64,
}

impl Bank {
    pub const NONE: Self = Self { start: 0, stake: 1 };
}

/// What the steps so far have come to.
#[derive(Clone, Default)]
pub struct RunningTotals {
    pub score: i64,
    pub takings: i64,
    pub wins: i64,
    pub losses: i64,
    /// The faces that are out of play.
    pub stuck: Vec<i64>,
    /// Of the games that are over.
    scores: Vec<i64>,
    rolls: i64,
    streak: i64,
    gains: i64,
    peak: i64,
}

/// The standing after each step of a case.
pub fn standings(case: &[Step]) -> Vec<RunningTotals> {
    let (mut now, mut is_over) = (RunningTotals::default(), false);
    let after = |step: &Step| {
        if std::mem::replace(&mut is_over, step.ending.is_some()) {
            (now.score, now.stuck) = (0, Vec::new());
        }
        now.score = now.score.saturating_add(step.points);
        now.takings = now.takings.saturating_add(step.points);
        now.gains = now.gains.saturating_add(step.points.max(0));
        now.peak = now.peak.max(now.takings);
        now.rolls += i64::from(step.is_a_roll());

        now.stuck.extend(
            step.stuck
                .iter()
                .filter_map(|&place| step.faces().get(place)),
        );
        if let Some(ending) = step.ending {
            now.scores.push(now.score);
            now.wins += i64::from(ending == Ending::Win);
            now.losses += i64::from(ending == Ending::Lose);
            now.streak = if ending == Ending::Win {
                now.streak.max(0) + 1
            } else {
                now.streak.min(0) - 1
            };
        }
        now.clone()
    };
    case.iter().map(after).collect()
}

/// Every step of a game gives the same list of roles.
pub fn quantities(step: &Step, now: &RunningTotals, bank: Bank, cases: &Cases) -> Vec<(Role, i64)> {
    use Role::*;
    let staked = |points: i64| points.saturating_mul(bank.stake);
    let purse = |takings: i64| bank.start.saturating_add(staked(takings));
    let sum = |scores: &mut dyn Iterator<Item = &i64>| {
        scores.fold(0i64, |sum, score| sum.saturating_add(*score))
    };
    let (games, roll, stuck) = (
        now.scores.len() as i64,
        step.rolls_before as i64 + 1,
        now.stuck.len() as i64,
    );
    let earlier = &now.scores[..step.game.min(now.scores.len())];
    let mut all = vec![
        (DiceTotal, step.total()),
        (RollNumber, roll),
        (RollNumber, now.rolls),
    ];
    // Text that leads into a roll is seen at the end of the one before.
    all.extend([
        (RollNumber, if step.ending.is_some() { 1 } else { roll + 1 }),
        (RollNumber, now.rolls + 1),
        (Other, roll + 1),
    ]);
    all.extend([games, games + 1, step.game as i64 + 1].map(|count| (Other, count)));
    if cases.players == 1 {
        all.extend([
            (Score, now.score),
            (Points, step.points),
            (Money, purse(now.takings)),
            (Money, purse(sum(&mut now.scores.iter()))),
            (Money, now.takings),
        ]);
        all.extend([
            (Money, staked(now.takings)),
            // A debt may be shown without its sign, but a score may not.
            (
                if cases.rules.iter().any(|rule| Rule::OF_CRAPS.contains(rule)) {
                    Money
                } else {
                    Other
                },
                staked(now.takings).saturating_abs(),
            ),
        ]);
        all.extend([(Wins, now.wins), (Losses, now.losses), (StuckCount, stuck)]);
        // Players may take turns at the game.
        for seats in 2..=4 {
            all.push((
                Score,
                now.score.saturating_add(sum(&mut earlier
                    .iter()
                    .skip(step.game % seats)
                    .step_by(seats))),
            ));
            all.extend(
                (0..seats)
                    .map(|seat| (Other, sum(&mut now.scores.iter().skip(seat).step_by(seats)))),
            );
        }
        let (best, lost) = (
            now.scores.iter().max().copied().unwrap_or(0),
            now.gains.saturating_sub(now.takings),
        );
        let money = [
            staked(step.points.saturating_abs()),
            staked(now.score),
            staked(now.gains),
            staked(lost),
            staked(games),
            purse(now.score),
            purse(now.peak),
            purse(now.takings.saturating_sub(1)),
        ];
        let counts = [
            now.streak.max(0),
            (-now.streak).max(0),
            now.streak.abs(),
            step.stuck.len() as i64,
            step.faces().len() as i64,
            100 * now.wins / games.max(1),
        ];
        let sums = [
            now.score.saturating_sub(step.points),
            best,
            best.max(now.score),
            step.total() - sum(&mut step.stuck.iter().filter_map(|&at| step.faces().get(at))),
        ];
        all.extend(
            money
                .into_iter()
                .chain(counts)
                .chain(sums)
                .map(|value| (Other, value)),
        );
    }
    let (after, before) = (fields_and_sums(&step.after), fields_and_sums(&step.before));
    all.extend(after.iter().map(|&value| (State, value)));
    all.extend(
        before
            .iter()
            .flat_map(|&value| [(Other, value), (Other, value.saturating_add(step.total()))]),
    );
    if cases.players == 2 {
        // A state is told from the side of whoever holds the dice, and a program may tell it from another's.
        let holder = step.seat ^ usize::from(step.passes);
        for holds_the_dice in [holder == 0, holder == 1, !step.passes] {
            for &own in &after {
                all.extend(
                    after
                        .iter()
                        .take(MAX_FIELDS)
                        .map(|&other| (State, if holds_the_dice { own } else { other })),
                );
            }
        }
    }
    all
}

/// The fields of a state that figures are compared with.
const MAX_FIELDS: usize = 4;

fn fields_and_sums(fields: &[i64]) -> Vec<i64> {
    let field = |at: usize| fields.get(at).copied().unwrap_or(0);
    let pairs = (0..MAX_FIELDS)
        .flat_map(|first| (0..first).map(move |second| field(first).saturating_add(field(second))));
    (0..MAX_FIELDS).map(field).chain(pairs).collect()
}
