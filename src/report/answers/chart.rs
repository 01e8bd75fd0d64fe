//! What a plot of some answers shows.

use super::bars::mixture;
use super::headlines::{
    Headline, chief_column, fixed_settings, headline, is_unproven, quantity, telling_columns,
    unplaced,
};
use super::several::has_values_to_show;
use super::view::View;
use crate::analysis::answer::Answer;
use crate::analysis::histogram::{Bin, Bins};
use crate::analysis::odds::TruncatedPmf;
use crate::analysis::purses::{BAND, Purses};
use crate::report::plot::{Chart, ChartMark, ChartPoint, Hue, Layer, draw_as_svg};
use crate::rules::Value;
use crate::support::error::Result;
use crate::support::words::{counted, joined};

/// With more values in a sweep than this, its curves could not be told apart, so only their means are shown.
const MAX_CURVES: usize = 20;
/// What the width of a plot can show.
const MAX_BARS: usize = 160;

/// A plot of more values than this leaves out the ends that are too low to see.
const FEW_VALUES: usize = 40;
const FAR_END: f64 = 0.0005;

pub fn svg(answers: &[Answer], view: Option<View>) -> Result<String> {
    Chart::of(answers, view).map_or(Ok(String::new()), |chart| draw_as_svg(&chart))
}

/// What that plot shows, for a front end that draws for itself.
pub fn chart(answers: &[Answer], view: Option<View>) -> Option<Chart> {
    Chart::of(answers, view)
}

impl ChartPoint {
    fn of_chance(x: f64, chance: f64) -> Self {
        Self {
            x,
            y: 100.0 * chance,
        }
    }
}

impl Chart {
    fn of(answers: &[Answer], view: Option<View>) -> Option<Self> {
        let first = answers.first()?;
        if let Some(purses) = &first.purses {
            let title = first.game().title().to_owned();
            return Some(Self {
                title,
                subtitle: subtitle(answers),
                ..Self::purses(purses, quantity(&first.asked))
            });
        }
        let varies = |answer: &Answer| answer.distribution().has_several_values();
        let has_curves = answers.iter().all(has_values_to_show)
            && answers.iter().any(varies)
            && answers.len() <= MAX_CURVES;
        let has_results = telling_columns(answers).iter().any(Headline::is_chance);
        let chart = match (first.asked.swept.len(), first.asked.is_compared) {
            (0, false) if has_curves || !has_results => {
                Self::histogram(first, view.unwrap_or_default())
            }
            (0, false) => Self::outcomes(first),
            (0, true) if has_curves => Self::curves(answers, view.unwrap_or_default()),
            (1, _) if has_curves => Self::curves(answers, view.unwrap_or(View::AtLeast)),
            (2, _) if has_curves && view.is_some() => {
                Self::curves(answers, view.unwrap_or_default())
            }
            _ => Self::trend(answers)?,
        };
        let mut titles: Vec<&str> = answers
            .iter()
            .map(|answer| answer.asked.question.game.title())
            .collect();
        titles.dedup();
        Some(Self {
            title: joined(titles, " vs "),
            subtitle: subtitle(answers),
            ..chart
        })
    }

    fn labelled(x_label: &str, y_label: &str) -> Self {
        Self {
            x_label: x_label.to_owned(),
            y_label: y_label.to_owned(),
            ..Self::default()
        }
    }

    fn of_bins(quantity: &str, bins: &Bins, view: View) -> Self {
        if !matches!(view, View::Exactly) || bins.width == bins.spacing {
            return Self::labelled(quantity, &format!("{} (%)", view.in_words()));
        }
        Self {
            ranges: bins
                .empty()
                .map(|bin| (middle(&bin), bin.low as f64, bin.high as f64))
                .collect(),
            ..Self::labelled(
                quantity,
                &format!("Chance (%), in ranges of {}", bins.width),
            )
        }
    }

    fn add(&mut self, name: Option<&str>, hue: Hue, mark: ChartMark, points: Vec<ChartPoint>) {
        self.layers.push(Layer {
            name: name.map(str::to_owned),
            hue,
            mark,
            points,
        });
    }

    /// Bars for the answer, and dots for the exact one beside a simulation.
    fn with_bars(
        mut self,
        answer: &Answer,
        width: f64,
        bars: Vec<ChartPoint>,
        exact: Vec<ChartPoint>,
    ) -> Self {
        let name = if answer.sample.is_some() {
            "Simulated"
        } else {
            "Exact"
        };
        self.add(
            Some(name),
            Hue {
                number: 0,
                out_of: 2,
            },
            ChartMark::Bars { width },
            bars,
        );
        if answer.sample.is_some() && !exact.is_empty() {
            self.add(
                Some("Exact"),
                Hue {
                    number: 1,
                    out_of: 2,
                },
                ChartMark::Dots,
                exact,
            );
        }
        self
    }

