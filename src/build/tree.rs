//! Reads a source file or folder into memory, within limits.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::{BuildResult, Rejection};
use crate::cache::Key;
use crate::model::{Context, MIB, text};
use crate::{files, litter};

const MAX_BYTES: u64 = 32 * MIB;
const MAX_FILES: usize = 1000;
const MAX_DEPTH: usize = 32;

/// Contents by relative path.
pub type Tree = BTreeMap<String, Vec<u8>>;

/// Takes only regular files, and no hidden ones. A single file is a tree of one.
pub fn read(path: &Path) -> BuildResult<Tree> {
    let refuse = |reason: String| Ok(Err(Rejection::Refused(reason)));
    let unreadable = format!("cannot read {}", path.display());
    let kind = path.symlink_metadata().or_judge(&unreadable)?.file_type();
    if !kind.is_file() && !kind.is_dir() {
        return refuse(
            "this is a link or a special file; only regular files are graded".to_owned(),
        );
    }
    let (mut tree, mut bytes_left) = (Tree::new(), MAX_BYTES);
    for (seen, entry) in litter::walk(walkdir::WalkDir::new(path)).enumerate() {
        let entry = entry.or_judge(&unreadable)?;
        if seen > MAX_FILES || entry.depth() > MAX_DEPTH {
            return refuse(format!(
                "it has over {MAX_FILES} files, or folders over {MAX_DEPTH} deep; send only the sources"
            ));
        }
        if !entry.file_type().is_file() {
            continue;
        }
        let content = match files::read_regular(entry.path(), bytes_left) {
            Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
                return refuse(format!(
                    "it is larger than {}; send only the sources",
                    text::size(MAX_BYTES)
                ));
            }
            other => other.or_judge(format_args!("cannot read {}", entry.path().display()))?,
        };
        bytes_left -= content.len() as u64;
        let name = match entry.path().strip_prefix(path) {
            Ok(relative) if kind.is_dir() => relative.to_string_lossy().into_owned(),
            _ => files::name_of(path),
        };
        tree.insert(name, content);
    }
    Ok(Ok(tree))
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
