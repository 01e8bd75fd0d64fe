//! A program prints from a few format strings. Take the numbers out, and its sentences fall into a few templates.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::labels::{self, Label, Topic};
use super::tokens::{ListItem, Token};
use super::wording::{self, Claim, TypedAnswer};

/// Memory stays flat, since templates past this many are not told apart.
const MAX_TEMPLATES: usize = 2000;
/// A sentence with more slots is prose, or a dump of something else.
const MAX_SLOTS: usize = 16;
/// The longest group, such as `die # = #`, whose repeats are folded into lists.
const LONGEST_GROUP: usize = 8;

/// An index into [`Templates`].
pub type TemplateId = usize;
const UNKNOWN: TemplateId = 0;
pub const DICE_PATTERN: TemplateId = 1;
pub const SCORE_PATTERN: TemplateId = 2;
pub const DRAWN_DICE: TemplateId = 3;

/// A line of the file.
#[derive(Clone, Debug)]
pub struct Line {
    pub line: u64,
    pub text: Rc<str>,
}

pub struct Sentence {
    pub place: Line,
    pub template: TemplateId,
    /// The numbers in each of the template's slots.
    pub slots: Vec<Vec<ListItem>>,
    pub answer: Option<TypedAnswer>,
    /// Whether the program has been started again since the last sentence.
    pub starts_a_run: bool,
    /// Whether its dice repeat an earlier run's for a good reason: it states the same seed.
    pub is_rerun: bool,
}

impl Sentence {
    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        self.slots.iter().flatten().filter_map(|cell| cell.number())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part<Word = String> {
    Word(Word),
    Slot,
    Break,
}

#[derive(Default)]
pub struct Template {
    pub parts: Vec<Part>,
    /// Whether bare numbers have come after it, so that it is their label, prompt or heading.
    pub labels_others: bool,
    /// Whether the same words came again before each of its numbers.
    pub is_folded: bool,
    /// For each slot, what its words say of each of its numbers.
    pub hints: Vec<Vec<Label>>,
    pub claim: Option<Claim>,
    /// The slot that its words bring in as dice.
    pub slot_of_dice: Option<usize>,
}

fn words_of(parts: &[Part]) -> impl Iterator<Item = &str> {
    parts.iter().filter_map(|part| match part {
        Part::Word(word) => Some(word.as_str()),
        _ => None,
    })
}

impl Template {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        words_of(&self.parts)
    }

    /// The words between this slot and the one before it.
    pub fn label(&self, slot: usize) -> Vec<&str> {
        let mut labels = self.parts.split(|part| *part == Part::Slot);
        words_of(labels.nth(slot).unwrap_or_default()).collect()
    }

    pub fn is_labelled(&self, slot: usize, topic: Topic) -> bool {
        self.hints
            .get(slot)
            .is_some_and(|hints| hints.iter().any(|hint| hint.topic == topic))
    }

    pub fn is_bare(&self) -> bool {
        self.words().next().is_none()
    }

    /// Whether only a mark, such as `=`, stands between this slot and the one before it.
    pub fn is_after_a_mark(&self, slot: usize) -> bool {
        self.context(slot, slot)
            .ends_with(&[Part::Break, Part::Slot])
    }

    /// Whether the words bring in dice that start at this slot, perhaps after the die's own number.
    pub fn calls_dice(&self, slot: usize) -> bool {
        self.slot_of_dice.is_some_and(|called| {
            slot == called || slot == called + 1 && self.is_after_a_mark(slot)
        })
    }

    /// Whether its numbers come after an "if".
    pub fn states_a_rule(&self) -> bool {
        let mut opening = self.parts.iter().take_while(|part| **part != Part::Slot);
        opening.any(|part| matches!(part, Part::Word(word) if ["if", "si", "se", "wenn"].contains(&word.as_str())))
    }

    /// The parts from just before one slot to another. Templates that share them may well be one message.
    pub fn context(&self, first: usize, last: usize) -> &[Part] {
        let slots = || (0..self.parts.len()).filter(|&at| self.parts[at] == Part::Slot);
        match (slots().nth(first), slots().nth(last)) {
            (Some(from), Some(to)) => &self.parts[from.saturating_sub(2)..=to],
            _ => &[],
        }
    }

    /// The one word in which two templates differ, as a player's name would: this template's and then the other's.
    pub fn twin_words<'a>(&'a self, other: &'a Self) -> Option<[&'a str; 2]> {
        let telling = |template: &'a Self| {
            let is_slight = |part: &&Part| matches!(part, Part::Word(word) if ["the", "s", "el", "la", "le", "l", "der", "o"].contains(&word.as_str()));
            template.parts.iter().filter(move |part| !is_slight(part))
        };
        let mut differences = telling(self).zip(telling(other)).filter(|(a, b)| a != b);
        match (differences.next(), differences.next()) {
            (Some((Part::Word(a), Part::Word(b))), None)
                if telling(self).count() == telling(other).count() =>
            {
                Some([a, b])
            }
            _ => None,
        }
    }
}

pub struct Templates {
    pub all: Vec<Template>,
    by_hash: FxHashMap<u64, TemplateId>,
    last_with_words: Option<TemplateId>,
    follows_words: bool,
}

