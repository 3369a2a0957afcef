//! Turns what the browser extension Competitive Companion sends into a problem.

use std::time::Duration;

use serde::Deserialize;

use super::error::{ImportResult, unsupported};
use super::package::id_for;
use super::stage::StagedProblem;
use crate::files;
use crate::model::{Course, Error, MIB, Problem, Result, text};
use crate::spec::syntax::{CaseTable, IoTable, ProblemFile};
use crate::spec::values::{Located, Names, Size, Time};

const MAX_ID_LENGTH: usize = 48;
/// A spec allows no less.
const MIN_MEMORY: u64 = 8 * MIB;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    input: Option<Channel>,
    output: Option<Channel>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Channel {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

impl Channel {
    fn file(channel: &Option<Channel>) -> Option<Located<String>> {
        channel.as_ref().filter(|it| it.kind == "file")?.file_name.clone().map(Located::from)
    }
}

impl Task {
    /// `name` says in a message where the text came from.
    pub fn parse(json: &str, name: &str) -> Result<Task> {
        serde_json::from_str(json).map_err(|cause| {
            let cause = text::one_line(&cause.to_string());
            Error::Usage(format!("{name} is not a problem from Competitive Companion: {cause}"))
        })
    }

    /// Adds the problem to the course's folder. It replaces no file.
    pub fn import(&self, course: &Course) -> ImportResult<Problem> {
        if self.interactive == Some(true) {
            return unsupported(
                "it is interactive, and its samples cannot be judged without an interactor",
            );
        } else if self.tests.is_empty() {
            return unsupported("it has no samples");
        }
        let source = self.url.as_deref().map(|url| format!("From {}", text::one_line(url)));
        let id = self.free_id(course, source.as_deref())?;
        let stage = StagedProblem::new(course, &id)?;
        for (test, number) in self.tests.iter().zip(1..) {
            stage.save_to_problem(&format!("samples/{number}.in"), test.input.as_bytes())?;
            stage.save_to_problem(&format!("samples/{number}.ans"), test.output.as_bytes())?;
        }
        let spec = self.spec(&id, course).to_toml(&Vec::from_iter(source))?;
        let problem = stage.load(&spec, course)?.problems.remove(0);
        stage.commit(&spec)?;
        Ok(problem)
    }

    /// Problems of different contests may have the same name.
    fn free_id(&self, course: &Course, source: Option<&str>) -> ImportResult<String> {
        let short: String = self.name.to_lowercase().chars().take(MAX_ID_LENGTH).collect();
        let plain = id_for(&short).unwrap_or("problem".to_owned());
        let mut id = plain.clone();
        for number in 2.. {
            let Some(taken) = course.find_problem(&id) else { break };
            let spec = files::read_text(&course.problems[taken].spec, MIB).unwrap_or_default();
            if source.is_none_or(|source| spec.lines().any(|line| line.ends_with(source))) {
                return unsupported(format!("it is already there, as `{id}`"));
            }
            id = format!("{plain}-{number}");
        }
        Ok(id)
    }

    fn spec(&self, id: &str, course: &Course) -> ProblemFile {
        // With this, `a.rs` is taken for "A. Watermelon".
        let letter = self.name.split_once(['.', ' ', ':']).map(|(first, _)| first.to_lowercase());
        let is_free =
            |it: &String| id_for(it).as_ref() == Some(it) && course.find_problem(it).is_none();
        let is_a_label = |it: &String| {
            it.len() <= 5 && it.chars().filter(|it| !it.is_ascii_digit()).count() <= 1
        };
        let positive = |limit: Option<f64>| limit.filter(|limit| *limit > 0.0);
        let time =
            positive(self.time_limit).and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok());
        let memory =
            positive(self.memory_limit).map(|mib| ((mib * MIB as f64) as u64).max(MIN_MEMORY));
        let samples = CaseTable {
            name: Some("sample".to_owned().into()),
            dir: Some(format!("{id}/samples").into()),
            sample: true,
            ..CaseTable::default()
        };
        ProblemFile {
            title: Some(text::one_line(&self.name)),
            aliases: Names::of(Vec::from_iter(
                letter.filter(is_a_label).filter(is_free).filter(|it| it != id),
            )),
            time_limit: time.map(Time),
            memory_limit: memory.map(|bytes| Size(bytes).into()),
            io: Some(
                IoTable { input: Channel::file(&self.input), output: Channel::file(&self.output) }
                    .into(),
            ),
            case: vec![samples.into()],
            ..ProblemFile::default()
        }
    }
}
