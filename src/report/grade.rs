//! Grades, for a terminal, a grade book, a student and Gradescope.

use std::collections::BTreeMap;

use serde::Serialize;

use super::csv;
use super::document::{Align, Block, Document, Ink, Span, row};
use crate::grade::{Grade, GradeVerdict, Mark, MarkResult};
use crate::support::safe_text::sanitize;
use crate::support::words::{counted, joined};

/// A grade, with the name of the submission that it is for.
pub struct Graded {
    pub submission: String,
    /// Where a class's download tells.
    pub student: Option<Student>,
    pub grade: Grade,
}

#[derive(Clone, Serialize)]
pub struct Student {
    #[serde(rename = "student")]
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(rename = "late", skip_serializing_if = "Option::is_none")]
    pub is_late: Option<bool>,
    #[serde(skip)]
    pub site: Option<Site>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

impl Student {
    pub fn in_words(&self) -> String {
        match self.id.as_ref().filter(|id| **id != self.name) {
            Some(id) => format!("{} ({id})", self.name),
            None => self.name.clone(),
        }
    }
}

impl Graded {
    /// With nothing else to go by, a submission is named after its student.
    pub fn whose(&self) -> Student {
        self.student.clone().unwrap_or_else(|| {
            let file = self
                .submission
                .trim_end_matches('/')
                .rsplit('/')
                .next()
                .unwrap_or_default();
            let is_a_source = self.grade.ran.as_deref().is_none_or(|ran| ran == file);
            let name = match file.rsplit_once('.') {
                Some((stem, _)) if is_a_source => stem,
                _ => file,
            };
            Student {
                name: name.to_owned(),
                id: None,
                is_late: None,
                site: None,
            }
        })
    }

    fn label(&self) -> String {
        match &self.student {
            Some(student) if student.is_late == Some(true) => {
                format!("{}, late", student.in_words())
            }
            Some(student) => student.in_words(),
            None => self.submission.clone(),
        }
    }
}

fn painted(verdict: GradeVerdict) -> Span {
    let ink = match verdict {
        GradeVerdict::Ok => Ink::Green,
        GradeVerdict::Wrong | GradeVerdict::Broken => Ink::Red,
        GradeVerdict::Review | GradeVerdict::Suspect | GradeVerdict::Unreadable => Ink::Yellow,
    };
    ink.on(verdict.to_string())
}

/// Sums of tenths are not exact in binary.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

fn fraction(points: f64, out_of: f64) -> String {
    format!("{}/{}", rounded(points), rounded(out_of))
}

fn failures(grade: &Grade) -> impl Iterator<Item = &Mark> {
    grade.with(MarkResult::Fail)
}

/// The checks that need more than a line: those that failed, or have something to quote.
fn in_detail(grade: &Grade) -> Vec<&Mark> {
    let mut marks: Vec<&Mark> = grade
        .marks
        .iter()
        .filter(|mark| {
            !mark.lines.is_empty()
                || mark.outcome == MarkResult::Fail && grade.verdict != GradeVerdict::Broken
                || mark.name == "builds" && mark.outcome == MarkResult::Fail
        })
        .collect();
    marks.dedup_by(|mark, before| mark.message == before.message);
    marks.sort_by_key(|mark| mark.outcome != MarkResult::Fail);
    marks
}

fn brief<'a>(grade: &Grade, mark: &'a Mark) -> &'a str {
    if !mark.has_passed()
        && in_detail(grade)
            .iter()
            .any(|detailed| detailed.message == mark.message)
    {
        "see below"
    } else {
        &mark.message
    }
}

fn points_in_words(grade: &Grade) -> String {
    let points = format!("{} points", fraction(grade.points(), grade.out_of()));
    if grade.to_mark() > 0.0 {
        format!(
            "{points}, and {} for a person to mark",
            rounded(grade.to_mark())
        )
    } else {
        points
    }
}

