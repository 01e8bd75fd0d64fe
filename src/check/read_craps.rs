//! Reads the craps dialogue. Only the wording of a roll is fixed, so the rest is read in its common wordings.

use super::statement::{Kind, Statement, Statements};
use super::tokens::{Token, number_after, starts_with, tokens};

pub const KINDS: &[Kind] =
    &[Kind::Total, Kind::Target, Kind::Outcome, Kind::Bonus, Kind::Wins, Kind::Losses, Kind::Money, Kind::Histogram];

const WINS: [&str; 4] = ["wins", "win", "won", "w"];
const LOSSES: [&str; 6] = ["losses", "loss", "lost", "loses", "lose", "l"];
const MONEY: [&str; 11] =
    ["money", "balance", "bank", "bankroll", "cash", "winnings", "earnings", "purse", "funds", "wallet", "net"];
const FILLERS: [&str; 14] =
    ["is", "are", "was", "now", "of", "to", "set", "so", "far", "total", "still", "currently", "at", "count"];
/// Words that mark a figure as the program's own extra, or as a rule being explained.
const EXTRAS: [&str; 27] = [
    "if",
    "when",
    "streak",
    "row",
    "consecutive",
    "average",
    "rate",
    "ratio",
    "percent",
    "percentage",
    "longest",
    "highest",
    "lowest",
    "best",
    "worst",
    "most",
    "max",
    "maximum",
    "minimum",
    "peak",
    "expected",
    "chance",
    "odds",
    "bet",
    "until",
    "per",
    "each",
];
const FACES: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "ones", "twos", "threes", "fours", "fives", "sixes"];
const HISTOGRAM_WORDS: [&str; 27] = [
    "s", "es", "number", "of", "count", "face", "die", "dice", "side", "rolled", "was", "were", "times", "time",
    "rolls", "roll", "total", "there", "you", "a", "the", "for", "came", "up", "appeared", "occurred", "is",
];

#[derive(Default)]
pub struct CrapsReader {
    /// Before the first roll, a program is only explaining the rules.
    playing: bool,
    outcome_due: bool,
    histogram_due: bool,
}

