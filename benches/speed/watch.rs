//! From saving a file to seeing its verdict, under `grade --watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use crate::Row;
use crate::builds::typical_solution;
use crate::course::{BenchCourse, pairs, seconds};

pub fn save_to_verdicts() -> Vec<Row> {
    let course = BenchCourse::new();
    course.write("problems/sum.toml", "[[case]]\nsample = true\ninput = \"1 2\"\nanswer = \"3\"\n");
    course.write("work/sum.rs", typical_solution(0));
    let mut watcher =
        course.grade(&["--watch", "work/sum.rs"]).stdout(Stdio::piped()).spawn().expect("gavel");
    let mut lines =
        BufReader::new(watcher.stdout.take().expect("a pipe")).lines().map_while(Result::ok);
    let mut await_summary = || lines.find(|line| line.contains("as expected")).expect("a summary");
    await_summary();
    let mut variant = 0;
    let save = || {
        variant += 1;
        let started = Instant::now();
        course.write("work/sum.rs", typical_solution(variant));
        await_summary();
        started.elapsed().as_secs_f64()
    };
    let (ours, rustc, ratio) = pairs(11, save, || seconds(&mut course.rustc("work/sum.rs", "sum")));
    watcher.kill().and_then(|()| watcher.wait()).expect("the watcher ends");
    vec![Row {
        work: "From a save to its sample verdicts, with `--watch`",
        measured: format!(
            "{ratio:.2}× a bare `rustc -O` ({:.0} ms against {:.0} ms)",
            ours * 1000.0,
            rustc * 1000.0
        ),
        target: "≤ 1.2×",
        holds: ratio <= 1.2,
    }]
}
