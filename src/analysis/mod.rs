//! Questions about a game, and their answers: exact odds, best play and simulation.

pub mod answer;
pub mod best;
pub mod ending;
pub mod fair;
pub mod figure;
pub mod histogram;
pub mod model;
pub mod odds;
pub mod purses;
pub mod question;
pub mod rolls;
pub mod sim;
pub mod sweep;
pub mod tactic;
pub mod working;
