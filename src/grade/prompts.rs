//! What a prompt seems to ask for. These are only hints at the order in which to try answers.

use std::sync::LazyLock;

use regex::Regex;

use super::printed::is_a_name;
use super::steps::Intent;
use crate::check::text::wording::{has_stem, is_in};

const GO_ON: &str = "roll reroll throw toss play$ again$ continu start begin another$ shoot go$ risk proceed yes$ jug jog jou lan tir würf weiter";
const HOLD: &str = "hold stop bank stay stand$ keep$ pass$ end$ save$ stick$ skip$ collect cash$ no$ plant parar gard halt";
const QUIT: &str = "quit exit leave stop end$ no$ done$ finish cash$ salir sair beend";
/// A menu is looked for in so many lines before the prompt.
const MENU_LINES: usize = 12;

static PIECES: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let quoted = r#"(?:[(\[<"“‘]|\B')(?<quoted>\w{1,8})[)\]>'"”’](?<glued>\p{L}*)"#;
    Regex::new(&format!(r"{quoted}|(?<word>[\p{{L}}\d]+(?:['’]\p{{L}}+)?)")).ok()
});

/// A key that a prompt names, and the words that say what it does.
struct Offer {
    key: String,
    meaning: Vec<String>,
}

pub struct Prompt {
    /// Its last line, less numbers and names. The same question has the same words.
    pub words: String,
    last_line: String,
    /// In lower case, those of the lines that offer keys, or else of the last.
    context: Vec<String>,
    offers: Vec<Offer>,
}

fn words_of(line: &str) -> Vec<String> {
    line.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn list_for(intent: &Intent) -> &'static str {
    match intent {
        Intent::Hold => HOLD,
        Intent::Quit => QUIT,
        Intent::GoOn | Intent::Say(_) => GO_ON,
    }
}

fn is_telling(word: &str) -> bool {
    [GO_ON, HOLD, QUIT].iter().any(|list| has_stem(list, word))
}

/// The keys that one line names.
fn offers_in(line: &str) -> Vec<Offer> {
    let pieces: Vec<_> = PIECES
        .iter()
        .flat_map(|pieces| pieces.captures_iter(line))
        .collect();
    let lower = |at: usize| {
        pieces.get(at).map_or(String::new(), |piece| {
            piece[0]
                .to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), "")
        })
    };
    let mut keys: Vec<(usize, String)> = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let whole = piece.get(0).map_or(0..0, |whole| whole.range());
        let (before, after) = (
            line[..whole.start].trim_end(),
            line[whole.end..].trim_start(),
        );
        let (word, previous) = (lower(at), at.checked_sub(1).map_or(String::new(), lower));
        let is_pressed = is_in("press hit type enter input or", &previous);
        let is_explained = is_in("to for", &lower(at + 1))
            || after.starts_with(['.', ')', ':', '-', '=']) && after.contains(char::is_alphabetic);
        let is_listed = before.ends_with('/') || after.starts_with('/');
        let is_short = word.chars().count() == 1;
        let is_a_digit = is_short && word.starts_with(|c: char| c.is_ascii_digit());
        let opens = !before.ends_with(|c: char| c.is_alphanumeric() || "$#".contains(c));
        if is_in("enter return", &word)
            && (is_in("press hit aperte pressione presione pulse", &previous)
                || is_in("to for para pour key", &lower(at + 1))
                || piece.name("quoted").is_some())
            || word == "key" && previous == "any"
        {
            keys.push((at, String::new()));
        } else if let Some(key) = piece
            .name("quoted")
            .filter(|key| key.as_str() != "s" || !before.ends_with(char::is_alphabetic))
        {
            keys.push((at, key.as_str().to_owned()));
        } else if is_a_digit
            && (is_pressed && previous != "or" || is_explained && (opens || previous == "or"))
            || !is_a_digit && is_listed
            || is_short && !is_a_digit && (!is_in("a i", &word) || is_explained && opens)
            || is_in("yes no", &word) && (is_pressed || lower(at + 1) == "or")
        {
            keys.push((at, piece[0].to_owned()));
        }
    }
    let between = |from: usize, to: usize| (from..to).map(lower).collect::<Vec<_>>();
    let tells = |words: Vec<String>| words.iter().any(|word| is_telling(word));
    // As in "to hold, press 1".
    let meaning_leads = keys.first().zip(keys.last()).is_some_and(|(first, last)| {
        tells(between(0, first.0)) && !tells(between(last.0 + 1, pieces.len()))
    });
    let offer = |(number, (at, key)): (usize, &(usize, String))| {
        let by_initial = (0..pieces.len()).map(lower).find(|word| {
            key.len() == 1 && word.starts_with(&key.to_lowercase()) && is_telling(word)
        });
        let meaning = match by_initial {
            _ if is_telling(&lower(*at)) => vec![lower(*at)],
            Some(word) => vec![word],
            None if meaning_leads => between(
                number.checked_sub(1).map_or(0, |before| keys[before].0 + 1),
                *at,
            ),
            None => between(
                at + 1,
                keys.get(number + 1).map_or(pieces.len(), |next| next.0),
            ),
        };
        Offer {
            key: key.clone(),
            meaning,
        }
    };
    keys.iter().enumerate().map(offer).collect()
}

