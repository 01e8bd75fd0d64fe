//! A strategy in a few lines: its value, its thresholds and its common decisions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::{Fields, best_option, describe, meaning, ranked};
use crate::best::Strategy;
use crate::chain::Kind;
use crate::cli::screen::Screen;
use crate::cli::{Outcome, report, show};
use crate::error::{Result, excerpt};
use crate::rules::{Goal, Value, show_fields};
use crate::words::counted;

/// The most decisions that the summary lists, and the most nodes or states that it searches for a pattern.
const LISTED: usize = 14;
const SEARCHED: usize = 5_000;

pub fn show(strategy: &Strategy, screen: &mut Screen) -> Outcome {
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
    let has_threshold = |node: usize| {
        let state = strategy.explored.state_of(node);
        !rules.is_empty() && strategy.explored.first_node[state as usize] as usize == node && is_plain(strategy, state)
    };
    for node in likeliest_choices(strategy, |node| !has_threshold(node)) {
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
        for column in [1, 0] {
            if rows[1..].iter().all(|row| row[column].is_empty()) {
                rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        screen.table(&"<<<><"[5 - rows[0].len()..], &rows)?;
    }
    let states = counted(strategy.explored.atlas.len(), "state", "states");
    let choices = counted(choices, "decision", "decisions");
    screen.prose(&format!(
        "\nThe game has {choices} in {states}. --csv lists them all, and --state answers for one position."
    ))
}

/// The choices at the ends of the likeliest lines of best play, in the order they were explored.
fn likeliest_choices(strategy: &Strategy, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    let chain = &strategy.explored.chain;
    // The bits of a positive float sort as the float does.
    let mut lines = BinaryHeap::from([(1f64.to_bits(), Reverse(0))]);
    let (mut seen, mut choices) = (BTreeSet::new(), Vec::new());
    while let Some((chance, Reverse(node))) = lines.pop().filter(|_| choices.len() < LISTED && seen.len() < SEARCHED) {
        if !seen.insert(node) {
            continue;
        }
        let (pick, mut edges) = (strategy.pick_at(node), chain.graph.from(node));
        if let Some(pick) = pick {
            choices.extend((edges.len() > 1 && wanted(node)).then_some(node));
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

/// Whether a state holds no hand of dice or the like, so that a threshold can speak for it.
fn is_plain(strategy: &Strategy, state: u32) -> bool {
    describe(strategy, state).iter().all(|field| match &field.1 {
        Value::List(items) => items.is_empty(),
        Value::Map(items) => items.is_empty(),
        _ => true,
    })
}

/// States that differ only in the number at `key`, in its order.
fn lines_along(strategy: &Strategy, key: usize, states: &[u32]) -> BTreeMap<Fields, Vec<(i64, u32)>> {
    let mut lines: BTreeMap<Fields, Vec<(i64, u32)>> = BTreeMap::new();
    for &state in states {
        let mut fields = describe(strategy, state);
        if let Some(number) = (key < fields.len()).then(|| fields.remove(key)).and_then(|field| field.1.number()) {
            lines.entry(fields).or_default().push((number, state));
        }
    }
    lines.values_mut().for_each(|line| line.sort_unstable());
    lines
}

/// Where the opening choice of a step changes as one number in the state grows.
fn thresholds(strategy: &Strategy) -> Result<Vec<Vec<String>>> {
    let first_node = |state: u32| strategy.explored.first_node[state as usize] as usize;
    let pick = |state: u32| strategy.pick_at(first_node(state));
    let states: Vec<u32> = (0..strategy.explored.atlas.len() as u32)
        .filter(|&state| pick(state).is_some() && is_plain(strategy, state))
        .collect();
    let (keys, sample) = (describe(strategy, 0), &states[..states.len().min(SEARCHED)]);
    // Follow the key that changes the choice in the most lines in a hundred. From half up, fewer lines are better.
    let telling = |&key: &usize| {
        let lines = lines_along(strategy, key, sample);
        let changes = |line: &&Vec<(i64, u32)>| line.iter().any(|state| pick(state.1) != pick(line[0].1));
        ((100 * lines.values().filter(changes).count() / lines.len().max(1)).min(50), Reverse(lines.len()))
    };
    let Some(key) = (0..keys.len()).max_by_key(telling).filter(|key| telling(key).0 >= 10) else {
        return Ok(Vec::new());
    };
    let (name, lines, mut rows) = (&keys[key].0, lines_along(strategy, key, &states), Vec::new());
    let step = if lines.len() > 8 { lines.len() / 8 + 1 } else { 1 };
    for (fields, line) in lines.into_iter().step_by(step) {
        let mut advice = Vec::new();
        for run in line.chunk_by(|a, b| pick(a.1) == pick(b.1)).take(4) {
            let Some(decision) = strategy.decisions(run[0].1)?.into_iter().next() else { continue };
            let best = best_option(strategy, &decision);
            advice.push(match run[0].0 {
                from if !advice.is_empty() || line.len() == 1 => format!("{best} at {name}={from}"),
                _ if run.len() == line.len() => format!("{best} at any {name}"),
                _ => best.to_string(),
            });
        }
        let place = if fields.is_empty() { "Always".to_owned() } else { format!("At {}", show_fields(&fields)) };
        rows.push(vec![show::tame(&place), show::tame(&advice.join(", then "))]);
    }
    Ok(rows)
}
