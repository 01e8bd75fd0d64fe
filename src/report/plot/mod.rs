//! Plots, of answers and of strategies.

mod chart;
mod svg;

pub use chart::{Chart, ChartMark, ChartPoint, Hue, Layer};
pub use svg::draw_as_svg;
