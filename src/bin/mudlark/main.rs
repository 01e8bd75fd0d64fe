//! The `mudlark` command: arguments, the terminal, files and signals. The library does everything else.

mod args;
mod commands;
mod console;
mod failure;
mod files;
mod load;
mod plot;
#[cfg(unix)]
mod programs;
mod progress;
mod screen;
mod seed;
mod signals;
mod wording;

use std::process::ExitCode;

use clap::Parser;
use mudlark::ErrorKind;
use mudlark::app::report;
use mudlark::app::text::sanitize;

use args::Arguments;
use failure::{Exit, Failure, Result};
use screen::Screen;

fn main() -> ExitCode {
    #[cfg(unix)]
    if let [_, first, rest @ ..] = &std::env::args_os().collect::<Vec<_>>()[..]
        && first == programs::LAUNCHER
    {
        std::process::exit(programs::become_the_program(rest));
    }
    run_and_report().into()
}

fn run_and_report() -> Exit {
    let mut screen = Screen::new();
    let ran = run(&mut screen);
    let flushed = screen.flush();
    match ran.and_then(|exit| flushed.map(|()| exit)) {
        Ok(exit) => exit,
        Err(Failure::PipeClosed) => Exit::Success,
        Err(Failure::Error(error)) if error.kind() == ErrorKind::Interrupted => {
            screen::aside("Interrupted before there was anything to report.");
            Exit::Interrupted
        }
        Err(Failure::Error(error)) => {
            screen::aside(report::error::render(&error, wording::with_flags));
            Exit::BadInput
        }
    }
}

fn run(screen: &mut Screen) -> Result<Exit> {
    match Arguments::try_parse() {
        Ok(arguments) => commands::run(arguments.command, screen),
        Err(usage) if usage.use_stderr() => {
            // The message quotes what was typed, so it is made again from words that a terminal would not obey.
            let safe = std::env::args_os().map(|word| sanitize(&word.to_string_lossy()));
            let _ = Arguments::try_parse_from(safe)
                .err()
                .unwrap_or(usage)
                .print();
            Ok(Exit::BadInput)
        }
        Err(help) => Ok(help.print().map(|()| Exit::Success)?),
    }
}
