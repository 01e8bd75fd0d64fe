//! Whether dice are credible.
//!
//! Each test is a bet against fair dice, whose winnings have a mean of one if they are fair. By Ville's inequality the
//! winnings pass 1/α with a chance of at most α, however long the file is and wherever its games happen to stop. The
//! four tests here and the histogram's each have α = 1 in 60,000, so that together they stay under 1 in 10,000.

use rustc_hash::FxHashMap;
use statrs::function::gamma::ln_gamma;

use crate::rules::{Die, Value};
use crate::support::words::{commas, counted};

const ONE_IN: f64 = 60_000.0;
/// Runs are looked for among this many of the latest dice.
const WINDOW: usize = 1 << 16;
/// Runs are first noticed by their last so many dice: one short length, for small files, and one long.
const NOTICED_BY: [usize; 2] = [4, 12];

#[derive(Default)]
pub struct Fairness {
    /// The first few kinds of die.
    dice: Vec<FaceCounts>,
    /// The latest dice, as a symbol, the log of its odds, and its line. Die n is at n mod `WINDOW`.
    recent: Vec<(u32, f32, u64)>,
    count: usize,
    last_seen: FxHashMap<u32, usize>,
    run: Option<Repeat>,
    /// The first run too long for chance, for as long as it goes on.
    repeat: Option<(Repeat, u64, u64)>,
}

/// The latest dice repeat those `back` places before them.
#[derive(Clone, Copy)]
struct Repeat {
    back: usize,
    length: usize,
    log_odds: f64,
    end: usize,
}

struct FaceCounts {
    die: Die,
    faces: Vec<u64>,
    /// For rolls of two ordinary dice: each total, and unequal and equal pairs.
    totals: Vec<u64>,
    doubles: [u64; 2],
}

impl Fairness {
    /// The place of a die's counts, if there is room for them.
    fn kind_of(&mut self, die: &Die) -> usize {
        let kind = self
            .dice
            .iter()
            .position(|counts| counts.die == *die)
            .unwrap_or(self.dice.len());
        if kind == self.dice.len() && kind < 8 {
            let (faces, totals) = (
                vec![0; die.distinct().len()],
                vec![0; 2 * die.distinct().len() - 1],
            );
            self.dice.push(FaceCounts {
                die: die.clone(),
                faces,
                totals,
                doubles: [0; 2],
            });
        }
        kind
    }

    /// Takes a roll of which only the total is shown.
    pub fn add_total(&mut self, die: &Die, count: usize, total: i64) {
        let kind = self.kind_of(die);
        if count == 2
            && die.is_plain()
            && let Some(counts) = self.dice.get_mut(kind)
            && let Some(times) = counts.totals.get_mut((total - 2) as usize)
        {
            *times += 1;
        }
    }

    pub fn add(&mut self, line: u64, die: &Die, faces: &[Value]) {
        let kind = self.kind_of(die);
        let Some(counts) = self.dice.get_mut(kind) else {
            return;
        };
        let ranks: Vec<usize> = faces
            .iter()
            .filter_map(|face| die.rank_of(face).ok())
            .collect();
        ranks.iter().for_each(|&rank| counts.faces[rank] += 1);
        if let ([first, second], true) = (&ranks[..], die.is_plain()) {
            counts.totals[first + second] += 1;
            counts.doubles[usize::from(first == second)] += 1;
        }
        // A program that sorts its dice before showing them repeats itself more than the stream behind it does.
        let orders = if ranks.is_sorted() {
            log_orders(&ranks) / ranks.len() as f64
        } else {
            0.0
        };
        for rank in ranks {
            let log_odds =
                (die.sides().len() as f64 / f64::from(die.distinct()[rank].sides)).ln() - orders;
            self.follow_runs(((kind << 16 | rank) as u32, log_odds as f32, line));
        }
    }

