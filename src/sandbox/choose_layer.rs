//! Chooses the layer of the sandbox, by testing each one.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Command, Host, Role, RunInput, Sandbox, SandboxLimits, rlimits};
use crate::files;
use crate::model::{Cancel, Context, Error, Isolation, Limits, Result, text};

impl Host {
    /// Opens the `wanted` layer. With `None` it opens the strongest that works, but never `none`.
    pub fn open(
        wanted: Option<Isolation>,
        secrets: &[PathBuf],
        cancel: &Cancel,
    ) -> Result<Arc<Host>> {
        rlimits::lift_inherited_limits();
        let layers = wanted.map_or(Isolation::GUARDED.to_vec(), |layer| vec![layer]);
        let mut causes: Vec<String> = Vec::new();
        for isolation in layers {
            if isolation == Isolation::User && !rustix::process::geteuid().is_root() {
                causes.push("`user` isolation works only for root.".to_owned());
                continue;
            }
            let host = match Host::new(isolation, secrets, cancel) {
                Err(cause) if isolation == Isolation::User => {
                    causes.push(format!("`user` isolation does not work here: {cause}."));
                    continue;
                }
                host => host?,
            };
            let tested = secrets.iter().try_for_each(|secret| host.check_private(secret));
            let tested = tested.and_then(|()| host.self_test());
            log::debug!("self-test of the layer `{isolation}`: {tested:?}");
            match tested {
                Ok(()) => return Ok(host),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(cause) => {
                    // On a full disk every layer fails, and the kernel is not the cause.
                    host.check_space()?;
                    causes.push(format!("`{isolation}` isolation does not work here: {cause}."));
                }
            }
        }
        if wanted.is_none() {
            causes
                .push("To run code that you trust with no sandbox, add `--isolation none`.".into());
        }
        Err(Error::Judge(causes.join("\n")))
    }

    /// Shows that a program can write a file and read the one that it is allowed, but cannot read
    /// the canary beside it.
    fn self_test(self: &Arc<Self>) -> Result<()> {
        if self.isolation == Isolation::None {
            return Ok(());
        }
        self.check_reachable(self.workspace())?;
        let [allowed, hidden] = [self.new_folder("allowed")?, self.new_folder("hidden")?];
        for folder in [&allowed, &hidden] {
            files::place(folder, "canary", &mut &b"tweet\n"[..], 0o755)
                .or_judge("cannot write a canary")?;
        }
        let script = r#"echo > file && read word < "$0/canary" && ! read word < "$1/canary""#;
        let argv = ["/bin/sh", "-c", script, &allowed.to_string_lossy(), &hidden.to_string_lossy()];
        let limits = SandboxLimits::for_solution(Limits::default());
        let command = Command::new(argv.map(str::to_owned).to_vec(), vec![allowed], limits);
        let measured = Sandbox::new(self, Role::Solution).run(&command, RunInput::default())?;
        if measured.succeeded() {
            return Ok(());
        }
        let stderr = text::escape(&measured.stderr);
        Err(Error::Judge(match (measured.shortage, stderr.lines().next()) {
            (Some(shortage), _) => shortage.message().to_owned(),
            (None, Some(line)) => format!("its self-test in /bin/sh failed ({line})"),
            (None, None) => format!("its self-test in /bin/sh ended with {}", measured.status),
        }))
    }
}
