//! The grader, on a program in this process that plays any rules in random words.

use super::{
    Build, CheckGroup, DrawOperator, Grade, GradeVerdict, Grader, Input, Language, MarkResult,
    Program, RunEnd,
};
use crate::dice::Dice;
use crate::games::all_games;
use crate::play::{Next, Play};
use crate::rules::{Ending, Event, Game, Value};
use crate::support::error::Result;
use crate::support::tip::Tip;
use crate::support::words::joined;

struct Student {
    game: Game,
    build: Build,
    /// Decides every habit.
    style: u64,
}

impl Student {
    /// The same choice each time for a habit of this number.
    fn habit<T: Copy>(&self, number: u64, ways: &[T]) -> T {
        ways[Dice::new(self.style * 100 + number).roll(ways.len() as u32) as usize - 1]
    }

    fn ask(operator: &mut dyn DrawOperator, prompt: &str) -> Option<String> {
        operator.print(prompt);
        match operator.read()? {
            Input::Line(line) => Some(line),
            Input::End => None,
        }
    }

    fn roll(&self, play: &mut Play, operator: &mut dyn DrawOperator) -> Option<()> {
        let (count, sides) = play
            .wanted()
            .map(|(count, die)| (count, die.sides().len() as u32))
            .unwrap();
        let (mut faces, is_die_by_die) = (Vec::new(), self.habit(1, &[false, false, true]));
        for place in 1..=count {
            let raw = operator.draw(self.habit(2, &[None, Some(sides.into())]))?[0];
            faces.push(i64::from(raw % sides) + 1);
            if is_die_by_die {
                operator.print(&format!("Die {place} shows {}\n", faces[place - 1]));
            }
        }
        if !is_die_by_die {
            let lead = self.habit(3, &["You rolled", "Dice:", "Sale", ""]);
            operator.print(&format!(
                "{lead} {}\n",
                joined(&faces, self.habit(4, &[" ", ", ", " and "]))
            ));
        }
        if count == 2 && self.habit(5, &[true, false]) {
            operator.print(&format!("That makes {}\n", faces.iter().sum::<i64>()));
        }
        play.give(&faces.into_iter().map(Value::Number).collect::<Vec<_>>())
            .ok()
    }

    fn choose(
        &self,
        play: &mut Play,
        options: &[Value],
        operator: &mut dyn DrawOperator,
    ) -> Option<()> {
        let names: Vec<String> = options.iter().map(Value::to_string).collect();
        let (prompt, keys) = match &names[..] {
            [roll, hold] if roll == "roll" && hold == "hold" => self.habit(
                6,
                &[
                    ("(r)oll or (h)old? ", ["r", "h"]),
                    ("Roll again? [y/n] ", ["y", "n"]),
                    ("Hold? (y/n) ", ["n", "y"]),
                    ("1. Hold\n2. Roll\n> ", ["2", "1"]),
                ],
            ),
            _ => ("", ["", ""]),
        };
        let pick = loop {
            let found = match prompt {
                "" => Self::ask(operator, &format!("Type {}: ", names.join(" or ")))
                    .map(|line| names.iter().position(|name| *name == line))?,
                _ => Self::ask(operator, prompt)
                    .map(|line| keys.iter().position(|key| *key == line))?,
            };
            match found {
                Some(pick) => break pick,
                None => operator.print("Try again.\n"),
            }
        };
        play.choose(pick).ok()
    }

    fn game(&self, purse: &mut i64, operator: &mut dyn DrawOperator) -> Option<()> {
        let (mut play, is_a_race) = (Play::new(&self.game), self.game.about.players == 2);
        let is_for_money = self.game.facts.is_for_money;
        let (win, lose) = self.habit(
            7,
            &[
                ("You win!", "You lose."),
                ("Hurrah", "Alas"),
                ("Winner", "Sorry, you lost"),
                ("Ganaste", "Perdiste"),
            ],
        );
        loop {
            let line = match play.advance().unwrap() {
                Next::Roll(_) => self.roll(&mut play, operator).map(|()| String::new())?,
                Next::Choose(options) => self
                    .choose(&mut play, &options, operator)
                    .map(|()| String::new())?,
                Next::Over => return Some(()),
                Next::Event(Event::Target(target)) if self.habit(8, &[true, true, false]) => {
                    format!("The point is {target}\n")
                }
                Next::Event(Event::Passed) => format!("Player {}'s turn\n", play.seat() + 1),
                Next::Event(Event::Stepped) if is_a_race => format!(
                    "Standing: {}\n",
                    joined(
                        play.state
                            .describe()
                            .iter()
                            .map(|(name, value)| format!("{name} {value}")),
                        ", "
                    )
                ),
                Next::Event(Event::Stepped) if !is_for_money => format!(
                    "{} {}\n",
                    self.habit(9, &["Score:", "Total so far", "Puntos"]),
                    play.score()
                ),
                Next::Event(Event::Ended(_)) if is_a_race => {
                    format!("Player {} wins\n", play.seat() + 1)
                }
                Next::Event(Event::Ended(ending)) => {
                    *purse += play.score();
                    let money = if is_for_money {
                        format!("Balance: ${purse}\n")
                    } else {
                        String::new()
                    };
                    format!(
                        "{}\n{money}",
                        [(Ending::Win, win), (Ending::Lose, lose)]
                            .iter()
                            .find(|known| known.0 == ending)
                            .map_or("Game over", |known| known.1)
                    )
                }
                _ => String::new(),
            };
            operator.print(&line);
        }
    }

