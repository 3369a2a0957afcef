//! The checker rejects empty and junk output, and survives whatever a student may print.

use std::io::Read;
use std::sync::Arc;

use super::{Finding, Severity, catch_judge_error};
use crate::build::{Program, Purpose};
use crate::judge;
use crate::model::{CaseResult, Context, Error, MIB, Result, Verdict, text};
use crate::run::{Blob, CaseData, PreparedProblem, Worker};

/// How many cases are tried for each checker. They are evenly spaced.
const MAX_CASES: usize = 12;

struct TestOutput {
    name: &'static str,
    output: Vec<u8>,
    /// If this is false, the output could be right, and the checker only must not crash on it.
    is_surely_wrong: bool,
}

/// `None` if no case has an output to judge.
pub fn on_junk(prepared: &PreparedProblem<'_>, cases: &[CaseData]) -> Result<Option<Finding>> {
    let problem = prepared.problem;
    let is_answered = |case: usize| {
        problem.cases[case].answer.is_some() || problem.answering_reference().is_some()
    };
    let has_empty_answer =
        |case: usize| is_answered(case) && start_of(&cases[case].answer).trim_ascii().is_empty();
    if !problem.is_interactive()
        && (0..cases.len()).all(|case| {
            has_empty_answer(case)
                && cases[case].effects.is_default()
                && cases[case].kind.is_program()
        })
    {
        let words = "every answer is empty, so a program that prints nothing passes; fix the answers, or the reference";
        return Ok(Some(Finding::new("checker", Severity::Error, words)));
    }
    let chosen = chosen(cases);
    let faults = prepared.engine.map_on_workers(&chosen, |&case, worker| {
        let mut test_outputs = fixed_outputs();
        test_outputs[0].is_surely_wrong = problem.is_interactive() || !has_empty_answer(case);
        // A later pass may be the one that rejects it.
        if cases[case].checker.program().is_some_and(|checker| checker.passes.is_some()) {
            test_outputs.iter_mut().for_each(|output| output.is_surely_wrong = false);
        }
        if cases[case].checker.judges_an_output() && cases[case].checker.program().is_some() {
            test_outputs.extend(near_misses(&start_of(&cases[case].answer)));
        }
        let mut faults = Vec::new();
        for test_output in &test_outputs {
            let result =
                catch_judge_error(judge_output(prepared, case, &cases[case], test_output, worker))?;
            faults.extend(fault(&problem.cases[case].name, test_output, result));
        }
        Ok(faults)
    })?;
    let sound =
        format!("it rejects empty and junk output on {}", text::count(chosen.len(), "case"));
    Ok((!chosen.is_empty()).then(|| Finding::of_faults("checker", &faults.concat(), sound)))
}

fn chosen(cases: &[CaseData]) -> Vec<usize> {
    let mut by_checker: std::collections::BTreeMap<String, Vec<usize>> = Default::default();
    for (index, case) in cases
        .iter()
        .enumerate()
        .filter(|(_, case)| case.kind.is_program() && !case.effects.ignores_output)
    {
        by_checker.entry(format!("{:?}", case.checker)).or_default().push(index);
    }
    let spaced = |sharing: &Vec<usize>| {
        sharing.iter().copied().step_by(sharing.len().div_ceil(MAX_CASES)).collect::<Vec<_>>()
    };
    by_checker.values().flat_map(spaced).collect()
}

fn start_of(answer: &Blob) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = answer.open().and_then(|content| content.take(MIB).read_to_end(&mut start));
    start
}

/// The empty output is the first.
fn fixed_outputs() -> Vec<TestOutput> {
    let test_output = |name, output: &[u8], is_surely_wrong| TestOutput {
        name,
        output: output.to_vec(),
        is_surely_wrong,
    };
    vec![
        test_output("empty output", b"", true),
        test_output("junk words", b"junk, and (more) junk!\n%$ 1.2.3 -x\n", true),
        test_output("bytes that are not text", b"\xff\xfe\x00\x01\x80 \xc3\x28\n", true),
        test_output("a number of 5,000 digits", &[&b"73".repeat(2500)[..], b"\n"].concat(), true),
        test_output("`nan`", b"nan\n", false),
        test_output("`-1`", b"-1\n", false),
        test_output("`0`", b"0\n", false),
        test_output("`4000000000`", b"4000000000\n", false),
    ]
}

/// Outputs that are shaped like the answer, so that they pass a checker's first tests.
fn near_misses(answer: &[u8]) -> Vec<TestOutput> {
    let answer = String::from_utf8_lossy(answer);
    let words: Vec<&str> = answer.split_inclusive(char::is_whitespace).collect();
    let with_last = |word: &str| words[..words.len().saturating_sub(1)].concat() + word;
    let outputs = [
        ("the first half of the answer", words[..words.len() / 2].concat()),
        ("the answer with junk after it", format!("{answer}junk\n")),
        ("the answer with a word as its last token", with_last("junk\n")),
        ("the answer with -1 as its last token", with_last("-1\n")),
        ("the answer with 1000000000 as its last token", with_last("1000000000\n")),
    ];
    let test_output = |(name, output): (_, String)| TestOutput {
        name,
        output: output.into_bytes(),
        is_surely_wrong: false,
    };
    outputs.into_iter().map(test_output).collect()
}

fn judge_output(
    prepared: &PreparedProblem<'_>,
    case: usize,
    data: &CaseData,
    test_output: &TestOutput,
    worker: &mut Worker,
) -> Result<CaseResult> {
    let judged = match prepared.problem.is_interactive() {
        true => prepared.run_and_judge(
            &*printer(prepared, &test_output.output, worker)?,
            data,
            false,
            worker,
        )?,
        false => prepared.verify(data, &Blob::from_bytes(&test_output.output), worker)?,
    };
    Ok(judged.into_result("", judge::case_worth(prepared.problem, case)))
}

/// A program that prints `output` and ends, for an interactor to talk to. It needs no compiler.
fn printer(
    prepared: &PreparedProblem<'_>,
    output: &[u8],
    worker: &mut Worker,
) -> Result<Arc<Program>> {
    let engine = prepared.engine;
    let context = "cannot write a program that prints junk";
    let folder = tempfile::tempdir_in(engine.host.workspace()).or_judge(context)?;
    let escaped: String = output.iter().map(|byte| format!("\\{byte:03o}")).collect();
    let script = format!("#!/bin/sh\nprintf '{escaped}'\n");
    std::fs::write(folder.path().join("run"), script).or_judge(context)?;
    let refused = |rejection| Error::Judge(format!("{context}: {rejection}"));
    let recipe = engine.builder.recipe(prepared.course, folder.path(), Purpose::Tool)?;
    engine.builder.build(&recipe.map_err(refused)?, &mut worker.tool)?.map_err(refused)
}

fn fault(
    case: &str,
    test_output: &TestOutput,
    result: std::result::Result<CaseResult, String>,
) -> Option<String> {
    let what = test_output.name;
    let cause = match result {
        Ok(result) if result.verdict == Verdict::Je => {
            let said = result.detail.and_then(|detail| detail.judge_message).unwrap_or_default();
            format!("{}\n{said}", result.message)
        }
        Ok(result) if test_output.is_surely_wrong && result.fraction > 0.0 => {
            return Some(format!("it accepts {what} on case {case}; it must reject that"));
        }
        Ok(_) => return None,
        Err(cause) => cause,
    };
    Some(format!("it breaks on {what} on case {case}; it must reject what it cannot read\n{cause}"))
}
