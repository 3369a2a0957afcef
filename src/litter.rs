//! Recognises litter: the files that editors, compilers and archivers leave beside real work.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::files;

/// Names that are litter wherever they are.
const NAMES: [&str; 6] =
    [".git", "__pycache__", "node_modules", "Cargo.lock", "CMakeFiles", "pyvenv.cfg"];
const FILE_MANAGER_NAMES: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];
/// VS Code's Code Runner saves the selected text under the first. CLion builds in the second.
const PREFIXES: [&str; 2] = ["tempCodeRunnerFile.", "cmake-build-"];
/// A folder that holds one of these was made by a tool, whatever it is called.
const MARKERS: [&str; 3] = ["conda-meta", "CACHEDIR.TAG", ".rustc_info.json"];
/// What a virtual environment of Python puts beside its `pyvenv.cfg`.
const ENVIRONMENT_PARTS: [&str; 9] =
    ["bin", "etc", "include", "lib", "lib64", "libs", "man", "scripts", "share"];
/// A tool's usual folder, and what that holds. A folder of the same name may also be real work.
const TOOL_FOLDERS: [(&str, &[&str]); 3] = [
    ("target", &["debug", "release", "classes"]),
    ("venv", &["bin", "Scripts", "lib", "Lib"]),
    ("out", &["production"]),
];

/// Whether a tool gave this name. Hidden files in general are not included.
pub fn is_tool_name(name: &str) -> bool {
    let is_backup = name.ends_with('~') || name.starts_with('#') && name.ends_with('#');
    is_backup
        || FILE_MANAGER_NAMES.contains(&name)
        || NAMES.contains(&name)
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether a file manager gave this name. Among a case's files, any other may be test data.
pub fn is_file_manager_name(name: &str) -> bool {
    FILE_MANAGER_NAMES.contains(&name) || name == ".DS_Store" || name.starts_with("._")
}

/// Whether this name is litter wherever it is.
pub fn is_litter_name(name: &str) -> bool {
    name.starts_with('.') || is_tool_name(name)
}

/// Whether the last part of `path` is litter. `exists` says whether another path of the same
/// folder tree or archive exists.
pub fn is_litter(path: &Path, exists: &dyn Fn(&Path) -> bool) -> bool {
    let name = files::name_of(path);
    let holds = |inner: &&str| exists(&path.join(inner));
    let is_beside = |other: &&str| exists(&path.with_file_name(other));
    let is_tool_folder = |(own, inner): &(&str, &[&str])| name == *own && inner.iter().any(holds);
    // CMake may also be run in the folder of the sources, and a package may be called `target`.
    let is_cmake_output = holds(&"CMakeCache.txt") && !holds(&"CMakeLists.txt");
    let is_project_output = name == "target"
        && ["Cargo.toml", "pom.xml"].iter().any(is_beside)
        && !holds(&"Cargo.toml");
    // `python -m venv .` makes the folder of the sources an environment, so only its parts may go.
    let lower = name.to_lowercase();
    let is_environment = (lower.starts_with("env") || lower.contains("venv"))
        && holds(&"pyvenv.cfg")
        || ENVIRONMENT_PARTS.contains(&&*lower) && is_beside(&"pyvenv.cfg");
    is_litter_name(&name)
        || is_environment
        || MARKERS.iter().any(holds)
        || TOOL_FOLDERS.iter().any(is_tool_folder)
        || is_cmake_output
        || is_project_output
}

/// Like `is_litter`, for a path on disk.
pub fn is_litter_on_disk(path: &Path) -> bool {
    is_litter(path, &|other| other.symlink_metadata().is_ok())
}

/// Walks a folder without its litter. The folder itself is never taken for litter.
pub fn walk(walk: WalkDir) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_litter_entry(entry))
}

/// Like `is_litter`, for an entry of a walk.
pub fn is_litter_entry(entry: &DirEntry) -> bool {
    match entry.file_type().is_file() {
        true => is_litter_name(&entry.file_name().to_string_lossy()),
        false => is_litter_on_disk(entry.path()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_litter_among(path: &str, others: &[&str]) -> bool {
        is_litter(Path::new(path), &|wanted| others.iter().any(|other| Path::new(other) == wanted))
    }

    #[test]
    fn some_names_are_litter_anywhere() {
        for name in ["a/.idea", "main.rs~", "#main.c#", "tempCodeRunnerFile.py", "a/__pycache__"] {
            assert!(is_litter_among(name, &[]), "{name}");
        }
        for name in ["main.rs", "c#", "build", "env", "target"] {
            assert!(!is_litter_among(name, &[]), "{name}");
        }
    }

    #[test]
    fn a_tools_folder_is_known_by_what_it_holds() {
        assert!(is_litter_among("hw/env", &["hw/env/pyvenv.cfg"]));
        assert!(is_litter_among("hw/Lib", &["hw/pyvenv.cfg"]));
        assert!(!is_litter_among("hw", &["hw/pyvenv.cfg"]));
        assert!(!is_litter_among("hw/lib", &[]));
        assert!(is_litter_among("out", &["out/CMakeCache.txt"]));
        assert!(is_litter_among("hw/target", &["hw/Cargo.toml"]));
        assert!(is_litter_among("target", &["target/debug"]));
        assert!(is_litter_among("out", &["out/production"]));
        assert!(!is_litter_among("hw", &["hw/CMakeCache.txt", "hw/CMakeLists.txt"]));
        assert!(!is_litter_among("src/target", &["Cargo.toml", "src/target/mod.rs"]));
        assert!(!is_litter_among("target", &["Cargo.toml", "target/Cargo.toml"]));
    }
}
