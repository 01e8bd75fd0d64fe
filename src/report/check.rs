//! Verdicts on transcripts.

use serde::Serialize;

use super::csv;
use super::document::{Align, Block, Document, Ink, Span, row};
use crate::check::{Report, Verdict};
use crate::support::words::{counted, joined};

/// A report, with the name of the file that it is about.
pub struct Checked {
    pub file: String,
    pub report: Report,
}

fn painted(verdict: Verdict) -> Span {
    let ink = match verdict {
        Verdict::Ok => Ink::Green,
        Verdict::Wrong => Ink::Red,
        _ => Ink::Yellow,
    };
    ink.on(verdict.to_string())
}

pub fn in_full(Checked { file, report }: &Checked) -> Document {
    let place = report
        .line
        .map_or_else(String::new, |line| format!(" at line {line}"));
    let mut document = Document::default();
    document.add(Block::Line(vec![
        format!("{file}: ").into(),
        painted(report.verdict),
        place.into(),
    ]));
    if let (Some(line), Some(quote)) = (report.line, &report.quote) {
        document.line(format!("  {line} | {quote}"));
    }
    document.add(Block::Detail(report.message.clone()));
    for fault in report.faults.iter().skip(1) {
        document.line(format!(
            "  {} | {}",
            fault.line,
            fault.quote.as_deref().unwrap_or_default()
        ));
        document.add(Block::Detail(fault.message.clone()));
    }
    if !report.untested.is_empty() && report.verdict != Verdict::Unreadable {
        document.add(Block::Detail(format!(
            "Never tested: {}",
            report.untested.join(", ")
        )));
    }
    if !report.explanation.is_empty() {
        let lines = report.explanation.iter().map(|read| {
            row([
                read.line.to_string(),
                read.text.clone(),
                read.reading.clone(),
            ])
        });
        let rows = [row(["Line", "Text", "Read as"])]
            .into_iter()
            .chain(lines)
            .collect();
        document
            .blank()
            .grid(&[Align::Right, Align::Left, Align::Left], rows);
    }
    document
}

pub fn summary(all: &[Checked]) -> Document {
    let mut rows = vec![row(["File", "Verdict", "Line", "Details"])];
    for Checked { file, report } in all {
        rows.push(vec![
            file.into(),
            painted(report.verdict).into(),
            joined(report.line, "").into(),
            (&report.message).into(),
        ]);
    }
    let tally = Verdict::ALL.into_iter().filter_map(|verdict| {
        let count = all
            .iter()
            .filter(|checked| checked.report.verdict == verdict)
            .count();
        (count > 0).then(|| format!("{count} {verdict}"))
    });
    let mut document = Document::default();
    document
        .grid(&[Align::Left, Align::Left, Align::Right, Align::Left], rows)
        .blank();
    document.line(format!(
        "{}: {}",
        counted(all.len(), "file", "files"),
        joined(tally, ", ")
    ));
    document
}

pub fn csv(all: &[Checked]) -> String {
    let headings = [
        "file",
        "verdict",
        "line",
        "message",
        "rolls",
        "fits",
        "rng",
        "figures",
        "not_found",
        "untested",
    ]
    .map(str::to_owned)
    .to_vec();
    let record = |Checked { file, report }: &Checked| {
        vec![
            file.clone(),
            report.verdict.to_string(),
            joined(report.line, ""),
            report.message.clone(),
            report.rolls.to_string(),
            report.fits.join(" "),
            joined(&report.generators, " "),
            report.figures.to_string(),
            report.not_found.join("; "),
            report.untested.join("; "),
        ]
    };
    csv::records([headings].into_iter().chain(all.iter().map(record)))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckedJson<'a> {
    file: &'a str,
    verdict: String,
    line: Option<u64>,
    message: &'a str,
    rolls: u64,
    fits: &'a [String],
    rng: Vec<String>,
    figures: u64,
    text: Option<&'a str>,
    faults: Vec<FaultJson<'a>>,
    not_found: &'a [String],
    untested: &'a [String],
    same_dice_as: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    explanation: Vec<LineJson<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FaultJson<'a> {
    line: u64,
    text: Option<&'a str>,
    message: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LineJson<'a> {
    line: u64,
    text: &'a str,
    reading: &'a str,
}

pub fn json(Checked { file, report }: &Checked) -> CheckedJson<'_> {
    CheckedJson {
        file,
        verdict: report.verdict.to_string(),
        line: report.line,
        message: &report.message,
        rolls: report.rolls,
        fits: &report.fits,
        rng: report.generators.iter().map(ToString::to_string).collect(),
        figures: report.figures,
        text: report.quote.as_deref(),
        faults: report
            .faults
            .iter()
            .map(|fault| FaultJson {
                line: fault.line,
                text: fault.quote.as_deref(),
                message: &fault.message,
            })
            .collect(),
        not_found: &report.not_found,
        untested: &report.untested,
        same_dice_as: &report.same_dice_as,
        explanation: report
            .explanation
            .iter()
            .map(|read| LineJson {
                line: read.line,
                text: &read.text,
                reading: &read.reading,
            })
            .collect(),
    }
}
