//! A probability mass function that lists its values one by one, with chances of either kind of [`Weight`].

use super::arithmetic::Weight;

/// A distribution, or a part of one.
#[derive(Clone)]
pub struct SparsePmf<W> {
    /// Ascending, and none with a weight of zero.
    pub entries: Vec<(i64, W)>,
    /// A bound on the chance that has been left out.
    pub lost: f64,
}

impl<W: Weight> SparsePmf<W> {
    pub const NOTHING: Self = Self {
        entries: Vec::new(),
        lost: 0.0,
    };

    pub fn certain(value: i64) -> Self {
        Self {
            entries: vec![(value, W::one())],
            lost: 0.0,
        }
    }

    /// From entries in any order, which may repeat a value.
    pub fn gathered(mut entries: Vec<(i64, W)>, lost: f64) -> Self {
        entries.sort_by_key(|(value, _)| *value);
        entries.dedup_by(|(value, weight), (earlier, sum)| {
            if value == earlier {
                sum.add(weight);
            }
            value == earlier
        });
        entries.retain(|(_, weight)| !weight.is_zero());
        Self { entries, lost }
    }

    pub fn mass(&self) -> W {
        let mut mass = W::zero();
        self.entries.iter().for_each(|(_, weight)| mass.add(weight));
        mass
    }

    pub fn map(&self, change: impl Fn(i64) -> i64) -> Self {
        Self::gathered(
            self.entries
                .iter()
                .map(|(value, weight)| (change(*value), weight.clone()))
                .collect(),
            self.lost,
        )
    }

    /// The part that passes a test, and the rest, which takes what was lost.
    pub fn split(&self, test: impl Fn(i64) -> bool) -> (Self, Self) {
        let (passing, rest) = self
            .entries
            .iter()
            .cloned()
            .partition(|(value, _)| test(*value));
        (
            Self {
                entries: passing,
                lost: 0.0,
            },
            Self {
                entries: rest,
                lost: self.lost,
            },
        )
    }

    pub fn scaled(&self, by: &W) -> Self {
        let entries = self
            .entries
            .iter()
            .map(|(value, weight)| (*value, weight.times(by)));
        Self {
            entries: entries.filter(|(_, weight)| !weight.is_zero()).collect(),
            lost: self.lost * by.float(),
        }
    }

    /// Two parts of one distribution, put together.
    pub fn or(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        Self::gathered(self.entries, self.lost + other.lost)
    }

    pub fn cost(&self) -> u64 {
        self.entries.last().map_or(1, |(_, weight)| weight.cost())
    }

    /// The lowest value and the highest. There must be one.
    pub fn ends(&self) -> (i64, i64) {
        (self.entries[0].0, self.entries[self.entries.len() - 1].0)
    }

    /// Leaves out no more than this much at each end.
    pub fn trim(&mut self, most: f64) {
        for _each_end in 0..2 {
            let mut trimmed = 0.0;
            while let Some((_, weight)) = self
                .entries
                .pop_if(|(_, weight)| trimmed + weight.float() <= most)
            {
                trimmed += weight.float();
            }
            self.lost += trimmed;
            self.entries.reverse();
        }
    }
}
