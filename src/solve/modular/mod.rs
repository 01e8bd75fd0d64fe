//! Exact answers without long fractions: a process is solved modulo many primes, and each figure is put together once.
//!
//! Fractions spend their time in greatest common divisors at every node, and browsers are slow at those.

mod exact_process;
mod figures;
mod numerators;
mod primes;
mod remainders;
mod residues;
mod scale;

pub use exact_process::ExactProcess;
