//! Puts the layers together: what the launcher does once, and what each child does to itself.

use std::ffi::CString;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::io::Errno;
use rustix::process::{Gid, Resource, Signal, Uid, setrlimit};
use rustix::rand::GetRandomFlags;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::calls::{self, SharedRecord};
use super::mounts::{self, Mounts};
use super::proc_files::{HostMemory, is_kernel_at_least};
use super::{landlock, loopback, namespaces, seccomp, user};
use crate::files;
use crate::memo::lock;
use crate::model::{Allow, Isolation};
use crate::sandbox::errors::{SpawnError, step};
use crate::sandbox::measurements::CallRecord;
use crate::sandbox::rlimits::{HostLimits, at_most};
use crate::sandbox::scratch::Scratch;
use crate::sandbox::system_paths::OVERCOMMIT_SETTING;
use crate::sandbox::wire::Setup;

/// Each run may add a rule to the ruleset, so it is made anew after this many.
const MAX_RUNS_OF_A_RULESET: u32 = 64;

pub struct Jail {
    pub(super) isolation: Isolation,
    pub(super) allow: Allow,
    scratch: CString,
    root: CString,
    /// The unprivileged id that root changes to.
    run_as: Option<u32>,
    /// The same id under `user`, where no other launcher has it.
    pub(super) own_user: Option<u32>,
    /// Under `user`, the groups that open the folders which the program may read.
    groups: Vec<Gid>,
    max_tasks: u64,
    mounts: Mounts,
    /// False once the kernel has shown that it has no Landlock that this layer can use.
    may_have_landlock: bool,
    rules: Option<landlock::Rules>,
    ruleset: Option<OwnedFd>,
    runs_of_ruleset: u32,
    fork_key: u64,
    pub(super) host_memory: Arc<HostMemory>,
    /// Where there are filters, exactly one of these two is set.
    calls: Option<SharedRecord>,
    run_filter: Option<seccomp::RunFilter>,
}

impl Jail {
    pub fn enter(
        setup: &Setup,
        socket: &UnixStream,
        host: HostLimits,
        max_tasks: u64,
    ) -> io::Result<Jail> {
        let (host_memory, mounts) = (Arc::new(HostMemory::open()), Mounts::new());
        let run_as = match setup.isolation {
            Isolation::Namespaces => namespaces::enter(socket)?,
            Isolation::User => Some(setup.folder.metadata()?.gid()),
            _ => None,
        };
        let has_namespaces = setup.isolation == Isolation::Namespaces;
        if has_namespaces && setup.allow.loopback {
            step("start the private network", loopback::bring_up())?;
        }
        // The count includes the launcher's own tasks. On an older kernel the poll alone keeps the limit.
        if has_namespaces && namespaces::caps_processes_in_a_namespace() {
            setrlimit(Resource::Nproc, at_most(Resource::Nproc, max_tasks))?;
        }
        step(
            "adopt orphans",
            rustix::process::set_child_subreaper(Some(rustix::process::getpid())),
        )?;
        let mut fork_key = [0; 8];
        rustix::rand::getrandom(&mut fork_key, GetRandomFlags::empty())?;
        let fork_key = u64::from_ne_bytes(fork_key);
        let own_user = run_as.filter(|_| setup.isolation == Isolation::User);
        let is_filtered = setup.isolation != Isolation::None;
        let calls = if is_filtered {
            calls::install_filters(setup, host, fork_key, Arc::clone(&host_memory), own_user)?
        } else {
            None
        };
        let needs_run_filter = is_filtered && calls.is_none();
        Ok(Jail {
            isolation: setup.isolation,
            allow: setup.allow,
            scratch: CString::new(setup.scratch().as_os_str().as_bytes())?,
            root: CString::new(setup.folder.as_os_str().as_bytes())?,
            run_as,
            own_user,
            groups: Vec::new(),
            max_tasks,
            mounts,
            may_have_landlock: true,
            rules: None,
            ruleset: None,
            runs_of_ruleset: 0,
            fork_key,
            host_memory,
            calls,
            run_filter: needs_run_filter.then(|| seccomp::RunFilter::compile(setup)).transpose()?,
        })
    }

    /// Makes a new scratch folder, and sets what the next programs may read.
    pub fn prepare(&mut self, setup: &Setup, readable: &[PathBuf]) -> io::Result<Scratch> {
        let is_setting = |path: &PathBuf| path == Path::new(OVERCOMMIT_SETTING);
        let own = readable.iter().filter(|path| path.exists() || is_setting(path));
        let mut paths: Vec<PathBuf> = setup.system_paths.iter().chain(own).cloned().collect();
        self.ruleset = None;
        if self.isolation == Isolation::Namespaces {
            let scratch = self.mounts.prepare(setup, &paths)?;
            // The mounts hide everything else, so this layer does not depend on Landlock.
            if self.may_have_landlock {
                paths.extend(["/proc".into(), mounts::copy_of_overcommit_setting(&setup.folder)]);
                self.make_ruleset(paths, &mounts::temporary_folder(setup))?;
                self.may_have_landlock = self.ruleset.is_some();
            }
            return Ok(scratch);
        }
        let scratch = step("make the scratch folder", Scratch::on_disk(&setup.scratch()))?;
        if self.isolation == Isolation::Landlock {
            self.make_ruleset(paths, &scratch.path)?;
            self.ruleset.as_ref().ok_or_else(no_landlock)?;
        } else if self.isolation == Isolation::User {
            let workspace = files::folder_of(&setup.folder);
            let folders = paths.iter().filter(|path| path.parent() == Some(workspace));
            let groups = folders.map(|folder| Ok(Gid::from_raw(folder.metadata()?.gid())));
            self.groups = groups.collect::<io::Result<_>>()?;
        }
        Ok(scratch)
    }

