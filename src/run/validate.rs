//! Asks a problem's validators about an input.

use super::execute::RunOutput;
use super::{Blob, PreparedProblem, TOOL_TIME, execute};
use crate::model::{CaseInput, Result, text};
use crate::sandbox::{ExitStatus, Sandbox};

const VALID: ExitStatus = ExitStatus::Exit(42);

impl PreparedProblem<'_> {
    /// What the first validator that does not accept `input` says. `None` if all accept it.
    pub fn validation_error(
        &self,
        input: &Blob,
        arguments: &[String],
        sandbox: &mut Sandbox,
    ) -> Result<Option<String>> {
        let input = &CaseInput::from_stdin(input.clone());
        for path in &self.problem.validators {
            let program = self.program(path, sandbox)?;
            let command = program.as_tool(arguments, self.scaled(TOOL_TIME));
            let RunOutput { measured, output, stderr, .. } =
                execute(&program, &command, input, sandbox)?;
            let how = match measured.stopped {
                None if measured.status == VALID => continue,
                None => format!("ended with {}, where 42 means valid", measured.status),
                Some(_) => "exceeded a limit".to_owned(),
            };
            let printed = super::blob::excerpt(output, 5, 500);
            let said = text::excerpt(stderr.trim().as_bytes(), 5, 500);
            let message = format!("{} {how}\n{printed}{said}", self.course.label(path));
            return Ok(Some(message.trim_end().to_owned()));
        }
        Ok(None)
    }

    /// The validator arguments for a generated input: those that all cases share. Arguments that
    /// differ between cases are the bounds of a group.
    pub fn shared_validator_args(&self) -> &[String] {
        let cases = &self.problem.cases;
        let first = cases.first().map_or(&[][..], |case| &case.validator_args);
        if cases.iter().all(|case| case.validator_args == *first) { first } else { &[] }
    }
}
