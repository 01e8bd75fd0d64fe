//! How a student can see a failure in their own program.

use super::marks::Mark;
use super::program::{Build, Language};
use super::run::{Run, RunEvent, exchange};
use crate::dice::{Dice, Generator};
use crate::support::words::joined;

/// One seed in 6⁶ gives any six dice.
const MAX_DICE_FROM_A_SEED: usize = 6;
const SEEDS: u64 = 400_000;

/// Adds the dice and the exchange of these events, and a way to have them again.
pub fn shown_by(mark: Mark, run: &Run, events: &[RunEvent], build: &Build) -> Mark {
    let dice: Vec<i64> = events.iter().filter_map(RunEvent::face).collect();
    let sides = run.case.iter().map(|step| step.sides).max().unwrap_or(6);
    let states_its_range = events
        .iter()
        .any(|event| matches!(event, RunEvent::Die { range: Some(_), .. }));
    let answers = events.iter().filter_map(RunEvent::typed);
    let seed_answer = answers
        .clone()
        .position(|typed| run.seeds() == [typed.text.as_str()]);
    let keys = |skipped: usize| {
        joined(
            answers.clone().skip(skipped).map(|typed| {
                if typed.text.is_empty() {
                    "Enter"
                } else {
                    &typed.text
                }
            }),
            ", ",
        )
    };
    let language = if dice.is_empty() {
        None
    } else {
        build.language
    };
    let replay = language.map(|language| {
        let platforms = if seed_answer == Some(0) {
            generators(language, states_its_range)
        } else {
            &[]
        };
        let seeds = platforms.iter().filter_map(|&generator| {
            Some(format!(
                "{} for {}",
                seed_for(&dice, sides, generator)?,
                generator.platform()
            ))
        });
        match (joined(seeds, "; "), keys(0)) {
            (seeds, _) if !seeds.is_empty() => {
                format!("Give the seed {seeds}.\nThen type: {}", keys(1))
            }
            (_, keys) if keys.is_empty() => to_paste(language, states_its_range, &dice, sides),
            (_, keys) => format!(
                "{}\nThen type: {keys}",
                to_paste(language, states_its_range, &dice, sides)
            ),
        }
    });
    Mark {
        dice,
        replay,
        ..mark.quoting(&exchange(events))
    }
}

fn generators(language: Language, states_its_range: bool) -> &'static [Generator] {
    match (language, states_its_range) {
        (Language::C, false) => &[Generator::Glibc, Generator::Msvc, Generator::Macos],
        (Language::C, true) => &[Generator::Mt19937, Generator::Mt19937Libcxx],
        (Language::Python, true) => &[Generator::Python],
        (Language::Java, true) => &[Generator::Java],
        (Language::Matlab, _) => &[Generator::Matlab],
        _ => &[],
    }
}

fn seed_for(dice: &[i64], sides: i64, generator: Generator) -> Option<u64> {
    let gives_them = |&seed: &u64| {
        Dice::with_generator(generator, seed).is_ok_and(|mut own| {
            dice.iter()
                .all(|&face| i64::from(own.roll(sides as u32)) == face)
        })
    };
    (1..SEEDS)
        .take_while(|_| dice.len() <= MAX_DICE_FROM_A_SEED)
        .find(gives_them)
}

fn to_paste(language: Language, states_its_range: bool, dice: &[i64], sides: i64) -> String {
    let (faces, count) = (joined(dice, ", "), dice.len());
    let in_c = format!(
        "static int dealt[] = {{{faces}}}, dealt_at;\nstatic int next_die(void) {{ return dealt[dealt_at++ % {count}]; }}"
    );
    match language {
        Language::C if states_its_range => format!(
            "Paste this below the #include lines, and call next_die() in place of your distribution:\n{in_c}"
        ),
        // This gives the face both to % and to scaling.
        Language::C => format!(
            "Paste this below the #include lines:\n{in_c}\nstatic int next_rand(void) {{ int f = next_die() - 1; return RAND_MAX / {} * (2 * f + 1) * {sides} + f; }}\n#define rand next_rand",
            2 * sides * sides
        ),
        Language::Python => format!(
            "Paste this at the top:\nimport itertools, random\ndealt = itertools.cycle([{faces}])\nrandom.Random._randbelow = lambda self, n: next(dealt) - 1 if n == {sides} else 0\nrandom.random = lambda: (next(dealt) - 0.5) / {sides}"
        ),
        Language::Java => format!(
            "Paste this into the class that rolls, and call nextDie() in place of the expression that rolls a die:\nstatic int[] dealt = {{{faces}}};\nstatic int dealtAt;\nstatic int nextDie() {{ return dealt[dealtAt++ % {count}]; }}"
        ),
        Language::Matlab => format!(
            "Save this beside your script as randi.m, and delete it afterwards:\nfunction dice = randi(~, varargin)\npersistent at; if isempty(at), at = 0; end\ndealt = [{faces}]; dice = zeros(varargin{{:}});\nfor k = 1:numel(dice), dice(k) = dealt(mod(at, {count}) + 1); at = at + 1; end\nend"
        ),
    }
}
