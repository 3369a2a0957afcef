//! A small Kattis package, beside a scratch course.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use zip::write::SimpleFileOptions;

use crate::support::{CommandOutput, Course, SUM};

pub const CURRENT: &str = "problem_format_version: 2025-09\n";

/// Adds the numbers into `sum`, runs `body`, and prints `sum`.
pub fn adder(body: &str) -> String {
    format!(
        r#"fn main() {{
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut sum: i64 = text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum();
    {body}
    println!("{{sum}}");
}}"#
    )
}

/// Right only for sums below `bound`.
pub fn right_below(bound: u32) -> String {
    adder(&format!("if sum >= {bound} {{ sum = -1; }}"))
}

pub struct Package {
    pub course: Course,
}

impl Package {
    /// The package `sum`, with a time limit and a right solution, but no cases.
    pub fn bare(settings: &str) -> Package {
        let package = Package { course: Course::new() };
        package.write("problem.yaml", settings).write(".timelimit", "2\n");
        package.write("submissions/accepted/right.rs", SUM);
        package
    }

    pub fn new(settings: &str) -> Package {
        let package = Package::bare(settings);
        package.case("sample/1", 3).case("secret/1", 42).case("secret/2", 500);
        package
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.course.outside.join("sum").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Package {
        self.course.write(self.path(name), content);
        self
    }

    pub fn remove(&self, name: &str) -> &Package {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn link(&self, name: &str, target: &str) -> &Package {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    pub fn case(&self, name: &str, sum: u32) -> &Package {
        self.write(&format!("data/{name}.in"), format!("{} 1\n", sum - 1));
        self.write(&format!("data/{name}.ans"), format!("{sum}\n"))
    }

    pub fn import(&self) -> CommandOutput {
        self.course.gavel(&["import", "../sum"])
    }

    #[track_caller]
    pub fn import_and_grade(&self) -> CommandOutput {
        self.import().exits(0);
        self.course.grade(&[])
    }

    pub fn spec(&self) -> toml::Table {
        self.course.read("problems/sum.toml").parse().unwrap()
    }

    /// Asserts that the import ends so, and leaves the course as it was.
    #[track_caller]
    pub fn is_refused(&self, code: i32, words: &str) {
        self.import().exits(code).says(words);
        assert_eq!(files_below(&self.course.root), ["problems"]);
    }

    /// Packs it as `name`, with `prefix` before each path, and with these entries besides.
    pub fn zip(&self, name: &str, prefix: &str, more: &[&str]) {
        let mut zip =
            zip::ZipWriter::new(fs::File::create(self.course.outside.join(name)).unwrap());
        let options = SimpleFileOptions::default();
        for file in files_below(&self.path("")) {
            let (path, entry) = (self.path(&file), format!("{prefix}{file}"));
            if let Ok(target) = path.read_link() {
                zip.add_symlink(entry, target.to_str().unwrap(), options).unwrap();
            } else if path.is_file() {
                zip.start_file(entry, options).unwrap();
                zip.write_all(&fs::read(path).unwrap()).unwrap();
            }
        }
        for entry in more {
            zip.start_file(*entry, options).unwrap();
        }
        zip.finish().unwrap();
    }
}

/// Files and folders, by their paths from `folder`.
pub fn files_below(folder: &std::path::Path) -> Vec<String> {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    walk.map(|it| it.unwrap().path().strip_prefix(folder).unwrap().display().to_string()).collect()
}
