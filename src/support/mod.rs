//! What every other part needs: errors, limits, progress, wording, and the platform.

pub mod encoding;
pub mod error;
pub mod interner;
pub mod limits;
pub mod platform;
pub mod safe_text;
pub mod tip;
pub mod typed;
pub mod watch;
pub mod words;
