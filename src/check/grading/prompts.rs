//! What a prompt asks for, and the keys that it offers.

use std::sync::LazyLock;

use regex::Regex;

use super::run::Intent;
use crate::check::text::wording::has_stem;

// How words begin, or stand whole where a `$` ends them.
const ASIDE: &str = "rule instruct help stat$ stats$ statist how$ view$ show$ see$ history save$ load$ tutorial remind \
    explain explanat don$ change$ increase$ decrease$ raise$ simul regla regra règle";
const QUIT: &str =
    "quit exit leave$ resign cash$ walk$ sair$ salir$ quitter$ beend encerrar$ terminar$";
const STOP: &str = "stop$ end$ parar$";
const HOLD: &str = "hold bank$ stay$ stand$ pass$ collect$ quedar plantar guardar garder halten";
const ROLL: &str = "roll reroll throw toss shoot lanz lanç tirar rolar lancer würfel";
const PLAY: &str = "play$ playing$ game$ continu again$ start begin new$ another$ bet$ wager$ pass$ go$ jug jog jouer spiel";
const YES: &str = "y$ yes$ s$ si$ sí$ sim$ o$ oui$ j$ ja$";
const NO: &str = "n$ no$ não$ nao$ non$ nein$";
const REFUSAL: &str = "invalid inválid invalide ungültig valid$ incorrect unrecogni insufficient enough$ exceed cannot$";

/// A number or a name that a program may ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    Seed,
    Name,
    Players,
    Dice,
    Sides,
    Goal,
    Count,
    Bank,
    Bet,
}

/// The first whose two lists each have a word in the prompt. An empty list asks nothing.
const REQUESTS: [(Asked, &str, &str); 11] = [
    (Asked::Seed, "seed semilla semente graine", ""),
    (Asked::Name, "name nombre$ nome$ nom$ prénom", ""),
    (
        Asked::Players,
        "players$ people$ jugadores jogadores joueurs",
        "many$ number$ cuántos cuantos quantos combien",
    ),
    (Asked::Sides, "sides$ faces$", "many$ number$"),
    (
        Asked::Bank,
        "initial start opening deposit buy bring inicial",
        "money bank balance amount cash chips dollars much$ saldo",
    ),
    (
        Asked::Bet,
        "bet$ wager stake$ bid$ gamble$ apuest apost mise$ einsatz 注",
        "",
    ),
    (
        Asked::Goal,
        "target goal winning win$ max limit objetivo",
        "score$ points$ number$ puntos pontos",
    ),
    (
        Asked::Count,
        "games$ rounds$ times$ turns$ rolls$ partidas rodadas",
        "many$ number$ cuántas cuantas quantas",
    ),
    (Asked::Dice, "dice$", "many$ number$"),
    (
        Asked::Bank,
        "money bankroll balance cash$ chips$ funds$ dollars$ deposit saldo dinero dinheiro",
        "enter$ input$ much$ many$ what$ digite ingrese",
    ),
    (Asked::Bet, "much$ amount$ quanto cuánto cuanto combien", ""),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub key: String,
    pub intent: Intent,
}

