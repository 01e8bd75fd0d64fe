//! The numbers that one source would take for dice in the opening of a file, and whether they look like dice.

use super::layout::{DiceSource, Form};
use super::lookalikes::has_a_counter;

use super::replay::GameModel;
use super::text::templates::Sentence;
use super::text::tokens::ListItem;

pub struct DiceSample<'a> {
    source: DiceSource,
    sentences: &'a [&'a Sentence],
    /// One for each sentence.
    rolls: Vec<Vec<ListItem>>,
    model: &'a GameModel,
    form: Form,
}

fn rises(cells: &[ListItem]) -> bool {
    cells.is_sorted_by(|a, b| a.number() < b.number())
}

impl<'a> DiceSample<'a> {
    pub fn new(
        source: DiceSource,
        sentences: &'a [&'a Sentence],
        model: &'a GameModel,
        form: Form,
    ) -> Self {
        let rolls = sentences.iter().map(|sentence| source.dice(sentence));
        Self {
            source,
            sentences,
            rolls: rolls.collect(),
            model,
            form,
        }
    }

    fn numbers(&self) -> impl Iterator<Item = i64> {
        self.rolls.iter().flatten().filter_map(|cell| cell.number())
    }

    fn longest_roll(&self) -> usize {
        self.rolls.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Whether the rules could have rolled this number.
    fn is_good(&self, number: i64) -> bool {
        let GameModel {
            die, dice, kind, ..
        } = self.model;
        let is_face = |number: i64| die.rank_of_side(number).is_some();
        let is_alone = self.source.first == self.source.last && self.rolls[0].len() == 1;
        match self.form {
            Form::Totals => {
                let all_at = |face: i64| face.saturating_mul(*dice as i64);
                (all_at(die.distinct()[0].value)..=all_at(self.model.highest_face()))
                    .contains(&number)
            }
            Form::StuckShownAgain => number == 0 || is_face(number),
            // Faces may be run together, as in `41663`.
            _ if kind.dice_stick() && number > 10 && is_alone => {
                let digits = number.to_string();
                digits.bytes().all(|digit| is_face(i64::from(digit - b'0')))
            }
            // A rule file may roll other dice than its first.
            _ if *dice == 1 && self.model.highest_face() > 6 => {
                is_face(number) || (1..=20).contains(&number)
            }
            _ => is_face(number),
        }
    }

    pub fn good_dice(&self) -> usize {
        self.numbers()
            .filter(|&number| self.is_good(number))
            .count()
    }

    pub fn is_constant(&self) -> bool {
        self.rolls.len() > 1 && self.rolls.iter().all(|roll| *roll == self.rolls[0])
    }

    /// A few bad dice are allowed, since they may be the program's fault.
    pub fn has_mostly_faces(&self) -> bool {
        let (count, good) = (self.numbers().count(), self.good_dice());
        let is_far_out = |&number: &i64| !(number - 1..=number + 1).any(|near| self.is_good(near));
        // A lone number that is far from any face is more likely a total.
        let allowance = if self.longest_roll() > 1 { 4 } else { 0 };
        good > 0
            && 3 * good >= 2 * count
            && self.numbers().filter(is_far_out).count() <= (count + allowance) / 10
    }

    pub fn has_rolls_of_the_right_size(&self) -> bool {
        let lengths: Vec<usize> = self.rolls.iter().map(Vec::len).collect();
        if self.form != Form::Totals {
            return self.model.kind.could_be_rolls(&lengths, self.model.dice);
        }
        // A whole game may be one list of totals.
        let longest = self.longest_roll();
        longest == 1
            || self.source.is_one_whole_slot() && lengths.iter().any(|length| length + 1 < longest)
    }

    /// Whether the numbers count players, dice or rounds.
    pub fn is_numbering(&self) -> bool {
        self.numbers_the_next_slot()
            || self.lists_places()
            || has_a_counter(&self.rolls, self.sentences, self.model.dice)
    }

    /// `Dice 1 2 3 show 6 6 4`.
    fn numbers_the_next_slot(&self) -> bool {
        self.rolls
            .iter()
            .zip(self.sentences)
            .all(|(roll, sentence)| {
                let next = sentence.slots.get(self.source.last + 1);
                let mut places = roll.iter().zip(1..);
                roll.len() > 1
                    && next.is_some_and(|next| next.len() == roll.len())
                    && places.all(|(cell, place)| cell.number() == Some(place))
            })
    }

    /// `Rolling dice 1 3 4`, time after time in rising order.
    fn lists_places(&self) -> bool {
        self.rolls.iter().filter(|roll| roll.len() > 2).count() > 2
            && self.rolls.iter().all(|roll| rises(roll))
    }

    /// The source, with what the sample shows of how it prints its dice.
    pub fn described_source(&self) -> DiceSource {
        let is_total = self.form == Form::Totals;
        let is_run_together = self
            .numbers()
            .any(|number| number > self.model.highest_face().saturating_add(1));
        DiceSource {
            is_total,
            piecemeal: is_total
                || self.longest_roll() == 1 && !is_run_together
                || self.model.dice == 1 && !self.model.kind.dice_stick(),
            shows_busts: self
                .numbers()
                .any(|face| self.model.bust_face() == Some(face)),
            has_blanks: self
                .rolls
                .iter()
                .flatten()
                .any(|cell| cell.number().is_none()),
            ..self.source
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::text::templates::{Line, Templates};
    use crate::check::text::tokens::tokens;
    use crate::rules::Game;

    /// Asks it of the first slot of some lines that share a template.
    fn holds(test: fn(&DiceSample<'_>) -> bool, game: &str, lines: &str) -> bool {
        let mut templates = Templates::default();
        let sentence = |(text, line): (&str, u64)| {
            let (template, slots) = templates.sort(&tokens(text, &[]), false);
            let text = text.into();
            Sentence {
                place: Line { line, text },
                template,
                slots,
                answer: None,
                starts_a_run: false,
                is_rerun: false,
            }
        };
        let sentences: Vec<Sentence> = lines.split('/').zip(1..).map(sentence).collect();
        let sentences: Vec<&Sentence> = sentences.iter().collect();
        let model = GameModel::new(&Game::named(game).unwrap()).unwrap();
        test(&DiceSample::new(
            DiceSource::PATTERN,
            &sentences,
            &model,
            Form::Faces,
        ))
    }

    #[test]
    fn one_bad_die_is_a_fault_but_scores_are_no_dice() {
        let are_faces = |lines| holds(|sample| sample.has_mostly_faces(), "mud", lines);
        assert!(are_faces("dice 1 3 7 4 6"));
        assert!(are_faces("dice 41663"));
        assert!(!are_faces("score 4/score 9/score 17"));
    }

    #[test]
    fn a_roll_has_no_more_dice_than_the_game() {
        let fits = |lines| {
            holds(
                |sample| sample.has_rolls_of_the_right_size(),
                "craps",
                lines,
            )
        };
        assert!(fits("dice 1 3/dice 6 6"));
        assert!(!fits("dice 1 3 4/dice 6 6 2"));
    }

    #[test]
    fn numbering_is_told_from_dice() {
        let is_numbering = |lines| holds(|sample| sample.is_numbering(), "mud", lines);

        assert!(is_numbering("dice 1 2 3 show 6 6 4"));
        assert!(is_numbering("rolling 1 3 4 5/rolling 1 3 5/rolling 1 3 5"));
        assert!(!is_numbering("rolling 1 3 4 5/rolling 5 3 1/rolling 1 3 5"));
    }
}
