//! Tells which problem a file or a folder is named for.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::model::Course;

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
        let (start, count) = name.rsplit_once(['-', ' '])?;
        (is_number(count) && count.len() <= 2).then_some(start)
    };
    without_bracketed_count(name)
        .or_else(counted)
        .or_else(|| WORDS.iter().find_map(|word| name.strip_suffix(word)))
}

pub fn without_copy_marks(name: &str) -> &str {
    std::iter::successors(Some(name), |name| without_copy_mark(name)).last().unwrap_or(name)
}

/// A file's name without its extension, and that extension in lower case.
pub fn split_extension(name: &str) -> (&str, String) {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem.strip_suffix(".tar").unwrap_or(stem), extension.to_lowercase())
}

pub fn is_archive(name: &str) -> bool {
    ["zip", "rar", "7z", "tar", "gz", "tgz", "bz2", "xz"].contains(&&*split_extension(name).1)
}

pub fn is_zip(name: &str) -> bool {
    split_extension(name).1 == "zip"
}
