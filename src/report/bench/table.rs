//! The ranking as rows of words, which every format shares, and the terminal's form of them.

use unicode_width::UnicodeWidthStr;

use super::{Benchmark, Ranking, TimedVariant, Trend};
use crate::model::{KIB, Verdict, text};
use crate::report::{BAD, BOLD, DIM, GOOD, plain, safe_line, submission_failure, verdict_style};

pub const NAME: usize = 1;
const VERDICT: usize = 2;
/// The columns that hold figures, and so stand to the right.
pub const FIGURES: std::ops::RangeInclusive<usize> = 3..=6;

impl Trend {
    pub(super) fn words(&self) -> String {
        let percent = |ratio: f64| format!("{:+}%", ((ratio - 1.0) * 100.0).round() as i64);
        let label = self.label();
        match (self, self.paired()) {
            (Trend::TimesOut { case }, _) => format!("slower: now {label} on case {case}"),
            (Trend::Incomparable { old_outcome }, _) => format!("{label}: was {old_outcome}"),
            (_, Some(paired)) => format!(
                "{label}: {} ({} to {})",
                percent(paired.ratio),
                percent(paired.low),
                percent(paired.high)
            ),
            (_, None) => label.to_owned(),
        }
    }
}

impl TimedVariant {
    pub(super) fn name(&self) -> &str {
        plain::short_name(&self.result.problem, &self.submission)
    }

    /// Under `Benchmark::columns`. They are not escaped yet.
    pub(super) fn cells(&self) -> Vec<String> {
        let mut verdict = self.result.outcome().to_string();
        let short_of_full = self.score.filter(|_| self.verdict == Some(Verdict::Pa));
        verdict.extend(short_of_full.map(|score| format!(" {score}")));
        let [rank, figures @ ..] = match &self.pace {
            Some(pace) => [
                pace.rank.to_string(),
                text::time(pace.median_ms),
                format!("±{:.1}%", pace.spread_ms / pace.median_ms.max(0.01) * 100.0),
                text::size(pace.memory_kib * KIB),
                format!("{:.2}×", pace.ratio),
            ],
            None => ["-"; 5].map(String::from),
        };
        let cells = [rank, self.name().to_owned(), verdict].into_iter().chain(figures);
        cells.chain(self.change.as_ref().map(Trend::words)).collect()
    }
}

impl Ranking {
    pub(super) fn method(&self) -> String {
        let cases = self.variants.iter().map(|variant| variant.cases.len()).max().unwrap_or(0);
        format!("{} of {}", text::count(self.rounds, "round"), text::count(cases, "case"))
    }
}

impl Benchmark {
    pub(super) fn columns(&self) -> Vec<String> {
        let always = ["#", "Variant", "Verdict", "Median", "Spread", "Memory", "Ratio"];
        let against = self.against.as_ref().map(|against| format!("Against {}", against.revision));
        always.into_iter().map(String::from).chain(against).collect()
    }

    /// In our own words only.
    pub(super) fn headline(&self) -> String {
        let verdict_counts =
            |applies: fn(&&TimedVariant) -> bool| self.variants().filter(applies).count();
        let all = text::count(verdict_counts(|_| true), "variant");
        let beyond = |against: &super::Against| format!("by over {}%", against.threshold_percent);
        let beyond = self.against.as_ref().map(beyond).unwrap_or_default();
        let mut headline = match (
            verdict_counts(|timed| !timed.as_expected),
            verdict_counts(|timed| timed.is_slower()),
        ) {
            (0, 0) if self.against.is_none() => format!("✓ {all} as expected"),
            (0, 0) => format!("✓ {all} as expected, and none slowed down {beyond}"),
            (0, slower) => format!("✗ {slower} of {all} slower {beyond}"),
            (wrong, 0) => format!("✗ {wrong} of {all} not as expected"),
            (wrong, slower) => {
                format!("✗ {wrong} of {all} not as expected, {slower} slower {beyond}")
            }
        };
        match verdict_counts(|timed| matches!(timed.change, Some(Trend::Unsettled(_)))) {
            0 => {}
            open => headline += &format!("; {open} left unsettled by noise"),
        }
        match verdict_counts(|timed| {
            matches!(timed.change, Some(Trend::New | Trend::Incomparable { .. }))
        }) {
            0 => {}
            alone => headline += &format!("; {alone} had nothing to be compared with"),
        }
        headline
    }

    pub fn for_terminal(&self) -> String {
        let tables: Vec<String> = self.problems.iter().map(|problem| self.table(problem)).collect();
        let wrong = self.variants().filter(|variant| !variant.as_expected);
        let failures: String = wrong.map(|variant| submission_failure(&variant.result)).collect();
        let style = if self.variants().any(TimedVariant::fails) { BAD.bold() } else { GOOD.bold() };
        format!(
            "{}{failures}\n{style}{}{style:#}\n{DIM}CPU time, summed over the cases, on {}{DIM:#}\n",
            tables.join("\n"),
            self.headline(),
            safe_line(&self.cpu)
        )
    }

    fn table(&self, problem: &Ranking) -> String {
        let rows =
            [self.columns()].into_iter().chain(problem.variants.iter().map(TimedVariant::cells));
        let rows: Vec<Vec<String>> =
            rows.map(|row| row.iter().map(|cell| safe_line(cell)).collect()).collect();
        let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        let line = |row: &[String], verdict: anstyle::Style| {
            let cells = row.iter().enumerate().map(|(column, cell)| {
                let padding = " ".repeat(widths[column] - cell.width());
                match column {
                    VERDICT => format!("{verdict}{cell}{verdict:#}{padding}"),
                    _ if column == 0 || FIGURES.contains(&column) => padding + cell,
                    _ => format!("{cell}{padding}"),
                }
            });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        let mut table = format!(
            "{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}\n    {DIM}{}{DIM:#}\n",
            safe_line(&problem.id).replace("::", ":\\:"),
            problem.method(),
            line(&rows[0], anstyle::Style::new())
        );
        for (variant, row) in problem.variants.iter().zip(&rows[1..]) {
            let (style, mark) = if variant.fails() { (BAD, '✗') } else { (GOOD, '✓') };
            let row = line(row, verdict_style(variant.verdict));
            table += &format!("  {style}{mark}{style:#} {row}\n");
        }
        table
    }
}
