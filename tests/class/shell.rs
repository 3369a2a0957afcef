//! A course whose programs are shell scripts, which need no build, and sheets for it.

use crate::helpers::{Class, Files};
use crate::support::{CommandOutput, Course};

pub const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\n";
pub const RIGHT: &str = "read a b; echo $((a + b))\n";
/// Passes only the sample.
pub const HALF: &str = "echo 3\n";
const DECISIONS: &str = "student,problem,mark,late_factor,file,reason\n";

/// The problem `sum`, with these files in the folder `upload`.
pub fn course(files: Files) -> Course {
    let course = Course::with_sum();
    course.write("gavel.toml", SHELL);
    for (name, content) in files {
        course.write(format!("upload/{name}"), content);
    }
    course
}

/// A Canvas gradebook with a student for each mark. Their ids are 4021, 4022 and so on.
pub fn canvas(marks: &[&str]) -> String {
    let start = "Student,ID,SIS Login ID,Section,Week 1 (501),Notes\n    Points Possible,,,,100,\n";
    let row = |(mark, n)| format!("\"0{n}, Student\",402{n},student-0{n},A,{mark},x\n");
    start.to_owned() + &String::from_iter(marks.iter().zip(1..).map(row))
}

/// Grades with `roster.csv` and these rows of decisions.
pub fn decided(course: &Course, rows: &str) -> CommandOutput {
    course.write("adjust.csv", format!("{DECISIONS}{rows}\n"));
    course.class(&["--roster", "roster.csv", "--adjust", "adjust.csv"])
}

/// The marks in the Canvas sheet `out/gradebook.csv`.
pub fn canvas_marks(course: &Course) -> Vec<String> {
    course.sheet("gradebook.csv")[1..].iter().map(|row| row["Week 1 (501)"].clone()).collect()
}
