//! Puts the layers together: what the launcher does once, and what each child does to itself.

use std::ffi::CString;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use rustix::io::Errno;
use rustix::process::{Gid, Resource, Signal, Uid};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::{landlock, namespaces, seccomp};
use crate::model::Isolation;
use crate::sandbox::errors::{SpawnError, step};
use crate::sandbox::rlimits::at_most;
use crate::sandbox::wire::Setup;

pub struct Jail {
    isolation: Isolation,
    scratch: CString,
    root: CString,
    /// The unprivileged id that root changes to.
    run_as: Option<u32>,
    /// What the mounts and the ruleset were made for. Runs of one program share them.
    allowed: Option<Vec<PathBuf>>,
    ruleset: Option<OwnedFd>,
    filter: Option<seccomp::RunFilter>,
}

impl Jail {
    pub fn enter(setup: &Setup, socket: &UnixStream, max_tasks: u64) -> io::Result<Jail> {
        let mut run_as = None;
        if setup.isolation == Isolation::Namespaces {
            run_as = namespaces::enter(setup, socket)?;
            // The count is this namespace's own, and includes the launcher's two processes.
            rustix::process::setrlimit(Resource::Nproc, at_most(Resource::Nproc, max_tasks))?;
        }
        step(
            "adopt orphans",
            rustix::process::set_child_subreaper(Some(rustix::process::getpid())),
        )?;
        let mut filter = None;
        if setup.isolation != Isolation::None {
            filter = Some(seccomp::RunFilter::compile(setup.role)?);
            step("install the seccomp filter", seccomp::install_shared(setup.role))?;
        }
        Ok(Jail {
            isolation: setup.isolation,
            scratch: CString::new(setup.scratch.as_os_str().as_bytes())?,
            root: CString::new(setup.root.as_os_str().as_bytes())?,
            run_as,
            allowed: None,
            ruleset: None,
            filter,
        })
    }

    /// Sets what the next programs may read.
    pub fn allow(&mut self, setup: &Setup, readable: &[PathBuf]) -> io::Result<()> {
        if self.isolation == Isolation::None || self.allowed.as_deref() == Some(readable) {
            return Ok(());
        }
        let system = crate::sandbox::SYSTEM_PATHS.iter().map(PathBuf::from);
        let paths: Vec<PathBuf> =
            system.chain(readable.iter().cloned()).filter(|path| path.exists()).collect();
        self.ruleset =
            step("make the Landlock ruleset", landlock::ruleset(&paths, &setup.scratch))?;
        if self.isolation == Isolation::Namespaces {
            // The mounts hide everything else, so this layer works even on a kernel without
            // Landlock.
            namespaces::mount_root(setup, &paths)?;
        } else if self.ruleset.is_none() {
            return Err(io::Error::other("the kernel has no Landlock"));
        }
        self.allowed = Some(readable.to_vec());
        Ok(())
    }

    /// Called in the child, just before it executes the program.
    pub fn confine(&mut self, stdio: [BorrowedFd<'_>; 3]) -> Result<(), SpawnError> {
        let during = |step: &'static str| move |errno: Errno| (step, errno);
        if self.isolation == Isolation::Namespaces {
            rustix::process::chroot(&*self.root).map_err(during("change the root"))?;
        }
        rustix::process::chdir(&*self.scratch).map_err(during("enter the scratch folder"))?;
        if let Some(id) = self.run_as {
            // Without this, the new user could not open `/dev/stdout` and similar paths.
            for fd in stdio {
                let _ = rustix::fs::fchmod(fd, rustix::fs::Mode::from_raw_mode(0o666));
            }
            let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
            rustix::thread::set_thread_res_gid(gid, gid, gid)
                .map_err(during("change the group"))?;
            rustix::thread::set_thread_res_uid(uid, uid, uid).map_err(during("change the user"))?;
        } else if self.isolation != Isolation::None {
            // With `no_new_privs` set, not even uid 0 gets them back by executing.
            let none = CapabilitySet::empty();
            let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
            rustix::thread::set_capabilities(None, sets).map_err(during("drop capabilities"))?;
        }
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))
            .map_err(during("tie the program to its launcher"))?;
        if let Some(ruleset) = &self.ruleset {
            landlock::restrict_self(ruleset).map_err(during("apply Landlock"))?;
        }
        if let Some(filter) = &mut self.filter {
            filter.install(rustix::process::getpid()).map_err(during("apply seccomp"))?;
        }
        Ok(())
    }
}
