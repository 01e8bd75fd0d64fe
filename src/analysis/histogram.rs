//! Equal ranges of values, for a chart with room for only so many bars.

use super::odds::TruncatedPmf;
use crate::prob::common_unit;

pub struct Bins {
    first: i128,
    pub width: i128,
    count: usize,
    /// The values that occur are this far apart.
    pub spacing: i128,
}

/// The chance of the values from `low` to `high`.
pub struct Bin {
    pub low: i128,
    pub high: i128,
    pub chance: f64,
}

pub struct Histogram {
    pub bins: Vec<Bin>,
    /// The chances beyond the first and the last.
    pub below: f64,
    pub above: f64,
}

impl Bins {
    /// At most so many, of a round width. They cover all but `ignored` of the distribution at each end.
    pub fn new(listing: &TruncatedPmf, most: usize, ignored: f64) -> Self {
        let (low, high) = (listing.quantile(ignored), listing.quantile(1.0 - ignored));
        let spacing = i128::from(common_unit(
            listing.chances.iter().map(|(value, _)| value.abs_diff(low)),
        ));
        let (low, high) = (i128::from(low), i128::from(high));
        let of_width = |width: i128| {
            // Wider bins start at a round number, moved up to the next value that can occur.
            let first = if width == spacing {
                low
            } else {
                low - (low - low.rem_euclid(spacing)).rem_euclid(width)
            };
            Self {
                first,
                width,
                count: ((high - first) / width + 1).min(1 << 30) as usize,
                spacing,
            }
        };
        let round_widths =
            (0..).flat_map(|power| [1, 2, 5].map(|digit| spacing * digit * 10i128.pow(power)));
        round_widths
            .map(of_width)
            .find(|bins| bins.count <= most)
            .unwrap_or_else(|| of_width(spacing))
    }

    pub fn empty(&self) -> impl Iterator<Item = Bin> {
        let lows = (0..self.count as i128).map(|bin| self.first + bin * self.width);
        lows.map(|low| Bin {
            low,
            high: low + self.width - self.spacing,
            chance: 0.0,
        })
    }

    pub fn fill(&self, listing: &TruncatedPmf) -> Histogram {
        let mut histogram = Histogram {
            bins: self.empty().collect(),
            below: 0.0,
            above: 0.0,
        };
        for &(value, chance) in &listing.chances {
            match (i128::from(value) - self.first).div_euclid(self.width) {
                ..0 => histogram.below += chance,
                bin if bin < self.count as i128 => histogram.bins[bin as usize].chance += chance,
                _ => histogram.above += chance,
            }
        }
        histogram
    }
}
