//! Which words are the names of two players.
//!
//! A name is the one word that tells two templates apart, when each of those belongs to one seat. Failing that, it is a word
//! that is only ever used in one seat's turns, or beside its total.

use super::events::{Occasions, Occurrence};
use super::players::Players;
use crate::check::text::templates::{Part, Template, TemplateId};
use crate::check::text::wording::{self, ClaimedResult, has_stem};

/// Names are looked for among the first so many templates.
const MAX_TEMPLATES: usize = 200;
const MACHINE: &str = "comput cpu$ pc$ ai$ bot$ robot machine ordinateur ordenador";
const PERSON: &str = "you$ player$ one$ human user$";

impl<'a> Players<'a> {
    /// The player of whom a line tells a result.
    pub(super) fn seat_named_by(&self, template: &Template) -> Option<usize> {
        let is_named = |seat: usize| {
            template
                .words()
                .any(|word| self.names().iter().any(|pair| pair[seat] == word))
        };
        let subject = wording::subject_of_result(template.words());
        let by_subject =
            subject.and_then(|word| self.seat_of_word(word).or(self.seat_by_role(word)));
        match (is_named(0), is_named(1)) {
            (true, false) if by_subject != Some(1) => Some(0),
            (false, true) if by_subject != Some(0) => Some(1),
            (false, false) | (true, true) => by_subject,
            _ => None,
        }
    }

    /// Against a computer, "you" are whoever it is not, whatever else each is called.
    fn seat_by_role(&self, subject: &str) -> Option<usize> {
        let words = self
            .templates
            .all
            .iter()
            .take(MAX_TEMPLATES)
            .flat_map(Template::words);
        let mut seats = words
            .filter(|word| has_stem(MACHINE, word))
            .filter_map(|word| self.seat_of_word(word));
        let machine = seats
            .next()
            .filter(|&first| seats.all(|seat| seat == first))?;
        match subject {
            _ if has_stem(MACHINE, subject) => Some(machine),
            _ if has_stem(PERSON, subject) => Some(1 - machine),
            _ => None,
        }
    }

    fn seat_of_word(&self, word: &str) -> Option<usize> {
        let templates = 0..self.occasions.len().min(MAX_TEMPLATES);
        let mut seats = templates.flat_map(|template| self.seats_using(word, template));
        let first = seats.next()?;
        seats.all(|seat| seat == first).then_some(first)
    }

    /// A line between two turns may close one or open the next, so it tells nothing unless it has a total.
    fn seats_using(&self, word: &str, id: TemplateId) -> Vec<usize> {
        let (template, when) = (&self.templates.all[id], &self.occasions[id]);
        let mut labels = template.parts.split(|part| *part == Part::Slot);
        let has_the_word = |label: &[Part]| {
            label
                .iter()
                .any(|part| matches!(part, Part::Word(own) if own == word))
        };
        // The line that names the winner cannot vouch for itself.
        let is_a_result = template.claim.is_some() && when.count <= self.runs;
        let (Some(slot), false) = (labels.position(has_the_word), is_a_result) else {
            return Vec::new();
        };
        let mut readings = self.readings.iter();
        let total = readings.find(|(key, reading)| {
            (key.template, key.slot) == (id, slot) && reading.meaning.is_seat()
        });
        let is_in_turn_of = |seat| {
            when.is_always(Occurrence::RolledBy(seat)) || when.is_always(Occurrence::NextUp(seat))
        };
        match total.and_then(|(_, reading)| Self::seat_of(reading)) {
            Some(seat) => vec![seat],
            None if when.count < 2 => Vec::new(),
            None if !is_in_turn_of(0) && !is_in_turn_of(1) => vec![0, 1],
            None if when.is_always(Occurrence::RoundEnds) => Vec::new(),
            None => vec![usize::from(is_in_turn_of(1))],
        }
    }

    /// Pairs of names, each with the first player's first.
    pub(super) fn names(&self) -> &[[&'a str; 2]] {
        self.names.get_or_init(|| self.find_names())
    }

    fn find_names(&self) -> Vec<[&'a str; 2]> {
        let seen: Vec<(&Template, &Occasions)> = self
            .templates
            .all
            .iter()
            .zip(self.occasions)
            .take(MAX_TEMPLATES)
            .collect();
        let mut names = Vec::new();
        for (first, (a, when_a)) in seen.iter().enumerate() {
            for (second, (b, when_b)) in seen.iter().enumerate() {
                // The line that names the winner cannot vouch for itself.
                let names_a_winner = a
                    .claim
                    .is_some_and(|claim| claim.result == ClaimedResult::Win)
                    && when_a.count <= self.runs;
                let (Some(words), false) = (a.twin_words(b), names_a_winner) else {
                    continue;
                };
                let is_in_turn = |when: &Occasions, seat| {
                    when.is_always(Occurrence::RolledBy(seat))
                        && !when.is_always(Occurrence::RoundEnds)
                };
                let announces = when_a.is_in_banner
                    && !when_b.is_in_banner
                    && when_b.is_always(Occurrence::NextUp(1))
                    && (when_a.count == 0 || when_a.is_always(Occurrence::NextUp(0)));
                let total_in = |template| {
                    let mut own = self
                        .readings
                        .iter()
                        .filter(|(key, _)| key.template == template);
                    own.find_map(|(_, reading)| Self::seat_of(reading))
                };
                let keeps_totals = (total_in(first), total_in(second)) == (Some(0), Some(1));
                if announces || keeps_totals || is_in_turn(when_a, 0) && is_in_turn(when_b, 1) {
                    names.push(words);
                }
            }
        }
        let comes_in_turn_of = |seat: usize, word: &str, other: &str| {
            seen.iter().any(|(template, when)| {
                let is_mid_turn = when.count > 2
                    && when.is_always(Occurrence::NextUp(seat))
                    && !when.is_always(Occurrence::RoundEnds);
                let says = |wanted| template.words().any(|word| word == wanted);
                is_mid_turn && !template.parts.contains(&Part::Slot) && says(word) && !says(other)
            })
        };
        // A word that goes with both seats is no name.
        let is_ambiguous = |pair: &[&str; 2]| {
            names
                .iter()
                .any(|other| other[0] == pair[1] || other[1] == pair[0])
                || (0..2).any(|seat| comes_in_turn_of(1 - seat, pair[seat], pair[1 - seat]))
        };
        names
            .iter()
            .copied()
            .filter(|pair| !is_ambiguous(pair))
            .collect()
    }
}
