//! What a report says was compared, and what was not found.

use super::evidence::Interpretation;
use super::hypothesis::Hypothesis;

use super::meaning::Meaning;
use super::reader::Reader;
use super::report::Report;

use crate::support::tip::Tip;
use crate::support::words::counted;

impl Reader<'_> {
    pub fn what_was_compared(&self, hypothesis: &Hypothesis, report: &Report) -> String {
        let rounds = match hypothesis.model.goal() {
            Some(_) => counted(hypothesis.standing.rounds_begun, "turn", "turns"),
            None => counted(hypothesis.evidence.games, "game", "games"),
        };
        let house_rule = if hypothesis.evidence.goal.has_a_later_turn {
            "; the other player had a turn after the goal was reached, which is taken as a house rule"
        } else {
            ""
        };
        report.what_was_compared(&rounds) + house_rule
    }

    pub fn not_found(&self, findings: &Interpretation) -> Vec<String> {
        let kind = &self.audit.asked.kind;
        let is_found = |wanted: &[Meaning]| {
            findings
                .compared()
                .any(|reading| wanted.contains(&reading.meaning))
        };
        let lacks_players = kind.race().is_some()
            && !findings
                .compared()
                .any(|reading| reading.meaning.spans_games() && reading.meaning.is_result());
        let lacks_match =
            self.audit.options.score_pattern.is_some() && !self.scanner.has_score_match;
        let unmatched = self.tip(Tip::ScorePatternUnmatched);
        let others = [
            (
                "final scores",
                kind.has_final_scores() && !findings.has_final_score,
            ),
            (
                "win and lose lines",
                kind.is_for_money() && findings.results == 0,
            ),
            ("players' totals", lacks_players),
            (
                "histogram counts",
                kind.has_histogram() && self.dice.streams.compared == 0,
            ),
            (&*unmatched, lacks_match),
        ];
        let sought = kind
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
