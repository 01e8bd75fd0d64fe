//! All that is known of one program.

use std::collections::BTreeSet;

use crate::check::audit::Audit;
use crate::check::grading::reading::Reading;
use crate::check::grading::run::Run;
use crate::check::grading::situation::Situation;
use crate::check::grading::slips::RunRead;

pub struct Evidence<'a> {
    pub audit: &'a Audit,
    pub wanted: &'a BTreeSet<Situation>,
    pub runs: Vec<Run>,
    pub reading: Reading,
    pub seeds: Option<SeedTrial>,
}

/// Which runs were given the same seed, another, and a negative one.
#[derive(Clone, Copy)]
pub struct SeedTrial {
    pub same: [Option<usize>; 2],
    pub other: Option<usize>,
    pub negative: [Option<usize>; 2],
}

impl Evidence<'_> {
    pub fn each_run(&self) -> impl Iterator<Item = (&Run, &RunRead)> {
        self.runs.iter().zip(&self.reading.runs)
    }

    pub fn has_dice(&self) -> bool {
        self.reading.report.rolls > self.runs.len() as u64
    }
}