impl CrapsReader {
    pub fn read(&mut self, number: u64, line: &str, out: &mut Statements) {
        let mut tokens = tokens(line, true);
        let say = &mut |statement| out.push((number, statement));
        if let Some(at) = tokens.iter().position(|token| token.text == "seed")
            && let Some(seed) = tokens[at..].iter().find_map(|token| token.number)
        {
            (self.playing, self.histogram_due) = (false, false);
            say(Statement::Seed(seed));
        }
        self.quit(&mut tokens, say);
        let mut rest = &tokens[..];
        let is_roll =
            |at: &[Token<'_>]| starts_with(at, &["for", "a", "value"]) || starts_with(at, &["for", "a", "total"]);
        let mut rolled = false;
        while let Some(at) = (0..rest.len()).find(|&at| is_roll(&rest[at..])) {
            let total = number_after(&rest[at + 3..], &["of"]).and_then(|token| token.number);
            let faces = match rest[..at] {
                [.., first, and, second] if and.text == "and" => first.number.zip(second.number),
                [.., first, and, a, second] if and.text == "and" && a.text == "a" => first.number.zip(second.number),
                _ => None,
            };
            let (Some((first, second)), Some(total)) = (faces, total) else {
                return say(Statement::Garbled("3 and 5 for a value of 8"));
            };
            (self.playing, self.outcome_due, self.histogram_due, rolled) = (true, true, false, true);
            say(Statement::Roll(vec![first.into(), second.into()]));
            say(Statement::Total(total));
            rest = &rest[(at + 5).min(rest.len())..];
        }
        if !self.playing || !rolled && self.histogram(rest, say) {
            return;
        }
        if !rolled
            && rest.windows(3).any(|w| w[0].number.is_some() && w[1].text == "and" && w[2].number.is_some())
            && rest.iter().any(|token| token.is(&["value", "for"]))
            && rest.len() <= 9
            && !rest.iter().any(|token| token.is(&WINS) || token.is(&LOSSES))
        {
            return say(Statement::Garbled("3 and 5 for a value of 8"));
        }
        if let Some(extra) = rest.iter().position(|token| token.is(&EXTRAS)) {
            let labelled = rest[..extra].windows(2).rposition(|pair| pair[0].labels && pair[1].number.is_some());
            rest = &rest[..labelled.map_or(0, |at| at + 2)];
        }
        self.figures(rest, say);
    }

    fn quit(&mut self, tokens: &mut [Token<'_>], say: &mut dyn FnMut(Statement)) {
        let after_prompt =
            tokens.iter().position(|token| token.is(&["quit", "entered", "typed", "pressed", "exit"])).map(|at| at + 1);
        let echo = after_prompt.or((tokens.len() == 1).then_some(0)).and_then(|at| tokens.get(at..));
        let mut surely = echo.is_some_and(|echo| {
            echo.iter().enumerate().any(|(at, token)| {
                token.text == "q"
                    && (at == 0 && echo.get(1).is_none_or(|next| !next.is(&["or", "to", "r", "roll"]))
                        || at > 0 && echo[at - 1].labels)
            })
        });
        // An echo with no line end after it runs into the next word.
        for token in tokens.iter_mut() {
            if let Some(word) = token
                .text
                .strip_prefix(['q', 'r'])
                .filter(|word| ["wins", "you", "final", "score", "total"].contains(word))
            {
                surely |= token.text.starts_with('q');
                token.text = word;
            }
        }
        let farewell = tokens.iter().any(|token| token.is(&["goodbye", "bye", "quitting", "thanks"]));
        if surely || farewell || tokens.last().is_some_and(|last| last.text == "q") {
            (self.outcome_due, self.histogram_due) = (self.outcome_due && !surely, self.histogram_due || surely);
            say(Statement::Quit);
        }
    }

    /// Whether the line is part of the histogram.
    fn histogram(&mut self, tokens: &[Token<'_>], say: &mut dyn FnMut(Statement)) -> bool {
        let is_bar = |token: &Token<'_>| token.is_word() && token.text.chars().all(|c| token.text.starts_with(c));
        let plain = tokens.iter().all(|token| {
            !token.money && (!token.is_word() || token.is(&HISTOGRAM_WORDS) || token.is(&FACES) || is_bar(token))
        });
        let is_heading =
            tokens.iter().any(|token| token.text == "histogram" || token.number == Some(50_000) && !token.money);
        let number = |token: &Token<'_>| {
            token.number.or_else(|| Some(FACES.iter().position(|face| *face == token.text)? as i64 % 6 + 1))
        };
        let numbers: Vec<i64> = tokens.iter().filter_map(number).collect();
        let heading_first = tokens.first().is_some_and(|first| first.number.is_some_and(|rolls| rolls > 7))
            && starts_with(&tokens[1..], &["rolls", "of", "one"]);
        let pairs: Vec<(i64, i64)> = match numbers[..] {
            _ if !plain || heading_first || is_heading && numbers.first().is_none_or(|&first| first > 7) => Vec::new(),
            [_, _, _, _, _, _] if numbers.iter().all(|&count| count >= 1000) => (1..).zip(numbers).collect(),
            [count, face] if count > 7 && face <= 7 => vec![(face, count)],
            _ if numbers.len().is_multiple_of(2) => numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect(),
            _ => Vec::new(),
        };
        let likely = pairs.iter().any(|pair| pair.1 >= 1000) || self.histogram_due && pairs.len() == 1;
        if likely && pairs.iter().all(|pair| (0..=7).contains(&pair.0)) {
            pairs.into_iter().for_each(|(face, count)| say(Statement::Histogram { face, count }));
        } else if is_heading && !tokens.iter().any(|token| token.is(&["quit", "q"])) {
            say(Statement::Quit);
        } else {
            return false;
        }
        (self.histogram_due, self.outcome_due) = (true, false);
        true
    }

    fn figures(&mut self, tokens: &[Token<'_>], say: &mut dyn FnMut(Statement)) {
        let is_count = |token: &Token<'_>| token.is(&WINS) || token.is(&LOSSES);
        let counted = |token: &Token<'_>| token.number.filter(|_| !token.money);
        let before = |at: usize| {
            let mut words = tokens[..at].iter().rev().skip_while(|token| token.is(&["game", "games", "total"]));
            let number = words.next().and_then(counted);
            number
                .filter(|_| words.next().is_none_or(|word| !word.is(&["game", "round", "player", "a", "of", "rolled"])))
        };
        // "3 wins, 2 losses" or "wins 3, losses 2".
        let number_first = !tokens.iter().any(|token| is_count(token) && token.labels)
            && tokens
                .iter()
                .position(|token| token.is(&["wins", "losses"]) || is_count(token) && !self.outcome_due)
                .is_some_and(|at| before(at).is_some())
            || tokens.windows(2).any(|w| w[0].number == Some(1) && w[1].is(&["win", "loss"]) && !w[1].labels);
        let both = tokens.iter().any(|token| token.is(&WINS)) && tokens.iter().any(|token| token.is(&LOSSES));
        let mentions_seven =
            tokens.iter().any(|token| token.is(&["seven", "bonus"]) || token.text == "7" && !token.money);
        let (mut spent, mut has_counts, mut at) = (vec![false; tokens.len()], false, 0);
        while let Some(token) = tokens.get(at) {
            let (rest, previous) = (&tokens[at + 1..], at.checked_sub(1).map(|before| tokens[before]));
            let next = number_after(rest, &FILLERS);
            let next_at = at + 1 + rest.iter().take_while(|token| token.is(&FILLERS)).count();
            let subject = previous.is_none_or(|word| word.is(&["you", "player", "have", "ve", "and", "sorry", "a"]));
            let games = tokens.get(next_at + 1).is_some_and(|word| word.is(&["game", "games", "times", "time"]));
            let plural = token.is(&["wins", "losses", "loses"]) && previous.is_none_or(|word| word.text != "player");
            let count = if number_first {
                before(at)
            } else {
                next.as_ref().and_then(counted).filter(|_| token.labels || plural || games || both || !subject)
            };
            if let ([second, wins, losses, ..], true) = (rest, token.is(&WINS))
                && let (true, Some(wins), Some(losses), false) =
                    (second.is(&LOSSES), counted(wins), counted(losses), number_first)
            {
                [Statement::Wins(wins), Statement::Losses(losses)].into_iter().for_each(&mut *say);
                (has_counts, at) = (true, at + 3);
            } else if let Some(count) =
                count.filter(|_| is_count(token) && previous.is_none_or(|word| word.text != "to"))
            {
                say(if token.is(&WINS) { Statement::Wins(count) } else { Statement::Losses(count) });
                has_counts = true;
            } else if is_count(token) && token.labels && token.is(&["wins", "losses"]) && next.is_none() {
                say(Statement::Garbled("Wins: 1  Losses: 0  Money: $9"));
            } else if is_count(token)
                && token.text.len() > 1
                && subject
                && self.outcome_due
                && !has_counts
                && (previous.is_some() || rest.len() < 2)
            {
                let amount = next.and_then(|next| next.number);
                let won = token.is(&WINS);
                self.outcome_due = won && mentions_seven;
                spent.get_mut(next_at).into_iter().for_each(|spent| *spent = true);
                say(Statement::Outcome { won, amount, mentions_seven });
            } else if token.is(&["winner", "loser"]) && self.outcome_due && tokens.len() <= 4 {
                self.outcome_due = false;
                say(Statement::Outcome { won: token.text == "winner", amount: None, mentions_seven: false });
            } else if token.is(&["target", "point"]) {
                let fillers = [
                    "is", "now", "set", "to", "point", "number", "value", "of", "still", "was", "will", "be", "the",
                    "a",
                ];
                match number_after(rest, &fillers).and_then(|target| target.number) {
                    Some(target) if previous.is_none_or(|word| word.text != "target") => say(Statement::Target(target)),
                    None if matches!(rest, [is, _] if is.text == "is") && rest[1].text.len() < 3 => {
                        say(Statement::Garbled("The target is 9"))
                    }
                    _ => {}
                }
            } else if token.is(&MONEY) || token.is(&["total", "score", "have", "has", "down", "owe", "up"]) {
                let only_number = tokens.iter().filter(|token| token.number.is_some()).count() == 1;
                let is_money = |next: &Token<'_>| {
                    next.money || token.is(&MONEY) || token.text == "score" && (only_number || has_counts)
                };
                match next.filter(is_money).and_then(|next| next.number) {
                    Some(amount) if !std::mem::replace(&mut spent[next_at], true) => {
                        say(Statement::Money(if token.is(&["down", "owe"]) { -amount.abs() } else { amount }));
                    }
                    None if token.text == "money" && token.labels => say(Statement::Garbled("Money: -$84")),
                    _ => {}
                }
            } else if let Some(amount) = token.number.filter(|_| token.money && !spent[at]) {
                let pays = tokens.iter().any(|word| {
                    word.is(&["pays", "bonus", "get", "gets", "earn", "earned", "extra", "gain", "receive", "rolling"])
                });
                if has_counts || both && number_first {
                    say(Statement::Money(if previous.is_some_and(|word| word.text == "lost") {
                        -amount.abs()
                    } else {
                        amount
                    }));
                } else if let [a, total, pays, _] = tokens
                    && a.text == "a"
                    && pays.text == "pays"
                    && let Some(total) = total.number
                {
                    [Statement::Bonus(amount), Statement::Total(total)].into_iter().for_each(&mut *say);
                } else if mentions_seven && pays {
                    say(Statement::Bonus(amount));
                }
            }
            at += 1;
        }
    }
}