    fn histogram(answer: &Answer, view: View) -> Self {
        let bins = bins_for(answer.distribution());
        let exact = answer
            .odds
            .as_ref()
            .map(|odds| points(&odds.fine, &bins, view))
            .unwrap_or_default();
        let visible =
            |points: Vec<ChartPoint>| points.into_iter().filter(|point| point.y > 0.0).collect();
        let bars = visible(points(answer.distribution(), &bins, view));
        Self::of_bins(quantity(&answer.asked), &bins, view).with_bars(
            answer,
            bins.width as f64,
            bars,
            visible(exact),
        )
    }

    fn purses(Purses { totals, band }: &Purses, quantity: &str) -> Self {
        let line = |totals: &mut dyn Iterator<Item = i64>| {
            (0..)
                .zip(totals)
                .map(|(game, total)| ChartPoint {
                    x: f64::from(game),
                    y: total as f64,
                })
                .collect()
        };
        let (mut chart, out_of) = (Self::labelled("games played", quantity), totals.len() + 1);
        let edges = band
            .iter()
            .enumerate()
            .map(|(game, edges)| (game as f64, edges));
        let (low, high): (Vec<_>, Vec<_>) = edges
            .map(|(x, [low, _, high])| {
                (
                    ChartPoint { x, y: *low as f64 },
                    ChartPoint { x, y: *high as f64 },
                )
            })
            .unzip();
        let outline = low.into_iter().chain(high.into_iter().rev()).collect();
        let name = format!("Middle {:.0}%, exact", 100.0 * (BAND[2] - BAND[0]));
        chart.add(
            Some(&name),
            Hue { number: 0, out_of },
            ChartMark::Area,
            outline,
        );
        chart.add(
            Some("Median"),
            Hue { number: 0, out_of },
            ChartMark::Line,
            line(&mut band.iter().map(|edges| edges[1])),
        );
        for (number, totals) in (1..).zip(totals) {
            chart.add(
                Some(&format!("Purse {number}")),
                Hue { number, out_of },
                ChartMark::Line,
                line(&mut totals.iter().copied()),
            );
        }
        chart
    }

    fn outcomes(answer: &Answer) -> Self {
        let mut chances = telling_columns(std::slice::from_ref(answer));
        chances.retain(Headline::is_chance);
        let categories = chances
            .iter()
            .map(|headline| headline.label.trim_end_matches(" wins").to_owned())
            .collect();
        let placed = || (0..).map(f64::from).zip(&chances);
        let bars = placed()
            .filter_map(|(x, headline)| {
                Some(ChartPoint::of_chance(x, headline.printed().for_a_chart()?))
            })
            .collect();
        let exact = placed()
            .filter_map(|(x, headline)| {
                Some(ChartPoint::of_chance(
                    x,
                    headline.printed_exactly()?.for_a_chart()?,
                ))
            })
            .collect();
        let x_label = if answer.asked.names.is_empty() {
            "Outcome"
        } else {
            "Winner"
        };
        Self {
            categories,
            ..Self::labelled(x_label, "Chance (%)")
        }
        .with_bars(answer, 0.8, bars, exact)
    }

    fn curves(answers: &[Answer], view: View) -> Self {
        let bins = bins_for(&mixture(&Vec::from_iter(
            answers.iter().map(Answer::distribution),
        )));
        let shared = quantity(&answers[0].asked);
        let is_shared = answers
            .iter()
            .all(|answer| quantity(&answer.asked) == shared);
        let mut chart = Self::of_bins(if is_shared { shared } else { "value" }, &bins, view);
        for (number, answer) in answers.iter().enumerate() {
            let hue = Hue {
                number,
                out_of: answers.len(),
            };
            chart.add(
                Some(&answer.asked.label()),
                hue,
                ChartMark::Line,
                points(answer.distribution(), &bins, view),
            );
        }
        chart
    }

