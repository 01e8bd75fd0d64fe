//! From the lines of a file in a known layout to its report.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::picture::{Drawing, FramedDice};
use super::referee::{Referee, Refusal};
use super::statement::Statement;
use crate::assignments::Prescribed;
use crate::check::audit::Audit;
use crate::check::conclusion::{about_the_seed, accusing, unless_the_dice_are_suspect};
use crate::check::coverage::Untested;
use crate::check::dice_tests::DiceTests;
use crate::check::explain::{Explained, MAX_SENTENCES};
use crate::check::fault::Fault;
use crate::check::histogram::HistogramRow;

use crate::check::report::{Report, Verdict, unreadable};
use crate::check::series::SeriesProgress;
use crate::check::text::SourceListing;
use crate::check::text::templates::Line;
use crate::check::text::tokens;
use crate::rules::Value;
use crate::support::error::Result;
use crate::support::safe_text::excerpt;
use crate::support::typed::whole;
use crate::support::words::{counted, joined};

const MAX_REMARKS: usize = 100;

/// What the lines so far lead the next to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passage {
    Title,
    Play,
    Scoreboard,
    /// The rest of a hint or of the last words, which may have been wrapped.
    Aside,
}

pub struct KnownReader<'a> {
    audit: &'a Audit,
    referee: Referee,
    /// The built-in games with the same layouts, for as long as the file follows them.
    alternatives: Vec<(&'a str, Referee)>,
    prescribed: Option<Prescribed>,
    section: Passage,
    picture: FramedDice,
    listing: SourceListing,
    /// Prompts come again and again, and it takes the longest to find that a line says nothing.
    remarks: FxHashSet<String>,
    histogram: Vec<HistogramRow>,
    dice: DiceTests,
    seeds: Vec<i64>,
    is_a_rerun: bool,
    untested: Untested,
    series: SeriesProgress,
    explanation: Vec<Explained>,
    line: u64,
    last_line_of_play: u64,
}

impl<'a> KnownReader<'a> {
    /// `None` if the teacher has said where the figures are.
    pub fn new(audit: &'a Audit) -> Option<Self> {
        let built_in = audit
            .alternatives
            .iter()
            .filter(|alternative| alternative.mistake.is_none());
        let alternatives = built_in.map(|alternative| {
            (
                alternative.model.game.name(),
                Referee::new(&alternative.model.game),
            )
        });
        (audit.options.dice_pattern.is_none() && audit.options.score_pattern.is_none()).then(|| {
            Self {
                audit,
                referee: Referee::new(&audit.asked.game),
                alternatives: alternatives.collect(),
                prescribed: None,
                section: Passage::Title,
                picture: FramedDice::default(),
                listing: SourceListing::default(),
                remarks: FxHashSet::default(),
                histogram: Vec::new(),
                dice: DiceTests::new(&audit.options),
                seeds: Vec::new(),
                is_a_rerun: false,
                untested: Untested::new(&audit.asked),
                series: SeriesProgress::default(),
                explanation: Vec::new(),
                line: 0,
                last_line_of_play: 0,
            }
        })
    }

    pub fn read(&mut self, line: &str) -> std::result::Result<(), Refusal> {
        self.line += 1;
        self.follow(tokens::plain(line).trim())
    }

    fn statement_of(&mut self, line: &str) -> Statement {
        if self.remarks.contains(line) {
            return Statement::Remark;
        }
        let statement = Statement::of(line);
        if matches!(statement, Statement::Remark) && self.remarks.len() < MAX_REMARKS {
            self.remarks.insert(line.to_owned());
        }
        statement
    }

