//! Dice drawn as dice.

use crate::cli::screen::{Ink, Screen};
use crate::cli::{Outcome, show};
use crate::columns::Column;
use crate::rules::Value;

const PIPS: [[&str; 3]; 6] = [
    ["     ", "  o  ", "     "],
    ["o    ", "     ", "    o"],
    ["o    ", "  o  ", "    o"],
    ["o   o", "     ", "o   o"],
    ["o   o", "  o  ", "o   o"],
    ["o   o", "o   o", "o   o"],
];

/// Corners and sides, clockwise from the top left; for a free die and for a stuck one.
const FRAMES: [[&str; 2]; 2] = [["+-+|+-+|", "########"], ["┌─┐│┘─└│", "╔═╗║╝═╚║"]];

/// With `pips`, faces from 1 to 6 are drawn; otherwise every face is written.
pub fn draw(dice: &[Column], pips: bool, screen: &mut Screen) -> Outcome {
    let labels: Vec<String> = dice.iter().map(|die| show::tame(&die.face.to_string())).collect();
    let inner = labels.iter().map(|label| show::width(label)).max().unwrap_or(0).max(5);
    // Dice go side by side without their margins before they wrap.
    let margin = usize::from(dice.len() * (inner + 5) <= screen.columns + 1);
    let across = ((screen.columns + 1) / (inner + 2 * margin + 3)).max(1);
    let pictures: Vec<Vec<String>> =
        dice.iter().zip(&labels).map(|(die, label)| picture(die, label, pips, inner + 2 * margin, screen)).collect();
    for row in pictures.chunks(across) {
        for line in 0..6 {
            let text = row.iter().map(|picture| picture[line].as_str()).collect::<Vec<_>>().join(" ");
            if !text.trim().is_empty() {
                screen.line(text.trim_end())?;
            }
        }
    }
    Ok(())
}

fn picture(die: &Column, label: &str, pips: bool, width: usize, screen: &Screen) -> Vec<String> {
    let frame: Vec<char> = FRAMES[usize::from(screen.unicode)][usize::from(die.stuck)].chars().collect();
    let centred =
        |text: &str, width: usize| show::pad(&show::pad(text, (width + show::width(text)) / 2, true), width, false);
    let face = match die.face {
        Value::Number(face @ 1..=6) if pips => {
            PIPS[face as usize - 1].map(|row| row.replace('o', if screen.unicode { "●" } else { "o" }))
        }
        _ => ["", label, ""].map(str::to_owned),
    };
    let edge = |left: usize, along: usize, right: usize| {
        format!("{}{}{}", frame[left], frame[along].to_string().repeat(width), frame[right])
    };
    let mut lines = vec![edge(0, 1, 2)];
    lines.extend(face.iter().map(|row| format!("{}{}{}", frame[7], centred(row, width), frame[3])));
    lines.push(edge(6, 5, 4));
    if !die.stuck {
        lines.push(" ".repeat(width + 2));
        return lines;
    }
    lines.push(centred(if die.rolled { "STUCK" } else { "stuck" }, width + 2));
    lines.iter().map(|line| screen.paint(if die.rolled { Ink::Red } else { Ink::Faint }, line)).collect()
}
