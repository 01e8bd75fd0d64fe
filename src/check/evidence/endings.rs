//! Whether games end when, and as, the program says that they do.

use std::collections::BTreeMap;

use super::events::{Occasions, Occurrence};
use crate::check::fault::{Fault, Recurring};

use crate::check::replay::{GameModel, ReplayState};
use crate::check::text::labels::Topic;
use crate::check::text::templates::{Line, Sentence, Template, TemplateId, Templates};
use crate::check::text::wording::{ClaimedResult, HAS_ROLLED, TypedAnswer, is_in};
use crate::rules::Ending;

/// So many sentences after a roll are kept, and so many different sets of them.
const MAX_KEPT: usize = 60;
const MAX_SEQUELS: usize = 200;
const MAX_RUNS: usize = 500;

/// The sentences since the last roll.
#[derive(Default)]
pub struct Gap {
    pub said: Vec<Said>,
    pub has_quit: bool,
    has_claim: bool,
    /// Where a game that goes on is said to have had a roll, with no number given.
    roll_in_words: Option<Line>,
}

pub struct Said {
    pub place: Line,
    pub template: TemplateId,
    /// Whether one of its figures is the game's score.
    pub has_score: bool,
}

pub struct EarlyWinner {
    pub fault: Fault,
    /// Whether it may be a player whose dice are not shown.
    pub may_be_unseen: bool,
}

/// How the claims of one template have turned out.
#[derive(Default)]
struct Claims {
    right: u64,
    early: u64,
    opposite: u64,
    /// How often it came in the course of a game, in words that may only say how to win or lose.
    reminded: u64,
    /// The first roll in words that it followed.
    unshown_roll: Option<Line>,
    faults: Vec<Fault>,
}

#[derive(Default)]
pub struct Endings {
    pub gap: Gap,
    /// How each earlier run ended.
    pub closings: Vec<(Gap, ReplayState)>,
    claims: BTreeMap<TemplateId, Claims>,
    /// Each set of templates that has followed the end of a game, and the fault that it is if none of them marks an end.
    sequels: BTreeMap<Vec<TemplateId>, Recurring>,
    early_final_score: Option<Fault>,
    /// Whether the answer that elsewhere quits has been seen only to hold.
    quits_a_turn: bool,
    /// In a race, a winner who is named before the points of all the players together reach the goal.
    pub early_winner: Option<EarlyWinner>,
}

fn has_hint(template: &Template, topic: Topic) -> bool {
    template
        .hints
        .iter()
        .flatten()
        .any(|hint| hint.topic == topic)
}

impl Endings {
    pub fn close_a_run(&mut self, last: &ReplayState) {
        let gap = std::mem::take(&mut self.gap);
        if self.closings.len() < MAX_RUNS {
            self.closings.push((gap, last.clone()));
        }
    }

    /// Closes the gap after the last roll, as new dice come at `place`.
    pub fn next_roll(&mut self, last: &ReplayState, place: &Line) {
        let gap = std::mem::take(&mut self.gap);
        self.quits_a_turn |= gap.has_quit && last.roll.banked > 0;
        if !matches!(last.roll.ending, Some(Ending::Win | Ending::Lose))
            || self.sequels.len() == MAX_SEQUELS
        {
            return;
        }
        let templates: Vec<TemplateId> = gap.said.iter().map(|said| said.template).collect();
        self.sequels.entry(templates).or_default().add(|| {
            let mut places = gap.said.iter().map(|said| &said.place);
            let after = places
                .find(|later| later.line > gap.said[0].place.line)
                .unwrap_or(place);
            Fault::new(format!("play goes on, but {}", last.outcome())).at(after, last.round)
        });
    }

    pub fn observe(
        &mut self,
        sentence: &Sentence,
        template: &Template,
        is_in_banner: bool,
        standing: &ReplayState,
    ) {
        let has_figure = |figure| sentence.numbers().any(|number| number == figure);
        if self.gap.said.len() < MAX_KEPT {
            let has_score = has_figure(standing.table.score);
            self.gap.said.push(Said {
                place: sentence.place.clone(),
                template: sentence.template,
                has_score,
            });
        }
        self.gap.has_quit |= sentence.answer == Some(TypedAnswer::Quit) && !self.quits_a_turn
            || sentence.answer == Some(TypedAnswer::No) && standing.roll.banked == 0;
        if has_hint(template, Topic::FinalScore) && !standing.table.is_over && !self.gap.has_quit {
            self.early_final_score
                .get_or_insert_with(|| ends_early(&sentence.place, standing));
        }
        if !standing.table.is_over
            && standing.table.target.is_some()
            && sentence.slots.is_empty()
            && template.words().any(|word| is_in(HAS_ROLLED, word))
        {
            self.gap.roll_in_words = Some(sentence.place.clone());
        }
        let Some(claim) = template.claim else { return };
        if is_in_banner || self.gap.has_claim || self.gap.has_quit {
            return;
        }
        let is_of_a_bonus =
            standing.roll.bonus != 0 && (claim.names_a_dollar || has_figure(standing.roll.bonus));
        if claim.result == ClaimedResult::Tie || is_of_a_bonus {
            return;
        }
        let claims = self.claims.entry(sentence.template).or_default();
        if claims.unshown_roll.is_none() {
            claims.unshown_roll = self.gap.roll_in_words.take();
        }
        if claim.may_remind && !standing.table.is_over {
            return claims.reminded += 1;
        }
        self.gap.has_claim = !claims.is_a_reminder();
        let (said, agrees) = match claim.result {
            ClaimedResult::Win => ("a win", Occurrence::Win.holds(standing)),
            _ => ("a loss", Occurrence::Loss.holds(standing)),
        };
        match standing.roll.ending {
            Some(Ending::Finish) => return,
            Some(_) if agrees || claim.names_the_house => return claims.right += 1,
            Some(_) => claims.opposite += 1,
            None => claims.early += 1,
        }
        if claims.faults.len() < MAX_KEPT {
            let fault = Fault::new(format!(
                "this line tells of {said}, but {}",
                standing.outcome()
            ));
            claims
                .faults
                .push(fault.at(&sentence.place, standing.round));
        }
    }

