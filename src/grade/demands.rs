//! Marking what an assignment demands beyond the rules.

use super::dealer::Manner;
use super::departure::Observation;
use super::figures::Figures;
use super::lab::Lab;
use super::marks::Mark;
use super::printed::{Printed, without};
use super::program::RunEnd;
use super::quantities::{Role, standings};
use super::run::{Run, RunEvent, exchange, text_of};
use super::steps::{Case, Rule, chain};
use crate::assignments::Demand;
use crate::dice::HISTOGRAM_ROLLS;
use crate::support::error::Result;
use crate::support::words::{commas, counted, joined, listed};

/// How often each face comes in a loaded cycle of 25, so that a histogram's counts are known, and all differ.
const LOADING: [usize; 6] = [3, 1, 5, 8, 2, 6];

pub struct Demands<'a, 'b> {
    pub lab: &'a mut Lab<'b>,
    pub samples: &'a [Observation<'a>],
    pub figures: &'a Figures,
}

/// What happened after each answer, up to the next.
fn replies(run: &Run) -> Vec<(&str, &[RunEvent])> {
    let answers = run
        .events
        .iter()
        .filter_map(RunEvent::typed)
        .map(|typed| typed.text.as_str());
    answers
        .zip(run.events.split(|event| event.typed().is_some()).skip(1))
        .collect()
}

fn dice_in(events: &[RunEvent]) -> usize {
    events.iter().filter_map(RunEvent::face).count()
}

fn fail(message: impl Into<String>, events: &[RunEvent]) -> Mark {
    if events
        .iter()
        .any(|event| matches!(event, RunEvent::Misuse(_)))
    {
        return Mark::untested(
            "it misused memory here, so this cannot be judged until that is mended",
        );
    }
    Mark::fail(message).quoting(&exchange(events))
}

fn dice_at_first(sample: &Observation<'_>) -> usize {
    sample.run.case[0].faces().len()
}

fn times_stuck(text: &str) -> usize {
    text.to_lowercase().matches("stuck").count()
}

/// A die that has just stuck may be shown either way. A row may begin before its first die is drawn, so `Stuck` is
/// counted from the start of the game.
fn shows_its_row(sample: &Observation<'_>) -> bool {
    let (run, step) = (sample.run, sample.step());
    let places = (0..step.faces().len()).filter(|place| !step.stuck.contains(place));
    let free: Vec<i64> = places.map(|place| step.faces()[place]).collect();
    let due: usize = (0..=sample.at)
        .map(|at| dice_at_first(sample) - run.step(at).faces().len())
        .sum();
    sample.scene().printed.has_all(&free) && times_stuck(&text_of(run.through(sample.at))) >= due
}

impl Demands<'_, '_> {
    pub fn mark(&mut self, demand: Demand) -> Result<Mark> {
        Ok(match demand {
            Demand::Seed => self.seed()?,
            Demand::Echo => self.echo()?,
            Demand::RRollsOnce => self.r_rolls_once()?,
            Demand::QQuits => self.q_quits()?,
            Demand::Histogram => self.histogram()?,
            Demand::Scoreboard => self.scoreboard()?,
            Demand::ShowsRolls => self.each(
                "each roll shows its dice and their total",
                |_| true,
                |sample| {
                    let (printed, step) = (&sample.scene().printed, sample.step());
                    printed.has_all(&[step.faces(), &[step.total()]].concat())
                },
            ),
            Demand::ShowsFaces => self.each(
                "each roll shows its dice",
                |_| true,
                |sample| sample.scene().printed.has_all(sample.step().faces()),
            ),
            Demand::ShowsTarget => self.shows_target(),
            Demand::Header => self.header(),
            Demand::ShowsRows => self.each(
                "each row shows every die, as its face or as Stuck",
                |sample| sample.step().game == 0,
                shows_its_row,
            ),
            Demand::AllStuckRow => self.each(
                "the last row shows every die as Stuck",
                |sample| sample.step().ending.is_some(),
                |sample| {
                    let text = text_of(sample.run.events_of(sample.at));
                    text.lines()
                        .any(|line| times_stuck(line) >= dice_at_first(sample))
                },
            ),
            Demand::Dashes => self.each(
                "a line of dashes follows each game",
                |sample| sample.step().ending.is_some(),
                |sample| {
                    let text = text_of(sample.run.events_of(sample.at)).replace(' ', "");
                    ["---", "───", "———", "–––"]
                        .iter()
                        .any(|dashes| text.contains(dashes))
                },
            ),
            Demand::FinalScore => self.final_score(),
            Demand::StuckDice => self.each(
                "each roll lists the dice that are stuck",
                |sample| !sample.step().stuck.is_empty() && sample.step().game == 0,
                |sample| {
                    let (printed, stuck) = (
                        &sample.scene().printed,
                        &standings(&sample.run.case)[sample.scene().step].stuck,
                    );
                    let listed = |at: usize| {
                        printed
                            .numbers
                            .iter()
                            .filter(|number| number.sentence == at && number.value != 0)
                            .map(|number| number.value)
                            .collect::<Vec<_>>()
                    };
                    (0..printed.sentences.len())
                        .map(listed)
                        .any(|list| list.len() == stuck.len() && without(&list, stuck).is_empty())
                },
            ),
            Demand::Score => self.figure(Role::Score, true),
            Demand::RollNumber => self.figure(Role::RollNumber, true),
            Demand::StuckCount => self.figure(Role::StuckCount, true),
        })
    }

