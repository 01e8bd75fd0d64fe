//! Craps. The first roll of two dice wins, loses or becomes the target. Then the target wins and a 7 loses.
//!
//! Options: `win` and `lose`, the stakes; `seven`, paid for every 7; `winners` and `losers`, the first rolls that end
//! the game.

use crate::rules::{About, Die, Facts, Game, Options, Rules, Stop, Table, Value};
use crate::support::error::{Error, Result};
use crate::support::words::listed;

struct Craps {
    title: &'static str,
    die: Die,
    win: i64,
    lose: i64,
    seven: i64,
    winners: Vec<i64>,
    losers: Vec<i64>,
    /// By total. A look-up is quicker than two searches.
    first_roll: [Decided; 13],
}

#[derive(Clone, Copy)]
struct Decided {
    won: bool,
    lost: bool,
}

/// What a win pays, what a loss costs, and what every 7 pays.
struct Stakes {
    win: i64,
    lose: i64,
    seven: i64,
}

impl Rules for Craps {
    /// The target, once there is one.
    type State = Option<i64>;

    fn about(&self) -> About {
        let Self {
            win, lose, seven, ..
        } = self;
        let (winners, losers) = (listed(&self.winners, "or"), listed(&self.losers, "or"));
        let bonus = if *seven == 0 {
            String::new()
        } else {
            format!(", and every 7 pays ${seven}")
        };
        About::new(self.title).summary(format!(
            "a first roll of {winners} wins and {losers} loses; any other must come again before a 7. \
             A win pays ${win}, a loss costs ${lose}{bonus}."
        ))
    }

    fn start(&self) -> Option<i64> {
        None
    }

    #[inline(always)]
    fn step(&self, target: &mut Option<i64>, table: &mut Table) -> Result<(), Stop> {
        let total = table.roll_total(2, &self.die)?;
        if total == 7 && self.seven != 0 {
            table.bonus(self.seven);
        }
        let Decided { won, lost } = match *target {
            None => self.first_roll[total as usize],
            Some(target) => Decided {
                won: total == target,
                lost: total == 7,
            },
        };
        if won {
            table.score(self.win);
            table.win();
        } else if lost {
            table.score(-self.lose);
            table.lose();
        } else if target.is_none() {
            *target = Some(total);
            table.target(total);
        }
        Ok(())
    }

    fn describe(&self, target: &Option<i64>) -> Vec<(String, Value)> {
        vec![(
            "target".to_owned(),
            target.map_or("none".into(), Value::Number),
        )]
    }
}

pub fn classroom(name: &str) -> Result<Game> {
    game(
        name,
        "Craps, classroom rules",
        Stakes {
            win: 9,
            lose: 10,
            seven: 1,
        },
        vec![2, 3, 10, 12],
    )
}

pub fn casino(name: &str) -> Result<Game> {
    game(
        name,
        "Craps, casino rules (the pass line)",
        Stakes {
            win: 1,
            lose: 1,
            seven: 0,
        },
        vec![2, 3, 12],
    )
}

fn game(name: &str, title: &'static str, stakes: Stakes, losers: Vec<i64>) -> Result<Game> {
    let defaults = Options::new([
        ("win", stakes.win.into()),
        ("lose", stakes.lose.into()),
        ("seven", stakes.seven.into()),
        ("winners", vec![7, 11].into()),
        ("losers", losers.into()),
    ]);
    Game::with_maker(
        name,
        Facts {
            is_for_money: true,
            ..Facts::default()
        },
        defaults,
        move |options| {
            let stake = |name| options.number(name, 0..=1_000_000_000_000);
            let (winners, losers) = (options.set_of("winners")?, options.set_of("losers")?);
            if let Some(total) = winners
                .iter()
                .chain(&losers)
                .find(|total| !(2..=12).contains(*total))
            {
                return Err(Error::input(format!("two dice cannot total {total}"))
                    .with_help("`winners` and `losers` take totals from 2 to 12"));
            }
            if let Some(total) = winners.iter().find(|total| losers.contains(total)) {
                return Err(
                    Error::input(format!("a first roll of {total} both wins and loses"))
                        .with_help("take it out of `winners` or `losers`"),
                );
            }
            if !winners.contains(&7) && !losers.contains(&7) {
                return Err(Error::input(
                    "a first roll of 7 neither wins nor loses, and 7 cannot be a target",
                )
                .with_help("put 7 in `winners` or `losers`"));
            }
            let (win, lose, seven) = (stake("win")?, stake("lose")?, stake("seven")?);
            let first_roll = std::array::from_fn(|total| Decided {
                won: winners.contains(&(total as i64)),
                lost: losers.contains(&(total as i64)),
            });
            Ok(Craps {
                title,
                die: Die::new(6)?,
                win,
                lose,
                seven,
                winners,
                losers,
                first_roll,
            })
        },
    )
}
