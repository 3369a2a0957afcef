//! The statement, as Markdown, with the pictures that it names.

use super::context::Import;
use super::latex;
use super::package::base;
use crate::model::Result;

pub const PATH: &str = "statement.md";
const PICTURES: [&str; 4] = [".png", ".jpg", ".jpeg", ".svg"];

pub struct Statement {
    pub title: Option<String>,
}

impl Import<'_> {
    /// Copies the statement. English is preferred to other languages, and Markdown to LaTeX.
    pub(super) fn statement(&mut self) -> Result<Option<Statement>> {
        let package = self.package;
        let entries = [package.list("statement")?, package.list("problem_statement")?].concat();
        let versions = entries.iter().filter(|entry| base(entry).starts_with("problem."));
        let readable = versions.clone().filter(|it| it.ends_with(".md") || it.ends_with(".tex"));
        let chosen = readable.min_by_key(|entry| {
            let language = base(entry).split('.').rev().nth(1).unwrap_or_default();
            (!["problem", "en"].contains(&language), !entry.ends_with(".md"))
        });
        let Some(chosen) = chosen else {
            for entry in versions {
                self.leave_out(entry, "only statements in Markdown and LaTeX can be read");
            }
            return Ok(None);
        };
        let text = self.metadata.expand(package, chosen, &package.text(chosen)?)?;
        let (title, markdown) = match chosen.ends_with(".tex") {
            true => latex::to_markdown(&text),
            false => (None, text),
        };
        let mut markdown = self.metadata.expand(package, chosen, &markdown)?;
        // The samples always follow the statement.
        markdown = markdown.replace("{{nextsample}}", "").replace("{{remainingsamples}}", "");
        for sample in package.list("data/sample")?.iter().filter(|it| it.ends_with(".interaction"))
        {
            markdown += "\n## Sample interaction\n\nYour program prints the lines with `>`.\n\n";
            markdown.extend(package.text(sample)?.lines().map(|line| format!("    {line}\n")));
        }
        self.stage.save_to_problem(PATH, markdown.as_bytes())?;
        for entry in &entries {
            if PICTURES.iter().any(|it| entry.ends_with(it)) && markdown.contains(base(entry)) {
                package.open_file(entry)?;
                self.stage.copy_to_problem(&package.resolve(entry)?, base(entry))?;
            }
        }
        Ok(Some(Statement { title }))
    }
}
