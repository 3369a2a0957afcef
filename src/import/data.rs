//! The tree of test data, with the settings that each folder states or inherits.

use std::rc::Rc;

use serde_norway::Value;

use super::error::ImportResult;
use super::metadata::Metadata;
use super::package::{Package, base};
use super::yaml::YamlTable;
use crate::litter;
use crate::model::Result;

const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags \
    accept_score reject_score range max_score score_aggregation require_pass args \
    input_validator_args output_validator_args input_visualizer_args output_visualizer_args \
    full_feedback hint description";

pub const NOT_JUDGED: &str = "not needed to judge a solution";

pub struct Folder<'a> {
    /// Its path below `data/`. Empty for `data/` itself.
    pub name: String,
    pub settings: Settings<'a>,
    /// Cases and folders together, in the order in which they are judged.
    pub children: Vec<Child<'a>>,
}

pub enum Child<'a> {
    /// An index into `TestData::cases`.
    Case(usize),
    Folder(Folder<'a>),
}

pub struct TestCase {
    /// Its path below `data/`, with no extension.
    pub name: String,
    pub input: String,
    /// A checker that runs the solution itself may need none.
    pub answer: Option<String>,
    pub args: Vec<String>,
    /// The entries of its `.files` folder.
    pub files: Vec<String>,
    pub checker_flags: Vec<String>,
    /// `None` if they differ from one validator to the next.
    pub validator_flags: Option<Vec<String>>,
}

/// The settings files from `data/` down to one folder or case. The last is its own.
#[derive(Clone, Default)]
pub struct Settings<'a>(Vec<Rc<YamlTable<'a>>>);

pub struct TestData<'a> {
    pub root: Folder<'a>,
    pub cases: Vec<TestCase>,
    /// Files that are not taken over, each with the reason.
    pub left_out: Vec<(String, &'static str)>,
}

impl<'a> Settings<'a> {
    pub fn own(&self) -> &YamlTable<'a> {
        &self.0[self.0.len() - 1]
    }

    /// The nearest file that has this key, or else its own.
    pub fn nearest(&self, key: &str) -> &YamlTable<'a> {
        self.0.iter().rev().find(|table| table.get(key).is_some()).map_or(self.own(), Rc::as_ref)
    }

    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        Ok(self.nearest(key).words(key)?.unwrap_or_default())
    }
}

impl<'a> Folder<'a> {
    pub fn folders(&self) -> impl Iterator<Item = &Folder<'a>> {
        self.children.iter().filter_map(|child| match child {
            Child::Folder(folder) => Some(folder),
            Child::Case(_) => None,
        })
    }

    /// All the cases below it.
    pub fn cases(&self) -> Vec<usize> {
        self.children.iter().flat_map(Child::cases).collect()
    }

    /// Whether it or a folder below it passes the test.
    pub fn any(&self, test: &dyn Fn(&Folder<'a>) -> bool) -> bool {
        test(self) || self.folders().any(|folder| folder.any(test))
    }
}

impl Child<'_> {
    pub fn cases(&self) -> Vec<usize> {
        match self {
            Child::Case(case) => vec![*case],
            Child::Folder(folder) => folder.cases(),
        }
    }
}

impl TestCase {
    pub fn is_sample(&self) -> bool {
        self.name.starts_with("sample/")
    }
}

pub fn read<'a>(
    package: &'a Package,
    metadata: &Metadata,
    notes: &mut Vec<String>,
) -> ImportResult<TestData<'a>> {
    let mut reader =
        DataReader { package, metadata, notes, cases: Vec::new(), left_out: Vec::new() };
    let root = reader.folder("data", &Settings::default())?;
    if reader.cases.iter().all(TestCase::is_sample) {
        let is_a_script = |it: &String| !package.is_folder(it) && !it.ends_with(".yaml");
        let mut beside = package.list("data")?.into_iter().chain(package.list("data/secret")?);
        if reader.cases.is_empty() || package.has("generators") || beside.any(|it| is_a_script(&it))
        {
            let cause = "there is no *.in file here; if a script makes the cases, run it first";
            return Err(package.fault("data/secret", cause).into());
        }
        reader.notes.push("it has no secret cases, so only its samples are judged".to_owned());
    }
    Ok(TestData { root, cases: reader.cases, left_out: reader.left_out })
}

