//! Answers as rows, for a table or CSV: one for each value of a sweep, each value of the quantity, or each way to end.

use std::collections::BTreeSet;

use super::heading::heading;
use super::headlines::{
    Headline, columns, has_only_a_result, headline, headlines, listed, telling_columns,
};
use super::several::{has_values_to_show, key_headings, keys};
use super::view::View;
use crate::analysis::answer::Answer;
use crate::analysis::figure::Finding;
use crate::analysis::odds::Cumulative;
use crate::report::csv::{distinct_headings, records};
use crate::report::document::{Align, Cell, Document, row};
use crate::report::numbers::PrintedFigure;
use crate::support::error::{Error, Result};
use crate::support::tip::Tip;

/// Who the rows are for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    Person,
    Program,
}

impl Audience {
    fn show(self, figure: PrintedFigure) -> String {
        match self {
            Self::Person => figure.for_people(7),
            Self::Program => figure.for_programs(),
        }
    }

    /// A bare number cannot carry its doubt, so if any figure has one, each gets a column for it at the end.
    fn needs_bounds(self, mut figures: impl Iterator<Item = PrintedFigure>) -> bool {
        self == Self::Program && figures.any(PrintedFigure::is_doubtful)
    }
}

fn bound_headings<'a>(names: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = String> {
    names
        .into_iter()
        .map(|name| format!("{name}_error"))
        .chain(["proven".to_owned()])
}

fn bound_cells(figures: impl IntoIterator<Item = Option<PrintedFigure>>) -> Vec<String> {
    let doubt =
        |figure: Option<PrintedFigure>| figure.map_or((String::new(), true), PrintedFigure::doubt);
    let (mut cells, are_proven): (Vec<String>, Vec<bool>) = figures.into_iter().map(doubt).unzip();
    cells.push((!are_proven.contains(&false)).to_string());
    cells
}

struct Rows<'a> {
    headings: Vec<String>,
    body: Box<dyn Iterator<Item = Vec<String>> + 'a>,
}

/// Refuses a form that would show nothing but a distribution that is too wide to list.
pub fn check_that_values_are_listed(answers: &[Answer]) -> Result<()> {
    if answers
        .iter()
        .any(|answer| answer.asked.swept.is_empty() && answer.distribution().is_too_wide())
    {
        let error = Error::too_large("the distribution has too many values to list or to draw");
        return Err(error.with_tip(Tip::AskForTheMomentsInstead));
    }
    Ok(())
}

pub fn csv(answers: &[Answer]) -> String {
    let Some(Rows { headings, body }) = rows(answers, Audience::Program) else {
        return String::new();
    };
    records([headings].into_iter().chain(body))
}

pub fn table(answers: &[Answer], view: Option<View>) -> Document {
    let mut document = heading(answers);
    if answers.iter().all(|answer| {
        answer.asked.is_compared && answer.asked.swept.is_empty() && has_values_to_show(answer)
    }) {
        let view = view.unwrap_or_default();
        document
            .prose(format!("{}:", view.in_words()))
            .grid(&[Align::Right], column_for_each(answers, view));
        return document;
    }
    let Some(Rows { headings, body }) = rows(answers, Audience::Person) else {
        return document;
    };
    let headings = row(headings.iter().map(|heading| heading.replace('_', " ")));
    document.grid(
        &[Align::Right],
        [headings].into_iter().chain(body.map(row)).collect(),
    );
    document
}

