//! A plot, before it is drawn.

use serde::Serialize;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chart {
    pub title: String,
    pub subtitle: String,
    pub x_label: String,
    pub y_label: String,
    /// Names for whole-number places on the x axis.
    pub categories: Vec<String>,
    /// The same for the y axis.
    pub y_categories: Vec<String>,
    pub layers: Vec<Layer>,
    /// For each place on the x axis that stands for several values: that place, and the lowest and highest of them.
    pub ranges: Vec<(f64, f64, f64)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Layer {
    /// In the legend.
    pub name: Option<String>,
    pub hue: Hue,
    pub mark: ChartMark,
    pub points: Vec<ChartPoint>,
}

/// Which of how many colours.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hue {
    pub number: usize,
    pub out_of: usize,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ChartMark {
    Bars {
        width: f64,
    },
    /// With a marker of its own shape on its points, so that it can be followed without colour.
    Line,
    Dots,
    /// A pale shape, whose outline is the points.
    Area,
    /// A square around each point, as in a heat map.
    Cells,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChartPoint {
    pub x: f64,
    pub y: f64,
}
