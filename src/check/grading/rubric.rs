//! The checks for a game, and what each is worth.

use super::checks::Demand;
use super::scenarios::Scenarios;
use super::situation::Rule;
use crate::check::replay::Theory;
use crate::support::error::{Error, Result};
use crate::support::safe_text::excerpt;
use crate::support::words::joined;

const MOST_POINTS: f64 = 1_000_000.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    Builds,
    Ends,
    Rule(Rule),
    FairDice,
    Demand(Demand),
}

impl Check {
    pub fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Ends => "ends",
            Self::Rule(rule) => rule.name(),
            Self::FairDice => "fair-dice",
            Self::Demand(demand) => demand.name(),
        }
    }
}

/// Each check in order, with its points.
pub struct Rubric(pub Vec<(Check, f64)>);

impl Rubric {
    pub fn of(theory: &Theory, scenarios: &Scenarios) -> Self {
        let mut rules: Vec<Check> = scenarios
            .wanted
            .iter()
            .map(|wanted| Check::Rule(wanted.rule))
            .collect();
        rules.dedup();
        let demands = Demand::of(theory).iter().copied().map(Check::Demand);
        let checks = [Check::Builds, Check::Ends]
            .into_iter()
            .chain(rules)
            .chain([Check::FairDice])
            .chain(demands);
        Self(checks.map(|check| (check, 1.0)).collect())
    }

    pub fn set_points(&mut self, name: &str, points: &str) -> Result<()> {
        let names = joined(self.0.iter().map(|(check, _)| check.name()), ", ");
        let Some((_, worth)) = self
            .0
            .iter_mut()
            .find(|(check, _)| check.name().eq_ignore_ascii_case(name.trim()))
        else {
            return Err(
                Error::input(format!("there is no check called `{}`", excerpt(name)))
                    .with_help(format!("this game's checks are: {names}")),
            );
        };
        let number = points
            .trim()
            .parse()
            .ok()
            .filter(|points| (0.0..=MOST_POINTS).contains(points));
        *worth = number.ok_or_else(|| {
            Error::input(format!(
                "a check is worth a number from 0 to 1,000,000, not `{}`",
                excerpt(points)
            ))
        })?;
        Ok(())
    }
}
