//! Turns a Kattis problem package, or a task from Competitive Companion, into a problem and submissions of a course.

mod best_scores;
mod cases;
mod companion;
mod companion_port;
mod comparison;
mod context;
mod data;
mod error;
mod find;
mod group;
mod labels;
mod last_key;
mod latex;
#[cfg(test)]
mod latex_tests;
mod legacy_scoring;
mod memory;
mod metadata;
mod new_course;
mod package;
mod program;
mod read_program;
mod scoring;
mod solutions;
mod spec_text;
mod stage;
mod statement;
mod steps;
mod timing;
mod tools;
mod yaml;

use std::collections::BTreeMap;

pub use companion::Task;
pub use companion_port::{CompanionPort, MAX_TASK_BYTES};
pub use error::ImportError;
pub use find::find_packages;
pub use new_course::NewCourse;
pub use package::Package;
pub use timing::TimeLimit;

use crate::model::{Checker, CheckerProgram, Course, Problem, Protocol, Result, text};
use crate::run::Engine;
use context::{Grade, Import};
use error::ImportResult;
use metadata::Metadata;
use scoring::Scheme;
use spec_text::Spec;
use stage::StagedProblem;

/// Stands for the points until the solutions have shown what can be earned.
const UNKNOWN_POINTS: f64 = 1e11;

pub struct Imported {
    pub problem: Problem,
    /// The package's cases that repeat another, and were joined with it.
    pub repeats: usize,
    pub solutions: usize,
    pub time_limit: Option<TimeLimit>,
    /// Everything that was left out, or that is judged differently than the package says.
    pub notes: Vec<String>,
}

