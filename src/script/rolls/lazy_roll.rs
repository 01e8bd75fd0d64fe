//! A roll whose dice are known only as far as the rules have looked at them.
//!
//! Its dice are in *parts*: so many show one of these faces, and perhaps with this total. Each answer here either
//! follows from the parts, or says which part has to be narrowed first. With equal continuations merged, going a face at a
//! time is the algorithm of Liu, "Icepool: efficient computation of dice pool probabilities" (2022).

use std::rc::Rc;

use smallvec::SmallVec;

use super::dice::NamedDie;
use super::faces::FaceSet;
use crate::script::values::order::{order, same};
use crate::script::values::value::{Kept, LazyDice, Val};

pub struct LazyRoll {
    pub die: Rc<NamedDie>,
    /// None is empty, and no two share a face.
    pub parts: SmallVec<[RollPart; 3]>,
}

impl Clone for LazyRoll {
    fn clone(&self) -> Self {
        Self {
            die: self.die.clone(),
            parts: self.parts.clone(),
        }
    }

    fn clone_from(&mut self, other: &Self) {
        self.die.clone_from(&other.die);
        self.parts.clear();
        self.parts.extend(other.parts.iter().cloned());
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RollPart {
    pub faces: FaceSet,
    pub count: usize,
    /// Never kept for a single face.
    pub total: Option<i64>,
}

/// What has to be found out about a part.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Narrowing {
    /// How many of its dice show these faces.
    Split(FaceSet),
    Total,
    EveryFace,
}

pub struct Unknown {
    pub part: usize,
    pub narrowing: Narrowing,
}

pub type Known<T> = Result<T, Unknown>;

impl RollPart {
    pub fn new(faces: FaceSet, count: usize, total: Option<i64>) -> Self {
        Self {
            total: if faces.is_single() { None } else { total },
            faces,
            count,
        }
    }
}

impl LazyRoll {
    /// The part of `faces` that some die can still show.
    pub fn possible(&self, faces: &FaceSet) -> FaceSet {
        self.parts
            .iter()
            .fold(FaceSet::default(), |all, part| all.with(&part.faces))
            .shared_with(faces)
    }

    pub fn value<'a>(&'a self, dice: &'a LazyDice, rank: usize) -> &'a Val {
        dice.mapped
            .as_ref()
            .map_or(&self.die.faces[rank], |mapped| &mapped[rank])
    }

    /// The faces of these dice whose values pass a test.
    pub fn faces_where(&self, dice: &LazyDice, test: impl Fn(&Val) -> bool) -> FaceSet {
        self.possible(&dice.faces)
            .ranks()
            .filter(|&rank| test(self.value(dice, rank)))
            .collect()
    }

    /// Whether a part shows only these faces, as opposed to none of them.
    fn lies_within(&self, part: usize, faces: &FaceSet) -> Known<bool> {
        let shared = self.parts[part].faces.shared_with(faces);
        if shared.is_empty() || shared == self.parts[part].faces {
            Ok(!shared.is_empty())
        } else {
            Err(Unknown {
                part,
                narrowing: Narrowing::Split(shared),
            })
        }
    }

    pub fn count(&self, faces: &FaceSet) -> Known<usize> {
        (0..self.parts.len()).try_fold(0, |count, part| {
            Ok(count
                + if self.lies_within(part, faces)? {
                    self.parts[part].count
                } else {
                    0
                })
        })
    }

    pub fn length(&self, dice: &LazyDice) -> Known<usize> {
        Ok(self
            .count(&dice.faces)?
            .min(dice.kept.map_or(usize::MAX, |kept| kept.count)))
    }

