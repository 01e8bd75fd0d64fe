//! What words can add: a result, a roll or a typed answer. The numbers settle a long file, but not one of five lines.

use super::labelled::{Word, labelled};
use super::tokens::Token;

/// What a sentence says of how a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub result: ClaimedResult,
    /// Whether it may only be saying how to win or lose.
    pub may_remind: bool,
    /// Whether it speaks of the house or of a numbered player, whose win may be the shooter's loss.
    pub names_the_house: bool,
    /// Whether it speaks of one dollar, as a bonus does.
    pub names_a_dollar: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimedResult {
    Win,
    Loss,
    Tie,
}

/// How words for a result begin, or stand whole where a `$` ends them. Scripts without spaces may have them anywhere.
const WIN: &str = "win$ wins$ won$ winner$ victor gana ganó gano$ ganh venc vittoria gagn gewonn gewinnst gewinnt vint vinc wint$ \
    vann$ vant$ vinn vandt wygr vyhr kazand menang$ voit thắng выигр побед 赢 贏 胜 勝 승리 이겼";
const LOSS: &str = "lose$ loses$ lost$ loss$ loser$ loose$ looses$ crapped$ defeat perd pierd perso$ sconfit derrot verlor verlie \
    förlor tapte tabte przegr prohr kaybet kalah$ hävi thua$ проигр 输 輸 负 負 패배 졌";
const TIE: &str = "tie$ tied$ draw$ empat unentschieden égalité pareggio ничья 平局";
const HOUSE: &str =
    "house$ dealer$ computer$ casino$ banker$ cpu$ i$ casa$ banca$ banque$ bank$ 庄 莊 电脑";
/// The words that make a sentence a rule, a question or a summary, and not the result of a game.
const NO_RESULT: &str = "if$ will$ would$ could$ must$ need$ needs$ when$ unless$ otherwise$ or$ not$ t$ no$ can$ \
    chance$ odds$ probability$ rate$ percent streak$ times$ games$ rounds$ total$ overall$ far$ %$ si$ se$ wenn$ ganar$ perder$ \
    ganhar$ pour$ если$";
const REMINDER: &str = "and$ with$ again$ to$ before$ on$ para$ um$ 则 才";

/// Words that come just before dice.
const ROLLED: &str = "rolled$ rolls$ roll$ threw$ thrown$ tossed$ die$ dice$ dado dé$ dés$ würf gewürf tirada sacó sacaste tirou 骰 주사위";
pub const HAS_ROLLED: &str = "rolled threw tossed";

pub fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// Whether a word begins with one of the list, or is one of them that a `$` ends.
pub fn has_stem(list: &str, word: &str) -> bool {
    list.split_whitespace()
        .any(|stem| match stem.strip_suffix('$') {
            Some(whole) => word == whole,
            None if stem.starts_with(|c| c > '\u{2e80}') => word.contains(stem),
            None => word.starts_with(stem),
        })
}