    fn follow_runs(&mut self, die: (u32, f32, u64)) {
        let now = self.count;
        match self.recent.get_mut(now % WINDOW) {
            Some(oldest) => *oldest = die,
            None => self.recent.push(die),
        }
        self.count += 1;
        let at = |place: usize| self.recent[place % WINDOW];
        let goes_on = self.run.filter(|run| at(now - run.back).0 == die.0);
        self.run = goes_on.map(|run| Repeat {
            length: run.length + 1,
            log_odds: run.log_odds + f64::from(die.1),
            end: now,
            ..run
        });
        for length in NOTICED_BY
            .into_iter()
            .filter(|&length| length <= self.count)
        {
            let mix = |key: u32, place| {
                (key ^ at(place).0)
                    .wrapping_mul(0x9E37_79B1)
                    .rotate_left(15)
            };
            let key = (self.count - length..self.count)
                .fold(length as u32, mix)
                .wrapping_mul(0x9E37_79B1)
                >> 15;
            let Some(back) = self
                .last_seen
                .insert(key, now)
                .map(|then| now - then)
                .filter(|back| (1..WINDOW - 64).contains(back))
            else {
                continue;
            };
            if self
                .run
                .is_none_or(|run| run.back != back && run.length < 64)
            {
                let same = (back..=now)
                    .rev()
                    .take(64)
                    .take_while(|&place| at(place).0 == at(place - back).0);
                let (length, log_odds) = same.fold((0, 0.0), |(length, sum), place| {
                    (length + 1, sum + f64::from(at(place).1))
                });
                self.run = self.run.filter(|run| run.length >= length).or(Some(Repeat {
                    back,
                    length,
                    log_odds,
                    end: now,
                }));
            }
        }
        let Some(run) = self.run.filter(|run| run.length > 0) else {
            return;
        };
        // The nth die may spend 1 / (2.2 m ln² m) of α, where m = n + 1, shared among the places it could repeat.
        let m = (self.count + 1) as f64;
        let bar = (ONE_IN * self.count.min(WINDOW) as f64 * 2.2 * m * m.ln().powi(2)).ln();
        match &mut self.repeat {
            Some((first, ..)) if first.back == run.back && first.end + 1 == now => *first = run,
            None if run.log_odds > bar => {
                let start = now + 1 - run.length;
                self.repeat = Some((run, at(start - run.back).2, at(start).2));
            }
            _ => {}
        }
    }

    /// What fair dice would not have given.
    pub fn evidence(&self) -> Option<String> {
        if let Some((run, first, again)) = self.repeat {
            let dice = commas(run.length);
            return Some(format!(
                "{dice} dice from line {again} on repeat those from line {first} on, in order, as happens when a generator is seeded more than once"
            ));
        }
        // The kinds of die share α by halves.
        self.dice
            .iter()
            .zip(1..)
            .find_map(|(counts, halvings)| counts.evidence(ONE_IN * 2f64.powi(halvings)))
    }
}

/// The log of how many orders these sorted dice could have fallen in.
fn log_orders(ranks: &[usize]) -> f64 {
    let log_factorial = |n: usize| if n < 2 { 0.0 } else { ln_gamma(n as f64 + 1.0) };
    log_factorial(ranks.len())
        - ranks
            .chunk_by(|a, b| a == b)
            .map(|same| log_factorial(same.len()))
            .sum::<f64>()
}

impl FaceCounts {
    fn evidence(&self, one_in: f64) -> Option<String> {
        let (distinct, sides) = (self.die.distinct(), self.die.sides().len() as f64);
        let chances: Vec<f64> = distinct
            .iter()
            .map(|face| f64::from(face.sides) / sides)
            .collect();
        let totals: Vec<f64> = (0..self.totals.len())
            .map(|at| (sides - (at as f64 + 1.0 - sides).abs()) / (sides * sides))
            .collect();
        uneven(&self.faces, &chances, one_in, "dice", |at| {
            format!("a {}", self.die.face(distinct[at].value))
        })
        .or_else(|| {
            uneven(
                &self.doubles,
                &[1.0 - 1.0 / sides, 1.0 / sides],
                one_in,
                "rolls",
                |at| ["an unequal pair", "a double"][at].to_owned(),
            )
        })
        .or_else(|| {
            uneven(&self.totals, &totals, one_in, "rolls", |at| {
                format!("a total of {}", at + 2)
            })
        })
    }
}

