//! The keys `files` and `[io]`, which name files in a solution's working folder.

use std::ops::Range;
use std::path::Path;

use super::source::{PathKind, SpecSource};
use super::syntax::{FilesTable, IoTable};
use super::values::Located;
use crate::litter;
use crate::model::{Data, GivenFiles, Io, Problem, paths, text};

/// Half of the files that a working folder can hold.
const MAX_GIVEN_FILES: usize = 2000;

pub fn io(table: Option<&Located<IoTable>>, problem: &Problem, source: &mut SpecSource) -> Io {
    let Some(table) = table else { return Io::default() };
    if problem.is_interactive() {
        let remedy = "remove [io]; an interactor talks through stdin and stdout";
        source.error_at(table.span(), "an interactive problem has no input or output file", remedy);
    }
    let [input, output] =
        [&table.input, &table.output].map(|name| file_name(name.as_ref()?, source));
    Io { input, output }
}

/// A path in the working folder. The folder itself is the empty path.
fn path_inside(written: &Located<String>, source: &mut SpecSource) -> Option<String> {
    let path = paths::normalise(&written.replace('\\', "/"));
    let path = path.filter(|path| paths::is_short_enough(path) && !path.contains('\0'));
    if path.is_none() {
        let title = format!("`{}` is not a path in the working folder", text::one_line(written));
        let remedy = "write the name that the program opens, such as \"data/words.txt\"";
        source.error_at(written.span(), title, remedy);
    }
    path
}

/// The path of a file in the working folder.
pub fn file_name(written: &Located<String>, source: &mut SpecSource) -> Option<String> {
    let path = path_inside(written, source)?;
    if path.is_empty() {
        let remedy = "write the name of a file, such as \"out.txt\"";
        source.error_at(written.span(), "this is the working folder itself", remedy);
    }
    Some(path)
}

/// Adds the entries of a `files` table to `given`. Each replaces an earlier file of its name.
pub fn add_table(
    given: &mut GivenFiles<Data>,
    table: &FilesTable,
    problem: &mut Problem,
    source: &mut SpecSource,
) {
    for (name, written) in table {
        let path = source.path(written, PathKind::FileOrFolder);
        let name = if path.is_dir() { path_inside(name, source) } else { file_name(name, source) };
        if let Some(name) = name.filter(|_| path.exists()) {
            add(given, &name, &path, written.span(), source);
            problem.case_folders.extend(path.is_dir().then_some(path));
        }
    }
}

/// Adds the file or the folder at `path`, under `name`.
pub fn add(
    given: &mut GivenFiles<Data>,
    name: &str,
    path: &Path,
    span: Range<usize>,
    source: &mut SpecSource,
) {
    let walk = walkdir::WalkDir::new(path).follow_links(true).into_iter();
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !litter::is_file_manager_name(&entry.file_name().to_string_lossy())
    };
    for entry in walk.filter_entry(is_wanted) {
        let entry = entry.map_err(|cause| cause.to_string());
        if let Err(cause) = entry.and_then(|entry| add_entry(given, name, path, entry)) {
            let title = format!("cannot give these files: {}", text::one_line(&cause));
            return source.error_at(span, title, "fix or remove what it names");
        }
    }
}

fn add_entry(
    given: &mut GivenFiles<Data>,
    name: &str,
    top: &Path,
    entry: walkdir::DirEntry,
) -> Result<(), String> {
    let (kind, shown) = (entry.file_type(), entry.path().display());
    let below = entry.path().strip_prefix(top).ok().and_then(Path::to_str);
    let name = below.and_then(|below| paths::normalise(&paths::join(name, below)));
    let name = name.filter(|name| paths::is_short_enough(name));
    let name = name.ok_or_else(|| format!("the name of {shown} is too long, or is not UTF-8"))?;
    if !kind.is_file() && !kind.is_dir() {
        return Err(format!("{shown} is not a regular file"));
    }
    let mut content = kind.is_file().then(|| Data::ExactFile(entry.into_path()));
    for path in paths::ancestors(&name).filter(|path| !path.is_empty()) {
        let is_file = content.is_some();
        if given.insert(path.to_owned(), content.take()).is_some_and(|old| old.is_some() != is_file)
        {
            return Err(format!("{path} is both a file and a folder"));
        }
    }
    match given.len() > MAX_GIVEN_FILES {
        true => Err(format!("a case may have at most {MAX_GIVEN_FILES} files and folders")),
        false => Ok(()),
    }
}
