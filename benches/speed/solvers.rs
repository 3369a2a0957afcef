//! Whether a solution runs as fast in gavel as from `cargo build --release`.

use std::fs::{self, File};
use std::path::Path;

use crate::Row;
use crate::course::{BenchCourse, median, pairs, seconds};

/// Bundled solvers, each with an input that takes it a few tenths of a second.
const SOLVERS: [(&str, &str); 6] = [
    ("n-queens/bitmask.rs", "13\n13\n13\n0\n"),
    ("n-queens/board_scan.rs", "12\n0\n"),
    ("n-queens/column_slope.rs", "12\n0\n"),
    ("n-queens-large/fast.rs", "14\n0\n"),
    ("domination-classes/enumerate.rs", "13\n"),
    ("independent-domination/paper.rs", "25\n"),
];

pub fn against_cargo() -> Vec<Row> {
    let ratios = SOLVERS.map(|(solver, input)| ratio(solver, input));
    let (middle, worst) = (median(ratios.to_vec()), ratios.into_iter().fold(0.0, f64::max));
    let each: Vec<String> = ratios.iter().map(|ratio| format!("{ratio:.2}")).collect();
    vec![Row {
        work: "Six bundled solvers, against `cargo build --release`",
        measured: format!(
            "{middle:.2}× the time in the middle, {worst:.2}× at worst ({})",
            each.join(", ")
        ),
        target: "≤ 1.05× for each",
        holds: worst <= 1.05,
    }]
}

/// Wall time as gavel reports it, over that of the bare program.
fn ratio(solver: &str, input: &str) -> f64 {
    let course = BenchCourse::new();
    let source = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("submissions").join(solver))
        .expect("a solver");
    course.write("solver/src/main.rs", &source);
    course.write("solver/Cargo.toml", "[package]\nname = \"solver\"\nedition = \"2021\"\n");
    seconds(&mut course.command(
        "cargo",
        &[
            "build",
            "--release",
            "--quiet",
            "--manifest-path=solver/Cargo.toml",
            "--target-dir=built",
        ],
    ));
    course.write("problems/input", input);
    let bare = || {
        let (input, answer) = (
            File::open(course.path("problems/input")),
            File::create(course.path("problems/answer")),
        );
        seconds(
            course
                .command(course.path("built/release/solver"), &[])
                .stdin(input.expect("an input"))
                .stdout(answer.expect("a file")),
        )
    };
    bare();
    course.write(
        "problems/p.toml",
        "time_limit = 30\n[[case]]\ninput_file = \"input\"\nanswer_file = \"answer\"\n",
    );
    course.write("submissions/p/solver.rs", &source);
    let graded = || {
        course.clear_cache("results");
        seconds(&mut course.grade(&["-j", "1", "--json", "report.json"]));
        course.cases_in("report.json")[0]["wall_ms"].as_f64().expect("a time") / 1000.0
    };
    pairs(11, graded, bare).2
}
