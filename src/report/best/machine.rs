//! A strategy as JSON and CSV.

use serde::Serialize;

use crate::analysis::best::{Advice, Regret, Strategy};
use crate::analysis::figure::Figure;
use crate::report::csv::{distinct_headings, records};
use crate::report::json::{FigureJson, GameJson, ValueJson, fields};
use crate::report::numbers::PrintedFigure;
use crate::rules::Game;
use crate::support::error::Result;
use crate::support::words::joined;

#[derive(Serialize)]
struct StrategyJson {
    #[serde(flatten)]
    game: GameJson,
    value: FigureJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    loss: Option<FigureJson>,
    states: usize,
    state: ValueJson,
    /// If the state's step opens with a choice.
    #[serde(flatten)]
    opening: Option<OptionsJson>,
    decisions: Vec<DecisionJson>,
}

#[derive(Serialize)]
struct DecisionJson {
    after: Vec<String>,
    question: String,
    #[serde(flatten)]
    options: OptionsJson,
}

#[derive(Serialize)]
struct OptionsJson {
    best: ValueJson,
    choices: Vec<ChoiceJson>,
}

#[derive(Serialize)]
struct ChoiceJson {
    choice: ValueJson,
    value: f64,
    error: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    proven: Option<bool>,
}

fn options(advice: &Advice) -> OptionsJson {
    let each = advice.decision.options.iter().zip(&advice.worths);
    let choices = each
        .map(|(option, worth)| ChoiceJson {
            choice: ValueJson(option.clone()),
            value: worth.value(),
            error: worth.error(),
            proven: (!worth.is_proven()).then_some(false),
        })
        .collect();
    OptionsJson {
        best: ValueJson(advice.best_option().clone()),
        choices,
    }
}

/// For one state, or else the first. A `fixed` strategy is named, with what it loses.
pub fn json(
    strategy: &Strategy,
    state: Option<u32>,
    fixed: Option<&(Game, Regret)>,
) -> Result<impl Serialize> {
    let state = state.unwrap_or(0);
    let advice = strategy.advice(state)?;
    let decision = |advice: &Advice| DecisionJson {
        after: advice.decision.after.clone(),
        question: advice.decision.question.clone(),
        options: options(advice),
    };
    Ok(StrategyJson {
        game: GameJson::from(fixed.map_or(&strategy.game, |fixed| &fixed.0)),
        loss: fixed.map(|fixed| FigureJson::from(&fixed.1.loss)),
        value: FigureJson::from(&strategy.state_worth(state)),
        states: strategy.states().count(),
        state: fields(&strategy.describe(state)),
        opening: advice
            .iter()
            .find(|advice| advice.decision.after.is_empty())
            .map(options),
        decisions: advice.iter().map(decision).collect(),
    })
}

/// The decisions of one state, or else of all. It comes in pieces, as there can be millions.
pub fn csv(strategy: &Strategy, state: Option<u32>) -> impl Iterator<Item = Result<String>> {
    let mut fixed = ["seen", "question", "best", "value", "choices"]
        .map(str::to_owned)
        .to_vec();
    if !strategy.is_proven() {
        fixed.extend(["error", "proven"].map(str::to_owned));
    }
    let keys: Vec<String> = strategy
        .describe(0)
        .into_iter()
        .map(|(key, _)| key)
        .collect();
    let headings = records([[distinct_headings(&keys, "state_", &fixed), fixed].concat()]);
    let states = strategy
        .states()
        .filter(move |&each| state.is_none_or(|only| only == each));
    let of_state = |state: u32| {
        Ok(records(
            strategy
                .advice(state)?
                .iter()
                .map(|advice| record(strategy, state, advice)),
        ))
    };
    [Ok(headings)].into_iter().chain(states.map(of_state))
}

fn record(strategy: &Strategy, state: u32, advice: &Advice) -> Vec<String> {
    let Advice {
        decision,
        worths,
        best,
    } = advice;
    let printed = |worth: &Figure| PrintedFigure::new(worth, false);
    let choices = decision
        .options
        .iter()
        .zip(worths)
        .map(|(option, worth)| match printed(worth) {
            worth if worth.is_doubtful() && !strategy.is_proven() => {
                format!("{option}={}", worth.for_people(6))
            }
            worth => format!("{option}={}", worth.for_programs()),
        });
    let mut cells: Vec<String> = strategy
        .describe(state)
        .iter()
        .map(|(_, value)| value.to_string())
        .collect();
    cells.extend([
        decision.after.join(", "),
        decision.question.clone(),
        advice.best_option().to_string(),
        printed(&worths[*best]).for_programs(),
        joined(choices, "; "),
    ]);
    if !strategy.is_proven() {
        let (error, is_proven) = printed(&worths[*best]).doubt();
        cells.extend([error, is_proven.to_string()]);
    }
    cells
}
