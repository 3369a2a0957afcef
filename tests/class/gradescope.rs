//! The autograder's own scripts, in a scratch folder laid out as Gradescope's.

#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::helpers::*;
use crate::support::{CommandOutput, Course, GAVEL, SUM};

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

fn compile(course: &Course, source: &str, arguments: &[&str]) {
    course.write("program.c", source);
    let mut compiler = course.command_of("cc", &[&["program.c"], arguments].concat());
    CommandOutput::from(compiler.output().unwrap()).exits(0);
}

/// Writes `old-gavel`, which starts this gavel and itself needs no new C library.
fn write_portable_binary(course: &Course) {
    let source = format!(
        "#include <unistd.h>\nint main(int count, char **words) {{ return execv({GAVEL:?}, words); }}"
    );
    compile(course, &source, &["-o", "old-gavel"]);
}

#[test]
fn the_zips_own_scripts_grade_a_submission() {
    let course = course();
    let spec = course.read("problems/sum.toml").replace("answer = \"42\\n\"", "");
    course.write("problems/sum.toml", format!("reference = \"../solutions/sum.rs\"\n{spec}"));
    course.write("solutions/sum.rs", SUM).write("upload/s-01/sum.rs", "another student's work");
    write_portable_binary(&course);
    course
        .gavel(&[
            "export",
            "gradescope",
            "autograder.zip",
            "--language",
            "rust",
            "--binary=old-gavel",
        ])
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
    course.write("versions", "GLIBC_2.39 { global: newer; };");
    compile(
        &course,
        "void newer() {}",
        &["-shared", "-Wl,--version-script=versions,-soname=libm.so.6", "-o", "new.so"],
    );
    compile(&course, "void newer(); int main() { newer(); }", &["./new.so", "-o", "new-gavel"]);
    export(&["--binary=new-gavel"]).exits(2).says("needs glibc 2.39").says("scripts/release.sh");
    compile(
        &course,
        "int main() {}",
        &["-Wl,--dynamic-linker=/lib/ld-musl-x86_64.so.1", "-o", "musl-gavel"],
    );
    export(&["--binary=musl-gavel"]).exits(2).says("needs a C library");
    write_portable_binary(&course);
    let mut for_arm = fs::read(course.path("old-gavel")).unwrap();
    for_arm[18] = 183;
    course.write("arm-gavel", for_arm);
    export(&["--binary=arm-gavel"]).exits(2).says("another processor");
    course.write("../elsewhere.rs", SUM);
    let spec = course.read("problems/sum.toml");
    course.write("problems/sum.toml", format!("reference = \"../../elsewhere.rs\"\n{spec}"));
    export(&["--binary=old-gavel"]).exits(2).says("outside the course");
    assert!(!course.path("a.zip").exists());
}
