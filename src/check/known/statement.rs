//! What each line of a known layout states.

use crate::check::text::tokens::{self, ListItem, Token};
use crate::check::text::wording::{self, TypedAnswer};
use crate::rules::{Ending, Value};

pub enum Statement {
    Seed(i64),
    /// `Die#1 Die#2 SUM`, with its number of dice; and a row under it, where `None` is `Stuck`.
    Heading(usize),
    Row {
        dice: Vec<Option<i64>>,
        score: i64,
    },
    /// The lines of the log.
    RollNumber(i64),
    Rolling(Vec<i64>),
    StuckDice(Vec<i64>),
    StuckCount(i64),
    /// The lines of craps.
    RollAndTotal {
        faces: [i64; 2],
        total: i64,
    },
    Target(i64),
    Bonus {
        total: Option<i64>,
        amount: i64,
    },
    Record {
        wins: i64,
        losses: i64,
        money: i64,
    },
    HistogramSize(i64),
    HistogramRow {
        face: i64,
        count: i64,
    },
    /// The lines of any game.
    Rolled(Vec<Value>),
    Drawn(Vec<Value>),
    Chose(String),
    Turn(String),
    Score(i64),
    Scored {
        points: i64,
        score: i64,
    },
    Ended {
        ending: Option<Ending>,
        amount: Option<i64>,
        score: Option<i64>,
    },
    SeriesTotal {
        games: i64,
        total: i64,
    },
    Scoreboard,
    Winner(String),
    Quit,
    /// Words that say nothing of the game.
    Remark,
    /// Anything else. It may be a title, if it has words and they do not bring in dice.
    Unknown {
        may_be_a_title: bool,
    },
}

impl Statement {
    pub fn of(line: &str) -> Self {
        let lower = line.to_lowercase();
        let tokens = tokens::tokens(&lower, &[]);
        Self::of_its_wording(line)
            .or_else(|| Self::of_its_template(&tokens))
            .unwrap_or_else(|| {
                let has_numbers = tokens
                    .iter()
                    .any(|token| matches!(token, Token::Cell { .. }));
                let has_words = tokens
                    .iter()
                    .any(|token| matches!(token, Token::Word { .. }));
                let tells_of_play = has_numbers
                    || wording::claim(&tokens).is_some()
                    || ["rolling:", "game score", "number of dice stuck"]
                        .iter()
                        .any(|label| lower.starts_with(label));
                match wording::answer(&lower, &lower) {
                    Some(TypedAnswer::Quit) => Self::Quit,
                    _ if tells_of_play => Self::Unknown {
                        may_be_a_title: has_words && wording::slot_of_dice(&tokens).is_none(),
                    },
                    _ => Self::Remark,
                }
            })
    }

    /// The lines that hold a name, or a face or an option that may be any text.
    fn of_its_wording(line: &str) -> Option<Self> {
        let after = |start: &str| line.strip_prefix(start);
        Some(if let Some(faces) = after("Rolled ") {
            Self::Rolled(faces.split(' ').map(Value::from_word).collect())
        } else if let Some(option) = after("Chose ").or_else(|| Some(line.split_once(" chose ")?.1))
        {
            Self::Chose(option.to_owned())
        } else if let Some((name, _)) = line
            .split_once("'s turn")
            .filter(|(_, rest)| rest.is_empty() || rest.starts_with(", round"))
        {
            Self::Turn(name.to_owned())
        } else if let Some(name) = line.strip_suffix(" wins!") {
            Self::Winner(name.to_owned())
        } else if [
            "You left with a score of",
            "The match was left",
            "The game was left",
        ]
        .iter()
        .any(|start| line.starts_with(start))
        {
            Self::Quit
        } else if line.eq_ignore_ascii_case("Stuck in the mud:") {
            Self::StuckDice(Vec::new())
        } else if line.starts_with("Hint: ")
            || line.starts_with("Only one choice: ")
            || line.starts_with("It is a ")
            || line.contains(" made ") && line.contains(" mistake")
        {
            Self::Remark
        } else {
            let (result, score) = line.strip_suffix('.')?.rsplit_once(" scores ")?;
            let ending = ending_of(&result.split_once('.')?.0.to_lowercase())?;
            Self::Ended {
                ending: Some(ending),
                amount: None,
                score: Some(score.parse().ok()?),
            }
        })
    }