    fn session(&self, operator: &mut dyn DrawOperator) -> Option<()> {
        operator.print(self.habit(
            10,
            &[
                "",
                "Welcome! A 7 or 11 wins, and 2, 3 or 12 loses. First to 100 wins.\n",
            ],
        ));
        let mut purse = self.habit(11, &[0, 100]);
        for _ in 0..self.habit(12, &[1, 4, usize::MAX]) {
            self.game(&mut purse, operator)?;
            if self.habit(12, &[false, false, true])
                && Self::ask(operator, "Play again? (y/n) ")? != "y"
            {
                break;
            }
        }
        Some(())
    }
}

impl Program for Student {
    fn build(&self) -> &Build {
        &self.build
    }

    fn run(&mut self, operator: &mut dyn DrawOperator, _: bool) -> Result<RunEnd> {
        Ok(self
            .session(operator)
            .map_or(RunEnd::Left, |()| RunEnd::Exited))
    }
}

fn grader_of(game: &Game) -> Grader {
    let mut grader = Grader::new(game, Vec::new(), Tip::plain).unwrap();
    grader.keep_only(&[CheckGroup::Rules]);
    grader
}

fn grade(grader: &Grader, played: &Game, style: u64) -> Grade {
    let build = Build {
        file: String::new(),
        language: Some(Language::Python),
        warnings: Vec::new(),
        can_be_zeroed: false,
        outline: None,
    };
    grader
        .grade(
            &mut [&mut Student {
                game: played.clone(),
                build,
                style,
            }],
            None,
        )
        .unwrap()
}

#[test]
fn no_honest_program_is_accused() {
    for game in all_games().unwrap() {
        let (grader, is_built_in) = (grader_of(&game), game.file.is_none());
        for style in 0..if is_built_in { 16 } else { 3 } {
            let grade = grade(&grader, &game, style);
            let is_passed = grade.verdict == GradeVerdict::Ok
                || !is_built_in && grade.verdict == GradeVerdict::Review;
            assert!(
                is_passed,
                "{} in style {style}: {:#?}",
                game.name(),
                grade
                    .marks
                    .iter()
                    .find(|mark| mark.message == grade.summary)
            );
        }
    }
}

#[test]
fn a_bug_in_the_rules_fails_one_check() {
    let bugs = [
        (
            "casino-craps",
            "casino-craps",
            ("losers", "2,12"),
            "first-roll-loses",
        ),
        (
            "casino-craps",
            "casino-craps",
            ("losers", "2,3,10,12"),
            "target-set",
        ),
        (
            "casino-craps",
            "casino-craps",
            ("winners", "7"),
            "first-roll-wins",
        ),
        ("mud", "mud-strict", ("dice", "5"), "some-stick"),
        ("mud-strict", "mud", ("dice", "5"), "some-stick"),
        ("mud", "mud", ("stuck", "2"), "some-stick"),
        ("pig", "pig", ("target", "101"), "game-ends"),
        ("pig", "pig", ("target", "99"), "roll-scores"),
    ];
    for (asked, played, change, check) in bugs {
        let (grader, played) = (
            grader_of(&Game::named(asked).unwrap()),
            Game::named(played).unwrap().with_options([change]).unwrap(),
        );
        for style in 0..8 {
            let grade = grade(&grader, &played, style);
            let failed: Vec<&str> = grade.with(MarkResult::Fail).map(|mark| mark.name).collect();
            assert_eq!(
                failed,
                [check],
                "{asked} with {change:?} in style {style}: {}",
                grade.summary
            );
        }
    }
}
