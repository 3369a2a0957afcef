//! The benchmark as one page, with no script and nothing to fetch.

use std::io::{self, Write};

use askama::Template;

use super::plot::{self, Plot};
use super::table::FIGURES;
use super::{Benchmark, TimedVariant};
use crate::report::{plain, safe_line};

const EXPLANATION_BYTES: usize = 8 << 10;

#[derive(Template)]
#[template(path = "bench.html")]
struct Page<'a> {
    benchmark: &'a Benchmark,
    style: &'a str,
}

pub fn write_html(benchmark: &Benchmark, out: &mut dyn Write) -> io::Result<()> {
    Page { benchmark, style: include_str!("page.css") }.write_into(out)
}

impl Page<'_> {
    fn shown(&self, text: &str) -> String {
        safe_line(text)
    }

    fn alignment(&self, column: &usize) -> &'static str {
        if FIGURES.contains(column) { "figure" } else { "words" }
    }

    fn explanation(&self, variant: &TimedVariant) -> String {
        plain::explanation(&variant.result, EXPLANATION_BYTES)
    }
}