fn column_for_each(answers: &[Answer], view: View) -> Vec<Vec<Cell>> {
    let columns: Vec<Vec<Cumulative>> = answers
        .iter()
        .map(|answer| answer.listing().cumulative())
        .collect();
    let values: BTreeSet<i64> = columns.iter().flatten().map(|row| row.value).collect();
    let cell = |answer: &Answer, column: &[Cumulative], value: i64| {
        let nearest = match view {
            View::AtMost => column[..column.partition_point(|row| row.value <= value)].last(),
            _ => column.get(column.partition_point(|row| row.value < value)),
        };
        let found = nearest.filter(|row| view != View::Exactly || row.value == value);
        found.map_or_else(String::new, |row| {
            Audience::Person.show(listed(answer, view.of(row)))
        })
    };
    let line = |value: i64| {
        row([value.to_string()].into_iter().chain(
            answers
                .iter()
                .zip(&columns)
                .map(|(answer, column)| cell(answer, column, value)),
        ))
    };
    let headings = ["value".to_owned()]
        .into_iter()
        .chain(answers.iter().map(|answer| answer.asked.label()));
    [row(headings)]
        .into_iter()
        .chain(values.into_iter().map(line))
        .collect()
}

fn rows(answers: &[Answer], reader: Audience) -> Option<Rows<'_>> {
    let first = answers.first()?;
    let names_outcomes = headlines(first)
        .iter()
        .any(|headline| matches!(headline.finding, Finding::Outcome(_)));
    let shows_results = has_only_a_result(first) && (reader == Audience::Person || names_outcomes);
    Some(
        match (first.asked.swept.is_empty(), first.asked.is_compared) {
            (true, true) if answers.iter().all(has_values_to_show) => {
                by_game_and_value(answers, reader)
            }
            (false, _) | (_, true) => by_option(answers, reader),
            _ if first.asked.question.has_quantity() && !shows_results => {
                by_value(first, reader, has_doubtful_values(answers, reader))
            }
            _ => by_outcome(first, reader),
        },
    )
}

fn by_game_and_value(answers: &[Answer], reader: Audience) -> Rows<'_> {
    let has_bounds = has_doubtful_values(answers, reader);
    let rows = move |answer| {
        by_value(answer, reader, has_bounds)
            .body
            .map(move |row| [keys(&answer.asked), row].concat())
    };
    Rows {
        headings: [
            key_headings(&answers[0].asked),
            by_value(&answers[0], reader, has_bounds).headings,
        ]
        .concat(),
        body: Box::new(answers.iter().flat_map(rows)),
    }
}

/// The rarest values always have fewer digits, so this goes by the chance of them all.
fn has_doubtful_values(answers: &[Answer], reader: Audience) -> bool {
    reader.needs_bounds(answers.iter().map(|answer| listed(answer, 1.0)))
}

/// A figure's column, and for a simulation those of its interval.
fn headings_for(name: &str, answer: &Answer) -> Vec<String> {
    let ends: &[&str] = if answer.sample.is_some() {
        &["low", "high"]
    } else {
        &[]
    };
    let interval = ends.iter().map(|end| format!("{name}_{end}"));
    [name.to_owned()].into_iter().chain(interval).collect()
}

fn cells(headline: &Headline<'_>, answer: &Answer, reader: Audience) -> Vec<String> {
    let mut cells = match headline.estimate {
        Some(estimate) => PrintedFigure::with_interval(estimate, headline.is_chance())
            .map(|it| reader.show(it))
            .into(),
        None => vec![reader.show(headline.printed())],
    };
    cells.resize(headings_for("", answer).len(), String::new());
    cells
}

/// A name of the user's that another column has gets `outcome_` before it.
fn column_names(columns: &[Headline<'_>]) -> Vec<String> {
    const OURS: [&str; 10] = [
        "win", "draw", "tie", "mean", "variance", "sd", "chance", "given", "proven", "game",
    ];
    let name = |column: &Headline<'_>| match column.finding {
        Finding::Outcome(name)
            if OURS
                .iter()
                .any(|ours| name == *ours || name.starts_with(&format!("{ours}_")))
                || name.starts_with("outcome_") =>
        {
            format!("outcome_{name}")
        }
        _ => column_name(column).to_owned(),
    };
    columns.iter().map(name).collect()
}

