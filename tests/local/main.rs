//! A contestant's own work, with no course.

#[path = "../support/mod.rs"]
mod support;

mod cargo;
mod companion;
mod debugging;
mod running;
mod samples;
mod stress;
mod watch;

use support::Course;

const RIGHT: &str = "read a b; echo $((a + b))\n";

/// A folder that is no course. Its `gavel.toml` only adds the shell as a language.
fn folder(files: &[(&str, &str)]) -> Course {
    let folder = Course::new();
    std::fs::remove_dir(folder.path("problems")).unwrap();
    folder
        .write("gavel.toml", "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\n");
    for (name, text) in files {
        folder.write(name, text);
    }
    folder
}

/// A folder with one source, one sample, and nothing else.
fn lone(name: &str, source: &str) -> Course {
    let folder = folder(&[(name, source), ("1.in", "1 2\n"), ("1.out", "3\n")]);
    std::fs::remove_file(folder.path("gavel.toml")).unwrap();
    folder
}
