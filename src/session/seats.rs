//! Who sits where.

use crate::play::contest::{Contest, check_players};
use crate::rules::Game;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::safe_text::{excerpt, sanitize, width};
use crate::support::tip::{Tip, Tips};
use crate::support::typed::{count, whole, whole_number};

const LONGEST_NAME: usize = 60;

/// A contest, and a name for each seat. A lone player of a one-player game has none.
#[derive(Clone)]
pub struct Seating {
    pub contest: Contest,
    pub names: Vec<String>,
    /// By seat, whether the program plays it.
    pub computers: Vec<bool>,
    /// Whether the names were typed, and not made up.
    are_named: bool,
}

impl Seating {
    /// A two-player game gets two numbered players unless it is given names.
    pub fn new(game: &Game, contest: Contest, names: Option<Vec<String>>) -> Result<Self> {
        contest.check(game)?;
        let are_named = names.is_some();
        let names =
            names.unwrap_or_else(|| numbered_players(if game.about.players == 2 { 2 } else { 0 }));
        if game.about.players == 2 && names.len() != 2 {
            return Err(Error::input(format!(
                "{} is for two players, not {}",
                game.name(),
                names.len()
            )));
        }
        Ok(Self {
            contest,
            computers: vec![false; names.len().max(1)],
            names,
            are_named,
        })
    }

    /// How many players race each other through a game that is written for one.
    pub fn racers(&self, game: &Game) -> usize {
        if self.contest == Contest::Single && game.about.players == 1 {
            self.names.len()
        } else {
            0
        }
    }

    /// Gives the program a seat, by its name or number, or else the last that is free. Where no names were typed, a
    /// new one goes with that seat.
    pub fn seat_computer(&mut self, name: &str, tips: Tips) -> Result<()> {
        let name = sanitize(name.trim());
        let named = self
            .names
            .iter()
            .position(|seat| seat.to_lowercase() == name.to_lowercase());
        let numbered = whole::<usize>(&name)
            .filter(|seat| (1..=self.computers.len()).contains(seat))
            .map(|seat| seat - 1);
        let last_free = self.computers.iter().rposition(|&is_taken| !is_taken);
        let seat = match (named.or(numbered), last_free) {
            (Some(seat), _) => seat,
            (None, Some(seat)) if name.is_empty() => seat,
            (None, Some(seat)) if !self.are_named => {
                if let Some(old_name) = self.names.get_mut(seat) {
                    *old_name = name;
                }
                seat
            }
            _ => {
                return Err(Error::unknown("player", &name, &self.names)
                    .with_note(tips(Tip::ComputerNeedsASeat)));
            }
        };
        self.computers[seat] = true;
        Ok(())
    }
}

fn numbered_players(players: usize) -> Vec<String> {
    (1..=players).map(|seat| format!("Player {seat}")).collect()
}

/// Reads a number of players, or their names with commas between.
pub fn parse_players(label: &str, text: &str) -> Result<Vec<String>> {
    if whole_number(text).is_some() {
        return Ok(numbered_players(
            count(label, text, limits::PLAYERS as u64)? as usize,
        ));
    }
    let may_be_two = |name: &str| {
        name.trim()
            .contains(|c: char| c.is_whitespace() || ";/&+\u{3001}\u{ff0c}".contains(c))
    };
    let text = match text.split_once(',') {
        None if may_be_two(text) => {
            let name = excerpt(text.trim());
            return Err(Error::input(format!("`{name}` would be one player: did you mean a comma between the names?"))
                .with_help(format!("give names such as Ann,Ben; for one player of that name, end it with a comma: '{name},'")));
        }
        Some((only, "")) if may_be_two(only) => only,
        _ => text,
    };
    players_named(text.split(','))
}

/// Makes each name safe, and refuses one that is empty, too long or repeated.
pub fn players_named<'a>(typed: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for name in typed.map(|name| sanitize(name).trim().to_owned()) {
        check_name(&name, &names)?;
        names.push(name);
        check_players(names.len())?;
    }
    Ok(names)
}

fn check_name(name: &str, earlier: &[String]) -> Result<()> {
    if width(name) == 0 {
        return Err(Error::input("a player's name is empty")
            .with_help("give names with commas between, such as Ann,Ben"));
    }
    if width(name) > LONGEST_NAME {
        return Err(Error::input(format!(
            "the name `{}` is longer than {LONGEST_NAME} letters",
            excerpt(name)
        )));
    }
    if earlier
        .iter()
        .any(|other| other.to_lowercase() == name.to_lowercase())
    {
        return Err(Error::input(format!("the name `{name}` is repeated"))
            .with_help("give each player a different name"));
    }
    Ok(())
}