    /// Under `namespaces` the earlier rules are kept if they fit, which saves opening every path.
    /// The file system that they let a program write to is no longer mounted.
    fn make_ruleset(&mut self, readable: Vec<PathBuf>, writable: &Path) -> io::Result<()> {
        const STEP: &str = "make the Landlock ruleset";
        let has_namespaces = self.isolation == Isolation::Namespaces;
        let may_keep = has_namespaces && self.runs_of_ruleset < MAX_RUNS_OF_A_RULESET;
        let rules = match self.rules.take() {
            Some(earlier) if may_keep && earlier.readable == readable => earlier,
            _ => {
                self.runs_of_ruleset = 0;
                step(STEP, landlock::Rules::new(readable, has_namespaces, self.allow))?
            }
        };
        self.ruleset = step(STEP, rules.add_writable(writable))?;
        self.rules = Some(rules);
        Ok(())
    }

    pub fn run_as(&self) -> Option<u32> {
        self.run_as
    }

    pub fn fork_key(&self) -> u64 {
        self.fork_key
    }

    pub fn begin_run(&mut self) {
        self.runs_of_ruleset += 1;
        if let Some(record) = &self.calls {
            *lock(record) = CallRecord::default();
        }
    }

    /// What the current run's system calls have shown. `None` if they cannot be seen.
    pub fn calls(&self) -> Option<CallRecord> {
        self.calls.as_ref().map(|record| *lock(record))
    }

    /// The program's files outside its scratch folder, which only `user` lets it have.
    pub fn files_elsewhere(&self) -> Vec<PathBuf> {
        self.own_user.map(user::files_of).unwrap_or_default()
    }

    /// Clears up after a run. Returns whether the next one needs `prepare`.
    pub fn end_run(&mut self) -> io::Result<bool> {
        step("remove a program's files", self.own_user.map_or(Ok(()), user::remove_files_of))?;
        Ok(self.isolation == Isolation::Landlock && self.runs_of_ruleset >= MAX_RUNS_OF_A_RULESET)
    }

    /// Called in the child, just before it executes the program. It must not allocate.
    pub fn confine(&mut self, stdio: [BorrowedFd<'_>; 3]) -> Result<(), SpawnError> {
        let during = |step: &'static str| move |errno: Errno| (step, errno);
        if self.isolation == Isolation::Namespaces {
            rustix::process::chroot(&*self.root).map_err(during("change the root"))?;
        }
        rustix::process::chdir(&*self.scratch).map_err(during("enter the scratch folder"))?;
        if self.isolation == Isolation::User {
            rustix::thread::set_thread_groups(&self.groups).map_err(during("change the groups"))?;
            setrlimit(Resource::Nproc, at_most(Resource::Nproc, self.max_tasks))
                .map_err(during("set a limit"))?;
        }
        if let Some(id) = self.run_as {
            // Without this, the new user could not open `/dev/stdout` and similar paths.
            for fd in stdio {
                let _ = rustix::fs::fchmod(fd, rustix::fs::Mode::from_raw_mode(0o666));
            }
            let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
            rustix::thread::set_thread_res_gid(gid, gid, gid)
                .map_err(during("change the group"))?;
            rustix::thread::set_thread_res_uid(uid, uid, uid).map_err(during("change the user"))?;
        }
        if self.isolation != Isolation::None {
            // With `no_new_privs` set, not even uid 0 gets them back by executing.
            let none = CapabilitySet::empty();
            let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
            rustix::thread::set_capabilities(None, sets).map_err(during("drop capabilities"))?;
        }
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))
            .map_err(during("tie the program to its launcher"))?;
        if let Some(ruleset) = &self.ruleset {
            if self.isolation == Isolation::Landlock {
                landlock::allow_own_process(ruleset).map_err(during("allow /proc/self"))?;
            }
            landlock::restrict_self(ruleset).map_err(during("apply Landlock"))?;
        }
        if let Some(filter) = &mut self.run_filter {
            filter.install(rustix::process::getpid()).map_err(during("apply seccomp"))?;
        }
        Ok(())
    }
}

fn no_landlock() -> io::Error {
    io::Error::other(match is_kernel_at_least(5, 13) {
        true => {
            "Landlock is not in the kernel's `lsm=` list, or the container hides it, as Docker did before version 23"
        }
        false => "Landlock needs Linux 5.13 or later",
    })
}
