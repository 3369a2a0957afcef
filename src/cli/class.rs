//! `gavel class`.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use encoding_rs::Encoding;

use super::class_outputs;
use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use super::outputs::Outputs;
use super::progress::Progress;
use super::sharding::{CommandLine, Sharding};
use crate::class::{self, Checkpoint, Decisions, Intake, Request, Roster, Section, Teams, summary};
use crate::model::class::Gradebook;
use crate::model::{
    Assignment, Context, Course, Error, Report, Result, Reveal, Submission, SubmissionResult, text,
    time,
};
use crate::report::DIM;
use crate::run::Selection;
use crate::{serve, stress};

#[derive(clap::Args)]
pub struct Arguments {
    /// Downloads from Canvas, Moodle, Blackboard or Brightspace, the folder of `gavel serve`, or zips
    /// or folders with a folder or a file for each student
    #[arg(value_name = "UPLOAD", required = true)]
    uploads: Vec<PathBuf>,
    /// An assignment of gavel.toml, which gives the problems, the column and the late rule
    #[arg(short, long, value_name = "NAME")]
    assignment: Option<String>,
    /// Where the marks, the pages and the finished results go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A problem to grade; may be repeated [default: the assignment's, or all]
    #[arg(short, long = "problem", value_name = "ID")]
    problems: Vec<String>,
    /// The students: a list with an `id` column, or a sheet from the course site to fill in
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// The roster's column for the marks, by heading, title or id
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
    /// Grade only the students of this section of the roster
    #[arg(long, value_name = "NAME", requires = "roster")]
    section: Option<String>,
    /// Who works together, under the headings team and student
    #[arg(long, value_name = "CSV")]
    teams: Option<PathBuf>,
    /// Scale the total to this many points
    #[arg(long, value_name = "POINTS", value_parser = points)]
    out_of: Option<f64>,
    /// Your own decisions, under the headings student, problem, mark, late_factor, file, reason,
    /// comment, bonus and due
    #[arg(long, value_name = "CSV")]
    adjust: Option<PathBuf>,
    /// The encoding of sheets, sources and names in zips that are not UTF-8, such as gb18030 or windows-1252
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = options::encoding)]
    encoding: &'static Encoding,
    /// Start no case after this long, like 8m; unfinished marks are held
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    stop_after: Option<Duration>,
    /// Gradescope's submission_metadata.json, which says when the work came in
    #[arg(long, value_name = "FILE")]
    gradescope_metadata: Option<PathBuf>,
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
    let started = Instant::now();
    let mut course = Course { encoding: arguments.encoding, ..options::load_course()? };
    let folders = arguments.uploads.iter().map(|upload| serve::Store::open_existing(upload));
    let servers = folders.collect::<Result<Vec<_>>>()?;
    let only_assignment = match &servers[..] {
        [Some(store)] => store.only_assignment()?.and_then(|name| {
            let mut all = course.assignments.iter();
            Some(
                all.clone()
                    .find(|it| it.name == name)
                    .or(all.find(|it| it.is_called(&name)))?
                    .name
                    .clone(),
            )
        }),
        _ => None,
    };
    let (assignment, chosen) = &options::assignment_and_problems(
        &course,
        arguments.assignment.as_deref().or(only_assignment.as_deref()),
        &arguments.problems,
    )?;
    arguments.running.list_tests(&mut course, chosen.clone())?;
    let (course, assignment) = (&course, assignment.as_ref());
    assignment.iter().for_each(|own| warn_of_shared_problems(course, own));
    let sheets = &arguments.read_sheets(course, chosen, assignment)?;
    let gradebook = arguments.gradebook(sheets, course, chosen, assignment)?;
    let (out, uploads) = (&arguments.out, &arguments.uploads);
    for upload in uploads {
        upload.metadata().or_usage(format_args!("cannot find the upload {}", upload.display()))?;
    }
    let skipped = &arguments.prepare_out()?;
    arguments.outputs.check()?;
    arguments.outputs.check_replaces_nothing_of(course)?;

    let console = arguments.outputs.console();
    let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let engine = arguments.running.start(course)?;
    uploads.iter().chain([out]).try_for_each(|secret| engine.host.keep_secret(secret))?;
    arguments.sheets().try_for_each(|sheet| engine.host.check_private(sheet))?;
    arguments.outputs.check_guarded(&engine.host)?;
    let metadata = arguments.gradescope_metadata.as_deref();
    let export = |store: &serve::Store| store.export(None, &engine.host.new_folder("received")?);
    let received = servers.iter().map(|store| store.as_ref().map(export).transpose());
    let request = Request {
        received: &received.collect::<Result<Vec<_>>>()?,
        course,
        chosen,
        assignment,
        uploads,
        skipped,
        roster: sheets.roster.as_ref(),
        gradebook: gradebook.as_ref(),
        section: sheets.section.as_ref(),
        teams: sheets.teams.as_ref(),
        decisions: &sheets.decisions,
        known_times: metadata.map(class::autograder::read_metadata).transpose()?,
    };
    let Intake { mut class, submissions, ungraded, warning } = request.read_uploads(&engine)?;
    warning.iter().for_each(|warning| console::warn(warning));
    class.out_of = arguments.out_of;

    let selection = &Selection {
        all_cases: true,
        keeps_all_details: assignment.is_some_and(Assignment::may_reveal_all),
        deadline: arguments.stop_after.and_then(|time| started.checked_add(time)),
        ..Selection::default()
    };
    let grade = |share: &[Submission]| {
        let checkpoint = Checkpoint::look_up(&engine, course, chosen, selection, share, out)?;
        console.print(&summary::plan(class.students.len(), share.len(), checkpoint.pending.len()));
        let progress = Progress::new(course, &checkpoint.pending, None);
        let explain = |submission: &Submission, result: &mut SubmissionResult| {
            stress::explain_sample(&engine, course, submission, result);
        };
        let (report, warning) = checkpoint.finish(&|event| progress.observe(event), &explain);
        progress.finish();
        warning.iter().for_each(|warning| console::warn(warning));
        options::print_warnings(&engine);
        Ok(report)
    };
    let mut report =
        match arguments.sharding.dispatch(command_line, course, &submissions, console)? {
            Some(joined) => {
                class::remove_shards(out);
                joined
            }
            None => {
                let mut report =
                    arguments.sharding.grade_share(command_line, course, &submissions, grade)?;
                if report.shard.as_ref().is_none_or(|shard| shard.index == 1) {
                    report.results.extend(ungraded);
                    // Where time is short, all of it goes to the students.
                    if selection.deadline.is_none() {
                        class.reference_failures =
                            class::reference_failures(&engine, course, &submissions);
                    }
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

/// The feedback for one assignment could give away the hidden cases of a later one.
fn warn_of_shared_problems(course: &Course, own: &Assignment) {
    let level = |assignment: &Assignment| assignment.reveal_at(time::now(), None);
    let is_stricter = |it: &&Assignment| level(it) < level(own) && level(own) > Reveal::Names;
    for other in course.assignments.iter().filter(is_stricter) {
        if let Some(id) = other.problems.iter().find(|id| own.problems.contains(id)) {
            console::warn(&format!(
                "the feedback shows hidden cases of `{id}`, which the assignment `{}` keeps secret; \
                 lower `reveal` before you send it",
                text::one_line(&other.name)
            ));
        }
    }
}

/// The teacher's sheets, as they were read.
struct Sheets {
    roster: Option<Roster>,
    section: Option<Section>,
    teams: Option<Teams>,
    decisions: Decisions,
}

impl Arguments {
    fn sheets(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.roster, &self.adjust, &self.teams].into_iter().flatten()
    }

    fn read_sheets(
        &self,
        course: &Course,
        chosen: &[usize],
        assignment: Option<&Assignment>,
    ) -> Result<Sheets> {
        let (encoding, due) = (self.encoding, assignment.and_then(|it| it.due));
        let roster = self.roster.as_ref().map(|path| Roster::read(path, encoding)).transpose()?;
        let section = roster.as_ref().zip(self.section.as_ref());
        let section = section.map(|(roster, name)| Section::of(roster, name)).transpose()?;
        let teams = self.teams.as_ref().map(|path| Teams::read(path, encoding)).transpose()?;
        let read = |path: &PathBuf| Decisions::read(path, encoding, course, chosen, due);
        let decisions = self.adjust.as_ref().map(read).transpose()?.unwrap_or_default();
        decisions.warning.iter().for_each(|warning| console::warn(warning));
        if assignment.is_none() && !course.assignments.is_empty() {
            console::warn(options::NO_ASSIGNMENT);
        }
        Ok(Sheets { roster, section, teams, decisions })
    }

    fn gradebook(
        &self,
        sheets: &Sheets,
        course: &Course,
        chosen: &[usize],
        assignment: Option<&Assignment>,
    ) -> Result<Option<Gradebook>> {
        let Some(roster) = &sheets.roster else { return Ok(None) };
        let of_assignment = assignment.and_then(|it| it.column.as_deref());
        let column = class::choose_column(roster, self.column.as_deref(), of_assignment)?;
        let Some((mut gradebook, maximum)) = column else {
            if roster.is_from_a_site() {
                console::warn(
                    "it is not clear which column of the roster takes the marks, so there is no sheet \
                     to upload; give the sheet as the course site exported it, or name a column with --column",
                );
            }
            return Ok(None);
        };
        if let (Some(section), Some(upload)) = (&sheets.section, &mut gradebook.upload) {
            upload.other_rows = section.other_rows(roster);
        }
        if assignment.is_some_and(|it| chosen.len() < it.problems.len()) {
            console::warn(
                "-p leaves out some of the assignment's problems, so the sheet to upload does not have its whole mark",
            );
            return Ok(Some(gradebook));
        }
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
        let mut own = Vec::from_iter(self.sheets().filter_map(|path| path.canonicalize().ok()));
        if let Some(name) = class::SHEETS.iter().find(|name| own.contains(&out.join(name))) {
            return Err(Error::Usage(format!(
                "{} would be replaced by the new {name}; rename it, or give --out another folder",
                self.out.join(name).display()
            )));
        }
        let uploads = Vec::from_iter(self.uploads.iter().filter_map(|it| it.canonicalize().ok()));
        if uploads.contains(&out) {
            return Err(Error::Usage(
                "--out is the upload itself; give it a folder of its own".to_owned(),
            ));
        }
        // One upload may lie in the folder of another.
        own.extend(uploads);
        own.push(out);
        Ok(own)
    }
}