impl Prompt {
    /// From what was printed since the last answer or roll.
    pub fn of(text: &str) -> Self {
        let lines: Vec<&str> = text
            .lines()
            .filter(|line| line.contains(char::is_alphabetic))
            .collect();
        let last_line = lines.last().map_or(String::new(), |line| {
            line.chars()
                .rev()
                .take(300)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect()
        });
        let mut context = words_of(&last_line);
        let words = context
            .iter()
            .filter(|word| !is_a_name(word))
            .cloned()
            .collect::<Vec<_>>()
            .join(" ");
        let mut offers = offers_in(&last_line);
        let is_whole =
            |offers: &[Offer]| offers.len() > 1 || offers.iter().any(|offer| offer.key.is_empty());
        if !is_whole(&offers) {
            let earlier =
                &lines[lines.len().saturating_sub(MENU_LINES)..lines.len().saturating_sub(1)];
            let menu = earlier
                .iter()
                .rev()
                .map(|line| (line, offers_in(line)))
                .skip_while(|(_, offers)| offers.is_empty());
            for (line, found) in menu.take_while(|(_, offers)| !offers.is_empty()) {
                offers.splice(0..0, found);
                context.splice(0..0, words_of(line));
            }
        }
        Self {
            words,
            last_line,
            context,
            offers,
        }
    }

    /// Whether the end of its last line has one of these stems.
    pub fn mentions(&self, stems: &str) -> bool {
        let mut sentences = self
            .last_line
            .split(['.', '!', '?'])
            .filter(|sentence| words_of(sentence).len() > 1);
        let question = sentences.next_back().unwrap_or(&self.last_line);
        words_of(question).iter().any(|word| has_stem(stems, word))
    }

    /// Whether its last line names keys to choose between.
    pub fn has_own_keys(&self) -> bool {
        offers_in(&self.last_line).len() > 1
    }

    pub fn has_keys(&self) -> bool {
        !self.offers.is_empty()
    }