    /// Passes if the claim is true of every scene that it applies to.
    fn each(
        &self,
        claim: &str,
        applies: impl Fn(&Observation<'_>) -> bool,
        is_met: impl Fn(&Observation<'_>) -> bool,
    ) -> Mark {
        let samples: Vec<&Observation<'_>> = self
            .samples
            .iter()
            .filter(|sample| applies(sample))
            .collect();
        match samples.iter().find(|sample| !is_met(sample)) {
            _ if samples.is_empty() => Mark::untested("no game got far enough to show this"),
            None => Mark::pass(claim),
            Some(sample) => {
                let when = if samples.iter().any(|sample| is_met(sample)) {
                    format!("not after {}", sample.step().in_words())
                } else {
                    "that is never shown".to_owned()
                };
                fail(
                    format!("the assignment says that {claim}, but {when}"),
                    sample.run.through(sample.at),
                )
            }
        }
    }

    fn figure(&self, role: Role, each_roll: bool) -> Mark {
        // A figure that the rules never move cannot be told by how it moves.
        if matches!(role, Role::Score | Role::Money) && !self.lab.cases.has_points() {
            let claim = format!("{} is shown, and stays at 0", role.in_words());
            return self.each(
                &claim,
                |sample| sample.step().ending.is_some(),
                |sample| sample.scene().printed.has(0),
            );
        }
        let slip = self
            .figures
            .slips
            .iter()
            .filter(|slip| slip.figure == Some(role))
            .min_by_key(|slip| slip.scene);
        let sample = slip.and_then(|slip| {
            self.samples
                .iter()
                .find(|sample| (sample.run_number, sample.at) == (slip.run, slip.scene))
        });
        let longest = self
            .samples
            .iter()
            .max_by_key(|sample| (sample.step().game == 0, sample.at.min(2)));
        match (self.figures.kept.get(&role), slip.zip(sample), longest) {
            (Some(&is_mid_game), ..) if is_mid_game || !each_roll => {
                Mark::pass(format!("{} is shown, and is right", role.in_words()))
            }
            (Some(_), _, Some(sample)) => fail(
                format!(
                    "{} is shown at the end, but never after a roll",
                    role.in_words()
                ),
                sample.run.through(sample.at),
            ),
            (_, Some((slip, sample)), _) => fail(slip.in_full(), sample.run.through(sample.at)),
            (.., Some(sample)) => Mark {
                is_for_want_of_evidence: true,
                ..fail(
                    format!("{} is never shown: no figure follows it", role.in_words()),
                    sample.run.through(sample.at),
                )
            },
            (.., None) => Mark::untested("no game got far enough to show this"),
        }
    }

    /// The target must be shown apart from the total of the dice: a second time, or in words that other first rolls do not have.
    fn shows_target(&self) -> Mark {
        let decided = self
            .samples
            .iter()
            .filter(|sample| sample.step().rolls_before == 0 && sample.step().ending.is_some());
        let usual: Vec<_> = decided
            .flat_map(|sample| &sample.scene().printed.numbers)
            .map(|number| &number.slot)
            .collect();
        let sets_it = |sample: &Observation<'_>| sample.step().rule == Some(Rule::TargetSet);
        if !self.lab.cases.rules.contains(&Rule::TargetSet) {
            return Mark::pass("these rules never set a target");
        }
        self.each(
            "the target is shown after the first roll",
            sets_it,
            |sample| {
                let (printed, total) = (&sample.scene().printed, sample.step().total());
                printed.has_all(&[total, total])
                    || printed
                        .numbers
                        .iter()
                        .any(|number| number.value == total && !usual.contains(&&number.slot))
            },
        )
    }

    fn header(&self) -> Mark {
        let Some(first) = self.samples.iter().find(|sample| sample.at == 0) else {
            return Mark::untested("no game got far enough to show this");
        };
        let (dice, text) = (
            dice_at_first(first),
            text_of(first.run.through(0)).to_lowercase(),
        );
        let numbers = |line: &str| {
            line.split(|c: char| !c.is_ascii_digit())
                .filter_map(|digits| digits.parse().ok())
                .collect::<Vec<usize>>()
        };
        let may_be_one = |line: &str| {
            numbers(line).is_empty()
                && ["sum", "total", "score"].iter().any(|word| {
                    line.trim_end_matches(|c: char| !c.is_alphabetic())
                        .ends_with(word)
                })
        };
        let names_each_die = |line: &str| {
            numbers(line).into_iter().eq(1..=dice)
                || numbers(line).is_empty()
                    && (line.matches("di").count() >= dice
                        || dice > 3
                            && may_be_one(line)
                            && line
                                .split_whitespace()
                                .filter(|word| word.contains(char::is_alphabetic))
                                .count()
                                == dice + 1)
        };
        let events = first.run.through(0);
        if text.lines().any(names_each_die) {
            Mark::pass("the table has a heading for each die")
        } else if text.lines().any(may_be_one) {
            Mark::untested("its heading does not name each die; see whether it will do")
                .quoting(&exchange(events))
        } else {
            fail(
                "the assignment's table opens with a heading such as Die#1 Die#2 SUM, but that is never shown",
                events,
            )
        }
    }

    /// The final score must stand in a sentence of its own, which the rolls before the last do not have.
    fn final_score(&self) -> Mark {
        let going_on = self
            .samples
            .iter()
            .filter(|sample| sample.step().ending.is_none());
        let usual: Vec<_> = going_on
            .flat_map(|sample| &sample.scene().printed.numbers)
            .map(|number| &number.slot)
            .collect();
        let is_first_ending =
            |sample: &Observation<'_>| sample.step().ending.is_some() && sample.step().game == 0;
        self.each("the final score is shown", is_first_ending, |sample| {
            let score = standings(&sample.run.case)[sample.scene().step].score;
            // A match may give it only after the last player's game.
            (sample.run.wanted_a_die || sample.at + 1 < sample.run.scenes.len())
                && self.figures.kept.contains_key(&Role::Score)
                || sample
                    .scene()
                    .printed
                    .numbers
                    .iter()
                    .any(|number| number.value == score && !usual.contains(&&number.slot))
        })
    }

    /// A run with these keys, on so many rolls of a long game.
    fn with_keys(&mut self, keys: &[&'static str], rolls: usize, manner: Manner) -> Result<Run> {
        let mut case = chain(self.lab.cases.games.last().into_iter().cycle().take(rolls));
        case.truncate(rolls);
        self.with_keys_on(&case, keys, manner)
    }

    fn with_keys_on(&mut self, case: &Case, keys: &[&'static str], manner: Manner) -> Result<Run> {
        let cycle = LOADING
            .iter()
            .zip(1..)
            .flat_map(|(&times, face)| std::iter::repeat_n(face, times))
            .collect();
        self.lab.run_once(
            case,
            Manner {
                keys: Some(keys.iter().copied().collect()),
                cycle,
                ..manner
            },
        )
    }

    fn seed(&mut self) -> Result<Mark> {
        let mut seeds = |seed: i64, days: u64| {
            let run = self.with_keys(
                &["r"],
                1,
                Manner {
                    seed,
                    clock: Manner::default().clock + days * 86_461_337,
                    ..Manner::default()
                },
            )?;
            Ok((joined(run.seeds(), " "), run))
        };
        let (first, run) = seeds(614, 0)?;
        if super::conduct::reseeding(std::slice::from_ref(&run)).is_some() {
            return Ok(Mark::untested(
                "this cannot be judged until it seeds only once",
            ));
        }
        // A seed that is passed on as it was typed needs no more proof.
        let is_passed_on = first == "614";
        let complaint = if run.typed().all(|typed| typed.text != "614") {
            "it never asks for a seed"
        } else if !is_passed_on && (first.is_empty() || seeds(614, 1)?.0 != first) {
            "the same seed gave different dice on two runs. Likely cause: it seeds from the clock whatever is typed"
        } else if seeds(615, 0)?.0 == first {
            "seeds 614 and 615 gave the same dice. Likely cause: the seed is read, and never used"
        } else if let today = seeds(-1, 0)?.0
            && !today.is_empty()
            && today == seeds(-1, 1)?.0
        {
            "a negative seed gave the same dice on two runs, where it should seed from the clock"
        } else {
            return Ok(Mark::pass(
                "a seed decides the dice, and a negative one stands for the clock",
            ));
        };
        Ok(fail(complaint, &run.events))
    }

    fn echo(&mut self) -> Result<Mark> {
        let run = self.with_keys(&["r", "q"], 1, Manner::default())?;
        let replies = replies(&run);
        for (at, (typed, reply)) in replies.iter().enumerate() {
            let text = text_of(reply).to_lowercase();
            // The last line is the next prompt, which names the keys.
            let lines: Vec<&str> = text.trim_end().lines().collect();
            let own = &lines[..lines
                .len()
                .saturating_sub(usize::from(at + 1 < replies.len() && *typed != "614"))];
            let is_kin = |c: char| {
                if *typed == "614" {
                    c.is_ascii_digit()
                } else {
                    c.is_alphabetic()
                }
            };
            if !own
                .iter()
                .any(|line| line.split(|c| !is_kin(c)).any(|word| word == *typed))
            {
                return Ok(fail(
                    format!("`{typed}` was typed, and it did not print it back"),
                    &run.events[..run.events.len().min(8)],
                ));
            }
        }
        Ok(if replies.is_empty() {
            fail("it reads nothing, so it prints nothing back", &run.events)
        } else {
            Mark::pass("what is typed is printed back")
        })
    }

    fn r_rolls_once(&mut self) -> Result<Mark> {
        let run = self.with_keys(&["r", "r", "x", "r"], 6, Manner::default())?;
        let (unbidden, due) = (
            run.events
                .iter()
                .take_while(|event| event.typed().is_none()),
            if self.lab.layout.map.is_summed { 1 } else { 2 },
        );
        let mut spare = self
            .lab
            .layout
            .lead
            .len()
            .saturating_sub(unbidden.filter_map(RunEvent::face).count());
        for (typed, reply) in replies(&run) {
            let dice = dice_in(reply) - dice_in(reply).min(spare);
            spare -= dice_in(reply) - dice;
            // A program may take any other key for `q`, and then the dice are its histogram's.
            let has_quit = typed == "x"
                && run.stop == RunEnd::Exited
                && run.typed().next_back().is_some_and(|last| last.text == "x");
            match typed {
                "r" if dice != due => {
                    return Ok(fail(
                        format!(
                            "`r` should roll two dice once, but it rolled {}",
                            counted(dice, "die", "dice")
                        ),
                        &run.events,
                    ));
                }
                "r" => {}
                _ if dice > 0 && !has_quit => {
                    return Ok(fail(
                        format!("`{typed}` rolled the dice, and only `r` should roll"),
                        &run.events,
                    ));
                }
                _ => {}
            }
        }
        Ok(if replies(&run).iter().any(|reply| reply.0 == "r") {
            Mark::pass("`r` rolls once, and no other key does")
        } else {
            fail("it never waits for `r`", &run.events)
        })
    }

    fn q_quits(&mut self) -> Result<Mark> {
        for (keys, when) in [
            (&["q"][..], "before the first roll"),
            (&["r", "q"], "in the middle of a game"),
        ] {
            let run = self.with_keys(keys, keys.len(), Manner::default())?;
            let Some((_, reply)) = replies(&run).pop().filter(|reply| reply.0 == "q") else {
                return Ok(fail(
                    format!("it does not wait for a key {when}"),
                    &run.events,
                ));
            };
            // A histogram's dice run on into the cycle, and a roll's are shown at once.
            let from_the_first_die = reply.iter().skip_while(|event| event.face().is_none());
            if from_the_first_die
                .take_while(|event| !matches!(event, RunEvent::Text(_)))
                .filter_map(RunEvent::face)
                .count()
                == 2
            {
                return Ok(fail(
                    format!("`q` rolled the dice {when}, where it should quit at once"),
                    &run.events,
                ));
            }
            if run.stop == RunEnd::Left
                && dice_in(reply) == 0
                && run
                    .events
                    .iter()
                    .rev()
                    .take(1)
                    .any(|event| matches!(event, RunEvent::Text(_)))
            {
                return Ok(fail(
                    format!("`q` did not quit {when}: it asked again"),
                    &run.events,
                ));
            }
        }
        Ok(Mark::pass("`q` quits at any time"))
    }

    fn scoreboard(&mut self) -> Result<Mark> {
        let marks = [Role::Wins, Role::Losses, Role::Money].map(|role| self.figure(role, false));
        if let Some(mark) = marks.into_iter().find(|mark| !mark.has_passed()) {
            return Ok(mark);
        }
        let has_passed = |game: &&Case| {
            self.samples.iter().any(|sample| {
                sample.step().action == game[0].action && sample.step().rolls_before == 0
            })
        };
        let quick: Vec<&Case> = self
            .lab
            .cases
            .games
            .iter()
            .filter(|game| game.len() == 1)
            .filter(has_passed)
            .collect();
        let case = chain(quick.iter().copied().cycle().take(7));
        let keys = [vec!["r"; case.len()], vec!["q"]].concat();
        let run = self.with_keys_on(&case, &keys, Manner::default())?;
        let (Some(now), Some(("q", reply))) = (standings(&case).pop(), replies(&run).pop()) else {
            return Ok(Mark::untested(
                "the score is right after each game, but it could not be asked to quit; see that it is shown then too",
            ));
        };
        let closing = Printed::of(&text_of(reply));
        Ok(match closing.has_all(&[now.wins, now.losses]) {
            true => Mark::pass(
                "the wins, losses and money are right after each game, and are shown at the end",
            ),
            false => fail(
                "the wins, losses and money are never shown after `q`",
                &run.events,
            ),
        })
    }

    fn histogram(&mut self) -> Result<Mark> {
        let run = self.with_keys(&["q"], 0, Manner::default())?;
        let Some((_, reply)) = replies(&run)
            .pop()
            .filter(|reply| reply.0 == "q" && run.stop != RunEnd::Left)
        else {
            return Ok(Mark::untested(
                "it could not be asked to quit; see whether a histogram follows",
            ));
        };
        if dice_in(reply) == 0 {
            return Ok(fail(
                "a histogram is never shown: it rolls no dice after `q`",
                &run.events,
            ));
        }
        let shown = Printed::of(&text_of(reply)).values();
        let counts = |rolls: u64| LOADING.map(|times| (times as u64 * rolls / 25) as i64);
        let in_order = |counts: [i64; 6]| {
            let mut rest = shown.iter();
            counts.iter().all(|count| rest.any(|value| value == count))
        };
        let (due, rolls) = (counts(HISTOGRAM_ROLLS), commas(HISTOGRAM_ROLLS));
        let other_size = shown
            .iter()
            .map(|&ones| ones.max(0) as u64 / LOADING[0] as u64 * 25)
            .find(|&rolls| rolls > 25 && rolls < 1 << 40 && in_order(counts(rolls)));
        Ok(match other_size {
            _ if in_order(due) => {
                Mark::pass(format!("it counts each face of {rolls} dice rightly"))
            }
            Some(size) => fail(
                format!(
                    "its histogram is of {} dice, and should be of {rolls}",
                    commas(size)
                ),
                &run.events,
            ),
            None if shown.iter().filter(|&&value| value >= 100).count() < 3 => {
                Mark::untested("its histogram has no counts to compare; see whether it will do")
            }
            None => fail(
                format!(
                    "its histogram is shown wrongly: with the loaded dice that it was dealt, the counts of 1 to 6 should be {}",
                    listed(&due, "and")
                ),
                &run.events,
            ),
        })
    }
}
