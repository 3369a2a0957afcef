//! Copies the course, so that an edit changes nothing until it has been checked.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::cache::Key;
use crate::model::{Context, Course, Result};
use crate::{files, litter, spec};

/// A file's size, inode and time of last change.
type Stamp = [i64; 4];

pub struct Snapshot {
    folder: TempDir,
    /// Those of the originals.
    stamps: HashMap<PathBuf, Stamp>,
}

fn stamp(metadata: &fs::Metadata) -> Stamp {
    [metadata.len() as i64, metadata.ino() as i64, metadata.ctime(), metadata.ctime_nsec()]
}

/// Changes whenever a file in one of these paths does.
pub fn digest(paths: &[PathBuf]) -> Key {
    let entries = paths.iter().flat_map(|it| litter::walk(WalkDir::new(it).follow_links(true)));
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    let stamps = files.map(|entry| {
        (
            entry.path().to_string_lossy().into_owned(),
            entry.path().metadata().ok().as_ref().map(stamp),
        )
    });
    Key::of(&BTreeMap::from_iter(stamps))
}

impl Snapshot {
    /// Files that have not changed since `earlier` are linked to its copies.
    pub fn take(
        course: &Course,
        wanted: &spec::CourseFiles,
        parent: &Path,
        earlier: Option<&Snapshot>,
    ) -> Result<Snapshot> {
        let copy_all = || -> io::Result<Snapshot> {
            let (folder, mut stamps) = (tempfile::tempdir_in(parent)?, HashMap::new());
            let mut folders =
                wanted.folders.iter().map(PathBuf::as_path).chain([Path::new("problems")]);
            folders.try_for_each(|name| fs::create_dir_all(folder.path().join(name)))?;
            for name in &wanted.files {
                let (original, copy) = (course.root.join(name), folder.path().join(name));
                let stamp = stamp(&original.metadata()?);
                fs::create_dir_all(files::folder_of(&copy))?;
                let same = earlier.filter(|earlier| earlier.stamps.get(name) == Some(&stamp));
                if same.is_none_or(|it| fs::hard_link(it.root().join(name), &copy).is_err()) {
                    fs::copy(original, copy)?;
                }
                stamps.insert(name.clone(), stamp);
            }
            Ok(Snapshot { folder, stamps })
        };
        copy_all().or_judge(format_args!("cannot copy the course into {}", parent.display()))
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }
}
