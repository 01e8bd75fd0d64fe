//! From all the evidence to a verdict.

use super::audit::CheckOptions;
use super::dice_tests::DiceTests;
use super::evidence::Interpretation;
use super::fault::Fault;
use super::hypothesis::Hypothesis;
use super::layout::Form;
use super::learn::explains_much;

use super::reader::{BETTER_RULES, OtherGame, Reader};
use super::report::{Report, ReportedFault, Verdict, unreadable};
use crate::support::tip::Tip;
use crate::support::words::{listed, with_likely_cause};

/// A layout that explains fewer bits than this is too weak to accuse anyone.
const CONVINCING: f64 = 4.0;
/// More than most programs print.
const LINES_A_ROLL: u64 = 12;

impl Reader<'_> {
    pub fn report(&self) -> Report {
        let report = match (&self.other_game, &self.hypothesis) {
            (Some(other_game), _) => self.of_another_game(other_game),
            (_, Some(hypothesis))
                if hypothesis.evidence.rolls > 0
                    || !hypothesis.standing.spare.is_empty()
                    || !hypothesis
                        .findings(&self.scanner.templates)
                        .faults
                        .is_empty() =>
            {
                self.of_hypothesis(hypothesis)
            }
            _ if self.audit.options.dice_pattern.is_some() => {
                self.no_dice(&self.tip(Tip::DicePatternUnmatched))
            }
            _ => self.no_dice(&self.tip(Tip::TryPatterns)),
        };
        about_the_seed(report, &self.audit.options, &self.dice)
    }

    pub fn tip(&self, tip: Tip) -> String {
        (self.audit.options.tips)(tip)
    }

    fn no_dice(&self, advice: &str) -> Report {
        unreadable(format!("no dice were found; {advice}"))
    }

    fn of_another_game(&self, OtherGame { model, line, quote }: &OtherGame) -> Report {
        let (asked, name) = (&self.audit.asked, model.game.name());
        if name != asked.game.name() {
            return Report {
                fits: vec![name.to_owned()],
                ..self.no_dice(&format!("the file follows the rules of {name}"))
            };
        }
        let fault = Fault::new(format!(
            "the number of dice is {}, but should be {}",
            model.dice, asked.dice
        ));
        let fault = Fault {
            line: *line,
            quote: Some(quote.clone()),
            ..fault
        };
        accusing(
            unreadable(""),
            &[fault.because(self.tip(Tip::OtherNumberOfDice(model.dice)))],
        )
    }

    fn of_hypothesis(&self, hypothesis: &Hypothesis) -> Report {
        let templates = &self.scanner.templates;
        let findings = hypothesis.findings(templates);
        let (mut faults, fits) = self.faults_and_fits(hypothesis, &findings);
        faults.extend(self.dice.faults.iter().cloned());
        let faults = independent(faults);
        let compared = findings
            .compared()
            .map(|reading| reading.compared)
            .sum::<u64>();
        let mut report = Report {
            rolls: hypothesis.evidence.rolls,
            figures: compared + findings.results + self.dice.streams.compared,
            fits,
            generators: self.dice.streams.generators(),
            not_found: self.not_found(&findings),
            untested: self.untested.in_words(),
            series: self.series,
            explanation: self.notes.explained(&findings, templates),
            tests_a_result: findings.tests_a_result(),
            fingerprint: self.dice.fingerprint(),
            seed: self
                .scanner
                .seeds
                .first()
                .copied()
                .filter(|&seed| seed >= 0),
            ..unreadable("")
        };
        if let Some((line, quote)) = self.doubt(hypothesis, &findings, faults.first()) {
            return self.not_understood(report, line, quote);
        }
        if !faults.is_empty() {
            return accusing(report, &faults);
        }
        (report.verdict, report.message) = self.without_fault(hypothesis, &report, &findings);
        match report.verdict {
            Verdict::Unreadable => report.fits.clear(),
            Verdict::Incomplete => report.line = Some(self.last_line_of_play),
            _ => {}
        }
        report
    }

    /// A line that we may have misread, with its text if that is known. It stands in the way of any verdict.
    fn doubt(
        &self,
        hypothesis: &Hypothesis,
        findings: &Interpretation,
        first: Option<&Fault>,
    ) -> Option<(u64, Option<String>)> {
        let Hypothesis {
            evidence, model, ..
        } = hypothesis;
        let templates = &self.scanner.templates;
        let garbled = self.scanner.garbled.clone();
        if let Some(place) = garbled.or_else(|| evidence.garbled(findings, templates))
            && first.is_none_or(|first| place.line <= first.line)
        {
            return Some((place.line, Some(place.text.to_string())));
        }
        let first = first?;
        if !findings.is_prescribed {
            if first.cause.is_none()
                && let Some(line) = evidence.stray_dice(findings, templates, model, first.line)
            {
                return Some((line, None));
            }
            if let Some(line) = evidence.unread_handful(findings, model) {
                return Some((line, None));
            }
        }
        (first.is_doubtful || !self.is_convincing(hypothesis, findings, first))
            .then(|| (first.line, first.quote.clone()))
    }

    /// Whether a layout is sure enough to accuse on: it is the assignment's, was given, or explains enough.
    fn is_convincing(
        &self,
        hypothesis: &Hypothesis,
        findings: &Interpretation,
        first: &Fault,
    ) -> bool {
        let Hypothesis {
            evidence, layout, ..
        } = hypothesis;
        let is_the_assignment =
            findings.is_prescribed && matches!(layout.form, Form::Faces | Form::StuckShownAgain);
        // Words that call numbers dice are not enough, where no result bears them out and few lines are read at all.
        let is_sparse =
            !findings.tests_a_result() && first.line > LINES_A_ROLL * evidence.rolls.max(1);
        let word_bits = if is_sparse {
            0.0
        } else {
            evidence.dice.word_bits
        };
        is_the_assignment
            || self.audit.options.dice_pattern.is_some()
            || findings.bits + word_bits >= CONVINCING
    }

    fn not_understood(&self, report: Report, line: u64, quote: Option<String>) -> Report {
        let message = format!(
            "this line looks like part of the game, but could not be understood; {}",
            self.tip(Tip::TryPatterns)
        );
        Report {
            line: Some(line),
            quote,
            message,
            fits: Vec::new(),
            ..report
        }
    }

    /// The faults of play in order, and the built-in games that the file follows.
    fn faults_and_fits(
        &self,
        hypothesis: &Hypothesis,
        findings: &Interpretation,
    ) -> (Vec<Fault>, Vec<String>) {
        let alternatives = self.alternatives.iter().map(|(alternative, hypothesis)| {
            (alternative, hypothesis.findings(&self.scanner.templates))
        });
        let clean: Vec<_> = alternatives
            .filter(|(alternative, _)| {
                // A mistake in sticking shows in the number of dice, if at all.
                let is_in_sticking =
                    alternative.mistake.is_some() && hypothesis.model.kind.dice_stick();
                !is_in_sticking || hypothesis.evidence.dice.misfits > 0
            })
            .filter(|(_, found)| {
                found.faults.is_empty() && found.bits > findings.bits - BETTER_RULES
            })
            .collect();
        let best = clean.iter().reduce(|best, next| {
            if next.1.bits > best.1.bits {
                next
            } else {
                best
            }
        });
        let mut faults = findings.faults.clone();
        if let Some((_, better)) = best.filter(|best| best.1.bits >= findings.bits + BETTER_RULES) {
            faults.extend(hypothesis.evidence.faults_by(findings, better));
        }
        faults.sort_by_key(|fault| fault.line);
        if let Some((alternative, better)) =
            best.filter(|best| best.1.bits > findings.bits && !faults.is_empty())
        {
            // Other rules account for them all.
            for fault in &mut faults {
                fault.cause = Some(alternative.cause());
                fault.is_doubtful &= !explains_much(better.bits, hypothesis);
            }
        }
        let built_in = clean.iter().filter(|(alternative, found)| {
            alternative.mistake.is_none() && found.tests_a_result() >= findings.tests_a_result()
        });
        let mut fits: Vec<String> = built_in
            .map(|(alternative, _)| alternative.model.game.name().to_owned())
            .collect();
        if faults.is_empty() && hypothesis.model.game.file.is_none() {
            fits.push(hypothesis.model.game.name().to_owned());
        }
        fits.sort();
        (faults, fits)
    }

    fn without_fault(
        &self,
        hypothesis: &Hypothesis,
        report: &Report,
        findings: &Interpretation,
    ) -> (Verdict, String) {
        let standing = &hypothesis.standing;
        let is_over = match hypothesis.model.goal() {
            Some(goal) => {
                (1..=3).any(|players| {
                    standing.lead(players) >= goal && (players == 2 || standing.ends_round())
                }) || findings.results > 0
                    || hypothesis
                        .evidence
                        .shows_the_goal_reached(&hypothesis.model)
            }
            // The last choice of a game may be one that nothing shows.
            None => standing.table.is_over && standing.spare.is_empty() || standing.roll.has_choice,
        };
        let has_ended = is_over || hypothesis.evidence.has_quit() || self.dice.streams.compared > 0;

        let is_tested = report.tests_a_result
            && hypothesis.evidence.strays(findings, &hypothesis.model) <= 2 * report.rolls
            && (findings.is_prescribed
                || findings.bits + hypothesis.evidence.dice.word_bits > CONVINCING / 2.0);
        // A file that stops in its first game may not have come to any result yet.
        let is_in_first_game = standing.totals.rolls as u64 == report.rolls
            && standing.rounds_begun <= 1
            && hypothesis.evidence.games == 0;
        let is_cut_short = is_in_first_game
            && (findings.is_prescribed || findings.bits > CONVINCING && !has_ended);
        let is_as_told = self.audit.options.dice_pattern.is_some() && report.tests_a_result;
        if !(is_tested || is_cut_short || is_as_told) {
            let advice = self.tip(Tip::TryPatterns);
            return (
                Verdict::Unreadable,
                format!("dice were found, but no result or score to compare with them; {advice}"),
            );
        }
        unless_the_dice_are_suspect(
            &self.dice,
            has_ended,
            self.what_was_compared(hypothesis, report),
        )
    }
}

