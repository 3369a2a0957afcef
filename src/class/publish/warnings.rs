//! What the teacher should know before the marks of a class run are uploaded.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::model::class::{ClassInfo, Marks};
use crate::model::{Report, text};

const MAX_LISTED: usize = 15;

/// The warnings that need only this run. `unreached` are the students with no page in `feedback.zip`.
pub fn of_run(
    report: &Report,
    class: &ClassInfo,
    marks: &[Marks],
    unreached: Vec<String>,
) -> Vec<String> {
    let drafts = marks.iter().filter(|row| row.is_a_draft()).map(|row| row.student.label());
    let maximum = class.gradebook.as_ref().and_then(|gradebook| gradebook.maximum);
    let too_high = |row: &Marks| {
        let (mark, maximum) = (class.scale(row.total?, report), maximum?);
        (mark > maximum).then(|| format!("{}: {mark} of {maximum}", row.student.label()))
    };
    let own_warnings = marks.iter().flat_map(|row| {
        row.student.warnings.iter().map(|warning| format!("{}: {warning}", row.student.label()))
    });
    let warnings = [
        with_list("check which work of these students counts", own_warnings.collect()),
        with_list(
            "these cases may be wrong; check their answers and limits before you upload the marks",
            class.flagged_cases(report),
        ),
        with_list(
            "these got TLE near the time limit, perhaps because the machine was slow; they are marked, \
             and the same command tries them again",
            class.near_time_limit(report),
        ),
        with_list(
            "the work of these students was marked, but it is a draft that they never submitted",
            drafts.collect(),
        ),
        with_list(
            "Moodle skips a mark over the worksheet's maximum; lower these, or give --out-of",
            marks.iter().filter_map(too_high).collect(),
        ),
        with_list(
            "the download has no file under these students' own names, so feedback.zip has no page \
             for them; their pages are in feedback/",
            unreached,
        ),
    ];
    warnings.into_iter().flatten().collect()
}

/// The warnings that come from comparing this run with the one before it in the same folder.
pub fn since(
    earlier: &Report,
    report: &Report,
    marks: &[Marks],
    history: Option<&Path>,
) -> Vec<String> {
    let old_marks = earlier.class.as_ref().map(|class| class.marks(earlier)).unwrap_or_default();
    let mut warnings = Vec::new();
    let has_decisions = |rows: &[Marks]| rows.iter().any(|row| !row.student.adjustments.is_empty());
    let assignment = |run: &Report| Some(run.class.as_ref()?.assignment.as_ref()?.name.clone());
    if let (Some(name), None) = (assignment(earlier), assignment(report)) {
        let name = text::one_line(&name);
        warnings.push(format!("the run before applied the rules of `{name}`; is -a missing?"));
    }
    let has_teams = |rows: &[Marks]| rows.iter().any(|row| row.student.team.is_some());
    if has_teams(&old_marks) && !has_teams(marks) {
        warnings.push(
            "the run before had teams, and this one has none; is --teams missing?".to_owned(),
        );
    }
    if has_decisions(&old_marks) && !has_decisions(marks) {
        warnings.push(
            "the run before applied your decisions, and this one has none; is --adjust missing?"
                .to_owned(),
        );
    }
    if let (dropped @ [_, ..], Some(history)) = (&dropped_problems(earlier, report)[..], history) {
        warnings.push(format!(
            "--out held the marks for {}, which this run does not grade; they are now in {}. \
             Give each assignment a folder of its own",
            text::one_line(&dropped.join(", ")),
            history.display()
        ));
    }
    let old: HashMap<&str, &Marks> = old_marks.iter().map(|row| (&*row.student.id, row)).collect();
    let mut overtaken = Vec::new();
    for row in marks {
        let Some(old) = old.get(&*row.student.id) else { continue };
        for lowered in row.lowered_marks() {
            if old.earned(lowered.problem).is_none_or(|before| before < lowered.earned) {
                overtaken.push(format!("{}: {lowered}", row.student.label()));
            }
        }
    }
    warnings.extend(with_list(
        "this work now earns more than the mark that you gave it; if that mark was meant to \
         help, delete its row from --adjust",
        overtaken,
    ));
    warnings
}

/// Whether the earlier run has a problem or a student that this one lacks.
pub fn drops_results(earlier: &Report, report: &Report, class: &ClassInfo) -> bool {
    let ids: HashSet<&str> = class.students.iter().map(|student| &*student.id).collect();
    let mut old_students = earlier.class.iter().flat_map(|class| &class.students);
    !dropped_problems(earlier, report).is_empty()
        || old_students.any(|student| !ids.contains(&*student.id))
}

fn dropped_problems<'a>(earlier: &'a Report, report: &Report) -> Vec<&'a str> {
    let ids = earlier.problems.iter().map(|problem| problem.id.as_str());
    ids.filter(|id| report.problem(id).is_none()).collect()
}

fn with_list(words: &str, lines: Vec<String>) -> Option<String> {
    let bullet = |line: &String| format!("\n  · {}", crate::report::safe_line(line));
    let mut warning = format!("{words}:");
    warning.extend(lines.iter().take(MAX_LISTED).map(bullet));
    if lines.len() > MAX_LISTED {
        warning += &format!("\n  … and {} more", lines.len() - MAX_LISTED);
    }
    (!lines.is_empty()).then_some(warning)
}
