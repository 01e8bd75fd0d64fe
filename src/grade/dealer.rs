//! Playing one case with a program: dealing its dice, answering its prompts and keeping its clock.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::layout::DrawLayout;
use super::printed::{NAMES, Printed};
use super::program::{DrawOperator, Input, RunEnd};
use super::prompts::Prompt;
use super::run::{Run, RunEvent, Scene, Typed, text_of};
use super::steps::{Case, Intent};
use super::typist::{PendingInput, Typist};

/// So many answers, or draws that are no dice, without a die between them are getting nowhere.
const MAX_IDLE_ANSWERS: usize = 24;
const MAX_COINS: usize = 300;
/// A blind run goes on for so many answers, and holds at every third chance.
const BLIND_ANSWERS: usize = 150;
/// After so many tries, a prompt is taken to have no way to quit.
const WAYS_TO_QUIT: usize = 9;
const MILLISECONDS_AN_ANSWER: u64 = 3000;

/// How a run is played, apart from its dice.
#[derive(Clone)]
pub struct Manner {
    pub clock: u64,
    pub seed: i64,
    /// Whether to quit at the first chance after a game.
    pub quits: bool,
    /// What to type after any seed, whatever the prompts say. The run is left when these run out.
    pub keys: Option<VecDeque<&'static str>>,
    /// The faces to go round once the case is over.
    pub cycle: Vec<i64>,
    /// Whether draws are spread over their face's share, so that other ways of making a die would give other faces.
    pub scatters: bool,
    pub zeroed: bool,
    /// Whether the program rolls its own dice, so that we cannot tell where it is in a game.
    pub plays_blind: bool,
}

impl Default for Manner {
    fn default() -> Self {
        Self {
            clock: 1_700_000_000_000,
            seed: 614,
            quits: false,
            keys: None,
            cycle: Vec::new(),
            scatters: false,
            zeroed: false,
            plays_blind: false,
        }
    }
}

pub struct Dealer<'a> {
    run: Run,
    layout: &'a DrawLayout,
    typist: &'a Typist<'a>,
    manner: Manner,
    /// The roll that passes the dice on at once, if the game is a race.
    idle_roll: &'a [i64],
    /// The step that comes next, and what is still to be dealt before it: spare faces, and then a roll's.
    next: usize,
    lead: VecDeque<i64>,
    roll: VecDeque<i64>,
    has_asked: bool,
    /// The prompts at which choices were made.
    choice_prompts: Vec<String>,
    repeats: FxHashMap<(String, Intent), usize>,
    idle: usize,
    looks_at_the_clock: u64,
    heard: String,
}

impl<'a> Dealer<'a> {
    pub fn new(
        case: Case,
        layout: &'a DrawLayout,
        typist: &'a Typist<'a>,
        manner: Manner,
        idle_roll: &'a [i64],
    ) -> Self {
        let run = Run {
            case,
            events: Vec::new(),
            intro: Printed::default(),
            scenes: Vec::new(),
            stop: RunEnd::Left,
            wanted_a_die: false,
            unasked: None,
            had_overtime: false,
        };
        Self {
            run,
            layout,
            typist,
            manner,
            idle_roll,
            next: 0,
            lead: VecDeque::new(),
            roll: VecDeque::new(),
            has_asked: false,
            choice_prompts: Vec::new(),
            repeats: FxHashMap::default(),
            idle: 0,
            looks_at_the_clock: 0,
            heard: String::new(),
        }
    }

    pub fn finish(mut self, stop: RunEnd) -> Run {
        let run = &mut self.run;
        let mut end = run.events.len();
        for scene in run.scenes.iter_mut().rev() {
            scene.events.end = std::mem::replace(&mut end, scene.events.start);
            scene.printed = Printed::of(&text_of(&run.events[scene.events.clone()]));
        }
        run.intro = Printed::of(&text_of(&run.events[..end]));
        run.stop = stop;
        self.run
    }

    fn begin_scene(&mut self, step: usize) {
        let (start, is_whole) = (self.run.events.len(), !self.run.case[step].is_a_roll());
        self.run.scenes.push(Scene {
            step,
            events: start..start,
            printed: Printed::default(),
            is_whole,
            is_split: false,
        });
    }

    /// The scene of the roll that is being dealt, if one is.
    fn open_scene(&mut self) -> Option<&mut Scene> {
        self.run.scenes.last_mut().filter(|scene| !scene.is_whole)
    }

    fn sides(&self) -> i64 {
        let (past, coming) = self
            .run
            .case
            .split_at(self.next - usize::from(!self.roll.is_empty() && self.next > 0));
        coming
            .iter()
            .chain(past.iter().rev())
            .find(|step| step.is_a_roll())
            .map_or(6, |step| step.sides)
    }

