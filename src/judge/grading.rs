//! Computes a score by a problem's `[[grading]]` steps.

use crate::model::grading::{GradingStep, Part};
use crate::model::{Error, GroupResult, Problem, Result, SubmissionResult, Verdict, text};

/// The verdicts as a Kattis grader knows them, from the worst to the best.
const CODES: [&str; 9] = ["JE", "IF", "RTE", "MLE", "TLE", "OLE", "WA", "PE", "AC"];

/// A verdict from `CODES`, and a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade(&'static str, f64);

/// Knows which cases no step will read, because one before them has failed.
#[derive(Clone, Default)]
pub struct Stops {
    /// For each case: each step that has it, its place there, and whether that step stops.
    places: Vec<Vec<(usize, usize, bool)>>,
    /// For each step, the first place with a failure.
    failures: Vec<usize>,
}

impl Stops {
    pub fn of(problem: &Problem) -> Stops {
        if problem.grading.is_empty() {
            return Stops::default();
        }
        let mut places = vec![Vec::new(); problem.cases.len()];
        for (index, step) in problem.grading.iter().enumerate() {
            for (place, part) in step.parts.iter().enumerate() {
                if let Part::Case(case) = part {
                    places[*case].push((index, place, step.stop_at_failure));
                }
            }
        }
        Stops { places, failures: vec![usize::MAX; problem.grading.len()] }
    }

    pub fn note_failure(&mut self, case: usize) {
        for (step, place, _) in self.places.get(case).into_iter().flatten() {
            self.failures[*step] = self.failures[*step].min(*place);
        }
    }

    pub fn leave_out(&self, case: usize) -> bool {
        let is_cut_off =
            |(step, place, stops): &(usize, usize, bool)| *stops && self.failures[*step] < *place;
        self.places.get(case).is_some_and(|own| !own.is_empty() && own.iter().all(is_cut_off))
    }
}

impl Grade {
    fn is_accepted(self) -> bool {
        self.0 == "AC"
    }

    /// `None` unless it is a verdict and a number. `JE` is no grade.
    pub fn parse(printed: &str) -> Option<Grade> {
        let [code, score] = Vec::from_iter(printed.split_whitespace())[..] else { return None };
        let code = CODES[1..].iter().find(|known| **known == code)?;
        Some(Grade(code, score.parse().ok().filter(|score: &f64| score.is_finite())?))
    }
}

/// Sets the score, the groups and the verdict. `run` gives a step's program its input.
pub fn apply(
    problem: &Problem,
    result: &mut SubmissionResult,
    run: &mut dyn FnMut(&GradingStep, &str) -> Result<Grade>,
) -> Result<()> {
    let mut grades: Vec<Grade> = Vec::new();
    for step in &problem.grading {
        let mut parts = Vec::new();
        for part in &step.parts {
            let grade = match *part {
                Part::Step(earlier) => grades[earlier],
                Part::Case(index) => match &result.cases[index] {
                    case if [Verdict::Ac, Verdict::Pa].contains(&case.verdict) => {
                        Grade("AC", case.points.unwrap_or(step.accept_score * case.fraction))
                    }
                    case => Grade(code_of(case.verdict), step.reject_score),
                },
            };
            parts.push(grade);
            if step.stop_at_failure && !grade.is_accepted() {
                break;
            }
        }
        let lines = parts.iter().map(|Grade(code, score)| format!("{code} {score}\n"));
        grades.push(match step.program {
            Some(_) => run(step, &String::from_iter(lines))?,
            None => built_in(&step.args, &parts),
        });
    }
    let Some(whole) = grades.last() else { return Ok(()) };
    let score = if whole.is_accepted() { text::round_score(whole.1.max(0.0)) } else { 0.0 };
    // The points are not rounded, and full marks must equal them.
    let score = if score == text::round_score(problem.points) { problem.points } else { score };
    if score > problem.points {
        return Err(Error::Judge(format!(
            "the last step gave {score} points, and the problem has {}; correct it, or raise `points`",
            problem.points
        )));
    }
    let group = |(step, grade): (&GradingStep, &Grade)| {
        Some(GroupResult {
            name: step.name.clone(),
            score: text::round_score(grade.1),
            max_score: step.points?,
        })
    };
    (result.score, result.groups) =
        (Some(score), problem.grading.iter().zip(&grades).filter_map(group).collect());
    let stops = Stops::of(problem);
    let mut outside = result.cases.iter().zip(&stops.places).filter(|(_, steps)| steps.is_empty());
    // As with groups, a case in no step earns nothing but must still pass.
    if outside.any(|(case, _)| case.verdict.is_failure()) {
        return Ok(());
    }
    let (verdict, message) = match result.verdict {
        _ if whole.is_accepted() && score >= problem.points => (Verdict::Ac, ""),
        Some(Verdict::Ac | Verdict::Pa) if whole.is_accepted() => {
            (Verdict::Pa, "the grader gave partial credit")
        }
        Some(Verdict::Ac | Verdict::Pa) => {
            (Verdict::Wa, "the grader rejected it, although no case failed")
        }
        _ => return Ok(()),
    };
    (result.verdict, result.message) = (Some(verdict), message.to_owned());
    Ok(())
}

