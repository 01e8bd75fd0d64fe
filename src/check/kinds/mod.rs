//! All that the reader knows of a game beyond its rules.
//!
//! A game declares its kind in its `Facts`. Each kind has a file here, and the rest of the reader asks only
//! [`GameKind`]. Any rule file is `Plain`, and needs nothing added.

mod craps;
mod plain;
mod race;
mod sticking;

use super::coverage::Circumstance;
use super::layout::Form;
use super::meaning::{MAX_SEATS, Meaning, Meaning::*};
use super::text::labels::{Label, Topic};
use crate::rules::{Die, Game};

pub use race::Race;

/// A kind of figure that a full transcript has, and the meanings that count as one.
pub type Sought = (&'static str, &'static [Meaning]);

const SCORES: Sought = ("scores", &[Score, ScoreBefore, Points, Paid, Takings]);

/// What is known of a figure and its file, when its label is weighed.
#[derive(Clone, Copy)]
pub struct LabelSupport {
    /// Whether the file is in an assignment's own wording.
    pub is_prescribed: bool,
    /// Whether some figure counts the wins, or the losses, as its label says.
    pub counts_results: bool,
    pub is_of_one_game: bool,
    /// Whether the figure has been what its label says more often than not.
    pub mostly_holds: bool,
    pub comes_roll_after_roll: bool,
    pub is_always_a_total: bool,
    pub highest: i64,
}

pub trait GameKind: Send + Sync {
    /// The meanings that its figures can have. Simpler ones come first, and win a tie.
    fn possible_meanings(&self) -> Vec<Meaning>;

    fn sought(&self) -> &'static [Sought];

    /// What must come up for all its rules to be tested.
    fn situations(&self, die: &Die) -> Vec<Circumstance>;

    /// The ways in which programs show a roll of so many dice, the usual one first.
    fn forms(&self, dice: usize, die: &Die) -> &'static [Form];

    /// Whether a label can fairly be put on a number with this meaning.
    fn label_allows(&self, hint: Label, meaning: Meaning) -> bool {
        usual_label_allows(hint, meaning)
    }

    /// Whether the label alone is enough to accuse a figure that does not suit it.
    fn is_label_sure(&self, hint: Label, _: LabelSupport) -> bool {
        hint.is_prescribed && hint.topic != Topic::RollNumber
    }

    /// Whether a label shows that its numbers are not the dice, as they would be in this form.
    fn label_rules_out_dice(&self, hint: Label, _: Form) -> bool {
        is_never_dice(hint.topic) || matches!(hint.topic, Topic::Score | Topic::FinalScore)
    }

    /// Whether lists of these lengths could be its rolls, which start with so many dice.
    fn could_be_rolls(&self, _lengths: &[usize], _dice: usize) -> bool {
        true
    }

    /// Whether dice leave play, so that their number is evidence.
    fn dice_stick(&self) -> bool {
        false
    }

    /// Whether each roll is a pair of which only the total counts.
    fn rolls_a_total(&self) -> bool {
        false
    }

    /// Whether each game is won or lost for a stake.
    fn is_for_money(&self) -> bool {
        false
    }

    /// Whether a program may keep a bank and bets of its own.
    fn allows_a_bank(&self) -> bool {
        false
    }

    /// Whether a full transcript ends with a histogram of one die.
    fn has_histogram(&self) -> bool {
        false
    }

    /// Whether a full transcript sums each game up.
    fn has_final_scores(&self) -> bool {
        false
    }

    fn race(&self) -> Option<&Race> {
        None
    }
}

pub fn kind_of(game: &Game) -> Box<dyn GameKind> {
    match game.facts.race {
        Some(facts) => Box::new(Race::new(facts, game)),
        None if game.facts.dice_stick => Box::new(sticking::Sticking::new(game)),
        None if game.facts.is_for_money => Box::new(craps::Staked::new(game)),
        None => Box::new(plain::Plain::new(game)),
    }
}

/// The totals of up to four players who take turns.
fn seat_totals() -> impl Iterator<Item = Meaning> {
    (2..=MAX_SEATS).flat_map(|of| {
        let by_turn = [OwnSeat { of }, NextSeat { of }, OwnOrNextSeat { of }];
        (0..of).map(move |seat| Seat { of, seat }).chain(by_turn)
    })
}

/// What the figures of any game may be. They come last.
const DICE_AND_COUNTERS: [Meaning; 7] = [
    Face(0),
    Face(1),
    Faces,
    GameNumber,
    NextRollNumber,
    RollsInAll,
    NextRollInAll,
];

fn faces_or_totals(dice: usize, die: &Die) -> &'static [Form] {
    if dice > 1 && die.is_plain() {
        &[Form::Faces, Form::Totals]
    } else {
        &[Form::Faces]
    }
}

fn is_never_dice(topic: Topic) -> bool {
    use Topic::*;
    matches!(
        topic,
        Wins | Losses | Money | StuckCount | StuckDice | TurnScore
    )
}

/// In a game for points.
fn usual_label_allows(hint: Label, meaning: Meaning) -> bool {
    let is_score = matches!(
        meaning,
        Score | ScoreBefore | Points | Takings | Pot | PotAsItWas | PotWithBust | Banked
    ) || meaning.is_seat();
    match hint.topic {
        Topic::Captured => matches!(meaning, Score | Takings | Purse) || meaning.is_seat(),
        Topic::Score if hint.is_prescribed => matches!(meaning, Score | Field(_)),
        Topic::FinalScore if hint.is_prescribed => {
            matches!(meaning, Score | Field(_) | Takings | OwnSeat { .. })
        }
        Topic::Score | Topic::FinalScore | Topic::TurnScore | Topic::SomeScore => is_score,
        Topic::DiceTotal => is_score || matches!(meaning, DiceTotal | Field(_)),
        Topic::Target => false,
        Topic::Wins => meaning == Wins,
        Topic::Losses => meaning == Losses,
        Topic::Money => matches!(meaning, Takings | Bonus | Paid | Purse),
        Topic::Stake => matches!(meaning, Points | PaidUnsigned | Bonus | Bet),
        Topic::Payment => matches!(
            meaning,
            Points | PaidUnsigned | Bonus | Takings | Debt | AllWon | AllLost | Bet | Purse
        ),
        Topic::RollNumber => matches!(
            meaning,
            RollNumber | RollsInAll | NextRollNumber | NextRollInAll
        ),
        Topic::StuckCount => matches!(meaning, StuckCount | NewlyStuck),
        Topic::StuckDice => matches!(
            meaning,
            StuckFaces | StuckPlaces | NewlyStuckFaces | NewlyStuckPlaces
        ),
    }
}
