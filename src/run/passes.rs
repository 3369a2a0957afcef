//! Runs a solution several times on one case, for as long as the checker gives it a next input.

use std::path::Path;

use super::check_output::feedback_folder;
use super::judged_run::JudgedRun;
use super::{Blob, CaseData, PreparedProblem, Worker};
use crate::build::Program;
use crate::files;
use crate::model::{Context, Detail, Error, Result};
use crate::sandbox::{Command, Measurements};

pub(super) const NEXT_INPUT: &str = "nextpass.in";

impl PreparedProblem<'_> {
    /// As `judge_one_run`. The limits hold for each pass, and the measurements are those of the pass
    /// that failed, or else of the slowest.
    pub(super) fn judge_passes(
        &self,
        program: (&Program, &Command),
        (data, sample): (&CaseData, bool),
        earlier_kills: Option<u64>,
        worker: &mut Worker,
    ) -> Result<(JudgedRun, Measurements)> {
        let Some(passes) = data.checker.program().and_then(|checker| checker.passes) else {
            return self.judge_one_run(program, (data, sample), earlier_kills, worker);
        };
        let (mut data, mut transcript) = (data.clone(), String::new());
        let (mut slowest, mut is_repeatable, mut memory_kib) =
            (None::<(f64, f64, Measurements)>, true, 0);
        for pass in 1..=passes {
            let (mut judged, measured) =
                self.judge_one_run(program, (&data, sample), earlier_kills, worker)?;
            let result = &mut judged.result;
            is_repeatable &= judged.is_repeatable;
            memory_kib = memory_kib.max(result.memory_kib);
            if let Some(detail) = &mut result.detail {
                add_pass(&mut transcript, pass, detail);
            }
            (result.memory_kib, judged.is_repeatable) = (memory_kib, is_repeatable);
            if result.verdict.is_failure() {
                result.message += &format!("; in pass {pass}");
                return Ok((judged, measured));
            }
            let slower = slowest.filter(|(cpu_ms, ..)| *cpu_ms > result.cpu_ms);
            let slower = slower.unwrap_or((result.cpu_ms, result.wall_ms, measured));
            data.feedback = self.read_feedback(&feedback_folder(&mut worker.tool)?)?;
            let Some(at) = data.feedback.iter().position(|(name, _)| name == NEXT_INPUT) else {
                (result.cpu_ms, result.wall_ms) = (slower.0, slower.1);
                return Ok((judged, slower.2));
            };
            (data.input.content, slowest) = (data.feedback.remove(at).1, Some(slower));
        }
        Err(Error::Judge(format!(
            "the checker asks for more than {passes} passes; raise `passes` in [checker]"
        )))
    }

    fn read_feedback(&self, folder: &Path) -> Result<Vec<(String, Blob)>> {
        // A link is not followed, and without its next input the case would end early as AC.
        if folder.join(NEXT_INPUT).symlink_metadata().is_ok_and(|it| !it.is_file()) {
            return Err(Error::Judge(format!(
                "the checker's {NEXT_INPUT} is a link or a folder; have it write a plain file"
            )));
        }
        let read = |path: &Path| {
            let blob =
                Blob::from_stream(&mut files::open_regular(path)?, self.engine.host.workspace())?;
            Ok((path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned(), blob))
        };
        let all: std::io::Result<_> =
            files::regular_files(folder).map(|it| read(it.path())).collect();
        all.or_judge("cannot read what the checker left for the next pass")
    }
}

/// Moves a pass's input and output into the transcript of all the passes so far.
fn add_pass(transcript: &mut String, pass: u16, detail: &mut Detail) {
    let marked = |mark: &str, text: Option<String>| {
        String::from_iter(text.unwrap_or_default().lines().map(|line| format!("{mark} {line}\n")))
    };
    let plain = marked("<", detail.input.take()) + &marked(">", detail.output.take());
    *transcript += &format!("--- pass {pass}\n{}", detail.transcript.take().unwrap_or(plain));
    detail.transcript = Some(transcript.clone());
}
