//! One submission, built and ready to be tried on any input.

use std::path::Path;
use std::sync::Arc;

use super::explain;
use crate::build::{BuildResult, Program, Recipe};
use crate::judge;
use crate::model::{
    CaseKind, CaseResult, Checker, Comparison, Detail, Effects, FileRole, Result, Submission,
    Verdict, WantedExit,
};
use crate::run::{Blob, CaseData, PreparedProblem, Worker};

pub struct StressTarget<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    /// False if the checker needs an answer and no reference can give one.
    pub finds_wrong_answers: bool,
    recipe: Recipe,
    program: Arc<Program>,
    checker: Arc<Checker>,
}

pub struct Failure {
    pub data: CaseData,
    pub result: CaseResult,
    /// The run was not close to the time limit.
    is_clear: bool,
}

pub(super) enum InputResult {
    /// Holds the validator's message.
    Invalid(String),
    Passed,
    Failed(Box<Failure>),
}

/// One worker for each program. A sandbox starts a program sooner if it ran the same one last.
pub(super) struct Workers<'w> {
    pub generating: &'w mut Worker,
    answering: &'w mut Worker,
    judging: &'w mut Worker,
}

impl<'a> StressTarget<'a> {
    pub fn new(
        prepared: &'a PreparedProblem<'a>,
        submission: &Submission,
    ) -> BuildResult<StressTarget<'a>> {
        let PreparedProblem { engine, problem, .. } = prepared;
        let recipe = match prepared.recipe(submission)? {
            Ok(recipe) => recipe,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let checker = problem.checker.program().map(|checker| checker.path.as_path());
        let is_needed = |(role, path): &(FileRole, &Path)| match role {
            FileRole::Checker => checker == Some(path),
            FileRole::Reference => !problem.is_interactive(),
            _ => true,
        };
        let tools: Vec<&Path> =
            problem.programs().into_iter().filter(is_needed).map(|(_, path)| path).collect();
        let build = |worker: &mut Worker| engine.builder.build(&recipe, &mut worker.tool);
        let build_tool = |path: &Path| {
            engine.with_worker(|worker| prepared.program(path, &mut worker.tool)).map(drop)
        };
        let built = std::thread::scope(|scope| {
            if engine.options.jobs > 1 {
                scope.spawn(|| tools.iter().try_for_each(|path| build_tool(path)));
            }
            let built = engine.with_worker(build)?;
            tools.iter().rev().try_for_each(|path| build_tool(path)).map(|()| built)
        })?;

        let has_answers = problem.answering_reference().is_some();
        let needs_none =
            checker.is_some() && problem.cases.iter().any(|case| case.lacks_an_answer());
        let finds_wrong_answers = has_answers || needs_none;
        Ok(built.map(|program| StressTarget {
            prepared,
            finds_wrong_answers,
            recipe,
            program,
            checker: match finds_wrong_answers || problem.is_interactive() {
                true => Arc::clone(&problem.checker),
                false => Arc::new(Checker::Compare(Comparison::default())),
            },
        }))
    }

    pub fn time_limit_ms(&self) -> f64 {
        let limits = self.recipe.toolchain.language.adjust(self.prepared.limits());
        limits.time.as_secs_f64() * 1000.0
    }

    pub(super) fn with_workers<T>(&self, work: impl FnOnce(&mut Workers<'_>) -> T) -> T {
        let engine = self.prepared.engine;
        engine.with_worker(|generating| {
            engine.with_worker(|answering| {
                engine.with_worker(|judging| work(&mut Workers { generating, answering, judging }))
            })
        })
    }

    /// An input that `is_unchecked` was edited with no validator, and may keep a reference in a loop.
    pub(super) fn try_input(
        &self,
        input: Blob,
        is_unchecked: bool,
        workers: &mut Workers<'_>,
    ) -> Result<InputResult> {
        let prepared = self.prepared;
        let (arguments, validating) =
            (prepared.shared_validator_args(), &mut workers.answering.tool);
        if let Some(validation_error) = prepared.validation_error(&input, arguments, validating)? {
            return Ok(InputResult::Invalid(validation_error));
        }
        let input = prepared.input_like_the_cases(input, workers.answering)?;
        let (exit, time) = (WantedExit::SUCCESS, prepared.problem.limits.time);
        let answer = match is_unchecked {
            true => prepared.answer_within(time, &input, exit, workers.answering)?,
            false => prepared.answer(&input, exit, workers.answering)?,
        };
        let (effects, checker) = (Effects::default(), Arc::clone(&self.checker));
        let (kind, feedback) = (CaseKind::Program, Vec::new());
        let data = CaseData { kind, input, answer, effects, checker, feedback };
        let judged = prepared.run_and_judge(&self.program, &data, false, workers.judging)?;
        let is_clear = judged.is_repeatable;
        // A generated case has no points of its own, so a score in points is measured against the
        // smallest case.
        let cases = 0..prepared.problem.cases.len();
        let worths = cases.map(|case| judge::case_worth(prepared.problem, case));
        let mut result = judged.into_result("generated", worths.fold(f64::INFINITY, f64::min));
        let is_about_output = matches!(result.verdict, Verdict::Wa | Verdict::Pa | Verdict::Je);
        if result.verdict == Verdict::Ac || is_about_output && !self.finds_wrong_answers {
            return Ok(InputResult::Passed);
        }
        if let Some(detail) = &mut result.detail {
            for text in [&mut detail.stderr, &mut detail.crash].into_iter().flatten() {
                self.recipe.restore_names(text);
            }
        }
        Ok(InputResult::Failed(Box::new(Failure { data, result, is_clear })))
    }

    /// Adds what probably went wrong to the failure's detail.
    pub fn explain(&self, failure: &mut Failure) {
        explain::explain(self.prepared, &self.recipe, &failure.data, &mut failure.result);
    }
}

impl Failure {
    /// The same verdict and, for a crash, the same cause at the same place.
    pub(super) fn is_like(&self, other: &Failure) -> bool {
        let manner = |failure: &Failure| {
            let Detail { exit_code, signal, crash, .. } = failure.result.detail.as_deref()?;
            let place = crash.as_deref().and_then(|crash| crash.split(": ").next());
            Some((*exit_code, signal.clone(), place.map(str::to_owned)))
        };
        self.result.verdict == other.result.verdict
            && match self.result.verdict {
                Verdict::Re => manner(self) == manner(other),
                // Otherwise shrinking would end at an input that fails only now and then.
                Verdict::Tle => self.is_clear,
                _ => true,
            }
    }

    /// The tokens and the bytes of its input.
    pub fn size(&self) -> (usize, usize) {
        size_of(&self.data.input.content)
    }
}

pub(super) fn size_of(input: &Blob) -> (usize, usize) {
    use std::io::{BufReader, Read};
    let bytes = input.open().into_iter().flat_map(|content| BufReader::new(content).bytes());
    let (mut tokens, mut length, mut is_inside) = (0, 0, false);
    for byte in bytes.map_while(std::io::Result::ok) {
        tokens += usize::from(!is_inside && !byte.is_ascii_whitespace());
        (length, is_inside) = (length + 1, !byte.is_ascii_whitespace());
    }
    (tokens, length)
}
