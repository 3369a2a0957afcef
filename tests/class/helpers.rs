//! A course of two problems, uploads for it, and the sheets that come out.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::shell::SHELL;
use crate::support::{CommandOutput, Course, SUM_SPEC};

pub const MAX: &str = r#"
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).max().unwrap());
}
"#;

/// Earns 50 on `sum`.
pub const THREE: &str = "fn main() { println!(\"3\"); }\n";

pub const MANIFEST: &str = "[package]\nname = \"work\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

pub type Files = Vec<(String, Vec<u8>)>;
pub type Row = HashMap<String, String>;

/// `files!["sum.rs" => SUM]`, with any mix of text and bytes.
macro_rules! files {
    ($($name:expr => $content:expr),* $(,)?) => {
        vec![$(($name.to_string(), Vec::<u8>::from($content))),*]
    };
}
pub(crate) use files;

/// It has `max-value`, and `sum`, which may also be called `hw1`.
pub fn course() -> Course {
    let course = Course::new();
    let max_spec = SUM_SPEC.replace("\"3\\n\"", "\"2\\n\"").replace("\"42\\n\"", "\"40\\n\"");
    course.write("problems/max-value.toml", max_spec);
    course.write("problems/sum.toml", format!("aliases = [\"hw1\"]\ntime_limit = 0.5\n{SUM_SPEC}"));
    course
}

/// A course with these files in the folder `upload`.
pub fn with_folder(files: Files) -> Course {
    let course = course();
    for (name, content) in files {
        course.write(format!("upload/{name}"), content);
    }
    course
}

/// A course with these files in a zip called `upload`.
pub fn with_zip(files: Files) -> Course {
    let course = course();
    course.write("upload", zip(files));
    course
}

pub fn zip(files: Files) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(&content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A zip of one file, which claims to unpack to `size` bytes whatever it holds.
pub fn zip_that_claims(name: &str, content: &[u8], size: u32) -> Vec<u8> {
    let mut bytes = zip(files![name => content]);
    let listing = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
    bytes[listing + 24..listing + 28].copy_from_slice(&size.to_le_bytes());
    bytes
}

pub fn zip_with_link(name: &str, target: &str) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
    writer.finish().unwrap().into_inner()
}

/// A zip as Windows in Chinese makes it: `学生` is in GBK, and nothing says so.
pub fn gbk_zip(files: Files) -> Vec<u8> {
    const STAND_IN: &str = "@~@~";
    let rename = |(name, content): (String, _)| (name.replace("学生", STAND_IN), content);
    let mut bytes = zip(files.into_iter().map(rename).collect());
    for at in Vec::from_iter(memchr::memmem::find_iter(&bytes, STAND_IN)) {
        bytes[at..at + 4].copy_from_slice(&encoding_rs::GBK.encode("学生").0);
    }
    bytes
}

pub trait Class {
    /// Grades `upload` into `out`.
    fn class(&self, arguments: &[&str]) -> CommandOutput;
    /// As `class`, for `sum` alone and with this roster.
    fn class_of(&self, roster: impl AsRef<[u8]>, arguments: &[&str]) -> CommandOutput;
    /// The rows of a sheet in `out`.
    fn sheet(&self, name: &str) -> Vec<Row>;

    #[track_caller]
    fn row(&self, student: &str) -> Row {
        let rows = self.sheet("grades.csv");
        let found = rows.iter().find(|row| row["student"] == student);
        found.unwrap_or_else(|| panic!("no {student} in {rows:?}")).clone()
    }

    /// `student=total` for each row.
    fn totals(&self) -> String {
        let total = |row: &Row| format!("{}={}", row["student"], row["total"]);
        Vec::from_iter(self.sheet("grades.csv").iter().map(total)).join(" ")
    }

    #[track_caller]
    fn notes(&self, student: &str, words: &str) {
        let row = self.row(student);
        assert!(row["notes"].contains(words), "no {words:?} in {row:?}");
    }

    #[track_caller]
    fn lists(&self, file: &str, reason: &str) {
        let rows = self.sheet("unmatched.csv");
        let is_listed =
            rows.iter().any(|row| row["file"] == file && row["reason"].contains(reason));
        assert!(is_listed, "no {file} with {reason:?} in {rows:?}");
    }
}

impl Class for Course {
    fn class(&self, arguments: &[&str]) -> CommandOutput {
        self.gavel(&[&["class", "upload", "--out", "out"], arguments].concat())
    }

    fn class_of(&self, roster: impl AsRef<[u8]>, arguments: &[&str]) -> CommandOutput {
        self.write("roster.csv", roster);
        self.class(&[&["-p", "sum", "--roster", "roster.csv"], arguments].concat())
    }

    fn sheet(&self, name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path("out").join(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }
}

/// A zip, and the assignment `week` with `sum` and these keys. It is due on 14 September at 23:59.
pub fn with_assignment(keys: &str, files: Files) -> Course {
    let course = with_zip(files);
    let table = "[assignment.week]\nproblems = [\"sum\"]\ndue = 2026-09-14T23:59:00+02:00";
    course.write("gavel.toml", format!("{SHELL}{table}\n{keys}\n"));
    course
}

/// A name from Blackboard. `time` is the day in September, the hour and the minute.
pub fn blackboard(login: &str, time: &str, file: &str) -> String {
    format!("Week_1_{login}_attempt_2026-09-{time}-00_{file}")
}

/// The names in `out/feedback.zip`.
pub fn feedback_names(course: &Course) -> Vec<String> {
    let file = std::fs::File::open(course.path("out/feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    (0..zip.len()).map(|at| zip.by_index(at).unwrap().name().unwrap().into_owned()).collect()
}