    fn follow(&mut self, line: &str) -> std::result::Result<(), Refusal> {
        let statement = match self.picture.read(line) {
            Drawing::Unfinished => return Ok(()),
            Drawing::Of(faces) => Statement::Drawn(faces),
            Drawing::None if line.is_empty() || self.listing.holds(line) || is_a_caption(line) => {
                return Ok(());
            }
            Drawing::None if line.starts_with('|') && self.audit.asked.game.has_a_view() => {
                return Ok(());
            }
            Drawing::None if self.referee.wants_more_faces() => {
                Statement::Rolled(line.split(' ').map(Value::from_word).collect())
            }
            Drawing::None => self.statement_of(line),
        };
        if self.referee.expects_text(line, &statement)?
            || self.is_beside_the_game(line, &statement)?
        {
            return Ok(());
        }
        self.note_the_layout(&statement)?;
        let place = Line {
            line: self.line,
            text: Rc::from(excerpt(line)),
        };
        self.alternatives.retain_mut(|(_, alternative)| {
            alternative.see(&statement, &place).is_ok() && alternative.log.faults.is_empty()
        });
        let (rolls, figures) = (self.referee.log.rolls, self.referee.log.figures);
        self.referee.see(&statement, &place)?;
        if self.prescribed.is_none() && !self.referee.log.faults.is_empty() {
            return Err(Refusal::OtherLayout);
        }
        self.see_the_dice(&statement, &place, self.referee.log.rolls > rolls);
        if self.referee.log.rolls > rolls || self.referee.log.figures > figures {
            self.last_line_of_play = self.line;
        }
        if self.audit.options.explain && self.explanation.len() < MAX_SENTENCES {
            let reading = reading(&statement, &self.referee);
            self.explanation.push(Explained {
                line: self.line,
                text: place.text.to_string(),
                reading,
            });
        }
        Ok(())
    }

    /// Deals with a line whose meaning comes from those before it, and notes what the next may be.
    fn is_beside_the_game(
        &mut self,
        line: &str,
        statement: &Statement,
    ) -> std::result::Result<bool, Refusal> {
        let total = line
            .rsplit_once("  ")
            .and_then(|(name, total)| Some((name.trim(), whole(total)?)));
        match (self.section, statement, total) {
            (Passage::Scoreboard, _, Some((name, total))) => {
                return self.referee.see_total(name, total).map(|()| true);
            }
            (
                Passage::Title,
                Statement::Unknown {
                    may_be_a_title: true,
                },
                _,
            )
            | (Passage::Aside, Statement::Unknown { .. }, _) => return Ok(true),
            (Passage::Title, Statement::Remark | Statement::Seed(_), _) => {}
            (_, Statement::Scoreboard, _) => self.section = Passage::Scoreboard,
            _ if line.chars().count() > 60
                && matches!(statement, Statement::Remark | Statement::Quit)
                && self.prescribed.is_none()
                || line.starts_with("Hint: ") =>
            {
                self.section = Passage::Aside
            }
            _ => self.section = Passage::Play,
        }
        Ok(false)
    }

    fn note_the_layout(&mut self, statement: &Statement) -> std::result::Result<(), Refusal> {
        use Statement::*;
        let layout = match statement {
            Row { .. } if self.prescribed != Some(Prescribed::Table) => {
                return Err(Refusal::OtherLayout);
            }
            Heading(_) => Prescribed::Table,
            Rolling(_) | RollNumber(_) => Prescribed::Log,
            RollAndTotal { .. } | Record { .. } => Prescribed::Craps,
            HistogramRow { .. } if self.prescribed != Some(Prescribed::Craps) => {
                return Err(Refusal::OtherLayout);
            }
            _ => return Ok(()),
        };
        let facts = self.audit.asked.game.facts;
        match (layout, statement) {
            (Prescribed::Craps, _) if facts.dice_stick => Err(Refusal::OtherGame("craps")),
            (_, Heading(3..)) if facts.is_for_money => Err(Refusal::OtherGame("mud")),
            // A craps program may number its rolls too.
            (Prescribed::Table | Prescribed::Log, _) if !facts.dice_stick => {
                Err(Refusal::OtherLayout)
            }
            (Prescribed::Craps, _) if !facts.is_for_money => Err(Refusal::OtherLayout),
            (_, Heading(dice)) if *dice != self.audit.asked.dice => Err(Refusal::OtherLayout),
            _ if *self.prescribed.get_or_insert(layout) != layout => Err(Refusal::OtherLayout),
            _ => Ok(()),
        }
    }

