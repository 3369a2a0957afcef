//! Grading, through the real binary, with real compilers and the real sandbox.

#[path = "../support/mod.rs"]
mod support;

mod building;
mod caching;
mod checkers;
mod commands;
mod comparing;
mod installing;
mod languages;
mod limits;
mod messages;
mod scoring;
mod specs;

use support::Course;

/// Prints its input.
const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

/// A course with the problem `p`, and these submissions to it.
fn course(spec: &str, submissions: &[(&str, &str)]) -> Course {
    let course = Course::new();
    course.write("problems/p.toml", spec);
    for (name, source) in submissions {
        course.write(format!("submissions/p/{name}"), source);
    }
    course
}

/// A `[[case]]` for each input and answer, which are written as in TOML.
fn cases(pairs: &[(&str, &str)]) -> String {
    pairs
        .iter()
        .map(|(input, answer)| format!("[[case]]\ninput = \"{input}\"\nanswer = \"{answer}\"\n"))
        .collect()
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}
