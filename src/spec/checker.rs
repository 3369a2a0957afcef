//! The `[checker]` table.

use std::time::Duration;

use super::misplaced;
use super::source::{PathKind, SpecSource};
use super::syntax::CheckerTable;
use super::values::{Located, Quantity};
use crate::model::{
    Checker, CheckerProgram, Compare, Comparison, Language, Protocol, Tolerance, text,
};

pub fn validate(table: &CheckerTable, source: &mut SpecSource) -> Checker {
    let Some(program) = &table.program else {
        let program_keys = [
            table.args.as_ref().map(Located::span),
            table.protocol.as_ref().map(Located::span),
            table.reject.as_ref().map(Located::span),
            table.passes.as_ref().map(Located::span),
            table.then.as_ref().map(Located::span),
            table.interactive.as_ref().filter(|interactive| ***interactive).map(Located::span),
        ];
        for span in program_keys.into_iter().flatten() {
            source.error_at(
                span,
                "this is for a checker program",
                "add `program = \"…\"`, or remove this key",
            );
        }
        if let Some(limit) = &table.time_limit {
            let for_solutions = misplaced::move_to_top("time_limit");
            let remedy = format!("add `program = \"…\"`; to limit solutions, {for_solutions}");
            source.error_at(limit.span(), "this is for a checker program", remedy);
        }
        return Checker::Compare(comparison(table, source));
    };
    let comparison_keys = [
        table.compare.as_ref().map(Located::span),
        table.ignore_case.as_ref().filter(|ignore| ***ignore).map(Located::span),
    ];
    for span in comparison_keys
        .into_iter()
        .flatten()
        .chain(tolerances(table).into_iter().flatten().map(Located::span))
    {
        source.error_at(
            span,
            "a checker is either a comparison or a program",
            "remove this key, or remove `program`",
        );
    }
    let mut checker = CheckerProgram {
        path: source.path(program, PathKind::Program),
        args: table.args.as_deref().cloned().unwrap_or_default(),
        protocol: table.protocol.as_ref().map_or(Protocol::Kattis, |protocol| protocol.0),
        interactive: table.interactive.as_deref() == Some(&true),
        time_limit: table.time_limit.as_ref().map_or(Duration::from_secs(10), |time| time.0),
        reject: Vec::new(),
        passes: table.passes.as_deref().copied().filter(|passes| *passes > 1),
        then: table.then.as_ref().map(|path| source.path(path, PathKind::Program)),
    };
    if let Some(passes) =
        table.passes.as_ref().filter(|it| ***it == 0 || checker.protocol != Protocol::Kattis)
    {
        source.error_at(
            passes.span(),
            "these passes cannot be run",
            "give 2 or more, and use the protocol \"kattis\"",
        );
    }
    if let Some(then) = table
        .then
        .as_ref()
        .filter(|_| !checker.interactive || checker.protocol != Protocol::Testlib)
    {
        let remedy = "add `protocol = \"testlib\"` and `interactive = true`, or remove this key";
        source.error_at(then.span(), "this is for a testlib interactor", remedy);
    }
    if checker.protocol == Protocol::ExitCode {
        add_exit_code_keys(&mut checker, table, source);
    } else if let Some(reject) = &table.reject {
        let remedy = "add `protocol = \"exit-code\"`, or remove this key";
        source.error_at(reject.span(), "this is for another protocol", remedy);
    }
    Checker::Program(checker)
}

fn add_exit_code_keys(checker: &mut CheckerProgram, table: &CheckerTable, source: &mut SpecSource) {
    const PLACEHOLDERS: [&str; 4] = ["input", "output", "answer", "feedback"];
    checker.reject = table.reject.as_deref().cloned().unwrap_or(vec![1]);
    let is_valid =
        |codes: &[i32]| !codes.is_empty() && codes.iter().all(|it| (1..=255).contains(it));
    if let Some(reject) = table.reject.as_ref().filter(|codes| !is_valid(codes)) {
        let remedy = "list exit codes from 1 to 255; `exit(-1)` gives 255";
        source.error_at(reject.span(), "these codes cannot reject an output", remedy);
    }
    if let Some(interactive) = table.interactive.as_ref().filter(|_| checker.interactive) {
        let remedy = "use \"kattis\" or \"testlib\"";
        source.error_at(interactive.span(), "an interactor cannot use this protocol", remedy);
    }
    let Some(args) = &table.args else {
        checker.args = vec!["{input}".to_owned(), "{output}".to_owned()];
        return;
    };
    let used = args.iter().flat_map(|word| Language::placeholders_in(word));
    for name in used.filter(|name| !PLACEHOLDERS.contains(name)) {
        let title = format!("unknown placeholder `{{{name}}}`");
        source.error_at(args.span(), title, text::suggest(name, PLACEHOLDERS));
    }
}

fn tolerances(table: &CheckerTable) -> [&Option<Located<Quantity>>; 3] {
    [&table.float_tolerance, &table.float_absolute_tolerance, &table.float_relative_tolerance]
}

pub fn comparison(table: &CheckerTable, source: &mut SpecSource) -> Comparison {
    let [both, absolute, relative] =
        tolerances(table).map(|tolerance| tolerance.as_ref().map(|amount| amount.0));
    let tolerance = both.or(absolute).or(relative).map(|_| Tolerance {
        absolute: absolute.or(both).unwrap_or(0.0),
        relative: relative.or(both).unwrap_or(0.0),
    });
    let by = match &table.compare {
        Some(compare) if compare.0 == Compare::Lines && tolerance.is_some() => {
            source.error_at(
                compare.span(),
                "a tolerance does not go with \"lines\"",
                "write \"tokens\", or remove this key",
            );
            Compare::Tokens
        }
        Some(compare) => compare.0,
        None if tolerance.is_some() => Compare::Tokens,
        None => Compare::Lines,
    };
    Comparison { by, ignore_case: table.ignore_case.as_deref() == Some(&true), tolerance }
}
