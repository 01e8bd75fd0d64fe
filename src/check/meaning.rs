//! The meanings that a number can have.

/// The most players whose scores are told apart.
pub const MAX_SEATS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    // Of the last roll.
    Face(usize),
    DiceTotal,
    DiceRolled,
    Points,
    Bonus,
    /// Points and bonus together, with a sign or without.
    Paid,
    PaidUnsigned,
    NewlyStuck,
    // Of the game.
    Score,
    ScoreBefore,
    Target,
    RollNumber,
    NextRollNumber,
    DiceInPlay,
    StuckCount,
    /// A field of the rules' own state.
    Field(usize),
    // Of a turn that can be lost.
    /// The pot. After a bust, programs show it as nothing, as it was, or with the last die added.
    Pot,
    PotAsItWas,
    PotWithBust,
    PotLost,
    Banked,
    // Of all the games so far.
    Takings,
    Debt,
    AllWon,
    AllLost,
    Wins,
    Losses,
    GameNumber,
    RollsInAll,
    NextRollInAll,
    /// The total of one player of so many who take turns; of whoever rolled last, or rolls next; and of their opponent.
    Seat {
        of: usize,
        seat: usize,
    },
    OwnSeat {
        of: usize,
    },
    NextSeat {
        of: usize,
    },
    OtherSeat,
    OtherThanNext,
    /// One message may close a turn and also open the next.
    OwnOrNextSeat {
        of: usize,
    },
    // Of a program that keeps its own bank.
    Purse,
    Bet,
    // Lists.
    Faces,
    FacesWithStuck,
    StuckFaces,
    StuckPlaces,
    NewlyStuckFaces,
    NewlyStuckPlaces,
    FreeFaces,
    FreePlaces,
    // Known slips.
    ScoreWithStuckDice,
    PointsWithStuckDice,
    PurseBackwards,
    SeatWithLostPots(usize),
    OwnSeatWithLostPots,
}

use Meaning::*;

pub const POT_KEPT: &str = "the turn's points were kept, though it was lost";

impl Meaning {
    pub fn is_list(self) -> bool {
        matches!(
            self,
            Faces
                | FacesWithStuck
                | StuckFaces
                | StuckPlaces
                | NewlyStuckFaces
                | NewlyStuckPlaces
                | FreeFaces
                | FreePlaces
        )
    }

    /// Whether a program keeps it by adding to it, so that one slip stays in every later value.
    pub fn is_running(self) -> bool {
        matches!(self, Score | Pot | PotAsItWas | PotWithBust | StuckCount) || self.spans_games()
    }

    pub fn spans_games(self) -> bool {
        matches!(
            self,
            Takings | AllWon | AllLost | Wins | Losses | GameNumber | RollsInAll
        ) || self.is_seat()
    }

    /// Whether it is all that a player has made, in one game or in several.
    pub fn is_total(self) -> bool {
        matches!(self, Score | Takings) || self.is_seat()
    }

    pub fn is_of_the_pot(self) -> bool {
        matches!(self, Pot | PotAsItWas | PotWithBust | PotLost | Banked)
    }

    pub fn is_seat(self) -> bool {
        matches!(
            self,
            Seat { .. }
                | OwnSeat { .. }
                | NextSeat { .. }
                | OwnOrNextSeat { .. }
                | OtherSeat
                | OtherThanNext
        )
    }

    /// Whether honest programs reckon it in so many ways that a surprise is no fault.
    pub fn is_loose(self) -> bool {
        matches!(
            self,
            Face(_)
                | Bet
                | RollNumber
                | RollsInAll
                | NextRollNumber
                | NextRollInAll
                | GameNumber
                | DiceRolled
                | ScoreBefore
                | PotLost
                | Debt
        )
    }

    /// Whether comparing it tests the game's result or score, and not just its dice.
    pub fn is_result(self) -> bool {
        matches!(
            self,
            Points
                | Paid
                | PaidUnsigned
                | Score
                | ScoreBefore
                | Pot
                | PotAsItWas
                | PotWithBust
                | Banked
                | Takings
                | Debt
                | Wins
                | Losses
                | Purse
                | Field(_)
        ) || self.is_seat()
    }

    /// For a known slip: what the number should have been, and the cause.
    pub fn slip(self) -> Option<(Self, &'static str)> {
        const STUCK: &str = "the dice that stuck were scored too";
        match self {
            SeatWithLostPots(seat) => Some((Seat { of: 2, seat }, POT_KEPT)),
            OwnSeatWithLostPots => Some((OwnSeat { of: 2 }, POT_KEPT)),
            ScoreWithStuckDice => Some((Score, STUCK)),
            PointsWithStuckDice => Some((Points, STUCK)),
            PurseBackwards => Some((Purse, "the bet moves the money the wrong way")),
            _ => None,
        }
    }

    pub fn name(self) -> String {
        match self {
            Face(at) => return format!("die {}", at + 1),
            Seat { seat, .. } | SeatWithLostPots(seat) => {
                return format!("the total of player {}", seat + 1);
            }

            DiceTotal => "the total of the dice",
            DiceRolled => "the number of dice rolled",
            Points | PointsWithStuckDice => "what the roll scores",
            Bonus => "the bonus",
            Paid | PaidUnsigned => "the payment",
            NewlyStuck => "the number of dice that just stuck",
            Score | ScoreWithStuckDice => "the score",
            ScoreBefore => "the score before the roll",
            Target => "the target",
            RollNumber | RollsInAll => "the roll's number",
            NextRollNumber | NextRollInAll => "the next roll's number",
            DiceInPlay => "the number of dice in play",
            StuckCount => "the number of dice stuck",
            Field(_) => "the figure",
            Pot | PotAsItWas | PotWithBust => "the turn's score",
            PotLost => "what the turn had made",
            Banked => "what is banked",
            Takings => "the running total",
            Debt => "the money lost",
            AllWon => "all that was won",
            AllLost => "all that was lost",
            Wins => "the number of wins",
            Losses => "the number of losses",
            GameNumber => "the round's number",
            OwnSeat { .. } | NextSeat { .. } | OwnOrNextSeat { .. } | OwnSeatWithLostPots => {
                "the player's total"
            }
            OtherSeat | OtherThanNext => "the other player's total",
            Purse | PurseBackwards => "the money",
            Bet => "the bet",
            Faces | FacesWithStuck => "the roll",
            StuckFaces | StuckPlaces => "the list of stuck dice",
            NewlyStuckFaces | NewlyStuckPlaces => "the list of dice that just stuck",
            FreeFaces | FreePlaces => "the list of free dice",
        }
        .to_owned()
    }
}
