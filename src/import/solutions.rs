//! Copies the jury's solutions from their labelled folders into one.

use std::collections::{HashMap, HashSet};

use super::context::Import;
use super::labels::{Label, Labels};
use super::package::base;
use super::program::PackageProgram;
use super::tools::{Harnesses, language_name};
use crate::files;
use crate::model::{Course, Expectation, Language, Result, Submission, SubmissionResult};

pub struct Solution {
    /// Its name in `submissions/<id>/`.
    pub name: String,
    pub language: String,
    pub expectation: Expectation,
    pub bounds_time_limit: bool,
}

impl Import<'_> {
    /// Grades some of the solutions. `staged` holds only this problem.
    pub(super) fn grade_staged<'s>(
        &self,
        staged: &Course,
        solutions: impl Iterator<Item = &'s Solution>,
    ) -> Result<Vec<SubmissionResult>> {
        let submission = |solution: &Solution| Submission {
            problem: 0,
            path: self.stage.submissions().join(&solution.name),
            label: solution.name.clone(),
            expectation: Some(solution.expectation.clone()),
            ..Submission::default()
        };
        let report = (self.grade)(staged, &solutions.map(submission).collect::<Vec<_>>());
        self.engine.host.cancel.check().map(|()| report.results)
    }

    pub(super) fn solutions(
        &mut self,
        labels: &Labels<'_>,
        harnesses: &Harnesses,
    ) -> Result<Vec<Solution>> {
        let package = self.package;
        let mut entries = Vec::new();
        for folder in package.list("submissions")? {
            if package.is_folder(&folder) {
                entries.extend(package.list(&folder)?);
            } else if base(&folder) != "submissions.yaml" {
                self.leave_out(&folder, "in no label's folder");
            }
        }
        // In lower case, as the course may move to a disk that ignores case.
        let mut uses: HashMap<String, usize> = HashMap::new();
        for entry in &entries {
            *uses.entry(base(entry).to_lowercase()).or_default() += 1;
        }
        let (mut solutions, mut taken) = (Vec::new(), HashSet::new());
        for entry in &entries {
            let folder = entry.split('/').nth(1).unwrap_or_default();
            let Some(mut label) = labels
                .of(folder, base(entry))?
                .or_else(|| labels.in_source(&self.program(entry).ok()?))
            else {
                self.leave_out(entry, format!("`{folder}` is not a label of the format"));
                continue;
            };
            let mut program = self.program(entry)?;
            // BAPCtools lets these folders decide.
            let is_standard = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"]
                .contains(&folder);
            match labels.in_source(&program).filter(|_| label.expectation.score.is_none()) {
                Some(own) if !is_standard => label.expectation = own.expectation,
                Some(own) if own.expectation.verdicts != label.expectation.verdicts => {
                    self.leave_out(entry, "only its @EXPECTED_RESULTS@, since its folder decides");
                }
                _ => {}
            }
            let language = self.language_of(&program)?.and_then(|language| {
                why_unusable(&program, language, &label).map_or(Ok(language), Err)
            });
            let language = match language {
                Ok(language) => language,
                Err(cause) => {
                    self.leave_out(entry, cause);
                    continue;
                }
            };
            let mut name = program.name.clone();
            let mut is_ambiguous = uses[&base(entry).to_lowercase()] > 1;
            while is_ambiguous || taken.contains(&name.to_lowercase()) {
                is_ambiguous = false;
                name = format!("{folder}-{name}");
                // A harness may look for the file by its name, which a folder around it keeps.
                program.is_folder |= harnesses.exist;
            }
            taken.insert(name.to_lowercase());
            if label.is_simplified {
                self.notes.push(format!(
                    "{entry} is held to its overall result, and not to that of each group or to a message"
                ));
            }
            self.stage.write_submission(&name, &program)?;
            solutions.push(Solution {
                name,
                language: language.name.clone(),
                expectation: label.expectation,
                bounds_time_limit: label.bounds_time_limit,
            });
        }
        Ok(solutions)
    }
}

fn why_unusable(program: &PackageProgram, language: &Language, label: &Label) -> Option<String> {
    let sources = program.files.iter().filter(|(name, _)| language.owns(name.as_ref())).count();
    let is_main = |entry: &&String| {
        files::stem_of(entry.as_ref()).trim_matches('_').eq_ignore_ascii_case("main")
    };
    if let Some(code) = label.language.as_ref().filter(|it| language_name(it) != language.name) {
        Some(format!("submissions.yaml asks for the language `{code}`"))
    } else if let Some(entry) = label.entry_point.as_ref().filter(|it| sources > 1 && !is_main(it))
    {
        Some(format!("it starts in `{entry}`, and not in `main`"))
    } else if label.expectation.verdicts.is_empty() && label.expectation.score.is_none() {
        Some("no result could meet all that submissions.yaml asks".to_owned())
    } else {
        None
    }
}