    /// Whether it only waits for a key.
    pub fn is_a_pause(&self) -> bool {
        self.has_keys()
            && self.offers.iter().all(|offer| offer.key.is_empty())
            && !self.context.iter().any(|word| has_stem(HOLD, word))
    }

    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.offers.iter().map(|offer| offer.key.clone())
    }

    pub fn numbers(&self) -> impl Iterator<Item = String> {
        self.last_line
            .split(|c: char| !c.is_ascii_digit())
            .filter(|digits| !digits.is_empty())
            .map(str::to_owned)
    }

    /// Whether "yes" goes on, as it does to "roll again?" and does not to "hold?".
    fn yes_goes_on(&self) -> bool {
        let question = self
            .last_line
            .split(['.', '!'])
            .rfind(|sentence| words_of(sentence).iter().any(|word| is_telling(word)));
        let words = question.map_or(self.context.clone(), words_of);
        let asked = words
            .iter()
            .rposition(|word| is_in("want like wish", word))
            .unwrap_or(0);
        let telling = words[asked..]
            .iter()
            .filter(|word| is_telling(word) && !is_in("yes no", word));
        let telling: Vec<&String> = telling.take(2).collect();
        match telling[..] {
            [keep, next] if keep == "keep" => has_stem(GO_ON, next) || next.ends_with("ing"),
            [first, ..] => {
                has_stem(GO_ON, first)
                    || first == "keep" && words.iter().any(|word| word.ends_with("ing"))
            }
            [] => true,
        }
    }

    /// The keys that it plainly offers for this.
    pub fn offered(&self, intent: &Intent) -> Vec<String> {
        let wants_yes = matches!(intent, Intent::GoOn | Intent::Say(_)) == self.yes_goes_on();
        let is_for = |offer: &&Offer| match offer.key.to_lowercase().as_str() {
            "y" | "yes" => wants_yes,
            "n" | "no" if !offer.meaning.iter().any(|word| is_in("new next", word)) => !wants_yes,
            _ => match offer
                .meaning
                .iter()
                .find(|word| is_telling(word))
                .map(String::as_str)
            {
                Some("yes") => wants_yes,
                Some("no") => !wants_yes,
                Some("keep") if offer.meaning.iter().any(|word| word.ends_with("ing")) => {
                    *intent == Intent::GoOn
                }
                Some(word) => has_stem(list_for(intent), word),
                None => false,
            },
        };
        let mut offers: Vec<&Offer> = self.offers.iter().filter(is_for).collect();
        // A word that could as well quit the game is a poorer way to hold.
        offers.sort_by_key(|offer| {
            *intent == Intent::Hold
                && offer
                    .meaning
                    .iter()
                    .all(|word| !has_stem(HOLD, word) || has_stem(QUIT, word))
        });
        offers.into_iter().map(|offer| offer.key.clone()).collect()
    }

    /// Other answers that its words suggest.
    pub fn suggested(&self, intent: &Intent) -> Vec<String> {
        let is_unclear = |offer: &&Offer| {
            !offer.meaning.iter().any(|word| is_telling(word))
                && !is_in("y n yes no", &offer.key.to_lowercase())
        };
        let mut keys: Vec<String> = self
            .offers
            .iter()
            .filter(is_unclear)
            .map(|offer| offer.key.clone())
            .collect();
        if *intent != Intent::GoOn {
            keys.reverse();
        }
        let named = self
            .context
            .iter()
            .filter(|word| has_stem(list_for(intent), word));
        let named: Vec<String> = named
            .flat_map(|word| [word.clone(), word.chars().take(1).collect()])
            .collect();
        let yes_or_no = if (*intent == Intent::GoOn) == self.yes_goes_on() {
            ["y", "yes", "Y"]
        } else {
            ["n", "no", "N"]
        }
        .map(str::to_owned);
        let is_either_or = self.context.iter().any(|word| word == "or")
            && !self.context.iter().any(|word| word == "yes");
        match is_either_or {
            true => [named, keys, yes_or_no.into()].concat(),
            false
                if self
                    .offers
                    .iter()
                    .any(|offer| offer.key.eq_ignore_ascii_case("y")) =>
            {
                [yes_or_no.into(), keys, named].concat()
            }
            // A letter would jam a C++ program that reads a number, and a digit jams nothing.
            false if named.is_empty() && *intent == Intent::GoOn => {
                [keys, vec!["1".to_owned()], yes_or_no.into()].concat()
            }
            false => [keys, yes_or_no.into(), named].concat(),
        }
    }
}