/// The format has no verdicts for the limits on memory and output.
fn code_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Tle => "TLE",
        Verdict::Re | Verdict::Mle => "RTE",
        _ => "WA",
    }
}

/// The score that the built-in grader makes of these.
pub fn total(args: &[String], scores: &[f64]) -> f64 {
    built_in(args, &Vec::from_iter(scores.iter().map(|score| Grade("AC", *score)))).1
}

fn built_in(args: &[String], parts: &[Grade]) -> Grade {
    let last_of =
        |modes: &[&str]| args.iter().map(String::as_str).rfind(|word| modes.contains(word));
    let parts = if last_of(&["ignore_sample"]).is_some() {
        &parts[parts.len().saturating_sub(1)..]
    } else {
        parts
    };
    let (scores, mut failures) =
        (parts.iter().map(|it| it.1), parts.iter().filter(|it| !it.is_accepted()));
    let score = match last_of(&["sum", "avg", "min", "max"]) {
        Some("avg") => scores.sum::<f64>() / parts.len() as f64,
        Some("min") => scores.fold(f64::INFINITY, f64::min),
        Some("max") => scores.fold(f64::NEG_INFINITY, f64::max),
        _ => scores.sum(),
    };
    let failure = match last_of(&["worst_error", "no_errors", "first_error", "always_accept"]) {
        _ if last_of(&["accept_if_any_accepted"]).is_some()
            && parts.iter().any(|it| it.is_accepted()) =>
        {
            None
        }
        Some("always_accept") => None,
        Some("first_error") => failures.next(),
        _ => failures.min_by_key(|it| CODES.iter().position(|code| *code == it.0)),
    };
    Grade(failure.map_or("AC", |it| it.0), score)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_grader_follows_its_arguments() {
        let parts = [Grade("WA", 0.0), Grade("TLE", 2.0), Grade("AC", 7.0)];
        for (args, expected) in [
            ("", Grade("TLE", 9.0)),
            ("min first_error", Grade("WA", 0.0)),
            ("sum avg always_accept", Grade("AC", 3.0)),
            ("max accept_if_any_accepted", Grade("AC", 7.0)),
            ("ignore_sample", Grade("AC", 7.0)),
        ] {
            let args = Vec::from_iter(args.split_whitespace().map(str::to_owned));
            assert_eq!(built_in(&args, &parts), expected, "{args:?}");
        }
        assert_eq!(
            ["AC 2.5\n", "JE 0", "AC", "AC inf"].map(Grade::parse),
            [Some(Grade("AC", 2.5)), None, None, None]
        );
    }
}
