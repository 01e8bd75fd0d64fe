//! Which generators give a transcript's dice from its seed, and whether its histogram is right.

use super::fairness::uneven_histogram;
use super::fault::Fault;
use super::stray_dice::{ShownRoll, StrayDice};
use crate::dice::{Dice, Generator, HISTOGRAM_ROLLS};
use crate::play::draw;
use crate::rules::{Die, Value};
use crate::support::words::commas;

/// Fewer dice than this can agree with a generator by luck.
const ENOUGH_DICE: u64 = 8;

struct CandidateStream {
    generator: Generator,
    dice: Dice,
    /// Whether a roll's dice are shown last first, as when g++ evaluates `show(roll(), roll())`.
    is_reversed: bool,
}

pub struct Streams {
    seed: Option<u64>,
    /// The generator that the dice must come from.
    required: Option<Generator>,
    /// Those that have given every die so far.
    agreeing: Vec<CandidateStream>,
    dice: u64,
    /// With a required generator: what could tell why the dice left it, and what was said when they did.
    stray: Option<StrayDice>,
    departure: Option<String>,
    /// The rows of the histogram being read: line, face and count.
    rows: Vec<(u64, i64, i64)>,
    /// Whether this run of the program has shown its histogram.
    has_histogram: bool,
    pub compared: u64,
    pub histogram_follows_the_dice: bool,
    pub evidence: Option<String>,
}

impl Streams {
    pub fn new(seed: Option<u64>, required: Option<Generator>) -> Self {
        let start = |generator| {
            let dice = Dice::with_generator(generator, seed?).ok()?;
            Some([false, true].map(|is_reversed| CandidateStream {
                generator,
                dice: dice.clone(),
                is_reversed,
            }))
        };
        let agreeing = Generator::ALL
            .into_iter()
            .filter_map(start)
            .flatten()
            .collect();
        Self {
            seed,
            required,
            agreeing,
            dice: 0,
            stray: required
                .zip(seed)
                .and_then(|(generator, seed)| StrayDice::new(generator, seed)),
            departure: None,
            rows: Vec::new(),
            has_histogram: false,
            compared: 0,
            histogram_follows_the_dice: false,
            evidence: None,
        }
    }

    pub fn generators(&self) -> Vec<Generator> {
        if self.dice == 0 {
            return Vec::new();
        }
        let agreeing = self.agreeing.iter();
        let mut generators: Vec<Generator> = agreeing.map(|stream| stream.generator).collect();
        generators.dedup();
        generators
    }

    /// The program was run again.
    pub fn start_again(&mut self) {
        self.has_histogram = false;
        if let (Some(generator), Some(seed), None) = (self.required, self.seed, &self.departure) {
            self.stray = StrayDice::new(generator, seed);
        }
        for stream in &mut self.agreeing {
            if let Some(Ok(dice)) = self
                .seed
                .map(|seed| Dice::with_generator(stream.generator, seed))
            {
                stream.dice = dice;
            }
        }
    }

    /// Dice were rolled that the file does not show.
    pub fn lose_track(&mut self) {
        self.agreeing.clear();
    }

    /// The message of the fault at which the dice left the required generator, and its likely cause.
    pub fn departure(&self, stated_seed: Option<u64>) -> Option<(&str, String)> {
        Some((
            self.departure.as_deref()?,
            self.stray.as_ref()?.cause(stated_seed)?,
        ))
    }

    pub fn add(&mut self, die: &Die, sides: &[i64]) -> Option<Fault> {
        let fault = self.compare(
            die,
            &Vec::from_iter(sides.iter().map(|&side| die.face(side))),
        );
        self.remember(die, sides.len(), sides, fault)
    }

    pub fn add_total(&mut self, die: &Die, count: usize, total: i64) -> Option<Fault> {
        let fault = self.compare_total(die, count, total);
        self.remember(die, count, &[total], fault)
    }

    fn remember(
        &mut self,
        die: &Die,
        count: usize,
        sides: &[i64],
        fault: Option<Fault>,
    ) -> Option<Fault> {
        if let Some(stray) = &mut self.stray {
            self.departure = self
                .departure
                .take()
                .or(fault.as_ref().map(|fault| fault.message.clone()));
            stray.see(
                ShownRoll {
                    die: die.clone(),
                    count,
                    sides: sides.to_vec(),
                },
                self.departure.is_some(),
            );
        }
        fault
    }

    fn compare(&mut self, die: &Die, faces: &[Value]) -> Option<Fault> {
        let shown: Vec<_> = faces.iter().map(|face| die.rank_of(face).ok()).collect();
        let drawn = self.keep(die, faces.len(), |drawn| {
            drawn
                .iter()
                .map(|&side| die.rank_of_side(side))
                .eq(shown.iter().copied())
        })?;
        let at = (0..faces.len()).find(|&at| die.rank_of_side(drawn[at]) != shown[at])?;
        let place = commas(self.dice - (faces.len() - at - 1) as u64);
        Some(self.not_from_the_seed(&format!(
            "die number {place} is {}, but should be {}",
            faces[at],
            die.face(drawn[at])
        )))
    }

