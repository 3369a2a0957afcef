//! `stress --add-case`: keeps a failing input where the next `grade` finds it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::Samples;
use super::samples::{home_of, prefix_of_added};
use crate::model::{Context, Course, Error, MIB, Problem, Result};
use crate::run::Blob;
use crate::{files, spec};

/// An input, and its answer if a reference gave one.
type NewCase<'a> = (&'a Blob, Option<&'a Blob>);

/// Writes `START1.in` and `START1.ans` in `folder`, with the first number that is free. Returns the
/// input's path.
fn write(folder: &Path, start: &str, (input, answer): NewCase<'_>) -> Result<PathBuf> {
    let path = |number: u32, extension: &str| folder.join(format!("{start}{number}.{extension}"));
    let is_free = |number: &u32| ["in", "ans", "out"].iter().all(|it| !path(*number, it).exists());
    let number = (1..).find(is_free).unwrap_or(0);
    let save = |extension: &str, content: &Blob| {
        let mut file = File::create_new(path(number, extension))?;
        files::copy(&mut content.open()?, &mut file).map(drop)
    };
    fs::create_dir_all(folder)
        .and_then(|()| answer.map_or(Ok(()), |answer| save("ans", answer)))
        .and_then(|()| save("in", input))
        .or_usage(format_args!("cannot add a case in {}", folder.display()))?;
    Ok(path(number, "in"))
}

/// Puts it with the other samples of `source`.
pub fn add_to_samples(course: &Course, source: &Path, case: NewCase<'_>) -> Result<PathBuf> {
    let samples = Samples::beside(source, course, false).unwrap_or_default();
    let folder = samples.folder().map_or_else(|| home_of(source).join("test"), Path::to_owned);
    write(&folder, &prefix_of_added(source), case)
}

/// Adds a `[[case]]` to the problem's spec.
pub fn add_to_spec(course: &Course, problem: &Problem, case: NewCase<'_>) -> Result<PathBuf> {
    let label = course.label(&problem.spec);
    let old = files::read_text(&problem.spec, 16 * MIB).or_usage(&label)?;
    let input = write(&files::folder_of(&problem.spec).join(&problem.id), "stress-", case)?;
    let name = files::stem_of(&input);
    let file = |extension: &str| format!("{}/{name}.{extension}", problem.id).into();
    let mut keys = vec![("name", name.as_str().into()), ("input_file", file("in"))];
    match case.1 {
        Some(_) => keys.push(("answer_file", file("ans"))),
        // Only a crash or a timeout can be judged.
        None if problem.checker.program().is_none() => keys.push(("exit_code", 0.into())),
        None => {}
    }
    let new =
        spec::with_case(&old, keys).ok_or_else(|| Error::Usage(format!("{label} has changed")))?;
    let save = |text: &str| {
        let write = |out: &mut dyn std::io::Write| out.write_all(text.as_bytes());
        files::write_atomically(&files::resolved(&problem.spec), write)
            .or_usage(format_args!("cannot write {label}"))
    };
    save(&new)?;
    // If the course no longer loads, the spec is put back, and the files remain.
    spec::load(&course.root).or_else(|cause| save(&old).and(Err(cause)))?;
    Ok(input)
}
