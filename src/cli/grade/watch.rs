//! `gavel grade --watch`.

use std::path::Path;
use std::time::{Duration, Instant};

use super::arguments::Arguments;
use super::plan::Plan;
use super::provisional;
use super::saves::Saves;
use super::warnings;
use super::watched;
use crate::cli::console::{self, Console};
use crate::cli::exit::Exit;
use crate::cli::options;
use crate::cli::progress::Progress;
use crate::model::{CaseResult, Course, Error, Event, Report, Result, Verdict, text};
use crate::report::{DIM, TerminalTable, safe_line, verdict_style};
use crate::run::{Engine, Selection};
use crate::{spec, stress};

/// An editor may remove a file before it writes the new one. Wait this long before reporting an
/// error.
const GRACE: Duration = Duration::from_millis(200);

struct Session<'a> {
    arguments: &'a Arguments,
    /// One for all runs, so that its toolchains and launchers stay warm.
    engine: Engine,
    console: Console,
    /// The cases that decided the latest verdicts.
    failing: Vec<String>,
    had_judge_error: bool,
}

/// Grades after each save. It ends only at Ctrl-C, or for an error that no saved file can fix.
pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (root, is_local) = match Plan::new(arguments, None) {
        Ok(Plan { course, .. }) => (course.root, course.is_local),
        Err(mistake @ Error::Usage(_)) => return Err(mistake),
        Err(cause) => (spec::find_root(Path::new(".")).map_err(|_| cause)?, false),
    };
    arguments.outputs.check()?;
    let bare = Course { root, is_local, ..spec::without_problems() };
    let (engine, console) = (arguments.running.start(&bare)?, arguments.outputs.console());
    arguments.outputs.check_guarded(&engine.host)?;
    let mut saves = Saves::new(&engine.host.cancel)?;
    let mut session =
        Session { arguments, engine, console, failing: Vec::new(), had_judge_error: false };
    let mut watched_paths = watched::paths(arguments, &bare, None);
    loop {
        let started = Instant::now();
        let outcome = Plan::new(arguments, Some(&session.engine)).and_then(|mut plan| {
            let known = watched_paths.sample_folders();
            watched_paths = watched::paths(arguments, &plan.course, Some(&plan));
            saves.watch(&watched_paths)?;
            // A file may have come into a new folder before that was watched.
            if watched_paths.sample_folders() != known {
                plan = Plan::new(arguments, Some(&session.engine))?;
                watched_paths.samples = plan.samples.clone();
                saves.watch(&watched_paths)?;
            }
            session.grade(&plan, started)
        });
        let mut saved = None;
        if let Err(error) = outcome {
            saves.watch(&watched_paths)?;
            saved = saves.next(GRACE)?;
            if saved.is_none() && error != Error::Interrupted {
                console::error(&error);
            }
        }
        if saved.is_none() {
            console.print(&format!("{DIM}Watching for a save; Ctrl-C stops.{DIM:#}\n"));
            saved = saves.next(Duration::MAX)?;
        }
        let name = safe_line(&bare.label(&saved.unwrap_or_default()));
        console.print(&format!("\n{DIM}━━ {name} changed{DIM:#}\n"));
    }
}

impl Session<'_> {
    /// Grades once. If a file is saved meanwhile, it returns `Interrupted` and writes no report.
    fn grade(&mut self, plan: &Plan, started: Instant) -> Result<()> {
        if self.had_judge_error || !self.engine.builder.has_current_toolchains() {
            self.engine.refresh();
        }
        self.arguments.keeping.check(&plan.course, &plan.submissions)?;
        self.engine.builder.forget_host_builds();
        self.arguments.print_samples(&plan.course, &plan.samples);
        let (outcome, report) =
            provisional::beside(&self.engine, plan, self.console, |end_provisional| {
                let mut report = match plan.submissions.len() {
                    1 => self.grade_one(plan, end_provisional),
                    _ => self.grade_several(plan),
                };
                (self.conclude(plan, &mut report, started), report)
            });
        self.had_judge_error =
            report.results.iter().any(|result| result.verdict == Some(Verdict::Je));
        // A build that fails has no cases, and says nothing of those that failed before it.
        if !report.interrupted && report.results.iter().any(|result| !result.cases.is_empty()) {
            let deciding = report.results.iter().filter_map(|result| result.deciding_case());
            self.failing = deciding.map(|case| case.name.clone()).collect();
        }
        outcome
    }

    fn conclude(&self, plan: &Plan, report: &mut Report, started: Instant) -> Result<()> {
        self.engine.host.cancel.check()?;
        stress::explain_report(&self.engine, &plan.course, &plan.submissions, report);
        self.engine.host.cancel.check()?;
        self.arguments.stamp(report, &plan.course, started);
        options::print_warnings(&self.engine);
        warnings::print_hidden_failures(&plan.course, &plan.submissions, report);
        self.arguments.conclude(&plan.course, report, started).map(drop)
    }

    /// Prints the samples, and the case that failed last, as soon as each is judged.
    fn grade_one(
        &self,
        Plan { course, submissions, selection, .. }: &Plan,
        end_provisional: &(dyn Fn() + Sync),
    ) -> Report {
        let mut first = self.failing.clone();
        if first.is_empty() {
            let cases = course.problems[submissions[0].problem].cases.iter();
            first.extend(cases.filter(|case| case.sample).map(|case| case.name.clone()));
        }
        let selection = Selection { first, ..selection.clone() };
        self.engine.grade(course, submissions, &selection, &|event| match event {
            Event::Case { result, .. } if result.sample || self.failing.contains(&result.name) => {
                end_provisional();
                self.console.print(&case_line(result));
            }
            Event::Graded { result, .. } if self.engine.host.cancel.check().is_ok() => {
                end_provisional();
                let row = (result.problem.as_str(), result.submission.as_str());
                self.console.print(&TerminalTable::new([row].into_iter()).row(result));
            }
            _ => {}
        })
    }

    fn grade_several(&self, Plan { course, submissions, selection, .. }: &Plan) -> Report {
        let selection = Selection { first: self.failing.clone(), ..selection.clone() };
        let progress = Progress::new(course, submissions, Some(self.console));
        let observe = |event: Event<'_>| {
            if self.engine.host.cancel.check().is_ok() {
                progress.observe(event);
            }
        };
        let report = self.engine.grade(course, submissions, &selection, &observe);
        progress.finish();
        report
    }
}

fn case_line(case: &CaseResult) -> String {
    let (verdict, style) = (case.verdict, verdict_style(Some(case.verdict)));
    let kind = if case.sample { "sample" } else { "failed last time" };
    let (name, time) = (safe_line(&case.name), text::time(case.cpu_ms));
    format!("{style}{verdict:<3}{style:#} on case {name} {DIM}({kind}, {time}){DIM:#}\n")
}
