//! Dice drawn as dice, in characters.

use super::document::{Ink, Span};
use crate::play::columns::Column;
use crate::rules::Value;
use crate::support::safe_text::{sanitize, width};

const PIPS: [[&str; 3]; 6] = [
    ["     ", "  o  ", "     "],
    ["o    ", "     ", "    o"],
    ["o    ", "  o  ", "    o"],
    ["o   o", "     ", "o   o"],
    ["o   o", "  o  ", "o   o"],
    ["o   o", "o   o", "o   o"],
];

/// Three rows of a face, two edges, and a caption.
const LINES: usize = 6;

/// The top and the bottom each have a left corner, a middle and a right corner.
struct Border {
    top: [char; 3],
    side: char,
    bottom: [char; 3],
}

impl Border {
    fn of(is_stuck: bool, unicode: bool) -> Self {
        match (is_stuck, unicode) {
            (false, false) => Self {
                top: ['+', '-', '+'],
                side: '|',
                bottom: ['+', '-', '+'],
            },
            (true, false) => Self {
                top: ['#'; 3],
                side: '#',
                bottom: ['#'; 3],
            },
            (false, true) => Self {
                top: ['┌', '─', '┐'],
                side: '│',
                bottom: ['└', '─', '┘'],
            },
            (true, true) => Self {
                top: ['╔', '═', '╗'],
                side: '║',
                bottom: ['╚', '═', '╝'],
            },
        }
    }
}

/// Each line, as its piece of each die. The pieces go one space apart.
pub fn draw(dice: &[Column], have_pips: bool, columns: usize, unicode: bool) -> Vec<Vec<Span>> {
    let face_width = dice
        .iter()
        .map(|die| width(&label(die)))
        .fold(PIPS[0][0].len(), usize::max);
    // A die also takes two sides and a space. Dice give up their margins before they go on to another row.
    let fit_across = |inside: usize| (columns + 1) / (inside + 3);
    let inside = if fit_across(face_width + 2) >= dice.len() {
        face_width + 2
    } else {
        face_width
    };
    let mut lines = Vec::new();
    for row in dice.chunks(fit_across(inside).max(1)) {
        let pictures: Vec<_> = row
            .iter()
            .map(|die| (ink(die), picture(die, have_pips, inside, unicode)))
            .collect();
        lines.extend((0..LINES).map(|line| {
            pictures
                .iter()
                .map(|(ink, picture)| ink.on(&picture[line]))
                .collect()
        }));
    }
    lines
}

fn label(die: &Column) -> String {
    sanitize(&die.face.to_string())
}

fn ink(die: &Column) -> Ink {
    match (die.stuck, die.rolled) {
        (false, _) => Ink::Plain,
        (true, true) => Ink::Red,
        (true, false) => Ink::Faint,
    }
}

fn picture(die: &Column, has_pips: bool, inside: usize, unicode: bool) -> [String; LINES] {
    let Border { top, side, bottom } = Border::of(die.stuck, unicode);
    let edge = |[left, middle, right]: [char; 3]| {
        format!("{left}{}{right}", middle.to_string().repeat(inside))
    };
    let face = match die.face {
        Value::Number(face @ 1..=6) if has_pips => {
            PIPS[face as usize - 1].map(|row| row.replace('o', if unicode { "●" } else { "o" }))
        }
        _ => [String::new(), label(die), String::new()],
    };
    let [upper, middle, lower] = face.map(|row| format!("{side}{}{side}", centred(&row, inside)));
    let caption = match (die.stuck, die.rolled) {
        (false, _) => "",
        (true, true) => "STUCK",
        (true, false) => "stuck",
    };
    [
        edge(top),
        upper,
        middle,
        lower,
        edge(bottom),
        centred(caption, inside + 2),
    ]
}

fn centred(text: &str, columns: usize) -> String {
    let spare = columns.saturating_sub(width(text));
    format!(
        "{}{text}{}",
        " ".repeat(spare / 2),
        " ".repeat(spare.div_ceil(2))
    )
}
