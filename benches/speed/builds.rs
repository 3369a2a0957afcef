//! A class's worth of different solutions: cold, unchanged, and with one case added.

use crate::Row;
use crate::course::{BenchCourse, median, pairs, seconds, two_at_a_time};

const SOLUTIONS: usize = 100;
const CASES: usize = 20;

/// Sixty lines of what students write: parsing, collections, sorting and formatting.
pub fn typical_solution(variant: usize) -> String {
    include_str!("typical.rs.txt").replace("VARIANT", &(variant + 3).to_string())
}

/// The seconds that a bare `rustc -O` needs for all the solutions.
fn build_two_at_a_time(course: &BenchCourse) -> f64 {
    two_at_a_time(SOLUTIONS, |solution| {
        let source = format!("submissions/sum/s{solution}.rs");
        seconds(&mut course.rustc(&source, &format!("s{solution}")));
    })
}

pub fn many_solutions() -> Vec<Row> {
    let course = BenchCourse::new();
    course.write_sum_problem(CASES);
    for solution in 0..SOLUTIONS {
        course.write(&format!("submissions/sum/s{solution}.rs"), typical_solution(solution));
    }
    let grade_cold = || {
        ["builds", "results"].iter().for_each(|part| course.clear_cache(part));
        seconds(&mut course.grade(&["-j", "2"]))
    };
    let (cold, rustc, ratio) = pairs(3, grade_cold, || build_two_at_a_time(&course));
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
                "{ratio:.2}× the time of `rustc -O` alone ({cold:.1} s against {rustc:.1} s)"
            ),
            target: "≤ 0.9×",
            holds: ratio <= 0.9,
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
