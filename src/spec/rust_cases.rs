//! The `[[case]]` tables that have `tests`, `own_tests` or `lint`.

use std::ops::Range;
use std::sync::Arc;

use super::rust_rules::lint_names;
use super::source::{PathKind, SpecSource};
use super::syntax::CaseTable;
use super::test_file;
use super::values::{Located, Word};
use crate::files;
use crate::model::{Case, CaseKind, Lint, LintTool, MIB, Problem, TestSelection, text};

type Key = Option<Range<usize>>;

fn key<T>(value: &Option<Located<T>>) -> Key {
    value.as_ref().map(Located::span)
}

/// Whether the table is one of these. Also refuses the keys that are for another kind of case.
pub fn is_rust_case(table: &CaseTable, source: &mut SpecSource) -> bool {
    let own_tests = key(&table.own_tests).filter(|_| table.own_tests.as_deref() == Some(&true));
    let kinds: Vec<Range<usize>> =
        [key(&table.tests), own_tests, key(&table.lint)].into_iter().flatten().collect();
    let mut refuse = |keys: &[Key], title: &str| {
        for span in keys.iter().flatten() {
            source.error_at(span.clone(), title, "remove it, or move it to another [[case]]");
        }
    };
    refuse(&[kinds.get(1).cloned()], "a case has only one of `tests`, `own_tests` and `lint`");
    if table.tests.is_none() {
        let keys =
            [key(&table.filter), key(&table.include_ignored), key(&table.inside), key(&table.list)];
        refuse(&keys, "this key is for a case with `tests`");
    }
    match table.lint.as_deref() {
        None => {
            refuse(&[key(&table.deny), key(&table.config)], "this key is for a case with `lint`")
        }
        Some(Word(LintTool::Rustfmt)) => refuse(&[key(&table.deny)], "this key is for clippy"),
        Some(Word(LintTool::Clippy)) => {}
    }
    if !kinds.is_empty() {
        let answer_file = table.answer_files.iter().flatten().next().map(|(name, _)| name.span());
        #[rustfmt::skip]
        let keys = [
            key(&table.input), key(&table.input_file), key(&table.generate), key(&table.answer),
            key(&table.answer_file), key(&table.dir), key(&table.sidecars), key(&table.args),
            key(&table.exit_code), key(&table.checker), key(&table.inputs), key(&table.answers),
            answer_file,
        ];
        refuse(&keys, "this key is for a case that runs the program, and not for a test or a lint");
    }
    !kinds.is_empty()
}

/// `blank` has all that the table's cases share.
pub fn cases(
    table: &CaseTable,
    blank: Case,
    problem: &Problem,
    source: &mut SpecSource,
) -> Vec<Case> {
    let named = |default: &str, kind: CaseKind| {
        let name = text::one_line(table.name.as_deref().map_or(default, String::as_str));
        Case { name, kind, ..blank.clone() }
    };
    if let Some(tool) = &table.lint {
        return vec![named(tool.0.name(), CaseKind::Lint(Arc::new(lint(tool.0, table, source))))];
    }
    let Some(written) = &table.tests else { return vec![named("own-tests", CaseKind::OwnTests)] };
    let Some(selection) = selection(written, table, problem, source) else { return Vec::new() };
    let file = Arc::clone(&selection.file);
    let unlisted = named(&test_file::name(&file.paths[0]), CaseKind::Unlisted(Arc::new(selection)));
    if let Some((title, remedy)) = problem.cases.iter().find_map(|other| clash(&unlisted, other)) {
        source.error_at(written.span(), title, remedy);
    }
    match &table.list {
        Some(list) => list.iter().map(|path| unlisted.for_test(&file, path)).collect(),
        None => {
            if problem.reference.is_none() {
                let remedy =
                    "give the problem a `reference`; the tests are listed by building them with it";
                source.error_at(written.span(), "nothing can list these tests", remedy);
            }
            vec![unlisted]
        }
    }
}

/// Why two tables of tests cannot stand together, with the remedy.
fn clash(new: &Case, other: &Case) -> Option<(&'static str, &'static str)> {
    let (own, earlier) = (new.kind.test_file()?, other.kind.test_file()?);
    let (public, hidden) = if new.sample { (own, earlier) } else { (earlier, own) };
    let is_same_file = own.paths[0] == earlier.paths[0] && own.inside == earlier.inside;
    if new.sample != other.sample && public.paths.contains(&hidden.paths[0]) {
        Some((
            "this file is both public and hidden",
            "`sample = true` publishes a whole file, so move the hidden tests to a file of their own",
        ))
    } else {
        (new.name == other.name && !is_same_file)
            .then_some(("two files of tests have this name", "give one of them a `name`"))
    }
}

fn selection(
    written: &Located<String>,
    table: &CaseTable,
    problem: &Problem,
    source: &mut SpecSource,
) -> Option<TestSelection> {
    let path = Some(source.path(written, PathKind::File)).filter(|path| path.is_file())?;
    let inside = table.inside.as_ref().map(|module| module_path(module, source));
    let file = test_file::read(&path, inside, problem).inspect_err(|cause| {
        let cause = cause.to_string();
        let usual = "they are UTF-8 text of at most 32 MiB, with all that they include";
        let (title, remedy) = cause.split_once("; ").unwrap_or((&cause, usual));
        source.error_at(written.span(), format_args!("cannot use these tests: {title}"), remedy);
    });
    if let Some(list) = table.list.as_ref().filter(|list| list.is_empty() || table.filter.is_some())
    {
        source.error_at(
            list.span(),
            "`list` must name tests, and takes no `filter`",
            "remove one of the keys",
        );
    }
    Some(TestSelection {
        file: Arc::new(file.ok()?),
        filters: table.filter.iter().flat_map(|filter| filter.all().to_vec()).collect(),
        include_ignored: table.include_ignored.as_deref() == Some(&true),
        failure: None,
    })
}

/// The names after `crate`.
fn module_path(written: &Located<String>, source: &mut SpecSource) -> Vec<String> {
    let mut parts: Vec<String> =
        written.split("::").map(|part| part.trim().replace("r#", "")).collect();
    let is_name = |part: &String| {
        !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    if !parts.iter().all(is_name) {
        let remedy = "write \"crate\", or a path such as \"crate::list\"";
        source.error_at(written.span(), "this is not the path of a module", remedy);
    }
    parts.split_off(usize::from(parts[0] == "crate"))
}

fn lint(tool: LintTool, table: &CaseTable, source: &mut SpecSource) -> Lint {
    let mut lint = Lint {
        tool,
        deny: lint_names(&table.deny, source),
        config: String::new(),
        config_path: None,
    };
    if let Some(deny) = table.deny.as_ref().filter(|_| lint.deny.is_empty()) {
        source.error_at(deny.span(), "this denies no lint", "name one, or remove this key");
    } else if tool == LintTool::Clippy && lint.deny.is_empty() {
        lint.deny.push("clippy::all".to_owned());
    }
    if let Some(written) = &table.config {
        let path = source.path(written, PathKind::File);
        match files::read_text(&path, MIB) {
            Ok(text) => lint.config = text.replace("\r\n", "\n"),
            Err(_) if !path.is_file() => {}
            Err(cause) => source.error_at(
                written.span(),
                format_args!("cannot read this file: {cause}"),
                "save it as UTF-8 text",
            ),
        }
        lint.config_path = Some(path);
    }
    lint
}
