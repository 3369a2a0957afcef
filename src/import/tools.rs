//! The problem's own programs: its checker, its input validators and its harnesses.

use std::collections::HashMap;

use super::context::Import;
use super::data::TestData;
use super::error::{ImportResult, unsupported};
use super::package::{Package, base};
use super::program::PackageProgram;
use crate::build;
use crate::model::{Result, paths};

/// What starts a process, in the languages that harnesses are written in.
const PROCESS_CALLS: [&str; 11] = [
    "fork(",
    "vfork(",
    "popen(",
    "system(",
    "posix_spawn(",
    "posix_spawnp(",
    "Command::new(",
    "ProcessBuilder(",
    "getRuntime().exec(",
    "subprocess",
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
    pub start_processes: bool,
    /// The included files that are no sources, by their paths from the problem's folder.
    pub data_files: Vec<String>,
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
        let folder =
            if package.has("output_validator") { "output_validator" } else { "output_validators" };
        let has_files = !package.list(folder)?.is_empty();
        if self.metadata.is_legacy && !self.metadata.declares_checker {
            let note =
                "its output validator is not used, as problem.yaml lacks `validation: custom`";
            self.notes.extend(has_files.then(|| note.to_owned()));
            return Ok(None);
        }
        match self.only_tool(folder, "checker")? {
            Some((path, program)) => {
                Ok(Some(ImportedChecker { path, may_write_points: program.mentions("score.txt") }))
            }
            None if !has_files && !self.metadata.declares_checker => Ok(None),
            None => {
                let cause = "this problem needs an output validator, and the package has none";
                Err(package.fault("problem.yaml", cause).into())
            }
        }
    }

    /// Copies the one program in a folder of the package to `name`, and returns its path there.
    pub(super) fn only_tool(
        &mut self,
        folder: &str,
        name: &str,
    ) -> ImportResult<Option<(String, PackageProgram)>> {
        let mut entries = self.package.list(folder)?;
        let is_a_script =
            |it: &String| ["run", "build"].contains(&base(it)) && !self.package.is_folder(it);
        let has_scripts = entries.iter().any(is_a_script);
        let is_flat =
            entries.len() > 1 && !entries.iter().any(|entry| self.package.is_folder(entry));
        // Drafts of 2025-09 put the program one level below `output_validator`.
        let is_whole = folder == "output_validator"
            && !matches!(&entries[..], [only] if self.package.is_folder(only));
        if has_scripts
            || is_whole && !entries.is_empty()
            || is_flat && self.is_one_program(&self.program(folder)?)
        {
            entries = vec![folder.to_owned()];
        }
        let (mut programs, mut unusable) = (Vec::new(), Vec::new());
        for entry in &entries {
            let program = self.program(entry)?;
            match self.why_tool_cannot_run(&program)? {
                None => programs.push(program),
                Some(cause) => unusable.push((entry, cause, is_not_a_program(&program))),
            }
        }
        if let Some((entry, cause, _)) = unusable.iter().find(|(.., is_no_program)| !is_no_program)
        {
            return unsupported(format!("{entry} cannot be run: {cause}"));
        }
        unusable.into_iter().for_each(|(entry, ..)| self.leave_out(entry, "not a program"));
        if programs.iter().any(|program| !is_not_a_program(program)) {
            for template in programs.extract_if(.., |program| is_not_a_program(program)) {
                self.leave_out(&format!("{folder}/{}", template.name), "a template");
            }
        }
        if programs.len() > 1 {
            return unsupported(format!("it has several {}", folder.replace('_', " ")));
        }
        let Some(program) = programs.pop() else { return Ok(None) };
        let path =
            if program.is_folder { name.to_owned() } else { format!("{name}/{}", program.name) };
        self.stage.write_to_problem(&path, &program)?;
        Ok(Some((path, program)))
    }

    /// Whether loose files are the parts of one program, and not a program each.
    fn is_one_program(&self, loose: &PackageProgram) -> bool {
        let starts_a_program = |(name, content): &&(String, Vec<u8>)| {
            let language = self.course.languages.of_file(name.as_ref());
            let has_main = memchr::memmem::find(content, b"main").is_some();
            let is_imported = ["import", "from"]
                .iter()
                .any(|it| loose.mentions(&format!("{it} {}", paths::stem(name))));
            language.is_some_and(|it| if it.name == "python" { !is_imported } else { has_main })
        };
        loose.files.iter().filter(starts_a_program).count() == 1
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
        let mut data: HashMap<String, Vec<u8>> = HashMap::new();
        let (mut harnesses, languages) = (Harnesses::default(), &self.course.languages);
        for entry in self.package.list("include")? {
            let language = language_name(base(&entry));
            if !self.package.is_folder(&entry) {
                self.leave_out(&entry, "in no language's folder");
                continue;
            }
            let program = self.program(&entry)?;
            let path = if language == "default" {
                "include".to_owned()
            } else {
                format!("include/{language}")
            };
            self.stage.write_to_problem(&path, &program)?;
            let is_usable = language == "default" || languages.named(language).is_some();
            for (name, content) in &program.files {
                let top = name.split('/').next().unwrap_or(name);
                let is_data = is_usable && !build::is_code(name, languages);
                harnesses.exist |= !is_data;
                if is_data && data.entry(name.clone()).or_insert_with(|| content.clone()) != content
                {
                    return unsupported(format!(
                        "its included file {name} differs from one language to another"
                    ));
                }
                if is_data && !harnesses.data_files.iter().any(|it| base(it) == top) {
                    harnesses.data_files.push(format!("{path}/{top}"));
                    if language != "default" {
                        self.notes.push(format!("{entry}/{top} is given to every language here"));
                    }
                }
            }
            harnesses.start_processes |= is_usable && starts_processes(&program);
        }
        if harnesses.start_processes {
            let note = "its harness starts processes, so solutions may too; that needs the layer `namespaces`";
            self.notes.push(note.to_owned());
        }
        Ok(harnesses)
    }
}

/// Whether this is a compiled copy, a header, a template or a README beside the real program.
fn is_not_a_program(program: &PackageProgram) -> bool {
    let is_prose =
        [".h", ".hpp", ".md", ".txt", "README", ".ctd", ".template", ".orig", ".bak", "Makefile"]
            .iter()
            .any(|it| program.name.ends_with(it));
    is_prose
        || program.name.contains("template")
        || program.files.iter().all(|(_, content)| content.contains(&0))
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
