//! A problem that is ready for judging. Its programs are built, and its cases made, on first use.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::blob::normalised;
use super::check_files::missing_output;
use super::execute::bytes_given;
use super::{Blob, Engine, KeptOutputs, Worker, execute};
use crate::build::{self, BuildResult, Program, Purpose, Recipe};
use crate::cache::{CacheSection, Key};
use crate::judge;
use crate::memo::{Memo, OnceResult};
use crate::model::{
    CaseInfo, CaseInput, CaseKind, Checker, Choice, Context, Course, Data, Effects, Error,
    FileRole, KIB, Limits, MIB, Problem, ProblemInfo, Result, Submission, Variant, WantedExit,
    text,
};
use crate::sandbox::Sandbox;

/// The CPU time of a generator or a validator, and the least that a reference gets.
pub const TOOL_TIME: Duration = Duration::from_secs(30);
const MAX_CACHED_BYTES: u64 = 32 * MIB;
/// What a case's files may take of the working folder. The rest is room for the program's own.
const MAX_CASE_FILE_BYTES: u64 = 48 * MIB;
pub(super) const SAMPLE_BYTES: usize = 16 << 10;

pub struct PreparedProblem<'a> {
    pub engine: &'a Engine,
    pub course: &'a Course,
    pub problem: &'a Problem,
    pub(super) kept_outputs: KeptOutputs,
    pub(super) keeps_all_stderr: bool,
    takes_only_a_seed: OnceResult<bool>,
    tools: Memo<PathBuf, Arc<ProblemProgram>>,
    cases: Vec<OnceResult<CaseData>>,
}

struct ProblemProgram {
    recipe: Recipe,
    program: OnceResult<Arc<Program>>,
}

#[derive(Clone)]
pub struct CaseData {
    pub kind: CaseKind,
    pub input: CaseInput<Blob>,
    /// Empty if a checker program needs none.
    pub answer: Blob,
    pub effects: Effects<Blob>,
    pub checker: Arc<Checker>,
    /// The files that the checker left in its feedback folder in the pass before.
    pub feedback: Vec<(String, Blob)>,
}

impl CaseData {
    /// The case as a variant gets it, with that variant's arguments and variables.
    pub fn for_variant(&self, variant: Option<&Variant>) -> Cow<'_, CaseData> {
        let Some(variant) = variant.filter(|_| self.kind.is_program()) else {
            return Cow::Borrowed(self);
        };
        let mut data = self.clone();
        data.input.args.splice(..0, variant.args.iter().cloned());
        data.input.env = variant.env.clone();
        Cow::Owned(data)
    }

    /// False for a test or a lint, and if the program gets only arguments or files.
    pub fn has_input(&self) -> bool {
        self.kind.is_program() && (self.input.content.length > 0 || !self.input.has_args_or_files())
    }
}

impl<'a> PreparedProblem<'a> {
    pub fn new(engine: &'a Engine, course: &'a Course, problem: &'a Problem) -> Self {
        let cases = problem.cases.iter().map(|_| OnceResult::default()).collect();
        let (kept_outputs, keeps_all_stderr, takes_only_a_seed, tools) = Default::default();
        PreparedProblem {
            engine,
            course,
            problem,
            kept_outputs,
            keeps_all_stderr,
            takes_only_a_seed,
            tools,
            cases,
        }
    }

    /// The problem's limits with the time scale applied, but no language's factor yet.
    pub fn limits(&self) -> Limits {
        self.problem.limits.slowed(self.engine.options.time_scale)
    }

    pub fn scaled(&self, time: Duration) -> Duration {
        time.mul_f64(self.engine.options.time_scale)
    }

