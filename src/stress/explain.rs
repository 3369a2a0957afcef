//! Says what probably went wrong in a case. It changes no verdict, and says nothing when in doubt.

use super::panic::Panic;
use super::{as_text, hints, sanitizer};
use crate::build::{Program, Recipe};
use crate::judge;
use crate::matcher;
use crate::model::{
    BuildMode, CaseResult, Checker, Compare, Course, Problem, Report, Submission, SubmissionResult,
    Verdict, WantedExit,
};
use crate::run::{Blob, CaseData, Engine, PreparedProblem, Worker, execute};

/// Notes what the sources of failed submissions show. If the report is of just one submission, it
/// also explains the deciding case.
pub fn explain_report(
    engine: &Engine,
    course: &Course,
    submissions: &[Submission],
    report: &mut Report,
) -> Option<()> {
    report.results.iter_mut().for_each(|result| add_source_note(course, result));
    let ([submission], [result]) = (submissions, &mut report.results[..]) else { return None };
    let verdict = result.verdict.filter(|verdict| matches!(verdict, Verdict::Wa | Verdict::Re))?;
    let case = result.cases.iter_mut().find(|case| case.verdict == verdict)?;
    explain_case(engine, course, submission, case)
}

/// Explains the first sample that a submission fails. Its student may read all of that.
pub fn explain_sample(
    engine: &Engine,
    course: &Course,
    submission: &Submission,
    result: &mut SubmissionResult,
) -> Option<()> {
    let first = result.cases.iter().position(|case| case.sample && case.verdict.is_failure())?;
    add_source_note(course, result);
    let case = &mut result.cases[first];
    matches!(case.verdict, Verdict::Wa | Verdict::Re).then_some(())?;
    explain_case(engine, course, submission, case)
}

fn explain_case(
    engine: &Engine,
    course: &Course,
    submission: &Submission,
    case: &mut CaseResult,
) -> Option<()> {
    let problem = &course.problems[submission.problem];
    let prepared = PreparedProblem::new(engine, course, problem);
    let index = *problem.cases_named(&case.name).first()?;
    let data = engine.with_worker(|worker| prepared.case(index, worker)).ok()?;
    // Another run of such a program proves nothing, and may take long.
    problem.repeatable.then_some(())?;
    let recipe = prepared.recipe(submission);
    explain(&prepared, &recipe.ok()?.ok()?, &data.for_variant(submission.variant.as_deref()), case);
    Some(())
}

fn add_source_note(course: &Course, result: &mut SubmissionResult) {
    let defines_online_judge = |name: &String| {
        course.languages.named(name).is_some_and(|language| {
            let mut words = language.build.iter().chain(&language.run).chain(language.env.keys());
            words.any(|word| word.contains("ONLINE_JUDGE"))
        })
    };
    let has_failed_a_case =
        matches!(result.verdict, Some(Verdict::Wa | Verdict::Re | Verdict::Tle | Verdict::Ole));
    let opens_files = |index: usize| course.problems[index].io != Default::default();
    if has_failed_a_case
        && !course.find_problem(&result.problem).is_some_and(opens_files)
        && !result.language.as_ref().is_some_and(defines_online_judge)
    {
        let hint = result.sources.iter().find_map(|source| hints::in_source(&source.text));
        result.notes.extend(hint);
    }
}

pub(super) fn explain(
    prepared: &PreparedProblem<'_>,
    recipe: &Recipe,
    data: &CaseData,
    case: &mut CaseResult,
) {
    // Both explanations look for what keeps a program from ending well. A test explains itself.
    if data.effects.exit != WantedExit::SUCCESS
        || !data.kind.is_program()
        || data.checker.program().is_some_and(|it| it.passes.is_some())
    {
        return;
    }
    let verdict = case.verdict;
    let is_about_a_file = case.detail.as_ref().is_some_and(|detail| detail.answer_file.is_some());
    let explanation = prepared.engine.with_worker(|worker| {
        let output_hint = (verdict == Verdict::Wa && !is_about_a_file)
            .then(|| output_hint(prepared, recipe, data, worker))
            .flatten();
        let may_have_a_fault = matches!(verdict, Verdict::Wa | Verdict::Re);
        let mut fault =
            || may_have_a_fault.then(|| fault(prepared, recipe, data, worker)).flatten();
        match output_hint {
            // The cause of such a difference is often a fault that a sanitizer can place.
            Some(hint) if hint == VARIES => fault().or(Some(hint)),
            hint => hint.or_else(fault),
        }
    });
    if explanation.is_some() {
        case.detail.get_or_insert_default().explanation = explanation;
    }
}

