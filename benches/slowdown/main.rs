//! Counts how often `gavel bench --against` flags a planted regression, and how often a harmless edit.
//!
//! `cargo bench --bench slowdown` tries every setting, and `-- idle`, `-- busy` or `-- workspace` one.

#[path = "../../tests/support/mod.rs"]
mod support;

use std::process::ExitCode;

use serde_json::Value;
use support::busy::Busy;
use support::{Course, tours};

const RUNS: usize = 20;
const SOLVER: &str = include_str!("solver.rs.txt");
const SOLVER_PATH: &str = "submissions/queens/solver.rs";
const QUEENS_SPEC: &str = r#"case = [
    { input = "10", answer = "724" },
    { input = "11", answer = "2680" },
    { input = "12", answer = "14200" },
]"#;
const TOURS_SPEC: &str = r#"
case = [{ inputs = "../instances/*.tsp" }]
checker = { program = "../scripts/verify.rs", protocol = "exit-code", args = ["{input}", "{output}"] }
objective = { goal = "min", after = "length =" }

[[variant]]
name = "two-opt"
cargo = { package = "tsp-cli" }
args = ["--seed", "{seed}", "--sweeps", 6]
"#;

/// What a run should say of an edit.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Slower,
    Worse,
    Nothing,
}

fn lone_file(busy: usize) -> bool {
    let course = Course::new();
    course.write("problems/queens.toml", QUEENS_SPEC).write(SOLVER_PATH, SOLVER).commit();
    let _rivals = Busy::start(busy);
    let edits = [
        ("25% more work", SOLVER.replace("PASSES: usize = 4", "PASSES: usize = 5"), Wanted::Slower),
        // With the very same source gavel would not even compare.
        ("a new comment", format!("{SOLVER}// Nothing else has changed.\n"), Wanted::Nothing),
    ];
    let measure =
        |(name, source, wanted)| measure(course.write(SOLVER_PATH, source), name, wanted, |_| ());
    edits.map(measure) == [true; 2]
}

fn workspace() -> bool {
    let course = Course::new();
    tours::write(&course, 6, 150);
    // Each run has other seeds. With the same ones, all would find the same objectives.
    let use_seeds = |run: usize| {
        let seeds = Vec::from_iter(run * 5..run * 5 + 5);
        course.write("problems/tsp.toml", format!("seeds = {seeds:?}{TOURS_SPEC}"));
    };
    use_seeds(0);
    course.write("gavel.toml", "host_builds = true\n").commit();
    let other_stream = tours::library_with("STREAM", "2");
    let edits = [
        (
            "a 3% loss, with another random stream",
            other_stream.replace("f64 = 1.0;", "f64 = 1.03;"),
            Wanted::Worse,
        ),
        ("another random stream", other_stream, Wanted::Nothing),
        ("25% more work in the library", tours::library_with("PASSES", "5"), Wanted::Slower),
    ];
    let measure = |(name, source, wanted)| {
        measure(course.write(tours::LIBRARY_PATH, source), name, wanted, use_seeds)
    };
    edits.map(measure) == [true; 3]
}

/// Prints what the runs found, and says whether all but one were right.
fn measure(course: &Course, name: &str, wanted: Wanted, before_run: impl Fn(usize)) -> bool {
    let run = |number: usize| {
        before_run(number);
        let ran = course.gavel(&["bench", "--against", "HEAD", "--json", "-"]);
        let variant = ran.json()["problems"][0]["variants"][0].clone();
        let found = [variant["change"]["kind"] == "slower", variant["quality"]["kind"] == "worse"];
        ran.exits(found.contains(&true).into());
        let is_flagged = match wanted {
            Wanted::Slower => found[0],
            Wanted::Worse => found[1],
            Wanted::Nothing => found.contains(&true),
        };
        (is_flagged, variant)
    };
    let (flags, variants): (Vec<bool>, Vec<Value>) = (0..RUNS).map(run).unzip();
    let flagged = flags.into_iter().filter(|is_flagged| *is_flagged).count();
    println!("  {name}: flagged in {flagged} of {RUNS} runs");
    for (figure, pointer) in [
        ("time ratio", "/change/ratio"),
        ("rounds", "/change/rounds"),
        ("loss in percent", "/quality/loss_percent"),
    ] {
        let mut values =
            Vec::from_iter(variants.iter().filter_map(|it| it.pointer(pointer)?.as_f64()));
        values.sort_by(f64::total_cmp);
        if let [lowest, .., highest] = values[..] {
            println!("    {figure}: {lowest:.2} to {highest:.2}");
        }
    }
    if wanted == Wanted::Nothing { flagged <= 1 } else { flagged >= RUNS - 1 }
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let is_given = |wanted: &str| words.iter().any(|word| word == wanted);
    // `cargo test --all-targets` runs this too, without `--bench`.
    if !is_given("--bench") {
        return ExitCode::SUCCESS;
    }
    let settings = [
        ("idle", (|| lone_file(0)) as fn() -> bool),
        ("busy", || lone_file(4)),
        ("workspace", workspace),
    ];
    let wants_all = !settings.iter().any(|(name, _)| is_given(name));
    let mut is_met = true;
    for (name, setting) in settings.into_iter().filter(|(name, _)| wants_all || is_given(name)) {
        println!("{name}");
        is_met &= setting();
    }
    ExitCode::from(u8::from(!is_met))
}
