//! Writes the imported problem as a spec that a person would have written.

use std::collections::{BTreeMap, HashMap};

use super::cases::{CaseSettings, ImportedCase};
use super::metadata::Metadata;
use super::scoring::ImportedGroup;
use super::solutions::Solution;
use super::timing::TimeLimit;
use crate::model::{Expectation, Scoring, text};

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
    pub has_harness: bool,
    /// The lines of a `[checker]`, for each list of flags that a case has.
    pub checkers: &'a BTreeMap<&'a [String], Vec<String>>,
    pub cases: &'a [ImportedCase],
    pub groups: &'a [ImportedGroup],
    pub solutions: &'a [Solution],
}

/// JSON's strings are TOML's, but for one character.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

pub fn list(items: &[impl AsRef<str>]) -> String {
    format!("[{}]", items.iter().map(|item| quote(item.as_ref())).collect::<Vec<_>>().join(", "))
}

fn one_or_list(items: &[impl AsRef<str>]) -> String {
    if let [only] = items { quote(only.as_ref()) } else { list(items) }
}

impl Spec<'_> {
    pub fn render(&self, notes: &[String]) -> String {
        let comment = |line: &String| format!("# {}", text::one_line(line));
        let mut header = vec!["# Imported from a Kattis problem package.".to_owned()];
        header.extend(self.metadata.credits.iter().map(comment));
        if !notes.is_empty() {
            header.extend(["#".to_owned(), "# Where it differs from the package:".to_owned()]);
            header.extend(notes.iter().map(|note| comment(&format!("- {note}"))));
        }
        let mut uses: BTreeMap<&[String], usize> = BTreeMap::new();
        for case in self.cases {
            *uses.entry(&case.settings.checker_flags).or_default() += 1;
        }
        let usual = uses.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default().0;
        let checker = [&["[checker]".to_owned()], &self.checkers[usual][..]].concat();
        let mut paragraphs = vec![header, self.top(), checker];
        paragraphs.extend(self.groups.iter().map(group));
        paragraphs.extend(self.case_tables(usual));
        let labelled = self.solutions.iter().filter(|it| it.expectation != Expectation::accepted());
        let lines: Vec<String> = labelled
            .map(|it| format!("{} = {}", quote(&it.name), expectation(&it.expectation)))
            .collect();
        paragraphs
            .extend((!lines.is_empty()).then(|| [vec!["[expect]".to_owned()], lines].concat()));
        paragraphs.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.id)
    }

    fn top(&self) -> Vec<String> {
        let validators: Vec<String> = self.validators.iter().map(|it| self.path(it)).collect();
        let time_limit = self.time_limit.as_ref().map(|limit| {
            let why = limit.derivation.as_ref().map(|why| format!("  # {}", text::one_line(why)));
            format!("time_limit = \"{}s\"{}", limit.seconds, why.unwrap_or_default())
        });
        let lines = [
            self.title.as_ref().map(|title| format!("title = {}", quote(title))),
            self.statement.map(|name| format!("statement = {}", quote(&self.path(name)))),
            time_limit,
            Some(format!("memory_limit = \"{}MiB\"", self.memory_mib)),
            Some(format!("output_limit = \"{}MiB\"", self.metadata.output_mib)),
            self.binary.then(|| "binary = true".to_owned()),
            (!validators.is_empty()).then(|| format!("validator = {}", one_or_list(&validators))),
            self.has_harness.then(|| format!("include = {}", quote(&self.path("include")))),
        ];
        lines.into_iter().flatten().collect()
    }

    /// One `dir` table for a folder whose cases are all alike, and else a table for each case.
    fn case_tables(&self, usual_flags: &[String]) -> Vec<Vec<String>> {
        let folder_of =
            |case: &ImportedCase| case.name.rsplit_once('/').unwrap_or_default().0.to_owned();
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
            let data =
                |key, name: &str| format!("{key} = {}", quote(&self.path(&format!("data/{name}"))));
            if is_whole {
                tables.push(self.case_table(
                    &folder,
                    &[data("dir", &folder)],
                    settings,
                    usual_flags,
                ));
                continue;
            }
            for case in run {
                let files = [("input_file", "in"), ("answer_file", "ans")]
                    .map(|(key, extension)| data(key, &format!("{}.{extension}", case.stored_as)));
                tables.push(self.case_table(&case.name, &files, &case.settings, usual_flags));
            }
        }
        tables
    }

    fn case_table(
        &self,
        name: &str,
        data: &[String],
        settings: &CaseSettings,
        usual: &[String],
    ) -> Vec<String> {
        let mut lines = vec!["[[case]]".to_owned(), format!("name = {}", quote(name))];
        lines.extend(settings.sample.then(|| "sample = true".to_owned()));
        lines.extend_from_slice(data);
        if !settings.groups.is_empty() {
            lines.push(format!("group = {}", one_or_list(&settings.groups)));
        }
        if settings.checker_flags != usual {
            let keys = self.checkers[&settings.checker_flags[..]].join(", ");
            lines.push(format!("checker = {{ {keys} }}"));
        }
        if !settings.validator_flags.is_empty() && !self.validators.is_empty() {
            lines.push(format!("validator_args = {}", list(&settings.validator_flags)));
        }
        lines
    }
}

fn group(group: &ImportedGroup) -> Vec<String> {
    let mut lines = vec![
        "[[group]]".to_owned(),
        format!("name = {}", quote(&group.name)),
        format!("points = {}", group.points),
    ];
    lines.extend((group.scoring == Scoring::Mean).then(|| "scoring = \"mean\"".to_owned()));
    lines.extend(
        (!group.requires.is_empty()).then(|| format!("requires = {}", list(&group.requires))),
    );
    lines
}

fn expectation(expectation: &Expectation) -> String {
    let verdicts: Vec<&str> = expectation.verdicts.iter().map(|verdict| verdict.code()).collect();
    let score = match expectation.score {
        None => return one_or_list(&verdicts),
        Some((low, high)) if low == high => format!("score = {low}"),
        Some((low, high)) => format!("score = [{low}, {high}]"),
    };
    match verdicts.is_empty() {
        true => format!("{{ {score} }}"),
        false => format!("{{ verdict = {}, {score} }}", one_or_list(&verdicts)),
    }
}
