//! Chooses the layer of the sandbox, by testing each one.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Command, Host, Role, RunInput, Sandbox, SandboxLimits, rlimits};
use crate::files;
use crate::model::{Cancel, Context, Error, Isolation, Limits, Result};

impl Host {
    /// Opens the `wanted` layer. With `None` it opens the strongest that works, but never `none`.
    pub fn open(
        wanted: Option<Isolation>,
        secrets: &[PathBuf],
        cancel: &Cancel,
    ) -> Result<Arc<Host>> {
        rlimits::lift_stack_ceiling();
        let attempt = |isolation: Isolation, fallback: Option<String>| {
            let host = Host::new(isolation, fallback, secrets, cancel)?;
            let tested = host.self_test();
            log::debug!("self-test of the layer `{isolation}`: {tested:?}");
            match tested {
                Ok(()) => Ok(Ok(host)),
                Err(Error::Interrupted) => Err(Error::Interrupted),
                Err(cause) => {
                    // On a full disk every layer fails, and the kernel is not the cause.
                    host.check_space()?;
                    let remedy = remedy(isolation);
                    Ok(Err(format!(
                        "`{isolation}` isolation does not work here ({cause}). {remedy}"
                    )))
                }
            }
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