    /// Against the first sweep, or else the games. The lines are the other sweep's values, or else the chances.
    fn trend(answers: &[Answer]) -> Option<Self> {
        let (chief, first) = (chief_column(answers)?, &answers[0].asked);
        let place = |answer: &Answer| {
            answer
                .asked
                .swept
                .first()
                .map_or_else(|| answer.asked.label().into(), |swept| swept.value.clone())
        };
        let has_a_line_a_column = first.swept.len() + usize::from(first.is_compared) == 1;
        let mut columns = telling_columns(answers);
        columns.retain(|column| {
            column.finding == chief.finding
                || has_a_line_a_column && chief.is_chance() && column.is_chance()
        });
        let y_label = match chief.is_chance() {
            true if columns.len() > 1 => "Chance (%)".to_owned(),
            true => format!("{} (%)", chief.label),
            false => chief.label,
        };
        let mut chart = Self::labelled(
            first.swept.first().map_or("", |swept| &swept.option),
            &y_label,
        );
        let mut lines: Vec<(String, Vec<ChartPoint>)> = Vec::new();
        for (answer, column) in answers
            .iter()
            .flat_map(|answer| columns.iter().map(move |column| (answer, column)))
        {
            let Some(value) =
                headline(answer, column.finding).and_then(|found| found.printed().for_a_chart())
            else {
                continue;
            };
            let x = chart.place_of(&place(answer));
            let point = if column.is_chance() {
                ChartPoint::of_chance(x, value)
            } else {
                ChartPoint { x, y: value }
            };
            let name = if has_a_line_a_column {
                column.label.clone()
            } else {
                line_of(answer)
            };
            match lines.iter_mut().find(|(known, _)| *known == name) {
                Some((_, points)) => points.push(point),
                None => lines.push((name, vec![point])),
            }
        }
        let out_of = lines.len();
        let mark = if out_of == 1 && !chart.categories.is_empty() {
            ChartMark::Bars { width: 0.8 }
        } else {
            ChartMark::Line
        };
        for (number, (name, points)) in lines.into_iter().enumerate() {
            chart.add(Some(&name), Hue { number, out_of }, mark, points);
        }
        Some(chart)
    }

    /// On the x axis, where a word becomes a category.
    fn place_of(&mut self, value: &Value) -> f64 {
        let word = value.to_string();
        if value.number().is_none() && !self.categories.contains(&word) {
            self.categories.push(word.clone());
        }
        let category = self
            .categories
            .iter()
            .position(|known| *known == word)
            .unwrap_or(0);
        value
            .number()
            .map_or(category as f64, |number| number as f64)
    }
}

/// What tells an answer from the others that have the same value of the first sweep.
fn line_of(answer: &Answer) -> String {
    let game = answer
        .asked
        .is_compared
        .then(|| answer.asked.subject.clone());
    let others = answer
        .asked
        .swept
        .iter()
        .skip(1)
        .map(|swept| format!("{}={}", swept.option, swept.value));
    joined(game.into_iter().chain(others), " ")
}

fn bins_for(distribution: &TruncatedPmf) -> Bins {
    let ignored = if distribution.chances.len() > FEW_VALUES {
        FAR_END
    } else {
        0.0
    };
    Bins::new(distribution, MAX_BARS, ignored)
}

fn middle(bin: &Bin) -> f64 {
    (bin.low + bin.high) as f64 / 2.0
}

/// A point for each bin, from the distribution's lowest value to its highest.
fn points(listing: &TruncatedPmf, bins: &Bins, view: View) -> Vec<ChartPoint> {
    let histogram = bins.fill(listing);
    let chance = |bins: &[Bin]| bins.iter().map(|bin| bin.chance).sum::<f64>();
    let point = |(place, bin): (usize, &Bin)| {
        let at_least = chance(&histogram.bins[place..]) + histogram.above;
        let at_most = chance(&histogram.bins[..=place]) + histogram.below;
        (at_least > 0.0 && at_most > 0.0).then(|| match view {
            View::Exactly => ChartPoint::of_chance(middle(bin), bin.chance),
            View::AtLeast => ChartPoint::of_chance(bin.low as f64, at_least),
            View::AtMost => ChartPoint::of_chance(bin.high as f64, at_most),
        })
    };
    histogram
        .bins
        .iter()
        .enumerate()
        .filter_map(point)
        .collect()
}

fn subtitle(answers: &[Answer]) -> String {
    let answer = &answers[0];
    let mut notes = Vec::from_iter(answer.asked.question.contest.in_words());
    if answers.iter().any(is_unproven) {
        notes.insert(0, "not proven".to_owned());
    }
    if answers.iter().any(|answer| unplaced(answer).is_some()) {
        notes.insert(0, "some likely games were not explored".to_owned());
    }
    if answer.is_best_play() {
        notes.push("best play".to_owned());
    }
    notes.extend(
        answer
            .simulation()
            .map(|sample| counted(sample.trials(), "trial", "trials")),
    );
    if !answer.asked.is_compared {
        notes.extend(fixed_settings(&answer.asked));
    }
    notes.join("; ")
}
