//! Replays a transcript's dice through a game's rules, and compares what it states with what the rules state.

use super::statement::{Fault, Kind, Statement};
use crate::columns::Columns;
use crate::error::{Error, Result};
use crate::play::{Next, Play};
use crate::rules::{Die, Ending, Event, Family, Game, Value};
use crate::words::{counted, dollars, joined};

pub struct Judge {
    pub game: Game,
    play: Play,
    columns: Columns,
    /// Faces that do not yet make up a roll.
    spare: Vec<Value>,
    last: LastRoll,
    target: Option<i64>,
    rolls_in_game: i64,
    /// Whether the rules say which dice stick. A rule file's do not.
    states_stuck: bool,
    /// What a captured score can still be: the game's own, and the total of all games.
    readings: [bool; 2],
    quit: bool,
    /// Whether a roll has been announced, and its dice not yet read.
    dice_due: bool,
    pub rolls: u64,
    pub games: u64,
    pub compared: [u64; Kind::COUNT],
    pub fault: Option<Fault>,
    /// The rolls since this was last emptied.
    pub rolled: Vec<(Die, Vec<Value>)>,
}

/// What the rules made of the last roll, and what the transcript has said of it.
#[derive(Default)]
struct LastRoll {
    faces: Vec<Value>,
    total: i64,
    score_before: i64,
    bonus: i64,
    points: i64,
    stuck: bool,
    stated_bonus: bool,
    stated_outcome: bool,
    stated_score: bool,
}

type Verdict = std::result::Result<(), Fault>;

