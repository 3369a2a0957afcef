//! How the time to compare sources grows with the class.

use std::fs::{self, File};
use std::path::Path;

use serde_json::{Value, json};

use crate::Row;
use crate::course::{BenchCourse, SUM, pairs, seconds, seconds_and_mib};

const SOLUTIONS: &str = include_str!("../../tests/class/similarity/independent.txt");

pub fn large_class() -> Vec<Row> {
    let course = BenchCourse::new();
    course.write_sum_problem(1);
    course.write("upload/student/sum.rs", SUM);
    let gavel = |arguments: &[&str]| course.command(env!("CARGO_BIN_EXE_gavel"), arguments);
    seconds(&mut gavel(&["class", "upload", "--out", "one"]));
    let graded = fs::read(course.path("one/report.json")).expect("a report");
    let graded: Value = serde_json::from_slice(&graded).expect("JSON");
    let sources = sources(2000);
    for count in [200, 2000] {
        course.write(&format!("{count}.json"), class_of(&graded, &sources[..count]).to_string());
    }

    // The other pages take longer and grow linearly, so the whole command's time would flatter.
    let measure = |report: &str| {
        let _ = fs::remove_dir_all(course.path("out"));
        let log = File::create(course.path("log")).expect("a new file");
        let mut command = gavel(&["report", report, "--out", "out"]);
        let (_, mib) = seconds_and_mib(command.env("GAVEL_LOG", "debug").stderr(log));
        let log = fs::read_to_string(course.path("log")).expect("a log");
        let time = log.split("similarity took ").nth(1).and_then(|rest| rest.split(' ').next());
        (time.and_then(|time| time.parse::<f64>().ok()).expect("a time in the log"), mib)
    };
    let mut peak: f64 = 0.0;
    let many = || {
        let (time, mib) = measure("2000.json");
        peak = peak.max(mib);
        time
    };
    let (large, small, ratio) = pairs(5, many, || measure("200.json").0);
    vec![Row {
        work: "Similarity of 2,000 submissions, against 200",
        measured: format!(
            "{ratio:.1}× the time ({large:.2} s against {small:.3} s), in {peak:.0} MiB"
        ),
        target: "≤ 15×, under 512 MiB",
        holds: ratio <= 15.0 && peak < 512.0,
    }]
}

/// Each has one of a few solutions of the same problem, which many students share, and four
/// functions from gavel's own source, which few do.
fn sources(count: usize) -> Vec<String> {
    let solutions = SOLUTIONS.split("\n=== ").skip(1);
    let solutions = Vec::from_iter(solutions.filter_map(|text| Some(text.split_once('\n')?.1)));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut functions = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        let bodies = text.split("\nfn ").skip(1).filter_map(|rest| rest.split_once("\n}\n"));
        functions.extend(bodies.map(|(body, _)| format!("\nfn {body}\n}}\n")));
    }
    let mut random = fastrand::Rng::with_seed(1);
    let source = |_| {
        let solution = solutions[random.usize(..solutions.len())].to_owned();
        (0..4).fold(solution, |text, _| text + &functions[random.usize(..functions.len())])
    };
    (0..count).map(source).collect()
}

/// The run of one student, repeated with each of these sources.
fn class_of(graded: &Value, sources: &[String]) -> Value {
    let (mut students, mut results) = (Vec::new(), Vec::new());
    for (number, text) in sources.iter().enumerate() {
        let (id, mut result) = (format!("student-{number}"), graded["results"][0].clone());
        result["student"] = json!(id);
        result["submission"] = json!(format!("{id}/sum.rs"));
        result["sources"] = json!([{"name": "sum.rs", "text": text}]);
        students.push(json!({"id": id}));
        results.push(result);
    }
    let mut report = graded.clone();
    report["class"]["students"] = json!(students);
    report["results"] = json!(results);
    report
}
