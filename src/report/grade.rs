//! Grades, for a terminal, a grade book, a student and Gradescope.

use serde::Serialize;

use super::csv;
use super::document::{Align, Block, Document, Ink, Span, row};
use crate::check::grading::{Grade, GradeVerdict, Mark, Outcome};
use crate::support::safe_text::sanitize;
use crate::support::words::{counted, joined};

/// A grade, with the name of the submission that it is for.
pub struct Graded {
    pub submission: String,
    pub grade: Grade,
}

fn painted(verdict: GradeVerdict) -> Span {
    let ink = match verdict {
        GradeVerdict::Ok => Ink::Green,
        GradeVerdict::Wrong | GradeVerdict::Broken => Ink::Red,
        GradeVerdict::Suspect | GradeVerdict::Unreadable => Ink::Yellow,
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
    grade
        .marks
        .iter()
        .filter(|mark| mark.outcome == Outcome::Fail)
}

pub fn in_full(Graded { submission, grade }: &Graded) -> Document {
    let mut document = Document::default();
    let points = format!(", {} points", fraction(grade.points(), grade.out_of()));
    document.add(Block::Line(vec![
        format!("{submission}: ").into(),
        painted(grade.verdict),
        points.into(),
    ]));
    if grade.verdict == GradeVerdict::Unreadable {
        document.add(Block::Detail(grade.summary.clone()));
    }
    let line = |mark: &Mark| {
        let (ink, message) = match mark.outcome {
            Outcome::Pass => (Ink::Green, mark.message.as_str()),
            Outcome::Fail => (Ink::Red, "see below"),
            Outcome::Untested => (Ink::Yellow, mark.message.as_str()),
        };
        vec![
            mark.name.into(),
            ink.on(mark.outcome.to_string()).into(),
            fraction(mark.points(), mark.worth).into(),
            message.into(),
        ]
    };
    document.blank().grid(
        &[Align::Left, Align::Left, Align::Right, Align::Left],
        grade.marks.iter().map(line).collect(),
    );
    for mark in failures(grade) {
        document
            .blank()
            .line(Ink::Bold.on(mark.name))
            .add(Block::Detail(mark.message.clone()));
        for line in &mark.lines {
            document.line(format!("  | {line}"));
        }
    }
    document
}

pub fn summary(all: &[Graded]) -> Document {
    let mut rows = vec![row(["Submission", "Verdict", "Points", "Details"])];
    for Graded { submission, grade } in all {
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
            details.into(),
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
        .grid(&[Align::Left, Align::Left, Align::Right, Align::Left], rows)
        .blank();
    document.line(format!(
        "{}: {}",
        counted(all.len(), "submission", "submissions"),
        joined(tally, ", ")
    ));
    document
}

/// After the fixed columns comes one for each check.
pub fn csv(all: &[Graded]) -> String {
    let checks = all
        .iter()
        .take(1)
        .flat_map(|graded| &graded.grade.marks)
        .map(|mark| mark.name);
    let headings = ["submission", "verdict", "points", "out_of", "message"]
        .into_iter()
        .chain(checks)
        .map(str::to_owned)
        .collect();
    let record = |Graded { submission, grade }: &Graded| {
        let fixed = [
            submission.clone(),
            grade.verdict.to_string(),
            rounded(grade.points()).to_string(),
            rounded(grade.out_of()).to_string(),
            grade.summary.clone(),
        ];
        fixed
            .into_iter()
            .chain(grade.marks.iter().map(|mark| mark.outcome.to_string()))
            .collect()
    };
    csv::records([headings].into_iter().chain(all.iter().map(record)))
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
    verdict: String,
    points: serde_json::Value,
    out_of: serde_json::Value,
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
}

pub fn json<'a>(Graded { submission, grade }: &'a Graded) -> GradedJson<'a> {
    let check = |mark: &'a Mark| MarkJson {
        name: mark.name,
        result: mark.outcome.to_string(),
        message: &mark.message,
        points: number(mark.points()),
        out_of: number(mark.worth),
        lines: &mark.lines,
    };
    GradedJson {
        submission,
        verdict: grade.verdict.to_string(),
        points: number(grade.points()),
        out_of: number(grade.out_of()),
        message: &grade.summary,
        checks: grade.marks.iter().map(check).collect(),
    }
}

/// `results.json`, as Gradescope's "Autograder Specifications" sets it out.
pub fn gradescope(grade: &Grade) -> String {
    // A test's output is shown as plain text. The whole submission's may be taken for HTML, so it quotes nothing.
    let test = |mark: &Mark| {
        let lines = mark
            .lines
            .iter()
            .map(|line| format!("\n| {}", sanitize(line)));
        let output = format!(
            "{}: {}{}",
            mark.outcome,
            sanitize(&mark.message),
            lines.collect::<String>()
        );
        serde_json::json!({ "name": mark.name, "score": number(mark.points()), "max_score": number(mark.worth), "output": output })
    };
    let tests: Vec<_> = grade.marks.iter().map(test).collect();
    let results = serde_json::json!({ "score": number(grade.points()), "output": format!("Verdict: {}", grade.verdict), "tests": tests });
    format!("{results:#}\n")
}

/// A student's feedback.
pub fn markdown(Graded { submission, grade }: &Graded, game: &str) -> String {
    let points = fraction(grade.points(), grade.out_of());
    let mut text = format!(
        "# {}\n\n{}: **{}**, {points} points.\n\n",
        escaped(submission),
        escaped(game),
        grade.verdict
    );
    if grade.verdict == GradeVerdict::Unreadable {
        text += &format!("It could not be marked: {}.\n\n", escaped(&grade.summary));
    }
    text += "| Check | Result | Points | Details |\n|---|---|---|---|\n";
    for mark in &grade.marks {
        let details = if mark.outcome == Outcome::Fail {
            "see below"
        } else {
            &mark.message
        };
        text += &format!(
            "| {} | {} | {} | {} |\n",
            mark.name,
            mark.outcome,
            fraction(mark.points(), mark.worth),
            escaped(details)
        );
    }
    for mark in failures(grade) {
        text += &format!(
            "\n## {}\n\nWhat went wrong: {}.\n",
            mark.name,
            escaped(&mark.message)
        );
        if !mark.lines.is_empty() {
            // Nothing in an indented block can end it.
            text += &format!(
                "\nWhat was printed:\n\n{}",
                mark.lines
                    .iter()
                    .map(|line| format!("    {}\n", sanitize(line)))
                    .collect::<String>()
            );
        }
    }
    text
}

/// Text in which Markdown finds no markup, link or address.
fn escaped(text: &str) -> String {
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
