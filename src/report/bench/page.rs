//! The benchmark as one page, with no script and nothing to fetch.

use std::io::{self, Write};

use askama::Template;

use super::{Benchmark, Ranking, plots, profiles, sweeps};
use crate::report::chart::{self, Chart};
use crate::report::{plain, safe_line};

const EXPLANATION_BYTES: usize = 8 << 10;

#[derive(Template)]
#[template(path = "bench.html")]
struct Page<'a> {
    benchmark: &'a Benchmark,
}

pub fn write_html(benchmark: &Benchmark, out: &mut dyn Write) -> io::Result<()> {
    Page { benchmark }.write_into(out)
}

/// Those that have something to show.
fn charts(problem: &Ranking) -> Vec<Chart> {
    let changes = [plots::objective_change(problem), plots::old_against_new(problem)];
    let others = [
        profiles::of_objective(problem),
        profiles::of_time(problem),
        profiles::cactus(problem),
        plots::time_by_case(problem),
    ];
    let all = changes.into_iter().flatten().chain(sweeps::charts(problem));
    all.chain(others.into_iter().flatten()).collect()
}