    /// By its words in lower case, with `#` for each run of numbers.
    fn of_its_template(tokens: &[Token<'_>]) -> Option<Self> {
        let (mut parts, mut cells) = (Vec::new(), Vec::new());
        for token in tokens {
            match *token {
                Token::Word { text, .. } => parts.push(text),
                Token::Cell { cell, .. } => {
                    cells.push(cell);
                    if parts.last() != Some(&"#") {
                        parts.push("#");
                    }
                }
                Token::Break => parts.push(":"),
            }
        }
        let numbers: Vec<i64> = cells.iter().filter_map(|cell| cell.number()).collect();
        let template = parts.join(" ");
        if template == "#" && cells.len() > 1 && !cells.contains(&ListItem::Unclear) {
            let score = cells.pop()?.number()?;
            return Some(Self::Row {
                dice: cells.into_iter().map(ListItem::number).collect(),
                score,
            });
        }
        let is_a_heading = template
            .strip_suffix("sum")
            .is_some_and(|dice| dice == "die # ".repeat(numbers.len()));
        let not_zero = || numbers.iter().copied().filter(|&face| face != 0).collect();
        Some(match (&*template, &numbers[..]) {
            _ if numbers.len() < cells.len() => return None,
            (_, [1, ..])
                if is_a_heading && numbers.iter().copied().eq(1..=numbers.len() as i64) =>
            {
                Self::Heading(numbers.len())
            }
            (_, &[.., seed]) if parts.contains(&"seed") => Self::Seed(seed),
            ("roll #", &[number]) => Self::RollNumber(number),
            ("rolling #", _) => Self::Rolling(numbers),
            ("stuck in the mud #" | "stuck in the mud none", _) => Self::StuckDice(not_zero()),
            ("number of dice stuck #", &[count]) => Self::StuckCount(count),
            ("game score #" | "no points score #", &[score]) => Self::Score(score),
            ("# and # for a value of #", &[first, second, total]) => Self::RollAndTotal {
                faces: [first, second],
                total,
            },
            (
                "the target is #" | "your target is #" | "target #" | "the point is #"
                | "your point is #",
                &[target],
            ) => Self::Target(target),
            ("a # pays #", &[total, amount]) => Self::Bonus {
                total: Some(total),
                amount,
            },
            ("this roll pays #", &[amount]) => Self::Bonus {
                total: None,
                amount,
            },
            ("wins # losses # money #", &[wins, losses, money]) => Self::Record {
                wins,
                losses,
                money,
            },
            ("# rolls of one die", &[rolls]) => Self::HistogramSize(rolls),
            ("# : #", &[face, count]) => Self::HistogramRow { face, count },
            ("# score #", &[points, score]) => Self::Scored { points, score },
            ("total after # game #" | "total after # games #", &[games, total])
            | (
                "total after # game # : # won # lost" | "total after # games # : # won # lost",
                &[games, total, _, _],
            ) => Self::SeriesTotal { games, total },
            ("scoreboard", _) => Self::Scoreboard,
            ("your final score #" | "your final score is #", &[score]) => Self::Ended {
                ending: None,
                amount: None,
                score: Some(score),
            },
            (_, &[number]) => match template.strip_suffix(" your final score #") {
                Some(result) => Self::Ended {
                    ending: Some(ending_of(result)?),
                    amount: None,
                    score: Some(number),
                },
                None => Self::Ended {
                    ending: Some(ending_of(template.strip_suffix(" #")?)?),
                    amount: Some(number),
                    score: None,
                },
            },
            _ => Self::Ended {
                ending: Some(ending_of(&template)?),
                amount: None,
                score: None,
            },
        })
    }
}

fn ending_of(words: &str) -> Option<Ending> {
    match words {
        "you win" | "you won" => Some(Ending::Win),
        "you lose" | "you lost" => Some(Ending::Lose),
        "all stuck" | "game over" => Some(Ending::Finish),
        _ => None,
    }
}
