//! Finds the cases that may be wrong themselves, and the results that the machine may have decided.

use std::collections::{HashMap, HashSet};

use super::ClassInfo;
use crate::model::{Report, SubmissionResult, Verdict, text};

/// If fewer students than this ran a case, their failures say little about it.
const MIN_STUDENTS: usize = 3;
const MIN_PERCENT_FAILED: usize = 80;

/// A case that may be wrong itself.
pub struct FlaggedCase<'a> {
    pub problem: &'a str,
    pub case: &'a str,
    pub why: String,
}

impl SubmissionResult {
    /// Describes its TLEs that are so near the limit that they may pass on another run.
    pub fn near_limit_words(&self) -> Option<String> {
        let nearest = self.cases_near_limit().min_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))?;
        let others = match self.cases_near_limit().count() - 1 {
            0 => String::new(),
            count => format!(", and {}", text::count(count, "more case")),
        };
        let (took, limit) = (text::time(nearest.cpu_ms), text::time(self.time_limit_ms?));
        Some(format!("case {} took {took} of {limit}{others}", nearest.name))
    }
}

impl ClassInfo {
    /// A line for each submission with a TLE near the limit.
    pub fn near_time_limit(&self, report: &Report) -> Vec<String> {
        let labels: HashMap<&str, String> =
            self.students.iter().map(|it| (&*it.id, it.label())).collect();
        let line = |result: &SubmissionResult| {
            let words = result.near_limit_words()?;
            let student = result.student.as_deref().and_then(|id| labels.get(id));
            Some(format!("{}, {}: {words}", student.unwrap_or(&result.submission), result.problem))
        };
        report.results.iter().filter_map(line).collect()
    }

    /// A sentence for each of `doubtful_cases`.
    pub fn flagged_cases(&self, report: &Report) -> Vec<String> {
        let sentence = |it: FlaggedCase| format!("{}, case {}: {}", it.problem, it.case, it.why);
        self.doubtful_cases(report).into_iter().map(sentence).collect()
    }

    /// The cases that the reference fails, and then those that nearly everyone fails.
    pub fn doubtful_cases<'a>(&'a self, report: &'a Report) -> Vec<FlaggedCase<'a>> {
        let mut tallies: HashMap<(&str, &str), (usize, usize)> = HashMap::new();
        for result in &report.results {
            let judged = result.cases.iter();
            for case in judged.filter(|case| ![Verdict::Skip, Verdict::Je].contains(&case.verdict))
            {
                let (failed, tried) = tallies.entry((&result.problem, &case.name)).or_default();
                *failed += usize::from(case.verdict.is_failure());
                *tried += 1;
            }
        }
        let mut flagged = Vec::new();
        let mut listed = HashSet::new();
        for failure in &self.reference_failures {
            let (problem, case, verdict) = (&*failure.problem, &*failure.case, failure.verdict);
            listed.insert((problem, case));
            flagged.push(FlaggedCase {
                problem,
                case,
                why: format!("the reference gets {verdict}"),
            });
        }
        for problem in &report.problems {
            for case in &problem.cases {
                let place = (&*problem.id, &*case.name);
                let (failed, tried) = tallies.get(&place).copied().unwrap_or_default();
                if tried >= MIN_STUDENTS
                    && failed * 100 >= tried * MIN_PERCENT_FAILED
                    && !listed.contains(&place)
                {
                    let (problem, case) = place;
                    let why = format!("{failed} of the {tried} who ran it fail it");
                    flagged.push(FlaggedCase { problem, case, why });
                }
            }
        }
        flagged
    }
}
