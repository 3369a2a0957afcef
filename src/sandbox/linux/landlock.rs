//! Landlock: which files a program may open.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};
use rustix::io::Errno;

use crate::sandbox::errors::last_errno;

/// An older kernel gets the part that it knows. The seccomp filter covers the rest.
const NEWEST: ABI = ABI::V6;

/// `None` if the kernel has no Landlock.
pub fn ruleset(readable: &[PathBuf], scratch: &Path) -> io::Result<Option<OwnedFd>> {
    let special_files = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .handle_access(AccessNet::from_all(NEWEST))?
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(NEWEST)))?
            .add_rules(path_beneath_rules(["/dev/null"], AccessFs::ReadFile | AccessFs::WriteFile))?
            .add_rules(path_beneath_rules(
                [scratch],
                AccessFs::from_all(NEWEST) & !special_files,
            ))?;
        Ok(ruleset.into())
    };
    build().map_err(io::Error::other)
}

/// The crate's own call consumes the ruleset, and we use one for many runs.
pub fn restrict_self(ruleset: &OwnedFd) -> Result<(), Errno> {
    // SAFETY: the call takes a descriptor and flags, and touches no memory of ours.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(last_errno()),
    }
}
