//! `--keep-outputs` and `--update-best`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::cli::console::{self, Console};
use crate::model::{Context, Course, Error, Problem, Report, Result, Submission, text};
use crate::report::{DIM, GOOD, safe_line};
use crate::run::KeptOutputs;
use crate::run::kept_outputs::{self, Record};

#[derive(clap::Args)]
pub struct Keeping {
    /// Write each record into the problem's `best` file, and keep its output beside that
    #[arg(long, conflicts_with_all = ["Sharding", "watch"])]
    update_best: bool,
    /// Keep every output, as DIR/PROBLEM/SUBMISSION/CASE.out
    #[arg(long, value_name = "DIR", conflicts_with = "watch")]
    keep_outputs: Option<PathBuf>,
}

impl Keeping {
    pub fn kept_outputs(&self) -> KeptOutputs {
        match (&self.keep_outputs, self.update_best) {
            (Some(_), _) => KeptOutputs::All,
            (None, true) => KeptOutputs::Records,
            (None, false) => KeptOutputs::None,
        }
    }

    /// Finds a mistake before the run, so that no output is lost.
    pub fn check(&self, course: &Course, submissions: &[Submission]) -> Result<()> {
        if let Some(folder) = &self.keep_outputs {
            let context = format!("cannot keep outputs in {}", folder.display());
            std::fs::create_dir_all(folder).or_usage(&context)?;
            tempfile::tempfile_in(folder).or_usage(context)?;
        }
        let indices = BTreeSet::from_iter(submissions.iter().map(|it| it.problem));
        let problems = || indices.iter().map(|index| &course.problems[*index]);
        if !self.update_best {
            let warnings = problems().filter_map(|problem| unused_best_file(course, problem));
            warnings.for_each(|warning| console::warn(&warning));
        } else if problems().all(|problem| problem.best_file().is_none()) {
            let words = "--update-best has no file to write; add `best = \"FILE\"` to [objective]";
            return Err(Error::Usage(words.to_owned()));
        } else if let Some(path) = problems().find_map(case_file_among_records) {
            return Err(Error::Usage(format!(
                "--update-best would keep outputs where the case file {} is; give the `best` file another name",
                course.label(path)
            )));
        }
        Ok(())
    }

    /// Saves the outputs, which last only as long as the engine. Returns what to say of them.
    pub fn save(&self, course: &Course, report: &Report) -> Result<String> {
        // One failure must not cost the other its outputs.
        let records = self.update_best.then(|| kept_outputs::update_best(course, report));
        let mut said = String::new();
        if let Some(folder) = &self.keep_outputs {
            let count = text::count(kept_outputs::save_all(report, folder)?, "output");
            said +=
                &format!("{DIM}Kept {count} in {}{DIM:#}\n", safe_line(&folder.to_string_lossy()));
        }
        if let Some(records) = records.transpose()? {
            said.extend(records.iter().map(record_line));
            said += &format!("Saved {}.\n", text::count(records.len(), "new best value"));
        }
        Ok(said)
    }

    pub fn print_hint(&self, report: &Report, console: Console) {
        if !self.update_best && report.results.iter().any(|result| result.records() > 0) {
            console.print("Add --update-best to save the records, with their outputs.\n");
        }
    }
}

fn case_file_among_records(problem: &Problem) -> Option<&Path> {
    let objective = problem.objective.as_ref()?;
    problem.cases.iter().flat_map(|case| case.files()).find(|path| objective.keeps(path))
}

fn record_line(Record { problem, case, submission, old, new }: &Record) -> String {
    let old = old.map_or(String::new(), |old| format!(" (was {})", text::number(old)));
    let line = format!("{problem}, case {case}: {}{old}, by {submission}", text::number(*new));
    format!("  {GOOD}★{GOOD:#} {}\n", safe_line(&line))
}

/// With a wrong path or wrong names, every valid output would silently be AC.
fn unused_best_file(course: &Course, problem: &Problem) -> Option<String> {
    let (path, values) = (problem.best_file()?, &problem.objective.as_ref()?.best);
    let (file, case) = (course.label(path), problem.cases.first()?.name_without_seed());
    let fault = match values.keys().next() {
        None if path.exists() => return None,
        None => "does not exist; `gavel grade --update-best` writes it".to_owned(),
        Some(_) if problem.cases.iter().any(|case| problem.best_known(case).is_some()) => {
            return None;
        }
        Some(name) => format!("names no case: it has `{name}`, and the first case is `{case}`"),
    };
    Some(format!("every valid output of `{}` is AC, because {file} {fault}", problem.id))
}
