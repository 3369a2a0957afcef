//! Slurm's three commands that we use: `sbatch`, `squeue` and `scancel`.

use std::collections::HashMap;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::model::{Context, Error, Result};

/// The states in which a task will never run again.
const FINAL_STATES: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Array {
    pub id: u64,
    /// Only where the user chose one with `--clusters`.
    cluster: Option<String>,
}

#[derive(Clone)]
pub enum TaskState {
    /// With Slurm's reason.
    Queued(String),
    Running,
    /// With Slurm's name for the way that it ended.
    Ended(String),
}

fn slurm(program: &str) -> Command {
    let mut command = Command::new(program);
    // A user's defaults could hide our tasks, ask for confirmation, or make sbatch block.
    for (name, _) in std::env::vars_os() {
        let prefixes = ["SQUEUE_", "SCANCEL_", "SBATCH_WAIT"];
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    // The command gets its own process group. Otherwise Ctrl-C could end it after it submitted an
    // array, and we would not learn the id.
    command.stdin(Stdio::null()).process_group(0);
    command
}

/// Runs the command. Returns its stdout, or its error message.
fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.output().or_usage(format_args!(
        "--slurm needs Slurm's commands, as on a cluster's login node, but {program} could not be run"
    ))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(Error::Usage(format!("{program} failed: {}", complaint.trim())))
}

/// Refuses a user's option that would stop gavel from controlling the job array.
pub fn check_option(option: &str) -> Result<()> {
    let name = option.split('=').next().unwrap_or(option);
    let is_ours =
        ["--array", "--wait", "-W", "--wrap", "--test-only", "--quiet", "-Q"].contains(&name);
    if is_ours || name.starts_with("-a") {
        return Err(Error::Usage(format!(
            "leave `{option}` out of --sbatch: gavel makes the array and waits for it"
        )));
    }
    Ok(())
}

impl Array {
    /// `tasks` are in ascending order.
    pub fn submit(script: &Path, tasks: &[usize], options: &[String]) -> Result<Array> {
        let ranges: Vec<String> = tasks
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| format!("{}-{}", run[0], run[run.len() - 1]))
            .collect();
        let printed = run(slurm("sbatch")
            // The script opens its own log, since Slurm would expand any `%` in the folder's name.
            .args(["--job-name=gavel", "--output=/dev/null"])
            .args(["--parsable", &format!("--array={}", ranges.join(","))])
            .args(options)
            .arg(script))?;
        // A site's wrapper may print remarks of its own.
        let array = printed.lines().find_map(|line| {
            let mut fields = line.trim().split(';');
            Some(Array {
                id: fields.next()?.parse().ok()?,
                cluster: fields.next().map(String::from),
            })
        });
        array.ok_or_else(|| Error::Judge(format!("sbatch gave no job id: {}", printed.trim())))
    }

    fn command(&self, program: &str) -> Command {
        let mut command = slurm(program);
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        command
    }

    /// The state of each task. Slurm forgets a task some time after it ends, and then it is missing
    /// here.
    pub fn states(&self) -> Result<HashMap<usize, TaskState>> {
        let printed = match run(self
            .command("squeue")
            .args(["--noheader", "--all", "--array", "--states=all", "--format=%K|%T|%r"])
            .arg(format!("--jobs={}", self.id)))
        {
            Err(cause) if cause.to_string().contains("Invalid job id") => String::new(),
            other => other?,
        };
        let task = |line: &str| {
            let (task, rest) = line.trim().split_once('|')?;
            let state = match rest.split_once('|')? {
                (state, _) if FINAL_STATES.contains(&state) => TaskState::Ended(state.to_owned()),
                ("RUNNING" | "COMPLETING" | "CONFIGURING", _) => TaskState::Running,
                (_, reason) => TaskState::Queued(reason.to_owned()),
            };
            Some((task.parse().ok()?, state))
        };
        Ok(printed.lines().filter_map(task).collect())
    }

    pub fn cancel(&self) -> Result<()> {
        run(self.command("scancel").arg("--quiet").arg(self.id.to_string())).map(drop)
    }
}
