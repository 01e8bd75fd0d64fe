//! Numbers and lists as people write them.

use std::fmt::Display;

/// `1234567` as `1,234,567`.
pub fn commas(number: impl TryInto<i128>) -> String {
    let number: i128 = number.try_into().unwrap_or(i128::MAX);
    let digits = number.unsigned_abs().to_string();
    let mut text = String::from(if number < 0 { "-" } else { "" });
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 roll`, `2 rolls`.
pub fn counted(count: impl TryInto<i128>, one: &str, many: &str) -> String {
    let count = commas(count);
    format!("{count} {}", if count == "1" { one } else { many })
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(between)
}

/// The one item, unless there are none or several.
pub fn sole<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    match (items.next(), items.next()) {
        (only, None) => only,
        _ => None,
    }
}

/// `2, 3 or 12`, with `word` before the last.
pub fn listed<T: Display>(items: &[T], word: &str) -> String {
    match items {
        [] => "nothing".to_owned(),
        [only] => only.to_string(),
        [most @ .., last] => format!("{} {word} {last}", joined(most, ", ")),
    }
}

/// `$9`, `-$84`.
pub fn dollars(amount: i64) -> String {
    format!(
        "{}${}",
        if amount < 0 { "-" } else { "" },
        amount.unsigned_abs()
    )
}

pub fn with_likely_cause(message: &str, cause: Option<&str>) -> String {
    match cause {
        Some(cause) => format!("{message}. Likely cause: {cause}"),
        None => message.to_owned(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}
