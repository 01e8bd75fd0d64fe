//! What the page may ask. `src/engine/protocol.ts` has the same shapes.

use mudlark::front_end::{bad_input, decode, limits, report};
use mudlark::{Error, ErrorKind, Place};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::games::{self, GameChoice};
use crate::{checking, odds, playing, tips};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    Catalogue,
    Describe {
        game: GameChoice,
    },
    /// The text of the rule file whose bytes come with the request.
    Decode,
    Play(playing::Game),
    Assignment(playing::Assignment),
    Odds(odds::OddsRequest),
    Best(odds::BestRequest),
    Check(checking::Request),
}

/// What is kept from one request for the next.
#[derive(Default)]
pub struct Engine {
    table: playing::Table,
    solved: odds::Solved,
}

impl Engine {
    pub fn reply(&mut self, request: &[u8], bytes: &[u8]) -> String {
        let request = serde_json::from_slice(request)
            .map_err(|cause| bad_input(format!("the request is damaged: {cause}"), None));
        match request.and_then(|request| self.answer(request, bytes)) {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "problem": problem(&error) }),
        }
        .to_string()
    }

    fn answer(&mut self, request: Request, bytes: &[u8]) -> Result<Json, Error> {
        match request {
            Request::Catalogue => games::catalogue(),
            Request::Describe { game } => games::describe(&game),
            Request::Decode if bytes.len() > limits::RULE_FILE_BYTES => Err(bad_input(
                "the file is larger than the limit of 1 MB for a rule file",
                None,
            )),
            Request::Decode => decode(bytes)
                .map(Json::from)
                .map_err(|why| bad_input(format!("the file is {why}"), None)),
            Request::Play(game) => self.table.scene(game),
            Request::Assignment(assignment) => assignment.output(),
            Request::Odds(request) => self.solved.odds(request),
            Request::Best(request) => self.solved.best(request),
            Request::Check(request) => request.check(bytes),
        }
    }
}

fn problem(error: &Error) -> Json {
    // A dice expression is all on one line.
    let place = error.place().filter(|_| error.kind() != ErrorKind::Input);
    json!({
        "message": error.message(),
        "help": report::error::help(error, tips::for_the_page),
        "notes": error.notes(),
        "line": place.and_then(Place::line),
        "column": place.and_then(Place::column),
    })
}
