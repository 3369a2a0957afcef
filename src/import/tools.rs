//! The problem's own programs: its checker, its input validators and its harnesses.

use super::context::Import;
use super::data::TestData;
use super::error::{ImportResult, unsupported};
use super::package::{Package, base};
use super::program::PackageProgram;
use crate::model::Result;

/// What starts a process, in the languages that harnesses are written in.
const PROCESS_CALLS: [&str; 12] = [
    "fork(",
    "vfork(",
    "popen(",
    "system(",
    "posix_spawn(",
    "posix_spawnp(",
    "Command::new(",
    "ProcessBuilder(",
    "getRuntime().exec(",
    "import subprocess",
    "from subprocess",
    "multiprocessing",
];

pub struct ImportedChecker {
    /// From the problem's folder.
    pub path: String,
    pub may_write_points: bool,
}

#[derive(Default)]
pub struct Harnesses {
    pub exist: bool,
    /// The languages that have one of their own, each with whether it starts processes.
    own: Vec<(String, bool)>,
    default_starts_processes: bool,
}

impl Harnesses {
    pub fn start_processes_in(&self, language: &str) -> bool {
        let own = self.own.iter().find(|(name, _)| name == language);
        own.map_or(self.default_starts_processes, |(_, starts)| *starts)
    }
}

/// Our name for one of the format's language codes.
pub fn language_name(code: &str) -> &str {
    if code == "python3" { "python" } else { code }
}

pub fn validator_entries(package: &Package) -> Result<Vec<String>> {
    Ok([package.list("input_validators")?, package.list("input_format_validators")?].concat())
}

impl Import<'_> {
    pub(super) fn checker(&mut self) -> ImportResult<Option<ImportedChecker>> {
        let package = self.package;
        let mut entries = package.list("output_validators")?;
        if package.has("output_validator") {
            // Drafts of 2025-09 put the program one level further down.
            entries = match &package.list("output_validator")?[..] {
                [only] if package.is_folder(only) => vec![only.clone()],
                [] => Vec::new(),
                _ => vec!["output_validator".to_owned()],
            };
        }
        if self.metadata.is_legacy && !self.metadata.declares_checker {
            if !entries.is_empty() {
                let note =
                    "its output validator is not used, as problem.yaml lacks `validation: custom`";
                self.notes.push(note.to_owned());
            }
            return Ok(None);
        }
        let (mut programs, mut why_unusable) = (Vec::new(), None);
        for entry in &entries {
            let program = self.program(entry)?;
            match self.why_tool_cannot_run(&program)? {
                None => programs.push(program),
                Some(_) if is_not_a_program(&program) => {}
                Some(cause) => why_unusable = Some(format!("{entry} cannot be run: {cause}")),
            }
        }
        match (why_unusable, &programs[..]) {
            (Some(why_unusable), _) => unsupported(why_unusable),
            (None, [program]) => {
                let path = match program.is_folder {
                    true => "checker".to_owned(),
                    false => format!("checker/{}", program.name),
                };
                self.stage.write_to_problem(&path, program)?;
                Ok(Some(ImportedChecker { path, may_write_points: program.mentions("score.txt") }))
            }
            (None, []) if entries.is_empty() && !self.metadata.declares_checker => Ok(None),
            (None, []) => {
                let cause = "this problem needs an output validator, and the package has none";
                Err(package.fault("problem.yaml", cause).into())
            }
            (None, _) => unsupported("it has several output validators"),
        }
    }

    /// Copies the input validators, and returns their paths from the problem's folder.
    pub(super) fn validators(&mut self, data: &TestData<'_>) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        let flags_differ = data.cases.iter().any(|case| case.validator_flags.is_none());
        for entry in validator_entries(self.package)? {
            let program = self.program(&entry)?;
            let path = format!("validators/{}", program.name);
            match self.why_tool_cannot_run(&program)? {
                Some(cause) => self.leave_out(&entry, cause),
                None if flags_differ => self.leave_out(&entry, "each validator has its own flags"),
                None if paths.contains(&path) => self.leave_out(&entry, "its name is taken"),
                None => {
                    self.stage.write_to_problem(&path, &program)?;
                    paths.push(path);
                }
            }
        }
        Ok(paths)
    }

    pub(super) fn harnesses(&mut self) -> ImportResult<Harnesses> {
        let mut harnesses = Harnesses::default();
        let mut refused = Vec::new();
        let mut entries = self.package.list("include")?;
        entries.retain(|entry| self.package.is_folder(entry));
        for entry in &entries {
            let (program, language) = (self.program(entry)?, language_name(base(entry)));
            let starts = starts_processes(&program);
            refused.extend(starts.then_some(entry.as_str()));
            let path = if language == "default" {
                harnesses.default_starts_processes = starts;
                "include".to_owned()
            } else {
                harnesses.own.push((language.to_owned(), starts));
                format!("include/{language}")
            };
            self.stage.write_to_problem(&path, &program)?;
            harnesses.exist |= !program.files.is_empty();
        }
        let cause = format!(
            "the harness in {} starts processes, which a solution may not do",
            refused.join(", ")
        );
        match refused.len() {
            0 => {}
            count if count == entries.len() => return unsupported(cause),
            _ => self.notes.push(cause),
        }
        Ok(harnesses)
    }
}

/// Whether this is a compiled copy, a header or a README beside the real program.
fn is_not_a_program(program: &PackageProgram) -> bool {
    let is_prose =
        [".h", ".hpp", ".md", ".txt", "README"].iter().any(|it| program.name.ends_with(it));
    is_prose || program.files.iter().all(|(_, content)| content.contains(&0))
}

fn starts_processes(harness: &PackageProgram) -> bool {
    let is_call = |line: &str, call: &&str| {
        let is_in_a_name =
            |at: usize| line[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
        line.match_indices(call).any(|(at, _)| !is_in_a_name(at))
    };
    harness.files.iter().any(|(_, content)| {
        let text = String::from_utf8_lossy(content);
        let is_code = |line: &&str| !["//", "# ", "* ", "/*"].iter().any(|it| line.starts_with(it));
        let mut lines = text.lines().map(str::trim_start).filter(is_code);
        lines.any(|line| PROCESS_CALLS.iter().any(|call| is_call(line, call)))
    })
}
