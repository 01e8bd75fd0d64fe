//! The mean and the variance as fractions. Sums, products and exploding dice have them even where no list could.

use dashu_ratio::RBig;

use super::dice::{Exploding, by_value};
use super::evaluator::{Exact, of_a_die};
use crate::notation::tree::{DiceOperator, Modifier, Node, PoolTerm};
use crate::prob::{Chance, SparsePmf};

/// The means of a value and of its square.
pub struct RawMoments {
    pub mean: RBig,
    square: RBig,
}

impl RawMoments {
    /// For a part of a distribution, they are its share of the whole's.
    fn of(spread: &SparsePmf<Chance>) -> Self {
        let (mut mean, mut square) = (RBig::ZERO, RBig::ZERO);
        for (value, chance) in &spread.entries {
            let share = chance.fraction() * RBig::from(*value);
            square += &share * RBig::from(*value);
            mean += share;
        }
        Self { mean, square }
    }

    pub fn variance(&self) -> RBig {
        &self.square - &self.mean * &self.mean
    }

    fn negated(self) -> Self {
        Self {
            mean: -self.mean,
            ..self
        }
    }

    fn plus(&self, other: &Self) -> Self {
        let square = &self.square + &other.square + RBig::from(2) * &self.mean * &other.mean;
        Self {
            mean: &self.mean + &other.mean,
            square,
        }
    }

    /// By Wald's identities.
    fn repeated(&self, count: &Self) -> Self {
        let square = &count.mean * self.variance() + &count.square * &self.mean * &self.mean;
        Self {
            mean: &count.mean * &self.mean,
            square,
        }
    }

    /// A die's own roll, and then where it explodes, an independent `rest`.
    fn exploding(die: &Exploding<Chance>, rest: &Self) -> Self {
        let (stops, goes_on, chance) = (
            Self::of(&die.stops),
            Self::of(&die.goes_on),
            die.goes_on.mass().fraction(),
        );
        let across = RBig::from(2) * &goes_on.mean * &rest.mean;
        Self {
            mean: stops.mean + goes_on.mean + &chance * &rest.mean,
            square: stops.square + goes_on.square + across + chance * &rest.square,
        }
    }

    /// The rest is then like the whole, which gives an equation for each moment in turn.
    fn exploding_for_ever(die: &Exploding<Chance>) -> Self {
        let stopping = die.stops.mass().fraction();
        let mut known = Self {
            mean: RBig::ZERO,
            square: RBig::ZERO,
        };
        known.mean = Self::exploding(die, &known).mean / &stopping;
        known.square = Self::exploding(die, &known).square / stopping;
        known
    }
}

impl Exact {
    pub fn moments(&mut self, node: &Node) -> Option<RawMoments> {
        match node {
            Node::Bracketed(inner) => self.moments(inner),
            Node::Negative(inner) => Some(self.moments(inner)?.negated()),
            Node::Binary(left, DiceOperator::Add, right) => {
                Some(self.moments(left)?.plus(&self.moments(right)?))
            }
            Node::Binary(left, DiceOperator::Subtract, right) => {
                Some(self.moments(left)?.plus(&self.moments(right)?.negated()))
            }
            Node::Binary(left, DiceOperator::Multiply, right) => {
                let (left, right) = (self.moments(left)?, self.moments(right)?);
                Some(RawMoments {
                    mean: left.mean * right.mean,
                    square: left.square * right.square,
                })
            }
            Node::Pool(pool)
                if pool
                    .modifiers
                    .iter()
                    .all(|modifier| modifier.keep().is_none()) =>
            {
                Some(self.of_one_die(pool)?.repeated(&self.moments(&pool.count)?))
            }
            _ => Some(RawMoments::of(&self.whole(node)?)),
        }
    }

    /// The distribution, if it has an end and is affordable.
    pub fn whole(&mut self, node: &Node) -> Option<SparsePmf<Chance>> {
        (!node.explodes()).then(|| self.spread(node).ok()).flatten()
    }

    fn of_one_die(&mut self, pool: &PoolTerm) -> Option<RawMoments> {
        let fresh = of_a_die(&pool.die);
        let mut die = fresh.clone();
        for (place, modifier) in pool.modifiers.iter().enumerate() {
            let (first, extra) = match (modifier, &pool.modifiers[place + 1..]) {
                (Modifier::Explode(how, on), rest) if how.gains_dice => (
                    self.by_worth(by_value(&die, *on, 0), rest, pool).ok()?,
                    self.by_worth(by_value(&fresh, *on, how.penalty), rest, pool)
                        .ok()?,
                ),
                (Modifier::Explode(how, on), []) if !pool.is_counted() => {
                    (by_value(&die, *on, 0), by_value(&fresh, *on, how.penalty))
                }
                (Modifier::Explode(..), _) => return None,
                _ => {
                    die = self.modified(&die, modifier, pool).ok()?;
                    continue;
                }
            };
            return Some(RawMoments::exploding(
                &first,
                &RawMoments::exploding_for_ever(&extra),
            ));
        }
        Some(RawMoments::of(&die.map(|value| pool.worth(value))))
    }
}
