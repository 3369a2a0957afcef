//! Packs a course, gavel itself and two scripts as a Gradescope autograder.

mod binary;
mod metadata;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::{Context, Course, Error, GIB, Result};
use crate::{files, spec};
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
        let settings = self.settings()?;
        let mut course_files = spec::files_of(self.course, self.chosen)?;
        let own_setup = Path::new("gradescope-setup.sh");
        course_files
            .files
            .extend(self.course.root.join(own_setup).is_file().then(|| own_setup.into()));
        let spec::CourseFiles { files: mut course_files, folders } = course_files;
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
            for name in &folders {
                writer.add_directory(
                    format!("course/{}", name.display()),
                    SimpleFileOptions::default(),
                )?;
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
}
