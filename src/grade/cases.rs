//! Planning games that between them try every rule, by playing the rules themselves.
//!
//! Games are walked at random, leaning to steps that show something new. Those that do are kept.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::steps::{Action, Case, Intent, Rule, Search, Step, Wanted, chain};
use crate::dice::Dice;
use crate::rules::{Ending, Game};
use crate::support::error::Result;

const WALKS: usize = 120;
const MAX_GAMES: usize = 32;
const LONGEST_GAME: usize = 600;
/// How many rolls are looked at before each is chosen, where there are too many to look at all.
const SAMPLED_ROLLS: usize = 40;
const MAX_STATES: usize = 12;

pub struct Cases {
    /// Whole games, the shortest first.
    pub games: Vec<Case>,
    /// Several games in a row, to see what one leaves behind for the next.
    pub chains: Vec<Case>,
    pub rules: Vec<Rule>,
    pub players: usize,
}

/// A step that could be taken next, with the game after it.
struct Branch {
    step: Step,
    walk: Search,
    /// Whether a total of one more or one less would decide otherwise about the end of the game.
    is_an_edge: bool,
}

struct Planner {
    dice: Dice,
    players: usize,
    covered: FxHashSet<u64>,
    states: Vec<Vec<i64>>,
}

impl Cases {
    pub fn plan(game: &Game) -> Result<Self> {
        let (start, players) = (Search::start(game)?, game.about.players);
        let mut planner = Planner {
            dice: Dice::new(614),
            players,
            covered: FxHashSet::default(),
            states: Vec::new(),
        };
        let (mut games, mut idle_walks) = (Vec::new(), 0);
        for number in 0..WALKS {
            let walked = planner.walk(start.clone(), number)?;
            idle_walks = if walked.is_some() { 0 } else { idle_walks + 1 };
            games.extend(walked);
            if games.len() == MAX_GAMES || idle_walks == 12 {
                break;
            }
        }
        games.sort_by_key(Vec::len);
        let mut rules: Vec<Rule> = games
            .iter()
            .flatten()
            .filter_map(|step| step.rule)
            .collect();
        rules.sort();
        rules.dedup();
        let chains = if players == 1 {
            chains(&games)
        } else {
            Vec::new()
        };
        Ok(Self {
            games,
            chains,
            rules,
            players,
        })
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.games.iter().flatten()
    }

    pub fn is_won_or_lost(&self) -> bool {
        self.players == 1
            && self
                .steps()
                .any(|step| matches!(step.ending, Some(Ending::Win | Ending::Lose)))
    }

    pub fn has_points(&self) -> bool {
        self.players == 1 && self.steps().any(|step| step.points != 0)
    }
}

/// Each way of ending comes before and after each other, and twice running, so that totals must add up.
fn chains(games: &[Case]) -> Vec<Case> {
    let mut kinds: Vec<&Case> = Vec::new();
    let kind = |game: &Case| game.last().map(|step| (step.rule, game.len() > 2));
    for game in games {
        if kinds.len() < 5 && kinds.iter().all(|known| kind(known) != kind(game)) {
            kinds.push(game);
        }
    }
    if let ([_] | [_, _], Some(longest)) = (&kinds[..], games.last()) {
        kinds.push(longest);
    }
    let from = |first: usize| {
        let order = [0, 0, 0, 1, 2, 3, 4, 3, 1, 4, 2, 0];
        chain(
            order
                .iter()
                .map(|offset| kinds[(first + offset * (1 + first % 2)) % kinds.len()]),
        )
    };
    (0..kinds.len().min(4)).map(from).collect()
}

impl Planner {
    fn one_of(&mut self, count: usize) -> usize {
        self.dice.roll(count as u32) as usize - 1
    }

    /// A whole game, if it shows anything new. Early walks are short, so that most faults are met in few rolls.
    fn walk(&mut self, mut walk: Search, number: usize) -> Result<Option<Case>> {
        let (known, mut case, mut is_just_short) = (self.covered.clone(), Case::new(), false);
        while case.len() < LONGEST_GAME {
            let mut branches = self.branches(&walk)?;
            if branches.is_empty() {
                break;
            }
            let mut best = (i64::MIN, 0);
            for (at, branch) in branches.iter().enumerate() {
                let appeal = match self.players {
                    1 => self.appeal_alone(branch, case.len(), number),
                    _ => self.appeal_in_a_race(branch, &case, number, is_just_short),
                };
                best = best.max((appeal * 1000 + self.one_of(1000) as i64, at));
            }
            let chosen = branches.swap_remove(best.1);
            let mut topics = self.topics(&chosen);
            if chosen.step.ending.is_some() && number < 8 + (2 - self.players) * 4 {
                topics.push(FxBuildHasher.hash_one(number));
            }
            self.covered.extend(topics);
            (walk, is_just_short) = (chosen.walk, chosen.is_an_edge && number % 8 / 2 == 2);
            case.push(chosen.step);
        }
        if case.last().is_none_or(|step| step.ending.is_none()) {
            self.covered = known;
            return Ok(None);
        }
        Ok((self.covered.len() > known.len()).then_some(case))
    }

    fn novelty(&mut self, branch: &Branch) -> i64 {
        let topics = self.topics(branch);
        topics
            .iter()
            .filter(|topic| !self.covered.contains(topic))
            .count() as i64
    }

