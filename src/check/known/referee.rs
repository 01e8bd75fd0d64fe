//! Plays a game with the dice that a file states, and compares each of its other statements with the rules.

use std::collections::{BTreeMap, VecDeque};

use super::fault_log::{FaultLog, Running};
use super::statement::Statement;
use crate::check::coverage::Seen;
use crate::check::text::templates::Line;
use crate::dice::HISTOGRAM_ROLLS;
use crate::play::columns::Columns;
use crate::play::{Next, Play};
use crate::rules::{Die, Ending, Event, Game, Value};
use crate::support::error::Error;
use crate::support::words::{counted, dollars, joined};

/// Why a statement was not taken.
pub enum Refusal {
    /// It makes no sense in a known layout, so the file may be in another.
    OtherLayout,
    /// It is in the layout of this other game.
    OtherGame(&'static str),
    Rules(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Rules(error)
    }
}

type Followed<T = ()> = Result<T, Refusal>;

/// What the rules made of the last roll.
#[derive(Default)]
pub struct RuledRoll {
    pub seen: Seen,
    pub die: Option<Die>,
    points: i64,
    bonus: i64,
    /// Each amount that it scored and the score after, until a line has shown it.
    scorings: VecDeque<(i64, i64)>,
    has_shown_bonus: bool,
    has_shown_end: bool,
    /// Whether it has been shown only as a picture so far.
    is_only_drawn: bool,
}

/// The counts and totals of one run of the program.
#[derive(Default)]
struct RunTotals {
    games: i64,
    rolls: i64,
    score: Running,
    wins: Running,
    losses: Running,
    money: Running,
    /// By player, in a match.
    totals: BTreeMap<String, i64>,
}

pub struct Referee {
    game: Game,
    play: Play,
    waiting: Next,
    columns: Columns,
    target: Option<i64>,
    pub roll: RuledRoll,
    run: RunTotals,
    player: Option<String>,
    /// The words that the rules have said, and that the file has yet to show.
    narration: VecDeque<String>,
    /// The faces of a roll that goes on over several lines or pictures.
    part_of_a_roll: Vec<Value>,
    /// After a fault that the dice cannot be followed past, until the next game begins.
    is_lost: bool,

    /// Whether the table has said `Stuck` yet; and whether the log counts its rolls across games, once that shows.
    says_stuck: bool,
    counts_on: Option<bool>,
    pub has_quit: bool,
    pub log: FaultLog,
}

impl Referee {
    pub fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            play: Play::new(game),
            waiting: Next::Over,
            columns: Columns::default(),
            target: None,
            roll: RuledRoll::default(),
            run: RunTotals::default(),
            player: None,
            narration: VecDeque::new(),
            part_of_a_roll: Vec::new(),
            is_lost: false,