    fn compare_total(&mut self, die: &Die, count: usize, total: i64) -> Option<Fault> {
        let drawn: i64 = self
            .keep(die, count, |drawn| drawn.iter().sum::<i64>() == total)?
            .iter()
            .sum();
        Some(self.not_from_the_seed(&format!("the roll is {total}, but should be {drawn}")))
    }

    /// Keeps the streams whose next dice agree. If the required generator has just dropped out, returns what it drew.
    fn keep(
        &mut self,
        die: &Die,
        count: usize,
        agrees: impl Fn(&[i64]) -> bool,
    ) -> Option<Vec<i64>> {
        let mut of_required = None;
        self.dice += count as u64;
        self.agreeing.retain_mut(|stream| {
            let mut drawn: Vec<i64> = (0..count).map(|_| draw(&mut stream.dice, die)).collect();
            if stream.is_reversed {
                drawn.reverse();
            }
            let is_kept = agrees(&drawn);
            if self.required == Some(stream.generator) {
                of_required.get_or_insert(drawn);
            }
            is_kept
        });
        let still_agrees = self
            .agreeing
            .iter()
            .any(|stream| self.required == Some(stream.generator));
        if still_agrees { None } else { of_required }
    }

    fn not_from_the_seed(&self, difference: &str) -> Fault {
        let (generator, seed) = (self.required.unwrap_or_default(), self.seed.unwrap_or(0));
        Fault::new(format!(
            "{difference}: that is what {generator} gives from seed {seed}"
        ))
    }

    pub fn forget_rows(&mut self) {
        self.rows.clear();
    }

    pub fn histogram_row(&mut self, line: u64, face: i64, count: i64) -> Option<Fault> {
        // After the counts, some programs draw them again to scale.
        if self.has_histogram && self.rows.is_empty() && count < 1000 {
            return None;
        }
        if !(1..=6).contains(&face) {
            let fault = Fault::new(format!(
                "the histogram counts a face of {face}, but a die shows 1 to 6"
            ));
            let cause = match self.rows.first() {
                Some(&(_, 2, twos)) if count / 3 > twos => {
                    "two dice were added up, where one should be rolled"
                }
                _ => "the roll is off by one, and should be like rand() % 6 + 1",
            };
            return (count != 0).then(|| Fault {
                line,
                ..fault.because(cause)
            });
        }
        self.rows.push((line, face, count));
        if self.rows.len() == 6 {
            self.close_histogram()
        } else {
            None
        }
    }

    pub fn close_histogram(&mut self) -> Option<Fault> {
        let rows = std::mem::take(&mut self.rows);
        let last_line = rows.last()?.0;
        (self.compared, self.has_histogram) = (self.compared + 1, true);
        let identified = self.required.is_some() || self.dice >= ENOUGH_DICE;
        let streams = self.agreeing.iter().filter(|stream| {
            identified
                && self
                    .required
                    .is_none_or(|required| required == stream.generator)
        });
        let expected: Vec<(Generator, [u64; 6])> = streams
            .map(|stream| (stream.generator, stream.dice.clone().histogram()))
            .collect();
        let differs = |counts: &[u64; 6]| {
            rows.iter()
                .copied()
                .find(|&(_, face, count)| counts[face as usize - 1] as i64 != count)
        };
        // Seeding again for the histogram is within the assignment.
        let afresh = |generator| {
            self.seed
                .and_then(|seed| Dice::with_generator(generator, seed).ok())
                .map(|mut dice| dice.histogram())
        };
        let follows = expected.iter().any(|(_, counts)| differs(counts).is_none());
        if let Some((generator, counts)) = expected.first()
            && !follows
            && !expected
                .iter()
                .filter_map(|stream| afresh(stream.0))
                .any(|counts| differs(&counts).is_none())
            && let Some((line, face, count)) = differs(counts)
        {
            let wanted = counts[face as usize - 1];
            let message = format!(
                "the histogram has {count} for face {face}, but should have {wanted}: the dice so far are {generator}'s, and that is how its stream goes on"
            );
            return Some(Fault {
                line,
                ..Fault::new(message)
            });
        }
        self.histogram_follows_the_dice = follows;
        self.compared += if expected.is_empty() {
            0
        } else {
            rows.len() as u64
        };
        let sum: i128 = rows.iter().map(|row| i128::from(row.2)).sum();
        if sum != HISTOGRAM_ROLLS.into() || rows.iter().any(|row| row.2 < 0) {
            let lines = if rows[0].0 < last_line {
                format!(" on lines {} to {last_line}", rows[0].0)
            } else {
                String::new()
            };
            let message = format!(
                "the histogram{lines} adds up to {}, but should add up to {}",
                commas(sum),
                commas(HISTOGRAM_ROLLS)
            );
            return Some(Fault {
                line: last_line,
                ..Fault::new(message)
            });
        }
        let mut counts = [0; 6];
        rows.iter()
            .for_each(|&(_, face, count)| counts[face as usize - 1] += count as u64);
        // Only the first histogram is a bet, which keeps the false alarms within their share.
        if self.compared <= 7 {
            self.evidence = uneven_histogram(&counts);
        }
        None
    }
}
