//! The keys `exit_code` and `answer_files` of a case.

use super::source::{PathKind, SpecSource};
use super::syntax::{AnswerFileValue, CaseTable, CheckerTable};
use super::values::Located;
use super::{checker, working_folder};
use crate::model::{AnswerFile, Checker, Comparison, Data, Effects, WantedExit};

/// `checker` is the case's. A file is compared as the output is, unless it says otherwise.
pub fn validate(table: &CaseTable, checker: &Checker, source: &mut SpecSource) -> Effects<Data> {
    let exit = table.exit_code.as_ref().map_or(WantedExit::SUCCESS, |code| code.0);
    let mut effects = Effects { exit, ..Effects::default() };
    let inherited = match checker {
        Checker::Compare(comparison) => *comparison,
        Checker::Program(_) => Comparison::default(),
    };
    let answer_files = table.answer_files.iter().flatten();
    for (name, value) in answer_files.clone() {
        let (AnswerFileValue::Path(file) | AnswerFileValue::Table { file, .. }) = &**value;
        let answer = Data::ExactFile(source.path(&value.with(file.clone()), PathKind::File));
        let own = comparison_keys(value).map(|keys| checker::comparison(&keys, source));
        let file = AnswerFile { answer, comparison: own.unwrap_or(inherited) };
        effects.files.extend(working_folder::file_name(name, source).map(|name| (name, file)));
    }
    if checker.is_interactive() {
        let spans = answer_files.map(|(name, _)| name.span());
        for span in spans.chain(table.exit_code.as_ref().map(Located::span)) {
            let title = "only the interactor judges a case of an interactive problem";
            source.error_at(span, title, "remove this key");
        }
    }
    effects
}

/// The keys of an answer file that set its comparison, if it has any.
fn comparison_keys(value: &Located<AnswerFileValue>) -> Option<CheckerTable> {
    let AnswerFileValue::Table {
        file: _,
        compare,
        ignore_case,
        float_tolerance,
        float_absolute_tolerance,
        float_relative_tolerance,
    } = **value
    else {
        return None;
    };
    let tolerances = [float_tolerance, float_absolute_tolerance, float_relative_tolerance];
    let has_any =
        compare.is_some() || ignore_case.is_some() || tolerances.iter().any(Option::is_some);
    let [float_tolerance, float_absolute_tolerance, float_relative_tolerance] =
        tolerances.map(|amount| amount.map(|it| value.with(it)));
    has_any.then(|| CheckerTable {
        compare: compare.map(|it| value.with(it)),
        ignore_case: ignore_case.map(|it| value.with(it)),
        float_tolerance,
        float_absolute_tolerance,
        float_relative_tolerance,
        ..CheckerTable::default()
    })
}
