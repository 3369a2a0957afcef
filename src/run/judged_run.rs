//! Runs one program on one case and judges it.

use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::blob::excerpt;
use super::check_files::missing_output;
use super::execute::{RunOutput, execute, with_args_and_files};
use super::prepared::SAMPLE_BYTES;
use super::{CaseData, KeptOutputs, PreparedProblem, Worker, test_run};
use crate::build::Program;
use crate::files;
use crate::judge::{self, CaseVerdict};
use crate::model::{
    CaseResult, Checker, Compare, Comparison, Context, Detail, Error, KIB, Problem, Result,
    Verdict, text,
};
use crate::sandbox::{self, Command, Measurements, StopReason};

pub(super) const EXCERPT_LINES: usize = 20;
pub(super) const EXCERPT_BYTES: usize = 1 << 10;

/// A judged run, in the form that the cache keeps. Its result has no name yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct JudgedRun {
    pub(super) result: CaseResult,
    /// A checker's score in points, which becomes a share once the case's worth is known.
    points: Option<f64>,
    /// Whether another run would surely end the same way.
    pub is_repeatable: bool,
}

impl JudgedRun {
    /// `worth` is what `judge::case_worth` gives.
    pub fn into_result(self, name: &str, worth: f64) -> CaseResult {
        let mut result = CaseResult { name: name.to_owned(), ..self.result };
        if let Some(points) = self.points.filter(|_| worth > 0.0) {
            let scored = CaseVerdict::for_share(points / worth);
            result.verdict = scored.verdict;
            result.fraction = scored.fraction;
            result.message = scored.message.to_owned();
        }
        result
    }

    /// The result for the case of `problem` at `index`.
    pub fn for_case(self, problem: &Problem, index: usize) -> CaseResult {
        let case = &problem.cases[index];
        let (points, has_steps) = (self.points, !problem.grading.is_empty());
        let worth = judge::case_worth(problem, index);
        let mut result = CaseResult {
            points: points.filter(|_| has_steps),
            ..self.into_result(&case.name, worth)
        };
        if points.is_some() && result.verdict == Verdict::Ac && !case.sample && !has_steps {
            let stderr = result.detail.take().and_then(|detail| detail.stderr);
            result.detail =
                stderr.map(|it| Box::new(Detail { stderr: Some(it), ..Detail::default() }));
        }
        if let Some(objective) = &problem.objective {
            judge::against_best(&mut result, objective.goal, problem.best_known(case));
        }
        result
    }

    pub(super) fn of(check: CaseVerdict, sample: bool) -> JudgedRun {
        let CaseVerdict { verdict, fraction, points, objective, message, detail } = check;
        let result = CaseResult {
            fraction,
            objective,
            detail: (detail != Detail::default()).then(|| Box::new(detail)),
            ..CaseResult::unmeasured("", sample, verdict, message)
        };
        JudgedRun { is_repeatable: verdict != Verdict::Je, result, points }
    }
}

/// One run of a solution.
pub(super) struct SolutionRun {
    pub output: RunOutput,
    /// The verdict of the interactor, or of the runner of tests.
    pub check: Option<CaseVerdict>,
    /// That verdict counts even if the program failed.
    pub check_came_first: bool,
}

