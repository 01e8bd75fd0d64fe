//! What the wording of a race tells of where its turns end.

use rustc_hash::FxHashMap;

use super::standing::GameModel;
use crate::check::layout::DiceLayout;

use crate::check::text::templates::{Sentence, TemplateId};
use crate::check::text::tokens::ListItem;

// In bits.
/// A list of dice is seldom of two turns, and a hold seldom looks just like rolling again.
pub const AN_UNMARKED_PASS: f64 = 8.0;
/// Nor does a player who asks for another roll hold.
const AGAINST_AN_ANSWER: f64 = 30.0;
const UNLIKE_ANY_BUST: f64 = 20.0;
const A_CHANGE_OF_VOICE: f64 = 12.0;
const AN_END_OF_TURN: f64 = 7.0;

/// What it costs to suppose, just before a sentence's dice, that the turn was held or that it goes on.
#[derive(Clone, Copy, Default)]
pub struct Cue {
    pub against_a_hold: f64,
    pub against_going_on: f64,
}

/// One for each sentence.
pub fn turn_cues(sentences: &[Sentence], layout: &DiceLayout, model: &GameModel) -> Vec<Cue> {
    let mut cues = vec![Cue::default(); sentences.len()];
    if let Some(face) = model.bust_face() {
        let mut rolls = RaceRolls {
            sentences,
            with_dice: Vec::new(),
            is_a_bust: Vec::new(),
        };
        for (at, sentence) in sentences.iter().enumerate() {
            if let Some(source) = layout.sources.get(&sentence.template) {
                rolls.with_dice.push(at);
                rolls
                    .is_a_bust
                    .push(source.dice(sentence).last() == Some(&ListItem::Number(face)));
            }
        }
        mark_usual_lead_ups(&rolls, &mut cues);
        mark_ends_of_turns(&rolls, &mut cues);
        mark_changes_of_voice(&rolls, &mut cues);
    }
    cues
}

struct RaceRolls<'a> {
    sentences: &'a [Sentence],
    /// By roll: its sentence, and whether it loses the turn.
    with_dice: Vec<usize>,
    is_a_bust: Vec<bool>,
}

/// Dice that are led up to as they are roll after roll do not follow a hold, least of all if a bust looks different.
fn mark_usual_lead_ups(
    RaceRolls {
        sentences,
        with_dice,
        is_a_bust,
    }: &RaceRolls<'_>,
    cues: &mut [Cue],
) {
    let mut lead_ups: FxHashMap<Vec<TemplateId>, Vec<usize>> = FxHashMap::default();
    for (roll, pair) in (1..).zip(with_dice.windows(2)) {
        if sentences[pair[0]].template == sentences[pair[1]].template {
            let templates = sentences[pair[0]..pair[1]]
                .iter()
                .map(|sentence| sentence.template);
            lead_ups.entry(templates.collect()).or_default().push(roll);
        }
    }
    let follows_a_bust = |roll: usize| is_a_bust[roll - 1];
    let busts = (1..with_dice.len())
        .filter(|&roll| follows_a_bust(roll))
        .count();
    for (templates, rolls) in &lead_ups {
        let of_its_template = with_dice
            .iter()
            .filter(|&&at| sentences[at].template == templates[0])
            .count();
        let is_most = 5 * rolls.len() > 2 * of_its_template;
        let in_a_row = rolls
            .windows(2)
            .filter(|pair| pair[0] + 1 == pair[1])
            .count();
        if rolls.len() < 3 || !is_most && 3 * in_a_row < rolls.len() {
            continue;
        }
        let lead_up = &sentences[with_dice[rolls[0] - 1]..with_dice[rolls[0]]];
        let cost = if lead_up.iter().any(|sentence| sentence.answer.is_some()) {
            AGAINST_AN_ANSWER
        } else if busts > 1 && !rolls.iter().any(|&roll| follows_a_bust(roll)) {
            UNLIKE_ANY_BUST
        } else {
            AN_UNMARKED_PASS
        };
        rolls
            .iter()
            .for_each(|&roll| cues[with_dice[roll]].against_a_hold = cost);
    }
}

/// Where a template has come between two rolls.
#[derive(Default)]
struct Gaps {
    follows_a_bust: bool,
    /// The rolls that it has led up to without one, by their number.
    others: Vec<usize>,
}

/// A bust surely ends a turn. So does whatever follows one, unless it comes roll after roll, as a prompt does.
fn mark_ends_of_turns(
    RaceRolls {
        sentences,
        with_dice,
        is_a_bust,
    }: &RaceRolls<'_>,
    cues: &mut [Cue],
) {
    let mut by_template: FxHashMap<TemplateId, Gaps> = FxHashMap::default();
    for (roll, pair) in (1..).zip(with_dice.windows(2)) {
        let is_after_a_bust = is_a_bust[roll - 1];
        for sentence in &sentences[pair[0] + 1..pair[1]] {
            let gaps = by_template.entry(sentence.template).or_default();
            gaps.follows_a_bust |= is_after_a_bust;
            if !is_after_a_bust && gaps.others.last() != Some(&roll) {
                gaps.others.push(roll);
            }
        }
    }
    for gaps in by_template.values().filter(|gaps| gaps.follows_a_bust) {
        let in_a_row = gaps.others.windows(2).filter(|pair| pair[0] + 1 == pair[1]);
        if 5 * in_a_row.count() < gaps.others.len() {
            for &roll in &gaps.others {
                cues[with_dice[roll]].against_going_on = AN_END_OF_TURN;
            }
        }
    }
}

/// A wording that mostly follows itself, as "I rolled" and "You rolled" do, is one player's own.
fn mark_changes_of_voice(
    RaceRolls {
        sentences,
        with_dice,
        is_a_bust,
    }: &RaceRolls<'_>,
    cues: &mut [Cue],
) {
    let template = |at: usize| sentences[at].template;
    let pairs = with_dice.windows(2).zip(is_a_bust);
    let pairs: Vec<&[usize]> = pairs
        .filter(|(_, is_a_bust)| !**is_a_bust)
        .map(|(pair, _)| pair)
        .collect();
    let mut leads: FxHashMap<TemplateId, i64> = FxHashMap::default();
    for pair in &pairs {
        *leads.entry(template(pair[0])).or_default() += if template(pair[0]) == template(pair[1]) {
            1
        } else {
            -1
        };
    }
    let is_a_voice = |at: usize| leads.get(&template(at)).is_some_and(|&lead| lead > 2);
    for pair in pairs {
        if template(pair[0]) != template(pair[1]) && is_a_voice(pair[0]) && is_a_voice(pair[1]) {
            cues[pair[1]].against_going_on = A_CHANGE_OF_VOICE;
        }
    }
}
