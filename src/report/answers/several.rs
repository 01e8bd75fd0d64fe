//! Several answers on one screen: a row each, or a grid for two sweeps.

use super::bars::{ChartRow, add_chart, rows_by_value};
use super::heading::heading;
use super::headlines::{Headline, chief_column, has_only_a_result, headline, telling_columns};
use super::view::View;
use crate::analysis::answer::{Answer, Asked};
use crate::analysis::figure::Finding;
use crate::report::document::{Align, Document, row};
use crate::report::numbers::PrintedFigure;

/// With more answers than this, a chart's columns would not fit.
const MAX_CHARTED: usize = 12;

pub fn side_by_side(answers: &[Answer], view: Option<View>) -> Document {
    let (mut document, first) = (heading(answers), &answers[0].asked);
    if first.swept.len() == 2 && !first.is_compared {
        add_grid(answers, &mut document);
    } else {
        add_rows(answers, &mut document);
    }
    // A sweep is charted only on request, as its rows are the answer.
    if (first.swept.is_empty() || view.is_some()) && answers.len() <= MAX_CHARTED {
        add_charts(answers, view.unwrap_or_default(), &mut document);
    }
    document
}

/// The headings of the columns that tell the answers apart.
pub fn key_headings(asked: &Asked) -> Vec<String> {
    let has_a_strategy = asked.question.game.tactic_names()[0] == Some(&asked.subject);
    let game = asked
        .is_compared
        .then(|| if has_a_strategy { "strategy" } else { "game" }.to_owned());
    game.into_iter()
        .chain(asked.swept.iter().map(|swept| swept.option.clone()))
        .collect()
}

pub fn keys(asked: &Asked) -> Vec<String> {
    let game = asked.is_compared.then(|| asked.subject.clone());
    game.into_iter()
        .chain(asked.swept.iter().map(|swept| swept.value.to_string()))
        .collect()
}

pub fn has_values_to_show(answer: &Answer) -> bool {
    answer.asked.question.has_quantity()
        && !answer.distribution().is_too_wide()
        && !has_only_a_result(answer)
}

fn add_rows(answers: &[Answer], document: &mut Document) {
    let (mut columns, first) = (telling_columns(answers), &answers[0].asked);
    columns.retain(|column| column.finding != Finding::Variance);
    let has_medians = answers.iter().any(has_values_to_show);
    let mut headings = if first.is_compared {
        [vec![String::new()], key_headings(first).split_off(1)].concat()
    } else {
        key_headings(first)
    };
    headings.extend(
        columns
            .iter()
            .map(|column| column.label.clone())
            .chain(has_medians.then(|| "Median".to_owned())),
    );
    let mut rows = vec![row(headings)];
    for answer in answers {
        let figure = |column: &Headline<'_>| {
            headline(answer, column.finding)
                .map_or_else(String::new, |found| with_margin(&found, 6))
        };
        let median =
            has_values_to_show(answer).then(|| answer.distribution().quantile(0.5).to_string());
        rows.push(row(keys(&answer.asked)
            .into_iter()
            .chain(columns.iter().map(figure))
            .chain(median)));
    }
    document.grid(
        &[
            if first.is_compared {
                Align::Left
            } else {
                Align::Right
            },
            Align::Right,
        ],
        rows,
    );
}

fn add_grid(answers: &[Answer], document: &mut Document) {
    let Some(chief) = chief_column(answers) else {
        return;
    };
    let lines: Vec<&[Answer]> = answers
        .chunk_by(|a, b| a.asked.swept[0] == b.asked.swept[0])
        .collect();
    let (down, across) = (
        &answers[0].asked.swept[0].option,
        &answers[0].asked.swept[1].option,
    );
    let headings = lines[0]
        .iter()
        .map(|answer| answer.asked.swept[1].value.to_string());
    let mut rows = vec![row([format!("{down} \\ {across}")]
        .into_iter()
        .chain(headings))];
    for line in lines {
        let figure = |answer| {
            headline(answer, chief.finding).map_or_else(String::new, |found| with_margin(&found, 4))
        };
        rows.push(row([line[0].asked.swept[0].value.to_string()]
            .into_iter()
            .chain(line.iter().map(figure))));
    }
    document
        .prose(format!("{}:", chief.label))
        .grid(&[Align::Right], rows);
}

fn add_charts(answers: &[Answer], view: View, document: &mut Document) {
    let names =
        |answers: &[&Answer]| Vec::from_iter(answers.iter().map(|answer| answer.asked.label()));
    let listed = Vec::from_iter(answers.iter().filter(|answer| has_values_to_show(answer)));
    let distributions = Vec::from_iter(listed.iter().map(|answer| answer.distribution()));
    add_chart(
        &names(&listed),
        rows_by_value(&distributions, view),
        document,
    );

    let is_a_result = |column: &Headline<'_>| match column.finding {
        Finding::Outcome(_) => true,
        _ => column.is_chance() && listed.is_empty(),
    };
    let result = |Headline { finding, label, .. }| {
        let chance = |answer| {
            headline(answer, finding).map_or(Some(0.0), |found| found.printed().for_a_chart())
        };
        Some(ChartRow {
            label,
            chances: answers.iter().map(chance).collect::<Option<_>>()?,
        })
    };
    let results = telling_columns(answers)
        .into_iter()
        .filter(is_a_result)
        .filter_map(result);
    add_chart(
        &names(&Vec::from_iter(answers)),
        results.collect(),
        document,
    );
}

fn with_margin(headline: &Headline<'_>, digits: usize) -> String {
    let value = headline.printed().for_people(digits);
    let Some(estimate) = headline.estimate else {
        return value;
    };
    let (low, high) = estimate.ci95();
    let margin = (high - estimate.value()).max(estimate.value() - low);
    format!(
        "{value} +/- {}",
        PrintedFigure::observed(margin, headline.is_chance()).for_people(2)
    )
}
