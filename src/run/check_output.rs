//! Judges an output, by a comparison or with a checker program.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::passes::NEXT_INPUT;
use super::{Blob, CaseData, PreparedProblem};
use crate::build::Program;
use crate::judge::{self, CaseVerdict};
use crate::matcher;
use crate::model::{Checker, CheckerProgram, Context, MIB, Protocol, Result};
use crate::sandbox::{Command, Measurements, RunInput, Sandbox};

const FEEDBACK: &str = "feedback";
/// How much of a checker's stdout is searched for the objective.
const MAX_STDOUT_BYTES: u64 = 16 * MIB;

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
            Protocol::ExitCode if !checker.args.iter().any(|word| word.contains("{output}")) => {
                run_input.stdin = Some(output);
            }
            Protocol::Kattis => run_input.stdin = Some(output),
            _ => run_input.files.push(("output".to_owned(), output)),
        }
        let measured = sandbox.run(&command, run_input)?;
        self.read_check(checker, &program, &measured, sandbox)
    }

    /// Has a second checker judge the file that a testlib interactor has just written.
    pub(super) fn check_interactors_file(
        &self,
        interactor: &CheckerProgram,
        path: &Path,
        data: &CaseData,
        sandbox: &mut Sandbox,
    ) -> Result<CaseVerdict> {
        let mut written = sandbox.left_file("output")?.unwrap_or_default();
        let written = Blob::from_stream(&mut written, self.engine.host.workspace());
        let written = written.or_judge("cannot read the interactor's file")?;
        let second = CheckerProgram {
            path: path.into(),
            interactive: false,
            then: None,
            ..interactor.clone()
        };
        let data = CaseData { checker: Checker::Program(second).into(), ..data.clone() };
        self.check_with(&data, &|| written.open(), sandbox)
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
        let path = |name: &str| format!("{scratch}/{name}");
        let fill = |word: &String| {
            let with = |word: String, name: &str| word.replace(&format!("{{{name}}}"), &path(name));
            ["input", "output", "answer", FEEDBACK].into_iter().fold(word.clone(), with)
        };
        let before_args = |names: [&str; 3]| [&names.map(path)[..], &checker.args].concat();
        let arguments = match checker.protocol {
            Protocol::Kattis => before_args(["input", "answer", &feedback]),
            Protocol::Testlib => before_args(["input", "output", "answer"]),
            Protocol::ExitCode => checker.args.iter().map(fill).collect(),
        };
        let mut files = vec![
            ("input".to_owned(), data.input.content.open().or_judge("cannot read the input")?),
            ("answer".to_owned(), data.answer.open().or_judge("cannot read the answer")?),
            (feedback, Box::new(io::empty())),
        ];
        for (name, content) in &data.feedback {
            files.push((
                format!("{FEEDBACK}/{name}"),
                content.open().or_judge("cannot read a file of the last pass")?,
            ));
        }
        let command = program.as_tool(&arguments, self.scaled(checker.time_limit));
        Ok((program, command, RunInput { stdin: None, files }))
    }

    pub(super) fn read_check(
        &self,
        checker: &CheckerProgram,
        program: &Program,
        measured: &Measurements,
        sandbox: &mut Sandbox,
    ) -> Result<CaseVerdict> {
        let feedback = feedback_folder(sandbox)?;
        let (objective, mut stdout) = (self.problem.objective.as_ref(), Vec::new());
        if checker.protocol == Protocol::ExitCode || objective.is_some() && !checker.interactive {
            let mut start = sandbox.output().take(MAX_STDOUT_BYTES);
            start.read_to_end(&mut stdout).or_judge("cannot read the checker's output")?;
        }
        let printed = (&*program.clean_output(&stdout), &*program.clean_output(&measured.stderr));
        let mut check = judge::by_program(checker, measured, printed, &feedback);
        let goes_on = checker.passes.is_some() && feedback.join(NEXT_INPUT).exists();
        if let Some(objective) = objective.filter(|_| !goes_on) {
            judge::read_objective(&mut check, objective, printed, &feedback);
        }
        Ok(check)
    }
}

/// Where the checker that ran last in this sandbox wrote its files.
pub(super) fn feedback_folder(sandbox: &mut Sandbox) -> Result<PathBuf> {
    let feedback = sandbox.scratch_path()?.join(FEEDBACK);
    // The checker could have put a link there, which would lead out of its sandbox.
    Ok(if feedback.is_symlink() { "/dev/null".into() } else { feedback })
}
