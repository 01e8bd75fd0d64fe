//! Choosing what to type, and remembering what led nowhere.

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::printed::NAMES;
use super::prompts::Prompt;
use super::run::Typed;
use super::steps::Intent;
use crate::rules::Game;
use crate::support::error::{Error, Result};
use crate::support::safe_text::excerpt;

const GUESSES: [&str; 12] = [
    "1", "y", "r", "", "yes", "roll", "2", "10", "Y", "R", "Ann", "1 1",
];
/// The first is no total of two dice, so that it is not taken for one.
const BETS: [&str; 5] = ["15", "20", "5", "100", "1"];
pub const BANKS: [&str; 3] = ["500", "100", "50"];

/// A teacher's answer to the prompts that match.
pub struct OwnAnswer {
    pattern: Regex,
    text: String,
}

impl OwnAnswer {
    pub fn new(pattern: &str, text: &str) -> Result<Self> {
        let built = RegexBuilder::new(pattern).case_insensitive(true).build();
        let refusal = |cause: regex::Error| {
            Error::input(format!(
                "`{}` is not a regular expression",
                excerpt(pattern)
            ))
            .with_help(cause.to_string())
        };
        Ok(Self {
            pattern: built.map_err(refusal)?,
            text: text.to_owned(),
        })
    }
}

#[derive(Clone)]
pub struct Typist<'a> {
    game: &'a Game,
    own_answers: &'a [OwnAnswer],
    /// How many of each prompt's answers have led nowhere.
    passed_over: FxHashMap<(String, Intent), usize>,
    /// What goes on and what holds, where the prompts' own hints have failed.
    pub choice_keys: Option<[String; 2]>,
}

/// A prompt, and what the program is meant to do next.
pub struct PendingInput<'a> {
    pub text: &'a str,
    pub prompt: &'a Prompt,
    /// What was printed before the first roll, which may explain the keys.
    pub intro: &'a str,
    pub intent: Intent,
    pub is_a_choice: bool,
    /// How many times it has been asked without getting anywhere.
    pub repeats: usize,
    pub names_given: usize,
    pub seed: i64,
}

impl<'a> Typist<'a> {
    pub fn new(game: &'a Game, own_answers: &'a [OwnAnswer]) -> Self {
        Self {
            game,
            own_answers,
            passed_over: FxHashMap::default(),
            choice_keys: None,
        }
    }

    /// From now on, that prompt gets its next answer.
    pub fn pass_over(&mut self, typed: &Typed) -> usize {
        let count = self
            .passed_over
            .entry((typed.prompt.clone(), typed.intent.clone()))
            .or_default();
        *count += 1;
        *count
    }

    pub fn answer(&self, question: &PendingInput<'_>) -> Typed {
        let (prompt, intent) = (question.prompt, &question.intent);
        let is_fussy = self
            .passed_over
            .contains_key(&(prompt.words.clone(), Intent::GoOn));
        if *intent == Intent::Quit
            && is_fussy
            && !prompt.has_keys()
            && !prompt.mentions("again another$ continu")
        {
            return self.answer(&PendingInput {
                intent: Intent::GoOn,
                repeats: 0,
                ..*question
            });
        }
        let (mut answers, offered) = self.answers(question);
        let mut seen = Vec::new();
        answers.retain(|answer| {
            !seen.contains(answer) && {
                seen.push(answer.clone());
                true
            }
        });
        let passed = self
            .passed_over
            .get(&(prompt.words.clone(), intent.clone()))
            .unwrap_or(&0);
        // What is plainly asked for is given twice, since a program that draws before it asks has no die between two prompts.
        let at = (passed + question.repeats.saturating_sub(offered.into())) % answers.len();
        Typed {
            text: answers.swap_remove(at),
            prompt: prompt.words.clone(),
            intent: intent.clone(),
            was_offered: at == 0 && offered,
        }
    }

