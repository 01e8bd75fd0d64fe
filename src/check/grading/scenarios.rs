//! Short games that between them meet every situation, found by playing the rules themselves.

use std::collections::{BTreeMap, BTreeSet};

use super::situation::{Detail, Situation};
use crate::check::profile::Kind;
use crate::check::replay::Theory;
use crate::dice::Dice;
use crate::support::error::Result;

/// A situation that comes once in 2,000 rolls is found all but once in 20,000 times.
const ROLLS_TRIED: usize = 20_000;
const LONGEST_GAME: usize = 200;
/// A rule with more details than this is tested as one.
const MOST_DETAILS: usize = 20;
/// Enough for two players to have the same game in each of six rounds.
const REPEATS_FOR_A_TIE: usize = 12;
/// One more than the most that C's `rand()` returns.
const DRAWS: u32 = 1 << 31;

pub struct Scenarios {
    /// What a program must be seen to get right.
    pub wanted: BTreeSet<Situation>,
    /// The draws for each steered run.
    pub scripts: Vec<Vec<u32>>,
}

#[derive(Clone, Default)]
struct Playout {
    /// The draws of each roll.
    rolls: Vec<Vec<u32>>,
    meets: BTreeSet<Situation>,
}

impl Scenarios {
    pub fn of(theory: &Theory) -> Result<Self> {
        let shortest = shortest_playouts(theory)?;
        let details_of = |situation: &Situation| {
            shortest
                .keys()
                .filter(|other| other.rule == situation.rule)
                .count()
        };
        let broadened = |situation: &Situation| match details_of(situation) {
            ..=MOST_DETAILS => *situation,
            _ => Situation {
                detail: Detail::Any,
                ..*situation
            },
        };
        let (mut wanted, mut games) = (BTreeSet::new(), Vec::new());
        for (situation, playout) in &shortest {
            if !wanted.contains(&broadened(situation)) {
                wanted.extend(playout.meets.iter().map(broadened));
                games.push(playout);
            }
        }
        // A race is replayed a turn at a time, so no playout has its end.
        wanted.extend(theory.profile.goal().map(|_| Situation::GAME_ENDS));
        // A program may play one game or many, so each game opens one script and follows in two others.
        let script_from = |first: usize| {
            let three = games
                .iter()
                .cycle()
                .skip(first)
                .step_by(games.len() / 3 + 1)
                .take(3);
            three.flat_map(|game| game.rolls.concat()).collect()
        };
        let mut scripts: Vec<Vec<u32>> = (0..games.len()).map(script_from).collect();
        if theory.profile.kind == Kind::Sticking {
            scripts.extend(
                games
                    .iter()
                    .max_by_key(|game| game.rolls.len())
                    .into_iter()
                    .flat_map(|game| ties(game)),
            );
        }
        Ok(Self { wanted, scripts })
    }
}

/// The same game for two players who play one after the other, and for two who take a roll each.
fn ties(game: &Playout) -> [Vec<u32>; 2] {
    let in_step: Vec<u32> = game.rolls.iter().flat_map(|roll| roll.repeat(2)).collect();
    [
        game.rolls.concat().repeat(REPEATS_FOR_A_TIE),
        in_step.repeat(REPEATS_FOR_A_TIE / 2),
    ]
}

fn shortest_playouts(theory: &Theory) -> Result<BTreeMap<Situation, Playout>> {
    let (mut shortest, mut dice, mut rolls) =
        (BTreeMap::<Situation, Playout>::new(), Dice::new(0), 0);
    while rolls < ROLLS_TRIED {
        let playout = play_a_round(theory, &mut dice)?;
        rolls += playout.rolls.len().max(1);
        for &situation in &playout.meets {
            if shortest
                .get(&situation)
                .is_none_or(|best| playout.rolls.len() < best.rolls.len())
            {
                shortest.insert(situation, playout.clone());
            }
        }
    }
    Ok(shortest)
}

/// One game, or one turn of a race, with any choices made at random.
fn play_a_round(theory: &Theory, dice: &mut Dice) -> Result<Playout> {
    let mut playout = Playout::default();
    let mut ways = theory.start().ready(theory);
    while !ways.is_empty() && playout.rolls.len() < LONGEST_GAME {
        let standing = ways.swap_remove(dice.roll(ways.len() as u32) as usize - 1);
        if !playout.rolls.is_empty() {
            playout.meets.insert(Situation::of(&standing, theory));
            if standing.ends_round() {
                break;
            }
        }
        let (count, die) = standing.table.play.wanted()?;
        let sides = die.sides().len() as u32;
        let places: Vec<u32> = (0..count).map(|_| dice.roll(sides) - 1).collect();
        let faces = places
            .iter()
            .map(|&place| die.sides()[place as usize])
            .collect();
        playout
            .rolls
            .push(places.iter().map(|&place| draw_for(place, sides)).collect());
        ways = standing.rolled(faces, &theory.profile)?;
    }
    Ok(playout)
}

/// A number that picks this side both as a remainder and as a share of the whole range.
fn draw_for(place: u32, sides: u32) -> u32 {
    let middle = DRAWS / sides * place + DRAWS / sides / 2;
    middle - middle % sides + place
}
