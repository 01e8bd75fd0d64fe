//! `mudlark roll`

use serde_json::json;

use super::progress::Progress;
use super::screen::Screen;
use super::seed::{self, Seed};
use super::{Outcome, args, json, load, show};
use crate::dice::Dice;
use crate::error::{Error, Result, excerpt};
use crate::limits;
use crate::stats::{chances_of_totals, fit};
use crate::words::{commas, joined};

/// The number of dice and of sides in `2d6` or `d20`.
pub fn notation(text: &str) -> Result<(usize, u32)> {
    let lower = text.trim().to_lowercase();
    let is_number = |part: &str| part.bytes().all(|digit| digit.is_ascii_digit());
    let (count, sides) = lower
        .split_once('d')
        .filter(|(count, sides)| is_number(count) && is_number(sides) && !sides.is_empty())
        .ok_or_else(|| {
            Error::input(format!("`{}` is not dice notation", excerpt(text))).help("write it like 2d6 or d20")
        })?;
    let count = load::count("the number of dice", if count.is_empty() { "1" } else { count }, limits::DICE as u64)?;
    Ok((count as usize, load::count("the number of sides", sides, limits::SIDES.into())? as u32))
}

pub fn run(arguments: &args::Roll, screen: &mut Screen) -> Outcome {
    let (count, sides) = notation(&arguments.notation)?;
    let times = load::count("--times", &arguments.times, limits::DICE_ROLLED / count as u64)?;
    let (generator, seed) = seed::from_flags(&arguments.dice)?;
    let seed = Seed::new(seed);
    let mut dice = Dice::with_generator(generator, seed.number)?;
    if arguments.histogram && count * sides as usize > limits::HISTOGRAM_TOTALS {
        return Err(Error::too_large(format!(
            "a histogram may have at most {} totals",
            commas(limits::HISTOGRAM_TOTALS)
        ))
        .into());
    }
    if !arguments.json {
        seed.announce();
    }
    if arguments.histogram {
        let (mut counts, progress) = (vec![0u64; count * (sides as usize - 1) + 1], Progress::new());
        for done in 0..times {
            counts[(0..count).map(|_| dice.roll(sides) as usize - 1).sum::<usize>()] += 1;
            if done % (1 << 16) == 0 {
                progress.watch.report("Rolling", done, times)?;
            }
        }
        drop(progress);
        let chances = chances_of_totals(count, sides as usize);
        let p_value = fit(counts.iter().copied().zip(chances.iter().copied()), times);
        if arguments.json {
            let counts: Vec<(usize, u64)> = (count..).zip(counts).collect();
            return json::print(
                &json!({"seed": seed.number, "rng": generator.to_string(), "counts": counts, "p_value": p_value}),
                screen,
            );
        }
        return histogram(count, &counts, &chances, p_value, screen);
    }
    // The JSON is written as the dice fall, so that memory does not grow with them.
    if arguments.json {
        screen.text(format_args!(r#"{{"seed":{},"rng":"{generator}","faces":["#, seed.number))?;
    }
    for done in 0..times {
        let faces: Vec<u32> = (0..count).map(|_| dice.roll(sides)).collect();
        match faces[..] {
            _ if arguments.json => screen.text(format_args!("{}{}", if done > 0 { "," } else { "" }, json!(faces)))?,
            [face] => screen.line(face)?,
            _ => screen.line(format_args!("{} = {}", joined(&faces, " "), faces.iter().sum::<u32>()))?,
        }
    }
    if arguments.json { screen.line("]}") } else { Ok(()) }
}

fn histogram(lowest: usize, counts: &[u64], chances: &[f64], p_value: Option<f64>, screen: &mut Screen) -> Outcome {
    let (times, largest) = (counts.iter().sum::<u64>() as f64, counts.iter().copied().max().unwrap_or(1) as f64);
    let room = screen.columns.saturating_sub(32).min(40) as f64;
    let mut rows = vec![["Total", "Count", "Expected"].map(str::to_owned).to_vec()];
    for ((total, &count), chance) in (lowest..).zip(counts).zip(chances) {
        if counts.len() <= 100 || count > 0 || chance * times >= 0.05 {
            let bar = show::bar(room * count as f64 / largest, screen.unicode);
            rows.push(vec![total.to_string(), count.to_string(), format!("{:.1}", chance * times), bar]);
        }
    }
    screen.table(">>><", &rows)?;
    match p_value {
        Some(p) => screen.line(format_args!("Chi-square p-value: {}", show::decimal(p, 3))),
        None => screen.line("Chi-square p-value: none, as there are too few rolls or totals to test"),
    }
}
