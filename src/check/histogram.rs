//! Finds a histogram in any wording: rising faces with a large count each, or one row of six counts.

use super::text::tokens::{ListItem, Token};

/// Smaller counts than this are more likely to be something else.
const MIN_COUNT: i64 = 50;
const MIN_ROWS: usize = 5;

#[derive(Clone, Copy)]
pub struct HistogramRow {
    pub line: u64,
    pub face: i64,
    pub count: i64,
}

#[derive(Default)]
pub struct HistogramFinder(Vec<HistogramRow>);

impl HistogramFinder {
    /// Takes a line, and returns the rows of a histogram that is now complete.
    pub fn read(&mut self, line: u64, tokens: &[Token<'_>]) -> Option<Vec<HistogramRow>> {
        let number = |token: &Token<'_>| match *token {
            Token::Cell {
                cell: ListItem::Number(number),
                money: false,
            } => Some(number),
            Token::Word { text, .. } => ["one", "two", "three", "four", "five", "six"]
                .into_iter()
                .zip(1..)
                .find(|face| face.0 == text)
                .map(|face| face.1),
            _ => None,
        };
        let numbers: Vec<i64> = tokens.iter().filter_map(number).collect();
        let pairs: Vec<(i64, i64)> = match numbers[..] {
            [] => return None,
            [_, _, _, _, _, _]
                if numbers.iter().filter(|&&count| count >= MIN_COUNT).count() > 3 =>
            {
                (1..).zip(numbers).collect()
            }
            [count, face] if count > 12 && face <= 12 => vec![(face, count)],
            _ => numbers
                .chunks_exact(2)
                .map(|pair| (pair[0], pair[1]))
                .collect(),
        };
        let goes_on =
            |last: &HistogramRow| pairs.first().is_some_and(|first| first.0 == last.face + 1);
        let complete = if self.0.last().is_some_and(goes_on) {
            None
        } else {
            self.finish()
        };
        let rise = pairs.windows(2).all(|two| two[1].0 == two[0].0 + 1);
        if rise && pairs.iter().all(|pair| (0..=12).contains(&pair.0)) {
            self.0
                .extend(
                    pairs
                        .into_iter()
                        .map(|(face, count)| HistogramRow { line, face, count }),
                );
        }
        complete
    }

    pub fn finish(&mut self) -> Option<Vec<HistogramRow>> {
        let mut rows = std::mem::take(&mut self.0);
        rows.drain(
            ..rows
                .iter()
                .take_while(|row| (1..MIN_COUNT).contains(&row.count))
                .count(),
        );
        (rows.iter().filter(|row| row.count >= MIN_COUNT).count() >= MIN_ROWS).then_some(rows)
    }
}
