//! A plot for each swept parameter: of the objective or, without one, of the time.

use super::{Ranking, TimedVariant};
use crate::model::by_case::{grouped, mean};
use crate::model::{Variant, text};
use crate::report::chart::{Axis, Chart, Point, Series, Shape, extremes};

type Member<'a> = (&'a Variant, &'a TimedVariant);
/// A member, after the name of its line.
type OnLine<'a> = (String, Member<'a>);

pub fn charts(problem: &Ranking) -> Vec<Chart> {
    let members = problem.built().filter_map(|timed| Some((timed.variant.as_deref()?, timed)));
    let members: Vec<Member<'_>> = members.collect();
    let families = grouped(&members, |(variant, _)| &variant.family);
    let charts = families.iter().flat_map(|(_, family)| {
        (0..family[0].0.parameters.len()).filter_map(|parameter| chart(problem, family, parameter))
    });
    charts.collect()
}

/// It has a line for each combination of the other parameters.
fn chart(problem: &Ranking, family: &[&Member<'_>], parameter: usize) -> Option<Chart> {
    let values = values_of(family, parameter);
    let line_name = |variant: &Variant| {
        let others = variant.parameters.iter().enumerate().filter(|(at, _)| *at != parameter);
        let others = others.map(|(_, (name, value))| format!(",{name}={value}"));
        variant.family.clone() + &String::from_iter(others)
    };
    let mut named = Vec::from_iter(family.iter().map(|member| (line_name(member.0), **member)));
    named.sort_by(|a, b| natord::compare(&a.0, &b.0));
    let (first, _) = family[0];
    let name = &first.parameters[parameter].0;
    let series = |(style, (line, members)): (usize, (&str, Vec<&OnLine<'_>>))| {
        let at_value = |(place, value): (usize, &&str)| {
            let (_, (_, timed)) =
                members.iter().find(|it| it.1.0.parameters[parameter].1 == *value)?;
            Some(point(problem, timed, place as f64, &format!("{name}={value}")))
        };
        Series {
            name: line.to_owned(),
            style,
            points: values.iter().enumerate().filter_map(at_value).collect(),
        }
    };
    let series: Vec<Series> =
        grouped(&named, |it| &it.0).into_iter().enumerate().map(series).collect();
    let range = Series::y_range(&series).filter(|_| values.len() > 1)?;
    let (figure, caption, y) = match problem.goal {
        Some(goal) => (
            "objective",
            "The mean over all runs. A bar runs from the best seed to the worst.",
            Axis::linear(&format!("Mean objective ({})", goal.direction()), range, 0.0, ""),
        ),
        None => {
            ("time", "The median time, summed over the cases.", Axis::of_times("CPU time", range))
        }
    };
    let title = format!("{}: {figure} against {name}", first.family);
    Some(Chart {
        title,
        caption,
        shape: Shape::Lines,
        x: Axis::of_names(name, &values),
        y,
        guide: None,
        series,
    })
}

/// Each once. Numbers are in the order of their size.
fn values_of<'a>(family: &[&Member<'a>], parameter: usize) -> Vec<&'a str> {
    let mut values = Vec::from_iter(family.iter().map(|it| it.0.parameters[parameter].1.as_str()));
    let size = |value: &str| value.parse().unwrap_or(f64::INFINITY);
    values.sort_by(|a, b| size(a).total_cmp(&size(b)).then(natord::compare(a, b)));
    values.dedup();
    values
}

fn point(problem: &Ranking, timed: &TimedVariant, x: f64, setting: &str) -> Point {
    let (y, show): (_, fn(f64) -> String) = match problem.goal {
        Some(_) => (timed.mean_objective, text::number),
        None => (timed.pace.as_ref().map(|pace| pace.median_ms), text::time),
    };
    let mut runs = Vec::from_iter(timed.cases.iter().filter_map(|it| it.seed.zip(it.objective)));
    runs.sort_by_key(|(seed, _)| *seed);
    let of_seed = |same: &[(u64, f64)]| mean(&Vec::from_iter(same.iter().map(|(_, value)| *value)));
    let range = y.and_then(|_| extremes(runs.chunk_by(|a, b| a.0 == b.0).map(of_seed)));
    let label = format!("{setting}: {}", y.map_or(timed.result.outcome().to_string(), show));
    Point { x, y, range, label }
}