    fn last_step_ended(&self) -> bool {
        self.next > 0 && self.roll.is_empty() && self.run.case[self.next - 1].ending.is_some()
    }

    /// Whether a race has been won by the rules, and the program has yet to say so.
    fn is_unsettled(&self) -> bool {
        let since = self.run.scenes.last().map_or(0, |scene| scene.events.start);
        let has_claimed = || {
            Printed::of(&text_of(&self.run.events[since..]))
                .sentences
                .iter()
                .any(|sentence| sentence.claim.is_some_and(|claim| !claim.may_remind))
        };
        !self.idle_roll.is_empty() && self.last_step_ended() && !has_claimed()
    }

    fn next_face(&mut self) -> Option<i64> {
        if self.roll.is_empty() && self.lead.is_empty() {
            if let Some(pick) = self
                .run
                .case
                .get(self.next)
                .filter(|step| !step.is_a_roll())
            {
                if !self.has_asked || pick.rule.is_some() {
                    self.run.unasked = Some(pick.seat);
                    return None;
                }
                self.next += 1;
            }
            if self.next < self.run.case.len() {
                let (lead, roll) = self.layout.deal(&self.run.case, self.next);
                (self.lead, self.roll, self.next) = (lead.into(), roll.into(), self.next + 1);
            } else if !self.run.had_overtime && self.is_unsettled() {
                (self.lead, self.run.had_overtime) = (self.idle_roll.to_vec().into(), true);
            }
        }
        if let Some(face) = self.lead.pop_front() {
            return Some(face);
        }
        let face = self.roll.pop_front()?;
        if self.open_scene().is_none() {
            self.begin_scene(self.next - 1);
        }
        let is_last = self.roll.is_empty();
        self.open_scene()?.is_whole = is_last;
        Some(face)
    }

    /// What the program is meant to do at this prompt, and whether that is a choice of the rules'.
    fn intent(&self, prompt: &Prompt) -> (Intent, bool) {
        let is_known = self.choice_prompts.contains(&prompt.words);
        let pick = self
            .run
            .case
            .get(self.next)
            .and_then(|step| step.intent.clone());
        let tries = self
            .repeats
            .get(&(prompt.words.clone(), Intent::Quit))
            .unwrap_or(&0);
        let has_held = self
            .repeats
            .keys()
            .any(|(_, intent)| *intent == Intent::Hold);
        let holds = !self.idle_roll.is_empty()
            && self.idle.is_multiple_of(3)
            && !prompt.offered(&Intent::Hold).is_empty();
        match pick {
            _ if self.manner.plays_blind && self.idle > BLIND_ANSWERS => (Intent::Quit, false),
            _ if self.manner.plays_blind => {
                (if holds { Intent::Hold } else { Intent::GoOn }, false)
            }
            _ if !self.roll.is_empty()
                || prompt.is_a_pause() && prompt.offered(&Intent::Quit).is_empty() =>
            {
                (Intent::GoOn, false)
            }
            // Many programs let a player who has reached the goal win only by holding.
            _ if is_known && !has_held && !self.run.had_overtime && self.is_unsettled() => {
                (Intent::Hold, true)
            }
            _ if self.manner.quits && self.last_step_ended() && *tries < WAYS_TO_QUIT => {
                (Intent::Quit, false)
            }
            Some(intent) => (intent, true),
            None => (Intent::GoOn, is_known),
        }
    }

    fn typed_for(&mut self, prompt: &Prompt, text: &str) -> Option<Typed> {
        if let Some(keys) = self.manner.keys.as_mut() {
            let is_for_the_seed = self.run.typed().next().is_none()
                && (prompt.mentions("seed") || !prompt.has_keys());
            let text = if is_for_the_seed {
                self.manner.seed.to_string()
            } else {
                keys.pop_front()?.to_owned()
            };
            return Some(Typed {
                text,
                prompt: prompt.words.clone(),
                intent: Intent::GoOn,
                was_offered: true,
            });
        }
        let (intent, is_a_choice) = self.intent(prompt);
        let repeats = self
            .repeats
            .entry((prompt.words.clone(), intent.clone()))
            .or_default();
        let first_scene = self
            .run
            .scenes
            .first()
            .map_or(self.run.events.len(), |scene| scene.events.start);
        let names_given = self
            .run
            .typed()
            .filter(|typed| NAMES.contains(&typed.text.as_str()))
            .count();
        let question = PendingInput {
            text,
            prompt,
            intro: &text_of(&self.run.events[..first_scene]),
            intent,
            is_a_choice,
            repeats: *repeats,
            names_given,
            seed: self.manner.seed,
        };
        *repeats += 1;
        let typed = self.typist.answer(&question);
        if is_a_choice
            && let Some(pick) = self
                .run
                .case
                .get(self.next)
                .filter(|step| !step.is_a_roll())
        {
            let leads_to_a_roll = pick.rule.is_none()
                && self
                    .run
                    .case
                    .get(self.next + 1)
                    .is_some_and(|step| step.is_a_roll());
            self.choice_prompts.push(prompt.words.clone());
            self.has_asked = leads_to_a_roll;
            if pick.rule.is_some() {
                self.begin_scene(self.next);
            }
            self.next += usize::from(!leads_to_a_roll);
        }
        Some(typed)
    }
}