    pub fn watch_for_a_winner(
        &mut self,
        sentence: &Sentence,
        template: &Template,
        standing: &ReplayState,
        goal: i64,
    ) {
        let is_of_the_game = || {
            sentence.slots.is_empty()
                && !template
                    .words()
                    .any(|word| ["round", "turn", "toss", "first"].contains(&word))
        };
        let claim = template.claim.filter(|claim| {
            claim.result == ClaimedResult::Win && !claim.may_remind && is_of_the_game()
        });
        if let Some(claim) = claim
            && standing.lead(1) < goal
            && !self.gap.has_quit
        {
            let fault = Fault::new(format!("a winner is named, but nobody has {goal}"))
                .at(&sentence.place, standing.round);
            self.early_winner.get_or_insert(EarlyWinner {
                fault,
                may_be_unseen: claim.names_the_house,
            });
        }
    }

    /// A fault in the number of dice, told at the line that summed the last game up if there is one. A player who gave
    /// that game up is at no fault.
    pub fn blame(&self, fault: Fault, last: &ReplayState, next: &ReplayState) -> Option<Fault> {
        let is_given_up = !last.table.is_over && next.table.rolls == 1 && next.round > last.round;
        let mut with_score = self.gap.said.iter().filter(|said| said.has_score);
        match (with_score.next(), with_score.next_back()) {
            _ if !is_given_up => Some(fault),
            _ if self.gap.has_quit => None,
            (Some(usual), Some(summary))
                if usual.template != summary.template && last.table.score > 6 =>
            {
                Some(ends_early(&summary.place, last))
            }
            _ => Some(fault),
        }
    }

    /// How many lines have told of a result rightly, and how many wrongly.
    pub fn results(&self) -> (u64, u64) {
        let told = self
            .claims
            .values()
            .filter(|claims| !claims.is_a_reminder());
        told.fold((0, 0), |(right, wrong), claims| {
            (right + claims.right, wrong + claims.early + claims.opposite)
        })
    }

    /// A line that may be all that is shown of a game's last roll: the result after it is usually one roll early.
    pub fn unshown_roll(&self) -> Option<Line> {
        self.claims
            .values()
            .filter(|claims| claims.early + claims.reminded > claims.right + claims.opposite)
            .filter_map(|claims| claims.unshown_roll.clone())
            .min_by_key(|place| place.line)
    }

    pub fn has_claims(&self, template: TemplateId) -> bool {
        self.claims
            .get(&template)
            .is_some_and(|claims| !claims.is_a_reminder())
    }

    /// Faults in a game that is won or lost.
    pub fn result_faults(
        &self,
        templates: &Templates,
        occasions: &[Occasions],
        has_dice: impl Fn(TemplateId) -> bool,
    ) -> Vec<Fault> {
        let told = self
            .claims
            .values()
            .filter(|claims| !claims.is_a_reminder());
        let mut faults: Vec<Fault> = told
            .flat_map(|claims| claims.faults.iter().cloned())
            .collect();
        let rolls_differ_in_template = (0..occasions.len())
            .filter(|&template| has_dice(template))
            .count()
            > 1;
        let marks_an_end = |template: TemplateId| {
            let is_only_at_ends = occasions[template].is_always(Occurrence::RoundEnds);
            // In a short file, every roll may happen to end a game.
            let is_any_roll = has_dice(template) && !rolls_differ_in_template;
            self.has_claims(template)
                || !is_any_roll
                    && is_only_at_ends
                    && !has_hint(&templates.all[template], Topic::Target)
        };
        let marks_its_ends = self.results() != (0, 0)
            || (0..occasions.len()).any(|at| marks_an_end(at) && occasions[at].count > 2);
        let silent = self
            .sequels
            .iter()
            .filter(|(templates, _)| !templates.iter().copied().any(marks_an_end));
        if marks_its_ends {
            faults.extend(silent.flat_map(|(_, faults)| faults.all()));
        }
        faults
    }

    /// A game of sticking dice that is summed up while some are still in play.
    pub fn early_end(
        &self,
        model: &GameModel,
        last: &ReplayState,
        occasions: &[Occasions],
    ) -> Option<Fault> {
        let stops =
            model.kind.dice_stick() && !last.table.is_over && !last.is_lost && !self.gap.has_quit;
        let with_score = self
            .gap
            .said
            .iter()
            .filter(|said| said.has_score && stops && last.table.score > 6);
        let mut after_the_usual = with_score.skip_while(|said| occasions[said.template].count < 2);
        let summary = after_the_usual.find(|said| occasions[said.template].count == 1);
        let summed_up = summary.map(|said| ends_early(&said.place, last));
        if model.kind.is_for_money() || model.game.about.players == 2 {
            return None;
        }
        self.early_final_score.clone().or(summed_up)
    }
}

impl Claims {
    fn is_a_reminder(&self) -> bool {
        let at_ends = self.right + self.opposite;
        at_ends == 0 && self.early > 1 || self.reminded >= at_ends.max(1)
    }
}

fn ends_early(place: &Line, standing: &ReplayState) -> Fault {
    Fault::new(format!(
        "the game is summed up here, but {}",
        standing.outcome()
    ))
    .at(place, standing.round)
}
