//! Transcripts, one or a class of them.

use serde::Deserialize;

use super::contest::stops;
use super::wording::{Control, Wording};

use crate::check::{
    CheckOptions, Checker, Pattern, checker_with, point_out_same_dice, too_large, unreadable,
};
use crate::dice::{Generator, parse_seed};
use crate::play::contest::Until;
use crate::report::check::Checked;
use crate::rules::Game;
use crate::support::error::{Error, Result};
use crate::support::tip::Tip;
use crate::support::watch::{Watch, report_progress};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct CheckRequest {
    /// A negative one is unknown.
    pub seed: Option<String>,
    pub rng: Option<String>,
    pub until: Option<Vec<String>>,
    pub dice_pattern: Option<String>,
    pub score_pattern: Option<String>,
    pub explain: bool,
}

/// What a front end made of a file.
pub enum Contents {
    Read(Vec<u8>),
    TooLarge,
    /// With why.
    Unreadable(String),
}

impl CheckRequest {
    /// The seed and the stop of a run to `hand_in` stand where the request has none.
    pub fn checker(
        &self,
        game: &Game,
        hand_in: Option<(u64, Until)>,
        wording: Wording,
    ) -> Result<Checker> {
        let generator: Option<Generator> = self.rng.as_deref().map(str::parse).transpose()?;
        let typed_seed = self
            .seed
            .as_deref()
            .map(|seed| parse_seed(seed, generator.unwrap_or_default()))
            .transpose()?;
        let seed = typed_seed.flatten().or(hand_in.map(|run| run.0));
        if generator.is_some() && seed.is_none() {
            return Err(Error::input((wording.tips)(Tip::GeneratorNeedsASeed))
                .with_help("give the seed that the program was run with"));
        }
        let until = match self.until.as_deref() {
            Some(until @ [_, ..]) => stops(until)?,
            _ => Vec::from_iter(hand_in.map(|run| run.1)),
        };
        let pattern = |field, text: &Option<String>| {
            text.as_deref()
                .map(|text| Pattern::new(wording.label(field), text))
                .transpose()
        };
        let options = CheckOptions {
            seed,
            generator,
            until,
            dice_pattern: pattern(Control::DicePattern, &self.dice_pattern)?,
            score_pattern: pattern(Control::ScorePattern, &self.score_pattern)?,
            explain: self.explain,
            tips: wording.tips,
        };
        checker_with(game, options)
    }
}

/// Each file comes with its name, and is read only when its turn comes.
pub fn check_all(
    checker: &Checker,
    files: impl ExactSizeIterator<Item = (String, Contents)>,
    watch: &Watch,
) -> Result<Vec<Checked>> {
    let (mut all, count) = (Vec::new(), files.len());
    for (file, contents) in files {
        report_progress(watch, "Checking", all.len(), count)?;
        let report = match contents {
            Contents::Read(bytes) => checker.check(bytes)?,
            Contents::TooLarge => too_large(),
            Contents::Unreadable(why) => unreadable(why),
        };
        all.push(Checked { file, report });
    }
    point_out_same_dice(
        all.iter_mut()
            .map(|Checked { file, report }| (file.as_str(), report)),
    );
    Ok(all)
}
