//! A match that the page keeps as its seed and its moves, so that shortening the list is an undo.

use serde::Deserialize;

use super::contest::{TypedMatchEnd, seat};
use super::game::{GameChoice, TacticChoice};
use super::wording::Wording;
use crate::dice::{Generator, parse_seed};
use crate::games::is_for_two;
use crate::play::contest::Contest;
use crate::report::play::{Replay, ViewModel, is_craps_dialogue};
use crate::session::{RollSource, Seating, Setup, players_named};
use crate::support::error::{Error, Result};
use crate::support::watch::Watch;

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayRequest {
    start: Arrangement,
    seed: String,
    moves: Vec<Move>,
    hints: bool,
}

#[derive(Clone, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Arrangement {
    game: GameChoice,
    /// With none, one person plays alone, as the player whose `id` is 0.
    players: Vec<Player>,
    end: Option<TypedMatchEnd>,
    /// How the computer chooses.
    against: Option<TacticChoice>,
}

#[derive(Clone, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Player {
    /// It stays the same while others come and go.
    id: u32,
    /// It may be empty.
    name: String,
    is_computer: bool,
}

#[derive(Clone, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
enum Move {
    Roll,
    /// The faces of real dice, as they were typed.
    Enter(String),
    Choose(usize),
    /// Whatever is best. Games stored in version 1 have it.
    ComputerChooses,
    Change(Arrangement),
}

impl Player {
    fn shown_name(&self) -> String {
        let usual = if self.is_computer { "Robot" } else { "Player" };
        match self.name.trim() {
            "" => format!("{usual} {}", u64::from(self.id) + 1),
            name => name.to_owned(),
        }
    }
}

/// An arrangement, ready to be played under.
#[derive(Clone)]
struct Prepared {
    arrangement: Arrangement,
    setup: Setup,
    /// By seat.
    ids: Vec<u32>,
    has_hints: bool,
}

impl Prepared {
    fn new(arrangement: &Arrangement, wording: Wording) -> Result<Self> {
        let (game, mut players) = (arrangement.game.game()?, arrangement.players.clone());
        if is_for_two(&game) {
            let is_free = |id: &u32| arrangement.players.iter().all(|player| player.id != *id);
            players.extend((0..2).filter(is_free).map(|id| Player {
                id,
                name: String::new(),
                is_computer: false,
            }));
            players.truncate(2);
        }
        let mut ids: Vec<u32> = players.iter().map(|player| player.id).collect();
        if (1..ids.len()).any(|seat| ids[..seat].contains(&ids[seat])) {
            return Err(Error::input("the match is damaged: a player has two seats"));
        }
        let seating = if players.is_empty() {
            ids.push(0);
            Seating::new(&game, Contest::Single, None)?
        } else {
            let names: Vec<String> = players.iter().map(Player::shown_name).collect();
            let names = players_named(names.iter().map(String::as_str))?;
            let mut seating = seat(names, arrangement.end.as_ref(), &game, true, wording)?;
            seating.computers = players.iter().map(|player| player.is_computer).collect();
            seating
        };
        let against = arrangement
            .against
            .as_ref()
            .filter(|_| seating.computers.contains(&true));
        let against = against.map(TacticChoice::tactic).transpose()?;
        let mut setup = Setup::new(
            game.with_any_tactics(None, against.as_ref())?,
            seating,
            RollSource::Drawn,
        )?;
        setup.is_open_ended = is_craps_dialogue(&setup.game, &setup.seating);
        Ok(Self {
            arrangement: arrangement.clone(),
            setup,
            ids,
            has_hints: false,
        })
    }
}

/// It keeps the last match as far as it was played, and what was solved for it.
#[derive(Default)]
pub struct MatchPlayer {
    prepared: Vec<Prepared>,
    last: Option<(PlayRequest, Replay)>,
}

impl PlayRequest {
    fn arrangements(&self) -> impl Iterator<Item = &Arrangement> {
        let changes = self.moves.iter().filter_map(|made| {
            if let Move::Change(to) = made {
                Some(to)
            } else {
                None
            }
        });
        [&self.start].into_iter().chain(changes)
    }

    fn goes_on_from(&self, last: &Self) -> bool {
        (&self.start, &self.seed, self.hints) == (&last.start, &last.seed, last.hints)
            && self.moves.starts_with(&last.moves)
    }
}

impl MatchPlayer {
    /// Only the new moves are played, if these go on from the last.
    pub fn play(
        &mut self,
        request: PlayRequest,
        wording: Wording,
        watch: &Watch,
    ) -> Result<ViewModel> {
        let prepared = self.prepare(&request, wording, watch)?;
        let (mut replay, done) = match self.last.take() {
            Some((last, replay)) if request.goes_on_from(&last) => (replay, last.moves.len()),
            _ => {
                let mut replay = Replay::new(
                    prepared[0].setup.clone(),
                    fixed_seed(&request.seed, Generator::default())?,
                )?;
                replay.make(request.moves.is_empty(), |_| Ok(()))?;
                (replay, 0)
            }
        };
        let mut changes = request.moves[..done]
            .iter()
            .filter(|made| matches!(made, Move::Change(_)))
            .count();
        for (at, next) in request.moves.iter().enumerate().skip(done) {
            replay.make(at + 1 == request.moves.len(), |session| match next {
                Move::Roll => session.roll(),
                Move::Enter(faces) => session.enter_roll(&faces.trim().to_lowercase()),
                Move::Choose(option) => session.choose(*option),
                Move::ComputerChooses => session.let_the_computer_choose(watch),
                Move::Change(_) => {
                    let (old, new) = (&prepared[changes], &prepared[changes + 1]);
                    let former: Vec<_> = new
                        .ids
                        .iter()
                        .map(|id| old.ids.iter().position(|other| other == id))
                        .collect();
                    session.rearrange(new.setup.clone(), &former);
                    changes += 1;
                    Ok(())
                }
            })?;
        }
        self.last.insert((request, replay)).1.view_model(watch)
    }

    /// Each of the match's arrangements, in order. Those with the same rules share one solution.
    fn prepare(
        &mut self,
        request: &PlayRequest,
        wording: Wording,
        watch: &Watch,
    ) -> Result<Vec<Prepared>> {
        let mut all: Vec<Prepared> = Vec::new();
        for arrangement in request.arrangements() {
            if !arrangement.game.is_like(&request.start.game) {
                return Err(Error::input("the match is damaged: it changes its game"));
            }
            let known = || all.iter().chain(&self.prepared);
            let prepared = match known()
                .find(|known| known.arrangement == *arrangement && known.has_hints == request.hints)
            {
                Some(known) => known.clone(),
                None => {
                    let mut new = Prepared::new(arrangement, wording)?;
                    if let Some(alike) =
                        known().find(|known| known.arrangement.game == arrangement.game)
                    {
                        new.setup.best = alike.setup.best.clone();
                    }
                    if request.hints {
                        new.setup.add_hints(watch)?;
                    }
                    Prepared {
                        has_hints: request.hints,
                        ..new
                    }
                }
            };
            all.push(prepared);
        }
        self.prepared.clone_from(&all);
        Ok(all)
    }
}

/// The library has no clock, so a seed that stands for one is refused.
pub fn fixed_seed(text: &str, generator: Generator) -> Result<u64> {
    let negative = || {
        Error::input("a negative seed means the clock, so no two runs are alike")
            .with_help("give a seed of 0 or more")
    };
    parse_seed(text, generator)?.ok_or_else(negative)
}
