//! A line as sentences of words and numbers, with nearly everything else taken for spacing.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// It `labels` if a colon or an equals sign comes next.
    Word {
        text: &'a str,
        labels: bool,
    },
    Cell {
        cell: ListItem,
        money: bool,
    },
    /// A mark that parts two lists of numbers, as in `3 + 4 = 7` or `2 [6, 1]`.
    Break,
}

/// One place in a list of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListItem {
    Number(i64),
    /// A die that is said to be out of play.
    Blank,
    /// A cross, which may be that or a slip of the keyboard.
    Unclear,
}

impl ListItem {
    pub fn number(self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

/// The word that stands for a fraction or a percentage.
pub const FRACTION: &str = "%";
/// Larger numbers are cut to this, which keeps sums of them clear of overflow.
const LARGEST: i64 = 1 << 56;
const FACES: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
const PLURAL_FACES: [&str; 6] = ["ones", "twos", "threes", "fours", "fives", "sixes"];
/// A number straight after one of these is part of a name.
const PLAYER: [&str; 11] = [
    "player",
    "p",
    "team",
    "jugador",
    "jogador",
    "joueur",
    "spieler",
    "giocatore",
    "speler",
    "игрок",
    "玩家",
];

/// The line without colour codes, other escape sequences, or characters of no width.
pub fn plain(line: &str) -> Cow<'_, str> {
    let invisible = |c: char| {
        matches!(
            c,
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}'
        )
    };
    if !line.contains(|c| c == '\x1b' || c == '\u{a0}' || invisible(c)) {
        return line.into();
    }
    anstream::adapter::strip_str(line)
        .flat_map(str::chars)
        .filter(|&c| !invisible(c))
        .map(|c| if c == '\u{a0}' { ' ' } else { c })
        .collect()
}

/// Cuts a line after each `?`, `!` or full stop, since a missing newline often joins two messages.
pub fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let ends_here = |&(at, mark): &(usize, char)| match mark {
            '?' | '!' | '。' | '！' | '？' => true,
            // Not a decimal point, nor the dot after an item's number.
            '.' => {
                !rest[at + 1..].starts_with(|c: char| c.is_ascii_digit())
                    && rest[..at].contains(char::is_alphabetic)
            }
            _ => false,
        };
        let end = rest.char_indices().find(ends_here);
        let (sentence, after) = rest.split_at(end.map_or(rest.len(), |(at, c)| at + c.len_utf8()));
        rest = after;
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// `sentence` must be in lower case. `faces` are the words on the game's die, each with the number that stands for it.
pub fn tokens<'a>(sentence: &'a str, faces: &[(String, i64)]) -> Vec<Token<'a>> {
    let (mut tokens, mut at) = (Vec::with_capacity(16), 0);
    let starts = |c: char| c.is_alphabetic() || c.is_ascii_digit() || pips(c).is_some();
    while let Some(skipped) = sentence[at..].find(starts) {
        let (before, rest) = sentence.split_at(at + skipped);
        let (token, length) = match rest.chars().next().and_then(pips) {
            Some(face) => (number(face), '⚀'.len_utf8()),
            None if rest.starts_with(char::is_alphabetic) => read_word(rest, tokens.last(), faces),
            None => read_number(before, rest),
        };
        let is_digit = |c: char| c.is_ascii_digit();
        // As in "3x4", where the cross only parts two dice.
        if before.ends_with(is_digit)
            && rest
                .strip_prefix('x')
                .is_some_and(|after| after.starts_with(is_digit))
        {
            at += skipped + length;
            continue;
        }
        let joins_a_list = matches!(
            (tokens.last(), token),
            (Some(Token::Cell { .. }), Token::Cell { .. })
        );
        if joins_a_list && parts_lists(&before[at..]) {
            tokens.push(Token::Break);
        }
        tokens.push(token);
        at += skipped + length;
    }
    mark_blanks(&mut tokens);
    tokens
}

fn number<'a>(number: i64) -> Token<'a> {
    Token::Cell {
        cell: ListItem::Number(number),
        money: false,
    }
}

fn pips(c: char) -> Option<i64> {
    ('⚀'..='⚅').contains(&c).then(|| c as i64 - '⚀' as i64 + 1)
}

fn parts_lists(gap: &str) -> bool {
    gap.contains(['=', ':', '：', '>', '→'])
        || gap.contains(['(', '[', '{']) != gap.contains([')', ']', '}'])
}

