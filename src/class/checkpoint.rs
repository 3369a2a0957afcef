//! Stage 4: grades the submissions, and saves each finished result in `kept/` beside the marks.
//!
//! Unlike the cache, `kept/` also holds a pass that was close to the time limit, so a repeated run
//! takes no mark away. A TLE near the limit is not kept, so the next run tries it again.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::build;
use crate::cache::Key;
use crate::files;
use crate::memo::lock;
use crate::model::{
    Context, Course, Event, GIB, LanguageInfo, ProblemInfo, Report, Result, Submission,
    SubmissionResult, Verdict,
};
use crate::run::{Engine, PreparedProblem, Selection, deadline};

const FOLDER: &str = "kept";
const FORMAT: u32 = 2;

/// One file of the folder. One that is damaged, or has another format, is only graded again.
#[derive(Serialize, Deserialize)]
struct CheckpointFile<R> {
    format: u32,
    checksum: String,
    result: R,
}

/// The submissions of a run, split into those that have a kept result and those that do not.
pub struct Checkpoint<'a> {
    engine: &'a Engine,
    course: &'a Course,
    selection: &'a Selection,
    problems: Vec<ProblemInfo>,
    languages: BTreeMap<String, LanguageInfo>,
    /// In the run's order, with a gap for each of `pending`.
    results: Vec<Option<SubmissionResult>>,
    pub pending: Vec<Submission>,
    /// Where each of `pending` is to be kept.
    places: Vec<Option<PathBuf>>,
}

impl<'a> Checkpoint<'a> {
    pub fn look_up(
        engine: &'a Engine,
        course: &'a Course,
        chosen: &[usize],
        selection: &'a Selection,
        submissions: &[Submission],
        out: &Path,
    ) -> Result<Checkpoint<'a>> {
        let folder = out.join(FOLDER);
        fs::create_dir_all(&folder).or_usage(format_args!("cannot make {}", folder.display()))?;
        let prepare = |index: &usize| {
            let prepared = PreparedProblem::new(engine, course, &course.problems[*index]);
            let info = engine.with_worker(|worker| prepared.info(worker));
            let cases_key = engine.with_worker(|worker| prepared.cases_key(worker));
            (*index, (prepared, info, cases_key))
        };
        let problems: BTreeMap<usize, _> = chosen.iter().map(prepare).collect();
        let mut kept = Checkpoint {
            engine,
            course,
            selection,
            problems: problems.values().map(|(_, info, _)| info.clone()).collect(),
            languages: BTreeMap::new(),
            results: Vec::new(),
            pending: Vec::new(),
            places: Vec::new(),
        };
        for submission in submissions {
            engine.host.cancel.check()?;
            let (prepared, _, cases_key) = &problems[&submission.problem];
            let recipe = prepared.recipe(submission);
            // What gives no recipe runs nothing, and so costs nothing to judge again.
            let place = recipe.ok().and_then(|recipe| recipe.ok()).map(|recipe| {
                let language = &recipe.toolchain.language;
                kept.languages
                    .entry(language.name.clone())
                    .or_insert_with(|| recipe.toolchain.info());
                // A result also shows names, sources, notes and doubts that do not change the program.
                let sources = build::digest(&submission.path);
                let shown = (
                    &submission.student,
                    &submission.label,
                    sources,
                    &recipe.notes,
                    &recipe.doubts,
                    selection.keeps_all_details,
                );
                let key = Key::of(&(prepared.result_key(&recipe), cases_key, shown));
                folder.join(format!("{key}.json"))
            });
            let result = place.as_deref().and_then(load);
            if result.is_none() {
                kept.pending.push(submission.clone());
                kept.places.push(place);
            }
            kept.results.push(result);
        }
        Ok(kept)
    }

    /// Grades what is pending, and keeps each result as it comes. Also gives a warning if that
    /// failed. `explain` adds to a result once no program is being timed.
    pub fn finish(
        self,
        observe: &(dyn Fn(Event<'_>) + Sync),
        explain: &(dyn Fn(&Submission, &mut SubmissionResult) + Sync),
    ) -> (Report, Option<String>) {
        let warning = Mutex::new(None);
        let keep = |submission: usize, result: &SubmissionResult| {
            if let Some(place) = &self.places[submission]
                && result.complete
                && result.verdict != Some(Verdict::Je)
                && !result.has_unfinished_build
                && result.cases_near_limit().next().is_none()
                && let Err(cause) = save(place, result)
            {
                let folder = files::folder_of(place).display();
                *lock(&warning) = Some(format!(
                    "cannot keep results in {folder}, so the next run repeats them: {cause}"
                ));
            }
        };
        let keep_and_observe = |event: Event<'_>| {
            if let Event::Graded { submission, result } = event {
                keep(submission, result);
            }
            observe(event);
        };
        let (engine, selection) = (self.engine, self.selection);
        let mut report = engine.grade(self.course, &self.pending, selection, &keep_and_observe);
        // The time that quick submissions left over goes to those that were cut short.
        let results = report.results.iter_mut().enumerate();
        for (at, result) in results.filter(|(_, result)| deadline::is_cut_short(result)) {
            if !deadline::has_passed(selection.deadline) {
                let again = engine.grade(self.course, &self.pending[at..=at], selection, &|_| {});
                let better = again.results.into_iter().find(|new| new.score >= result.score);
                *result = better.unwrap_or_else(|| result.clone());
                keep(at, result);
            }
        }
        let failed = report.results.iter_mut().enumerate();
        let failed = failed.filter(|(_, result)| result.verdict != Some(Verdict::Ac));
        let failed = Vec::from_iter(failed.map(|(at, result)| (at, Mutex::new(result))));
        let explained = engine.map_on_workers(&failed, |(at, result), _| {
            let result = &mut **lock(result);
            if !deadline::has_passed(selection.deadline) {
                let before = result.clone();
                explain(&self.pending[*at], result);
                if *result != before {
                    keep(*at, result);
                }
            }
            Ok(())
        });
        drop(failed);
        report.interrupted |= explained.is_err() || engine.host.cancel.check().is_err();
        let mut fresh = report.results.into_iter();
        let report = Report {
            results: self
                .results
                .into_iter()
                .filter_map(|kept| kept.or_else(|| fresh.next()))
                .collect(),
            problems: self.problems,
            languages: self.languages.into_values().collect(),
            ..report
        };
        (report, lock(&warning).take())
    }
}

/// Covers the file's name too, so that a result under another's name counts as damaged.
fn checksum(place: &Path, result: &SubmissionResult) -> serde_json::Result<String> {
    Ok(Key::of(&(files::name_of(place), serde_json::to_string(result)?)).to_string())
}

fn save(place: &Path, result: &SubmissionResult) -> io::Result<()> {
    let saved = CheckpointFile { format: FORMAT, checksum: checksum(place, result)?, result };
    files::write_durably(place, |out| Ok(serde_json::to_writer(out, &saved)?))
}

fn load(place: &Path) -> Option<SubmissionResult> {
    let saved: CheckpointFile<SubmissionResult> =
        serde_json::from_slice(&files::read_regular(place, GIB).ok()?).ok()?;
    if saved.format != FORMAT || saved.checksum != checksum(place, &saved.result).ok()? {
        log::debug!("{} is damaged, so its submission is graded again", place.display());
        return None;
    }
    let mut result = saved.result;
    result.cases.iter_mut().for_each(|case| case.cached = case.verdict != Verdict::Skip);
    Some(result)
}