/// The ways of writing that a key does something. The surer come first.
static OFFERS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let (key, label) = (r"(?<key>\pL|\d)", r"(?<label>\pL[\pL' ]*)");
    let patterns = [
        // (r)oll
        r"[(\[](?<label>(?<key>\pL)[)\]]\pL+)".to_owned(),
        // 'r' to roll
        r#"(?:^|[\s(\[<'"`,/])(?<key>\pL|\d|yes|no|roll|hold|quit|exit|stop|play|enter|return)[)\]>'"`]*\s*(?:key\s+)?(?:(?:to|for|para|pour|zum|if)\s|=|->)\s*(?<label>\pL[\pL']*(?: [\pL']{3,})?(?: \pL{3,})?)"#.to_owned(),
        // 1. Roll
        format!(r"(?m)^\W*{key}\s*[.):\]>-]+\s*{label}"),
        // Roll (1)
        format!(r#"(?<label>\pL+(?: \pL+)?) ?[(\[]['"]?{key}['"]?[)\]]\s*(?:[,/?:]|or\b|$)"#),
        // (1) Roll, and 1-Roll, within a line
        format!(r"[\s(\[]{key}\s?[.):\]-]\s*{label}"),
        // To roll, press r
        r#"(?<label>\pL+(?: \pL+){0,2}),? (?:press|type|enter) ['"]?(?<key>\pL|\d|yes|no)\b"#
            .to_owned(),
        // Type go to roll
        format!(r#"type ['"]?(?<key>\pL+)['"]? to {label}"#),
    ];
    patterns
        .iter()
        .filter_map(|pattern| Regex::new(&format!("(?i){pattern}")).ok())
        .collect()
});
/// Keys with no labels: `y/n`, `'r' or 'h'`, and `type "roll"`.
static KEYS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?i)\b(\pL+)['"]?\s*(?:/|\||,|\bor\b|\bou\b)\s*['"]?(\pL+)\b|(?:type|enter|press|input) ['"]?(\pL+)|['"](\pL+)['"]"#).ok()
});

