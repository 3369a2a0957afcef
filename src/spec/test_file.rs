//! Reads a file of tests, with its modules and the files that they include.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::project_tests::Project;
use crate::files;
use crate::model::{MIB, Problem, TestFile, paths, text};
use crate::rust_source::{Crate, Source};

const MAX_BYTES: u64 = 32 * MIB;

/// A module that cannot be read is left out. The compiler then says that it is missing.
pub fn read(path: &Path, inside: Option<Vec<String>>, problem: &Problem) -> io::Result<TestFile> {
    let root = path.to_str().ok_or_else(|| io::Error::other("its path is not UTF-8"))?;
    let root = root.trim_start_matches('/');
    files::read_text(path, MAX_BYTES)?;
    let project = Project::of(problem);
    let mut found: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    let modules = Crate::read(root, &mut |name| {
        let mut text = read_source(name)?;
        if let Some(module) = inside.as_ref().filter(|_| name == root) {
            text = project.tests_in(root, &text, module).unwrap_or(text);
        }
        let text = with_relative_includes(name, text);
        Some(found.entry(name.to_owned()).or_insert(text.into_bytes()).clone())
    });
    let mut bytes_left = MAX_BYTES;
    for name in modules.included_files().into_iter().filter(|name| on_disk(name).is_file()) {
        let content = files::read_regular(&on_disk(&name), bytes_left)?;
        bytes_left -= content.len() as u64;
        found.entry(name).or_insert(content);
    }
    let is_code = |name: &&String| project.holds_code(name) && (*name != root || inside.is_none());
    if let Some(name) = found.keys().find(is_code) {
        return Err(io::Error::other(format!(
            "they bring in {}, so they would not test the student's version of it; \
             use the library's items, or put the tests `inside` that module",
            text::one_line(paths::name(name))
        )));
    }
    // A path that leaves this folder, even to come back, would lead into the student's files.
    let passed = modules.highest_folders();
    let holds_all =
        |folder: &&str| found.keys().chain(&passed).all(|name| paths::lies_in(name, folder));
    let top = paths::join(paths::ancestors(paths::folder(root)).find(holds_all).unwrap_or(""), "");
    let others = found.keys().filter(|name| *name != root).map(|name| on_disk(name));
    let paths: Vec<PathBuf> = std::iter::once(path.to_owned()).chain(others).collect();
    let files: BTreeMap<String, Vec<u8>> =
        found.into_iter().map(|(name, content)| (name[top.len()..].to_owned(), content)).collect();
    let hashes = files.iter().map(|(name, content)| format!("{name}\0{}", blake3::hash(content)));
    let digest = blake3::hash(String::from_iter(hashes).as_bytes()).into();
    let shown =
        |(path, source): (String, String)| (path, text::excerpt(source.as_bytes(), 60, 4 << 10));
    let functions = modules.marked_functions().into_iter().map(shown).collect();
    let is_wrapped = modules.modules.first().is_some_and(|top| {
        let source = &modules.sources[root];
        top.items.iter().all(|it| source.word(it.keyword) == "mod" || source.is_for_tests(it))
    });
    Ok(TestFile {
        paths,
        files,
        functions,
        is_wrapped,
        digest,
        root: root[top.len()..].to_owned(),
        inside,
    })
}

/// Names here are absolute paths without their first slash.
fn on_disk(name: &str) -> PathBuf {
    Path::new("/").join(name)
}

pub fn read_source(name: &str) -> Option<String> {
    Some(files::read_text(&on_disk(name), MAX_BYTES).ok()?.replace("\r\n", "\n"))
}

/// Tests are built away from their project. So an include that starts at `CARGO_MANIFEST_DIR` gets
/// a relative path, through the nearest folder above that has the file.
fn with_relative_includes(name: &str, mut text: String) -> String {
    let Some(source) = Source::read(text.as_bytes()) else { return text };
    for at in source.manifest_dirs_in_includes().into_iter().rev() {
        let is_whole = source.has(at - 6, &["concat", "!", "(", "env"]);
        let Some(path) = source.string(at + 3).filter(|_| is_whole) else { continue };
        let mut folders = paths::ancestors(paths::folder(name));
        let steps = folders.position(|folder| on_disk(&format!("{folder}{path}")).is_file());
        if let Some(steps) = steps.filter(|_| source.tokens[at - 4].end <= at + 5) {
            let relative = format!("\"{}{}\"", "../".repeat(steps), path.trim_start_matches('/'));
            let whole = at - 6..source.tokens[at - 4].end + 1;
            text.replace_range(source.bytes_of(&whole), &relative);
        }
    }
    text
}

/// What the names of its cases start with. As for Cargo, `x/main.rs` is called `x`.
pub fn name(path: &Path) -> String {
    let folder = files::folder_of(path);
    match files::stem_of(path) {
        stem if ["main", "mod"].contains(&&*stem) && !folder.ends_with("src") => {
            files::name_of(folder)
        }
        stem => stem,
    }
}
