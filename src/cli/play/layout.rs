//! A game's events, as text. Layouts show what the rules stated, and work nothing out for themselves.

use serde_json::json;

use super::pips;
use crate::cli::screen::{Ink, Screen};
use crate::cli::{Outcome, json, show};
use crate::columns::Columns;
use crate::contest::{Contest, Finish};
use crate::dice::{Dice, HISTOGRAM_ROLLS};
use crate::play::Play;
use crate::rules::{Ending, Event, Family, Game, Value};
use crate::words::{counted, dollars, joined, listed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Table,
    Log,
    Plain,
    Pips,
    Json,
}

#[derive(Clone)]
pub struct Layout {
    pub style: Style,
    /// Empty for a lone player.
    pub names: Vec<String>,
    /// Whether the die being rolled has pips.
    pub has_pips: bool,
    game: Game,
    contest: Contest,
    seed: Option<u64>,
    /// Whether this is the craps assignment's dialogue.
    dialogue: bool,
    columns: Columns,
    rolls_in_game: u64,
    /// The points of the current step, and whether the game has scored at all.
    points: i64,
    has_scored: bool,
    /// A roll is drawn once it is known which dice stick.
    undrawn: bool,
}

impl Layout {
    pub fn new(
        style: Style,
        game: &Game,
        contest: &Contest,
        names: Vec<String>,
        seed: Option<u64>,
        dialogue: bool,
    ) -> Self {
        let (game, contest, columns) = (game.clone(), contest.clone(), Columns::default());
        Self {
            style,
            names,
            has_pips: true,
            game,
            contest,
            seed,
            dialogue,
            columns,
            rolls_in_game: 0,
            points: 0,
            has_scored: false,
            undrawn: false,
        }
    }

    pub fn is_match(&self) -> bool {
        matches!(self.contest, Contest::Match(_))
    }

    pub fn show(&mut self, event: &Event, play: &Play, screen: &mut Screen) -> Outcome {
        if self.style == Style::Json {
            return to_json(event, play).map_or(Ok(()), |event| json::print(&event, screen));
        }
        if !matches!(event, Event::Stuck(_)) {
            self.catch_up(screen)?;
        }
        self.columns.follow(event);
        match *event {
            Event::Began => {
                (self.rolls_in_game, self.has_scored) = (0, false);
                self.announce_turn(play, screen)?;
            }
            Event::Rolled(_) => {
                (self.rolls_in_game, self.points, self.undrawn) = (self.rolls_in_game + 1, 0, self.style == Style::Pips)
            }
            Event::Scored(points) => (self.points, self.has_scored) = (points, true),
            Event::Passed => self.announce_turn(play, screen)?,
            _ => {}
        }
        match (self.style, self.game.family) {
            (Style::Table, _) => self.table(event, play, screen)?,
            (Style::Log, _) => self.log(event, play, screen)?,
            (_, Family::Craps) => self.craps(event, play, screen)?,
            _ => self.story(event, play, screen)?,
        }
        if matches!(event, Event::Ended(_)) && self.is_match() {
            self.scoreboard(play, screen)?;
        }
        Ok(())
    }

    /// Draws a roll that is waiting to be drawn.
    pub fn catch_up(&mut self, screen: &mut Screen) -> Outcome {
        if std::mem::take(&mut self.undrawn) { pips::draw(&self.columns.dice, self.has_pips, screen) } else { Ok(()) }
    }

    fn announce_turn(&self, play: &Play, screen: &mut Screen) -> Outcome {
        let Some(name) = self.names.get(play.seat) else { return Ok(()) };
        let round = play.progress.board.rounds + 1;
        let heading = match &self.contest {
            Contest::Match(contest) => match contest.finish {
                Finish::Rounds(rounds) => format!("{name}'s turn, round {round} of {rounds}"),
                Finish::FirstTo { target, .. } => format!("{name}'s turn, round {round}, to {target}"),
            },
            _ => format!("{name}'s turn"),
        };
        screen.line(format_args!("{}{}", if play.rolls > 0 { "\n" } else { "" }, screen.paint(Ink::Bold, heading)))
    }

