//! The cache may be lost, but it may never be wrong.

use std::fs;
use std::path::PathBuf;

use crate::cases;
use crate::support::{CommandOutput, Course, SUM, SUM_SPEC, of_cases, program};

/// Edits a file and keeps its size and its modification time.
pub fn change_quietly(course: &Course, name: &str, from: &str, to: &str) {
    let (text, before) = (course.read(name), fs::metadata(course.path(name)).unwrap());
    assert!(text.contains(from) && from.len() == to.len());
    course.write(name, text.replace(from, to));
    fs::File::open(course.path(name)).unwrap().set_modified(before.modified().unwrap()).unwrap();
}

/// The cache is the subject here, so no builds are shared with other tests.
fn course(spec: &str, submissions: &[(&str, &str)]) -> Course {
    crate::course(spec, submissions).unshared()
}

fn entries(course: &Course, kind: &str) -> Vec<PathBuf> {
    fs::read_dir(course.outside.join("cache").join(kind))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn only_what_is_new_runs_again() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM)]);
    let cached =
        |arguments: &[&str]| of_cases(&course.grade(arguments).exits(0).result("sum.rs"), "cached");
    assert_eq!(cached(&["--no-cache"]), [false; 2]);
    assert!(!course.outside.join("cache").exists());
    assert_eq!(cached(&[]), [false; 2]);
    assert_eq!(cached(&[]), [true; 2]);
    course.gavel(&["grade"]).says("cached");
    course.write("problems/p.toml", SUM_SPEC.to_owned() + &cases(&[("1 1", "2")]));
    assert_eq!(cached(&[]), [true, true, false]);
    for other in [&["--no-cache"][..], &["--time-scale", "2"], &["--isolation", "none"]] {
        assert_eq!(cached(other), [false; 3], "{other:?}");
    }
}

#[test]
fn identical_submissions_are_built_once() {
    let course =
        course(SUM_SPEC, &[("student-01.rs", SUM), ("student-02.rs", SUM), ("student-03.rs", SUM)]);
    course.grade(&[]).exits(0);
    // The other is the self-test.
    assert_eq!(entries(&course, "builds").len(), 2);
}

#[test]
fn no_change_leaves_a_stale_result() {
    let main = format!(
        "mod part;\n{}",
        program(
            "println!(\"{}\", part::N + std::io::read_to_string(std::io::stdin()).unwrap().trim().parse::<u8>().unwrap());"
        )
    );
    let checker = program(
        r#"let arguments: Vec<String> = std::env::args().collect();
        let is_right = std::io::read_to_string(std::io::stdin()).unwrap().trim() == std::fs::read_to_string(&arguments[2]).unwrap().trim();
        std::process::exit(if is_right && arguments[4] == "yes" { 42 } else { 43 })"#,
    );
    let spec = "output_limit = \"9B\"\n[checker]\nprogram = \"check.rs\"\nargs = [\"yes\"]\n[[case]]\ninput_file = \"in\"\nanswer_file = \"ans\"\n";
    let course = course(
        spec,
        &[
            ("parts/main.rs", &main),
            ("parts/part.rs", "pub const N: u8 = if cfg!(odd) { 0 } else { 2 };"),
        ],
    );
    course
        .write("problems/check.rs", checker)
        .write("problems/in", "1")
        .write("problems/ans", format!("3{}", " ".repeat(100_000)));
    course.write("gavel.toml", "[languages.rust]\nbuild = [\"rustc\", \"--cfg=old\", \"-o\", \"{binary}\", \"{source}\"]\n");
    course.grade(&[]).exits(0);
    for (file, from, to) in [
        ("submissions/p/parts/part.rs", "{ 2 }", "{ 7 }"),
        ("problems/check.rs", "42", "43"),
        ("problems/in", "1", "5"),
        ("problems/ans", "3", "4"),
        ("problems/p.toml", "yes", "no!"),
        ("problems/p.toml", "9B", "1B"),
        ("gavel.toml", "old", "odd"),
    ] {
        change_quietly(&course, file, from, to);
        assert_eq!(course.grade(&[]).code, 1, "{file}: {to}");
        change_quietly(&course, file, to, from);
        if file == "problems/check.rs" {
            change_quietly(&course, file, "else { 42 }", "else { 43 }");
        }
        assert_eq!(of_cases(&course.grade(&[]).exits(0).result("parts"), "cached"), [true]);
    }
}

#[test]
fn a_judge_error_is_never_cached() {
    let course =
        course(&format!("[checker]\nprogram = \"check.rs\"\n{SUM_SPEC}"), &[("sum.rs", SUM)]);
    course.write("problems/check.rs", program("")).grade(&[]).exits(3);
    assert_eq!(of_cases(&course.grade(&[]).exits(3).result("sum.rs"), "cached"), [false; 2]);
}

#[test]
fn a_damaged_entry_is_a_miss() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM)]);
    let damages: [fn(Vec<u8>) -> Vec<u8>; 3] = [
        |_| Vec::new(),
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        |mut bytes| {
            // In a result, this turns AC into CE.
            let at =
                bytes.windows(4).position(|window| window == b"\"AC\"").unwrap_or(bytes.len() / 2);
            bytes[at + 1..at + 3].copy_from_slice(b"CE");
            bytes
        },
    ];
    course.grade(&[]).exits(0);
    for damage in damages {
        for entry in [entries(&course, "builds"), entries(&course, "results")].concat() {
            fs::write(&entry, damage(fs::read(&entry).unwrap())).unwrap();
        }
        assert_eq!(of_cases(&course.grade(&[]).exits(0).result("sum.rs"), "cached"), [false; 2]);
    }
}

#[test]
fn it_survives_being_killed_and_being_shared() {
    let sources: Vec<(String, String)> =
        (0..6).map(|number| (format!("s{number}.rs"), format!("// {number}\n{SUM}"))).collect();
    let course = course(
        SUM_SPEC,
        &sources.iter().map(|(name, source)| (name.as_str(), source.as_str())).collect::<Vec<_>>(),
    );
    let start = || course.command(&["grade"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut victim = start();
    while entries(&course, "results").is_empty() && victim.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    victim.kill().and_then(|()| victim.wait()).unwrap();
    for grader in [start(), start()] {
        CommandOutput::from(grader.wait_with_output().unwrap()).exits(0).says("6 AC");
    }
    course.gavel(&["grade"]).exits(0);
    assert_eq!(
        fs::read_dir(course.outside.join("tmp")).unwrap().count(),
        0,
        "a work folder was left behind"
    );
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM)]);
    course.write("../cache", "a file where the folder should be");
    course.grade(&[]).exits(0).says("warning: cannot write to the cache");
}

#[test]
fn it_keeps_to_its_cap_and_can_be_cleared() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM)]);
    CommandOutput::from(
        course.command(&["grade"]).env("GAVEL_CACHE_SIZE", "100KiB").output().unwrap(),
    )
    .exits(0);
    assert_eq!((entries(&course, "builds").len(), entries(&course, "results").len()), (0, 1));

    course.write("../cache/results/notes.txt", "not gavel's");
    assert!(
        course
            .gavel(&["cache"])
            .exits(0)
            .stdout
            .lines()
            .any(|line| line.split_whitespace().take(2).eq(["results", "1"]))
    );
    course.gavel(&["cache", "clear"]).exits(0);
    assert_eq!(entries(&course, "results"), [course.outside.join("cache/results/notes.txt")]);
}
