//! Packs a course, gavel itself and two scripts as a Gradescope autograder.

mod binary;
mod metadata;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::{Context, Course, Error, GIB, Result};
use crate::{files, litter};
pub use metadata::read_metadata;

const SETUP: &str = include_str!("setup.sh");
const RUN: &str = include_str!("run_autograder.sh");

pub struct Autograder<'a> {
    pub course: &'a Course,
    pub chosen: &'a [usize],
    /// The build of gavel to pack.
    pub binary: &'a Path,
    /// The built-in languages whose compilers the image must have.
    pub languages: &'a [String],
    /// The commands that the course's languages need, and that `setup.sh` does not install.
    pub other_tools: &'a [String],
    pub rust_version: &'a str,
    pub isolation: &'a str,
    pub time_scale: f64,
    pub assignment: Option<&'a str>,
    /// How long Gradescope lets one submission run.
    pub timeout: Duration,
}

impl Autograder<'_> {
    /// Returns how many of the course's files went in.
    pub fn pack(&self, zip: &Path) -> Result<usize> {
        let program = self.binary.canonicalize().and_then(|path| files::read_regular(&path, GIB));
        let program = program.or_usage(format_args!("cannot read {}", self.binary.display()))?;
        if let Some(obstacle) = binary::obstacle(&program) {
            return Err(Error::Usage(format!(
                "{} {obstacle}, and Gradescope runs Ubuntu 22.04 on x86-64, with glibc 2.35; name a static \
                 build with --binary. The release archive for x86_64 holds one, and \
                 `scripts/release.sh x86_64-unknown-linux-gnu` in gavel's source makes that archive",
                self.binary.display()
            )));
        }
        let (settings, mut course_files) = (self.settings()?, self.course_files()?);
        let own_path = zip.canonicalize().ok();
        course_files.retain(|name| Some(self.course.root.join(name)) != own_path);
        files::write_atomically(zip, |out| {
            // A zip that is written to a seekable file has its sizes in each header, which every
            // unzip tool understands.
            let mut writer = ZipWriter::new(tempfile::tempfile()?);
            let mut add = |name: &str, mode: u32, content: &mut dyn Read| {
                writer.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
                files::copy(content, &mut writer).map(drop)
            };
            add("setup.sh", 0o755, &mut SETUP.as_bytes())?;
            add("run_autograder", 0o755, &mut RUN.as_bytes())?;
            add("settings.sh", 0o644, &mut settings.as_bytes())?;
            add("gavel", 0o755, &mut program.as_slice())?;
            for name in &course_files {
                if name == Path::new("gavel.toml") {
                    add("course/gavel.toml", 0o644, &mut self.config()?.as_bytes())?;
                    continue;
                }
                let mut file = File::open(self.course.root.join(name))?;
                let mode = if file.metadata()?.mode() & 0o100 == 0 { 0o644 } else { 0o755 };
                add(&format!("course/{}", name.display()), mode, &mut file)?;
            }
            // A case may give a program an empty folder.
            let problems = self.chosen.iter().map(|index| &self.course.problems[*index]);
            let given = problems.flat_map(|problem| &problem.case_folders);
            for entry in given.flat_map(|folder| WalkDir::new(folder).follow_links(true)).flatten()
            {
                let is_empty =
                    std::fs::read_dir(entry.path()).is_ok_and(|mut it| it.next().is_none());
                if let (true, Ok(name)) = (is_empty, entry.path().strip_prefix(&self.course.root)) {
                    // Two cases may name one folder, and the zip refuses the second.
                    let _ = writer.add_directory(
                        format!("course/{}", name.display()),
                        SimpleFileOptions::default(),
                    );
                }
            }
            let mut packed = writer.finish()?;
            io::Seek::rewind(&mut packed)?;
            files::copy(&mut packed, out).and_then(|_| Write::flush(out))
        })
        .or_usage(format_args!("cannot write {}", zip.display()))?;
        Ok(course_files.len())
    }

    /// `gavel.toml` with only the chosen assignment, whose problems are those that are packed.
    fn config(&self) -> io::Result<String> {
        let text = files::read_text(&self.course.root.join("gavel.toml"), GIB)?;
        let mut config: toml::Table = text.parse().map_err(io::Error::other)?;
        let Some(mut all) = config.remove("assignment") else { return Ok(text) };
        if let Some(name) = self.assignment
            && let Some(own) = all.get_mut(name).and_then(toml::Value::as_table_mut)
        {
            own.remove("problems");
            let only = toml::Table::from_iter([(name.to_owned(), own.clone().into())]);
            config.insert("assignment".to_owned(), only.into());
        }
        Ok(config.to_string())
    }

    fn settings(&self) -> Result<String> {
        let quote =
            |word: &str| shlex::try_quote(word).map(String::from).or_usage("cannot quote a name");
        let problems = || self.chosen.iter().map(|index| &self.course.problems[*index]);
        let flags = problems().map(|problem| format!("--problem={}", problem.id));
        let flags = flags.chain(self.assignment.map(|name| format!("--assignment={name}")));
        // The rest is for a case or a build that has already started.
        let stop_after = format!("--stop-after={}s", self.timeout.mul_f64(0.8).as_secs());
        let flags = flags.chain([stop_after]).map(|flag| quote(&flag));
        let references = problems().filter_map(|problem| {
            Some(format!("{}\t{}\n", problem.id, self.course.label(problem.reference.as_ref()?)))
        });
        Ok(format!(
            "# Written by `gavel export gradescope`.\n\
             flags=({})\nisolation={}\ntime_scale={}\nlanguages={}\nrust_version={}\nreferences={}\ntools={}\n",
            flags.collect::<Result<Vec<_>>>()?.join(" "),
            self.isolation,
            self.time_scale,
            quote(&self.languages.join(" "))?,
            quote(self.rust_version)?,
            quote(&String::from_iter(references))?,
            quote(&self.other_tools.join("\n"))?,
        ))
    }

    /// The chosen specs, the folders beside them, and whatever else in the course they name.
    fn course_files(&self) -> Result<BTreeSet<PathBuf>> {
        let root = &self.course.root;
        let mut starts =
            files::entries(&root.join("problems")).or_usage("cannot list problems/")?;
        starts.extend(
            ["gavel.toml", "gradescope-setup.sh"]
                .map(|name| root.join(name))
                .into_iter()
                .filter(|path| path.is_file()),
        );
        for (index, problem) in self.course.problems.iter().enumerate() {
            if !self.chosen.contains(&index) {
                starts.retain(|path| *path != problem.spec);
            }
        }
        let named = self.chosen.iter().flat_map(|index| self.course.problems[*index].files());
        starts.extend(named.map(|(_, path)| path.to_owned()));
        for language in &self.course.languages.0 {
            let tools = language.build.first().into_iter().chain(language.run.first());
            let paths = language.read.iter().chain(tools).map(|it| without_dots(Path::new(it)));
            for path in paths.filter(|path| path.starts_with(root)) {
                let name = files::name_of(&path);
                let siblings = files::entries(files::folder_of(&path)).unwrap_or_default();
                let fits = |it: &PathBuf| match name.strip_suffix('*') {
                    Some(start) => files::name_of(it).starts_with(start),
                    None => *it == path,
                };
                starts.extend(siblings.into_iter().filter(fits));
            }
        }
        let mut found = BTreeSet::new();
        for start in starts {
            let start = without_dots(&start);
            if !start.starts_with(root) {
                return Err(Error::Usage(format!(
                    "a problem needs {}, which is outside the course; move it under problems/",
                    start.display()
                )));
            }
            for entry in litter::walk(WalkDir::new(&start).follow_links(true)) {
                let entry = entry.or_usage("cannot read the course")?;
                if entry.file_type().is_file() {
                    found.extend(entry.path().strip_prefix(root).map(Path::to_owned));
                }
            }
        }
        Ok(found)
    }
}

/// Resolves `..` but no link, since the zip holds a copy in each link's place.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => {
                plain.pop();
            }
            part => plain.push(part),
        }
    }
    plain
}
