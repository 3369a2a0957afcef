//! Finds the sample files of a source that belongs to no problem.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layouts;
use super::owners::{Owners, USUAL_FOLDERS, name_of};
use super::search::{Sample, Searched, lower};
use crate::cache::Key;
use crate::model::{
    Case, CaseInput, CaseKind, Context, Course, Data, Effects, Error, Problem, Result, text,
};
use crate::{archive, files, spec};

const MAX_NAMES_SHOWN: usize = 6;

#[derive(Clone, Default)]
pub struct Samples {
    found: Vec<Sample>,
    /// They seem to be for another program.
    left_out: Vec<Sample>,
    pub searched: Searched,
    unpacked: Option<Arc<tempfile::TempDir>>,
    /// The name of that zip.
    zip: String,
    /// The names of the other zips that could hold samples of this source.
    unread_zips: Vec<String>,
}

/// What the name of a sample starts with, if `stress --add-case` made it for `source`.
pub(super) fn prefix_of_added(source: &Path) -> String {
    format!("{}-stress-", name_of(source))
}

/// The folder in which the search starts.
pub(super) fn home_of(source: &Path) -> &Path {
    let own = if source.is_dir() { source } else { files::folder_of(source) };
    spec::package_of(source).unwrap_or(own)
}

impl Samples {
    /// Everything in an archive or a folder, or else in its folder that is named after `source`.
    pub fn in_data(data: &Path, source: &Path) -> Result<Samples> {
        let real = data.canonicalize().or_usage(format_args!("cannot read {}", data.display()))?;
        let mut samples = Samples::default();
        if real.is_dir() {
            let own = Some(real.join(name_of(source))).filter(|it| it.is_dir() && it != source);
            samples.found = samples.searched.search(&own.unwrap_or(real), &|_| true)?;
        } else if layouts::may_be_an_input(&lower(&real)) {
            let data = data.display();
            return Err(Error::Usage(format!(
                "--data takes a folder or a zip; for one input, use `gavel run FILE < {data}`"
            )));
        } else {
            samples.add_zip(&real)?;
        }
        samples.or_error(|| format!("there are no samples in {}", data.display()))
    }

    /// `source` is an absolute path.
    pub fn of_source(source: &Path, course: &Course) -> Result<Samples> {
        let (home, name) = (home_of(source), name_of(source));
        Samples::beside(source, course, true)?.or_error(|| {
            let home = if home == course.root { "this folder".to_owned() } else { course.label(home) };
            format!(
                "found no samples for {} in {home}, in its folders {}/ and {name}/, or in a zip there",
                course.label(source),
                USUAL_FOLDERS.join("/, ")
            )
        })
    }

    /// A sample beside a file in a course that is none of the course's own cases.
    pub fn unused_beside(source: &Path, course: &Course) -> Option<PathBuf> {
        let is_users_own = source.is_file() && !source.starts_with(course.root.join("submissions"));
        let samples =
            Samples::beside(Some(source).filter(|_| is_users_own)?, course, false).ok()?;
        let mut answered = samples.found.into_iter().filter(|it| it.answer.is_some()).peekable();
        answered.peek()?;
        let used: HashSet<&Path> =
            course.problems.iter().flat_map(Problem::files).map(|it| it.1).collect();
        answered.map(|sample| sample.input).find(|input| !used.contains(&**input))
    }

    pub(super) fn beside(source: &Path, course: &Course, reads_a_zip: bool) -> Result<Samples> {
        let (home, name) = (home_of(source), name_of(source).to_lowercase());
        let is_searched = |folder: &str| {
            USUAL_FOLDERS.contains(&folder)
                || folder == name
                || layouts::is_input_word(folder)
                || layouts::is_answer_word(folder)
        };
        let (mut samples, owners) = (Samples::default(), Owners::of(source, course));
        samples.found = samples.searched.search(home, &is_searched)?;
        if source.is_file() && home != files::folder_of(source) {
            samples.found.extend(samples.searched.search(files::folder_of(source), &is_searched)?);
        }
        samples.found.retain(|sample| course.languages.of_file(&sample.input).is_none());
        if reads_a_zip {
            samples.add_zip_of(source, &owners)?;
        }
        let mut is_own = owners.choose(samples.found.iter().map(|it| it.name.as_str())).into_iter();
        (samples.found, samples.left_out) =
            samples.found.into_iter().partition(|_| is_own.next() == Some(true));
        Ok(samples)
    }

    /// Reads the zip that is named after the source, or like a folder of samples. If there are no
    /// other samples, the only zip will do. Those that `stress` added do not count for that.
    fn add_zip_of(&mut self, source: &Path, owners: &Owners) -> Result<()> {
        let mut zips = files::entries(home_of(source)).unwrap_or_default();
        let is_own = |path: &PathBuf| owners.is_own_name(&files::stem_of(path));
        zips.retain(|path| {
            lower(path).ends_with(".zip") && path.is_file() && is_own(path) != Some(false)
        });
        let named = zips.iter().find(|path| is_own(path).is_some());
        let usual = || {
            zips.iter().find(|path| USUAL_FOLDERS.contains(&&*files::stem_of(path).to_lowercase()))
        };
        let added = prefix_of_added(source);
        let counts =
            |it: &Sample| it.answer.is_some() && !files::name_of(&it.input).starts_with(&added);
        let is_the_only_source = zips.len() == 1 && !self.found.iter().any(counts);
        let chosen = named.or_else(usual).or(zips.first().filter(|_| is_the_only_source));
        let unread = zips.iter().filter(|zip| Some(*zip) != chosen);
        self.unread_zips = unread.map(|zip| files::name_of(zip)).collect();
        chosen.map_or(Ok(()), |zip| self.add_zip(zip))
    }

