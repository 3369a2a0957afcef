//! Finds the packages that a path stands for: one package, or a contest of them, in a folder or a zip.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::package::Package;
use crate::archive::unpack;
use crate::model::{Cancel, Context, Error, Result};
use crate::{files, litter};

/// How far below the given path a package may lie, as in `contest/day1/problems/hello`.
const MAX_DEPTH: usize = 4;

pub struct FoundPackages {
    pub packages: Vec<Package>,
    /// Holds a zip's files for as long as its packages are in use.
    _unpacked: Option<TempDir>,
}

pub fn find_packages(path: &Path, cancel: &Cancel) -> Result<FoundPackages> {
    let shown = path.display();
    // `gavel import hello/problem.yaml` can mean only one thing.
    let path = if path.ends_with("problem.yaml") { files::folder_of(path) } else { path };
    let real = path.canonicalize().or_usage(format_args!("cannot read {shown}"))?;
    let unpacked = (!real.is_dir()).then(|| unpack(path)).transpose()?;
    let top = unpacked.as_ref().map_or(real.as_path(), TempDir::path);
    let mut packages = Vec::new();
    for folder in package_folders(top, cancel)? {
        let below = folder.strip_prefix(top).unwrap_or(&folder);
        let name = match below.file_name() {
            Some(_) => files::name_of(below),
            None if unpacked.is_some() => files::stem_of(path),
            None => files::name_of(if path.file_name().is_some() { path } else { &real }),
        };
        let label: PathBuf = path.components().chain(below.components()).collect();
        let checkout = folder.ancestors().find(|it| unpacked.is_none() && it.join(".git").exists());
        let outer = [Some(top), checkout].into_iter().flatten().flat_map(Path::canonicalize);
        packages.push(Package::open(
            &folder,
            &Vec::from_iter(outer),
            label.display().to_string(),
            &name,
            cancel,
        )?);
    }
    if packages.is_empty() {
        return Err(Error::Usage(format!(
            "there is no problem package in {shown}; a package is a folder with problem.yaml and data/secret/"
        )));
    }
    Ok(FoundPackages { packages, _unpacked: unpacked })
}

fn package_folders(top: &Path, cancel: &Cancel) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    let mut walk = WalkDir::new(top).max_depth(MAX_DEPTH).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || entry.file_type().is_dir() && !litter::is_litter_on_disk(entry.path())
    });
    while let Some(entry) = walk.next() {
        cancel.check()?;
        let folder = entry.or_usage("cannot look for packages")?.into_path();
        // A legacy package may leave every setting to its default. An imported one has a spec.
        let has = |name: &str| folder.join(name).exists();
        if has("problem.yaml") || has("data/secret") && !has_spec_beside(&folder) {
            walk.skip_current_dir();
            folders.push(folder);
        }
    }
    files::sort_naturally(&mut folders);
    Ok(folders)
}

fn has_spec_beside(folder: &Path) -> bool {
    folder.with_file_name(format!("{}.toml", files::name_of(folder))).exists()
}
