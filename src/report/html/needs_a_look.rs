//! Gathers all that waits for a teacher's decision, each kind with its next step.

use std::collections::HashSet;

use super::address;
use super::failed_cases::FailedCases;
use crate::model::class::{ClassInfo, GradebookCell, Marks, UngradedFile};
use crate::model::{Report, Status, SubmissionResult, Verdict, text};
use crate::report::held;

/// Stands for the student in the line that gives a file an owner.
const SOMEBODY: &str = "STUDENT";

#[derive(Default)]
pub struct NeedsALook<'a> {
    /// None is empty.
    pub groups: Vec<Group<'a>>,
    /// The ids of the students that an item is about. The table's filter shows exactly these.
    pub students: HashSet<&'a str>,
}

pub struct Group<'a> {
    pub title: &'static str,
    /// It is empty if each item has its own.
    pub next_step: &'static str,
    pub items: Vec<Item<'a>>,
}

#[derive(Default)]
pub struct Item<'a> {
    student: Option<&'a str>,
    pub subject: String,
    pub address: Option<String>,
    pub words: String,
    /// For the `--adjust` sheet.
    pub lines: Vec<String>,
    /// For a case, the indices of the results that failed it.
    pub failed: Vec<usize>,
}

impl<'a> NeedsALook<'a> {
    pub fn of(
        report: &Report,
        class: &ClassInfo,
        marks: &[Marks<'a>],
        failed: &FailedCases,
    ) -> NeedsALook<'a> {
        let each = |find: fn(&Marks<'a>) -> Vec<Item<'a>>| marks.iter().flat_map(find).collect();
        let group = |title, next_step, items| Group { title, next_step, items };
        let mut groups = vec![
            group(
                "Held marks",
                "Paste the line that is right, and change its mark if needed.",
                each(held_marks),
            ),
            group(
                "Files given to no student",
                "If you know the owner, paste the line with their id in place of STUDENT.",
                class.ownerless_files().map(ownerless_file).collect(),
            ),
            group(
                "Judge errors",
                "These have no mark. Open one to read the cause, put that right, and grade again.",
                each(judge_errors),
            ),
            group(
                "Cases that may be wrong",
                "Check the answer and the limits of each. If you change them, grade again.",
                doubtful_cases(report, class, failed),
            ),
            group(
                "Doubtful files",
                "Look at each file. If it deserves a mark, name it under file in your sheet, or \
                 give a mark.",
                each(doubtful_files),
            ),
            group(
                "Sent nothing",
                "Ask whether they sent work in another way. If so, add it to the upload and grade \
                 again, or give a mark in your sheet.",
                each(sent_nothing),
            ),
            group(
                "Drafts",
                "These are marked. If a draft must not count, give the mark 0 in your sheet.",
                each(draft),
            ),
            group(
                "TLE near the time limit",
                "The machine may have been slow. Grade again, which runs these cases again.",
                each(near_time_limit),
            ),
            group(
                "Passes only the samples",
                "Read the source: perhaps it just prints the samples' answers. To change the mark, \
                 give one in your sheet.",
                each(only_samples),
            ),
            group(
                "Marks below what was earned",
                "If you did not mean to lower the mark, delete its row from your sheet.",
                each(lowered_marks),
            ),
            group("Other warnings", "", each(warnings)),
        ];
        groups.retain(|group| !group.items.is_empty());
        let items = groups.iter().flat_map(|group| &group.items);
        let students = items.filter_map(|item| item.student).collect();
        NeedsALook { groups, students }
    }

    pub fn count(&self) -> usize {
        self.groups.iter().map(|group| group.items.len()).sum()
    }

    /// Says how the items relate to the table's rows, as in `5 items: 4 about 3 students, and …`.
    pub fn summary(&self) -> String {
        let items = self.groups.iter().flat_map(|group| &group.items);
        let owned = items.filter(|item| item.student.is_some()).count();
        let all = text::count(self.count(), "item");
        let students = text::count(self.students.len(), "student");
        match (owned, self.count() - owned) {
            (_, 0) => format!("{all} about {students}"),
            (0, _) => format!("{all} about a file or a case"),
            (_, rest) => {
                format!("{all}: {owned} about {students}, and {rest} about a file or a case")
            }
        }
    }
}

impl<'a> Item<'a> {
    /// About one problem of a student's, or else about the student.
    fn about(marks: &Marks<'a>, problem: Option<&str>, words: &str) -> Item<'a> {
        let student = marks.student;
        let (subject, address) = match results(marks).find(|it| Some(&*it.problem) == problem) {
            Some(result) => (
                format!("{}, {}", student.label(), text::one_line(&result.problem)),
                address::of_result(result),
            ),
            None => (student.label(), address::of_row(&student.id)),
        };
        let (student, address) = (Some(student.id.as_str()), Some(address));
        Item { student, subject, address, words: text::one_line(words), ..Item::default() }
    }
}

fn results<'a>(marks: &Marks<'a>) -> impl Iterator<Item = &'a SubmissionResult> {
    marks.cells.iter().filter_map(|cell| cell.result)
}