    /// In the order to try them, and whether the first is plainly asked for.
    fn answers(&self, question: &PendingInput<'_>) -> (Vec<String>, bool) {
        let (prompt, intent) = (question.prompt, &question.intent);
        let last_line = question.text.trim_end().lines().last().unwrap_or_default();
        if let Some(own) = self
            .own_answers
            .iter()
            .find(|own| own.pattern.is_match(last_line))
        {
            return (vec![own.text.clone()], true);
        }
        if let Some(keys) = self.choice_keys.as_ref()
            && question.is_a_choice
        {
            return (
                vec![keys[usize::from(*intent == Intent::Hold)].clone()],
                false,
            );
        }
        let owned = |answers: &[&str]| {
            answers
                .iter()
                .map(|&answer| answer.to_owned())
                .collect::<Vec<_>>()
        };
        let values = if prompt.has_own_keys()
            || prompt.is_a_pause()
            || question.is_a_choice && !matches!(intent, Intent::Say(_))
        {
            Vec::new()
        } else {
            self.values(question)
        };
        let mut offered = prompt.offered(intent);
        if !prompt.has_keys() && values.is_empty() {
            let explained = question
                .intro
                .lines()
                .map(Prompt::of)
                .filter(Prompt::has_keys);
            offered = explained
                .flat_map(|line| line.offered(intent))
                .filter(|key| question.is_a_choice || !key.is_empty())
                .collect();
        }
        let is_plain = prompt.has_keys() && !offered.is_empty() && values.is_empty();
        let other_case = |key: &String| {
            if *key == key.to_lowercase() {
                key.to_uppercase()
            } else {
                key.to_lowercase()
            }
        };
        let keys = [offered.clone(), offered.iter().map(other_case).collect()].concat();
        let suggested = prompt.suggested(intent);
        let lists = match intent {
            Intent::Say(option) => [values, vec![option.clone()], keys, suggested],
            Intent::Quit => [
                keys,
                owned(if values.is_empty() { &[] } else { &["0"] }),
                suggested,
                owned(&["q", "quit", "0", "exit", "-1"]),
            ],
            Intent::Hold => [keys, suggested, owned(&["h", "hold", "0", "2"]), Vec::new()],
            Intent::GoOn if prompt.is_a_pause() => [owned(&["", "1"]), keys, suggested, Vec::new()],
            Intent::GoOn => [values, keys, suggested, Vec::new()],
        };
        (
            lists
                .concat()
                .into_iter()
                .chain(owned(&GUESSES))
                .chain(prompt.numbers())
                .collect(),
            is_plain,
        )
    }

    /// For a prompt that asks for a name or a number.
    fn values(&self, question: &PendingInput<'_>) -> Vec<String> {
        let prompt = question.prompt;
        let mut numbers = self
            .game
            .options()
            .iter()
            .filter_map(|(name, value)| Some((name, value.number()?)));
        let is_a_count = prompt.mentions("many$ number$ amount$ cuánt quant combien");
        let is_a_race = self.game.about.players == 2;
        let values: &[&str] = if prompt.mentions("seed semilla") {
            return vec![question.seed.to_string()];
        } else if prompt.mentions("name nom who$") {
            // A list of players may go on until a word ends it.
            let names = NAMES
                .iter()
                .cycle()
                .skip(question.names_given.saturating_sub(question.repeats))
                .take(if prompt.has_keys() { 2 } else { NAMES.len() });
            return names
                .map(|&name| name.to_owned())
                .chain(prompt.keys())
                .collect();
        } else if is_a_count && prompt.mentions("computer bot cpu ai$") {
            &["0", "1"]
        } else if is_a_count && prompt.mentions("players people human jugadores jogadores joueurs")
        {
            if is_a_race { &["2", "1"] } else { &["1", "2"] }
        } else if is_a_count && prompt.mentions("games rounds times turns") {
            &["12", "5", "3"]
        } else if let Some((_, value)) = numbers.find(|(name, _)| {
            is_a_count && !self.game.facts.is_for_money && prompt.mentions(name)
                || is_a_race && prompt.mentions("goal target winning win$ limit max")
        }) {
            return vec![value.to_string()];
        } else if is_a_race {
            // Nothing is staked, and "bank" is a way to hold.
            &[]
        } else if prompt.mentions("bet$ bets$ betting$ wager stake$ apuesta aposta mise$ einsatz")
            && !prompt.mentions("start initial bring deposit")
        {
            &BETS
        } else if prompt
            .mentions("money bank balance cash chips deposit funds dollars credit much$")
        {
            &BANKS
        } else if prompt.mentions("age$ old$") {
            &["30"]
        } else {
            &[]
        };
        values.iter().map(|&value| value.to_owned()).collect()
    }
}
