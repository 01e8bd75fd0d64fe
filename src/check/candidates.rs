//! The places in a transcript where dice could be.

use std::collections::BTreeMap;

use super::layout::{DiceSource, Form};
use super::lookalikes::{
    counts_rounds, is_a_heading, is_a_menu, is_an_item_or_answer, repeats_the_line_before,
    restates_a_total, sums_up_faces,
};
use super::profile::Kind;
use super::replay::GameModel;
use super::sample::DiceSample;
use super::sources::sources;
use super::text::labels::Topic;
use super::text::templates::{Sentence, Template, TemplateId, Templates};

/// How many sources of one template are tried, most dice first; and as many again that have a die a sentence.
const MAX_OF_A_TEMPLATE: usize = 4;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub template: TemplateId,
    pub source: DiceSource,
    pub dice: usize,
    /// Whether it shows the same numbers time after time, as a menu does.
    pub is_constant: bool,
}

/// In falling order of how many dice each would give.
pub fn candidates(
    sample: &[Sentence],
    templates: &Templates,
    model: &GameModel,
    form: Form,
) -> Vec<Candidate> {
    let mut by_template: BTreeMap<TemplateId, Vec<&Sentence>> = BTreeMap::new();
    for sentence in sample.iter().filter(|sentence| !sentence.slots.is_empty()) {
        by_template
            .entry(sentence.template)
            .or_default()
            .push(sentence);
    }
    let mut all = Vec::new();
    for sentences in by_template
        .values()
        .filter(|sentences| !templates.all[sentences[0].template].states_a_rule())
        .filter(|sentences| {
            !is_a_heading(sentences, templates) && !counts_rounds(sentences, templates)
        })
        .filter(|sentences| !is_a_menu(sentences) && !is_an_item_or_answer(sentences, templates))
    {
        // Dice that are shown are not passed over for their total.
        let shows_faces = || {
            sources(sentences)
                .into_iter()
                .filter_map(|source| plausible(source, sentences, model, Form::Faces))
                .any(|found| !found.source.piecemeal && !found.is_constant)
        };
        let only_restates = || {
            let template = &templates.all[sentences[0].template];
            let may_be_a_roll =
                template.claim.is_some() || template.slot_of_dice.is_some() || template.is_bare();
            sentences.len() > 3
                && !may_be_a_roll
                && repeats_the_line_before(sentences[0].template, sample)
        };
        if form == Form::Totals
            && (shows_faces()
                || only_restates()
                || sums_up_faces(sentences[0].template, sample, templates, model))
        {
            continue;
        }
        let is_free = |source: &DiceSource| {
            !is_labelled_otherwise(source, &templates.all[sentences[0].template], model, form)
        };
        let plausible = sources(sentences)
            .into_iter()
            .filter(is_free)
            .filter_map(|source| plausible(source, sentences, model, form));
        let mut found: Vec<Candidate> = plausible.collect();
        if model.profile.is_staked() {
            let template = &templates.all[sentences[0].template];
            let opens_alike = |&other: &TemplateId| {
                let [own, others] =
                    [template, &templates.all[other]].map(|template| template.context(0, 0));
                other != sentences[0].template && own.len() > 1 && own == others
            };
            let may_be_constant = sentences.len() < 3 || by_template.keys().any(opens_alike);
            keep_sensible(&mut found, template, may_be_constant);
        }
        found.sort_by_key(|candidate| std::cmp::Reverse(candidate.dice));
        let (single, several): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|found| found.source.piecemeal && found.source.first == found.source.last);
        all.extend(
            several
                .into_iter()
                .take(MAX_OF_A_TEMPLATE)
                .chain(single.into_iter().take(MAX_OF_A_TEMPLATE)),
        );
        if form == Form::Faces
            && model.profile.is_staked()
            && !restates_a_total(sentences[0].template, sample)
            && !sums_up_faces(sentences[0].template, sample, templates, model)
        {
            all.extend(as_a_total(
                sentences,
                &templates.all[sentences[0].template],
                model,
            ));
        }
    }
    all.sort_by_key(|candidate| std::cmp::Reverse(candidate.dice));
    all
}

