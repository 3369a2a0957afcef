//! The cases that an `inputs` glob matches.

use std::path::{Path, PathBuf};

use super::case_folder::{MAX_CASES, MAX_FOLDER_DEPTH, NamedCase};
use super::source::SpecSource;
use super::syntax::CaseTable;
use super::values::Located;
use crate::files;
use crate::model::{CaseInput, Data, Problem, text};

/// `shared` has the arguments and the files of each case. With `may_lack_answers`, the path in
/// `answers` need not exist for every case.
pub fn read(
    (table, inputs): (&CaseTable, &Located<String>),
    shared: &CaseInput<Data>,
    may_lack_answers: bool,
    problem: &mut Problem,
    source: &mut SpecSource,
) -> Vec<NamedCase> {
    let written = inputs.replace('\\', "/");
    let (fixed, pattern) = split(&written);
    let folder = source.future_path(fixed);
    let found = match matching_files(&folder, pattern) {
        Ok(found) if !found.is_empty() => found,
        Ok(_) => {
            let remedy =
                "paths are relative to the folder of this spec, and only `**` goes into folders";
            source.error_at(inputs.span(), "this matches no file", remedy);
            return Vec::new();
        }
        Err(cause) => {
            let title = format!("cannot list these files: {cause}");
            source.error_at(inputs.span(), title, "paths are relative to the folder of this spec");
            return Vec::new();
        }
    };
    let mut missing = Vec::new();
    let case = |path: &PathBuf| {
        let name = path.with_extension("").to_string_lossy().into_owned();
        let answer = table.answers.as_ref().and_then(|answers| {
            let written = answers.replace("{name}", &name);
            let path = Some(source.future_path(&written)).filter(|path| path.is_file());
            missing.extend(path.is_none().then_some(written));
            path.map(Data::File)
        });
        let prefix = table.name.as_ref().map_or(String::new(), |it| format!("{}/", **it));
        let input = CaseInput { content: Data::File(folder.join(path)), ..shared.clone() };
        NamedCase { name: text::one_line(&(prefix + &name)), input, answer }
    };
    let cases: Vec<NamedCase> = found.iter().map(case).collect();
    if let Some(answers) = &table.answers {
        if !answers.contains("{name}") && cases.len() > 1 {
            let remedy = "put {name} in it, as in \"answers/{name}.txt\"";
            source.error_at(answers.span(), "this is one answer for all the inputs", remedy);
        } else if !missing.is_empty() && (missing.len() == cases.len() || !may_lack_answers) {
            let title = format!("there is no file `{}`", text::one_line(&missing[0]));
            source.error_at(
                answers.span(),
                title,
                "{name} is the input's path without its extension",
            );
        }
    }
    problem.case_folders.push(folder);
    cases
}

/// The folders before the first part that has a wildcard, and the rest.
fn split(glob: &str) -> (&str, &str) {
    let wildcard = glob.find(['*', '?', '[', '{']).unwrap_or(glob.len());
    glob.split_at(glob[..wildcard].rfind('/').map_or(0, |slash| slash + 1))
}

/// Relative to `folder`, and in natural order. Hidden files are left out.
fn matching_files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, walkdir::Error> {
    let depth = if pattern.contains("**") { MAX_FOLDER_DEPTH } else { pattern.split('/').count() };
    let walk = walkdir::WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true);
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !files::is_hidden(entry.file_name())) {
        let entry = entry?;
        let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        if entry.file_type().is_file() && text::matches_glob(pattern, &path.to_string_lossy()) {
            found.push(path.to_owned());
        }
        if found.len() > MAX_CASES {
            break;
        }
    }
    files::sort_naturally(&mut found);
    Ok(found)
}
