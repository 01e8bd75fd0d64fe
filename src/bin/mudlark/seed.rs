//! Seeds, typed or taken from the clock.

use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use mudlark::Generator;
use mudlark::app::text::parse_seed;

use crate::failure::Result;
use crate::{args, screen};

#[derive(Clone, Copy)]
pub struct Seed {
    pub number: u64,
    is_from_the_clock: bool,
}

impl Seed {
    pub fn new(given: Option<u64>) -> Self {
        // The hasher's random keys tell apart runs that start within one tick. Every generator takes 31 bits.
        let clock = || RandomState::new().hash_one(SystemTime::now()) >> 33;
        Self {
            number: given.unwrap_or_else(clock),
            is_from_the_clock: given.is_none(),
        }
    }

    /// Reports a seed from the clock, so that the run can be repeated.
    pub fn announce(self) {
        if self.is_from_the_clock {
            screen::aside(format_args!("Seed: {}", self.number));
        }
    }
}

/// `None` if it is absent or negative.
pub fn given(text: Option<&str>, generator: Generator) -> Result<Option<u64>> {
    Ok(text
        .map(|text| parse_seed(text, generator))
        .transpose()?
        .flatten())
}

pub fn generator(flags: &args::Dice) -> Result<Generator> {
    Ok(flags
        .rng
        .as_deref()
        .map_or(Ok(Generator::default()), str::parse)?)
}
