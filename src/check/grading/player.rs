//! Answers a program's prompts as a person would, and tries something else where an answer is refused.

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::prompts::{self, Asked, Offer, Prompts};
use super::run::Intent;
use crate::check::replay::Theory;
use crate::dice::Dice;
use crate::support::error::{Error, Result};
use crate::support::safe_text::excerpt;

/// A menu is looked for in so many lines before the prompt.
const MENU_LINES: usize = 8;
/// The same reply to the same answer so many times running is no longer the dice's doing.
const MOST_REPEATS: usize = 5;
/// We leave a program that has offered no way out for so many answers, or has not taken it so many times.
const MOST_OVERTIME: usize = 20;
const MOST_QUITS: usize = 4;
/// A race to 100 seldom takes a third of this.
const LONGEST_RACE: usize = 700;
const HOLD_ONE_TIME_IN: u32 = 3;
const GUESSES: [&str; 7] = ["y", "r", "1", "", "yes", "roll", "Ann"];
const NAMES: [&str; 4] = ["Ann", "Ben", "Cleo", "Dev"];
/// None is a total of two dice, so that the reader cannot take one for a roll.
const BETS: [u32; 4] = [15, 20, 25, 35];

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

/// How one run is to be played.
#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: i64,
    /// After so many answers that go on, it quits as soon as it can.
    pub length: usize,
    /// Whether to begin with a key that means nothing.
    pub tries_a_stray_key: bool,
}

#[derive(Clone)]
pub struct Answer {
    pub text: String,
    pub intent: Intent,
    /// Whether the prompt gave no clear sign of it.
    pub is_a_guess: bool,
    /// The prompt without its numbers.
    wording: String,
}

/// What has been learnt of one program, over all its runs.
pub struct Player<'a> {
    theory: &'a Theory,
    own_answers: &'a [OwnAnswer],
    prompts: Prompts,
    /// How many answers have been refused at each prompt.
    refused: FxHashMap<(String, Intent), usize>,
    /// How many ways of spelling a key to pass over everywhere.
    pub spelling: usize,
    /// How often a roll has been followed by each number of lines.
    reply_lengths: FxHashMap<usize, usize>,
    /// A program may say only once which keys it takes.
    standing_offers: Vec<Offer>,
    visit: Visit,
}

/// One run so far.
struct Visit {
    plan: Plan,
    whim: Dice,
    answers: Vec<Answer>,
    last_reply: String,
    last_prompt: String,
    repeats: usize,
}

impl Visit {
    fn new(plan: Plan) -> Self {
        Self {
            plan,
            whim: Dice::new(plan.seed as u64),
            answers: Vec::new(),
            last_reply: String::new(),
            last_prompt: String::new(),
            repeats: 0,
        }
    }

    fn count(&self, intent: Intent) -> usize {
        self.answers
            .iter()
            .filter(|answer| answer.intent == intent)
            .count()
    }
}

impl<'a> Player<'a> {
    pub fn new(theory: &'a Theory, own_answers: &'a [OwnAnswer]) -> Self {
        Self {
            theory,
            own_answers,
            prompts: Prompts {
                can_hold: theory.profile.goal().is_some(),
            },
            refused: FxHashMap::default(),
            spelling: 0,
            reply_lengths: FxHashMap::default(),
            standing_offers: Vec::new(),
            visit: Visit::new(Plan {
                seed: 0,
                length: 0,
                tries_a_stray_key: false,
            }),
        }
    }

    pub fn begin(&mut self, plan: Plan) {
        self.visit = Visit::new(plan);
    }

    pub fn last_answer(&self) -> Option<&Answer> {
        self.visit.answers.last()
    }

    /// Takes the last answer as refused, so that another is tried at that prompt.
    pub fn think_again(&mut self) {
        if let Some(last) = self.visit.answers.last() {
            *self
                .refused
                .entry((last.wording.clone(), last.intent))
                .or_default() += 1;
        }
    }

