//! A game in play, as one JSON object for each event.

use serde::Serialize;

use crate::report::json::ValueJson;
use crate::rules::{Ending, Event, Value};
use crate::session::Session;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum EventJson<'a> {
    Start {
        game: u64,
        seat: usize,
    },
    Roll {
        seat: usize,
        faces: ValueJson,
    },
    Stuck {
        dice: &'a [usize],
    },
    Target {
        target: i64,
    },
    Bonus {
        points: i64,
        score: i64,
    },
    Score {
        points: i64,
        score: i64,
    },
    Say {
        text: &'a str,
    },
    Choice {
        seat: usize,
        choice: ValueJson,
    },
    Pass {
        seat: usize,
    },
    Result {
        result: &'static str,
        score: i64,
    },
    End {
        seed: Option<u64>,
        score: i64,
        rolls: u64,
        wins: u64,
        losses: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        totals: Option<&'a [i64]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        winners: Option<Vec<usize>>,
    },
}

/// `None` for an event that says nothing.
pub fn event_json<'a>(event: &'a Event, session: &Session) -> Option<EventJson<'a>> {
    let play = session.play();
    let (seat, score) = (play.seat(), play.score());
    Some(match event {
        Event::Began => EventJson::Start {
            game: play.contest_state.standing.games + 1,
            seat,
        },
        Event::Rolled(faces) => EventJson::Roll {
            seat,
            faces: ValueJson(Value::List(faces.clone())),
        },
        Event::Stuck(dice) if !dice.is_empty() => EventJson::Stuck { dice },
        &Event::Target(target) => EventJson::Target { target },
        &Event::Bonus(points) => EventJson::Bonus { points, score },
        &Event::Scored(points) => EventJson::Score { points, score },
        Event::Said(text) => EventJson::Say { text },
        Event::Chose(option) => EventJson::Choice {
            seat,
            choice: ValueJson(option.clone()),
        },
        Event::Passed => EventJson::Pass { seat },
        Event::Ended(Ending::Win) => EventJson::Result {
            result: "win",
            score,
        },
        Event::Ended(Ending::Lose) => EventJson::Result {
            result: "lose",
            score,
        },
        Event::Ended(Ending::Finish) => EventJson::Result {
            result: "finish",
            score,
        },
        Event::Stuck(_) | Event::Forced(_) | Event::Stepped => return None,
    })
}

/// `seed` is `None` if the dice were given.
pub fn end_json(session: &Session, seed: Option<u64>) -> EventJson<'_> {
    let (play, seating) = (session.play(), &session.setup.seating);
    EventJson::End {
        seed,
        score: play.total(),
        rolls: play.rolls,
        wins: play.contest_state.standing.wins,
        losses: play.contest_state.standing.losses,
        totals: seating
            .contest
            .is_match()
            .then_some(&play.contest_state.board.totals),
        winners: (!seating.names.is_empty()).then(|| session.winners()),
    }
}
