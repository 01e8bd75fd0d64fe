//! The generators' names and seeds.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// Whose dice a seed gives. It parses from, and displays as, the name that `--rng` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Generator {
    /// mudlark's own.
    #[default]
    ChaCha8,
    /// `rand() % 6 + 1` on Linux.
    Glibc,
    /// `rand() % 6 + 1` on Windows.
    Msvc,
    /// `rand() % 6 + 1` on a Mac.
    Macos,
    /// `std::mt19937` with `uniform_int_distribution`, in GCC 11 and later.
    Mt19937,
    /// The same in Clang's libc++.
    Mt19937Libcxx,
    /// Python 3's `random.randint(1, 6)`.
    Python,
    /// NumPy's `default_rng(seed).integers(1, 7)`.
    Numpy,
    /// Java's `new Random(seed).nextInt(6) + 1`.
    Java,
    /// MATLAB's `rng(seed); randi(6)`.
    Matlab,
}

impl Generator {
    pub(crate) const ALL: [Self; 10] = [
        Self::ChaCha8,
        Self::Glibc,
        Self::Msvc,
        Self::Macos,
        Self::Mt19937,
        Self::Mt19937Libcxx,
        Self::Python,
        Self::Numpy,
        Self::Java,
        Self::Matlab,
    ];

    /// Its name, the platform that it stands for, and the bits in a seed.
    fn facts(self) -> (&'static str, &'static str, u32) {
        match self {
            Self::ChaCha8 => ("chacha8", "mudlark's own", 64),
            Self::Glibc => ("glibc", "rand() on Linux", 32),
            Self::Msvc => ("msvc", "rand() on Windows", 32),
            Self::Macos => ("macos", "rand() on a Mac", 32),
            Self::Mt19937 => ("mt19937", "std::mt19937 with GCC", 32),
            Self::Mt19937Libcxx => ("mt19937-libcxx", "std::mt19937 with libc++", 32),
            Self::Python => ("python", "Python's random.randint", 64),
            Self::Numpy => ("numpy", "NumPy's default_rng", 64),
            Self::Java => ("java", "java.util.Random", 63),
            Self::Matlab => ("matlab", "MATLAB's randi", 32),
        }
    }

    pub(crate) fn platform(self) -> &'static str {
        self.facts().1
    }

    pub(crate) fn check_seed(self, seed: impl Into<u128>) -> Result<u64> {
        let (seed, most) = (seed.into(), u64::MAX >> (64 - self.facts().2));
        u64::try_from(seed)
            .ok()
            .filter(|&seed| seed <= most)
            .ok_or_else(|| Error::input(format!("the seed is out of range: {self} takes seeds from 0 to {most}")))
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.facts().0)
    }
}

impl FromStr for Generator {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|generator| generator.facts().0.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown("generator", name, Self::ALL.map(|generator| generator.facts().0)))
    }
}