pub fn in_full<'a>(graded: &'a Graded) -> Document {
    let (submission, grade) = (graded.label(), &graded.grade);
    let mut document = Document::default();
    let points = format!(", {}", points_in_words(grade));
    document.add(Block::Line(vec![
        format!("{submission}: ").into(),
        painted(grade.verdict),
        points.into(),
    ]));
    if let Some(ran) = grade.ran.as_ref().filter(|ran| !submission.ends_with(*ran)) {
        document.add(Block::Detail(format!("It was started from {ran}.")));
    }
    // One reason may stand for many checks, and is given once.
    let mut last = "";
    let line = |mark: &'a Mark| {
        let words = brief(grade, mark);
        let before = std::mem::replace(&mut last, words);
        let ink = match mark.outcome {
            MarkResult::Pass => Ink::Green,
            MarkResult::Fail => Ink::Red,
            MarkResult::Untested => Ink::Yellow,
        };
        vec![
            mark.name.into(),
            ink.on(mark.outcome.to_string()).into(),
            fraction(mark.points(), mark.worth).into(),
            if words == before && words.len() > "see below".len() && !mark.has_passed() {
                "as above"
            } else {
                words
            }
            .into(),
        ]
    };
    document.blank().grid(
        &[Align::Left, Align::Left, Align::Right, Align::Left],
        grade.marks.iter().map(line).collect(),
    );
    for mark in in_detail(grade) {
        document
            .blank()
            .line(Ink::Bold.on(mark.name))
            .add(Block::Detail(mark.message.clone()));
        for line in &mark.lines {
            document.line(format!("  | {line}"));
        }
        if !mark.dice.is_empty() {
            document.add(Block::Detail(format!(
                "The dice were {}. To see it yourself:",
                joined(&mark.dice, " ")
            )));
        }
        for line in mark.replay.iter().flat_map(|replay| replay.lines()) {
            document.line(format!("    {line}"));
        }
    }
    document
}

pub fn summary(all: &[Graded]) -> Document {
    let mut rows = vec![row([
        "Submission",
        "Verdict",
        "Points",
        "To mark",
        "Details",
    ])];
    for graded in all {
        let (submission, grade) = (&graded.label(), &graded.grade);
        let details = match grade.verdict {
            GradeVerdict::Wrong => format!(
                "fails {}",
                joined(failures(grade).map(|mark| mark.name), ", ")
            ),
            _ => grade.summary.clone(),
        };
        rows.push(vec![
            submission.into(),
            painted(grade.verdict).into(),
            fraction(grade.points(), grade.out_of()).into(),
            if grade.to_mark() > 0.0 {
                rounded(grade.to_mark()).to_string()
            } else {
                String::new()
            }
            .into(),
            match grade.ran.as_ref().filter(|ran| !submission.ends_with(*ran)) {
                Some(ran) => format!("{ran}: {details}"),
                None => details,
            }
            .into(),
        ]);
    }
    let tally = GradeVerdict::ALL.into_iter().filter_map(|verdict| {
        let count = all
            .iter()
            .filter(|graded| graded.grade.verdict == verdict)
            .count();
        (count > 0).then(|| format!("{count} {verdict}"))
    });
    let mut document = Document::default();
    document
        .grid(
            &[
                Align::Left,
                Align::Left,
                Align::Right,
                Align::Right,
                Align::Left,
            ],
            rows,
        )
        .blank();
    document.line(format!(
        "{}: {}",
        counted(all.len(), "submission", "submissions"),
        joined(tally, ", ")
    ));
    commonest_faults(all, &mut document);
    document
}

