//! Runs the commands in the guides as they are written, and looks for what the guides show.

use std::path::Path;

use crate::empty_course;
use crate::support::{CommandOutput, GAVEL};

/// Figures differ from run to run, and a table's spacing with them.
fn without_figures(text: &str) -> String {
    let is_unit = |word: &&str| ["ms", "s", "KiB", "MiB"].contains(&word.trim_matches([')', ',']));
    let words = text.split_whitespace().filter(|word| !is_unit(word));
    words.filter(|word| !word.contains(|it: char| it.is_ascii_digit())).collect()
}

fn follow(guide: &str) {
    let course = empty_course();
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
            let printed = without_figures(&ran.exits(i32::from(shown.contains('✗'))).stdout);
            for part in shown.lines().filter(|part| part.trim() != "…") {
                assert!(
                    printed.contains(&without_figures(part)),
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