    fn see_the_dice(&mut self, statement: &Statement, place: &Line, has_rolled: bool) {
        match *statement {
            Statement::HistogramRow { face, count } => {
                if face == 1 && self.histogram.len() >= 6 {
                    self.close_histogram();
                }
                return self.histogram.push(HistogramRow {
                    line: place.line,
                    face,
                    count,
                });
            }
            Statement::Seed(seed) if self.referee.log.rolls > 0 || self.seeds.is_empty() => {
                self.close_histogram();
                self.dice.streams.start_again();
                self.series = SeriesProgress::default();
                self.is_a_rerun |=
                    seed >= 0 && self.seeds.contains(&seed) && self.referee.log.rolls > 0;
                self.seeds.truncate(1000);
                self.seeds.push(seed);
            }
            _ => {}
        }
        let roll = &self.referee.roll;
        if let Some(die) = &roll.die {
            self.untested.see(&roll.seen);
            if has_rolled {
                self.dice
                    .see_faces(die, &roll.seen.faces, place, self.is_a_rerun);
                if let Some(ending) = roll.seen.ending {
                    self.series.see_end(
                        ending,
                        self.referee.money(),
                        place.line,
                        &self.audit.options.until,
                    );
                }
            }
        }
        if !self.referee.log.faults.is_empty() {
            self.dice.streams.lose_track();
        }
    }

    fn close_histogram(&mut self) {
        let rows = std::mem::take(&mut self.histogram);
        match rows.windows(2).find(|two| two[1].face != two[0].face + 1) {
            Some(two) => {
                let misplaced = if two[0].face
                    == rows
                        .iter()
                        .take_while(|row| row.line <= two[0].line)
                        .count() as i64
                {
                    two[1]
                } else {
                    two[0]
                };
                let fault = Fault::new(format!(
                    "the histogram has a face of {} out of its turn",
                    misplaced.face
                ));
                self.dice.faults.push(Fault {
                    line: misplaced.line,
                    ..fault
                });
            }
            None => self.dice.see_histogram(&rows),
        }
    }

    /// `None` if nothing of a game was found in it. `causes` gives the faults that the inferring reader finds, which
    /// knows more of their causes.
    pub fn finish(mut self, causes: impl FnOnce() -> Result<Report>) -> Result<Option<Report>> {
        self.close_histogram();
        let (referee, asked) = (&self.referee, &self.audit.asked);
        let has_results = ["scores", "win and lose lines", "amounts of money"]
            .iter()
            .any(|kind| referee.log.found.contains(kind));
        let is_whole = referee.is_between_games() || referee.has_quit;
        let has_faults = !referee.log.faults.is_empty() || !self.dice.faults.is_empty();
        if referee.wants_more_faces()
            || !(has_results || has_faults || referee.has_quit && referee.log.rolls > 0)
        {
            return Ok(None);
        }
        let mut faults: Vec<Fault> = referee
            .log
            .faults
            .iter()
            .map(|slip| &slip.fault)
            .chain(&self.dice.faults)
            .cloned()
            .collect();
        faults.sort_by_key(|fault| fault.line);
        let mut fits: Vec<String> = self
            .alternatives
            .iter()
            .map(|(name, _)| (*name).to_owned())
            .collect();
        if referee.log.faults.is_empty() && asked.game.file.is_none() {
            fits.push(asked.game.name().to_owned());
        }
        fits.sort();
        let mut report = Report {
            rolls: referee.log.rolls,
            figures: referee.log.figures + self.dice.streams.compared,
            fits,
            generators: self.dice.streams.generators(),
            not_found: self.not_found(),
            untested: self.untested.in_words(),
            series: self.series,
            tests_a_result: has_results,
            fingerprint: self.dice.fingerprint(),
            seed: self.seeds.first().copied().filter(|&seed| seed >= 0),
            explanation: std::mem::take(&mut self.explanation),
            ..unreadable("")
        };
        if let (Some((name, _)), false) = (self.alternatives.first(), referee.log.faults.is_empty())
        {
            let first = faults
                .swap_remove(0)
                .because(format!("the file follows the rules of {name}"));
            report = accusing(report, &[first]);
        } else if has_faults {
            let inferred = causes()?;
            let mut explained = Vec::new();
            faults.retain_mut(|fault| {
                let same = inferred
                    .faults
                    .iter()
                    .find(|other| other.line == fault.line && other.has_a_cause);
                let figure = referee
                    .log
                    .faults
                    .iter()
                    .find(|own| own.fault.line == fault.line)
                    .map(|own| &own.figure);
                if let Some(same) = same
                    && fault.cause.is_none()
                {
                    fault.message.clone_from(&same.message);
                    explained.extend(figure);
                }
                // Once a figure's slip has a cause, its later slips are most likely that again.
                same.is_some() || figure.is_none_or(|figure| !explained.contains(&figure))
            });
            report = accusing(report, &faults);
        } else {
            let counts = report.what_was_compared(&counted(referee.log.games, "game", "games"));
            (report.verdict, report.message) =
                unless_the_dice_are_suspect(&self.dice, is_whole, counts);
            report.line = (report.verdict == Verdict::Incomplete).then_some(self.last_line_of_play);
        }
        Ok(Some(about_the_seed(
            report,
            &self.audit.options,
            &self.dice,
        )))
    }

