//! One submission, with its cases and its source.

use askama::Template;
use base64::Engine;

use super::tone;
use crate::model::{Outcome, Side, Verdict, text};
use crate::report::view::{Evidence, Measured, View};

#[derive(Template)]
#[template(path = "panel.html")]
pub struct Panel<'a> {
    pub view: &'a View<'a>,
}

impl Panel<'_> {
    fn limit(&self) -> Option<String> {
        self.view.time_limit_ms.map(text::time)
    }

    fn share_of_limit(&self, case: &Measured) -> u8 {
        super::percent(case.cpu_ms, self.view.time_limit_ms.unwrap_or(0.0))
    }

    /// The case that is shown open: the first failure that has something to show.
    fn first_failure(&self) -> usize {
        let cases = self.view.cases.iter();
        cases
            .take_while(|case| case.measured().verdict == Verdict::Ac || case.evidence().is_empty())
            .count()
    }

    fn passed(&self) -> usize {
        self.view.cases.iter().filter(|case| case.measured().verdict == Verdict::Ac).count()
    }
}

/// As the source of an `<img>`, an SVG runs no script and loads nothing.
fn picture_url(svg: &str) -> String {
    format!("data:image/svg+xml;base64,{}", base64::prelude::BASE64_STANDARD.encode(svg))
}

fn line_numbers(source: &str) -> String {
    (1..=source.lines().count()).map(|number| format!("{number}\n")).collect()
}

/// The class and the sign of a line in a diff.
fn marking(side: &Side) -> (&'static str, char) {
    match side {
        Side::Both => ("same", ' '),
        Side::Answer => ("answer", '-'),
        Side::Output => ("output", '+'),
    }
}

/// Whether it needs the whole width, unlike an input that can stand beside its answer.
fn is_wide(title: &str, text: &str) -> bool {
    title == "Compiler" || text.lines().any(|line| line.len() > 44)
}
