//! Computes each student's marks from the results and the teacher's decisions.

use std::collections::HashMap;
use std::fmt;

use super::holds::{self, Choices, Hold, score};
use super::{ClassInfo, PossibleWork, Step, Student, UngradedFile};
use crate::model::assignment::Penalty;
use crate::model::{ProblemInfo, Report, Status, SubmissionResult, Verdict, text};

/// One row of the marks.
pub struct Marks<'a> {
    pub student: &'a Student,
    /// One for each of `Report::problems`.
    pub cells: Vec<MarkCell<'a>>,
    /// `None` while a cell has no mark.
    pub total: Option<f64>,
    /// From the sum of the cells to `total`.
    pub steps: Vec<Step>,
    pub unplaced: Vec<&'a UngradedFile>,
    /// What their cell of the teacher's sheet held, unless it was empty.
    pub earlier_mark: Option<&'a str>,
}

pub struct MarkCell<'a> {
    pub result: Option<&'a SubmissionResult>,
    /// After the teacher's decisions. `None` after a judge error, and while it is held.
    pub mark: Option<f64>,
    /// From the result's score to `mark`.
    pub steps: Vec<Step>,
    /// What lateness costs. It is not applied to a mark that the teacher set.
    pub penalty: Penalty,
    /// `None` again once the teacher has given this problem or the total a mark.
    pub hold: Option<Hold<'a>>,
}

/// What happens to a student's cell of the teacher's sheet.
#[derive(Clone, Copy, PartialEq)]
pub enum GradebookCell<'a> {
    /// It gets this total, once that is scaled.
    Written(f64),
    /// The student sent nothing, so the mark that is there stays.
    Kept(&'a str),
    /// The student is excused, or has no total.
    Untouched,
}

/// A mark from the teacher that is below what the work earned.
pub struct LoweredMark<'a> {
    /// `None` for the total.
    pub problem: Option<&'a str>,
    pub earned: f64,
    pub mark: f64,
}

impl fmt::Display for LoweredMark<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LoweredMark { problem, earned, mark } = self;
        write!(formatter, "{} earns {earned}, but is set to {mark}", problem.unwrap_or("total"))
    }
}

impl ClassInfo {
    pub fn marks<'a>(&'a self, report: &'a Report) -> Vec<Marks<'a>> {
        let by_place = |result: &'a SubmissionResult| {
            Some(((result.student.as_deref()?, result.problem.as_str()), result))
        };
        let results: HashMap<_, _> = report.results.iter().filter_map(by_place).collect();
        let mut unplaced: HashMap<Option<&str>, Vec<&UngradedFile>> = HashMap::new();
        for file in &self.unplaced {
            unplaced.entry(file.student.as_deref()).or_default().push(file);
        }
        let row = |student: &'a Student| {
            let unplaced = unplaced.remove(&Some(student.id.as_str())).unwrap_or_default();
            let result_for = |problem: &'a ProblemInfo| {
                results.get(&(student.id.as_str(), problem.id.as_str())).copied()
            };
            let own: Vec<_> = report.problems.iter().map(result_for).collect();
            let cell = |(problem, result): (&ProblemInfo, &Option<&'a SubmissionResult>)| {
                let hold = result.and_then(|result| holds::find(result, student, &own, &unplaced));
                self.cell(student, &problem.id, *result, hold)
            };
            let cells: Vec<MarkCell> = report.problems.iter().zip(&own).map(cell).collect();
            let mut steps = Vec::new();
            let total = student.adjust(None, cells.iter().map(|cell| cell.mark).sum(), &mut steps);
            let earlier_mark = self.earlier_mark(student);
            Marks { student, cells, total, steps, unplaced, earlier_mark }
        };
        self.students.iter().map(row).collect()
    }

    fn cell<'a>(
        &self,
        student: &Student,
        problem: &str,
        result: Option<&'a SubmissionResult>,
        hold: Option<Hold<'a>>,
    ) -> MarkCell<'a> {
        let (rules, arrival) = (self.assignment.as_ref(), student.arrival(problem));
        let penalty = rules.map_or(Penalty::None, |it| student.penalty(it, problem, arrival));
        // A penalty changes nothing about a score of 0.
        let at_stake = result.and_then(score).filter(|score| *score > 0.0);
        let is_unknown = penalty == Penalty::Unknown && at_stake.is_some();
        let hold = hold.or_else(|| is_unknown.then(|| Hold::for_lateness(arrival)));
        let at_stake =
            at_stake.filter(|_| hold.is_none() && student.decided_mark(Some(problem)).is_none());
        let late =
            rules.zip(at_stake).and_then(|(it, score)| student.late_step(it, problem, score));
        let earned = result.filter(|_| hold.is_none()).and_then(score);
        let earned = late.as_ref().map(|step| step.mark).or(earned);
        let mut steps = Vec::from_iter(late);
        let mark = student.adjust(Some(problem), earned, &mut steps);
        let is_decided = mark.or(student.decided_mark(None)).is_some();
        MarkCell { result, mark, steps, penalty, hold: hold.filter(|_| !is_decided) }
    }

    fn gradebook_cell(&self, student: &Student) -> Option<&str> {
        let gradebook = self.gradebook.as_ref()?;
        Some(gradebook.rows.get(student.row?)?.get(gradebook.column)?.trim())
    }

    fn earlier_mark(&self, student: &Student) -> Option<&str> {
        // Where there is no mark, Moodle writes a dash, and Blackboard the state of the attempt.
        let is_a_mark =
            |cell: &&str| !["", "-", "In Progress"].contains(cell) && !awaits_a_mark(cell);
        self.gradebook_cell(student).filter(is_a_mark)
    }

    /// Holds the marks of those whose work the course site has, but the uploads do not.
    /// `has_files` has an entry for each student.
    pub fn hold_unseen_work(&mut self, has_files: &[bool]) {
        for at in (0..self.students.len()).filter(|at| !has_files[*at]) {
            let student = &self.students[at];
            let is_unseen =
                student.has_submitted || self.gradebook_cell(student).is_some_and(awaits_a_mark);
            if is_unseen && self.earlier_mark(student).is_none() {
                let reason = "the roster says that they handed in work, and the download has none; download it again";
                let work = PossibleWork { reason: reason.to_owned(), files: Vec::new() };
                self.students[at].possible_work.get_or_insert(work);
            }
        }
    }
}

