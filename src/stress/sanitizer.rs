//! Reads the report of a sanitizer in C or C++, and finds the student's own line in it.

use super::panic::own_line;
use crate::model::{SourceFile, text};

const OUT_OF_BOUNDS: &str = "Positions run from 0 to the length less one.";
/// Words in a report, what they mean, and advice. The first that matches counts.
const FAULTS: [(&str, &str, &str); 12] = [
    ("signed integer overflow", "An integer overflows", "Use a wider type, such as long long."),
    ("shift", "A shift is too large", "Use a wider type, as in 1LL << n."),
    ("division by zero", "It divides by zero", ""),
    ("out of bounds", "An index is out of bounds", OUT_OF_BOUNDS),
    ("buffer-overflow", "It reads or writes outside an array", OUT_OF_BOUNDS),
    ("buffer-underflow", "It reads or writes outside an array", OUT_OF_BOUNDS),
    ("size()", "An index is out of bounds", OUT_OF_BOUNDS),
    ("empty()", "It takes an item from an empty container", ""),
    (
        "use-after",
        "It uses memory that is no longer its own",
        "A vector that grows moves its items.",
    ),
    ("null pointer", "It uses a null pointer", ""),
    ("stack-overflow", "The stack overflows", "Look for recursion that is endless or too deep."),
    ("end of a value-returning", "A function returns no value", ""),
];

/// `None` unless the report has a line of `sources`.
pub fn explain(stderr: &str, sources: &[SourceFile]) -> Option<String> {
    let after = |mark: &'static str| stderr.lines().find_map(|line| Some(line.split_once(mark)?.1));
    let message = after(" runtime error: ")
        .or_else(|| after(": Assertion "))
        .or_else(|| after("  what():  "))
        .or_else(|| after("ERROR: AddressSanitizer: ")?.split(" on ").next())?;
    let start =
        stderr.find(" runtime error: ").or_else(|| stderr.find("ERROR: AddressSanitizer"))?;
    let report = &stderr[stderr[..start].rfind('\n').map_or(0, |end| end + 1)..];
    // Later traces say where memory was made or freed, which is not where the fault is.
    let (place, quotation) = report
        .lines()
        .take_while(|line| !line.is_empty())
        .find_map(|line| place_in(line, sources))?;
    let known = FAULTS.iter().find(|(words, ..)| message.contains(words));
    let (what, advice) =
        known.map_or(("The program fails", ""), |(_, what, advice)| (what, advice));
    let message = text::excerpt(message.as_bytes(), 1, 200).replace('\n', " ");
    Some(format!("{what} at {place}: {message}\n{quotation}\n{advice}").trim_end().to_owned())
}

/// Finds `FILE:LINE` or `FILE:LINE:COLUMN` in a line of a report, and quotes that line.
fn place_in(line: &str, sources: &[SourceFile]) -> Option<(String, String)> {
    let mut by_length = Vec::from_iter(sources);
    by_length.sort_by_key(|source| std::cmp::Reverse(source.name.len()));
    by_length.into_iter().find_map(|source| {
        let (before, rest) = line.split_once(&format!("{}:", source.name))?;
        let is_whole_name = before.is_empty() || before.ends_with([' ', '/']);
        let mut numbers = rest.split([':', ' ']).map_while(|number| number.parse::<usize>().ok());
        let number = numbers.next().filter(|_| is_whole_name && !before.contains("/usr/"))?;
        let column = numbers.next();
        let (place, quotation) = own_line(
            &format!("{}:{number}:{}", source.name, column.unwrap_or(1)),
            char::len_utf8,
            sources,
        )?;
        Some(match column {
            Some(_) => (place, quotation),
            None => (
                format!("{}:{number}", source.name),
                format!("    {}", quotation.lines().next()?.trim()),
            ),
        })
    })
}
