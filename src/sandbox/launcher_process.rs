//! The grader's side of one launcher: starting it, and preparing its scratch folder.

use std::fs::File;
use std::io::Read;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Arc;

use super::system_paths::DESCRIPTOR_FOLDER;
use super::wire::{self, Reply, Request, Setup};
use super::{LAUNCHER_ARGUMENT, Role, os};
use crate::files;
use crate::model::{Allow, Context, Error, Result};

pub struct LauncherProcess {
    pub role: Role,
    pub allow: Allow,
    process: Child,
    pub socket: UnixStream,
    folder: PathBuf,
    /// The scratch folder, as the program sees it and as the grader reaches it.
    pub scratch_inside: PathBuf,
    pub scratch_outside: PathBuf,
    /// Keeps `scratch_outside` valid where it leads through a descriptor.
    scratch_handle: Option<OwnedFd>,
    /// The user that programs run as, if it is not the grader's.
    owner: Option<u32>,
    /// What the launcher is prepared to let a program read. `None` if its scratch folder is used.
    pub prepared_for: Option<Vec<PathBuf>>,
    pub has_seen_hidden_input: bool,
    /// The stdout of the latest run. Programs never hold this file.
    pub spool: Arc<File>,
    pub spooled: u64,
}

pub fn receive(socket: &UnixStream) -> Result<(Reply, Vec<OwnedFd>)> {
    match wire::receive(socket).or_judge("the launcher has gone")? {
        (Reply::Failed(cause), _) => Err(Error::Judge(cause)),
        reply => Ok(reply),
    }
}

impl LauncherProcess {
    pub fn start(setup: Setup, workspace: &Path) -> Result<LauncherProcess> {
        let spool = tempfile::tempfile_in(workspace).or_judge("cannot make a file for output")?;
        let (socket, far_end) = UnixStream::pair().or_judge("cannot make a socket")?;
        let process = os::own_binary()?
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            .current_dir("/")
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .or_judge("cannot start a launcher")?;
        let launcher = LauncherProcess {
            role: setup.role,
            allow: setup.allow,
            process,
            socket,
            folder: setup.folder.clone(),
            scratch_inside: setup.scratch(),
            scratch_outside: setup.scratch(),
            scratch_handle: None,
            owner: None,
            prepared_for: None,
            has_seen_hidden_input: false,
            spool: Arc::new(spool),
            spooled: 0,
        };
        wire::send(&launcher.socket, &setup, &[launcher.spool.as_fd()])
            .or_judge("the launcher has gone")?;
        while let (Reply::Unshared, _) = receive(&launcher.socket)? {
            let run_as = os::map_ids(launcher.process.id()).or_judge("cannot map user ids")?;
            wire::send(&launcher.socket, &Request::Mapped { run_as }, &[])
                .or_judge("the launcher has gone")?;
        }
        Ok(launcher)
    }

    /// Makes sure that the scratch folder is new, and that a program can read `readable`.
    pub fn prepare(&mut self, readable: &[PathBuf]) -> Result<()> {
        if self.prepared_for.as_deref() == Some(readable) {
            return Ok(());
        }
        self.scratch_handle = None;
        wire::send(&self.socket, &Request::Prepare(readable.to_vec()), &[])
            .or_judge("the launcher has gone")?;
        let (Reply::Prepared { owner }, mut fds) = receive(&self.socket)? else {
            return Err(Error::Judge("the launcher gave an unexpected reply".to_owned()));
        };
        (self.owner, self.scratch_handle) = (owner, fds.pop());
        if let Some(handle) = &self.scratch_handle {
            self.scratch_outside = format!("{}/{}/", DESCRIPTOR_FOLDER, handle.as_raw_fd()).into();
        }
        self.prepared_for = Some(readable.to_vec());
        Ok(())
    }

    /// Writes files into the scratch folder, and gives them to the program's user.
    pub fn place(&mut self, given: Vec<(String, Box<dyn Read + '_>)>) -> Result<()> {
        if given.is_empty() {
            return Ok(());
        }
        self.prepared_for = None;
        for (name, mut content) in given {
            files::place(&self.scratch_outside, &name, &mut content, 0o777)
                .or_judge(format_args!("cannot write {name} in the scratch folder"))?;
        }
        let placed = walkdir::WalkDir::new(&self.scratch_outside).min_depth(1).into_iter();
        for entry in placed.flatten().take_while(|_| self.owner.is_some()) {
            std::os::unix::fs::lchown(entry.path(), self.owner, self.owner)
                .or_judge("cannot hand over a file in the scratch folder")?;
        }
        Ok(())
    }
}

impl Drop for LauncherProcess {
    fn drop(&mut self) {
        // A launcher that loses its grader kills its program and exits.
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
        let _ = files::remove_folder(&self.folder);
    }
}
