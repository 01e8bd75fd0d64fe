//! `mudlark check`

use std::io::Read;
use std::path::Path;

use mudlark::app::report::check as reports;
use mudlark::app::{CheckRequest, Contents, check_all, limits};
use mudlark::{Checker, Report, Verdict};

use crate::failure::{Exit, Result, refusal};
use crate::files::{self, Found};
use crate::progress::with_bar;
use crate::screen::Screen;
use crate::{args, load, wording};

pub fn run(arguments: &args::Check, screen: &mut Screen) -> Result<Exit> {
    let checker = checker(arguments)?;
    let Some(first) = arguments.files.first() else {
        return Err(refusal(
            "name a file to check",
            "give text files, folders of them, or - for standard input",
        ));
    };
    let files = files::gather(&arguments.files).into_iter().map(read);
    let all = with_bar(|watch| check_all(&checker, files, watch))?;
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

fn checker(arguments: &args::Check) -> Result<Checker> {
    let loaded = load::rules_before_files(&arguments.rules, "check")?;
    let hand_in = match loaded.assignment().and_then(|file| file.hand_in) {
        _ if !arguments.hand_in => None,
        Some(run) => Some(run),
        None => {
            return Err(refusal(
                "this game has no run to hand in",
                "say what was asked for with --seed and --until",
            ));
        }
    };
    let request = CheckRequest {
        seed: arguments.dice.seed.clone(),
        rng: arguments.dice.rng.clone(),
        until: Some(arguments.until.clone()),
        dice_pattern: arguments.dice_pattern.clone(),
        score_pattern: arguments.score_pattern.clone(),
        explain: arguments.explain,
    };
    Ok(request.checker(loaded.game(), hand_in, wording::FLAGS)?)
}

fn read(Found { path, refusal }: Found) -> (String, Contents) {
    let contents = refusal.map_or_else(|| contents_of(&path), Contents::Unreadable);
    (path.to_string_lossy().into_owned(), contents)
}

fn contents_of(path: &Path) -> Contents {
    let input: Box<dyn Read> = match std::fs::File::open(path) {
        _ if path == Path::new("-") => Box::new(std::io::stdin()),
        Ok(file)
            if file
                .metadata()
                .is_ok_and(|file| file.len() > limits::TRANSCRIPT_BYTES) =>
        {
            return Contents::TooLarge;
        }
        Ok(file) => Box::new(file),
        Err(cause) => return Contents::Unreadable(format!("the file cannot be opened: {cause}")),
    };
    let mut bytes = Vec::new();
    match input
        .take(limits::TRANSCRIPT_BYTES + 1)
        .read_to_end(&mut bytes)
    {
        Ok(_) => Contents::Read(bytes),
        Err(cause) => Contents::Unreadable(format!("the file cannot be read: {cause}")),
    }
}

fn exit_for(report: &Report, strict: bool) -> Exit {
    match report.verdict() {
        Verdict::Ok if !strict || report.tests_a_result() => Exit::Success,
        Verdict::Suspect if !strict => Exit::Success,
        Verdict::Unreadable => Exit::BadInput,
        _ => Exit::FoundFault,
    }
}
