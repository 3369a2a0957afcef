//! The plots that count runs: a cactus plot, and performance profiles as Dolan and Moré define them.

use super::{CaseTimes, Ranking};
use crate::model::{Goal, text};
use crate::report::chart::{Axis, Chart, Point, Series, Shape};

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

pub fn cactus(problem: &Ranking) -> Option<Chart> {
    let series = problem.series(|variant| {
        let point = |(time, count): (f64, usize)| {
            let label = format!("{} within {}", text::count(count, "run"), text::time(time));
            Point::new(count as f64, time, label)
        };
        let times = sorted(variant.cases.iter().filter_map(|case| case.median_ms));
        times.into_iter().zip(1..).map(point).collect()
    });
    let runs = problem.built().next()?.cases.len() as f64;
    Some(Chart {
        title: "Cactus plot".to_owned(),
        caption: "How many runs a variant passes if each may take this long. Lower and further right is better.",
        shape: Shape::Lines,
        x: Axis::linear("Runs passed", (0.0, runs), 1.0, ""),
        y: Axis::of_times("CPU time of a run", Series::y_range(&series)?),
        guide: None,
        series,
    })
}

pub fn of_time(problem: &Ranking) -> Option<Chart> {
    let time = |case: &CaseTimes| Some(case.median_ms?.max(0.01));
    let times = |ratio: f64| format!("{}×", text::round_score(ratio));
    let series = profile(problem, Goal::Min, time, |own, best| own / best, times)?;
    Some(Chart {
        title: "Performance profile: time".to_owned(),
        caption: "The share of runs that a variant passes within this multiple of the fastest variant's time. Higher is better.",
        shape: Shape::Steps,
        x: Axis::logarithmic(
            "Time, as a multiple of the fastest",
            Series::x_range(&series)?,
            times,
        ),
        y: share_axis(),
        guide: None,
        series,
    })
}

pub fn of_objective(problem: &Ranking) -> Option<Chart> {
    let goal = problem.goal?;
    let gap = |own: f64, best: f64| goal.loss_percent(own, best);
    let percent = |gap: f64| format!("{}%", text::round_score(gap));
    let series = profile(problem, goal, |case| case.objective, gap, percent)?;
    Some(Chart {
        title: "Performance profile: objective".to_owned(),
        caption: "The share of runs in which a variant comes this near to the best variant. Higher is better.",
        shape: Shape::Steps,
        x: Axis::linear("Gap to the best variant", Series::x_range(&series)?, 0.0, "%"),
        y: share_axis(),
        guide: None,
        series,
    })
}

fn share_axis() -> Axis {
    Axis::linear("Share of runs", (0.0, 100.0), 0.0, "%")
}

/// For each `distance` from the best `figure` of a run, the share of a variant's runs within it.
/// Returns `None` if there is only one variant.
fn profile(
    problem: &Ranking,
    goal: Goal,
    figure: impl Fn(&CaseTimes) -> Option<f64>,
    distance: impl Fn(f64, f64) -> f64,
    show: fn(f64) -> String,
) -> Option<Vec<Series>> {
    let runs = problem.built().nth(1)?.cases.len();
    let best_of =
        |run: usize| goal.best_of(problem.built().filter_map(|it| figure(it.cases.get(run)?)));
    let best: Vec<Option<f64>> = (0..runs).map(best_of).collect();
    Some(problem.series(|variant| {
        let own = variant.cases.iter().zip(&best);
        let distances =
            sorted(own.filter_map(|(case, best)| Some(distance(figure(case)?, (*best)?))));
        let mut count = 0;
        let point = |same: &[f64]| {
            count += same.len();
            let label = format!("{count} of {} within {}", text::count(runs, "run"), show(same[0]));
            Point::new(same[0], count as f64 / runs as f64 * 100.0, label)
        };
        distances.chunk_by(|a, b| a == b).map(point).collect()
    }))
}
