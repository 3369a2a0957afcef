//! The `[[case]]` tables.

use std::collections::HashSet;
use std::sync::Arc;

use super::case_folder::{self, MAX_CASES, NamedCase};
use super::groups::GroupNames;
use super::source::{PathKind, SpecSource};
use super::syntax::{CaseTable, ProblemFile};
use super::values::Located;
use super::{case_glob, effects, rust_cases, working_folder};
use crate::model::{Case, CaseInput, CaseKind, Checker, Data, Effects, Io, KIB, Problem, text};

/// Well within what any kernel passes to a program.
const MAX_ARGUMENT_BYTES: u64 = 64 * KIB;

pub fn add(problem: &mut Problem, file: &ProblemFile, source: &mut SpecSource) {
    if file.case.is_empty() {
        source.error_in_file(
            "this problem has no cases",
            "add a [[case]] with an `input` and an `answer`",
        );
    }
    let mut shared = CaseInput {
        io: problem.io.clone(),
        allow: problem.allow,
        ..CaseInput::from_stdin(Data::Inline("".into()))
    };
    if let Some(files) = &file.files {
        working_folder::add_table(Arc::make_mut(&mut shared.files), files, problem, source);
    }
    let mut names = HashSet::new();
    let group_names = GroupNames::of(&problem.groups);
    for table in &file.case {
        let checker = checker_of(table, problem, source);
        let mut blank = Case {
            name: String::new(),
            sample: table.sample,
            kind: CaseKind::Program,
            input: shared.clone(),
            answer: None,
            effects: effects::validate(table, &checker, source),
            groups: group_names.find_all(&table.group, source),
            checker,
            validator_args: table.validator_args.clone(),
        };
        if let Some(files) = &table.files {
            working_folder::add_table(
                Arc::make_mut(&mut blank.input.files),
                files,
                problem,
                source,
            );
        }
        let found = if rust_cases::is_rust_case(table, source) {
            blank.input.io = Io::default();
            rust_cases::cases(table, blank, problem, source)
        } else {
            program_cases(table, (&blank, file.objective.is_some()), problem, source)
        };
        if problem.cases.len() + found.len() > MAX_CASES {
            return source.error_at(
                table.span(),
                format_args!("more than {MAX_CASES} cases"),
                "split the problem",
            );
        }
        for case in found {
            // Several tables may choose tests from one file.
            if !matches!(case.kind, CaseKind::Unlisted(_)) && !names.insert(case.name.clone()) {
                let span = table.name.as_ref().map_or(table.span(), Located::span);
                let remedy = "give each case its own `name`; to share a case, list several groups in its `group`";
                source.error_at(span, format_args!("two cases are named `{}`", case.name), remedy);
            }
            problem.cases.push(case);
        }
    }
    let cases = std::mem::take(&mut problem.cases);
    problem.set_cases(cases);
}

/// The cases of a table that runs the program. `blank` has all that they share.
fn program_cases(
    table: &Located<CaseTable>,
    (blank, has_objective): (&Case, bool),
    problem: &mut Problem,
    source: &mut SpecSource,
) -> Vec<Case> {
    let needs_answer = problem.reference.is_none() && blank.checker.program().is_none();
    let may_lack_answers = has_objective || problem.reference.is_some();
    let found = cases_of(table, blank.input.clone(), may_lack_answers, problem, source);
    let case = |NamedCase { name, input, answer }| {
        let ignores_output = answer.is_none() && needs_answer;
        if ignores_output && blank.effects.files.is_empty() && table.exit_code.is_none() {
            let remedy = match table.dir {
                Some(_) => {
                    "put a .ans or .out file beside its .in file, or give the problem a `reference`"
                }
                None if table.inputs.is_some() => {
                    "add `answers`, a `reference` or a checker program"
                }
                None => "add `answer` or `answer_file`, or give the problem a `reference`",
            };
            source.error_at(table.span(), format_args!("case `{name}` has no answer"), remedy);
        }
        if let Some((fault, remedy)) = fault_in(&input) {
            source.error_at(table.span(), format_args!("case `{name}` {fault}"), remedy);
        }
        let effects = Effects { ignores_output, ..blank.effects.clone() };
        Case { name, input, answer, effects, ..blank.clone() }
    };
    found.into_iter().map(case).collect()
}

