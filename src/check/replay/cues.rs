//! What the wording of a race tells of where its turns end.

use rustc_hash::FxHashMap;

use super::standing::Theory;
use crate::check::layout::Layout;
use crate::check::profile::BUST_FACE;
use crate::check::text::shapes::{Sentence, ShapeId};
use crate::check::text::tokens::Cell;

// In bits.
/// A list of dice is seldom of two turns, and a hold seldom looks just like rolling again.
pub const AN_UNMARKED_PASS: f64 = 8.0;
/// Nor does a player who asks for another roll hold.
const AGAINST_AN_ANSWER: f64 = 30.0;
const A_CHANGE_OF_VOICE: f64 = 12.0;

/// What it costs to suppose, just before a sentence's dice, that the turn was held or that it goes on.
#[derive(Clone, Copy, Default)]
pub struct Cue {
    pub against_a_hold: f64,
    pub against_going_on: f64,
}

/// One for each sentence.
pub fn turn_cues(sentences: &[Sentence], layout: &Layout, theory: &Theory) -> Vec<Cue> {
    let mut cues = vec![Cue::default(); sentences.len()];
    if theory.profile.goal().is_some() {
        let has_dice = |&at: &usize| layout.sources.contains_key(&sentences[at].shape);
        let with_dice: Vec<usize> = (0..sentences.len()).filter(has_dice).collect();
        mark_usual_lead_ups(sentences, &with_dice, &mut cues);
        mark_changes_of_voice(sentences, &with_dice, layout, &mut cues);
    }
    cues
}

/// Dice that are led up to as most are do not follow a hold.
fn mark_usual_lead_ups(sentences: &[Sentence], with_dice: &[usize], cues: &mut [Cue]) {
    let mut lead_ups: FxHashMap<Vec<ShapeId>, Vec<usize>> = FxHashMap::default();
    for pair in with_dice
        .windows(2)
        .filter(|pair| sentences[pair[0]].shape == sentences[pair[1]].shape)
    {
        let shapes = sentences[pair[0]..pair[1]]
            .iter()
            .map(|sentence| sentence.shape);
        lead_ups.entry(shapes.collect()).or_default().push(pair[1]);
    }
    for (shapes, places) in &lead_ups {
        let of_its_shape = with_dice
            .iter()
            .filter(|&&at| sentences[at].shape == shapes[0])
            .count();
        if places.len() > 2 && 5 * places.len() > 2 * of_its_shape {
            let lead_up = &sentences[places[0] - shapes.len()..places[0]];
            let is_answered = lead_up.iter().any(|sentence| sentence.answer.is_some());
            let cost = if is_answered {
                AGAINST_AN_ANSWER
            } else {
                AN_UNMARKED_PASS
            };
            places.iter().for_each(|&at| cues[at].against_a_hold = cost);
        }
    }
}

/// A wording that mostly follows itself, as "I rolled" and "You rolled" do, is one player's own.
fn mark_changes_of_voice(
    sentences: &[Sentence],
    with_dice: &[usize],
    layout: &Layout,
    cues: &mut [Cue],
) {
    let shape = |at: usize| sentences[at].shape;
    let is_no_bust = |pair: &&[usize]| {
        layout.sources[&shape(pair[0])].dice(&sentences[pair[0]]) != [Cell::Number(BUST_FACE)]
    };
    let pairs: Vec<&[usize]> = with_dice.windows(2).filter(is_no_bust).collect();
    let mut leads: FxHashMap<ShapeId, i64> = FxHashMap::default();
    for pair in &pairs {
        *leads.entry(shape(pair[0])).or_default() += if shape(pair[0]) == shape(pair[1]) {
            1
        } else {
            -1
        };
    }
    let is_a_voice = |at: usize| leads.get(&shape(at)).is_some_and(|&lead| lead > 2);
    for pair in pairs {
        if shape(pair[0]) != shape(pair[1]) && is_a_voice(pair[0]) && is_a_voice(pair[1]) {
            cues[pair[1]].against_going_on = A_CHANGE_OF_VOICE;
        }
    }
}
