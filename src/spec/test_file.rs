//! Reads a file of tests, with its modules and the files that they include.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{MIB, Problem, TestFile, paths, text};
use crate::rust_source::{Crate, Item, Source};

const MAX_BYTES: u64 = 32 * MIB;

/// A module that cannot be read is left out. The compiler then says that it is missing.
pub fn read(path: &Path, inside: Option<Vec<String>>, problem: &Problem) -> io::Result<TestFile> {
    let on_disk = |name: &str| Path::new("/").join(name);
    let root = path.to_str().ok_or_else(|| io::Error::other("its path is not UTF-8"))?;
    let root = root.trim_start_matches('/');
    files::read_text(path, MAX_BYTES)?;
    let is_in_a_project =
        problem.starter.iter().chain(&problem.reference).any(|it| path.starts_with(it));
    let may_hold_code = is_in_a_project && inside.is_some();
    let mut found: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    let modules = Crate::read(root, &mut |name| {
        let text = files::read_text(&on_disk(name), MAX_BYTES).ok()?.replace("\r\n", "\n");
        let text = (may_hold_code && name == root)
            .then(|| only_test_items(&text))
            .flatten()
            .unwrap_or(text);
        Some(found.entry(name.to_owned()).or_insert(text.into_bytes()).clone())
    });
    let mut bytes_left = MAX_BYTES;
    for name in modules.included_files().into_iter().filter(|name| on_disk(name).is_file()) {
        let content = files::read_regular(&on_disk(&name), bytes_left)?;
        bytes_left -= content.len() as u64;
        found.entry(name).or_insert(content);
    }
    let holds_all = |folder: &&str| found.keys().all(|name| paths::lies_in(name, folder));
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
        top.items.iter().all(|item| modules.sources[root].word(item.keyword) == "mod")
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

/// The `#[cfg(test)]` items of a source that has its tests in a module, each on its own line as before.
fn only_test_items(text: &str) -> Option<String> {
    let source = Source::read(text.as_bytes())?;
    let items = source.items(0..source.tokens.len());
    let is_for_tests = |item: &&Item| {
        (item.tokens.start..item.keyword).any(|at| source.has(at, &["cfg", "(", "test", ")"]))
    };
    let has_module = items.iter().filter(is_for_tests).any(|it| source.word(it.keyword) == "mod");
    if !has_module || items.iter().any(|item| source.attribute(item, "test").is_some()) {
        return None;
    }
    let (mut kept, mut end) = (String::new(), 0);
    for bytes in items.iter().filter(is_for_tests).map(|item| source.bytes_of(&item.tokens)) {
        kept.extend(text[end..bytes.start].matches('\n').chain([&text[bytes.clone()]]));
        end = bytes.end;
    }
    Some(kept + "\n")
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
