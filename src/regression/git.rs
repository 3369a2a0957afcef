//! Checks out another revision, leaving the working tree and the index alone.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::cache::Key;
use crate::files;
use crate::model::{Context, Error, Result};

/// The user's own settings could leave out files, or write into the repository.
const PLAIN_CHECKOUT: [&str; 4] = [
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
];

pub struct Revision {
    /// As the user typed it.
    pub name: String,
    pub commit: String,
    /// The top of the working tree.
    pub top: PathBuf,
    /// What each file that has since been renamed was called then.
    former_names: HashMap<PathBuf, PathBuf>,
}

/// Runs git. Returns its stdout, or its error message.
fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    run(&mut Command::new("git"), folder, arguments)
}

fn run(command: &mut Command, folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = command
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

fn path_of(bytes: &[u8]) -> &Path {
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
    pub fn place_in(&self, tree: &Path, path: &Path) -> Option<PathBuf> {
        let path = path.strip_prefix(&self.top).ok()?;
        Some(
            tree.iter().chain(self.former_names.get(path).map_or(path, PathBuf::as_path)).collect(),
        )
    }

    /// Makes a folder in `home` hold this revision, and returns it. A file that is already right is
    /// not written again, so build tools see no change.
    pub fn check_out(&self, home: &Path) -> Result<PathBuf> {
        let folder = home.join(&self.commit);
        let tree = folder.join("tree");
        let prepare = || {
            // A build could take what it made for another commit for its own.
            let others = files::entries(home)?.into_iter().filter(|it| *it != folder);
            others
                .filter(|it| it.join("tree").is_dir())
                .try_for_each(|it| files::remove_folder(&it))
        };
        prepare().or_judge(format_args!("cannot clear {}", home.display()))?;
        check_out(&self.top, &self.commit, &tree, &folder)?;
        Ok(tree)
    }
}

/// Writes `commit` of `repository` into `tree`, with its submodules. It uses an index of its own in
/// the folder `indexes`.
fn check_out(repository: &Path, commit: &str, tree: &Path, indexes: &Path) -> Result<()> {
    std::fs::create_dir_all(tree).or_judge(format_args!("cannot write {}", tree.display()))?;
    let git_folder = git(repository, &["rev-parse", "--absolute-git-dir"])?;
    let index = indexes.join(Key::of_bytes(tree.as_os_str().as_bytes()).to_string());
    // A run that was killed may have left this.
    let _ = std::fs::remove_file(index.with_extension("lock"));
    let in_tree = |arguments: &[&str]| {
        let mut command = Command::new("git");
        command.args(PLAIN_CHECKOUT.into_iter().flat_map(|setting| ["-c", setting]));
        command.env("GIT_DIR", path_of(git_folder.trim_ascii_end()));
        run(command.env("GIT_WORK_TREE", tree).env("GIT_INDEX_FILE", &index), tree, arguments)
    };
    // After CI has restored its cache, the files look new until their contents are compared.
    let _ = in_tree(&["update-index", "-q", "--refresh"]);
    in_tree(&["read-tree", "--reset", "-u", "--no-recurse-submodules", commit])?;
    let listing = in_tree(&["ls-files", "--stage", "-z"])?;
    for (commit, path) in listing.split(|byte| *byte == 0).filter_map(submodule) {
        // Without its files, a build that needs them fails and is named.
        if repository.join(path).join(".git").exists() {
            let _ = check_out(&repository.join(path), commit, &tree.join(path), indexes);
        }
    }
    Ok(())
}

/// The commit and the path in `160000 COMMIT STAGE<tab>PATH`.
fn submodule(entry: &[u8]) -> Option<(&str, &Path)> {
    let entry = entry.strip_prefix(b"160000 ")?;
    let (facts, path) = entry.split_at(entry.iter().position(|byte| *byte == b'\t')?);
    Some((str::from_utf8(facts).ok()?.split(' ').next()?, path_of(&path[1..])))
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