fn column_name<'a>(headline: &'a Headline<'_>) -> &'a str {
    match headline.finding {
        Finding::Seat(_) | Finding::Stop(_) | Finding::Outcome(_) => &headline.label,
        Finding::Win => "win",
        Finding::Draw => "draw",
        Finding::Tie => "tie",
        Finding::Mean => "mean",
        Finding::Variance => "variance",
        Finding::Deviation => "sd",
        Finding::Range => "chance",
        Finding::Given => "given",
    }
}

fn by_option(answers: &[Answer], reader: Audience) -> Rows<'_> {
    let columns = match reader {
        Audience::Person => telling_columns(answers),
        Audience::Program => columns(answers)
            .into_iter()
            .filter(|column| column.finding != Finding::Deviation)
            .collect(),
    };
    let names = column_names(&columns);
    let mut fixed: Vec<String> = names
        .iter()
        .flat_map(|name| headings_for(name, &answers[0]))
        .collect();
    let figures = |answer: &Answer, columns: &[Headline<'_>]| -> Vec<Option<PrintedFigure>> {
        columns
            .iter()
            .map(|column| Some(headline(answer, column.finding)?.printed()))
            .collect()
    };
    let has_bounds = reader.needs_bounds(
        answers
            .iter()
            .flat_map(|answer| figures(answer, &columns))
            .flatten(),
    );
    if has_bounds {
        fixed.extend(bound_headings(names.iter().map(String::as_str)));
    }
    let row = move |answer: &Answer| {
        let blank = || vec![String::new(); headings_for("", answer).len()];
        let mut row = keys(&answer.asked);
        for column in &columns {
            row.extend(
                headline(answer, column.finding)
                    .map_or_else(blank, |found| cells(&found, answer, reader)),
            );
        }
        if has_bounds {
            row.extend(bound_cells(figures(answer, &columns)));
        }
        row
    };
    let headings = [
        distinct_headings(&key_headings(&answers[0].asked), "option_", &fixed),
        fixed,
    ]
    .concat();
    Rows {
        headings,
        body: Box::new(answers.iter().map(row)),
    }
}

fn by_outcome(answer: &Answer, reader: Audience) -> Rows<'_> {
    let chances: Vec<Headline<'_>> = headlines(answer)
        .into_iter()
        .filter(Headline::is_chance)
        .collect();
    let has_bounds = reader.needs_bounds(chances.iter().map(Headline::printed));
    let row = move |headline: Headline<'_>| {
        let mut row = [
            vec![headline.label.clone()],
            cells(&headline, answer, reader),
        ]
        .concat();
        if has_bounds {
            row.extend(bound_cells([Some(headline.printed())]));
        }
        row
    };
    let mut headings = [vec!["outcome".to_owned()], headings_for("chance", answer)].concat();
    if has_bounds {
        headings.extend(bound_headings(["chance"]));
    }
    Rows {
        headings,
        body: Box::new(chances.into_iter().map(row)),
    }
}

fn by_value(answer: &Answer, reader: Audience, has_bounds: bool) -> Rows<'_> {
    const CHANCES: [&str; 3] = ["chance", "at_least", "at_most"];
    let counts = answer.simulation().map(|sample| sample.counts());
    let row = move |(at, own): (usize, Cumulative)| {
        let chances = [own.chance, own.at_least, own.at_most].map(|chance| listed(answer, chance));
        let mut row = vec![own.value.to_string()];
        row.extend(chances.map(|chance| reader.show(chance)));
        row.extend(counts.map(|counts| counts[at].1.to_string()));
        if has_bounds {
            row.extend(bound_cells(chances.map(Some)));
        }
        row
    };
    let mut headings: Vec<String> = ["value"]
        .into_iter()
        .chain(CHANCES)
        .chain(counts.map(|_| "count"))
        .map(str::to_owned)
        .collect();
    if has_bounds {
        headings.extend(bound_headings(CHANCES));
    }
    Rows {
        headings,
        body: Box::new(
            answer
                .listing()
                .cumulative()
                .into_iter()
                .enumerate()
                .map(row),
        ),
    }
}
