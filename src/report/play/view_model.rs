//! A game as it stands, for a front end that draws it whole after each move.

use serde::Serialize;

use super::prompts::option_worth;
use crate::play::columns::Column;
use crate::play::contest::Contest;
use crate::report::document::Document;
use crate::rules::Value;
use crate::session::{Menu, Session};
use crate::support::words::{capitalised, dollars, joined};

/// By custom, a two-player state keeps the scores of whoever holds the dice, and of the other, in these.
const SCORE_FIELDS: [&str; 2] = ["mine", "theirs"];
/// A die with more different faces than this has them typed, and not tapped.
const MAX_FACES_LISTED: usize = 20;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ViewModel {
    /// As they last landed.
    pub dice: Vec<SceneDie>,
    /// Whether the next roll is of fresh dice.
    pub is_new_turn: bool,
    pub heading: Option<String>,
    pub seats: Vec<Seat>,
    pub facts: Vec<Fact>,
    pub racks: Vec<Rack>,
    /// What the last move led to, and the last few hundred lines of the whole game.
    pub news: Document,
    pub history: Document,
    pub wants: Wants,
    pub is_computers_turn: bool,
    pub lacks_some_hints: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SceneDie {
    face: String,
    has_pips: bool,
    is_stuck: bool,
    was_rolled: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seat {
    name: String,
    total: Option<String>,
    is_computer: bool,
    is_up: bool,
    has_won: bool,
}

/// A number or a word of the state.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fact {
    label: String,
    value: String,
}

/// A list of the state, as tiles.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rack {
    label: String,
    tiles: Vec<Tile>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Tile {
    face: String,
    is_gone: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Wants {
    Roll {
        count: usize,
        faces: Vec<String>,
        has_pips: bool,
    },
    Choice {
        question: String,
        options: Vec<Choice>,
        taps: Taps,
    },
    Nothing,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    label: String,
    /// The faces to tap for it, in order of their text.
    pieces: Vec<String>,
    worth: Option<String>,
    is_best: bool,
}

/// What a choice is made on.
#[derive(Serialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Taps {
    Buttons,
    Dice,
    Rack(usize),
}

impl SceneDie {
    pub(super) fn new(column: &Column, has_pips: bool) -> Self {
        Self {
            face: column.face.to_string(),
            has_pips,
            is_stuck: column.stuck,
            was_rolled: column.rolled,
        }
    }
}

/// `dice_left` as `Dice left`.
fn label(field: &str) -> String {
    capitalised(&field.replace('_', " "))
}

fn faces_of(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => items.iter().map(Value::to_string).collect(),
        only => vec![only.to_string()],
    }
}

/// Whether each of some faces can be matched with a different one of the others.
fn are_among(some: &[String], others: &[String]) -> bool {
    let count = |faces: &[String], face| faces.iter().filter(|&other| other == face).count();
    some.iter()
        .all(|face| count(some, face) <= count(others, face))
}

/// A session, with the state that its players are to be shown.
pub(super) struct Look<'a> {
    pub session: &'a Session,
    pub state: Vec<(String, Value)>,
    pub dice: &'a [SceneDie],
}

