//! Runs the programs of a problem's `[[grading]]` steps.

use std::io::{Cursor, Read};

use super::{PreparedProblem, TOOL_TIME, Worker};
use crate::judge::grading::{self, Grade};
use crate::model::grading::GradingStep;
use crate::model::{Context, Error, Result, SubmissionResult};
use crate::sandbox::RunInput;

impl PreparedProblem<'_> {
    /// Replaces the score of a result that has one.
    pub(super) fn apply_grading(&self, result: &mut SubmissionResult) -> Result<()> {
        if self.problem.grading.is_empty() || result.score.take().is_none() {
            return Ok(());
        }
        self.engine.with_worker(|worker| {
            grading::apply(self.problem, result, &mut |step, input| {
                self.run_grader(step, input, worker)
            })
        })
    }

    fn run_grader(&self, step: &GradingStep, input: &str, worker: &mut Worker) -> Result<Grade> {
        let (path, sandbox) =
            (step.program.as_deref().unwrap_or(&self.problem.spec), &mut worker.tool);
        let program = self.program(path, sandbox)?;
        let stdin = Box::new(Cursor::new(input.to_owned()));
        let command = program.as_tool(&step.args, self.scaled(TOOL_TIME));
        let measured = sandbox.run(&command, RunInput { stdin: Some(stdin), files: Vec::new() })?;
        let mut printed = Vec::new();
        sandbox
            .output()
            .take(1000)
            .read_to_end(&mut printed)
            .or_judge("cannot read the grader's output")?;
        let printed = program.clean_output(&printed);
        Grade::parse(&printed).filter(|_| measured.succeeded()).ok_or_else(|| {
            let stderr = program.clean_output(&measured.stderr);
            Error::Judge(format!(
                "the grader of `{}` gave no verdict and score, such as `AC 10`\nit ended with {}, and printed:\n{printed}{stderr}",
                step.name, measured.status
            ))
        })
    }
}
