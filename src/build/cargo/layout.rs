//! Restores a package's `src/` folder. Course sites deliver a student's files side by side.

use crate::build::tree::Tree;
use crate::model::paths;

pub const MANIFEST: &str = "Cargo.toml";

pub fn is_manifest(name: &str) -> bool {
    paths::name(name) == MANIFEST
}

pub fn parse(manifest: &[u8]) -> Result<toml::Table, toml::de::Error> {
    String::from_utf8_lossy(manifest).parse()
}

/// The old and the new name of each file that belongs in a `src/` folder which its package lacks.
pub fn restored_layout(files: &Tree) -> Vec<(String, String)> {
    let mut moves = Vec::new();
    for (manifest, content) in files.iter().filter(|(name, _)| is_manifest(name)) {
        let folder = paths::folder(manifest);
        let start = paths::join(folder, "");
        let below = files.range(start.clone()..).map_while(|(name, _)| name.strip_prefix(&start));
        let Ok(table) = parse(content) else { continue };
        let has = |name: &str| files.contains_key(&paths::join(folder, name));
        if !table.contains_key("package")
            || below.clone().any(|name| name.starts_with("src/"))
            || declared_paths(&table).filter_map(paths::normalise).any(|path| has(&path))
        {
            continue;
        }
        let beside =
            below.filter(|name| !name.contains('/') && !["build.rs", MANIFEST].contains(name));
        let sources: Vec<&str> = beside.filter(|name| name.ends_with(".rs")).collect();
        let declared = |name: &str| declared_paths(&table).find(|path| paths::name(path) == name);
        for name in &sources {
            let new_name = match declared(name).and_then(paths::normalise) {
                Some(path) => path,
                None if has("main.rs") || has("lib.rs") => format!("src/{name}"),
                None => format!("src/bin/{name}"),
            };
            moves.push((paths::join(folder, name), paths::join(folder, &new_name)));
        }
    }
    moves
}

/// The `path` of the library and of each binary, where the manifest gives one.
fn declared_paths(manifest: &toml::Table) -> impl Iterator<Item = &str> {
    let binaries = manifest.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
    binaries.chain(manifest.get("lib")).filter_map(|target| target.get("path")?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moved(manifest: &str, names: &[&str]) -> Vec<String> {
        let mut files =
            Tree::from_iter(names.iter().map(|name| (format!("hw/{name}"), Vec::new())));
        files.insert("hw/Cargo.toml".to_owned(), format!("[package]\n{manifest}").into_bytes());
        restored_layout(&files).into_iter().map(|(_, new_name)| new_name).collect()
    }

    #[test]
    fn only_a_package_with_nowhere_to_start_is_rearranged() {
        assert_eq!(moved("", &["main.rs", "a.rs", "build.rs"]), ["hw/src/a.rs", "hw/src/main.rs"]);
        assert_eq!(moved("", &["sum.rs"]), ["hw/src/bin/sum.rs"]);
        assert_eq!(moved("", &["a.rs", "src/main.rs"]), [""; 0]);
        assert_eq!(moved("[[bin]]\npath = './a.rs'", &["a.rs"]), [""; 0]);
    }
}
