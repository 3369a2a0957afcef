//! The plots that have a mark for each case.

use super::by_case::CaseRuns;
use super::{Ranking, TimedVariant};
use crate::model::text;
use crate::report::chart::{Axis, Chart, Point, Series, Shape, extremes};
use crate::report::quality::percent;

impl Ranking {
    /// A series for each variant that has points. A variant looks the same in every plot.
    pub(super) fn series(&self, points_of: impl Fn(&TimedVariant) -> Vec<Point>) -> Vec<Series> {
        let series = |(style, variant): (usize, &TimedVariant)| Series {
            name: variant.name().to_owned(),
            style,
            points: points_of(variant),
        };
        self.built().enumerate().map(series).filter(|series| !series.points.is_empty()).collect()
    }

    /// `point_of` also gets the place of the case on `case_axis`.
    fn series_by_case(
        &self,
        point_of: impl Fn(f64, &CaseRuns<'_>) -> Option<Point>,
    ) -> Vec<Series> {
        self.series(|variant| {
            let cases = variant.by_case().into_iter().enumerate();
            cases.filter_map(|(place, case)| point_of(place as f64, &case)).collect()
        })
    }

    fn case_axis(&self) -> Option<Axis> {
        let names = Vec::from_iter(self.built().next()?.by_case().iter().map(|case| case.name));
        Some(Axis::of_names("Case", &names))
    }
}

fn failure(x: f64, case: &CaseRuns<'_>) -> Option<Point> {
    Some(Point {
        x,
        y: None,
        range: None,
        label: format!("case {}: {}", case.name, case.failure()?),
    })
}

pub fn time_by_case(problem: &Ranking) -> Option<Chart> {
    let series = problem.series_by_case(|x, case| {
        let Some(median) = case.mean(|run| run.median_ms) else { return failure(x, case) };
        let range = extremes(case.runs.iter().flat_map(|run| run.times_ms.iter().copied()))?;
        let [shown, from, to] = [median, range.0, range.1].map(text::time);
        let label = format!("case {}: {shown} ({from} to {to})", case.name);
        Some(Point { range: Some(range), ..Point::new(x, median, label) })
    });
    Some(Chart {
        title: "Time by case".to_owned(),
        caption: "The median time of each case, on a logarithmic scale. A bar runs from the fastest run to the slowest.",
        shape: Shape::Lines,
        x: problem.case_axis()?,
        y: Axis::of_times("CPU time", Series::y_range(&series)?),
        guide: None,
        series,
    })
}

pub fn old_against_new(problem: &Ranking) -> Option<Chart> {
    let series = problem.series_by_case(|_, case| {
        let (old, new) = (case.mean(|run| run.old_median_ms)?, case.mean(|run| run.median_ms)?);
        let label = format!("case {}: {} → {}", case.name, text::time(old), text::time(new));
        Some(Point::new(old, new, label))
    });
    let (old, new) = (Series::x_range(&series)?, Series::y_range(&series)?);
    let range = extremes([old.0, old.1, new.0, new.1])?;
    let x = Axis::of_times("Old CPU time", range);
    Some(Chart {
        title: "Old against new: time".to_owned(),
        caption: "Each mark is a case. A mark above the diagonal has become slower.",
        shape: Shape::Points,
        guide: Some([(x.low, x.low), (x.high, x.high)]),
        x,
        y: Axis::of_times("New CPU time", range),
        series,
    })
}

pub fn objective_change(problem: &Ranking) -> Option<Chart> {
    let goal = problem.goal?;
    let series = problem.series_by_case(|x, case| {
        let old = case.mean(|run| run.old_objective)?;
        let Some(new) = case.mean(|run| run.objective) else { return failure(x, case) };
        let losses = case
            .runs
            .iter()
            .filter_map(|it| Some(goal.loss_percent(it.objective?, it.old_objective?)));
        let loss = goal.loss_percent(new, old);
        let [old, new] = [old, new].map(text::number);
        let label = format!("case {}: {old} → {new}, a loss of {}", case.name, percent(loss));
        Some(Point { range: extremes(losses), ..Point::new(x, loss, label) })
    });
    let ((low, high), x) = (Series::y_range(&series)?, problem.case_axis()?);
    Some(Chart {
        title: "Old against new: objective".to_owned(),
        caption: "A mark above 0 has become worse. A bar runs from the best seed to the worst.",
        shape: Shape::Points,
        guide: Some([(x.low, 0.0), (x.high, 0.0)]),
        x,
        y: Axis::linear("Loss", (low.min(0.0), high.max(0.0)), 0.0, "%"),
        series,
    })
}
