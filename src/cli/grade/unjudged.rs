//! Sample files that have no answer. They are run, and their output is shown.

use crate::cli::console;
use crate::model::{CaseResult, Course, Report, SubmissionResult, Verdict, text};

/// The runs that ended well, but whose output nothing has judged.
pub fn cases<'a>(course: &Course, report: &'a Report) -> Vec<&'a CaseResult> {
    let of_result = |result: &'a SubmissionResult| {
        let problem = course.find_problem(&result.problem).map(|index| &course.problems[index]);
        let cases = problem.filter(|it| it.has_found_samples).map_or(&[][..], |it| &it.cases);
        let unanswered = Vec::from_iter(
            cases.iter().filter(|it| it.effects.ignores_output).map(|it| it.name.clone()),
        );
        result
            .cases
            .iter()
            .filter(move |it| it.verdict == Verdict::Ac && unanswered.contains(&it.name))
    };
    report.results.iter().flat_map(of_result).collect()
}

pub fn warn(cases: &[&CaseResult]) {
    if !cases.is_empty() {
        let count = text::count(cases.len(), "output");
        console::warn(&format!(
            "{count} had no answer to be compared with; AC there means only that the program ended well"
        ));
    }
}
