//! The generators' names and seeds.

use std::fmt;
use std::str::FromStr;

use crate::support::error::{Error, Result};
use crate::support::safe_text::excerpt;
use crate::support::typed::whole_number;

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
    /// `std::default_random_engine` with `uniform_int_distribution`, in GCC's libstdc++.
    DefaultGcc,
    /// The same in Clang's libc++.
    DefaultLibcxx,
}

struct GeneratorFacts {
    name: &'static str,
    platform: &'static str,
    seed_bits: u32,
}

impl Generator {
    pub(crate) const ALL: [Self; 12] = [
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
        Self::DefaultGcc,
        Self::DefaultLibcxx,
    ];

    fn facts(self) -> GeneratorFacts {
        let facts = |name, platform, seed_bits| GeneratorFacts {
            name,
            platform,
            seed_bits,
        };
        match self {
            Self::ChaCha8 => facts("chacha8", "mudlark's own", 64),
            Self::Glibc => facts("glibc", "rand() on Linux", 32),
            Self::Msvc => facts("msvc", "rand() on Windows", 32),
            Self::Macos => facts("macos", "rand() on a Mac", 32),
            Self::Mt19937 => facts("mt19937", "std::mt19937 with GCC", 32),
            Self::Mt19937Libcxx => facts("mt19937-libcxx", "std::mt19937 with libc++", 32),
            Self::Python => facts("python", "Python's random.randint", 64),
            Self::Numpy => facts("numpy", "NumPy's default_rng", 64),
            Self::Java => facts("java", "java.util.Random", 63),
            Self::Matlab => facts("matlab", "MATLAB's randi", 32),
            Self::DefaultGcc => facts("default-gcc", "std::default_random_engine with GCC", 32),
            Self::DefaultLibcxx => facts(
                "default-libcxx",
                "std::default_random_engine with libc++",
                32,
            ),
        }
    }

    pub(crate) fn platform(self) -> &'static str {
        self.facts().platform
    }

    /// The seed that a program has if it sets none. The others then take one from the system.
    pub(crate) fn seed_when_unseeded(self) -> Option<u64> {
        match self {
            Self::Glibc | Self::Msvc | Self::Macos | Self::DefaultGcc | Self::DefaultLibcxx => {
                Some(1)
            }
            Self::Mt19937 | Self::Mt19937Libcxx | Self::Matlab => Some(5489),
            Self::ChaCha8 | Self::Python | Self::Numpy | Self::Java => None,
        }
    }

    pub(crate) fn check_seed(self, seed: impl Into<u128>) -> Result<u64> {
        let (seed, most) = (seed.into(), u64::MAX >> (64 - self.facts().seed_bits));
        u64::try_from(seed)
            .ok()
            .filter(|&seed| seed <= most)
            .ok_or_else(|| {
                Error::input(format!(
                    "the seed is out of range: {self} takes seeds from 0 to {most}"
                ))
            })
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.facts().name)
    }
}

impl FromStr for Generator {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL
            .into_iter()
            .find(|generator| generator.facts().name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::unknown(
                "generator",
                name,
                Self::ALL.map(|generator| generator.facts().name),
            )
        })
    }
}

/// Reads a typed seed. A negative one is `None`, which asks the front end for a fresh one.
pub fn parse_seed(text: &str, generator: Generator) -> Result<Option<u64>> {
    let not_a_number = || {
        Error::input(format!(
            "a seed is a whole number, not `{}`",
            excerpt(text.trim())
        ))
    };
    let seed = whole_number(text).ok_or_else(not_a_number)?;
    u128::try_from(seed)
        .ok()
        .map(|seed| generator.check_seed(seed))
        .transpose()
}

/// Each generator's name, and whose dice it gives.
pub fn platforms() -> impl Iterator<Item = (String, &'static str)> {
    Generator::ALL
        .into_iter()
        .map(|generator| (generator.to_string(), generator.platform()))
}
