//! MATLAB, by way of Octave.

use std::path::Path;
use std::sync::LazyLock;

use mudlark::app::grading::Language;
use regex::{Captures, Regex};

use super::builder::{Builder, Built, NotBuilt};
use crate::programs::launch::{Launch, Limits};
use crate::programs::toolchains;

static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*function\s+(?:[^=(\n]*=\s*)?(?<name>\w+)\s*(?<arguments>\(\s*\w)?")
        .expect("a valid pattern")
});
/// A comment, a transpose, a character array, or a string with any + beside it.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"%.*|[\w)\]}.]'+|'[^'\n]*'|(?<before>\+\s*)?(?<string>"[^"\n]*")(?<after>\s*\+)?"#)
        .expect("a valid pattern")
});

pub fn build(builder: &Builder<'_>, sources: &[&Path]) -> Result<Vec<Built>, NotBuilt> {
    let octave = toolchains::require(
        &["octave-cli", "octave"],
        "Octave, which runs MATLAB programs",
        "octave",
    )
    .map_err(NotBuilt::NotTried)?;
    let start = builder.provide("octave/start.m", include_str!("../steer/octave/start.m"))?;
    builder.provide("octave/string.m", include_str!("../steer/octave/string.m"))?;

    let mut programs = Vec::new();
    for (number, source) in sources.iter().enumerate() {
        let text = with_strings(&builder.read(source)?);
        let function = FUNCTION.captures(&text);
        let (script, functions) = text.split_at(
            function
                .as_ref()
                .and_then(|found| found.get(0))
                .map_or(text.len(), |found| found.start()),
        );
        let is_a_script = script
            .lines()
            .any(|line| !line.trim().is_empty() && !line.trim().starts_with('%'));
        // Octave wants a function's file to have its name, and a script's functions to come first.
        let name = match function {
            Some(found) if !is_a_script => {
                builder.provide(&format!("octave/{}.m", &found["name"]), &text)?;
                found
                    .name("arguments")
                    .is_none()
                    .then(|| found["name"].to_owned())
            }
            _ => {
                let is_for_octave = script.trim_end().ends_with("1;") && script.lines().count() < 5;
                builder.provide(
                    &format!("octave/mudlark_{number}.m"),
                    &if is_for_octave {
                        text.clone()
                    } else {
                        format!("1;\n{functions}\n{script}")
                    },
                )?;
                Some(format!("mudlark_{number}"))
            }
        };
        let launch = Launch::of(&octave, Limits::STEERED)
            .with([
                "--norc",
                "--quiet",
                "--no-history",
                "--no-line-editing",
                "--no-window-system",
            ])
            .with([&start]);
        let launch = launch.setting("OPENBLAS_NUM_THREADS", "1");
        programs.extend(name.map(|name| {
            Built::new(
                source,
                Some(Language::Matlab),
                launch.setting("MUDLARK_START", name),
            )
        }));
    }
    Ok(programs)
}

/// In MATLAB, + joins a string to anything. Octave would add the codes of its characters.
fn with_strings(text: &str) -> String {
    let wrap = |found: &Captures<'_>| match (
        found.name("before"),
        found.name("string"),
        found.name("after"),
    ) {
        (before, Some(string), after) if before.or(after).is_some() => {
            format!(
                "{}string({}){}",
                before.map_or("", |text| text.as_str()),
                string.as_str(),
                after.map_or("", |text| text.as_str())
            )
        }
        _ => found[0].to_owned(),
    };
    TOKEN.replace_all(text, wrap).into_owned()
}
