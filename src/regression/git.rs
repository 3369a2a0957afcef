//! Asks git about a revision.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::model::{Context, Error, Result};

pub struct Revision {
    /// As the user typed it.
    pub name: String,
    pub commit: String,
    /// The top of the working tree.
    pub top: PathBuf,
    /// What each file that has since been renamed was called then.
    former_names: BTreeMap<PathBuf, PathBuf>,
}

/// Runs git. Returns its stdout, or its error message.
pub fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    run(&mut Command::new("git"), folder, arguments)
}

pub fn run(command: &mut Command, folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    // A hook has these variables, and they would make any folder look like the top of the repository.
    if std::env::var_os("GIT_WORK_TREE").is_none() {
        command.env_remove("GIT_DIR");
    }
    let output = command
        .env_remove("GIT_INDEX_FILE")
        .args(arguments)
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

pub fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

impl Revision {
    /// Looks `name` up in the repository that holds the `course`.
    pub fn find(course: &Path, name: &str) -> Result<Revision> {
        let top = git(course, &["rev-parse", "--show-toplevel"]).map_err(|cause| {
            Error::Usage(format!("--against needs the course to be in a git repository; {cause}"))
        })?;
        let top = path_of(top.trim_ascii_end()).to_owned();
        let wanted = format!("{name}^{{commit}}");
        let commit = git(&top, &["rev-parse", "--verify", "--end-of-options", &wanted])
            .map_err(|_| unknown(&top, name))?;
        let commit = String::from_utf8_lossy(commit.trim_ascii_end()).into_owned();
        let list_renames =
            ["diff-index", "-M", "--diff-filter=R", "--name-status", "-z", &commit, "--"];
        let renames = git(&top, &list_renames)?;
        let fields: Vec<&Path> = renames.split(|byte| *byte == 0).map(path_of).collect();
        let renames = fields.as_chunks().0.iter();
        let former_names = renames.map(|[_, old, new]| (new.into(), old.into())).collect();
        Ok(Revision { name: name.to_owned(), commit, top, former_names })
    }

    /// Where a file of the working tree was in this revision, if that is checked out in `tree`.
    /// Returns `None` for a file outside the repository.
    pub fn place_in<'a>(&'a self, tree: &Path, path: &Path) -> Option<PathBuf> {
        let path = path.strip_prefix(&self.top).ok()?;
        let moved_from = |(new, old): (&PathBuf, &'a PathBuf)| {
            let inner = new.strip_prefix(path).ok().filter(|inner| old.ends_with(inner))?;
            old.ancestors().nth(inner.iter().count())
        };
        // git knows only of renamed files, so a folder is followed by the files in it.
        let is_gone = self.former_names.contains_key(path) || !tree.join(path).exists();
        let former = is_gone.then(|| self.former_names.iter().find_map(moved_from)).flatten();
        Some(tree.iter().chain(former.unwrap_or(path)).collect())
    }

    /// Whether git leaves out this path, which is relative to the top.
    pub fn ignores(&self, path: &Path) -> bool {
        git(&self.top, &["check-ignore", "--quiet", "--", &path.to_string_lossy()]).is_ok()
    }
}

/// The commit that is checked out, if `folder` is in a git repository.
pub fn current_commit(folder: &Path) -> Option<String> {
    let commit = git(folder, &["rev-parse", "--verify", "HEAD"]).ok()?;
    Some(String::from_utf8_lossy(commit.trim_ascii_end()).into_owned())
}

fn unknown(top: &Path, name: &str) -> Error {
    let answer = git(top, &["rev-parse", "--is-shallow-repository"]);
    let remedy = if answer.is_ok_and(|answer| answer.starts_with(b"true")) {
        "this is a shallow clone. Fetch the rest with \
         `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or set \
         `fetch-depth: 0` for actions/checkout on GitHub, or `GIT_DEPTH: 0` on GitLab"
    } else {
        "check the name, or `git fetch` it; a branch that was never checked out is `origin/BRANCH`"
    };
    Error::Usage(format!("git knows no commit `{name}`: {remedy}"))
}
