//! A sentence as its slots, each with the words that lead up to it.

use super::tokens::{FRACTION, Token};

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub labels: bool,
}

/// A slot, with the words since the last one.
#[derive(Default)]
pub(super) struct Labelled<'a> {
    pub before: Vec<Word<'a>>,
    pub numbers: usize,
    pub money: bool,
}

/// The last entry has only the words that end the sentence.
pub(super) fn labelled<'a>(tokens: &[Token<'a>]) -> Vec<Labelled<'a>> {
    let (mut slots, mut slot) = (Vec::new(), Labelled::default());
    for token in tokens {
        if slot.numbers > 0 && !matches!(token, Token::Cell { .. }) {
            slots.push(std::mem::take(&mut slot));
        }
        match *token {
            Token::Word { text: FRACTION, .. } => slot.before.clear(),
            Token::Word { text, labels } => slot.before.push(Word { text, labels }),
            Token::Cell { money, .. } => {
                (slot.numbers, slot.money) = (slot.numbers + 1, slot.money || money)
            }
            Token::Break => {}
        }
    }
    if slot.numbers > 0 {
        slots.push(std::mem::take(&mut slot));
    }
    slots.push(slot);
    slots
}
