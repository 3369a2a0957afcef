//! Lists the samples below a folder.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layouts;
use crate::model::{Error, Result, text};
use crate::{files, litter};

const MAX_DEPTH: usize = 6;
const MAX_FILES: usize = 200_000;
/// Packages keep inputs here that test their validator or their checker.
const OTHER_TESTS: [&str; 6] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "valid_output",
    "checker-tests",
    "validator-tests",
];

#[derive(Clone)]
pub struct Sample {
    /// The input's path below the folder in which the search started.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Another file could have been its answer.
    pub has_a_choice: bool,
}

#[derive(Clone, Default)]
pub struct Searched {
    /// Every folder that was listed.
    pub folders: BTreeSet<PathBuf>,
    /// Every path that an answer has or could have, in lower case.
    answers: HashSet<String>,
    /// The names of the `.ans` and `.out` files that have no input.
    pub unpaired: Vec<String>,
}

pub fn lower(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

impl Searched {
    /// `is_searched` chooses among the folders directly in `top`, by their names in lower case.
    pub fn search(
        &mut self,
        top: &Path,
        is_searched: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Sample>> {
        let paths = self.files_below(top, is_searched)?;
        let inner = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_owned();
        let by_name: HashMap<String, &PathBuf> =
            paths.iter().map(|it| (lower(&inner(it)), it)).collect();
        let mut samples = Vec::new();
        for input in &paths {
            let name = lower(&inner(input));
            let candidates = layouts::answer_paths(&name);
            let found = candidates.iter().filter_map(|it| by_name.get(it).copied());
            let answers = Vec::from_iter(found.filter(|it| !is_compiled(it) && !is_our_output(it)));
            if layouts::may_be_an_input(&name) || !answers.is_empty() {
                self.answers.extend(candidates.iter().map(|it| lower(&top.join(it))));
            }
            // Editors make an empty file for the user to fill.
            let is_unanswered = || {
                layouts::is_surely_an_input(&name) && input.metadata().is_ok_and(|it| it.len() > 0)
            };
            if (!answers.is_empty() || is_unanswered()) && !is_compiled(input) {
                samples.push(Sample {
                    name: text::one_line(&inner(input).to_string_lossy()),
                    input: input.clone(),
                    answer: answers.first().copied().cloned(),
                    has_a_choice: answers.len() > 1,
                });
            }
        }
        let is_unpaired = |path: &&PathBuf| {
            let name = lower(path);
            [".ans", ".out"].iter().any(|end| name.ends_with(end))
                && !self.answers.contains(&name)
                && !is_compiled(path)
                && !is_our_output(path)
        };
        let name = |path: &PathBuf| text::one_line(&inner(path).to_string_lossy());
        self.unpaired.extend(Vec::from_iter(paths.iter().filter(is_unpaired).map(name)));
        Ok(samples)
    }

    fn files_below(
        &mut self,
        top: &Path,
        is_searched: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let is_wanted = |entry: &walkdir::DirEntry| match lower(Path::new(entry.file_name())) {
            _ if entry.depth() == 0 => true,
            _ if files::is_hidden(entry.file_name()) => false,
            _ if !entry.file_type().is_dir() => true,
            name if entry.depth() == 1 && !is_searched(&name) || OTHER_TESTS.contains(&&*name) => {
                false
            }
            _ => !litter::is_litter_on_disk(entry.path()),
        };
        let mut paths = Vec::new();
        let walk = WalkDir::new(top).max_depth(MAX_DEPTH).follow_links(true).into_iter();
        for entry in walk.filter_entry(is_wanted).flatten() {
            if entry.file_type().is_dir() {
                self.folders.insert(entry.into_path());
            } else if entry.file_type().is_file() {
                paths.push(entry.into_path());
            }
            if paths.len() > MAX_FILES {
                let words = format!("{} has over {MAX_FILES} files", top.display());
                return Err(Error::Usage(format!(
                    "{words}; give the samples' own folder with --data"
                )));
            }
        }
        files::sort_naturally(&mut paths);
        Ok(paths)
    }

    /// Whether saving this path may change what a search finds.
    pub fn depends_on(&self, path: &Path) -> bool {
        let (name, own_name) = (lower(path), files::name_of(path));
        // Vim makes this file to test whether it can write in a folder.
        let is_an_editors = own_name.starts_with('.') || own_name == "4913";
        let is_new_folder = || path.is_dir() && !litter::is_litter_on_disk(path);
        self.folders.contains(files::folder_of(path))
            && !is_an_editors
            && (self.answers.contains(&name)
                || layouts::may_be_an_input(&name)
                || name.ends_with(".zip")
                || is_new_folder())
            && !is_our_output(path)
    }
}

/// `a.out` is what a compiler calls its program.
fn is_compiled(path: &Path) -> bool {
    let mut start = [0; 4];
    let _ = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    [*b"\x7fELF", *b"\xcf\xfa\xed\xfe"].contains(&start)
}

/// As after `gavel grade a.rs > out.txt`.
fn is_our_output(path: &Path) -> bool {
    let identity = |found: std::fs::Metadata| (found.dev(), found.ino());
    let streams = [
        std::io::stdout().as_fd().try_clone_to_owned(),
        std::io::stderr().as_fd().try_clone_to_owned(),
    ];
    let mut own = streams.into_iter().flatten().flat_map(|fd| std::fs::File::from(fd).metadata());
    path.metadata().map(identity).is_ok_and(|file| own.any(|stream| identity(stream) == file))
}
