//! Writes the public tests and lints of a problem, so that they need no reference.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Handout, samples};
use crate::cache::Key;
use crate::model::{CaseKind, CrateSpec, Problem, Result, TestFile};
use crate::run::Blob;
use crate::spec::syntax::{CaseTable, CrateValue, RustTable};
use crate::spec::values::{Amount, Located, Names, Word};

pub fn rules(problem: &Problem) -> RustTable {
    let rules = &problem.rust;
    let table = |crates: &BTreeMap<String, CrateSpec>| {
        Some(crates.iter().map(|(name, spec)| (name.clone(), CrateValue::from(spec))).collect())
    };
    RustTable {
        crate_name: rules.crate_name.clone().map(Located::from),
        profile: rules.profile.map(Word),
        forbid: Names::of(rules.forbid.clone()),
        edition: rules.edition.clone().map(|edition| Amount::WithUnit(edition).into()),
        crates: table(&rules.crates),
        dev_crates: table(&rules.dev_crates),
        editable: Names::of(rules.editable.clone()),
    }
}

pub fn tables<'a>(handout: &mut Handout<'a>, problem: &'a Problem) -> Result<Vec<CaseTable>> {
    let prepared = handout.prepare(problem);
    let mut tables: Vec<(Key, CaseTable, Vec<String>)> = Vec::new();
    for (index, case) in
        problem.cases.iter().enumerate().filter(|(_, it)| it.sample && !it.kind.is_program())
    {
        let data = prepared.engine.with_worker(|worker| prepared.case(index, worker))?;
        let (name, test) = match &case.kind {
            CaseKind::Test(_, path) => {
                (case.name.strip_suffix(&format!("::{path}")), Some(path.clone()))
            }
            _ => (None, None),
        };
        let name = name.unwrap_or(&case.name);
        let key = Key::of(&(name, case.kind.test_file(), &data.input));
        if let Some((_, _, list)) = tables.iter_mut().find(|(known, ..)| *known == key) {
            list.extend(test);
            continue;
        }
        let folder = format!("{}/tests/{}", problem.id, tables.len() + 1);
        let files = samples::given_files(handout, &data.input.files, format!("{folder}.files"));
        let mut table = CaseTable {
            name: Some(name.to_owned().into()),
            sample: true,
            files,
            ..CaseTable::default()
        };
        match &case.kind {
            CaseKind::Test(file, _) => {
                add_test_files(handout, file, &Path::new("problems").join(&folder));
                table.tests = Some(format!("{folder}/{}", file.root).into());
                table.inside = file
                    .inside
                    .as_ref()
                    .map(|path| [&["crate".to_owned()], &path[..]].concat().join("::").into());
            }
            CaseKind::Lint(lint) => {
                (table.lint, table.deny) =
                    (Some(Word(lint.tool).into()), Names::of(lint.deny.clone()));
                if lint.config_path.is_some() {
                    let path = format!("{folder}/{}.toml", lint.tool.name());
                    handout.make(
                        Path::new("problems").join(&path),
                        "lint settings",
                        Blob::from_bytes(lint.config.as_bytes()),
                    );
                    table.config = Some(path.into());
                }
            }
            _ => table.own_tests = Some(true.into()),
        }
        tables.push((key, table, Vec::from_iter(test)));
    }
    Ok(tables
        .into_iter()
        .map(|(_, table, list)| CaseTable { list: Some(list.into()), ..table })
        .collect())
}

pub fn add_test_files(handout: &mut Handout<'_>, file: &TestFile, folder: &Path) {
    for (name, content) in &file.files {
        handout.make(folder.join(name), "public tests", Blob::from_bytes(content));
    }
}
