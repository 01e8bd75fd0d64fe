//! The checks for a game, and the order of the experiments that settle them.

use super::calibration::{Calibration, calibrate};
use super::cases::Cases;
use super::dealer::Manner;
use super::demands::Demands;
use super::departure::Departure;
use super::examiner::Examiner;
use super::figures::Figures;
use super::lab::Lab;
use super::marks::{CheckGroup, Criterion, Grade, GradeVerdict, Mark, MarkResult};
use super::program::{Program, RunEnd};
use super::quantities::Role;
use super::replay::shown_by;
use super::run::{Run, exchange, text_of};
use super::steps::Rule;
use super::typist::{OwnAnswer, Typist};
use super::{conduct, structure, unsteered, winners};
use crate::assignments::{Assignment, Demand, Prescribed, Structure};
use crate::rules::Game;
use crate::support::error::{Error, Result};
use crate::support::safe_text::excerpt;
use crate::support::tip::{Tip, Tips};
use crate::support::words::{joined, listed};

const MAX_POINTS: f64 = 1_000_000.0;
/// What C's and C++'s generators have until they are seeded. Any other fixed seed is there on purpose.
const DEFAULT_SEEDS: [&str; 2] = ["1", "5489"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum RubricItem {
    Builds,
    Ends,
    Rule(Rule),
    /// The points that a rule file pays.
    Score,
    FairDice,
    Demand(Demand),
    Structure(Structure),
}

impl RubricItem {
    fn name_and_group(self) -> (&'static str, CheckGroup) {
        match self {
            Self::Builds => ("builds", CheckGroup::Basics),
            Self::Ends => ("ends", CheckGroup::Basics),
            Self::Rule(rule) => (rule.name(), CheckGroup::Rules),
            Self::Score => ("score", CheckGroup::Rules),
            Self::FairDice => ("fair-dice", CheckGroup::Rules),
            Self::Demand(demand) => (demand.name_and_words().0, CheckGroup::Output),
            Self::Structure(structure) => (structure.name_and_words().0, CheckGroup::Structure),
        }
    }

    fn criterion(self, worth: f64) -> Criterion {
        let about = match self {
            Self::Builds => "It builds",
            Self::Ends => "It ends, and never crashes",
            Self::Rule(rule) => rule.subject(),
            Self::Score => "What it pays is shown, and is right",
            Self::FairDice => "Its dice are fair",
            Self::Demand(demand) => demand.name_and_words().1,
            Self::Structure(structure) => structure.name_and_words().1,
        };
        Criterion {
            name: self.name_and_group().0,
            about,
            worth,
        }
    }

    /// In the order of a report.
    fn all(rules: &[Rule], has_a_score: bool, assignment: Option<&Assignment>) -> Vec<Self> {
        let mut checks = vec![Self::Builds, Self::Ends];
        checks.extend(rules.iter().copied().map(Self::Rule));
        if rules.is_empty() {
            checks.push(Self::Rule(Rule::GameEnds));
        }
        if has_a_score {
            checks.push(Self::Score);
        }
        checks.push(Self::FairDice);
        if let Some(assignment) = assignment {
            checks.extend(assignment.demands.iter().copied().map(Self::Demand));
            checks.extend(assignment.structure.iter().copied().map(Self::Structure));
        }
        checks
    }
}

/// Marks that are settled, and the mark of every other check.
struct SettledMarks {
    settled: Vec<(RubricItem, Mark)>,
    otherwise: Mark,
    is_steered: bool,
    /// All that it printed.
    output: String,
}

impl SettledMarks {
    fn only(otherwise: Mark) -> Self {
        Self {
            settled: Vec::new(),
            otherwise,
            is_steered: false,
            output: String::new(),
        }
    }

    fn with(mut self, check: RubricItem, mark: Mark) -> Self {
        self.settled.push((check, mark));
        self
    }
}

pub struct Grader {
    game: Game,
    assignment: Option<&'static Assignment>,
    cases: Cases,
    /// Each check in order, with its points.
    rubric: Vec<(RubricItem, f64)>,
    answers: Vec<OwnAnswer>,
    tips: Tips,
}

impl Grader {
    pub fn new(game: &Game, answers: Vec<OwnAnswer>, tips: Tips) -> Result<Self> {
        let (cases, assignment) = (Cases::plan(game)?, Assignment::of(game));
        let has_a_score = game.file.is_some() && assignment.is_none() && cases.has_points();
        let checks = RubricItem::all(&cases.rules, has_a_score, assignment);
        Ok(Self {
            game: game.clone(),
            assignment,
            cases,
            rubric: checks.into_iter().map(|check| (check, 1.0)).collect(),
            answers,
            tips,
        })
    }

    pub fn set_points(&mut self, name: &str, points: &str) -> Result<()> {
        let names = joined(
            self.rubric
                .iter()
                .map(|(check, _)| check.name_and_group().0),
            ", ",
        );
        let Some((_, worth)) = self
            .rubric
            .iter_mut()
            .find(|(check, _)| check.name_and_group().0.eq_ignore_ascii_case(name.trim()))
        else {
            return Err(
                Error::input(format!("there is no check called `{}`", excerpt(name)))
                    .with_help(format!("this game's checks are: {names}")),
            );
        };
        *worth = Self::points_in(points)?;
        Ok(())
    }

    pub fn points_in(text: &str) -> Result<f64> {
        let number = text
            .trim()
            .parse()
            .ok()
            .filter(|points| (0.0..=MAX_POINTS).contains(points));
        number.ok_or_else(|| {
            Error::input(format!(
                "a check is worth a number from 0 to 1,000,000, not `{}`",
                excerpt(text)
            ))
        })
    }

    /// The checks that an assignment may have, whatever its rules.
    pub fn rubric_of(assignment: &Assignment) -> Vec<Criterion> {
        let rules: &[Rule] = if assignment.layout == Prescribed::Craps {
            &Rule::OF_CRAPS
        } else {
            &Rule::OF_STICKING
        };
        let checks = RubricItem::all(rules, false, Some(assignment));
        checks.iter().map(|check| check.criterion(1.0)).collect()
    }

    pub fn rubric(&self) -> Vec<Criterion> {
        self.rubric
            .iter()
            .map(|(check, worth)| check.criterion(*worth))
            .collect()
    }

    pub fn leave_out(&mut self, name: &str) {
        self.rubric
            .retain(|(check, _)| check.name_and_group().0 != name);
    }

    /// Whether a program's outline is needed.
    pub fn marks_structure(&self) -> bool {
        self.rubric
            .iter()
            .any(|(check, _)| matches!(check, RubricItem::Structure(_)))
    }

    /// Leaves out the checks of other groups.
    pub fn keep_only(&mut self, groups: &[CheckGroup]) {
        self.rubric.retain(|(check, _)| {
            check.name_and_group().1 == CheckGroup::Basics
                || groups.contains(&check.name_and_group().1)
        });
    }

    pub fn broken(&self, reason: &str, compiler_said: &[String]) -> Grade {
        let findings = SettledMarks::only(Mark::fail("it does not build")).with(
            RubricItem::Builds,
            Mark::fail(reason).quoting(compiler_said),
        );
        Grade {
            verdict: GradeVerdict::Broken,
            ..self.sum_up(findings, None)
        }
    }

    /// Leaves every check to a person.
    pub fn undecided(&self, reason: &str) -> Grade {
        self.sum_up(SettledMarks::only(Mark::untested(reason)), None)
    }

    pub fn not_tried(&self, reason: &str) -> Grade {
        Grade {
            verdict: GradeVerdict::Unreadable,
            ..self.undecided(reason)
        }
    }

    /// Of the programs in a submission, grades the one that plays the game. If none does, `unbuilt` stands in for it.
    pub fn grade(
        &self,
        programs: &mut [&mut dyn Program],
        unbuilt: Option<Grade>,
    ) -> Result<Grade> {
        let mut graded: Vec<(SettledMarks, String)> = Vec::new();
        for program in programs {
            let (findings, file) = (self.examine(&mut **program)?, program.build().file.clone());
            // One file may only start another.
            if graded
                .iter()
                .all(|(other, _)| other.output != findings.output)
            {
                graded.push((findings, file));
            }
        }
        let plays = |findings: &SettledMarks| {
            findings.settled.iter().any(|(check, mark)| {
                matches!(check, RubricItem::Rule(_)) && mark.outcome != MarkResult::Untested
            })
        };
        graded.sort_by_key(|(findings, _)| (!plays(findings), !findings.is_steered));
        let players: Vec<&str> = graded
            .iter()
            .filter(|(findings, _)| plays(findings))
            .map(|(_, file)| file.as_str())
            .collect();
        if players.len() > 1 {
            let question = format!(
                "it has several programs that play the game ({}); {}",
                listed(&players, "and"),
                (self.tips)(Tip::NameOneProgram)
            );
            return Ok(self.undecided(&question));
        }
        Ok(match (graded.into_iter().next(), unbuilt) {
            (Some((findings, _)), Some(unbuilt)) if !findings.is_steered => unbuilt,
            (Some((findings, file)), _) => self.sum_up(findings, Some(file)),
            (None, unbuilt) => {
                unbuilt.unwrap_or_else(|| self.broken("it has no main to start from", &[]))
            }
        })
    }

    fn sum_up(&self, findings: SettledMarks, ran: Option<String>) -> Grade {
        let mark = |&(check, worth): &(RubricItem, f64)| {
            let (name, group) = check.name_and_group();
            let settled = findings.settled.iter().find(|(known, _)| *known == check);
            Mark {
                name,
                group,
                worth,
                ..settled
                    .map_or(&findings.otherwise, |(_, mark)| mark)
                    .clone()
            }
        };
        let marks: Vec<Mark> = self.rubric.iter().map(mark).collect();
        let first = |outcome: MarkResult| marks.iter().find(|mark| mark.outcome == outcome);
        let only_dice_fail = marks
            .iter()
            .all(|mark| mark.outcome != MarkResult::Fail || mark.name == "fair-dice");
        let (verdict, summary) = match (first(MarkResult::Fail), first(MarkResult::Untested)) {
            (Some(mark), _) if only_dice_fail && !findings.is_steered => {
                (GradeVerdict::Suspect, mark.message.clone())
            }
            (Some(mark), _) => (GradeVerdict::Wrong, mark.message.clone()),
            (None, Some(mark)) => (GradeVerdict::Review, mark.message.clone()),
            (None, None) => (GradeVerdict::Ok, "every check passed".to_owned()),
        };
        Grade {
            verdict,
            marks,
            summary,
            ran,
        }
    }

    fn has(&self, check: RubricItem) -> bool {
        self.rubric.iter().any(|(known, _)| *known == check)
    }

    fn examine(&self, program: &mut dyn Program) -> Result<SettledMarks> {
        let warnings = program.build().warnings.clone();
        let mut lab = Lab::new(program, &self.cases, Typist::new(&self.game, &self.answers));
        let mut findings = self.experiment(&mut lab)?;
        let is_in_doubt = findings.settled.iter().any(|(_, mark)| !mark.has_passed())
            || warnings.iter().any(|line| line.contains("uninitialized"));
        if is_in_doubt && let Some(run) = depends_on_garbage(&mut lab)? {
            lab.zeroed = true;
            let message = "it uses a variable that it never sets, so what it does depends on what was left in memory. Give each variable a first value";
            findings = self.experiment(&mut lab)?;
            findings.settled.insert(
                0,
                (
                    RubricItem::Ends,
                    shown_by(Mark::fail(message), &run, &run.events, lab.program.build()),
                ),
            );
        }
        // How it is built can be read, however it plays.
        for &structure in self
            .assignment
            .iter()
            .flat_map(|assignment| assignment.structure)
        {
            findings = findings.with(
                RubricItem::Structure(structure),
                structure::mark(structure, lab.program.build()),
            );
        }
        let built = Mark::pass(if warnings.is_empty() {
            "it builds"
        } else {
            "it builds, with warnings"
        });
        Ok(findings.with(RubricItem::Builds, built.quoting(&warnings)))
    }

    fn experiment(&self, lab: &mut Lab<'_>) -> Result<SettledMarks> {
        if lab.program.build().language.is_none() || self.cases.games.is_empty() {
            return self.with_its_own_dice(lab);
        }
        let (calibration, run) = calibrate(lab)?;
        let output = text_of(&run.events);
        let (unfairness, left) = match calibration {
            Calibration::Fits { unfairness } => (unfairness, None),
            Calibration::NeverDraws => return self.with_its_own_dice(lab),
            Calibration::Unclear => (
                None,
                Some(Mark::untested(
                    "nothing that it prints could be matched with the dice that it was dealt; play it, and see",
                )),
            ),
            Calibration::Miscounts(message) => (None, Some(Mark::fail(message))),
        };
        if let Some(mark) = left {
            let (ends, first_rule) = (
                conduct::ends(lab, std::slice::from_ref(&run))?,
                self.cases.rules[0],
            );
            let otherwise = if mark.outcome == MarkResult::Fail {
                blocked_by(first_rule.name())
            } else {
                mark.clone()
            };
            let mark = shown_by(
                mark,
                &run,
                run.scenes.get(1).map_or(&run.events, |_| run.through(1)),
                lab.program.build(),
            );
            return Ok(SettledMarks {
                is_steered: true,
                output,
                ..SettledMarks::only(otherwise)
            }
            .with(RubricItem::Ends, ends)
            .with(RubricItem::Rule(first_rule), mark));
        }
        let pays_as_ruled = self.assignment.is_some()
            && self.has(RubricItem::Demand(Demand::Scoreboard))
            || self.has(RubricItem::Score)
                && run.typed().all(|typed| {
                    typed.prompt.contains("seed")
                        || !typed.text.parse().is_ok_and(|number: i64| number > 6)
                });
        let examiner = Examiner::play(lab, pays_as_ruled)?.shrink(lab, &self.game)?;
        let output = examiner
            .runs
            .iter()
            .map(|run| text_of(&run.events))
            .collect();
        let mut findings = SettledMarks {
            is_steered: true,
            output,
            ..SettledMarks::only(Mark::untested(""))
        };
        findings
            .settled
            .push((RubricItem::Ends, conduct::ends(lab, &examiner.runs)?));
        findings.settled.push((
            RubricItem::FairDice,
            self.fairness(lab, &examiner.runs, unfairness)?,
        ));
        self.mark_departures(&examiner, lab, &mut findings);
        if self.cases.has_points()
            && !self.cases.is_won_or_lost()
            && examiner.departures.is_empty()
            && examiner.runs.iter().any(|run| run.wanted_a_die)
        {
            let tie = winners::miscalled_tie(lab)?;
            findings.settled.extend(tie.map(|(run, message)| {
                (
                    RubricItem::Rule(Rule::GameEnds),
                    shown_by(Mark::fail(message), &run, &run.events, lab.program.build()),
                )
            }));
        }
        self.mark_the_rest(&examiner, lab, &mut findings)?;
        Ok(findings)
    }

    /// One bug fails one check: a departure does not count if it comes after a rule that has failed, or is its echo.
    fn mark_departures(&self, examiner: &Examiner, lab: &Lab<'_>, findings: &mut SettledMarks) {
        let scoreboard = [RubricItem::Score, RubricItem::Demand(Demand::Scoreboard)]
            .into_iter()
            .find(|&check| self.has(check));
        let mut departures: Vec<&Departure> = examiner.departures.iter().collect();
        departures.sort_by_key(|departure| {
            (
                !departure.is_sure,
                examiner.rule_of(departure) == Some(Rule::GameEnds),
                departure.scene,
            )
        });
        let mut failed: Vec<(RubricItem, &Departure)> = Vec::new();
        for departure in departures {
            let run = &examiner.runs[departure.run];
            let is_about_money = matches!(
                departure.figure,
                Some(Role::Score | Role::Points | Role::Money | Role::Wins | Role::Losses)
            );
            let Some(check) = (match scoreboard {
                Some(check) if is_about_money => Some(check),
                _ => examiner.rule_of(departure).map(RubricItem::Rule),
            }) else {
                continue;
            };
            let same_complaint = |other: &Departure| {
                other.message.split_once(", but ").map(|parts| parts.1)
                    == departure.message.split_once(", but ").map(|parts| parts.1)
            };
            let is_behind = |(known, other): &&(RubricItem, &Departure)| {
                let comes_before = (0..departure.scene)
                    .any(|scene| run.step(scene).rule.map(RubricItem::Rule) == Some(*known));
                comes_before
                    || *known == RubricItem::Rule(Rule::SomeStick)
                        && !run.step(departure.scene).stuck.is_empty()
                    || run.step(departure.scene).game > 0
                    || other.figure == departure.figure
                        && (other.figure.is_some() || same_complaint(other))
            };
            let mark = match failed.iter().find(is_behind) {
                Some((known, _)) => blocked_by(known.name_and_group().0),
                None => examiner.failure(departure, lab),
            };
            if mark.outcome == MarkResult::Fail {
                failed.push((check, departure));
            }
            // What goes wrong only in the wake of another fault says nothing of this rule.
            let is_a_wake = mark.outcome != MarkResult::Fail
                && !failed.is_empty()
                && examiner
                    .samples()
                    .iter()
                    .any(|sample| sample.step().rule.map(RubricItem::Rule) == Some(check));
            if !is_a_wake {
                findings.settled.push((check, mark));
            }
        }
    }

    fn mark_the_rest(
        &self,
        examiner: &Examiner,
        lab: &mut Lab<'_>,
        findings: &mut SettledMarks,
    ) -> Result<()> {
        let samples = examiner.samples();
        let figures = Figures::read(&samples, &examiner.due);
        let failure = findings
            .settled
            .iter()
            .find(|(_, mark)| mark.outcome == MarkResult::Fail)
            .map(|(check, _)| check.name_and_group().0);
        let has_departed = !examiner.departures.is_empty();
        for &(check, _) in &self.rubric {
            let mark = match check {
                _ if findings.settled.iter().any(|(known, _)| *known == check) => continue,
                RubricItem::Rule(rule) => examiner.evidence_for(
                    rule,
                    self.cases.has_points() && !self.cases.is_won_or_lost(),
                    &figures,
                ),
                RubricItem::Score
                    if figures.kept.contains_key(&Role::Score)
                        || figures.kept.contains_key(&Role::Money)
                        || figures.shows_each_payment =>
                {
                    Mark::pass("what it pays and scores is shown, and is right")
                }
                RubricItem::Score => {
                    Mark::untested("no figure that it prints follows the score; see what it pays")
                }
                RubricItem::Demand(demand) => Demands {
                    lab,
                    samples: &samples,
                    figures: &figures,
                }
                .mark(demand)?,
                RubricItem::Builds
                | RubricItem::Ends
                | RubricItem::FairDice
                | RubricItem::Structure(_) => continue,
            };
            // Few scenes are left to show a figure once the rules have gone wrong.
            let rests_on_the_rules = matches!(
                check,
                RubricItem::Demand(Demand::FinalScore | Demand::StuckDice)
            );
            let lacks_evidence = mark.outcome == MarkResult::Untested
                || has_departed
                    && (mark.is_for_want_of_evidence || rests_on_the_rules && !mark.has_passed());
            let mark = match failure {
                Some(failure) if lacks_evidence => blocked_by(failure),
                _ => mark,
            };
            findings.settled.push((check, mark));
        }
        Ok(())
    }

    fn fairness(
        &self,
        lab: &mut Lab<'_>,
        runs: &[Run],
        unfairness: Option<String>,
    ) -> Result<Mark> {
        if let Some(message) = unfairness.or_else(|| conduct::reseeding(runs)) {
            return Ok(Mark::fail(message));
        }
        let is_fixed = !self.has(RubricItem::Demand(Demand::Seed))
            && runs
                .first()
                .map_or(Ok(false), |run| conduct::always_has_the_same_dice(lab, run))?;
        let message = "every run has the same dice. Likely cause: it never seeds its generator, or always gives it the same seed";
        Ok(match is_fixed {
            true if self
                .assignment
                .is_some_and(|assignment| assignment.seeds_from_the_clock) =>
            {
                Mark::fail(message)
            }
            true if runs
                .first()
                .is_some_and(|run| run.seeds().iter().all(|seed| DEFAULT_SEEDS.contains(seed))) =>
            {
                Mark::untested(format!("{message}; see whether that is allowed"))
            }
            _ => Mark::pass("each face has the same share of its random numbers"),
        })
    }

    fn with_its_own_dice(&self, lab: &mut Lab<'_>) -> Result<SettledMarks> {
        let found = unsteered::examine(lab, &self.game)?;
        let (run, lines) = (&found.runs[0], exchange(&found.runs[0].events));
        let rules = || {
            self.rubric
                .iter()
                .map(|(check, _)| *check)
                .filter(|check| matches!(check, RubricItem::Rule(_)))
        };
        let breakdown = found.runs.iter().find_map(|run| {
            Some(Mark::fail(conduct::breakdown(run)?).quoting(&exchange(&run.events)))
        });
        let ends = match (&run.stop, run.last_answer()) {
            (RunEnd::Unable(reason), _) => {
                return Ok(SettledMarks::only(Mark::untested(reason).quoting(&lines)));
            }
            _ if found.runs.iter().any(|run| run.stop == RunEnd::Exited) => {
                Mark::pass("it ends, and never crashed")
            }
            (_, Some(typed)) => Mark::untested(format!(
                "no answer of ours got it past “{}”; {}",
                excerpt(&typed.prompt),
                (self.tips)(Tip::AnswerThePrompt)
            ))
            .quoting(&lines),
            (_, None) => Mark::untested("it never ended; play it, and see"),
        };
        let otherwise = match &breakdown {
            Some(_) => blocked_by("ends"),
            None => Mark::untested("its dice could not be dealt, so see whether it does this"),
        };
        let mut findings = SettledMarks {
            output: text_of(&run.events),
            ..SettledMarks::only(otherwise)
        }
        .with(RubricItem::Ends, breakdown.unwrap_or(ends));
        if found.is_a_recital {
            let message =
                "it rolls no dice: it draws no random number, and prints the same game every time";
            return Ok(SettledMarks {
                is_steered: true,
                otherwise: Mark::fail("no game is played"),
                ..findings
            }
            .with(RubricItem::FairDice, Mark::fail(message).quoting(&lines)));
        }
        let marked = rules().take(if found.rules.outcome == MarkResult::Fail {
            1
        } else {
            usize::MAX
        });
        findings
            .settled
            .extend(marked.map(|check| (check, found.rules.clone())));
        Ok(findings.with(RubricItem::FairDice, found.fairness))
    }
}

fn blocked_by(check: &str) -> Mark {
    Mark::untested(format!("this cannot be judged until `{check}` passes"))
}

/// A run that comes out otherwise when unset variables hold zero.
fn depends_on_garbage(lab: &mut Lab<'_>) -> Result<Option<Run>> {
    let games = &lab.cases.games;
    if !lab.program.build().can_be_zeroed {
        return Ok(None);
    }
    for case in games.first().into_iter().chain(games.last()) {
        let (plain, zeroed) = (
            lab.run_once(case, Manner::default())?,
            lab.run_once(
                case,
                Manner {
                    zeroed: true,
                    ..Manner::default()
                },
            )?,
        );

        if text_of(&plain.events) != text_of(&zeroed.events)
            && zeroed.dice() > 0
            && !lab.has_given_up()
        {
            return Ok(Some(plain));
        }
    }
    Ok(None)
}
