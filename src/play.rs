//! Running a game into events. Nothing here blocks: a game in progress says what it needs, and waits to be told.

use std::collections::VecDeque;

use crate::contest::{Contest, Progress};
use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::rules::erased::Position;
use crate::rules::faults::{during_step, history};
use crate::rules::source::{Answer, Ask, Log, Source};
use crate::rules::{Die, Ending, Event, Game, Ledger, Quantity, Table, Value};
use crate::words::counted;

/// A game in progress. Clone it to be able to undo.
///
/// ```
/// use mudlark::{Dice, Game, Next, Play};
///
/// let mut play = Play::new(&Game::named("pig")?);
/// let mut dice = Dice::new(7);
/// loop {
///     match play.advance()? {
///         Next::Event(event) => println!("{event:?}"),
///         Next::Roll(_) => play.roll(&mut dice)?,
///         Next::Choose(_) => play.choose(0)?, // never hold
///         _ => break,
///     }
/// }
/// # Ok::<(), mudlark::Error>(())
/// ```
#[derive(Clone)]
pub struct Play {
    game: Game,
    contest: Contest,
    /// The state and the ledger as the current step began, and the answers that it has had since.
    pub(crate) position: Box<dyn Position>,
    ledger: Ledger,
    answers: Vec<Answer>,
    /// How many of the current step's events have been queued.
    told: usize,
    queue: VecDeque<Event>,
    pub(crate) ask: Option<Ask>,
    /// At a choice, the state as the step has changed it so far.
    pub(crate) state_so_far: Vec<(String, Value)>,
    over: bool,
    /// These describe the game as of the last event handed out.
    pub(crate) progress: Progress,
    pub(crate) score: i64,
    pub(crate) rolls: u64,
    pub(crate) seat: usize,
    pub(crate) ending: Option<Ending>,
}

/// What a [`Play`] has to say or to ask.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Next {
    /// Something happened.
    Event(Event),
    /// It needs this many dice, from [`Play::roll`] or [`Play::give`].
    Roll(usize),
    /// It needs one of these options, from [`Play::choose`].
    Choose(Vec<Value>),
    /// Nothing more will happen.
    Over,
}

impl Play {
    /// Starts one game.
    pub fn new(game: &Game) -> Self {
        Self::of(game, Contest::Single)
    }

    pub(crate) fn of(game: &Game, contest: Contest) -> Self {
        Self {
            game: game.clone(),
            position: game.rules.start(),
            ledger: Ledger::default(),
            answers: Vec::new(),
            told: 0,
            queue: [Event::Began].into(),
            ask: None,
            state_so_far: Vec::new(),
            over: false,
            progress: contest.begin(),
            contest,
            score: 0,
            rolls: 0,
            seat: 0,
            ending: None,
        }
    }

    /// Plays one game after another, for as long as it is given dice.
    pub(crate) fn without_end(game: &Game) -> Self {
        Self::of(game, Contest::Series(Vec::new()))
    }

    /// The next event, or else what the game is waiting for.
    ///
    /// # Errors
    /// If the rules fail, or pass a limit.
    pub fn advance(&mut self) -> Result<Next> {
        loop {
            if let Some(event) = self.queue.pop_front() {
                self.hand_out(&event)?;
                return Ok(Next::Event(event));
            }
            match &self.ask {
                Some(Ask::Roll { count, .. }) => return Ok(Next::Roll(*count)),
                Some(Ask::Choice { options, .. }) => return Ok(Next::Choose(options.clone())),
                None if self.over => return Ok(Next::Over),
                None => self.run_step()?,
            }
        }
    }

    /// Rolls the dice that the game is waiting for, one at a time.
    ///
    /// # Errors
    /// If it is not waiting for dice.
    pub fn roll(&mut self, dice: &mut Dice) -> Result<()> {
        let (count, die) = self.wanted()?;
        let sides = (0..count).map(|_| draw(dice, die)).collect();
        self.answer(Answer::Sides(sides));
        Ok(())
    }