    fn table(&self, event: &Event, play: &Play, screen: &mut Screen) -> Outcome {
        let dice = &self.columns.dice;
        let heading = |at: usize| format!("Die#{}", at + 1);
        let mut row = |cell: &dyn Fn(usize) -> String, last: &dyn std::fmt::Display| {
            (0..dice.len()).try_for_each(|at| screen.text(format_args!("{:<1$} ", cell(at), heading(at).len())))?;
            screen.line(last)
        };
        match event {
            Event::Stepped => {
                if self.rolls_in_game == 1 {
                    row(&heading, &"SUM")?;
                }
                row(&|at| if dice[at].rolled { dice[at].face.to_string() } else { "Stuck".to_owned() }, &play.score)
            }
            Event::Ended(_) => {
                row(&|_| "Stuck".to_owned(), &play.score)?;
                screen.line(format_args!("Your final score: {}", play.score))
            }
            _ => Ok(()),
        }
    }

    fn log(&self, event: &Event, play: &Play, screen: &mut Screen) -> Outcome {
        match event {
            Event::Rolled(faces) => {
                screen.line(format_args!("ROLL {}\nRolling: {}", self.rolls_in_game, joined(faces, " ")))
            }
            Event::Stepped => {
                let count = self.columns.stuck().count();
                let stuck = if count == 0 { "none".to_owned() } else { joined(self.columns.stuck(), " ") };
                screen.line(format_args!(
                    "Stuck in the mud: {stuck}\nGame score: {}\nNumber of dice stuck: {count}",
                    play.score
                ))
            }
            _ => Ok(()),
        }
    }

    fn craps(&mut self, event: &Event, play: &Play, screen: &mut Screen) -> Outcome {
        match event {
            Event::Rolled(faces) => {
                self.catch_up(screen)?;
                let total: i64 = faces.iter().filter_map(Value::number).sum();
                screen.line(format_args!("{} for a value of {total}", joined(faces, " and ")))
            }
            Event::Target(target) => screen.line(format_args!("The target is {target}")),
            Event::Bonus(amount) => screen.line(format_args!("A 7 pays {}", dollars(*amount))),
            Event::Ended(ending) => {
                screen.line(format_args!(
                    "You {} {}",
                    if *ending == Ending::Win { "win" } else { "lose" },
                    dollars(self.points.abs())
                ))?;
                if self.dialogue {
                    screen.line(format_args!("{}\n{}", "-".repeat(38), money_line(play)))
                } else {
                    Ok(())
                }
            }
            _ => Ok(()),
        }
    }

    /// Any game, in plain words.
    fn story(&self, event: &Event, play: &Play, screen: &mut Screen) -> Outcome {
        let name = self.names.get(play.seat);
        let is_mud = matches!(self.game.family, Family::Mud { .. });
        let text = match event {
            Event::Rolled(faces) if self.style == Style::Plain => format!("Rolled {}", joined(faces, " ")),
            Event::Stepped if is_mud && self.points == 0 => format!("No points. Score: {}", play.score),
            Event::Scored(points) | Event::Bonus(points) if *points != 0 => {
                format!("{points:+}. Score: {}", play.score)
            }
            Event::Target(target) => format!("The target is {target}"),
            Event::Said(text) => text.clone(),
            Event::Chose(option) => {
                format!("{} {option}", name.map_or_else(|| "Chose".to_owned(), |name| format!("{name} chose")))
            }
            Event::Ended(_) if self.game.about.players == 2 => return Ok(()),
            Event::Ended(ending) => {
                let result = match ending {
                    Ending::Win => "You win.",
                    Ending::Lose => "You lose.",
                    Ending::Finish if is_mud => "All stuck.",
                    Ending::Finish => "Game over.",
                };
                match name {
                    Some(name) => format!("{result} {name} scores {}.", play.score),
                    None if self.has_scored || *ending == Ending::Finish => {
                        format!("{result} Your final score: {}", play.score)
                    }
                    None => result.to_owned(),
                }
            }
            _ => return Ok(()),
        };
        screen.prose(&show::tame(&text))
    }

    fn scoreboard(&self, play: &Play, screen: &mut Screen) -> Outcome {
        let amount = |total: i64| if self.game.family == Family::Craps { dollars(total) } else { total.to_string() };
        let row = |(name, &total): (&String, &i64)| vec![format!("  {name}"), amount(total)];
        screen.line("\nScoreboard")?;
        screen.table("<>", &self.names.iter().zip(&play.progress.board.totals).map(row).collect::<Vec<_>>())
    }

