//! What one case costs, and whether that stays so for a large class.

use std::fs::File;

use crate::Row;
use crate::course::{BenchCourse, SUM, pairs, seconds, seconds_and_mib};

pub fn one_more_case() -> Vec<Row> {
    const EXTRA: usize = 1000;
    let [few, many] = [1, 1 + EXTRA].map(|cases| {
        let course = BenchCourse::new();
        course.write_sum_problem(cases);
        course.write("submissions/sum/sum.rs", SUM);
        seconds(&mut course.grade(&[]));
        course
    });
    seconds(&mut many.rustc("submissions/sum/sum.rs", "sum"));
    let grade = |course: &BenchCourse| {
        course.clear_cache("results");
        seconds(&mut course.grade(&["-j", "1"]))
    };
    let spawn = |case: usize| {
        let input = File::open(many.path(&format!("problems/sum/{case}.in"))).expect("a case");
        seconds(many.command(many.path("sum"), &[]).env_clear().stdin(input))
    };
    let (ours, bare, ratio) =
        pairs(5, || grade(&many) - grade(&few), || (0..EXTRA).map(spawn).sum());
    let each = |total: f64| total * 1000.0 / EXTRA as f64;
    vec![Row {
        work: "One more trivial case, at `-j 1`",
        measured: format!(
            "{ratio:.2}× a bare spawn ({:.2} ms against {:.2} ms)",
            each(ours),
            each(bare)
        ),
        target: "≤ 1.25×",
        holds: ratio <= 1.25,
    }]
}

/// With no cache, so that every case of every copy really runs.
pub fn large_class() -> Vec<Row> {
    let [few, many] = [300, 3000].map(|students| {
        let course = BenchCourse::new();
        course.write_sum_problem(50);
        for student in 0..students {
            course.write(&format!("submissions/sum/student-{student}.rs"), SUM);
        }
        course
    });
    let grade = |course: &BenchCourse| {
        seconds_and_mib(&mut course.grade(&["--no-cache", "--json=report.json"]))
    };
    // A machine's speed drifts by a tenth within a minute, so the short run is timed on both sides.
    let five_small = || (0..5).map(|_| grade(&few).0).sum::<f64>();
    let (before, (large, mib), after) = (five_small(), grade(&many), five_small());
    let small = (before + after) / 10.0;
    vec![Row {
        work: "3,000 submissions × 50 cases, against 300 × 50",
        measured: format!(
            "{:.1}× the time ({large:.0} s against {small:.1} s), in {mib:.0} MiB",
            large / small
        ),
        target: "≤ 11×, under 256 MiB",
        holds: large / small <= 11.0 && mib < 256.0,
    }]
}
