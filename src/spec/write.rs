//! Writes a problem's spec. It serialises the same types that reading a spec fills in.

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Item, TableLike, Value};

use super::syntax::{
    AnswerFileValue, CheckerTable, CrateValue, ExpectValue, ProblemFile, ScoreValue,
};
use super::values::{Located, Names, Quantity, Time, Word};
use crate::model::{CheckerProgram, Comparison, Context, CrateSpec, Expectation, Result, text};

impl ProblemFile {
    /// The text of the spec, after these lines of `comments`.
    pub fn to_toml(&self, comments: &[String]) -> Result<String> {
        let mut document = toml_edit::ser::to_document(self).or_judge("cannot write a spec")?;
        Simplifier.visit_document_mut(&mut document);
        // The serialiser writes every table inline. Those at the top read better with headings.
        for (_, item) in document.iter_mut() {
            let value = std::mem::take(item);
            let value = value.into_table().map_or_else(|other| other, Item::Table);
            *item = value.into_array_of_tables().map_or_else(|other| other, Item::ArrayOfTables);
        }
        document.fmt();
        let comment = |line: &String| format!("# {}", text::one_line(line)).trim_end().to_owned();
        let header: String = comments.iter().map(|line| comment(line) + "\n").collect();
        Ok(format!("{header}\n{document}").trim_start().to_owned())
    }
}

/// Removes the keys that only state their default, and writes whole numbers without `.0`.
struct Simplifier;

impl VisitMut for Simplifier {
    fn visit_table_like_mut(&mut self, table: &mut dyn TableLike) {
        visit_mut::visit_table_like_mut(self, table);
        let is_default = |item: &Item| {
            item.as_bool() == Some(false)
                || item.as_array().is_some_and(|array| array.is_empty())
                || item.as_table_like().is_some_and(TableLike::is_empty)
        };
        let is_true_by_default = |key: &str| ["default-features", "repeatable"].contains(&key);
        let defaults =
            table.iter().filter(|(key, item)| !is_true_by_default(key) && is_default(item));
        for key in defaults.map(|(key, _)| key.to_owned()).collect::<Vec<_>>() {
            table.remove(&key);
        }
    }

    fn visit_value_mut(&mut self, value: &mut Value) {
        match value.as_float() {
            Some(number) if number as i64 as f64 == number => *value = (number as i64).into(),
            _ => visit_mut::visit_value_mut(self, value),
        }
    }
}

impl CheckerTable {
    pub fn of_comparison(comparison: Comparison) -> CheckerTable {
        let Comparison { by, ignore_case, tolerance } = comparison;
        let mut table = CheckerTable {
            compare: Some(Word(by).into()),
            ignore_case: Some(ignore_case.into()),
            ..CheckerTable::default()
        };
        let written = |amount: f64| Some(Quantity(amount).into());
        match tolerance {
            Some(both) if both.absolute == both.relative => {
                table.float_tolerance = written(both.absolute);
            }
            Some(each) => {
                table.float_absolute_tolerance = written(each.absolute);
                table.float_relative_tolerance = written(each.relative);
            }
            None => {}
        }
        table
    }

    /// The program's `path` must be relative to the spec.
    pub fn of_program(program: CheckerProgram) -> CheckerTable {
        let CheckerProgram { path, args, protocol, interactive, time_limit, reject, passes, then } =
            program;
        CheckerTable {
            program: Some(path.to_string_lossy().into_owned().into()),
            args: Some(args.into()),
            protocol: Some(Word(protocol).into()),
            reject: Some(reject.into()),
            passes: passes.map(Located::from),
            then: then.map(|path| path.to_string_lossy().into_owned().into()),
            interactive: Some(interactive.into()),
            time_limit: Some(Time(time_limit).into()),
            ..CheckerTable::default()
        }
    }
}

impl From<&CrateSpec> for CrateValue {
    fn from(spec: &CrateSpec) -> CrateValue {
        let CrateSpec { version, features, default_features } = spec.clone();
        CrateValue::Table {
            version,
            features,
            default_features: (!default_features).then_some(false),
        }
    }
}

impl AnswerFileValue {
    pub fn of(file: String, comparison: Comparison) -> AnswerFileValue {
        let keys = CheckerTable::of_comparison(comparison);
        AnswerFileValue::Table {
            file,
            compare: keys.compare.as_deref().copied(),
            ignore_case: keys.ignore_case.as_deref().copied(),
            float_tolerance: keys.float_tolerance.as_deref().copied(),
            float_absolute_tolerance: keys.float_absolute_tolerance.as_deref().copied(),
            float_relative_tolerance: keys.float_relative_tolerance.as_deref().copied(),
        }
    }
}

impl From<&Expectation> for ExpectValue {
    fn from(expectation: &Expectation) -> ExpectValue {
        let codes = expectation.verdicts.iter().map(|verdict| verdict.code().to_owned());
        let verdict = Names::of(codes.collect()).map(|names| Names::clone(&names));
        let score = expectation.score.map(|(low, high)| match low == high {
            true => ScoreValue::Exactly(low),
            false => ScoreValue::Between([low, high]),
        });
        match (verdict, score) {
            (Some(verdicts), None) => ExpectValue::Verdicts(verdicts),
            (verdict, score) => ExpectValue::Table { verdict, score },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_that_is_read_is_written_back_the_same() {
        let text = r#"# A comment

title = "Sum"
time_limit = "1.5s"
memory_limit = "64MiB"

[checker]
compare = "tokens"
float_tolerance = 0.001

[[group]]
name = "all"
points = 100

[[case]]
sample = true
input = "1 2"
group = "all"
checker = { compare = "exact" }

[expect]
"a.rs" = { verdict = ["WA", "PA"], score = [0, 99.5] }
"#;
        let file: ProblemFile = toml::from_str(text).unwrap();
        assert_eq!(file.to_toml(&["A comment".to_owned()]).unwrap(), text);
    }
}
