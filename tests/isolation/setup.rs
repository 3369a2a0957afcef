//! One layer and one user, with a course whose files any user could read and change.

use std::ffi::CString;
use std::fs;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind, mount_change};
use rustix::process::{Gid, Uid};
use rustix::thread::{CapabilitySet, UnshareFlags};

use crate::support::{CommandOutput, Course, GAVEL};

/// Rust needs `cc` to link, so there is always a C compiler.
pub const PLAIN_C: &str =
    "[languages.c]\nbuild = ['cc', '-pthread', '-o', '{binary}', '{sources}', '-lm']\n";
const ORDINARY_ID: u32 = 54_321;

#[derive(Clone, Copy, PartialEq)]
pub enum User {
    Current,
    Ordinary,
}

pub struct Setup {
    pub course: Course,
    pub layer: &'static str,
    user: User,
    /// Whether the temporary folder is on a disk that no other test writes to. It needs root.
    pub has_own_disk: bool,
}

impl Setup {
    pub fn new(layer: &'static str, user: User) -> Setup {
        // Another user could not reach the shared builds.
        let course = if user == User::Current && layer != "user" {
            Course::new()
        } else {
            Course::with_own_cache()
        };
        for folder in ["home", "tools/rust", "cache"] {
            fs::create_dir_all(course.outside.join(folder)).unwrap();
        }
        Setup { course, layer, user, has_own_disk: false }
    }

    /// The absolute path of a file in the course or, with `../`, beside it.
    pub fn path(&self, name: &str) -> String {
        let path = name
            .strip_prefix("../")
            .map_or(self.course.path(name), |name| self.course.outside.join(name));
        path.display().to_string()
    }

    /// Any program, as this setup's user.
    pub fn command_of(&self, program: &str, arguments: &[&str]) -> Command {
        // Permissions must not be what stops a program, or the guards would go untested.
        for entry in walkdir::WalkDir::new(&self.course.outside).into_iter().flatten() {
            if !entry.path_is_symlink() {
                fs::set_permissions(entry.path(), PermissionsExt::from_mode(0o777)).unwrap();
            }
            if self.user == User::Ordinary {
                lchown(entry.path(), Some(ORDINARY_ID), Some(ORDINARY_ID))
                    .expect("this test needs root");
            }
        }
        // Under `user` they are the guard, and a teacher sets them as gavel asks.
        let closed = [("course", 0o700), ("cache", 0o700), ("home", 0o700), ("tmp", 0o711)];
        for (folder, mode) in closed.into_iter().filter(|_| self.layer == "user") {
            fs::set_permissions(self.course.outside.join(folder), PermissionsExt::from_mode(mode))
                .unwrap();
        }
        let mut command = self.course.command_of(program, arguments);
        command.env("GRADER_SECRET", "SECRET-VARIABLE");
        if self.user == User::Ordinary || self.layer == "user" || self.has_own_disk {
            self.leave_roots_home(&mut command);
        }
        command
    }

    /// Another user may not reach root's Rust or this checkout, so both are mounted elsewhere.
    fn leave_roots_home(&self, command: &mut Command) {
        let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
        let text = |path: &str| CString::new(path.trim()).unwrap();
        let mounts = [
            (text(str::from_utf8(&sysroot).unwrap()), text(&self.path("../tools/rust"))),
            (text(GAVEL), text(&self.gavel_path())),
        ];
        command
            .env_remove("LD_LIBRARY_PATH")
            .env("HOME", self.path("../home"))
            .env("PATH", self.path("../tools/rust/bin:/usr/bin:/bin"));
        let (user, disk) = (self.user, self.has_own_disk.then(|| text(&self.path("../tmp"))));
        let switch = move || {
            // SAFETY: the unsound flag is FILES, which is not given.
            unsafe { rustix::thread::unshare_unsafe(UnshareFlags::NEWNS) }?;
            mount_change(c"/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
            mounts.iter().try_for_each(|(from, to)| mount_bind(&**from, &**to))?;
            if let Some(folder) = &disk {
                mount(c"disk", &**folder, c"tmpfs", MountFlags::empty(), c"size=1g")?;
            }
            if user == User::Current {
                // Root in a container lacks this right, and the layer `user` is meant for that.
                rustix::thread::remove_capability_from_bounding_set(CapabilitySet::SYS_PTRACE)?;
                return Ok(());
            }
            rustix::thread::set_thread_groups(&[])?;
            rustix::thread::set_thread_gid(Gid::from_raw(ORDINARY_ID))?;
            Ok(rustix::thread::set_thread_uid(Uid::from_raw(ORDINARY_ID))?)
        };
        // SAFETY: the closure only makes system calls, on strings that were made before the fork.
        unsafe { command.pre_exec(switch) };
    }

    pub fn gavel_path(&self) -> String {
        if self.user == User::Current {
            return GAVEL.to_owned();
        }
        self.course.write("../tools/gavel", "");
        self.path("../tools/gavel")
    }

    pub fn grade_command(&self, arguments: &[&str]) -> Command {
        self.command_of(
            &self.gavel_path(),
            &[&["grade", "--isolation", self.layer], arguments].concat(),
        )
    }

    pub fn grade(&self, arguments: &[&str]) -> CommandOutput {
        self.grade_command(&[&["--json", "-"], arguments].concat()).output().unwrap().into()
    }

    /// Makes `probe.c.txt` the only submission, with a case for each order. Each must print `ok`.
    pub fn write_probe(&self, limits: &str, orders: &[&str]) {
        let case = |order: &&str| format!("[[case]]\ninput = {order:?}\nanswer = \"ok\"\n");
        let cases: String = orders.iter().map(case).collect();
        self.course
            .write("gavel.toml", PLAIN_C)
            .write("problems/p.toml", format!("{limits}\n{cases}"))
            .write("submissions/p/probe.c", include_str!("probe.c.txt"));
    }

    /// Builds a source of the course with plain `rustc`, for a control.
    pub fn build_unguarded(&self, source: &str) -> (CommandOutput, PathBuf) {
        let binary = self.path("../unguarded");
        let built =
            self.command_of("rustc", &["--edition=2021", "-o", &binary, source]).output().unwrap();
        (built.into(), binary.into())
    }
}
