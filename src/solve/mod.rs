//! The mathematics of absorbing chains, with and without choices. Nothing here knows of dice or games.

pub mod distribution;
mod elimination;
pub mod expected_visits;
pub mod graph;
mod growth;
mod modular;
mod moments;
mod policy;
mod subgame;
#[cfg(test)]
mod tests;
pub mod values;
pub mod walk;