/// Each check that programs failed, with the message that most of them got.
fn commonest_faults(all: &[Graded], document: &mut Document) {
    const SHOWN: usize = 5;
    let mut messages: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for Graded { grade, .. } in all {
        // Checks that fail with one message fail for one cause.
        let mut causes: Vec<&Mark> = failures(grade).collect();
        causes.dedup_by_key(|mark| &mark.message);
        causes.truncate(if grade.verdict == GradeVerdict::Broken {
            1
        } else {
            usize::MAX
        });
        for mark in causes {
            messages.entry(mark.name).or_default().push(&mark.message);
        }
    }
    let mut checks: Vec<_> = messages.into_iter().collect();
    checks.sort_by_key(|(_, messages)| std::cmp::Reverse(messages.len()));
    let line = |(name, mut messages): (&str, Vec<&str>)| {
        messages.sort_unstable();
        let commonest = messages
            .chunk_by(|a, b| a == b)
            .max_by_key(|alike| alike.len());
        row([
            messages.len().to_string(),
            name.to_owned(),
            commonest.map_or("", |alike| alike[0]).to_owned(),
        ])
    };
    if !checks.is_empty() {
        let rows = checks.into_iter().take(SHOWN).map(line).collect();
        document
            .blank()
            .line("The commonest faults, each with an example:")
            .grid(&[Align::Right, Align::Left], rows);
    }
}

/// How a kit's own answers did, and those of the unchanged assignment. Also whether none of its own was faulted.
pub fn trial_of_a_kit(answers: &[Graded], unchanged: &[Graded]) -> (Document, bool) {
    let mut document = Document::default();
    if answers.is_empty() {
        document.prose("There is no model answer, since the rules come from a rule file.");
    }
    for Graded {
        submission, grade, ..
    } in answers
    {
        document.prose(match grade.verdict {
            GradeVerdict::Ok => format!(
                "The model answer {submission} gets {}.",
                points_in_words(grade)
            ),
            GradeVerdict::Unreadable => format!(
                "The model answer {submission} was not graded: {}.",
                grade.summary
            ),
            verdict => format!(
                "The model answer {submission} is `{verdict}`, with {}: {}.",
                points_in_words(grade),
                grade.summary
            ),
        });
    }
    let mut grades = unchanged.iter().map(|graded| &graded.grade);
    document.prose(match grades.find(|grade| grade.verdict != GradeVerdict::Unreadable) {
        None if unchanged.is_empty() => "The rules are unchanged, so an answer to the original assignment passes this one too.".to_owned(),
        None => "An answer to the unchanged assignment could not be graded on this machine.".to_owned(),
        Some(grade) if grade.verdict == GradeVerdict::Wrong => format!("An answer to the unchanged assignment fails this one, at {}.", joined(failures(grade).map(|mark| mark.name), ", ")),
        Some(grade) => format!("An answer to the unchanged assignment does not fail this one: it is `{}`, with {}.", grade.verdict, points_in_words(grade)),
    });
    (
        document,
        answers
            .iter()
            .all(|graded| failures(&graded.grade).next().is_none()),
    )
}

/// The files of a download that were not graded, with why.
pub fn passed_over(paths: &[(String, &str)]) -> Document {
    let (mut document, mut reasons) = (Document::default(), BTreeMap::<&str, Vec<&str>>::new());
    for (path, reason) in paths {
        reasons.entry(reason).or_default().push(path);
    }
    for (reason, paths) in reasons {
        document.blank().prose(format!("Passed over, as {reason}:"));
        for path in paths {
            document.line(format!("  {path}"));
        }
    }
    document
}

