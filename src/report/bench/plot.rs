//! Lays out the plot of time by case: a line for each variant, on a logarithmic scale.

use super::{Ranking, TimedVariant};
use crate::model::text;
use crate::report::safe_line;

pub const LEFT: f64 = 70.0;
pub const RIGHT: f64 = 880.0;
const TOP: f64 = 40.0;
pub const BOTTOM: f64 = 330.0;
/// Failed cases have no time, and are marked up here.
pub const FAILED: f64 = 16.0;
const MAX_LABELS: usize = 30;
const MAX_LABEL_LENGTH: usize = 20;
const MIN_MS: f64 = 0.01;
/// The stylesheet has this many colours. Later lines use them again, dashed.
const COLOURS: usize = 7;

pub struct Plot {
    pub time_ticks: Vec<Tick>,
    pub case_ticks: Vec<Tick>,
    pub lines: Vec<Line>,
}

pub struct Tick {
    pub at: f64,
    pub label: String,
}

pub struct Line {
    pub name: String,
    pub classes: String,
    /// SVG path data, broken at each case that has no time.
    pub path: String,
    pub points: Vec<Point>,
    /// Where each failed case stands, and what to say of it.
    pub failures: Vec<Tick>,
}

pub struct Point {
    pub x: f64,
    pub y: f64,
    pub fastest_y: f64,
    pub slowest_y: f64,
    pub label: String,
}

fn tenths(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

fn extremes<'a>(times: impl IntoIterator<Item = &'a f64>) -> Option<(f64, f64)> {
    let each = times.into_iter().map(|time| (time.max(MIN_MS), time.max(MIN_MS)));
    each.reduce(|(low, high), (time, _)| (low.min(time), high.max(time)))
}

struct Scale {
    /// The powers of ten at the bottom and at the top.
    lowest: f64,
    highest: f64,
    cases: usize,
}

impl Scale {
    fn y(&self, milliseconds: f64) -> f64 {
        let height = milliseconds.max(MIN_MS).log10() - self.lowest;
        tenths(BOTTOM - height / (self.highest - self.lowest) * (BOTTOM - TOP))
    }

    fn x(&self, case: usize) -> f64 {
        tenths(LEFT + (case as f64 + 0.5) / self.cases as f64 * (RIGHT - LEFT))
    }
}

impl Plot {
    /// `None` if nothing was timed.
    pub fn of(problem: &Ranking) -> Option<Plot> {
        let cases = problem.variants.iter().flat_map(|variant| &variant.cases);
        let (fastest, slowest) = extremes(cases.flat_map(|case| &case.times_ms))?;
        // Every variant that was built lists the same cases.
        let names = &problem.variants.iter().find(|variant| !variant.cases.is_empty())?.cases;
        let lowest = fastest.log10().floor();
        let highest = slowest.log10().ceil().max(lowest + 1.0);
        let scale = Scale { lowest, highest, cases: names.len() };
        let steps: &[f64] = if highest - lowest <= 3.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let decade = |power: i32| steps.iter().map(move |step| step * 10f64.powi(power));
        let times = (lowest as i32..highest as i32).flat_map(decade).chain([10f64.powf(highest)]);
        let time_tick = |time: f64| Tick {
            at: scale.y(time),
            label: if time < 10.0 {
                format!("{} ms", text::round_score(time))
            } else {
                text::time(time)
            },
        };
        let labelled = names.iter().enumerate().step_by(names.len().div_ceil(MAX_LABELS));
        let built = problem.variants.iter().filter(|variant| !variant.cases.is_empty());
        Some(Plot {
            time_ticks: times.map(time_tick).collect(),
            case_ticks: labelled
                .map(|(index, case)| Tick { at: scale.x(index), label: short_label(&case.name) })
                .collect(),
            lines: built.enumerate().map(|(index, variant)| line(index, variant, &scale)).collect(),
        })
    }
}

/// Names that are paths differ at their ends.
fn short_label(name: &str) -> String {
    match name.char_indices().nth_back(MAX_LABEL_LENGTH - 1) {
        Some((start, _)) if start > 0 => format!("…{}", safe_line(&name[start..])),
        _ => safe_line(name),
    }
}

fn line(index: usize, variant: &TimedVariant, scale: &Scale) -> Line {
    let name = safe_line(variant.name());
    let classes = format!("colour-{} dash-{}", index % COLOURS, index / COLOURS % 3);
    let (mut path, mut points, mut failures) = (String::new(), Vec::new(), Vec::new());
    let mut pen = 'M';
    for (place, case) in variant.cases.iter().enumerate() {
        let (x, about) = (scale.x(place), format!("{name}, case {}", safe_line(&case.name)));
        let Some((median, (fastest, slowest))) = case.median_ms.zip(extremes(&case.times_ms))
        else {
            pen = 'M';
            if case.verdict.is_failure() {
                // A little apart, so that several variants can be seen to fail one case.
                let at = x + (index % COLOURS) as f64 * 6.0 - 18.0;
                failures.push(Tick { at, label: format!("{about}: {}", case.verdict) });
            }
            continue;
        };
        let y = scale.y(median);
        path += &format!("{}{x} {y}", std::mem::replace(&mut pen, 'L'));
        let [median, from, to] = [median, fastest, slowest].map(text::time);
        let label = format!("{about}: {median} ({from} to {to})");
        points.push(Point {
            x,
            y,
            fastest_y: scale.y(fastest),
            slowest_y: scale.y(slowest),
            label,
        });
    }
    Line { name, classes, path, points, failures }
}
