//! What all the sandboxes of one grader share.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use super::launcher_process::LauncherProcess;
use super::os::IdRange;
use super::wire::Setup;
use super::workspace::Workspace;
use super::{Command, Role, os, system_paths};
use crate::files;
use crate::memo::lock;
use crate::model::{Allow, Cancel, Context, Error, Isolation, MIB, Result};

pub struct Host {
    pub isolation: Isolation,
    pub cancel: Cancel,
    /// Folders that no program may be allowed to read.
    secrets: Mutex<Vec<PathBuf>>,
    system_paths: Vec<PathBuf>,
    /// The ids that programs run with, under the layer `user`.
    ids: Option<IdRange>,
    /// Before `workspace`, so that they end before it is removed.
    pub(super) spare_launchers: Mutex<Vec<LauncherProcess>>,
    workspace: Workspace,
    /// Ordinary runs share this lock. A run that must be alone takes it exclusively.
    exclusive_run_lock: RwLock<()>,
}

impl Host {
    /// A host whose layer has not been tested yet. `Host::open` gives a tested one.
    pub(super) fn new(
        isolation: Isolation,
        secrets: &[PathBuf],
        cancel: &Cancel,
    ) -> Result<Arc<Host>> {
        let ids = (isolation == Isolation::User).then(IdRange::choose).transpose()?;
        let workspace = Workspace::create(ids).or_judge(format_args!(
            "cannot make a work folder in {}; set TMPDIR to a folder with free space",
            std::env::temp_dir().display()
        ))?;
        let mut all_secrets = Vec::from_iter(secrets.iter().map(|path| real_path(path)));
        all_secrets.push(workspace.path().to_owned());
        let host = Arc::new(Host {
            isolation,
            cancel: cancel.clone(),
            system_paths: system_paths::on_this_machine(&all_secrets),
            secrets: Mutex::new(all_secrets),
            ids,
            spare_launchers: Mutex::default(),
            workspace,
            exclusive_run_lock: RwLock::new(()),
        });
        host.check_readable(host.system_paths.iter().map(AsRef::as_ref))?;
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

    pub(super) fn start_launcher(&self, role: Role, allow: Allow) -> Result<LauncherProcess> {
        self.check_provides(allow)?;
        let (folder, system_paths) = (self.new_folder("sandbox")?, self.system_paths.clone());
        let setup = Setup { isolation: self.isolation, role, allow, folder, system_paths };
        LauncherProcess::start(setup, self.workspace())
    }

    /// Only namespaces give a private network, and a cap on processes that none can escape.
    fn check_provides(&self, allow: Allow) -> Result<()> {
        let cause = match self.isolation {
            Isolation::User | Isolation::Landlock if allow.is_any() => {
                format!("the layer `{}` cannot give that safely", self.isolation)
            }
            Isolation::Namespaces if allow.processes && !os::caps_processes_in_a_namespace() => {
                "this kernel cannot cap their number".to_owned()
            }
            _ => return Ok(()),
        };
        let right = if allow.processes { "processes" } else { "loopback" };
        Err(Error::Judge(format!(
            "the problem allows {right}, and {cause}; grade it under `namespaces` on Linux 5.14 or \
             later (see `gavel doctor`), or check your own work with `--isolation none`"
        )))
    }

    /// Ends the launchers that no sandbox is using, because their mounts may be out of date.
    pub fn end_spare_launchers(&self) {
        lock(&self.spare_launchers).clear();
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

    /// Makes sure that no program can read `path`, with any toolchain that is found from now on.
    pub fn keep_secret(&self, path: &Path) -> Result<()> {
        lock(&self.secrets).push(real_path(path));
        self.check_readable(self.system_paths.iter().map(AsRef::as_ref))?;
        self.check_private(path)
    }

    /// Under the layer `user`, fails if permissions let a program read or change `path`.
    pub fn check_private(&self, path: &Path) -> Result<()> {
        self.ids.map_or(Ok(()), |ids| ids.check_private(&real_path(path)))
    }

    /// Under the layer `user`, fails if permissions let a program change the file `path`.
    pub fn check_not_writable(&self, path: &Path) -> Result<()> {
        self.ids.map_or(Ok(()), |ids| ids.check_not_writable(&real_path(path)))
    }

    /// Under the layer `user`, fails if permissions keep a program from `path`, which it needs.
    pub fn check_reachable(&self, path: &Path) -> Result<()> {
        self.ids.map_or(Ok(()), |ids| ids.check_reachable(path))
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

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.to_owned())
}
