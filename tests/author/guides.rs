//! Runs the commands in the guides as they are written, and looks for what the guides show.

use std::path::Path;

use crate::support::{CommandOutput, Course, GAVEL};

/// Removes white space and what differs from run to run: measurements, and what a seed decides.
fn without_measurements(text: &str) -> String {
    const UNITS: [&str; 5] = ["ms", "s", "B", "KiB", "MiB"];
    const RANDOM_AFTER: [&str; 4] = ["seed", "--seed", "try", "size"];
    const RANDOM_BEFORE: [&str; 2] = ["tokens", "different"];
    let words: Vec<&str> = text.split_whitespace().collect();
    let bare = |at: usize| words.get(at).map_or("", |word| word.trim_matches(['(', ')', ',']));
    let varies = |at: usize| {
        let is_random =
            at > 0 && RANDOM_AFTER.contains(&bare(at - 1)) || RANDOM_BEFORE.contains(&bare(at + 1));
        let is_number = bare(at).parse::<f64>().is_ok();
        UNITS.contains(&bare(at)) || is_number && (UNITS.contains(&bare(at + 1)) || is_random)
    };
    (0..words.len()).filter(|at| !varies(*at)).map(|at| words[at]).collect()
}

fn follow(guide: &str) {
    let course = Course::new();
    let mut folder = course.outside.join("home");
    std::fs::create_dir(&folder).unwrap();
    let own = Path::new(GAVEL).parent().unwrap().display();
    let path = format!("{own}:{}", std::env::var("PATH").unwrap());
    let blocks = guide.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() > 5);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(name) = line.strip_prefix("cd ") {
            folder.push(name);
        } else if !line.contains("--watch") {
            let mut shell = course.command_of("sh", &["-c", line]);
            let ran: CommandOutput =
                shell.current_dir(&folder).env("PATH", &path).output().unwrap().into();
            let printed = without_measurements(&ran.exits(i32::from(shown.contains('✗'))).stdout);
            for part in shown.lines().filter(|part| part.trim() != "…") {
                assert!(
                    printed.contains(&without_measurements(part)),
                    "{line}: no {part:?} in {printed}"
                );
            }
        }
    }
}

#[test]
fn the_students_guide() {
    follow(include_str!("../../docs/students.md"));
}

#[test]
fn the_authors_guide() {
    follow(include_str!("../../docs/authors.md"));
}