    fn not_found(&self) -> Vec<String> {
        let asked = &self.audit.asked;
        let mut sought: Vec<&str> = asked.kind.sought().iter().map(|sought| sought.0).collect();
        if asked.kind.dice_stick() && self.prescribed != Some(Prescribed::Log) {
            sought.push("final scores");
        }
        if asked.kind.is_for_money() {
            sought.push("win and lose lines");
        }
        sought.retain(|kind| !self.referee.log.found.contains(kind));
        if asked.kind.has_histogram() && self.dice.streams.compared == 0 {
            sought.push("histogram counts");
        }
        sought.into_iter().map(str::to_owned).collect()
    }
}

/// The words under the stuck dice of a picture.
fn is_a_caption(line: &str) -> bool {
    line.split_whitespace()
        .all(|word| word.eq_ignore_ascii_case("stuck"))
}

/// For `--explain`.
fn reading(statement: &Statement, referee: &Referee) -> String {
    use Statement::*;
    let roll = || format!("roll {}", joined(&referee.roll.seen.faces, " "));
    match statement {
        Seed(seed) => format!("{seed} is the seed"),
        Row { dice, score } if dice.iter().all(Option::is_none) => {
            format!("{score} is the score")
        }
        Row { score, .. } => format!("{}; {score} is the score", roll()),
        RollAndTotal { total, .. } => format!("{}; {total} is the total", roll()),
        Rolling(_) | Rolled(_) | Drawn(_) => roll(),
        RollNumber(number) => format!("{number} is the roll's number"),
        StuckDice(_) => "the stuck dice".to_owned(),
        StuckCount(count) => format!("{count} is the number of stuck dice"),
        Target(target) => format!("{target} is the target"),
        Bonus { amount, .. } => format!("{amount} is the bonus"),
        Record {
            wins,
            losses,
            money,
        } => format!(
            "{wins} is the count of wins; {losses} is the count of losses; {money} is the money"
        ),
        Score(score)
        | Scored { score, .. }
        | Ended {
            score: Some(score), ..
        } => format!("{score} is the score"),
        Ended { .. } | Winner(_) => "the result".to_owned(),
        HistogramSize(_) | HistogramRow { .. } => "the histogram".to_owned(),
        Chose(_) => "a choice".to_owned(),
        SeriesTotal { total, .. } => format!("{total} is the total of the games"),
        Heading(_) | Turn(_) | Scoreboard | Quit | Remark | Unknown { .. } => String::new(),
    }
}