impl Look<'_> {
    fn amount(&self, points: i64) -> String {
        if self.session.setup.game.facts.is_for_money {
            dollars(points)
        } else {
            points.to_string()
        }
    }

    pub fn seats(&self) -> Vec<Seat> {
        let (seating, play) = (&self.session.setup.seating, self.session.play());
        let winners = if self.session.is_over() {
            self.session.winners()
        } else {
            Vec::new()
        };
        let total = |seat: usize| match seating.contest {
            Contest::Match(_) => play
                .contest_state
                .board
                .totals
                .get(seat)
                .map(|&total| self.amount(total)),
            _ => self
                .state
                .iter()
                .find(|field| field.0 == SCORE_FIELDS[usize::from(seat != play.seat)])
                .map(|field| field.1.to_string()),
        };
        let seat = |(seat, name): (usize, &String)| Seat {
            name: name.clone(),
            total: total(seat),
            is_computer: seating.computers[seat],
            is_up: seat == play.seat && !self.session.is_over(),
            has_won: winners.contains(&seat),
        };
        seating.names.iter().enumerate().map(seat).collect()
    }

    pub fn facts(&self) -> Vec<Fact> {
        let (setup, play) = (&self.session.setup, self.session.play());
        let fact = |label: &str, value: String| Fact {
            label: label.to_owned(),
            value,
        };
        let (standing, is_mud) = (play.contest_state.standing, setup.game.facts.dice_stick);
        let mut facts = match () {
            () if setup.is_open_ended => vec![
                fact("Money", self.amount(play.total())),
                fact("Wins", standing.wins.to_string()),
                fact("Losses", standing.losses.to_string()),
            ],
            () if setup.seating.contest.is_match() => {
                vec![fact("This turn", self.amount(play.score()))]
            }
            () if is_mud || self.session.view().has_scored => {
                vec![fact("Score", self.amount(play.score()))]
            }
            () => Vec::new(),
        };
        if is_mud {
            return facts;
        }
        for (name, value) in &self.state {
            let is_a_total = setup.game.about.players == 2 && SCORE_FIELDS.contains(&name.as_str());
            match value {
                Value::List(_) => {}
                Value::Flag(flag) => facts.push(fact(
                    &label(name),
                    if *flag { "yes" } else { "no" }.to_owned(),
                )),
                _ if is_a_total => {}
                value => facts.push(fact(&label(name), value.to_string())),
            }
        }
        facts
    }

    /// A list that only loses items keeps their places. One that starts empty and holds the dice on show is left out.
    pub fn racks(&self) -> Vec<Rack> {
        let (start, dice) = (
            self.session.setup.game.rules.start().describe(),
            self.dice_faces(),
        );
        let rack = |(name, value): &(String, Value)| {
            let mut left = matches!(value, Value::List(_)).then(|| faces_of(value))?;
            let at_first = start
                .iter()
                .find(|field| field.0 == *name)
                .map_or_else(Vec::new, |field| faces_of(&field.1));
            if at_first.is_empty() && are_among(&left, &dice) {
                return None;
            }
            let all = if are_among(&left, &at_first) {
                at_first
            } else {
                left.clone()
            };
            let tile = |face: String| Tile {
                is_gone: left
                    .iter()
                    .position(|other| *other == face)
                    .map(|at| left.remove(at))
                    .is_none(),
                face,
            };
            Some(Rack {
                label: label(name),
                tiles: all.into_iter().map(tile).collect(),
            })
        };
        self.state.iter().filter_map(rack).collect()
    }

    fn dice_faces(&self) -> Vec<String> {
        self.dice
            .iter()
            .filter(|die| !die.is_stuck)
            .map(|die| die.face.clone())
            .collect()
    }

    pub fn roll(&self) -> Wants {
        let Ok((count, die)) = self.session.play().wanted() else {
            return Wants::Nothing;
        };
        let listed = if die.distinct().len() <= MAX_FACES_LISTED {
            die.distinct()
        } else {
            &[]
        };
        Wants::Roll {
            count,
            faces: listed
                .iter()
                .map(|face| die.face(face.value).to_string())
                .collect(),
            has_pips: die.has_pips(),
        }
    }

    pub fn choice(&self, menu: &Menu) -> Wants {
        let option = |(at, option): (usize, &Value)| {
            let mut pieces = faces_of(option);
            let label = if pieces.is_empty() {
                "none".to_owned()
            } else {
                joined(&pieces, " ")
            };
            pieces.sort();
            let worth = menu
                .worths
                .as_ref()
                .map(|worths| option_worth(worths, at, &self.session.setup.game));
            Choice {
                label,
                pieces,
                worth,
                is_best: menu.worths.as_ref().is_some_and(|worths| worths.best == at),
            }
        };
        let options: Vec<Choice> = menu.options.iter().enumerate().map(option).collect();
        let offers_all = |faces: &[String]| {
            options
                .iter()
                .all(|option| are_among(&option.pieces, faces))
        };
        let open_tiles = |rack: &Rack| {
            Vec::from_iter(
                rack.tiles
                    .iter()
                    .filter(|tile| !tile.is_gone)
                    .map(|tile| tile.face.clone()),
            )
        };
        // Tapping cannot tell two orders of the same faces apart.
        let is_distinct = |at: usize| {
            options[..at]
                .iter()
                .all(|other| other.pieces != options[at].pieces)
        };
        let are_handfuls = menu
            .options
            .iter()
            .all(|option| matches!(option, Value::List(_)))
            && (0..options.len()).all(is_distinct);
        let taps = match self
            .racks()
            .iter()
            .position(|rack| offers_all(&open_tiles(rack)))
        {
            _ if !are_handfuls => Taps::Buttons,
            Some(rack) => Taps::Rack(rack),
            None if offers_all(&self.dice_faces()) => Taps::Dice,
            None => Taps::Buttons,
        };
        Wants::Choice {
            question: menu.question.clone(),
            options,
            taps,
        }
    }
}
