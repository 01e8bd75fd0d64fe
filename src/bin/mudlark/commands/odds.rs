//! `mudlark odds`

use mudlark::app::QuestionRequest;
use mudlark::app::answers::{Answer, solve_all};

use super::questions;
use crate::failure::Result;
use crate::progress::with_bar;
use crate::screen::Screen;
use crate::{args, wording};

pub fn run(arguments: &args::Odds, screen: &mut Screen) -> Result {
    let answers = with_bar(|watch| -> Result<Vec<Answer>> {
        let own_flags = |request: &mut QuestionRequest| {
            (request.tail, request.explain) = (Some(arguments.tail), Some(arguments.explain));
            request.fair.clone_from(&arguments.fair);
        };
        let (request, asked) = questions::from_flags(
            &arguments.ask,
            &arguments.contest,
            &arguments.strategies,
            own_flags,
            watch,
        )?;
        let mut answers = solve_all(asked, wording::with_flags)?;
        request.complete(&mut answers, wording::FLAGS)?;
        Ok(answers)
    })?;
    questions::present(&answers, &arguments.ask, screen)
}
