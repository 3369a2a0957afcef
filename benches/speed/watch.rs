//! From saving a file to seeing its verdict, under `grade --watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use crate::Row;
use crate::builds::typical_solution;
use crate::course::{BenchCourse, median, pairs, seconds};

pub fn save_to_verdicts() -> Vec<Row> {
    let course = BenchCourse::new();
    course.write("problems/sum.toml", "[[case]]\nsample = true\ninput = \"1 2\"\nanswer = \"3\"\n");
    course.write("work/sum.rs", typical_solution(0));
    let mut watcher =
        course.grade(&["--watch", "work/sum.rs"]).stdout(Stdio::piped()).spawn().expect("gavel");
    let mut lines =
        BufReader::new(watcher.stdout.take().expect("a pipe")).lines().map_while(Result::ok);
    let mut await_line = |words: &[&str]| {
        lines.find(|line| words.iter().any(|word| line.contains(word))).expect("a line")
    };
    await_line(&["Watching"]);
    let mut provisional = Vec::new();
    let mut variant = 0;
    let save = || {
        variant += 1;
        let started = Instant::now();
        course.write("work/sum.rs", typical_solution(variant));
        assert!(await_line(&["provisional", "(sample"]).contains("provisional"));
        let first = started.elapsed().as_secs_f64();
        await_line(&["as expected"]);
        provisional.push(first);
        started.elapsed().as_secs_f64()
    };
    let mut bare = Vec::new();
    let rustc = || {
        bare.push(seconds(&mut course.rustc("work/sum.rs", "sum")));
        bare[bare.len() - 1]
    };
    let (ours, rustc, ratio) = pairs(11, save, rustc);
    watcher.kill().and_then(|()| watcher.wait()).expect("the watcher ends");
    let early_ratio =
        median(provisional.iter().zip(&bare).map(|(ours, bare)| ours / bare).collect());
    let measured = |ratio: f64, ours: f64| {
        format!(
            "{ratio:.2}× a bare `rustc -O` ({:.0} ms against {:.0} ms)",
            ours * 1000.0,
            rustc * 1000.0
        )
    };
    vec![
        Row {
            work: "From a save to its provisional sample results, with `--watch`",
            measured: measured(early_ratio, median(provisional)),
            target: "≤ 0.5×",
            holds: early_ratio <= 0.5,
        },
        Row {
            work: "The same, to its verdicts",
            measured: measured(ratio, ours),
            target: "≤ 1.2×",
            holds: ratio <= 1.2,
        },
    ]
}
