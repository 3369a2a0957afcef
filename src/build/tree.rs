//! Reads a source file or folder into memory, within limits.

use std::collections::BTreeMap;
use std::path::Path;

use super::{BuildResult, Rejection};
use crate::cache::Key;
use crate::model::{Context, MIB, paths, text};
use crate::{files, litter};

const MAX_BYTES: u64 = 32 * MIB;
const MAX_FILES: usize = 4000;
const MAX_DEPTH: usize = 32;

/// Contents by relative path.
pub type Tree = BTreeMap<String, Vec<u8>>;

/// How much a file matters to a reader.
#[derive(PartialEq)]
pub enum Need {
    Required,
    /// It is left out if the size limit leaves no room for it.
    Optional,
    Skipped,
}

/// Reads the regular files of a folder, without its litter. A single file is a tree of one.
pub fn read(path: &Path) -> BuildResult<Tree> {
    Ok(read_some(path, &|_| Need::Required)?.map(|(tree, _)| tree))
}

/// Like `read`, but only as far as each file is needed. Also says which were left out, and why.
pub fn read_some(
    path: &Path,
    need: &dyn Fn(&Path) -> Need,
) -> BuildResult<(Tree, Vec<(String, &'static str)>)> {
    let refuse = |reason: String| Ok(Err(Rejection::Refused(reason)));
    let unreadable = format!("cannot read {}", path.display());
    let kind = path.symlink_metadata().or_judge(&unreadable)?.file_type();
    if !kind.is_file() && !kind.is_dir() {
        return refuse(
            "this is a link or a special file; only regular files are graded".to_owned(),
        );
    }
    let fits = |file: &Path| {
        paths::is_short_enough(&file.strip_prefix(path).unwrap_or(file).to_string_lossy())
    };
    let walk = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|entry| {
        entry.depth() == 0
            || fits(entry.path())
                && need(entry.path()) != Need::Skipped
                && !litter::is_litter_entry(entry)
    });
    let entries: Result<Vec<_>, _> = walk.take(MAX_FILES + 2).collect();
    let mut entries = entries.or_judge(&unreadable)?;
    if entries.len() > MAX_FILES + 1 || entries.iter().any(|entry| entry.depth() > MAX_DEPTH) {
        return refuse(format!(
            "it has over {MAX_FILES} files, or folders over {MAX_DEPTH} deep; send only the sources"
        ));
    }
    entries.retain(|entry| !entry.file_type().is_dir());
    let is_optional = |file: &Path| kind.is_dir() && need(file) == Need::Optional;
    entries.sort_by_cached_key(|entry| is_optional(entry.path()));
    let (mut tree, mut left_out, mut bytes_left) = (Tree::new(), Vec::new(), MAX_BYTES);
    for entry in entries {
        let name = match entry.path().strip_prefix(path) {
            Ok(relative) if kind.is_dir() => relative.to_string_lossy().into_owned(),
            _ => files::name_of(path),
        };
        if !entry.file_type().is_file() {
            left_out.push((name, "it is a link or a special file"));
        } else if entry.metadata().or_judge(&unreadable)?.len() <= bytes_left {
            let content = files::read_regular(entry.path(), bytes_left)
                .or_judge(format_args!("cannot read {}", entry.path().display()))?;
            bytes_left -= content.len() as u64;
            tree.insert(name, content);
        } else if is_optional(entry.path()) {
            left_out.push((name, "it is too large"));
        } else {
            let limit = text::size(MAX_BYTES);
            return refuse(format!("it is larger than {limit}; send only the sources"));
        }
    }
    Ok(Ok((tree, left_out)))
}

/// A hash of the names and contents, the same on every machine. `None` if they cannot be read.
pub fn digest(path: &Path) -> Option<Key> {
    Some(key_of(&read(path).ok()?.ok()?))
}

pub fn key_of(tree: &Tree) -> Key {
    Key::of_bytes(&pack(tree))
}

/// A tree as one cache entry.
pub fn pack(tree: &Tree) -> Vec<u8> {
    let files: Vec<_> =
        tree.iter().map(|(name, content)| (name, serde_bytes::Bytes::new(content))).collect();
    postcard::to_stdvec(&files).expect("names and bytes are plain data")
}

pub fn unpack(packed: &[u8]) -> Option<Tree> {
    let files: Vec<(String, &[u8])> = postcard::from_bytes(packed).ok()?;
    Some(files.into_iter().map(|(name, content)| (name, content.to_vec())).collect())
}

/// Writes a tree so that any user can read and execute it.
pub fn write(tree: &Tree, folder: &Path) -> crate::model::Result<()> {
    let place = |(name, content): (&String, &Vec<u8>)| {
        files::place(folder, name, &mut content.as_slice(), 0o755)
    };
    tree.iter().try_for_each(place).or_judge(format_args!("cannot write in {}", folder.display()))
}
