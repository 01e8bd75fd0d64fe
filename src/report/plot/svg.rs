//! Draws a chart as SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::chart::{Chart, ChartMark, Hue, Layer};

use crate::report::numbers::decimal;
use crate::support::error::{Error, Result};
use crate::support::safe_text::{excerpt, sanitize};

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const FONT: &str = "sans-serif";
/// The drawing library rounds to whole units, which would space bars unevenly. So a pixel is this many units.
const FINE: i32 = 20;
const WIDTH: i32 = 960;
const HEIGHT: i32 = 560;
const HEADINGS_HEIGHT: i32 = 38;
/// The rest of the width is the legend's.
const PLOT_WIDTH: i32 = 780;
const LETTERS_OF_A_LEGEND: usize = 18;
const MAX_MARKERS: usize = 45;
/// With no more whole numbers than this along the x axis, each is labelled.
const MAX_LABELS: f64 = 26.0;
/// With more categories than this, only some are named, in up to as many letters.
const MAX_NAMES: usize = 20;
/// The outlines of markers, around their centres: a square, triangles, a diamond, an hourglass and a bow.
const MARKERS: [&[(i32, i32)]; 6] = [
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(0, -6), (6, 0), (0, 6), (-6, 0)],
    &[(0, 6), (5, -4), (-5, -4)],
    &[(-5, -5), (5, -5), (-5, 5), (5, 5)],
    &[(-5, -5), (-5, 5), (5, -5), (5, 5)],
];
/// The characters that fit along the x axis.
const LETTERS_ACROSS: usize = 90;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Axes<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub fn draw_as_svg(chart: &Chart) -> Result<String> {
    let (mut svg, [width, height]) = (
        String::new(),
        [WIDTH, HEIGHT].map(|pixels| (pixels * FINE) as u32),
    );
    draw(
        chart,
        &SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area(),
    )
    .map_err(|cause| Error::input(format!("cannot draw the plot: {cause}")))?;
    let size = |width, height| format!(r#"width="{width}" height="{height}""#);
    Ok(svg.replacen(&size(width, height), &size(WIDTH as u32, HEIGHT as u32), 1))
}

fn font(pixels: i32) -> TextStyle<'static> {
    (FONT, pixels * FINE).into()
}

fn stroke(colour: RGBColor, pixels: i32) -> ShapeStyle {
    colour.stroke_width((pixels * FINE) as u32)
}

/// Where there are too many for the palette, they run from violet to red.
fn colour(Hue { number, out_of }: Hue) -> RGBColor {
    if out_of <= COLOURS.len() {
        return COLOURS[number];
    }
    let (red, green, blue) = HSLColor(
        0.72 * (1.0 - number as f64 / (out_of - 1) as f64),
        0.75,
        0.42,
    )
    .rgb();
    RGBColor(red, green, blue)
}

fn draw(chart: &Chart, whole: &Area<'_>) -> Drawn {
    whole.fill(&WHITE)?;
    let (headings, page) = whole
        .margin(14 * FINE, 8 * FINE, 8 * FINE, 8 * FINE)
        .split_vertically(HEADINGS_HEIGHT * FINE);
    draw_headings(chart, &headings)?;
    let (plot, legend) = page.split_horizontally(PLOT_WIDTH * FINE);
    let mut builder = ChartBuilder::on(&plot);
    builder
        .margin(10 * FINE)
        .x_label_area_size(52 * FINE)
        .y_label_area_size(72 * FINE);
    let mut axes = builder.build_cartesian_2d(x_range(chart), y_range(chart))?;
    draw_axes(chart, &mut axes)?;
    chart
        .layers
        .iter()
        .try_for_each(|layer| draw_layer(layer, &mut axes, whole))?;
    draw_legend(chart, &legend)?;
    plot.present()
}

