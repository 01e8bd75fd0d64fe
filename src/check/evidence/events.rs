//! A template is an event if it comes exactly when the rules say that one happens.

use std::rc::Rc;

use super::reading::MARGIN;
use crate::check::fault::Fault;
use crate::check::replay::ReplayState;
use crate::check::text::templates::Line;
use crate::rules::Ending;

// In bits.
const SUPPOSING: f64 = 3.0;
const A_MISS: f64 = 4.0;

const MISSES_KEPT: usize = 20;

/// Something that may be true after a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occurrence {
    Win,
    Loss,
    RoundEnds,
    RoundGoesOn,
    TargetSet,
    FirstRoll,
    LaterRoll,
    DiceStick,
    NoneStick,
    Bonus,
    Bust,
    Hold,
    /// This one of two players rolled, or rolls next.
    RolledBy(usize),
    NextUp(usize),
}

use Occurrence::*;

const COUNT: usize = 16;
const ALL: [Occurrence; COUNT] = [
    Win,
    Loss,
    RoundEnds,
    RoundGoesOn,
    TargetSet,
    FirstRoll,
    LaterRoll,
    DiceStick,
    NoneStick,
    Bonus,
    Bust,
    Hold,
    RolledBy(0),
    RolledBy(1),
    NextUp(0),
    NextUp(1),
];

impl Occurrence {
    pub fn holds(self, standing: &ReplayState) -> bool {
        let roll = &standing.roll;
        match self {
            Win => roll.ending == Some(Ending::Win),
            Loss => roll.ending == Some(Ending::Lose),
            RoundEnds => standing.ends_round(),
            RoundGoesOn => !standing.ends_round(),
            // One word, such as "Point!", may do both for setting it and for making it.
            TargetSet => standing.table.target == Some(roll.total),
            FirstRoll => standing.table.rolls == 1,
            LaterRoll => standing.table.rolls > 1,
            DiceStick => !roll.newly_stuck.is_empty(),
            NoneStick => roll.newly_stuck.is_empty(),
            Bonus => roll.bonus != 0,
            Bust => standing.is_bust(),
            Hold => roll.passes && roll.banked > 0,
            RolledBy(seat) => standing.seat(2) == seat,
            NextUp(seat) => (standing.seat(2) + usize::from(standing.ends_round())) % 2 == seat,
        }
    }

    /// What a line is, if it is one that can be at fault.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Win => Some("a win"),
            Loss => Some("a loss"),
            RoundEnds => Some("the end of a game or turn"),
            TargetSet => Some("a new target"),
            FirstRoll => Some("a first roll"),
            LaterRoll => Some("a roll after the first"),
            DiceStick => Some("dice sticking"),
            NoneStick => Some("a roll where nothing sticks"),
            _ => None,
        }
    }
}

/// How often each event happened.
#[derive(Default)]
pub struct Happenings {
    rolls: u64,
    counts: [u64; COUNT],
}

impl Happenings {
    pub fn add(&mut self, standing: &ReplayState) {
        self.rolls += 1;
        for (count, event) in self.counts.iter_mut().zip(ALL) {
            *count += u64::from(event.holds(standing));
        }
    }
}

/// When one template has been seen.
#[derive(Default)]
pub struct Occasions {
    pub is_in_banner: bool,
    /// After how many rolls, and after which one last.
    pub count: u64,
    last_roll: u64,
    pub first: Option<Line>,
    hits: [u64; COUNT],
    first_misses: [Vec<(Line, Rc<ReplayState>)>; COUNT],
    /// A remark on one total, such as "snake eyes", is no event of the rules.
    last_total: i64,
    totals_differ: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct EventReading {
    pub event: Occurrence,
    pub bits: f64,
    pub hits: u64,
    pub is_clean: bool,
    pub is_broken: bool,
}

impl Occasions {
    pub fn observe(&mut self, place: &Line, standing: &Rc<ReplayState>, happenings: &Happenings) {
        self.first.get_or_insert_with(|| place.clone());
        if std::mem::replace(&mut self.last_roll, happenings.rolls) == happenings.rolls {
            return;
        }
        self.totals_differ |= self.count > 0 && self.last_total != standing.roll.total;
        (self.count, self.last_total) = (self.count + 1, standing.roll.total);
        for (at, event) in ALL.into_iter().enumerate() {
            if event.holds(standing) {
                self.hits[at] += 1;
            } else if self.first_misses[at].len() < MISSES_KEPT.min(1 + self.hits[at] as usize) {
                self.first_misses[at].push((place.clone(), standing.clone()));
            }
        }
    }

    pub fn is_always(&self, event: Occurrence) -> bool {
        self.count > 0
            && ALL
                .into_iter()
                .zip(self.hits)
                .any(|pair| pair == (event, self.count))
    }

    pub fn reading(&self, happenings: &Happenings) -> Option<EventReading> {
        let of_event = |(at, event): (usize, Occurrence)| {
            let (hits, misses) = (self.hits[at], self.count - self.hits[at]);
            let share = (happenings.counts[at] as f64 + 0.5) / (happenings.rolls as f64 + 1.0);
            let bits = -share.log2() * hits as f64 - A_MISS * misses as f64 - SUPPOSING;
            // A line that tells of an event comes nearly every time that it happens.
            let is_regular = 2 * hits > happenings.counts[at] && hits > 2 * misses;
            let is_broken =
                misses > 0 && is_regular && event.name().is_some() && self.totals_differ;
            EventReading {
                event,
                bits,
                hits,
                is_clean: misses == 0,
                is_broken,
            }
        };
        let readings = ALL
            .into_iter()
            .enumerate()
            .map(of_event)
            .filter(|reading| reading.bits > 0.0);
        let best = |a: EventReading, b: EventReading| if b.bits > a.bits { b } else { a };
        let clean = readings
            .clone()
            .filter(|reading| reading.is_clean)
            .reduce(best);
        let leader = readings.reduce(best)?;
        match clean {
            _ if leader.bits >= clean.map_or(0.0, |clean| clean.bits) + MARGIN => Some(leader),
            None => Some(EventReading {
                is_broken: false,
                ..leader
            }),
            clean => clean,
        }
    }

    /// The first times that the template came without this event.
    pub fn faults(&self, event: Occurrence) -> Vec<Fault> {
        let (Some(at), Some(name)) = (ALL.iter().position(|&known| known == event), event.name())
        else {
            return Vec::new();
        };
        let kept = &self.first_misses[at];
        let fault = |(before, (place, standing)): (usize, &(Line, Rc<ReplayState>))| {
            let message = format!(
                "elsewhere this line means {name}, but here {}",
                standing.outcome()
            );
            Fault {
                is_a_repeat: before > 0,

                ..Fault::new(message).at(place, standing.round)
            }
        };
        kept.iter().enumerate().map(fault).collect()
    }
}
