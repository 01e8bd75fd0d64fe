//! Pig. Roll one die as often as you dare. Holding banks the turn, and a 1 wipes it out.
//!
//! Options: `target`, the score that wins.

use crate::rules::{About, Die, Facts, Game, Options, RaceFacts, Rules, Stop, Table, Value};
use crate::support::error::Result;

const BUST_FACE: i64 = 1;

struct Pig {
    die: Die,
    target: u32,
}

/// `mine` is always the score of the player who holds the die.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Scores {
    mine: u32,
    theirs: u32,
    turn: u32,
}

impl Scores {
    fn end_turn(&mut self, banked: u32, table: &mut Table) {
        *self = Self {
            mine: self.theirs,
            theirs: self.mine + banked,
            turn: 0,
        };
        table.pass();
    }
}

impl Rules for Pig {
    type State = Scores;

    fn about(&self) -> About {
        let target = self.target;
        About::new("Pig")
            .summary(format!("roll one die or hold to bank the turn; a 1 wipes the turn out. First to {target} wins."))
            .two_players()
    }

    fn start(&self) -> Scores {
        Scores::default()
    }

    fn step(&self, scores: &mut Scores, table: &mut Table) -> Result<(), Stop> {
        if scores.turn > 0 && table.choose("", &["roll", "hold"])? == "hold" {
            scores.end_turn(scores.turn, table);
            return Ok(());
        }
        match table.die(&self.die)? {
            BUST_FACE => {
                if scores.turn > 0 {
                    table.say(format_args!(
                        "That loses the turn's {} points.",
                        scores.turn
                    ));
                }
                scores.end_turn(0, table);
            }
            face => {
                scores.turn += face as u32;
                if scores.mine + scores.turn >= self.target {
                    scores.mine += scores.turn;
                    table.say(format_args!("That makes {}.", scores.mine));
                    scores.turn = 0;
                    table.win();
                }
            }
        }
        Ok(())
    }

    fn describe(&self, scores: &Scores) -> Vec<(String, Value)> {
        let fields = [
            ("mine", scores.mine),
            ("theirs", scores.theirs),
            ("turn", scores.turn),
        ];
        fields
            .map(|(name, points)| (name.to_owned(), Value::Number(points.into())))
            .into()
    }
}

pub fn game(name: &str) -> Result<Game> {
    Game::with_maker(
        name,
        Facts {
            race: Some(RaceFacts {
                goal_option: "target",
                pot_key: "turn",
                bust_face: BUST_FACE,
            }),
            ..Facts::default()
        },
        Options::new([("target", 100.into())]),
        |options| {
            Ok(Pig {
                die: Die::new(6)?,
                target: options.number("target", 1..=1_000_000)? as u32,
            })
        },
    )
}