impl DrawOperator for Dealer<'_> {
    fn print(&mut self, text: &str) {
        if let Some(scene) = self.open_scene()
            && !text.is_empty()
        {
            scene.is_split = true;
        }
        self.heard += text;
        match self.run.events.last_mut() {
            Some(RunEvent::Text(so_far)) => *so_far += text,
            _ if text.is_empty() => {}
            _ => self.run.events.push(RunEvent::Text(text.to_owned())),
        }
    }

    fn read(&mut self) -> Option<Input> {
        (self.idle, self.looks_at_the_clock) = (self.idle + 1, 0);
        self.manner.clock += MILLISECONDS_AN_ANSWER;
        if self.idle
            > MAX_IDLE_ANSWERS
                + if self.manner.plays_blind {
                    BLIND_ANSWERS
                } else {
                    0
                }
        {
            return (self.manner.quits && self.idle == MAX_IDLE_ANSWERS + 1).then_some(Input::End);
        }
        // A program that reads again and says nothing is still at its last prompt.
        let mut said = self
            .run
            .events
            .iter()
            .rev()
            .filter_map(|event| match event {
                RunEvent::Text(text) if text.contains(char::is_alphabetic) => Some(text.clone()),
                _ => None,
            });
        let (before, before_last) = (said.next(), said.next());
        let heard = std::mem::take(&mut self.heard);
        let text = if heard.contains(char::is_alphabetic) {
            heard
        } else {
            before.unwrap_or_default()
        };
        // With no dice to go by, a reply that has a new number in it is taken for progress.
        if self.manner.plays_blind
            && self.idle <= BLIND_ANSWERS
            && before_last.is_none_or(|earlier| earlier != text)
            && text.contains(|c: char| c.is_ascii_digit())
        {
            self.repeats.clear();
        }
        let typed = self.typed_for(&Prompt::of(&text), &text)?;
        let line = typed.text.clone();
        self.run.events.push(RunEvent::Typed(typed));
        Some(Input::Line(line))
    }

    fn draw(&mut self, range: Option<u64>) -> Option<Vec<u32>> {
        let (map, sides) = (self.layout.map, self.sides());
        self.looks_at_the_clock = 0;
        if let Some(range) = range.filter(|&range| range != map.range(sides)) {
            let in_a_row = self
                .run
                .events
                .iter()
                .rev()
                .take_while(|event| event.face().is_none());
            let coins = in_a_row
                .filter(|event| matches!(event, RunEvent::Coin(_)))
                .count();
            self.run.events.push(RunEvent::Coin(range));
            return (coins < MAX_COINS).then(|| vec![self.layout.coin + coins as u32 / 8]);
        }
        let Some(face) = self.next_face() else {
            self.run.wanted_a_die = true;
            // A cycle is dealt once. A program that asks again is stopped, or its record would grow without end.
            let faces = std::mem::take(&mut self.manner.cycle);
            let cycle: Vec<u32> = faces
                .iter()
                .map(|&face| map.draw_for(face, sides, 50))
                .collect();
            let (&face, &raw) = faces.first().zip(cycle.first())?;
            self.run.events.push(RunEvent::Die { face, raw, range });
            return Some(cycle);
        };
        self.repeats
            .retain(|(_, intent), _| *intent == Intent::Quit);
        (self.idle, self.has_asked) = (0, false);
        let scatter = (self.run.events.len() as u64 + self.manner.clock) * 37 % 91 + 5;
        let raw = map.draw_for(face, sides, if self.manner.scatters { scatter } else { 50 });
        self.run.events.push(RunEvent::Die { face, raw, range });
        Some(vec![raw])
    }

    fn seed(&mut self, seed: &str) {
        self.run.events.push(RunEvent::Seed(seed.to_owned()));
    }

    /// A loop that waits for the clock sees it run ever faster.
    fn clock(&mut self) -> u64 {
        self.looks_at_the_clock += 1;
        self.manner.clock += self.looks_at_the_clock.min(1000);
        self.manner.clock
    }

    fn sleep(&mut self, milliseconds: u64) {
        self.manner.clock += milliseconds.min(1 << 30);
    }

    fn misuse(&mut self, what: &str) {
        self.run.events.push(RunEvent::Misuse(what.to_owned()));
    }
}
