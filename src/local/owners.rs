//! Decides which program a sample is for, in a folder that may hold a whole contest.

use std::path::Path;

use super::layouts;
use crate::model::Course;
use crate::{files, spec};

pub const USUAL_FOLDERS: [&str; 6] = ["test", "tests", "samples", "sample", "testcases", "data"];

/// The names of a source and of those beside it, in lower case.
pub struct Owners {
    own: String,
    others: Vec<String>,
}

/// What the samples of this source would be named after.
pub fn name_of(source: &Path) -> String {
    let named = binary_place(source);
    if named.is_dir() { files::name_of(named) } else { files::stem_of(named) }
}

/// A `main.rs` of a Cargo project goes by its package or its folder.
fn binary_place(source: &Path) -> &Path {
    let named = spec::name_for(source);
    let is_main_of_folder = named.ends_with("main.rs") && spec::package_of(named).is_some();
    if is_main_of_folder { files::folder_of(named) } else { named }
}

fn is_general(word: &str) -> bool {
    USUAL_FOLDERS.contains(&word) || layouts::is_input_word(word)
}

/// Whether `part` is `name`, or goes on from it as `a1` and `a-big` do from `a`.
fn is_named_after(part: &str, name: &str) -> bool {
    let ends_in_a_digit = name.ends_with(|last: char| last.is_ascii_digit());
    let goes_on = |next: char| next.is_alphabetic() || next.is_ascii_digit() && ends_in_a_digit;
    part.strip_prefix(name).is_some_and(|rest| !rest.starts_with(goes_on))
}

impl Owners {
    pub fn of(source: &Path, course: &Course) -> Owners {
        let (own, place) = (name_of(source).to_lowercase(), binary_place(source));
        let is_in_bin = files::folder_of(place).ends_with("src/bin");
        let is_program =
            |path: &std::path::PathBuf| is_in_bin || course.languages.of_file(path).is_some();
        let beside = files::entries(files::folder_of(place)).into_iter().flatten();
        let programs = beside.filter(|_| place.is_file() || is_in_bin).filter(is_program);
        let names = programs.map(|path| files::stem_of(&path).to_lowercase());
        // `test.py` is no reason to leave out `test1.in`.
        Owners { others: names.filter(|name| *name != own && !is_general(name)).collect(), own }
    }

    /// The first part of a sample's path that could name a program, and whether that is a folder.
    fn naming_part(&self, sample: &str) -> (String, bool) {
        let sample = sample.to_lowercase();
        let mut parts = sample.split('/').skip_while(|part| is_general(part) && *part != self.own);
        let part = parts.next().unwrap_or("");
        let after_general = part.split_once(['-', '_']).filter(|(first, rest)| {
            is_general(first) && *first != self.own && rest.starts_with(char::is_alphabetic)
        });
        (after_general.map_or(part, |(_, rest)| rest).to_owned(), parts.next().is_some())
    }

    /// The longest name counts, because `a2.in` is for `a2.rs` if that exists.
    fn owner(&self, part: &str) -> Option<&String> {
        let names = self.others.iter().chain([&self.own]);
        names.filter(|name| is_named_after(part, name)).max_by_key(|name| name.len())
    }

    /// `Some(true)` if a file is named after this source, and `Some(false)` if after another.
    pub fn is_own_name(&self, name: &str) -> Option<bool> {
        self.owner(&name.to_lowercase()).map(|owner| *owner == self.own)
    }

    /// For each of these samples, whether it is for this source.
    pub fn choose<'a>(&self, samples: impl Iterator<Item = &'a str>) -> Vec<bool> {
        let parts = Vec::from_iter(samples.map(|sample| self.naming_part(sample)));
        let has_own = parts.iter().any(|(part, _)| self.owner(part) == Some(&self.own));
        let has_own_folder = parts.contains(&(self.own.clone(), true));
        let is_letter = |name: &str| name.len() == 1 && name.starts_with(char::is_alphabetic);
        let is_own = |(part, is_folder): &(String, bool)| match self.owner(part) {
            // `a_v2.rs` is another version of `a.rs`.
            Some(owner) => *owner == self.own || !has_own && is_named_after(&self.own, owner),
            None if *is_folder => !(has_own_folder || is_letter(&self.own) && is_letter(part)),
            // `b1.in` beside `a1.in` is for a source that is not written yet.
            None => {
                let letter =
                    part.split(|it: char| it.is_ascii_digit()).next().filter(|it| it != part);
                !(has_own
                    && is_letter(&self.own)
                    && letter.is_some_and(|it| is_letter(it.trim_end_matches(['-', '_', '.']))))
            }
        };
        parts.iter().map(is_own).collect()
    }
}
