//! The `[[case]]` tables.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::groups::GroupNames;
use super::source::{PathKind, SpecSource};
use super::syntax::CaseTable;
use super::values::Located;
use crate::files;
use crate::model::{Case, CaseInput, Checker, Data, Problem, text};

const MAX_CASES: usize = 100_000;
const MAX_FOLDER_DEPTH: usize = 32;

pub fn add(problem: &mut Problem, tables: &[Located<CaseTable>], source: &mut SpecSource) {
    if tables.is_empty() {
        source.error_in_file(
            "this problem has no cases",
            "add a [[case]] with an `input` and an `answer`",
        );
    }
    let mut names = HashSet::new();
    let group_names = GroupNames::of(&problem.groups);
    for table in tables {
        let groups = group_names.find_all(&table.group, source);
        let checker = checker_of(table, problem, source);
        let needs_answer = problem.reference.is_none() && checker.program().is_none();
        let found = match &table.dir {
            Some(dir) => {
                let folder = source.path(dir, PathKind::Folder);
                problem.case_folders.push(folder.clone());
                from_folder(table, dir, &folder, source)
            }
            None => Vec::from_iter(single(table, problem, source)),
        };
        if problem.cases.len() + found.len() > MAX_CASES {
            return source.error_at(
                table.span(),
                format_args!("more than {MAX_CASES} cases"),
                "split the problem",
            );
        }
        for (name, input, answer) in found {
            if answer.is_none() && needs_answer {
                let remedy = match table.dir {
                    Some(_) => {
                        "put a .ans or .out file beside its .in file, or give the problem a `reference`"
                    }
                    None => "add `answer` or `answer_file`, or give the problem a `reference`",
                };
                source.error_at(table.span(), format_args!("case `{name}` has no answer"), remedy);
            }
            if !names.insert(name.clone()) {
                let span = table.name.as_ref().map_or(table.span(), Located::span);
                let remedy = "give each case its own `name`; to share a case, list several groups in its `group`";
                source.error_at(span, format_args!("two cases are named `{name}`"), remedy);
            }
            for group in &groups {
                problem.groups[*group].cases.push(problem.cases.len());
            }
            problem.cases.push(Case {
                name,
                sample: table.sample,
                input: CaseInput::from_stdin(input),
                answer,
                groups: groups.clone(),
                checker: Arc::clone(&checker),
                validator_args: table.validator_args.clone(),
            });
        }
    }
}

/// A name, an input and perhaps an answer.
type NamedCase = (String, Data, Option<Data>);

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
    problem: &Problem,
    source: &mut SpecSource,
) -> Option<NamedCase> {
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
    if inputs.len() != 1 {
        let title = format!("this case has {}", text::count(inputs.len(), "input"));
        source.error_at(
            table.span(),
            title,
            "give it exactly one of `input`, `input_file`, `generate` and `dir`",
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
    Some((name, inputs.pop()?, answers.pop()))
}

fn from_folder(
    table: &CaseTable,
    dir: &Located<String>,
    folder: &Path,
    source: &mut SpecSource,
) -> Vec<NamedCase> {
    let own_data = [&table.input, &table.input_file, &table.answer, &table.answer_file]
        .map(|key| key.as_ref().map(Located::span));
    for span in own_data.into_iter().chain([table.generate.as_ref().map(Located::span)]).flatten() {
        source.error_at(
            span,
            "`dir` already gives the inputs and answers",
            "move this key to a [[case]] of its own",
        );
    }
    if !folder.is_dir() {
        return Vec::new();
    }
    let (inputs, answers) = match case_files(folder) {
        Ok(found) => found,
        Err(cause) => {
            source.error_at(
                dir.span(),
                format_args!("cannot list this folder: {cause}"),
                "fix or remove that file",
            );
            return Vec::new();
        }
    };
    if inputs.is_empty() {
        source.error_at(
            dir.span(),
            "there is no *.in file below this folder",
            "name each input like `01.in`",
        );
    }
    let prefix = table.name.as_ref().unwrap_or(dir).replace('\\', "/");
    let prefix = Path::new(prefix.trim_start_matches("./"));
    let case = |input: PathBuf| {
        let stem = input.with_extension("");
        let name = prefix.join(stem.strip_prefix(folder).unwrap_or(&stem));
        let name = text::one_line(name.to_string_lossy().trim_start_matches("./"));
        (name, Data::File(input), answers.get(&stem).cloned().map(Data::File))
    };
    inputs.into_iter().map(case).collect()
}

/// The inputs in order, and the answers by their path without its extension.
fn case_files(folder: &Path) -> std::io::Result<(Vec<PathBuf>, HashMap<PathBuf, PathBuf>)> {
    let (mut inputs, mut answers) = (Vec::new(), HashMap::new());
    let walk = walkdir::WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| !files::is_hidden(entry.file_name())) {
        let entry = entry?;
        if entry.depth() > MAX_FOLDER_DEPTH {
            return Err(std::io::Error::other(format!(
                "{} lies over {MAX_FOLDER_DEPTH} folders deep",
                entry.path().display()
            )));
        }
        let extension =
            entry.path().extension().filter(|_| entry.file_type().is_file()).unwrap_or_default();
        let stem = entry.path().with_extension("");
        match extension.to_ascii_lowercase().to_str() {
            Some("in") => inputs.push(entry.into_path()),
            Some("ans") => {
                answers.insert(stem, entry.into_path());
            }
            Some("out") => {
                answers.entry(stem).or_insert(entry.into_path());
            }
            _ => {}
        }
        if inputs.len() > MAX_CASES {
            break;
        }
    }
    files::sort_naturally(&mut inputs);
    Ok((inputs, answers))
}
