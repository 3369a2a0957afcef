//! Judges the files that a solution must leave in its working folder.

use std::io::{self, Read};

use super::blob::{excerpt, normalised};
use super::execute::RunOutput;
use super::judged_run::{EXCERPT_BYTES, EXCERPT_LINES};
use super::{Blob, PreparedProblem};
use crate::cache::Key;
use crate::judge::{self, CaseVerdict};
use crate::matcher;
use crate::model::{AnswerFile, Context, Effects, Result, Verdict, WantedExit, text};
use crate::sandbox::{Output, Sandbox};

/// The verdict for a run that did not write the file which takes the place of stdout. A program
/// that is meant to fail need not write it.
pub(super) fn missing_output(run: &RunOutput, exit: WantedExit) -> Option<CaseVerdict> {
    let message = match run.measured.output {
        0 => "the program did not write its output file",
        _ => "the program printed on stdout, and did not write its output file",
    };
    let is_missing = run.lacks_output_file && exit == WantedExit::SUCCESS;
    is_missing.then(|| CaseVerdict::new(Verdict::Wa, message))
}

impl PreparedProblem<'_> {
    /// The verdict on the first file that the latest run in `sandbox` left out or got wrong.
    pub(super) fn first_wrong_file(
        &self,
        effects: &Effects<Blob>,
        sandbox: &mut Sandbox,
    ) -> Result<Option<CaseVerdict>> {
        for (name, expected) in &effects.files {
            let mut judged = match sandbox.left_file(name)? {
                Some(file) => self
                    .compare_file(expected, &file)
                    .or_judge(format_args!("cannot compare {name}"))?,
                None => {
                    CaseVerdict::new(Verdict::Wa, "a file that the program must write is missing")
                }
            };
            if judged.verdict != Verdict::Ac {
                judged.detail.answer_file = Some(text::one_line(name));
                return Ok(Some(judged));
            }
        }
        Ok(None)
    }

    fn compare_file(&self, expected: &AnswerFile<Blob>, file: &Output) -> io::Result<CaseVerdict> {
        // The same bytes are always right, even if they are not text or have no final newline.
        if Key::of_stream(&mut file.clone())? == expected.answer.key {
            return Ok(CaseVerdict::new(Verdict::Ac, ""));
        }
        let binary = self.problem.binary;
        let answer = || Ok(normalised(expected.answer.open()?, binary));
        // A program that edits a given file may keep its BOM.
        let content = || -> Box<dyn Read> {
            match binary {
                true => Box::new(file.clone()),
                false => self.normalised_output(matcher::without_bom(file.clone())),
            }
        };
        let mut judged = judge::by_comparison(expected.comparison, &answer, &|| Ok(content()))?;
        if judged.verdict != Verdict::Ac {
            judged.message = "a file differs from its answer";
            judged.detail.output = Some(excerpt(content(), EXCERPT_LINES, EXCERPT_BYTES));
        }
        Ok(judged)
    }
}
