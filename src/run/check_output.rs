//! Judges an output, by a comparison or with a checker program.

use std::io::{self, Read};

use super::{CaseData, PreparedProblem};
use crate::build::Program;
use crate::judge::{self, CaseVerdict};
use crate::matcher;
use crate::model::{Checker, CheckerProgram, Context, Protocol, Result};
use crate::sandbox::{Command, Measurements, RunInput, Sandbox};

const FEEDBACK: &str = "feedback";

impl PreparedProblem<'_> {
    pub(super) fn normalised_output(&self, output: impl Read + 'static) -> Box<dyn Read> {
        if self.problem.binary { Box::new(output) } else { Box::new(matcher::without_crlf(output)) }
    }

    pub(super) fn check_with(
        &self,
        data: &CaseData,
        output: &dyn Fn() -> io::Result<Box<dyn Read>>,
        sandbox: &mut Sandbox,
    ) -> Result<CaseVerdict> {
        let output = || Ok(self.normalised_output(output()?));
        let checker = match &*data.checker {
            Checker::Compare(comparison) => {
                return judge::by_comparison(*comparison, &|| data.answer.open(), &output)
                    .or_judge("cannot compare");
            }
            Checker::Program(checker) => checker,
        };
        let (program, command, mut run_input) = self.checker_command(checker, data, sandbox)?;
        let output = output().or_judge("cannot read the output")?;
        match checker.protocol {
            Protocol::Kattis => run_input.stdin = Some(output),
            Protocol::Testlib => run_input.files.push(("output".to_owned(), output)),
        }
        let measured = sandbox.run(&command, run_input)?;
        read_check(checker, &program, &measured, sandbox)
    }

    pub(super) fn checker_command(
        &self,
        checker: &CheckerProgram,
        data: &CaseData,
        sandbox: &mut Sandbox,
    ) -> Result<(std::sync::Arc<Program>, Command, RunInput<'static>)> {
        let program = self.program(&checker.path, sandbox)?;
        let scratch = sandbox.scratch()?;
        let feedback = format!("{FEEDBACK}/");
        let names = match checker.protocol {
            Protocol::Kattis => ["input", "answer", &feedback],
            Protocol::Testlib => ["input", "output", "answer"],
        };
        let arguments =
            [&names.map(|name| format!("{scratch}/{name}"))[..], &checker.args].concat();
        let files = vec![
            ("input".to_owned(), data.input.content.open().or_judge("cannot read the input")?),
            ("answer".to_owned(), data.answer.open().or_judge("cannot read the answer")?),
            (feedback, Box::new(io::empty())),
        ];
        let command = program.as_tool(&arguments, self.scaled(checker.time_limit));
        Ok((program, command, RunInput { stdin: None, files }))
    }
}

pub(super) fn read_check(
    checker: &CheckerProgram,
    program: &Program,
    measured: &Measurements,
    sandbox: &mut Sandbox,
) -> Result<CaseVerdict> {
    let feedback = sandbox.scratch_path()?.join(FEEDBACK);
    // The checker could have put a link there, which would lead out of its sandbox.
    let feedback = if feedback.is_symlink() { "/dev/null".into() } else { feedback };
    Ok(judge::by_program(
        checker.protocol,
        measured,
        &program.clean_output(&measured.stderr),
        &feedback,
    ))
}