/// The mark is blank while any check is left to a person, so that nobody is given a part of theirs by mistake.
pub fn csv(all: &[Graded]) -> String {
    let is_a_class = all.iter().any(|graded| graded.student.is_some());
    let checks = all
        .iter()
        .take(1)
        .flat_map(|graded| &graded.grade.marks)
        .map(|mark| mark.name);
    let mut headings = if is_a_class {
        vec!["student", "id", "late"]
    } else {
        Vec::new()
    };
    headings.extend(
        ["submission", "verdict", "points", "out_of", "message"]
            .into_iter()
            .chain(checks)
            .chain(["earned", "to_mark", "ran"]),
    );
    let record = |graded: &Graded| {
        let (grade, mut cells) = (&graded.grade, Vec::new());
        if is_a_class {
            let Student {
                name, id, is_late, ..
            } = graded.whose();
            cells.extend([
                name,
                id.unwrap_or_default(),
                is_late.map_or(String::new(), |is_late| is_late.to_string()),
            ]);
        }
        cells.extend([
            graded.submission.clone(),
            grade.verdict.to_string(),
            grade
                .final_points()
                .map_or(String::new(), |points| rounded(points).to_string()),
            rounded(grade.out_of()).to_string(),
            grade.summary.clone(),
        ]);
        cells.extend(grade.marks.iter().map(|mark| mark.outcome.to_string()));
        cells.extend([
            rounded(grade.points()).to_string(),
            rounded(grade.to_mark()).to_string(),
            grade.ran.clone().unwrap_or_default(),
        ]);
        cells
    };
    let headings = headings.into_iter().map(str::to_owned).collect();
    csv::records([headings].into_iter().chain(all.iter().map(record)))
}

/// The same for a double click: without a byte-order mark, Excel does not take a file for UTF-8.
pub fn gradebook(all: &[Graded]) -> String {
    format!("\u{feff}{}", csv(all).replace('\n', "\r\n"))
}

/// A number that is written without a decimal point if it is whole.
fn number(points: f64) -> serde_json::Value {
    match rounded(points) {
        whole if whole.fract() == 0.0 => (whole as u64).into(),
        points => points.into(),
    }
}

#[derive(Serialize)]
pub struct GradedJson<'a> {
    submission: &'a str,
    #[serde(flatten)]
    student: Option<&'a Student>,
    verdict: String,
    points: serde_json::Value,
    out_of: serde_json::Value,
    to_mark: serde_json::Value,
    ran: Option<&'a str>,
    message: &'a str,
    checks: Vec<MarkJson<'a>>,
}

#[derive(Serialize)]
struct MarkJson<'a> {
    name: &'a str,
    result: String,
    message: &'a str,
    points: serde_json::Value,
    out_of: serde_json::Value,
    lines: &'a [String],
    group: &'static str,
    #[serde(skip_serializing_if = "<[i64]>::is_empty")]
    dice: &'a [i64],
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<&'a str>,
}

pub fn json<'a>(
    Graded {
        submission,
        student,
        grade,
    }: &'a Graded,
) -> GradedJson<'a> {
    let check = |mark: &'a Mark| MarkJson {
        name: mark.name,
        result: mark.outcome.to_string(),
        message: &mark.message,
        points: number(mark.points()),
        out_of: number(mark.worth),
        lines: &mark.lines,
        group: mark.group.name(),
        dice: &mark.dice,
        replay: mark.replay.as_deref(),
    };
    GradedJson {
        submission,
        student: student.as_ref(),
        verdict: grade.verdict.to_string(),
        points: number(grade.points()),
        out_of: number(grade.out_of()),
        message: &grade.summary,
        to_mark: number(grade.to_mark()),
        ran: grade.ran.as_deref(),
        checks: grade.marks.iter().map(check).collect(),
    }
}

