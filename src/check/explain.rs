//! How each line was read.

use super::evidence::{Interpretation, Key, PlaceInList, figures};
use super::layout::DiceLayout;
use super::replay::ReplayStep;
use super::text::templates::{Line, Sentence, TemplateId, Templates};
use super::text::wording::ClaimedResult;
use crate::support::words::joined;

/// Only so many sentences are explained, which keeps memory flat.
pub const MAX_SENTENCES: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Explained {
    pub line: u64,
    pub text: String,
    pub reading: String,
}

struct Note {
    place: Line,
    template: TemplateId,
    dice: Vec<String>,
    figures: Vec<(Key, String)>,
}

/// What was seen. Its meaning is known only at the end of the file.
#[derive(Default)]
pub struct Notes(Vec<Note>);

impl Notes {
    pub fn add(&mut self, sentence: &Sentence, steps: &[ReplayStep], layout: &DiceLayout) {
        if self.0.len() == MAX_SENTENCES {
            return;
        }
        let source = layout.sources.get(&sentence.template);
        let steps = if source.is_some() { steps } else { &[] };
        let dice = steps.iter().map(|step| match &step.standing.roll {
            _ if !step.has_rolled && step.standing.spare.is_empty() => "no roll".to_owned(),
            _ if !step.has_rolled => "part of a roll".to_owned(),
            roll if roll.is_guessed => format!("a roll of {} in all", roll.total),
            roll if roll.banked > 0 => {
                format!("roll {}, then a hold", joined(&roll.faces, " "))
            }
            roll => format!("roll {}", joined(&roll.faces, " ")),
        });
        let figures = figures(sentence, source).into_iter();
        let figures = figures.map(|(key, cells)| {
            (
                key,
                joined(cells.iter().filter_map(|cell| cell.number()), " "),
            )
        });
        self.0.push(Note {
            place: sentence.place.clone(),
            template: sentence.template,
            dice: dice.collect(),
            figures: figures.collect(),
        });
    }

    pub fn explained(&self, findings: &Interpretation, templates: &Templates) -> Vec<Explained> {
        let of_line = |notes: &[Note]| Explained {
            line: notes[0].place.line,
            text: notes[0].place.text.to_string(),
            reading: joined(
                notes
                    .iter()
                    .flat_map(|note| note.reading(findings, templates)),
                "; ",
            ),
        };
        self.0
            .chunk_by(|a, b| a.place.line == b.place.line)
            .map(of_line)
            .collect()
    }
}

impl Note {
    fn reading(&self, findings: &Interpretation, templates: &Templates) -> Vec<String> {
        let mut parts = self.dice.clone();
        for (key, stated) in self.figures.iter().filter(|(_, stated)| !stated.is_empty()) {
            let is_in_a_list = findings.slots.contains_key(&Key {
                position: PlaceInList::Whole,
                length: 0,
                ..*key
            });
            match findings.slots.get(key) {
                Some(reading) => parts.push(format!("{stated} is {}", reading.meaning.name())),
                None if key.position != PlaceInList::Whole && !is_in_a_list => {
                    parts.push(format!("{stated} is unread"))
                }
                None => {}
            }
        }
        let event = findings
            .templates
            .get(&self.template)
            .and_then(|reading| reading.event.name());
        let claim = templates.all[self.template]
            .claim
            .map(|claim| match claim.result {
                ClaimedResult::Win => "speaks of a win",
                ClaimedResult::Loss => "speaks of a loss",
                ClaimedResult::Tie => "speaks of a tie",
            });
        let meaning = if self.dice.is_empty() {
            event.or(claim)
        } else {
            claim
        };
        parts.extend(meaning.map(str::to_owned));
        parts
    }
}
