//! Checks out another revision, leaving the working tree and the index alone.

use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Revision;
use super::git::{self, git, path_of};
use crate::cache::Key;
use crate::files;
use crate::model::{Context, Result};

/// The user's own settings could leave out files, or write into the repository.
const PLAIN_CHECKOUT: [&str; 4] = [
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
];

/// Makes a folder in `home` hold the revision, and returns it. A file that is already right is not
/// written again, so build tools see no change.
pub fn check_out(revision: &Revision, home: &Path) -> Result<PathBuf> {
    let folder = home.join(&revision.commit);
    let (parent, git_folders) = (folder.join("parent"), folder.join("git"));
    let tree = parent.join(revision.top.file_name().unwrap_or("top".as_ref()));
    let prepare = || {
        // A build could take what it made for another commit for its own.
        let others = files::entries(home)?.into_iter().filter(|it| *it != folder);
        others
            .filter(|it| it.join("parent").is_dir())
            .try_for_each(|it| files::remove_folder(&it))?;
        fs::create_dir_all(&tree)
    };
    prepare().or_judge(format_args!("cannot write in {}", home.display()))?;
    // A build may use a folder beside the repository, as in `path = "../library"`.
    for beside in revision.top.parent().into_iter().flat_map(files::entries).flatten() {
        if beside.is_dir() && !home.starts_with(&beside) {
            let _ = std::os::unix::fs::symlink(&beside, parent.join(files::name_of(&beside)));
        }
    }
    write_tree(&revision.top, &revision.commit, &tree, &git_folders)?;
    Ok(tree)
}

/// Writes `commit` of `repository` into `tree`, with its submodules.
fn write_tree(repository: &Path, commit: &str, tree: &Path, git_folders: &Path) -> Result<()> {
    let common = git(repository, &["rev-parse", "--git-common-dir"])?;
    let common = repository.join(path_of(common.trim_ascii_end()));
    let own = git_folders.join(Key::of_bytes(tree.as_os_str().as_bytes()).to_string());
    link(tree, &own, &common, commit).or_judge(format_args!("cannot write {}", tree.display()))?;
    let in_tree = |arguments: &[&str]| {
        let mut command = Command::new("git");
        command.args(PLAIN_CHECKOUT.into_iter().flat_map(|setting| ["-c", setting]));
        git::run(command.arg("--git-dir").arg(&own).arg("--work-tree").arg(tree), tree, arguments)
    };
    // After CI has restored its cache, the files look new until their contents are compared.
    let _ = in_tree(&["update-index", "-q", "--refresh"]);
    in_tree(&["read-tree", "--reset", "-u", "--no-recurse-submodules", commit])?;
    let listing = in_tree(&["ls-files", "--stage", "-z"])?;
    for (commit, path) in listing.split(|byte| *byte == 0).filter_map(submodule) {
        // Without its files, a build that needs them fails and is named.
        if repository.join(path).join(".git").exists() {
            let _ = write_tree(&repository.join(path), commit, &tree.join(path), git_folders);
        }
    }
    Ok(())
}

/// Makes `tree` a linked working tree that the repository does not list, with its index in `own`.
/// A build can then ask git for its commit.
fn link(tree: &Path, own: &Path, common: &Path, commit: &str) -> io::Result<()> {
    let line =
        |start: &str, path: &Path| [start.as_bytes(), path.as_os_str().as_bytes(), b"\n"].concat();
    fs::create_dir_all(own)?;
    fs::create_dir_all(tree)?;
    // A run that was killed may have left this.
    let _ = fs::remove_file(own.join("index.lock"));
    fs::write(own.join("HEAD"), format!("{commit}\n"))?;
    fs::write(own.join("commondir"), line("", common))?;
    fs::write(tree.join(".git"), line("gitdir: ", own))
}

/// The commit and the path in `160000 COMMIT STAGE<tab>PATH`.
fn submodule(entry: &[u8]) -> Option<(&str, &Path)> {
    let entry = entry.strip_prefix(b"160000 ")?;
    let (facts, path) = entry.split_at(entry.iter().position(|byte| *byte == b'\t')?);
    Some((str::from_utf8(facts).ok()?.split(' ').next()?, path_of(&path[1..])))
}