/// The verdict on a file that breaks no rule. `counts` says how much of it was compared.
pub fn unless_the_dice_are_suspect(
    dice: &DiceTests,
    has_ended: bool,
    counts: String,
) -> (Verdict, String) {
    match dice.fairness.evidence().or(dice.streams.evidence.clone()) {
        evidence if !has_ended => {
            let also = evidence.map_or_else(String::new, |evidence| format!(". Also, {evidence}"));
            (
                Verdict::Incomplete,
                format!("right so far, but it stops in the middle of a game; {counts}{also}"),
            )
        }
        Some(evidence) => (
            Verdict::Suspect,
            format!(
                "every line follows the rules, but {evidence}. Fair dice raise this flag in fewer than 1 file in \
                 10,000; it is a reason to look at the program, and proves nothing"
            ),
        ),
        None => (Verdict::Ok, counts),
    }
}

/// Adds to its message which platform gives its dice, if the seed is known.
pub fn about_the_seed(mut report: Report, options: &CheckOptions, dice: &DiceTests) -> Report {
    let Some(seed) = options.seed else {
        return report;
    };
    // Files from one seed are meant to share their dice.
    report.fingerprint = None;
    if report.verdict == Verdict::Unreadable {
        return report;
    }
    if let Some((departure, cause)) = dice
        .streams
        .departure(report.seed.and_then(|seed| seed.try_into().ok()))
        && let Some(fault) = report
            .faults
            .iter_mut()
            .find(|fault| fault.message == departure)
    {
        (fault.message, fault.has_a_cause) = (with_likely_cause(departure, Some(&cause)), true);
        report.message.clone_from(&report.faults[0].message);
        return report;
    }
    let names: Vec<String> = report
        .generators
        .iter()
        .map(|generator| format!("{generator} ({})", generator.platform()))
        .collect();
    let also = if dice.streams.histogram_follows_the_dice {
        " and the histogram"
    } else {
        ""
    };
    if !names.is_empty() {
        report.message += &format!(
            ". The dice{also} are those of {} from seed {seed}",
            listed(&names, "or")
        );
    } else if options.generator.is_none() && report.verdict != Verdict::Wrong {
        report.message +=
            &format!(". No known generator gives these dice from seed {seed}, which is no fault");
    }
    if let Some(first) = report.faults.first_mut() {
        first.message.clone_from(&report.message);
    }
    report
}

