//! Each variant's figures for each case, as means over the seeds.

use super::{CaseTimes, Ranking, TimedVariant};
use crate::model::by_case::{grouped, mean_of_all};
use crate::model::{Goal, Verdict, text};
use crate::report::grid::{Column, Grid, Row};

/// The runs of one variant on one case.
pub struct CaseRuns<'a> {
    pub name: &'a str,
    pub runs: Vec<&'a CaseTimes>,
}

impl CaseRuns<'_> {
    pub fn mean(&self, figure: impl Fn(&CaseTimes) -> Option<f64>) -> Option<f64> {
        mean_of_all(self.runs.iter().map(|run| figure(run)))
    }

    pub fn failure(&self) -> Option<Verdict> {
        self.runs.iter().map(|run| run.verdict).find(|verdict| verdict.is_failure())
    }

    fn cell(&self) -> String {
        if let Some(verdict) = self.failure() {
            return verdict.to_string();
        }
        let figure = |show: fn(f64) -> String, old: Option<f64>, new: Option<f64>| {
            let (old, new) = (old.map(show), show(new?));
            Some(old.filter(|old| *old != new).map_or(new.clone(), |old| format!("{old} → {new}")))
        };
        let time = self.mean(|run| run.median_ms);
        match figure(text::number, self.mean(|it| it.old_objective), self.mean(|it| it.objective)) {
            Some(value) => {
                value + &time.map_or(String::new(), |it| format!(" ({})", text::time(it)))
            }
            None => {
                figure(text::time, self.mean(|it| it.old_median_ms), time).unwrap_or("-".into())
            }
        }
    }
}

impl TimedVariant {
    pub(super) fn by_case(&self) -> Vec<CaseRuns<'_>> {
        let groups = grouped(&self.cases, |case| text::without_seed(&case.name, case.seed));
        groups.into_iter().map(|(name, runs)| CaseRuns { name, runs }).collect()
    }
}

impl Ranking {
    /// The variants that were built, which all list the same cases.
    pub(super) fn built(&self) -> impl Iterator<Item = &TimedVariant> {
        self.variants.iter().filter(|variant| !variant.cases.is_empty())
    }

    pub(super) fn about_case_table(&self) -> &'static str {
        match self.goal {
            Some(_) => {
                "The objective and the time, as means over the seeds. The best objective is bold."
            }
            None => "The median time. The lowest is bold.",
        }
    }

    pub(super) fn case_table(&self) -> Option<Grid> {
        let variants: Vec<Vec<CaseRuns<'_>>> = self.built().map(TimedVariant::by_case).collect();
        let first = variants.first()?;
        let has_best = first.iter().any(|case| case.runs[0].best.is_some());
        let mut columns = vec![Column::names("Case")];
        columns.extend(has_best.then(|| Column::figures("Best known")));
        let leading = columns.len();
        columns.extend(self.built().map(|variant| Column::figures(variant.name())));
        let row = |(index, case): (usize, &CaseRuns<'_>)| {
            let own = || variants.iter().filter_map(|cases| cases.get(index));
            let figure = |runs: &CaseRuns<'_>| {
                runs.mean(|run| if self.goal.is_some() { run.objective } else { run.median_ms })
            };
            let best = self.goal.unwrap_or(Goal::Min).best_of(own().filter_map(figure));
            let mut cells = vec![case.name.to_owned()];
            cells.extend(has_best.then(|| case.runs[0].best.map_or("-".to_owned(), text::number)));
            cells.extend(own().map(CaseRuns::cell));
            let is_best =
                own().map(|it| variants.len() > 1 && best.is_some() && figure(it) == best);
            let is_bold = std::iter::repeat_n(false, leading).chain(is_best).collect();
            Row { cells, is_bold, ..Row::default() }
        };
        Some(Grid { columns, rows: first.iter().enumerate().map(row).collect() })
    }
}