fn awaits_a_mark(cell: &str) -> bool {
    ["needs grading", "needs marking"].iter().any(|words| cell.eq_ignore_ascii_case(words))
}

impl<'a> Marks<'a> {
    pub fn is_held(&self) -> bool {
        self.cells.iter().any(|cell| cell.hold.is_some())
    }

    pub fn is_a_draft(&self) -> bool {
        self.student.is_draft && self.has_sent_anything()
    }

    pub fn gradebook_cell(&self) -> GradebookCell<'a> {
        let is_excused = |cell: &str| ["EX", "N/A"].contains(&cell.to_uppercase().as_str());
        let has_no_work = self.cells.iter().filter_map(|cell| cell.result).all(holds::is_absent);
        let decided =
            Vec::from_iter(self.student.adjustments.iter().filter(|one| one.mark.is_some()));
        let is_all_decided =
            decided.len() >= self.cells.len() || decided.iter().any(|one| one.problem.is_none());
        // A mark for one problem must not turn the absent work for another into a 0.
        let is_kept = |total: f64, earlier: &str| {
            let is_raised =
                earlier.replace(',', ".").parse().is_ok_and(|earlier: f64| total > earlier);
            has_no_work && (decided.is_empty() || !is_all_decided && !is_raised)
        };
        match (self.total, self.earlier_mark) {
            (None, _) => GradebookCell::Untouched,
            (_, Some(earlier)) if is_excused(earlier) => GradebookCell::Untouched,
            (Some(total), Some(earlier)) if is_kept(total, earlier) => GradebookCell::Kept(earlier),
            (Some(total), _) => GradebookCell::Written(total),
        }
    }

    /// What a problem, or else the total, would be without the teacher's mark for it.
    pub fn earned(&self, problem: Option<&str>) -> Option<f64> {
        let mut results = self.cells.iter().filter_map(|cell| cell.result);
        match problem {
            Some(problem) => results.find(|result| result.problem == problem).and_then(score),
            None => {
                self.cells.iter().map(|cell| cell.mark).sum::<Option<f64>>().map(text::round_score)
            }
        }
    }

    pub fn lowered_marks(&self) -> impl Iterator<Item = LoweredMark<'a>> {
        self.student.adjustments.iter().filter_map(|one| {
            let problem = one.problem.as_deref();
            let (earned, mark) = (self.earned(problem)?, one.mark?);
            (earned > mark).then_some(LoweredMark { problem, earned, mark })
        })
    }

    pub fn has_sent_anything(&self) -> bool {
        let mut results = self.cells.iter().filter_map(|cell| cell.result);
        !self.unplaced.is_empty() || results.any(|result| result.status != Status::Missing)
    }

    /// Whether work of theirs may have gone without a mark.
    pub fn has_doubtful_files(&self) -> bool {
        let mut results = self.cells.iter().filter_map(|cell| cell.result);
        self.unplaced.iter().any(|file| file.needs_a_look)
            || results.any(|result| result.status == Status::Refused)
    }

    /// Says which attempts count, and what their lateness costs. Problems share a note that is the same.
    fn notes_on_attempts(&self) -> Vec<String> {
        let mut notes: Vec<(Vec<&str>, String)> = Vec::new();
        for (cell, result) in self.cells.iter().filter_map(|cell| Some((cell, cell.result?))) {
            let problem = result.problem.as_str();
            let attempts = Vec::from_iter(self.student.attempts_at(problem));
            let counted = attempts.iter().position(|it| it.counts).filter(|_| attempts.len() > 1);
            let which =
                counted.map(|at| format!("attempt {} of {} counts", at + 1, attempts.len()));
            let is_lower = |step: &&Step| score(result).is_some_and(|score| step.mark < score);
            let cost = match (cell.penalty, self.student.decided_mark(Some(problem))) {
                (Penalty::None, _) => None,
                (_, Some(_)) => Some("your mark gets no late penalty".to_owned()),
                _ => cell.steps.first().filter(is_lower).map(|step| step.words.to_lowercase()),
            };
            for words in which.into_iter().chain(cost) {
                match notes.iter_mut().find(|(_, earlier)| *earlier == words) {
                    Some((problems, _)) => problems.push(problem),
                    None => notes.push((vec![problem], words)),
                }
            }
        }
        notes.iter().map(|(problems, words)| format!("{}: {words}", problems.join(", "))).collect()
    }

    /// The notes for staff that explain this row's marks.
    pub fn notes(&self) -> Vec<String> {
        let results = || self.cells.iter().filter_map(|cell| cell.result);
        let mut notes = Vec::new();
        for cell in &self.cells {
            let (Some(hold), Some(result)) = (&cell.hold, cell.result) else { continue };
            notes.push(match hold.choices {
                Choices::Uploads(_) | Choices::LateFactor => format!("held: {}", hold.reason),
                // The next note gives the reason.
                _ if hold.reason == result.message => format!("{}: held", result.problem),
                _ => format!("{}: held, because {}", result.problem, hold.reason),
            });
        }
        notes.dedup();
        if !self.has_sent_anything() {
            notes.extend((!self.is_held()).then(|| "missing: nothing was sent".to_owned()));
        } else {
            notes.extend(results().filter_map(|result| {
                let (problem, message) = (&result.problem, &result.message);
                match result.verdict {
                    Some(Verdict::Ac | Verdict::Pa | Verdict::Wa) => None,
                    Some(Verdict::Je) => Some(format!("{problem}: JE, a judge error: {message}")),
                    _ => Some(format!("{problem}: {}, {message}", result.outcome())),
                }
            }));
        }
        let is_news = |file: &&&UngradedFile| {
            let mut holds = self.cells.iter().filter_map(|cell| cell.hold.as_ref());
            file.needs_a_look
                && !holds.any(|hold| hold.reason.starts_with(&file.file))
                && !results().any(|result| result.message.contains(&file.reason))
        };
        let files = self.unplaced.iter().filter(is_news);
        notes.extend(files.map(|file| format!("{} was not graded: {}", file.file, file.reason)));
        let decisions = self.student.adjustments.iter();
        notes.extend(decisions.map(|one| match one.reason.as_str() {
            "" => one.describe(),
            reason => format!("{} ({reason})", one.describe()),
        }));
        notes.extend(self.notes_on_attempts());
        notes.extend(
            self.passes_only_samples().iter().map(|it| format!("{it}: passes only the samples")),
        );
        notes.extend(self.student.warnings.iter().cloned());
        notes.extend(self.lowered_marks().map(|lowered| lowered.to_string()));
        notes.extend(self.is_a_draft().then(|| "a draft that was never submitted".to_owned()));
        if let GradebookCell::Kept(earlier) = self.gradebook_cell() {
            notes.push(format!("the gradebook keeps its {earlier}"));
        }
        notes
    }
}
