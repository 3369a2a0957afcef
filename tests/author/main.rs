//! The tools for students and authors: `stress`, explanations, `--watch`, `new`, `check` and handouts.

#[path = "../support/mod.rs"]
mod support;

mod check;
mod explain;
mod guides;
mod handout;
mod new;
mod planted;
mod stress;
mod watch;

use support::Course;

/// A course with the problem that `gavel new sum` writes.
fn new_sum() -> Course {
    let course = Course::new();
    course.gavel(&["new", "sum"]).exits(0);
    course
}

impl Course {
    #[track_caller]
    fn replace(&self, name: &str, old: &str, new: &str) -> &Course {
        let text = self.read(name);
        assert!(text.contains(old), "no {old:?} in {name}");
        self.write(name, text.replace(old, new))
    }
}

/// A solution of `sum` with `body`, which has the `numbers` and their `sum`.
fn summing(body: &str) -> String {
    format!(
        "fn main() {{
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u64> = text.split_whitespace().skip(1).map(|n| n.parse().unwrap()).collect();
    let sum: u64 = numbers.iter().sum();
    {body}
}}
"
    )
}
