//! Copies all of one student's files into a folder, which is then graded like any other.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::PathBuf;

use crate::build::{is_code, is_never_built};
use crate::class::upload::student_files::{File, StudentFiles, UnreadableFile};
use crate::files;
use crate::model::names::{ProblemNames, without_copy_marks};
use crate::model::{Context, Course, Result, paths};

pub struct StagedFiles {
    pub folder: PathBuf,
    /// For each file's path in the folder, its path in the upload.
    pub shown: BTreeMap<String, String>,
    pub unreadable: Vec<UnreadableFile>,
    /// The paths of folders called `problems`.
    pub ignored: Vec<String>,
}

impl StagedFiles {
    pub fn new(
        course: &Course,
        names: &ProblemNames,
        sent: StudentFiles,
        folder: PathBuf,
    ) -> Result<Self> {
        std::fs::create_dir_all(&folder).or_judge("cannot make a work folder")?;
        let StudentFiles { mut files, unreadable_files, ignored, .. } = sent;
        let fits = |file: &File| paths::is_short_enough(&file.path.join("/"));
        if files.iter().any(|file| fits(file) && is_code(file.name(), &course.languages)) {
            files.retain(fits);
        }
        let mut staged =
            StagedFiles { folder, shown: BTreeMap::new(), unreadable: unreadable_files, ignored };
        let originals: Vec<String> =
            files.iter().map(|file| original_name(file, course, names)).collect();
        let mut copies: HashMap<&str, usize> = HashMap::new();
        for original in &originals {
            *copies.entry(original).or_default() += 1;
        }
        for (file, original) in files.into_iter().zip(&originals) {
            let name = file.path.join("/");
            // Other files use a module by the name that it had before it was uploaded again.
            let name = if copies[original.as_str()] == 1 { original.clone() } else { name };
            match staged.copy(&file, &name, course) {
                Ok(()) => {
                    staged.shown.insert(name, file.shown);
                }
                Err(cause) if is_from_a_name(&cause) => staged.unreadable.push(UnreadableFile {
                    reason: format!("its name cannot be used ({})", cause.kind()),
                    shown: file.shown,
                    path: file.path,
                }),
                Err(cause) => {
                    return Err(cause).or_judge(format_args!("cannot copy {}", file.shown));
                }
            }
        }
        Ok(staged)
    }

    fn copy(&self, file: &File, name: &str, course: &Course) -> io::Result<()> {
        // A course site's prefix can hide such a name from the check of the whole path.
        if name.split('/').any(|part| ["", ".", ".."].contains(&part))
            || !paths::is_short_enough(name)
        {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        if is_never_built(name, &course.languages) {
            return Ok(());
        }
        // Two files have one path if they came under two prefixes, or from a zip and beside it.
        if self.shown.contains_key(name) {
            let read = |path| files::read_regular(path, crate::model::GIB);
            let is_same = read(&file.stored)? == read(&self.folder.join(name))?;
            return if is_same { Ok(()) } else { Err(io::ErrorKind::AlreadyExists.into()) };
        }
        files::place(&self.folder, name, &mut files::open_regular(&file.stored)?, 0o700)
    }

    /// What the upload calls this file or folder.
    pub fn shown_name(&self, name: &str) -> String {
        let of_folder = || self.shown.get(&paths::join(name, "Cargo.toml"));
        let shown = self.shown.get(name).or_else(of_folder).map_or(name, String::as_str);
        shown.strip_suffix("/Cargo.toml").unwrap_or(shown).to_owned()
    }
}

/// A file's path without the marks that a browser or a course site adds to the name of a copy.
fn original_name(file: &File, course: &Course, names: &ProblemNames) -> String {
    let name = file.path.join("/");
    let stem = paths::stem(&name);
    let original = without_copy_marks(stem);
    // A C program may really include `part-1.h`, and only a course site's files have a prefix.
    let has_prefix = paths::name(&file.shown) != paths::name(&name);
    let may_be_own = !has_prefix && !["rs", "py", "toml"].contains(&&*paths::extension(&name));
    if may_be_own
        || original.is_empty()
        || names.find(stem) != names.find(original)
        || !is_code(&name.replace(stem, original), &course.languages)
    {
        return name;
    }
    paths::join(paths::folder(&name), &paths::name(&name).replacen(stem, original, 1))
}

fn is_from_a_name(cause: &io::Error) -> bool {
    use io::ErrorKind::{
        AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory,
    };
    matches!(
        cause.kind(),
        AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory
    )
}
