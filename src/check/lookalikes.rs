//! Numbers that look like dice, but are headings, menus, counters, or dice that are told again.

use super::text::templates::{Sentence, Template, TemplateId};
use super::text::tokens::ListItem;

/// `Die 1  Die 2`, above the dice.
pub fn is_a_heading(sentences: &[&Sentence], template: &Template) -> bool {
    template.labels_others
        && template.is_folded
        && sentences.iter().all(|sentence| counts_up(sentence))
}

/// `1. Roll  2. Hold`, time after time.
pub fn is_a_menu(sentences: &[&Sentence]) -> bool {
    let is_long = sentences[0].numbers().count() > 3;
    (is_long || sentences.len() > 1) && sentences.iter().all(|sentence| counts_up(sentence))
}

fn counts_up(sentence: &Sentence) -> bool {
    let cells = sentence.slots.iter().flatten().count() as i64;
    cells > 1 && sentence.numbers().eq(1..=cells)
}

/// `Round 1`, and then `Round 2`.
pub fn counts_rounds(sentences: &[&Sentence], template: &Template) -> bool {
    let is_its_place =
        |(sentence, place): (&&Sentence, i64)| sentence.slots == [[ListItem::Number(place)]];
    sentences.len() > 1
        && !template.is_bare()
        && template.slot_of_dice.is_none()
        && sentences.iter().zip(1..).all(is_its_place)
}

/// Whether the template's number is mostly one that the sentence before has shown, or the sum of the last two dice.
pub fn restates_a_total(template: TemplateId, sample: &[Sentence]) -> bool {
    let numbers = |sentence: &Sentence| Vec::from_iter(sentence.numbers());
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

/// Whether the first number counts the sentences, as in `Round 1`, `Round 2`, or `Die 1: 6`, `Die 2: 4`, `Die 1: 3`.
pub fn has_a_counter(rolls: &[Vec<ListItem>], sentences: &[&Sentence], dice: usize) -> bool {
    let counts_in = |cycle: usize| {
        let is_its_place = |(at, roll): (usize, &Vec<ListItem>)| {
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
    let counts_up = rolls.len() > 4 && counts_in(usize::MAX);
    numbers_the_dice || counts_up || dice > 1 && only_rises
}