/// `results.json`, as Gradescope's "Autograder Specifications" sets it out.
pub fn gradescope(grade: &Grade) -> String {
    // A test's output is shown as plain text. The whole submission's may be taken for HTML, so it quotes nothing.
    let test = |mark: &Mark| {
        // With no score and no status, a test is shown as neither passed nor failed.
        if mark.outcome == MarkResult::Untested {
            return serde_json::json!({ "name": mark.name, "output": format!("A person will mark this. It is worth {}.", rounded(mark.worth)) });
        }
        let quoted = mark
            .lines
            .iter()
            .map(|line| format!("\n| {}", sanitize(line)));
        let replay = mark
            .replay
            .iter()
            .flat_map(|replay| replay.lines())
            .map(|line| format!("\n{}", sanitize(line)));
        let output = format!(
            "{}: {}{}",
            mark.outcome,
            sanitize(&mark.message),
            quoted.chain(replay).collect::<String>()
        );
        let status = if mark.has_passed() {
            "passed"
        } else {
            "failed"
        };
        serde_json::json!({ "name": mark.name, "score": number(mark.points()), "max_score": number(mark.worth), "status": status, "output": output })
    };
    let tests: Vec<_> = grade.marks.iter().map(test).collect();
    let mut output = format!("Verdict: {}", grade.verdict);
    if grade.to_mark() > 0.0 {
        output += &format!(
            ". This score is not final: a person will mark the other {}.",
            rounded(grade.to_mark())
        );
    }
    let results =
        serde_json::json!({ "score": number(grade.points()), "output": output, "tests": tests });
    format!("{results:#}\n")
}

/// Without any results, Gradescope tells the student only that the autograder failed.
pub fn gradescope_refusal(reason: &str) -> String {
    let test = serde_json::json!({ "name": "The grader", "output": sanitize(reason) });
    let output = "The grader could not start, which is not your fault. This score is not final: a person will mark your work.";
    format!(
        "{:#}\n",
        serde_json::json!({ "score": 0, "output": output, "tests": [test] })
    )
}

pub fn is_for_gradescope(text: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(text)
        .is_ok_and(|results| results.get("tests").or(results.get("score")).is_some())
}

/// A student's feedback.
pub fn markdown(graded: &Graded, game: &str) -> String {
    let (submission, grade) = (&graded.label(), &graded.grade);
    let mut text = format!(
        "# {}\n\n{}: **{}**, {}.\n\n",
        escaped(submission),
        escaped(game),
        grade.verdict,
        points_in_words(grade)
    );
    if let Some(ran) = &grade.ran {
        text += &format!("It was started from {}.\n\n", escaped(ran));
    }
    text += "| Check | Result | Points | Details |\n|---|---|---|---|\n";
    for mark in &grade.marks {
        text += &format!(
            "| {} | {} | {} | {} |\n",
            mark.name,
            mark.outcome,
            fraction(mark.points(), mark.worth),
            escaped(brief(grade, mark))
        );
    }
    // Nothing in an indented block can end it.
    let block = |lines: &mut dyn Iterator<Item = &str>| {
        lines
            .map(|line| format!("    {}\n", sanitize(line)))
            .collect::<String>()
    };
    for mark in in_detail(grade) {
        let lead = if mark.outcome == MarkResult::Fail {
            "What went wrong"
        } else {
            "Note"
        };
        text += &format!(
            "\n## {}\n\n{lead}: {}.\n",
            mark.name,
            escaped(&mark.message)
        );
        if !mark.lines.is_empty() {
            text += &format!(
                "\nWhat was printed:\n\n{}",
                block(&mut mark.lines.iter().map(String::as_str))
            );
        }
        if let Some(replay) = &mark.replay {
            text += &format!(
                "\nThe dice were {}. To see it yourself:\n\n{}",
                joined(&mark.dice, " "),
                block(&mut replay.lines())
            );
        }
    }
    let seal = seal(&text);
    text + seal.as_str()
}

/// A line that Markdown does not show, by which feedback is known to be as we wrote it. The hash is FNV-1a.
fn seal(text: &str) -> String {
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("\n[mudlark]: #{hash:016x}\n")
}

pub fn is_unedited(feedback: &str) -> bool {
    feedback
        .rfind("\n[mudlark]: ")
        .is_some_and(|at| feedback[at..] == seal(&feedback[..at]))
}

/// Text in which Markdown finds no markup, link or address.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in sanitize(text).chars() {
        match c {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            _ if "\\`*_[]|&#~$!@".contains(c) => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe.replace("://", "\\://").replace("www.", "www\\.")
}
