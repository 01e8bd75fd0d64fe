//! Each game is won or lost for a stake, on a first roll or on a target.

use super::{
    DICE_AND_COUNTERS, GameKind, LabelSupport, Sought, faces_or_totals, is_never_dice, seat_totals,
    usual_label_allows,
};
use crate::assignments::{Assignment, Demand};
use crate::check::coverage::Circumstance;
use crate::check::layout::Form;
use crate::check::meaning::{Meaning, Meaning::*};
use crate::check::text::labels::{Label, Topic};
use crate::rules::{Die, Game};

/// A die that is off by one can total this. A larger number is something else, whatever its label.
const HIGHEST_TOTAL: i64 = 13;

pub struct Staked {
    /// The first rolls that win or lose.
    deciders: Vec<i64>,
    /// Whether a win pays what a loss costs, and nothing else pays. Only then does a bank move by its bet.
    is_even_money: bool,
    has_histogram: bool,
}

impl Staked {
    pub fn new(game: &Game) -> Self {
        let option = |name| game.options.get(name).ok();
        let totals = |name| game.options.set_of(name).unwrap_or_default();
        Self {
            deciders: [totals("winners"), totals("losers")].concat(),
            is_even_money: option("win") == option("lose") && option("seven") == Some(&0.into()),
            has_histogram: Assignment::of(game)
                .is_some_and(|assignment| assignment.demands.contains(&Demand::Histogram)),
        }
    }
}

impl GameKind for Staked {
    fn possible_meanings(&self) -> Vec<Meaning> {
        let mut all = vec![
            Target,
            DiceTotal,
            Wins,
            Losses,
            Takings,
            Points,
            Bonus,
            Paid,
            PaidUnsigned,
            AllWon,
            AllLost,
            Debt,
            RollNumber,
        ];
        if self.is_even_money {
            all.extend([Purse, Bet, PurseBackwards]);
        }
        all.extend(seat_totals().chain(DICE_AND_COUNTERS));
        all
    }

    fn sought(&self) -> &'static [Sought] {
        &[
            ("totals", &[DiceTotal]),
            ("targets", &[Target]),
            ("counts of wins", &[Wins]),
            ("counts of losses", &[Losses]),
            ("amounts of money", &[Takings, Debt, Purse]),
        ]
    }

    fn situations(&self, _: &Die) -> Vec<Circumstance> {
        let first_rolls = self.deciders.iter().copied().map(Circumstance::FirstRollOf);
        first_rolls
            .chain([Circumstance::TargetMade, Circumstance::TargetMissed])
            .collect()
    }

    fn forms(&self, dice: usize, die: &Die) -> &'static [Form] {
        faces_or_totals(dice, die)
    }

    /// With no points to score, a "score" is the total of the dice.
    fn label_allows(&self, hint: Label, meaning: Meaning) -> bool {
        match hint.topic {
            Topic::Score => meaning == DiceTotal && !hint.is_prescribed,
            Topic::DiceTotal => meaning == DiceTotal,
            Topic::Target => matches!(meaning, Target | DiceTotal),
            Topic::FinalScore | Topic::TurnScore | Topic::SomeScore => false,
            _ => usual_label_allows(hint, meaning),
        }
    }

    fn is_label_sure(&self, hint: Label, support: LabelSupport) -> bool {
        let is_the_games_money = !self.is_even_money || support.is_prescribed;
        match hint.topic {
            Topic::RollNumber => false,
            _ if hint.is_prescribed => true,
            Topic::Target | Topic::DiceTotal => support.highest <= HIGHEST_TOTAL,
            Topic::Wins | Topic::Losses => support.counts_results || is_the_games_money,
            Topic::Money | Topic::Stake | Topic::Payment => is_the_games_money,
            _ => false,
        }
    }

    fn label_rules_out_dice(&self, hint: Label, form: Form) -> bool {
        match hint.topic {
            Topic::DiceTotal | Topic::Target => form != Form::Totals,
            Topic::Score | Topic::FinalScore => hint.is_prescribed,
            topic => is_never_dice(topic),
        }
    }

    fn could_be_rolls(&self, lengths: &[usize], dice: usize) -> bool {
        let with = |wanted: usize| lengths.iter().filter(|&&length| length == wanted).count();
        lengths.iter().max() == Some(&1) || 4 * with(dice) >= 3 * lengths.len()
    }

    fn rolls_a_total(&self) -> bool {
        true
    }

    fn is_for_money(&self) -> bool {
        true
    }

    fn allows_a_bank(&self) -> bool {
        self.is_even_money
    }

    fn has_histogram(&self) -> bool {
        self.has_histogram
    }
}