impl PreparedProblem<'_> {
    /// Runs `command`, which is one of `program`'s, once on a case and judges it. A kill can be
    /// the program's own only if the count of `out_of_memory_kills` is still `earlier_kills`.
    pub(super) fn judge_one_run(
        &self,
        (program, command): (&Program, &Command),
        (data, sample): (&CaseData, bool),
        earlier_kills: Option<u64>,
        worker: &mut Worker,
    ) -> Result<(JudgedRun, Measurements)> {
        let language = &program.toolchain.language;
        let limits = language.adjust(self.limits());
        worker.solution.announce_case(sample)?;
        let SolutionRun { mut output, check, check_came_first } =
            self.run(program, command, data, worker)?;
        if output.measured.was_killed() && earlier_kills != Some(sandbox::out_of_memory_kills()) {
            output.measured.may_have_signalled_itself = false;
        }
        let RunOutput { measured, stderr, .. } = &output;
        let rules = (limits, data.effects.exit);
        let fault = judge::fault(measured, rules, language, stderr, self.problem.is_interactive());
        let mut check = match (fault, check) {
            (Some(mut fault), check) if !check_came_first => {
                fault.detail.transcript = check.and_then(|check| check.detail.transcript);
                fault
            }
            (_, Some(check)) => check,
            (_, None) => self.check_run(data, &output, worker)?,
        };
        if check.verdict == Verdict::Ole
            && let Some(cause) = self.answer_over_limit(data)
        {
            return Err(Error::Judge(cause));
        }
        // Checkers of Kattis packages often give a sample no score.
        let names_a_file = self.problem.objective.as_ref().is_some_and(|it| it.file.is_some());
        if sample && names_a_file && judge::lacks_its_objective(&check) {
            check = CaseVerdict::for_share(1.0);
        }
        judge::blame_host(&mut check, measured);
        check.objective = check.objective.filter(|_| !check.verdict.is_failure());
        // Points may turn out to be only a part of what the case is worth.
        if check.verdict != Verdict::Ac || sample || check.points.is_some() {
            self.add_excerpts(&mut check.detail, data, &output, sample);
        } else {
            let stderr =
                (self.keeps_all_stderr && !stderr.is_empty()).then(|| head_and_tail(stderr));
            check.detail = Detail { stderr, ..Detail::default() };
        }
        let mut judged = JudgedRun::of(check, sample);
        let milliseconds = |time: Duration| (time.as_secs_f64() * 1e5).round() / 100.0;
        judged.result.cpu_ms = milliseconds(measured.cpu);
        judged.result.wall_ms = milliseconds(measured.wall);
        judged.result.memory_kib = measured.memory / KIB;
        judged.result.output_file = self.copy_of(&output.output)?;
        let verdict = judged.result.verdict;
        if let Some(refusal) = judge::describe_refusal(verdict, measured, stderr) {
            judged.result.message += &format!("; {refusal}");
        }
        judged.result.near_limit =
            verdict == Verdict::Tle && judge::may_have_met_a_slow_spell(measured, limits);
        let was_disturbed =
            measured.was_paused && verdict != Verdict::Ac || measured.stopped_on_an_estimate;
        judged.is_repeatable &=
            !(judged.result.near_limit || was_disturbed || judge::is_close(measured, limits));
        Ok((judged, output.measured))
    }

    /// Judges the output and the files of a run that ended well. The worse verdict counts.
    fn check_run(
        &self,
        data: &CaseData,
        run: &RunOutput,
        worker: &mut Worker,
    ) -> Result<CaseVerdict> {
        let of_output = match missing_output(run, data.effects.exit) {
            _ if data.effects.ignores_output => CaseVerdict::new(Verdict::Ac, ""),
            Some(mut missing) => {
                missing.detail.answer_file = data.input.io.output.clone();
                missing
            }
            None => {
                self.check_with(data, &|| Ok(Box::new(run.output.clone())), &mut worker.tool)?
            }
        };
        if !matches!(of_output.verdict, Verdict::Ac | Verdict::Pa) {
            return Ok(of_output);
        }
        Ok(self.first_wrong_file(&data.effects, &mut worker.solution)?.unwrap_or(of_output))
    }

    /// Saves an output for the end of the run, if outputs are kept.
    fn copy_of(&self, output: &sandbox::Output) -> Result<Option<PathBuf>> {
        if self.kept_outputs == KeptOutputs::None {
            return Ok(None);
        }
        let save = || -> io::Result<PathBuf> {
            let mut file = tempfile::NamedTempFile::new_in(self.engine.host.workspace())?;
            files::copy(&mut output.clone(), &mut file)?;
            Ok(file.keep()?.1)
        };
        save().map(Some).or_judge("cannot keep an output")
    }

    /// Describes the fault if a program cannot print this case's answer within the output limit.
    pub fn answer_over_limit(&self, data: &CaseData) -> Option<String> {
        if self.problem.is_interactive() {
            return None;
        }
        let limit = self.problem.limits.output;
        let is_exact =
            matches!(*data.checker, Checker::Compare(Comparison { by: Compare::Exact, .. }));
        let mut answer = data.answer.open().ok()?;
        io::copy(&mut answer.by_ref().take(limit), &mut io::sink()).ok()?;
        let mut excess = io::BufReader::new(answer).bytes().map_while(io::Result::ok);
        excess.any(|byte| is_exact || !byte.is_ascii_whitespace()).then(|| {
            format!(
                "the answer is larger than the output limit of {}; raise `output_limit` in {}",
                text::size(limit),
                self.course.label(&self.problem.spec)
            )
        })
    }

    fn add_excerpts(&self, detail: &mut Detail, data: &CaseData, run: &RunOutput, sample: bool) {
        let (lines, bytes) =
            if sample { (usize::MAX, SAMPLE_BYTES) } else { (EXCERPT_LINES, EXCERPT_BYTES) };
        let input = &data.input;
        detail.input =
            data.has_input().then(|| input.content.excerpt(EXCERPT_LINES, EXCERPT_BYTES));
        detail.args = input.quoted_args();
        let names = input.io.input.iter().chain(input.files.keys());
        let names: String = names.map(|name| format!("{name}\n")).collect();
        detail.files =
            (!names.is_empty()).then(|| excerpt(names.as_bytes(), EXCERPT_LINES, EXCERPT_BYTES));
        if detail.answer_file.is_none() && run.output.length > 0 {
            detail.output = Some(excerpt(self.normalised_output(run.output.clone()), lines, bytes));
        }
        detail.stderr = (!run.stderr.is_empty()).then(|| head_and_tail(&run.stderr));
    }

    /// Judges an output that no program of ours printed.
    pub fn verify(
        &self,
        data: &CaseData,
        output: &super::Blob,
        worker: &mut Worker,
    ) -> Result<JudgedRun> {
        let mut check = self.check_with(data, &|| output.open(), &mut worker.tool)?;
        check.detail.input = Some(data.input.content.excerpt(EXCERPT_LINES, EXCERPT_BYTES));
        Ok(JudgedRun::of(check, false))
    }

    fn run(
        &self,
        program: &Program,
        command: &Command,
        data: &CaseData,
        worker: &mut Worker,
    ) -> Result<SolutionRun> {
        if !data.kind.is_program() {
            return test_run::run(program, command, data, &mut worker.solution);
        }
        let Some(checker) = data.checker.program().filter(|checker| checker.interactive) else {
            let output = execute(program, command, &data.input, &mut worker.solution)?;
            return Ok(SolutionRun { output, check: None, check_came_first: false });
        };
        let (interactor, its_command, run_input) =
            self.checker_command(checker, data, &mut worker.tool)?;
        let accept = judge::accepting_codes(checker.protocol);
        let (command, own_input) = with_args_and_files(command, &data.input)?;
        let interaction = sandbox::run_interactive(
            (&mut worker.solution, &command, own_input),
            (&mut worker.tool, &its_command, run_input),
            accept,
        )?;
        let mut check =
            self.read_check(checker, &interactor, &interaction.interactor, &mut worker.tool)?;
        let is_left_open = check.verdict == Verdict::Ac && interaction.program.succeeded();
        if let Some(then) = checker.then.as_deref().filter(|_| is_left_open) {
            check = self.check_interactors_file(checker, then, data, &mut worker.tool)?;
        }
        check.detail.transcript = Some(text::escape(&interaction.transcript));
        let rejected_first = interaction.interactor_first && check.verdict == Verdict::Wa;
        let was_stopped_for_it = interaction.program.stopped == Some(StopReason::Asked);
        // An interactor that breaks on the early end of a failed program must not hide that failure.
        let broke_by_itself = check.verdict == Verdict::Je && interaction.interactor_first;
        let is_flooding = interaction.program.stopped == Some(StopReason::Output);
        let check_came_first =
            (rejected_first || was_stopped_for_it || broke_by_itself) && !is_flooding;
        let output = RunOutput::new(program, interaction.program, &worker.solution);
        Ok(SolutionRun { output, check: Some(check), check_came_first })
    }
}

/// The first and the last lines of stderr: what a program logged, and how it died.
fn head_and_tail(stderr: &str) -> String {
    let start = text::excerpt(stderr.as_bytes(), EXCERPT_LINES, EXCERPT_BYTES);
    if start == stderr {
        return start;
    }
    let rest: Vec<&str> = stderr.split_inclusive('\n').skip(start.lines().count() - 1).collect();
    let (mut first_kept, mut bytes) = (rest.len(), 0);
    for line in rest.iter().rev().take(EXCERPT_LINES / 2) {
        bytes += line.len();
        if bytes > EXCERPT_BYTES {
            break;
        }
        first_kept -= 1;
    }
    start + &rest[first_kept..].concat()
}

#[cfg(test)]
mod tests {
    use super::head_and_tail;

    #[test]
    fn long_stderr_keeps_its_first_and_last_lines() {
        let lines =
            |range: std::ops::Range<u32>| String::from_iter(range.map(|n| format!("{n}\n")));
        assert_eq!(head_and_tail(&lines(0..20)), lines(0..20));
        assert_eq!(head_and_tail(&lines(0..99)), lines(0..20) + "… (cut)\n" + &lines(89..99));
    }
}
