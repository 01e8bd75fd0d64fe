//! What the words just before a number say that it is.
//!
//! A label counts only if every word of it is known, so "Longest streak: 2 losses" says nothing.

use super::labelled::{Labelled, Word, labelled};
use super::tokens::Token;
use super::wording::{has_stem, is_in};

/// What a label says that a number is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    DiceTotal,
    Target,
    Wins,
    Losses,
    Money,
    /// What one game won or cost; and that or any other sum won or lost.
    Stake,
    Payment,
    Score,
    FinalScore,
    /// What one turn has made so far.
    TurnScore,
    /// A score or a total, among words that are not known. It breaks ties, and is never sure.
    SomeScore,
    RollNumber,
    StuckDice,
    StuckCount,
    /// What the user's pattern for the score captured.
    Captured,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub topic: Topic,
    /// Whether an assignment dictates the label, so that it can mean nothing else.
    pub is_prescribed: bool,
}

const PRESCRIBED: [(&str, Topic); 9] = [
    ("for a value of", Topic::DiceTotal),
    ("your final score", Topic::FinalScore),
    ("your final score is", Topic::FinalScore),
    ("game score", Topic::Score),
    ("roll", Topic::RollNumber),
    ("stuck in the mud", Topic::StuckDice),
    ("number of dice stuck", Topic::StuckCount),
    ("number of stuck dice", Topic::StuckCount),
    ("die sum", Topic::Score),
];
const FILLERS: &str = "a the you your have has had now is are was of and so far to at with for current currently new \
    number game games total score final set be s it that which giving still el es tu su o é seu sua e de la le est votre ist der dein";
const TARGET: &str = "point target goal ponto punto";
const SUM: &str = "sum value suma soma summe somme somma toplam сумма";
const MONEY: &str =
    "money balance bank bankroll cash amount net purse funds winnings bonus pays profit chips";
const NO_SCORE_OF_PLAY: &str = "high best low max min record average mean target goal need beat lead ahead behind left remain roll throw turns game";

