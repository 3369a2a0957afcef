//! Turns a Kattis problem package into a problem and submissions of a course.

mod cases;
mod comparison;
mod data;
mod find;
mod labels;
mod latex;
mod legacy_scoring;
mod memory;
mod metadata;
mod new_course;
mod package;
mod program;
mod scoring;
mod solutions;
mod spec_text;
mod stage;
mod statement;
mod timing;
mod tools;
mod unzip;
mod yaml;

use std::collections::BTreeMap;

pub use find::find_packages;
pub use new_course::NewCourse;
pub use package::Package;
pub use timing::TimeLimit;

use crate::model::{Course, Error, Problem, Report, Result, Submission, SubmissionResult, text};
use crate::run::Engine;
use metadata::Metadata;
use solutions::Solution;
use spec_text::Spec;
use stage::StagedProblem;

/// Grades the given submissions. The caller supplies it, so that it can show progress.
pub type Grade<'a> = &'a dyn Fn(&Course, &[Submission]) -> Report;

pub struct Imported {
    pub problem: Problem,
    /// The package's cases that repeat another, and were joined with it.
    pub repeats: usize,
    pub solutions: usize,
    pub time_limit: Option<TimeLimit>,
    /// Everything that was left out, or that is judged differently than the package says.
    pub notes: Vec<String>,
}

/// Why a package was not imported. The course is then as it was.
pub enum ImportError {
    /// The package is valid, but has a rule that gavel does not support.
    Unsupported(String),
    Failed(Error),
}

impl From<Error> for ImportError {
    fn from(error: Error) -> ImportError {
        ImportError::Failed(error)
    }
}

type ImportResult<T> = std::result::Result<T, ImportError>;

fn unsupported<T>(rule: impl Into<String>) -> ImportResult<T> {
    Err(ImportError::Unsupported(rule.into()))
}

/// One package on its way into a course.
struct Import<'a> {
    package: &'a Package,
    metadata: &'a Metadata,
    course: &'a Course,
    engine: &'a Engine,
    grade: Grade<'a>,
    stage: StagedProblem,
    notes: Vec<String>,
    /// Files, by the reason for which they were left out.
    left_out: BTreeMap<String, Vec<String>>,
}

pub fn import(
    package: &Package,
    course: &Course,
    engine: &Engine,
    grade: Grade<'_>,
) -> std::result::Result<Imported, ImportError> {
    let mut notes = Vec::new();
    let metadata = &Metadata::read(package, &mut notes)?;
    let stage = StagedProblem::new(course, &package.id)?;
    Import { package, metadata, course, engine, grade, stage, notes, left_out: BTreeMap::new() }
        .run()
}

