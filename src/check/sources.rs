//! The ways of picking numbers out of a template.

use super::layout::DiceSource;
use super::text::templates::Sentence;

/// The widest run of slots that is tried.
const MAX_SLOTS: usize = 8;

pub fn sources(sentences: &[&Sentence]) -> Vec<DiceSource> {
    let slots = sentences[0].slots.len();
    let longest = |slot: usize| {
        sentences
            .iter()
            .map(|sentence| sentence.slots[slot].len())
            .max()
            .unwrap_or(0)
    };
    let mut sources = Vec::new();
    for first in 0..slots {
        let one = DiceSource {
            first,
            last: first,
            ..DiceSource::PATTERN
        };
        let trims = [
            (0, 0),
            (0, 1),
            (1, 0),
            (1, 1),
            (0, 2),
            (1, 2),
            (2, 0),
            (2, 1),
            (0, 3),
        ];
        let trims = trims
            .into_iter()
            .filter(|(start, end)| start + end < longest(first));
        sources.extend(trims.map(|(skip_first, skip_last)| DiceSource {
            skip_first,
            skip_last,
            ..one
        }));
        for last in first + 1..slots.min(first + MAX_SLOTS) {
            sources.push(DiceSource { last, ..one });
            if longest(last) > 1 {
                sources.push(DiceSource {
                    last,
                    skip_last: 1,
                    ..one
                });
            }
            if (last - first).is_multiple_of(2) {
                sources.push(DiceSource {
                    last,
                    stride: 2,
                    ..one
                });
            }
        }
    }
    sources
}
