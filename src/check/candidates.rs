//! The places in a transcript where dice could be.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::layout::{DiceSource, Form};
use super::lookalikes::{counts_rounds, is_a_heading, is_a_menu, restates_a_total};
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
    for (&id, sentences) in &by_template {
        let template = &templates.all[id];
        if template.states_a_rule()
            || is_a_heading(sentences, template)
            || counts_rounds(sentences, template)
            || is_a_menu(sentences)
        {
            continue;
        }
        // Dice that are shown are not passed over for their total.
        if form == Form::Totals && shows_faces(sentences, model) {
            continue;
        }
        all.extend(in_one_template(sentences, template, model, form));
        if form == Form::Faces && model.kind.rolls_a_total() && !restates_a_total(id, sample) {
            all.extend(as_a_total(sentences, template, model));
        }
    }
    all.sort_by_key(|candidate| Reverse(candidate.dice));
    all
}

fn shows_faces(sentences: &[&Sentence], model: &GameModel) -> bool {
    sources(sentences)
        .into_iter()
        .filter_map(|source| plausible(source, sentences, model, Form::Faces))
        .any(|found| !found.source.piecemeal && !found.is_constant)
}

fn in_one_template(
    sentences: &[&Sentence],
    template: &Template,
    model: &GameModel,
    form: Form,
) -> impl Iterator<Item = Candidate> {
    let mut found: Vec<Candidate> = sources(sentences)
        .into_iter()
        .filter(|source| !is_labelled_otherwise(source, template, model, form))
        .filter_map(|source| plausible(source, sentences, model, form))
        .collect();
    // A pair that is called a roll is not taken apart.
    let is_a_pair = |found: &Candidate| {
        !found.source.piecemeal && template.calls_dice(found.source.first) && !found.is_constant
    };
    if model.kind.rolls_a_total() && found.iter().any(is_a_pair) {
        found.retain(|found| !found.source.piecemeal);
    }
    found.sort_by_key(|candidate| Reverse(candidate.dice));
    let (single, several): (Vec<_>, Vec<_>) = found
        .into_iter()
        .partition(|found| found.source.piecemeal && found.source.first == found.source.last);
    [several, single]
        .into_iter()
        .flat_map(|found| found.into_iter().take(MAX_OF_A_TEMPLATE))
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
    !template.is_bare() && hints.any(|&hint| model.kind.label_rules_out_dice(hint, form))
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
