//! Tells the code of the reference and the starter from the tests that stand in it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::test_file::read_source;
use crate::model::{Problem, paths};
use crate::rust_source::{Crate, Item, Source};

const ROOTS: [&str; 4] = ["src/lib.rs", "src/main.rs", "lib.rs", "main.rs"];

/// The sources that are built even without tests, each with the path of its module.
pub struct Project(BTreeMap<String, Vec<String>>);

impl Project {
    pub fn of(problem: &Problem) -> Project {
        let mut modules = BTreeMap::new();
        for top in problem.starter.iter().chain(&problem.reference) {
            let name = top.to_string_lossy().trim_start_matches('/').to_owned();
            let roots = ROOTS.map(|root| paths::join(&name, root));
            for root in if top.is_file() { std::slice::from_ref(&name) } else { &roots } {
                let found = Crate::read(root, &mut |name| without_tests(&read_source(name)?));
                for module in found.modules.into_iter().filter(|it| !it.items.is_empty()) {
                    modules.entry(module.file).or_insert(module.path);
                }
            }
        }
        Project(modules)
    }

    pub fn holds_code(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The tests of a source that also holds code, fit to be a child of the module `inside`. Each
    /// keeps its line. `None` if the file has no code.
    pub fn tests_in(&self, name: &str, text: &str, inside: &[String]) -> Option<String> {
        let is_own_module = self.0.get(name)? == inside;
        let source = Source::read(text.as_bytes())?;
        let items = source.items(0..source.tokens.len());
        let has_bare_tests = items.iter().any(|item| is_test(&source, item));
        let (mut kept, mut end) = (String::new(), 0);
        for item in &items {
            let is_needed = has_bare_tests && source.word(item.keyword) == "use" && !is_own_module;
            let mut before = match source.is_for_tests(item) {
                true => String::new(),
                false if !is_test(&source, item) && !is_needed => continue,
                // A file with only such items gets the names of the student's module.
                false if is_own_module => "#[cfg(test)] ".to_owned(),
                false => String::new(),
            };
            before.extend(path_attribute(name, &source, item));
            let bytes = source.bytes_of(&item.tokens);
            kept.extend(text[end..bytes.start].matches('\n').chain([&*before]));
            kept += &match is_own_module {
                true => one_level_deeper(&source, item),
                false => text[bytes.clone()].to_owned(),
            };
            end = bytes.end;
        }
        Some(kept + "\n")
    }
}

fn is_test(source: &Source, item: &Item) -> bool {
    (item.tokens.start..item.keyword).any(|at| source.has(at, &["test", "]"]))
}

fn without_tests(text: &str) -> Option<Vec<u8>> {
    let (source, mut bytes) = (Source::read(text.as_bytes())?, text.as_bytes().to_vec());
    let items = source.items(0..source.tokens.len());
    for item in items.iter().filter(|it| source.is_for_tests(it) || is_test(&source, it)) {
        bytes[source.bytes_of(&item.tokens)].fill(b' ');
    }
    Some(bytes)
}

/// `mod tests;` in `list.rs` means `list/tests.rs`. In a file of tests, that must be said.
fn path_attribute(name: &str, source: &Source, item: &Item) -> Option<String> {
    let is_file = source.word(item.keyword) == "mod" && source.word(item.keyword + 2) == ";";
    let child = source.name_of(item).filter(|_| is_file)?;
    let stem = Some(paths::stem(name)).filter(|_| source.attribute(item, "path").is_none())?;
    let exists = |path: &String| read_source(&paths::join(paths::folder(name), path)).is_some();
    let path = [format!("{stem}/{child}.rs"), format!("{stem}/{child}/mod.rs")];
    Some(format!("#[path = {:?}] ", path.into_iter().find(exists)?))
}

/// The text of an item, with one more `super` in each path that leaves the student's module.
fn one_level_deeper(source: &Source, item: &Item) -> String {
    let Range { start, end } = source.bytes_of(&item.tokens);
    let opens_module = |at: &usize| source.word(*at) == "mod" && source.word(at + 2) == "{";
    let modules: Vec<usize> = item.tokens.clone().filter(opens_module).collect();
    let mut text = source.text[start..end].to_owned();
    for at in item.tokens.clone().rev().filter(|at| source.word(*at) == "super") {
        let holds_it = |open: &&usize| (**open..source.tokens[**open + 2].end).contains(&at);
        let steps = (0..).take_while(|step| source.has(at + 3 * step, &["super", ":", ":"]));
        if steps.count() > modules.iter().filter(holds_it).count() && source.word(at - 1) != ":" {
            text.insert_str(source.tokens[at].bytes.start - start, "super::");
        }
    }
    text
}
