//! The figures above the table, and the distribution of scores.

use super::percent;
use crate::model::class::{self, Marks};
use crate::model::{Report, Verdict, text};

const BINS: usize = 10;

pub struct Overview {
    pub figures: Vec<Figure>,
    pub warnings: Vec<String>,
    pub bins: Vec<Bin>,
    /// Whom the mean, the median and the bins cover.
    pub covered: String,
}

pub struct Figure {
    pub name: &'static str,
    pub value: String,
    /// What follows the value, such as `of 100`.
    pub unit: String,
    /// It leaves some students out, so the page says whom it covers.
    pub is_average: bool,
}

pub struct Bin {
    /// In percent of the points. Only the last bin includes its upper end.
    pub from: usize,
    pub to: usize,
    pub count: usize,
    pub height: u8,
}

impl Overview {
    pub fn of(report: &Report, marks: Option<&[Marks]>) -> Overview {
        let count = |name, number: usize, words: &str| Figure {
            name,
            value: number.to_string(),
            unit: words.to_owned(),
            is_average: false,
        };
        let points = class::points(report);
        let (figures, shares): (_, Vec<f64>) = match marks {
            Some(marks) => {
                let senders = || marks.iter().filter(|row| row.has_sent_anything());
                let mut totals: Vec<f64> = senders().filter_map(|row| row.total).collect();
                totals.sort_by(f64::total_cmp);
                let mut figures =
                    vec![count("Handed in", senders().count(), &format!("of {}", marks.len()))];
                if let Some(last) = totals.len().checked_sub(1) {
                    let mark = |name, mark: f64| Figure {
                        name,
                        value: ((mark * 10.0).round() / 10.0).to_string(),
                        unit: format!("of {points}"),
                        is_average: true,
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
            covered: match marks {
                Some(_) => format!("the {} who sent work and got a total", shares.len()),
                None => format!("the {} with a score", shares.len()),
            },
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
    // A class has these under "Needs a look".
    if unjudged > 0 && report.class.is_none() {
        warnings.push(format!(
            "{} could not be judged (JE), and no mark was given.",
            text::count(unjudged, "submission")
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
