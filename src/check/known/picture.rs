//! The dice of the `pips` layout, each in a frame.

use crate::rules::Value;

const CORNERS: [char; 6] = ['┌', '╔', '└', '╚', '+', '#'];
const SIDES: [char; 4] = ['│', '║', '|', '#'];
const PIPS: [char; 2] = ['●', 'o'];
/// Two edges, and three rows between them.
const LINES: usize = 5;

/// One row of dice, as its lines arrive.
#[derive(Default)]
pub struct FramedDice {
    lines: usize,
    insides: Vec<String>,
}

pub enum Drawing {
    None,
    Unfinished,
    Of(Vec<Value>),
}

impl FramedDice {
    pub fn read(&mut self, line: &str) -> Drawing {
        let is_an_edge = line.starts_with(CORNERS)
            && line
                .chars()
                .all(|c| CORNERS.contains(&c) || "┐╗┘╝─═- ".contains(c));
        match self.lines {
            0 if is_an_edge && line.len() > 2 => {
                self.insides = vec![String::new(); line.split(' ').count()]
            }
            1..=3 if line.starts_with(SIDES) => {
                let cells = line.split(SIDES).skip(1).step_by(2);
                self.insides
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(inside, cell)| inside.push_str(cell.trim()));
            }
            4 if is_an_edge => {}
            _ => {
                self.lines = 0;
                return Drawing::None;
            }
        }
        self.lines = (self.lines + 1) % LINES;
        if self.lines > 0 {
            return Drawing::Unfinished;
        }
        let face = |inside: &String| match inside.chars().all(|c| c == ' ' || PIPS.contains(&c)) {
            true => Value::Number(inside.matches(PIPS).count() as i64),
            false => Value::from_word(inside),
        };
        Drawing::Of(self.insides.iter().map(face).collect())
    }
}