    /// Those that the user has already unpacked are not taken twice.
    fn add_zip(&mut self, zip: &Path) -> Result<()> {
        let folder = archive::unpack(zip)?;
        let key = |path: &PathBuf| Key::of_stream(&mut File::open(path).ok()?).ok();
        let content = |sample: &Sample| (key(&sample.input), sample.answer.as_ref().map(key));
        let known = HashSet::<_>::from_iter(self.found.iter().map(content));
        let mut searched = Searched::default();
        let inside = searched.search(folder.path(), &|_| true)?;
        let unpaired = searched.unpaired.iter().map(|it| format!("{}/{it}", files::name_of(zip)));
        self.searched.unpaired.extend(unpaired);
        self.found.extend(
            inside.into_iter().filter(|it| known.is_empty() || !known.contains(&content(it))),
        );
        self.searched.folders.insert(files::folder_of(zip).to_owned());
        (self.unpacked, self.zip) = (Some(Arc::new(folder)), files::name_of(zip));
        Ok(())
    }

    fn or_error(self, place: impl FnOnce() -> String) -> Result<Samples> {
        if !self.found.is_empty() {
            return Ok(self);
        }
        let others = self
            .left_out
            .first()
            .map(|it| format!(" ({} seems to be for another program)", it.name));
        Err(Error::Usage(text::one_line(&format!(
            "{}{}; name them like 1.in and 1.out, give their folder with --data, or type an input into `gavel run`",
            place(),
            others.unwrap_or_default()
        ))))
    }

    fn is_unpacked(&self, sample: &Sample) -> bool {
        self.unpacked.as_ref().is_some_and(|folder| sample.input.starts_with(folder.path()))
    }

    /// Its name without `.in` or `.txt`, with a number if an earlier sample has that too.
    fn case_names(&self) -> Vec<String> {
        let mut taken = HashSet::new();
        let name = |sample: &Sample| {
            let short = text::without_input_extension(&sample.name);
            let numbered = (2..).map(|number| format!("{short} ({number})"));
            [short.to_owned()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()))
        };
        self.found.iter().filter_map(name).collect()
    }

    /// Gives the problem these samples as its only cases.
    pub fn give_to(&self, problem: &mut Problem) {
        let needs_answer = problem.checker.program().is_none() && problem.reference.is_none();
        let case = |(sample, name): (&Sample, String)| Case {
            name,
            sample: true,
            kind: CaseKind::Program,
            input: CaseInput {
                io: problem.io.clone(),
                allow: problem.allow,
                ..CaseInput::from_stdin(Data::File(sample.input.clone()))
            },
            answer: sample.answer.clone().map(Data::File),
            effects: Effects {
                ignores_output: sample.answer.is_none() && needs_answer,
                ..Effects::default()
            },
            groups: Vec::new(),
            checker: Arc::clone(&problem.checker),
            validator_args: Vec::new(),
        };
        problem.cases = self.found.iter().zip(self.case_names()).map(case).collect();
        problem.has_found_samples = true;
        problem.groups.clear();
        problem.seeds.clear();
        problem.case_folders.clear();
    }

    /// Which were taken, and which were not.
    pub fn describe(&self, course: &Course) -> String {
        let name = |sample: &Sample| {
            let mut name = match self.is_unpacked(sample) {
                true => format!("{}/{}", self.zip, sample.name),
                false => course.label(&sample.input),
            };
            let chosen = sample.answer.as_ref().filter(|_| sample.has_a_choice);
            name.extend(chosen.map(|answer| format!(" with {}", files::name_of(answer))));
            name
        };
        let list = |names: &[String]| {
            let more = if names.len() > MAX_NAMES_SHOWN { ", …" } else { "" };
            names[..names.len().min(MAX_NAMES_SHOWN)].join(", ") + more
        };
        let [taken, others] =
            [&self.found, &self.left_out].map(|samples| Vec::from_iter(samples.iter().map(name)));
        let mut words = format!("Took {}: {}", text::count(taken.len(), "sample"), list(&taken));
        for (names, remark, remedy) in [
            (&others, "These seem to be for other programs", "--data DIR takes all"),
            (&self.searched.unpaired, "These answers have no input", "name it like 1.in for 1.out"),
            (&self.unread_zips, "These zips were not read", "--data ZIP takes one"),
        ] {
            if !names.is_empty() {
                words += &format!(". {remark}: {}; {remedy}", list(names));
            }
        }
        words
    }

    /// The folder of the last sample, if another `NAME.in` can be put there.
    pub(super) fn folder(&self) -> Option<&Path> {
        let folder = files::folder_of(&self.found.last()?.input);
        let is_for_inputs = layouts::is_input_word(&files::name_of(folder).to_lowercase());
        Some(if is_for_inputs { files::folder_of(folder) } else { folder })
    }
}