    fn appeal_alone(&mut self, branch: &Branch, length: usize, number: usize) -> i64 {
        let (is_new, ends) = (self.novelty(branch) > 0, branch.step.ending.is_some());
        let wants_to_end = length >= [1, 1, 12][number % 3];
        let dawdles = branch.step.before == branch.step.after && !ends;
        match (is_new, ends == wants_to_end) {
            // A long game opens with a few rolls that change nothing but the score, so that it is seen to add up.
            _ if dawdles
                && !wants_to_end
                && (length < 3
                    || length < 8 && branch.step.points != 0 && self.one_of(30) == 0)
                && number % 3 == 2 =>
            {
                6
            }
            (true, true) => 4 + i64::from(dawdles),
            (true, false) => 3,
            (false, _) if length == 0 => i64::from(!ends),
            (false, _) => i64::from(ends) + i64::from(!dawdles),
        }
    }

    /// In six walks of eight one seat races while the other passes at once, since that seat may be a computer's. The
    /// racer meets the goal exactly, passes it, or first stops just short of it.
    fn appeal_in_a_race(
        &mut self,
        branch: &Branch,
        case: &Case,
        number: usize,
        is_just_short: bool,
    ) -> i64 {
        let (step, style) = (&branch.step, number % 8);
        if style < 6 && step.seat != style % 2 {
            return i64::from(step.passes);
        }
        let in_turn = case
            .iter()
            .rev()
            .take_while(|step| !step.passes)
            .filter(|step| step.is_a_roll())
            .count();
        let turns = case
            .iter()
            .filter(|other| other.passes && other.seat == step.seat)
            .count();
        if !step.is_a_roll() {
            let is_risky = turns == 2 && in_turn < 3;
            let holds =
                is_just_short || !is_risky && in_turn >= 2 + (turns + number) % 3 + turns / 3 * 2;
            return i64::from((step.intent == Some(Intent::Hold)) == holds);
        }
        match (step.ending.is_some(), step.passes) {
            (true, _) if style / 2 == 2 => 3,
            (true, _) => 3 + 3 * i64::from(branch.is_an_edge == (style / 2 == 0)),
            (_, true) => 7 * i64::from(turns == 2 && in_turn == 2),
            _ if branch.is_an_edge && style / 2 == 2 => 5,
            _ => 1 + self.novelty(branch).min(1),
        }
    }

    fn branches(&mut self, walk: &Search) -> Result<Vec<Branch>> {
        let moves: Vec<Action> = match walk.wanted() {
            Wanted::Nothing => Vec::new(),
            Wanted::Pick(options) => (0..options.min(SAMPLED_ROLLS)).map(Action::Pick).collect(),
            Wanted::Roll(count, sides) => self
                .rolls(count, sides)
                .into_iter()
                .map(Action::Roll)
                .collect(),
        };
        let mut branches = Vec::new();
        for action in &moves {
            let mut walk = walk.clone();
            branches.push(Branch {
                step: walk.take(action)?,
                walk,
                is_an_edge: false,
            });
        }
        let ends = |branch: &Branch| {
            (
                branch.step.total(),
                branch.step.ending.is_some(),
                branch.step.passes,
            )
        };
        let all: Vec<_> = branches.iter().map(ends).collect();
        for branch in &mut branches {
            let (total, ends, _) = ends(branch);
            branch.is_an_edge = all.contains(&(total + if ends { -1 } else { 1 }, !ends, false));
        }
        Ok(branches)
    }

    fn rolls(&mut self, count: usize, sides: i64) -> Vec<Vec<i64>> {
        match sides
            .checked_pow(count as u32)
            .filter(|&all| all <= SAMPLED_ROLLS as i64)
        {
            Some(all) => (0..all)
                .map(|roll| {
                    (0..count as u32)
                        .map(|place| roll / sides.pow(place) % sides + 1)
                        .collect()
                })
                .collect(),
            // Some rolls use only a few faces, since chance seldom gives those.
            None => (0..SAMPLED_ROLLS)
                .map(|number| {
                    let palette: Vec<i64> = (0..[2, 3, 12, 12][number % 4])
                        .map(|_| self.dice.roll(sides as u32).into())
                        .collect();
                    (0..count)
                        .map(|_| palette[self.one_of(palette.len())])
                        .collect()
                })
                .collect(),
        }
    }

    /// What a step would try: its rule with each total and state, or with each face in each place.
    fn topics(&mut self, branch: &Branch) -> Vec<u64> {
        let step = &branch.step;
        if self.players == 2 {
            let is_a_pair = matches!(step.faces(), [a, b] if a == b);
            return vec![topic(
                step,
                (step.total() * i64::from(step.ending.is_none()), is_a_pair),
            )];
        }
        if self.states.len() < MAX_STATES && !self.states.contains(&step.before) {
            self.states.push(step.before.clone());
        }
        let state = self.states.iter().position(|state| *state == step.before);
        let pick = step.intent.as_ref();
        let mut topics = vec![topic(
            step,
            (state, pick, step.stuck.len(), step.points.signum()),
        )];
        if step.faces().len() <= 2 && step.stuck.is_empty() && step.rule != Some(Rule::NoneStick) {
            topics.push(topic(step, (state, step.total().min(40), step.points)));
        } else if step.ending.is_none() || step.faces().len() == 1 {
            let places = step.faces().iter().enumerate().take(8);
            topics.extend(places.map(|(place, &face)| topic(step, (place, face.min(12)))));
        }
        topics
    }
}

fn topic(step: &Step, detail: impl Hash) -> u64 {
    FxBuildHasher.hash_one((step.rule, step.seat, detail))
}