    /// The seats that won. Equal best totals share a match; a drawn game has no winner.
    fn winners(&self, play: &Play) -> Vec<usize> {
        match play.ending {
            _ if self.is_match() => play.progress.board.leaders(self.game.about.goal).collect(),
            Some(Ending::Win) => vec![0],
            Some(Ending::Lose) => vec![1],
            _ => Vec::new(),
        }
    }

    /// The last words, whether the game ran to its end or the players left it.
    pub fn close(&self, play: &Play, dice: &mut Dice, screen: &mut Screen) -> Outcome {
        let standing = play.progress.standing;
        if self.style == Style::Json {
            let mut end = json!({
                "event": "end", "seed": self.seed, "score": play.total(), "rolls": play.rolls, "wins": standing.wins, "losses": standing.losses,
            });
            if self.is_match() {
                end["totals"] = json!(play.progress.board.totals);
            }
            if !self.names.is_empty() {
                end["winners"] = json!(self.winners(play));
            }
            return json::print(&end, screen);
        }
        if self.dialogue {
            screen.line(format_args!("{}\n\n{HISTOGRAM_ROLLS} rolls of one die", money_line(play)))?;
            let counts = dice.histogram();
            let largest = counts.into_iter().fold(1, u64::max);
            return (1..).zip(counts).try_for_each(|(face, count)| {
                screen.line(format_args!("{face}: {count} {}", "#".repeat((40 * count / largest) as usize)))
            });
        }
        if !play.is_over() {
            screen.prose(&match self.names.len() {
                0 => format!("You left with a score of {}.", play.total()),
                _ if self.is_match() => "The match was left unfinished.".to_owned(),
                _ => format!(
                    "The game was left unfinished, at {}.",
                    show::tame(&crate::rules::show_fields(&play.position.describe()))
                ),
            })?;
            return if self.is_match() { self.scoreboard(play, screen) } else { Ok(()) };
        }
        let winners: Vec<&String> = self.winners(play).into_iter().filter_map(|seat| self.names.get(seat)).collect();
        let verdict = match winners[..] {
            _ if matches!(self.contest, Contest::Series(_)) => {
                let record = if standing.wins + standing.losses > 0 {
                    format!(" ({} won, {} lost)", standing.wins, standing.losses)
                } else {
                    String::new()
                };
                return screen.line(format_args!(
                    "Total after {}: {}{record}",
                    counted(standing.games, "game", "games"),
                    standing.total
                ));
            }
            _ if self.names.is_empty() => return Ok(()),
            [] => "It is a draw.".to_owned(),
            [winner] => format!("{winner} wins!"),
            _ => format!("It is a tie between {}.", listed(&winners, "and")),
        };
        screen.prose(&format!("\n{}", screen.paint(Ink::Bold, verdict)))
    }
}

fn money_line(play: &Play) -> String {
    let standing = play.progress.standing;
    format!("Wins: {}  Losses: {}  Money: {}", standing.wins, standing.losses, dollars(play.total()))
}

fn to_json(event: &Event, play: &Play) -> Option<serde_json::Value> {
    let (seat, score) = (play.seat, play.score);
    Some(match event {
        Event::Began => json!({"event": "start", "game": play.progress.standing.games + 1, "seat": seat}),
        Event::Rolled(faces) => {
            json!({"event": "roll", "seat": seat, "faces": faces.iter().map(json::value).collect::<Vec<_>>()})
        }
        Event::Stuck(places) if !places.is_empty() => json!({"event": "stuck", "dice": places}),
        Event::Target(target) => json!({"event": "target", "target": target}),
        Event::Bonus(points) => json!({"event": "bonus", "points": points, "score": score}),
        Event::Scored(points) => json!({"event": "score", "points": points, "score": score}),
        Event::Said(text) => json!({"event": "say", "text": text}),
        Event::Chose(option) => json!({"event": "choice", "seat": seat, "choice": json::value(option)}),
        Event::Passed => json!({"event": "pass", "seat": seat}),
        Event::Ended(ending) => {
            json!({"event": "result", "result": (["win", "lose", "finish"][*ending as usize]), "score": score})
        }
        _ => return None,
    })
}
