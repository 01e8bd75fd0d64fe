//! Python.

use std::path::Path;

use mudlark::app::grading::Language;

use super::builder::{Builder, Built, NotBuilt};
use crate::programs::launch::{Launch, Limits};
use crate::programs::toolchains;

/// Prints a line for each script: its number if it compiles, and the names that it imports.
const SURVEY: &str = "import sys, dis
sys.tracebacklimit = 0
for at, path in enumerate(sys.argv[1:]):
    try: code = compile(open(path, 'rb').read(), path, 'exec')
    except (SyntaxError, ValueError): sys.excepthook(*sys.exc_info())
    else: print('=', at, *(step.argval for step in dis.get_instructions(code) if step.opname == 'IMPORT_NAME'))";

pub fn build(builder: &Builder<'_>, sources: &[&Path]) -> Result<Vec<Built>, NotBuilt> {
    let (python, imports) = toolchains::python().map_err(NotBuilt::NotTried)?;
    let survey = builder.compile(
        &Launch::of(&python, Limits::COMPILER)
            .with(["-I", "-S", "-W", "ignore", "-c", SURVEY])
            .with(sources),
    )?;
    let script = |line: &'_ str| {
        let mut words = line.strip_prefix("= ")?.split([' ', '.']);
        Some((
            *sources.get(words.next()?.parse::<usize>().ok()?)?,
            words.map(str::to_owned).collect::<Vec<_>>(),
        ))
    };
    let scripts: Vec<(&Path, Vec<String>)> = survey.said.lines().filter_map(script).collect();
    let is_imported = |path: &Path, by_tests: bool| {
        let importers = scripts.iter().filter(|(_, imports)| {
            by_tests
                || !imports
                    .iter()
                    .any(|name| name == "unittest" || name == "pytest")
        });
        importers
            .flat_map(|script| &script.1)
            .any(|name| path.file_stem().is_some_and(|stem| stem == name.as_str()))
    };
    let is_missing = |path: &&&Path| scripts.iter().all(|script| script.0 != **path);
    if scripts.is_empty()
        || sources
            .iter()
            .filter(is_missing)
            .any(|path| is_imported(path, true))
    {
        return Err(NotBuilt::Broken(
            "it does not build".to_owned(),
            survey
                .said
                .lines()
                .filter(|line| !line.starts_with("= "))
                .map(str::to_owned)
                .collect(),
        ));
    }
    let steering = builder.provide("steer.py", include_str!("../steer/steer.py"))?;
    let start = |path: &Path| {
        let launch = Launch::of(&python, Limits::STEERED)
            .with(["-B", "-S", "-W", "ignore"])
            .with([&steering, path]);
        Built::new(
            path,
            Some(Language::Python),
            launch
                .setting("PYTHONHASHSEED", "0")
                .setting("PYTHONPATH", &imports)
                .setting("OPENBLAS_NUM_THREADS", "1"),
        )
    };
    Ok(scripts
        .iter()
        .map(|script| script.0)
        .filter(|path| scripts.len() == 1 || !is_imported(path, false))
        .map(start)
        .collect())
}
