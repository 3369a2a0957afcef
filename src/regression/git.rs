//! Reads solvers out of another revision, leaving the working tree and the index alone.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::files;
use crate::model::{Context, Error, MIB, Result, text};

const MAX_SOLVER_BYTES: u64 = 256 * MIB;
/// These are no part of a solver that lies at the root of the course.
const COURSE_FILES: [&str; 3] = ["problems", "submissions", "gavel.toml"];

pub struct Revision {
    /// As the user typed it.
    pub name: String,
    pub commit: String,
    /// The top of the working tree.
    top: PathBuf,
    course: PathBuf,
    /// What each file that has since been renamed was called then.
    former_names: HashMap<PathBuf, PathBuf>,
}

/// Runs git. Returns its stdout, or its error message.
fn git(folder: &Path, arguments: &[&str], path: Option<&Path>) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.arg("--literal-pathspecs").args(arguments).args(path);
    let output = command
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .or_usage("--against needs git, which could not be run")?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(Error::Usage(format!("`git {}` failed: {}", arguments[0], complaint.trim())))
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

impl Revision {
    /// Looks `name` up in the repository that holds the `course`.
    pub fn find(course: &Path, name: &str) -> Result<Revision> {
        let top = git(course, &["rev-parse", "--show-toplevel"], None).map_err(|cause| {
            Error::Usage(format!("--against needs the course to be in a git repository; {cause}"))
        })?;
        let top = path_of(top.trim_ascii_end()).to_owned();
        let wanted = format!("{name}^{{commit}}");
        let commit = git(&top, &["rev-parse", "--verify", "--end-of-options", &wanted], None)
            .map_err(|_| unknown(&top, name))?;
        let commit = String::from_utf8_lossy(commit.trim_ascii_end()).into_owned();
        let list_renames =
            ["diff-index", "-M", "--diff-filter=R", "--name-status", "-z", &commit, "--"];
        let renames = git(&top, &list_renames, None)?;
        let fields: Vec<&Path> = renames.split(|byte| *byte == 0).map(path_of).collect();
        let renames = fields.as_chunks().0.iter();
        let former_names = renames.map(|[_, old, new]| (new.into(), old.into())).collect();
        Ok(Revision { name: name.to_owned(), commit, top, course: course.to_owned(), former_names })
    }

    /// Writes what the file or folder `solver` held then into `folder`. `None` if it did not exist.
    pub fn export(&self, solver: &Path, folder: &Path) -> Result<Option<PathBuf>> {
        let path = solver.strip_prefix(&self.top).map_err(|_| {
            Error::Usage(format!(
                "{} is outside the repository, so --against has nothing to compare it with",
                solver.display()
            ))
        })?;
        let path = self.former_names.get(path).map_or(path, PathBuf::as_path);
        // git refuses an empty path, and lists everything if it gets none.
        let wanted = Some(path).filter(|path| !path.as_os_str().is_empty());
        let listing = git(&self.top, &["ls-tree", "-r", "-l", "-z", &self.commit, "--"], wanted)?;
        let mut blobs: Vec<GitFile<'_>> =
            listing.split(|byte| *byte == 0).filter_map(GitFile::of).collect();
        if solver == self.course {
            let own = COURSE_FILES.map(|name| path.join(name));
            blobs.retain(|blob| !own.iter().any(|own| blob.path.starts_with(own)));
        }
        if blobs.iter().map(|blob| blob.size).sum::<u64>() > MAX_SOLVER_BYTES {
            return Err(Error::Usage(format!(
                "{} is larger than {} at {}",
                solver.display(),
                text::size(MAX_SOLVER_BYTES),
                self.name
            )));
        }
        for blob in &blobs {
            let content = git(&self.top, &["cat-file", "blob", blob.id], None)?;
            let copy = folder.join(blob.path);
            std::fs::create_dir_all(files::folder_of(&copy))
                .and_then(|()| std::fs::write(&copy, content))
                .or_judge(format_args!("cannot write {}", copy.display()))?;
        }
        Ok((!blobs.is_empty()).then(|| folder.join(path)))
    }
}

/// A regular file in a revision.
struct GitFile<'a> {
    id: &'a str,
    size: u64,
    path: &'a Path,
}

impl<'a> GitFile<'a> {
    /// Reads `MODE TYPE ID SIZE<tab>PATH`.
    fn of(entry: &'a [u8]) -> Option<GitFile<'a>> {
        let (facts, path) = entry.split_at(entry.iter().position(|byte| *byte == b'\t')?);
        let path = path_of(&path[1..]);
        let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        match str::from_utf8(facts).ok()?.split_whitespace().collect::<Vec<_>>()[..] {
            ["100644" | "100755", "blob", id, size] if stays_inside => {
                Some(GitFile { id, size: size.parse().ok()?, path })
            }
            _ => None,
        }
    }
}

fn unknown(top: &Path, name: &str) -> Error {
    let answer = git(top, &["rev-parse", "--is-shallow-repository"], None);
    let remedy = if answer.is_ok_and(|answer| answer.starts_with(b"true")) {
        "this is a shallow clone. Fetch the rest with \
         `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or set \
         `fetch-depth: 0` for actions/checkout on GitHub, or `GIT_DEPTH: 0` on GitLab"
    } else {
        "check the name, or `git fetch` it; a branch that was never checked out is `origin/BRANCH`"
    };
    Error::Usage(format!("git knows no commit `{name}`: {remedy}"))
}
