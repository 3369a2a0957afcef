//! A class's worth of different solutions: cold, unchanged, and with one case added.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::Row;
use crate::course::{BenchCourse, median, seconds};

const SOLUTIONS: usize = 100;
const CASES: usize = 20;

/// Sixty lines of what students write: parsing, collections, sorting and formatting.
pub fn typical_solution(variant: usize) -> String {
    include_str!("typical.rs.txt").replace("VARIANT", &(variant + 3).to_string())
}

pub fn many_solutions() -> Vec<Row> {
    let course = BenchCourse::new();
    course.write_sum_problem(CASES);
    for solution in 0..SOLUTIONS {
        course.write(&format!("submissions/sum/s{solution}.rs"), typical_solution(solution));
    }
    let (started, next) = (Instant::now(), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while let solution @ ..SOLUTIONS = next.fetch_add(1, Ordering::Relaxed) {
                    seconds(&mut course.rustc(
                        &format!("submissions/sum/s{solution}.rs"),
                        &format!("s{solution}"),
                    ));
                }
            });
        }
    });
    let rustc = started.elapsed().as_secs_f64();
    let cold = seconds(&mut course.grade(&["-j", "2"]));
    let warm = median((0..5).map(|_| seconds(&mut course.grade(&["-j", "2"]))).collect());

    course.write_sum_problem(CASES + 1);
    seconds(&mut course.grade(&["-j", "2", "--json", "report.json"]));
    let mut ran = course.cases_in("report.json");
    ran.retain(|case| case["cached"] == false);
    let added = ran.iter().filter(|case| case["name"] == format!("sum/{CASES}")).count();
    vec![
        Row {
            work: "100 different 60-line solutions × 20 cases, empty cache",
            measured: format!(
                "{:.2}× the time of `rustc -O` alone ({cold:.1} s against {rustc:.1} s)",
                cold / rustc
            ),
            target: "≤ 0.9×",
            holds: cold / rustc <= 0.9,
        },
        Row {
            work: "The same again, nothing changed",
            measured: format!("{:.0}× faster ({:.0} ms)", cold / warm, warm * 1000.0),
            target: "≥ 100×",
            holds: cold / warm >= 100.0,
        },
        Row {
            work: "The same, one case added",
            measured: format!("{added} runs of that case, {} of others", ran.len() - added),
            target: "only that case",
            holds: added == SOLUTIONS && ran.len() == added,
        },
    ]
}
