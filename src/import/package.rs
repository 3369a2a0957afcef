//! Reads a package's files. They are not trusted, so every read is bounded and stays inside the
//! contest.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::archive::{MAX_BYTES, MAX_FILES};
use crate::model::{Cancel, Context, Error, MIB, Result, paths, text};
use crate::{files, litter};

pub const MAX_DEPTH: usize = 16;
const MAX_TEXT_BYTES: u64 = MIB;

/// Every `name` here is a path from the package's top, with `/` between its parts.
pub struct Package {
    /// What messages call it.
    pub label: String,
    pub id: String,
    root: PathBuf,
    /// The real paths of the folders that a link may lead into, from the innermost.
    bounds: Vec<PathBuf>,
    cancel: Cancel,
    /// Links can make a small folder look endless, so bytes and files are counted as they are used.
    bytes_left: Cell<u64>,
    files_left: Cell<usize>,
}

/// The words of a name, joined by `-`. Returns `None` if it has none.
pub fn id_for(name: &str) -> Option<String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || letter == '_';
    let words =
        Vec::from_iter(name.split(|letter| !is_plain(letter)).filter(|word| !word.is_empty()));
    (!words.is_empty()).then(|| words.join("-"))
}

impl Package {
    pub fn open(
        folder: &Path,
        outer: &[PathBuf],
        label: String,
        name: &str,
        cancel: &Cancel,
    ) -> Result<Package> {
        let id = id_for(name).ok_or_else(|| {
            Error::Usage(format!(
                "{label}: its name would be the problem's id; give it one with letters or digits"
            ))
        })?;
        let root = folder.canonicalize().or_usage(&label)?;
        Ok(Package {
            bounds: std::iter::once(&root).chain(outer).cloned().collect(),
            root,
            label,
            id,
            cancel: cancel.clone(),
            bytes_left: Cell::new(MAX_BYTES),
            files_left: Cell::new(MAX_FILES),
        })
    }

    pub fn fault(&self, name: &str, cause: impl std::fmt::Display) -> Error {
        Error::Usage(text::one_line(&format!("{}/{name}: {cause}", self.label)))
    }

    /// Whether the file exists. A broken link counts, so that it is refused later instead of being
    /// missed.
    pub fn has(&self, name: &str) -> bool {
        self.root.join(name).symlink_metadata().is_ok()
    }

    pub fn is_folder(&self, name: &str) -> bool {
        self.root.join(name).is_dir()
    }

    /// The file's real path. A link that leads out of bounds is an error.
    pub fn resolve(&self, name: &str) -> Result<PathBuf> {
        self.cancel.check()?;
        let path = self.root.join(name).canonicalize().map_err(|cause| {
            self.fault(name, format_args!("{cause}; if it is a link, restore what it leads to"))
        })?;
        let Some(inside) = self.bounds.iter().find_map(|bound| path.strip_prefix(bound).ok())
        else {
            let cause = "this link leads out of the package, and out of the folder that was named and \
                its git checkout; put a copy in its place, or name a folder that holds both";
            return Err(self.fault(name, cause));
        };
        // A hidden file that keeps its name, such as `.timelimit`, is no secret of the checkout.
        let through = if inside.ends_with(base(name)) { files::folder_of(inside) } else { inside };
        if through.iter().any(|part| part != "." && files::is_hidden(part)) {
            return Err(
                self.fault(name, "this link leads into a hidden folder; put a copy in its place")
            );
        }
        Ok(path)
    }

    /// A folder's entries in the format's order, which is by bytes. A missing folder has none.
    pub fn list(&self, folder: &str) -> Result<Vec<String>> {
        if !self.has(folder) {
            return Ok(Vec::new());
        }
        if folder.matches('/').count() > MAX_DEPTH {
            let cause = format!("folders lie over {MAX_DEPTH} deep; look for a link in a circle");
            return Err(self.fault(folder, cause));
        }
        let mut names = Vec::new();
        for entry in fs::read_dir(self.resolve(folder)?).map_err(|e| self.fault(folder, e))? {
            let name = entry.map_err(|cause| self.fault(folder, cause))?.file_name();
            self.files_left.set(self.files_left.get().checked_sub(1).ok_or_else(|| {
                self.fault(folder, format_args!("the package has over {MAX_FILES} files"))
            })?);
            if !litter::is_litter_name(&name.to_string_lossy()) {
                let name = name.to_str().ok_or_else(|| {
                    self.fault(folder, format_args!("the name {name:?} is not UTF-8; rename it"))
                })?;
                names.push(paths::join(folder, name));
            }
        }
        names.sort();
        Ok(names)
    }

    /// The file itself, or every file below the folder.
    pub fn files(&self, name: &str) -> Result<Vec<String>> {
        if !self.is_folder(name) {
            return Ok(vec![name.to_owned()]);
        }
        let below = self.list(name)?.into_iter().map(|entry| self.files(&entry));
        Ok(below.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Opens a file, and counts its size against the package's.
    pub fn open_file(&self, name: &str) -> Result<File> {
        let file = files::open_regular(&self.resolve(name)?).map_err(|e| self.fault(name, e))?;
        let size = file.metadata().map_err(|cause| self.fault(name, cause))?.len();
        self.bytes_left.set(self.bytes_left.get().checked_sub(size).ok_or_else(|| {
            self.fault(name, format_args!("the package holds over {}", text::size(MAX_BYTES)))
        })?);
        Ok(file)
    }

    pub fn bytes(&self, name: &str, max_bytes: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.open_file(name)?.take(max_bytes + 1).read_to_end(&mut bytes);
        if read.map_err(|cause| self.fault(name, cause))? as u64 > max_bytes {
            return Err(
                self.fault(name, format_args!("it is larger than {}", text::size(max_bytes)))
            );
        }
        Ok(bytes)
    }

    pub fn text(&self, name: &str) -> Result<String> {
        let bytes = self.bytes(name, MAX_TEXT_BYTES)?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))
    }
}

/// The last part of a name.
pub fn base(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
