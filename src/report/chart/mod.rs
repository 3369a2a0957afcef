//! A plot as SVG. Each series has its own marker and dashes, so it can be read without colour.

mod axis;

use askama::Template;

use super::safe_line;
use axis::Scale;
pub use axis::{Axis, extremes};

/// The stylesheet of a page that has charts.
pub const STYLE: &str = include_str!("page.css");

const LEFT: f64 = 90.0;
const RIGHT: f64 = 870.0;
const TOP: f64 = 36.0;
const BOTTOM: f64 = 330.0;
/// A failure has no value, and is marked up here.
const FAILED: f64 = 14.0;
/// The stylesheet has this many. The three counts have no common factor, so few series look alike.
const COLOURS: usize = 7;
const DASHES: usize = 5;
/// Each starts from its centre: a circle, a square, two triangles, a diamond and a cross.
const MARKERS: [&str; 6] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
    "m-3.5 -3.5h7v7h-7z",
    "m0 -5l4.5 8h-9z",
    "m0 5l4.5 -8h-9z",
    "m0 -5l5 5l-5 5l-5 -5z",
    "m-4 -4l8 8m0 -8l-8 8",
];
/// More markers than this would hide a line of steps.
const MAX_STEP_MARKS: usize = 12;

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    pub title: String,
    /// How to read it.
    pub caption: &'static str,
    pub shape: Shape,
    pub x: Axis,
    pub y: Axis,
    /// The ends of a line that means "no change".
    pub guide: Option<[(f64, f64); 2]>,
    pub series: Vec<Series>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Lines,
    /// Each value holds until the next, and the last until the end of the axis.
    Steps,
    Points,
}

pub struct Series {
    pub name: String,
    /// Chooses the colour, the dashes and the marker.
    pub style: usize,
    pub points: Vec<Point>,
}

pub struct Point {
    pub x: f64,
    /// `None` is a failure, which breaks the line.
    pub y: Option<f64>,
    /// The ends of a vertical bar.
    pub range: Option<(f64, f64)>,
    pub label: String,
}

/// A point in the picture's coordinates.
struct Mark {
    x: f64,
    y: f64,
    range: Option<(f64, f64)>,
    label: String,
}

impl Point {
    pub fn new(x: f64, y: f64, label: String) -> Point {
        Point { x, y: Some(y), range: None, label }
    }
}

impl Series {
    /// The lowest and the highest y of all, with their bars. Returns `None` if there are no values.
    pub fn y_range(all: &[Series]) -> Option<(f64, f64)> {
        let points = all.iter().flat_map(|series| &series.points);
        extremes(
            points
                .flat_map(|it| [it.y, it.range.map(|it| it.0), it.range.map(|it| it.1)])
                .flatten(),
        )
    }

    pub fn x_range(all: &[Series]) -> Option<(f64, f64)> {
        extremes(all.iter().flat_map(|series| &series.points).map(|point| point.x))
    }

    fn classes(&self) -> String {
        let is_hollow = self.style / MARKERS.len() % 2 == 1;
        let hollow = if is_hollow { " hollow" } else { "" };
        format!("colour-{} dash-{}{hollow}", self.style % COLOURS, self.style % DASHES)
    }

    fn marker(&self) -> &'static str {
        // A cross cannot be hollow, so it is turned.
        match (self.style % MARKERS.len(), self.style / MARKERS.len() % 2) {
            (5, 1) => "m0 -5v10m-5 -5h10",
            (index, _) => MARKERS[index],
        }
    }
}

fn tenths(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

impl Chart {
    fn height(&self) -> f64 {
        BOTTOM + if self.x.has_slanted_labels() { 120.0 } else { 50.0 }
    }

    fn x_of(&self, value: impl std::borrow::Borrow<f64>) -> f64 {
        tenths(LEFT + self.x.share(*value.borrow()) * (RIGHT - LEFT))
    }

    fn y_of(&self, value: impl std::borrow::Borrow<f64>) -> f64 {
        tenths(BOTTOM - self.y.share(*value.borrow()) * (BOTTOM - TOP))
    }

    /// Among names, the series stand a little apart so that equal values stay visible.
    fn x_in(&self, series: usize, value: f64) -> f64 {
        let count = self.series.len() as f64;
        let width = ((RIGHT - LEFT) / (self.x.high - self.x.low) * 0.6).min(count * 8.0);
        let shift = ((series as f64 + 0.5) / count - 0.5) * width;
        tenths(self.x_of(value) + if self.x.scale == Scale::Names { shift } else { 0.0 })
    }

    fn has_failures(&self) -> bool {
        self.series.iter().flat_map(|series| &series.points).any(|point| point.y.is_none())
    }

    fn guide_path(&self) -> Option<String> {
        let [from, to] = self.guide?.map(|(x, y)| format!("{} {}", self.x_of(x), self.y_of(y)));
        Some(format!("M{from}L{to}"))
    }

    fn path(&self, series: usize) -> String {
        let (mut path, mut is_drawing) = (String::new(), false);
        for point in self.series[series].points.iter().filter(|_| self.shape != Shape::Points) {
            let x = self.x_in(series, point.x);
            path.extend(point.y.map(|y| self.y_of(y)).map(|y| match (is_drawing, self.shape) {
                (false, _) => format!("M{x} {y}"),
                (true, Shape::Steps) => format!("H{x}V{y}"),
                (true, _) => format!("L{x} {y}"),
            }));
            is_drawing = point.y.is_some();
        }
        path.extend((is_drawing && self.shape == Shape::Steps).then(|| format!("H{RIGHT}")));
        path
    }

    fn marks(&self, series: usize) -> Vec<Mark> {
        let Series { name, points, .. } = &self.series[series];
        let is_dense = self.shape != Shape::Points && self.x.scale != Scale::Names;
        let step = if is_dense { points.len().div_ceil(MAX_STEP_MARKS).max(1) } else { 1 };
        let mark = |point: &Point| Mark {
            x: self.x_in(series, point.x),
            y: point.y.map_or(FAILED, |y| self.y_of(y)),
            range: point.range.map(|(low, high)| (self.y_of(low), self.y_of(high))),
            label: safe_line(&format!("{name}, {}", point.label)),
        };
        points.iter().rev().step_by(step).map(mark).collect()
    }
}
