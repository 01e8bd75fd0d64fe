//! What players type: the faces of real dice, and their choices.

use crate::rules::{Die, Value};
use crate::support::typed::items;
use crate::support::words::sole;

/// `6 4 4 3 1`, `6,4,4,3,1`, or `64431` where every face is one digit.
pub fn faces(line: &str, die: &Die) -> Vec<Value> {
    let single_digits = !die.has_words()
        && die
            .distinct()
            .iter()
            .all(|face| (0..=9).contains(&face.value));
    let read = |item: &str| match single_digits && item.bytes().all(|digit| digit.is_ascii_digit())
    {
        true => item
            .bytes()
            .map(|digit| Value::Number((digit - b'0').into()))
            .collect(),
        false => vec![Value::from_word(item)],
    };
    // A face may be a phrase.
    match die.rank_of(&line.into()) {
        Ok(_) if die.has_words() => vec![line.into()],
        _ => items(line).flat_map(read).collect(),
    }
}

/// Whether some option is a number that could be taken for another's place in the list.
pub fn are_picked_by_name(options: &[Value]) -> bool {
    let places = 1..=options.len() as i64;
    (1..).zip(options).any(|(place, option)| {
        option
            .number()
            .is_some_and(|name| name != place && places.contains(&name))
    })
}

/// An option by its number in the list, by its name, or by the start of only one name. Dice may come in any order.
pub fn choice(line: &str, options: &[Value]) -> Option<usize> {
    if line.is_empty() {
        return None;
    }
    if let Ok(number) = line.parse::<i64>() {
        let is_a_place =
            (1..=options.len() as i64).contains(&number) && !are_picked_by_name(options);
        let named = options
            .iter()
            .position(|option| option.number() == Some(number));
        return named.or(is_a_place.then(|| number as usize - 1));
    }
    let words = |text: &str| {
        items(&text.to_lowercase().replace(['[', ']'], " "))
            .map(str::to_owned)
            .collect()
    };
    let (typed, names): (Vec<String>, Vec<Vec<String>>) = (
        words(line),
        options
            .iter()
            .map(|option| words(&option.to_string()))
            .collect(),
    );
    let sorted = |words: &[String]| {
        let mut words = words.to_vec();
        words.sort();
        words
    };
    let only =
        |fits: &dyn Fn(&[String]) -> bool| sole((0..names.len()).filter(|&at| fits(&names[at])));
    let (start, in_order) = (typed.join(" "), sorted(&typed));
    names
        .iter()
        .position(|name| *name == typed)
        .or_else(|| only(&|name| !typed.is_empty() && sorted(name) == in_order))
        .or_else(|| {
            only(&|name| {
                start.starts_with(char::is_alphabetic) && name.join(" ").starts_with(&start)
            })
        })
}

/// Whether a line from a pipe is several answers, such as `1 1 2`. It never is where it could name dice to keep.
pub fn is_several_answers(line: &str, options: &[Value]) -> bool {
    let names_dice = options
        .iter()
        .any(|option| matches!(option, Value::List(_)));
    !names_dice && items(line).count() > 1 && choice(line, options).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_never_picks_what_was_not_meant() {
        let hand = |faces: &[i64]| Value::List(faces.iter().map(|&face| face.into()).collect());
        let keeps = [hand(&[]), hand(&[3]), hand(&[4]), hand(&[3, 4])];
        let picks = ["3", "[3]", "4 3", "3 3", "[]", "", "5"].map(|line| choice(line, &keeps));
        assert_eq!(
            picks,
            [Some(2), Some(1), Some(3), None, Some(0), None, None]
        );
        assert!(
            !is_several_answers("3 3", &keeps)
                && is_several_answers("1 2", &["roll".into(), "hold".into()])
        );
        assert_eq!(
            ["2", "8", "5"].map(|line| choice(line, &[6, 7, 8].map(Value::Number))),
            [Some(1), Some(2), None]
        );
        let stakes = [2, 5, 10, 20, 50].map(Value::Number);
        assert_eq!(
            ["5", "2", "50", "3"].map(|line| choice(line, &stakes)),
            [Some(1), Some(0), Some(4), None]
        );
    }
}
