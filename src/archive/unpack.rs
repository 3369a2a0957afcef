//! Unpacks a whole archive. With a file missing, a problem would be judged by other rules, so one
//! bad entry refuses the whole zip.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::Path;

use tempfile::TempDir;

use crate::archive::{self, Archive, ArchiveEntry, ContentKind, OpenOptions};
use crate::model::{Context, Error, GIB, Result, text};
use crate::{files, litter};

pub const MAX_BYTES: u64 = 8 * GIB;
pub const MAX_FILES: usize = 250_000;

pub fn unpack(zip: &Path) -> Result<TempDir> {
    if !zip.is_file() {
        return Err(Error::Usage(format!("{} is neither a folder nor a zip file", zip.display())));
    }
    let folder = tempfile::tempdir().or_judge("cannot make a temporary folder")?;
    let root = folder.path().canonicalize().or_judge(folder.path().display())?;
    let check = |name: &str, outcome: io::Result<()>| match archive::fault(outcome)? {
        None => Ok(()),
        Some(reason) => Err(Error::Usage(text::one_line(&format!(
            "{}: cannot unpack {name}, as {reason}; fix that, and pack it again",
            zip.display()
        )))),
    };
    let (mut archive, entries) = Archive::open(zip, &files::name_of(zip), &OpenOptions::default())?;
    let mut entries = Vec::from_iter(entries.into_iter().enumerate());
    // An entry that was added later replaces one of the same name, as it does for `unzip`.
    let last: HashMap<String, usize> =
        entries.iter().map(|(index, entry)| (entry.name.clone(), *index)).collect();
    entries.retain(|(index, entry)| last[&entry.name] == *index);
    entries.retain(|(_, it)| !it.name.split('/').any(litter::is_tool_name));
    entries.iter().try_for_each(|(_, it)| check(&it.name, archive::check_name(&it.name)))?;
    entries.retain(|(_, entry)| entry.kind != ContentKind::Folder);
    if entries.len() > MAX_FILES {
        return Err(Error::Usage(format!("{} holds over {MAX_FILES} files", zip.display())));
    }

    let small_enough = entries.iter().filter(|(_, entry)| entry.size <= GIB);
    archive.plan_to_extract(small_enough.map(|(index, _)| *index));
    let (mut bytes_left, mut links) = (MAX_BYTES, Vec::new());
    for (index, ArchiveEntry { name, size, kind, .. }) in entries {
        let (max_size, path) = (bytes_left.min(GIB), root.join(&name));
        let outcome = if size > max_size {
            Err(io::Error::other(format!("it unpacks to more than {}", text::size(max_size))))
        } else if kind == ContentKind::Special {
            Err(io::Error::other("it is a special file"))
        } else if kind == ContentKind::Link {
            fs::create_dir_all(files::folder_of(&path))
                .and_then(|()| archive.link_target(index))
                .map(|target| links.push((name.clone(), path, target)))
        } else {
            archive.extract(index, &path)
        };
        check(&name, outcome)?;
        bytes_left -= size;
    }
    // Links come after every file and folder, so that nothing is ever written through one.
    for (name, path, target) in &links {
        check(name, std::os::unix::fs::symlink(target, path))?;
    }
    for (name, path, _) in &links {
        if !path.canonicalize().is_ok_and(|real| real.starts_with(&root)) {
            check(name, Err(io::Error::other("it is a link to nothing inside the archive")))?;
        }
    }
    Ok(folder)
}
