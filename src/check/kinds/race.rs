//! Each turn builds a pot that is banked or lost, until a player reaches the goal.

use super::{DICE_AND_COUNTERS, GameKind, LabelSupport, Sought, seat_totals, usual_label_allows};
use crate::check::coverage::Circumstance;
use crate::check::layout::Form;
use crate::check::meaning::{Meaning, Meaning::*};
use crate::check::text::labels::{Label, Topic};
use crate::rules::{Die, Game, RaceFacts, Value};

const FAR_GOAL: &str = "1000000";

pub struct Race {
    pub goal: i64,
    pub facts: RaceFacts,
}

impl Race {
    pub fn new(facts: RaceFacts, game: &Game) -> Self {
        let goal = game
            .options
            .get(facts.goal_option)
            .ok()
            .and_then(Value::number);
        Self {
            goal: goal.expect("a race has the option that it names"),
            facts,
        }
    }

    /// The game as it is replayed. Its end is judged apart, since programs end it in several fair ways.
    pub fn without_end(&self, game: &Game) -> Game {
        game.with_options([(self.facts.goal_option, FAR_GOAL)])
            .expect("a race can have any goal")
    }
}

impl GameKind for Race {
    fn possible_meanings(&self) -> Vec<Meaning> {
        let mut all = vec![
            Pot,
            PotAsItWas,
            PotWithBust,
            Banked,
            PotLost,
            Takings,
            RollNumber,
            SeatWithLostPots(0),
            SeatWithLostPots(1),
            OwnSeatWithLostPots,
        ];
        all.extend(seat_totals().chain([OtherSeat, OtherThanNext]));
        all.extend(DICE_AND_COUNTERS);
        all
    }

    fn sought(&self) -> &'static [Sought] {
        &[("turn scores", &[Pot, PotAsItWas, PotWithBust, Banked])]
    }

    fn situations(&self, _: &Die) -> Vec<Circumstance> {
        vec![
            Circumstance::Bust,
            Circumstance::Hold,
            Circumstance::GoalReached(self.goal),
        ]
    }

    fn forms(&self, _: usize, _: &Die) -> &'static [Form] {
        &[Form::Faces, Form::BustHidden]
    }

    fn label_allows(&self, hint: Label, meaning: Meaning) -> bool {
        match hint.topic {
            Topic::TurnScore => meaning.is_of_the_pot(),
            _ => usual_label_allows(hint, meaning),
        }
    }

    /// No assignment is a race, so an assignment's label may mean anything here.
    fn is_label_sure(&self, hint: Label, support: LabelSupport) -> bool {
        hint.topic == Topic::TurnScore
            && (support.comes_roll_after_roll || !support.is_always_a_total)
    }

    fn race(&self) -> Option<&Race> {
        Some(self)
    }
}
