//! The folder that the login node and the cluster's nodes share: a script, and each shard's log and report.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::Permissions;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{Context, Error, MIB, Result};

/// How each node is to run gavel.
pub struct Invocation {
    /// The program, the command and its options, without those that the script adds.
    pub words: Vec<OsString>,
    /// What follows `--`.
    pub operands: Vec<OsString>,
    pub working_folder: PathBuf,
    /// Whether the user chose `--jobs`.
    pub has_jobs: bool,
}

pub struct SharedFolder(PathBuf);

fn quoted(words: &[OsString]) -> Result<Vec<u8>> {
    shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()))
        .or_usage("cannot pass the arguments on to the cluster")
}

impl SharedFolder {
    pub fn create(parent: &Path, invocation: &Invocation, shards: usize) -> Result<SharedFolder> {
        let context = format!(
            "cannot make a folder in {}; name one that the cluster's nodes share with --slurm-dir",
            parent.display()
        );
        let parent = parent.canonicalize().or_usage(&context)?;
        // Reports hold students' work and hidden cases.
        let folder = tempfile::Builder::new()
            .prefix(".gavel-slurm-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)
            .or_usage(&context)?;
        let script = script(folder.path(), invocation, shards)?;
        std::fs::write(folder.path().join("job.sh"), script).or_usage(&context)?;
        Ok(SharedFolder(folder.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn script(&self) -> PathBuf {
        self.0.join("job.sh")
    }

    pub fn report(&self, shard: usize) -> PathBuf {
        self.0.join(format!("shard-{shard}.json"))
    }

    /// Reports are found by listing the folder, because a network file system may cache that a name
    /// does not exist.
    pub fn finished(&self) -> Result<HashSet<usize>> {
        let entries = files::entries(&self.0).map_err(|cause| {
            Error::Judge(format!("cannot list the shared folder {}: {cause}", self.0.display()))
        })?;
        let shard = |path: &PathBuf| {
            files::name_of(path).strip_prefix("shard-")?.strip_suffix(".json")?.parse().ok()
        };
        Ok(entries.iter().filter_map(shard).collect())
    }

    pub fn log_tail(&self, shard: usize) -> Option<String> {
        const LINES: usize = 8;
        let log = files::read_regular(&self.0.join(format!("shard-{shard}.log")), 64 * MIB).ok()?;
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<&str> = log.lines().collect();
        Some(lines[lines.len().saturating_sub(LINES)..].join("\n"))
    }

    pub fn remove(self) {
        let _ = std::fs::remove_dir_all(self.0);
    }
}

/// A report gets its final name only if its task was not interrupted. A task that was being killed
/// could report false judge errors.
fn script(folder: &Path, invocation: &Invocation, shards: usize) -> Result<Vec<u8>> {
    let mut added = format!(r#" --shard="$SLURM_ARRAY_TASK_ID/{shards}" --json="$draft""#);
    if !invocation.has_jobs {
        // Where Slurm binds no task to its cores, gavel would take all the node's.
        added += r#" --jobs="${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}""#;
    }
    let parts: [&[u8]; _] = [
        b"#!/bin/sh\ntrap 'exit 143' TERM\nshared=",
        &quoted(&[folder.into()])?,
        br#"
exec >>"$shared/shard-$SLURM_ARRAY_TASK_ID.log" 2>&1
draft=$shared/draft-$SLURM_JOB_ID.json
cd "#,
        &quoted(&[invocation.working_folder.clone().into()])?,
        b" || exit\n",
        &quoted(&invocation.words)?,
        added.as_bytes(),
        b" -- ",
        &quoted(&invocation.operands)?,
        br#"
code=$?
case $code in
    0 | 1 | 3) [ -f "$draft" ] && exec mv "$draft" "$shared/shard-$SLURM_ARRAY_TASK_ID.json" ;;
esac
exit $code
"#,
    ];
    Ok(parts.concat())
}
