//! `mudlark odds`

use mudlark::app::answers::{Answer, solve_all};

use super::questions;
use crate::failure::Result;
use crate::progress::with_bar;
use crate::screen::Screen;
use crate::{args, wording};

pub fn run(arguments: &args::Odds, screen: &mut Screen) -> Result {
    let answers = with_bar(|watch| -> Result<Vec<Answer>> {
        let asked = questions::from_flags(
            &arguments.ask,
            &arguments.contest,
            Some(arguments.tail),
            watch,
        )?;
        Ok(solve_all(asked, wording::with_flags)?)
    })?;
    questions::present(&answers, &arguments.ask, screen)
}
