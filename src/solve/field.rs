//! The arithmetic that linear equations need: numbers that add, multiply and divide, but need have no order.

pub trait Field: Clone {
    const IS_EXACT: bool;

    fn whole(number: i64) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    /// About how many nanoseconds one sum or product of this size takes, with the bookkeeping around it.
    fn cost(&self) -> u64;

    fn zero() -> Self {
        Self::whole(0)
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self = self.plus(&a.times(b));
    }

    /// `start` plus the sum of the products.
    #[inline]
    fn dot<'a>(start: Self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self
    where
        Self: 'a,
    {
        let mut sum = start;
        pairs.for_each(|(a, b)| sum.add_product(a, b));
        sum
    }
}