/// The drawing library's own titles measure their text, which in a browser's worker it cannot.
fn draw_headings(chart: &Chart, area: &Area<'_>) -> Drawn {
    let (middle, centred) = (
        area.dim_in_pixel().0 as i32 / 2,
        Pos::new(HPos::Center, VPos::Top),
    );
    let grey = font(17).color(&RGBColor(90, 90, 90));
    for (text, style, top) in [(&chart.title, font(28), 0), (&chart.subtitle, grey, 26)] {
        area.draw_text(
            &sanitize(&excerpt(text)),
            &style.pos(centred),
            (middle, top * FINE),
        )?;
    }
    Ok(())
}

fn x_range(chart: &Chart) -> Range<f64> {
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for layer in &chart.layers {
        let room = match layer.mark {
            ChartMark::Bars { width } => width * 0.75,
            ChartMark::Cells => 0.5,
            _ if chart.categories.is_empty() => 0.0,
            _ => 0.4,
        };
        for point in &layer.points {
            low = low.min(point.x - room);
            high = high.max(point.x + room);
        }
    }
    let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
    let margin = ((high - low) * 0.01).max(high.abs() * 1e-6).max(0.1);
    low - margin..high + margin
}

/// From zero, with some room above, or else around the cells.
fn y_range(chart: &Chart) -> Range<f64> {
    let heights = || {
        chart
            .layers
            .iter()
            .flat_map(|layer| &layer.points)
            .map(|point| point.y)
    };
    if chart
        .layers
        .iter()
        .any(|layer| matches!(layer.mark, ChartMark::Cells))
    {
        return heights().fold(f64::MAX, f64::min) - 0.5..heights().fold(f64::MIN, f64::max) + 0.5;
    }
    let (low, high) = (heights().fold(0.0, f64::min), heights().fold(0.0, f64::max));
    low..high + ((high - low) * 0.08).max(1e-9)
}

/// A whole number or a category's name, in so many letters.
fn tick(place: f64, categories: &[String], letters: usize) -> String {
    match categories.get(place.round() as usize) {
        _ if (place - place.round()).abs() > 1e-6 => String::new(),
        Some(name) if name.chars().count() > letters => sanitize(name)
            .chars()
            .take(letters - 1)
            .chain(['…'])
            .collect(),
        Some(name) => sanitize(name),
        None if categories.is_empty() => decimal(place, 15),
        None => String::new(),
    }
}

fn draw_axes(chart: &Chart, axes: &mut Axes<'_, '_>) -> Drawn {
    let (Range { start, end }, rows) = (x_range(chart), chart.y_categories.len());
    let longest = chart
        .categories
        .iter()
        .map(|name| name.chars().count())
        .max();
    let (labels, letters) = match longest {
        None if end - start <= MAX_LABELS && end.max(-start) < 1000.0 => {
            ((end - start) as usize + 2, 0)
        }
        None => (12, 0),
        Some(_) if chart.categories.len() <= MAX_NAMES => (
            chart.categories.len() + 2,
            LETTERS_ACROSS / chart.categories.len(),
        ),
        Some(longest) => (LETTERS_ACROSS / (longest.min(MAX_NAMES) + 2), MAX_NAMES),
    };
    let has_cells = chart
        .layers
        .iter()
        .any(|layer| matches!(layer.mark, ChartMark::Cells));
    axes.configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(stroke(RGBColor(225, 225, 225), 1))
        .axis_style(stroke(BLACK, 1))
        .set_all_tick_mark_size(5 * FINE)
        .x_labels(labels)
        .y_labels(11.max(rows + 1).min(25))
        .x_label_formatter(&|&x| tick(x, &chart.categories, letters))
        .y_label_formatter(&|&y| {
            if has_cells {
                tick(y, &chart.y_categories, 7)
            } else {
                decimal(y, 6)
            }
        })
        .label_style(font(16))
        .axis_desc_style(font(19))
        .x_desc(sanitize(&chart.x_label))
        .y_desc(sanitize(&chart.y_label))
        .draw()
}

