//! One submission, with its cases and its source.

use askama::Template;
use base64::Engine;

use super::hand_in::HandIn;
use super::{Reader, limits, tone};
use crate::model::{MAX_DETAILED, Outcome, ProblemInfo, Reveal, Side, Verdict, text};
use crate::report::view::{CaseView, Evidence, Measured, View};

const SENTENCES: &str = "wide sentences";

#[derive(Template)]
#[template(path = "panel.html")]
pub struct Panel<'a> {
    pub view: &'a View<'a>,
    pub problem: Option<&'a ProblemInfo>,
    pub reader: Reader,
    pub hand_in: Option<HandIn>,
}

impl Panel<'_> {
    fn message(&self) -> String {
        limits::with_figure(self.view.message, self.view.outcome, self.view, self.problem)
    }

    fn words(&self, case: &Measured) -> String {
        limits::with_figure(&case.words(), case.verdict.into(), self.view, self.problem)
    }

    /// A doubt tells that the mark is held.
    fn doubt(&self) -> Option<&str> {
        self.view.doubt.filter(|_| self.reader.sees_marks())
    }

    /// Why a case cannot be opened, if it failed.
    fn why_closed(&self, case: &CaseView) -> Option<&'static str> {
        let Measured { verdict, sample, .. } = case.measured();
        if [Verdict::Ac, Verdict::Skip].contains(verdict) || !case.evidence().is_empty() {
            return None;
        }
        let is_kept = |it: &&CaseView| !it.measured().sample && !it.evidence().is_empty();
        let may_be_trimmed = || self.view.cases.iter().filter(is_kept).nth(MAX_DETAILED - 1);
        Some(match self.reader {
            Reader::Student(level) if !sample && level < Reveal::All => {
                "A hidden case cannot be opened."
            }
            _ if !sample && may_be_trimmed().is_some() => "Its details were not kept.",
            _ => "There is nothing more to show.",
        })
    }

    /// For staff, the command that shows the first failed case whose details were not kept.
    fn command_for_details(&self) -> Option<String> {
        let problem = self.problem.filter(|_| self.reader == Reader::Staff)?;
        let case = self.view.cases.iter().find(|case| self.why_closed(case).is_some())?.measured();
        let (problem, name) = (shlex::try_quote(&problem.id), shlex::try_quote(&case.name));
        Some(format!("gavel grade -p {} --case {} FILE", problem.ok()?, name.ok()?))
    }

    fn limit(&self) -> Option<String> {
        self.view.time_limit_ms.map(text::time)
    }

    fn share_of_limit(&self, case: &Measured) -> u8 {
        super::percent(case.cpu_ms, self.view.time_limit_ms.unwrap_or(0.0))
    }

    /// The case that is shown open: the first failure that has something to show, or else the last
    /// case with a picture.
    fn opened(&self) -> usize {
        let cases = || self.view.cases.iter();
        let is_failure =
            |it: &CaseView| it.measured().verdict != Verdict::Ac && !it.evidence().is_empty();
        let is_drawn =
            |it: &CaseView| it.evidence().iter().any(|it| matches!(it, Evidence::Picture(_)));
        cases().position(is_failure).or_else(|| cases().rposition(is_drawn)).unwrap_or(usize::MAX)
    }

    fn passed(&self) -> usize {
        self.view.cases.iter().filter(|case| case.measured().verdict == Verdict::Ac).count()
    }
}

/// As the source of an `<img>`, an SVG runs no script and loads nothing.
fn picture_url(svg: &str) -> String {
    format!("data:image/svg+xml;base64,{}", base64::prelude::BASE64_STANDARD.encode(svg))
}

/// The class and the sign of a line in a diff.
fn marking(side: &Side) -> (&'static str, char) {
    match side {
        Side::Both => ("same", ' '),
        Side::Answer => ("answer", '-'),
        Side::Output => ("output", '+'),
    }
}

/// The class of a figure. Sentences wrap. Data keeps its lines, and stands beside other data if it
/// is narrow.
fn layout(title: &str, text: &str) -> &'static str {
    match title {
        "Checker" | "What probably went wrong" | "How it ended" | "For staff" => SENTENCES,
        _ if title == "Compiler" || text.lines().any(|line| line.len() > 44) => "wide",
        _ => "",
    }
}

/// A checker may draw a board or a table below its sentence. Wrapping would break its columns.
fn is_drawn(line: &str) -> bool {
    line.matches("  ").count() > 2
}