pub fn import(
    package: &Package,
    course: &Course,
    engine: &Engine,
    grade: Grade<'_>,
) -> ImportResult<Imported> {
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
        let scheme = &scoring::scheme(&data, metadata, checker_scores, &mut self.notes)?;
        let groups = scheme.groups();
        let harnesses = self.harnesses()?;
        let sharing = cases::Sharing {
            scores_in_points: checker_scores
                && checker.as_ref().is_some_and(|it| it.may_write_points),
            hides_samples: metadata.is_interactive,
        };
        let mut cases = cases::copy(package, &data, groups, &sharing, &self.stage)?;
        let has_steps = matches!(scheme, Scheme::Steps);
        let steps = if has_steps { self.steps(&data.root, &cases)? } else { Vec::new() };
        let stated_points = match has_steps {
            true if !metadata.is_scoring => Some(100.0),
            true => legacy_scoring::highest_total(&data.root, checker_scores)?,
            false => Some(groups.iter().map(|group| group.points).sum()),
        };
        if legacy_scoring::ignores_samples(&data.root) && cases.put_samples_last() > 0 && !has_steps
        {
            let note =
                "the package ignores its samples; here failing one costs no points, but is not AC";
            self.notes.push(note.to_owned());
        }
        let mut checkers = BTreeMap::new();
        for case in &cases.list {
            let flags = &case.settings.checker_flags[..];
            checkers.insert(flags, self.case_checker(checker.as_ref(), flags, &case.name)?);
        }
        let is_exact = |flags| comparison::Flags::parse(flags).is_ok_and(|it| it.space_sensitive);
        let is_exact = checker.is_none() && checkers.keys().copied().any(is_exact);
        let label_rules = labels::LabelRules {
            is_legacy: metadata.is_legacy,
            points: stated_points.unwrap_or(UNKNOWN_POINTS),
            has_a_group_worth_nothing: groups
                .iter()
                .any(|it| it.name != "sample" && it.points == 0.0),
            checker_scores,
            has_objective: matches!(scheme, Scheme::Objective(..)),
            reports_the_worst: data.root.any(&legacy_scoring::reports_the_worst),
        };
        let solutions = self.solutions(&labels::Labels::read(package, label_rules)?, &harnesses)?;
        self.note_slow_python(&solutions);
        let (validators, statement) = (self.validators(&data)?, self.statement()?);
        self.note_unread(&data)?;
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
            harnesses: &harnesses,
            checkers: &checkers,
            cases: &cases.list,
            scheme,
            steps: &steps,
            points: stated_points.unwrap_or(UNKNOWN_POINTS),
            solutions,
        };
        self.fill_in_limits(&mut spec)?;
        self.fill_in_scores(&mut spec)?;
        self.commit(spec, cases.repeats)
    }

    /// Derives the limits that the package does not state, by grading its solutions.
    fn fill_in_limits(&mut self, spec: &mut Spec<'_>) -> Result<()> {
        if self.metadata.time_limit.is_none() {
            let staged = self.load(&spec.render(&[])?)?;
            spec.time_limit = self.derive_time_limit(&staged, &spec.solutions)?;
        }
        if self.metadata.memory_mib.is_none() {
            let staged = self.load(&spec.render(&[])?)?;
            spec.memory_mib =
                self.lower_memory_limit(&staged, &spec.solutions)?.unwrap_or(spec.memory_mib);
        }
        Ok(())
    }

    /// Derives the best values of an objective, and points that the package does not state.
    fn fill_in_scores(&mut self, spec: &mut Spec<'_>) -> Result<()> {
        if let Scheme::Objective(goal, _) = spec.scheme {
            self.save_best_values(&self.load(&spec.render(&[])?)?, &spec.solutions, *goal)?;
        } else if spec.points == UNKNOWN_POINTS {
            let staged = self.load(&spec.render(&[])?)?;
            spec.points = self.highest_score(&staged, &spec.solutions)?.unwrap_or(100.0);
            // A partly accepted solution must stay below the points.
            for (_, high) in
                spec.solutions.iter_mut().filter_map(|it| it.expectation.score.as_mut())
            {
                *high =
                    if *high > spec.points { text::round_score(spec.points - 0.01) } else { *high };
            }
        }
        Ok(())
    }

    /// Names the parts of the package that no step has read.
    fn note_unread(&mut self, data: &data::TestData<'_>) -> Result<()> {
        #[rustfmt::skip]
        const READ: [&str; 11] = [
            "data", "submissions", "include", "statement", "problem_statement", "attachments", "graders",
            "input_validators", "input_format_validators", "output_validator", "output_validators",
        ];
        for attachment in self.package.list("attachments")? {
            self.leave_out(&attachment, "a problem has no attachments");
        }
        for entry in self.package.list("")? {
            if self.package.is_folder(&entry) && !READ.contains(&&*entry) {
                self.leave_out(&entry, data::NOT_JUDGED);
            }
        }
        data.left_out.iter().for_each(|(file, reason)| self.leave_out(file, *reason));
        Ok(())
    }

    /// Checks that the spec loads, and moves the problem into the course.
    fn commit(self, spec: Spec<'_>, repeats: usize) -> ImportResult<Imported> {
        let notes = self.all_notes();
        let text = spec.render(&notes)?;
        let mut problem = self.load(&text)?.problems.remove(0);
        problem.spec = self.course.root.join(format!("problems/{}.toml", self.package.id));
        self.engine.host.cancel.check()?;
        self.stage.commit(&text)?;
        let (solutions, time_limit) = (spec.solutions.len(), spec.time_limit);
        Ok(Imported { problem, repeats, solutions, time_limit, notes })
    }

    /// The checker of a case that has these flags.
    fn case_checker(
        &self,
        program: Option<&tools::ImportedChecker>,
        flags: &[String],
        case: &str,
    ) -> Result<Checker> {
        let Some(program) = program else {
            let flags = comparison::Flags::parse(flags);
            let fault = |cause| self.package.fault(&format!("data/{case}.in"), cause);
            return Ok(Checker::Compare(flags.map_err(fault)?.comparison()));
        };
        Ok(Checker::Program(CheckerProgram {
            path: format!("{}/{}", self.package.id, program.path).into(),
            args: flags.to_vec(),
            protocol: Protocol::Kattis,
            interactive: self.metadata.is_interactive,
            time_limit: spec_text::duration(self.metadata.checker_time),
            reject: Vec::new(),
            passes: self.metadata.passes,
            then: None,
        }))
    }
}
