//! The places in a transcript where dice could be.

use std::collections::BTreeMap;

use super::layout::{Form, Source};
use super::lookalikes::{
    counts_rounds, has_a_counter, is_a_heading, is_a_menu, is_an_item_or_answer,
    repeats_the_line_before, restates_a_total, sums_up_faces,
};
use super::profile::{BUST_FACE, Kind};
use super::replay::GameModel;
use super::sources::sources;
use super::text::labels::Topic;
use super::text::templates::{Sentence, Template, TemplateId, Templates};
use super::text::tokens::Cell;

/// How many sources of one template are tried, most dice first; and as many again that have a die a sentence.
const MAX_OF_A_TEMPLATE: usize = 4;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub template: TemplateId,
    pub source: Source,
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
        let is_free = |source: &Source| {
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
    let mut found = plausible(Source::PATTERN, sentences, model, Form::Totals)?;
    // As a constant, it is tried only once the other dice have been found.
    (found.source.piecemeal, found.is_constant) = (false, true);
    Some(found)
}

/// Whether a label says that the numbers are something other than dice.
fn is_labelled_otherwise(
    source: &Source,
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

/// A few bad dice are allowed, since they may be the program's fault.
fn plausible(
    source: Source,
    sentences: &[&Sentence],
    model: &GameModel,
    form: Form,
) -> Option<Candidate> {
    let rolls: Vec<_> = sentences
        .iter()
        .map(|sentence| source.dice(sentence))
        .collect();
    let numbers = || rolls.iter().flatten().filter_map(|cell| cell.number());
    let (die, dice) = (&model.die, model.dice);
    let (lowest, highest) = (
        die.distinct()[0].value,
        die.distinct()[die.distinct().len() - 1].value,
    );
    let is_face = |number: i64| die.rank_of_side(number).is_some();
    let is_good = |number: &i64| match form {
        Form::Totals => (lowest.saturating_mul(dice as i64)..=highest.saturating_mul(dice as i64))
            .contains(number),
        Form::StuckShownAgain => *number == 0 || is_face(*number),
        _ if model.profile.kind == Kind::Sticking
            && *number > 10
            && source.first == source.last
            && rolls[0].len() == 1 =>
        {
            number
                .to_string()
                .bytes()
                .all(|digit| is_face(i64::from(digit) - 48))
        }
        // A rule file may roll other dice than its first.
        _ => {
            is_face(*number)
                || model.profile.kind == Kind::Other
                    && (1..=20).contains(number)
                    && dice == 1
                    && highest > 6
        }
    };
    let is_near =
        |number: i64| is_good(&number) || is_good(&(number - 1)) || is_good(&(number + 1));
    let (count, good) = (numbers().count(), numbers().filter(is_good).count());
    let longest = rolls.iter().map(Vec::len).max().unwrap_or(0);
    // A lone number that is far from any face is more likely a total.
    let most_far_out = if longest > 1 { count + 4 } else { count } / 10;
    let are_faces = 3 * good >= 2 * count
        && numbers().filter(|&number| !is_near(number)).count() <= most_far_out;
    let fits = match model.profile.kind {
        // A whole game may be one list of totals.
        _ if form == Form::Totals => {
            longest == 1
                || source.is_one_whole_slot() && rolls.iter().any(|roll| roll.len() + 1 < longest)
        }
        Kind::Staked { .. } => {
            longest == 1
                || 4 * rolls.iter().filter(|roll| roll.len() == dice).count() >= 3 * rolls.len()
        }
        Kind::Sticking => {
            4 * rolls.iter().filter(|roll| roll.len() <= dice).count() > 3 * rolls.len()
        }
        _ => true,
    };
    let is_run_together =
        form != Form::Totals && numbers().any(|number| number > highest.saturating_add(1));
    let piecemeal = form == Form::Totals
        || longest == 1 && !is_run_together
        || dice == 1 && model.profile.kind != Kind::Sticking;
    let is_constant = rolls.len() > 1 && rolls.iter().all(|roll| *roll == rolls[0]);
    let source = Source {
        is_total: form == Form::Totals,
        piecemeal,
        shows_busts: numbers().any(|face| face == BUST_FACE),
        has_blanks: rolls.iter().flatten().any(|cell| cell.number().is_none()),
        ..source
    };
    // So many dice with nothing above 2 are the numbers of two players, or of two dice.
    let is_numbering =
        count >= 6 && !is_constant && highest > 4 && numbers().all(|number| number <= 2);
    let rises = |cells: &[Cell]| cells.is_sorted_by(|a, b| a.number() < b.number());
    let are_places = rolls.iter().filter(|roll| roll.len() > 2).count() > 2
        && rolls.iter().all(|roll| rises(roll));
    let has_its_numbers = |sentence: &&Sentence| {
        let all = Source {
            numbered: false,
            ..source
        }
        .dice(sentence);
        rises(&all.into_iter().step_by(2).collect::<Vec<_>>())
    };
    let numbers_the_next_slot = |(roll, sentence): (&Vec<Cell>, &&Sentence)| {
        let next = sentence.slots.get(source.last + 1);
        next.is_some_and(|next| next.len() == roll.len() && roll.len() > 1)
            && roll
                .iter()
                .zip(1..)
                .all(|(cell, place)| cell.number() == Some(place))
    };
    let is_numbering = is_numbering
        || rolls.iter().zip(sentences).all(numbers_the_next_slot)
        || are_places
        || has_a_counter(&rolls, sentences, dice)
        || source.numbered && !sentences.iter().all(has_its_numbers);
    (good > 0 && are_faces && fits && !is_numbering).then_some(Candidate {
        template: sentences[0].template,
        source,
        dice: good,
        is_constant,
    })
}
