//! Makes a problem's samples as text, for students to read.

use super::{Blob, CaseData, Engine, PreparedProblem};
use crate::model::{CaseKind, Course, Problem, Result, WantedExit, text};

const MAX_FILES_SHOWN: usize = 5;

#[derive(Default)]
pub struct Sample {
    pub name: String,
    /// Each a title and its text.
    pub parts: Vec<(String, String)>,
    pub remarks: Vec<String>,
}

impl Engine {
    pub fn samples(&self, course: &Course, problem: &Problem) -> Result<Vec<Sample>> {
        let prepared = PreparedProblem::new(self, course, problem);
        let mut all = Vec::new();
        for (index, case) in problem.cases_without_repeats().filter(|(_, case)| case.sample) {
            let data = self.with_worker(|worker| prepared.case(index, worker))?;
            let name = text::one_line(case.name_without_seed());
            let mut sample = Sample { name, ..Sample::default() };
            match &data.kind {
                CaseKind::Program => sample.add_data(&data),
                CaseKind::Test(file, path) => {
                    let source =
                        file.source_of(path).map_or("A macro makes this test.", String::as_str);
                    sample.parts.push(("test".to_owned(), source.to_owned()));
                }
                CaseKind::Unlisted(selection) => return Err(selection.error()),
                CaseKind::OwnTests => {
                    let words = "Your code has at least one test, and all its tests pass.";
                    sample.remarks.push(words.to_owned());
                }
                CaseKind::Lint(lint) if lint.deny.is_empty() => {
                    sample.remarks.push("rustfmt would change nothing.".to_owned());
                }
                CaseKind::Lint(lint) => {
                    sample
                        .remarks
                        .push(format!("clippy finds nothing of {}.", lint.deny.join(", ")));
                }
            }
            all.push(sample);
        }
        Ok(all)
    }
}

impl Sample {
    fn add_data(&mut self, data: &CaseData) {
        let CaseData { input, answer, effects, .. } = data;
        let quote =
            |title: &str, content: &Blob| (text::one_line(title), content.excerpt(200, 16 << 10));
        self.parts.extend(input.quoted_args().map(|line| ("arguments".to_owned(), line)));
        self.parts.extend(data.has_input().then(|| quote("input", &input.content)));
        let files =
            input.files.iter().filter_map(|(name, content)| Some((name, content.as_ref()?)));
        let files: Vec<(&String, &Blob)> = files.collect();
        for (name, content) in files.iter().take(MAX_FILES_SHOWN) {
            self.parts.push(quote(&format!("given file {name}"), content));
        }
        if let Some(more @ 1..) = files.len().checked_sub(MAX_FILES_SHOWN) {
            self.remarks.push(format!("It is also given {}.", text::count(more, "more file")));
        }
        self.parts.extend((answer.length > 0).then(|| quote("answer", answer)));
        for (name, file) in &effects.files {
            self.parts.push(quote(&format!("answer for the file {name}"), &file.answer));
        }
        if effects.exit != WantedExit::SUCCESS {
            self.remarks.push(format!("exit code: {}", effects.exit));
        }
    }
}
