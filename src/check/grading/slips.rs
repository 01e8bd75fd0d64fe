//! Where each run first went wrong, and which of those slips are the program's bugs.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::situation::Situation;
use crate::check::audit::Rival;
use crate::check::fault::Fault;
use crate::check::replay::Standing;
use crate::support::error::Result;

/// A bug comes back whenever its situation does. Slips that are outnumbered by more sound rolls of their kind than this,
/// the first for a lone slip and the second for each further one, are more likely to be misreadings.
const SOUND_ROLLS_A_LONE_SLIP: usize = 1;
const SOUND_ROLLS_A_SLIP: usize = 8;

#[derive(Default)]
pub struct RunRead {
    pub rolls: Vec<RollRead>,
    /// The first fault. What comes after it proves nothing.
    pub slip: Option<Slip>,
    /// Nor does what comes after a roll that other runs show it to mishandle.
    upset_at: Option<usize>,
}

pub struct RollRead {
    /// An index into the run's lines.
    pub line: usize,
    pub standing: Rc<Standing>,
    pub situation: Situation,
}

pub struct Slip {
    /// The roll that was mishandled, and the line that shows it.
    pub roll: usize,
    pub line: usize,
    pub fault: Fault,
    pub is_a_bug: bool,
}

impl RunRead {
    /// The rolls that were handled rightly.
    pub fn sound_rolls(&self) -> &[RollRead] {
        let slip = self.slip.as_ref().map(|slip| slip.roll);
        &self.rolls[..self.upset_at.or(slip).unwrap_or(self.rolls.len())]
    }

    pub fn rolls_in(&self, lines: &std::ops::Range<usize>) -> impl Iterator<Item = &RollRead> {
        self.rolls.iter().filter(|roll| lines.contains(&roll.line))
    }

    /// Lays a fault to the last roll before it, in its own round if there is one.
    pub fn blame(&mut self, line: usize, fault: &Fault) {
        let before = &self.rolls[..self.rolls.partition_point(|roll| roll.line <= line)];
        let in_its_round = before
            .iter()
            .rposition(|roll| roll.standing.round == fault.round);
        let roll = in_its_round.unwrap_or(before.len().saturating_sub(1));
        if self.slip.is_none() && !self.rolls.is_empty() {
            self.slip = Some(Slip {
                roll,
                line,
                fault: fault.clone(),
                is_a_bug: fault.is_usual && !fault.is_doubtful,
            });
        }
    }

    /// Where other rules explain all that was printed, the slip is the first roll that they treat differently.
    pub fn blame_on(&mut self, rival: &Rival) -> Result<()> {
        let result = |standing: &Standing| {
            let roll = &standing.roll;
            (roll.ending, roll.points, roll.bonus, roll.newly_stuck.len())
        };
        let (shown, mut theirs) = (self.slip.take(), rival.theory.start());
        for (at, RollRead { line, standing, .. }) in self.rolls.iter().enumerate() {
            let ready = theirs.ready(&rival.theory).swap_remove(0);
            if ready.table.play.wanted()?.0 != standing.roll.faces.len() {
                self.slip = shown;
                break;
            }
            theirs = ready
                .rolled(standing.roll.faces.clone(), &rival.theory.profile)?
                .swap_remove(0);
            if result(&theirs) != result(standing) {
                let unshown = || {
                    let (points, bonus) = (standing.roll.points, standing.roll.bonus);
                    let message = match theirs.roll.ending == standing.roll.ending {
                        true => {
                            format!("this roll should be worth {}", points.saturating_add(bonus))
                        }
                        false => standing.outcome(),
                    };
                    Slip {
                        roll: at,
                        line: *line,
                        fault: Fault::new(message).because(rival.cause()),
                        is_a_bug: false,
                    }
                };
                self.slip = Some(shown.filter(|slip| slip.roll == at).unwrap_or_else(unshown));
                break;
            }
        }
        Ok(())
    }

    pub fn slipped_in(&self) -> Option<Situation> {
        self.slip
            .as_ref()
            .map(|slip| self.rolls[slip.roll].situation)
    }

    fn allow_for_a_bug(&mut self, bug: Situation) {
        let is_at_fault = self.slipped_in() == Some(bug);
        let first = self
            .sound_rolls()
            .iter()
            .position(|roll| roll.situation == bug);
        self.upset_at = first.or(self.upset_at);
        match &mut self.slip {
            Some(slip) if is_at_fault => slip.is_a_bug = !slip.fault.is_doubtful,
            Some(slip) if first.is_some() && !slip.is_a_bug => self.slip = None,
            _ => {}
        }
    }
}

/// Takes the surest bug first, since it may account for later slips. The reader lists only so many faults of a kind, so
/// only the first `listed` runs are counted.
pub fn find_bugs(runs: &mut [RunRead], listed: usize) {
    while let Some(bug) = surest_bug(&runs[..listed]) {
        runs.iter_mut().for_each(|run| run.allow_for_a_bug(bug));
    }
}

fn surest_bug(runs: &[RunRead]) -> Option<Situation> {
    let open = || {
        runs.iter().filter(|run| {
            run.slip
                .as_ref()
                .is_some_and(|slip| !slip.is_a_bug && !slip.fault.is_doubtful)
        })
    };
    let sureness = |situation: Situation| {
        let slips = open()
            .filter(|run| run.slipped_in() == Some(situation))
            .count();
        let sound = runs
            .iter()
            .flat_map(RunRead::sound_rolls)
            .filter(|roll| roll.situation == situation)
            .count();
        let comes_back = sound <= SOUND_ROLLS_A_LONE_SLIP + SOUND_ROLLS_A_SLIP * (slips - 1);
        comes_back.then(|| (slips as f64 / (1 + sound) as f64, situation))
    };
    let situations: BTreeSet<Situation> = open().filter_map(RunRead::slipped_in).collect();
    let surest = situations
        .into_iter()
        .filter_map(sureness)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    surest.map(|(_, situation)| situation)
}
