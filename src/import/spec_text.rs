//! Turns the imported problem into the tables of a spec.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::best_scores::BEST_FILE;
use super::cases::{CaseSettings, ImportedCase};
use super::group::ImportedGroup;
use super::metadata::Metadata;
use super::package::base;
use super::scoring::Scheme;
use super::solutions::Solution;
use super::timing::TimeLimit;
use super::tools::Harnesses;
use crate::model::{Checker, Expectation, MIB, Result, Scoring};
use crate::spec::ObjectiveTable;
use crate::spec::syntax::{
    CaseTable, CheckerTable, ExpectValue, FilesTable, GradingTable, GroupTable, ProblemFile,
};
use crate::spec::values::{Located, Names, Quantity, Right, Size, Time, Word};

/// Its paths start at the problem's own folder.
pub struct Spec<'a> {
    pub id: &'a str,
    pub metadata: &'a Metadata,
    pub title: Option<String>,
    pub statement: Option<&'a str>,
    pub time_limit: Option<TimeLimit>,
    pub memory_mib: f64,
    pub binary: bool,
    pub validators: &'a [String],
    pub harnesses: &'a Harnesses,
    /// The checker for each list of flags that a case has.
    pub checkers: &'a BTreeMap<&'a [String], Checker>,
    pub cases: &'a [ImportedCase],
    pub scheme: &'a Scheme,
    pub steps: &'a [GradingTable],
    pub points: f64,
    pub solutions: Vec<Solution>,
}

/// A length of time that the package gives. One that is out of range is refused when the spec loads.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::ZERO)
}

fn size(mebibytes: f64) -> Option<Located<Size>> {
    Some(Size((mebibytes * MIB as f64) as u64).into())
}

impl Spec<'_> {
    pub fn render(&self, notes: &[String]) -> Result<String> {
        let mut uses: BTreeMap<&[String], usize> = BTreeMap::new();
        for case in self.cases {
            *uses.entry(&case.settings.checker_flags).or_default() += 1;
        }
        let usual_flags = uses.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default().0;
        let labelled = self.solutions.iter().filter(|it| it.expectation != Expectation::accepted());
        let expect =
            labelled.map(|it| (it.name.clone().into(), ExpectValue::from(&it.expectation).into()));
        let file = ProblemFile {
            title: self.title.clone(),
            statement: self.statement.map(|name| self.path(name).into()),
            time_limit: self.time_limit.as_ref().map(|limit| Time(duration(limit.seconds))),
            memory_limit: size(self.memory_mib),
            output_limit: size(self.metadata.output_mib),
            binary: self.binary,
            validator: Names::of(self.validators.iter().map(|name| self.path(name)).collect()),
            jury_time_limit: self.metadata.time_limit.is_some(),
            points: (!self.steps.is_empty()).then(|| Quantity(self.points).into()),
            include: self.harnesses.exist.then(|| self.path("include").into()),
            files: self.files_table(&self.harnesses.data_files),
            allow: Vec::from_iter(self.harnesses.start_processes.then_some(Word(Right::Processes))),
            objective: self.objective_table().map(Located::from),
            grading: self.steps.to_vec(),
            checker: Some(self.checker_table(usual_flags)),
            group: self.scheme.groups().iter().map(group_table).collect(),
            case: self.case_tables(usual_flags).into_iter().map(Located::from).collect(),
            expect: expect.collect(),
            ..ProblemFile::default()
        };
        file.to_toml(&self.comments(notes))
    }

    fn comments(&self, notes: &[String]) -> Vec<String> {
        let mut lines = vec!["Imported from a Kattis problem package.".to_owned()];
        lines.extend(self.metadata.credits.iter().cloned());
        let derivation = self.time_limit.as_ref().and_then(|limit| limit.derivation.as_ref());
        lines.extend(derivation.map(|derivation| format!("The time limit is {derivation}.")));
        if !notes.is_empty() {
            lines.extend([String::new(), "Where it differs from the package:".to_owned()]);
            lines.extend(notes.iter().map(|note| format!("- {note}")));
        }
        lines
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.id)
    }

    fn files_table(&self, paths: &[String]) -> Option<FilesTable> {
        let entry = |path: &String| (base(path).to_owned().into(), self.path(path).into());
        (!paths.is_empty()).then(|| paths.iter().map(entry).collect())
    }

    fn objective_table(&self) -> Option<ObjectiveTable> {
        let Scheme::Objective(goal, _) = self.scheme else { return None };
        let (file, best) = (Some("score.txt".to_owned()), Some(self.path(BEST_FILE).into()));
        Some(ObjectiveTable { goal: Word(*goal), after: None, file, best })
    }

    fn checker_table(&self, flags: &[String]) -> Located<CheckerTable> {
        Located::from(match &self.checkers[flags] {
            Checker::Compare(comparison) => CheckerTable::of_comparison(*comparison),
            Checker::Program(program) => CheckerTable::of_program(program.clone()),
        })
    }

    /// One `dir` table for a folder whose cases are all alike, and otherwise a table for each case.
    fn case_tables(&self, usual_flags: &[String]) -> Vec<CaseTable> {
        let folder_of =
            |case: &ImportedCase| case.name.rsplit_once('/').unwrap_or_default().0.to_owned();
        let data = |name: &str| Some(Located::from(self.path(&format!("data/{name}"))));
        let mut below: HashMap<&str, usize> = HashMap::new();
        for case in self.cases {
            for (at, _) in case.name.match_indices('/') {
                *below.entry(&case.name[..at]).or_default() += 1;
            }
        }
        let mut tables = Vec::new();
        for run in self.cases.chunk_by(|a, b| folder_of(a) == folder_of(b)) {
            let (folder, settings) = (folder_of(&run[0]), &run[0].settings);
            let file = |case: &ImportedCase| format!("{}.in", case.name);
            let is_whole = below[folder.as_str()] == run.len()
                && run.iter().all(|case| case.settings == *settings && case.stored_as == case.name)
                && run.is_sorted_by(|a, b| natord::compare(&file(a), &file(b)).is_lt());
            if is_whole {
                let table = self.case_table(&folder, settings, usual_flags);
                tables.push(CaseTable { dir: data(&folder), ..table });
                continue;
            }
            tables.extend(run.iter().map(|case| CaseTable {
                input_file: data(&format!("{}.in", case.stored_as)),
                answer_file: data(&format!("{}.ans", case.stored_as)),
                ..self.case_table(&case.name, &case.settings, usual_flags)
            }));
        }
        tables
    }

    /// A table with everything except the data.
    fn case_table(&self, name: &str, settings: &CaseSettings, usual_flags: &[String]) -> CaseTable {
        let CaseSettings { sample, groups, checker_flags, validator_flags, args, files } = settings;
        let has_validators = !self.validators.is_empty();
        CaseTable {
            name: Some(name.to_owned().into()),
            sample: *sample,
            args: (!args.is_empty()).then(|| args.clone().into()),
            files: self.files_table(files),
            group: Names::of(groups.clone()),
            checker: (checker_flags != usual_flags).then(|| self.checker_table(checker_flags)),
            validator_args: if has_validators { validator_flags.clone() } else { Vec::new() },
            ..CaseTable::default()
        }
    }
}

fn group_table(group: &ImportedGroup) -> GroupTable {
    GroupTable {
        name: group.name.clone().into(),
        points: Some(Quantity(group.points)),
        scoring: (group.scoring == Scoring::Mean).then_some(Word(Scoring::Mean)),
        requires: Names::of(group.requires.clone()),
        partial_is_enough: group.partial_is_enough,
    }
}
