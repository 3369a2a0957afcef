//! Saves the outputs of a run: all of them, or those that set a record.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use crate::files;
use crate::model::{CaseResult, Context, Course, Error, Objective, Report, Result, Verdict, paths};
use crate::spec::best;

/// A new best known value.
pub struct Record {
    pub problem: String,
    pub case: String,
    pub submission: String,
    pub old: Option<f64>,
    pub new: f64,
}

fn save(output: &Path, destination: &Path) -> Result<()> {
    let copy = |out: &mut dyn std::io::Write| files::copy(&mut File::open(output)?, out).map(drop);
    fs::create_dir_all(files::folder_of(destination))
        .and_then(|()| files::write_atomically(destination, copy))
        .or_judge(format_args!("cannot write {}", destination.display()))
}

/// Writes each output as `PROBLEM/SUBMISSION/CASE.out` in `folder`. Returns how many there were.
pub fn save_all(report: &Report, folder: &Path) -> Result<usize> {
    let mut count = 0;
    for result in &report.results {
        let own = format!("submissions/{}/", result.problem);
        let name = result.submission.strip_prefix(&own).unwrap_or(&result.submission);
        for case in &result.cases {
            let Some(output) = &case.output_file else { continue };
            let path = paths::safe_path(&format!("{}/{name}/{}.out", result.problem, case.name));
            save(output, &folder.join(path))?;
            count += 1;
        }
    }
    Ok(count)
}

/// Writes each value that beats the best known one into the problem's file, and keeps its output.
pub fn update_best(course: &Course, report: &Report) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for problem in &course.problems {
        let Some(objective @ Objective { best_file: Some(file), .. }) = &problem.objective else {
            continue;
        };
        let unreadable = |cause: String| Error::Usage(format!("{}: {cause}", course.label(file)));
        // The file may have changed during the run.
        let known = best::read(file).map_err(unreadable)?;
        let mut found = Vec::new();
        for (submission, case, new) in best_runs(report, &problem.id, objective) {
            let (name, output) = (case.name_without_seed(), case.output_file.as_ref());
            let old = known.get(name).copied();
            let is_record = old.is_none_or(|old| objective.goal.is_better(new, old));
            if let Some((output, kept)) =
                output.zip(objective.record_file(name)).filter(|_| is_record)
            {
                save(output, &kept)?;
                found.push((name, new));
                let [problem, case, submission] = [&problem.id, name, submission].map(String::from);
                records.push(Record { problem, case, submission, old, new });
            }
        }
        if !found.is_empty() {
            let text = best::with_values(Some(file), &found).map_err(unreadable)?;
            files::write_atomically(file, |out| out.write_all(text.as_bytes()))
                .or_judge(format_args!("cannot write {}", file.display()))?;
        }
    }
    Ok(records)
}

/// For each case, the submission and the run with the best kept output, and its value.
fn best_runs<'a>(
    report: &'a Report,
    problem: &str,
    objective: &Objective,
) -> Vec<(&'a str, &'a CaseResult, f64)> {
    let mut best: BTreeMap<&str, (&str, &CaseResult, f64)> = BTreeMap::new();
    for result in report.results.iter().filter(|result| result.problem == problem) {
        let kept = result.cases.iter().filter(|case| case.output_file.is_some());
        for case in kept.filter(|case| case.verdict == Verdict::Ac) {
            let Some(value) = case.objective else { continue };
            let run = (&*result.submission, case, value);
            let so_far = best.entry(case.name_without_seed()).or_insert(run);
            if objective.goal.is_better(value, so_far.2) {
                *so_far = run;
            }
        }
    }
    let mut runs: Vec<_> = best.into_values().collect();
    runs.sort_by(|a, b| natord::compare(a.1.name_without_seed(), b.1.name_without_seed()));
    runs
}
