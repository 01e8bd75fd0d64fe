//! The way in: bytes to a report.

use super::audit::{Audit, CheckOptions};
use super::hand_in::confirm;
use super::known::{KnownReader, Refusal};
use super::reader::Reader;
use super::report::{Report, Verdict, not_text, too_large, unreadable};
use crate::games::all_games;
use crate::rules::Game;
use crate::support::encoding::decode;
use crate::support::error::Result;
use crate::support::limits;
use crate::support::tip::Tip;

/// Checks what another program printed against a game's rules.
///
/// ```
/// use mudlark::{Checker, Game, Verdict};
///
/// let checker = Checker::new(&Game::named("mud")?.with_options([("dice", "2")])?)?;
/// let report = checker.check("Die#1 Die#2 SUM\n6 4 10\n3 2 15\n5 Stuck 15\n")?;
/// assert_eq!((report.verdict(), report.line()), (Verdict::Wrong, Some(3)));
/// assert!(report.message().contains("should be 13"));
/// # Ok::<(), mudlark::Error>(())
/// ```
pub struct Checker(Audit);

impl Checker {
    /// A checker for one game, which can be used for any number of transcripts.
    ///
    /// # Errors
    /// If the game's rules fail, or it is not one that a transcript can show.
    pub fn new(game: &Game) -> Result<Self> {
        let options = CheckOptions {
            seed: None,
            generator: None,
            until: Vec::new(),
            dice_pattern: None,
            score_pattern: None,
            explain: false,
            tips: Tip::plain,
        };
        checker_with(game, options)
    }

    /// Gives the seed that the programs were run with, so that their generator can be named.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.options.seed = Some(seed);
        self
    }

    /// Checks the contents of one file, in any common encoding.
    ///
    /// # Errors
    /// Only if the game's own rules fail. Whatever is wrong with the transcript is in the report.
    pub fn check(&self, contents: impl AsRef<[u8]>) -> Result<Report> {
        let contents = contents.as_ref();
        if contents.len() as u64 > limits::TRANSCRIPT_BYTES {
            return Ok(too_large());
        }
        match decode(contents) {
            Err(what) => Ok(not_text(what)),
            Ok(text) if text.lines().any(|line| line.len() > limits::LINE_BYTES) => Ok(not_text(
                "not readable: it has a line longer than the limit of 64 KB",
            )),
            Ok(text) if text.trim().is_empty() => Ok(unreadable(
                "the file is empty; run the program, and save what it prints",
            )),
            Ok(text) => Ok(confirm(read(&text, &self.0)?, &self.0.options).quoting(&text)),
        }
    }
}

impl std::fmt::Debug for Checker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checker").finish_non_exhaustive()
    }
}

pub fn checker_with(game: &Game, options: CheckOptions) -> Result<Checker> {
    Audit::new(game, options).map(Checker)
}

/// The first game in the catalogue whose rules a transcript follows.
pub fn game_of(contents: &[u8]) -> Result<Option<Game>> {
    /// Each game reads it anew, so a long file is not worth the wait.
    const MAX_BYTES: usize = 200_000;
    if contents.len() > MAX_BYTES {
        return Ok(None);
    }
    let follows = |game: &Game| {
        Checker::new(game)
            .and_then(|checker| checker.check(contents))
            .is_ok_and(|report| report.verdict == Verdict::Ok)
    };
    Ok(all_games()?.into_iter().find(follows))
}

/// The report is that of the reader of known layouts, if it can follow the whole text.
fn read(text: &str, audit: &Audit) -> Result<Report> {
    let infer = || {
        let mut reader = Reader::new(audit);
        text.lines().try_for_each(|line| reader.read(line))?;
        reader.finish()?;
        Ok(reader.report())
    };
    let Some(mut known) = KnownReader::new(audit) else {
        return infer();
    };
    match text.lines().try_for_each(|line| known.read(line)) {
        Ok(()) => known.finish(infer)?.map_or_else(infer, Ok),
        Err(Refusal::OtherLayout) => infer(),
        Err(Refusal::Rules(error)) => Err(error),
        Err(Refusal::OtherGame(name)) => {
            let inferred = infer()?;
            if inferred.verdict == Verdict::Unreadable && !inferred.fits.is_empty() {
                return Ok(inferred);
            }
            Ok(unreadable(format!(
                "this is the output of {name}, so check it as that"
            )))
        }
    }
}
