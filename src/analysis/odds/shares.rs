//! Who has the best total, when the players' totals are independent.

use crate::prob::Pmf;
use crate::support::error::Result;
use crate::support::watch::Meter;

/// Sorting one chance and sharing it out costs about this many multiplications.
const WORK_A_CHANCE: u64 = 100;

/// Each seat's chance of winning outright, and the chance of a tie, as they are added up.
pub struct Shares {
    pub seats: Vec<f64>,
    pub tie: f64,
}

/// One seat's final totals, and its chance of being lower than anyone's.
pub struct Finisher<'a> {
    pub totals: &'a Pmf,
    pub trails: f64,
}

struct SeatTotal {
    total: i64,
    seat: usize,
    chance: f64,
}

impl Shares {
    /// Adds the chances that each seat has the highest total, or that it is shared.
    pub fn add_best_totals(&mut self, seats: &[Finisher<'_>], meter: &mut Meter) -> Result<()> {
        let mut all = Vec::new();
        for (seat, finisher) in seats.iter().enumerate() {
            all.extend(finisher.totals.iter().map(|(total, chance)| SeatTotal {
                total,
                seat,
                chance,
            }));
        }
        meter.spend(all.len() as u64 * WORK_A_CHANCE)?;
        all.sort_by_key(|entry| entry.total);
        let mut below: Vec<f64> = seats.iter().map(|finisher| finisher.trails).collect();
        let (mut on, mut later_below) = (vec![0.0; seats.len()], vec![1.0; seats.len() + 1]);
        for level in all.chunk_by(|a, b| a.total == b.total) {
            on.fill(0.0);
            level.iter().for_each(|entry| on[entry.seat] = entry.chance);
            (0..seats.len())
                .rev()
                .for_each(|seat| later_below[seat] = later_below[seat + 1] * below[seat]);
            self.add_level(&on, &below, &later_below);
            below
                .iter_mut()
                .zip(&on)
                .for_each(|(below, on)| *below += on);
        }
        Ok(())
    }

    /// For one total as the highest. By seat: the chance of being on it, of being below it, and that this seat and all
    /// later ones are below it.
    fn add_level(&mut self, on: &[f64], below: &[f64], later_below: &[f64]) {
        // The chances that none, one or more of the seats so far are on this total, with the rest lower.
        let (mut none, mut one, mut more) = (1.0, 0.0, 0.0);
        for (seat, (on, below)) in on.iter().zip(below).enumerate() {
            self.seats[seat] += none * on * later_below[seat + 1];
            more = more * (below + on) + one * on;
            one = one * below + none * on;
            none *= below;
        }
        self.tie += more;
    }
}
