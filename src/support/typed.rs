//! Numbers and lists as people type them.
//!
//! A reader that can fail takes a `label`: the front end's name for the control that the text was typed into.

use super::error::{Error, Result};
use super::safe_text::excerpt;
use super::words::commas;

/// The items of `6 4 4` or `6,4,4`.
pub fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace())
        .filter(|item| !item.is_empty())
}

/// The one reader for typed numbers: `-12`, `$100`, `4.0`, `1,000,000`, `1_000_000`, `1e6` or `2.5e6`.
/// One too large to hold comes back as the largest there is, for the caller's range to refuse.
pub fn whole_number(text: &str) -> Option<i128> {
    let text = text
        .trim()
        .to_ascii_lowercase()
        .replace('_', "")
        .replace('\u{2212}', "-");
    let (before, after) = text.split_at(text.find(|c: char| c.is_ascii_digit() || c == '.')?);
    let sign = match before {
        "" | "+" | "$" | "+$" | "$+" => 1,
        "-" | "-$" | "$-" => -1,
        _ => return None,
    };
    let (digits, power) = after.split_once('e').unwrap_or((after, "0"));
    let (whole, part) = digits.split_once('.').unwrap_or((digits, ""));
    // Commas group thousands and nothing else: `1,5` may mean one and a half.
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    // In much of the world `100.000` is a hundred thousand.
    if part.len() == 3 && (1..=3).contains(&whole.len()) && whole != "0" && !after.contains('e') {
        return None;
    }
    let part = part.trim_end_matches('0');
    let digits = whole.replace(',', "") + part;
    if !is_grouped || digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let zeros = power
        .parse::<u32>()
        .ok()?
        .checked_sub(u32::try_from(part.len()).ok()?)?;
    Some(
        sign * digits
            .parse()
            .unwrap_or(i128::MAX)
            .saturating_mul(10i128.saturating_pow(zeros)),
    )
}

/// A typed number that fits in the type wanted.
pub fn whole<T: TryFrom<i128>>(text: &str) -> Option<T> {
    whole_number(text)?.try_into().ok()
}

/// Whether a list has an item such as the `000` of `1,000`, where a comma was meant to group thousands.
pub fn groups_thousands(list: &str) -> bool {
    let digits = |item: &str| item.bytes().take_while(u8::is_ascii_digit).count();
    list.split(',')
        .skip(1)
        .any(|item| item.starts_with('0') && digits(item) == 3)
}

/// A whole number from 1 to `most`.
pub fn count(label: &str, text: &str, most: u64) -> Result<u64> {
    whole(text)
        .filter(|count| (1..=most).contains(count))
        .ok_or_else(|| {
            let (most, text) = (commas(most), excerpt(text));
            Error::input(format!(
                "{label} must be a whole number from 1 to the limit of {most}, not `{text}`"
            ))
        })
}

/// A whole number of either sign.
pub fn number(label: &str, text: &str) -> Result<i64> {
    whole(text).ok_or_else(|| {
        Error::input(format!(
            "{label} must be a whole number that fits in 64 bits, not `{}`",
            excerpt(text)
        ))
    })
}
