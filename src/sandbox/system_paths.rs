//! The files of the system that every program may read.

use std::path::{Path, PathBuf};

use crate::files;

/// Where a process finds its own descriptors.
pub const DESCRIPTOR_FOLDER: &str =
    if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };

/// Where Linux says whether it overcommits memory. A command that lists this as readable has no
/// `/proc/PID` under `namespaces`, but only `/proc/self`.
pub const OVERCOMMIT_SETTING: &str = "/proc/sys/vm/overcommit_memory";

/// Never all of `/usr`, because a course may lie in `/usr/src`.
const REQUIRED: &[&str] = &[
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/local/lib",
    "/usr/local/include",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];

/// Each is left out if it holds the course or the cache.
const OPTIONAL: &[&str] = &[
    "/usr/share",
    "/usr/share/zoneinfo",
    "/etc/localtime",
    "/etc/timezone",
    "/etc/mime.types",
    "/etc/os-release",
    "/sys/devices/system/cpu",
    // Java reads these on Fedora.
    "/etc/crypto-policies",
    "/etc/pki/java",
    // NixOS and Guix keep all programs here.
    "/nix/store",
    "/gnu/store",
];

/// The paths that exist on this machine, without the optional ones that hold one of `secrets`.
pub fn on_this_machine(secrets: &[PathBuf]) -> Vec<PathBuf> {
    // Alpine keeps the assembler and the linker in a folder such as /usr/x86_64-alpine-linux-musl.
    let mut optional = files::entries(Path::new("/usr")).unwrap_or_default();
    optional.retain(|folder| files::name_of(folder).contains("-linux"));
    optional.extend(OPTIONAL.iter().map(PathBuf::from));
    optional.push(format!("/etc/ld-musl-{}.path", std::env::consts::ARCH).into());
    optional.retain(|path| {
        path.canonicalize()
            .is_ok_and(|real| !secrets.iter().any(|secret| secret.starts_with(&real)))
    });
    REQUIRED.iter().map(PathBuf::from).filter(|path| path.exists()).chain(optional).collect()
}

/// Whether every program may read `path`, on any machine.
pub fn is_system_path(path: &Path) -> bool {
    REQUIRED.iter().any(|system| path.starts_with(system))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_optional_folder_that_holds_the_course_is_left_out() {
        let share = PathBuf::from("/usr/share");
        assert!(on_this_machine(&[]).contains(&share));
        assert!(!on_this_machine(&[share.canonicalize().unwrap().join("course")]).contains(&share));
    }
}
