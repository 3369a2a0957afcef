//! Writes a sample as files, even if the generator or the reference makes it.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Content, Handout, HandoutFile};
use crate::cache::Key;
use crate::model::{AnswerFile, GivenFiles, Problem, Result, WantedExit};
use crate::run::Blob;
use crate::spec::syntax::{AnswerFileValue, CaseTable, FilesTable};
use crate::spec::values::{ExitCode, Located};

/// The table for the case at `index`, whose files are named by `number`.
pub fn table<'a>(
    handout: &mut Handout<'a>,
    problem: &'a Problem,
    index: usize,
    number: usize,
) -> Result<CaseTable> {
    let (prepared, case) = (handout.prepare(problem), &problem.cases[index]);
    let data = prepared.engine.with_worker(|worker| prepared.case(index, worker))?;
    let stem = format!("{}/samples/{number}", problem.id);
    let files = given_files(handout, &data.input.files, format!("{stem}.files"));
    let mut add_file = |extension: &str, role: &'static str, content: &Blob| {
        let path = format!("{stem}.{extension}");
        handout.make(Path::new("problems").join(&path), role, content.clone());
        path
    };
    let mut answer_files = BTreeMap::new();
    for (name, AnswerFile { answer, comparison }) in &data.effects.files {
        let path = add_file(&format!("answers/{name}"), "sample answer", answer);
        answer_files.insert(name.clone().into(), AnswerFileValue::of(path, *comparison).into());
    }
    let has_answer = case.answer.is_some() || problem.answering_reference().is_some();
    let states_exit = data.effects.exit != WantedExit::SUCCESS || data.effects.ignores_output;
    Ok(CaseTable {
        name: Some(case.name_without_seed().to_owned().into()),
        sample: true,
        args: Some(data.input.args.clone().into()),
        files,
        input_file: data
            .has_input()
            .then(|| add_file("in", "sample input", &data.input.content).into()),
        answer_file: has_answer.then(|| add_file("ans", "sample answer", &data.answer).into()),
        answer_files: Some(answer_files),
        exit_code: states_exit.then(|| ExitCode(data.effects.exit).into()),
        validator_args: case.validator_args.clone(),
        ..CaseTable::default()
    })
}

/// Writes a working folder as `folder`, unless an earlier sample has the same one.
pub fn given_files(
    handout: &mut Handout<'_>,
    given: &GivenFiles<Blob>,
    folder: String,
) -> Option<FilesTable> {
    if given.is_empty() {
        return None;
    }
    let folder = handout.working_folders.entry(Key::of(given)).or_insert(folder).clone();
    for (name, content) in given {
        let content = content.clone().map_or(Content::Folder, Content::Made);
        let file = HandoutFile { role: "sample file", content };
        handout.files.insert(Path::new("problems").join(&folder).join(name), file);
    }
    Some(FilesTable::from([(Located::from(".".to_owned()), folder.into())]))
}
