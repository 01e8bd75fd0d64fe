//! `mudlark best`

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use serde_json::{Value as Json, json};

use super::progress::Progress;
use super::screen::Screen;
use super::{Outcome, args, json, load, report, show};
use crate::best::Strategy;
use crate::chain::{Decision, Explored, Kind};
use crate::error::{Error, Result, excerpt};
use crate::rules::{Game, Goal, Value, show_fields};
use crate::words::{commas, counted, joined};

type Fields = Vec<(String, Value)>;

/// The most decisions that the summary lists, and the most nodes that it looks through for them.
const LISTED: usize = 14;
const SEARCHED: usize = 5_000;

pub fn run(arguments: &args::Best, screen: &mut Screen) -> Outcome {
    let game = load::rules(&arguments.rules)?;
    let wanted = arguments.state.as_deref().map(|text| position(text, &game.rules.start().describe())).transpose()?;
    let strategy = Strategy::find(&game, &Progress::new().watch)?;
    let state = wanted.map(|wanted| find(&strategy, &wanted)).transpose()?;
    if arguments.csv {
        return every_decision(
            &strategy,
            state.map_or(0..strategy.explored.atlas.len() as u32, |state| state..state + 1),
            screen,
        );
    }
    if arguments.json {
        return json::print(&to_json(&strategy, state)?, screen);
    }
    screen.prose(&show::rules_in_a_line(&game))?;
    match state {
        Some(state) => one_position(&strategy, state, screen),
        None => summary(&strategy, screen),
    }
}

fn describe(strategy: &Strategy, state: u32) -> Fields {
    strategy.explored.atlas.position(state).describe()
}

/// Values compare as text, without brackets, spaces or case.
fn bare(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || "[]{},\"".contains(c)).filter(|word| !word.is_empty());
    joined(words, ",").to_lowercase()
}

/// Reads `mine=10,open=[1,2,3]` as places among the state's keys, and values.
pub fn position(text: &str, keys: &Fields) -> Result<Vec<(usize, String)>> {
    let (mut wanted, mut depth): (Vec<(usize, String)>, usize) = (Vec::new(), 0);
    for piece in text.split(',') {
        match (piece.split_once('=').filter(|_| depth == 0), wanted.last_mut()) {
            (Some((name, value)), _) => {
                let at = keys.iter().position(|key| key.0.eq_ignore_ascii_case(name.trim()));
                wanted.push((
                    at.ok_or_else(|| Error::unknown("state key", name.trim(), keys.iter().map(|key| &key.0)))?,
                    value.to_owned(),
                ));
            }
            (None, Some((_, value))) => value.extend([",", piece]),
            (None, None) => {
                return Err(Error::input(format!("--state takes KEY=VALUE, not `{}`", excerpt(text)))
                    .help(format!("the first state is {}", show_fields(keys))));
            }
        }
        depth = (depth + piece.matches('{').count()).saturating_sub(piece.matches('}').count());
    }
    Ok(wanted.into_iter().map(|(at, value)| (at, bare(&value))).collect())
}

fn find(strategy: &Strategy, wanted: &[(usize, String)]) -> Result<u32> {
    let same = |value: &Value, text: &str| {
        value.number().map_or_else(|| bare(&value.to_string()) == text, |number| text.parse() == Ok(number))
    };
    let mut found = (0..strategy.explored.atlas.len() as u32).filter(|&state| {
        let fields = describe(strategy, state);
        wanted.iter().all(|(at, text)| fields.get(*at).is_some_and(|field| same(&field.1, text)))
    });
    let first = show_fields(&describe(strategy, 0));
    match (found.next(), found.next()) {
        (Some(state), None) => Ok(state),
        (None, _) => {
            Err(Error::input("that position cannot arise in this game").help(format!("the first state is {first}")))
        }
        _ => Err(Error::input("that describes more than one position").help(format!("give every key, as in {first}"))),
    }
}

/// A choice's worth: a chance as a percentage, or else points.
pub fn worth(game: &Game, value: f64) -> String {
    if game.about.goal == Goal::Win { format!("{:.2}%", 100.0 * value) } else { format!("{value:.2}") }
}

fn best_option<'a>(strategy: &Strategy, decision: &'a Decision) -> &'a Value {
    &decision.options[strategy.pick_at(decision.node).unwrap_or(0)]
}