/// Leaves out what follows from an earlier fault: the rest of its round, and the same error carried on.
fn independent(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.sort_by_key(|fault| fault.line);
    let mut kept: Vec<Fault> = Vec::new();
    for fault in faults {
        let follows_from = |earlier: &Fault| {
            let is_same_cause = earlier.cause.is_some() && earlier.cause == fault.cause;
            let is_carried = earlier.off_by.is_some() && earlier.off_by == fault.off_by;
            let is_same_round = earlier.round == fault.round
                && (earlier.off_by.is_none() || fault.off_by.is_none());
            is_same_cause || is_carried || is_same_round || earlier.line == fault.line
        };
        if !fault.is_a_repeat && !kept.iter().any(follows_from) {
            kept.push(fault);
        }
    }
    kept
}

pub fn accusing(report: Report, faults: &[Fault]) -> Report {
    let listed = faults.iter().map(|fault| ReportedFault {
        line: fault.line,
        quote: fault.quote.clone(),
        message: fault.in_full(),
        has_a_cause: fault.cause.is_some(),
    });
    Report {
        verdict: Verdict::Wrong,
        line: Some(faults[0].line),
        quote: faults[0].quote.clone(),
        message: faults[0].in_full(),
        faults: listed.collect(),
        ..report
    }
}
