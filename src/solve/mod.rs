//! The mathematics of absorbing chains, with and without choices. Nothing here knows of dice or games.

pub mod distribution;
mod elimination;
pub mod expected_visits;
pub mod field;
pub mod fraction;
pub mod graph;
mod growth;
mod modular;
mod moments;
pub mod number;
pub mod pmf;
mod policy;
pub mod scalar;
pub mod stats;
mod subgame;
#[cfg(test)]
mod tests;
pub mod values;
pub mod walk;
