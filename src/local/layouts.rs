//! Tells from its name whether a file is an input, and what its answer would be called.
//!
//! All paths are relative, in lower case, and have `/` between their parts.

use crate::model::paths;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// The first that exists counts, because `1.out` beside `1.ans` is probably the program's own.
const ANSWER_WORDS: [&str; 10] = [
    "expected_output",
    "expected",
    "answer",
    "answers",
    "ans",
    "sol",
    "ok",
    "output",
    "outputs",
    "out",
];
/// Build tools use `.in` for templates.
const TEMPLATES: [&str; 4] = ["makefile.in", "manifest.in", "requirements.in", "config.h.in"];

pub fn is_input_word(word: &str) -> bool {
    INPUT_WORDS.contains(&word)
}

pub fn is_answer_word(word: &str) -> bool {
    ANSWER_WORDS.contains(&word)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Each run of letters, with its place.
fn words(name: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    let words = name.split(|letter: char| !letter.is_alphabetic()).filter(|it| !it.is_empty());
    words.map(move |word| (word.as_ptr() as usize - name.as_ptr() as usize, word))
}

/// The paths that its answer could have, the most likely first. It is empty for most other files.
pub fn answer_paths(path: &str) -> Vec<String> {
    let (folder, name) = (paths::folder(path), paths::name(path));
    let mut names = Vec::new();
    // What follows the word may be a number, as in `a.in.2b`, or the extension of a text file.
    let is_last = |(at, word): &(usize, &str)| {
        let rest = &name[at + word.len()..];
        rest.strip_prefix('.')
            .is_some_and(|it| it.starts_with(|first: char| first.is_ascii_digit()))
            || matches!(words(rest).next_back(), None | Some((_, "txt" | "dat")))
    };
    if let Some((at, word)) = words(name).rfind(|it| is_input_word(it.1)).filter(is_last) {
        names.extend(
            ANSWER_WORDS.map(|it| format!("{}{it}{}", &name[..at], &name[at + word.len()..])),
        );
    }
    names.extend(name.strip_prefix("i.").filter(|it| is_number(it)).map(|it| format!("o.{it}")));
    names.extend((!name.contains('.')).then(|| format!("{name}.a")));
    let mut answers = Vec::from_iter(names.iter().map(|name| paths::join(folder, name)));
    for word in ANSWER_WORDS.into_iter().filter(|_| is_input_word(paths::name(folder))) {
        let beside = paths::join(paths::folder(folder), word);
        let all = names.iter().map(String::as_str).chain([name]);
        answers.extend(all.map(|name| paths::join(&beside, name)));
    }
    answers
}

/// Whether it is an input even if it has no answer.
pub fn is_surely_an_input(path: &str) -> bool {
    let name = paths::name(path);
    let only_word = match Vec::from_iter(words(name).map(|(_, word)| word))[..] {
        [word] | [word, "txt"] => is_input_word(word),
        _ => false,
    };
    [".in", ".inp", ".in.txt"].iter().any(|end| name.ends_with(end)) && !TEMPLATES.contains(&name)
        || only_word
        || is_number(name)
        || name.strip_prefix("i.").is_some_and(is_number)
        || is_input_word(paths::name(paths::folder(path)))
}

/// Whether it would be an input if it had an answer. A program has no extension, so such names do not count.
pub fn may_be_an_input(path: &str) -> bool {
    is_surely_an_input(path) || paths::name(path).contains('.') && !answer_paths(path).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_leads_to_its_answer() {
        for (input, answer) in [
            ("t/log-in.in", "t/log-in.out"),
            ("01", "01.a"),
            ("in/x.txt", "out/x.txt"),
            ("input/input00.txt", "output/output00.txt"),
            ("input_2.txt", "output_2.txt"),
            ("i.1", "o.1"),
            ("a.inp", "a.out"),
            ("input.txt", "expected_output.txt"),
        ] {
            assert!(is_surely_an_input(input), "{input}");
            assert!(answer_paths(input).contains(&answer.to_owned()), "{input}");
        }
    }

    #[test]
    fn other_files_are_no_inputs() {
        for name in ["input.rs", "main.txt", "log-in.out", "in-place.md", "makefile.in", "notes"] {
            assert!(!is_surely_an_input(name), "{name}");
        }
        assert!(answer_paths("a.in.2b").contains(&"a.out.2b".to_owned()));
        assert_eq!(answer_paths("log-in.out"), [""; 0]);
    }
}