    pub fn solution_purpose(&self) -> Purpose<'a> {
        Purpose::Solution { problem: self.problem, choice: &Choice::Any }
    }

    /// Reads a submission, and decides how to build it. Every command gets its recipes here.
    pub fn recipe(&self, submission: &Submission) -> BuildResult<Recipe> {
        let (course, problem) = match submission.built_in.as_deref() {
            Some(earlier) => (earlier, &earlier.problems[submission.problem]),
            None => (self.course, self.problem),
        };
        let (builder, variant) = (&self.engine.builder, submission.variant.as_ref());
        let mut recipe = match variant.and_then(|variant| variant.host_build()) {
            Some(build) => builder.host_recipe(course, build)?,
            None => {
                let purpose = Purpose::Solution { problem, choice: &submission.choice };
                builder.recipe(course, &submission.path, purpose)?
            }
        };
        if let Ok(recipe) = &mut recipe {
            if let Some(changed) = recipe.in_mode(submission.build_mode) {
                *recipe = changed;
            }
            recipe.variant = variant.cloned();
        }
        Ok(recipe)
    }

    /// One of the problem's own programs. If it does not build, that is a judge error.
    pub fn program(&self, path: &Path, sandbox: &mut Sandbox) -> Result<Arc<Program>> {
        let tool = self.tool(path)?;
        tool.program.get(|| self.build_tool(path, &tool, sandbox))
    }

    pub(super) fn program_key(&self, path: &Path) -> Result<Key> {
        Ok(self.tool(path)?.recipe.key)
    }

    fn tool(&self, path: &Path) -> Result<Arc<ProblemProgram>> {
        self.tools.get(path.to_owned(), || {
            let is_reference = self.problem.reference.as_deref() == Some(path);
            let purpose = if is_reference { self.solution_purpose() } else { Purpose::Tool };
            let recipe = self
                .engine
                .builder
                .recipe(self.course, path, purpose)?
                .map_err(|cause| self.unbuildable(path, &cause))?;
            Ok(Arc::new(ProblemProgram { recipe, program: OnceResult::default() }))
        })
    }

    fn build_tool(
        &self,
        path: &Path,
        tool: &ProblemProgram,
        sandbox: &mut Sandbox,
    ) -> Result<Arc<Program>> {
        self.engine
            .builder
            .build(&tool.recipe, sandbox)?
            .map_err(|cause| self.unbuildable(path, &cause))
    }

    fn unbuildable(&self, path: &Path, cause: &build::Rejection) -> Error {
        Error::Judge(format!("{}: {cause}", self.course.label(path)))
    }

    /// Builds the tools that grading will need and that no other worker is building.
    pub(super) fn prebuild_tools(&self, worker: &mut Worker) {
        let problem = self.problem;
        let is_needed = |(role, _): &(FileRole, &Path)| match role {
            FileRole::Checker | FileRole::Grader => true,
            FileRole::Generator => problem.cases.iter().any(|case| case.is_generated()),
            FileRole::Reference => {
                !problem.is_interactive() && problem.cases.iter().any(|case| case.lacks_an_answer())
            }
            _ => false,
        };
        for (_, path) in problem.programs().into_iter().filter(is_needed) {
            if let Ok(tool) = self.tool(path) {
                tool.program.try_get(|| self.build_tool(path, &tool, &mut worker.tool));
            }
        }
    }

    pub fn case(&self, index: usize, worker: &mut Worker) -> Result<CaseData> {
        self.cases[index].get(|| {
            let case = &self.problem.cases[index];
            if let CaseKind::Unlisted(selection) = &case.kind {
                return Err(selection.error());
            }
            let input = case.input.try_map(|data| self.load(data, worker))?;
            let effects = case.effects.try_map(|data| self.load(data, worker))?;
            self.check_room(bytes_given(&input))?;
            let answer = match (&case.answer, self.problem.answering_reference()) {
                (Some(answer), _) => self.load(answer, worker)?,
                (None, Some(reference)) if case.kind.is_program() => {
                    let key = ("answer", self.program_key(reference)?, &input, effects.exit);
                    self.cached_blob(&key, || self.answer(&input, effects.exit, worker))?
                }
                (None, _) => Blob::from_bytes(b""),
            };
            let written = effects.data().chain(input.io.output.as_ref().map(|_| &answer));
            self.check_room(bytes_given(&input) + written.map(|blob| blob.length).sum::<u64>())?;
            Ok(CaseData {
                kind: case.kind.clone(),
                input,
                answer,
                effects,
                checker: Arc::clone(&case.checker),
                feedback: Vec::new(),
            })
        })
    }

    fn check_room(&self, bytes: u64) -> Result<()> {
        if bytes <= MAX_CASE_FILE_BYTES {
            return Ok(());
        }
        Err(Error::Judge(format!(
            "the files that this case of {} gives and expects are larger than the limit of {}; \
             make them smaller, or use stdin and stdout",
            self.course.label(&self.problem.spec),
            text::size(MAX_CASE_FILE_BYTES)
        )))
    }

    /// A generated input, with the arguments and the files of the first generated case. If there is
    /// none, it gets those of the first case that wants exit code 0.
    pub fn input_like_the_cases(
        &self,
        content: Blob,
        worker: &mut Worker,
    ) -> Result<CaseInput<Blob>> {
        let cases = self.problem.cases.iter();
        let succeeding =
            cases.filter(|case| case.kind.is_program() && case.effects.exit == WantedExit::SUCCESS);
        match succeeding.min_by_key(|case| !case.is_generated()) {
            Some(case) => case.input.with_content(content, |data| self.load(data, worker)),
            None => Ok(CaseInput {
                io: self.problem.io.clone(),
                allow: self.problem.allow,
                ..CaseInput::from_stdin(content)
            }),
        }
    }

    pub(super) fn load(&self, data: &Data, worker: &mut Worker) -> Result<Blob> {
        match data {
            Data::Inline(text) => self.store_text(text.as_bytes()),
            Data::File(path) => self.engine.saved_file(path, self.problem.binary),
            Data::ExactFile(path) => self.engine.saved_file(path, true),
            Data::Generated { seed, size } => {
                let key = ("input", self.program_key(self.generator()?)?, seed, size);
                self.cached_blob(&key, || self.generate(*seed, *size, worker))
            }
        }
    }

    /// Normalises case text and stores it.
    pub fn store_text(&self, content: impl Read) -> Result<Blob> {
        Blob::from_stream(
            &mut normalised(content, self.problem.binary),
            self.engine.host.workspace(),
        )
        .or_judge("cannot store a case")
    }

    fn cached_blob(
        &self,
        parts: &impl serde::Serialize,
        make: impl FnOnce() -> Result<Blob>,
    ) -> Result<Blob> {
        let key = Key::for_this_build(&(parts, self.problem.binary));
        if let Some(bytes) = self.engine.cache.get(CacheSection::Data, key) {
            return Blob::from_stream(&mut bytes.as_slice(), self.engine.host.workspace())
                .or_judge("cannot store a case");
        }
        let blob = make()?;
        let mut bytes = Vec::new();
        if blob
            .open()
            .and_then(|content| content.take(MAX_CACHED_BYTES).read_to_end(&mut bytes))
            .is_ok_and(|read| (read as u64) < MAX_CACHED_BYTES)
        {
            self.engine.cache.put(CacheSection::Data, key, &bytes);
        }
        Ok(blob)
    }

    fn generator(&self) -> Result<&'a Path> {
        self.problem.generator.as_deref().ok_or_else(|| {
            Error::Usage(format!(
                "{} has no generator; add `generator = \"…\"` to it",
                self.course.label(&self.problem.spec)
            ))
        })
    }

    /// Runs the generator, with no cache.
    pub fn generate(&self, seed: u64, size: u32, worker: &mut Worker) -> Result<Blob> {
        let path = self.generator()?;
        let program = self.program(path, &mut worker.tool)?;
        let no_input = CaseInput::from_stdin(Blob::from_bytes(b""));
        let mut run = |arguments: &[u64]| {
            let arguments = Vec::from_iter(arguments.iter().map(u64::to_string));
            let command = program.as_tool(&arguments, self.scaled(TOOL_TIME));
            execute(&program, &command, &no_input, &mut worker.tool)
        };
        let takes_only_a_seed = self.problem.is_informal
            && self.takes_only_a_seed.get(|| {
                Ok(!run(&[1, 1])?.measured.succeeded() && run(&[1])?.measured.succeeded())
            })?;
        let run = run(&[seed, size.into()][..if takes_only_a_seed { 1 } else { 2 }])?;
        if !run.measured.succeeded() {
            let how = match run.measured.stopped {
                Some(_) => "exceeded a limit".to_owned(),
                None => format!("ended with {}", run.measured.status),
            };
            let label = self.course.label(path);
            return Err(Error::Judge(format!(
                "the generator {label} {how} on seed {seed}, size {size}\n{}",
                run.stderr
            )));
        }
        self.store_text(run.output)
    }

    /// Runs the reference, with no cache and with generous limits. Without one, the answer is empty.
    pub fn answer(
        &self,
        input: &CaseInput<Blob>,
        exit: WantedExit,
        worker: &mut Worker,
    ) -> Result<Blob> {
        self.answer_within(TOOL_TIME.max(self.problem.limits.time * 10), input, exit, worker)
    }

    pub fn answer_within(
        &self,
        time: Duration,
        input: &CaseInput<Blob>,
        exit: WantedExit,
        worker: &mut Worker,
    ) -> Result<Blob> {
        let Some(path) = self.problem.answering_reference() else {
            return Ok(Blob::from_bytes(b""));
        };
        let program = self.program(path, &mut worker.tool)?;
        let own = self.problem.limits;
        let limits =
            Limits { time: self.scaled(time), memory: own.memory.max(2048 * MIB), ..self.limits() };
        let run = execute(&program, &program.as_solution(limits), input, &mut worker.solution)?;
        let (language, stderr) = (&program.toolchain.language, &run.stderr);
        let fault =
            judge::fault(&run.measured, (language.adjust(limits), exit), language, stderr, false);
        if let Some(fault) = fault.or_else(|| missing_output(&run, exit)) {
            return Err(Error::Judge(format!(
                "the reference {} gave no answer: {}\n{stderr}",
                self.course.label(path),
                fault.message
            )));
        }
        self.store_text(run.output)
    }

    /// The problem as a report records it.
    pub fn info(&self, worker: &mut Worker) -> ProblemInfo {
        let problem = self.problem;
        let mut case_info = |index: usize| {
            let case = &problem.cases[index];
            let data = case.sample.then(|| self.case(index, worker).ok()).flatten();
            CaseInfo {
                name: case.name.clone(),
                sample: case.sample,
                groups: case
                    .groups
                    .iter()
                    .map(|group| problem.groups[*group].name.clone())
                    .collect(),
                input: data
                    .as_ref()
                    .filter(|data| data.has_input())
                    .map(|data| data.input.content.excerpt(usize::MAX, SAMPLE_BYTES)),
                answer: data.as_ref().map(|data| data.answer.excerpt(usize::MAX, SAMPLE_BYTES)),
            }
        };
        ProblemInfo {
            id: problem.id.clone(),
            title: problem.title.clone(),
            cases: (0..problem.cases.len()).map(&mut case_info).collect(),
            fingerprint: self.fingerprint(worker).to_string(),
            points: problem.points,
            has_harness: problem.include.is_some(),
            goal: problem.objective.as_ref().map(|objective| objective.goal),
            unrepeatable: !problem.repeatable,
            time_limit_ms: problem.limits.time.as_secs_f64() * 1000.0,
            memory_limit_kib: problem.limits.memory / KIB,
            output_limit_kib: problem.limits.output / KIB,
        }
    }
}