/// A pair of dice is not taken apart, and a number that never changes is a roll only where the words say so.
fn keep_sensible(found: &mut Vec<Candidate>, template: &Template, may_be_constant: bool) {
    let has_a_pair = found.iter().any(|found| {
        !found.source.piecemeal && template.calls_dice(found.source.first) && !found.is_constant
    });
    let may_be_constant =
        may_be_constant || template.claim.is_some() || template.slot_of_dice.is_some();
    found.retain(|found| {
        !(has_a_pair && found.source.piecemeal) && (may_be_constant || !found.is_constant)
    });
}

/// Some programs show one kind of roll by its faces, and another only by its total, or as the point that it makes.
fn as_a_total(
    sentences: &[&Sentence],
    template: &Template,
    model: &GameModel,
) -> Option<Candidate> {
    let is_always = |test: fn(i64) -> bool| {
        let only_number = |sentence: &Sentence| match &sentence.slots[..] {
            [slot] if slot.len() == 1 => slot[0].number(),
            _ => None,
        };
        let mut numbers = sentences.iter().map(|sentence| only_number(sentence));
        numbers.all(|number| number.is_some_and(test))
    };
    let has_only_hints_of = |topics: &[Topic]| {
        let mut hints = template.hints.iter().flatten();
        hints.all(|hint| topics.contains(&hint.topic))
    };
    let is_a_point = is_always(|total| matches!(total, 4..=6 | 8..=10))
        && has_only_hints_of(&[Topic::Target, Topic::SomeScore]);
    let is_called_a_roll = template.calls_dice(0)
        || !template.hints.concat().is_empty() && has_only_hints_of(&[Topic::DiceTotal]);
    let is_a_total =
        is_called_a_roll && is_always(|total| total > 1) && !is_always(|total| total < 7);
    if template.is_bare() || template.claim.is_some() || !(is_a_point || is_a_total) {
        return None;
    }
    let mut found = plausible(DiceSource::PATTERN, sentences, model, Form::Totals)?;
    // As a constant, it is tried only once the other dice have been found.
    (found.source.piecemeal, found.is_constant) = (false, true);
    Some(found)
}

/// Whether a label says that the numbers are something other than dice.
fn is_labelled_otherwise(
    source: &DiceSource,
    template: &Template,
    model: &GameModel,
    form: Form,
) -> bool {
    let mut hints = template
        .hints
        .iter()
        .enumerate()
        .filter(|(slot, _)| source.has_slot(*slot))
        .flat_map(|(_, hints)| hints);
    hints.any(|hint| match hint.topic {
        Topic::Wins
        | Topic::Losses
        | Topic::Money
        | Topic::StuckCount
        | Topic::StuckDice
        | Topic::TurnScore => !template.is_bare(),
        Topic::RollNumber => {
            hint.is_prescribed && model.profile.kind == Kind::Sticking && !template.is_bare()
        }
        Topic::DiceTotal | Topic::Target => {
            model.profile.is_staked() && form != Form::Totals && !template.is_bare()
        }
        Topic::Score | Topic::FinalScore => {
            !template.is_bare() && (hint.is_prescribed || !model.profile.is_staked())
        }
        _ => false,
    })
}

/// The source as a candidate, unless its numbers could not be this game's dice.
fn plausible(
    source: DiceSource,
    sentences: &[&Sentence],
    model: &GameModel,
    form: Form,
) -> Option<Candidate> {
    let sample = DiceSample::new(source, sentences, model, form);
    if !sample.has_mostly_faces() || !sample.has_rolls_of_the_right_size() || sample.is_numbering()
    {
        return None;
    }
    Some(Candidate {
        template: sentences[0].template,
        source: sample.described_source(),
        dice: sample.good_dice(),
        is_constant: sample.is_constant(),
    })
}
