//! The autograder's own scripts, in a scratch folder laid out as Gradescope's.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::helpers::*;
use crate::support::{CommandOutput, Course, SUM};

struct Image<'a> {
    course: &'a Course,
    root: PathBuf,
}

impl Image<'_> {
    fn build(course: &Course) -> Image<'_> {
        let image = Image { course, root: course.outside.join("auto grader") };
        let zip = fs::File::open(course.path("autograder.zip")).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(image.root.join("source")).unwrap();
        fs::copy(image.root.join("source/run_autograder"), image.root.join("run_autograder"))
            .unwrap();
        // What the zip lacks must not be found in the course, and nothing may be installed.
        fs::remove_dir_all(&course.root).unwrap();
        for name in ["apt-get", "curl"] {
            let stub = course.write(name, "#!/bin/sh\nexit 1\n").path(name);
            fs::set_permissions(stub, fs::Permissions::from_mode(0o755)).unwrap();
        }
        image.run("source/setup.sh").exits(0).never_says("was not accepted");
        image
    }

    fn run(&self, script: &str) -> CommandOutput {
        let path = format!("{}:{}", self.course.root.display(), std::env::var("PATH").unwrap());
        let mut command = self.course.command_of("bash", &[script]);
        command.current_dir(&self.root).env("PATH", path).output().unwrap().into()
    }

    fn submit(&self, files: Files) -> Value {
        let submission = self.root.join("submission");
        let _ = fs::remove_dir_all(&submission);
        fs::create_dir(&submission).unwrap();
        for (name, content) in files {
            self.course.write(submission.join(name), content);
        }
        self.run("./run_autograder").exits(0);
        serde_json::from_str(&self.course.read(self.root.join("results/results.json"))).unwrap()
    }
}

#[test]
fn the_zips_own_scripts_grade_a_submission() {
    let course = course();
    let spec = course.read("problems/sum.toml").replace("answer = \"42\\n\"", "");
    course.write("problems/sum.toml", format!("reference = \"../solutions/sum.rs\"\n{spec}"));
    course.write("solutions/sum.rs", SUM).write("upload/s-01/sum.rs", "another student's work");
    course
        .gavel(&["export", "gradescope", "autograder.zip", "--language", "rust"])
        .exits(0)
        .says("Points to 200");
    let image = Image::build(&course);
    assert!(!image.root.join("source/course/upload").exists());

    let results = image.submit(files!["work/HW1.rs" => THREE, "work/max_value.rs" => MAX]);
    assert_eq!(results["score"], 150.0);
    let tests = results["tests"].as_array().unwrap();
    let line =
        |test: &Value| json!([test["name"], test["status"], test["score"], test["max_score"]]);
    assert_eq!(
        Vec::from_iter(tests[3..].iter().map(line)),
        [
            json!(["sum", "failed", 50.0, 100.0]),
            json!(["sum: sample", "passed", null, null]),
            json!(["sum: hidden", "failed", null, null]),
        ]
    );
    assert_eq!(results["stdout_visibility"], "hidden");

    let results = image.submit(files!["essay.pdf" => "%PDF"]);
    assert!(
        results["score"].is_null() && results["output"].to_string().contains("not a source file")
    );
    assert_eq!(image.submit(files![])["score"], 0.0);

    // Neither a judge error nor a course that cannot be read may look like a low mark.
    let packed = |name: &str| image.root.join("source/course").join(Path::new(name));
    for broken in ["solutions/sum.rs", "problems/sum.toml"] {
        course.write(packed(broken), "broken");
        let results = image.submit(files!["sum.rs" => SUM, "max-value.rs" => MAX]).to_string();
        assert!(
            results.contains("tell your teacher") && !results.contains("\"score\""),
            "{results}"
        );
    }
}

#[test]
fn what_cannot_be_packed_is_refused() {
    let course = course();
    let export = |arguments: &[&str]| {
        course.gavel(&[&["export", "gradescope", "a.zip"], arguments].concat())
    };
    export(&["--binary", "problems/sum.toml"]).exits(2).says("not a Linux program");
    course.write("../elsewhere.rs", SUM);
    let spec = course.read("problems/sum.toml");
    course.write("problems/sum.toml", format!("reference = \"../../elsewhere.rs\"\n{spec}"));
    export(&[]).exits(2).says("outside the course");
    assert!(!course.path("a.zip").exists());
}