pub fn uneven_histogram(counts: &[u64; 6]) -> Option<String> {
    uneven(
        counts,
        &[1.0 / 6.0; 6],
        ONE_IN,
        "dice of the histogram",
        |at| format!("a {}", at + 1),
    )
}

/// Describes the count that is furthest out, if the counts win the bet.
fn uneven(
    counts: &[u64],
    chances: &[f64],
    one_in: f64,
    of: &str,
    name: impl Fn(usize) -> String,
) -> Option<String> {
    let (all, cells) = (counts.iter().sum::<u64>(), counts.len() as f64);
    if all == 0 || counts.len() < 2 || chances.contains(&0.0) {
        return None;
    }
    let (n, pairs) = (all as f64, || {
        counts
            .iter()
            .map(|&count| count as f64)
            .zip(chances.iter().copied())
    });
    let fair: f64 = pairs().map(|(count, chance)| count * chance.ln()).sum();
    // The stake is split in three: on any other chances, on all outcomes being alike, and on one never coming.
    let prior = |chance: f64| chance * cells / 2.0;
    let any = ln_gamma(cells / 2.0) - ln_gamma(cells / 2.0 + n)
        + pairs()
            .map(|(count, p)| ln_gamma(prior(p) + count) - ln_gamma(prior(p)))
            .sum::<f64>();
    let never: f64 = pairs()
        .filter(|pair| pair.0 == 0.0)
        .map(|(_, chance)| (-n * (-chance).ln_1p()).exp() / cells)
        .sum();
    let winnings = ((any - fair).exp() + (-n * cells.ln() - fair).exp() + never) / 3.0;
    if winnings <= one_in {
        return None;
    }
    let off = |at: usize| {
        let (count, expected) = (counts[at] as f64, n * chances[at]);
        (
            count.max(0.5) * (count.max(0.5) / expected).ln() - count + expected,
            expected,
        )
    };
    let worst = (0..counts.len()).max_by(|&a, &b| off(a).0.total_cmp(&off(b).0))?;
    let (times, all, expected) = (
        counted(counts[worst], "time", "times"),
        commas(all),
        off(worst).1,
    );
    Some(format!(
        "{} came up {times} in {all} {of}, where about {expected:.0} would be expected",
        name(worst)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;

    /// Whether a file of `rolls` rolls of two dice is flagged.
    fn flagged(rolls: u64, mut pair: impl FnMut(u64) -> [u32; 2]) -> bool {
        let (mut fairness, die) = (Fairness::default(), Die::new(6).unwrap());
        (0..rolls).for_each(|line| {
            fairness.add(line, &die, &pair(line).map(|face| i64::from(face).into()))
        });
        fairness.evidence().is_some()
    }

    fn false_alarms(files: u64) -> usize {
        let mut dice = Dice::new(614);
        (0..files)
            .filter(|file| {
                flagged([8, 30, 100, 400][*file as usize % 4], |_| {
                    [dice.roll(6), dice.roll(6)]
                })
            })
            .count()
    }

    #[test]
    fn fair_dice_are_rarely_flagged() {
        assert!(false_alarms(20_000) < 2);
    }

    #[test]
    #[ignore = "measures the rate that the manual states"]
    fn false_alarm_rate() {
        let alarms = false_alarms(1_000_000);
        println!("{alarms} false alarms in 1,000,000 files");
        assert!(alarms < 100);
    }

    #[test]
    fn the_usual_mistakes_are_flagged() {
        let mut dice = Dice::new(1);
        assert!(flagged(50, |_| [dice.roll(5), dice.roll(5)]), "no sixes");
        assert!(flagged(15, |_| [dice.roll(6); 2]), "one die used twice");
        assert!(
            flagged(30, |roll| [0, 1]
                .map(|die| Dice::new(roll % 7 * 2 + die).roll(6))),
            "seeded for each game"
        );
        let split = |total: u32, first: u32| [first, total - first];
        let one_draw_for_the_total = |_| {
            let total = dice.roll(11) + 1;
            split(
                total,
                total.saturating_sub(7) + dice.roll(6 - total.abs_diff(7)),
            )
        };
        assert!(flagged(200, one_draw_for_the_total), "totals all alike");
    }
}
