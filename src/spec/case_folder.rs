//! The cases in the folder that a `dir` key names.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::SpecSource;
use super::syntax::CaseTable;
use super::values::Located;
use super::working_folder;
use crate::files;
use crate::model::{CaseInput, Data, MIB, Problem, text};

pub const MAX_CASES: usize = 100_000;
pub const MAX_FOLDER_DEPTH: usize = 32;

pub struct NamedCase {
    pub name: String,
    pub input: CaseInput<Data>,
    pub answer: Option<Data>,
}

/// The files of a folder of cases. Each map is by the path without its extension.
#[derive(Default)]
struct Listing {
    inputs: Vec<PathBuf>,
    answers: HashMap<PathBuf, PathBuf>,
    args: HashMap<PathBuf, PathBuf>,
    files: HashMap<PathBuf, PathBuf>,
}

/// `shared` has the arguments and the files that each case starts with.
pub fn read(
    table: &CaseTable,
    (dir, folder): (&Located<String>, &Path),
    shared: &CaseInput<Data>,
    problem: &mut Problem,
    source: &mut SpecSource,
) -> Vec<NamedCase> {
    if !folder.is_dir() {
        return Vec::new();
    }
    let has_sidecars = table.sidecars.as_deref() == Some(&true);
    let mut listing = match Listing::of(folder, has_sidecars) {
        Ok(listing) => listing,
        Err(cause) => {
            let title = format!("cannot list this folder: {cause}");
            source.error_at(dir.span(), title, "fix or remove that file");
            return Vec::new();
        }
    };
    if !has_sidecars {
        let unused = listing.args.drain().chain(listing.files.drain()).map(|(_, path)| path);
        problem.unused_sidecars.extend(unused.min().filter(|_| table.sidecars.is_none()));
    }
    let cases = listing.cases();
    if cases.is_empty() {
        let title = "there is no *.in file below this folder";
        source.error_at(dir.span(), title, "name each input like `01.in`");
    }
    let prefix = table.name.as_ref().unwrap_or(dir).replace('\\', "/");
    let prefix = Path::new(prefix.trim_start_matches("./"));
    let case = |(stem, content): (PathBuf, Option<PathBuf>)| {
        let name = prefix.join(stem.strip_prefix(folder).unwrap_or(&stem));
        let name = text::one_line(name.to_string_lossy().trim_start_matches("./"));
        let mut input = shared.clone();
        input.content = content.map_or(input.content, Data::File);
        if let Some(path) = listing.args.get(&stem) {
            input.args.extend(read_args(path, dir, source));
            problem.argument_files.push(path.clone());
        }
        if let Some(path) = listing.files.get(&stem) {
            working_folder::add(Arc::make_mut(&mut input.files), "", path, dir.span(), source);
        }
        NamedCase { name, input, answer: listing.answers.get(&stem).cloned().map(Data::File) }
    };
    cases.into_iter().map(case).collect()
}

/// Refuses the keys of a single case in a table whose `key` gives many.
pub fn refuse_own_data(table: &CaseTable, key: &str, source: &mut SpecSource) {
    let own_data = [&table.input, &table.input_file, &table.answer, &table.answer_file]
        .map(|key| key.as_ref().map(Located::span));
    for span in own_data.into_iter().chain([table.generate.as_ref().map(Located::span)]).flatten() {
        source.error_at(
            span,
            format_args!("`{key}` already gives the inputs and answers"),
            "move this key to a [[case]] of its own",
        );
    }
}

/// One argument a line. Empty lines at the end are no arguments.
fn read_args(path: &Path, dir: &Located<String>, source: &mut SpecSource) -> Vec<String> {
    let text = files::read_text(path, MIB).unwrap_or_else(|cause| {
        let title = format!("cannot read {}: {cause}", text::one_line(&files::name_of(path)));
        source.error_at(dir.span(), title, "write one argument a line, as UTF-8 text");
        String::new()
    });
    let text = text.replace("\r\n", "\n");
    let text = text.trim_end_matches(['\n', '\r']);
    text.split(['\n', '\r']).filter(|_| !text.is_empty()).map(str::to_owned).collect()
}

impl Listing {
    fn of(folder: &Path, has_sidecars: bool) -> io::Result<Listing> {
        let mut listing = Listing::default();
        let walk = walkdir::WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        let mut walk = walk.filter_entry(|entry| !files::is_hidden(entry.file_name()));
        while listing.inputs.len() <= MAX_CASES
            && let Some(entry) = walk.next().transpose()?
        {
            let (kind, depth, path) = (entry.file_type(), entry.depth(), entry.into_path());
            if depth > MAX_FOLDER_DEPTH {
                let cause = format!("{} lies over {MAX_FOLDER_DEPTH} folders deep", path.display());
                return Err(io::Error::other(cause));
            }
            let stem = path.with_extension("");
            match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("files") if kind.is_dir() => {
                    listing.files.insert(stem, path);
                    if has_sidecars {
                        walk.skip_current_dir();
                    }
                }
                _ if !kind.is_file() => {}
                Some("in") => listing.inputs.push(path),
                Some("args") => drop(listing.args.insert(stem, path)),
                Some("ans") => drop(listing.answers.insert(stem, path)),
                Some("out") => drop(listing.answers.entry(stem).or_insert(path)),
                _ => {}
            }
        }
        Ok(listing)
    }

    /// Each case's path without an extension, and its input file if it has one. They are in order.
    fn cases(&self) -> Vec<(PathBuf, Option<PathBuf>)> {
        let mut without_input: BTreeSet<&PathBuf> =
            self.args.keys().chain(self.files.keys()).collect();
        for input in &self.inputs {
            without_input.remove(&input.with_extension(""));
        }
        let as_input = |stem: &PathBuf| {
            let mut path = stem.clone().into_os_string();
            path.push(".in");
            PathBuf::from(path)
        };
        let mut all = self.inputs.clone();
        all.extend(without_input.iter().copied().map(as_input));
        files::sort_naturally(&mut all);
        let case = |input: PathBuf| {
            let stem = input.with_extension("");
            let input = (!without_input.contains(&stem)).then_some(input);
            (stem, input)
        };
        all.into_iter().map(case).collect()
    }
}
