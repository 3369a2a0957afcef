//! Reads the names of the files in an upload.

pub use crate::model::names::{
    ProblemNames, is_number, letters_and_digits, lower, without_bracketed_count,
};

/// A file's name without its extension, and that extension in lower case.
pub fn split_extension(name: &str) -> (&str, String) {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem.strip_suffix(".tar").unwrap_or(stem), extension.to_lowercase())
}

pub fn is_archive(name: &str) -> bool {
    ["zip", "rar", "7z", "tar", "gz", "tgz", "bz2", "xz"].contains(&&*split_extension(name).1)
}