fn read_word<'a>(
    rest: &'a str,
    last: Option<&Token<'_>>,
    faces: &[(String, i64)],
) -> (Token<'a>, usize) {
    let mut length = rest
        .find(|c: char| !c.is_alphabetic())
        .unwrap_or(rest.len());
    if PLAYER.contains(&&rest[..length]) {
        let after = rest[length..].trim_start_matches([' ', '#', '_']);
        let after = after.strip_prefix("number ").unwrap_or(after);
        if after.bytes().take_while(u8::is_ascii_digit).count() == 1 {
            length = rest.len() - after.len() + 1;
        }
    }
    let text = &rest[..length];
    let labels = rest[length..]
        .trim_start_matches([' ', '\t', '_'])
        .starts_with([':', '=']);
    let follows =
        |words: &[&str]| matches!(last, Some(Token::Word { text, .. }) if words.contains(text));
    let face_in = |names: [&str; 6]| {
        names
            .iter()
            .zip(1..)
            .find(|(name, _)| **name == text)
            .map(|found| found.1)
    };
    let value = match faces.iter().find(|(word, _)| word == text) {
        Some(&(_, side)) => Some(side),
        None if follows(&["a", "rolled", "threw", "and"]) || last.is_none() && labels => {
            face_in(FACES).or(face_in(PLURAL_FACES))
        }
        None => face_in(PLURAL_FACES),
    };
    (value.map_or(Token::Word { text, labels }, number), length)
}

/// In a row of nothing else, "stuck" stands for a die.
fn mark_blanks(tokens: &mut [Token<'_>]) {
    let blank = |token: &Token<'_>| match token {
        Token::Word {
            text: "stuck" | "dead" | "out",
            labels: false,
        } => Some(ListItem::Blank),
        Token::Word {
            text: "x",
            labels: false,
        } => Some(ListItem::Unclear),
        _ => None,
    };
    let in_a_row =
        |token: &Token<'_>| !matches!(token, Token::Word { .. }) || blank(token).is_some();
    let has_no_words = tokens.iter().all(in_a_row);
    for row in tokens.split_mut(|token| !in_a_row(token)) {
        if row.len() > 2 || has_no_words && row.len() > 1 {
            for token in row {
                if let Some(cell) = blank(token) {
                    *token = Token::Cell { cell, money: false };
                }
            }
        }
    }
}

fn is_minus(c: char) -> bool {
    matches!(c, '-' | '\u{2212}' | '\u{2013}')
}

/// Reads the number that `rest` starts with. A fraction or a percentage is no figure of a game, so it is a word.
fn read_number(before: &str, rest: &str) -> (Token<'static>, usize) {
    let digits = |from: usize| rest[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits(0);
    while rest[length..].starts_with(',') && digits(length + 1) == 3 {
        length += 4;
    }
    let whole = rest[..length].bytes().filter(u8::is_ascii_digit);
    let value = whole.fold(0, |value, digit| {
        (value * 10 + i64::from(digit - b'0')).min(LARGEST)
    });
    let mut is_whole = true;
    if rest[length..].starts_with('.') && digits(length + 1) > 0 {
        let places = digits(length + 1);
        is_whole = rest[length + 1..][..places]
            .bytes()
            .all(|digit| digit == b'0');
        length += 1 + places;
    }
    let after = rest[length..].trim_start();
    if !is_whole || after.starts_with('%') {
        return (
            Token::Word {
                text: FRACTION,
                labels: false,
            },
            length,
        );
    }
    // -$84, $-84, -$ 84, -84 and ($84); but not 3-4, wins-0, or a rule of dashes.
    let before_dollar = |text: &'_ str| {
        text.trim_end_matches([' ', '_', ':'])
            .strip_suffix('$')
            .map(str::len)
    };
    let unsigned = before_dollar(before).map_or(before, |length| &before[..length]);
    let signed = unsigned
        .strip_suffix(is_minus)
        .filter(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || is_minus(c)));
    let money = before_dollar(signed.unwrap_or(before)).is_some()
        || unsigned.len() < before.len()
        || after.starts_with("dollar");
    let is_debt = signed.is_some() || money && unsigned.ends_with('(') && after.starts_with(')');
    let cell = ListItem::Number(if is_debt { -value } else { value });
    (Token::Cell { cell, money }, length)
}
