//! Runs a program for a person who watches it. Its output is not judged.

use super::execute::with_args_and_files;
use super::{Blob, PreparedProblem, Worker};
use crate::build::Program;
use crate::files;
use crate::judge::{self, CaseVerdict};
use crate::model::{CaseInput, CaseResult, Context, KIB, Result, Verdict, WantedExit};
use crate::sandbox::{Attachment, StopReason, Stream};

impl PreparedProblem<'_> {
    /// The result is AC if the program ended well.
    pub fn run_attached(
        &self,
        program: &Program,
        (input, exit): (&CaseInput<Blob>, WantedExit),
        Attachment { input: live, show }: Attachment<'_>,
        worker: &mut Worker,
    ) -> Result<CaseResult> {
        let (command, mut run_input) =
            with_args_and_files(&program.as_solution(self.limits()), input)?;
        super::execute::add_content(&mut run_input, input)?;
        let attachment = Attachment { input: live, show: &mut *show };
        let measured = worker.solution.run_attached(&command, run_input, attachment)?;
        if let Some(name) = &input.io.output {
            let mut written = Vec::new();
            let mut file = worker.solution.left_file(name)?.unwrap_or_default();
            files::copy(&mut file, &mut written).or_judge(format_args!("cannot read {name}"))?;
            let _ = show(Stream::Stdout, &written);
        }
        let (language, stderr) =
            (&program.toolchain.language, program.clean_output(&measured.stderr));
        let fault = judge::fault(
            &measured,
            (language.adjust(self.limits()), exit),
            language,
            &stderr,
            false,
        );
        // It was stopped only because nothing reads its output any more.
        let fault = fault.filter(|_| measured.stopped != Some(StopReason::Asked));
        let mut check = fault.unwrap_or(CaseVerdict::new(Verdict::Ac, ""));
        judge::blame_host(&mut check, &measured);
        let mut result = CaseResult {
            cpu_ms: measured.cpu.as_secs_f64() * 1000.0,
            wall_ms: measured.wall.as_secs_f64() * 1000.0,
            memory_kib: measured.memory / KIB,
            detail: Some(Box::new(check.detail)),
            ..CaseResult::unmeasured("", true, check.verdict, check.message)
        };
        let refusal = judge::describe_refusal(result.verdict, &measured, &stderr);
        result.message.extend(refusal.map(|refusal| format!("; {refusal}")));
        Ok(result)
    }
}