/// For each slot, a hint for each of its numbers, or one for them all, or none.
pub fn hints(tokens: &[Token<'_>]) -> Vec<Vec<Label>> {
    hints_of(labelled(tokens))
}

/// The same for bare numbers under a label or a heading.
pub fn hints_under(heading: &[&str], tokens: &[Token<'_>]) -> Vec<Vec<Label>> {
    let mut slots = labelled(tokens);
    slots[0].before = heading
        .iter()
        .map(|&text| Word { text, labels: true })
        .collect();
    hints_of(slots)
}

fn hints_of(mut slots: Vec<Labelled<'_>>) -> Vec<Vec<Label>> {
    let mut all = Vec::new();
    for at in 0..slots.len() - 1 {
        let [slot, next, ..] = &mut slots[at..] else {
            break;
        };
        let mut hints = hints_before(slot, next);
        let follows = next
            .before
            .first()
            .filter(|word| !word.labels)
            .map(|word| word.text);
        let is_open = hints.is_empty() && slot.before.iter().all(|word| is_in(FILLERS, word.text));
        let topic = match follows {
            // As in "Game 5: 7 (win)".
            Some("win" | "loss") if at > 0 && slot.before.is_empty() => None,
            Some("win" | "wins") if is_open && !slot.money => Some(Topic::Wins),
            Some("loss" | "losses") if is_open && !slot.money => Some(Topic::Losses),
            // It is of this number, and so no label for the next.
            Some("wins" | "losses")
                if next.before.get(1).is_some_and(|word| word.text == "and") =>
            {
                next.before.remove(0);
                None
            }
            Some("pays") if is_open => Some(Topic::DiceTotal),
            _ => None,
        };
        let stands_alone = next
            .before
            .iter()
            .skip(1)
            .all(|word| is_in(FILLERS, word.text));
        if let Some(topic) = topic
            && stands_alone
            && next.before.len() + next.numbers > usize::from(at == 0)
        {
            hints.push(Label {
                topic,
                is_prescribed: false,
            });
            if topic != Topic::DiceTotal {
                next.before.remove(0);
            }
        }
        all.push(hints);
    }
    all
}

fn loose_hint(words: &[&str]) -> Vec<Label> {
    let has = |list: &str| words.iter().any(|word| has_stem(list, word));
    let is_a_score = has("total score points$ punt pont punkt") && !has(NO_SCORE_OF_PLAY);
    Vec::from_iter(is_a_score.then_some(Label {
        topic: Topic::SomeScore,
        is_prescribed: false,
    }))
}

/// Whether a number just after the dice is called their total.
pub fn names_a_result(label: &[&str]) -> bool {
    label
        .last()
        .is_some_and(|word| has_stem("result total", word) || is_in(SUM, word))
}

/// "Total score" or "overall", with nothing said of a turn.
pub fn names_a_grand_total(words: &[&str]) -> bool {
    let has = |list: &str| words.iter().any(|word| is_in(list, word));
    (has("overall grand game") || has("total") && has("score points")) && !has("turn round")
}

/// "Turn total is" or "score for this turn", but not "at the end of the turn, total".
fn is_a_turn_score(words: &[&str]) -> bool {
    let plain: Vec<&str> = (words.iter().copied())
        .filter(|word| !is_in("for in of the this current is now", word))
        .collect();
    if matches!(plain[..], [.., noun, "turn"] if is_in("total score points sum", noun)) {
        return true;
    }
    let is_the_label =
        |pair: &[&str]| pair[0] == "turn" && is_in("total score points sum", pair[1]);
    let Some(at) = words.windows(2).rposition(is_the_label) else {
        return false;
    };
    let may_end_a_clause = at > 0 && is_in("s your their his her my next of this", words[at - 1]);
    let is_plain = |word: &&str| is_in("is are now", word);
    let rest = &words[at + 2..];
    rest.iter().all(is_plain) && (!may_end_a_clause || !rest.is_empty())
}

fn hints_before(slot: &Labelled<'_>, next: &Labelled<'_>) -> Vec<Label> {
    let words: Vec<&str> = slot.before.iter().map(|word| word.text).collect();
    let phrase = words.join(" ");
    if let Some(&(_, topic)) = PRESCRIBED.iter().find(|known| known.0 == phrase) {
        let is_whole_line = topic != Topic::RollNumber
            || next.numbers == 0 && slot.numbers == 1 && !slot.before[0].labels;
        return vec![Label {
            topic,
            is_prescribed: is_whole_line && next.before.is_empty(),
        }];
    }
    if is_a_turn_score(&words) {
        return vec![Label {
            topic: Topic::TurnScore,
            is_prescribed: false,
        }];
    }
    let of_games =
        words.contains(&"games") || next.before.first().is_some_and(|word| word.text == "games");
    let mut topics = Vec::new();
    for word in &slot.before {
        let counts = !slot.money && (of_games || word.labels && !words.contains(&"you"));
        topics.push(match word.text {
            "wins" | "w" if !slot.money => Topic::Wins,
            "losses" | "loses" | "l" if !slot.money => Topic::Losses,
            "win" | "won" if counts => Topic::Wins,
            "lose" | "loss" | "lost" if counts => Topic::Losses,
            "win" | "lose" if phrase == format!("you {}", word.text) => Topic::Stake,
            "win" | "won" | "lose" | "loss" | "lost"
                if slot.money || word.labels || words.ends_with(&[word.text]) =>
            {
                Topic::Payment
            }
            text if is_in(TARGET, text) => Topic::Target,
            text if is_in(SUM, text) => Topic::DiceTotal,
            text if is_in(MONEY, text) => Topic::Money,
            text if is_in(FILLERS, text) || text == "points" => continue,
            _ => return loose_hint(&words),
        });
    }
    topics.dedup();
    let topics = match topics[..] {
        [_, _, ..] if topics.len() == slot.numbers => topics,
        [Topic::Money, _] | [_, Topic::Money] if slot.numbers == 1 => vec![Topic::Payment],
        [topic] => vec![topic],
        [] if slot.money => vec![Topic::Money],
        [] if words.contains(&"final") => vec![Topic::FinalScore],
        [] if words.iter().any(|word| is_in("score total points", word)) => vec![Topic::Score],
        _ => Vec::new(),
    };
    topics
        .into_iter()
        .map(|topic| Label {
            topic,
            is_prescribed: false,
        })
        .collect()
}