impl Judge {
    pub fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            play: Play::without_end(game),
            columns: Columns::default(),
            spare: Vec::new(),
            last: LastRoll::default(),
            target: None,
            rolls_in_game: 0,
            states_stuck: false,
            readings: [game.family != Family::Craps, true],
            quit: false,
            dice_due: false,
            rolls: 0,
            games: 0,
            compared: [0; Kind::COUNT],
            fault: None,
            rolled: Vec::new(),
        }
    }

    fn mid_game(&self) -> bool {
        self.rolls_in_game > 0 && self.play.ending.is_none()
    }

    pub fn is_incomplete(&self) -> bool {
        (self.mid_game() || !self.spare.is_empty()) && !self.quit
    }

    /// The die that the game first rolls.
    pub fn first_die(game: &Game) -> Result<Die> {
        Ok(Self::new(game).next_roll()?.1)
    }

    /// An error is the fault of the rules, not of the transcript.
    pub fn hear(&mut self, line: u64, statement: &Statement) -> Result<()> {
        if self.fault.is_some() {
            return Ok(());
        }
        let verdict = match statement {
            Statement::Roll(faces) => self.roll(faces)?,
            Statement::Faces(faces) => self.faces(faces)?,
            Statement::Row(cells) => self.row(cells)?,
            &Statement::Heading(dice) if self.rolls == 0 && self.is_mud() => {
                let wanted = self.next_roll()?.0;
                agree("the number of dice", dice, wanted)
                    .map_err(|fault| fault.because(format!("if that was the assignment, add --set dice={dice}")))
            }
            _ => self.figure(statement),
        };
        self.fault = verdict.err().map(|fault| Fault { line, ..fault });
        Ok(())
    }

    fn is_mud(&self) -> bool {
        matches!(self.game.family, Family::Mud { .. })
    }

    /// The program was run again, so its score starts from nothing.
    pub fn start_again(&mut self) {
        (self.play, self.last, self.rolls_in_game) = (Play::without_end(&self.game), LastRoll::default(), 0);
    }

    /// Runs the rules until they want dice, or a game ends.
    fn catch_up(&mut self) -> Result<()> {
        loop {
            let event = match self.play.advance()? {
                Next::Event(event) => event,
                Next::Choose(_) => {
                    return Err(Error::input(format!(
                        "{} has choices, which a transcript's dice do not show",
                        self.game.name()
                    ))
                    .help("only games without choices can be checked"));
                }
                _ => return Ok(()),
            };
            self.columns.follow(&event);
            match event {
                Event::Began => (self.target, self.rolls_in_game) = (None, 0),
                Event::Stuck(places) => (self.states_stuck, self.last.stuck) = (true, !places.is_empty()),
                Event::Target(target) => self.target = Some(target),
                Event::Bonus(points) => self.last.bonus = points,
                Event::Scored(points) => self.last.points = points,
                Event::Ended(_) => {
                    self.games += 1;
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    fn next_roll(&mut self) -> Result<(usize, Die)> {
        if self.play.wanted().is_err() {
            self.catch_up()?;
        }
        let wanted =
            self.play.wanted().map_err(|_| Error::input(format!("{} rolls no dice to check", self.game.name())))?;
        Ok((wanted.0, wanted.1.clone()))
    }

    fn roll(&mut self, faces: &[Value]) -> Result<Verdict> {
        let was_over = self.play.ending.is_some();
        let (count, die) = self.next_roll()?;
        if faces.len() != count {
            let why = if was_over {
                "the last game was over, so this starts a new one".to_owned()
            } else {
                format!("{} in play", counted(count, "die is", "dice are"))
            };
            return Ok(agree("the number of dice rolled", faces.len(), count).map_err(|fault| explained(fault, &why)));
        }
        if let Err(error) = self.play.give(faces) {
            let (off, sides) = (|by: i64| faces.contains(&by.into()), die.sides().len() as i64);
            let fault = Fault::new(error.message());
            return Ok(Err(if die.is_plain() && (off(0) || off(sides + 1)) {
                fault.because(format!(
                    "a face of {} appeared: the roll is off by one, and should be like rand() % {sides} + 1",
                    if off(0) { 0 } else { sides + 1 }
                ))
            } else {
                fault
            }));
        }
        let total = faces.iter().filter_map(Value::number).fold(0, i64::saturating_add);
        self.last = LastRoll { faces: faces.to_vec(), total, score_before: self.play.score, ..LastRoll::default() };
        (self.rolls, self.rolls_in_game, self.quit) = (self.rolls + 1, self.rolls_in_game + 1, false);
        self.dice_due = false;
        self.rolled.push((die, faces.to_vec()));
        self.catch_up().map(Ok)
    }

    fn faces(&mut self, faces: &[Value]) -> Result<Verdict> {
        for face in faces {
            let (count, die) = self.next_roll()?;
            self.spare.push(face.clone());
            // A face that the die lacks is at fault on its own line.
            if die.rank_of(face).is_err() {
                self.spare.resize(count, face.clone());
            }
            if self.spare.len() == count {
                let roll = std::mem::take(&mut self.spare);
                if let Err(fault) = self.roll(&roll)? {
                    return Ok(Err(fault));
                }
            }
        }
        Ok(Ok(()))
    }

    fn row(&mut self, cells: &[Option<i64>]) -> Result<Verdict> {
        let faces: Vec<Value> = cells.iter().flatten().map(|&face| face.into()).collect();
        if faces.is_empty() && self.play.ending.is_some() {
            self.compared[Kind::StuckDice as usize] += 1;
            return Ok(Ok(()));
        }
        if self.is_mud() {
            let new_game = !self.mid_game();
            for (at, cell) in cells.iter().enumerate() {
                let die = self.columns.dice.get(at).filter(|_| !new_game);
                let message = match (cell, die.filter(|die| die.stuck)) {
                    (Some(face), Some(die)) => {
                        format!("die {} shows {face}, but should say Stuck: it stuck on a {}", at + 1, die.face)
                    }
                    (None, None) => {
                        let why = die.map_or_else(
                            || "a game starts with every die in play".to_owned(),
                            |die| format!("it last showed {}", die.face),
                        );
                        format!("die {} says Stuck, but should show a face: {why}", at + 1)
                    }
                    _ => continue,
                };
                return Ok(Err(Fault::new(message)));
            }
            self.compared[Kind::StuckDice as usize] += 1;
        }
        self.roll(&faces)
    }

    fn figure(&mut self, statement: &Statement) -> Verdict {
        let standing = self.play.progress.standing;
        let knows_craps = self.game.family == Family::Craps;
        let (kind, verdict) = match *statement {
            Statement::Garbled(example) => {
                return Err(Fault {
                    unreadable: true,
                    ..Fault::new(format!("this looks like part of the game, but is not in the form \"{example}\""))
                });
            }
            Statement::Quit | Statement::Histogram { .. } => {
                self.quit = true;
                return Ok(());
            }
            Statement::RollNumber(number) => {
                // Some programs number their rolls on through several games.
                let wanted = if self.mid_game() { self.rolls_in_game + 1 } else { 1 };
                let verdict = if number == self.rolls as i64 + 1 && self.readings[1] {
                    Ok(())
                } else {
                    agree("the roll number", number, wanted)
                };
                self.readings[1] &= number == self.rolls as i64 + 1;
                (Kind::RollNumber, verdict)
            }
            Statement::StuckList(ref stated) if self.states_stuck => {
                let sorted = |mut faces: Vec<i64>| {
                    faces.sort_unstable();
                    faces
                };
                let show = |faces: &[i64]| if faces.is_empty() { "none".to_owned() } else { joined(faces, " ") };
                let stuck: Vec<i64> = self.columns.stuck().filter_map(Value::number).collect();
                let same = sorted(stated.clone()) == sorted(stuck.clone());
                (
                    Kind::StuckDice,
                    if same {
                        Ok(())
                    } else {
                        agree("the stuck list", show(stated), show(&stuck)).map_err(|fault| self.after_roll(fault))
                    },
                )
            }
            Statement::StuckCount(count) if self.states_stuck => (
                Kind::StuckCount,
                agree("the number of dice stuck", count, self.columns.stuck().count() as i64)
                    .map_err(|fault| self.after_roll(fault)),
            ),
            Statement::Score(score) => (Kind::Score, self.score(score)),
            Statement::FinalScore(_) if self.mid_game() => {
                let live = counted(self.play.wanted().map_or(0, |wanted| wanted.0), "die is", "dice are");
                return Err(Fault::new(format!("the game ends here, but should go on: {live} still in play")));
            }
            Statement::FinalScore(score) if self.rolls > 0 => {
                (Kind::FinalScore, agree("the final score", score, self.play.score))
            }
            Statement::RunningScore(score) => (Kind::Score, self.running_score(score)),
            Statement::Total(total) => {
                (Kind::Total, agree("the total", total, self.last.total).map_err(|fault| self.after_roll(fault)))
            }
            Statement::Target(target) if knows_craps => (Kind::Target, self.stated_target(target)),
            Statement::Bonus(amount) if knows_craps => (Kind::Bonus, self.bonus(amount)),
            Statement::Outcome { won: true, amount: Some(amount), mentions_seven: true }
                if amount == self.last.bonus && amount != self.last.points =>
            {
                (Kind::Bonus, self.bonus(amount))
            }
            Statement::Outcome { won, amount, .. } => (Kind::Outcome, self.outcome(won, amount)),
            Statement::Wins(wins) => (
                Kind::Wins,
                agree("the number of wins", wins, standing.wins as i64).map_err(|fault| self.after_roll(fault)),
            ),
            Statement::Losses(losses) => (
                Kind::Losses,
                agree("the number of losses", losses, standing.losses as i64).map_err(|fault| self.after_roll(fault)),
            ),
            Statement::Money(money) => (Kind::Money, self.money(money)),
            _ => return Ok(()),
        };
        self.compared[kind as usize] += 1;
        // A figure cannot be called wrong when the dice behind it may have been missed.
        let dice_missed = self.dice_due || self.rolls == 0 && kind != Kind::RollNumber;
        self.dice_due |= kind == Kind::RollNumber;
        verdict.map_err(|fault| match dice_missed {
            true => {
                Fault { unreadable: true, ..Fault::new("no dice were found before this line, which depends on them") }
            }
            false => fault,
        })
    }

    fn after_roll(&self, fault: Fault) -> Fault {
        if self.last.faces.is_empty() {
            return explained(fault, "nothing has been rolled yet");
        }
        let result = match self.play.ending {
            Some(Ending::Win) => ", which wins",
            Some(Ending::Lose) => ", which loses",
            _ => "",
        };
        explained(fault, &format!("the roll was {}{result}", joined(&self.last.faces, " ")))
    }

    fn score(&mut self, stated: i64) -> Verdict {
        let (score, before) = (self.play.score, self.last.score_before);
        self.last.stated_score = true;
        agree("the score", stated, score).map_err(|fault| {
            let why = format!(
                "it was {before}, and the roll {} scores {}",
                joined(&self.last.faces, " "),
                score.saturating_sub(before)
            );
            let fault = explained(fault, &why);
            if self.last.stuck && stated.checked_sub(before) == Some(self.last.total) {
                fault.because("the dice that stuck were scored too")
            } else {
                fault
            }
        })
    }

    fn running_score(&mut self, stated: i64) -> Verdict {
        let fresh = self.play.ending.is_some() && self.last.stated_score && stated == 0;
        let readings =
            [self.readings[0] && (stated == self.play.score || fresh), self.readings[1] && stated == self.play.total()];
        if readings == [false; 2] {
            return if self.readings[0] { self.score(stated) } else { self.money(stated) };
        }
        (self.readings, self.last.stated_score) = (readings, true);
        Ok(())
    }

    fn stated_target(&self, stated: i64) -> Verdict {
        match self.target {
            Some(target) => {
                agree("the target", stated, target).map_err(|fault| explained(fault, "that was the game's first roll"))
            }
            // Some programs show a target of 0 while there is none.
            None if stated == 0 => Ok(()),
            None => {
                Err(self.after_roll(Fault::new(format!("{stated} is made the target, but the game should be over"))))
            }
        }
    }

    fn bonus(&mut self, stated: i64) -> Verdict {
        self.last.stated_bonus = true;
        agree("the payment for a 7", dollars(stated), dollars(self.last.bonus)).map_err(|fault| self.after_roll(fault))
    }

    fn outcome(&mut self, won: bool, amount: Option<i64>) -> Verdict {
        let word = |ending| match ending {
            Some(Ending::Win) => "a win",
            Some(Ending::Lose) => "a loss",
            _ => "neither a win nor a loss",
        };
        self.last.stated_outcome = true;
        agree("the result", word(Some(if won { Ending::Win } else { Ending::Lose })), word(self.play.ending)).map_err(
            |fault| {
                let fault = self.after_roll(fault);
                self.target.map_or(fault.clone(), |target| Fault {
                    message: format!("{}, with a target of {target}", fault.message),
                    ..fault
                })
            },
        )?;
        // A program that does not announce the 7's dollar may fold it in.
        let LastRoll { points, bonus, stated_bonus, .. } = self.last;
        match amount.map(|amount| if won { amount } else { -amount.abs() }) {
            Some(amount) if stated_bonus || amount != points.saturating_add(bonus) => {
                agree("the amount", dollars(amount.abs()), dollars(points.saturating_abs()))
            }
            _ => Ok(()),
        }
    }

    fn money(&mut self, stated: i64) -> Verdict {
        let (total, last) = (self.play.total(), &self.last);
        if last.stated_bonus && !last.stated_outcome && stated == total.saturating_sub(last.points) {
            return Ok(());
        }
        let show = |amount: i64| if self.game.family == Family::Craps { dollars(amount) } else { amount.to_string() };
        agree("the total so far", show(stated), show(total)).map_err(|fault| {
            let fault = self.after_roll(fault);
            if last.bonus != 0 && stated == total.saturating_sub(last.bonus) {
                fault.because(format!("a 7 went unpaid: every 7 pays {}, even one that loses", dollars(last.bonus)))
            } else {
                fault
            }
        })
    }
}

fn agree<T: PartialEq + std::fmt::Display>(what: &str, stated: T, wanted: T) -> Verdict {
    if stated == wanted { Ok(()) } else { Err(Fault::new(format!("{what} is {stated}, but should be {wanted}"))) }
}

fn explained(fault: Fault, why: &str) -> Fault {
    Fault { message: format!("{}: {why}", fault.message), ..fault }
}