fn output_hint(
    prepared: &PreparedProblem<'_>,
    recipe: &Recipe,
    data: &CaseData,
    worker: &mut Worker,
) -> Option<String> {
    if !data.checker.judges_an_output() || prepared.problem.binary {
        return None;
    }
    // A result keeps only an excerpt of the output, so the program runs again.
    let program = prepared.engine.builder.build(recipe, &mut worker.tool).ok()?.ok()?;
    let command = program.as_solution(prepared.limits());
    let run = execute(&program, &command, &data.input, &mut worker.solution).ok()?;
    let output = as_text(matcher::without_crlf(run.output))?;
    let answer = as_text(data.answer.open().ok()?)?;
    let mut accepts = |output: &str| {
        let judged = prepared.verify(data, &Blob::from_bytes(output.as_bytes()), worker);
        judged.is_ok_and(|judged| judged.into_result("", 0.0).verdict == Verdict::Ac)
    };
    if !run.measured.succeeded() || accepts(&output) {
        return run.measured.succeeded().then(|| VARIES.to_owned());
    }
    if output.trim().is_empty()
        && data.input.io == Default::default()
        && data.input.files.is_empty()
        && let Some(hint) = recipe.shown.iter().find_map(|it| hints::in_silent_source(&it.text))
    {
        return Some(hint);
    }
    match *data.checker {
        Checker::Compare(comparison) if comparison.by != Compare::Json => {
            hints::in_compared_output(comparison, &answer, &output)
        }
        _ => hints::in_any_output(&answer, &output, &mut accepts),
    }
}

const VARIES: &str = "Run again on the same input, the program is right, so its output varies.\n\
    Look for the order of a hash table, a random number, a race or memory that was never set.";

/// Runs the case again in a debug build, and puts a fault on the student's own line.
fn fault(
    prepared: &PreparedProblem<'_>,
    recipe: &Recipe,
    data: &CaseData,
    worker: &mut Worker,
) -> Option<String> {
    let mut stderr_of = |checked: &Recipe| {
        let program = prepared.engine.builder.build(checked, &mut worker.tool).ok()?.ok()?;
        let mut stderr = checked_run(prepared, &program, data, worker)?;
        recipe.restore_names(&mut stderr);
        Some(stderr)
    };
    let checked = recipe.in_mode(BuildMode::Debug)?;
    let stderr = stderr_of(&checked)?;
    if recipe.toolchain.language.name != "rust" {
        return sanitizer::explain(&stderr, &recipe.shown);
    }
    let quick = Panic::read(&stderr, &recipe.shown)?;
    // The optimiser may have merged the panics of two lines.
    let exact = (!quick.is_placed()).then(|| stderr_of(&checked.with_flags(&["-Copt-level=0"])));
    Some(
        exact.flatten().and_then(|it| Panic::read(&it, &recipe.shown)).unwrap_or(quick).to_string(),
    )
}

/// The stderr of a run that did not succeed.
fn checked_run(
    prepared: &PreparedProblem<'_>,
    program: &Program,
    data: &CaseData,
    worker: &mut Worker,
) -> Option<String> {
    if prepared.problem.is_interactive() {
        let problem =
            Problem { limits: prepared.problem.limits.for_debugging(), ..prepared.problem.clone() };
        let prepared = PreparedProblem::new(prepared.engine, prepared.course, &problem);
        let judged = prepared.run_and_judge(program, data, false, worker).ok()?;
        let result = judged.into_result("", judge::case_worth(&problem, 0));
        // Once the interactor has rejected it, a program may panic only because its input ended.
        return result.detail.filter(|_| result.verdict == Verdict::Re)?.stderr;
    }
    let mut command = program.as_solution(prepared.limits().for_debugging());
    command.env.push(("RUST_BACKTRACE".to_owned(), "1".to_owned()));
    let run = execute(program, &command, &data.input, &mut worker.solution).ok()?;
    (!run.measured.succeeded()).then_some(run.stderr)
}
