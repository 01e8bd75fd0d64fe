//! Gives each different item a number, counting from 0.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone)]
pub struct Interner<T> {
    pub items: Vec<T>,
    index: HashTable<u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            index: HashTable::new(),
        }
    }
}

impl<T: Eq + std::hash::Hash> Interner<T> {
    #[inline]
    pub fn find<Q: Eq + std::hash::Hash + ?Sized>(&self, item: &Q) -> Option<u32>
    where
        T: std::borrow::Borrow<Q>,
    {
        self.index
            .find(FxBuildHasher.hash_one(item), |&at| {
                self.items[at as usize].borrow() == item
            })
            .copied()
    }

    /// Growing a table hashes every item again, which is slow for long ones.
    pub fn reserve(&mut self, more: usize) {
        let Self { items, index } = self;
        index.reserve(more, |&at| FxBuildHasher.hash_one(&items[at as usize]));
        items.reserve(more);
    }

    #[inline]
    pub fn number(&mut self, item: T) -> u32 {
        let Self { items, index } = self;
        let hash = |item: &T| FxBuildHasher.hash_one(item);
        let entry = index.entry(
            hash(&item),
            |&at| items[at as usize] == item,
            |&at| hash(&items[at as usize]),
        );
        let next = items.len() as u32;
        let number = *entry.or_insert(next).get();
        if number == next {
            items.push(item);
        }
        number
    }
}
