//! Copies the test data, storing once what several groups share.

use std::collections::HashMap;
use std::io::{Read, Seek};
use std::path::PathBuf;

use super::data::TestData;
use super::group::ImportedGroup;
use super::package::Package;
use super::stage::StagedProblem;
use crate::cache::Key;
use crate::model::{Result, Scoring};

/// How much of a file is read to tell text from binary data.
const SNIFF_BYTES: u64 = 8 << 10;

pub struct ImportedCase {
    pub name: String,
    /// The name of the case that holds its files: most often its own.
    pub stored_as: String,
    pub settings: CaseSettings,
    /// Where it first stands among the package's secret cases.
    first_secret: Option<usize>,
}

/// What the cases of one `dir` must have in common.
#[derive(PartialEq)]
pub struct CaseSettings {
    pub sample: bool,
    pub groups: Vec<String>,
    pub checker_flags: Vec<String>,
    pub validator_flags: Vec<String>,
    pub args: Vec<String>,
    /// Paths from the problem's folder.
    pub files: Vec<String>,
}

#[derive(Default)]
pub struct Cases {
    pub list: Vec<ImportedCase>,
    /// How many more cases the package has, which repeat one of these.
    pub repeats: usize,
    pub has_raw_bytes: bool,
    pub has_crlf: bool,
    /// For each of the package's cases, the name of the case that it became.
    pub names: HashMap<usize, String>,
}

pub struct Sharing {
    /// A score in points means another share of each group, so only equal groups can share a case.
    pub scores_in_points: bool,
    /// An interactor's input is a secret, even in a sample.
    pub hides_samples: bool,
}

pub fn copy(
    package: &Package,
    data: &TestData<'_>,
    groups: &[ImportedGroup],
    sharing: &Sharing,
    stage: &StagedProblem,
) -> Result<Cases> {
    let group_of: HashMap<usize, &ImportedGroup> = groups
        .iter()
        .flat_map(|group| group.cases.iter().map(move |case| (*case, group)))
        .collect();
    let mut cases = Cases::default();
    let mut digests = HashMap::new();
    let mut stored: HashMap<[Key; 2], String> = HashMap::new();
    let mut duplicates: HashMap<_, usize> = HashMap::new();
    for (position, index) in data.root.cases().into_iter().enumerate() {
        let (case, group) = (&data.cases[index], group_of.get(&index));
        let content = [
            cases.digest(package, &case.input, &mut digests)?,
            case.answer
                .as_ref()
                .map_or(Ok(Key::of(&())), |it| cases.digest(package, it, &mut digests))?,
        ];
        let worth = group.filter(|_| sharing.scores_in_points).map(|it| it.case_worth().to_bits());
        let identity = (content, &case.checker_flags, worth, &case.args, &case.files);
        if let Some(original) = duplicates.get(&identity).map(|original| &mut cases.list[*original])
        {
            let joined = group.filter(|group| original.settings.groups.last() != Some(&group.name));
            // In a mean, a repeated case weighs double.
            let must_stay = joined.is_none() && group.is_some_and(|it| it.scoring == Scoring::Mean);
            if !must_stay && !case.is_sample() {
                original.settings.groups.extend(joined.map(|group| group.name.clone()));
                original.first_secret.get_or_insert(position);
                cases.names.insert(index, original.name.clone());
                cases.repeats += 1;
                continue;
            }
        }
        duplicates.insert(identity, cases.list.len());
        if !stored.contains_key(&content) {
            for (file, extension) in [(Some(&case.input), "in"), (case.answer.as_ref(), "ans")] {
                let name = format!("data/{}.{extension}", case.name);
                match file {
                    Some(file) => stage.copy_to_problem(&package.resolve(file)?, &name)?,
                    None => stage.save_to_problem(&name, &[])?,
                }
            }
        }
        // They lie apart from `data/`, where a file called `*.in` would be taken for a case.
        let place = |file: &str| file.replacen("data/", "files/", 1);
        for entry in &case.files {
            for file in package.files(entry)? {
                package.open_file(&file)?;
                stage.copy_to_problem(&package.resolve(&file)?, &place(&file))?;
            }
        }
        cases.names.insert(index, case.name.clone());
        cases.list.push(ImportedCase {
            name: case.name.clone(),
            stored_as: stored.entry(content).or_insert_with(|| case.name.clone()).clone(),
            first_secret: (!case.is_sample()).then_some(position),
            settings: CaseSettings {
                sample: case.is_sample() && !sharing.hides_samples,
                groups: Vec::from_iter(group.map(|group| group.name.clone())),
                checker_flags: case.checker_flags.clone(),
                validator_flags: case.validator_flags.clone().unwrap_or_default(),
                args: case.args.clone(),
                files: case.files.iter().map(|entry| place(entry)).collect(),
            },
        });
    }
    Ok(cases)
}

impl Cases {
    /// Lets the first failed secret case give the verdict. Returns how many samples are in no secret group.
    pub fn put_samples_last(&mut self) -> usize {
        self.list.sort_by_key(|case| case.first_secret.unwrap_or(usize::MAX));
        self.list.iter().filter(|case| case.first_secret.is_none()).count()
    }

    fn digest(
        &mut self,
        package: &Package,
        name: &str,
        known: &mut HashMap<PathBuf, Key>,
    ) -> Result<Key> {
        let path = package.resolve(name)?;
        if let Some(key) = known.get(&path) {
            return Ok(*key);
        }
        let (mut file, mut start) = (package.open_file(name)?, Vec::new());
        let key = (&file).take(SNIFF_BYTES).read_to_end(&mut start).and_then(|_| {
            file.rewind()?;
            Key::of_stream(&mut file)
        });
        let key = key.map_err(|cause| package.fault(name, cause))?;
        self.has_raw_bytes |=
            start.contains(&0) && encoding_rs::Encoding::for_bom(&start).is_none();
        self.has_crlf |= memchr::memmem::find(&start, b"\r\n").is_some();
        known.insert(path, key);
        Ok(key)
    }
}