    /// What to type after this output, unless it is time to leave.
    pub fn answer(&mut self, reply: &str) -> Option<Answer> {
        let most = if self.prompts.can_hold {
            LONGEST_RACE
        } else {
            3 * self.visit.plan.length + MOST_OVERTIME
        };
        if self.visit.answers.len() >= most || self.visit.count(Intent::Quit) >= MOST_QUITS {
            return None;
        }
        let lines: Vec<&str> = reply
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        self.visit.repeats = if reply == self.visit.last_reply {
            self.visit.repeats + 1
        } else {
            0
        };
        self.visit.last_reply = reply.to_owned();
        let is_refused = !self.visit.answers.is_empty()
            && lines.iter().take(2).any(|line| prompts::is_a_refusal(line));
        if is_refused || self.visit.repeats >= MOST_REPEATS {
            self.think_again();
        }
        // A complaint, or silence, leaves the question as it was.
        if lines.len() > usize::from(is_refused) {
            self.visit.last_prompt = lines[lines.len().saturating_sub(MENU_LINES)..].join("\n");
        }
        let may_hold = self.follows_a_plain_roll(lines.len());
        let answer = self.choose(&self.visit.last_prompt.clone(), may_hold);
        self.visit.answers.push(answer.clone());
        Some(answer)
    }

    /// A lost turn prints more than a roll does, and there is nothing to hold after one.
    fn follows_a_plain_roll(&mut self, lines: usize) -> bool {
        if self
            .last_answer()
            .is_none_or(|last| last.intent != Intent::GoOn)
        {
            return false;
        }
        *self.reply_lengths.entry(lines).or_default() += 1;
        let mut usual: Vec<(usize, usize)> = self
            .reply_lengths
            .iter()
            .map(|(&lines, &times)| (times, lines))
            .collect();
        usual.sort_unstable();
        usual
            .last()
            .is_some_and(|&(times, usual)| times > 2 && usual == lines)
    }

    fn choose(&mut self, prompt: &str, may_hold: bool) -> Answer {
        let line = last_line_with_words(prompt);
        let wording: String = line.chars().filter(|c| !c.is_ascii_digit()).collect();
        let shown = prompt.rfind(line).map_or(prompt, |at| &prompt[at..]);
        let own = self.own_answers.iter().find(|own| {
            own.pattern.is_match(shown)
                || shown.lines().any(|line| own.pattern.is_match(line.trim()))
        });
        if let Some(own) = own {
            let intent = if prompts::asked(line) == Some(Asked::Seed) {
                Intent::Seed
            } else {
                Intent::Value
            };
            return Answer {
                text: own.text.clone(),
                intent,
                is_a_guess: false,
                wording,
            };
        }
        let (intent, mut texts, is_a_guess) = self.candidates(prompt, line, may_hold);
        let known = texts.len();
        texts.extend(GUESSES.map(str::to_owned));
        let refused = self
            .refused
            .get(&(wording.clone(), intent))
            .copied()
            .unwrap_or(0);
        let is_fixed = self.theory.profile.has_histogram() && !is_a_guess;
        let at = match intent {
            Intent::Seed | Intent::Stray => 0,
            _ if is_fixed && ["r", "q"].contains(&texts[0].as_str()) => 0,
            Intent::Value => refused % known,
            _ => (refused + self.spelling) % texts.len(),
        };
        Answer {
            text: texts.swap_remove(at),
            intent,
            is_a_guess: is_a_guess || at > 0,
            wording,
        }
    }

    /// What to mean, the ways of saying it from the likeliest down, and whether that is a guess.
    fn candidates(
        &mut self,
        prompt: &str,
        line: &str,
        may_hold: bool,
    ) -> (Intent, Vec<String>, bool) {
        let goes_on = |offers: &[Offer]| offers.iter().any(|offer| offer.intent == Intent::GoOn);
        let mut offers = self.prompts.offers(line);
        let (asked, is_yes_or_no) = (
            prompts::asked(line),
            offers
                .iter()
                .any(|offer| offer.key.to_lowercase().starts_with('n')),
        );
        if self.theory.profile.has_histogram() && !is_yes_or_no {
            match asked {
                None if self.visit.answers.is_empty() && !goes_on(&offers) => {
                    return self.value(Asked::Seed);
                }
                Some(Asked::Seed) if self.visit.count(Intent::Seed) > 0 => {
                    return self.as_assigned();
                }
                Some(asked) if !goes_on(&offers) || asked == Asked::Seed => {
                    return self.value(asked);
                }
                _ => return self.as_assigned(),
            }
        }
        if let Some(asked) = asked.filter(|_| !goes_on(&offers) && !prompts::wants_any_key(line)) {
            let way_out = offers
                .iter()
                .find(|offer| offer.intent == Intent::Quit && self.has_seen_enough());
            return way_out.map_or_else(
                || self.value(asked),
                |offer| (Intent::Quit, spellings(&offer.key), false),
            );
        }
        if !goes_on(&offers) && prompts::wants_any_key(line) {
            offers.push(Offer {
                key: String::new(),
                intent: Intent::GoOn,
            });
        }
        if !goes_on(&offers) || line.trim_start().starts_with(|c: char| !c.is_alphabetic()) {
            offers = self.prompts.offers(prompt);
        }
        let is_a_guess = !goes_on(&offers);
        if is_a_guess {
            offers = self.guessed_offers(prompt, line);
        } else if offers.iter().any(|offer| offer.intent == Intent::Hold) {
            self.standing_offers.clone_from(&offers);
        }
        let offered = |intent| offers.iter().find(|offer| offer.intent == intent);
        let holds = may_hold && self.visit.whim.roll(HOLD_ONE_TIME_IN) == 1;
        let is_mid_race = offered(Intent::Hold).is_some();
        let chosen = offered(Intent::Hold)
            .filter(|_| holds)
            .or(offered(Intent::Quit).filter(|_| self.has_seen_enough() && !is_mid_race))
            .or(offered(Intent::GoOn));
        chosen.map_or((Intent::GoOn, vec![String::new()], true), |offer| {
            (offer.intent, spellings(&offer.key), is_a_guess)
        })
    }

