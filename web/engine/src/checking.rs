//! Transcripts, one or a class of them.

use mudlark::front_end::report::check::{self as reports, Checked};
use mudlark::front_end::{
    CheckOptions, Pattern, checker_with, point_out_same_dice, report_progress, too_large,
};
use mudlark::{Error, Generator};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::games::GameChoice;
use crate::playing::seed_in;
use crate::{host, tips};

#[derive(Deserialize)]
pub struct Request {
    game: GameChoice,
    /// Their bytes come with the request, one after another.
    files: Vec<File>,
    seed: Option<String>,
    dice_pattern: Option<String>,
    score_pattern: Option<String>,
    explain: bool,
}

#[derive(Deserialize)]
struct File {
    name: String,
    /// `None` for one that was too large to send.
    length: Option<usize>,
}

impl Request {
    pub fn check(&self, mut bytes: &[u8]) -> Result<Json, Error> {
        let (checker, watch) = (
            checker_with(&self.game.game()?, self.options()?)?,
            host::watch(),
        );
        let mut all = Vec::new();
        for File { name, length } in &self.files {
            report_progress(&watch, "Checking", all.len(), self.files.len())?;
            let contents = length.and_then(|length| bytes.split_off(..length));
            let report =
                contents.map_or_else(|| Ok(too_large()), |contents| checker.check(contents))?;
            all.push(Checked {
                file: name.clone(),
                report,
            });
        }
        point_out_same_dice(
            all.iter_mut()
                .map(|Checked { file, report }| (file.as_str(), report)),
        );
        Ok(
            json!({ "rows": all.iter().map(reports::json).collect::<Vec<_>>(), "csv": reports::csv(&all) }),
        )
    }

    fn options(&self) -> Result<CheckOptions, Error> {
        let pattern = |label, text: &Option<String>| {
            text.as_deref()
                .map(|text| Pattern::new(label, text))
                .transpose()
        };
        Ok(CheckOptions {
            until: Vec::new(),
            seed: self
                .seed
                .as_deref()
                .map(|seed| seed_in(seed, Generator::default()))
                .transpose()?,
            generator: None,
            dice_pattern: pattern("the pattern for dice", &self.dice_pattern)?,
            score_pattern: pattern("the pattern for the score", &self.score_pattern)?,
            explain: self.explain,
            tips: tips::for_the_page,
        })
    }
}
