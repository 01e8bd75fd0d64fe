//! Marking how a program is built. A function is known by what it does, and never by its name.

use super::marks::{Mark, MarkResult};
use super::outline::{FunctionOutline, Outline};
use super::program::{Build, Language};
use crate::assignments::Structure;
use crate::support::words::{counted, listed};

/// The assignment asks for "about 12-15 lines". Between these two counts of statements, a person decides.
const SHORT_MAIN: usize = 18;
const LONG_MAIN: usize = 25;
/// The value of a die that is stuck.
const STUCK: i64 = -1;

pub fn mark(structure: Structure, build: &Build) -> Mark {
    let Some(outline) = &build.outline else {
        return Mark::untested("its source could not be parsed, so read it and see");
    };
    let used = outline.reached_from(FunctionOutline::is_main);
    let mark = match structure {
        Structure::FourFunctions => four_functions(outline, &used),
        Structure::StuckConstant => stuck_constant(outline, &used),
        Structure::ShortMain => short_main(&used),
        Structure::RollFunction => roll_function(outline, &used),
    };
    let doubt = match mark.outcome {
        MarkResult::Fail if outline.has_gaps || used.is_empty() => {
            "some of its source could not be parsed, so read it and see"
        }
        MarkResult::Fail if build.language != Some(Language::C) => {
            "the assignment asks that of C++, so see whether it counts here"
        }
        _ => return mark,
    };
    Mark::untested(format!("{}; {doubt}", mark.message))
}

fn four_functions(outline: &Outline, used: &[&FunctionOutline]) -> Mark {
    const JOBS: [&str; 4] = [
        "sets the dice to zero",
        "rolls the dice that are not stuck and returns the sum",
        "displays the dice",
        "marks dice as stuck and says whether the game is over",
    ];
    let jobs_of = |function: &FunctionOutline| {
        let mentions = outline.in_depth(function, |function| &function.mentions);
        let stores = outline.in_depth(function, |function| &function.stores);
        let (draws, returns) = (outline.draws_under(function) > 0, function.returns_a_value);
        let says_stuck = mentions
            .strings
            .iter()
            .any(|text| text.to_lowercase().contains("stuck"));
        [
            !draws
                && !says_stuck
                && stores.numbers.contains(&0)
                && !stores.numbers.contains(&STUCK),
            draws && returns && !says_stuck && mentions.numbers.contains(&STUCK),
            !draws && says_stuck && mentions.prints(),
            !draws && returns && stores.numbers.contains(&STUCK),
        ]
    };
    let helpers: Vec<&FunctionOutline> = used
        .iter()
        .copied()
        .filter(|function| !function.is_main() && function.statements > 0)
        .collect();
    let mut free: Vec<(&str, [bool; 4])> = helpers
        .iter()
        .map(|function| (function.name.as_str(), jobs_of(function)))
        .collect();
    // A function that could do two jobs is kept for the one that no other does.
    free.sort_by_key(|(_, jobs)| jobs.iter().filter(|&&does| does).count());
    let (mut found, mut missing) = (Vec::new(), Vec::new());
    for (job, words) in JOBS.iter().enumerate() {
        match free.iter().position(|(_, jobs)| jobs[job]) {
            Some(at) => found.push(format!("`{}`", free.remove(at).0)),
            None => missing.push(format!("one that {words}")),
        }
    }
    let missing = missing.join("; ");
    let mut drawing = used
        .iter()
        .filter(|function| outline.draws_in(function) > 0)
        .peekable();
    let is_drawn_only_in_main =
        drawing.peek().is_some() && drawing.all(|function| function.is_main());
    match helpers.len() {
        _ if missing.is_empty() => {
            Mark::pass(format!("{} do the four jobs", listed(&found, "and")))
        }
        _ if helpers.len() >= 4 && is_drawn_only_in_main => {
            Mark::fail("its dice are rolled in main, and must be rolled in a function of their own")
        }
        count @ ..4 => Mark::fail(format!(
            "it uses {} besides main, and must use four. Not found: {missing}",
            counted(count, "function", "functions")
        )),
        _ => Mark::untested(format!(
            "see whether it has these functions, which were not recognised: {missing}"
        )),
    }
}

