//! Rules explored into a graph of chances and choices.

mod cut;
mod explore;
mod explored;
mod explorer;
mod follow;
mod fragment;
mod given;
mod joint;
mod step_tree;
mod transitions;
mod walks;

pub use explore::explore;
pub use explored::Explored;
pub use joint::Joint;
pub use step_tree::Decision;
pub use transitions::{CUT, Chain, Effect, NodeKind, Signs, exit_for};
