//! A problem's limits, rules and groups, in sentences for students.

use std::time::Duration;

use crate::model::{CaseKind, Checker, Compare, Group, Limits, Problem, text};

pub fn time_allowed(limits: Limits) -> Duration {
    limits.stop.map_or(limits.time, |stop| stop.after.min(limits.time))
}

pub fn sentences(problem: &Problem) -> Vec<String> {
    let limits = problem.limits;
    let time = limits.has_cpu_limit().then(|| text::duration(limits.time) + " of CPU time, ");
    let [memory, output] = [limits.memory, limits.output].map(text::size);
    let (cases, judges) =
        (text::count(problem.cases.len(), "case"), judges(problem).join(" and by "));
    let usual = [
        format!("{}{memory} of memory, {output} of output.", time.unwrap_or_default()),
        format!("{} points, over {cases} judged by {judges}.", problem.points),
    ];
    usual.into_iter().chain(rules(problem)).map(|sentence| text::one_line(&sentence)).collect()
}

pub fn groups(problem: &Problem) -> Vec<String> {
    let line = |group: &Group| {
        let required = Vec::from_iter(group.requires.iter().map(|it| &*problem.groups[*it].name));
        let requires = match required.is_empty() {
            true => String::new(),
            false => format!(", after full marks in {}", required.join(" and ")),
        };
        let cases = text::count(group.cases.len(), "case");
        text::one_line(&format!("{}: {} points, {cases}{requires}", group.name, group.points))
    };
    let steps = problem
        .grading
        .iter()
        .filter_map(|it| Some(text::one_line(&format!("{}: {} points", it.name, it.points?))));
    problem.groups.iter().map(line).chain(steps).collect()
}

/// A sentence for each rule that the problem adds to the usual ones.
fn rules(problem: &Problem) -> Vec<String> {
    let mut rules = Vec::new();
    if !problem.languages.is_empty() {
        rules.push(format!("Write it in {}.", problem.languages.join(" or ")));
    }
    rules.extend(problem.io.input.iter().map(|name| format!("Read the input from {name}.")));
    rules.extend(problem.io.output.iter().map(|name| format!("Write the output to {name}.")));
    rules.extend(problem.limits.stop.map(|stop| {
        let [after, grace] = [stop.after, stop.grace].map(text::duration);
        format!("It gets SIGTERM after {after}, and must then end with its output within {grace}.")
    }));
    if !problem.seeds.is_empty() {
        let seeds = text::count(problem.seeds.len(), "seed");
        rules.push(format!("Each input is run with {seeds}. The seed is in GAVEL_SEED."));
    }
    rules.extend(problem.objective.as_ref().map(|objective| {
        let direction = objective.goal.direction();
        format!("A valid output is scored against the best known value, and {direction}.")
    }));
    if problem.has_integration_tests() {
        rules.push(format!("The tests use your library as the crate `{}`.", problem.crate_name()));
    }
    let rust = &problem.rust;
    let crates: Vec<String> = rust.crates.keys().cloned().collect();
    for (start, names) in [
        ("Only these files are graded", &rust.editable),
        ("These lints are forbidden", &rust.forbid),
        ("You may also use these crates", &crates),
    ] {
        rules.extend((!names.is_empty()).then(|| format!("{start}: {}.", names.join(", "))));
    }
    let passes = problem.checker.program().and_then(|checker| checker.passes);
    rules.extend(passes.map(|it| {
        format!("It is started up to {it} times for each case, and the limits hold for each run.")
    }));
    rules.extend(problem.allow.processes.then(|| "It may start processes.".to_owned()));
    rules.extend(problem.allow.loopback.then(|| "It may use sockets on 127.0.0.1.".to_owned()));
    rules
}

fn judges(problem: &Problem) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for case in &problem.cases {
        let words = match &case.kind {
            CaseKind::Program => judged_by(&problem.checker),
            CaseKind::Test(..) | CaseKind::Unlisted(_) => "Rust tests".to_owned(),
            CaseKind::OwnTests => "your own tests".to_owned(),
            CaseKind::Lint(lint) => lint.tool.name().to_owned(),
        };
        all.extend((!all.contains(&words)).then_some(words));
    }
    all
}

fn judged_by(checker: &Checker) -> String {
    let comparison = match checker {
        Checker::Program(program) if program.interactive => return "an interactor".to_owned(),
        Checker::Program(_) => return "a checker program".to_owned(),
        Checker::Compare(comparison) => comparison,
    };
    let mut words = match comparison.by {
        Compare::Lines => "comparing lines",
        Compare::Tokens => "comparing tokens",
        Compare::Exact => "exact comparison",
        Compare::Json => "comparing JSON values",
    }
    .to_owned();
    words.extend(comparison.ignore_case.then_some(", in any letter case"));
    words.extend(comparison.tolerance.map(|within| {
        format!(
            ", with an absolute error of {} or a relative one of {}",
            within.absolute, within.relative
        )
    }));
    words
}