            says_stuck: false,
            counts_on: None,
            has_quit: false,
            log: FaultLog::default(),
        }
    }

    /// What the rules make of the games of this run.
    pub fn money(&self) -> i64 {
        self.run.money.truth
    }

    pub fn is_between_games(&self) -> bool {
        matches!(self.waiting, Next::Over)
    }

    /// Whether a line is the rules' own: their narration, or the state and the menu at a choice.
    pub fn expects_text(&mut self, line: &str, statement: &Statement) -> Followed<bool> {
        if self.is_between_games()
            && self.narration.is_empty()
            && (line.starts_with("State: ") || line.starts_with("1) "))
        {
            self.begin_game()?;
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        if self.narration.iter().take(words.len()).eq(&words) {
            self.narration.drain(..words.len());
            return Ok(true);
        }
        let is_a_move = matches!(
            statement,
            Statement::Chose(_) | Statement::Quit | Statement::Rolled(_) | Statement::Drawn(_)
        );
        Ok(matches!(self.waiting, Next::Choose(_))
            && self.roll.scorings.is_empty()
            && !is_a_move
            && !matches!(statement, Statement::Turn(_)))
    }

    /// The rest of a long `Rolled` line.
    pub fn wants_more_faces(&self) -> bool {
        !self.part_of_a_roll.is_empty()
    }

    /// A line of a scoreboard.
    pub fn see_total(&mut self, name: &str, total: i64) -> Followed {
        self.log.figures += 1;
        agree(self.run.totals.get(name).copied().unwrap_or(0) == total)
    }

    pub fn see(&mut self, statement: &Statement, place: &Line) -> Followed {
        use Statement::*;
        if self.is_lost && !self.finds_its_place(statement) {
            return Ok(());
        }
        match statement {
            Seed(_) if self.has_quit || self.run.rolls == 0 => {
                (
                    self.run,
                    self.waiting,
                    self.has_quit,
                    self.log.unannounced_end,
                ) = (RunTotals::default(), Next::Over, false, None);
            }
            Heading(_) => self.in_step(self.is_between_games())?,
            Row { dice, score } => self.row(dice, *score, place)?,
            RollNumber(number) => self.roll_number(*number, place),
            Rolling(faces) => self.roll(faces, place)?,
            StuckDice(faces) => {
                let sorted = |mut faces: Vec<i64>| {
                    faces.sort_unstable();
                    joined(faces, " ")
                };
                let stuck = self.columns.stuck().filter_map(Value::number).collect();
                // A program may print its dice with nothing between them.
                self.in_step(faces.iter().all(|&face| face < 10 || self.is_a_face(face)))?;
                self.log.compare(
                    "the list of stuck dice",
                    sorted(faces.clone()),
                    sorted(stuck),
                    place,
                );
            }
            StuckCount(count) => self.log.compare(
                "the number of stuck dice",
                *count,
                self.columns.stuck().count() as i64,
                place,
            ),
            RollAndTotal { faces, total } => {
                // In the `pips` layout it follows a picture of the same dice.
                if !(std::mem::take(&mut self.roll.is_only_drawn) && self.roll.seen.faces == faces)
                {
                    self.roll(faces, place)?;
                }
                self.log.found.insert("totals");
                self.log.compare(
                    "the total",
                    *total,
                    faces[0].saturating_add(faces[1]),
                    place,
                );
            }
            Target(target) => self.target(*target, place),
            Bonus { total, amount } => {
                self.roll.has_shown_bonus = true;
                self.log.figures += 1;
                let paid = |total: i64, amount| format!("{} for a {total}", dollars(amount));
                self.log.compare(
                    "the payment",
                    paid(total.unwrap_or(self.roll.seen.total), *amount),
                    paid(self.roll.seen.total, self.roll.bonus),
                    place,
                );
            }
            Record {
                wins,
                losses,
                money,
            } => self.record([*wins, *losses, *money], place),
            HistogramSize(rolls) => {
                self.has_quit = true;
                if *rolls != HISTOGRAM_ROLLS as i64 {
                    self.log
                        .compare("the number of rolls", *rolls, HISTOGRAM_ROLLS as i64, place);
                }
            }
            Rolled(faces) => self.part_of_a_roll(faces, false, place)?,
            Drawn(faces) => self.part_of_a_roll(faces, true, place)?,
            Chose(option) => self.choose(option)?,
            Turn(name) => self.player = Some(name.clone()),
            Score(score) => self.score(*score, place),
            Scored { points, score } => {
                self.log.figures += 2;
                self.log.found.insert("scores");
                agree(self.roll.scorings.pop_front() == Some((*points, *score)))?;
            }
            Ended {
                ending,
                amount,
                score,
            } => self.ended(*ending, *amount, *score, place),
            SeriesTotal { games, total } => {
                self.log
                    .compare("the number of games", *games, self.run.games, place);
                self.running("the total", |run| &mut run.money, *total, place);
            }
            Winner(name) => self.winner(name)?,
            Quit | HistogramRow { .. } => self.has_quit = true,
            Scoreboard | Remark => {}
            Seed(_) | Unknown { .. } => return Err(Refusal::OtherLayout),
        }
        Ok(())
    }

    /// Whether a statement shows where play has got to, after it was lost track of.
    fn finds_its_place(&mut self, statement: &Statement) -> bool {
        use Statement::*;
        if matches!(
            statement,
            Heading(_) | RollNumber(1) | Record { .. } | Seed(_) | Quit | HistogramSize(_)
        ) {
            (self.is_lost, self.waiting) = (false, Next::Over);
            let RunTotals {
                wins,
                losses,
                money,
                ..
            } = &mut self.run;
            [wins, losses, money]
                .into_iter()
                .for_each(|figure| figure.carried = None);
        }
        !self.is_lost
    }

    /// What does not fit is a sign of another layout, unless a fault has put play out of step.
    fn in_step(&mut self, fits: bool) -> Followed {
        self.is_lost |= !fits;
        agree(fits || !self.log.faults.is_empty())
    }

    fn lose_track(&mut self, message: String, place: &Line) {
        self.log.add(&message, 0, message.clone(), place);
        self.is_lost = true;
    }

    fn running(
        &mut self,
        what: &str,
        figure: fn(&mut RunTotals) -> &mut Running,
        stated: i64,
        place: &Line,
    ) {
        self.log.compare_running(
            what,
            stated,
            figure(&mut self.run),
            &self.roll.seen.faces,
            place,
        );
    }

    fn begin_game(&mut self) -> Followed {
        (self.play, self.target, self.run.score) =
            (Play::new(&self.game), None, Running::default());
        self.log.games += 1;
        self.advance()
    }

    fn advance(&mut self) -> Followed {
        loop {
            self.waiting = self.play.advance()?;
            let Next::Event(event) = &self.waiting else {
                return Ok(());
            };
            self.columns.follow(event);
            let (roll, run) = (&mut self.roll, &mut self.run);
            match *event {
                Event::Stuck(ref places) => roll.seen.newly_stuck = places.len(),
                Event::Target(target) => self.target = Some(target),
                Event::Scored(points) | Event::Bonus(points) => {
                    *if matches!(event, Event::Bonus(_)) {
                        &mut roll.bonus
                    } else {
                        &mut roll.points
                    } += points;
                    run.money.truth = run.money.truth.saturating_add(points);
                    if points != 0 {
                        roll.scorings.push_back((points, self.play.score()));
                    }
                }
                Event::Said(ref text) => self
                    .narration
                    .extend(text.split_whitespace().map(str::to_owned)),
                Event::Passed => roll.seen.busts = !roll.seen.holds,
                Event::Chose(_) => roll.seen.holds = true,
                Event::Ended(ending) => {
                    (roll.seen.ending, roll.seen.is_over, roll.seen.lead) =
                        (Some(ending), true, i64::MAX);
                    run.games += 1;
                    run.wins.truth += i64::from(ending == Ending::Win);
                    run.losses.truth += i64::from(ending == Ending::Lose);
                    if let Some(name) = &self.player {
                        let total = run.totals.entry(name.clone()).or_default();
                        *total = total.saturating_add(self.play.score());
                    }
                }
                _ => {}
            }
            self.run.score.truth = self.play.score();
        }
    }

    fn is_a_face(&self, face: i64) -> bool {
        self.roll
            .die
            .as_ref()
            .is_some_and(|die| die.rank_of(&face.into()).is_ok())
    }

    /// How many dice come next, in a new game if need be.
    fn dice_wanted(&mut self) -> Followed<usize> {
        if self.is_between_games() {
            if self.roll.seen.is_over
                && !self.roll.has_shown_end
                && self.roll.seen.ending != Some(Ending::Finish)
            {
                self.log.unannounced_end = Some(self.outcome());
            }
            self.begin_game()?;
        }
        self.has_quit = false;
        self.play
            .wanted()
            .map(|(count, _)| count)
            .map_err(|_| Refusal::OtherLayout)
    }

    fn roll(&mut self, faces: &[i64], place: &Line) -> Followed {
        let fits = self.dice_wanted()? == faces.len();
        self.in_step(fits)?;
        if fits {
            self.give(
                &Vec::from_iter(faces.iter().map(|&face| face.into())),
                place,
            )?;
        }
        Ok(())
    }

    fn give(&mut self, faces: &[Value], place: &Line) -> Followed {
        let die = self.play.wanted()?.1.clone();
        let side = |face: &Value| {
            die.rank_of(face)
                .map(|rank| die.distinct()[rank].value)
                .map_err(|_| face.clone())
        };
        let sides = match faces.iter().map(side).collect::<Result<Vec<i64>, Value>>() {
            Ok(sides) => sides,
            Err(face) => {
                self.log.add(
                    "a face",
                    0,
                    format!("a die shows {face}, but its faces are {}", die.show_faces()),
                    place,
                );
                self.is_lost = true;
                return Ok(());
            }
        };
        let total = sides
            .iter()
            .fold(0i64, |total, side| total.saturating_add(*side));
        let seen = Seen {
            faces: sides,
            total,
            is_first: self.play.rolls == 0,
            ..Seen::default()
        };
        self.roll = RuledRoll {
            seen,
            die: Some(die),
            ..RuledRoll::default()
        };
        self.narration.clear();
        self.log.rolls += 1;
        self.run.rolls += 1;
        self.play.give(faces)?;
        self.advance()
    }

    /// By column, whether a die is still in play.
    fn free_columns(&self, wanted: usize) -> Vec<bool> {
        let free: Vec<bool> = self.columns.dice.iter().map(|die| !die.stuck).collect();
        if free.iter().filter(|&&is_free| is_free).count() == wanted {
            free
        } else {
            vec![true; wanted]
        }
    }

    /// A picture `has_stuck_dice` in it too.
    fn part_of_a_roll(&mut self, faces: &[Value], has_stuck_dice: bool, place: &Line) -> Followed {
        let wanted = self.dice_wanted()?;
        let free = if has_stuck_dice {
            self.free_columns(wanted)
        } else {
            vec![true; wanted]
        };
        self.part_of_a_roll.extend_from_slice(faces);
        agree(self.part_of_a_roll.len() <= free.len())?;
        if self.part_of_a_roll.len() == free.len() {
            let shown = std::mem::take(&mut self.part_of_a_roll)
                .into_iter()
                .zip(free);
            self.give(
                &Vec::from_iter(shown.filter(|die| die.1).map(|die| die.0)),
                place,
            )?;
            self.roll.is_only_drawn = has_stuck_dice;
        }
        Ok(())
    }

    fn row(&mut self, dice: &[Option<i64>], score: i64, place: &Line) -> Followed {
        if dice.iter().all(Option::is_none) && self.is_between_games() {
            self.score(score, place);
            return Ok(());
        }
        let wanted = self.dice_wanted()?;
        let free = self.free_columns(wanted);
        // Some programs open with their dice at zero.
        self.in_step(
            dice.len() == free.len()
                && (self.play.rolls > 0 || dice.iter().any(|&die| die != Some(0))),
        )?;
        if self.is_lost {
            return Ok(());
        }
        if let Some(column) = (0..dice.len()).find(|&column| dice[column].is_some() != free[column])
        {
            // Others say `Stuck` in place of the face that sticks, or never say it.
            let is_another_form = match dice[column] {
                Some(face) => {
                    !self.says_stuck
                        && dice.iter().all(Option::is_some)
                        && (face < 1 || self.columns.dice[column].face == face.into())
                }
                None => self.columns.stuck().next().is_none() && !self.says_stuck,
            };
            self.in_step(!is_another_form)?;
            let due = if free[column] {
                "is still in play"
            } else {
                "is stuck, and should say Stuck"
            };
            self.log
                .add(due, 0, format!("die {} {due}", column + 1), place);
            self.is_lost = true;
            return Ok(());
        }
        self.says_stuck |= dice.contains(&None);
        self.roll(&Vec::from_iter(dice.iter().flatten().copied()), place)?;
        if !self.is_lost {
            self.score(score, place);
        }
        Ok(())
    }

    fn roll_number(&mut self, number: i64, place: &Line) {
        let in_the_game = if self.is_between_games() {
            0
        } else {
            self.play.rolls as i64
        };
        if in_the_game == 0 && self.run.rolls > 0 {
            self.counts_on.get_or_insert(number == self.run.rolls + 1);
        }
        let before = if self.counts_on == Some(true) {
            self.run.rolls
        } else {
            in_the_game
        };
        self.log
            .compare("the roll's number", number, before + 1, place);
    }

    fn score(&mut self, score: i64, place: &Line) {
        self.log.found.insert("scores");
        self.running("the score", |run| &mut run.score, score, place);
    }

    /// What the rules say of the last roll.
    fn outcome(&self) -> String {
        let Seen {
            total,
            is_first,
            ending,
            ..
        } = self.roll.seen;
        let roll = format!("a {}roll of {total}", if is_first { "first " } else { "" });
        match (ending, self.target) {
            (Some(Ending::Win), _) => format!("{roll} should be a win"),
            (Some(Ending::Lose), _) => format!("{roll} should be a loss"),
            (Some(Ending::Finish), _) => "the game is over".to_owned(),
            (None, Some(_)) => format!("{roll} should neither win nor lose"),
            (None, None) => match self.columns.dice.iter().filter(|die| !die.stuck).count() {
                free if free < self.columns.dice.len() => {
                    format!("{} still in play", counted(free, "die is", "dice are"))
                }
                _ => "the game is not over".to_owned(),
            },
        }
    }

    fn target(&mut self, stated: i64, place: &Line) {
        self.log.found.insert("targets");
        match self.target {
            Some(target) => self.log.compare("the target", stated, target, place),
            None => self.lose_track(
                format!("this line sets a target, but {}", self.outcome()),
                place,
            ),
        }
    }

    fn ended(
        &mut self,
        stated: Option<Ending>,
        amount: Option<i64>,
        score: Option<i64>,
        place: &Line,
    ) {
        let ending = self.roll.seen.ending;
        if self.has_quit && ending.is_none() && stated.is_none() {
            return score.into_iter().for_each(|score| self.score(score, place));
        }
        if ending.is_none() || stated.is_some_and(|stated| Some(stated) != ending) {
            let said = match stated {
                Some(Ending::Win) => "this line tells of a win",
                Some(Ending::Lose) => "this line tells of a loss",
                _ => "the game is summed up here",
            };
            return self.lose_track(format!("{said}, but {}", self.outcome()), place);
        }
        self.roll.has_shown_end = true;
        if stated.is_some() {
            self.log.figures += 1;
            self.log.found.insert("win and lose lines");
        }
        if let Some(amount) = amount {
            // With no line of its own, a bonus may be part of the amount.
            let RuledRoll {
                points,
                bonus,
                has_shown_bonus,
                ..
            } = self.roll;
            let with_bonus = points.saturating_add(bonus).saturating_abs();
            let due = if amount.abs() == with_bonus && !has_shown_bonus {
                with_bonus
            } else {
                points.saturating_abs()
            };
            self.log
                .compare("the amount", dollars(amount.abs()), dollars(due), place);
        }
        if let Some(score) = score {
            self.log.found.insert("final scores");
            self.score(score, place);
        }
    }

    fn record(&mut self, [wins, losses, money]: [i64; 3], place: &Line) {
        self.roll.has_shown_end = true;
        self.log
            .found
            .extend(["counts of wins", "counts of losses", "amounts of money"]);
        self.running("the count of wins", |run| &mut run.wins, wins, place);
        self.running("the count of losses", |run| &mut run.losses, losses, place);
        self.running("the money", |run| &mut run.money, money, place);
        self.log.unannounced_end = None;
    }

    fn choose(&mut self, stated: &str) -> Followed {
        if self.is_between_games() {
            self.begin_game()?;
        }
        let Next::Choose(options) = &self.waiting else {
            return Err(Refusal::OtherLayout);
        };
        let option = options
            .iter()
            .position(|option| option.to_string() == stated);
        self.play.choose(option.ok_or(Refusal::OtherLayout)?)?;
        self.advance()
    }

    fn winner(&mut self, name: &str) -> Followed {
        self.log.figures += 1;
        self.log.found.insert("win and lose lines");
        let Some(ending) = self.roll.seen.ending else {
            return Err(Refusal::OtherLayout);
        };
        if self.game.about.players == 2 {
            let holder_wins = ending.seen_by(self.play.seat() == 1) == Ending::Win;
            return agree((self.player.as_deref() == Some(name)) == holder_wins);
        }
        let totals = self.run.totals.values();
        let best = if self.game.about.low_totals_win {
            totals.min()
        } else {
            totals.max()
        };
        agree(best.is_some() && self.run.totals.get(name) == best)
    }
}

/// For the layouts that no assignment prescribes, where a line that disagrees may just be in other words.
fn agree(holds: bool) -> Followed {
    if holds {
        Ok(())
    } else {
        Err(Refusal::OtherLayout)
    }
}
