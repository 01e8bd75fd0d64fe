//! `mudlark check`

use std::io::Read;
use std::path::Path;

use mudlark::front_end::report::check::{self as reports, Checked};
use mudlark::front_end::{
    CheckOptions, Pattern, Transcript, checker_with, limits, point_out_same_dice, report_progress,
    too_large, unreadable,
};
use mudlark::{Checker, Report, Verdict, Watch};

use crate::failure::{Exit, Result, refusal};
use crate::files::{self, Found};
use crate::load::Loaded;
use crate::progress::with_bar;
use crate::screen::Screen;
use crate::{args, load, seed, tips};

pub fn run(arguments: &args::Check, screen: &mut Screen) -> Result<Exit> {
    let loaded = load::rules_before_files(&arguments.rules, "check")?;
    let checker = checker_with(loaded.game(), options(arguments, &loaded)?)?;
    let Some(first) = arguments.files.first() else {
        return Err(refusal(
            "name a file to check",
            "give text files, folders of them, or - for standard input",
        ));
    };
    let mut all = with_bar(|watch| check_all(&checker, &files::gather(&arguments.files), watch))?;
    point_out_same_dice(
        all.iter_mut()
            .map(|Checked { file, report }| (file.as_str(), report)),
    );
    match &all[..] {
        _ if arguments.json => screen.json(&all.iter().map(reports::json).collect::<Vec<_>>())?,
        _ if arguments.csv => screen.text(reports::csv(&all))?,
        [only] if !first.is_dir() => screen.show(&reports::in_full(only))?,
        _ if arguments.explain => all
            .iter()
            .try_for_each(|one| screen.show(&reports::in_full(one)))?,
        _ => screen.show(&reports::summary(&all))?,
    }
    Ok(all
        .iter()
        .map(|checked| exit_for(&checked.report, arguments.strict))
        .max()
        .unwrap_or(Exit::Success))
}

fn options(arguments: &args::Check, loaded: &Loaded) -> Result<CheckOptions> {
    let generator = seed::generator(&arguments.dice)?;
    let mut seed = seed::given(arguments.dice.seed.as_deref(), generator)?;
    let mut until = load::stops(&arguments.until)?;
    if arguments.hand_in {
        let no_run = || {
            refusal(
                "this game has no run to hand in",
                "say what was asked for with --seed and --until",
            )
        };
        let (asked_seed, stop) = loaded
            .assignment()
            .and_then(|file| file.hand_in)
            .ok_or_else(no_run)?;
        seed = seed.or(Some(asked_seed));
        if until.is_empty() {
            until.push(stop);
        }
    }
    if arguments.dice.rng.is_some() && seed.is_none() {
        return Err(refusal(
            "--rng needs --seed",
            "give the seed that the program was run with",
        ));
    }
    let pattern = |flag, text: &Option<String>| {
        text.as_deref()
            .map(|text| Pattern::new(flag, text))
            .transpose()
    };
    Ok(CheckOptions {
        seed,
        until,
        generator: arguments.dice.rng.as_ref().map(|_| generator),
        dice_pattern: pattern("--dice-pattern", &arguments.dice_pattern)?,
        score_pattern: pattern("--score-pattern", &arguments.score_pattern)?,
        explain: arguments.explain,
        tips: tips::with_flags,
    })
}

fn exit_for(report: &Report, strict: bool) -> Exit {
    match report.verdict() {
        Verdict::Ok if !strict || report.tests_a_result() => Exit::Success,
        Verdict::Suspect if !strict => Exit::Success,
        Verdict::Unreadable => Exit::BadInput,
        _ => Exit::FoundFault,
    }
}

fn check_all(checker: &Checker, found: &[Found], watch: &Watch) -> Result<Vec<Checked>> {
    let mut all = Vec::new();
    for Found { path, refusal } in found {
        report_progress(watch, "Checking", all.len(), found.len())?;
        let report = refusal
            .as_ref()
            .map_or_else(|| check(checker, path), |why| Ok(unreadable(why)))?;
        all.push(Checked {
            file: path.to_string_lossy().into_owned(),
            report,
        });
    }
    Ok(all)
}

fn check(checker: &Checker, path: &Path) -> Result<Report> {
    let mut input: Box<dyn Read> = match std::fs::File::open(path) {
        _ if path == Path::new("-") => Box::new(std::io::stdin()),
        Ok(file)
            if file
                .metadata()
                .is_ok_and(|file| file.len() > limits::TRANSCRIPT_BYTES) =>
        {
            return Ok(too_large());
        }
        Ok(file) => Box::new(file),
        Err(cause) => return Ok(unreadable(format!("the file cannot be opened: {cause}"))),
    };
    let (mut transcript, mut buffer) = (Transcript::new(checker), vec![0; 1 << 16]);
    loop {
        match input.read(&mut buffer) {
            Ok(length) if length > 0 && transcript.feed(&buffer[..length])? => {}
            Ok(_) => return Ok(transcript.finish()?),
            Err(cause) => return Ok(unreadable(format!("the file cannot be read: {cause}"))),
        }
    }
}
