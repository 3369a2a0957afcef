//! What all the sandboxes of one grader share, and the choice of a layer.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::workspace::Workspace;
use super::{Command, Role, RunInput, Sandbox, SandboxLimits};
use crate::files;
use crate::memo::lock;
use crate::model::{Cancel, Context, Error, Isolation, Limits, Result};

/// What every program may read. Never all of `/usr`, for a course may lie in `/usr/src`.
pub const SYSTEM_PATHS: &[&str] = &[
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
];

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
    /// Opens the `wanted` layer. With `None` it opens the strongest that works, but never `none`.
    pub fn open(
        wanted: Option<Isolation>,
        secrets: &[PathBuf],
        cancel: &Cancel,
    ) -> Result<Arc<Host>> {
        // Only root can lift a hard limit. For anyone else `stack_ceiling` tells what is left.
        let _ = setrlimit(Resource::Stack, Rlimit { maximum: None, ..getrlimit(Resource::Stack) });
        let attempt = |isolation: Isolation, fallback: Option<String>| {
            let workspace = Workspace::create().or_judge(format_args!(
                "cannot make a work folder in {}; set TMPDIR to a folder with free space",
                std::env::temp_dir().display()
            ))?;
            let secrets_so_far = Mutex::new(vec![workspace.path().to_owned()]);
            let host = Arc::new(Host {
                isolation,
                fallback,
                cancel: cancel.clone(),
                secrets: secrets_so_far,
                workspace,
                exclusive_run_lock: RwLock::new(()),
            });
            secrets.iter().try_for_each(|secret| host.keep_secret(secret))?;
            Ok(match host.self_test() {
                Ok(()) => Ok(host),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(cause) => Err(format!(
                    "`{isolation}` isolation does not work here ({cause}). {}",
                    remedy(isolation)
                )),
            })
        };
        if let Some(isolation) = wanted {
            return attempt(isolation, None)?.map_err(Error::Judge);
        }
        let first_cause = match attempt(Isolation::Namespaces, None)? {
            Ok(host) => return Ok(host),
            Err(cause) => cause,
        };
        attempt(Isolation::Landlock, Some(first_cause.clone()))?.map_err(|cause| {
            Error::Judge(format!(
                "{first_cause}\n{cause}\nTo run code that you trust with no sandbox, add `--isolation none`."
            ))
        })
    }

    /// A new folder in the workspace, which is removed when the grader ends.
    pub fn new_folder(&self, purpose: &str) -> Result<PathBuf> {
        self.workspace.new_folder(purpose).or_judge("cannot make a work folder")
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

    /// Shows that a program can read the file that it is allowed, and not the canary beside it.
    fn self_test(self: &Arc<Self>) -> Result<()> {
        if self.isolation == Isolation::None {
            return Ok(());
        }
        let [allowed, hidden] = [self.new_folder("allowed")?, self.new_folder("hidden")?];
        for folder in [&allowed, &hidden] {
            files::place(folder, "canary", &mut &b"tweet\n"[..], 0o755)
                .or_judge("cannot write a canary")?;
        }
        let script = r#"read word < "$0/canary" && ! read word < "$1/canary""#;
        let argv = ["/bin/sh", "-c", script, &allowed.to_string_lossy(), &hidden.to_string_lossy()];
        let command = Command {
            argv: argv.map(str::to_owned).to_vec(),
            env: Vec::new(),
            readable: vec![allowed],
            limits: SandboxLimits::for_solution(Limits::default()),
            alone: false,
        };
        let measured = Sandbox::new(self, Role::Solution).run(&command, RunInput::default())?;
        if !measured.succeeded() {
            return Err(Error::Judge(format!("the canary test ended with {}", measured.status)));
        }
        Ok(())
    }
}

fn remedy(isolation: Isolation) -> &'static str {
    match isolation {
        Isolation::Namespaces => {
            "It needs Linux 5.12 or later and the right to make user namespaces, which Ubuntu 24.04 \
             and Docker withhold by default; `--isolation landlock` needs no such right."
        }
        _ => {
            "It needs Linux 5.13 or later with `landlock` in the kernel's `lsm=` list, \
             and in a container Docker 23 or later."
        }
    }
}

/// The largest stack that this process is allowed to give a program.
pub fn stack_ceiling() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}