struct DataReader<'a, 'b> {
    package: &'a Package,
    metadata: &'b Metadata,
    notes: &'b mut Vec<String>,
    cases: Vec<TestCase>,
    left_out: Vec<(String, &'static str)>,
}

impl<'a> DataReader<'a, '_> {
    fn settings(&mut self, file: &str, inherited: &Settings<'a>) -> Result<Settings<'a>> {
        let package = self.package;
        let text = if package.has(file) { package.text(file)? } else { String::new() };
        let table = YamlTable::parse(package, file, &self.metadata.expand(package, file, &text)?)?;
        self.notes.extend(table.unknown_keys(KEYS));
        if table.get("full_feedback").and_then(Value::as_bool) == Some(true)
            && !file.starts_with("data/sample")
        {
            self.left_out
                .push((file.to_owned(), "`full_feedback`; an assignment's `reveal` decides that"));
        }
        if table.get("hint").is_some() {
            self.left_out.push((file.to_owned(), "a case has no `hint`"));
        }
        Ok(Settings([&inherited.0[..], &[Rc::new(table)]].concat()))
    }

    fn folder(&mut self, path: &str, inherited: &Settings<'a>) -> ImportResult<Folder<'a>> {
        let package = self.package;
        let files = ["test_group.yaml", "testdata.yaml"].map(|file| format!("{path}/{file}"));
        let file = files.iter().find(|file| package.has(file)).unwrap_or(&files[0]);
        let settings = self.settings(file, inherited)?;
        let mut children = Vec::new();
        for entry in package.list(path)? {
            let (stem, extension) = entry.rsplit_once('.').unwrap_or((&entry, ""));
            let is_for_show = ["statement", "download"].contains(&extension)
                || !self.metadata.is_legacy
                    && ["data/sample/statement", "data/sample/download"].contains(&&*entry);
            if path == "data" && !["sample", "secret"].contains(&base(&entry)) {
                self.left_out.extend(package.is_folder(&entry).then_some((entry, NOT_JUDGED)));
            } else if is_for_show && path == "data/sample" {
                self.left_out.push((entry, "only for show; students see the judged samples"));
            } else if extension == "files" && package.has(&format!("{stem}.in")) {
                continue;
            } else if package.is_folder(&entry) {
                let folder = self.folder(&entry, &settings)?;
                if !folder.children.is_empty() {
                    children.push((entry, Child::Folder(folder)));
                }
            } else if extension.eq_ignore_ascii_case("in") {
                let case = self.case(&entry, stem, &settings)?;
                children.push((stem.to_owned(), Child::Case(self.cases.len())));
                self.cases.push(case);
            } else if extension == "ans"
                && !["in", "IN"].iter().any(|it| package.has(&format!("{stem}.{it}")))
            {
                self.notes.push(format!("{entry} has no input beside it, so it is no case"));
            }
        }
        children.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Folder {
            name: path.strip_prefix("data/").unwrap_or("").to_owned(),
            settings,
            children: children.into_iter().map(|(_, child)| child).collect(),
        })
    }

    fn case(
        &mut self,
        input: &str,
        stem: &str,
        inherited: &Settings<'a>,
    ) -> ImportResult<TestCase> {
        let package = self.package;
        let answers = ["ans", "ANS"].map(|extension| format!("{stem}.{extension}"));
        let answer = answers.into_iter().find(|answer| package.has(answer));
        if answer.is_none() && !self.metadata.is_interactive && self.metadata.passes.is_none() {
            let cause = format!("it has no answer; put {}.ans beside it", base(stem));
            return Err(package.fault(input, cause).into());
        }
        let settings = self.settings(&format!("{stem}.yaml"), inherited)?;
        let (args, files) = (settings.words("args")?, self.files_of(stem)?);
        let mut checker_flags = self.metadata.checker_flags.clone();
        let mut validator_flags = Some(Vec::new());
        for suffix in ["flags", "args"] {
            let key = format!("output_validator_{suffix}");
            checker_flags.extend(match settings.nearest(&key).get(&key) {
                Some(Value::Mapping(_)) => {
                    settings.nearest(&key).table(&key)?.words("flags")?.unwrap_or_default()
                }
                _ => settings.words(&key)?,
            });
            let key = format!("input_validator_{suffix}");
            match settings.nearest(&key).get(&key) {
                Some(Value::Mapping(_)) => validator_flags = self.flags_by_name(&settings, &key)?,
                Some(_) => validator_flags = Some(settings.words(&key)?),
                None => {}
            }
        }
        let name = stem.trim_start_matches("data/").to_owned();
        Ok(TestCase {
            name,
            input: input.to_owned(),
            answer,
            args,
            files,
            checker_flags,
            validator_flags,
        })
    }

    /// The entries of a case's `.files` folder that hold any file.
    fn files_of(&mut self, stem: &str) -> ImportResult<Vec<String>> {
        let (package, folder) = (self.package, format!("{stem}.files"));
        let mut entries = Vec::new();
        for entry in package.list(&folder)? {
            match package.files(&entry)?.is_empty() {
                true => self.left_out.push((entry, "an empty folder")),
                false => entries.push(entry),
            }
        }
        if package.has(&folder) {
            let all = walkdir::WalkDir::new(package.resolve(&folder)?).min_depth(1).into_iter();
            if all.flatten().any(|it| litter::is_litter_name(&it.file_name().to_string_lossy())) {
                self.left_out.push((folder, "hidden and backup files in it"));
            }
        }
        Ok(entries)
    }

    /// Flags that are given by validator can be kept only if all get the same.
    fn flags_by_name(&self, settings: &Settings<'a>, key: &str) -> Result<Option<Vec<String>>> {
        let table = settings.nearest(key).table(key)?;
        let mut each = Vec::new();
        for validator in super::tools::validator_entries(self.package)? {
            let names = [base(&validator).to_owned(), crate::files::stem_of(validator.as_ref())];
            let own_key = match table.text("name")? {
                Some(name) => names.contains(&name).then_some("flags"),
                None => table.keys().find(|key| names.iter().any(|name| name == key)),
            };
            each.push(
                own_key.map(|key| table.words(key)).transpose()?.flatten().unwrap_or_default(),
            );
        }
        each.dedup();
        Ok((each.len() <= 1).then(|| each.concat()))
    }
}
