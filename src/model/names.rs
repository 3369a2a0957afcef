//! Tells which problem a file or a folder is named for.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::{Course, paths};

pub struct ProblemNames {
    exact: HashMap<String, usize>,
    /// With no separators at all, as in `NQueens.java`. `None` where two problems would clash.
    compact: HashMap<String, Option<usize>>,
}

impl ProblemNames {
    pub fn of(course: &Course) -> ProblemNames {
        let mut names = ProblemNames { exact: HashMap::new(), compact: HashMap::new() };
        for (index, problem) in course.problems.iter().enumerate() {
            for name in std::iter::once(&problem.id).chain(&problem.aliases) {
                names.exact.entry(fold(name)).or_insert(index);
                let known = names.compact.entry(letters_and_digits(name)).or_insert(Some(index));
                *known = known.filter(|known| *known == index);
            }
        }
        names
    }

    /// Finds a problem by name. Only letter case and the kind of separator may differ.
    pub fn exactly(&self, name: &str) -> Option<usize> {
        self.exact.get(&fold(name)).copied()
    }

    /// Like `exactly`, but also ignores what browsers and course sites add to the name of a second
    /// copy.
    pub fn find(&self, name: &str) -> Option<usize> {
        let forms = || std::iter::successors(Some(name), |name| without_copy_mark(name)).take(4);
        // `hw-1-1` is a copy of `hw-1`, whether or not there is an `hw11`.
        let compact = || forms().find_map(|name| *self.compact.get(&letters_and_digits(name))?);
        forms().find_map(|name| self.exactly(name)).or_else(compact)
    }

    /// The innermost folder of this path that is named for a problem, and that problem.
    pub fn find_folder<'p>(&self, folder: &'p str) -> Option<(&'p str, usize)> {
        paths::ancestors(folder).find_map(|folder| Some((folder, self.find(paths::name(folder))?)))
    }
}

fn fold(name: &str) -> String {
    lower(name.trim()).replace(['_', ' '], "-")
}

/// Converts to lower case, and normalises macOS's two-character accents and full-width digits.
pub fn lower(name: &str) -> String {
    name.nfkc().collect::<String>().to_lowercase()
}

/// Only the letters and digits, in lower case.
pub fn letters_and_digits(name: &str) -> String {
    lower(name).chars().filter(|character| character.is_alphanumeric()).collect()
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A name without a final ` (1)`.
pub fn without_bracketed_count(name: &str) -> Option<&str> {
    let (start, count) = name.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    (is_number(count) && count.len() <= 2).then(|| start.trim_end())
}

/// A name without a final ` (1)`, `-1`, ` 2`, ` copy` or the like.
fn without_copy_mark(name: &str) -> Option<&str> {
    const WORDS: [&str; 8] =
        [" - Copy", " - copy", " copy", " - Kopie", " - 副本", "的副本", "-main", "-master"];
    let counted = || {
        let (start, count) = name.rsplit_once(' ')?;
        (is_number(count) && count.len() <= 2).then_some(start)
    };
    without_bracketed_count(name)
        .or_else(|| without_canvas_mark(name))
        .or_else(counted)
        .or_else(|| WORDS.iter().find_map(|word| name.strip_suffix(word)))
}

/// A name without what Canvas adds to a file that is uploaded again: `-1` at first, later `-UUID`.
pub fn without_canvas_mark(name: &str) -> Option<&str> {
    const UUID_MARK: &str = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    let uuid = || {
        let (start, mark) = name.split_at_checked(name.len().checked_sub(UUID_MARK.len())?)?;
        let fits = |(byte, wanted): (u8, u8)| {
            byte == wanted && wanted == b'-' || wanted == b'x' && byte.is_ascii_hexdigit()
        };
        mark.bytes().zip(UUID_MARK.bytes()).all(fits).then_some(start)
    };
    let counted = || {
        let (start, count) = name.rsplit_once('-')?;
        (is_number(count) && count.len() <= 2).then_some(start)
    };
    uuid().or_else(counted)
}

pub fn without_copy_marks(name: &str) -> &str {
    std::iter::successors(Some(name), |name| without_copy_mark(name)).last().unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_of_a_copy_are_removed() {
        let uuid = "sum-3f2a9c1e-5b7d-4e08-9a61-0c2d4f6b8e13";
        for name in ["sum (1)", "sum-7", "sum 2", "sum - Copy (2)", uuid, "sum-main"] {
            assert_eq!(without_copy_marks(name), "sum");
        }
        for name in ["sum-2024", "sum2", "sum-3f2a9c1e", "和和和和和和和和和和和和和"]
        {
            assert_eq!(without_copy_marks(name), name);
        }
    }
}
