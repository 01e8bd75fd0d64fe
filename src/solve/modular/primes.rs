//! The primes that the solver works with.

/// Every prime is below 2 to this power, so that a product of two residues is a whole number that a float holds exactly.
pub const PRIME_BITS: u32 = 27;
/// How many numbers are sieved at a time.
const SEGMENT: u32 = 1 << 14;

/// The largest first. There are more than three million, and each has all of [`PRIME_BITS`].
pub fn primes() -> impl Iterator<Item = u32> {
    let segments = (1 << (PRIME_BITS - 1)) / SEGMENT..(1 << PRIME_BITS) / SEGMENT;
    segments.rev().flat_map(|segment| sieve(segment * SEGMENT))
}

fn sieve(first: u32) -> impl Iterator<Item = u32> {
    let end = first + SEGMENT;
    let mut is_prime = vec![true; SEGMENT as usize];
    for divisor in 2..=end.isqrt() {
        for multiple in (first.next_multiple_of(divisor)..end).step_by(divisor as usize) {
            is_prime[(multiple - first) as usize] = false;
        }
    }
    (first..end)
        .rev()
        .filter(move |number| is_prime[(number - first) as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_agrees_with_trial_division_across_segments() {
        let is_prime =
            |number: &u32| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
        let top = (1 << PRIME_BITS) - SEGMENT - 500..1 << PRIME_BITS;
        let expected: Vec<u32> = top.rev().filter(is_prime).collect();
        assert_eq!(primes().take(expected.len()).collect::<Vec<_>>(), expected);
    }
}
