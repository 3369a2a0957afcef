//! Reasons to think that a failure is gavel's doing, and not the student's.

use std::collections::HashMap;

use memchr::memmem;
use serde::Serialize;

use super::Candidate;
use super::submitted::is_code;
use super::survey::Survey;
use crate::model::{Language, SubmissionResult, Verdict, paths, text};

/// They matter only if the submission is not accepted.
#[derive(Clone, Default, Serialize)]
pub struct Doubts {
    any_failure: Option<String>,
    compile_error: Option<String>,
    /// Files of the submission that are not in the program's working folder.
    data_files: Vec<String>,
    pub(super) has_harness_main: bool,
}

impl Doubts {
    pub(super) fn on_any_failure(&mut self, reason: String) {
        self.any_failure.get_or_insert(reason);
    }

    pub(super) fn on_compile_error(&mut self, reason: String) {
        self.compile_error.get_or_insert(reason);
    }

    /// Adds what the build of `chosen` leaves out, and each choice between two files.
    pub(super) fn add_for_folder(
        &mut self,
        survey: &Survey<'_>,
        chosen: &Candidate,
        language: &Language,
    ) {
        for (name, reason) in &survey.submitted.left_out {
            self.on_any_failure(format!("{name} was left out, because {reason}"));
        }
        for name in survey.submitted.files.keys() {
            let is_linkable = match language.name.as_str() {
                "c" | "cpp" => survey.language_of(name).is_some_and(|it| {
                    ["c", "cpp"].contains(&&*it.name) && it.name != language.name
                }),
                "java" => paths::extension(name) == "jar",
                _ => false,
            };
            if is_linkable {
                self.on_compile_error(format!(
                    "{name} was left out, because it is not a {} source",
                    language.name
                ));
            } else if !is_code(name, &survey.course.languages) && name.contains('.') {
                self.data_files.push(name.clone());
            }
        }
        let other = match chosen.package {
            Some(_) => unused_file_of_package(survey, chosen),
            None => other_version(survey, chosen),
        };
        if let Some(name) = other {
            self.on_any_failure(format!("{name} may be the version that was meant"));
        }
    }

    /// Why this result may be unfair, if it may.
    pub fn about(&self, result: &SubmissionResult) -> Option<String> {
        let reason = match result.verdict? {
            _ if result.has_unfinished_build => Some(
                "the build seems to have been stopped, and the machine may be the cause".to_owned(),
            ),
            Verdict::Ac | Verdict::Je => None,
            Verdict::Ce => self
                .compile_error
                .clone()
                .or(self.any_failure.clone())
                .or_else(|| self.second_main(result)),
            _ => self.any_failure.clone().or_else(|| self.missed_data_file(result)),
        };
        reason.map(|reason| text::one_line(&reason))
    }

    /// Students often leave a `main` that tests their function, and the linker then finds two.
    fn second_main(&self, result: &SubmissionResult) -> Option<String> {
        let printed = result.detail.as_ref()?.compiler_output.as_ref()?;
        let has_two = self.has_harness_main && printed.contains("multiple definition of `main'");
        has_two.then(|| "it has a `main` of its own, and so does the harness".to_owned())
    }

    /// Looks for a data file of the student's own in what a failed run printed on stderr.
    fn missed_data_file(&self, result: &SubmissionResult) -> Option<String> {
        let stderr = result.deciding_case()?.detail.as_ref()?.stderr.as_ref()?;
        let name = self.data_files.iter().find(|name| stderr.contains(paths::name(name)))?;
        Some(format!("it may need {name} in its working folder, which has only the case's files"))
    }
}

/// A file that could have been linked or included in place of one that was.
fn other_version<'s>(survey: &'s Survey<'_>, chosen: &Candidate) -> Option<&'s String> {
    let (files, used) = (&survey.submitted.files, survey.closure(&chosen.entry));
    let is_possible = |name: &&String| {
        !survey.is_in_test_folder(name)
            && survey.problem_of(name).is_none_or(|own| Some(own) == chosen.problem)
    };
    let mut alternatives =
        used.iter().filter_map(|name| survey.facts.get(name)).flat_map(|it| &it.alternatives);
    // A file beside the entry is the one that any build would take.
    let elsewhere = used.iter().filter(|name| paths::folder(name) != paths::folder(&chosen.entry));
    let elsewhere = HashMap::<_, _>::from_iter(elsewhere.map(|name| (paths::name(name), name)));
    let is_namesake = |name: &&String| {
        let own = elsewhere.get(paths::name(name)).filter(|_| !used.contains(*name));
        own.is_some_and(|own| files.get(*own) != files.get(*name) && !name.ends_with("__init__.py"))
    };
    (alternatives.rfind(is_possible)).or_else(|| files.keys().filter(is_namesake).find(is_possible))
}

/// A source that is named for the problem, and that the package's program does not mention.
fn unused_file_of_package<'s>(survey: &'s Survey<'_>, chosen: &Candidate) -> Option<&'s String> {
    let files = &survey.submitted.files;
    let is_mentioned = |name: &str| {
        let others = chosen.files.iter().filter(|other| *other != name && other.ends_with(".rs"));
        let declaration = format!("mod {}", paths::stem(name));
        others
            .filter_map(|other| files.get(other))
            .any(|text| memmem::find(text, declaration.as_bytes()).is_some())
    };
    let is_for_this = |name: &&String| {
        let problem = survey.own_problem(name);
        problem.is_some() && (chosen.problem.is_none() || problem == chosen.problem)
    };
    let sources =
        files.keys().filter(|name| chosen.files.contains(*name) && **name != chosen.entry);
    let is_target =
        |name: &str| ["bin", "tests", "benches"].contains(&paths::name(paths::folder(name)));
    sources.filter(is_for_this).find(|name| !is_target(name) && !is_mentioned(name))
}
