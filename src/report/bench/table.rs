//! The ranking as rows of words, which every format shares, and the terminal's form of them.

use super::{Against, Benchmark, Ranking, TimedVariant, Trend};
use crate::model::{KIB, Verdict, text};
use crate::report::grid::{Column, Grid, Row};
use crate::report::quality::{QualityChange, QualityKind, UNSETTLED_REMEDY};
use crate::report::{BAD, BOLD, DIM, GOOD, plain, safe_line, submission_failure};

impl Trend {
    pub(super) fn words(&self) -> String {
        let percent = |ratio: f64| format!("{:+}%", ((ratio - 1.0) * 100.0).round() as i64);
        let label = self.label();
        match (self, self.paired()) {
            (Trend::TimesOut { case }, _) => format!("slower: now {label} on case {case}"),
            (Trend::Incomparable { reason, .. }, _) => format!("{label}: {reason}"),
            (Trend::Stopped, _) => "both run until they are stopped".to_owned(),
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

    fn row(&self, cells: Vec<String>) -> Row {
        Row { fails: Some(self.fails()), verdict: self.verdict, cells, ..Row::default() }
    }

    fn ranking_row(&self, has_objective: bool) -> Row {
        let mut verdict = self.result.outcome().to_string();
        let short_of_full = self.score.filter(|_| self.verdict == Some(Verdict::Pa));
        verdict.extend(short_of_full.map(|score| format!(" {score}")));
        let [rank, times @ ..] = match &self.pace {
            Some(pace) => [
                pace.rank.to_string(),
                text::time(pace.median_ms),
                format!("±{:.1}%", pace.spread_ms / pace.median_ms.max(0.01) * 100.0),
                text::size(pace.memory_kib * KIB),
                format!("{:.2}×", pace.ratio),
            ],
            None => ["-"; 5].map(String::from),
        };
        let mut cells = vec![rank, self.name().to_owned(), verdict];
        if has_objective {
            let gap = self.gap_percent.map(|gap| format!("{gap:.2}%"));
            let figures = [self.mean_objective.map(text::number), gap];
            cells.extend(figures.map(|figure| figure.unwrap_or("-".to_owned())));
        }
        cells.extend(times);
        cells.extend(self.change.as_ref().filter(|_| !has_objective).map(Trend::words));
        self.row(cells)
    }

    fn change_row(&self) -> Row {
        let quality = self.quality.as_ref().map(QualityChange::cells);
        let quality = quality.unwrap_or_else(|| ["-"; 4].map(String::from));
        let time = self.change.as_ref().map(Trend::words).unwrap_or_default();
        self.row([self.name().to_owned()].into_iter().chain(quality).chain([time]).collect())
    }

    fn is_unsettled(&self) -> bool {
        matches!(self.change, Some(Trend::Unsettled(_))) || self.has_unsettled_quality()
    }

    fn has_unsettled_quality(&self) -> bool {
        self.quality.as_ref().is_some_and(|it| it.kind == QualityKind::Unsettled)
    }
}

impl Ranking {
    pub(super) fn method(&self) -> String {
        let cases = self.variants.iter().map(|variant| variant.cases.len()).max().unwrap_or(0);
        let rounds = text::count(self.rounds, "round");
        let direction = self.goal.map(|goal| format!("; {}", goal.direction()));
        format!("{rounds} of {}{}", text::count(cases, "case"), direction.unwrap_or_default())
    }

    pub(super) fn how_it_ranks(&self) -> &'static str {
        match self.goal {
            Some(_) => {
                "Variants are ranked by their gap, and then by their median time. The gap is how far \
                 a run is from the best value that is known or was found for its case, on average. \
                 A variant that fails a case has no rank."
            }
            None => {
                "Variants are ranked by their score, and then by their median time. A variant that \
                 fails a case has no rank."
            }
        }
    }
}

impl Benchmark {
    /// Under an objective, the change is in a table of its own.
    pub(super) fn ranking_table(&self, problem: &Ranking) -> Grid {
        let has_objective = problem.goal.is_some();
        let mut columns = vec![Column::figures("#"), Column::names("Variant"), Column::verdicts()];
        let objective = ["Objective", "Gap"].into_iter().filter(|_| has_objective);
        columns
            .extend(objective.chain(["Median", "Spread", "Memory", "Ratio"]).map(Column::figures));
        let against = self.against.as_ref().filter(|_| !has_objective);
        columns.extend(against.map(|it| Column::words(&format!("Against {}", it.revision))));
        Grid {
            columns,
            rows: problem.variants.iter().map(|it| it.ranking_row(has_objective)).collect(),
        }
    }

