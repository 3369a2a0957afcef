//! The commands that make GitHub Actions mark a source file.

use std::path::{Path, PathBuf};

use super::{plain, safe_line};
use crate::model::{Report, SourceFile, SubmissionResult, text};

/// GitHub shows no more errors than this for one step.
const MAX_SHOWN: usize = 10;
/// GitHub cuts a message at 4,096 characters.
const EXPLANATION_BYTES: usize = 3000;

pub struct Annotation {
    /// Relative to the course, or absolute.
    pub file: PathBuf,
    pub line: Option<u64>,
    pub title: String,
    pub message: String,
}

/// One for each result that was not as expected.
pub fn of_run(report: &Report) -> Vec<Annotation> {
    let unexpected =
        report.results.iter().filter(|result| !result.as_expected && !plain::is_stopped(result));
    unexpected.map(Annotation::of).collect()
}

impl Annotation {
    /// A variant is named, because several may share the file that is marked.
    pub fn subject(result: &SubmissionResult) -> String {
        let variant =
            result.path.as_ref().map(|_| format!(", {}", plain::name(&result.submission)));
        plain::name(&result.problem) + &variant.unwrap_or_default()
    }

    pub fn of(result: &SubmissionResult) -> Annotation {
        let place = place_of_fault(result);
        let is_main = |source: &&SourceFile| source.name.to_lowercase().contains("main.");
        let main = || result.sources.iter().find(is_main).or(result.sources.first());
        let submission = Path::new(result.path.as_ref().unwrap_or(&result.submission));
        let is_one_file = matches!(&result.sources[..], [only] if submission.ends_with(&only.name));
        let headline = plain::headline(result);
        Annotation {
            file: match place.map(|(source, _)| source).or_else(main) {
                Some(source) if !is_one_file => submission.join(&source.name),
                _ => submission.to_owned(),
            },
            line: place.map(|(_, line)| line),
            title: format!("{}: {}", Annotation::subject(result), result.outcome()),
            message: format!("{headline}\n{}", plain::explanation(result, EXPLANATION_BYTES)),
        }
    }
}

/// The line of the submission that the compiler's first error, or the crash, points to.
fn place_of_fault(result: &SubmissionResult) -> Option<(&SourceFile, u64)> {
    let detail = result.deciding_case().map_or(&result.detail, |case| &case.detail).as_deref()?;
    let mentioned = |line: &str| {
        let mentions = result.sources.iter().filter_map(|source| {
            let after = line.split_once(&source.name)?.1;
            let number = after.strip_prefix(':').or(after.strip_prefix("\", line "))?;
            let digits = number.split(|character: char| !character.is_ascii_digit()).next()?;
            Some((source, digits.parse().ok()?))
        });
        // `main.rs` is also the end of `domain.rs`.
        mentions.max_by_key(|(source, _)| source.name.len())
    };
    if let Some(output) = &detail.compiler_output {
        let from_error = output.lines().skip_while(|line| !line.contains("error"));
        return from_error.chain(output.lines()).find_map(mentioned);
    }
    detail.exit_code.map(drop).or(detail.signal.as_ref().map(drop))?;
    let trace = detail.crash.as_ref().or(detail.stderr.as_ref())?;
    let mut places = trace.lines().filter_map(mentioned);
    if trace.contains("most recent call last") { places.next_back() } else { places.next() }
}

/// GitHub wants each path relative to the `checkout`, in which the `course` lies.
pub fn commands(annotations: &[Annotation], course: &Path, checkout: &Path) -> String {
    let data = |text: &str| {
        let lines: Vec<String> = text.trim_end().lines().map(safe_line).collect();
        lines.join("\n").replace('%', "%25").replace('\n', "%0A")
    };
    let property = |text: &str| data(&safe_line(text)).replace(':', "%3A").replace(',', "%2C");
    let mut commands = String::new();
    for Annotation { file, line, title, message } in annotations.iter().take(MAX_SHOWN) {
        let file = course.join(file);
        commands += &format!(
            "::error file={},line={},title={}::{}\n",
            property(&file.strip_prefix(checkout).unwrap_or(&file).to_string_lossy()),
            line.unwrap_or(1),
            property(title),
            data(message)
        );
    }
    if annotations.len() > MAX_SHOWN {
        let more = text::count(annotations.len() - MAX_SHOWN, "more submission");
        commands += &format!("::notice title=gavel::{more} failed; see the log\n");
    }
    commands
}
