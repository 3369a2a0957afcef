//! A table of words that can be shown in a terminal, as Markdown or on a page.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::{BAD, DIM, GOOD, markdown, safe_line, verdict_style};
use crate::model::Verdict;

/// Nothing in it is escaped yet.
#[derive(Template)]
#[template(path = "grid.html")]
pub struct Grid {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

pub struct Column {
    pub title: String,
    pub kind: ColumnKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    /// Text from a user's files.
    Names,
    Words,
    /// These stand to the right.
    Figures,
    /// It has the colour of the row's verdict.
    Verdicts,
}

#[derive(Default)]
pub struct Row {
    /// `None` in a table whose rows neither pass nor fail.
    pub fails: Option<bool>,
    pub verdict: Option<Verdict>,
    pub cells: Vec<String>,
    /// Whether each cell stands out. It may be shorter than `cells`.
    pub is_bold: Vec<bool>,
}

impl Column {
    pub fn names(title: &str) -> Column {
        Column { title: title.to_owned(), kind: ColumnKind::Names }
    }

    pub fn words(title: &str) -> Column {
        Column { title: title.to_owned(), kind: ColumnKind::Words }
    }

    pub fn figures(title: &str) -> Column {
        Column { title: title.to_owned(), kind: ColumnKind::Figures }
    }

    pub fn verdicts() -> Column {
        Column { title: "Verdict".to_owned(), kind: ColumnKind::Verdicts }
    }

    fn class(&self) -> &'static str {
        if self.kind == ColumnKind::Figures { "figure" } else { "words" }
    }
}

impl Row {
    fn is_bold(&self, column: &usize) -> bool {
        self.is_bold.get(*column) == Some(&true)
    }
}

impl Grid {
    fn has_marks(&self) -> bool {
        self.rows.iter().any(|row| row.fails.is_some())
    }

    pub fn for_terminal(&self) -> String {
        let titles: Vec<String> = self.columns.iter().map(|it| it.title.clone()).collect();
        let lines = || [&titles].into_iter().chain(self.rows.iter().map(|row| &row.cells));
        let width = |column: usize| lines().map(|it| safe_line(&it[column]).width()).max();
        let widths: Vec<usize> = (0..titles.len()).filter_map(width).collect();
        let line = |cells: &[String], verdict: anstyle::Style| {
            let cells =
                cells.iter().zip(&self.columns).zip(&widths).map(|((cell, column), width)| {
                    let cell = safe_line(cell);
                    let padding = " ".repeat(width - cell.width());
                    match column.kind {
                        ColumnKind::Verdicts => format!("{verdict}{cell}{verdict:#}{padding}"),
                        ColumnKind::Figures => padding + &cell,
                        _ => cell + &padding,
                    }
                });
            Vec::from_iter(cells).join("  ").trim_end().to_owned()
        };
        let mut table = format!("    {DIM}{}{DIM:#}\n", line(&titles, anstyle::Style::new()));
        for row in &self.rows {
            // A line that starts with a user's text could be read as a command in a CI log.
            let (style, mark) = match row.fails {
                Some(true) => (BAD, '✗'),
                Some(false) => (GOOD, '✓'),
                None => (DIM, '·'),
            };
            let cells = line(&row.cells, verdict_style(row.verdict));
            table += &format!("  {style}{mark}{style:#} {cells}\n");
        }
        table
    }

    /// The heading, and then each row.
    pub fn for_markdown(&self) -> impl Iterator<Item = String> {
        let has_marks = self.has_marks();
        let line = move |mark: &str, cells: Vec<String>| {
            markdown::row(&Vec::from_iter(
                has_marks.then(|| mark.to_owned()).into_iter().chain(cells),
            ))
        };
        let titles = self.columns.iter().map(|column| match &*column.title {
            "#" => "#".to_owned(),
            title => markdown::words(title),
        });
        let rule = |it: &Column| if it.kind == ColumnKind::Figures { "--:" } else { "---" };
        let rules = self.columns.iter().map(rule).map(String::from);
        let heading = format!("\n{}{}", line("", titles.collect()), line("---", rules.collect()));
        let rows = self.rows.iter().map(move |row| {
            let cells =
                row.cells.iter().enumerate().map(|(index, cell)| match self.columns[index].kind {
                    ColumnKind::Names if !cell.is_empty() => markdown::code(cell),
                    _ if row.is_bold(&index) => format!("**{}**", markdown::words(cell)),
                    _ => markdown::words(cell),
                });
            line(if row.fails == Some(true) { "❌" } else { "✅" }, cells.collect())
        });
        [heading].into_iter().chain(rows)
    }
}