/// The inputs and answers of one table. `input` has the files that they share.
fn cases_of(
    table: &Located<CaseTable>,
    mut input: CaseInput<Data>,
    may_lack_answers: bool,
    problem: &mut Problem,
    source: &mut SpecSource,
) -> Vec<NamedCase> {
    input.args = table.args.as_deref().cloned().unwrap_or_default();
    if let (Some(sidecars), None) = (&table.sidecars, &table.dir) {
        let remedy = "add `dir = \"…\"`, or remove this key";
        source.error_at(sidecars.span(), "this is for a folder of cases", remedy);
    }
    if let (Some(answers), None) = (&table.answers, &table.inputs) {
        let remedy = "add `inputs = \"…\"`; for one case, write `answer` or `answer_file`";
        source.error_at(answers.span(), "this is for a glob of inputs", remedy);
    }
    if let Some(inputs) = &table.inputs {
        case_folder::refuse_own_data(table, "inputs", source);
        if let Some(dir) = &table.dir {
            source.error_at(dir.span(), "a table has either `inputs` or `dir`", "remove one");
        }
        return case_glob::read((table, inputs), &input, may_lack_answers, problem, source);
    }
    let Some(dir) = &table.dir else { return vec![single(table, input, problem, source)] };
    case_folder::refuse_own_data(table, "dir", source);
    let folder = source.path(dir, PathKind::Folder);
    problem.case_folders.push(folder.clone());
    case_folder::read(table, (dir, &folder), &input, problem, source)
}

/// Why no program can be given this input, with the remedy.
fn fault_in(input: &CaseInput<Data>) -> Option<(String, &'static str)> {
    let bytes: usize = input.args.iter().map(|word| word.len() + 1).sum();
    let is_given = |name: &&String| input.files.contains_key(*name);
    if bytes as u64 > MAX_ARGUMENT_BYTES {
        let fault = format!("has more than {} of arguments", text::size(MAX_ARGUMENT_BYTES));
        Some((fault, "give the data as input, or in a file"))
    } else if input.args.iter().any(|word| word.contains('\0')) {
        Some(("has an argument with a NUL character".to_owned(), "remove that character"))
    } else {
        let name = input.io.input.as_ref().filter(is_given)?;
        Some((format!("gives `{name}`, which is also the input of [io]"), "rename one of them"))
    }
}

fn checker_of(table: &CaseTable, problem: &Problem, source: &mut SpecSource) -> Arc<Checker> {
    let Some(own) = &table.checker else { return Arc::clone(&problem.checker) };
    let checker = super::checker::validate(own, source);
    if checker.is_interactive() != problem.is_interactive() {
        let remedy = "set `interactive` as the problem's [checker] does";
        source.error_at(own.span(), "either all cases are interactive or none is", remedy);
    }
    Arc::new(checker)
}

fn single(
    table: &Located<CaseTable>,
    mut input: CaseInput<Data>,
    problem: &Problem,
    source: &mut SpecSource,
) -> NamedCase {
    let mut given =
        |inline: &Option<Located<String>>, file: &Option<Located<String>>| -> Vec<Data> {
            let inline = inline.as_ref().map(|text| Data::Inline(text.as_str().into()));
            inline
                .into_iter()
                .chain(file.as_ref().map(|path| Data::File(source.path(path, PathKind::File))))
                .collect()
        };
    let (mut inputs, mut answers) =
        (given(&table.input, &table.input_file), given(&table.answer, &table.answer_file));
    if let Some(generate) = &table.generate {
        if problem.generator.is_none() {
            source.error_at(
                generate.span(),
                "nothing can generate this case",
                "give the problem a `generator`",
            );
        } else if !(1..=100).contains(&generate.size) {
            source.error_at(
                generate.span(),
                "this size is out of range",
                "write a size from 1 to 100",
            );
        }
        inputs.push(Data::Generated { seed: generate.seed, size: generate.size });
    }
    let needs_input = table.args.is_none() && table.files.is_none() && input.files.is_empty();
    if inputs.len() > 1 || inputs.is_empty() && needs_input {
        let title = format!("this case has {}", text::count(inputs.len(), "input"));
        source.error_at(
            table.span(),
            title,
            "give it exactly one of `input`, `input_file`, `generate`, `dir` and `inputs`",
        );
    }
    if answers.len() > 1 {
        source.error_at(
            table.span(),
            "this case has two answers",
            "keep either `answer` or `answer_file`",
        );
    }
    let name = table
        .name
        .as_deref()
        .map_or_else(|| (problem.cases.len() + 1).to_string(), |name| text::one_line(name));
    input.content = inputs.pop().unwrap_or(input.content);
    NamedCase { name, input, answer: answers.pop() }
}
