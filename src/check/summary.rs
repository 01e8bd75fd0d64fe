//! What a report says was compared, and what was not found.

use super::evidence::Findings;
use super::hypothesis::Hypothesis;
use super::profile::Kind;
use super::quantity::Quantity;
use super::reader::Reader;
use super::report::Report;
use crate::assignments::{Assignment, Prescribed};
use crate::support::tip::Tip;
use crate::support::words::counted;

impl Reader<'_> {
    pub fn what_was_compared(&self, hypothesis: &Hypothesis, report: &Report) -> String {
        let rounds = match hypothesis.model.profile.kind {
            Kind::Race { .. } => counted(hypothesis.standing.rounds_begun, "turn", "turns"),
            _ => counted(hypothesis.evidence.games, "game", "games"),
        };
        let house_rule = if hypothesis.evidence.goal.has_a_later_turn {
            "; the other player had a turn after the goal was reached, which is taken as a house rule"
        } else {
            ""
        };
        report.what_was_compared(&rounds) + house_rule
    }

    pub fn not_found(&self, findings: &Findings) -> Vec<String> {
        let profile = &self.audit.asked.profile;
        let is_found = |wanted: &[Quantity]| {
            findings
                .compared()
                .any(|reading| wanted.contains(&reading.quantity))
        };
        let lacks_players = profile.goal().is_some()
            && !findings
                .compared()
                .any(|reading| reading.quantity.spans_games() && reading.quantity.is_result());
        let lacks_match =
            self.audit.options.score_pattern.is_some() && !self.scanner.has_score_match;
        // The strict assignment's log ends with its last roll.
        let needs_final_score = profile.kind == Kind::Sticking
            && Assignment::layout_of(&self.audit.asked.game) != Some(Prescribed::Log);
        let unmatched = self.tip(Tip::ScorePatternUnmatched);
        let others = [
            (
                "final scores",
                needs_final_score && !findings.has_final_score,
            ),
            (
                "win and lose lines",
                profile.is_staked() && findings.results == 0,
            ),
            ("players' totals", lacks_players),
            (
                "histogram counts",
                profile.has_histogram() && self.dice.streams.compared == 0,
            ),
            (&*unmatched, lacks_match),
        ];
        let sought = profile
            .sought()
            .iter()
            .map(|(name, wanted)| (*name, !is_found(wanted)));
        sought
            .chain(others)
            .filter(|(_, is_missing)| *is_missing)
            .map(|(name, _)| name.to_owned())
            .collect()
    }
}
