//! The range of an axis, and its labels.

use crate::model::text;
use crate::report::safe_line;

const MAX_NAMES: usize = 30;
const MAX_NAME_LENGTH: usize = 20;
/// A clock may show 0, which has no logarithm.
const MIN_POSITIVE: f64 = 0.01;

pub struct Axis {
    pub title: String,
    pub ticks: Vec<Tick>,
    pub low: f64,
    pub high: f64,
    pub scale: Scale,
}

#[derive(PartialEq)]
pub enum Scale {
    Linear,
    Logarithmic,
    /// The values are the indices of names.
    Names,
}

pub struct Tick {
    pub value: f64,
    pub label: String,
}

/// The lowest and the highest.
pub fn extremes(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let each = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    each.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

/// 1, 2, 5, 10 and so on, from the power of ten at or below `start`.
fn round_numbers(start: f64) -> impl Iterator<Item = f64> {
    let decade = |power: i32| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power));
    (start.log10().floor().max(-300.0) as i32..308).flat_map(decade)
}

impl Axis {
    /// Ticks are at least `least_step` apart, and have `unit` after their number.
    pub fn linear(title: &str, (low, high): (f64, f64), least_step: f64, unit: &str) -> Axis {
        let span = if high > low { high - low } else { (high.abs() / 10.0).max(1.0) };
        let wanted = (span / 6.0).max(least_step);
        let step = round_numbers(wanted).find(|step| *step >= wanted).unwrap_or(wanted);
        let first = (low / step).floor();
        let steps = ((high / step).ceil() - first).clamp(1.0, 10.0);
        let decimals = (-step.log10().floor()).clamp(0.0, 12.0) as usize;
        let tick = |index: usize| {
            let value = (first + index as f64) * step + 0.0;
            Tick { value, label: format!("{value:.decimals$}{unit}") }
        };
        let ticks = (0..=steps as usize).map(tick).collect();
        let (low, high) = (first * step, (first + steps) * step);
        Axis { title: title.to_owned(), ticks, low, high, scale: Scale::Linear }
    }

    pub fn logarithmic(title: &str, (low, high): (f64, f64), show: fn(f64) -> String) -> Axis {
        let (low, high) = (low.max(MIN_POSITIVE), high.max(MIN_POSITIVE));
        let mut values: Vec<f64> = Vec::new();
        // Over a wide range, only the powers of ten have room.
        for value in round_numbers(low).step_by(if high / low > 1000.0 { 3 } else { 1 }) {
            if value <= low {
                values.clear();
            }
            values.push(value);
            if value >= high && values.len() > 1 {
                break;
            }
        }
        let (low, high) = extremes(values.iter().copied()).unwrap_or((low, high));
        let ticks = values.into_iter().map(|value| Tick { value, label: show(value) }).collect();
        Axis { title: title.to_owned(), ticks, low, high, scale: Scale::Logarithmic }
    }

    /// A logarithmic axis of milliseconds.
    pub fn of_times(title: &str, range: (f64, f64)) -> Axis {
        let show =
            |time: f64| if time < 10.0 { text::number(time) + " ms" } else { text::time(time) };
        Axis::logarithmic(title, range, show)
    }

    pub fn of_names(title: &str, names: &[&str]) -> Axis {
        let labelled = names.iter().enumerate().step_by(names.len().div_ceil(MAX_NAMES).max(1));
        let ticks = labelled.map(|(index, name)| Tick { value: index as f64, label: short(name) });
        let (low, high) = (-0.5, names.len() as f64 - 0.5);
        Axis { title: title.to_owned(), ticks: ticks.collect(), low, high, scale: Scale::Names }
    }

    /// Where the value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Logarithmic => {
                (value.max(self.low) / self.low).ln() / (self.high / self.low).ln()
            }
            _ => (value - self.low) / (self.high - self.low),
        }
    }

    pub fn has_slanted_labels(&self) -> bool {
        let longest = self.ticks.iter().map(|tick| tick.label.chars().count()).max().unwrap_or(0);
        (longest + 2) * self.ticks.len() > 110
    }
}

/// Names that are paths differ at their ends.
fn short(name: &str) -> String {
    match name.char_indices().nth_back(MAX_NAME_LENGTH - 1) {
        Some((start, _)) if start > 0 => format!("…{}", safe_line(&name[start..])),
        _ => safe_line(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        Vec::from_iter(axis.ticks.into_iter().map(|tick| tick.label)).join(" ")
    }

    #[test]
    fn ticks_are_round_and_enclose_the_values() {
        assert_eq!(
            labels(Axis::linear("", (-0.3, 0.45), 0.0, "%")),
            "-0.4% -0.2% 0.0% 0.2% 0.4% 0.6%"
        );
        assert_eq!(labels(Axis::linear("", (0.0, 2.0), 1.0, "")), "0 1 2");
        assert_eq!(labels(Axis::linear("", (7.0, 7.0), 1.0, "")), "7 8");
        assert_eq!(labels(Axis::logarithmic("", (2.5, 30.0), text::number)), "2 5 10 20 50");
        assert_eq!(labels(Axis::logarithmic("", (1.0, 1.0), text::number)), "1 2");
        assert_eq!(labels(Axis::logarithmic("", (0.0, 30.0), text::number)), "0.01 0.1 1 10 100");
    }
}
