//! The autograder's own scripts, in a scratch folder laid out as Gradescope's.

#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::helpers::*;
use crate::shell::RIGHT;
use crate::support::{CommandOutput, Course, GAVEL, SUM};

struct Image<'a> {
    course: &'a Course,
    root: PathBuf,
}

impl Image<'_> {
    fn build(course: &Course) -> Image<'_> {
        let image = Image::unpack(course);
        image.run("source/setup.sh").exits(0).never_says("was not accepted");
        image
    }

    fn unpack(course: &Course) -> Image<'_> {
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
            json!(["sum: hidden case 1", "failed", null, null]),
        ]
    );
    assert_eq!(results["stdout_visibility"], "hidden");

    let results = image.submit(files!["essay.pdf" => "%PDF"]);
    assert!(
        results["extra_data"]["is_final"] == false
            && results["output"].to_string().contains("not a source file")
    );
    assert_eq!(image.submit(files![])["score"], 0.0);

    // Gradescope needs a score, so the student is told that it is not a mark.
    let packed = |name: &str| image.root.join("source/course").join(Path::new(name));
    for broken in ["solutions/sum.rs", "problems/sum.toml"] {
        course.write(packed(broken), "broken");
        let results = image.submit(files!["sum.rs" => SUM, "max-value.rs" => MAX]);
        assert!(results["output"].to_string().contains("not your mark"), "{results}");
        assert!(results["score"].is_number() && results["extra_data"]["is_final"] == false);
    }
}

fn export(course: &Course, arguments: &[&str]) -> CommandOutput {
    write_portable_binary(course);
    let start = ["export", "gradescope", "autograder.zip", "--language=rust", "--binary=old-gavel"];
    course.gavel(&[&start, arguments].concat())
}

#[test]
fn an_assignments_late_rule_uses_gradescopes_times() {
    let keys = "late = { per_day = '10%' }\n[assignment.other]\nproblems = 'max-value'";
    let course = with_assignment(keys, files![]);
    let config = course.read("gavel.toml").replace("run = ", "read = ['lib']\nrun = ");
    course.write("gavel.toml", config).write("lib/common.sh", "");
    export(&course, &["-a", "week"]).exits(0).says("Points to 100").says("languages need sh");
    let image = Image::build(&course);
    assert!(image.root.join("source/course/lib/common.sh").is_file());
    for (due, score) in
        [("2026-09-14T14:59:00.000000-07:00", 80.0), ("2026-09-16T09:00:00-07:00", 100.0)]
    {
        let metadata = json!({
            "created_at": "2026-09-15T15:22:32.365935-07:00",
            "assignment": { "due_date": "2026-09-14T14:59:00.000000-07:00" },
            "users": [{ "assignment": { "due_date": due } }],
        });
        course.write(image.root.join("submission_metadata.json"), metadata.to_string());
        assert_eq!(image.submit(files!["sum.sh" => RIGHT])["score"], score);
    }
}

#[test]
fn endless_loops_leave_time_for_the_other_problems_and_for_a_result() {
    let course = with_assignment("", files![]);
    let case = |at| format!("[[case]]\ninput = '{at}'\nanswer = '{at}'\n");
    course.write(
        "problems/max-value.toml",
        "time_limit = 0.5\n".to_owned() + &String::from_iter((0..500).map(case)),
    );
    export(&course, &["--timeout", "15s"]).exits(0);
    let endless = "read a; while [ $a != 0 ]; do :; done; echo 0";
    let results =
        Image::build(&course).submit(files!["max-value.sh" => endless, "sum.sh" => RIGHT]);
    assert_eq!(
        (&results["score"], &results["extra_data"]["is_final"]),
        (&json!(100.2), &json!(false))
    );
    assert!(results["tests"][0]["output"].to_string().contains("the time for grading was over"));
}

#[test]
fn setup_fails_without_a_tool_that_the_course_needs() {
    let course = course();
    course.write(
        "gavel.toml",
        "[languages.own]\nextensions = 'own'\nrun = ['no-such-tool', '{source}']",
    );
    export(&course, &[]).exits(0).says("no-such-tool");
    let run = Image::unpack(&course).run("source/setup.sh");
    run.exits(1).says("The course needs no-such-tool");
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
