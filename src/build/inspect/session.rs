//! Runs a compiler several times in the sandbox, on one read-only copy of a submission.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use crate::build::tool_run::{is_unfinished, run_tool};
use crate::build::toolchain::fill;
use crate::build::tree::{self, Tree};
use crate::build::{Builder, Toolchain};
use crate::files;
use crate::model::{MIB, Result};
use crate::sandbox::Sandbox;

const MAX_ANSWER_BYTES: u64 = 16 * MIB;

pub struct Session<'a> {
    builder: &'a Builder,
    pub toolchain: &'a Toolchain,
    sandbox: &'a mut Sandbox,
    folder: Option<PathBuf>,
    /// All the runs share this CPU time, so that many files cannot hold up a worker.
    time_left: Duration,
}

pub struct Answer {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl<'a> Session<'a> {
    pub fn new(builder: &'a Builder, toolchain: &'a Toolchain, sandbox: &'a mut Sandbox) -> Self {
        let time_left = builder.build_limits(toolchain).cpu * 2;
        Session { builder, toolchain, sandbox, folder: None, time_left }
    }

    /// Writes the files that the runs will see in their working folder.
    pub fn copy(&mut self, files: &Tree) -> Result<()> {
        let folder = self.folder.insert(self.builder.host.new_folder("sources")?);
        tree::write(files, folder)
    }

    /// The folder that a run may write in.
    pub fn scratch(&mut self) -> Result<String> {
        self.sandbox.scratch()
    }

    /// The course's build command, for these sources.
    pub fn build_command(&self, sources: &[&str], binary: &str) -> Vec<String> {
        let sources: Vec<String> = sources.iter().map(|name| format!("./{name}")).collect();
        let language = &self.toolchain.language;
        let values = [
            ("source", &*sources[0]),
            ("binary", binary),
            ("dir", "."),
            ("edition", &language.edition),
        ];
        fill(&language.build, &values, &sources)
    }

    /// Runs `argv`, and after a success the shell command `then`. Returns `None` once the time is
    /// used up, or if the run exceeded a limit.
    pub fn run(&mut self, argv: &[String], then: &str) -> Result<Option<Answer>> {
        let Some(folder) = self.folder.as_ref().filter(|_| !self.time_left.is_zero()) else {
            return Ok(None);
        };
        let script = format!(r#"cd "$0" && "$@" && {then}"#);
        let shell = ["/bin/sh", "-c", &script, &folder.to_string_lossy()].map(str::to_owned);
        let mut command = self.builder.tool_command(self.toolchain, [&shell, argv].concat());
        command.readable.push(folder.clone());
        let measured = run_tool(self.sandbox, &command, &Tree::new())?;
        self.time_left = self.time_left.saturating_sub(measured.cpu.max(measured.wall / 20));
        let mut stdout = Vec::new();
        let _ = self.sandbox.output().take(MAX_ANSWER_BYTES).read_to_end(&mut stdout);
        Ok((!is_unfinished(&measured)).then(|| Answer {
            succeeded: measured.succeeded(),
            stdout: String::from_utf8_lossy(&stdout).into_owned(),
            stderr: String::from_utf8_lossy(&measured.stderr).into_owned(),
        }))
    }

    /// The files with this extension that the latest run wrote in the scratch folder.
    pub fn written(&mut self, extension: &str) -> Result<Vec<Vec<u8>>> {
        let all = files::regular_files(self.sandbox.scratch_path()?);
        let wanted = all.filter(|file| file.path().extension().is_some_and(|own| own == extension));
        Ok(wanted
            .filter_map(|file| files::read_regular(file.path(), MAX_ANSWER_BYTES).ok())
            .collect())
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if let Some(folder) = &self.folder {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}
