//! A game in play, as text or JSON. Layouts show what the rules stated, and work nothing out for themselves.

mod assignments;
mod closing;
mod expected;
mod json;
mod layout;
mod prompts;
mod replay;
mod story;
mod view_model;
mod views;

pub use assignments::{CRAPS_PROMPT, SEED_PROMPT, is_craps_dialogue};
pub use expected::{CrapsRun, KeysPressed, expected_output};
pub use json::{end_json, event_json};
pub use layout::{Layout, Style};
pub use prompts::{menu, state_at_a_choice, undone};
pub use replay::Replay;
pub use view_model::ViewModel;
