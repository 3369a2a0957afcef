//! Landlock: which files a program may open.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use crate::model::Allow;
use crate::sandbox::errors::last_errno;

/// An older kernel gets the part that it knows. The seccomp filter covers the rest.
const NEWEST: ABI = ABI::V6;

/// The rules for one list of readable paths. They can serve several scratch folders in turn.
pub struct Rules {
    pub readable: Vec<PathBuf>,
    created: RulesetCreated,
}

impl Rules {
    pub fn new(readable: Vec<PathBuf>, must_allow_moves: bool, allow: Allow) -> io::Result<Rules> {
        let moves =
            if must_allow_moves { CompatLevel::SoftRequirement } else { CompatLevel::BestEffort };
        let build = || -> Result<RulesetCreated, RulesetError> {
            let mut ruleset = Ruleset::default()
                .set_compatibility(moves)
                .handle_access(AccessFs::Refer)?
                .set_compatibility(CompatLevel::BestEffort)
                .handle_access(AccessFs::from_all(NEWEST))?;
            if !allow.loopback {
                ruleset = ruleset.handle_access(AccessNet::from_all(NEWEST))?;
            }
            ruleset
                .scope(Scope::from_all(NEWEST))?
                .create()?
                .add_rules(path_beneath_rules(&readable, AccessFs::from_read(NEWEST)))?
                .add_rules(path_beneath_rules(
                    ["/dev/null", "/dev/zero"],
                    AccessFs::ReadFile | AccessFs::WriteFile,
                ))
        };
        Ok(Rules { created: build().map_err(io::Error::other)?, readable })
    }

    /// Adds a writable folder for good, and returns the ruleset. That is `None` if the kernel has no
    /// Landlock. With `must_allow_moves`, it is also `None` on the first ABI, which refuses every
    /// move of a file between folders.
    pub fn add_writable(&self, folder: &Path) -> io::Result<Option<OwnedFd>> {
        let special_files = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
        let rules = path_beneath_rules([folder], AccessFs::from_all(NEWEST) & !special_files);
        Ok(self.created.try_clone()?.add_rules(rules).map_err(io::Error::other)?.into())
    }
}

/// Lets the calling process read its own folder in `/proc`. Unlike the crate, it does not allocate.
pub fn allow_own_process(ruleset: &OwnedFd) -> Result<(), Errno> {
    #[repr(C, packed)]
    struct PathBeneath {
        access: u64,
        folder: i32,
    }
    const PATH_BENEATH: libc::c_int = 1;
    let folder = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let access = (AccessFs::ReadFile | AccessFs::ReadDir).bits();
    let rule = PathBeneath { access, folder: folder.as_raw_fd() };
    // SAFETY: the kernel only reads the struct, which has the layout that this kind of rule needs.
    match unsafe {
        libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), PATH_BENEATH, &rule, 0)
    } {
        0 => Ok(()),
        _ => Err(last_errno()),
    }
}

/// The crate's own call consumes the ruleset, and we use one for many runs.
pub fn restrict_self(ruleset: &OwnedFd) -> Result<(), Errno> {
    // SAFETY: the call takes a descriptor and flags, and touches no memory of ours.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(last_errno()),
    }
}