fn to_json(strategy: &Strategy, state: Option<u32>) -> Result<Json> {
    let mut answer = json::about(&strategy.game);
    answer["value"] =
        state.map_or_else(|| json::figure(&strategy.value()), |state| json::figure(&strategy.state_figure(state)));
    answer["states"] = json!(strategy.explored.atlas.len());
    answer["state"] = json::fields(&describe(strategy, state.unwrap_or(0)));
    let mut decisions = Vec::new();
    for decision in strategy.decisions(state.unwrap_or(0))? {
        let values = decision.options.iter().zip(strategy.option_values(decision.node));
        let choices: Json =
            values.map(|(option, value)| json!({"choice": json::value(option), "value": value})).collect();
        let best = json::value(best_option(strategy, &decision));
        if decision.after.is_empty() {
            (answer["best"], answer["choices"]) = (best.clone(), choices.clone());
        }
        decisions
            .push(json!({"after": decision.after, "question": decision.question, "best": best, "choices": choices}));
    }
    answer["decisions"] = decisions.into();
    Ok(answer)
}

fn every_decision(strategy: &Strategy, states: std::ops::Range<u32>, screen: &mut Screen) -> Outcome {
    let keys = describe(strategy, 0).into_iter().map(|field| field.0);
    screen.csv(keys.chain(["seen", "question", "best", "value", "choices"].map(str::to_owned)))?;
    for state in states {
        for decision in strategy.decisions(state)? {
            let values = strategy.option_values(decision.node);
            let choices = decision
                .options
                .iter()
                .zip(&values)
                .map(|(option, value)| format!("{option}={}", show::in_full(*value)));
            let value = show::in_full(values[strategy.pick_at(decision.node).unwrap_or(0)]);
            let best = best_option(strategy, &decision).to_string();
            let rest = [decision.after.join(", "), decision.question.clone(), best, value, joined(choices, "; ")];
            screen.csv(describe(strategy, state).into_iter().map(|field| field.1.to_string()).chain(rest))?;
        }
    }
    Ok(())
}

/// The options of a decision, best first.
fn ranked(strategy: &Strategy, decision: &Decision) -> Vec<(String, String)> {
    let (values, best) = (strategy.option_values(decision.node), strategy.pick_at(decision.node).unwrap_or(0));
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| {
        (a != best)
            .cmp(&(b != best))
            .then((values[a] - values[best]).abs().total_cmp(&(values[b] - values[best]).abs()))
    });
    order
        .into_iter()
        .map(|at| (show::tame(&decision.options[at].to_string()), worth(&strategy.game, values[at])))
        .collect()
}

fn meaning(game: &Game) -> &'static str {
    match (game.about.goal, game.about.players) {
        (Goal::Win, 1) => "chance of winning",
        (Goal::Win, _) => "chance of winning for the player with the dice (a draw counts half)",
        _ => "mean of the points still to come",
    }
}

fn one_position(strategy: &Strategy, state: u32, screen: &mut Screen) -> Outcome {
    let (game, fields) = (&strategy.game, show::tame(&show_fields(&describe(strategy, state))));
    screen.prose(&format!("\nAt {fields}, the {} is {}.", meaning(game), worth(game, strategy.state_value(state))))?;
    let decisions = strategy.decisions(state)?;
    if decisions.is_empty() {
        return screen.line("There is no choice to make in this position's step.");
    }
    let mut rows = vec![["After", "Best", "Worth", "Other choices"].map(str::to_owned).to_vec()];
    for decision in &decisions {
        let options = ranked(strategy, decision);
        let after = if decision.after.is_empty() { "(now)".to_owned() } else { show::tame(&decision.after.join(", ")) };
        let mut row = vec![after, options[0].0.clone(), options[0].1.clone(), String::new()];
        for other in options[1..].iter().map(|(option, worth)| format!("{option} {worth}")) {
            if !row[3].is_empty() {
                row[3].push(',');
                if show::width(&row[3]) + show::width(&other) < screen.columns / 2 {
                    row[3].push(' ');
                } else {
                    rows.push(std::mem::replace(&mut row, vec![String::new(); 4]));
                }
            }
            row[3].push_str(&other);
        }
        rows.push(row);
    }
    screen.line("")?;
    screen.table("<<><", &rows)
}

