//! Reads a problem's statement.

use crate::files;
use crate::model::{Context, MIB, Problem, Result, text};

/// Its Markdown, which starts with a title.
pub fn statement_of(problem: &Problem) -> Result<String> {
    let markdown = problem
        .statement
        .as_ref()
        .map(|path| files::read_text(path, 16 * MIB).or_usage(path.display()))
        .transpose()?;
    let mut markdown =
        text::escape(markdown.unwrap_or_default().replace("\r\n", "\n").trim().as_bytes());
    if !markdown.starts_with("# ") {
        markdown = format!("# {}\n\n{markdown}", text::one_line(&problem.title));
    }
    Ok(markdown)
}
