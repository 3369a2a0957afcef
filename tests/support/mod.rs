//! A scratch course, and the real binary to run in it.

// Each test binary uses its own part of this.
#![allow(dead_code)]

pub mod browser;
pub mod busy;
pub mod client;
pub mod tours;
pub mod watcher;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

pub const GAVEL: &str = env!("CARGO_BIN_EXE_gavel");

/// Adds two numbers.
pub const SUM_SPEC: &str = r#"
[[case]]
name = "sample"
sample = true
input = "1 2\n"
answer = "3\n"

[[case]]
name = "hidden"
input = "40 2\n"
answer = "42\n"
"#;

pub const SUM: &str = r#"
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
}
"#;

/// A Rust program with this body for its `main`.
pub fn program(body: &str) -> String {
    format!("fn main() {{ {body} }}\n")
}

/// The built programs of all the tests of one `cargo test`. The next one starts with none.
static SHARED_BUILDS: LazyLock<PathBuf> = LazyLock::new(|| {
    let parent = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shared-builds");
    let own = parent.join(std::os::unix::process::parent_id().to_string());
    fs::create_dir_all(&own).unwrap();
    for folder in fs::read_dir(parent).unwrap().flatten() {
        if !Path::new("/proc").join(folder.file_name()).exists() && folder.path() != own {
            let _ = fs::remove_dir_all(folder.path());
        }
    }
    own
});

pub struct Course {
    /// Holds `course/`, `cache/` and `tmp/`, and whatever a test keeps outside the course.
    pub outside: PathBuf,
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Course {
    /// A course with an empty `problems/`. It shares built programs with other tests, but no results.
    pub fn new() -> Course {
        let course = Course::with_own_cache();
        fs::create_dir(course.outside.join("cache")).unwrap();
        std::os::unix::fs::symlink(&*SHARED_BUILDS, course.outside.join("cache/builds")).unwrap();
        course
    }

    /// Like `new`, for a test of the cache, or one in which the compiler must really run.
    pub fn with_own_cache() -> Course {
        let folder = tempfile::tempdir().unwrap();
        let outside = folder.path().canonicalize().unwrap();
        fs::create_dir_all(outside.join("course/problems")).unwrap();
        fs::create_dir(outside.join("tmp")).unwrap();
        Course { root: outside.join("course"), outside, _folder: folder }
    }

    /// A course with the problem `sum` and no submissions.
    pub fn with_sum() -> Course {
        let course = Course::new();
        course.write("problems/sum.toml", SUM_SPEC);
        course
    }

    /// Gives up the shared builds; see `with_own_cache`.
    pub fn unshared(self) -> Course {
        fs::remove_dir_all(self.outside.join("cache")).unwrap();
        self
    }

    /// Empties the cache of results, so that every case runs again.
    pub fn forget_results(&self) {
        let _ = fs::remove_dir_all(self.outside.join("cache/results"));
    }

    /// Whether no case has been graded yet.
    pub fn has_no_results(&self) -> bool {
        !self.outside.join("cache/results").exists()
    }

    /// Builds Rust without the optimiser, in a third of the time. For tests of many different
    /// programs whose speed does not matter.
    pub fn unoptimised(self) -> Course {
        let build = "'rustc', '-Cstrip=symbols', '{static}', '-Awarnings', '-Cdebug-assertions=off', \
                     '--edition={edition}', '-o', '{binary}', '{source}'";
        self.write("gavel.toml", format!("[languages.rust]\nbuild = [{build}]\n"));
        self
    }

    /// `gavel doctor`, without the self-tests of the languages that are slow to build.
    pub fn doctor(&self) -> Command {
        let config = fs::read_to_string(self.path("gavel.toml")).unwrap_or_default();
        let untested = ["cpp", "java"].map(|name| format!("[languages.{name}]\nself_test = ''\n"));
        self.write("gavel.toml", config + &untested.concat()).command(&["doctor"])
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Course {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any build of gavel, in this course, with a cache of the course's own.
    pub fn command_of(&self, binary: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary);
        command.args(arguments).current_dir(&self.root).stdin(Stdio::null());
        command.env("GAVEL_CACHE_DIR", self.outside.join("cache"));
        command.env("TMPDIR", self.outside.join("tmp"));
        for name in [
            "GITHUB_ACTIONS",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "GAVEL_CACHE_SIZE",
            "GAVEL_LOG",
            "CARGO_TARGET_DIR",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_of(GAVEL, arguments)
    }

    pub fn gavel(&self, arguments: &[&str]) -> CommandOutput {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> CommandOutput {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let mut git = self.command_of("git", &[&identity, arguments].concat());
        CommandOutput::from(git.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap()).exits(0)
    }

    /// Commits the whole course, in a new repository if it has none.
    pub fn commit(&self) {
        self.git(&["init", "--initial-branch=main"]);
        self.git(&["add", "."]);
        self.git(&["commit", "--allow-empty", "-m", "Save"]);
    }

    /// `gavel grade --json -`, so the words for people are in `stderr`.
    pub fn grade(&self, arguments: &[&str]) -> CommandOutput {
        self.gavel(&[&["grade", "--json", "-"], arguments].concat())
    }
}

#[derive(Debug)]
pub struct CommandOutput {
    /// -1 after a signal.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for CommandOutput {
    fn from(output: Output) -> CommandOutput {
        CommandOutput {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl CommandOutput {
    #[track_caller]
    pub fn exits(self, code: i32) -> CommandOutput {
        assert_eq!(self.code, code, "{:.6000}\n{:.6000}", self.stderr, self.stdout);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> CommandOutput {
        let is_said = self.stdout.contains(words) || self.stderr.contains(words);
        assert!(is_said, "no {words:?} in\n{:.6000}\n{:.6000}", self.stderr, self.stdout);
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> CommandOutput {
        let is_said = self.stdout.contains(words) || self.stderr.contains(words);
        assert!(!is_said, "{words:?} is in\n{:.6000}\n{:.6000}", self.stderr, self.stdout);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }

    /// The result whose submission has this file or folder name.
    #[track_caller]
    pub fn result(&self, name: &str) -> Value {
        let report = self.json();
        let is_named =
            |result: &&Value| Path::new(result["submission"].as_str().unwrap()).ends_with(name);
        let found = report["results"].as_array().unwrap().iter().find(is_named);
        found.unwrap_or_else(|| panic!("no result for {name}: {}", self.stderr)).clone()
    }

    /// Asserts a submission's verdict, and returns its result.
    #[track_caller]
    pub fn verdict(&self, name: &str, verdict: &str) -> Value {
        let result = self.result(name);
        assert_eq!(result["verdict"], verdict, "{name}\n{:.6000}", self.stderr);
        result
    }
}

/// One field of each case of a result.
pub fn of_cases(result: &Value, field: &str) -> Vec<Value> {
    result["cases"].as_array().unwrap().iter().map(|case| case[field].clone()).collect()
}
