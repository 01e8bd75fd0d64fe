//! Dice that are drawn, with pips between upright lines.

const UPRIGHTS: [char; 5] = ['|', '│', '║', '┃', '!'];
const PIPS: [char; 9] = ['o', 'O', '0', '*', '@', '●', '•', '○', '⬤'];
const ROWS: usize = 3;
/// Some programs leave a row of air above and below the pips.
const MAX_ROWS: usize = 2 * ROWS + 1;

/// Counts the pips of the dice that stand side by side in a picture.
#[derive(Default)]
pub struct Picture {
    pips: Vec<i64>,
    rows: usize,
    /// The line of its first row.
    line: u64,
}

pub struct DrawnDice {
    pub line: u64,
    pub faces: Vec<i64>,
}

impl Picture {
    /// Takes a line if it is a row of a picture.
    pub fn takes(&mut self, number: u64, line: &str) -> bool {
        let Some(row) = pips_in(line) else {
            return false;
        };
        if self.rows == 0 {
            (self.pips, self.line) = (vec![0; row.len()], number);
        }
        self.rows += 1;
        for (count, more) in self.pips.iter_mut().zip(row) {
            *count += more;
        }
        true
    }

    /// The dice of the picture that has just ended.
    pub fn finish(&mut self) -> Option<DrawnDice> {
        let Self {
            mut pips,
            rows,
            line,
        } = std::mem::take(self);
        // The gap between two dice has no pips.
        pips.retain(|&count| count > 0);
        let is_of_dice = (ROWS..=MAX_ROWS).contains(&rows) && !pips.is_empty();
        is_of_dice.then_some(DrawnDice { line, faces: pips })
    }
}

/// How many pips there are between each upright and the next.
fn pips_in(line: &str) -> Option<Vec<i64>> {
    let inside = line.strip_prefix(UPRIGHTS)?.strip_suffix(UPRIGHTS)?;
    let is_drawing =
        |c: char| c.is_whitespace() || c == '_' || UPRIGHTS.contains(&c) || PIPS.contains(&c);
    let count = |cell: &str| cell.matches(PIPS).count() as i64;
    inside
        .chars()
        .all(is_drawing)
        .then(|| inside.split(UPRIGHTS).map(count).collect())
}
