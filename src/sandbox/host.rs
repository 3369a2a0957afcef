//! What all the sandboxes of one grader share.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use super::command::{Command, SYSTEM_PATHS};
use super::workspace::Workspace;
use crate::files;
use crate::memo::lock;
use crate::model::{Cancel, Context, Error, Isolation, MIB, Result};

pub struct Host {
    pub isolation: Isolation,
    /// Why `auto` could not have a stronger layer.
    pub fallback: Option<String>,
    pub cancel: Cancel,
    /// Folders that no program may be allowed to read.
    secrets: Mutex<Vec<PathBuf>>,
    workspace: Workspace,
    /// Ordinary runs share this lock. A run that must be alone takes it exclusively.
    exclusive_run_lock: RwLock<()>,
}

impl Host {
    /// A host whose layer has not been tested yet. `Host::open` gives a tested one.
    pub(super) fn new(
        isolation: Isolation,
        fallback: Option<String>,
        secrets: &[PathBuf],
        cancel: &Cancel,
    ) -> Result<Arc<Host>> {
        let workspace = Workspace::create().or_judge(format_args!(
            "cannot make a work folder in {}; set TMPDIR to a folder with free space",
            std::env::temp_dir().display()
        ))?;
        let host = Arc::new(Host {
            isolation,
            fallback,
            cancel: cancel.clone(),
            secrets: Mutex::new(vec![workspace.path().to_owned()]),
            workspace,
            exclusive_run_lock: RwLock::new(()),
        });
        secrets.iter().try_for_each(|secret| host.keep_secret(secret))?;
        Ok(host)
    }

    /// A new folder in the workspace, which is removed when the grader ends.
    pub fn new_folder(&self, purpose: &str) -> Result<PathBuf> {
        self.workspace.new_folder(purpose).or_judge("cannot make a work folder")
    }

    /// Fails if the workspace has no room for a few small folders and files.
    pub fn check_space(&self) -> Result<()> {
        let write = |folder: tempfile::TempDir| {
            files::place(folder.path(), "a/b/c/file", &mut io::repeat(1).take(MIB), 0o700)
        };
        tempfile::tempdir_in(self.workspace()).and_then(write).or_judge(format_args!(
            "cannot write in {}; set TMPDIR to a folder with free space",
            std::env::temp_dir().display()
        ))
    }

    pub fn workspace(&self) -> &Path {
        self.workspace.path()
    }

    /// Waits until a command may run. Keep the returned guard while it runs.
    pub(super) fn wait_for_turn(&self, command: &Command) -> impl Sized + use<'_> {
        (
            command.alone.then(|| self.exclusive_run_lock.write()),
            (!command.alone).then(|| self.exclusive_run_lock.read()),
        )
    }

    /// Makes sure that no toolchain found from now on lets a program read `path`.
    pub fn keep_secret(&self, path: &Path) -> Result<()> {
        lock(&self.secrets).push(path.canonicalize().unwrap_or(path.to_owned()));
        self.check_readable(SYSTEM_PATHS.iter().map(Path::new))
    }

    /// Refuses to let a program read a folder that holds the course or the cache.
    pub fn check_readable<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        if self.isolation == Isolation::None {
            return Ok(());
        }
        for path in paths.into_iter().filter_map(|path| path.canonicalize().ok()) {
            if let Some(secret) =
                lock(&self.secrets).iter().find(|secret| secret.starts_with(&path))
            {
                return Err(Error::Judge(format!(
                    "{} lies inside {}, which programs must be able to read; move it elsewhere",
                    secret.display(),
                    path.display()
                )));
            }
        }
        Ok(())
    }
}
