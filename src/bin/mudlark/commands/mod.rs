//! A file for each command.

mod best;
mod check;
mod games;
#[cfg(unix)]
mod grade;
#[cfg(unix)]
mod kit;
mod manual;
mod new;
mod odds;
mod play;
mod questions;
mod roll;
mod sim;

use crate::args::Command;
use crate::failure::{Exit, Result};
use crate::screen::Screen;

pub fn run(command: Option<Command>, screen: &mut Screen) -> Result<Exit> {
    match command {
        None => manual::welcome(screen)?,
        Some(Command::Games(arguments)) => games::run(&arguments, screen)?,
        Some(Command::Play(arguments)) => play::run(&arguments, screen)?,
        Some(Command::Roll(arguments)) => roll::run(&arguments, screen)?,
        Some(Command::Odds(arguments)) => odds::run(&arguments, screen)?,
        Some(Command::Sim(arguments)) => return sim::run(&arguments, screen),
        Some(Command::Best(arguments)) => best::run(&arguments, screen)?,
        Some(Command::Check(arguments)) => return check::run(&arguments, screen),
        #[cfg(unix)]
        Some(Command::Grade(arguments)) => return grade::run(&arguments, screen),
        #[cfg(unix)]
        Some(Command::Kit(arguments)) => return kit::run(&arguments, screen),
        #[cfg(not(unix))]
        Some(Command::Grade(_) | Command::Kit(_)) => {
            return Err(crate::failure::refusal(
                "grading needs a Unix pseudo-terminal, which this platform lacks",
                "run it in WSL, or save the program's output and use `mudlark check`",
            ));
        }
        Some(Command::New(arguments)) => new::run(&arguments, screen)?,
        Some(Command::Completions { shell }) => manual::completions(shell, screen)?,
        Some(Command::Man) => manual::man_page(screen)?,
    }
    Ok(Exit::Success)
}