impl Import<'_> {
    fn run(mut self) -> ImportResult<Imported> {
        let (package, metadata) = (self.package, self.metadata);
        let data = data::read(package, metadata, &mut self.notes)?;
        let checker = self.checker()?;
        let checker_scores = metadata.is_scoring
            && checker.is_some()
            && (metadata.declares_scores || !metadata.is_legacy);
        let groups = scoring::groups(&data, metadata, checker_scores, &mut self.notes)?;
        let harnesses = self.harnesses()?;
        let sharing = cases::Sharing {
            scores_in_points: checker_scores
                && checker.as_ref().is_some_and(|it| it.may_write_points),
            hides_samples: metadata.is_interactive,
        };
        let mut cases = cases::copy(package, &data, &groups, &sharing, &self.stage)?;
        if legacy_scoring::ignores_samples(&data.root) && cases.put_samples_last() > 0 {
            let note =
                "the package ignores its samples; here failing one costs no points, but is not AC";
            self.notes.push(note.to_owned());
        }
        let mut checkers = BTreeMap::new();
        for case in &cases.list {
            let flags = &case.settings.checker_flags[..];
            checkers.insert(flags, self.checker_keys(checker.as_ref(), flags, &case.name)?);
        }
        let is_exact = |flags| comparison::Flags::parse(flags).is_ok_and(|it| it.space_sensitive);
        let is_exact = checker.is_none() && checkers.keys().copied().any(is_exact);
        let label_rules = labels::LabelRules {
            is_legacy: metadata.is_legacy,
            points: groups.iter().map(|group| group.points).sum(),
            checker_scores,
            reports_the_worst: data.root.any(&legacy_scoring::reports_the_worst),
        };
        let solutions = self.solutions(&labels::Labels::read(package, label_rules)?, &harnesses)?;
        if solutions.iter().any(|solution| self.is_slow_python(solution)) {
            self.notes.push(
                "juries time Python with PyPy, so its solutions may be too slow here; in gavel.toml, \
                 set `run = [\"pypy3\", \"-B\", \"{source}\"]` under [languages.python]"
                    .to_owned(),
            );
        }
        let (validators, statement) = (self.validators(&data)?, self.statement()?);
        for attachment in package.list("attachments")? {
            self.leave_out(&attachment, "a problem has no attachments");
        }
        let seconds = metadata.time_limit.unwrap_or(timing::TIMING_LIMIT_SECONDS);
        let mut spec = Spec {
            id: &package.id,
            metadata,
            statement: statement.is_some().then_some(statement::PATH),
            title: metadata.title.clone().or(statement.and_then(|statement| statement.title)),
            time_limit: Some(TimeLimit { seconds, derivation: None }),
            memory_mib: metadata.memory_mib.unwrap_or(memory::USUAL_MIB),
            binary: cases.has_raw_bytes || is_exact && !cases.has_crlf,
            validators: &validators,
            has_harness: harnesses.exist,
            checkers: &checkers,
            cases: &cases.list,
            groups: &groups,
            solutions: &solutions,
        };
        if metadata.time_limit.is_none() {
            let staged = self.load(&spec.render(&[]))?;
            spec.time_limit = self.derive_time_limit(&staged, &solutions)?;
        }
        if metadata.memory_mib.is_none() {
            let staged = self.load(&spec.render(&[]))?;
            spec.memory_mib =
                self.lower_memory_limit(&staged, &solutions)?.unwrap_or(spec.memory_mib);
        }
        let left_out = self.left_out.iter();
        let left_out =
            left_out.map(|(why, files)| format!("left out ({why}): {}", files.join(", ")));
        let notes: Vec<String> = self.notes.iter().cloned().chain(left_out).collect();
        let text = spec.render(&notes);
        let mut problem = self.load(&text)?.problems.remove(0);
        problem.spec = self.course.root.join(format!("problems/{}.toml", package.id));
        self.engine.host.cancel.check()?;
        self.stage.commit(&text)?;
        let (repeats, time_limit) = (cases.repeats, spec.time_limit);
        Ok(Imported { problem, repeats, solutions: solutions.len(), time_limit, notes })
    }

    fn leave_out(&mut self, file: &str, reason: impl Into<String>) {
        let file = file.strip_prefix("submissions/").unwrap_or(file);
        self.left_out.entry(reason.into()).or_default().push(file.to_owned());
    }

    /// `staged` holds the problem alone.
    fn grade_staged<'s>(
        &self,
        staged: &Course,
        solutions: impl Iterator<Item = &'s Solution>,
    ) -> Result<Vec<SubmissionResult>> {
        let submission = |solution: &Solution| Submission {
            problem: 0,
            path: self.stage.submissions().join(&solution.name),
            label: solution.name.clone(),
            student: None,
            expectation: Some(solution.expectation.clone()),
        };
        let report = (self.grade)(staged, &solutions.map(submission).collect::<Vec<_>>());
        self.engine.host.cancel.check().map(|()| report.results)
    }

    fn load(&self, spec: &str) -> Result<Course> {
        self.stage.load(spec, self.course).map_err(|cause| match cause {
            Error::Spec(messages) => Error::Spec(format!(
                "{} would give a problem that is not valid; fix the setting in the package\n{messages}",
                text::one_line(&self.package.label)
            )),
            other => other,
        })
    }

    /// The lines of the `[checker]` for a case with these flags.
    fn checker_keys(
        &self,
        program: Option<&tools::ImportedChecker>,
        flags: &[String],
        case: &str,
    ) -> Result<Vec<String>> {
        let Some(program) = program else {
            let flags = comparison::Flags::parse(flags);
            let fault = |cause| self.package.fault(&format!("data/{case}.in"), cause);
            return Ok(flags.map_err(fault)?.keys());
        };
        let path = format!("{}/{}", self.package.id, program.path);
        let keys = [
            Some(format!("program = {}", spec_text::quote(&path))),
            (!flags.is_empty()).then(|| format!("args = {}", spec_text::list(flags))),
            self.metadata.is_interactive.then(|| "interactive = true".to_owned()),
            Some(format!("time_limit = \"{}s\"", self.metadata.checker_time)),
        ];
        Ok(keys.into_iter().flatten().collect())
    }
}
