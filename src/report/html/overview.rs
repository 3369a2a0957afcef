//! The figures above the table: the distribution of scores, and the cases that are failed most.

use std::collections::{BTreeMap, BTreeSet};

use super::percent;
use crate::model::class::{self, Marks};
use crate::model::{Report, Status, Verdict, text};

const BINS: usize = 10;
const MAX_CASES: usize = 6;

pub struct Overview {
    /// Each a name, a figure, and words to follow the figure.
    pub figures: Vec<(&'static str, String, String)>,
    pub warnings: Vec<String>,
    pub bins: Vec<Bin>,
    pub hardest: Vec<HardCase>,
}

pub struct Bin {
    /// In percent of the points. Only the last bin includes its upper end.
    pub from: usize,
    pub to: usize,
    pub count: usize,
    pub height: u8,
}

pub struct HardCase {
    pub problem: String,
    pub name: String,
    pub failed: usize,
    pub tried: usize,
    pub width: u8,
    /// The commonest way to fail it.
    pub verdict: Verdict,
}

impl Overview {
    pub fn of(report: &Report, marks: Option<&[Marks]>) -> Overview {
        let count = |name, number: usize, words: &str| (name, number.to_string(), words.to_owned());
        let points = class::points(report);
        let (figures, shares): (_, Vec<f64>) = match marks {
            Some(marks) => {
                let senders = || marks.iter().filter(|row| row.has_sent_anything());
                let mut totals: Vec<f64> = senders().filter_map(|row| row.total).collect();
                totals.sort_by(f64::total_cmp);
                let mut figures =
                    vec![count("Handed in", senders().count(), &format!("of {}", marks.len()))];
                if let Some(last) = totals.len().checked_sub(1) {
                    let mark = |name, mark: f64| {
                        (
                            name,
                            ((mark * 10.0).round() / 10.0).to_string(),
                            format!("of {points} ({} marked)", totals.len()),
                        )
                    };
                    figures.push(mark("Mean", totals.iter().sum::<f64>() / totals.len() as f64));
                    figures
                        .push(mark("Median", totals[last / 2].midpoint(totals[last.div_ceil(2)])));
                }
                figures.push(count(
                    "Full marks",
                    totals.iter().filter(|total| **total >= points).count(),
                    "",
                ));
                figures.push(count(
                    "Late",
                    marks.iter().filter(|row| row.student.late.is_some()).count(),
                    "",
                ));
                (figures, totals.iter().map(|total| total / points).collect())
            }
            None => {
                let results = || report.results.iter();
                let figures = vec![
                    count("Submissions", results().count(), ""),
                    count("As expected", results().filter(|one| one.as_expected).count(), ""),
                    count(
                        "Accepted",
                        results().filter(|one| one.verdict == Some(Verdict::Ac)).count(),
                        "",
                    ),
                    count(
                        "Cases run",
                        results()
                            .flat_map(|one| &one.cases)
                            .filter(|case| case.verdict != Verdict::Skip)
                            .count(),
                        "",
                    ),
                ];
                (figures, results().filter_map(|one| Some(one.score? / one.max_score)).collect())
            }
        };
        Overview {
            figures,
            warnings: warnings(report),
            bins: bins(&shares),
            hardest: hardest(report),
        }
    }
}

fn warnings(report: &Report) -> Vec<String> {
    let mut warnings = Vec::new();
    if report.interrupted {
        warnings.push("The run was interrupted, so some results are not complete.".to_owned());
    }
    if let Some(shard) = &report.shard {
        warnings.push(format!("This is only shard {} of {}.", shard.index, shard.count));
    }
    let unjudged = report.results.iter().filter(|one| one.verdict == Some(Verdict::Je)).count();
    if unjudged > 0 {
        warnings.push(format!(
            "{} could not be judged (JE), and no mark was given.",
            text::count(unjudged, "submission")
        ));
    }
    let flagged =
        report.class.as_ref().map(|class| class.flagged_cases(report)).unwrap_or_default();
    let sentence =
        |case: &String| format!("{}. Check its answer and its limits.", text::one_line(case));
    warnings.extend(flagged.iter().take(MAX_CASES).map(sentence));
    if flagged.len() > MAX_CASES {
        let more = text::count(flagged.len() - MAX_CASES, "more case");
        warnings.push(format!("The same is true of {more}."));
    }
    let near = report.class.as_ref().map(|class| class.near_time_limit(report)).unwrap_or_default();
    if !near.is_empty() {
        warnings.push(format!(
            "These got TLE near the time limit, perhaps because the machine was slow. Grading again \
             tries them again. {}.",
            text::one_line(&near.join("; "))
        ));
    }
    let ownerless_files = report.class.as_ref().map_or(0, |class| class.ownerless_files().count());
    if ownerless_files > 0 {
        warnings.push(format!(
            "{} could be given to no student; see the list below the table.",
            text::count(ownerless_files, "file")
        ));
    }
    warnings
}

fn bins(shares: &[f64]) -> Vec<Bin> {
    let mut counts = [0; BINS];
    for share in shares {
        counts[((share * BINS as f64 + 1e-9) as usize).min(BINS - 1)] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or(0) as f64;
    let bin = |(at, count): (usize, usize)| Bin {
        from: at * 100 / BINS,
        to: (at + 1) * 100 / BINS,
        count,
        height: percent(count as f64, tallest),
    };
    counts.into_iter().enumerate().map(bin).collect()
}

fn hardest(report: &Report) -> Vec<HardCase> {
    let mut tallies: BTreeMap<(&str, &str), BTreeMap<Verdict, usize>> = BTreeMap::new();
    for result in report.results.iter().filter(|result| result.status == Status::Graded) {
        for case in
            result.cases.iter().filter(|case| ![Verdict::Skip, Verdict::Je].contains(&case.verdict))
        {
            *tallies
                .entry((&result.problem, &case.name))
                .or_default()
                .entry(case.verdict)
                .or_default() += 1;
        }
    }
    let hard_case =
        |((problem, name), mut verdict_counts): ((&str, &str), BTreeMap<Verdict, usize>)| {
            let tried: usize = verdict_counts.values().sum();
            let failed = tried - verdict_counts.remove(&Verdict::Ac).unwrap_or(0);
            let (verdict, _) = verdict_counts.into_iter().max_by_key(|(_, count)| *count)?;
            let width = percent(failed as f64, tried as f64);
            Some(HardCase {
                problem: text::one_line(problem),
                name: text::one_line(name),
                failed,
                tried,
                width,
                verdict,
            })
        };
    let mut cases: Vec<HardCase> = tallies.into_iter().filter_map(hard_case).collect();
    cases.sort_by_key(|case| std::cmp::Reverse(case.failed));
    // One hard problem must not crowd out the others.
    let failed_problems: BTreeSet<&String> = cases.iter().map(|case| &case.problem).collect();
    let share = MAX_CASES.div_ceil(failed_problems.len().max(1));
    let mut listed: BTreeMap<String, usize> = BTreeMap::new();
    cases.retain(|case| {
        *listed.entry(case.problem.clone()).and_modify(|count| *count += 1).or_insert(1) <= share
    });
    cases.truncate(MAX_CASES);
    cases
}