impl Default for Templates {
    fn default() -> Self {
        let pattern = |hints| Template {
            parts: vec![Part::Slot],
            hints: vec![hints],
            ..Template::default()
        };
        let score = Label {
            topic: Topic::Captured,
            is_prescribed: true,
        };
        let drawn = Template {
            parts: vec![Part::Word("picture".to_owned()), Part::Slot],
            slot_of_dice: Some(0),
            ..pattern(Vec::new())
        };
        Self {
            all: vec![
                Template::default(),
                pattern(Vec::new()),
                pattern(vec![score]),
                drawn,
            ],
            by_hash: FxHashMap::default(),
            last_with_words: None,
            follows_words: false,
        }
    }
}

impl Templates {
    /// The template of a sentence, and the numbers in its slots.
    pub fn sort(
        &mut self,
        tokens: &[Token<'_>],
        is_question: bool,
    ) -> (TemplateId, Vec<Vec<ListItem>>) {
        let (mut parts, mut slots) = split(tokens);
        let is_folded = fold_repeats(&mut parts, &mut slots);
        let is_bare = !parts.iter().any(|part| matches!(part, Part::Word(_)));
        let label = if is_bare { self.last_with_words } else { None };
        // A typed answer is not the same template as the bare dice that may follow it.
        let may_be_typed = is_bare && self.follows_words && tokens.len() == 1;
        let hash = hash_of((&parts, label, may_be_typed));
        self.follows_words = !is_bare;
        let id = match self.by_hash.get(&hash) {
            Some(&id) => id,
            None if self.all.len() == MAX_TEMPLATES || slots.len() > MAX_SLOTS => {
                return (UNKNOWN, Vec::new());
            }
            None => {
                let heading = label
                    .map(|label| &self.all[label])
                    .filter(|label| label.parts.last() != Some(&Part::Slot));
                let heading = heading.map(|label| label.words().collect::<Vec<_>>());
                let hints = match heading {
                    _ if is_folded => Vec::new(),
                    Some(heading) => labels::hints_under(&heading, tokens),
                    None => labels::hints(tokens),
                };
                let (claim, slot_of_dice) = if is_question {
                    (None, None)
                } else {
                    (wording::claim(tokens), wording::slot_of_dice(tokens))
                };
                let parts = parts.iter().map(Part::owned).collect();
                self.all.push(Template {
                    parts,
                    labels_others: false,
                    is_folded,
                    hints,
                    claim,
                    slot_of_dice,
                });
                if let Some(label) = label {
                    self.all[label].labels_others = true;
                }
                self.by_hash.insert(hash, self.all.len() - 1);
                self.all.len() - 1
            }
        };
        if !is_bare {
            self.last_with_words = Some(id);
        }
        (id, slots)
    }
}

impl Part<&str> {
    fn owned(&self) -> Part {
        match *self {
            Part::Word(word) => Part::Word(word.to_owned()),
            Part::Slot => Part::Slot,
            Part::Break => Part::Break,
        }
    }
}

pub fn hash_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// Neighbouring numbers share a slot, so that a list has one template whatever its length.
fn split<'a>(tokens: &[Token<'a>]) -> (Vec<Part<&'a str>>, Vec<Vec<ListItem>>) {
    let (mut parts, mut slots) = (
        Vec::with_capacity(tokens.len()),
        Vec::<Vec<ListItem>>::new(),
    );
    for token in tokens {
        match (*token, slots.last_mut()) {
            (Token::Word { text, .. }, _) => parts.push(Part::Word(text)),
            (Token::Break, _) => parts.push(Part::Break),
            (Token::Cell { cell, .. }, Some(slot)) if parts.last() == Some(&Part::Slot) => {
                slot.push(cell)
            }
            (Token::Cell { cell, .. }, _) => {
                parts.push(Part::Slot);
                slots.push(vec![cell]);
            }
        }
    }
    (parts, slots)
}

/// Makes `die 1 = 5 die 2 = 3` into `die [1, 2] = [5, 3]`. Returns whether anything was folded.
fn fold_repeats(parts: &mut Vec<Part<&str>>, slots: &mut Vec<Vec<ListItem>>) -> bool {
    let count_slots =
        |parts: &[Part<&str>]| parts.iter().filter(|part| **part == Part::Slot).count();
    let slots_before = slots.len();
    let mut start = 0;
    while slots.len() > 1 && start < parts.len() {
        let repeats = |&length: &usize| {
            let group = &parts[start..start + length];
            parts[start + length..].starts_with(group) && group.contains(&Part::Slot)
        };
        let Some(length) = (2..=LONGEST_GROUP.min((parts.len() - start) / 2)).find(repeats) else {
            start += 1;
            continue;
        };
        let (first, width) = (
            count_slots(&parts[..start]),
            count_slots(&parts[start..][..length]),
        );
        let repeated: Vec<_> = slots.drain(first + width..first + 2 * width).collect();
        for (slot, more) in slots[first..].iter_mut().zip(repeated) {
            slot.extend(more);
        }
        parts.drain(start + length..start + 2 * length);
    }
    slots.len() < slots_before
}
