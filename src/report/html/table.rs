//! The main table: students by problems for a class, and otherwise a row for each submission.

use std::collections::{HashMap, HashSet};

use super::address;
use crate::model::class::{self, Marks};
use crate::model::{KIB, Outcome, Report, SubmissionResult, text};

pub struct HtmlTable {
    /// What a row is.
    pub noun: &'static str,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

pub struct Column {
    pub title: String,
    pub subtitle: String,
    pub is_number: bool,
}

pub struct Row {
    pub title: String,
    pub subtitle: String,
    /// A student's id, logins and team, one a line. A search finds them.
    pub keys: String,
    pub cells: Vec<TableCell>,
    pub needs_a_look: bool,
}

#[derive(Default)]
pub struct TableCell {
    pub class: &'static str,
    pub text: String,
    /// What it sorts by, in a column of numbers.
    pub value: Option<f64>,
    pub opens: Option<Link>,
}

pub struct Link {
    /// Into `Report::results`.
    pub index: usize,
    pub address: String,
    pub outcome: Outcome,
}

impl Link {
    fn to(index: usize, result: &SubmissionResult) -> Link {
        Link { index, address: address::of_result(result), outcome: result.outcome() }
    }
}

impl Column {
    fn words(title: &str) -> Column {
        Column { title: title.to_owned(), subtitle: String::new(), is_number: false }
    }

    fn numbers(title: &str, subtitle: String) -> Column {
        Column { title: title.to_owned(), subtitle, is_number: true }
    }
}

impl TableCell {
    fn words(class: &'static str, words: &str) -> TableCell {
        TableCell { class, text: text::one_line(words), ..TableCell::default() }
    }

    fn number(value: Option<f64>, show: impl Fn(f64) -> String) -> TableCell {
        TableCell {
            class: "number", text: value.map_or("–".to_owned(), show), value, opens: None
        }
    }

    fn mark(mark: Option<f64>) -> TableCell {
        TableCell::number(mark, |mark| mark.to_string())
    }

    fn mark_or_hold(mark: Option<f64>, is_held: bool) -> TableCell {
        if is_held { TableCell::words("number", "held") } else { TableCell::mark(mark) }
    }
}

impl HtmlTable {
    pub fn rows_needing_a_look(&self) -> usize {
        self.rows.iter().filter(|row| row.needs_a_look).count()
    }

    pub fn of_class(report: &Report, marks: &[Marks], needing_a_look: &HashSet<&str>) -> HtmlTable {
        let place = |result: &SubmissionResult| (result.student.clone(), result.problem.clone());
        let indices: HashMap<_, usize> = report.results.iter().map(place).zip(0..).collect();
        let has_late = marks.iter().any(|row| row.student.late.is_some());
        let mut columns = vec![Column::words("Student")];
        let problems = report.problems.iter();
        columns.extend(
            problems.map(|problem| Column::numbers(&problem.id, format!("of {}", problem.points))),
        );
        columns.push(Column::numbers("Total", format!("of {}", class::points(report))));
        columns.extend(has_late.then(|| Column::words("Late")));
        columns.push(Column::words("Notes"));
        let row = |marks: &Marks| {
            let student = marks.student;
            let opens = |result: &SubmissionResult| Link::to(indices[&place(result)], result);
            let cell = |cell: &class::MarkCell| TableCell {
                opens: cell.result.map(opens),
                ..TableCell::mark_or_hold(cell.mark, cell.hold.is_some())
            };
            let mut cells: Vec<TableCell> = marks.cells.iter().map(cell).collect();
            cells.push(TableCell {
                class: "number total",
                ..TableCell::mark_or_hold(marks.total, marks.is_held())
            });
            cells.extend(has_late.then(|| {
                TableCell::words("late", &student.late.as_deref().map_or(String::new(), lateness))
            }));
            cells.push(TableCell::words("notes", &marks.notes().join(" · ")));
            let (title, id) = match student.name.as_str() {
                "" => (&student.id, None),
                _ => (&student.name, Some(student.id.as_str())),
            };
            let subtitle = Vec::from_iter(id.into_iter().chain(student.team.as_deref()));
            let keys = [&student.id].into_iter().chain(&student.logins).chain(&student.team);
            Row {
                title: text::one_line(title),
                subtitle: text::one_line(&subtitle.join(" · ")),
                keys: Vec::from_iter(keys.map(|key| text::one_line(key))).join("\n"),
                cells,
                needs_a_look: needing_a_look.contains(student.id.as_str()),
            }
        };
        HtmlTable { noun: "student", columns, rows: marks.iter().map(row).collect() }
    }

    pub fn of_submissions(report: &Report) -> HtmlTable {
        let numbers = |title| Column::numbers(title, String::new());
        let columns = vec![
            Column::words("Submission"),
            Column::words("Problem"),
            numbers("Score"),
            numbers("Slowest"),
            numbers("Memory"),
            Column::words("Notes"),
        ];
        let row = |(index, result): (usize, &SubmissionResult)| {
            let measured = |figure: f64| Some(figure).filter(|_| result.peak_kib() > 0);
            let mut notes = Vec::new();
            if !result.as_expected {
                notes.extend(
                    result.expected.as_ref().map(|expected| format!("✗ expected {expected}")),
                );
            }
            notes.extend(crate::report::plain::objective_remarks(result));
            notes.extend(result.deciding_case().map(|case| format!("case {}", case.name)));
            notes.extend(Some(result.message.clone()).filter(|message| !message.is_empty()));
            let cells = vec![
                TableCell::words("", &result.problem),
                TableCell { opens: Some(Link::to(index, result)), ..TableCell::mark(result.score) },
                TableCell::number(measured(result.slowest_ms()), text::time),
                TableCell::number(measured(result.peak_kib() as f64), |kib| {
                    text::size((kib * KIB as f64) as u64)
                }),
                TableCell::words("notes", &notes.join(" · ")),
            ];
            let home = format!("submissions/{}/", result.problem);
            let title =
                text::one_line(result.submission.strip_prefix(&home).unwrap_or(&result.submission));
            Row {
                title,
                subtitle: String::new(),
                keys: String::new(),
                cells,
                needs_a_look: !result.as_expected,
            }
        };
        HtmlTable {
            noun: "submission",
            columns,
            rows: report.results.iter().enumerate().map(row).collect(),
        }
    }
}

/// With the word in it, so that a search for `late` finds them all.
fn lateness(late: &str) -> String {
    if late == "yes" { "late".to_owned() } else { format!("{late} late") }
}