    /// Gives the faces of dice that were rolled elsewhere.
    ///
    /// # Errors
    /// If the game wants another number of dice, or the die lacks a face. The game is then unchanged.
    pub fn give(&mut self, faces: &[Value]) -> Result<()> {
        let (count, die) = self.wanted()?;
        if faces.len() != count {
            return Err(Error::input(format!("this roll has {}, not {}", counted(count, "die", "dice"), faces.len())));
        }
        let sides = faces.iter().map(|face| Ok(die.distinct()[die.rank_of(face)?].0)).collect::<Result<_>>()?;
        self.answer(Answer::Sides(sides));
        Ok(())
    }

    /// Picks an option, counting from 0.
    ///
    /// # Errors
    /// If there is no such option. The game is then unchanged.
    pub fn choose(&mut self, option: usize) -> Result<()> {
        match &self.ask {
            Some(Ask::Choice { options, .. }) if option < options.len() => {
                self.answer(Answer::Pick(option));
                Ok(())
            }
            _ => Err(Error::input(format!("there is no option {option} to choose now"))),
        }
    }

    /// The score so far.
    pub fn score(&self) -> i64 {
        self.score
    }

    /// The total of the finished games and of the one in progress.
    pub(crate) fn total(&self) -> i64 {
        self.progress.standing.total.saturating_add(if self.ending.is_some() { 0 } else { self.score })
    }

    pub(crate) fn is_over(&self) -> bool {
        self.over
    }

    /// The roll that the game is waiting for.
    pub(crate) fn wanted(&self) -> Result<(usize, &Die)> {
        match &self.ask {
            Some(Ask::Roll { count, die }) => Ok((*count, die)),
            _ => Err(Error::input("the game is not waiting for dice")),
        }
    }

    fn answer(&mut self, answer: Answer) {
        self.answers.push(answer);
        self.ask = None;
    }

    /// Runs the current step from its start, as far as the answers take it.
    fn run_step(&mut self) -> Result<()> {
        let log = Log { answers: std::mem::take(&mut self.answers), ..Log::default() };
        let mut table = Table::new(Source::Log(log), self.game.about.players, Quantity::Score);
        table.ledger = self.ledger;
        let mut position = self.position.copy();
        let stepped = position.step(&mut table);
        let events = table.events.take().unwrap_or_default();
        if stepped.is_ok() {
            self.queue.extend(events.into_iter().skip(self.told).chain([Event::Stepped]));
            self.queue.extend(table.ledger.ending.map(Event::Ended));
            (self.position, self.ledger, self.told) = (position, table.ledger, 0);
            return Ok(());
        }
        if let Source::Log(log) = &mut table.source {
            (self.answers, self.ask) = (std::mem::take(&mut log.answers), log.ask.take());
        }
        if self.ask.is_none() {
            return Err(self.game.blame(during_step(table.take_fault(), &self.position.describe(), &history(&events))));
        }
        if matches!(self.ask, Some(Ask::Choice { .. })) {
            self.state_so_far = position.describe();
        }
        let told = std::mem::replace(&mut self.told, events.len());
        self.queue.extend(events.into_iter().skip(told));
        Ok(())
    }

    fn hand_out(&mut self, event: &Event) -> Result<()> {
        match *event {
            Event::Began => (self.score, self.seat, self.ending) = (0, self.progress.board.seat, None),
            Event::Rolled(_) => self.rolls += 1,
            Event::Scored(points) | Event::Bonus(points) => self.score += points,
            Event::Passed => self.seat ^= 1,
            Event::Ended(ending) => {
                self.ending = Some(ending);
                self.over = self.contest.record(&mut self.progress, ending, self.score)?;
                if !self.over {
                    (self.position, self.ledger) = (self.game.rules.start(), Ledger::default());
                    self.queue.push_back(Event::Began);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl std::fmt::Debug for Play {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Play").field("game", &self.game).field("score", &self.score).finish_non_exhaustive()
    }
}

/// One of the die's sides. A face list is rolled as a program would: a numbered die picks the place in the list.
pub(crate) fn draw(dice: &mut Dice, die: &Die) -> i64 {
    die.sides()[dice.roll(die.sides().len() as u32) as usize - 1]
}