    fn guessed_offers(&self, prompt: &str, line: &str) -> Vec<Offer> {
        let offer = |key: &str, intent| Offer {
            key: key.to_owned(),
            intent,
        };
        let [yes, no] = self.prompts.yes_and_no(prompt);
        if self.prompts.can_hold && line.to_lowercase().contains("roll or hold") {
            vec![offer("r", Intent::GoOn), offer("h", Intent::Hold)]
        } else if line.contains('?') {
            vec![offer("y", yes), offer("n", no)]
        } else {
            self.standing_offers.clone()
        }
    }

    fn has_seen_enough(&self) -> bool {
        self.visit.count(Intent::GoOn) + self.visit.count(Intent::Value) >= self.visit.plan.length
    }

    /// The craps assignment names its keys, so the prompt need not.
    fn as_assigned(&self) -> (Intent, Vec<String>, bool) {
        let (intent, key) =
            if self.visit.plan.tries_a_stray_key && self.visit.count(Intent::Stray) == 0 {
                (Intent::Stray, "z")
            } else if self.has_seen_enough() {
                (Intent::Quit, "q")
            } else {
                (Intent::GoOn, "r")
            };
        (intent, vec![key.to_owned()], false)
    }

    fn value(&mut self, asked: Asked) -> (Intent, Vec<String>, bool) {
        let numbers = |numbers: &[i64]| numbers.iter().map(i64::to_string).collect();
        let texts = match asked {
            Asked::Seed => return (Intent::Seed, numbers(&[self.visit.plan.seed]), false),
            Asked::Name => {
                let is_a_name = |answer: &&Answer| NAMES.contains(&answer.text.as_str());
                vec![
                    NAMES[self.visit.answers.iter().filter(is_a_name).count() % NAMES.len()]
                        .to_owned(),
                ]
            }
            Asked::Players => numbers(&[2, 1]),
            Asked::Dice => numbers(&[self.theory.dice as i64]),
            Asked::Sides => numbers(&[self.theory.die.sides().len() as i64]),
            Asked::Goal => numbers(&[self.theory.profile.goal().unwrap_or(100)]),
            Asked::Count => numbers(&[3, 1, 10]),
            Asked::Bank => numbers(&[1000, 500, 100]),
            Asked::Bet => numbers(&[BETS[self.visit.whim.roll(4) as usize - 1].into(), 5, 1, 100]),
        };
        (Intent::Value, texts, false)
    }
}

/// A prompt may end with a bare `>` on a line of its own.
fn last_line_with_words(prompt: &str) -> &str {
    let mut lines = prompt.lines().rev();
    lines
        .find(|line| line.chars().filter(|c| c.is_alphabetic()).count() > 1)
        .unwrap_or(prompt)
}

/// A key as it was offered, in the other case, and as a word if it was a letter or the other way round.
fn spellings(key: &str) -> Vec<String> {
    let lower = key.to_lowercase();
    let other_case = if key == lower {
        key.to_uppercase()
    } else {
        lower.clone()
    };
    let other_length = match ["yes", "no", "roll", "hold", "quit"]
        .into_iter()
        .find(|word| word[..1] == lower)
    {
        Some(word) => word.to_owned(),
        None => lower.chars().take(1).collect(),
    };
    vec![key.to_owned(), other_case, other_length]
}
