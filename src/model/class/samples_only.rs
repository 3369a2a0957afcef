//! Finds work that passes the samples and little else, as a program does that only prints their
//! answers. It changes no mark.

use super::Marks;
use crate::model::{CaseResult, SubmissionResult, Verdict};

/// Of this many hidden cases, one may pass by chance.
const CASES_FOR_A_LUCKY_PASS: usize = 10;
/// Of fewer hidden cases than this, even one is a large share.
const MIN_CASES_FOR_LUCK: usize = 5;

impl Marks<'_> {
    /// The ids of the problems on which this student's work passes only the samples.
    pub fn passes_only_samples(&self) -> Vec<&str> {
        let results = self.cells.iter().filter_map(|cell| cell.result);
        let is_judged = |result: &&SubmissionResult| result.verdict != Some(Verdict::Je);
        let found = results.filter(is_judged).filter(|it| only_samples_pass(&it.cases));
        found.map(|result| result.problem.as_str()).collect()
    }
}

fn only_samples_pass(cases: &[CaseResult]) -> bool {
    let samples = || cases.iter().filter(|case| case.sample);
    let hidden = || cases.iter().filter(|case| !case.sample && case.verdict != Verdict::Skip);
    let failed = || hidden().filter(|case| case.verdict.is_failure());
    let (ran, passed) = (hidden().count(), hidden().count() - failed().count());
    if ran == 0 || samples().count() == 0 || samples().any(|case| case.verdict != Verdict::Ac) {
        return false;
    }
    let lucky = if ran < MIN_CASES_FOR_LUCK { 0 } else { (ran / CASES_FOR_A_LUCKY_PASS).max(1) };
    // Many hidden cases may have a sample's answer, such as `NO`. A report has no hidden answers,
    // but the cases that failed show whether the program prints anything else.
    let repeats_a_sample =
        |case| output(case).is_some_and(|text| samples().any(|it| output(it) == Some(text)));
    let mut detailed = failed().filter(|case| case.detail.is_some()).peekable();
    passed <= lucky
        || passed * 2 <= ran && detailed.peek().is_some() && detailed.all(repeats_a_sample)
}

fn output(case: &CaseResult) -> Option<&str> {
    case.detail.as_ref()?.output.as_deref().map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Detail;

    /// A sample that is passed with `NO`, and so many hidden cases of each verdict and output.
    fn cases(hidden: &[(usize, Verdict, &str)]) -> Vec<CaseResult> {
        let case = |sample, verdict, output: &str| CaseResult {
            detail: Some(Box::new(Detail { output: Some(output.into()), ..Detail::default() })),
            ..CaseResult::unmeasured("case", sample, verdict, "")
        };
        let hidden =
            hidden.iter().flat_map(|(n, verdict, out)| vec![case(false, *verdict, out); *n]);
        hidden.chain([case(true, Verdict::Ac, "NO\n")]).collect()
    }

    #[test]
    fn next_to_no_hidden_case_may_pass() {
        for (passed, failed, expected) in [
            (0, 0, false),
            (0, 1, true),
            (1, 3, false),
            (1, 4, true),
            (2, 17, false),
            (2, 18, true),
        ] {
            let cases = cases(&[(passed, Verdict::Ac, ""), (failed, Verdict::Wa, "7")]);
            assert_eq!(only_samples_pass(&cases), expected, "{passed} and {failed}");
        }
        assert!(!only_samples_pass(&cases(&[(9, Verdict::Pa, "7")])));
    }

    #[test]
    fn up_to_half_may_pass_if_the_rest_got_a_samples_answer() {
        let half = [(5, Verdict::Ac, ""), (4, Verdict::Wa, "NO")];
        assert!(!only_samples_pass(&cases(&half)));
        for (last, expected) in [("NO", true), ("7", false)] {
            let cases = cases(&[half[0], half[1], (1, Verdict::Wa, last)]);
            assert_eq!(only_samples_pass(&cases), expected, "{last}");
        }
    }

    #[test]
    fn there_must_be_samples_and_all_must_pass() {
        let mut cases = cases(&[(3, Verdict::Wa, "7")]);
        assert!(!only_samples_pass(&cases[..3]));
        cases[3].verdict = Verdict::Pa;
        assert!(!only_samples_pass(&cases));
    }
}
