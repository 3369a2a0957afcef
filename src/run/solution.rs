//! One submission's builds. Each kind of case needs its own, and each is made on first use.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::judged_run::JudgedRun;
use super::reruns::Attempt;
use super::{CaseData, PreparedProblem, Worker};
use crate::build::{BuildResult, Program, Recipe, Rejection};
use crate::cache::Key;
use crate::judge::{self, CaseVerdict};
use crate::memo::{Memo, OnceResult};
use crate::model::{CaseKind, Error, Lint, LintTool, Result, Verdict, text};

const TEST_DOES_NOT_COMPILE: &str = "the test does not compile with this submission";

type Built = std::result::Result<Vec<Arc<Program>>, Rejection>;

pub struct Solution<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub recipe: Recipe,
    first_build: OnceResult<std::result::Result<Arc<Program>, Rejection>>,
    later_builds: Memo<Key, Built>,
    has_unfinished_build: AtomicBool,
}

impl<'a> Solution<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>, recipe: Recipe) -> Self {
        let (first_build, later_builds, has_unfinished_build) = Default::default();
        Solution { prepared, recipe, first_build, later_builds, has_unfinished_build }
    }

    /// The build that decides whether the submission is CE.
    pub fn build(&self, worker: &mut Worker) -> BuildResult<Arc<Program>> {
        self.first_build.get(|| {
            self.prepared.engine.builder.build(&self.recipe.first_build(), &mut worker.tool)
        })
    }

    /// Whether a case got CE from a build that another run may finish.
    pub fn has_unfinished_build(&self) -> bool {
        self.has_unfinished_build.load(Ordering::Relaxed)
    }

    pub fn run_and_judge(
        &self,
        data: &CaseData,
        sample: bool,
        worker: &mut Worker,
    ) -> Result<JudgedRun> {
        self.attempt(Attempt::First, (data, sample), worker)
    }

    pub(super) fn attempt(
        &self,
        attempt: Attempt,
        case: (&CaseData, bool),
        worker: &mut Worker,
    ) -> Result<JudgedRun> {
        let (data, sample) = (&*case.0.for_variant(self.recipe.variant.as_deref()), case.1);
        let case = (data, sample);
        let first = self
            .build(worker)?
            .map_err(|cause| Error::Judge(format!("it built before, but now {cause}")))?;
        let mut judged = match &data.kind {
            CaseKind::Program if !self.prepared.problem.has_rust_cases() => {
                return self.prepared.attempt(attempt, &first, case, worker);
            }
            CaseKind::Unlisted(selection) => return Err(selection.error()),
            CaseKind::Lint(lint) => self.lint(&first, lint, sample, worker)?,
            kind => match self.programs(kind, &first, worker)? {
                Ok(programs) => self.run_each(attempt, &programs, case, worker)?,
                Err(rejection) => self.compile_error(rejection, kind, sample),
            },
        };
        if let (CaseKind::Test(file, path), true) =
            (&data.kind, judged.result.verdict != Verdict::Ac)
        {
            judged.result.detail.get_or_insert_default().test = file.source_of(path).cloned();
        }
        Ok(judged)
    }

    /// The programs that a kind of case runs, where the problem has tests or lints.
    fn programs(&self, kind: &CaseKind, library: &Program, worker: &mut Worker) -> Result<Built> {
        let (builder, sandbox) = (&self.prepared.engine.builder, &mut worker.tool);
        self.later_builds.get(Key::of(&(kind.is_program(), kind.test_file())), || {
            let recipes = match kind.test_file() {
                Some(file) => vec![builder.test_recipe(&self.recipe, library, file, sandbox)?],
                None if kind.is_program() => vec![Ok(self.recipe.clone())],
                None => builder
                    .own_test_recipes(&self.recipe, library, sandbox)?
                    .into_iter()
                    .map(Ok)
                    .collect(),
            };
            let build = |recipe| match recipe {
                Ok(recipe) => builder.build(&recipe, sandbox),
                Err(rejection) => Ok(Err(rejection)),
            };
            recipes.into_iter().map(build).collect()
        })
    }

    /// The first failure counts. Only the submission's own tests can be in several programs.
    fn run_each(
        &self,
        attempt: Attempt,
        programs: &[Arc<Program>],
        case: (&CaseData, bool),
        worker: &mut Worker,
    ) -> Result<JudgedRun> {
        let mut outcome: Option<JudgedRun> = None;
        for program in programs {
            let judged = self.prepared.attempt(attempt, program, case, worker)?;
            match (&case.0.kind, judged.result.message == judge::NO_SUCH_TEST) {
                (kind @ CaseKind::Test(_, path), true) => {
                    let output = program.error_of_test(path).cloned().unwrap_or_default();
                    let rejection = Rejection::Uncompilable {
                        message: String::new(),
                        output,
                        is_unfinished: false,
                    };
                    return Ok(self.compile_error(rejection, kind, case.1));
                }
                (_, true) => drop(outcome.get_or_insert(judged)),
                (_, false) if judged.result.verdict == Verdict::Ac => outcome = Some(judged),
                (_, false) => return Ok(judged),
            }
        }
        outcome.ok_or_else(|| Error::Judge("the case has no program to run".to_owned()))
    }

    fn compile_error(&self, rejection: Rejection, kind: &CaseKind, sample: bool) -> JudgedRun {
        let is_unfinished = rejection.is_unfinished();
        self.has_unfinished_build.fetch_or(is_unfinished, Ordering::Relaxed);
        let message = match kind {
            _ if is_unfinished => "the build for this case exceeded a limit, or was stopped",
            CaseKind::Test(..) => TEST_DOES_NOT_COMPILE,
            CaseKind::OwnTests => "the submission's own tests do not compile",
            _ => "the submission's program does not compile, or is missing",
        };
        let mut verdict = CaseVerdict::new(Verdict::Ce, message);
        let mut output = match rejection {
            Rejection::Uncompilable { output, .. } if !output.is_empty() => output,
            other => other.to_string(),
        };
        self.recipe.restore_names(&mut output);
        verdict.detail.compiler_output = Some(output).filter(|output| !output.is_empty());
        let mut judged = JudgedRun::of(verdict, sample);
        judged.is_repeatable = !is_unfinished;
        judged
    }

    fn lint(
        &self,
        library: &Program,
        lint: &Arc<Lint>,
        sample: bool,
        worker: &mut Worker,
    ) -> Result<JudgedRun> {
        let findings = match self.prepared.engine.builder.lint(
            &self.recipe,
            library,
            lint,
            &mut worker.tool,
        )? {
            Ok(findings) => findings,
            Err(rejection) => {
                return Ok(self.compile_error(
                    rejection,
                    &CaseKind::Lint(Arc::clone(lint)),
                    sample,
                ));
            }
        };
        let mut verdict = match lint.tool {
            _ if findings.is_empty() => CaseVerdict::new(Verdict::Ac, ""),
            LintTool::Clippy => {
                CaseVerdict::new(Verdict::Wa, "clippy found something that the problem denies")
            }
            LintTool::Rustfmt => CaseVerdict::new(
                Verdict::Wa,
                "the code is not formatted as rustfmt would format it",
            ),
        };
        let mut shown = text::excerpt(findings.concat().as_bytes(), 200, 12 << 10);
        self.recipe.restore_names(&mut shown);
        verdict.detail.lints = (!findings.is_empty()).then_some(shown);
        Ok(JudgedRun::of(verdict, sample))
    }
}