fn mentions(text: &str, list: &str) -> bool {
    words(&text.to_lowercase()).any(|word| has_stem(list, word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

pub fn asked(prompt: &str) -> Option<Asked> {
    let found = REQUESTS.iter().find(|(_, first, second)| {
        mentions(prompt, first) && (second.is_empty() || mentions(prompt, second))
    });
    found.map(|request| request.0)
}

pub fn is_a_refusal(reply: &str) -> bool {
    mentions(reply, REFUSAL)
}

pub fn wants_any_key(prompt: &str) -> bool {
    mentions(
        prompt,
        "press hit$ presion pression pulsa appuy drück aperte",
    ) && mentions(prompt, "enter$ return$ key$ tecla entrée intro$")
}

/// Reads prompts for one kind of game.
pub struct Prompts {
    pub can_hold: bool,
}

impl Prompts {
    pub fn offers(&self, text: &str) -> Vec<Offer> {
        let mut offers: Vec<Offer> = Vec::new();
        let mut add = |key: &str, intent: Option<Intent>| {
            let key = if mentions(key, "enter$ return$") {
                ""
            } else {
                key
            };
            let is_new = offers
                .iter()
                .all(|offer| !offer.key.eq_ignore_ascii_case(key));
            offers.extend(intent.filter(|_| is_new).map(|intent| Offer {
                key: key.to_owned(),
                intent,
            }));
        };
        for found in OFFERS
            .iter()
            .flat_map(|pattern| pattern.captures_iter(text))
        {
            let (key, label) = (&found["key"], found["label"].replace([')', ']'], ""));
            let is_prose = mentions(key, "a$ i$")
                && !label.to_lowercase().starts_with(&key.to_lowercase())
                && found[0].starts_with(' ');
            add(key, self.meaning(&label, text).filter(|_| !is_prose));
        }
        let mut unlabelled: Vec<&str> = Vec::new();
        for found in KEYS.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            let keys: Vec<&str> = found
                .iter()
                .skip(1)
                .flatten()
                .map(|key| key.as_str())
                .collect();
            if keys
                .iter()
                .all(|key| self.meaning_of_key(key, text).is_some())
            {
                unlabelled.extend(keys);
            }
        }
        // In "roll or hold (r/h)", the letters are what to type.
        unlabelled.sort_by_key(|key| key.len());
        for key in unlabelled {
            add(key, self.meaning_of_key(key, text));
        }
        offers
    }

    /// What saying yes to a question does, and what saying no does.
    pub fn yes_and_no(&self, text: &str) -> [Intent; 2] {
        let question = text.rsplit_once('?').map_or(text, |(before, _)| before);
        let question = question.rsplit(['\n', '!', '?']).next().unwrap_or(question);
        let question = question.rsplit(". ").next().unwrap_or(question);
        let goes_on = mentions(question, ROLL) || mentions(question, "continu again$ keep$");
        match () {
            () if mentions(question, ASIDE) => [Intent::Aside, Intent::GoOn],
            () if self.can_hold
                && !goes_on
                && (mentions(question, HOLD) || mentions(question, STOP)) =>
            {
                [Intent::Hold, Intent::GoOn]
            }
            () if !goes_on && (mentions(question, QUIT) || mentions(question, STOP)) => {
                [Intent::Quit, Intent::GoOn]
            }
            () if self.can_hold && goes_on && !mentions(question, "play$ game$") => {
                [Intent::GoOn, Intent::Hold]
            }
            () => [Intent::GoOn, Intent::Quit],
        }
    }

    /// By the first word of a label that has one.
    fn meaning(&self, label: &str, text: &str) -> Option<Intent> {
        let label = label.to_lowercase();
        words(&label)
            .skip_while(|word| *word == "or")
            .take(4)
            .take_while(|word| *word != "or")
            .find_map(|word| match word {
                _ if word.len() > 1 && has_stem(YES, word) => Some(self.yes_and_no(text)[0]),
                _ if word.len() > 1 && has_stem(NO, word) => Some(self.yes_and_no(text)[1]),
                _ if has_stem(ASIDE, word) => Some(Intent::Aside),
                _ if has_stem(QUIT, word) => Some(Intent::Quit),
                _ if has_stem(STOP, word) && self.can_hold && !label.contains("game") => {
                    Some(Intent::Hold)
                }
                _ if has_stem(STOP, word) => Some(Intent::Quit),
                _ if self.can_hold && has_stem(HOLD, word) => Some(Intent::Hold),
                _ => (has_stem(ROLL, word) || has_stem(PLAY, word)).then_some(Intent::GoOn),
            })
    }

    fn meaning_of_key(&self, key: &str, text: &str) -> Option<Intent> {
        match key.to_lowercase().as_str() {
            "r" | "p" | "c" => Some(Intent::GoOn),
            "h" => Some(Intent::Hold),
            "s" if self.can_hold && mentions(text, "stop$ stay$ stand$") => Some(Intent::Hold),
            "q" | "e" | "x" => Some(Intent::Quit),
            key if has_stem(YES, key) => Some(self.yes_and_no(text)[0]),
            key if has_stem(NO, key) => Some(self.yes_and_no(text)[1]),
            key if has_stem("roll$ hold$ quit$ exit$ stop$ stay$ play$ start$", key) => {
                self.meaning(key, text)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(can_hold: bool, prompt: &str) -> [Option<String>; 3] {
        let offers = Prompts { can_hold }.offers(prompt);
        [Intent::GoOn, Intent::Hold, Intent::Quit].map(|intent| {
            offers
                .iter()
                .find(|offer| offer.intent == intent)
                .map(|offer| offer.key.clone())
        })
    }

    #[test]
    fn the_keys_on_offer_are_found() {
        let cases = [
            (false, "Enter r to roll or q to quit: ", "r - q"),
            (false, "Another game (Y/N)? ", "Y - N"),
            (false, "Do you want the rules? [y/n]", "n - -"),
            (false, "1) Help\n2) Play\n3) Exit\n> ", "2 - 3"),
            (false, "Once more? (1) Yes or (2) No: ", "1 - 2"),
            (
                false,
                "To begin type 'yes', or to leave type 'no'",
                "yes - no",
            ),
            (false, "Type shake to roll", "shake - -"),
            (true, "Roll or hold (r/h)? ", "r h -"),
            (true, "(R)oll, (H)old or (Q)uit", "R H Q"),
            (true, "Throw(1) or Hold(2)?", "1 2 -"),
            (true, "Will you hold? yes/no", "no yes -"),
            (true, "Roll again? (y/n)", "y n -"),
            (true, "Type 'roll' to go on, 'hold' to stay", "roll hold -"),
        ];
        for (can_hold, prompt, wanted) in cases {
            let found = keys(can_hold, prompt).map(|key| key.unwrap_or("-".to_owned()));
            assert_eq!(found.join(" "), wanted, "{prompt}");
        }
    }
}
