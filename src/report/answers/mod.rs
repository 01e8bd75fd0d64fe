//! Exact and simulated answers, in every form that they can be asked for.

mod bars;
mod chart;
mod heading;
mod headlines;
mod json;
mod rows;
mod several;

mod text;
mod view;
mod working;

pub use chart::{chart, svg};
pub use json::json;
pub use rows::{check_that_values_are_listed, csv, table};

pub use several::has_values_to_show;
pub use text::text;
pub use view::View;
pub use working::add_fair;
