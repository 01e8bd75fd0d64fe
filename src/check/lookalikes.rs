//! Numbers that look like dice, but are headings, menus, counters, or dice that are told again.

use super::replay::GameModel;
use super::text::labels::Topic;
use super::text::templates::{Part, Sentence, TemplateId, Templates};
use super::text::tokens::Cell;

/// `Die 1  Die 2`, above the dice.
pub fn is_a_heading(sentences: &[&Sentence], templates: &Templates) -> bool {
    let counts_up = |sentence: &&Sentence| {
        let numbers: Vec<_> = sentence
            .slots
            .iter()
            .flatten()
            .filter_map(|cell| cell.number())
            .collect();
        numbers.len() > 1 && numbers.iter().copied().eq(1..=numbers.len() as i64)
    };
    let template = &templates.all[sentences[0].template];
    template.labels_others && template.is_folded && sentences.iter().all(counts_up)
}

/// `Round 1`, and then `Round 2`.
pub fn counts_rounds(sentences: &[&Sentence], templates: &Templates) -> bool {
    let template = &templates.all[sentences[0].template];
    let is_its_place =
        |(sentence, place): (&&Sentence, i64)| sentence.slots == [[Cell::Number(place)]];
    sentences.len() > 1
        && !template.is_bare()
        && template.slot_of_dice.is_none()
        && sentences.iter().zip(1..).all(is_its_place)
}

/// Whether each sentence of the template comes straight after a whole roll that is called one, or is a sum after a die.
pub fn sums_up_faces(
    template: TemplateId,
    sample: &[Sentence],
    templates: &Templates,
    model: &GameModel,
) -> bool {
    let is_a_roll = |sentence: &Sentence| {
        let cells: Vec<&Cell> = sentence.slots.iter().flatten().collect();
        let is_a_face = |cell: &&Cell| {
            cell.number()
                .is_some_and(|face| model.die.rank_of_side(face).is_some())
        };
        let is_joined = !templates.all[sentence.template].is_after_a_mark(1);
        let is_whole = is_joined && cells.len() == model.dice;
        let is_called_a_sum = templates.all[template].is_labelled(0, Topic::DiceTotal);
        templates.all[sentence.template].calls_dice(0)
            && (is_whole || is_called_a_sum)
            && cells.iter().all(is_a_face)
    };
    sample[0].template != template
        && sample
            .windows(2)
            .filter(|pair| pair[1].template == template)
            .all(|pair| is_a_roll(&pair[0]))
}

/// Whether the template's number is mostly one that the sentence before has shown, or the sum of the last two dice.
pub fn restates_a_total(template: TemplateId, sample: &[Sentence]) -> bool {
    let numbers = |sentence: &Sentence| -> Vec<i64> {
        sentence
            .slots
            .iter()
            .flatten()
            .filter_map(|cell| cell.number())
            .collect()
    };
    let with_numbers: Vec<&Sentence> = sample
        .iter()
        .filter(|sentence| !sentence.slots.is_empty())
        .collect();
    let restates = |&at: &usize| {
        let (before, own) = (numbers(with_numbers[at - 1]), numbers(with_numbers[at]));
        let one_by_one = with_numbers[at.saturating_sub(2)..at].iter();
        let one_by_one: Vec<i64> = one_by_one
            .filter_map(|sentence| numbers(sentence).pop())
            .collect();
        let adds_up =
            |dice: &[i64], number| matches!(dice, [a, b] if a.saturating_add(*b) == number);
        own.iter().any(|&number| {
            before.contains(&number) || adds_up(&before, number) || adds_up(&one_by_one, number)
        })
    };
    let places = || (1..with_numbers.len()).filter(|&at| with_numbers[at].template == template);
    2 * places().filter(restates).count() > places().count()
}

pub fn repeats_the_line_before(template: TemplateId, sample: &[Sentence]) -> bool {
    let mut pairs = sample
        .windows(2)
        .filter(|pair| pair[1].template == template);
    pairs.all(|pair| pair[0].slots == pair[1].slots)
}

/// Whether the template is one item of a menu, as in `1. Roll`, or the item's number typed back.
pub fn is_an_item_or_answer(sentences: &[&Sentence], templates: &Templates) -> bool {
    let template = &templates.all[sentences[0].template];
    let only_number = |sentence: &&Sentence| {
        sentence.slots[0][0]
            .number()
            .filter(|_| sentence.slots.iter().flatten().count() == 1)
    };
    let is_always = |test: &dyn Fn(i64) -> bool| {
        sentences
            .iter()
            .all(|sentence| only_number(sentence).is_some_and(test))
    };
    let is_an_item = template.parts[0] == Part::Slot
        && is_always(&|number| Some(number) == only_number(&sentences[0]));
    // Fair dice stay this low for so long about once in a hundred times.
    let last_item = if sentences.len() < 7 { 2 } else { 3 };
    sentences.len() > 3
        && (is_an_item || template.is_bare() && is_always(&|number| number <= last_item))
}

/// Whether the template always counts up from 1, as a menu or a table's heading does.
pub fn is_a_menu(sentences: &[&Sentence]) -> bool {
    let counts_up = |sentence: &&Sentence| {
        let numbers = sentence.slots.iter().flatten();
        numbers.clone().count() > 1
            && numbers
                .zip(1..)
                .all(|(cell, place)| cell.number() == Some(place))
    };
    let is_long = sentences[0].slots.iter().flatten().count() > 3;
    (is_long || sentences.len() > 1) && sentences.iter().all(counts_up)
}

/// Whether the first number counts the sentences, as in `Round 1`, `Round 2`, or `Die 1: 6`, `Die 2: 4`, `Die 1: 3`.
pub fn has_a_counter(rolls: &[Vec<Cell>], sentences: &[&Sentence], dice: usize) -> bool {
    let counts_in = |cycle: usize| {
        let is_its_place = |(at, roll): (usize, &Vec<Cell>)| {
            roll.first().and_then(|cell| cell.number()) == Some((at % cycle) as i64 + 1)
        };
        rolls.iter().enumerate().all(is_its_place)
    };
    let is_one_block = sentences.len() == dice
        && sentences[dice - 1].place.line - sentences[0].place.line < dice as u64;
    let numbers_the_dice = dice > 1
        && counts_in(dice)
        && (rolls.len() > 3
            || (rolls.len() > 2 || is_one_block) && sentences[0].slots.concat().len() > 1);
    // Several templates may share one count.
    let only_rises = rolls.len() > 4
        && rolls.is_sorted_by(|a, b| {
            a.first().and_then(|cell| cell.number()) < b.first().and_then(|cell| cell.number())
        });
    // One fair die counts up so far about once in eight thousand times.
    let counts_up = rolls.len() > if dice > 1 { 2 } else { 4 } && counts_in(usize::MAX);
    numbers_the_dice || counts_up || dice > 1 && only_rises
}
