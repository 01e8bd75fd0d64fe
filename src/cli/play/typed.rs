//! What players type: the faces of real dice, and their choices.

use crate::rules::{Die, Value};
use crate::words::items;

/// `6 4 4 3 1`, `6,4,4,3,1`, or `64431` where every face is one digit.
pub fn faces(line: &str, die: &Die) -> Vec<Value> {
    let single_digits = !die.has_words() && die.distinct().iter().all(|face| (0..=9).contains(&face.0));
    let read = |item: &str| match single_digits && item.bytes().all(|digit| digit.is_ascii_digit()) {
        true => item.bytes().map(|digit| Value::Number((digit - b'0').into())).collect(),
        false => vec![Value::from_word(item)],
    };
    // A face may be a phrase.
    match die.rank_of(&line.into()) {
        Ok(_) if die.has_words() => vec![line.into()],
        _ => items(line).flat_map(read).collect(),
    }
}

/// An option by its number in the list, by its name, or by the start of only one name.
pub fn choice(line: &str, options: &[Value]) -> Option<usize> {
    if let Ok(number) = line.parse::<usize>() {
        return number.checked_sub(1).filter(|&at| at < options.len());
    }
    let bare = |text: &str| items(&text.to_lowercase().replace(['[', ']'], " ")).collect::<Vec<_>>().join(" ");
    let (typed, names): (_, Vec<String>) =
        (bare(line), options.iter().map(|option| bare(&option.to_string())).collect());
    let mut begun =
        (0..names.len()).filter(|&at| typed.starts_with(char::is_alphabetic) && names[at].starts_with(&typed));
    names
        .iter()
        .position(|name| *name == typed && !line.is_empty())
        .or_else(|| begun.next().filter(|_| begun.next().is_none()))
}
