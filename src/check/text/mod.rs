//! From a line of text to sentences, each a template and the numbers in its slots.

mod labelled;
pub mod labels;
mod listing;
pub mod patterns;
pub mod pictures;
pub mod templates;
pub mod tokens;
pub mod wording;

pub use listing::SourceListing;