fn summary(strategy: &Strategy, screen: &mut Screen) -> Outcome {
    let label = match (strategy.game.about.goal, strategy.game.about.players) {
        (Goal::Win, 1) => "Chance of winning",
        (Goal::Win, _) => "First player's chance (a draw counts half)",
        _ => "Mean score",
    };
    let value = report::figure_cells(&strategy.value(), strategy.game.about.goal == Goal::Win);
    screen.line("\nWith best play:")?;
    screen.table("<", &[[format!("  {label}")].into_iter().chain(value).collect()])?;
    let choices = strategy.explored.chain.kinds.iter().filter(|&&kind| kind == Kind::Choice).count();
    if choices == 0 {
        return screen.line("\nThe game has no choices to make.");
    }
    let rules = thresholds(strategy)?;
    if !rules.is_empty() {
        screen.line("")?;
        screen.table("<", &rules)?;
    }
    let mut rows = vec![["State", "After", "Best", "Worth", "Next best"].map(str::to_owned).to_vec()];
    // A threshold has said what there is to say of a step's opening choice.
    for node in likeliest_choices(strategy, rules.is_empty()) {
        let state = strategy.explored.state_of(node);
        let Some(decision) = strategy.decisions(state)?.into_iter().find(|decision| decision.node == node) else {
            continue;
        };
        let [(best, worth), (next, its_worth), ..] = &ranked(strategy, &decision)[..] else { continue };
        let state = excerpt(&show::tame(&show_fields(&describe(strategy, state))));
        let after = show::tame(&decision.after.join(", "));
        rows.push(vec![state, after, best.clone(), worth.clone(), format!("{next} {its_worth}")]);
    }
    if rows.len() > 1 {
        screen.prose(&format!("\nSome common decisions, with the {}:", meaning(&strategy.game)))?;
        let has_after = rows[1..].iter().any(|row| !row[1].is_empty());
        if !has_after {
            rows.iter_mut().for_each(|row| drop(row.remove(1)));
        }
        screen.table(if has_after { "<<<><" } else { "<<><" }, &rows)?;
    }
    let states = counted(strategy.explored.atlas.len(), "state", "states");
    screen.prose(&format!(
        "\nThere are {} decisions in {states}. --csv lists them all, and --state answers for one position.",
        commas(choices)
    ))
}

/// The choices at the ends of the likeliest lines of best play, in the order they were explored.
fn likeliest_choices(strategy: &Strategy, with_openings: bool) -> Vec<usize> {
    let Explored { chain, first_node, .. } = &strategy.explored;
    // The bits of a positive float sort as the float does.
    let mut lines = BinaryHeap::from([(1f64.to_bits(), Reverse(0))]);
    let (mut seen, mut choices) = (BTreeSet::new(), Vec::new());
    while let Some((chance, Reverse(node))) = lines.pop().filter(|_| choices.len() < LISTED && seen.len() < SEARCHED) {
        if !seen.insert(node) {
            continue;
        }
        let (pick, mut edges) = (strategy.pick_at(node), chain.graph.from(node));
        if let Some(pick) = pick {
            let opens = first_node[strategy.explored.state_of(node) as usize] as usize == node;
            choices.extend((edges.len() > 1 && (with_openings || !opens)).then_some(node));
            edges = &edges[pick..=pick];
        }
        for edge in edges.iter().filter(|edge| edge.exit().is_none()) {
            let further = f64::from_bits(chance) * chain.moves[edge.label as usize].chance.float();
            lines.push((further.to_bits(), Reverse(edge.to as usize)));
        }
    }
    choices.sort_unstable();
    choices
}

/// Where the opening choice of a step changes as one number in the state grows, for the states nearest the start.
fn thresholds(strategy: &Strategy) -> Result<Vec<Vec<String>>> {
    let explored = &strategy.explored;
    let opens_with_choice =
        |&state: &u32| explored.chain.kinds[explored.first_node[state as usize] as usize] == Kind::Choice;
    let states = || (0..explored.atlas.len() as u32).filter(opens_with_choice);
    let pick = |state: u32| strategy.pick_at(explored.first_node[state as usize] as usize);
    // The key to follow is the one that varies most among the first states.
    let sample: Vec<Fields> = states().take(12).map(|state| describe(strategy, state)).collect();
    let variety =
        |key: &usize| sample.iter().filter_map(|fields| fields.get(*key)?.1.number()).collect::<BTreeSet<_>>().len();
    let Some(key) = (0..sample.first().map_or(0, Vec::len)).max_by_key(variety).filter(|key| variety(key) > 2) else {
        return Ok(Vec::new());
    };
    let mut lines: BTreeMap<Fields, Vec<(i64, u32)>> = BTreeMap::new();
    for state in states() {
        let mut fields = describe(strategy, state);
        if let Some(number) = (key < fields.len()).then(|| fields.remove(key)).and_then(|field| field.1.number()) {
            lines.entry(fields).or_default().push((number, state));
        }
    }
    let (name, mut rows) = (&sample[0][key].0, Vec::new());
    let step = if lines.len() > 8 { lines.len() / 8 + 1 } else { 1 };
    for (fields, mut line) in lines.into_iter().step_by(step) {
        line.sort_unstable();
        let mut advice = Vec::new();
        for (at, run) in line.chunk_by(|a, b| pick(a.1) == pick(b.1)).enumerate().take(4) {
            let Some(decision) = strategy.decisions(run[0].1)?.into_iter().next() else { continue };
            let best = best_option(strategy, &decision);
            advice.push(if at == 0 { best.to_string() } else { format!("{best} at {name}={}", run[0].0) });
        }
        let place = if fields.is_empty() { "Always".to_owned() } else { format!("At {}", show_fields(&fields)) };
        rows.push(vec![show::tame(&place), show::tame(&advice.join(", then "))]);
    }
    Ok(rows)
}