fn stuck_constant(outline: &Outline, used: &[&FunctionOutline]) -> Mark {
    let named = outline
        .variables
        .iter()
        .filter(|variable| variable.name.eq_ignore_ascii_case("STUCK"));
    let Some(stuck) = named
        .filter(|variable| variable.name == "STUCK" || variable.is_global && variable.is_constant)
        .max_by_key(|variable| variable.is_global)
    else {
        return Mark::fail("it has no global constant named STUCK");
    };
    let is_used = used
        .iter()
        .any(|function| function.mentions.names.contains(&stuck.name));
    match Vec::from_iter(stuck.mentions.numbers.iter().copied())[..] {
        _ if !stuck.is_global => Mark::fail("STUCK is inside a function, and should be global"),
        _ if !stuck.is_constant => Mark::fail("STUCK is a variable, and should be a constant"),
        _ if !is_used => Mark::fail("STUCK is never used"),
        [STUCK] if stuck.name == "STUCK" => {
            Mark::pass("STUCK is a global constant of -1, and is used")
        }
        [other] if other != STUCK => Mark::fail(format!("STUCK is {other}, and should be -1")),
        _ => Mark::untested(format!(
            "see whether `{}` will do for a STUCK of -1",
            stuck.name
        )),
    }
}

fn short_main(used: &[&FunctionOutline]) -> Mark {
    let mains = used.iter().filter(|function| function.is_main());
    let Some(statements) = mains.map(|main| main.statements).max() else {
        return Mark::fail("no main was found");
    };
    let length = format!(
        "main has {}",
        counted(statements, "statement", "statements")
    );
    match statements {
        ..=SHORT_MAIN => Mark::pass(length),
        LONG_MAIN.. => Mark::fail(format!(
            "{length}, where about 12 to 15 lines are asked for"
        )),
        _ => Mark::untested(format!(
            "{length}; see whether that is near enough to 12 to 15 lines"
        )),
    }
}

fn roll_function(outline: &Outline, used: &[&FunctionOutline]) -> Mark {
    let drawing = || {
        used.iter()
            .filter(|function| outline.draws_in(function) > 0)
    };
    let calls_of = |function: &FunctionOutline| {
        used.iter()
            .flat_map(|caller| &caller.calls)
            .filter(|call| **call == function.name)
            .count()
    };
    // A function that calls the die twice gives a whole roll.
    let helpers: Vec<_> = used
        .iter()
        .filter(|other| outline.draws_under(other) > 0)
        .collect();
    let gives_one_die = |function: &&&FunctionOutline| {
        let through_others = helpers.iter().map(|other| {
            function
                .calls
                .iter()
                .filter(|call| **call == other.name)
                .count()
        });
        !function.is_main()
            && function.returns_a_value
            && outline.draws_in(function) + through_others.sum::<usize>() == 1
    };
    let best = used
        .iter()
        .filter(gives_one_die)
        .min_by_key(|function| (function.parameters, usize::MAX - calls_of(function)));
    match best {
        None if drawing().next().is_none() => Mark::untested(
            "it is not clear where it draws its dice; see whether `int roll(void)` does",
        ),
        None => Mark::fail("no function gives one die, as `int roll(void)` should"),
        Some(roll) if roll.parameters > 0 => Mark::untested(format!(
            "`{}` takes arguments; see whether it will do for `int roll(void)`",
            roll.name
        )),
        Some(roll) if calls_of(roll) < 2 && drawing().count() > 1 => Mark::untested(format!(
            "dice are also drawn without `{}`; see whether the game's come from it",
            roll.name
        )),
        Some(roll) => Mark::pass(format!("`{}` takes nothing, and gives one die", roll.name)),
    }
}