    /// The changes of quality and of time, side by side.
    pub(super) fn change_table(&self, problem: &Ranking) -> Option<Grid> {
        let against = self.against.as_ref().filter(|_| problem.goal.is_some())?;
        let names = [Column::names(&format!("Against {}", against.revision))].into_iter();
        let columns = names.chain(QualityChange::columns()).chain([Column::words("Time")]);
        let rows = problem.variants.iter().map(TimedVariant::change_row);
        Some(Grid { columns: columns.collect(), rows: rows.collect() })
    }

    /// In our own words only.
    pub(super) fn headline(&self) -> String {
        let count = |applies: fn(&&TimedVariant) -> bool| self.variants().filter(applies).count();
        let all = text::count(count(|_| true), "variant");
        let limits = |it: &Against| (it.threshold_percent, it.max_loss_percent);
        let (threshold, max_loss) = self.against.as_ref().map(limits).unwrap_or_default();
        let faults = [
            (count(|it| !it.as_expected), "not as expected".to_owned()),
            (count(|it| it.as_expected && it.is_worse()), "worse in quality".to_owned()),
            (count(|it| it.is_slower()), format!("slower by over {threshold}%")),
        ];
        let mut faults = faults.into_iter().filter(|(count, _)| *count > 0);
        let mut headline = match faults.next() {
            Some((count, fault)) => format!("✗ {count} of {all} {fault}"),
            None if self.against.is_none() => format!("✓ {all} as expected"),
            None if self.problems.iter().all(|problem| problem.goal.is_none()) => {
                format!("✓ {all} as expected, and none slowed down by over {threshold}%")
            }
            None => format!(
                "✓ {all} as expected, and none shown to be over {max_loss}% worse or {threshold}% slower"
            ),
        };
        headline.extend(faults.map(|(count, fault)| format!(", {count} {fault}")));
        let alone = count(|it| matches!(it.change, Some(Trend::New | Trend::Incomparable { .. })));
        let remarks = [
            (count(|it| it.is_unsettled()), "left unsettled by noise"),
            (alone, "had nothing to be compared with"),
        ];
        let remarks = remarks.into_iter().filter(|(count, _)| *count > 0);
        headline.extend(remarks.map(|(count, remark)| format!("; {count} {remark}")));
        headline
    }

    /// They are not escaped yet.
    pub(super) fn notes(&self) -> Vec<String> {
        let vanished = self.problems.iter().filter(|it| !it.vanished.is_empty()).map(|it| {
            format!(
                "Only the old revision of {} has {}.",
                it.id,
                plain::name(&it.vanished.join(" and "))
            )
        });
        let is_open = self.variants().any(TimedVariant::has_unsettled_quality);
        vanished.chain(is_open.then(|| UNSETTLED_REMEDY.to_owned())).collect()
    }

    pub fn for_terminal(&self) -> String {
        let tables: Vec<String> =
            self.problems.iter().map(|problem| self.tables(problem)).collect();
        let wrong = self.variants().flat_map(TimedVariant::failures);
        let failures: String = wrong.map(|result| submission_failure(&result)).collect();
        let style = if self.variants().any(TimedVariant::fails) { BAD.bold() } else { GOOD.bold() };
        format!(
            "{}{failures}\n{style}{}{style:#}\n{}{DIM}CPU time, summed over the cases, on {}{DIM:#}\n",
            tables.join("\n"),
            self.headline(),
            String::from_iter(self.notes().iter().map(|note| safe_line(note) + "\n")),
            safe_line(&self.cpu)
        )
    }

    fn tables(&self, problem: &Ranking) -> String {
        format!(
            "{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}\n{}{}",
            safe_line(&problem.id).replace("::", ":\\:"),
            problem.method(),
            self.ranking_table(problem).for_terminal(),
            self.change_table(problem)
                .map_or(String::new(), |it| format!("\n{}", it.for_terminal()))
        )
    }
}