    /// The highest or lowest value that any of these faces has, and all those that have it.
    fn end<'a>(
        &'a self,
        dice: &'a LazyDice,
        faces: &FaceSet,
        is_highest: bool,
    ) -> Option<(&'a Val, FaceSet)> {
        let faces = self.possible(faces);
        if dice.mapped.is_none() {
            let rank = if is_highest {
                faces.highest()
            } else {
                faces.lowest()
            }?;
            return Some((self.value(dice, rank), FaceSet::only(rank)));
        }
        let values = faces.ranks().map(|rank| self.value(dice, rank));
        let end = if is_highest {
            values.max_by(|a, b| order(a, b))
        } else {
            values.min_by(|a, b| order(a, b))
        }?;
        Some((
            end,
            faces
                .ranks()
                .filter(|&rank| same(self.value(dice, rank), end))
                .collect(),
        ))
    }

    /// The values at one end, from that end inwards.
    pub fn ends(&self, dice: &LazyDice, kept: Kept) -> Known<Vec<Val>> {
        let (mut found, mut left) = (Vec::new(), dice.faces.clone());
        while found.len() < kept.count
            && let Some((value, faces)) = self.end(dice, &left, kept.are_highest)
        {
            found.resize(
                (found.len() + self.count(&faces)?).min(kept.count),
                value.clone(),
            );
            left = left.without(&faces);
        }
        Ok(found)
    }

    /// As an ordinary array.
    pub fn settled(&self, dice: &LazyDice) -> Known<Val> {
        if let Some(kept) = dice.kept {
            let mut values = self.ends(dice, kept)?;
            values.sort_by(order);
            return Ok(Val::list(values));
        }
        let mut counts: SmallVec<[(usize, usize); 8]> = SmallVec::new();
        for (
            part,
            &RollPart {
                ref faces,
                count,
                total,
            },
        ) in self.parts.iter().enumerate()
        {
            if !faces.meets(&dice.faces) {
                continue;
            }
            let Some(rank) = faces.lowest() else { continue };
            self.lies_within(part, &dice.faces)?;
            if !faces.is_single() {
                let narrowing = total.map_or(Narrowing::EveryFace, |_| {
                    Narrowing::Split(FaceSet::only(rank))
                });
                return Err(Unknown { part, narrowing });
            }
            counts.push((rank, count));
        }
        counts.sort_unstable();
        Ok(Val::list(counts.into_iter().flat_map(|(rank, count)| {
            std::iter::repeat_n(self.value(dice, rank).clone(), count)
        })))
    }

    /// Adds up as much as is known, and takes that out of `dice`, so that continuations merge on the sum so far.
    /// The values must be integers, and small enough for any sum of them.
    pub fn sum(&self, dice: &mut LazyDice) -> Known<i64> {
        while let Some((amount, faces, count)) = self.next_to_sum(dice)? {
            dice.summed += amount;
            dice.faces = dice.faces.without(&faces);
            dice.kept.iter_mut().for_each(|kept| kept.count -= count);
        }
        Ok(dice.summed)
    }

    /// What some of the dice add, with their faces and how many they are.
    fn next_to_sum(&self, dice: &LazyDice) -> Known<Option<(i64, FaceSet, usize)>> {
        let times = |value: &Val, count: usize| value.int().unwrap_or(0) * count as i64;
        if dice.kept.is_some() || dice.mapped.is_some() {
            let Kept {
                count: most,
                are_highest,
            } = dice.kept.unwrap_or(Kept {
                count: usize::MAX,
                are_highest: true,
            });
            let (Some((value, faces)), 1..) = (self.end(dice, &dice.faces, are_highest), most)
            else {
                return Ok(None);
            };
            let count = self.count(&faces)?.min(most);
            return Ok(Some((times(value, count), faces, count)));
        }
        let Some(part) = self
            .parts
            .iter()
            .position(|part| part.faces.meets(&dice.faces))
        else {
            return Ok(None);
        };
        self.lies_within(part, &dice.faces)?;
        let RollPart {
            ref faces,
            count,
            total,
        } = self.parts[part];
        let of_one_face = || match faces.lowest() {
            Some(rank) if faces.is_single() => Some(times(self.value(dice, rank), count)),
            _ => None,
        };
        let amount = total.or_else(of_one_face).ok_or(Unknown {
            part,
            narrowing: Narrowing::Total,
        })?;
        Ok(Some((amount, faces.clone(), count)))
    }
}
