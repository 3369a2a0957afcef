//! JUnit XML: a suite for each problem, and a test for each submission.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::plain;
use crate::model::{Report, SubmissionResult, Verdict};

/// Shared among the failures. GitLab takes no file of 30 MB, and escaping may grow a text sixfold.
const EXPLANATION_BYTES: usize = 4 << 20;

pub(super) struct JunitTest<'a> {
    pub problem: &'a str,
    pub submission: &'a str,
    pub student: Option<&'a str>,
    pub milliseconds: f64,
    pub status: TestCaseStatus,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let failures = report.results.iter().filter(|result| !result.as_expected).count();
    let max_bytes = EXPLANATION_BYTES / failures.max(1);
    let tests = report.results.iter().map(|result| JunitTest {
        problem: &result.problem,
        submission: &result.submission,
        student: result.student.as_deref(),
        milliseconds: result.cases.iter().map(|case| case.cpu_ms).sum(),
        status: status(result, max_bytes),
    });
    write_tests("gavel", tests, out)
}

pub(super) fn status(result: &SubmissionResult, max_bytes: usize) -> TestCaseStatus {
    let status = match result.verdict {
        Some(Verdict::Je) => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ if result.as_expected => return TestCaseStatus::success(),
        _ if plain::is_stopped(result) => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    explained(
        status,
        result.outcome().name(),
        &plain::headline(result),
        &plain::explanation(result, max_bytes),
    )
}

/// Fills in a failure. The headline is repeated in the text, because GitLab shows no attribute.
pub(super) fn explained(
    mut status: TestCaseStatus,
    kind: &str,
    headline: &str,
    explanation: &str,
) -> TestCaseStatus {
    let text = format!("{headline}\n{explanation}");
    status.set_type(kind).set_message(headline).set_description(text.trim_end());
    status
}

pub(super) fn write_tests<'a>(
    title: &str,
    tests: impl Iterator<Item = JunitTest<'a>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut suites: Vec<TestSuite> = Vec::new();
    let mut suite_of = HashMap::new();
    let mut uses: HashMap<(usize, String), usize> = HashMap::new();
    let mut total = Duration::ZERO;
    for test in tests {
        let problem = plain::name(test.problem);
        let index = *suite_of.entry(problem.clone()).or_insert_with(|| {
            suites.push(TestSuite::new(&problem));
            suites.len() - 1
        });
        let file = plain::name(test.submission);
        let mut name = match test.student {
            Some(student) => format!("{}: {file}", plain::name(student)),
            None => file.clone(),
        };
        // GitLab drops a test whose name it has seen.
        let count = uses.entry((index, name.clone())).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            name += &format!(" ({count})");
        }
        let time = Duration::try_from_secs_f64(test.milliseconds / 1000.0).unwrap_or_default();
        let mut case = TestCase::new(name, test.status);
        case.set_classname(problem).set_time(time).extra.insert("file".into(), file.into());
        let suite = &mut suites[index];
        suite.set_time(suite.time.unwrap_or_default().saturating_add(time)).add_test_case(case);
        total = total.saturating_add(time);
    }
    let mut document = quick_junit::Report::new(title);
    document.set_time(total).add_test_suites(suites);
    out.write_all(document.to_string().map_err(io::Error::other)?.as_bytes())
}
