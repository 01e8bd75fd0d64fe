//! The marks together, and the verdict.

use super::demand::Demand;
use super::evidence::Evidence;
use crate::check::grading::grade::{Grade, GradeVerdict, Mark, Outcome};
use crate::check::grading::rubric::{Check, Rubric};
use crate::support::tip::Tip;
use crate::support::words::{counted, joined};

impl Evidence<'_> {
    pub fn grade(&self, rubric: &Rubric) -> Grade {
        let marks: Vec<Mark> = rubric
            .0
            .iter()
            .map(|&(check, worth)| Mark {
                name: check.name(),
                worth,
                ..self.mark(check)
            })
            .collect();
        let with = |outcome| marks.iter().filter(move |mark| mark.outcome == outcome);
        let (faults, unfair): (Vec<&Mark>, Vec<&Mark>) =
            with(Outcome::Fail).partition(|mark| mark.name != Check::FairDice.name());
        let (verdict, summary) = match (faults.first(), unfair.first()) {
            (Some(fault), _) => (GradeVerdict::Wrong, fault.message.clone()),
            _ if !self.is_understood() => (GradeVerdict::Unreadable, self.why_unreadable()),
            (_, Some(unfair)) => (GradeVerdict::Suspect, unfair.message.clone()),
            _ => (
                GradeVerdict::Ok,
                self.what_was_tried(with(Outcome::Untested).map(|mark| mark.name).collect()),
            ),
        };
        Grade {
            verdict,
            marks,
            summary,
        }
    }

    fn mark(&self, check: Check) -> Mark {
        match check {
            Check::Builds => Mark::pass("it builds and starts"),
            Check::Ends => self.ends(),
            Check::Rule(_) | Check::FairDice | Check::Demand(_) if !self.is_understood() => {
                Mark::untested("its output was not understood")
            }
            Check::Rule(rule) => self.follows(rule),
            Check::FairDice => self.has_fair_dice(),
            Check::Demand(demand) => self.meets(demand),
        }
    }

    fn meets(&self, demand: Demand) -> Mark {
        let is_shown = |what: &str, is_found: bool| match is_found {
            true => Mark::pass(format!("it shows {what}")),
            false => Mark::untested(format!(
                "the assignment asks for {what}, which was not found"
            )),
        };
        match demand {
            Demand::Seed => self.takes_a_seed(),
            Demand::Echo => self.echoes(),
            Demand::OneRollAtATime => self.rolls_once_for_each_r(),
            Demand::QuitsAnyTime => self.quits_at_any_moment(),
            Demand::ShowsRolls => self.shows_each_roll(),
            Demand::Dashes => self.prints_dashes(),
            Demand::Scoreboard => self.shows_the_score(),
            Demand::Histogram => self.shows_the_histogram(),
            Demand::Figure(_, what, meanings) => is_shown(
                what,
                meanings
                    .iter()
                    .any(|meaning| self.reading.quantities.contains(meaning)),
            ),
            Demand::FinalScore => is_shown(
                "the final score",
                !self
                    .reading
                    .report
                    .not_found
                    .iter()
                    .any(|name| name == "final scores"),
            ),
        }
    }

    fn why_unreadable(&self) -> String {
        let report = &self.reading.report;
        let what = match &report.quote {
            Some(line) => format!("this line of its output was not understood: {line}"),
            None if report.rolls == 0 => "no dice were found in its output".to_owned(),
            None => "its dice were found, but not what it makes of them".to_owned(),
        };
        match self.runs.first().and_then(|run| {
            run.exchanges
                .last()
                .map(|last| &run.lines[last.first_line - 1])
        }) {
            Some(prompt) if report.rolls == 0 => {
                let advice = (self.audit.options.tips)(Tip::AnswerThePrompt);
                format!(
                    "{what}. Its last prompt, with our answer, was `{}`; {advice}",
                    crate::support::safe_text::excerpt(prompt.trim())
                )
            }
            _ => format!("{what}, so it must be marked by hand"),
        }
    }

    fn what_was_tried(&self, untested: Vec<&str>) -> String {
        let (rolls, runs) = (
            counted(self.reading.report.rolls, "roll", "rolls"),
            counted(self.runs.len(), "run", "runs"),
        );
        match untested[..] {
            [] => format!("{rolls} in {runs}"),
            _ => format!("{rolls} in {runs}; untested: {}", joined(untested, ", ")),
        }
    }
}
