//! The way in: bytes to a report.

use super::audit::{Audit, CheckOptions};
use super::hand_in::confirm;
use super::known::{Halt, KnownReader};
use super::reader::Reader;
use super::report::{Report, not_text, too_large, unreadable};
use crate::rules::Game;
use crate::support::encoding::Lines;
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
        let mut transcript = Transcript::new(self);
        transcript.feed(contents.as_ref())?;
        transcript.finish()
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

/// One file being checked, as its bytes arrive.
pub struct Transcript<'a> {
    lines: Lines,
    options: &'a CheckOptions,
    bytes: u64,
    refusal: Option<Report>,
    reader: Reader<'a>,
    /// For as long as the file is in a known layout.
    known: Option<KnownReader<'a>>,
    /// The game whose layout it has, if that is not the one asked for.
    other_game: Option<&'static str>,
}

impl<'a> Transcript<'a> {
    pub fn new(checker: &'a Checker) -> Self {
        Self {
            lines: Lines::default(),
            options: &checker.0.options,
            bytes: 0,
            refusal: None,
            reader: Reader::new(&checker.0),
            known: KnownReader::new(&checker.0),
            other_game: None,
        }
    }

    /// Takes the next bytes. Returns whether there is any use in more.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<bool> {
        self.bytes += bytes.len() as u64;
        if self.bytes > limits::TRANSCRIPT_BYTES {
            self.refusal = Some(too_large());
        }
        self.read(Some(bytes))?;
        Ok(self.refusal.is_none())
    }

    pub fn finish(self) -> Result<Report> {
        let options = self.options;
        self.judge().map(|report| confirm(report, options))
    }

    fn judge(mut self) -> Result<Report> {
        self.read(None)?;
        if let Some(refusal) = self.refusal {
            return Ok(refusal);
        }
        let mut infer = || self.reader.finish().map(|()| self.reader.report());
        if let Some(name) = self.other_game {
            let inferred = infer()?;
            let is_told =
                inferred.verdict == super::Verdict::Unreadable && !inferred.fits.is_empty();
            return Ok(if is_told {
                inferred
            } else {
                unreadable(format!("this is the output of {name}, so check it as that"))
            });
        }
        let known = self
            .known
            .map(|known| known.finish(&mut infer))
            .transpose()?;
        known.flatten().map_or_else(infer, Ok)
    }

    /// `None` is the end of the file.
    fn read(&mut self, bytes: Option<&[u8]>) -> Result<()> {
        let mut heard = Ok(());
        let mut read = |line: &str| {
            match self.known.as_mut().map(|known| known.read(line)) {
                Some(Err(Halt::Rules(error))) => return Err(error),
                Some(Err(Halt::OtherGame(name))) => {
                    (self.known, self.other_game) = (None, Some(name))
                }
                Some(Err(Halt::OtherLayout)) => self.known = None,
                Some(Ok(())) | None => {}
            }
            self.reader.read(line)
        };
        let take = &mut |line: &str| heard = heard.clone().and_then(|()| read(line));
        if self.refusal.is_none() {
            let split = match bytes {
                Some(bytes) => self.lines.feed(bytes, take),
                None => self.lines.finish(take),
            };
            self.refusal = split.err().map(not_text);
        }
        heard
    }
}