/// The results that still give a mark, because the teacher has set none in their place.
fn undecided<'a>(marks: &Marks<'a>) -> impl Iterator<Item = &'a SubmissionResult> {
    let given = || marks.student.adjustments.iter().filter(|one| one.mark.is_some());
    results(marks).filter(move |result| {
        !given().any(|one| one.problem.as_ref().is_none_or(|id| *id == result.problem))
    })
}

fn held_marks<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    let item = |held: held::HeldMark| Item {
        lines: held.lines,
        ..Item::about(marks, held.problem.as_deref(), &held.reason)
    };
    held::of_student(marks).into_iter().map(item).collect()
}

fn ownerless_file<'a>(file: &UngradedFile) -> Item<'a> {
    Item {
        subject: text::one_line(&file.file),
        words: text::one_line(&file.reason),
        lines: Vec::from_iter(held::line_for_file(SOMEBODY, "", &file.file)),
        ..Item::default()
    }
}

fn judge_errors<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    let unjudged = undecided(marks).filter(|result| result.verdict == Some(Verdict::Je));
    unjudged.map(|result| Item::about(marks, Some(&result.problem), &result.message)).collect()
}

fn doubtful_cases<'a>(report: &Report, class: &ClassInfo, failed: &FailedCases) -> Vec<Item<'a>> {
    let items = class.doubtful_cases(report).into_iter().map(|flagged| {
        let case = failed.find(flagged.problem, flagged.case);
        Item {
            subject: text::one_line(&format!("{}, case {}", flagged.problem, flagged.case)),
            address: case.map(|case| case.address()),
            failed: case.map(|case| case.failed.clone()).unwrap_or_default(),
            words: flagged.why,
            ..Item::default()
        }
    });
    items.collect()
}

/// Leaves out what a held mark already names, and what the teacher's marks have settled.
fn doubtful_files<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    let is_ungraded = |result: &SubmissionResult| result.status != Status::Graded;
    if results(marks).any(is_ungraded) && !undecided(marks).any(is_ungraded) {
        return Vec::new();
    }
    let holds = || marks.cells.iter().filter_map(|cell| Some((cell.result?, cell.hold.as_ref()?)));
    let refused = undecided(marks)
        .filter(|result| result.status == Status::Refused)
        .filter(|result| !holds().any(|(held, _)| held.problem == result.problem))
        .map(|result| Item::about(marks, Some(&result.problem), &result.message));
    let is_named = |file: &UngradedFile| {
        holds().any(|(_, hold)| hold.reason.starts_with(&file.file))
            || results(marks).any(|it| is_ungraded(it) && it.message.contains(&file.reason))
    };
    let files = marks.unplaced.iter().filter(|file| file.needs_a_look && !is_named(file));
    let words = files.map(|file| format!("{} was not graded: {}", file.file, file.reason));
    refused.chain(words.map(|words| Item::about(marks, None, &words))).collect()
}

fn sent_nothing<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    if marks.has_sent_anything() || undecided(marks).next().is_none() {
        return Vec::new();
    }
    let words = match marks.gradebook_cell() {
        GradebookCell::Written(total) => format!("the total is {total}"),
        GradebookCell::Kept(earlier) => format!("the gradebook keeps its {earlier}"),
        // The student is excused, or is among the held marks.
        GradebookCell::Untouched => return Vec::new(),
    };
    vec![Item::about(marks, None, &words)]
}

fn draft<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    let is_open = marks.is_a_draft() && undecided(marks).next().is_some();
    Vec::from_iter(is_open.then(|| Item::about(marks, None, "it was saved, but never submitted")))
}

fn near_time_limit<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    let item = |result: &SubmissionResult| {
        Some(Item::about(marks, Some(&result.problem), &result.near_limit_words()?))
    };
    undecided(marks).filter_map(item).collect()
}

fn only_samples<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    let problems = marks.passes_only_samples();
    let item = |result: &SubmissionResult| {
        let hidden = || result.cases.iter().filter(|case| !case.sample);
        let passed = hidden().filter(|case| [Verdict::Ac, Verdict::Pa].contains(&case.verdict));
        let (passed, all) = (passed.count(), text::count(hidden().count(), "hidden case"));
        let words = format!("it passes every sample, and {passed} of {all}");
        Item::about(marks, Some(&result.problem), &words)
    };
    undecided(marks).filter(|result| problems.contains(&&*result.problem)).map(item).collect()
}

fn lowered_marks<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    marks.lowered_marks().map(|it| Item::about(marks, it.problem, &it.to_string())).collect()
}

fn warnings<'a>(marks: &Marks<'a>) -> Vec<Item<'a>> {
    marks.student.warnings.iter().map(|warning| Item::about(marks, None, warning)).collect()
}
