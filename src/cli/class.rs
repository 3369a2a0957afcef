//! `gavel class`.

use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use encoding_rs::Encoding;

use super::class_outputs;
use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use super::outputs::Outputs;
use super::progress::Progress;
use super::sharding::{CommandLine, Sharding};
use crate::class::{self, Checkpoint, Decisions, Intake, Request, Roster, summary};
use crate::model::class::Gradebook;
use crate::model::{Context, Course, Error, Report, Result, text, time};
use crate::report::DIM;

#[derive(clap::Args)]
pub struct Arguments {
    /// A download from Canvas or Moodle, or a zip or folder with a folder or a file for each student
    #[arg(value_name = "UPLOAD")]
    upload: PathBuf,
    /// Where the marks, the pages and the finished results go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A problem to grade; may be repeated [default: all]
    #[arg(short, long = "problem", value_name = "ID")]
    problems: Vec<String>,
    /// The students: a list with an `id` column, or a sheet from Canvas or Moodle to fill in
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// The roster's column for the marks, by heading, title or id
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
    /// Scale the total to this many points
    #[arg(long, value_name = "POINTS", value_parser = points)]
    out_of: Option<f64>,
    /// Your own decisions, under the headings student, problem, mark, late_factor, file and reason
    #[arg(long, value_name = "CSV")]
    adjust: Option<PathBuf>,
    /// The encoding of sheets, sources and names in zips that are not UTF-8, such as gb18030 or windows-1252
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = options::encoding)]
    encoding: &'static Encoding,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    outputs: Outputs,
}

fn points(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.parse().ok().filter(|points| (0.01..=1e6).contains(points));
    number.ok_or("write a number above 0, like 10 or 12.5")
}

pub fn run(arguments: &Arguments, command_line: &CommandLine) -> Result<Exit> {
    let mut course = Course { encoding: arguments.encoding, ..options::load_course()? };
    let chosen = &options::chosen_or_all(&course, &arguments.problems)?;
    arguments.running.list_tests(&mut course, chosen.clone())?;
    let course = &course;
    let (out, encoding) = (&arguments.out, arguments.encoding);
    let roster = arguments.roster.as_ref().map(|path| Roster::read(path, encoding)).transpose()?;
    let gradebook = arguments.gradebook(roster.as_ref(), course, chosen)?;
    let decisions =
        arguments.adjust.as_ref().map(|path| Decisions::read(path, encoding, course, chosen));
    let decisions = &decisions.transpose()?.unwrap_or_default();
    decisions.warning.iter().for_each(|warning| console::warn(warning));
    let upload = &arguments.upload;
    upload.metadata().or_usage(format_args!("cannot find the upload {}", upload.display()))?;
    let skipped = &arguments.prepare_out()?;
    arguments.outputs.check()?;

    let (started, console) = (Instant::now(), arguments.outputs.console());
    let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let engine = arguments.running.start(course)?;
    [out, upload].iter().try_for_each(|secret| engine.host.keep_secret(secret))?;
    arguments
        .roster
        .iter()
        .chain(&arguments.adjust)
        .try_for_each(|sheet| engine.host.check_private(sheet))?;
    arguments.outputs.check_guarded(&engine.host)?;
    let request = Request { course, chosen, upload, skipped, roster: roster.as_ref(), decisions };
    let Intake { mut class, submissions, ungraded } = request.read_upload(&engine)?;
    (class.gradebook, class.out_of) = (gradebook, arguments.out_of);

    let mut report =
        match arguments.sharding.dispatch(command_line, course, &submissions, console)? {
            Some(joined) => {
                class::remove_shards(out);
                joined
            }
            None => {
                let mut report = arguments.sharding.grade_share(
                    command_line,
                    course,
                    &submissions,
                    |share| {
                        let checkpoint = Checkpoint::look_up(&engine, course, chosen, share, out)?;
                        console.print(&summary::plan(
                            class.students.len(),
                            share.len(),
                            checkpoint.pending.len(),
                        ));
                        let progress = Progress::new(course, &checkpoint.pending, None);
                        let (report, warning) = checkpoint.finish(&|event| progress.observe(event));
                        progress.finish();
                        warning.iter().for_each(|warning| console::warn(warning));
                        options::print_warnings(&engine);
                        Ok(report)
                    },
                )?;
                if report.shard.as_ref().is_none_or(|shard| shard.index == 1) {
                    report.results.extend(ungraded);
                    class.reference_failures =
                        class::reference_failures(&engine, course, &submissions);
                    report.interrupted |= engine.host.cancel.check().is_err();
                }
                Report { class: Some(class), date: Some(date), ..report }
            }
        };
    report.complete_class(time::now());
    console.print(&format!("{DIM}Graded in {}{DIM:#}\n", text::duration(started.elapsed())));
    let exit = class_outputs::write(&report, out, console)?;
    arguments.outputs.write(&report)?;
    Ok(exit)
}

impl Arguments {
    fn gradebook(
        &self,
        roster: Option<&Roster>,
        course: &Course,
        chosen: &[usize],
    ) -> Result<Option<Gradebook>> {
        let column = roster.map(|roster| class::choose_column(roster, self.column.as_deref()));
        let Some((gradebook, maximum)) = column.transpose()?.flatten() else {
            if roster.is_some_and(Roster::is_from_a_site) {
                console::warn(
                    "no column of the roster was found to take a mark, so there is no sheet to upload; \
                     give the sheet as the course site exported it, or name a column with --column",
                );
            }
            return Ok(None);
        };
        let points =
            text::round_score(chosen.iter().map(|index| course.problems[*index].points).sum());
        if let Some(maximum) =
            maximum.filter(|maximum| self.out_of.is_none() && *maximum > 0.0 && *maximum != points)
        {
            console::warn(&format!(
                "the gradebook's column is out of {maximum}, and the marks are out of {points}; \
                 add `--out-of {maximum}` to scale them"
            ));
        }
        Ok(Some(gradebook))
    }

    /// Makes `--out`. Gives the real paths that are the teacher's own, and so no part of the upload.
    fn prepare_out(&self) -> Result<Vec<PathBuf>> {
        let context = format!("cannot write in {}", self.out.display());
        std::fs::create_dir_all(&self.out).or_usage(&context)?;
        tempfile::tempfile_in(&self.out).or_usage(&context)?;
        let out = self.out.canonicalize().or_usage(&context)?;
        let sheets =
            self.roster.iter().chain(&self.adjust).filter_map(|path| path.canonicalize().ok());
        let mut own: Vec<PathBuf> = sheets.collect();
        if let Some(name) = class::SHEETS.iter().find(|name| own.contains(&out.join(name))) {
            return Err(Error::Usage(format!(
                "{} would be replaced by the new {name}; rename it, or give --out another folder",
                self.out.join(name).display()
            )));
        }
        if self.upload.canonicalize().is_ok_and(|upload| upload == out) {
            return Err(Error::Usage(
                "--out is the upload itself; give it a folder of its own".to_owned(),
            ));
        }
        own.push(out);
        Ok(own)
    }
}
