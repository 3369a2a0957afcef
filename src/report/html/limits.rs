//! Adds the figure of an exceeded limit to a verdict's message, which names only its kind.

use crate::model::{KIB, Outcome, ProblemInfo, Verdict, text};
use crate::report::view::View;

pub fn with_figure(
    message: &str,
    outcome: Outcome,
    view: &View,
    problem: Option<&ProblemInfo>,
) -> String {
    let size = |kib: u64| text::size(kib.saturating_mul(KIB));
    let (name, figure) = match outcome {
        Outcome::Verdict(Verdict::Tle) => ("CPU time limit", view.time_limit_ms.map(text::time)),
        Outcome::Verdict(Verdict::Mle) => {
            ("memory limit", problem.map(|it| size(it.memory_limit_kib)))
        }
        Outcome::Verdict(Verdict::Ole) => {
            ("output limit", problem.map(|it| size(it.output_limit_kib)))
        }
        _ => ("", None),
    };
    match figure {
        Some(figure) if message.ends_with(name) => format!("{message} of {figure}"),
        Some(figure) => format!("{message} (the {name} is {figure})"),
        None => message.to_owned(),
    }
}
