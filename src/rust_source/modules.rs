//! Follows the `mod` items of a crate to its files.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Item, Source};
use crate::model::paths;

const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Crate {
    /// The files that could be read as Rust.
    pub sources: BTreeMap<String, Source>,
    /// The root is the first.
    pub modules: Vec<Module>,
}

pub struct Module {
    /// Empty for the root.
    pub path: Vec<String>,
    pub file: String,
    pub items: Vec<Item>,
    /// The byte at which its body ends.
    pub end: usize,
    /// The folder that a `#[path]` in it is relative to.
    pub path_base: String,
    /// The folder in which `mod name;` looks.
    children: String,
}

type Read<'a> = &'a mut dyn FnMut(&str) -> Option<Vec<u8>>;

impl Crate {
    /// A module whose file `read` does not give is left out.
    pub fn read(root: &str, read: Read<'_>) -> Crate {
        let mut found = Crate::default();
        found.add_file(Vec::new(), root, paths::folder(root), read);
        let mut next = 0;
        while let Some(module) = found.modules.get(next) {
            for item in module.items.clone() {
                found.add_child(next, &item, read);
            }
            next += 1;
        }
        found
    }

    pub fn of_files(root: &str, files: &BTreeMap<String, Vec<u8>>) -> Crate {
        Crate::read(root, &mut |name| files.get(name).cloned())
    }

    pub fn module(&self, path: &[impl AsRef<str>]) -> Option<&Module> {
        self.modules
            .iter()
            .find(|it| it.path.iter().map(String::as_str).eq(path.iter().map(AsRef::as_ref)))
    }

    /// The files that `include_str!` and the like name.
    pub fn included_files(&self) -> Vec<String> {
        let in_file = |(file, source): (&String, &Source)| -> Vec<String> {
            let names = source.includes().filter_map(|arguments| source.string(arguments.start));
            names
                .filter_map(|name| paths::normalise(&paths::join(paths::folder(file), name)))
                .collect()
        };
        self.sources.iter().flat_map(in_file).collect()
    }

    /// For each include and each `#[path]`, the folder that its leading `..` parts go up to.
    pub fn highest_folders(&self) -> Vec<String> {
        let mut found = Vec::new();
        for (file, source) in &self.sources {
            let attributes = (0..source.tokens.len()).filter(|at| source.has(*at, &["[", "path"]));
            let strings = source.includes().map(|it| it.start).chain(attributes.map(|at| at + 3));
            for path in strings.filter_map(|at| source.string(at)) {
                let steps = path.split('/').take_while(|part| *part == "..").count();
                found.extend(paths::ancestors(paths::folder(file)).nth(steps).map(str::to_owned));
            }
        }
        found
    }

    /// The path and the text of each function that has an attribute, as every test does.
    pub fn marked_functions(&self) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for module in &self.modules {
            let source = &self.sources[&module.file];
            for item in module
                .items
                .iter()
                .filter(|it| source.word(it.keyword) == "fn" && source.word(it.tokens.start) == "#")
            {
                let Range { start, end } = source.bytes_of(&item.tokens);
                let indent =
                    &source.text[source.text[..start].trim_end_matches([' ', '\t']).len()..start];
                let path = [&module.path[..], &[source.word(item.keyword + 1).to_owned()]].concat();
                found.push((
                    path.join("::"),
                    source.text[start..end].replace(&format!("\n{indent}"), "\n"),
                ));
            }
        }
        found
    }

    fn add_file(&mut self, path: Vec<String>, file: &str, children: &str, read: Read<'_>) -> bool {
        let is_new = !self.sources.contains_key(file);
        let Some(source) = is_new.then(|| Source::read(&read(file)?)).flatten() else {
            return false;
        };
        self.modules.push(Module {
            path,
            file: file.to_owned(),
            items: source.items(0..source.tokens.len()),
            end: source.text.len(),
            path_base: paths::folder(file).to_owned(),
            children: children.to_owned(),
        });
        self.sources.insert(file.to_owned(), source);
        true
    }

    fn add_child(&mut self, parent: usize, item: &Item, read: Read<'_>) -> Option<()> {
        let parent = &self.modules[parent];
        let source = &self.sources[&parent.file];
        let is_module = source.word(item.keyword) == "mod" && parent.path.len() < MAX_DEPTH;
        let name = source.name_of(item).filter(|_| is_module)?;
        let path = [parent.path.clone(), vec![name.to_owned()]].concat();
        let given = source.attribute(item, "path").and_then(|at| source.string(at + 1));
        let given =
            given.and_then(|given| paths::normalise(&paths::join(&parent.path_base, given)));
        let children = paths::join(&parent.children, name);
        let open = item.keyword + 2;
        if source.word(open) == "{" {
            let (close, children) = (source.tokens[open].end, given.unwrap_or(children));
            let (file, items) = (parent.file.clone(), source.items(open + 1..close));
            let (end, path_base) = (source.tokens[close].bytes.start, children.clone());
            self.modules.push(Module { path, file, items, end, path_base, children });
        } else if let Some(file) = given {
            self.add_file(path, &file, paths::folder(&file), read);
        } else if !self.add_file(path.clone(), &format!("{children}.rs"), &children, read) {
            self.add_file(path, &format!("{children}/mod.rs"), &children, read);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_are_found_where_rustc_looks() {
        let files = [
            ("src/lib.rs", "mod a; mod b { mod c; } #[path = \"../x.rs\"] mod d; mod absent;"),
            ("src/a.rs", "mod e; #[path = \"lib.rs\"] mod again;"),
            ("src/a/e/mod.rs", "  #[test]\n  fn f() { include_str!(\"../t.txt\"); }"),
            ("src/b/c.rs", ""),
            ("x.rs", "mod y;"),
            ("y.rs", ""),
        ];
        let files = BTreeMap::from(files.map(|(name, text)| (name.to_owned(), text.into())));
        let found = Crate::of_files("src/lib.rs", &files);
        let paths = Vec::from_iter(found.modules.iter().map(|it| it.path.join("::")));
        assert_eq!(paths, ["", "a", "b", "d", "a::e", "b::c", "d::y"]);
        assert_eq!(found.included_files(), ["src/a/t.txt"]);
        let function = "#[test]\nfn f() { include_str!(\"../t.txt\"); }";
        assert_eq!(found.marked_functions(), [("a::e::f".to_owned(), function.to_owned())]);
    }
}