/// Once the shapes run out, they come round again hollow, and then larger.
fn draw_marker(hue: Hue, (x, y): (i32, i32), area: &Area<'_>) -> Drawn {
    let round = hue.number / MARKERS.len();
    let scale = FINE * (2 + round as i32 / 2) / 2;
    let corners: Vec<(i32, i32)> = MARKERS[hue.number % MARKERS.len()]
        .iter()
        .map(|(right, down)| (x + right * scale, y + down * scale))
        .collect();
    area.draw(&Polygon::new(
        &*corners,
        if round.is_multiple_of(2) {
            colour(hue)
        } else {
            WHITE
        }
        .filled(),
    ))?;
    area.draw(&PathElement::new(
        [&corners, &corners[..1]].concat(),
        stroke(colour(hue), 1),
    ))
}

/// From pale to dark, so that the order shows without colour.
fn shade(Hue { number, out_of }: Hue) -> RGBColor {
    let depth = number as f64 / (out_of.max(2) - 1) as f64;
    let (red, green, blue) = HSLColor(0.14 + 0.55 * depth, 0.65, 0.86 - 0.64 * depth).rgb();
    RGBColor(red, green, blue)
}

fn draw_layer(layer: &Layer, axes: &mut Axes<'_, '_>, page: &Area<'_>) -> Drawn {
    let (points, colour) = (
        layer.points.iter().map(|point| (point.x, point.y)),
        colour(layer.hue),
    );
    match layer.mark {
        ChartMark::Bars { width } => {
            let bar = |(x, y)| {
                Rectangle::new(
                    [(x - 0.45 * width, 0.0), (x + 0.45 * width, y)],
                    colour.filled(),
                )
            };
            axes.draw_series(points.map(bar))?;
        }
        ChartMark::Cells => {
            // The cells overlap a little, or hairlines would show between them.
            let cell = |(x, y)| {
                Rectangle::new(
                    [(x - 0.52, y - 0.52), (x + 0.52, y + 0.52)],
                    shade(layer.hue).filled(),
                )
            };
            axes.draw_series(points.map(cell))?;
        }
        ChartMark::Line => {
            axes.draw_series(LineSeries::new(points.clone(), stroke(colour, 2)))?;
            let spacing = layer.points.len().div_ceil(MAX_MARKERS).max(1);
            for point in points.skip(layer.hue.number % spacing).step_by(spacing) {
                draw_marker(layer.hue, axes.backend_coord(&point), page)?;
            }
        }
        ChartMark::Area => {
            _ = axes.draw_series([Polygon::new(Vec::from_iter(points), colour.mix(0.2))])?
        }
        ChartMark::Dots => {
            let radius = if layer.points.len() > 60 { 2 } else { 4 };
            axes.draw_series(
                points.map(|point| Circle::new(point, radius * FINE, colour.filled())),
            )?;
        }
    }
    Ok(())
}

fn draw_legend(chart: &Chart, area: &Area<'_>) -> Drawn {
    let named = chart
        .layers
        .iter()
        .filter_map(|layer| Some((layer.name.as_ref()?, layer)));
    for ((name, layer), top) in named.zip((16 * FINE..).step_by(21 * FINE as usize)) {
        let swatch = |colour: RGBColor| {
            Rectangle::new([(0, top), (14 * FINE, top + 12 * FINE)], colour.filled())
        };
        match layer.mark {
            ChartMark::Line => draw_marker(layer.hue, (7 * FINE, top + 6 * FINE), area)?,
            ChartMark::Cells => area.draw(&swatch(shade(layer.hue)))?,
            ChartMark::Area => {
                let RGBColor(red, green, blue) = colour(layer.hue);
                let pale = |part: u8| 255 - (255 - part) / 5;
                area.draw(&swatch(RGBColor(pale(red), pale(green), pale(blue))))?
            }
            _ => area.draw(&swatch(colour(layer.hue)))?,
        }
        area.draw_text(&shortened(&sanitize(name)), &font(16), (20 * FINE, top))?;
    }
    Ok(())
}

/// The end of a name is what tells it from its neighbours.
fn shortened(name: &str) -> String {
    match name.chars().count().checked_sub(LETTERS_OF_A_LEGEND + 1) {
        Some(excess) => ['…']
            .into_iter()
            .chain(name.chars().skip(excess + 2))
            .collect(),
        None => name.to_owned(),
    }
}
