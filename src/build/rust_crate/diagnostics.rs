//! Reads what rustc and clippy print under `--error-format=json`.

use serde::Deserialize;

use crate::build::recipe::Step;
use crate::build::tool_run::run_tool;
use crate::build::tree::Tree;
use crate::build::{Builder, Recipe, Rejection};
use crate::model::Result;
use crate::sandbox::Sandbox;

const MAX_BYTES: usize = 8 << 20;

#[derive(Deserialize)]
pub struct Diagnostic {
    pub level: String,
    pub message: String,
    pub code: Option<Code>,
    spans: Vec<Span>,
    /// As the compiler would print it for a person.
    pub rendered: String,
}

#[derive(Deserialize)]
pub struct Code {
    pub code: String,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: String,
    pub byte_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Diagnostic {
    /// Where it is. Inside a macro, that is the outermost call.
    pub fn places(&self) -> impl Iterator<Item = &Span> {
        let primary = self.spans.iter().filter(|span| span.is_primary);
        primary.filter_map(|span| {
            std::iter::successors(Some(span), |it| Some(&it.expansion.as_ref()?.span)).last()
        })
    }

    pub fn is_error(&self) -> bool {
        self.level == "error" && !self.message.starts_with("aborting due to")
    }
}

impl Builder {
    /// Runs a step of rustc or clippy. Also returns its rejection, if it fails.
    pub(super) fn diagnose(
        &self,
        recipe: &Recipe,
        step: &Step,
        files: &Tree,
        sandbox: &mut Sandbox,
    ) -> Result<(Vec<Diagnostic>, Option<Rejection>)> {
        let mut command = self.step_command(recipe, step, sandbox)?;
        command.argv.push("--error-format=json".to_owned());
        command.limits.stderr = MAX_BYTES;
        let measured = run_tool(sandbox, &command, files)?;
        let (mut diagnostics, mut errors) = (Vec::new(), Vec::new());
        for line in measured.stderr.split_inclusive(|byte| *byte == b'\n') {
            match serde_json::from_slice::<Diagnostic>(line) {
                Ok(found) => {
                    errors.extend(found.rendered.bytes().filter(|_| found.is_error()));
                    diagnostics.push(found);
                }
                Err(_) => errors.extend(line),
            }
        }
        let rejection = (!measured.succeeded())
            .then(|| Rejection::of_tool(&measured, &command.limits, &errors));
        Ok((diagnostics, rejection))
    }
}