/// What the sentence claims, if it speaks of just one result.
pub fn claim(tokens: &[Token<'_>]) -> Option<Claim> {
    let mentions = |list: &str| {
        tokens
            .iter()
            .any(|token| matches!(token, Token::Word { text, .. } if has_stem(list, text)))
    };
    let names_a_seat = |token: &Token<'_>| matches!(token, Token::Word { text, .. } if text.ends_with(|c: char| c.is_ascii_digit()));
    let is_a_count = tokens.windows(2).any(|pair| match pair {
        [Token::Word { text, labels: true }, Token::Cell { .. }] => {
            has_stem(WIN, text) || has_stem(LOSS, text)
        }
        [Token::Cell { money: false, .. }, Token::Word { text, .. }] => {
            tokens.len() > 2 && is_in("wins losses", text)
        }
        _ => false,
    });
    let is_a_seven_out = mentions("seven") && mentions("out$") && !mentions("come");
    let result = match (
        mentions(WIN),
        mentions(LOSS) || is_a_seven_out,
        mentions(TIE),
    ) {
        _ if is_a_count || mentions(NO_RESULT) => return None,
        (true, false, false) => ClaimedResult::Win,
        (false, true, false) => ClaimedResult::Loss,
        (false, false, true) => ClaimedResult::Tie,
        _ => return None,
    };
    Some(Claim {
        result,
        may_remind: mentions(REMINDER),
        names_the_house: mentions(HOUSE) || tokens.iter().any(names_a_seat),
        names_a_dollar: mentions("dollar$ bonus$"),
    })
}

/// Who wins or loses: the word before the verb, as in "Ann has won", or after the noun, as in "the winner is Ann".
pub fn subject_of_result<'a>(words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const SLIGHT: &str = "the is are was has have s a ha hat es e é est ist el la le l o der die";
    const WINNER: &str = "winner$ ganador vencedor gewinner gagnant vincitore";
    let words: Vec<&str> = words.filter(|word| !is_in(SLIGHT, word)).collect();
    let at = words
        .iter()
        .position(|word| has_stem(WIN, word) || has_stem(LOSS, word))?;
    match (at.checked_sub(1), words.get(at + 1)) {
        (None, Some(after)) if has_stem(WINNER, words[at]) => Some(after),
        (before, _) => Some(words[before?]),
    }
}

/// The slot that the words bring in as dice, unless they state a rule or ask for a roll.
pub fn slot_of_dice(tokens: &[Token<'_>]) -> Option<usize> {
    const MAX_WORDS_BETWEEN: usize = 2;
    let slots = labelled(tokens);
    let mut words_so_far = Vec::new();
    for (at, slot) in slots[..slots.len() - 1].iter().enumerate() {
        words_so_far.extend(slot.before.iter().map(|word| word.text));
        let mut nearby = slot.before.iter().rev().take(MAX_WORDS_BETWEEN + 1);
        let Some(word) = nearby.find(|word| has_stem(ROLLED, word.text)) else {
            continue;
        };
        let is_past = is_in(HAS_ROLLED, word.text);
        let is_a_rule =
            |word: &&str| has_stem(NO_RESULT, word) || !is_past && has_stem(REMINDER, word);
        let is_a_noun = |word: &Word<'_>| word.labels || is_in("is was", word.text);
        let is_numbered = slots[at + 1].before.is_empty() && slots[at + 1].numbers > 0;
        let is_an_order = word.text == "roll" && !is_numbered && !slot.before.iter().any(is_a_noun);
        return (!is_an_order && !words_so_far.iter().any(is_a_rule)).then_some(at);
    }
    None
}

/// A typed answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypedAnswer {
    GoOn,
    No,
    Hold,
    Quit,
}

/// The answer that a sentence ends with, as opposed to one that its prompt offers.
pub fn answer(sentence: &str, prompt: &str) -> Option<TypedAnswer> {
    const HOLD: [&str; 6] = ["hold", "stop", "bank", "pass", "stay", "end "];
    let typed = sentence.rsplit([':', '>', ')', ']']).next()?;
    let typed = typed.trim_matches([' ', '\t', '_']);
    if typed.is_empty() || typed.len() > "hold".len() {
        return None;
    }
    let prompt = prompt.replace(['(', ')', '[', ']'], "");
    let mut ways_to_hold = HOLD.iter().filter(|word| prompt.contains(*word));
    match typed {
        "y" | "yes" | "n" | "no" if ways_to_hold.clone().next().is_some() => None,
        "y" | "yes" | "r" | "roll" => Some(TypedAnswer::GoOn),
        "n" | "no" | "nein" | "non" => Some(TypedAnswer::No),
        "h" | "hold" => Some(TypedAnswer::Hold),
        "q" | "quit" | "exit" => Some(TypedAnswer::Quit),
        _ if prompt.contains("roll") && ways_to_hold.any(|word| word.starts_with(typed)) => {
            Some(TypedAnswer::Hold)
        }
        _ => None,
    }
}
