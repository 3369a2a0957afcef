//! A scratch course to measure in, and the measuring tools.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

pub const SUM: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
}
"#;

pub struct BenchCourse(tempfile::TempDir);

impl BenchCourse {
    pub fn new() -> BenchCourse {
        BenchCourse(tempfile::tempdir().expect("a scratch folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a new folder");
        fs::write(path, content).expect("a new file");
    }

    /// The problem `sum`, with this many cases in `problems/sum/`.
    pub fn write_sum_problem(&self, cases: usize) {
        self.write("problems/sum.toml", "[[case]]\ndir = \"sum\"\n");
        for case in 0..cases {
            self.write(&format!("problems/sum/{case}.in"), format!("{case} 7\n"));
            self.write(&format!("problems/sum/{case}.ans"), format!("{}\n", case + 7));
        }
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        // Cargo sets this for benchmarks, and it would slow the start of every dynamic program.
        command.env_remove("LD_LIBRARY_PATH").env("GAVEL_CACHE_DIR", self.path(".cache"));
        command
    }

    /// `gavel grade` under `namespaces`.
    pub fn grade(&self, arguments: &[&str]) -> Command {
        self.command(
            env!("CARGO_BIN_EXE_gavel"),
            &[&["grade", "--isolation", "namespaces"], arguments].concat(),
        )
    }

    /// Plain `rustc -O`, as a user would run it.
    pub fn rustc(&self, source: &str, binary: &str) -> Command {
        self.command("rustc", &["-O", "--edition=2021", source, "-o", binary])
    }

    pub fn clear_cache(&self, part: &str) {
        let _ = fs::remove_dir_all(self.path(".cache").join(part));
    }

    /// The cases of every result in a saved report.
    pub fn cases_in(&self, report: &str) -> Vec<serde_json::Value> {
        let report: serde_json::Value =
            serde_json::from_slice(&fs::read(self.path(report)).expect("a report")).expect("JSON");
        let results = report["results"].as_array().expect("results");
        results
            .iter()
            .flat_map(|result| result["cases"].as_array().expect("cases").clone())
            .collect()
    }
}

/// The wall time of a command, which must succeed.
pub fn seconds(command: &mut Command) -> f64 {
    let started = Instant::now();
    let status = command.status().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    assert!(status.success(), "{command:?} ended with {status}");
    started.elapsed().as_secs_f64()
}

/// As `seconds`, with the command's own peak resident MiB as last seen before it ended.
pub fn seconds_and_mib(command: &mut Command) -> (f64, f64) {
    let started = Instant::now();
    let mut child = command.spawn().expect("a child");
    let mut peak: f64 = 0.0;
    loop {
        if let Some(status) = child.try_wait().expect("a status") {
            assert!(status.success(), "{command:?} ended with {status}");
            return (started.elapsed().as_secs_f64(), peak);
        }
        peak = peak.max(peak_mib(child.id()));
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// A process's peak of resident memory so far. It is 0 once the process has ended.
pub fn peak_mib(process: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kib =
        status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    kib.unwrap_or(0.0) / 1024.0
}

/// The wall time of `work` for each number below `count`, on two threads.
pub fn two_at_a_time(count: usize, work: impl Fn(usize) + Sync) -> f64 {
    let (started, next) = (Instant::now(), AtomicUsize::new(0));
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|number| *number < count);
    let serve = || std::iter::from_fn(take).for_each(&work);
    std::thread::scope(|scope| {
        scope.spawn(serve);
        scope.spawn(serve);
    });
    started.elapsed().as_secs_f64()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The medians of each side, and the median of their ratios, over interleaved pairs.
pub fn pairs(
    count: usize,
    mut ours: impl FnMut() -> f64,
    mut theirs: impl FnMut() -> f64,
) -> (f64, f64, f64) {
    let pair = |round: usize| match round % 2 {
        0 => (ours(), theirs()),
        _ => {
            let second = theirs();
            (ours(), second)
        }
    };
    let samples: Vec<(f64, f64)> = (0..count).map(pair).collect();
    let of = |figure: fn(&(f64, f64)) -> f64| median(samples.iter().map(figure).collect());
    (of(|pair| pair.0), of(|pair| pair.1), of(|pair| pair.0 / pair.1))
}
